/* A gain means little until the record says how the time was taken. */
#include "review/warnings.h"

static bool has_timings(const Study *study) {
    bool judged = false, timed = false;
    EACH (rule, study->rules)
        judged |= rule->type->of_gains;
    EACH (metric, study->speed.metrics)
        timed |= metric_is_timed(metric) && metric->groups.count > 0;
    return judged && timed;
}

static bool is_cpu(const Hardware *hardware) {
    static const char *const names[] = {"cpu",          "xeon",   "epyc",     "ryzen",
                                        "threadripper", "core i", "core(tm)", "graviton",
                                        "neoverse",     "cortex"};
    /* "GH200 (Grace CPU + H100)" is a GPU. */
    if (strchr(hardware->device, '+') || strcasestr(hardware->device, "gpu"))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (strcasestr(hardware->device, names[i]))
            return true;
    return false;
}

/* "CUDA events" and "cudaEventRecord" do. "prevents" and "no events" do not. */
static bool names_events(const char *timer) {
    return timer && g_regex_match_simple("(?<!pr)event(?!ual)", timer, G_REGEX_CASELESS, 0) &&
           !g_regex_match_simple("\\b(no|not|without) (\\S+ )?events?", timer, G_REGEX_CASELESS, 0);
}

/* A GPU runs on after its call has returned. Its own events know when it is done. */
static void review_synchronization(const Judgement *judgement, Findings *findings) {
    const Node *method = judgement->study->speed.method, *answer = node_get(method, "synchronized");
    const char *timer = node_get_text(method, "timer");
    if (judgement->verdict != VERDICT_SHIP || !word_is_false(answer) || names_events(timer))
        return;
    EACH (hardware, judgement->study->hardware)
        if (hardware->gated && !is_cpu(hardware)) {
            findings_add(findings, CODE_TIMING_CONTRACT, answer->span,
                         "the clock stopped before %s had finished, so the times may be those of "
                         "launching the work",
                         hardware->device);
            findings_help(findings,
                          "synchronize before the clock stops, or time with the device's events");
            return;
        }
}

void warn_timing_contract(const Judgement *judgement, Findings *findings) {
    static const char *const terms[][2] = {
        {"timer", "which clock was read"},
        {"includes", "what is inside the timed region"},
        {"synchronized", "whether the device had finished when the clock stopped"},
        {"interleaved", "whether the variants took turns"}};
    const Study *study = judgement->study;
    if (!has_timings(study))
        return;
    review_synchronization(judgement, findings);
    Words missing = {.arena = findings->arena}, meanings = {.arena = findings->arena};
    for (size_t i = 0; i < G_N_ELEMENTS(terms); i++)
        if (!node_get(study->speed.method, terms[i][0])) {
            words_add(&missing, terms[i][0]);
            words_add(&meanings, terms[i][1]);
        }
    if (missing.count == 0)
        return;
    const Pair *method = node_find(study->speed.node, "method");
    findings_add(findings, CODE_TIMING_CONTRACT,
                 (method ? method : node_find(study->root, "speed"))->key->span,
                 "speed.method lacks %s", words_join(&missing, ", ", " and "));
    findings_help(findings, "say %s", words_join(&meanings, ", ", ", and "));
}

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

void warn_timing_contract(const Judgement *judgement, Findings *findings) {
    static const char *const terms[][2] = {
        {"timer", "which clock was read"},
        {"includes", "what is inside the timed region"},
        {"synchronized", "whether the device had finished when the clock stopped"},
        {"interleaved", "whether the variants took turns"}};
    const Study *study = judgement->study;
    if (!has_timings(study))
        return;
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

/* What a record leaves unsaid or unused, and slips in its recipe. */
#include "review/private.h"

static bool has_timings(const Study *study) {
    bool judged = false, timed = false;
    EACH (rule, study->rules)
        judged |= rule->type->of_gains;
    EACH (metric, study->speed.metrics)
        timed |= metric_is_timed(metric) && metric->groups.count > 0;
    return judged && timed;
}

/* A gain means little until the record says how the time was taken. */
static void warn_timing_contract(const Judgement *judgement, Findings *findings) {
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

/* The microscaling formats fix their block size, so another is a slip or another format. */
static void review_block(const Node *tensors, Findings *findings) {
    static const struct {
        const char *prefix;
        int block;
    } formats[] = {{"mx", 32}, {"nvfp4", 16}};
    const char *format = node_get_text(tensors, "format");
    const Node *block = node_get(tensors, "block");
    for (size_t i = 0; format && block && i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strncasecmp(format, formats[i].prefix, strlen(formats[i].prefix)) != 0 ||
            node_number(block) == formats[i].block)
            continue;
        findings_add(findings, CODE_RECIPE_BLOCK, block->span, "%s has blocks of %d, not %s",
                     text_excerpt(findings->arena, format), formats[i].block, block->text);
        findings_help(findings, "write \"block: %d\", or name the format that was really used",
                      formats[i].block);
    }
}

/* Static scales come from some data, and nobody can repeat the study without it. */
static void review_calibration(const Node *activations, Findings *findings) {
    const Node *mode = node_get(activations, "mode");
    if (!word_is(mode, "static") || node_get(activations, "calibration"))
        return;
    findings_add(findings, CODE_RECIPE_CALIBRATION, mode->span,
                 "the activations are static, but the recipe has no calibration");
    findings_help(findings, "add \"calibration\": the data that the scales came from, and how");
}

static void review_recipe(const Node *recipe, Findings *findings) {
    review_block(node_get(recipe, "weights"), findings);
    review_block(node_get(recipe, "activations"), findings);
    review_calibration(node_get(recipe, "activations"), findings);
}

/* An override that is left behind would silently excuse the next change of verdict. */
static void warn_needless_override(const Judgement *judgement, Findings *findings) {
    EACH (candidate, judgement->candidates) {
        const Variant *variant = candidate->variant;
        if (!variant->override || candidate->outcome != candidate->verdict)
            continue;
        findings_add(findings, CODE_NEEDLESS_OVERRIDE,
                     node_find(variant->name.node, "override")->key->span,
                     variant->decision ? "%s has an override, but decision and verdict are both %s"
                                       : "%s has an override, but no decision; the verdict is %s",
                     variant->name.label, verdict_name(candidate->verdict));
        findings_help(findings, "remove it, or keep its words as a \"note\": it would excuse a "
                                "later mismatch");
    }
}

static void review_name(const Named *named, const char *kind, Findings *findings) {
    if (named->used)
        return;
    findings_add(findings, CODE_UNUSED, named->span, "no row uses the %s \"%s\"", kind, named->id);
    findings_help(findings, "add its rows, or remove it; what was left out on purpose belongs in "
                            "\"not_tried\"");
}

/* A written gain is a use of the variant that it is over. */
static void review_variants(const Study *study, Findings *findings) {
    bool *has_gain_over = ARENA_NEW(findings->arena, bool, study->variants.count);
    EACH (row, study->speed.rows)
        EACH (measurement, row->measurements)
            if (measurement->value.over)
                has_gain_over[measurement->value.over->name.index] = true;
    EACH (variant, study->variants)
        if (!has_gain_over[variant->name.index])
            review_name(&variant->name, "variant", findings);
}

/* A declaration without rows is a forgotten measurement or a leftover. */
static void warn_unused(const Judgement *judgement, Findings *findings) {
    const Study *study = judgement->study;
    if (study->speed.rows.count + study->quality.rows.count + study->split.count == 0)
        return;
    EACH (metric, study->metrics)
        review_name(&metric->name, "metric", findings);
    /* `measure` runs every variant, on any hardware and workload. */
    if (node_get(study->root, "measure"))
        return;
    EACH (hardware, study->hardware)
        review_name(&hardware->name, "hardware", findings);
    EACH (workload, study->workloads)
        review_name(&workload->name, "workload", findings);
    review_variants(study, findings);
}

void warn_of_form(const Judgement *judgement, Findings *findings) {
    warn_timing_contract(judgement, findings);
    warn_needless_override(judgement, findings);
    review_recipe(node_get(judgement->study->root, "recipe"), findings);
    EACH (variant, judgement->study->variants)
        review_recipe(variant->recipe, findings);
    warn_unused(judgement, findings);
}

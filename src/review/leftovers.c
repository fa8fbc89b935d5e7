/* What a record declares and does not use. */
#include "review/warnings.h"

/* An override that is left behind would silently excuse the next change of verdict. */
void warn_needless_override(const Judgement *judgement, Findings *findings) {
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
void warn_unused(const Judgement *judgement, Findings *findings) {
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

/* Questions that no rule has asked. Each keeps a candidate from shipping. */
#include "gate/rules.h"

#include "study/policy.h"

static void find_missing_kinds(Arena *arena, const Study *study, CandidateResult *candidate) {
    bool said = false;
    EACH (type, rule_types) {
        bool missing = (*type)->needed && !waiver_reason(study, candidate->variant, *type);
        EACH (rule, candidate->rules)
            missing &= rule->rule->type != *type;
        if (missing)
            words_add(&candidate->gaps, arena_concat(arena, "no ", (*type)->name,
                                                     " rule is written or waived", NULL));
        said |= missing;
    }
    if (candidate->rules.count == 0 && !said)
        words_add(&candidate->gaps, "every kind of rule is waived, so nothing is checked");
}

static bool could_judge(const CandidateResult *candidate, const Workload *workload) {
    EACH (rule, candidate->rules)
        if (selection_has(rule->rule->workloads, &workload->name))
            return true;
    return false;
}

static void find_unjudged_workloads(Arena *arena, const Study *study, CandidateResult *candidate) {
    g_autofree bool *judged = g_new0(bool, study->workloads.count + 1);
    EACH (rule, candidate->rules)
        EACH (cell, rule->cells)
            if (cell->gated && cell->cell.workload)
                judged[cell->cell.workload->name.index] = true;
    EACH (workload, study->workloads)
        if (workload->gated && !judged[workload->name.index] &&
            selection_has(candidate->variant->workloads, &workload->name) &&
            could_judge(candidate, workload))
            words_add(&candidate->gaps,
                      arena_printf(arena, "no rule has a value for the workload %s",
                                   workload->name.label));
}

static bool has_gated_device(const Study *study, const char *device) {
    EACH (hardware, study->hardware)
        if (hardware->gated && g_ascii_strcasecmp(hardware->device, device) == 0)
            return true;
    return false;
}

void find_gaps(Arena *arena, const Study *study, CandidateResult *candidate) {
    find_missing_kinds(arena, study, candidate);
    find_unjudged_workloads(arena, study, candidate);
    NODE_EACH_ITEM (device, study->policy->devices)
        if (!has_gated_device(study, device->text))
            words_add(&candidate->gaps,
                      arena_printf(arena, "the policy requires %s, and no gated hardware is one",
                                   device->text));
}

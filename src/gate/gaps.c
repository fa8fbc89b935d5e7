/* Questions that no rule has asked. Each keeps a candidate from shipping. */
#include "gate/private.h"

static void find_missing_kinds(const Gate *gate, CandidateResult *candidate) {
    const Study *study = gate->study;
    bool said = false;
    EACH (type, rule_types) {
        bool missing = policy_coverage(study->policy, *type) != COVERAGE_OPTIONAL &&
                       !waiver_reason(study, candidate->variant, *type);
        EACH (rule, candidate->rules)
            missing &= rule->rule->type != *type;
        if (!missing)
            continue;
        remark_on(gate, candidate, (Remark){CODE_NO_RULE, .detail = DETAIL_NO_RULE, .type = *type});
        said = true;
    }
    EACH (rule, candidate->rules)
        said |= !rule->excused;
    if (!said)
        remark_on(gate, candidate, (Remark){CODE_NO_RULE, .detail = DETAIL_ALL_WAIVED});
}

static bool could_judge(const CandidateResult *candidate, const Workload *workload) {
    EACH (rule, candidate->rules)
        if (selection_has(rule->rule->workloads, &workload->name))
            return true;
    return false;
}

static void find_unjudged_workloads(const Gate *gate, CandidateResult *candidate) {
    const Study *study = gate->study;
    g_autofree bool *judged = g_new0(bool, study->workloads.count + 1);
    EACH (rule, candidate->rules)
        EACH (cell, rule->cells)
            if ((cell->gated || cell->in_mean) && cell->cell.workload)
                judged[cell->cell.workload->name.index] = true;
    EACH (workload, study->workloads)
        if (workload->gated && !judged[workload->name.index] &&
            selection_has(candidate->variant->workloads, &workload->name) &&
            could_judge(candidate, workload))
            remark_on(gate, candidate,
                      (Remark){CODE_NOT_MEASURED, .detail = DETAIL_NO_WORKLOAD,
                               .cell.workload = workload});
}

static bool has_gated_device(const Study *study, const char *device) {
    EACH (hardware, study->hardware)
        if (hardware->gated && g_ascii_strcasecmp(hardware->device, device) == 0)
            return true;
    return false;
}

static bool is_judged_on(const CandidateResult *candidate, const char *device) {
    EACH (rule, candidate->rules)
        EACH (cell, rule->cells)
            if (cell->gated && cell_is_judged(cell) && cell->cell.hardware &&
                g_ascii_strcasecmp(cell->cell.hardware->device, device) == 0)
                return true;
    return false;
}

void find_gaps(const Gate *gate, CandidateResult *candidate) {
    find_missing_kinds(gate, candidate);
    find_unjudged_workloads(gate, candidate);
    EACH (device, gate->study->policy->devices)
        if (!is_judged_on(candidate, *device))
            remark_on(gate, candidate,
                      (Remark){CODE_NOT_MEASURED,
                               .detail = has_gated_device(gate->study, *device)
                                             ? DETAIL_NOT_ON_DEVICE
                                             : DETAIL_NO_DEVICE,
                               .text = *device});
}

/* Is there anything to gain? `no-gain`, `faster-alternative` and `unsynchronized`. */
#include "gate/private.h"

/* Keeps the work linear where a record is all candidates and references. */
enum { MOST_ALTERNATIVES = 64 };

typedef LIST_OF(const Group *) GainGroups;

static void add_groups(Arena *arena, GainGroups *groups, const Metric *metric,
                       const Variant *candidate) {
    EACH (group, metric->groups)
        if (cell_is_gated(group->cell) && variant_runs_in(candidate, group->cell) &&
            group_series(group, candidate).count > 0)
            *LIST_PUSH(arena, *groups) = group;
}

static void check_gain(const Gate *gate, CandidateResult *candidate) {
    Remark best = {CODE_NO_GAIN, .detail = DETAIL_NO_GAIN};
    Selection partners = {0};
    EACH (rule, candidate->rules) {
        if (!rule->rule->type->of_gains)
            continue;
        if (waiver_reason(gate->study, candidate->variant, rule->rule->type) ||
            (rule->result == RESULT_PASS && rule->deciding->low >= LEAST_SURE_GAIN))
            return;
        *LIST_PUSH(gate->arena, partners) = &rule->against->name;
    }
    GainGroups groups = {0};
    EACH (metric, gate->study->speed.metrics)
        add_groups(gate->arena, &groups, metric, candidate->variant);
    partners = selection_distinct(gate->arena, partners);
    EACH (partner, partners)
        EACH (group, groups) {
            const Variant *other = (const Variant *)*partner;
            CellResult gain = gate_gain(gate->study, *group, candidate->variant, other);
            if (gain.low > best.value && !gain.may_be_lower) {
                best.value = gain.low;
                best.partner = other;
            }
        }
    if (best.partner && best.value < LEAST_SURE_GAIN)
        add_doubt(gate, candidate, best);
}

/* Where the candidate was timed: by the metrics of its rules, or without one by all. */
static GainGroups timed_groups(const Gate *gate, const CandidateResult *candidate) {
    GainGroups groups = {0};
    EACH (rule, candidate->rules)
        if (metric_is_timed(rule->rule->metric))
            add_groups(gate->arena, &groups, rule->rule->metric, candidate->variant);
    if (groups.count > 0)
        return groups;
    EACH (metric, gate->study->speed.metrics)
        if (metric_is_timed(metric))
            add_groups(gate->arena, &groups, metric, candidate->variant);
    return groups;
}

/* The alternative's gain over the candidate if it is surely faster, else NAN. Either may be written
 * as a gain over the other. */
static double lead_of(const Study *study, const Group *group, const Variant *alternative,
                      const Variant *candidate) {
    CellResult gain = gate_gain(study, group, alternative, candidate);
    if (!isnan(gain.value))
        return gain.low > 1 + ROUNDING_SLACK ? gain.low : NAN;
    gain = gate_gain(study, group, candidate, alternative);
    return gain.high < 1 - ROUNDING_SLACK ? 1 / gain.high : NAN;
}

static bool is_smaller(const CandidateResult *candidate) {
    EACH (rule, candidate->rules)
        if (rule->rule->type->of_gains && rule->rule->metric->is_size &&
            rule->result == RESULT_PASS)
            return true;
    return false;
}

static void check_alternative(const Gate *gate, CandidateResult *candidate, GainGroups groups,
                              const Variant *alternative) {
    /* For each hardware, and for none: the least lead; 0 before the first, NAN if it is lost. */
    size_t count = gate->study->hardware.count;
    g_autofree double *leads = g_new0(double, count + 1);
    Remark faster = {CODE_FASTER_ALTERNATIVE, .detail = DETAIL_FASTER, .partner = alternative,
                     .value = INFINITY};
    EACH (group, groups) {
        const Hardware *hardware = (*group)->cell.hardware;
        double *least = &leads[hardware ? hardware->name.index : count];
        double lead = lead_of(gate->study, *group, alternative, candidate->variant);
        *least = *least == 0 || isnan(lead) || lead < *least ? lead : *least;
        faster.value = isnan(lead) || lead < faster.value ? lead : faster.value;
    }
    if (isfinite(faster.value)) {
        (alternative->role == ROLE_FLOOR && !is_smaller(candidate) ? add_doubt : remark_on)(
            gate, candidate, faster);
        return;
    }
    EACH (hardware, gate->study->hardware) {
        double lead = leads[hardware->name.index];
        if (lead > 0)
            remark_on(gate, candidate,
                      (Remark){CODE_FASTER_ALTERNATIVE, .detail = DETAIL_FASTER_SOMEWHERE,
                               .cell.hardware = hardware, .loss = -lead, .partner = alternative,
                               .value = lead});
    }
}

static void check_alternatives(const Gate *gate, CandidateResult *candidate) {
    GainGroups groups = gate->alternatives.count ? timed_groups(gate, candidate) : (GainGroups){0};
    for (size_t i = 0; i < MIN(gate->alternatives.count, MOST_ALTERNATIVES) && groups.count; i++)
        check_alternative(gate, candidate, groups, (const Variant *)gate->alternatives.items[i]);
}

static void check_synchronization(const Gate *gate, CandidateResult *candidate) {
    bool is_judged = false, is_timed = false;
    EACH (rule, candidate->rules)
        is_judged |= rule->rule->type->of_gains;
    EACH (metric, gate->study->speed.metrics)
        is_timed |= metric_is_timed(metric) && metric->groups.count > 0;
    EACH (hardware, gate->study->hardware)
        if (is_judged && is_timed && hardware->unsynchronized && hardware->gated &&
            selection_has(candidate->variant->hardware, &hardware->name))
            add_doubt(gate, candidate,
                      (Remark){CODE_UNSYNCHRONIZED, .detail = DETAIL_UNSYNCHRONIZED,
                               *hardware->unsynchronized, .cell.hardware = hardware});
}

void doubt_gain(const Gate *gate, CandidateResult *candidate) {
    check_gain(gate, candidate);
    check_alternatives(gate, candidate);
    check_synchronization(gate, candidate);
}

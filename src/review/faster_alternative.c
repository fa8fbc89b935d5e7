/* Why ship a candidate when a build that is already in the record beats it everywhere? */
#include "review/warnings.h"

#include <math.h>

/* Keeps the work linear where a record is all candidates and references. */
enum { MOST_ALTERNATIVES = 64 };

typedef LIST_OF(const Group *) Groups;

static void add_gated_groups(Arena *arena, Groups *groups, const Metric *metric,
                             const Variant *candidate) {
    EACH (group, metric->groups)
        if (cell_is_gated(group->cell) && variant_runs_in(candidate, group->cell) &&
            group_series(group, candidate).count > 0)
            *LIST_PUSH(arena, *groups) = group;
}

/* Where the candidate was timed: by the metrics of its rules, or without one by all. */
static Groups timed_groups(Arena *arena, const Study *study, const CandidateResult *candidate) {
    Groups groups = {0};
    EACH (rule, candidate->rules)
        if (rule->rule->type->of_gains && metric_is_timed(rule->rule->metric))
            add_gated_groups(arena, &groups, rule->rule->metric, candidate->variant);
    if (groups.count > 0)
        return groups;
    EACH (metric, study->speed.metrics)
        if (metric_is_timed(metric))
            add_gated_groups(arena, &groups, metric, candidate->variant);
    return groups;
}

/* Either may be written as a gain over the other. */
static bool is_faster(const Study *study, const Group *group, const Variant *alternative,
                      const Variant *candidate) {
    CellResult gain = gate_gain(study, group, alternative, candidate);
    if (isnan(gain.value))
        return gate_gain(study, group, candidate, alternative).high < 1 - ROUNDING_SLACK;
    return gain.low > 1 + ROUNDING_SLACK;
}

static bool is_faster_in_all(const Study *study, Groups groups, const Variant *alternative,
                             const Variant *candidate) {
    EACH (group, groups)
        if (!is_faster(study, *group, alternative, candidate))
            return false;
    return groups.count > 0;
}

static void report(Findings *findings, const Variant *alternative, const Variant *candidate) {
    findings_add(findings, CODE_FASTER_ALTERNATIVE, candidate->name.span,
                 "%s ships, but the %s %s is faster in every gated cell", candidate->name.label,
                 role_name(alternative->role), alternative->name.label);
    findings_help(findings, "judge it with \"against: %s\", or ship %s instead",
                  alternative->name.id, alternative->name.label);
}

void warn_faster_alternative(const Judgement *judgement, Findings *findings) {
    const Study *study = judgement->study;
    const Variant *alternatives[MOST_ALTERNATIVES];
    size_t count = 0;
    EACH (variant, study->variants)
        if ((variant->role == ROLE_FLOOR || variant->role == ROLE_REFERENCE) &&
            count < MOST_ALTERNATIVES)
            alternatives[count++] = variant;
    EACH (candidate, judgement->candidates) {
        if (count == 0 || candidate->outcome != VERDICT_SHIP)
            continue;
        Groups groups = timed_groups(findings->arena, study, candidate);
        for (size_t i = 0; i < count; i++)
            if (is_faster_in_all(study, groups, alternatives[i], candidate->variant))
                report(findings, alternatives[i], candidate->variant);
    }
}

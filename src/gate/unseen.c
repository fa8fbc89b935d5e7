/* Losses that a ship's rules do not see: the exceptions `unjudged`, `other-baseline` and
 * `loose-limit`. */
#include "gate/rules.h"

#include "study/policy.h"

#include <math.h>

/* The policy's tolerance for the metric, or the default. */
static Threshold usual_tolerance(const Gate *gate, const Variant *candidate, const Variant *against,
                                 const Metric *metric) {
    const Policy *policy = gate->study->policy;
    const Pair *format = policy_format(policy, candidate, against);
    Setting setting = policy_for_metric(policy, format, metric, THRESHOLD_TOLERANCE, false);
    setting = setting.node ? setting : policy_in_general(policy, format, THRESHOLD_TOLERANCE);
    return policy_threshold(gate->arena, setting, THRESHOLD_TOLERANCE, metric, &(FigureFault){0});
}

/* A tolerance that does not suit the metric allows nothing. */
static bool is_beyond(const Threshold *tolerance, const Metric *metric, double value,
                      double floor) {
    double bound = floor_bound(tolerance, metric->better, floor, metric->ideal);
    return !meets_bound(value, isnan(bound) ? floor : bound, metric->better, floor);
}

static const char *compare_texts(Series own) {
    EACH (row, own)
        if (g_strcmp0((*row)->value.text, (*own.items)->value.text) != 0)
            return "differs between builds";
    return NULL;
}

/* What is wrong with a value that no rule reads, or NULL. */
static const char *find_loss(const Gate *gate, const CandidateResult *candidate,
                             const Group *group) {
    const Variant *variant = candidate->variant, *against = variant->against;
    const Metric *metric = group->metric;
    Series rows = group_series(group, variant);
    if (metric->better == BETTER_SAME)
        return has_rule_on(candidate, metric) ? NULL : compare_texts(rows);
    Floor own = floor_of_rows(rows), other = floor_of_rows(group_series(group, against));
    if (own.row && own.row->value.of_checks && own.worst_mean < 1)
        return "fails";
    if (metric->is_speed) {
        CellResult gain = gate_gain(gate->study, group, variant, against);
        other.worst = gain.other && !gain.other->value.over ? gain.other->value.centre : 1;
        own.worst =
            metric->better == BETTER_LOWER ? other.worst / gain.value : other.worst * gain.value;
        own.worst_mean = own.worst;
        other.worst_mean = other.worst;
    }
    if (isnan(own.worst) || isnan(other.worst))
        return has_rule_on(candidate, metric) || !rows.count
                   ? NULL
                   : arena_concat(gate->arena, "cannot be compared with ", against->name.label,
                                  NULL);
    Threshold tolerance = usual_tolerance(gate, variant, against, metric);
    return is_beyond(&tolerance, metric, own.worst, other.worst) ||
                   is_beyond(&tolerance, metric, own.worst_mean, other.worst_mean)
               ? arena_concat(gate->arena, "is worse than with ", against->name.label, NULL)
               : NULL;
}

static void find_unjudged(const Gate *gate, const CandidateResult *candidate) {
    /* For each metric, the group that was looked at last; and whether it has been reported. */
    size_t count = gate->study->metrics.count + 1;
    g_autofree const Group **last = g_new0(const Group *, count);
    g_autofree bool *said = g_new0(bool, count);
    EACH (row, candidate->variant->rows)
        EACH (own, (*row)->measurements) {
            size_t index = own->metric->name.index;
            if (said[index] || !row_counts(*row) || rule_reading(candidate, own, false))
                continue;
            const Group *group = metric_group(own->metric, (*row)->cell);
            const char *loss = group == last[index] ? NULL : find_loss(gate, candidate, group);
            last[index] = group;
            said[index] = loss != NULL;
            if (loss)
                add_clause(gate, candidate, "unjudged", "%s %s%s, and no rule checks that",
                           own->metric->name.label, loss, cell_phrase(gate->arena, group->cell));
        }
}

static void check_other_baselines(const Gate *gate, const CandidateResult *candidate) {
    Selection others = {0};
    *LIST_PUSH(gate->arena, others) = &candidate->variant->against->name;
    EACH (rule, candidate->rules)
        *LIST_PUSH(gate->arena, others) = &rule->against->name;
    others = selection_distinct(gate->arena, others);
    EACH (other, others) {
        const CandidateResult *judged = gate->by_variant[(*other)->index];
        if (*other != &gate->study->baseline->name && !(judged && judged->verdict == VERDICT_SHIP))
            add_clause(gate, candidate, "other-baseline",
                       "it is compared with %s, not with the baseline %s", (*other)->label,
                       gate->study->baseline->name.label);
    }
}

/* Where only gains were written, the gain over the baseline is the product of two. */
static double gain_over_baseline(const Study *study, const RuleResult *rule,
                                 const CellResult *cell) {
    const Group *group = metric_group(rule->rule->metric, cell->cell);
    if (!group)
        return NAN;
    double gain = gate_gain(study, group, rule->candidate, study->baseline).value;
    return isnan(gain) ? cell->value * gate_gain(study, group, rule->against, study->baseline).value
                       : gain;
}

static void check_gain(const Gate *gate, const CandidateResult *candidate, const RuleResult *rule) {
    const Variant *baseline = gate->study->baseline;
    EACH (cell, rule->cells)
        if (cell->gated && gain_over_baseline(gate->study, rule, cell) < 1 - ROUNDING_SLACK) {
            add_clause(gate, candidate, "other-baseline", "%s is worse than with the baseline %s%s",
                       rule->rule->metric->name.label, baseline->name.label,
                       cell_phrase(gate->arena, cell->cell));
            return;
        }
}

static void check_limit(const Gate *gate, const CandidateResult *candidate,
                        const RuleResult *rule) {
    const Metric *metric = rule->rule->metric;
    Threshold tolerance = usual_tolerance(gate, rule->candidate, rule->against, metric);
    EACH (cell, rule->cells)
        if (tolerance.origin == FROM_POLICY && !isnan(tolerance.amount) && cell->gated &&
            !isnan(cell->value - cell->floor) &&
            is_beyond(&tolerance, metric, cell->value, cell->floor)) {
            add_clause(gate, candidate, "loose-limit",
                       "%s meets its limit of %s%s, but not the project's tolerance of %s",
                       metric->name.label, rule->thresholds->limit.text,
                       cell_phrase(gate->arena, cell->cell), tolerance.text);
            return;
        }
}

void find_unseen_losses(const Gate *gate, const CandidateResult *candidate) {
    find_unjudged(gate, candidate);
    check_other_baselines(gate, candidate);
    EACH (rule, candidate->rules) {
        if (rule->rule->type->of_gains && rule->against != gate->study->baseline)
            check_gain(gate, candidate, rule);
        if (rule->thresholds->limit.origin != FROM_NOWHERE &&
            rule->thresholds->tolerance.origin == FROM_NOWHERE)
            check_limit(gate, candidate, rule);
    }
}

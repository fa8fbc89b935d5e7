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

typedef enum { LOSS_NONE, LOSS_FAILS, LOSS_WORSE, LOSS_UNSTEADY, LOSS_UNKNOWN, LOSS_KINDS } Loss;

static Loss compare_texts(Series own) {
    EACH (row, own)
        if (g_strcmp0((*row)->value.text, (*own.items)->value.text) != 0)
            return LOSS_UNSTEADY;
    return LOSS_NONE;
}

/* What is wrong with the candidate's values in a group that no rule reads. */
static Loss find_loss(const Gate *gate, const CandidateResult *candidate, const Group *group) {
    const Variant *variant = candidate->variant, *against = variant->against;
    const Metric *metric = group->metric;
    Series rows = group_series(group, variant);
    if (metric->better == BETTER_SAME)
        return has_rule_on(candidate, metric) ? LOSS_NONE : compare_texts(rows);
    Floor own = floor_of_rows(rows), other = floor_of_rows(group_series(group, against));
    EACH (row, rows)
        if ((*row)->value.has_fail)
            return LOSS_FAILS;
    if (metric->is_speed) {
        CellResult gain = gate_gain(gate->study, group, variant, against);
        other.worst = gain.other && !gain.other->value.over ? gain.other->value.centre : 1;
        own.worst =
            metric->better == BETTER_LOWER ? other.worst / gain.value : other.worst * gain.value;
        own.worst_mean = own.worst;
        other.worst_mean = other.worst;
    }
    if (isnan(own.worst) || isnan(other.worst))
        return has_rule_on(candidate, metric) ? LOSS_NONE : LOSS_UNKNOWN;
    Threshold tolerance = usual_tolerance(gate, variant, against, metric);
    bool worse = is_beyond(&tolerance, metric, own.worst, other.worst) ||
                 is_beyond(&tolerance, metric, own.worst_mean, other.worst_mean);
    EACH (row, rows)
        if (!worse &&
            value_may_be_worse(&(*row)->value, (*row)->value.over ? BETTER_HIGHER : metric->better))
            return LOSS_UNKNOWN;
    return worse ? LOSS_WORSE : LOSS_NONE;
}

static void report_losses(const Gate *gate, const CandidateResult *candidate, const Loss *losses) {
    static const char *const sayings[LOSS_KINDS][2] = {
        {NULL, NULL},
        {"fails", "fail"},
        {"is worse than with ", "are worse than with "},
        {"differs between builds", "differ between builds"},
        {"cannot be compared with ", "cannot be compared with "}};
    for (Loss loss = LOSS_FAILS; loss < LOSS_KINDS; loss++) {
        Words labels = {.arena = gate->arena};
        EACH (metric, gate->study->metrics)
            if (losses[metric->name.index] == loss)
                words_add(&labels, metric->name.label);
        bool compares = loss == LOSS_WORSE || loss == LOSS_UNKNOWN;
        if (labels.count)
            add_clause(gate, candidate, CODE_UNJUDGED, "%s %s%s, and no rule checks that",
                       words_join(&labels, ", ", " and "), sayings[loss][labels.count > 1],
                       compares ? candidate->variant->against->name.label : "");
    }
}

static void find_unjudged(const Gate *gate, const CandidateResult *candidate) {
    /* For each metric: the group that was looked at last, and the gravest loss so far. */
    size_t count = gate->study->metrics.count + 1;
    g_autofree const Group **last = g_new0(const Group *, count);
    g_autofree Loss *losses = g_new0(Loss, count);
    EACH (row, candidate->variant->rows)
        EACH (own, (*row)->measurements) {
            size_t index = own->metric->name.index;
            if (!row_counts(*row) || rule_reading(candidate, own, false))
                continue;
            const Group *group = metric_group(own->metric, (*row)->cell);
            Loss loss = group == last[index] ? LOSS_NONE : find_loss(gate, candidate, group);
            last[index] = group;
            if (loss && (!losses[index] || loss < losses[index]))
                losses[index] = loss;
        }
    report_losses(gate, candidate, losses);
}

static void check_other_baselines(const Gate *gate, const CandidateResult *candidate) {
    Selection others = {0};
    *LIST_PUSH(gate->arena, others) = &candidate->variant->against->name;
    EACH (rule, candidate->rules)
        *LIST_PUSH(gate->arena, others) = &rule->against->name;
    others = selection_distinct(gate->arena, others);
    EACH (other, others) {
        const CandidateResult *judged = gate->by_variant[(*other)->index];
        if (*other != &gate->study->baseline->name &&
            !(judged && judged->verdict == VERDICT_SHIP &&
              !(judged->in_circle && candidate->in_circle)))
            add_clause(gate, candidate, CODE_OTHER_BASELINE,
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
            add_clause(gate, candidate, CODE_OTHER_BASELINE,
                       "%s is worse than with the baseline %s%s", rule->rule->metric->name.label,
                       baseline->name.label, cell_phrase(gate->arena, cell->cell));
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
            add_clause(gate, candidate, CODE_LOOSE_LIMIT,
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

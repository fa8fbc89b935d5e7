/* The quality rule: every row of the candidate against the floor's allowance and the limit. */
#include "gate/rules.h"

#include "stats/stats.h"

#include <math.h>

/* A range counts as its worse end. */
static Estimate judged(const Measurement *measurement) {
    const Value *value = &measurement->value;
    if (value->form != VALUE_RANGE)
        return (Estimate){value->centre, value->low, value->high};
    double worse = measurement->metric->better == BETTER_HIGHER ? value->low : value->high;
    return (Estimate){worse, worse, worse};
}

/* Against a limit, samples count as the worst of them. */
static Estimate judged_for_limit(const Measurement *measurement) {
    const Value *value = &measurement->value;
    if (value->form != VALUE_SAMPLES)
        return judged(measurement);
    bool higher = measurement->metric->better == BETTER_HIGHER;
    double worst = value->samples[higher ? 0 : value->sample_count - 1];
    return (Estimate){worst, worst, worst};
}

static void lower_floor(CellResult *cell, Series rows) {
    EACH (item, rows) {
        Better better = (*item)->metric->better;
        double centre = judged(*item).centre;
        if (isnan(centre))
            continue;
        if (!cell->other || is_worse(cell->best_floor, centre, better))
            cell->best_floor = centre;
        if (!cell->other || is_worse(centre, cell->floor, better)) {
            cell->floor = centre;
            cell->other = *item;
        }
    }
}

void quality_find_floor(CellResult *cell, const Study *study, const Group *group,
                        const Variant *against) {
    lower_floor(cell, group_series(group, against));
    EACH (floor, study->floors)
        lower_floor(cell, group_series(group, (const Variant *)*floor));
}

double quality_allowance(const Threshold *tolerance, const Metric *metric, double floor) {
    if (tolerance->origin == FROM_NOWHERE)
        return NAN;
    if (tolerance->kind == AMOUNT_PERCENT)
        return fabs(floor) * tolerance->amount / 100;
    if (tolerance->kind == AMOUNT_FACTOR)
        return fabs(floor - metric->ideal) * (tolerance->amount - 1);
    return tolerance->amount;
}

static double tolerance_bound(const RuleResult *rule, double floor) {
    double allowance = quality_allowance(&rule->thresholds->tolerance, rule->rule->metric, floor);
    return rule->rule->metric->better == BETTER_HIGHER ? floor - allowance : floor + allowance;
}

double quality_bound(const RuleResult *rule, double floor) {
    double limit =
        rule->thresholds->limit.origin == FROM_NOWHERE ? NAN : rule->thresholds->limit.amount;
    double tolerated = tolerance_bound(rule, floor);
    return rule->rule->metric->better == BETTER_HIGHER ? fmax(limit, tolerated)
                                                       : fmin(limit, tolerated);
}

typedef struct {
    Result result;
    Reason reason;
    bool by_limit;
} RowResult;

static RowResult judge_row(const RuleResult *rule, const Measurement *own, double floor) {
    Better better = rule->rule->metric->better;
    RowResult row = {RESULT_PASS, REASON_WITHIN_BOUND, false};
    if (own->value.form == VALUE_NON_FINITE)
        return (RowResult){RESULT_FAIL, REASON_NON_FINITE, false};
    if (rule->thresholds->tolerance.origin != FROM_NOWHERE && isnan(floor)) {
        row = (RowResult){RESULT_UNKNOWN, REASON_NOTHING_TO_COMPARE, false};
    } else if (rule->thresholds->tolerance.origin != FROM_NOWHERE) {
        Estimate value = judged(own);
        row.result =
            judge_interval(value.low, value.high, tolerance_bound(rule, floor), better, floor);
        row.reason = reason_for(row.result);
    }
    if (rule->thresholds->limit.origin == FROM_NOWHERE)
        return row;
    /* No floor here: a huge one must not widen the rounding that a limit allows. */
    Estimate value = judged_for_limit(own);
    Result result =
        judge_interval(value.low, value.high, rule->thresholds->limit.amount, better, NAN);
    return result > row.result ? (RowResult){result, reason_for(result), true} : row;
}

static void judge(CellResult *cell, const Trial *trial) {
    const RuleResult *rule = trial->rule;
    const Group *group = trial->group;
    Better better = rule->rule->metric->better;
    quality_find_floor(cell, trial->study, group, rule->against);
    cell->allowance =
        quality_allowance(&rule->thresholds->tolerance, rule->rule->metric, cell->floor);
    cell->bound = quality_bound(rule, cell->floor);
    if (!group)
        return;
    RowResult worst = {RESULT_UNKNOWN, REASON_NOT_MEASURED, false};
    Series rows = group_series(group, rule->candidate);
    EACH (own, rows) {
        RowResult row = judge_row(rule, *own, cell->floor);
        Estimate value = judged(*own);
        if (!cell->own || row.result > worst.result || row.reason == REASON_NON_FINITE ||
            (row.result == worst.result &&
             is_worse(value.centre, judged(cell->own).centre, better))) {
            worst = row;
            cell->own = *own;
        }
        cell->value = (better == BETTER_HIGHER ? fmin : fmax)(cell->value, value.centre);
        cell->low = fmin(cell->low, value.low);
        cell->high = fmax(cell->high, value.high);
    }
    if (worst.reason == REASON_NON_FINITE)
        cell->value = cell->low = cell->high = NAN;
    cell->result = worst.result;
    cell->reason = worst.reason;
    cell->by_limit = worst.by_limit || (rule->thresholds->limit.origin != FROM_NOWHERE &&
                                        cell->bound == rule->thresholds->limit.amount);
    if (cell->own)
        cell->judged = (cell->by_limit ? judged_for_limit : judged)(cell->own).centre;
}

const RuleType quality_rule = {.name = "quality",
                               .takes = {[THRESHOLD_TOLERANCE] = true, [THRESHOLD_LIMIT] = true},
                               .needed = true,
                               .judge = judge};

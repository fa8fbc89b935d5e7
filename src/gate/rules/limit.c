/* What needs no floor: a limit and a check. */
#include "gate/private.h"

Outcome judge_limit(const Measurement *own, double limit) {
    Better better = own->metric->better;
    Estimate value = value_against_limit(own);
    if (isnan(limit))
        return (Outcome){RESULT_UNKNOWN, REASON_NOTHING_TO_COMPARE};
    /* No floor here: a huge one must not widen the rounding that a limit allows. */
    if (value_may_be_worse(&own->value, better))
        return judge_one_sided(value.centre, own->value.may_equal, limit, better, NAN);
    return outcome_of(judge_interval(value.low, value.high, limit, better, NAN));
}

/* No number of examples could prove "none" or "all", and a limit on faults means those seen. */
Estimate count_against_limit(const Gate *gate, const Measurement *own, double limit,
                             bool needs_proof) {
    const Value *value = &own->value;
    if (!value->total || !(limit > 0 && limit < value->full_score) ||
        (own->metric->better == BETTER_LOWER && !needs_proof))
        return (Estimate){NAN, NAN, NAN};
    return count_estimate(value, gate_caution(gate, own->metric));
}

bool count_may_break_limit(Estimate count, double limit) {
    return count.low < limit * (1 - UNSAFE_LOSS * DEFAULT_TOLERANCE / 100.0);
}

/* A count that is within its limit may be so by luck. */
static Outcome judge_by_limit(CellResult *cell, const Trial *trial, const Measurement *own) {
    const Thresholds *thresholds = trial->rule->thresholds;
    double limit = thresholds->limit.amount;
    Outcome outcome = judge_limit(own, limit);
    Estimate count = count_against_limit(trial->gate, own, limit, thresholds->needs_proof);
    if (isnan(count.low))
        return outcome;
    if (thresholds->tolerance.origin == FROM_NOWHERE) {
        cell->low = count.low;
        cell->high = count.high;
    }
    if (outcome.result != RESULT_PASS ||
        judge_interval(count.low, count.high, limit, own->metric->better, NAN) == RESULT_PASS)
        return outcome;
    if (thresholds->needs_proof) {
        cell->settled_by = round_count(stats_samples_needed(count, limit, own->value.total));
        return outcome_of(RESULT_UNKNOWN);
    }
    cell->within_noise = true;
    if (count_may_break_limit(count, limit)) {
        cell->may_be = count.low;
        cell->may_break_limit = true;
    }
    return outcome;
}

void judge_alone(CellResult *cell, const Trial *trial, const Measurement *own) {
    const Threshold *limit = &trial->rule->thresholds->limit;
    Outcome outcome =
        limit->origin == FROM_NOWHERE ? outcome_of(RESULT_PASS) : judge_by_limit(cell, trial, own);
    if (own->value.form == VALUE_NON_FINITE) {
        cell_settle(cell, (Outcome){RESULT_FAIL, REASON_NON_FINITE});
    } else if (outcome.result > cell->result ||
               (outcome.result == RESULT_UNKNOWN && cell_lacks_value(cell))) {
        cell_settle(cell, outcome);
        cell->by_limit = true;
    }
    if (own->value.has_fail && cell->result != RESULT_FAIL)
        cell_settle(cell, (Outcome){RESULT_FAIL, REASON_FAILED_CHECK});
    if (cell->by_limit || cell->reason == REASON_FAILED_CHECK)
        cell->judged = value_against_limit(own).centre;
}

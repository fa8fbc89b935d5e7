/* What needs no floor: a limit and a check. */
#include "gate/private.h"

Reason judge_limit(const Measurement *own, double limit) {
    Better better = own->metric->better;
    Estimate value = value_against_limit(own);
    if (isnan(limit))
        return REASON_NOTHING_TO_COMPARE;
    /* No floor here: a huge one must not widen the rounding that a limit allows. */
    if (value_may_be_worse(&own->value, better))
        return judge_one_sided(value.centre, own->value.may_equal, limit, better, NAN);
    return judge_interval(value.low, value.high, limit, better, NAN);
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
static Reason judge_by_limit(CellResult *cell, const Trial *trial, const Measurement *own) {
    const Thresholds *thresholds = trial->rule->thresholds;
    double limit = thresholds->limit.amount;
    Reason reason = judge_limit(own, limit);
    Estimate count = count_against_limit(trial->gate, own, limit, thresholds->needs_proof);
    if (isnan(count.low))
        return reason;
    if (thresholds->tolerance.origin == FROM_NOWHERE) {
        cell->low = count.low;
        cell->high = count.high;
    }
    if (reason != REASON_WITHIN_BOUND ||
        judge_interval(count.low, count.high, limit, own->metric->better, NAN) ==
            REASON_WITHIN_BOUND)
        return reason;
    if (thresholds->needs_proof) {
        cell->settled_by = round_count(stats_samples_needed(count, limit, own->value.total));
        return REASON_STRADDLES_BOUND;
    }
    cell->within_noise = true;
    if (count_may_break_limit(count, limit)) {
        cell->may_be = count.low;
        cell->may_break_limit = true;
    }
    return reason;
}

void judge_alone(CellResult *cell, const Trial *trial, const Measurement *own) {
    const Threshold *limit = &trial->rule->thresholds->limit;
    Reason reason =
        limit->origin == FROM_NOWHERE ? REASON_WITHIN_BOUND : judge_by_limit(cell, trial, own);
    if (own->value.form == VALUE_NON_FINITE) {
        cell_settle(cell, REASON_NON_FINITE);
    } else if (result_of(reason) > cell->result ||
               (result_of(reason) == RESULT_UNKNOWN && cell_lacks_value(cell))) {
        cell_settle(cell, reason);
        cell->by_limit = true;
    }
    if (own->value.has_fail && cell->result != RESULT_FAIL)
        cell_settle(cell, REASON_FAILED_CHECK);
    if (cell->by_limit || cell->reason == REASON_FAILED_CHECK)
        cell->judged = value_against_limit(own).centre;
}

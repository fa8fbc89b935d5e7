/* A value against a bound: the one comparison that every rule is made of. */
#include "gate/private.h"

const char *result_name(Result result) {
    static const char *const names[] = {"pass", "unknown", "fail"};
    return names[result];
}

const char *reason_name(Reason reason) {
    static const char *const names[] = {
        "within-bound",       "beyond-bound",  "straddles-bound", "non-finite",  "not-measured",
        "nothing-to-compare", "failed-check",  "set-aside",       "unlike-runs", "only-a-bound",
        "median-hides",       "single-number", "too-few-samples", "no-origin",   "no-room"};
    return names[reason];
}

Result result_of(Reason reason) {
    if (reason == REASON_BEYOND_BOUND || reason == REASON_NON_FINITE ||
        reason == REASON_FAILED_CHECK)
        return RESULT_FAIL;
    return reason == REASON_WITHIN_BOUND ? RESULT_PASS : RESULT_UNKNOWN;
}

CellResult cell_unknown(Cell cell) {
    return (CellResult){.cell = cell,
                        .gated = cell_is_gated(cell),
                        .result = RESULT_UNKNOWN,
                        .reason = REASON_NOT_MEASURED,
                        .value = NAN,
                        .low = NAN,
                        .high = NAN,
                        .bound = NAN,
                        .floor = NAN,
                        .allowance = NAN,
                        .judged = NAN,
                        .origin = NAN,
                        .may_be = NAN,
                        .against_spread = NAN};
}

bool is_worse(double value, double than, Better better) {
    return better == BETTER_HIGHER ? value < than : value > than;
}

bool meets_bound(double value, double bound, Better better, double floor) {
    double shortfall = better == BETTER_HIGHER ? bound - value : value - bound;
    return shortfall <= ROUNDING_SLACK * fmax(fmax(fabs(value), fabs(bound)), fabs(floor));
}

Reason judge_interval(double low, double high, double bound, Better better, double floor) {
    bool low_meets = meets_bound(low, bound, better, floor);
    bool high_meets = meets_bound(high, bound, better, floor);
    if (low_meets != high_meets)
        return REASON_STRADDLES_BOUND;
    return low_meets ? REASON_WITHIN_BOUND : REASON_BEYOND_BOUND;
}

bool cell_is_judged(const CellResult *cell) {
    return cell->result != RESULT_UNKNOWN || cell->reason == REASON_STRADDLES_BOUND;
}

bool cell_counts(const CellResult *cell) {
    return (cell->gated || cell->in_mean) && !cell->is_mean;
}

void cell_settle(CellResult *cell, Reason reason) {
    cell->result = result_of(reason);
    cell->reason = reason;
}

bool cell_lacks_value(const CellResult *cell) {
    return cell->reason == REASON_NOT_MEASURED || cell->reason == REASON_NOTHING_TO_COMPARE;
}

void cell_doubt(CellResult *cell, Reason reason) {
    if (cell->result == RESULT_FAIL)
        return;
    cell_settle(cell, reason);
    cell->within_noise = false;
    cell->may_be = NAN;
}

unsigned round_count(double count) {
    double step = pow(10, fmax(0, floor(log10(count)) - 1));
    return count < 1e9 ? (unsigned)(ceil(count / step) * step) : 0;
}

Reason judge_one_sided(double value, bool may_equal, double bound, Better better, double floor) {
    Better opposite = better == BETTER_HIGHER ? BETTER_LOWER : BETTER_HIGHER;
    bool fails = may_equal ? !meets_bound(value, bound, better, floor)
                           : meets_bound(value, bound, opposite, floor);
    return fails ? REASON_BEYOND_BOUND : REASON_ONLY_A_BOUND;
}

bool rule_covers(const Rule *rule, Cell cell) {
    return selection_has(rule->hardware, NAMED(cell.hardware)) &&
           selection_has(rule->workloads, NAMED(cell.workload));
}

Better rule_better(const Rule *rule) {
    return rule->type->better == BETTER_NONE ? rule->metric->better : rule->type->better;
}

int cell_gravity(const CellResult *cell) {
    if (cell->reason == REASON_NON_FINITE)
        return 3 * RESULT_FAIL + 1;
    return 3 * (int)cell->result - cell_lacks_value(cell);
}

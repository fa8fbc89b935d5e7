/* A value against a bound: the one comparison that every rule is made of. */
#include "gate/rules.h"

#include <math.h>

const char *result_name(Result result) {
    static const char *const names[] = {"pass", "unknown", "fail"};
    return names[result];
}

const char *reason_name(Reason reason) {
    static const char *const names[] = {"within-bound", "beyond-bound", "straddles-bound",
                                        "non-finite",   "not-measured", "nothing-to-compare"};
    return names[reason];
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
                        .best_floor = NAN,
                        .allowance = NAN,
                        .judged = NAN,
                        .against_spread = NAN};
}

bool is_worse(double value, double than, Better better) {
    return better == BETTER_HIGHER ? value < than : value > than;
}

bool meets_bound(double value, double bound, Better better, double floor) {
    double shortfall = better == BETTER_HIGHER ? bound - value : value - bound;
    return shortfall <= ROUNDING_SLACK * fmax(fmax(fabs(value), fabs(bound)), fabs(floor));
}

Result judge_interval(double low, double high, double bound, Better better, double floor) {
    bool low_meets = meets_bound(low, bound, better, floor);
    bool high_meets = meets_bound(high, bound, better, floor);
    if (low_meets != high_meets)
        return RESULT_UNKNOWN;
    return low_meets ? RESULT_PASS : RESULT_FAIL;
}

Reason reason_for(Result result) {
    static const Reason reasons[] = {REASON_WITHIN_BOUND, REASON_STRADDLES_BOUND,
                                     REASON_BEYOND_BOUND};
    return reasons[result];
}

bool rule_covers(const Rule *rule, Cell cell) {
    return selection_has(rule->hardware, NAMED(cell.hardware)) &&
           selection_has(rule->workloads, NAMED(cell.workload));
}

Better rule_better(const Rule *rule) {
    return rule->type->better == BETTER_NONE ? rule->metric->better : rule->type->better;
}

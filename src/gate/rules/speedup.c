/* The speedup rule: the whole interval of the gain must reach `min`. */
#include "gate/rules.h"

#include <math.h>

static void judge(CellResult *cell, const Trial *trial) {
    const RuleResult *rule = trial->rule;
    if (trial->group)
        *cell = gate_gain(trial->study, trial->group, rule->candidate, rule->against);
    cell->bound = rule->thresholds->min.amount;
    if (cell->reason == REASON_NON_FINITE)
        cell->result = RESULT_FAIL;
    if (isnan(cell->value))
        return;
    Result result = judge_interval(cell->low, cell->high, cell->bound, BETTER_HIGHER, NAN);
    if (result == RESULT_PASS && cell->reason == REASON_NOTHING_TO_COMPARE)
        return;
    cell->result = result;
    cell->reason = reason_for(result);
}

const RuleType speedup_rule = {.name = "speedup",
                               .takes = {[THRESHOLD_MIN] = true},
                               .of_gains = true,
                               .better = BETTER_HIGHER,
                               .needed = true,
                               .judge = judge};

/* The speedup rule: the whole interval of the gain must reach `min`. */
#include "gate/private.h"

static void judge(CellResult *cell, const Trial *trial) {
    const RuleResult *rule = trial->rule;
    GainBasis basis = {0};
    if (trial->group)
        *cell = gain_in_trial(trial, &basis);
    cell->bound = rule->thresholds->min.amount;
    if (cell->reason == REASON_NON_FINITE) {
        cell->result = RESULT_FAIL;
        return;
    }
    if (!isnan(cell->value)) {
        Reason reason =
            basis.may_be_lower
                ? judge_one_sided(cell->high, basis.may_equal, cell->bound, BETTER_HIGHER, NAN)
                : judge_interval(cell->low, cell->high, cell->bound, BETTER_HIGHER, NAN);
        if (rule->thresholds->needs_proof && basis.has_single_number &&
            !rule->rule->metric->is_size)
            reason = REASON_SINGLE_NUMBER;
        cell_settle(cell, reason);
    }
    if (cell->reason == REASON_STRADDLES_BOUND && basis.fewest_samples)
        cell->settled_by = round_count(stats_samples_needed(
            (Estimate){cell->value, cell->low, cell->high}, cell->bound, basis.fewest_samples));
    /* All n samples lie above their true median once in 2^n times. */
    double needed = ceil(-log2(trial->tail) - ROUNDING_SLACK);
    if (cell->result == RESULT_PASS && rule->rule->any_cell && basis.fewest_samples &&
        (double)basis.fewest_samples < needed) {
        cell_doubt(cell, REASON_TOO_FEW_SAMPLES);
        cell->settled_by = (unsigned)needed;
    }
    if (cell->result == RESULT_PASS && basis.has_unpaired_row)
        cell_doubt(cell, REASON_NOTHING_TO_COMPARE);
    if (cell->doubted)
        cell_doubt(cell, REASON_UNLIKE_RUNS);
}

const RuleType speedup_rule = {.name = "speedup",
                               .subject = "speed",
                               .takes = {[THRESHOLD_MIN] = true, [THRESHOLD_PROOF] = true},
                               .of_gains = true,
                               .better = BETTER_HIGHER,
                               .judge = judge};

/* The quality rule: every row of the candidate against the floor's allowance and the limit. */
#include "gate/private.h"

/* What a comparison with the floor cannot show, whichever way it came out. */
static void doubt_comparison(CellResult *cell, const RuleResult *rule, const Floor *floor) {
    const Value *value = &cell->own->value;
    const Threshold *tolerance = &rule->thresholds->tolerance;
    Better better = rule->rule->metric->better;
    double bound = floor_bound(tolerance, better, floor->worst, floor->origin);
    if (floor->set_aside) {
        cell_settle(cell, REASON_SET_ASIDE);
    } else if (floor->row && value_unlikeness(value, &floor->row->value).what) {
        cell_settle(cell, REASON_UNLIKE_RUNS);
        cell->doubted = cell->own;
    } else if (!isnan(bound) && value_may_be_worse(value, better)) {
        cell_settle(cell,
                    judge_one_sided(value->centre, value->may_equal, bound, better, floor->worst));
    }
}

static CellResult judge_row(CellResult cell, const Trial *trial, const Measurement *own,
                            const Floor *floor) {
    const RuleResult *rule = trial->rule;
    bool has_tolerance = rule->thresholds->tolerance.origin != FROM_NOWHERE;
    /* Under a limit alone, only paired examples make the floor worth a look. */
    Score score =
        score_of(trial->gate, own,
                 has_tolerance || (floor->row && floor->row->value.total) ? floor : &(Floor){0});
    cell.own = own;
    judge_score(&cell, trial, &score, floor);
    if (has_tolerance)
        doubt_comparison(&cell, rule, floor);
    judge_alone(&cell, trial, own);
    cell.within_noise &= cell.result == RESULT_PASS;
    if (cell.result != RESULT_PASS && !cell.may_break_limit)
        cell.may_be = NAN;
    return cell;
}

/* The floor's loss is only as good as the baseline's run that it is measured from. */
static void doubt_origin(CellResult *cell, const Trial *trial, const Floor *floor) {
    Series rows = group_series(trial->group, trial->gate->study->baseline);
    EACH (row, rows)
        if (cell->result != RESULT_FAIL &&
            value_unlikeness(&(*row)->value, &floor->row->value).what) {
            cell->doubted = *row;
            cell_doubt(cell, REASON_UNLIKE_RUNS);
        }
}

void judge_against_floor(CellResult *cell, const Trial *trial, const Floor *floor) {
    const RuleResult *rule = trial->rule;
    Better better = rule->rule->metric->better;
    judge_score(cell, trial, NULL, floor);
    const CellResult blank = *cell;
    CellResult noisiest = blank;
    Estimate span = {NAN, NAN, NAN};
    Series rows = group_series(trial->group, rule->candidate);
    EACH (own, rows) {
        CellResult row = judge_row(blank, trial, *own, floor);
        noisiest = row.within_noise > noisiest.within_noise ||
                           (!isnan(row.may_be) && row.may_break_limit >= noisiest.may_break_limit)
                       ? row
                       : noisiest;
        if (!cell->own || cell_gravity(&row) > cell_gravity(cell) ||
            (cell_gravity(&row) == cell_gravity(cell) && is_worse(row.value, cell->value, better)))
            *cell = row;
        span = (Estimate){(better == BETTER_HIGHER ? fmin : fmax)(span.centre, row.value),
                          fmin(span.low, row.low), fmax(span.high, row.high)};
    }
    if (cell->result == RESULT_PASS) {
        cell->within_noise = noisiest.within_noise;
        cell->may_be = noisiest.may_be;
        cell->may_break_limit = noisiest.may_break_limit;
        cell->settled_by = noisiest.settled_by;
    }
    span = cell->reason == REASON_NON_FINITE ? (Estimate){NAN, NAN, NAN} : span;
    cell->value = span.centre;
    cell->low = span.low;
    cell->high = span.high;
    if (trial->group && rule->thresholds->from_baseline && isnan(floor->origin))
        cell_doubt(cell, REASON_NO_ORIGIN);
    if (rule->thresholds->from_baseline && floor->row)
        doubt_origin(cell, trial, floor);
    if (floor->set_aside) {
        cell->doubted = floor->set_aside;
        cell_doubt(cell, REASON_SET_ASIDE);
    }
}

static void judge(CellResult *cell, const Trial *trial) {
    Floor floor = floor_find(trial->gate, trial->rule, trial->group);
    judge_against_floor(cell, trial, &floor);
}

const RuleType quality_rule = {.name = "quality",
                               .subject = "quality",
                               .takes = {[THRESHOLD_TOLERANCE] = true,
                                         [THRESHOLD_LIMIT] = true,
                                         [THRESHOLD_FROM] = true,
                                         [THRESHOLD_PROOF] = true},
                               .judge = judge,
                               .judge_mean = judge_mean};

/* What stops a candidate whatever its rules say: a failed run or check, a value that is not finite,
 * and one beyond a limit of the policy. */
#include "gate/private.h"

static int compare_cells(const void *left, const void *right) {
    return cell_compare(*(const Cell *)left, *(const Cell *)right);
}

typedef LIST_OF(Cell) Cells;

/* In order. */
static Cells find_crashes(Arena *arena, const Variant *variant) {
    Cells cells = {ARENA_NEW(arena, Cell, variant->rows.count), 0};
    EACH (row, variant->rows)
        if ((*row)->failed)
            cells.items[cells.count++] = (*row)->cell;
    qsort(cells.items, cells.count, sizeof(Cell), compare_cells);
    return cells;
}

static Remark crash_of(const CandidateResult *candidate, const Row *row, Cells others) {
    Remark crash = {CODE_RUN_FAILED, EFFECT_FAILS,      DETAIL_CRASH,
                    row->span,       .cell = row->cell, .text = row->failed};
    if (row->set_aside)
        return (Remark){CODE_SET_ASIDE, EFFECT_OPEN,       DETAIL_CRASH_SET_ASIDE,
                        row->span,      .cell = row->cell, .text = row->set_aside};
    if (bsearch(&row->cell, others.items, others.count, sizeof(Cell), compare_cells))
        return (Remark){CODE_NOT_MEASURED, EFFECT_OPEN,       DETAIL_BOTH_CRASHED,
                        row->span,         .cell = row->cell, .partner = candidate->against};
    return crash;
}

/* Where no rule judges it. A check that the partner fails too says nothing of the candidate. */
static bool is_failed_check(const CandidateResult *candidate, const Measurement *own) {
    if (!own->value.has_fail || rule_reads(candidate, own->metric, own->row->cell))
        return false;
    Series others = group_series(metric_group(own->metric, own->row->cell), candidate->against);
    return has_rule_on(candidate, own->metric) || floor_of_rows(others).worst_mean >= 1;
}

/* A gain is held to the limit through the figures that it is over, unless its run has one of its
 * own. */
static Result judge_gain_by_limit(const Measurement *own, double limit) {
    const Group *group = metric_group(own->metric, own->row->cell);
    Series rows = series_in_job(group_series(group, own->row->variant), own->row->job);
    EACH (row, rows)
        if (!(*row)->value.over)
            return RESULT_PASS;
    const Value *gain = &own->value;
    Better better = own->metric->better;
    double low = NAN, high = NAN;
    Series partners = series_in_job(group_series(group, gain->over), own->row->job);
    EACH (item, partners) {
        const Value *other = &(*item)->value;
        if (other->over)
            continue;
        low = fmin(low, better == BETTER_LOWER ? other->low / gain->high : other->low * gain->low);
        high =
            fmax(high, better == BETTER_LOWER ? other->high / gain->low : other->high * gain->high);
    }
    Result result =
        isnan(low) ? RESULT_UNKNOWN : result_of(judge_interval(low, high, limit, better, NAN));
    return MAX(result, value_may_be_worse(gain, BETTER_HIGHER) ? RESULT_UNKNOWN : RESULT_PASS);
}

const Threshold *policy_limit(const CandidateResult *candidate, const Measurement *own,
                              const Variant *partner) {
    const Threshold *limit = &usual_thresholds(own->metric, candidate->variant, partner)->limit;
    if (limit->origin == FROM_NOWHERE || own->metric->better == BETTER_SAME)
        return NULL;
    /* A rule that has this very limit applies it itself. */
    EACH (rule, candidate->rules)
        if (rule->rule->metric == own->metric && rule_covers(rule->rule, own->row->cell) &&
            (rule->thresholds->limit.origin == FROM_RULE ||
             rule->thresholds->limit.text == limit->text))
            return NULL;
    return limit;
}

static void apply_limit(const Gate *gate, CandidateResult *candidate, const Measurement *own,
                        const Threshold *limit, FaultTaker *found) {
    Result result = isnan(limit->amount) || own->value.set_aside ? RESULT_UNKNOWN
                    : own->value.over ? judge_gain_by_limit(own, limit->amount)
                                      : result_of(judge_limit(own, limit->amount));
    if (result == RESULT_PASS)
        return;
    double value = own->value.over ? NAN : value_against_limit(own).centre;
    found(gate, candidate,
          (Remark){CODE_BEYOND_LIMIT, result == RESULT_FAIL ? EFFECT_FAILS : EFFECT_OPEN,
                   result == RESULT_FAIL  ? DETAIL_BEYOND_LIMIT
                   : isnan(limit->amount) ? DETAIL_UNSUITED_LIMIT
                                          : DETAIL_MAYBE_BEYOND_LIMIT,
                   .own = own, .value = value, .threshold = limit, .text = limit->text,
                   .loss = fabs(value - limit->amount)});
}

static void check_value(const Gate *gate, CandidateResult *candidate, const Measurement *own,
                        FaultTaker *found) {
    const Value *value = &own->value;
    if (value->form == VALUE_NON_FINITE)
        found(gate, candidate,
              (Remark){CODE_NOT_FINITE, EFFECT_FAILS, DETAIL_NOT_FINITE, .own = own});
    else if (is_failed_check(candidate, own))
        found(gate, candidate,
              (Remark){CODE_CHECK_FAILED, EFFECT_FAILS, DETAIL_FAILED_CHECK, .own = own});
    else if (value->set_aside && !has_rule_on(candidate, own->metric) && !own->metric->is_speed)
        found(gate, candidate,
              (Remark){CODE_SET_ASIDE, EFFECT_OPEN, DETAIL_SET_ASIDE, .own = own,
                       .text = value->set_aside});
    else
        EACH (partner, candidate->partners) {
            const Threshold *limit = policy_limit(candidate, own, (const Variant *)*partner);
            if (limit)
                apply_limit(gate, candidate, own, limit, found);
        }
}

void find_faults(const Gate *gate, CandidateResult *candidate, bool that_count, FaultTaker *found) {
    Cells others = {0};
    EACH (item, candidate->variant->rows) {
        const Row *row = *item;
        if (row_counts(candidate, row) != that_count)
            continue;
        EACH (own, row->measurements)
            check_value(gate, candidate, own, found);
        if (!row->failed)
            continue;
        others = others.items ? others : find_crashes(gate->arena, candidate->against);
        found(gate, candidate, crash_of(candidate, row, others));
    }
}

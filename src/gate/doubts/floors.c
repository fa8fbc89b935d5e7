/* A floor that proves little: `broken-baseline`, `wide-floor`, `partial` and `no-origin`. */
#include "gate/private.h"

/* Of the partner's rows, or without any of the one that sets the floor. */
static void check_broken(const Gate *gate, CandidateResult *candidate, const RuleResult *rule,
                         const CellResult *cell) {
    const Metric *metric = rule->rule->metric;
    Series rows = group_series(metric_group(metric, cell->cell), rule->against);
    const Measurement *floor = cell->other;
    rows = rows.count || !floor || cell->by_limit ? rows : (Series){&floor, 1};
    EACH (row, rows) {
        const Value *value = &(*row)->value;
        double figure = value->form == VALUE_SAMPLES ? value->mean : value->centre;
        if (value->form == VALUE_NON_FINITE || (metric->better == BETTER_HIGHER && figure == 0))
            add_doubt(gate, candidate,
                      (Remark){CODE_BROKEN_BASELINE, .detail = DETAIL_BROKEN_BASELINE,
                               .partner = (*row)->row->variant, .other = *row,
                               .other_value = figure});
    }
}

static void doubt_if_it_fails(const Gate *gate, CandidateResult *candidate, const RuleResult *rule,
                              const Group *group, const Floor *floor, Remark remark) {
    CellResult cell = cell_unknown(group->cell);
    judge_against_floor(&cell, &(Trial){gate, candidate, rule, group, USUAL_TAIL}, floor);
    Floor own = floor_of_rows(group_series(group, rule->candidate));
    /* A gross loss shows between unlike runs too. */
    if (cell.result == RESULT_FAIL ||
        (cell.reason == REASON_UNLIKE_RUNS && is_grossly_worse(gate, &own, floor)))
        add_doubt(gate, candidate, with_result(gate, remark, rule, &cell));
}

/* The floor is the worst accepted value, so one bad build lowers the bar for every candidate. A
 * range that sets it counts from its better end. */
static void check_width(const Gate *gate, CandidateResult *candidate, const RuleResult *rule,
                        const Group *group) {
    Floor floor = floor_find(gate, rule, group), best = floor;
    if (!floor.row)
        return;
    Better better = group->metric->better;
    const Value *worst = &floor.row->value;
    double better_end = better == BETTER_HIGHER ? worst->high : worst->low;
    bool by_range = worst->form == VALUE_RANGE && is_worse(floor.best, better_end, better);
    best.row = by_range ? floor.row : floor.best_row;
    best.worst = best.worst_mean = by_range ? better_end : floor.best;
    double allowance =
        floor_allowance(&rule->thresholds->tolerance, better, floor.worst, floor.origin);
    double slack = ROUNDING_SLACK * fmax(fabs(floor.worst), fabs(best.worst));
    if (fabs(best.worst - floor.worst) > fabs(allowance) + slack)
        doubt_if_it_fails(gate, candidate, rule, group, &best,
                          (Remark){CODE_WIDE_FLOOR, .detail = DETAIL_WIDE_FLOOR,
                                   measurement_span(floor.row), .partner = floor.row->row->variant,
                                   .other = floor.row, .other_value = floor.worst,
                                   .value = best.worst});
}

static size_t workload_slot(Cell cell) {
    return cell.workload ? cell.workload->name.index + 1 : 0;
}

/* Each workload's worst floor on any hardware. The caller frees them. */
static Floor *worst_floors(const Gate *gate, const RuleResult *rule) {
    Floor *all = g_new0(Floor, gate->study->workloads.count + 1);
    EACH (group, rule->rule->metric->groups) {
        Floor floor = floor_find(gate, rule, group), *worst = &all[workload_slot(group->cell)];
        if (floor.row &&
            (!worst->row || is_worse(floor.worst, worst->worst, group->metric->better)))
            *worst = floor;
    }
    return all;
}

/* Coverage excuses a value that has no floor. The same workload's floor elsewhere still shows a
 * collapse. */
static void check_without_floors(const Gate *gate, CandidateResult *candidate,
                                 const RuleResult *rule) {
    const Metric *metric = rule->rule->metric;
    g_autofree Floor *worst = NULL;
    EACH (cell, rule->cells) {
        if (!cell->own || cell->reason != REASON_NOTHING_TO_COMPARE || !cell_counts(cell) ||
            !(cell->excused || cell->in_mean))
            continue;
        worst = worst ? worst : worst_floors(gate, rule);
        const Floor *floor = &worst[workload_slot(cell->cell)];
        if (floor->row)
            doubt_if_it_fails(gate, candidate, rule, metric_group(metric, cell->cell), floor,
                              (Remark){CODE_PARTIAL, .detail = DETAIL_NO_FLOOR});
    }
}

/* Without the baseline a factor measures from the ideal, which only an error's baseline is at. */
static void check_origin(const Gate *gate, CandidateResult *candidate, const RuleResult *rule) {
    const Metric *metric = rule->rule->metric;
    if (rule->thresholds->from_baseline && !metric->has_baseline && rule->result == RESULT_PASS &&
        !(metric->better == BETTER_LOWER && metric->ideal == 0))
        add_doubt(gate, candidate,
                  with_result(gate,
                              (Remark){CODE_NO_ORIGIN, .detail = DETAIL_NO_ORIGIN,
                                       .partner = gate->study->baseline},
                              rule, rule->deciding));
}

void doubt_floors(const Gate *gate, CandidateResult *candidate) {
    EACH (rule, candidate->rules) {
        bool has_floor = !rule->rule->type->of_gains && !rule->rule->type->across_builds;
        EACH (cell, rule->cells) {
            if (!cell_counts(cell) || !cell->own)
                continue;
            const Group *group = metric_group(rule->rule->metric, cell->cell);
            check_broken(gate, candidate, rule, cell);
            if (has_floor &&
                (cell->result == RESULT_PASS || (cell->in_mean && cell->result != RESULT_FAIL)))
                check_width(gate, candidate, rule, group);
        }
        if (has_floor) {
            check_without_floors(gate, candidate, rule);
            check_origin(gate, candidate, rule);
        }
    }
}

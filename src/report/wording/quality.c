#include "base/number.h"
#include "report/wording/wording.h"

#include <math.h>
#include <string.h>

static const char *heading(Arena *arena, const Metric *metric) {
    return figure_heading(arena, metric->name.label, metric);
}

/* As written, unless more digits are needed to keep it apart from the bound. */
static const char *beside_bound(Arena *arena, const Measurement *measurement, double number,
                                double bound) {
    const Value *value = &measurement->value;
    int apart = figure_decimals_apart(number, bound, value->decimals);
    double scaled = number * number_power_of_ten(value->decimals);
    bool exact = fabs(scaled - round(scaled)) < 1e-6;
    return exact || apart == value->decimals ? figure_of(arena, value, number)
                                             : figure_fixed(arena, number, apart);
}

static const char *bound_by_tolerance(Arena *arena, const CellResult *cell) {
    int decimals = MAX(cell->other->value.decimals, cell->own ? cell->own->value.decimals : 0);
    const double neighbours[] = {cell->floor, cell->judged, cell->low, cell->high};
    for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++)
        decimals = figure_decimals_apart(cell->bound, neighbours[i], decimals);
    return figure_fixed(arena, cell->bound, decimals);
}

static CellFigures figures(Arena *arena, const RuleResult *rule, const CellResult *cell) {
    const Metric *metric = rule->rule->metric;
    const Threshold *limit = &rule->thresholds->limit;
    CellFigures shown = {0};
    if (!isnan(cell->judged)) {
        shown.number = beside_bound(arena, cell->own, cell->judged, cell->bound);
        shown.value = figure_with_unit(arena, metric, shown.number);
    }
    if (!isnan(cell->bound)) {
        bool by_limit = cell->by_limit || isnan(cell->floor);
        const char *bound = by_limit ? figure_limit(arena, limit) : bound_by_tolerance(arena, cell);
        shown.is_check = by_limit && limit->is_check;
        shown.bound = shown.is_check ? bound : figure_with_unit(arena, metric, bound);
    }
    if (cell->other)
        shown.floor =
            figure_with_unit(arena, metric, figure_of(arena, &cell->other->value, cell->floor));
    const Value *value = cell->own ? &cell->own->value : NULL;
    if (value && value->form != VALUE_RANGE && value->low < value->high && !value->of_checks)
        shown.interval = figure_with_unit(
            arena, metric,
            figure_range(arena, beside_bound(arena, cell->own, value->low, cell->bound),
                         beside_bound(arena, cell->own, value->high, cell->bound)));
    return shown;
}

static const char *requirement(Arena *arena, const Demand *demand) {
    const Threshold *tolerance = &demand->thresholds->tolerance,
                    *limit = &demand->thresholds->limit;
    if (demand->common.bound || tolerance->origin == FROM_NOWHERE) {
        bool is_check = demand->common.bound ? demand->common.is_check : limit->is_check;
        return arena_concat(arena, is_check ? "needs " : reason_at_least(demand->rule),
                            demand->common.bound ? demand->common.bound : limit->text, NULL);
    }
    if (tolerance->kind == AMOUNT_FACTOR)
        return arena_printf(arena, "within %s the floor's error", tolerance->text);
    if (tolerance->amount < 0)
        return arena_printf(arena, "needs to beat the floor by %s",
                            tolerance->text + strcspn(tolerance->text, "0123456789."));
    return arena_printf(arena, "within %s of the floor", tolerance->text);
}

static const char *needs_text(Arena *arena, const RuleResult *rule, CellFigures shown) {
    const Threshold *tolerance = &rule->thresholds->tolerance, *limit = &rule->thresholds->limit;
    if (shown.bound && (rule->deciding->by_limit || !shown.floor))
        return arena_printf(arena, "needs %s (%s)", shown.bound,
                            limit->origin == FROM_POLICY ? "the policy's limit" : "the limit");
    if (tolerance->origin == FROM_NOWHERE)
        return arena_printf(arena, "needs %s (the limit)", limit->text);
    const char *margin = reason_tolerance(arena, rule->rule->metric, tolerance);
    return shown.bound
               ? arena_printf(arena, "needs %s (floor %s, %s)", shown.bound, shown.floor, margin)
               : arena_concat(arena, "needs the floor, ", margin, NULL);
}

static const char *reason(Arena *arena, const Study *study, const RuleResult *rule) {
    (void)study;
    const CellResult *cell = rule->deciding;
    CellFigures shown = cell ? figure_cell(arena, rule, cell) : (CellFigures){0};
    const char *needs = needs_text(arena, rule, shown);
    if (!cell || cell->reason == REASON_NOT_MEASURED || cell->reason == REASON_NOTHING_TO_COMPARE)
        return arena_concat(arena, reason_missing(arena, rule), "; ", needs, NULL);
    bool worst_sample = cell->by_limit && cell->own->value.form == VALUE_SAMPLES;
    const char *head = arena_concat(arena, shown.value, worst_sample ? " at worst" : "",
                                    cell_phrase(arena, cell->cell), ", ", needs, NULL);
    if (cell->reason != REASON_STRADDLES_BOUND)
        return head;
    return arena_printf(arena, "%s; it could be anywhere from %s: take more samples", head,
                        shown.interval);
}

static double origin(const RuleResult *rule, const CellResult *cell) {
    return rule->thresholds->tolerance.origin == FROM_NOWHERE ? NAN : cell->floor;
}

static void put_details(Arena *arena, Node *json, const CellResult *cell) {
    node_put_number(arena, json, "floor", cell->floor);
}

const Wording quality_wording = {.heading = heading,
                                 .figures = figures,
                                 .requirement = requirement,
                                 .reason = reason,
                                 .remedy = reason_unsettled,
                                 .origin = origin,
                                 .suffix = "",
                                 .put_details = put_details};

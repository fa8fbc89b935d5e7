/* The determinism rule in words. */
#include "report/wording/wording.h"

#include <math.h>

static const char *heading(Arena *arena, const Metric *metric) {
    return figure_heading(arena, arena_concat(arena, metric->name.label, " spread", NULL), metric);
}

static void figures(Arena *arena, CellFigures *shown, const RuleResult *rule,
                    const CellResult *cell) {
    const Metric *metric = rule->rule->metric;
    if (cell->reason == REASON_NOT_MEASURED && cell->builds > 0)
        shown->instead =
            arena_printf(arena, "%d build%s", cell->builds, cell->builds == 1 ? "" : "s");
    else if (cell->result != RESULT_UNKNOWN && metric->better == BETTER_SAME)
        shown->instead = cell->result == RESULT_PASS ? "the same" : "differs";
    if (isnan(cell->value) || cell->result == RESULT_UNKNOWN)
        return;
    shown->values =
        figure_series(arena, group_series(metric_group(metric, cell->cell), rule->candidate), NAN);
    int decimals = figure_decimals_apart(cell->value, cell->bound, cell->own->value.decimals);
    decimals = figure_decimals_apart(cell->bound, 0, decimals);
    bool is_long = figure_is_measured(cell->own);
    shown->ends =
        extent_of(cell->value, is_long ? figure_rounded(arena, cell->value, 2, cell->bound, NAN)
                                       : figure_fixed(arena, cell->value, decimals));
    shown->bare_bound = is_long ? figure_rounded(arena, cell->bound, 2, cell->value, NAN)
                                : figure_fixed(arena, cell->bound, decimals);
}

static const char *account(Arena *arena, const RuleResult *rule, const CellResult *cell,
                           const CellFigures *shown) {
    const char *where = reason_where(arena, rule, cell);
    if (rule->rule->metric->better == BETTER_SAME)
        return arena_printf(arena, "%s in %d builds%s", shown->instead, cell->builds, where);
    const Threshold *tolerance = &rule->thresholds->tolerance;
    const char *why = cell->against_spread > cell->allowance
                          ? arena_concat(arena, "the spread of ", rule->against->name.label, NULL)
                      : cell->by_quality_rule ? "as quality may"
                                              : arena_concat(arena, tolerance->text,
                                                             reason_origin(arena, tolerance), NULL);
    return arena_printf(arena, "%d builds differ by %s%s, may by %s (%s)", cell->builds,
                        shown->value, where, shown->bound, why);
}

static Point point(Arena *arena, const Showing *showing) {
    const Metric *metric = showing->rule->rule->metric;
    bool passes = showing->rule->result == RESULT_PASS;
    const char *spread = figure_with_unit(arena, metric, extent_text(arena, showing->ends)),
               *bound = figure_with_unit(arena, metric, extent_text(arena, showing->bound));
    const char *values =
        showing->only && !passes ? extent_text(arena, showing->only->values) : NULL;
    const char *fact =
        metric->better == BETTER_SAME || (passes && showing->ends.high == 0)
            ? arena_concat(arena, passes ? "is the same in every build" : "differs between builds",
                           showing->where, NULL)
            : arena_printf(arena, "differs by %s between builds%s%s, and %s is allowed", spread,
                           showing->where, values ? arena_printf(arena, " (%s)", values) : "",
                           bound);
    return (Point){passes ? GRAVITY_PASS : GRAVITY_UNSTEADY,
                   passes ? "Repeatable" : "Not repeatable",
                   arena_concat(arena, metric->name.label, " ", fact, NULL)};
}

static const char *demand(Arena *arena, const Study *study, const RuleResult *rule) {
    (void)study;
    const Metric *metric = rule->rule->metric;
    const Threshold *tolerance = &rule->thresholds->tolerance;
    bool is_own = tolerance->origin == FROM_RULE && metric->better != BETTER_SAME;
    return arena_concat(
        arena, metric->better == BETTER_SAME ? "must be the same in " : "must agree between ",
        rule->thresholds->builds.text, " builds", is_own ? ", within " : NULL,
        reason_tolerance_size(arena, metric, tolerance), NULL);
}

static void put_details(JsonWriter *json, const CellResult *cell) {
    json_put_number(json, "builds", cell->builds);
}

const Wording determinism_wording = {heading, figures, account, point, demand, put_details};

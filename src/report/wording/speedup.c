/* The speedup rule in words. */
#include "base/number.h"
#include "report/wording/wording.h"

#include <math.h>

static const char *heading(Arena *arena, const Metric *metric) {
    return arena_concat(arena, metric->name.label, figure_is_saving(metric) ? "" : " gain", NULL);
}

static void figures(Arena *arena, CellFigures *shown, const RuleResult *rule,
                    const CellResult *cell) {
    const Metric *metric = rule->rule->metric;
    const Group *group = metric_group(metric, cell->cell);
    shown->values = figure_series(arena, group_series(group, rule->candidate), NAN);
    shown->ends = figure_gains(arena, cell);
    shown->bare_bound = figure_needed_gain(arena, rule);
    if (cell->other)
        shown->bare_floor = extent_text(arena, figure_ends(arena, cell->other, NAN));
    shown->interval = figure_gain_interval(arena, cell);
}

/* The value that would have given a cell its gain: " (522 ms)". "" where only gains are known. */
static const char *target(Arena *arena, const Metric *metric, const CellResult *cell) {
    if (cell->reason != REASON_BEYOND_BOUND || !cell->other || cell->other->value.over)
        return "";
    const Value *other = &figure_readable(arena, cell->other)->value;
    bool lower = metric->better == BETTER_LOWER;
    double needed = lower ? other->low / cell->bound : other->high * cell->bound;
    /* Rounded towards passing, so that the figure shown really would. */
    int decimals = MAX(other->decimals, number_decimals_for(needed, 3));
    double scale = number_power_of_ten(decimals);
    needed =
        (lower ? floor(needed * scale * (1 + 1e-12)) : ceil(needed * scale * (1 - 1e-12))) / scale;
    return arena_printf(arena, " (%s)",
                        figure_with_unit(arena, metric, figure_fixed(arena, needed, decimals)));
}

static const char *account(Arena *arena, const RuleResult *rule, const CellResult *cell,
                           const CellFigures *shown) {
    const Metric *metric = rule->rule->metric;
    GString *text = g_string_append(arena_string(arena),
                                    figure_with_interval(arena, shown->number, shown->interval));
    if (rule->against->role != ROLE_BASELINE)
        g_string_append_printf(text, " against %s", rule->against->name.label);
    g_string_append(text, reason_where(arena, rule, cell));
    const char *all = figure_rule_gains(arena, rule);
    if (strcmp(all, shown->number) != 0)
        g_string_append_printf(text, " (%s in all)", all);
    if (cell->single_numbers && cell->low == cell->high && shown->bare_floor && !metric->is_size)
        g_string_append(text, ", one figure each");
    g_string_append_printf(text, ", needs %s%s%s%s", shown->bound, target(arena, metric, cell),
                           rule->rule->any_cell ? " at best" : "",
                           reason_origin(arena, &rule->thresholds->min));
    return text->str;
}

static Point point(Arena *arena, const Showing *showing) {
    /* By GainKind: it passes, gains too little, or is worse everywhere. */
    static const char *const leads[][3] = {{"Faster", "Too small a gain", "Slower"},
                                           {"Smaller", "Too small a saving", "Larger"},
                                           {"Less energy", "Too small a saving", "More energy"},
                                           {"Better", "Too small a gain", "Worse"}};
    const RuleResult *rule = showing->rule;
    const Metric *metric = rule->rule->metric;
    const char *gains = figure_with_interval(arena, extent_text(arena, showing->ends),
                                             showing->only ? showing->only->interval : NULL);
    bool passes = rule->result == RESULT_PASS, is_worse = showing->ends.high < 1;
    bool grows = figure_is_saving(metric) && rule->thresholds->min.amount < 1;
    return (Point){
        passes     ? GRAVITY_PASS
        : is_worse ? GRAVITY_WORSE
                   : GRAVITY_TOO_LITTLE,
        passes && showing->ends.low <= 1
            ? "Within bounds"
            : leads[figure_gain_kind(metric)][passes ? 0 : 1 + is_worse],
        arena_printf(arena, "%s%s, and %s is %s%s",
                     figure_gain_clause(arena, metric, showing->ends.low, gains, rule->against),
                     showing->where, extent_text(arena, showing->bound),
                     grows ? "allowed" : "needed", rule->rule->any_cell ? " in one case" : "")};
}

static const char *demand(Arena *arena, const Study *study, const RuleResult *rule) {
    (void)study;
    return arena_printf(arena, "must gain at least %s over %s%s%s",
                        figure_min(arena, rule->thresholds),
                        reason_quoted(arena, rule->against->name.label),
                        rule->rule->any_cell ? " on at least one device and workload" : "",
                        rule->thresholds->needs_proof ? ", shown by an interval" : "");
}

const Wording speedup_wording = {heading, figures, account, point, demand, NULL};

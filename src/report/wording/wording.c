/* What the wordings of all kinds of rule share. */
#include "report/wording/wording.h"

#include <math.h>

#define DECLARE(name) extern const Wording name##_wording;
#define ADDRESS(name) &name##_wording,
RULE_TYPES(DECLARE)

const Wording *wording_of(const Rule *rule) {
    static const Wording *const wordings[] = {RULE_TYPES(ADDRESS)};
    return wordings[rule->kind];
}

static const char *lack(const RuleResult *rule, const CellResult *cell, const CellFigures *shown) {
    switch (cell->reason) {
    case REASON_NON_FINITE:
        return NOT_FINITE;
    case REASON_SET_ASIDE:
        return "set aside";
    case REASON_UNLIKE_RUNS:
        return "unlike runs";
    case REASON_NOTHING_TO_COMPARE:
        return shown->number ? NULL : "no reference";
    default:
        return shown->number                               ? NULL
               : reason_crash(rule->candidate, cell->cell) ? "failed"
               : cell->is_mean                             ? "incomplete"
                                                           : "not measured";
    }
}

CellFigures figure_cell(Arena *arena, const RuleResult *rule, const CellResult *cell) {
    const Metric *metric = rule->rule->metric;
    CellFigures shown = {0};
    wording_of(rule->rule)->figures(arena, &shown, rule, cell);
    shown.number = extent_text(arena, shown.ends);
    shown.value = figure_with_unit(arena, metric, shown.number);
    shown.bound = figure_with_unit(arena, metric, shown.bare_bound);
    shown.floor = figure_with_unit(arena, metric, shown.bare_floor);
    shown.instead = shown.instead ? shown.instead : lack(rule, cell, &shown);
    return shown;
}

const char *wording_bound_sign(const RuleResult *rule, const char *bound) {
    if (g_ascii_isalpha(*bound))
        return "";
    bool grows = figure_is_saving(rule->rule->metric) && rule->rule->type->of_gains &&
                 rule->thresholds->min.amount < 1;
    return rule_better(rule->rule) == BETTER_HIGHER && !grows ? "\u2265\u00A0" : "\u2264\u00A0";
}

static const char *values_of(Arena *arena, const RuleResult *rule, CellFigures shown) {
    const char *own = extent_text(arena, shown.values);
    if (!own)
        return "";
    own = figure_with_unit(arena, rule->rule->metric, own);
    return shown.bare_floor ? arena_concat(arena, shown.bare_floor, " \u2192 ", own, NULL) : own;
}

static const char *worst_of_mean(Arena *arena, const RuleResult *rule) {
    const CellResult *mean = rule->deciding;
    const CellResult *worst =
        mean && mean->is_mean && mean->own ? reason_cell_at(rule, mean->own->row->cell) : NULL;
    return worst && worst->cell.workload
               ? arena_printf(arena, "worst: %s %s", worst->cell.workload->name.label,
                              values_of(arena, rule, figure_cell(arena, rule, worst)))
               : NULL;
}

const char *wording_title(Arena *arena, const RuleResult *rule) {
    const char *label = rule->rule->metric->name.label;
    if (rule->rule->type->across_builds)
        return arena_concat(arena, label, " between builds", NULL);
    return rule->rule->mean_cell ? arena_concat(arena, "mean ", label, NULL) : label;
}

RuleLine wording_line(Arena *arena, const Study *study, const RuleResult *rule) {
    const CellResult *cell = rule->deciding;
    CellFigures shown = cell ? figure_cell(arena, rule, cell) : (CellFigures){0};
    RuleLine line = {wording_title(arena, rule), values_of(arena, rule, shown), "",
                     .worst = worst_of_mean(arena, rule)};
    bool is_unknown = rule->result == RESULT_UNKNOWN;
    if (cell && cell->reason == REASON_NON_FINITE)
        line.figures =
            arena_concat(arena, "needs a finite value", reason_where(arena, rule, cell), NULL);
    else if (cell && (!is_unknown || (!shown.instead && shown.bound)))
        line.figures = wording_of(rule->rule)->account(arena, rule, cell, &shown);
    line.account = arena_concat(arena, line.figures, is_unknown && *line.figures ? "; " : "",
                                is_unknown ? wording_unknown(arena, study, rule).cause : "",
                                rule->excused ? " (optional by policy)" : "", NULL);
    return line;
}

const char *reason_of_rule(Arena *arena, const Study *study, const RuleResult *rule) {
    RuleLine line = wording_line(arena, study, rule);
    return arena_concat(arena, line.title, ": ", line.values, *line.values ? ", " : "",
                        line.account, NULL);
}

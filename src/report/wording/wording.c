#include "report/wording/wording.h"

#include <math.h>
#include <string.h>

enum { LONGEST_BOUND = 9 };

#define DECLARE(name) extern const Wording name##_wording;
#define ADDRESS(name) &name##_wording,
RULE_TYPES(DECLARE)

const Wording *wording_of(const Rule *rule) {
    static const Wording *const wordings[] = {RULE_TYPES(ADDRESS)};
    return wordings[rule->kind];
}

CellFigures figure_cell_in_full(Arena *arena, const RuleResult *rule, const CellResult *cell) {
    return wording_of(rule->rule)->figures(arena, rule, cell);
}

CellFigures figure_cell(Arena *arena, const RuleResult *rule, const CellResult *cell) {
    CellResult readable = *cell;
    readable.own = figure_readable(arena, cell->own);
    readable.other = figure_readable(arena, cell->other);
    CellFigures figures = figure_cell_in_full(arena, rule, &readable);
    const Rule *written = rule->rule;
    if (!isnan(cell->judged) && cell->own && cell->own->value.form == VALUE_SAMPLES &&
        !cell->is_mean && figures.number &&
        strcmp(figures.number, figure_of(arena, &readable.own->value, cell->judged)) == 0) {
        figures.number = figure_as_typed(arena, readable.own, cell->judged);
        figures.value = figure_with_unit(arena, written->metric, figures.number);
    }
    if (cell->may_be_lower || cell->may_be_higher)
        figures.number = figures.value = figure_gain_ends(
            arena, NULL, figure_ends_of(cell, cell->value, cell->value), cell->bound);
    if (!cell->own || written->type->of_gains || !figures.bare_bound || cell->by_limit)
        return figures;
    /* What is worked out has the digits of typed figures only while those are few. */
    if (!figure_is_measured(cell->own) && strlen(figures.bare_bound) <= LONGEST_BOUND &&
        !strchr(figures.bare_bound, 'e'))
        return figures;
    if (written->type->across_builds) {
        figures.number = figure_rounded(arena, cell->value, 2, cell->bound, NAN);
        figures.value = figure_with_unit(arena, written->metric, figures.number);
    }
    figures.bare_bound = figure_rounded(arena, cell->bound, 4, cell->value, cell->floor);
    figures.bound = figure_with_unit(arena, written->metric, figures.bare_bound);
    return figures;
}

static const char *reason_text(Arena *arena, const Study *study, const RuleResult *rule) {
    const CellResult *cell = rule->deciding;
    if (cell && cell->reason == REASON_NON_FINITE)
        return arena_concat(arena, "is not finite", cell_phrase(arena, cell->cell),
                            ", needs a finite value", NULL);
    if (cell && cell->reason == REASON_FAILED_CHECK)
        return arena_concat(arena, "fails", cell_phrase(arena, cell->cell), ", needs to pass",
                            NULL);
    if (!doubt_is_special(cell))
        return wording_of(rule->rule)->reason(arena, study, rule);
    Doubt doubt = doubt_explained(arena, study, rule, cell);
    return arena_printf(arena, "is in doubt, since %s: %s", doubt.cause, doubt.cure);
}

const char *reason_of_rule(Arena *arena, const Study *study, const RuleResult *rule) {
    const char *label = rule->rule->metric->name.label, *reason = reason_text(arena, study, rule);
    bool digits_meet = g_ascii_isdigit(label[strlen(label) - 1]) && g_ascii_isdigit(*reason);
    return arena_concat(arena, label, digits_meet ? ": " : " ", reason,
                        rule->excused ? " (optional by policy)" : "", NULL);
}

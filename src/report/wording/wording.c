#include "report/wording/wording.h"

#include <string.h>

#define DECLARE(name) extern const Wording name##_wording;
#define ADDRESS(name) &name##_wording,
RULE_TYPES(DECLARE)

const Wording *wording_at(size_t kind) {
    static const Wording *const wordings[] = {RULE_TYPES(ADDRESS)};
    return wordings[kind];
}

const Wording *wording_of(const Rule *rule) {
    return wording_at(rule->kind);
}

CellFigures figure_cell_in_full(Arena *arena, const RuleResult *rule, const CellResult *cell) {
    return wording_of(rule->rule)->figures(arena, rule, cell);
}

CellFigures figure_cell(Arena *arena, const RuleResult *rule, const CellResult *cell) {
    CellResult readable = *cell;
    readable.own = figure_readable(arena, cell->own);
    readable.other = figure_readable(arena, cell->other);
    return figure_cell_in_full(arena, rule, &readable);
}

const char *reason_of_rule(Arena *arena, const Study *study, const RuleResult *rule) {
    const char *reason =
        rule->deciding && rule->deciding->reason == REASON_NON_FINITE
            ? arena_concat(arena, "is not finite", cell_phrase(arena, rule->deciding->cell),
                           ", needs a finite value", NULL)
            : wording_of(rule->rule)->reason(arena, study, rule);
    const char *label = rule->rule->metric->name.label;
    bool digits_meet = g_ascii_isdigit(label[strlen(label) - 1]) && g_ascii_isdigit(*reason);
    return arena_concat(arena, label, digits_meet ? ": " : " ", reason, NULL);
}

#include "report/wording/wording.h"

#include <math.h>

static const char *heading(Arena *arena, const Metric *metric) {
    return arena_concat(arena, metric->name.label, " gain", NULL);
}

static CellFigures figures(Arena *arena, const RuleResult *rule, const CellResult *cell) {
    CellFigures shown = {.bound = figure_min(arena, rule->thresholds)};
    if (!isnan(cell->value))
        shown.number = shown.value = figure_gain(arena, cell->value, cell->bound);
    if (cell->low < cell->high)
        shown.interval = figure_gain_range(arena, cell->low, cell->high, cell->bound);
    return shown;
}

static const char *requirement(Arena *arena, const Demand *demand) {
    return arena_printf(arena, "needs %s%s%s%s", figure_min(arena, demand->thresholds),
                        demand->against ? " over " : "",
                        demand->against ? demand->against->name.label : "",
                        demand->rule->any_cell ? " in one cell" : "");
}

/* What each cell that fails would have had to be, the deciding one first. */
static const char *needed_values(Arena *arena, const RuleResult *rule) {
    Words needs = {.arena = arena};
    size_t total = 0;
    bool has_target = false;
    for (int deciding = 1; deciding >= 0; deciding--)
        EACH (cell, rule->cells) {
            if (!cell->gated || cell->reason != REASON_BEYOND_BOUND ||
                (cell == rule->deciding) != deciding || total++ >= REASON_MOST_LISTED)
                continue;
            CellResult readable = *cell;
            readable.other = figure_readable(arena, cell->other);
            const char *target = figure_needed(arena, rule, &readable);
            const char *needed =
                target ? arena_concat(arena, has_target ? "" : "the target is ", target, NULL)
                       : arena_concat(arena, "it has ",
                                      figure_gain(arena, cell->value, cell->bound), NULL);
            has_target = target != NULL;
            words_add(&needs, arena_concat(arena, needed, cell_phrase(arena, cell->cell), NULL));
        }
    return reason_list(&needs, total, NULL);
}

static const char *needs_text(Arena *arena, const RuleResult *rule) {
    Origin origin = rule->thresholds->min.origin;
    return arena_concat(arena, "needs ", figure_min(arena, rule->thresholds),
                        rule->rule->any_cell ? " in any cell" : "",
                        origin == FROM_DEFAULT  ? " by default"
                        : origin == FROM_POLICY ? " by policy"
                                                : "",
                        NULL);
}

static const char *reason(Arena *arena, const Study *study, const RuleResult *rule) {
    const CellResult *cell = rule->deciding;
    const char *gains = figure_rule_gains(arena, rule), *needs = needs_text(arena, rule);
    const char *missing = reason_missing(arena, rule);
    if (!cell || !gains)
        return arena_concat(arena, missing, "; ", needs, NULL);
    const char *head = arena_concat(
        arena, gains, rule->against == study->baseline ? "" : " over ",
        rule->against == study->baseline ? "" : rule->against->name.label, ", ", needs, NULL);
    if (cell->reason == REASON_BEYOND_BOUND)
        return arena_concat(arena, head, " (", needed_values(arena, rule), ")", NULL);
    const char *where = cell_phrase(arena, cell->cell);
    const char *interval = figure_cell(arena, rule, cell).interval;
    if (cell->reason == REASON_STRADDLES_BOUND)
        return arena_printf(arena, "%s; it could be anywhere from %s%s: take more samples", head,
                            interval, where);
    if (cell->reason != REASON_WITHIN_BOUND)
        return arena_concat(arena, head, "; it ", missing, NULL);
    return arena_concat(arena, head, " (", rule->rule->any_cell ? "highest" : "lowest", where,
                        interval ? ", interval " : "", interval ? interval : "", ")", NULL);
}

static double origin(const RuleResult *rule, const CellResult *cell) {
    (void)rule, (void)cell;
    return 1;
}

const Wording speedup_wording = {.heading = heading,
                                 .figures = figures,
                                 .requirement = requirement,
                                 .reason = reason,
                                 .remedy = reason_unsettled,
                                 .origin = origin,
                                 .suffix = "x"};

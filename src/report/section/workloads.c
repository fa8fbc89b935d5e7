/* What a mean is made of, as in a model card: each workload's value, change and recovery. */
#include "report/section/private.h"

enum { KEYS = 2 };

/* Each candidate's columns. */
enum { CARD_FLOOR, CARD_VALUE, CARD_CHANGE, CARD_COLUMNS };

/* "−6.0 (87.8%)". The recovery means nothing unless both scores are above 0. */
static const char *change_and_recovery(Arena *arena, const CellResult *cell, const char *change) {
    if (!change || !(cell->judged > 0 && cell->floor > 0))
        return change;
    bool higher = cell->own->metric->better == BETTER_HIGHER;
    double share = higher ? cell->judged / cell->floor : cell->floor / cell->judged;
    return arena_printf(arena, "%s\u00A0(%s%%)", change, figure_fixed(arena, 100 * share, 1));
}

/* The floor's column stays empty, and so is left out, where it would repeat the one before. */
static void add_rule(const View *view, Sheet *sheet, const char ***by_group, const RuleView *rule,
                     size_t first, bool shows_floor) {
    Arena *arena = sheet->arena;
    const RuleResult *result = rule->result;
    const Metric *metric = result->rule->metric;
    const char **header = sheet->rows.items[0] + first;
    header[CARD_FLOOR] = markup_text(arena, result->against->name.label);
    header[CARD_VALUE] = markup_text(arena, result->candidate->name.label);
    header[CARD_CHANGE] = "Change (recovery)";
    EACH (cell, result->cells) {
        const Group *group = cell->in_mean ? metric_group(metric, cell->cell) : NULL;
        if (!group)
            continue;
        const CellFigures *figures = view_cell(view, rule, cell);
        const char **cells = by_group[group - metric->groups.items] + first;
        if (cell->other && cell->other->row->variant != result->against)
            header[CARD_FLOOR] = "Compared with";
        cells[CARD_FLOOR] = shows_floor ? markup_text(arena, figures->bare_floor) : NULL;
        cells[CARD_VALUE] =
            markup_text(arena, figures->instead ? figures->instead : figures->number);
        cells[CARD_CHANGE] = markup_text(arena, change_and_recovery(arena, cell, figures->change));
    }
}

const char *section_workload_table(const View *view, const Column *column) {
    Arena *arena = view->arena;
    const Metric *metric = column->metric;
    RuleViews rules = {0};
    EACH (candidate, view->candidates)
        if (column->rules[candidate->variant->name.index].count)
            *LIST_PUSH(arena, rules) = column->rules[candidate->variant->name.index].items[0];
    Sheet sheet = {arena, KEYS + CARD_COLUMNS * rules.count, KEYS, CARD_COLUMNS, {0}};
    const char **header = sheet_add_row(&sheet);
    header[0] = "Device";
    header[1] = markup_text(arena, figure_column_title(arena, metric->name.label, metric));
    const char ***by_group = ARENA_NEW(arena, const char **, metric->groups.count);
    bool devices_differ = false;
    EACH (group, metric->groups)
        devices_differ |= group->cell.hardware != metric->groups.items->cell.hardware;
    EACH (group, metric->groups) {
        if (!group->cell.workload || !cell_is_gated(group->cell))
            continue;
        const char **cells = by_group[group - metric->groups.items] = sheet_add_row(&sheet);
        cells[0] = devices_differ && group->cell.hardware
                       ? markup_text(arena, group->cell.hardware->name.label)
                       : NULL;
        cells[1] = markup_text(arena, group->cell.workload->name.label);
    }
    for (size_t i = 0; i < rules.count; i++)
        add_rule(view, &sheet, by_group, rules.items[i], KEYS + CARD_COLUMNS * i,
                 i == 0 || rules.items[i]->result->against != rules.items[i - 1]->result->against);
    return rules.count && sheet.rows.count > 1 ? sheet_markdown(&sheet) : NULL;
}

/* What a mean is made of, as in a model card: each workload's value, change and recovery. */
#include "report/section/parts.h"

#include <math.h>

enum { KEYS = 2 };

typedef enum { PART_VALUE, PART_CHANGE, PART_RECOVERY, PARTS } CardPart;

/* The share of the floor's score that is left. It means nothing unless both are above 0. */
static const char *recovery(Arena *arena, const Metric *metric, const CellResult *cell) {
    if (!(cell->judged > 0 && cell->floor > 0))
        return NULL;
    double share =
        metric->better == BETTER_HIGHER ? cell->judged / cell->floor : cell->floor / cell->judged;
    return arena_concat(arena, figure_fixed(arena, 100 * share, 1), "%", NULL);
}

/* A rule has the floor's column and its three parts, from `first` on. The floor's stays empty, and
 * so is left out, where it would repeat the one before. */
static void add_rule(Sheet *sheet, const char ***by_group, const RuleView *rule, size_t first,
                     bool shows_floor) {
    Arena *arena = sheet->arena;
    const RuleResult *result = rule->result;
    const Metric *metric = result->rule->metric;
    const char **header = sheet->rows.items[0] + first;
    header[0] = markup_text(arena, result->against->name.label);
    header[1 + PART_VALUE] = markup_text(arena, result->candidate->name.label);
    header[1 + PART_CHANGE] = "Change";
    header[1 + PART_RECOVERY] = "Recovery";
    EACH (cell, result->cells) {
        const Group *group = cell->in_mean ? metric_group(metric, cell->cell) : NULL;
        if (!group)
            continue;
        const CellFigures *figures = &rule->cells[cell - result->cells.items];
        const char **cells = by_group[group - metric->groups.items] + first;
        if (cell->other && cell->other->row->variant != result->against)
            header[0] = "Compared with";
        cells[0] = shows_floor ? markup_text(arena, figures->bare_floor) : NULL;
        cells[1 + PART_VALUE] =
            markup_text(arena, figures->instead ? figures->instead : figures->number);
        cells[1 + PART_CHANGE] = markup_text(arena, figures->change);
        cells[1 + PART_RECOVERY] = figures->change ? recovery(arena, metric, cell) : NULL;
    }
}

const char *section_workload_table(const View *view, const Column *column) {
    Arena *arena = view->arena;
    const Metric *metric = column->metric;
    LIST_OF(const RuleView *) rules = {0};
    EACH (candidate, view->candidates)
        if (column->rules[candidate->variant->name.index].count &&
            column->readings[candidate->variant->name.index].count)
            *LIST_PUSH(arena, rules) = column->rules[candidate->variant->name.index].items[0];
    Sheet sheet = {arena, KEYS + (1 + PARTS) * rules.count, KEYS, {0}};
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
        add_rule(&sheet, by_group, rules.items[i], KEYS + (1 + PARTS) * i,
                 i == 0 || rules.items[i]->result->against != rules.items[i - 1]->result->against);
    return rules.count && sheet.rows.count > 1 ? sheet_markdown(&sheet) : NULL;
}

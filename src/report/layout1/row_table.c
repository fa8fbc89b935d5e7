#include "report/layout1/row_table.h"

#include "report/layout1/scope.h"

#include <string.h>

#define UNGATED_MARK "\u2020"

RowTable row_table_new(Arena *arena) {
    RowTable table = {.grid.arena = arena};
    grid_add_column(&table.grid, "Hardware", GRID_KEY, "");
    grid_add_column(&table.grid, "Workload", GRID_KEY, "");
    grid_add_column(&table.grid, "Job", GRID_KEY, "job ");
    return table;
}

static const char *marked(RowTable *table, const char *label, bool gated) {
    table->has_ungated |= !gated;
    return gated ? label : arena_concat(table->grid.arena, label, " " UNGATED_MARK, NULL);
}

const char **row_table_add(RowTable *table, const Row *row) {
    const Hardware *hardware = row->cell.hardware;
    const Workload *workload = row->cell.workload;
    const char **cells = grid_add_row(&table->grid);
    if (hardware) {
        table->stack = table->has_hardware ? table->stack : hardware->stack;
        table->has_hardware = true;
        table->has_other_stack |= g_strcmp0(hardware->stack, table->stack) != 0;
        cells[0] =
            marked(table, scope_device(table->grid.arena, hardware, table->stack), hardware->gated);
    }
    cells[1] = workload ? marked(table, workload->name.label, workload->gated) : NULL;
    cells[2] = row->job;
    return cells;
}

void row_table_put(const Section *section, Node *tables, const RowTable *table, const char *title,
                   const char *legend) {
    Arena *arena = section->arena;
    Words caption = {.arena = arena}, constants = {.arena = arena};
    const char *markdown = grid_markdown(&table->grid, section->most_rows, &constants);
    if (legend)
        words_add(&caption, legend);
    if (table->stack)
        words_add(&constants, arena_concat(arena, table->stack,
                                           table->has_other_stack ? " unless stated" : "", NULL));
    if (constants.count)
        words_add(&caption,
                  arena_concat(arena, "All rows: ", words_join(&constants, "; ", "; "), ".", NULL));
    if (table->has_ungated)
        words_add(&caption, UNGATED_MARK " Not gated.");
    Node *entry = node_append_new(arena, tables, NODE_MAP);
    node_put_text(arena, entry, "title", title);
    node_put_text(arena, entry, "caption", words_join(&caption, " ", " "));
    node_put_text(arena, entry, "table", markdown);
}

const char *row_table_metric(Arena *arena, const Metric *metric) {
    return metric->unit ? arena_concat(arena, metric->name.label, " (", metric->unit, ")", NULL)
                        : metric->name.label;
}

int row_table_compare_texts(const char *a, const char *b) {
    return a && b ? strverscmp(a, b) : g_strcmp0(a, b);
}

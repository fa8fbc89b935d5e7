/* Where figures were measured: in a sentence, and in the first columns of a table. */
#include "report/layout1/parts.h"
#include "report/wording/wording.h"

#include <string.h>

enum { MOST_DEVICES = 12, MOST_WORKLOADS = 6 };

void scope_add(Scope *scope, Cell cell) {
    if (cell.hardware)
        *LIST_PUSH(scope->arena, scope->hardware) = &cell.hardware->name;
    if (cell.workload)
        *LIST_PUSH(scope->arena, scope->workloads) = &cell.workload->name;
    scope->untied |= !cell.hardware;
}

const char *scope_device(Arena *arena, const Hardware *hardware, const char *stack) {
    /* Twins with the same software are told apart by their ids. */
    const char *id = arena_concat(arena, " (", hardware->name.id, ")", NULL);
    const char *suffix = g_str_has_suffix(hardware->name.label, id) ? id : "";
    if (g_strcmp0(hardware->stack, stack) == 0)
        return arena_concat(arena, hardware->device, suffix, NULL);
    return arena_concat(arena, hardware->device, suffix, " (",
                        hardware->stack ? hardware->stack : "software not stated", ")", NULL);
}

const char *scope_hardware(Scope *scope) {
    Arena *arena = scope->arena;
    Selection all = selection_distinct(arena, scope->hardware);
    size_t count = MIN(all.count, MOST_DEVICES);
    bool said[MOST_DEVICES] = {false};
    Words stacks = {.arena = arena};
    for (size_t first = 0; first < count; first++) {
        const char *stack = ((const Hardware *)all.items[first])->stack;
        Words devices = {.arena = arena};
        for (size_t i = first; i < count; i++) {
            const Hardware *hardware = (const Hardware *)all.items[i];
            if (!said[i] && g_strcmp0(hardware->stack, stack) == 0) {
                words_add(&devices, scope_device(arena, hardware, stack));
                said[i] = true;
            }
        }
        if (devices.count)
            words_add(&stacks,
                      arena_printf(arena, "on %s (%s)", words_join(&devices, ", ", " and "),
                                   stack ? stack : "software not stated"));
    }
    if (all.count > count)
        words_add(&stacks, arena_printf(arena, "on %zu more devices", all.count - count));
    if (scope->untied)
        words_add(&stacks, "on no stated hardware");
    return stacks.count ? words_join(&stacks, ", ", " and ") : NULL;
}

const char *scope_workloads(Scope *scope) {
    Selection all = selection_distinct(scope->arena, scope->workloads);
    Words labels = {.arena = scope->arena};
    for (size_t i = 0; i < MIN(all.count, MOST_WORKLOADS); i++)
        words_add(&labels, all.items[i]->label);
    return all.count
               ? arena_concat(scope->arena, " for ", reason_list(&labels, all.count, " and "), NULL)
               : "";
}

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
    return figure_heading(arena, metric->name.label, metric);
}

int row_table_compare_texts(const char *a, const char *b) {
    return a && b ? strverscmp(a, b) : g_strcmp0(a, b);
}

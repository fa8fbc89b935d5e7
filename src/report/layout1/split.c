/* Where the time goes: the parts of each total, with their shares. */
#include "base/number.h"
#include "report/layout1/parts.h"
#include "report/wording/figures.h"

#include <math.h>
#include <string.h>

enum { MOST_TOTALS_SIDE_BY_SIDE = 6 };

/* The parts of one variant in one cell and job. */
typedef struct {
    const Row *first;
    Series parts;
    double sum;
    int decimals;
} Total;

typedef LIST_OF(Total) Totals;

static bool same_total(const Row *a, const Row *b) {
    return cell_compare(a->cell, b->cell) == 0 && a->variant == b->variant &&
           g_strcmp0(a->job, b->job) == 0;
}

static void add_part(Arena *arena, Totals *totals, const Measurement *part) {
    if (totals->count == 0 || !same_total(totals->items[totals->count - 1].first, part->row))
        *LIST_PUSH(arena, *totals) = (Total){.first = part->row};
    Total *total = &totals->items[totals->count - 1];
    *LIST_PUSH(arena, total->parts) = part;
    total->sum += part->value.centre;
    total->decimals = MAX(total->decimals, part->value.decimals);
}

static const char *share(Arena *arena, const Total *total, const Measurement *part) {
    double percent = 100 * part->value.centre / total->sum;
    if (!isfinite(percent))
        return NULL;
    return percent < 1 ? "<1%" : arena_concat(arena, number_fixed(percent, 0).text, "%", NULL);
}

static const char *sum_text(Arena *arena, const Total *total) {
    return isfinite(total->sum)
               ? arena_strdup(arena, number_fixed(total->sum, total->decimals).text)
               : "not finite";
}

static RowTable lay_out_long(Arena *arena, const Metric *metric, Totals totals) {
    RowTable table = row_table_new(arena);
    size_t variant = grid_add_column(&table.grid, "Variant", GRID_KEY, "");
    size_t name = grid_add_column(&table.grid, "Part", GRID_TEXT, NULL);
    size_t figure = grid_add_column(&table.grid, row_table_metric(arena, metric), GRID_FIXED, NULL);
    size_t percent = grid_add_column(&table.grid, "Share", GRID_FIXED, NULL);
    EACH (total, totals)
        for (size_t i = 0; i <= total->parts.count; i++) {
            const Measurement *part = i < total->parts.count ? total->parts.items[i] : NULL;
            const char **cells = row_table_add(&table, total->first);
            cells[variant] = total->first->variant->name.label;
            cells[name] = part ? part->row->part : "Total";
            cells[figure] = part ? figure_value(arena, part) : sum_text(arena, total);
            cells[percent] = part ? share(arena, total, part) : NULL;
        }
    return table;
}

/* Starts a table with a column for each total, headed by what tells it from the others. What they
 * share stays in the first columns, which move to the caption. */
static RowTable begin_side_by_side(Arena *arena, Totals totals, const char ***shared) {
    RowTable keys = row_table_new(arena);
    size_t variant = grid_add_column(&keys.grid, "Variant", GRID_KEY, "");
    EACH (total, totals)
        row_table_add(&keys, total->first)[variant] = total->first->variant->name.label;
    *shared = arena_copy(arena, keys.grid.rows.items[0], (variant + 1) * sizeof(char *));
    EACH (row, keys.grid.rows)
        for (size_t i = 0; i <= variant; i++)
            if (g_strcmp0((*row)[i], (*shared)[i]) != 0)
                (*shared)[i] = NULL;
    RowTable table = keys;
    table.grid.rows = (__typeof__(table.grid.rows)){0};
    grid_add_column(&table.grid, "Part", GRID_TEXT, NULL);
    EACH (row, keys.grid.rows) {
        Words heading = {.arena = arena};
        for (size_t i = 0; i <= variant; i++)
            if ((*row)[i] && !(*shared)[i])
                words_add(&heading,
                          arena_concat(arena, keys.grid.columns.items[i].prefix, (*row)[i], NULL));
        grid_add_column(&table.grid, heading.count ? words_join(&heading, " / ", " / ") : "no job",
                        GRID_FIXED, NULL);
    }
    return table;
}

static const char **add_named_row(RowTable *table, const char **shared, size_t column,
                                  const char *name) {
    const char **cells = memcpy(grid_add_row(&table->grid), shared, column * sizeof(char *));
    cells[column] = name;
    return cells;
}

static RowTable lay_out_side_by_side(Arena *arena, Totals totals) {
    const char **shared = NULL;
    RowTable table = begin_side_by_side(arena, totals, &shared);
    size_t name = table.grid.columns.count - totals.count - 1;
    g_autoptr(GHashTable) rows = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < totals.count; i++)
        EACH (part, totals.items[i].parts) {
            const char **cells = g_hash_table_lookup(rows, (*part)->row->part);
            if (!cells || cells[name + 1 + i])
                cells = add_named_row(&table, shared, name, (*part)->row->part);
            g_hash_table_insert(rows, (char *)cells[name], cells);
            const char *percent = share(arena, &totals.items[i], *part);
            cells[name + 1 + i] = arena_concat(arena, figure_value(arena, *part),
                                               percent ? " (" : NULL, percent, ")", NULL);
        }
    const char **sums = add_named_row(&table, shared, name, "Total");
    for (size_t i = 0; i < totals.count; i++)
        sums[name + 1 + i] = sum_text(arena, &totals.items[i]);
    return table;
}

void section_add_split(const Section *section, Node *tables) {
    Arena *arena = section->arena;
    const Study *study = section->study;
    Totals *by_metric = ARENA_NEW(arena, Totals, study->metrics.count);
    EACH (row, study->split)
        EACH (part, row->measurements)
            add_part(arena, &by_metric[part->metric->name.index], part);
    EACH (metric, study->speed.metrics) {
        Totals totals = by_metric[metric->name.index];
        if (totals.count == 0)
            continue;
        bool side_by_side = totals.count > 1 && totals.count <= MOST_TOTALS_SIDE_BY_SIDE;
        RowTable table = side_by_side ? lay_out_side_by_side(arena, totals) : (RowTable){0};
        if (!side_by_side || !grid_fits(&table.grid))
            table = lay_out_long(arena, metric, totals);
        row_table_put(section, tables, &table,
                      arena_concat(arena, row_table_metric(arena, metric), " by part", NULL), NULL);
    }
}

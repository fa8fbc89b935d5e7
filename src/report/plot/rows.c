/* Which rows a band has. */
#include "report/plot/private.h"

#include "base/number.h"

#include <math.h>

enum { MOST_ROWS = 40 }; /* of one candidate */

typedef LIST_OF(PlotEntry) PlotEntries;

static int compare_places(const CellResult *a, const CellResult *b) {
    int order = cell_compare(a->cell, b->cell);
    return order ? order : COMPARE(a->is_mean, b->is_mean);
}

static int compare_entries(const void *left, const void *right) {
    return compare_places(((const PlotEntry *)left)->cell, ((const PlotEntry *)right)->cell);
}

static int compare_rows(const void *left, const void *right) {
    return compare_places(((const PlotRow *)left)->place, ((const PlotRow *)right)->place);
}

/* What decides a rule matters most, and then what counts, by how bad it is. */
static int weight_of(const PlotRow *row) {
    int weight = 0;
    for (const PlotEntry *entry = row->entries; entry < row->entries + PLOT_MOST_PANELS; entry++)
        if (entry->cell && entry->cell->gated)
            weight =
                MAX(weight, 1 + (entry->cell == entry->rule->deciding ? RESULT_FAIL + 1
                                                                      : (int)entry->cell->result));
    return weight;
}

static int compare_weights(const void *left, const void *right) {
    int order = COMPARE(weight_of(right), weight_of(left));
    return order ? order : compare_rows(left, right);
}

static void add_entries(Arena *arena, PlotEntries *entries, const RuleResult *rule, size_t panel) {
    static const CellResult nothing = {.gated = true,
                                       .result = RESULT_UNKNOWN,
                                       .reason = REASON_NOT_MEASURED,
                                       .value = NAN,
                                       .bound = NAN};
    const CellResults lists[] = {rule->cells, rule->left_out};
    size_t before = entries->count;
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        EACH (cell, lists[i])
            if (cell->gated || cell->in_mean || cell->own || cell->doubted)
                *LIST_PUSH(arena, *entries) = (PlotEntry){rule, cell, panel};
    if (entries->count == before)
        *LIST_PUSH(arena, *entries) = (PlotEntry){rule, &nothing, panel};
}

static PlotRows rows_of(Arena *arena, const CandidateView *candidate, Band band) {
    PlotEntries entries = {0};
    PlotRows rows = {0};
    EACH (rule, candidate->result->rules)
        for (size_t i = 0; i < band.count; i++)
            if (band.items[i].rule == rule->rule)
                add_entries(arena, &entries, rule, i);
    if (!entries.count)
        return rows;
    qsort(entries.items, entries.count, sizeof(PlotEntry), compare_entries);
    EACH (entry, entries) {
        if (entry == entries.items || compare_entries(entry - 1, entry) != 0)
            *LIST_PUSH(arena, rows) = (PlotRow){candidate, .place = entry->cell};
        rows.items[rows.count - 1].entries[entry->panel] = *entry;
    }
    if (rows.count > MOST_ROWS) {
        qsort(rows.items, rows.count, sizeof(PlotRow), compare_weights);
        qsort(rows.items, MOST_ROWS, sizeof(PlotRow), compare_rows);
        rows.items[MOST_ROWS - 1].omitted_after = rows.count - MOST_ROWS;
        rows.count = MOST_ROWS;
    }
    return rows;
}

PlotRows plot_rows(const View *view, Band band) {
    PlotRows all = {0};
    EACH (candidate, view->candidates) {
        if (all.count > PLOT_TALLEST / PLOT_ROW)
            break;
        g_autoptr(Arena) scratch = arena_new();
        PlotRows own = rows_of(scratch, candidate, band);
        EACH (row, own)
            *LIST_PUSH(view->arena, all) = *row;
    }
    return all;
}

/* Every measurement, in as few and as narrow tables as will hold them. */
#include "base/number.h"
#include "report/layout1/parts.h"
#include "report/markup.h"
#include "report/wording/figures.h"

#include <math.h>

/* More figures side by side than this never fit. */
enum { MOST_FIGURE_COLUMNS = 10 };

typedef LIST_OF(const Metric *) Metrics;

static int compare_jobs(const Row *a, const Row *b) {
    int order = cell_compare(a->cell, b->cell);
    return order ? order : row_table_compare_texts(a->job, b->job);
}

static int compare_builds(const Row *a, const Row *b) {
    int order = compare_jobs(a, b);
    return order ? order : row_table_compare_texts(a->build, b->build);
}

static int compare_runs(const Row *a, const Row *b) {
    int order = compare_jobs(a, b);
    order = order ? order : COMPARE(a->variant->name.index, b->variant->name.index);
    return order ? order : compare_builds(a, b);
}

static int order_by_run(const void *a, const void *b) {
    return compare_runs((*(Measurement *const *)a)->row, (*(Measurement *const *)b)->row);
}

static int order_by_build(const void *a, const void *b) {
    return compare_builds((*(Measurement *const *)a)->row, (*(Measurement *const *)b)->row);
}

static Series gather(Arena *arena, Metrics metrics, int (*order)(const void *, const void *)) {
    Series all = {0};
    EACH (metric, metrics)
        EACH (group, (*metric)->groups)
            EACH (measurement, group->all)
                *LIST_PUSH(arena, all) = *measurement;
    if (all.items)
        qsort(all.items, all.count, sizeof(Measurement *), order);
    return all;
}

/* The gain of this one row over its variant's `against`; NULL where there is none to work out. */
static const char *row_gain(const Section *section, const Measurement *own, bool with_interval) {
    const Variant *variant = own->row->variant, *baseline = section->study->baseline;
    if (!own->metric->is_speed || variant == baseline || own->value.over == variant->against)
        return NULL;
    CellResult gain = gate_row_gain(section->study, own);
    if (isnan(gain.value))
        return NULL;
    double bound = NAN;
    const CandidateResult *candidate = section->by_variant[variant->name.index];
    for (size_t i = 0; candidate && i < candidate->rules.count; i++)
        if (candidate->rules.items[i].rule->metric == own->metric &&
            candidate->rules.items[i].against == variant->against)
            bound = fmax(bound, candidate->rules.items[i].thresholds->min.amount);
    const char *text = figure_gain(section->arena, gain.value, bound);
    if (!with_interval || gain.low == gain.high)
        return text;
    return arena_printf(section->arena, "%s (%s)", text,
                        figure_gain_range(section->arena, gain.low, gain.high, bound));
}

static const char *over_phrase(const Section *section, const Variant *over) {
    return over == section->study->baseline
               ? ""
               : arena_concat(section->arena, " over ", over->name.label, NULL);
}

static const char *build_text(Arena *arena, const Row *row) {
    if (row->builds < 2)
        return row->build;
    return arena_printf(arena, "%s%s%d builds", row->build ? row->build : "",
                        row->build ? ", " : "", row->builds);
}

/* What a table's figures need explained. */
typedef struct {
    RowTable table;
    size_t figures, columns; /* cells that are filled, and columns that can be */
    bool has_raw, has_gains, has_samples, has_other_against;
} Layout;

static bool fits(const Layout *layout) {
    return 2 * layout->figures >= layout->columns * layout->table.grid.rows.count &&
           grid_fits(&layout->table.grid);
}

static const char *value_text(const Section *section, Layout *layout, const Measurement *own) {
    const char *text = figure_value(section->arena, own);
    layout->figures++;
    layout->has_raw |= !own->value.over;
    layout->has_gains |= own->value.over != NULL;
    layout->has_other_against |= own->row->variant->against != section->study->baseline;
    layout->has_samples |= own->value.form == VALUE_SAMPLES && !own->value.of_checks;
    if (!own->value.over || own->value.over == own->row->variant->against)
        return text;
    return arena_concat(section->arena, text, " over ", own->value.over->name.label, NULL);
}

static const char *metric_heading(Arena *arena, const Metric *metric, bool with_arrow) {
    static const char *const arrows[] = {"", " \u2191", " \u2193", ""};
    return arena_concat(arena, row_table_metric(arena, metric),
                        with_arrow ? arrows[metric->better] : "", NULL);
}

/* A row for each run, and a column for each metric. */
static Layout lay_out_by_run(const Section *section, Metrics metrics) {
    Arena *arena = section->arena;
    Layout layout = {row_table_new(arena), .columns = metrics.count};
    Grid *grid = &layout.table.grid;
    size_t variant = grid_add_column(grid, "Variant", GRID_KEY, "");
    size_t build = grid_add_column(grid, "Build", GRID_KEY, "build ");
    EACH (metric, metrics)
        grid_add_column(grid, metric_heading(arena, *metric, metrics.count > 1), GRID_FIGURE,
                        arena_concat(arena, row_table_metric(arena, *metric), " ", NULL));
    size_t gain = grid_add_column(grid, "Gain", GRID_FIXED, NULL);
    Series all = gather(arena, metrics, order_by_run);
    const char **cells = NULL;
    EACH (item, all) {
        const Measurement *own = *item;
        if (!cells || compare_runs(item[-1]->row, own->row) != 0)
            cells = row_table_add(&layout.table, own->row);
        cells[variant] = own->row->variant->name.label;
        cells[build] = build_text(arena, own->row);
        size_t column = 0;
        while (metrics.items[column] != own->metric)
            column++;
        const char *text = value_text(section, &layout, own), *ratio = row_gain(section, own, true);
        if (own->value.over == own->row->variant->against)
            ratio = text;
        else
            cells[build + 1 + column] = text;
        if (ratio)
            cells[gain] =
                arena_concat(arena, ratio, over_phrase(section, own->row->variant->against), NULL);
        layout.has_gains |= ratio != NULL;
    }
    return layout;
}

/* A row for each cell and job, and a column for each variant. False when that is no help. */
static bool lay_out_by_variant(const Section *section, const Metric *metric, Layout *layout) {
    Arena *arena = section->arena;
    Series all = gather(arena, (Metrics){&metric, 1}, order_by_build);
    Selection variants = {0};
    EACH (item, all) {
        if ((*item)->row->builds > 1 || (*item)->value.form == VALUE_SAMPLES)
            return false;
        *LIST_PUSH(arena, variants) = &(*item)->row->variant->name;
    }
    variants = selection_distinct(arena, variants);
    if (variants.count < 2 || variants.count > MOST_FIGURE_COLUMNS)
        return false;
    *layout = (Layout){row_table_new(arena), .columns = variants.count};
    size_t build = grid_add_column(&layout->table.grid, "Build", GRID_KEY, "build ");
    EACH (named, variants) {
        const char *over =
            metric->is_speed ? over_phrase(section, ((const Variant *)*named)->against) : "";
        grid_add_column(&layout->table.grid,
                        *over ? arena_printf(arena, "%s (%s)", (*named)->label, over + 1)
                              : (*named)->label,
                        GRID_FIXED, NULL);
    }
    const char **cells = NULL;
    EACH (item, all) {
        const Measurement *own = *item;
        if (!cells || compare_builds(item[-1]->row, own->row) != 0)
            cells = row_table_add(&layout->table, own->row);
        cells[build] = own->row->build;
        size_t column = 0;
        while (variants.items[column] != &own->row->variant->name)
            column++;
        const char *text = value_text(section, layout, own), *ratio = row_gain(section, own, false);
        cells[build + 1 + column] =
            ratio ? arena_concat(arena, text, " (", ratio, ")", NULL) : text;
        layout->has_gains |= ratio != NULL;
    }
    return fits(layout);
}

static const char *legend(const Section *section, const Layout *layout, Metrics metrics) {
    static const char *const directions[] = {NULL, "Higher is better.", "Lower is better.",
                                             "Builds should give the same text."};
    Words parts = {.arena = section->arena};
    if (layout->has_raw)
        words_add(&parts, metrics.count > 1 ? "The arrows point to better."
                                            : directions[metrics.items[0]->better]);
    if (layout->has_gains)
        words_add(&parts, arena_concat(section->arena, "Gains are over ",
                                       section->study->baseline->name.label,
                                       layout->has_other_against ? " unless stated." : ".", NULL));
    if (layout->has_samples)
        words_add(&parts, "Samples show their median, its 95% interval (under 6, the extremes) and "
                          "their number.");
    return words_join(&parts, " ", " ");
}

static void put_table(const Section *section, Node *tables, Metrics metrics) {
    Layout layout;
    if (metrics.count > 1 || !lay_out_by_variant(section, metrics.items[0], &layout))
        layout = lay_out_by_run(section, metrics);
    row_table_put(section, tables, &layout.table,
                  metrics.count == 1 ? row_table_metric(section->arena, metrics.items[0]) : NULL,
                  legend(section, &layout, metrics));
}

/* The last must fit beside the others, and be mostly of the same runs. */
static bool fit_together(const Section *section, Metrics metrics) {
    g_autoptr(Arena) scratch = arena_new();
    Section trial = *section;
    trial.arena = scratch;
    Layout layout = lay_out_by_run(&trial, metrics);
    size_t before =
        lay_out_by_run(&trial, (Metrics){metrics.items, metrics.count - 1}).table.grid.rows.count;
    size_t own =
        gather(scratch, (Metrics){metrics.items + metrics.count - 1, 1}, order_by_run).count;
    return fits(&layout) && 2 * (layout.table.grid.rows.count - before) <= own;
}

/* A speed metric has gains, and so a table of its own. Quality metrics share one while they fit. */
static void add_tables(const Section *section, Node *tables, const Table *table) {
    const Metric *chosen[MOST_FIGURE_COLUMNS + 1];
    Metrics metrics = {chosen, 0};
    EACH (metric, table->metrics) {
        if (metric->groups.count == 0)
            continue;
        chosen[metrics.count++] = metric;
        if (metrics.count > 1 && (metric->is_speed || metrics.count > MOST_FIGURE_COLUMNS ||
                                  !fit_together(section, metrics))) {
            put_table(section, tables, (Metrics){chosen, metrics.count - 1});
            chosen[0] = metric;
            metrics.count = 1;
        }
    }
    if (metrics.count)
        put_table(section, tables, metrics);
}

static Words row_remarks(const Section *section, Rows rows) {
    Arena *arena = section->arena;
    Words remarks = {.arena = arena};
    EACH (row, rows) {
        if (!row->note && !row->failed)
            continue;
        if (section->most_rows && remarks.count == section->most_rows) {
            words_add(&remarks, "Shortened: the record has more notes.");
            break;
        }
        const char *run = arena_concat(
            arena, row->part ? row->part : "", row->part ? " of " : "", row->variant->name.label,
            cell_phrase(arena, row->cell), row->job ? ", job " : "", row->job ? row->job : "",
            row->build ? ", build " : "", row->build ? row->build : "", NULL);
        const char *failure =
            row->failed ? markup_sentence(arena, markup_text(arena, row->failed)) : "";
        const char *note =
            row->note ? markup_sentence(arena, markup_in_item(arena, row->note, 1)) : "";
        words_add(&remarks,
                  arena_concat(arena, markup_text(arena, run), row->failed ? " **failed**: " : ": ",
                               failure, *failure && *note ? " Note: " : "", note, NULL));
    }
    return remarks;
}

static void add_part(const Section *section, Node *results, const char *name, const Table *table) {
    Arena *arena = section->arena;
    Node *part = node_new(arena, NODE_MAP);
    node_put_text(arena, part, "name", name);
    Node *tables = node_put_new(arena, part, "tables", NODE_LIST);
    if (table)
        add_tables(section, tables, table);
    else
        section_add_split(section, tables);
    Words remarks = row_remarks(section, table ? table->rows : section->study->split);
    markup_put_list(arena, part, "notes", remarks);
    if (tables->count || remarks.count)
        node_append(arena, results, part);
}

void section_put_results(const Section *section, Node *view) {
    bool has_sizes = false, has_others = false;
    EACH (metric, section->study->speed.metrics) {
        has_sizes |= metric->groups.count > 0 && metric_is_size(metric);
        has_others |= metric->groups.count > 0 && !metric_is_size(metric);
    }
    Node *results = markup_begin_list(section->arena, view, "results");
    add_part(section, results, "Time split", NULL);
    add_part(section, results,
             !has_sizes   ? "Speed"
             : has_others ? "Speed and size"
                          : "Size",
             &section->study->speed);
    add_part(section, results, "Quality", &section->study->quality);
    markup_end_list(section->arena, view, "results");
}

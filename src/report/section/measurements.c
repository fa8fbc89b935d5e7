/* Every measurement: a row for each run, and a column for each metric. */
#include "report/section/parts.h"

#include "base/number.h"

#include <math.h>

enum { KEYS = 2, COLUMNS_OF_METRIC = 2 /* its values, and their gains or shares */ };

#define LEFT_OUT "\u2020"

typedef LIST_OF(const Metric *) Metrics;

/* The metrics of one table, and the rows that have any of them. */
typedef struct {
    const View *view;
    Metrics metrics;
    LIST_OF(const Row *) rows;
    bool hardware_differs, workloads_differ, jobs_differ;
    bool has_gains, has_samples, has_left_out;
} Batch;

static const Measurement *measured(const Row *row, const Metric *metric) {
    EACH (own, row->measurements)
        if (own->metric == metric)
            return own;
    return NULL;
}

/* A row's devices and workloads, of which it may pool several. NULL if it names none. */
static const char *labels_of(Arena *arena, Selection pooled, const Named *only) {
    return pooled.count ? reason_labels(arena, "", pooled) : only ? only->label : NULL;
}

static const char *hardware_of(Arena *arena, const Row *row) {
    return labels_of(arena, row->pooled_hardware, NAMED(row->cell.hardware));
}

static const char *workload_of(Arena *arena, const Row *row) {
    return labels_of(arena, row->pooled_workloads, NAMED(row->cell.workload));
}

/* "B200, 512 px, job 2", of the parts that are asked for. */
static const char *place_of(Arena *arena, const Row *row, bool hardware, bool workload, bool job) {
    const char *const parts[] = {
        hardware ? hardware_of(arena, row) : NULL, workload ? workload_of(arena, row) : NULL,
        job && row->job ? arena_concat(arena, "job ", row->job, NULL) : NULL};
    Words words = {.arena = arena};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            words_add(&words, parts[i]);
    return words_join(&words, ", ", ", ");
}

/* "fp8, build 2", or a part of the time split. */
static const char *run_of(const View *view, const Row *row) {
    Arena *arena = view->arena;
    const Variant *variant = row->variant;
    const char *text = variant->name.label;
    if (row->part)
        return variant == view->study->baseline ? row->part
                                                : arena_concat(arena, text, ": ", row->part, NULL);
    if (row->is_speed && variant->against->role != ROLE_BASELINE)
        text = arena_printf(arena, "%s (against %s)", text, variant->against->name.label);
    if (row->build)
        text = arena_concat(arena, text, ", build ", row->build, NULL);
    return row->builds > 1 ? arena_printf(arena, "%s, %d builds", text, row->builds) : text;
}

static int compare_jobs(const Row *a, const Row *b) {
    int order = cell_compare(a->cell, b->cell);
    return order              ? order
           : a->job && b->job ? strverscmp(a->job, b->job)
                              : g_strcmp0(a->job, b->job);
}

static int compare_rows(const void *left, const void *right) {
    const Row *a = *(const Row *const *)left, *b = *(const Row *const *)right;
    int order = compare_jobs(a, b);
    order = order ? order : COMPARE(a->variant->name.index, b->variant->name.index);
    return order ? order : COMPARE(a->index, b->index);
}

static bool is_same_whole(const Row *a, const Row *b) {
    return a->variant == b->variant && compare_jobs(a, b) == 0;
}

/* The parts of one whole are neighbours, and this is the first of them. */
static double whole_from(const Batch *batch, const Row *const *first) {
    double whole = 0;
    for (const Row *const *row = first;
         row < batch->rows.items + batch->rows.count && is_same_whole(*first, *row); row++)
        whole += measured(*row, batch->metrics.items[0])->value.centre;
    return whole;
}

static const char *value_text(Arena *arena, const Measurement *own) {
    const Variant *over = own->value.over;
    bool names_partner = over && over != own->row->variant->against;
    return arena_concat(arena, figure_value(arena, figure_readable(arena, own)),
                        names_partner ? " over " : NULL, over ? over->name.label : NULL, NULL);
}

static void fill_figures(Batch *batch, const char **cells, const Row *row, double whole) {
    Arena *arena = batch->view->arena;
    EACH (metric, batch->metrics) {
        const Measurement *own = measured(row, *metric);
        const char **pair = cells + KEYS + COLUMNS_OF_METRIC * (metric - batch->metrics.items);
        if (!own)
            continue;
        const char *beside = NULL;
        if (row->part && own->value.centre / whole >= 0)
            beside = arena_concat(arena, number_fixed(100 * own->value.centre / whole, 0).text, "%",
                                  NULL);
        else if (row->is_speed && !row->part && !own->value.over && !(*metric)->is_size &&
                 !row->pooled_hardware.count && !row->pooled_workloads.count)
            beside = view_row_gain(batch->view, own);
        pair[own->value.over != NULL] = markup_text(arena, value_text(arena, own));
        pair[1] = beside ? markup_text(arena, beside) : pair[1];
        batch->has_gains |= pair[1] && !row->part;
        batch->has_samples |= own->value.form == VALUE_SAMPLES && !own->value.of_checks;
    }
}

static const char *caption(const Batch *batch) {
    Arena *arena = batch->view->arena;
    const char *shared = place_of(arena, batch->rows.items[0], !batch->hardware_differs,
                                  !batch->workloads_differ, !batch->jobs_differ);
    Words sentences = {.arena = arena};
    if (*shared)
        words_add(&sentences, shared);
    if (batch->has_samples)
        words_add(&sentences, "Medians, with their 95% intervals (the extremes for n under 6)");
    if (batch->has_gains)
        words_add(&sentences,
                  arena_concat(arena, "Gains are over ", batch->view->study->baseline->name.label,
                               batch->jobs_differ ? " in the same job" : "", ", unless stated",
                               NULL));
    if (batch->has_left_out)
        words_add(&sentences, LEFT_OUT " Left out of the decision");
    return sentences.count ? arena_concat(arena, words_join(&sentences, ". ", ". "), ".", NULL)
                           : NULL;
}

static void gather_rows(Batch *batch, Rows rows) {
    Arena *arena = batch->view->arena;
    EACH (row, rows) {
        bool has_one = false;
        EACH (metric, batch->metrics)
            has_one = has_one || measured(row, *metric);
        if (!has_one || row->is_repeat)
            continue;
        *LIST_PUSH(arena, batch->rows) = row;
        const Row *first = batch->rows.items[0];
        batch->hardware_differs |=
            g_strcmp0(hardware_of(arena, row), hardware_of(arena, first)) != 0;
        batch->workloads_differ |=
            g_strcmp0(workload_of(arena, row), workload_of(arena, first)) != 0;
        batch->jobs_differ |= g_strcmp0(row->job, first->job) != 0;
        batch->has_left_out |= !cell_is_gated(row->cell);
    }
    if (batch->rows.count > 1)
        qsort(batch->rows.items, batch->rows.count, sizeof(Row *), compare_rows);
}

static void put_batch(Node *tables, Batch batch, Rows rows, const char *title) {
    Arena *arena = batch.view->arena;
    gather_rows(&batch, rows);
    if (!batch.rows.count)
        return;
    bool is_split = batch.rows.items[0]->part != NULL;
    Sheet sheet = {
        arena, KEYS + COLUMNS_OF_METRIC * batch.metrics.count, KEYS, COLUMNS_OF_METRIC, {0}};
    const char **header = sheet_add_row(&sheet);
    header[0] = batch.hardware_differs   ? "Device"
                : batch.workloads_differ ? "Workload"
                : batch.jobs_differ      ? "Job"
                                         : "";
    header[1] = is_split ? "Part" : "Variant";
    double whole = NAN;
    EACH (item, batch.rows) {
        const Row *row = *item;
        const char **cells = sheet_add_row(&sheet);
        const char *place =
            place_of(arena, row, batch.hardware_differs, batch.workloads_differ, batch.jobs_differ);
        place = *place || !*header[0] ? place : "not stated";
        cells[0] = markup_text(
            arena,
            arena_concat(arena, place, cell_is_gated(row->cell) ? "" : "\u00A0" LEFT_OUT, NULL));
        cells[1] = markup_text(arena, run_of(batch.view, row));
        if (is_split && (item == batch.rows.items || !is_same_whole(item[-1], row)))
            whole = whole_from(&batch, item);
        fill_figures(&batch, cells, row, whole);
    }
    for (size_t i = 0, at = KEYS; i < batch.metrics.count; i++, at += COLUMNS_OF_METRIC) {
        const Metric *metric = batch.metrics.items[i];
        const char *beside = is_split ? "Share" : figure_change_title(metric);
        header[at] = markup_text(arena, figure_column_title(arena, metric->name.label, metric));
        header[at + 1] =
            sheet_is_filled(&sheet, at)
                ? beside
                : markup_text(arena, arena_concat(arena, beside, " in ", metric->name.label, NULL));
    }
    Node *entry = node_append_new(arena, tables, NODE_MAP);
    bool has_only_sizes = !is_split;
    EACH (metric, batch.metrics)
        has_only_sizes &= (*metric)->is_speed && (*metric)->is_size;
    node_put_text(arena, entry, "title", has_only_sizes ? "Size" : title);
    node_put_text(arena, entry, "caption", caption(&batch));
    node_put_text(arena, entry, "table", sheet_markdown(&sheet));
}

static bool share_a_place(const Metric *a, const Metric *b) {
    EACH (group, a->groups)
        if (metric_group(b, group->cell))
            return true;
    return false;
}

/* Metrics share a table if they were measured in the same places. Those of the split never do. */
static void put_tables(const View *view, Node *tables, const Table *table, Rows rows,
                       const char *title) {
    LIST_OF(Metrics) batches = {0};
    EACH (metric, table->metrics) {
        Metrics *home = NULL;
        EACH (batch, batches)
            if (!home && rows.items == table->rows.items && share_a_place(metric, batch->items[0]))
                home = batch;
        home = home ? home : LIST_PUSH(view->arena, batches);
        *LIST_PUSH(view->arena, *home) = metric;
    }
    EACH (metrics, batches)
        put_batch(tables, (Batch){view, .metrics = *metrics}, rows, title);
}

/* Markdown: runs that failed or are set aside, and the rows' own notes. */
static Words list_notes(const View *view, Rows rows) {
    Arena *arena = view->arena;
    Sayings sayings = {0};
    EACH (row, rows) {
        Words sentences = {.arena = arena};
        if (row->failed)
            words_add(&sentences, arena_concat(arena, "failed: ", row->failed, NULL));
        EACH (own, row->measurements)
            if (own->value.set_aside)
                words_add_once(&sentences,
                               arena_concat(arena,
                                            row->set_aside ? "the run" : own->metric->name.label,
                                            " is set aside: ", own->value.set_aside, NULL));
        if (row->is_repeat || (!sentences.count && !row->note))
            continue;
        const char *ours =
            markup_sentence(arena, markup_text(arena, words_join(&sentences, "; ", "; ")));
        const char *place = place_of(arena, row, view->study->hardware.count > 1, true, true);
        sayings_add(arena, &sayings,
                    arena_concat(arena, ours, *ours && row->note ? " Note: " : "",
                                 markup_sentence(arena, markup_in_item(arena, row->note, 1)), NULL),
                    arena_concat(arena, run_of(view, row), *place ? ", " : NULL, place, NULL));
    }
    return sayings_as_items(arena, sayings);
}

static void put_part(const View *view, Node *parts, const Table *table, Rows rows,
                     const char *title) {
    Arena *arena = view->arena;
    Node *part = node_new(arena, NODE_MAP),
         *tables = node_put_new(arena, part, "tables", NODE_LIST);
    put_tables(view, tables, table, rows, title);
    Words notes = list_notes(view, rows);
    markup_put_list(arena, part, "notes", notes);
    if (tables->count || notes.count)
        node_append(arena, parts, part);
}

void section_put_measurements(const View *view, Node *variables) {
    Node *parts = markup_begin_list(view->arena, variables, "measurements");
    const Study *study = view->study;
    put_part(view, parts, &study->speed, study->speed.rows, "Performance");
    put_part(view, parts, &study->quality, study->quality.rows, "Quality");
    put_part(view, parts, &study->speed, study->split, "By part");
    markup_end_list(view->arena, variables, "measurements");
}

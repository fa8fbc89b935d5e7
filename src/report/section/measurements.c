/* Every measurement: a row for each run, and a column for each metric. */
#include "report/section/private.h"

#include "base/number.h"

enum { KEY_DEVICE, KEY_WORKLOAD, KEY_JOB, KEY_RUN, KEYS };
enum { COLUMNS_OF_METRIC = 2 }; /* its values, and their gains or shares */

#define LEFT_OUT "\u2020"

typedef LIST_OF(const Metric *) Metrics;
typedef LIST_OF(const Row *) Runs;

static const Measurement *measured(const Row *row, const Metric *metric) {
    EACH (own, row->measurements)
        if (own->metric == metric)
            return own;
    return NULL;
}

/* A row may pool several devices or workloads. NULL if it names none. */
static const char *labels_of(Arena *arena, Selection pooled, const Named *only) {
    return pooled.count ? reason_labels(arena, "", pooled) : only ? only->label : NULL;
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

static void name_row(const View *view, const Row *row, const char **keys) {
    Arena *arena = view->arena;
    keys[KEY_DEVICE] = labels_of(arena, row->pooled_hardware, NAMED(row->cell.hardware));
    keys[KEY_WORKLOAD] = labels_of(arena, row->pooled_workloads, NAMED(row->cell.workload));
    keys[KEY_JOB] = row->job ? arena_concat(arena, "job ", row->job, NULL) : NULL;
    keys[KEY_RUN] = run_of(view, row);
}

static int compare_jobs(const void *left, const void *right, void *unused) {
    (void)unused;
    const Row *a = *(const Row *const *)left, *b = *(const Row *const *)right;
    int order = cell_compare(a->cell, b->cell);
    return order ? order : strverscmp(a->job ? a->job : "", b->job ? b->job : "");
}

/* The parts of one variant, cell and job are neighbours. This is their sum, from the first on. */
static double whole_from(Runs runs, const Row *const *first, const Metric *metric,
                         const Row *const **end) {
    double whole = 0;
    for (*end = first; *end < runs.items + runs.count && (**end)->variant == (*first)->variant &&
                       compare_jobs(*end, first, NULL) == 0;
         ++*end)
        whole += measured(**end, metric)->value.centre;
    return whole;
}

/* A written gain stands in the column of gains. */
static void fill_figures(const View *view, const char **pair, const Measurement *own,
                         double whole) {
    Arena *arena = view->arena;
    const Row *row = own->row;
    const Variant *over = own->value.over;
    bool names_partner = over && over != row->variant->against;
    pair[over != NULL] = markup_text(
        arena, arena_concat(arena, figure_value(arena, figure_readable(arena, own)),
                            names_partner ? " over " : NULL, over ? over->name.label : NULL, NULL));
    double share = row->part ? 100 * own->value.centre / whole : -1;
    if (share >= 0)
        pair[1] = arena_concat(arena, number_fixed(share, 0).text, "%", NULL);
    else if (row->is_speed && !row->part && !over && !row->pooled_hardware.count &&
             !row->pooled_workloads.count && !own->metric->is_size)
        pair[1] = markup_text(arena, view_row_gain(view, own));
}

/* A device, workload or job that all rows share leaves the table, and is returned. */
static const char *take_shared_keys(Sheet *sheet) {
    Words shared = {.arena = sheet->arena};
    for (size_t key = 0; key < KEYS; key++) {
        const char *first = sheet->rows.items[1][key];
        bool differs = key == KEY_RUN;
        for (size_t i = 2; i < sheet->rows.count; i++)
            differs = differs || g_strcmp0(sheet->rows.items[i][key], first) != 0;
        for (size_t i = 1; i < sheet->rows.count; i++) {
            const char **cell = &sheet->rows.items[i][key];
            *cell = !differs ? NULL : *cell ? markup_text(sheet->arena, *cell) : "\u2013";
        }
        if (first && !differs)
            words_add(&shared, first);
    }
    return shared.count ? arena_concat(sheet->arena, words_join(&shared, ", ", ", "), ". ", NULL)
                        : "";
}

static void put_table(const View *view, Node *tables, Metrics metrics, Runs runs,
                      const char *title) {
    Arena *arena = view->arena;
    bool is_split = runs.items[0]->part, has_samples = false, has_left_out = false;
    Sheet sheet = {arena, KEYS + COLUMNS_OF_METRIC * metrics.count, KEYS, COLUMNS_OF_METRIC, {0}};
    const char **header = sheet_add_row(&sheet);
    memcpy(header, (const char *[KEYS]){"Device", "Workload", "Job", is_split ? "Part" : "Variant"},
           KEYS * sizeof *header);
    const Row *const *next_whole = runs.items;
    double whole = 0;
    EACH (row, runs) {
        if (is_split && row == next_whole)
            whole = whole_from(runs, row, metrics.items[0], &next_whole);
        const char **cells = sheet_add_row(&sheet);
        name_row(view, *row, cells);
        if (!cell_is_gated((*row)->cell)) {
            cells[KEY_RUN] = arena_concat(arena, cells[KEY_RUN], "\u00A0" LEFT_OUT, NULL);
            has_left_out = true;
        }
        for (size_t i = 0; i < metrics.count; i++) {
            const Measurement *own = measured(*row, metrics.items[i]);
            if (own)
                fill_figures(view, cells + KEYS + COLUMNS_OF_METRIC * i, own, whole);
            has_samples |= own && own->value.form == VALUE_SAMPLES && !own->value.of_checks;
        }
    }
    bool has_gains = false;
    for (size_t i = 0, at = KEYS; i < metrics.count; i++, at += COLUMNS_OF_METRIC) {
        const Metric *metric = metrics.items[i];
        header[at] = markup_text(arena, figure_column_title(arena, metric->name.label, metric));
        if (!sheet_is_filled(&sheet, at + 1))
            continue;
        header[at + 1] =
            markup_text(arena, arena_concat(arena, is_split ? "Share" : figure_change_title(metric),
                                            sheet_is_filled(&sheet, at) ? NULL : " in ",
                                            metric->name.label, NULL));
        has_gains = !is_split;
    }
    const char *shared = take_shared_keys(&sheet);
    char *caption = g_strchomp(arena_concat(
        arena, shared,
        has_samples ? "Medians, with their 95% intervals (the extremes for n under 6). " : "",
        has_gains ? arena_printf(arena, "Gains are over %s%s, unless stated. ",
                                 view->study->baseline->name.label,
                                 sheet_is_filled(&sheet, KEY_JOB) ? " in the same job" : "")
                  : "",
        has_left_out ? LEFT_OUT " Left out of the decision." : "", NULL));
    Node *entry = node_append_new(arena, tables, NODE_MAP);
    node_put_text(arena, entry, "title", title);
    node_put_text(arena, entry, "caption", *caption ? caption : NULL);
    node_put_text(arena, entry, "table", sheet_markdown(&sheet));
}

/* Sizes have a table of their own, and so has each metric of the split. */
static void put_tables(const View *view, Node *tables, const Table *table, Rows rows,
                       const char *title) {
    Arena *arena = view->arena;
    bool is_split = rows.items != table->rows.items;
    KEYED_LIST_OF(Metrics) batches = {0};
    EACH (metric, table->metrics) {
        Metrics *batch = KEYED_ITEM(arena, batches,
                                    is_split          ? metric->name.id
                                    : metric->is_size ? "Size"
                                                      : title);
        *LIST_PUSH(arena, *batch) = metric;
    }
    EACH (metrics, batches) {
        Runs runs = {0};
        EACH (row, rows) {
            bool has_one = false;
            EACH (metric, *metrics)
                has_one = has_one || measured(row, *metric);
            if (has_one && !row->is_repeat)
                *LIST_PUSH(arena, runs) = row;
        }
        g_qsort_with_data(runs.items, (int)runs.count, sizeof(Row *), compare_jobs, NULL);
        if (runs.count)
            put_table(view, tables, *metrics, runs,
                      !is_split && metrics->items[0]->is_size ? "Size" : title);
    }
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
        const char *keys[KEYS];
        name_row(view, row, keys);
        for (size_t key = view->study->hardware.count > 1 ? 0 : KEY_WORKLOAD; key < KEY_RUN; key++)
            keys[KEY_RUN] =
                arena_concat(arena, keys[KEY_RUN], keys[key] ? ", " : "", keys[key], NULL);
        sayings_add(arena, &sayings,
                    arena_concat(arena, ours, *ours && row->note ? " Note: " : "",
                                 markup_sentence(arena, markup_in_item(arena, row->note, 1)), NULL),
                    keys[KEY_RUN]);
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

/* Merges a job's rows into files that may hold other jobs, and the user's own cells. */
#include "base/limits.h"
#include "measure/private.h"

#include <stdlib.h>

/* A first pass, which checks the rows and finds what the layout must provide for. Returns whether a
 * row may have to be retired. */
static bool survey(Merge *merge, CsvTable *table) {
    g_autoptr(GRegex) comma_number = g_regex_new("^[^[{]*[0-9],[0-9]", 0, 0, NULL);
    bool may_retire = false;
    for (const CsvLine *row = NULL; (row = csv_table_next(table));) {
        size_t index = 0;
        if (merge_counts_here(merge, row) && merge_is_own(merge, row)) {
            may_retire |= !merge_writer_of(merge, row, &index) && merge_has_figure(merge, row);
        } else if (merge_counts_here(merge, row) && merge->retires) {
            may_retire |= merge_is_replaced(merge, row, NULL);
            merge_hold_partners(merge, row);
        }
        EACH (cell, *row)
            if (strchr(cell->text, ',') && g_regex_match(comma_number, cell->text, 0, NULL))
                merge->layout.may_have_decimal_commas = true;
    }
    return may_retire;
}

static void copy_to(Merge *merge, size_t end) {
    g_string_append_len(merge->out, merge->source->text + merge->copied,
                        (gssize)(end - merge->copied));
    merge->copied = end;
}

/* The offset at which a cell that starts at `at` ends. */
static size_t cell_end(const Merge *merge, const CsvLine *row, size_t column, size_t at) {
    const char *text = merge->source->text;
    for (bool in_quotes = false; at < row->end; at++) {
        if (text[at] == merge->layout.delimiter && !in_quotes)
            break;
        in_quotes ^= text[at] == '"' && row->items[column].quoted;
    }
    return at;
}

/* Copies a line, with `changes[i]` in column i wherever that is not NULL. */
static void copy_line(Merge *merge, const CsvLine *row, const char *const *changes) {
    const Layout *layout = &merge->layout;
    size_t start = row->start, width = 0;
    for (size_t i = 0; i < layout->columns.count; i++)
        if (changes[i] || i >= merge->table->columns.count)
            width = i + 1;
    for (size_t i = 0; i < width; i++) {
        size_t end = i < row->count ? cell_end(merge, row, i, start) : row->end;
        copy_to(merge, i < row->count && changes[i] ? start : end);
        if (i >= row->count)
            g_string_append_c(merge->out, layout->delimiter);
        if (changes[i])
            csv_append_cell(merge->out, changes[i], layout->delimiter);
        merge->copied = end;
        start = end + 1;
    }
}

/* Files that were joined with cat have several headers, and each needs the new columns. */
static bool is_header(const CsvTable *table, const CsvLine *row) {
    bool same = row->count == table->columns.count;
    for (size_t i = 0; same && i < row->count; i++)
        same = strcmp(row->items[i].text, table->columns.items[i].name) == 0;
    return same;
}

static const char **no_changes(const Merge *merge) {
    return ARENA_NEW(merge->arena, const char *, merge->layout.columns.count);
}

/* A row of this job changes in place, so it keeps what the user has added. One from a command
 * that has changed since is retired, or dropped if it has no figure. */
static void copy_own_row(Merge *merge, const CsvLine *row) {
    const char **changes = no_changes(merge);
    size_t index = 0;
    const Results *results = merge_writer_of(merge, row, &index);
    if (results && result_has_row(&results->subjects[index])) {
        g_hash_table_add(merge->written, &results->subjects[index]);
        for (size_t i = 0; i < merge->layout.columns.count; i++)
            changes[i] = rows_cell(results, index, merge->layout.columns.items[i], &merge->layout);
    }
    if (!results && !(merge_has_figure(merge, row) && plan_may_write(merge->plan, "retired"))) {
        copy_to(merge, row->start);
        merge->copied = row->next;
        return;
    }
    if (!results)
        changes[merge_column(merge, "retired")] = "replaced when its job was resumed";
    copy_line(merge, row, changes);
}

/* A row of which only some figures are replaced becomes two: one is retired, and one stays. */
static void copy_earlier_row(Merge *merge, const CsvLine *row) {
    const char **staying = no_changes(merge), **going = no_changes(merge);
    Results *tally = merge->first;
    bool any_stays = false;
    if (!merge->retires || !merge_part_figures(merge, row, staying, going, &any_stays)) {
        tally->rows_left++;
        copy_line(merge, row, no_changes(merge));
        return;
    }
    tally->rows_retired++;
    staying[merge_column(merge, "retired")] =
        arena_printf(merge->arena, "replaced by job %s", merge->plan->job);
    copy_line(merge, row, staying);
    if (!any_stays)
        return;
    tally->rows_left++;
    copy_to(merge, row->end);
    g_string_append(merge->out, merge->layout.line_break);
    merge->copied = row->start;
    copy_line(merge, row, going);
}

static void copy_rows(Merge *merge, Findings *faults) {
    const char **nothing = no_changes(merge), **new_names = no_changes(merge);
    for (size_t i = merge->table->columns.count; i < merge->layout.columns.count; i++)
        new_names[i] = merge->layout.columns.items[i];
    merge->first->rows_left = merge->first->rows_retired = 0;
    g_autoptr(CsvLines) lines = csv_lines_new(merge->source, merge->layout.delimiter, faults);
    for (const CsvLine *row = NULL; (row = csv_lines_next(lines));) {
        if (row->end < merge->table->header_end)
            continue;
        if (is_header(merge->table, row))
            copy_line(merge, row, new_names);
        else if (!merge_counts_here(merge, row))
            copy_line(merge, row, nothing);
        else if (merge_is_own(merge, row))
            copy_own_row(merge, row);
        else
            copy_earlier_row(merge, row);
    }
    copy_to(merge, merge->source->length);
    if (!strchr("\r\n", merge->out->str[merge->out->len - 1]))
        g_string_append(merge->out, merge->layout.line_break);
}

static bool has_rows(const Merge *merge) {
    EACH (results, merge->stages)
        for (size_t i = 0; i < (*results)->stage->subjects.count; i++)
            if (result_has_row(&(*results)->subjects[i]))
                return true;
    return false;
}

/* The file is read afresh each time: an author, or a job on other hardware, may have changed it. */
static CsvTable *open_table(Merge *merge, const Words *own, Findings *faults) {
    const Stage *stage = merge->first->stage;
    const char *header = rows_header(own);
    merge->source = file_info(NULL, stage->output).size > 0
                        ? file_read(stage->output, LIMIT_EVIDENCE_BYTES, "evidence", faults)
                        : source_new(merge->arena, stage->output, header, strlen(header));
    Words keys = {.arena = merge->arena};
    EACH (key, *own)
        words_add(&keys, *key);
    EACH (metric, stage->table->metrics)
        words_add_once(&keys, metric->name.id);
    words_add_once(&keys, "workload");
    words_add_once(&keys, "build");
    if (plan_may_write(merge->plan, "software"))
        words_add_once(&keys, "software");
    if (plan_may_write(merge->plan, "retired"))
        words_add(&keys, "retired");
    return merge->source ? csv_table_open(merge->source, &keys, "variant", faults) : NULL;
}

static bool merge_file(Merge *merge, const char *unfinished, Findings *faults) {
    Arena *arena = merge->arena;
    Words own = rows_columns(arena, merge->first);
    EACH (results, merge->stages)
        if (!readings_write_outputs(*results, faults))
            return false;
    CsvTable *table = open_table(merge, &own, faults);
    if (table && !table->lines)
        findings_add(faults, CODE_BAD_MEASURE, (Span){.source = merge->source},
                     "rows can be added to CSV, and this is a Markdown table");
    if (!table || !table->lines)
        return false;
    const char *line_break = arena_strndup(arena, merge->source->text + table->header_end,
                                           table->header_next - table->header_end);
    merge->table = table;
    merge->layout = (Layout){{.arena = arena},
                             table->delimiter,
                             *line_break ? line_break : "\n",
                             table->delimiter != ',',
                             unfinished};
    EACH (column, table->columns)
        words_add(&merge->layout.columns, column->key ? column->key : "");
    if (survey(merge, table) && plan_may_write(merge->plan, "retired"))
        words_add(&own, "retired");
    EACH (key, own)
        words_add_once(&merge->layout.columns, *key);
    if (has_rows(merge) && faults->count == 0)
        copy_rows(merge, faults);
    copy_to(merge, merge->source->length);
    EACH (results, merge->stages)
        rows_append(merge->out, *results, &merge->layout, merge->written);
    return faults->count == 0;
}

/* Has no stages unless `first` is the first that writes to its file. */
static Merge merge_new(Arena *arena, AllResults all, Results *first, bool retires) {
    Merge merge = {arena, first->plan, .first = first, .retires = retires,
                   .out = arena_string(arena)};
    EACH (results, all)
        if (first->stage->output && g_strcmp0(results->stage->output, first->stage->output) == 0) {
            if (results < first)
                return merge;
            *LIST_PUSH(arena, merge.stages) = results;
        }
    merge.written = arena_table_by(arena, NULL, NULL);
    merge.held = arena_table(arena);
    return merge;
}

static int compare_folders(const void *left, const void *right) {
    g_autofree char *a = g_path_get_dirname(*(const char *const *)left);
    g_autofree char *b = g_path_get_dirname(*(const char *const *)right);
    return strcmp(a, b);
}

/* Each folder once, and in one order for all jobs. */
static void lock_files(Arena *arena, AllResults all) {
    Words files = {.arena = arena};
    EACH (results, all)
        if (results->stage->output) {
            char *file =
                g_canonicalize_filename(results->stage->output, results->plan->folder->current);
            words_add(&files, arena_adopt(arena, file, g_free));
        }
    if (!files.items)
        return;
    qsort(files.items, files.count, sizeof *files.items, compare_folders);
    EACH (file, files)
        if (file == files.items || compare_folders(file - 1, file) != 0)
            file_lock(arena, *file);
}

bool results_save(AllResults all, const char *unfinished, Findings *findings) {
    g_autoptr(Arena) arena = arena_new();
    Findings faults = {.arena = arena};
    FileTexts texts = {0};
    Span span = {0};
    lock_files(arena, all);
    EACH (results, all) {
        Merge merge = merge_new(arena, all, results, !unfinished && results->plan->options.replace);
        if (merge.stages.count == 0 || faults.count > 0)
            continue;
        span = results->stage->output_span;
        if (merge_file(&merge, unfinished, &faults))
            *LIST_PUSH(arena, texts) =
                (FileText){results->stage->output, merge.out->str, merge.out->len};
    }
    bool saved = faults.count == 0 && file_write_all(texts, &faults);
    EACH (fault, faults)
        evidence_report(fault, span, findings);
    return saved;
}

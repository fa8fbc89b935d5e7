#include "measure/results.h"

#include "base/limits.h"
#include "base/number.h"
#include "document/csv/table.h"
#include "project/file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* How a file lays out its rows. */
typedef struct {
    Words columns; /* their keys; empty for one that is not ours to fill */
    char delimiter;
    const char *line_break;
} Layout;

static Words own_columns(Arena *arena, const Plan *plan) {
    Words columns = {.arena = arena};
    words_add(&columns, "job");
    words_add(&columns, "hardware");
    if (plan->subjects.items->workload)
        words_add(&columns, "workload");
    words_add(&columns, "variant");
    EACH (probe, plan->probes)
        words_add(&columns, probe->metric->name.id);
    words_add(&columns, "failed");
    return columns;
}

/* Always in brackets, which no spreadsheet takes for a number, a date or a formula. */
static const char *list_text(Arena *arena, const Readings *readings, size_t count) {
    GString *text = g_string_append_c(arena_string(arena), '[');
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", number_exact(readings->items[i]).text);
    return g_string_append_c(text, ']')->str;
}

static const char *cell_text(Arena *arena, const Results *results, size_t index, const char *key) {
    const Plan *plan = results->plan;
    const Subject *subject = &plan->subjects.items[index];
    const SubjectResult *result = &results->subjects[index];
    const char *const texts[][2] = {
        {"job", results->job},
        {"hardware", plan->hardware->name.id},
        {"workload", subject->workload ? subject->workload->name.id : ""},
        {"variant", subject->variant->name.id},
        {"failed", result->failed ? result->failed : ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (strcmp(key, texts[i][0]) == 0)
            return texts[i][1];
    for (size_t i = 0; i < plan->probes.count && !result->failed; i++)
        if (strcmp(key, plan->probes.items[i].metric->name.id) == 0)
            return list_text(arena, &result->readings[i], results->rounds);
    return "";
}

static void append_rows(GString *out, const Results *results, const Layout *layout) {
    for (size_t i = 0; i < results->plan->subjects.count; i++) {
        if (results->rounds == 0 && !results->subjects[i].failed)
            continue;
        EACH (key, layout->columns) {
            if (key != layout->columns.items)
                g_string_append_c(out, layout->delimiter);
            csv_append_cell(out, cell_text(layout->columns.arena, results, i, *key),
                            layout->delimiter);
        }
        g_string_append(out, layout->line_break);
    }
}

void results_append_csv(GString *out, const Results *results) {
    g_autoptr(Arena) arena = arena_new();
    Layout layout = {own_columns(arena, results->plan), ',', "\n"};
    g_string_append_printf(out, "%s\n", words_join(&layout.columns, ",", ","));
    append_rows(out, results, &layout);
}

/* The file's own columns, and then those that it lacks. */
static Layout adopt_layout(Arena *arena, const Source *source, const CsvTable *table,
                           const Plan *plan) {
    size_t break_length = table->header_next - table->header_end;
    Layout layout = {
        {.arena = arena},
        table->delimiter,
        break_length ? arena_strndup(arena, source->text + table->header_end, break_length) : "\n"};
    EACH (column, table->columns)
        words_add(&layout.columns, column->key ? column->key : "");
    Words own = own_columns(arena, plan);
    EACH (key, own)
        words_add_once(&layout.columns, *key);
    return layout;
}

static void copy_to(GString *out, const Source *source, size_t *copied, size_t end) {
    g_string_append_len(out, source->text + *copied, (gssize)(end - *copied));
    *copied = end;
}

static void append_other_jobs(GString *out, const Source *source, CsvTable *table,
                              const Layout *layout, const char *job) {
    size_t copied = 0, job_column = 0;
    EACH (key, layout->columns)
        if (strcmp(*key, "job") == 0)
            job_column = (size_t)(key - layout->columns.items);
    copy_to(out, source, &copied, table->header_end);
    for (size_t i = table->columns.count; i < layout->columns.count; i++)
        g_string_append_printf(out, "%c%s", layout->delimiter, layout->columns.items[i]);
    bool widened = layout->columns.count > table->columns.count;
    for (const CsvLine *row = NULL; (row = csv_table_next(table));) {
        if (job_column < row->count && strcmp(row->items[job_column].text, job) == 0) {
            copy_to(out, source, &copied, row->start);
            copied = row->next;
            continue;
        }
        copy_to(out, source, &copied, row->end);
        for (size_t i = row->count; widened && i < layout->columns.count; i++)
            g_string_append_c(out, layout->delimiter);
    }
    copy_to(out, source, &copied, source->length);
    if (!strchr("\r\n", out->str[out->len - 1]))
        g_string_append(out, layout->line_break);
}

static bool merge(GString *out, const Source *source, const Results *results, Findings *faults) {
    const Plan *plan = results->plan;
    Words keys = own_columns(faults->arena, plan);
    EACH (metric, plan->table->metrics)
        words_add_once(&keys, metric->name.id);
    CsvTable *table = csv_table_open(source, &keys, "variant", faults);
    if (!table)
        return false;
    Layout layout = adopt_layout(faults->arena, source, table, plan);
    append_other_jobs(out, source, table, &layout, results->job);
    append_rows(out, results, &layout);
    return faults->count == 0;
}

/* The file is read afresh each time: an author, or a job on other hardware, may have changed it. */
static bool rewrite(const Results *results, Findings *faults) {
    const char *path = results->plan->output;
    const Source *source = source_new(faults->arena, path, "", 0);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        source = file_read(path, LIMIT_EVIDENCE_BYTES, "evidence", faults);
    GString *text = arena_string(faults->arena);
    if (source && source->length == 0)
        results_append_csv(text, results);
    else if (!source || !merge(text, source, results, faults))
        return false;
    return file_write(path, text->str, text->len, faults);
}

bool results_save(const Results *results, Findings *findings) {
    g_autoptr(Arena) arena = arena_new();
    Findings faults = {.arena = arena};
    /* The lock is on the folder, since each save replaces the file. Not every file system has
     * locks, and one job needs none. */
    g_autofree char *folder = g_path_get_dirname(results->plan->output);
    int lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    bool saved = rewrite(results, &faults);
    if (lock >= 0)
        close(lock);
    EACH (fault, faults)
        evidence_report(fault, results->plan->output_span, findings);
    return saved;
}

#include "measure/results.h"

#include "base/limits.h"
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
    bool may_have_decimal_commas;
} Layout;

static bool is_paired(const Results *results) {
    return results->stage->table == &results->plan->study->speed && results->stage->rounds > 1;
}

static Words own_columns(Arena *arena, const Results *results) {
    const Plan *plan = results->plan;
    Words columns = {.arena = arena};
    words_add(&columns, "job");
    words_add(&columns, "hardware");
    if (results->stage->kind == STAGE_ROUNDS && plan->study->workloads.count > 0)
        words_add(&columns, "workload");
    words_add(&columns, "variant");
    if (results->stage->kind == STAGE_EVALUATION)
        words_add(&columns, "build");
    EACH (probe, results->stage->probes)
        words_add(&columns, probe->metric->name.id);
    words_add(&columns, "failed");
    if (plan->hardware->stack && plan_may_write(plan, "software"))
        words_add(&columns, "software");
    if (is_paired(results) && plan_may_write(plan, "paired"))
        words_add(&columns, "paired");
    return columns;
}

static const char *cell_text(const Results *results, size_t index, const char *key,
                             const Layout *layout) {
    Arena *arena = layout->columns.arena;
    const Plan *plan = results->plan;
    const Subject *subject = &results->stage->subjects.items[index];
    const char *failed = results->subjects[index].failed;
    for (size_t i = 0; i < results->stage->probes.count && !failed; i++)
        if (strcmp(key, results->stage->probes.items[i].metric->name.id) == 0)
            return readings_cell(arena, results, index, i, layout->may_have_decimal_commas);
    const char *const texts[][2] = {
        {"job", results->job},
        {"hardware", plan->hardware->name.id},
        {"workload", subject->workload ? subject->workload->name.id : NULL},
        {"variant", subject->variant->name.id},
        {"build", subject->build ? arena_printf(arena, "%zu", subject->build) : NULL},
        {"failed", failed},
        {"software", plan_may_write(plan, "software") ? plan->hardware->stack : NULL},
        {"paired",
         plan_may_write(plan, "paired") && is_paired(results) && !failed ? "true" : NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i][1] && strcmp(key, texts[i][0]) == 0)
            return texts[i][1];
    return "";
}

static bool has_row(const SubjectResult *result) {
    return result->runs > 0 || result->failed;
}

bool results_have_rows(const Results *results) {
    for (size_t i = 0; i < results->stage->subjects.count; i++)
        if (has_row(&results->subjects[i]))
            return true;
    return false;
}

static void append_rows(GString *out, const Results *results, const Layout *layout) {
    for (size_t i = 0; i < results->stage->subjects.count; i++) {
        if (!has_row(&results->subjects[i]))
            continue;
        EACH (key, layout->columns) {
            if (key != layout->columns.items)
                g_string_append_c(out, layout->delimiter);
            csv_append_cell(out, cell_text(results, i, *key, layout), layout->delimiter);
        }
        g_string_append(out, layout->line_break);
    }
}

void results_append_csv(GString *out, const Results *results) {
    g_autoptr(Arena) arena = arena_new();
    Layout layout = {own_columns(arena, results), ',', "\n", false};
    g_string_append_printf(out, "%s\n", words_join(&layout.columns, ",", ","));
    append_rows(out, results, &layout);
}

/* A file that exists already, while it is copied with this job's changes. */
typedef struct {
    const Results *results;
    const Source *source;
    const CsvTable *table;
    Layout layout;
    bool retire;
    GHashTable *other_jobs; /* of this hardware, that are not retired */
    GString *out;
    size_t copied; /* bytes of the source */
} Merge;

static size_t column_of(const Merge *merge, const char *key) {
    for (size_t i = 0; i < merge->layout.columns.count; i++)
        if (strcmp(merge->layout.columns.items[i], key) == 0)
            return i;
    return SIZE_MAX;
}

/* NULL for an empty cell. */
static const char *row_text(const Merge *merge, const CsvLine *row, const char *key) {
    const CsvCell *cell = csv_table_cell(row, column_of(merge, key));
    return cell ? cell->text : NULL;
}

static bool is_of_other_job(const Merge *merge, const CsvLine *row) {
    const Plan *plan = merge->results->plan;
    const char *job = row_text(merge, row, "job"), *hardware = row_text(merge, row, "hardware");
    bool is_here = hardware ? strcmp(hardware, plan->hardware->name.id) == 0
                            : plan->study->hardware.count == 1;
    bool is_retired = plan_may_write(plan, "retired") && row_text(merge, row, "retired");
    return job && strcmp(job, merge->results->job) != 0 && is_here && !is_retired;
}

/* A first pass, which checks the rows and finds what the layout must provide for. */
static void survey(Merge *merge, CsvTable *table, Arena *arena) {
    g_autoptr(GRegex) comma_number = g_regex_new("^[^[{]*[0-9],[0-9]", 0, 0, NULL);
    for (const CsvLine *row = NULL; (row = csv_table_next(table));) {
        if (is_of_other_job(merge, row))
            g_hash_table_add(merge->other_jobs, arena_strdup(arena, row_text(merge, row, "job")));
        EACH (cell, *row)
            if (strchr(cell->text, ',') && g_regex_match(comma_number, cell->text, 0, NULL))
                merge->layout.may_have_decimal_commas = true;
    }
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

static void copy_other_jobs(Merge *merge, Findings *faults) {
    const Words *columns = &merge->layout.columns;
    const char **nothing = ARENA_NEW(faults->arena, const char *, columns->count);
    const char **new_names = ARENA_NEW(faults->arena, const char *, columns->count);
    const char **retirement = ARENA_NEW(faults->arena, const char *, columns->count);
    for (size_t i = merge->table->columns.count; i < columns->count; i++)
        new_names[i] = columns->items[i];
    if (merge->retire)
        retirement[column_of(merge, "retired")] =
            arena_printf(faults->arena, "replaced by job %s", merge->results->job);
    g_autoptr(CsvLines) lines = csv_lines_new(merge->source, merge->layout.delimiter, faults);
    for (const CsvLine *row = NULL; (row = csv_lines_next(lines));) {
        if (row->end < merge->table->header_end)
            continue;
        if (is_header(merge->table, row)) {
            copy_line(merge, row, new_names);
        } else if (g_strcmp0(row_text(merge, row, "job"), merge->results->job) == 0) {
            copy_to(merge, row->start);
            merge->copied = row->next;
        } else {
            copy_line(merge, row, is_of_other_job(merge, row) ? retirement : nothing);
        }
    }
    copy_to(merge, merge->source->length);
    if (!strchr("\r\n", merge->out->str[merge->out->len - 1]))
        g_string_append(merge->out, merge->layout.line_break);
}

static bool merge_into_file(Merge *merge, Findings *faults) {
    Arena *arena = faults->arena;
    const Results *results = merge->results;
    Words own = own_columns(arena, results), keys = own_columns(arena, results);
    EACH (metric, results->stage->table->metrics)
        words_add_once(&keys, metric->name.id);
    if (plan_may_write(results->plan, "retired"))
        words_add(&keys, "retired");
    CsvTable *table = csv_table_open(merge->source, &keys, "variant", faults);
    if (!table)
        return false;
    const char *line_break = arena_strndup(arena, merge->source->text + table->header_end,
                                           table->header_next - table->header_end);
    merge->table = table;
    merge->layout = (Layout){{.arena = arena},
                             table->delimiter,
                             *line_break ? line_break : "\n",
                             table->delimiter != ','};
    EACH (column, table->columns)
        words_add(&merge->layout.columns, column->key ? column->key : "");
    survey(merge, table, arena);
    if (!results_have_rows(results)) {
        copy_to(merge, merge->source->length);
        return faults->count == 0;
    }
    merge->retire &= g_hash_table_size(merge->other_jobs) > 0;
    if (merge->retire)
        words_add(&own, "retired");
    EACH (key, own)
        words_add_once(&merge->layout.columns, *key);
    copy_other_jobs(merge, faults);
    append_rows(merge->out, results, &merge->layout);
    return faults->count == 0;
}

/* The file is read afresh each time: an author, or a job on other hardware, may have changed it. */
static bool rewrite(Results *results, bool retire, Findings *faults) {
    const char *path = results->stage->output;
    const Source *source = source_new(faults->arena, path, "", 0);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        source = file_read(path, LIMIT_EVIDENCE_BYTES, "evidence", faults);
    g_autoptr(GHashTable) jobs = g_hash_table_new(g_str_hash, g_str_equal);
    Merge merge = {results, source, .retire = retire, jobs, arena_string(faults->arena)};
    if (source && source->length == 0)
        results_append_csv(merge.out, results);
    else if (!source || !merge_into_file(&merge, faults))
        return false;
    results->other_jobs = g_hash_table_size(jobs);
    return file_write(path, merge.out->str, merge.out->len, faults);
}

bool results_save(Results *results, bool retire, Findings *findings) {
    g_autoptr(Arena) arena = arena_new();
    Findings faults = {.arena = arena};
    /* The lock is on the folder, since each save replaces the file. Not every file system has
     * locks, and one job needs none. */
    g_autofree char *folder = g_path_get_dirname(results->stage->output);
    int lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    bool saved = readings_write_outputs(results, &faults) && rewrite(results, retire, &faults);
    if (lock >= 0)
        close(lock);
    EACH (fault, faults)
        evidence_report(fault, results->stage->output_span, findings);
    return saved;
}

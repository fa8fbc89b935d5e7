/* Merges a job's rows into files that may hold other jobs, and the user's own cells. */
#include "measure/results.h"

#include "base/limits.h"
#include "document/csv/table.h"
#include "project/file.h"

#include <stdlib.h>

/* How a file lays out its rows. */
typedef struct {
    Words columns; /* their keys; empty for one that is not ours to fill */
    char delimiter;
    const char *line_break;
    bool may_have_decimal_commas;
    const char *unfinished; /* what that column holds */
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
    EACH (stage, plan->stages)
        EACH (probe, stage->probes)
            if (strcmp(stage->output, results->stage->output) == 0)
                words_add(&columns, probe->metric->name.id);
    words_add(&columns, "failed");
    if (plan->hardware->stack && plan_may_write(plan, "software"))
        words_add(&columns, "software");
    if (is_paired(results) && plan_may_write(plan, "paired"))
        words_add(&columns, "paired");
    words_add(&columns, stamp_key(arena, plan->study, "stamp"));
    words_add(&columns, stamp_key(arena, plan->study, "unfinished"));
    return columns;
}

static bool is_measured(const SubjectResult *result) {
    return result->runs > 0 && !result->failed;
}

static bool has_row(const SubjectResult *result) {
    return result->runs > 0 || result->failed || result->stopped_job;
}

bool results_have_failure(AllResults all) {
    EACH (results, all)
        for (size_t i = 0; i < results->stage->subjects.count; i++)
            if (results->subjects[i].failed)
                return true;
    return false;
}

/* NULL for a column that is not ours. */
static const char *cell_text(const Results *results, size_t index, const char *key,
                             const Layout *layout) {
    Arena *arena = layout->columns.arena;
    const Plan *plan = results->plan;
    const Stage *stage = results->stage;
    const Subject *subject = &stage->subjects.items[index];
    const SubjectResult *result = &results->subjects[index];
    for (size_t i = 0; i < stage->probes.count && is_measured(result); i++)
        if (strcmp(key, stage->probes.items[i].metric->name.id) == 0)
            return readings_cell(arena, results, index, i, layout->may_have_decimal_commas);
    if (!plan_may_write(plan, key))
        return "";
    const char *const texts[][2] = {
        {"job", plan->job},
        {"hardware", plan->hardware->name.id},
        {"workload", subject->workload ? subject->workload->name.id : NULL},
        {"variant", subject->variant->name.id},
        {"build", subject->build ? arena_printf(arena, "%zu", subject->build) : NULL},
        {"failed", result->failed},
        {"software", software_cell(arena, plan->hardware)},
        {"paired", is_paired(results) && is_measured(result) ? "true" : NULL},
        {stamp_key(arena, plan->study, "stamp"), stage->stamp},
        {stamp_key(arena, plan->study, "unfinished"), layout->unfinished}};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (strcmp(key, texts[i][0]) == 0)
            return texts[i][1] ? texts[i][1] : "";
    return NULL;
}

/* `written` has the results whose rows are in the file already, and may be NULL. */
static void append_rows(GString *out, const Results *results, const Layout *layout,
                        GHashTable *written) {
    for (size_t i = 0; i < results->stage->subjects.count; i++) {
        const SubjectResult *result = &results->subjects[i];
        if (!has_row(result) || (written && g_hash_table_contains(written, result)))
            continue;
        EACH (key, layout->columns) {
            const char *text = cell_text(results, i, *key, layout);
            if (key != layout->columns.items)
                g_string_append_c(out, layout->delimiter);
            csv_append_cell(out, text ? text : "", layout->delimiter);
        }
        g_string_append(out, layout->line_break);
    }
}

static const char *header_of(const Words *columns) {
    return arena_concat(columns->arena, words_join(columns, ",", ","), "\n", NULL);
}

void results_append_csv(GString *out, const Results *results, const char *unfinished) {
    g_autoptr(Arena) arena = arena_new();
    Layout layout = {own_columns(arena, results), ',', "\n", false, unfinished};
    append_rows(g_string_append(out, header_of(&layout.columns)), results, &layout, NULL);
}

/* One file, while it is copied with this job's changes. */
typedef struct {
    Arena *arena;
    const Plan *plan;
    LIST_OF(Results *) stages; /* that write to it */
    Results *first;
    const Source *source;
    const CsvTable *table;
    Layout layout;
    bool retires;        /* the job has finished, with --replace */
    GHashTable *written; /* the results of subjects whose rows have been brought up to date */
    GHashTable *held;    /* by figure_key: times that a row which stays is compared with */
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

/* A cell of "retired", "stamp" or "unfinished". */
static const char *row_mark(const Merge *merge, const CsvLine *row, const char *key) {
    return cell_said(row_text(merge, row, stamp_key(merge->arena, merge->plan->study, key)));
}

static const Variant *row_variant(const Merge *merge, const CsvLine *row) {
    const char *id = row_text(merge, row, "variant");
    const Variant *found = NULL;
    EACH (variant, merge->plan->study->variants)
        if (id && (found ? strcmp : g_ascii_strcasecmp)(variant->name.id, id) == 0)
            found = variant;
    return found;
}

static bool is_row_of(const Merge *merge, const CsvLine *row, const Subject *subject) {
    return row_variant(merge, row) == subject->variant &&
           row_is_of_build(row_text(merge, row, "build"), subject) &&
           g_strcmp0(row_text(merge, row, "workload"),
                     subject->workload ? subject->workload->name.id : NULL) == 0;
}

/* Whether the row is of a job on this hardware, and not retired. */
static bool counts_here(const Merge *merge, const CsvLine *row) {
    const Plan *plan = merge->plan;
    const char *hardware = row_text(merge, row, "hardware");
    bool is_here = hardware ? strcmp(hardware, plan->hardware->name.id) == 0
                            : plan->study->hardware.count == 1;
    return row_text(merge, row, "job") && is_here && !row_mark(merge, row, "retired");
}

static bool is_own(const Merge *merge, const CsvLine *row) {
    return g_strcmp0(row_text(merge, row, "job"), merge->plan->job) == 0;
}

/* Whether this job has measured that metric of what the row is of; with NULL, any metric. */
static bool is_replaced(const Merge *merge, const CsvLine *row, const Metric *metric) {
    EACH (results, merge->stages) {
        const Stage *stage = (*results)->stage;
        bool has_metric = !metric;
        EACH (probe, stage->probes)
            has_metric |= probe->metric == metric;
        for (size_t i = 0; has_metric && i < stage->subjects.count; i++)
            if (is_measured(&(*results)->subjects[i]) &&
                is_row_of(merge, row, &stage->subjects.items[i]))
                return true;
    }
    return false;
}

static char *figure_key(const Merge *merge, const CsvLine *row, const Variant *variant,
                        const Metric *metric) {
    return arena_concat(merge->arena, row_text(merge, row, "job"), "\n",
                        variant ? variant->name.id : "", "\n", metric->name.id, "\n",
                        row_text(merge, row, "workload"), NULL);
}

/* Times are compared only within a job, so one that stays needs its partners' times to stay too.
 * A row that cannot pass anyway holds on to nothing: its partners would stop the new job's. */
static void hold_partners(Merge *merge, const CsvLine *row) {
    const Study *study = merge->plan->study;
    const Stage *stage = merge->first->stage;
    const char *stamp = row_mark(merge, row, "stamp");
    const char *software =
        plan_may_write(merge->plan, "software") ? row_text(merge, row, "software") : NULL;
    if (stage->table != &study->speed || row_mark(merge, row, "unfinished") ||
        (stamp && strcmp(stamp, stage->stamp) != 0) ||
        !software_is_current(software, merge->plan->hardware))
        return;
    bool *partners = ARENA_NEW(merge->arena, bool, study->variants.count);
    plan_mark_partners(study, row_variant(merge, row), partners);
    EACH (metric, study->speed.metrics) {
        if (!row_text(merge, row, metric->name.id) || is_replaced(merge, row, metric))
            continue;
        EACH (variant, study->variants)
            if (partners[variant->name.index])
                g_hash_table_add(merge->held, figure_key(merge, row, variant, metric));
    }
}

/* The stage that would write this row of the job today, and the index of its subject. */
static const Results *writer_of(const Merge *merge, const CsvLine *row, size_t *index) {
    EACH (results, merge->stages) {
        const Stage *stage = (*results)->stage;
        for (*index = 0; *index < stage->subjects.count; ++*index)
            if (is_row_of(merge, row, &stage->subjects.items[*index]) &&
                g_strcmp0(row_mark(merge, row, "stamp"), stage->stamp) == 0)
                return *results;
    }
    return NULL;
}

static bool has_figure(const Merge *merge, const CsvLine *row) {
    EACH (metric, merge->first->stage->table->metrics)
        if (row_text(merge, row, metric->name.id))
            return true;
    return false;
}

/* Sets the `changes` that blank a row's figures: those that stay, and those that go. Returns
 * whether anything of the row goes. */
static bool part_figures(const Merge *merge, const CsvLine *row, const char **staying,
                         const char **going, bool *any_stays) {
    bool any_goes = false;
    EACH (metric, merge->first->stage->table->metrics) {
        if (!row_text(merge, row, metric->name.id))
            continue;
        const char *key = figure_key(merge, row, row_variant(merge, row), metric);
        bool goes = is_replaced(merge, row, metric) && !g_hash_table_contains(merge->held, key);
        (goes ? going : staying)[column_of(merge, metric->name.id)] = "";
        *(goes ? &any_goes : any_stays) = true;
    }
    return any_goes || (!*any_stays && is_replaced(merge, row, NULL));
}

/* A first pass, which checks the rows and finds what the layout must provide for. Returns whether a
 * row may have to be retired. */
static bool survey(Merge *merge, CsvTable *table) {
    g_autoptr(GRegex) comma_number = g_regex_new("^[^[{]*[0-9],[0-9]", 0, 0, NULL);
    bool may_retire = false;
    for (const CsvLine *row = NULL; (row = csv_table_next(table));) {
        size_t index = 0;
        if (counts_here(merge, row) && is_own(merge, row)) {
            may_retire |= !writer_of(merge, row, &index) && has_figure(merge, row);
        } else if (counts_here(merge, row) && merge->retires) {
            may_retire |= is_replaced(merge, row, NULL);
            hold_partners(merge, row);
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
    const Results *results = writer_of(merge, row, &index);
    if (results && has_row(&results->subjects[index])) {
        g_hash_table_add(merge->written, &results->subjects[index]);
        for (size_t i = 0; i < merge->layout.columns.count; i++)
            changes[i] = cell_text(results, index, merge->layout.columns.items[i], &merge->layout);
    }
    if (!results && !(has_figure(merge, row) && plan_may_write(merge->plan, "retired"))) {
        copy_to(merge, row->start);
        merge->copied = row->next;
        return;
    }
    if (!results)
        changes[column_of(merge, "retired")] = "replaced when its job was resumed";
    copy_line(merge, row, changes);
}

/* A row of which only some figures are replaced becomes two: one is retired, and one stays. */
static void copy_earlier_row(Merge *merge, const CsvLine *row) {
    const char **staying = no_changes(merge), **going = no_changes(merge);
    Results *tally = merge->first;
    bool any_stays = false;
    if (!merge->retires || !part_figures(merge, row, staying, going, &any_stays)) {
        tally->rows_left++;
        copy_line(merge, row, no_changes(merge));
        return;
    }
    tally->rows_retired++;
    staying[column_of(merge, "retired")] =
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
        else if (!counts_here(merge, row))
            copy_line(merge, row, nothing);
        else if (is_own(merge, row))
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
            if (has_row(&(*results)->subjects[i]))
                return true;
    return false;
}

/* The file is read afresh each time: an author, or a job on other hardware, may have changed it. */
static CsvTable *open_table(Merge *merge, const Words *own, Findings *faults) {
    const Stage *stage = merge->first->stage;
    const char *header = header_of(own);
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
    Words own = own_columns(arena, merge->first);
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
        append_rows(merge->out, *results, &merge->layout, merge->written);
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

/* Merges a job's rows into files that may hold other jobs, and the user's own cells. A row there is
 * this job's own, one that it replaces, or one that stays. */
#include "base/limits.h"
#include "document/csv/table.h"
#include "measure/private.h"

/* One file, while it is copied with this job's changes. */
typedef struct {
    Arena *arena;
    const Job *job;
    Stage *first;        /* of the stages that write to it */
    LIST_OF(Turn) turns; /* one for each of their subjects */
    const Source *source;
    const CsvTable *table;
    Layout layout;
    GHashTable *written; /* the subjects whose rows have been brought up to date */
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
static const char *cell_of(const Merge *merge, const CsvLine *row, const char *key) {
    const CsvCell *cell = csv_table_cell(row, column_of(merge, key));
    return cell ? cell->text : NULL;
}

/* A cell of "retired", "stamp" or "unfinished". */
static const char *mark_of(const Merge *merge, const CsvLine *row, const char *key) {
    return cell_said(cell_of(merge, row, stamp_key(merge->arena, merge->job->study, key)));
}

static const Variant *variant_of(const Merge *merge, const CsvLine *row) {
    return FIND_NAMED(merge->job->study->variants, cell_of(merge, row, "variant"));
}

static const Workload *workload_of(const Merge *merge, const CsvLine *row) {
    return FIND_NAMED(merge->job->study->workloads, cell_of(merge, row, "workload"));
}

static bool is_row_of(const Merge *merge, const CsvLine *row, const Subject *subject) {
    return variant_of(merge, row) == subject->variant &&
           row_is_of_build(cell_of(merge, row, "build"), subject) &&
           (subject->workload ? workload_of(merge, row) == subject->workload
                              : !cell_of(merge, row, "workload"));
}

/* Whether the row is of a job on this hardware, and not retired. */
static bool counts_here(const Merge *merge, const CsvLine *row) {
    const Job *job = merge->job;
    const char *hardware = cell_of(merge, row, "hardware");
    bool is_here = hardware ? FIND_NAMED(job->study->hardware, hardware) == job->hardware
                            : job->study->hardware.count == 1;
    return cell_of(merge, row, "job") && is_here && !mark_of(merge, row, "retired");
}

static bool is_own(const Merge *merge, const CsvLine *row) {
    return g_strcmp0(cell_of(merge, row, "job"), merge->job->name) == 0;
}

/* What would write this row of the job today, or NULL. */
static const Turn *writer_of(const Merge *merge, const CsvLine *row) {
    EACH (turn, merge->turns)
        if (is_row_of(merge, row, turn->subject) &&
            g_strcmp0(mark_of(merge, row, "stamp"), turn->stage->stamp) == 0)
            return turn;
    return NULL;
}

/* For a row of the job that nothing would write today: whether it is retired, and not dropped. */
static bool is_worth_keeping(const Merge *merge, const CsvLine *row) {
    EACH (metric, merge->first->table->metrics)
        if (cell_of(merge, row, metric->name.id))
            return job_may_write(merge->job, "retired");
    return false;
}

/* The row's note with the failure that its writer no longer has, or NULL. A crash that comes and
 * goes must leave a trace. */
static const char *note_of_failure(const Merge *merge, const CsvLine *row, const Subject *writer) {
    const char *failed = cell_of(merge, row, "failed"), *note = cell_of(merge, row, "note");
    if (!failed || !subject_has_row(writer) || g_strcmp0(failed, writer->failed) == 0)
        return NULL;
    return arena_printf(merge->arena, "%s%sRun again after a failure: %s.", note ? note : "",
                        note ? " " : "", failed);
}

/* Whether this job has finished with --replace, and has measured that metric of what the row is of;
 * with NULL, any metric. */
static bool is_replaced(const Merge *merge, const CsvLine *row, const Metric *metric) {
    if (merge->job->stop || !merge->job->options.replace)
        return false;
    EACH (turn, merge->turns)
        EACH (probe, turn->stage->probes)
            if ((!metric || probe->metric == metric) && subject_is_measured(turn->subject) &&
                is_row_of(merge, row, turn->subject))
                return true;
    return false;
}

static char *figure_key(const Merge *merge, const CsvLine *row, const Variant *variant,
                        const Metric *metric) {
    return arena_printf(merge->arena, "%s %p %p %p", cell_of(merge, row, "job"), (void *)variant,
                        (void *)metric, (void *)workload_of(merge, row));
}

/* Times are compared only within a job, so one that stays needs its partners' times to stay too.
 * A row that cannot pass anyway holds on to nothing: its partners would stop the new job's. */
static void hold_partners(Merge *merge, const CsvLine *row) {
    const Study *study = merge->job->study;
    const char *stamp = mark_of(merge, row, "stamp");
    const char *software =
        job_may_write(merge->job, "software") ? cell_of(merge, row, "software") : NULL;
    if (merge->first->table != &study->speed || mark_of(merge, row, "unfinished") ||
        (stamp && strcmp(stamp, merge->first->stamp) != 0) ||
        !software_is_current(software, merge->job->hardware))
        return;
    bool *partners = ARENA_NEW(merge->arena, bool, study->variants.count);
    mark_partners(study, variant_of(merge, row), partners);
    EACH (metric, study->speed.metrics) {
        if (!cell_of(merge, row, metric->name.id) || is_replaced(merge, row, metric))
            continue;
        EACH (variant, study->variants)
            if (partners[variant->name.index])
                g_hash_table_add(merge->held, figure_key(merge, row, variant, metric));
    }
}

/* A first pass, which checks the rows, and finds what the layout must provide for. It adds the keys
 * of any further columns to `wanted`. */
static void survey(Merge *merge, CsvTable *table, Words *wanted) {
    g_autoptr(GRegex) comma_number = g_regex_new("^[^[{]*[0-9],[0-9]", 0, 0, NULL);
    for (const CsvLine *row = NULL; (row = csv_table_next(table));) {
        EACH (cell, *row)
            if (strchr(cell->text, ',') && g_regex_match(comma_number, cell->text, 0, NULL))
                merge->layout.may_have_decimal_commas = true;
        if (!counts_here(merge, row))
            continue;
        const Turn *writer = is_own(merge, row) ? writer_of(merge, row) : NULL;
        if (writer && note_of_failure(merge, row, writer->subject))
            words_add_once(wanted, "note");
        if (is_own(merge, row) ? !writer && is_worth_keeping(merge, row)
                               : is_replaced(merge, row, NULL))
            words_add_once(wanted, "retired");
        if (!is_own(merge, row) && !merge->job->stop)
            hold_partners(merge, row);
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

static const char **no_changes(const Merge *merge) {
    return ARENA_NEW(merge->arena, const char *, merge->layout.columns.count);
}

/* A row of this job changes in place, so it keeps what the user has added. One from a command
 * that has changed since is retired, or dropped if it has no figure. */
static void copy_own_row(Merge *merge, const CsvLine *row) {
    const char **changes = no_changes(merge);
    const Turn *writer = writer_of(merge, row);
    if (!writer && !is_worth_keeping(merge, row)) {
        copy_to(merge, row->start);
        merge->copied = row->next;
        return;
    }
    if (!writer) {
        changes[column_of(merge, "retired")] = "replaced when its job was resumed";
    } else if (subject_has_row(writer->subject)) {
        g_hash_table_add(merge->written, writer->subject);
        for (size_t i = 0; i < merge->layout.columns.count; i++) {
            const char *key = merge->layout.columns.items[i];
            changes[i] = strcmp(key, "note") == 0
                             ? note_of_failure(merge, row, writer->subject)
                             : rows_cell(merge->job, *writer, key, &merge->layout);
        }
    }
    copy_line(merge, row, changes);
}

/* A row of which only some figures are replaced becomes two: one is retired, and one stays. Each
 * has the other's figures blanked. */
static void copy_earlier_row(Merge *merge, const CsvLine *row) {
    const char **retired = no_changes(merge), **staying = no_changes(merge);
    bool any_goes = false, any_stays = false;
    EACH (metric, merge->first->table->metrics) {
        if (!cell_of(merge, row, metric->name.id))
            continue;
        const char *key = figure_key(merge, row, variant_of(merge, row), metric);
        bool goes = is_replaced(merge, row, metric) && !g_hash_table_contains(merge->held, key);
        (goes ? staying : retired)[column_of(merge, metric->name.id)] = "";
        *(goes ? &any_goes : &any_stays) = true;
    }
    /* A row with no figure, such as a failed one, goes whole. */
    any_goes |= !any_stays && is_replaced(merge, row, NULL);
    any_stays |= !any_goes;
    merge->first->rows_retired += any_goes;
    merge->first->rows_left += any_stays;
    if (any_goes) {
        retired[column_of(merge, "retired")] =
            arena_printf(merge->arena, "replaced by job %s", merge->job->name);
        copy_line(merge, row, retired);
    }
    if (any_goes && any_stays) {
        copy_to(merge, row->end);
        g_string_append(merge->out, merge->layout.line_break);
        merge->copied = row->start;
    }
    if (any_stays)
        copy_line(merge, row, staying);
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

/* The file is read afresh each time: an author, or a job on other hardware, may have changed it. */
static CsvTable *open_table(Merge *merge, const Words *wanted, Findings *faults) {
    static const char *const known[] = {"workload", "build", "note", "software", "retired"};
    const Stage *stage = merge->first;
    const char *header = arena_concat(merge->arena, words_join(wanted, ",", ","), "\n", NULL);
    merge->source = file_info(NULL, stage->output).size > 0
                        ? file_read(stage->output, LIMIT_EVIDENCE_BYTES, "evidence", faults)
                        : source_new(merge->arena, stage->output, header, strlen(header));
    Words keys = {.arena = merge->arena};
    EACH (key, *wanted)
        words_add(&keys, *key);
    EACH (metric, stage->table->metrics)
        words_add_once(&keys, metric->name.id);
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (job_may_write(merge->job, known[i]))
            words_add_once(&keys, known[i]);
    CsvTable *table =
        merge->source ? csv_table_open(merge->source, &keys, "variant", faults) : NULL;
    if (table && !table->lines)
        findings_add(faults, CODE_BAD_MEASURE, (Span){.source = merge->source},
                     "rows can be added to CSV, and this is a Markdown table");
    return table && table->lines ? table : NULL;
}

static void merge_file(Merge *merge, Findings *faults) {
    Arena *arena = merge->arena;
    Words wanted = rows_columns(arena, merge->job, merge->first);
    CsvTable *table = open_table(merge, &wanted, faults);
    if (!table)
        return;
    const char *line_break = arena_strndup(arena, merge->source->text + table->header_end,
                                           table->header_next - table->header_end);
    merge->table = table;
    merge->layout = (Layout){{.arena = arena},
                             table->delimiter,
                             *line_break ? line_break : "\n",
                             table->delimiter != ','};
    EACH (column, table->columns)
        words_add(&merge->layout.columns, column->key ? column->key : "");
    survey(merge, table, &wanted);
    EACH (key, wanted)
        words_add_once(&merge->layout.columns, *key);
    bool has_rows = false;
    EACH (turn, merge->turns)
        has_rows |= subject_has_row(turn->subject);
    if (has_rows && faults->count == 0)
        copy_rows(merge, faults);
    copy_to(merge, merge->source->length);
    EACH (turn, merge->turns)
        if (!g_hash_table_contains(merge->written, turn->subject))
            rows_append(merge->out, merge->job, *turn, &merge->layout);
}

static Merge merge_new(Arena *arena, const Job *job, const char *file) {
    Merge merge = {arena, job, .written = arena_table_by(arena, NULL, NULL),
                   .held = arena_table(arena), .out = arena_string(arena)};
    EACH (stage, job->stages)
        EACH (subject, stage->subjects)
            if (g_strcmp0(stage->output, file) == 0) {
                merge.first = merge.first ? merge.first : stage;
                *LIST_PUSH(arena, merge.turns) = (Turn){stage, subject, 0};
            }
    return merge;
}

/* Each folder once, and in one order for all jobs. */
static void lock_files(Arena *arena, const Job *job) {
    g_autoptr(GTree) by_folder = g_tree_new((GCompareFunc)strcmp);
    EACH (stage, job->stages)
        if (stage->output) {
            g_autofree char *file = g_canonicalize_filename(stage->output, job->folder->current);
            g_tree_insert(by_folder, arena_adopt(arena, g_path_get_dirname(file), g_free), stage);
        }
    for (GTreeNode *node = g_tree_node_first(by_folder); node; node = g_tree_node_next(node))
        file_lock(arena, ((const Stage *)g_tree_node_value(node))->output);
}

bool results_save(const Job *job) {
    g_autoptr(Arena) arena = arena_new();
    Findings faults = {.arena = arena};
    FileTexts texts = {0};
    Span span = {0};
    lock_files(arena, job);
    EACH (stage, job->stages) {
        if (!stage->output || faults.count > 0)
            continue;
        span = stage->output_span;
        Merge merge = merge_new(arena, job, stage->output);
        if (readings_write_outputs(job, stage, &faults) && merge.first == stage) {
            merge_file(&merge, &faults);
            *LIST_PUSH(arena, texts) = (FileText){stage->output, merge.out->str, merge.out->len};
        }
    }
    bool saved = faults.count == 0 && file_write_all(texts, &faults);
    EACH (fault, faults)
        evidence_report(fault, span, job->findings);
    return saved;
}

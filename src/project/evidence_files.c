/* Hands a record's loader the rows and values of the files that it names. */
#include "project/evidence_files.h"

#include "base/limits.h"
#include "document/csv/csv.h"
#include "project/evidence_store.h"
#include "study/load/load.h"

#include <string.h>

typedef struct {
    const Folder *folder;
    Findings *findings;
    EvidenceStore *store; /* NULL until a file is asked for */
    size_t samples_left, rows;
    bool past_limit;       /* one finding says so, and nothing more is read */
    const Node *text_name; /* what the values of the `text` at hand have for a `file`, */
    Evidence *text;        /* and that text */
} EvidenceFiles;

static bool has_limit_finding(const Findings *findings, size_t from) {
    for (size_t i = from; i < findings->count; i++)
        if (findings->items[i].code == CODE_LIMIT)
            return true;
    return false;
}

/* Sizes up every file before any is parsed, so that too many or too much is refused at once. Other
 * faults are left to be found in their turn. */
static void survey(EvidenceFiles *reader, const Node *node) {
    const Node *name = node_get(node, "file");
    if (reader->past_limit)
        return;
    if (node_text(name) && !node_get(node, "variant")) {
        Findings faults = {.arena = reader->findings->arena};
        evidence_store_find(reader->store, node, &faults);
        reader->past_limit = has_limit_finding(&faults, 0);
        if (reader->past_limit)
            *LIST_PUSH(faults.arena, *reader->findings) = faults.items[faults.count - 1];
    }
    NODE_EACH_ITEM (item, node)
        survey(reader, item);
    NODE_EACH_PAIR (pair, node)
        survey(reader, pair->value);
}

/* `file` may be a list of names and patterns. */
static const StoredFiles *find_files(EvidenceFiles *reader, const Study *study,
                                     const Node *reference) {
    Arena *arena = reader->findings->arena;
    if (!reader->store) {
        reader->store = evidence_store_new(reader->folder, reader->findings);
        survey(reader, node_get(node_get(study->root, "speed"), "rows"));
        survey(reader, node_get(node_get(study->root, "quality"), "rows"));
    }
    if (reader->past_limit)
        return NULL;
    const Pair *names = node_find(reference, "file");
    if (names->value->kind != NODE_LIST)
        return evidence_store_find(reader->store, reference, reader->findings);
    StoredFiles *all = ARENA_NEW(arena, StoredFiles, 1);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Node one = *reference;
    one.pairs = arena_copy(arena, reference->pairs, reference->count * sizeof(Pair));
    NODE_EACH_ITEM (name, names->value) {
        one.pairs[names - reference->pairs].value = name;
        const StoredFiles *files = evidence_store_find(reader->store, &one, reader->findings);
        if (!files)
            return NULL;
        EACH (file, *files)
            if (g_hash_table_add(seen, *file))
                *LIST_PUSH(arena, *all) = *file;
    }
    return all;
}

static bool is_file(const EvidenceFiles *reader, const Node *name, const StoredFile *file) {
    Findings ignored = {.arena = reader->findings->arena};
    return node_text(name) &&
           g_strcmp0(file->path, path_confine(reader->folder, reader->folder->path, name->text,
                                              name->span, &ignored)) == 0;
}

static bool is_awaiting_measure(const EvidenceFiles *reader, const Study *study,
                                const StoredFile *file) {
    if (file->size > 0)
        return false;
    MeasureSteps steps = measure_steps(reader->findings->arena, study->root);
    EACH (step, steps)
        if (is_file(reader, node_get(step->keys, "output"), file))
            return true;
    return false;
}

/* A fault with a line to show stands in the file; one of the whole file, in the record. */
static void report_faults(const Findings *faults, Span span, Findings *findings) {
    EACH (fault, *faults)
        if (fault->span.line && fault->span.source->text)
            *LIST_PUSH(findings->arena, *findings) = *fault;
        else
            evidence_report(fault, span, findings);
}

/* `sheets` keeps the tables for the next row that reads them. */
static const Node *read_table(EvidenceFiles *reader, const Source *source, HeldTables *sheets,
                              const Study *study, const Node *reference, const Words *keys) {
    Arena *arena = reader->findings->arena;
    Findings faults = {.arena = arena};
    Words figures = {.arena = arena}, texts = {.arena = arena};
    EACH (metric, study->metrics)
        words_add(metric->better == BETTER_SAME ? &texts : &figures, metric->name.id);
    CsvShape shape = {keys, "variant", &figures, &texts, &reader->samples_left};
    const Node *rows = evidence_is_lfs_pointer(source, &faults) ? NULL
                       : node_get(reference, "columns")
                           ? table_rows(source, sheets, reference, study, &faults)
                           : csv_read(source, shape, &faults);
    report_faults(&faults, reference->span, reader->findings);
    reader->rows += node_item_count(rows);
    if (reader->rows <= LIMIT_ROWS)
        return rows;
    findings_add(reader->findings, CODE_LIMIT, reference->span,
                 "more than the limit of 100,000 rows");
    return NULL;
}

static const Node *read_tables(EvidenceFiles *reader, const StoredFiles *files, Study *study,
                               const Node *reference, const Words *keys) {
    Node *rows = node_new(reader->findings->arena, NODE_LIST);
    EACH (file, *files) {
        if (is_awaiting_measure(reader, study, *file))
            continue;
        const Source *source = evidence_store_read(*file, reference->span, reader->findings);
        const Node *read =
            source ? read_table(reader, source, &(*file)->sheets, study, reference, keys) : NULL;
        if (!read)
            return NULL;
        NODE_EACH_ITEM (row, read)
            node_append(reader->findings->arena, rows, row);
        evidence_store_list(*file, study);
    }
    return rows;
}

static bool list_file(EvidenceFiles *reader, ListedFiles *listed, const char *name,
                      Evidence *evidence, const Node *reference) {
    Findings faults = {.arena = reader->findings->arena};
    ListedFile *file = LIST_PUSH(faults.arena, *listed);
    file->name = node_new_text_at(faults.arena, name, reference->span);
    if (evidence && catalogue_read(&file->catalogue, evidence, &faults) && !file->catalogue.tool)
        findings_add(reader->findings, CODE_BAD_SELECTOR, reference->span,
                     "%s is not the output of a tool that studygate knows", name);
    EACH (fault, faults)
        evidence_report(fault, reference->span, reader->findings);
    return file->catalogue.tool && faults.count == 0;
}

static const Node *read_tool_files(EvidenceFiles *reader, const StoredFiles *files,
                                   const Node *reference, const Words *keys) {
    ListedFiles listed = {0};
    EACH (file, *files)
        if (!list_file(reader, &listed, (*file)->name,
                       evidence_store_open(*file, reference, reader->findings), reference))
            return NULL;
    return tool_rows(listed, reference, keys, reader->findings);
}

/* What a file would hold, written in the record itself. */
static const Node *read_text(EvidenceFiles *reader, const Study *study, const Node *reference,
                             const Words *keys) {
    Arena *arena = reader->findings->arena;
    const Node *text = node_get(reference, "text");
    const Source *source = source_new(arena, "<text>", text->text, text->count);
    if (node_get(reference, "columns"))
        return read_table(reader, source, &(HeldTables){0}, study, reference, keys);
    ListedFiles listed = {0};
    reader->text = evidence_new(arena, source);
    if (!list_file(reader, &listed, source->path, reader->text, reference))
        return NULL;
    reader->text_name = listed.items->name;
    return tool_rows(listed, reference, keys, reader->findings);
}

static const Node *read_rows(void *context, Study *study, const Node *reference,
                             const Words *keys) {
    EvidenceFiles *reader = context;
    if (!node_get(reference, "file"))
        return read_text(reader, study, reference, keys);
    size_t before = reader->findings->count;
    const StoredFiles *files = find_files(reader, study, reference);
    if (!files)
        return NULL;
    const Node *rows = node_get(reference, "tool")
                           ? read_tool_files(reader, files, reference, keys)
                           : read_tables(reader, files, study, reference, keys);
    reader->past_limit = has_limit_finding(reader->findings, before);
    return rows;
}

static bool read_values(void *context, Study *study, const Node *reference, const Metric *metric,
                        FileValues *values) {
    EvidenceFiles *reader = context;
    Findings *findings = reader->findings;
    const Selector *selector = selector_new(reference, metric, findings);
    size_t before = findings->count;
    if (reader->text_name && *node_items(node_get(reference, "file")) == reader->text_name)
        return selector && evidence_read_files(values, &reader->text, 1, selector,
                                               &reader->samples_left, findings);
    const StoredFiles *files = find_files(reader, study, reference);
    if (!selector || !files)
        return false;
    Evidence **opened = ARENA_NEW(findings->arena, Evidence *, files->count);
    bool is_read = true;
    for (size_t i = 0; is_read && i < files->count; i++)
        is_read = (opened[i] = evidence_store_open(files->items[i], reference, findings)) != NULL;
    if (!is_read || !evidence_read_files(values, opened, files->count, selector,
                                         &reader->samples_left, findings)) {
        reader->past_limit = has_limit_finding(findings, before);
        return false;
    }
    EACH (file, *files)
        evidence_store_list(*file, study);
    return true;
}

EvidenceStore *evidence_store_anywhere(const char *folder, Findings *findings) {
    Arena *arena = findings->arena;
    Folder anywhere = {folder, arena_copy(arena, &(Project){.root = "/"}, sizeof(Project)),
                       .current = arena_adopt(arena, g_get_current_dir(), g_free)};
    return evidence_store_new(arena_copy(arena, &anywhere, sizeof anywhere), findings);
}

StudyFiles evidence_files_new(const Folder *folder, EvidenceStore *store, Findings *findings) {
    EvidenceFiles *reader = ARENA_NEW(findings->arena, EvidenceFiles, 1);
    *reader = (EvidenceFiles){folder, findings, store, .samples_left = LIMIT_EVIDENCE_SAMPLES};
    return (StudyFiles){read_rows, read_values, reader};
}

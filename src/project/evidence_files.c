#include "project/evidence_files.h"

#include "base/limits.h"
#include "document/csv/csv.h"
#include "project/evidence_store.h"
#include "project/path.h"
#include "study/load/stamps.h"

#include <string.h>

typedef struct {
    const Folder *folder;
    Findings *findings;
    EvidenceStore *store; /* NULL until a file is asked for */
    size_t samples_left, rows;
    bool past_limit; /* one finding says so, and nothing more is read */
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

static const StoredFiles *find_files(EvidenceFiles *reader, const Study *study,
                                     const Node *reference) {
    if (!reader->store) {
        reader->store = evidence_store_new(reader->folder, reader->findings);
        survey(reader, node_get(node_get(study->root, "speed"), "rows"));
        survey(reader, node_get(node_get(study->root, "quality"), "rows"));
    }
    if (reader->past_limit)
        return NULL;
    return evidence_store_find(reader->store, reference, reader->findings);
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

static bool append_rows(EvidenceFiles *reader, Node *rows, StoredFile *file, CsvShape shape,
                        Span span) {
    Findings *findings = reader->findings, faults = {.arena = findings->arena};
    if (!evidence_store_read(file, span, findings))
        return false;
    const Node *read = evidence_is_lfs_pointer(file->source, &faults)
                           ? NULL
                           : csv_read(file->source, shape, &faults);
    /* A fault with a line to show stands in the file; one of the whole file, in the record. */
    EACH (fault, faults)
        if (fault->span.line && fault->span.source->text)
            *LIST_PUSH(findings->arena, *findings) = *fault;
        else
            evidence_report(fault, span, findings);
    reader->rows += node_item_count(read);
    if (reader->rows > LIMIT_ROWS) {
        findings_add(findings, CODE_LIMIT, span, "more than the limit of 100,000 rows");
        return false;
    }
    NODE_EACH_ITEM (row, read)
        node_append(findings->arena, rows, row);
    return read;
}

static const Node *read_rows(void *context, Study *study, const Node *reference,
                             const Words *keys) {
    EvidenceFiles *reader = context;
    Arena *arena = reader->findings->arena;
    size_t before = reader->findings->count;
    const StoredFiles *files = find_files(reader, study, reference);
    if (!files)
        return NULL;
    Words figures = {.arena = arena}, texts = {.arena = arena};
    EACH (metric, study->metrics)
        words_add(metric->better == BETTER_SAME ? &texts : &figures, metric->name.id);
    CsvShape shape = {keys, "variant", &figures, &texts, &reader->samples_left};
    Node *rows = node_new(arena, NODE_LIST);
    rows->span = reference->span;
    EACH (file, *files) {
        if (is_awaiting_measure(reader, study, *file))
            continue;
        if (!append_rows(reader, rows, *file, shape, reference->span)) {
            reader->past_limit = has_limit_finding(reader->findings, before);
            return NULL;
        }
        evidence_store_list(*file, study);
    }
    return rows;
}

static bool read_values(void *context, Study *study, const Node *reference, const Metric *metric,
                        FileValues *values) {
    EvidenceFiles *reader = context;
    Findings *findings = reader->findings;
    const Selector *selector = selector_new(reference, metric, findings);
    size_t before = findings->count;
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

StudyFiles evidence_files_new(const Folder *folder, Findings *findings) {
    EvidenceFiles *reader = ARENA_NEW(findings->arena, EvidenceFiles, 1);
    *reader = (EvidenceFiles){folder, findings, .samples_left = LIMIT_EVIDENCE_SAMPLES};
    return (StudyFiles){read_rows, read_values, reader};
}

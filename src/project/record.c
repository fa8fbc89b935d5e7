/* Loads a record with its project's policy and its evidence. */
#include "project/record.h"

#include "base/limits.h"
#include "document/csv/table.h"
#include "evidence/catalogue.h"
#include "gate/judgement.h"
#include "project/evidence_files.h"
#include "study/load/load.h"

#include <string.h>

static const char *confine(Record *record, const Node *name) {
    if (!node_is(name, NODE_STRING))
        return NULL;
    return path_confine(record->folder, record->folder->path, name->text, name->span,
                        &record->findings);
}

/* A copy for one record, which gathers what the record names. */
static const Folder *own_folder(Arena *arena, const Folder *shared) {
    if (!shared)
        return NULL;
    Folder *folder = arena_copy(arena, shared, sizeof *shared);
    folder->inputs = arena_copy(arena, &(Words){.arena = arena}, sizeof(Words));
    return folder;
}

/* One finding that says what the file is, in place of all that is wrong with it
 * as a record. */
static void point_to_compare(Record *record, const Source *source) {
    Findings ignored = {.arena = record->arena};
    const char *tool = catalogue_tool_of(source);
    HeldTables sheets = tool ? (HeldTables){0} : sheets_read(source, &ignored);
    if (!tool && !(sheets.count > 0 && sheets.items->rows.count > 0 &&
                   sheet_is_even(sheets.items, &ignored)))
        return;
    const char *path =
        shell_word(record->arena, strcmp(record->path, "<stdin>") ? record->path : "-");
    record->findings = (Findings){.arena = record->arena};
    findings_add(&record->findings, CODE_SYNTAX, (Span){.source = source},
                 "this is %s%s, and not a record", tool ? "the output of " : "a table",
                 tool ? tool : "");
    if (tool)
        findings_help(&record->findings,
                      "run: studygate compare %s OTHER; or, if it holds several "
                      "models, studygate compare %s",
                      path, path);
    else
        findings_help(&record->findings, "run: studygate compare %s", path);
}

static bool seems_a_record(const Source *source) {
    return g_regex_match_simple("(^|[{,]) *\"?(family|variants)\"? *:", source->text,
                                G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static Record *load_source(Record *record, Workspace *workspace, const Source *source,
                           const Project *judge, EvidenceStore *store) {
    Findings *findings = &record->findings;
    /* Under a broken policy the record gets no verdict, but its own faults are
     * still told. */
    const Policy *policy = (judge ? judge : record->folder->project)->policy;
    StudyFiles files = evidence_files_new(record->folder, store, findings);
    const Study *study = study_load(source, workspace_record_schema(workspace), rule_types,
                                    policy ? policy : &default_policy, &files, findings);
    if (study) {
        record->readme = confine(record, node_get(study->root, "readme"));
        MeasureSteps steps = measure_steps(record->arena, study->root);
        EACH (step, steps)
            confine(record, node_get(step->keys, "output"));
    }
    if (record->folder->ignored_policy) {
        findings_add(findings, CODE_POLICY_IGNORED, (Span){.source = source},
                     "%s is never read: only the project's root has a policy",
                     record->folder->ignored_policy);
        findings_help(findings, "move its settings to the root, or name its folder with --root");
    }
    record->study = policy && findings_worst(findings) != LEVEL_INVALID ? study : NULL;
    if (!record->study && !seems_a_record(source))
        point_to_compare(record, source);
    return record;
}

static Record *record_new(Arena *arena, Workspace *workspace, const char *path) {
    Record *record = ARENA_NEW(arena, Record, 1);
    g_autofree char *folder = g_path_get_dirname(path);
    *record = (Record){.arena = arena,
                       .path = strcmp(path, "-") == 0 ? "<stdin>" : path,
                       .folder = own_folder(arena, workspace_folder(workspace, folder)),
                       .findings.arena = arena};
    return record;
}

Record *record_load(Arena *arena, Workspace *workspace, const char *path) {
    return record_load_under(arena, workspace, path, NULL);
}

Record *record_load_under(Arena *arena, Workspace *workspace, const char *path,
                          const Project *judge) {
    Record *record = record_new(arena, workspace, path);
    Findings *findings = &record->findings;
    const Source *source = strcmp(path, "-") == 0
                               ? file_read_standard_input(LIMIT_RECORD_BYTES, "a record", findings)
                               : file_read_at(workspace_snapshot(workspace), path,
                                              LIMIT_RECORD_BYTES, "a record", findings);
    return source && record->folder ? load_source(record, workspace, source, judge, NULL) : record;
}

Record *record_load_draft(Arena *arena, Workspace *workspace, const RecordDraft *draft) {
    Record *record = record_new(arena, workspace, draft->path);
    record->draft = source_new(arena, draft->path, draft->text, strlen(draft->text));
    if (record->folder && file_info(NULL, record->folder->path).kind == FILE_FOLDER)
        return load_source(record, workspace, record->draft, NULL, draft->store);
    findings_add(&record->findings, CODE_UNWRITABLE, (Span){.source = record->draft},
                 "the folder of %s cannot be made", draft->path);
    return record;
}

void record_hide_draft(Record *record) {
    static const Source command = {"compare", NULL, 0};
    const Source *draft = record->draft;
    EACH (finding, record->findings) {
        if (!draft || finding->span.source != draft)
            continue;
        finding->span = (Span){.source = &command};
        if (finding->code == CODE_TIMING_CONTRACT && finding->level < LEVEL_ERROR)
            finding->level = LEVEL_OFF;
    }
    findings_sort(&record->findings);
}

void record_quieten_draft(Record *record) {
    EACH (finding, record->findings)
        if (record->draft && finding->level < LEVEL_ERROR && finding->code != CODE_SET_ASIDE &&
            (code_effect(finding->code) || finding->code == CODE_UNLIKE_RUNS ||
             finding->code == CODE_SAME_EVIDENCE))
            finding->level = LEVEL_OFF;
    findings_sort(&record->findings);
}

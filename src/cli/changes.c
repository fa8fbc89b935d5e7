/* One pass over the studies that differ from a base commit. */
#include "cli/changes.h"

#include "cli/output.h"

ChangeSet changes_new(RecordOptions *options, DiffFormat format) {
    return (ChangeSet){options, diff_report_new(options->arena, format),
                       .notes.arena = options->arena, .renamed = arena_table(options->arena)};
}

const StudyDiff *changes_compare(const RecordOptions *options, const Visit *visit) {
    const Since *since = options->since;
    Record *record = visit->record;
    /* A path that names nothing is a mistake, and no new study. */
    if (file_kind(NULL, record->path) == FILE_MISSING ||
        (record->folder && !path_is_within(since->snapshot->top, record->folder->path)))
        return NULL;
    StudyDiff diff = {.status = STUDY_SAME};
    if (visit->touch.policy || visit->touch.study)
        diff = diff_study(since, record, visit->judgement, visit->touch, options->policy != NULL);
    return arena_copy(record->arena, &diff, sizeof diff);
}

static void add_policy(ChangeSet *set) {
    const RecordOptions *options = set->options;
    const Since *since = options->since;
    const Folder *top = workspace_folder(since->now, since->root);
    if (top->project->policy && since_touches_policy(since, top->project))
        diff_report_add_policy(&set->report,
                               options->policy ? options->policy
                                               : path_relative(options->arena, top->current,
                                                               top->project->policy_path),
                               workspace_folder(since->then, since->root)->project->policy,
                               top->project->policy);
}

void changes_add(ChangeSet *set, Visit *visit, const StudyDiff *diff) {
    diff_report_add(&set->report, diff);
    if (diff->old_path)
        g_hash_table_add(set->renamed, (char *)diff->old_path);
    if (diff->is_demanded && set->keeps_demanded) {
        *LIST_PUSH(set->options->arena, set->demanded) = visit;
        visit->keep = true;
    }
}

void changes_finish(ChangeSet *set) {
    const Since *since = set->options->since;
    add_policy(set);
    EACH (gone, since->gone) {
        if (g_hash_table_contains(set->renamed, gone->path))
            continue;
        Arena *arena = arena_new();
        StudyDiff diff = diff_removed_study(arena, since, gone->path);
        diff_report_add(&set->report, &diff);
        findings_append(&set->notes, &diff.notes);
        if (diff.notes.count)
            arena_adopt(set->notes.arena, arena, (GDestroyNotify)arena_free);
        else
            arena_free(arena);
    }
    diff_sort_review(set->report.review);
}

static void prepare(Visit *visit, const void *context) {
    visit->prepared = (void *)changes_compare(((const ChangeSet *)context)->options, visit);
}

static ExitCode deliver(Visit *visit, void *context) {
    ChangeSet *set = context;
    Record *record = visit->record;
    /* What is wrong with a valid record is for `check` to say. */
    if (!record->study)
        output_findings(&record->findings, false);
    if (visit->prepared)
        changes_add(set, visit, visit->prepared);
    else if (record->study)
        return output_error("%s is not a file of the repository at %s", record->path,
                            set->options->since->snapshot->top);
    return EXIT_WELL;
}

ExitCode changes_gather(ChangeSet *set, Operands operands) {
    static const Visitor visitor = {.prepare = prepare, .deliver = deliver};
    ExitCode code = records_visit(set->options, operands, &visitor, set);
    if (set->options->since)
        changes_finish(set);
    return code == EXIT_NO_ANSWER ? code : EXIT_WELL;
}

const Policy *changes_template_policy(const RecordOptions *options) {
    const Since *since = options->since;
    const Policy *old = since ? workspace_folder(since->then, ".")->project->policy : NULL;
    /* The first policy, or one that mends a broken one, has nothing to be held to. */
    return old && old != &default_policy
               ? old
               : workspace_folder(options->workspace, ".")->project->policy;
}

/* One ordered pass over the records that a command is given. */
#include "cli/records.h"

#include "base/ordered.h"
#include "cli/output.h"
#include "review/review.h"

enum { MOST_JOBS = 256 };

typedef struct {
    const RecordOptions *options;
    Words paths;
    const Visitor *visitor;
    void *context;
    ExitCode code;
} Pass;

void record_options_init(RecordOptions *options) {
    *options =
        (RecordOptions){.jobs = (int)g_get_num_processors(),
                        .flags = {{"policy", 0, 0, G_OPTION_ARG_FILENAME, &options->policy,
                                   "Use this policy, not the project's studygate.yaml", "FILE"},
                                  {"root", 0, 0, G_OPTION_ARG_FILENAME, &options->root,
                                   "Name the project's root", "DIR"},
                                  {"jobs", 0, 0, G_OPTION_ARG_INT, &options->jobs,
                                   "Use this many threads (default: the cores)", "N"}},
                        .arena = arena_new()};
}

void record_options_clear(RecordOptions *options) {
    g_free(options->policy);
    g_free(options->root);
    g_free(options->revision);
    arena_free(options->arena);
}

static void settle_findings(Findings *findings, const Policy *policy, bool advice) {
    if (policy)
        policy_apply_severity(policy, findings);
    EACH (finding, *findings)
        if (!advice && finding->level < LEVEL_ERROR)
            finding->level = LEVEL_OFF;
    findings_sort(findings);
}

/* A policy that was meant to apply matters only where something ships. */
static void warn_of_misnamed_policy(Record *record, const Judgement *judgement) {
    if (!record->folder->misnamed_policy || judgement->verdict != VERDICT_SHIP)
        return;
    findings_add(&record->findings, CODE_POLICY_IGNORED,
                 (Span){.source = record->study->root->span.source},
                 "%s is never read: a policy must be named " POLICY_FILE_NAME,
                 record->folder->misnamed_policy);
    findings_help(&record->findings, "rename it, and keep it in the project's root");
}

static bool is_touched(const RecordOptions *options, Touch touch) {
    return !options->since || (options->about & ABOUT_ALL) || touch.policy || touch.study ||
           (options->sources && touch.source);
}

static void *prepare_visit(size_t index, void *shared) {
    const Pass *pass = shared;
    Arena *arena = arena_new();
    Visit *visit = ARENA_NEW(arena, Visit, 1);
    const RecordOptions *options = pass->options;
    Record *record = visit->record =
        options->draft ? record_load_draft(arena, options->workspace, options->draft)
                       : record_load(arena, options->workspace, pass->paths.items[index]);
    if (options->since)
        visit->touch = since_touch(options->since, record);
    /* Before `prepare`, whose template would join them and change a digest. */
    if (options->sources)
        visit->own_files = sources_own_files(record);
    visit->untouched = !is_touched(options, visit->touch);
    if (visit->untouched)
        return visit;
    if (record->study) {
        visit->judgement = review_judge(record->study, &record->findings);
        warn_of_misnamed_policy(record, visit->judgement);
        if (pass->visitor->advice || record->study->policy->has_severity)
            review_study(visit->judgement, &record->findings);
    }
    settle_findings(&record->findings,
                    record->study    ? record->study->policy
                    : record->folder ? record->folder->project->policy
                                     : NULL,
                    pass->visitor->advice);
    if (pass->visitor->prepare)
        pass->visitor->prepare(visit, pass->context);
    return visit;
}

static void deliver_findings(Pass *pass, Findings *findings) {
    if (findings->count == 0)
        return;
    findings_sort(findings);
    ExitCode code = pass->visitor->deliver_findings
                        ? pass->visitor->deliver_findings(findings, pass->context)
                        : output_findings(findings, false);
    pass->code = MAX(pass->code, MAX(code, findings_exit_code(findings, false)));
    findings->count = 0;
}

static void deliver_visit(void *made, void *shared) {
    Pass *pass = shared;
    const RecordOptions *options = pass->options;
    Visit *visit = made;
    Record *record = visit->record;
    if (record->folder)
        deliver_findings(pass, &record->folder->project->findings);
    if (options->since && (options->about & ABOUT_SECTIONS))
        since_note_section(options->since, visit->touch.identity, !visit->untouched);
    if (options->sources)
        sources_note(options->sources, record, visit->own_files, !visit->untouched);
    if (options->sources && visit->touch.study)
        sources_note_edit(options->sources, options->since, record->path, visit->own_files);
    if (!visit->untouched) {
        ExitCode code = pass->visitor->deliver(visit, pass->context);
        pass->code = MAX(pass->code, record->study ? code : EXIT_NO_ANSWER);
    } else if (pass->visitor->pass_over) {
        pass->visitor->pass_over(visit, pass->context);
    }
    if (visit->keep)
        arena_adopt(options->arena, record->arena, (GDestroyNotify)arena_free);
    else
        arena_free(record->arena);
}

static void warn_of_strays(const Pass *pass, Findings *findings) {
    const RecordOptions *options = pass->options;
    const Folder *here = workspace_folder(options->workspace, ".");
    Findings strays = {.arena = findings->arena};
    discover_strays(options->workspace, pass->paths, &strays);
    EACH (stray, strays)
        if (options->since && !since_touches_file(options->since, stray->span.source->path) &&
            !since_touches_policy(options->since, here->project))
            stray->level = LEVEL_OFF;
    settle_findings(&strays, here->project->policy, true);
    findings_append(findings, &strays);
}

/* A record that is gone is no fault. A name that found nothing at the base either is one. */
static void forgive_gone_records(Pass *pass, Findings *findings) {
    const Since *since = pass->options->since;
    if (since->gone.count == 0)
        return;
    const Folder *here = workspace_folder(since->now, ".");
    EACH (finding, *findings)
        EACH (gone, since->gone)
            if (finding->code == CODE_NO_RECORDS && discover_would_find(here, finding, gone->path))
                finding->level = LEVEL_OFF;
    size_t kept = 0;
    EACH (path, pass->paths)
        if (file_kind(NULL, *path) != FILE_MISSING ||
            file_kind(since->snapshot, *path) == FILE_MISSING)
            pass->paths.items[kept++] = *path;
    pass->paths.count = kept;
}

static void find_records(Pass *pass, RecordOptions *options, Operands operands,
                         Findings *findings) {
    pass->paths = discover_records(options->workspace, operands.items, operands.count, findings);
    if (options->revision) {
        SinceRequest request = {options->revision, !(options->about & ABOUT_CHANGES),
                                operands.items,    operands.count,
                                pass->paths,       options->readme};
        options->since = since_open(options->workspace, request, findings);
        if (!options->since) {
            pass->paths.count = 0;
            return;
        }
        forgive_gone_records(pass, findings);
        EACH (gone, options->since->gone)
            if (options->sources)
                sources_note_edit(options->sources, options->since, gone->path, (Words){0});
    }
    if (operands.count == 0 && pass->visitor->advice)
        warn_of_strays(pass, findings);
}

ExitCode records_visit(RecordOptions *options, Operands operands, const Visitor *visitor,
                       void *context) {
    if (options->jobs < 1)
        return output_error("--jobs must be 1 or more");
    Findings findings = {.arena = options->arena};
    options->workspace = workspace_new(options->root, options->policy, &findings);
    Pass pass = {options, {0}, visitor, context, EXIT_WELL};
    if (options->workspace && options->draft)
        *LIST_PUSH(options->arena, pass.paths) = options->draft->path;
    else if (options->workspace)
        find_records(&pass, options, operands, &findings);
    deliver_findings(&pass, &findings);
    ordered_run(&(OrderedWork){pass.paths.count, prepare_visit, deliver_visit, &pass},
                (size_t)MIN(options->jobs, MOST_JOBS));
    return pass.code;
}

ExitCode records_visit_one(const Command *command, RecordOptions *options, Operands operands,
                           const Visitor *visitor, void *context) {
    if (operands.count != 1)
        return command_usage_error(command, "name one record, or - for standard input");
    if (g_file_test(operands.items[0], G_FILE_TEST_IS_DIR))
        return command_usage_error(command, "%s is a folder; name one record", operands.items[0]);
    return records_visit(options, operands, visitor, context);
}

#include "cli/records.h"

#include "base/ordered.h"
#include "cli/output.h"
#include "project/discover.h"
#include "review/review.h"

enum { MOST_JOBS = 256 };

typedef struct {
    Workspace *workspace;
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
    arena_free(options->arena);
}

static void settle_findings(Record *record, bool advice) {
    if (record->folder && record->folder->project->policy)
        policy_apply_severity(record->folder->project->policy, &record->findings);
    EACH (finding, record->findings)
        if (!advice && finding->level < LEVEL_ERROR)
            finding->level = LEVEL_OFF;
    findings_sort(&record->findings);
}

static void *prepare_visit(size_t index, void *shared) {
    const Pass *pass = shared;
    Arena *arena = arena_new();
    Visit *visit = ARENA_NEW(arena, Visit, 1);
    Record *record = visit->record = record_load(arena, pass->workspace, pass->paths.items[index]);
    if (record->study) {
        visit->judgement = gate_judge(record->study, &record->findings);
        if (pass->visitor->advice || record->study->policy->severity)
            review_study(visit->judgement, &record->findings);
    }
    settle_findings(record, pass->visitor->advice);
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
    Visit *visit = made;
    Record *record = visit->record;
    if (record->folder)
        deliver_findings(pass, &record->folder->project->findings);
    ExitCode code = pass->visitor->deliver(visit, pass->context);
    pass->code = MAX(pass->code, record->study ? code : EXIT_NO_ANSWER);
    arena_free(record->arena);
}

ExitCode records_visit(RecordOptions *options, Operands operands, const Visitor *visitor,
                       void *context) {
    if (options->jobs < 1)
        return output_error("--jobs must be 1 or more");
    Findings findings = {.arena = options->arena};
    options->workspace = workspace_new(options->root, options->policy, &findings);
    Pass pass = {options->workspace, {0}, visitor, context, EXIT_WELL};
    if (pass.workspace)
        pass.paths = discover_records(pass.workspace, operands.items, operands.count, &findings);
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

#include "cli/output.h"
#include "cli/records.h"
#include "project/path.h"
#include "upkeep/diff_report.h"

extern const Command diff_command;

typedef struct {
    const RecordOptions *options;
    DiffReport report;
    GHashTable *renamed; /* old paths */
} Run;

static bool is_in_repository(const Since *since, const Record *record) {
    return !record->folder || path_is_within(snapshot_top(since->snapshot), record->folder->path);
}

static void prepare(Visit *visit, const void *context) {
    const RecordOptions *options = ((const Run *)context)->options;
    Record *record = visit->record;
    /* A path that names nothing is a mistake, and no new study. */
    if (!is_in_repository(options->since, record) || file_kind(NULL, record->path) == FILE_MISSING)
        return;
    StudyDiff diff = diff_study(options->since, record, visit->judgement, options->policy != NULL);
    visit->prepared = arena_copy(record->arena, &diff, sizeof diff);
}

static void compare_policies(Run *run, const Record *record) {
    const RecordOptions *options = run->options;
    const Folder *folder = record->folder;
    if (run->report.policy_path || !since_touches_policy(options->since, record))
        return;
    const Policy *old = workspace_folder(options->since->then, folder->path)->project->policy;
    run->report.policy_path = options->policy ? options->policy
                                              : path_relative(options->arena, folder->current,
                                                              folder->project->policy_path);
    if (old && folder->project->policy)
        run->report.policy = diff_policies(options->arena, old, folder->project->policy);
}

static ExitCode deliver(Visit *visit, void *context) {
    Run *run = context;
    Record *record = visit->record;
    const StudyDiff *diff = visit->prepared;
    /* What is wrong with a valid record is for `check` to say. */
    if (!record->study)
        output_findings(&record->findings, false);
    if (!diff)
        return record->study
                   ? output_error("%s is not a file of the repository at %s", record->path,
                                  snapshot_top(run->options->since->snapshot))
                   : EXIT_NO_ANSWER;
    compare_policies(run, record);
    diff_report_add(&run->report, diff);
    if (diff->old_path)
        g_hash_table_add(run->renamed, (char *)diff->old_path);
    return EXIT_WELL;
}

static ExitCode run_diff(int argc, char **argv) {
    static const char *const formats[] = {"text", "markdown", "json", "list", NULL};
    static const Visitor visitor = {.prepare = prepare, .deliver = deliver};
    g_auto(RecordOptions) options;
    record_options_init(&options);
    options.about = ABOUT_CHANGES;
    g_autofree char *format_name = NULL;
    const GOptionEntry flags[] = {{"base", 0, 0, G_OPTION_ARG_FILENAME, &options.revision,
                                   "Compare the work tree with this commit (default: HEAD)", "REV"},
                                  {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
                                   "How to print (default: text)", "text|markdown|json|list"},
                                  G_OPTION_ENTRY_NULL};
    Operands paths;
    if (!command_parse(&diff_command, argc, argv, flags, options.flags, &paths))
        return EXIT_NO_ANSWER;
    int format = command_choice(&diff_command, "--format", format_name, formats);
    if (format < 0)
        return EXIT_NO_ANSWER;
    if (!options.revision)
        options.revision = g_strdup("HEAD");
    g_autoptr(GHashTable) renamed = g_hash_table_new(g_str_hash, g_str_equal);
    Run run = {&options, diff_report_new(options.arena, (DiffFormat)format), renamed};
    ExitCode code = records_visit(&options, paths, &visitor, &run);
    if (!options.since)
        return code;
    EACH (gone, options.since->gone) {
        if (g_hash_table_contains(renamed, gone->path))
            continue;
        g_autoptr(Arena) arena = arena_new();
        StudyDiff diff = diff_removed_study(arena, options.since, gone->path);
        diff_report_add(&run.report, &diff);
    }
    /* "Nothing changed" would be an answer. */
    if (code == EXIT_WELL || run.report.first->len || run.report.rest->len)
        output_result(diff_report_finish(&run.report, snapshot_commit(options.since->snapshot)));
    return code;
}

const Command diff_command = {"diff", "[PATH...]",
                              "Say which verdicts and figures changed since a commit", run_diff};

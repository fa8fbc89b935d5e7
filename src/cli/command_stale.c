#include "cli/output.h"
#include "cli/records.h"
#include "upkeep/staleness.h"

#include <string.h>

extern const Command stale_command;

typedef struct {
    const char *repository; /* --repo, or NULL for each record's own */
    gboolean allow_unknown;
    bool github;
    GString *rows; /* of the step summary */
    /* Neighbouring records share a repository, so the last one stays open. */
    Arena *history_arena;
    History *history;
    const char *history_folder;
} Run;

static History *history_for(Run *run, const Record *record) {
    const char *folder = run->repository ? run->repository : record->folder->project->root;
    if (g_strcmp0(folder, run->history_folder) != 0) {
        g_clear_pointer(&run->history_arena, arena_free);
        run->history_arena = arena_new();
        run->history_folder = arena_strdup(run->history_arena, folder);
        run->history = history_open(run->history_arena, folder, "name it with --repo DIR");
    }
    return run->history;
}

static ExitCode deliver_findings(Findings *findings, void *context) {
    return output_findings(findings, ((const Run *)context)->github);
}

static ExitCode deliver(Visit *visit, void *context) {
    Run *run = context;
    Record *record = visit->record;
    /* What is wrong with a valid record is for `check` to say. */
    if (!record->study) {
        deliver_findings(&record->findings, run);
        return EXIT_NO_ANSWER;
    }
    Staleness staleness = staleness_assess(record, history_for(run, record));
    if (run->github) {
        Findings findings = {.arena = record->arena};
        staleness_add_findings(&findings, &staleness,
                               run->allow_unknown ? LEVEL_WARNING : LEVEL_INVALID);
        output_findings(&findings, true);
        staleness_append_row(run->rows, &staleness);
    } else {
        GString *text = arena_string(record->arena);
        staleness_append_text(text, &staleness, output_has_colour(stdout));
        output_result(text);
    }
    if (staleness.unknown && !run->allow_unknown)
        return EXIT_NO_ANSWER;
    return staleness.changed ? EXIT_NO : EXIT_WELL;
}

static bool is_this_repository(const char *folder) {
    g_autoptr(Arena) arena = arena_new();
    return g_strcmp0(history_work_tree(history_open(arena, folder, "")),
                     history_work_tree(history_open(arena, ".", ""))) == 0;
}

static ExitCode run_stale(int argc, char **argv) {
    static const char *const formats[] = {"text", "github", NULL};
    static const Visitor visitor = {.deliver = deliver, .deliver_findings = deliver_findings};
    g_autofree char *repository = NULL;
    g_autofree char *format = NULL;
    g_autoptr(GString) rows = g_string_new(NULL);
    Run run = {.rows = rows};
    g_auto(RecordOptions) options;
    record_options_init(&options);
    options.about = ABOUT_SOURCES;
    const GOptionEntry flags[] = {
        {"repo", 0, 0, G_OPTION_ARG_FILENAME, &repository,
         "The clone that holds the source (default: the record's own)", "DIR"},
        {"allow-unknown", 0, 0, G_OPTION_ARG_NONE, &run.allow_unknown,
         "Report an unknown answer without failing", NULL},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, "text (default) or github", "FORMAT"},
        SINCE_FLAG(options),
        G_OPTION_ENTRY_NULL};
    Operands operands;
    if (!command_parse(&stale_command, argc, argv, flags, options.flags, &operands))
        return EXIT_NO_ANSWER;
    int choice = command_choice(&stale_command, "--format", format, formats);
    if (choice < 0)
        return EXIT_NO_ANSWER;
    if (repository && !g_file_test(repository, G_FILE_TEST_IS_DIR))
        return command_usage_error(&stale_command, "--repo %s is not a folder", repository);
    if (repository && options.revision && !is_this_repository(repository))
        return command_usage_error(
            &stale_command, "--since cannot tell what changed in another repository; leave it out");
    run.github = strcmp(formats[choice], "github") == 0;
    run.repository = repository;
    ExitCode code = records_visit(&options, operands, &visitor, &run);
    g_clear_pointer(&run.history_arena, arena_free);
    if (rows->len == 0)
        return code;
    ExitCode written =
        output_step_summary(g_string_append_c(g_string_prepend(rows, STALENESS_TABLE_HEAD), '\n'));
    return MAX(code, written);
}

const Command stale_command = {
    "stale", "[PATH...]", "Tell whether a study's source code has changed since it was measured",
    run_stale};

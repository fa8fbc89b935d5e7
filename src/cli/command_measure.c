#include "base/number.h"
#include "cli/measure_progress.h"
#include "cli/output.h"
#include "cli/records.h"
#include "report/wording/figures.h"

#include <glib-unix.h>
#include <signal.h>

extern const Command measure_command;

enum { SUMMARY_DIGITS = 4, MOST_STEPS_SHOWN = 20 };

static int interrupt;

static gboolean on_signal(void *number) {
    interrupt = GPOINTER_TO_INT(number);
    return G_SOURCE_CONTINUE;
}

static void catch_signals(void) {
    g_unix_signal_add(SIGINT, on_signal, GINT_TO_POINTER(SIGINT));
    g_unix_signal_add(SIGTERM, on_signal, GINT_TO_POINTER(SIGTERM));
    struct sigaction hangup;
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN) /* nohup */
        g_unix_signal_add(SIGHUP, on_signal, GINT_TO_POINTER(SIGHUP));
}

/* A shell stops its loop only if the program died of the signal. */
static void die_of_interrupt(void) {
    fflush(stdout);
    signal(interrupt, SIG_DFL);
    raise(interrupt);
}

static void describe_plan(GString *out, Arena *arena, const Plan *plan) {
    text_append_safe(g_string_append(out, "command: "), plan->command);
    text_append_safe(g_string_append(out, "\noutput: "), plan->output);
    g_string_append_printf(out, "\nhardware: %s\ntimeout: %s s a run\n", plan->hardware->name.id,
                           number_exact(plan->timeout).text);
    size_t steps = plan->warmup + plan->rounds;
    for (size_t step = 0; step < MIN(steps, MOST_STEPS_SHOWN); step++) {
        Words order = {.arena = arena};
        for (size_t position = 0; position < plan->subjects.count; position++)
            words_add(&order, subject_name(arena, plan->subjects.items +
                                                      plan_subject_at(plan, step, position)));
        size_t round = plan_round(plan, step);
        g_string_append_printf(out, "%s: %s\n",
                               round ? arena_printf(arena, "round %zu", round) : "warm-up",
                               words_join(&order, ", ", ", "));
    }
    if (steps > MOST_STEPS_SHOWN)
        g_string_append_printf(out, "and so on to round %zu\n", plan->rounds);
    g_string_append_printf(out, "%zu runs; none was started\n", steps * plan->subjects.count);
}

static const char *medians_text(Arena *arena, const Results *results, const SubjectResult *result) {
    Words medians = {.arena = arena};
    for (size_t i = 0; i < results->plan->probes.count; i++) {
        const Metric *metric = results->plan->probes.items[i].metric;
        double *values =
            arena_copy(arena, result->readings[i].items, results->rounds * sizeof *values);
        double median = samples_centre((Samples){values, results->rounds, false});
        NumberText figure = number_fixed(median, number_decimals_for(median, SUMMARY_DIGITS));
        const char *shown = figure_with_unit(arena, metric, arena_strdup(arena, figure.text));
        words_add(&medians, arena_concat(arena, metric->name.id, " ", shown, NULL));
    }
    return words_join(&medians, ", ", ", ");
}

/* Returns how many subjects failed. */
static size_t describe_results(GString *out, Arena *arena, const Results *results) {
    const Plan *plan = results->plan;
    size_t failures = 0;
    for (size_t i = 0; i < plan->subjects.count; i++) {
        const SubjectResult *result = &results->subjects[i];
        failures += result->failed != NULL;
        if (!result->failed && results->rounds == 0)
            continue;
        g_string_append_printf(out, "%s: %s", subject_name(arena, &plan->subjects.items[i]),
                               result->failed ? "failed, " : "");
        text_append_safe(out,
                         result->failed ? result->failed : medians_text(arena, results, result));
        g_string_append_c(out, '\n');
    }
    if (failures == 0 && results->rounds == 0) {
        g_string_append(out, "no round was finished\n");
        return 0;
    }
    text_append_safe(out, plan->output);
    g_string_append_printf(out, ": added job %s, with %zu of %zu rounds\n", results->job,
                           results->rounds, plan->rounds);
    return failures;
}

static ExitCode run_job(Arena *arena, const Plan *plan) {
    Findings findings = {.arena = arena};
    ProgressDisplay display;
    Results results;
    catch_signals();
    JobWatcher watcher = progress_start(&display, plan, &interrupt);
    JobEnding ending = job_run(&results, plan, &watcher, &findings);
    progress_stop(&display);
    ExitCode code = output_findings(&findings, false);
    GString *text = arena_string(arena);
    if (ending == JOB_UNSAVED) {
        output_error("the job is not saved; its rows follow on standard output");
        results_append_csv(text, &results);
    } else if (describe_results(text, arena, &results) > 0) {
        code = MAX(code, EXIT_NO);
    }
    output_result(text);
    if (ending == JOB_INTERRUPTED)
        die_of_interrupt();
    return code;
}

/* The record is not judged: a decision that the old results contradict must not stop a rerun. */
static const Plan *load_plan(const RecordOptions *options, const char *path, const char *hardware) {
    Findings findings = {.arena = options->arena};
    Workspace *workspace = workspace_new(options->root, options->policy, &findings);
    const Record *record = workspace ? record_load(options->arena, workspace, path) : NULL;
    const Plan *plan = record && record->study ? plan_new(record, hardware, &findings) : NULL;
    if (record && !record->study) {
        findings_append(&findings, &record->findings);
        if (record->folder)
            findings_append(&findings, &record->folder->project->findings);
    }
    output_findings(&findings, false);
    return plan;
}

static ExitCode run(int argc, char **argv) {
    g_auto(RecordOptions) options;
    record_options_init(&options);
    g_autofree char *hardware = NULL;
    gboolean dry_run = FALSE;
    const GOptionEntry flags[] = {
        {"hardware", 0, 0, G_OPTION_ARG_FILENAME, &hardware,
         "Which of the record's hardware is measured", "ID"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &dry_run, "Print the plan, and run nothing", NULL},
        G_OPTION_ENTRY_NULL};
    Operands paths;
    if (!command_parse(&measure_command, argc, argv, flags, options.flags, &paths))
        return EXIT_NO_ANSWER;
    if (paths.count != 1 || g_file_test(paths.items[0], G_FILE_TEST_IS_DIR))
        return command_usage_error(&measure_command, "name one record");
    const Plan *plan = load_plan(&options, paths.items[0], hardware);
    if (!plan)
        return EXIT_NO_ANSWER;
    if (!dry_run)
        return run_job(options.arena, plan);
    GString *text = arena_string(options.arena);
    describe_plan(text, options.arena, plan);
    output_result(text);
    return EXIT_WELL;
}

const Command measure_command = {
    "measure", "RECORD", "Run the record's benchmark, interleaved, and save its samples", run};

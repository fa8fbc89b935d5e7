#include "base/number.h"
#include "cli/output.h"
#include "cli/records.h"
#include "measure/job.h"
#include "report/wording/figures.h"

#include <glib-unix.h>
#include <math.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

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

/* A shell loop that runs us stops on Ctrl-C only if we die of the signal. */
static void die_of_interrupt(void) {
    fflush(stdout);
    signal(interrupt, SIG_DFL);
    raise(interrupt);
}

/* Progress on stderr: one live line on a terminal, else one line a round. */
typedef struct {
    const Plan *plan;
    bool on_terminal;
    bool drawn;          /* the live line is on the screen */
    bool line_is_shared; /* the command's stderr stopped in the middle of a line */
    Progress progress;
    gint64 since; /* the start of that run */
    guint ticker;
} ProgressDisplay;

static void erase(ProgressDisplay *display) {
    if (display->drawn)
        fputs("\r\033[K", stderr);
    display->drawn = false;
}

static void start_line(ProgressDisplay *display) {
    erase(display);
    if (display->line_is_shared)
        fputc('\n', stderr);
    display->line_is_shared = false;
}

static const char *step_text(Arena *arena, const Plan *plan, size_t step) {
    if (step < plan->warmup)
        return arena_printf(arena, "warm-up %zu of %zu", step + 1, plan->warmup);
    return arena_printf(arena, "round %zu of %zu", plan_round(plan, step), plan->rounds);
}

static const char *time_left_text(Arena *arena, const ProgressDisplay *display) {
    double passed = (double)(g_get_monotonic_time() - display->since) / G_USEC_PER_SEC;
    if (isnan(display->progress.seconds_left))
        return "";
    double seconds = fmax(1, ceil(display->progress.seconds_left - passed));
    if (seconds < 100)
        return arena_printf(arena, ", about %.0f s left", seconds);
    double minutes = round(seconds / 60);
    if (minutes < 100)
        return arena_printf(arena, ", about %.0f min left", minutes);
    return arena_printf(arena, ", about %.0f h %.0f min left", floor(minutes / 60),
                        fmod(minutes, 60));
}

static gboolean draw(void *context) {
    ProgressDisplay *display = context;
    if (display->line_is_shared || !display->progress.subject)
        return G_SOURCE_CONTINUE;
    g_autoptr(Arena) arena = arena_new();
    const char *line = arena_concat(arena, step_text(arena, display->plan, display->progress.step),
                                    time_left_text(arena, display), ": ",
                                    subject_name(arena, display->progress.subject), NULL);
    /* Cut the line to the terminal's width: one that wraps cannot be erased. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", (window.ws_col ? window.ws_col : 80) - 1, line);
    display->drawn = true;
    return G_SOURCE_CONTINUE;
}

static void on_start(const Progress *progress, void *context) {
    ProgressDisplay *display = context;
    bool new_step = !display->progress.subject || display->progress.step != progress->step;
    display->progress = *progress;
    display->since = g_get_monotonic_time();
    if (display->line_is_shared)
        start_line(display);
    if (display->on_terminal) {
        draw(display);
    } else if (new_step) {
        g_autoptr(Arena) arena = arena_new();
        fprintf(stderr, "%s\n", step_text(arena, display->plan, progress->step));
    }
}

static void on_stderr(const char *bytes, size_t length, void *context) {
    ProgressDisplay *display = context;
    erase(display);
    fwrite(bytes, 1, length, stderr);
    display->line_is_shared = bytes[length - 1] != '\n';
}

static void on_failure(const Subject *subject, const char *cause, void *context) {
    g_autoptr(Arena) arena = arena_new();
    start_line(context);
    fprintf(stderr, "%s failed: %s\n", subject_name(arena, subject), cause);
}

static JobWatcher progress_start(ProgressDisplay *display, const Plan *plan) {
    bool on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    *display = (ProgressDisplay){.plan = plan, .on_terminal = on_terminal};
    if (on_terminal)
        display->ticker = g_timeout_add_seconds(1, draw, display);
    return (JobWatcher){{&interrupt, on_stderr, display}, on_start, on_failure};
}

static void progress_stop(ProgressDisplay *display) {
    start_line(display);
    if (display->ticker)
        g_source_remove(display->ticker);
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
        double median = samples_centre(&(FileValues){.values = values, .count = results->rounds});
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
    JobWatcher watcher = progress_start(&display, plan);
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

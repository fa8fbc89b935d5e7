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

enum { SUMMARY_DIGITS = 4, MOST_STEPS_SHOWN = 20, MOST_ROUNDS = 1000000000 };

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

static const char *step_text(Arena *arena, const Progress *progress) {
    const Stage *stage = progress->stage;
    if (stage->kind != STAGE_ROUNDS)
        return stage->kind == STAGE_BUILD ? "building" : "evaluating";
    if (progress->step < stage->warmup)
        return arena_printf(arena, "warm-up %zu of %zu", progress->step + 1, stage->warmup);
    return arena_printf(arena, "round %zu of %zu", stage_round(stage, progress->step),
                        stage->rounds);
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
    const char *line =
        arena_concat(arena, step_text(arena, &display->progress), time_left_text(arena, display),
                     ": ", subject_name(arena, display->progress.subject), NULL);
    /* Cut the line to the terminal's width: one that wraps cannot be erased. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", (window.ws_col ? window.ws_col : 80) - 1, line);
    display->drawn = true;
    return G_SOURCE_CONTINUE;
}

static void on_start(const Progress *progress, void *context) {
    ProgressDisplay *display = context;
    bool new_step =
        display->progress.stage != progress->stage || display->progress.step != progress->step;
    display->progress = *progress;
    display->since = g_get_monotonic_time();
    if (display->line_is_shared)
        start_line(display);
    g_autoptr(Arena) arena = arena_new();
    if (display->on_terminal)
        draw(display);
    else if (progress->stage->kind != STAGE_ROUNDS)
        fprintf(stderr, "%s %s\n", step_text(arena, progress),
                subject_name(arena, progress->subject));
    else if (new_step)
        fprintf(stderr, "%s\n", step_text(arena, progress));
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
    fprintf(stderr, "%s failed: %s\n",
            subject->build ? subject->variant->name.id : subject_name(arena, subject), cause);
}

static JobWatcher progress_start(ProgressDisplay *display) {
    bool on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    *display = (ProgressDisplay){.on_terminal = on_terminal};
    if (on_terminal)
        display->ticker = g_timeout_add_seconds(1, draw, display);
    return (JobWatcher){{&interrupt, on_stderr, display}, on_start, on_failure};
}

static void progress_stop(ProgressDisplay *display) {
    start_line(display);
    if (display->ticker)
        g_source_remove(display->ticker);
}

static void describe_order(GString *out, Arena *arena, const Stage *stage) {
    size_t steps = stage->warmup + stage->rounds;
    for (size_t step = 0; step < MIN(steps, MOST_STEPS_SHOWN); step++) {
        Words order = {.arena = arena};
        for (size_t position = 0; position < stage->subjects.count; position++)
            words_add(&order, subject_name(arena, stage->subjects.items +
                                                      stage_subject_at(stage, step, position)));
        size_t round = stage_round(stage, step);
        const char *label = stage->kind != STAGE_ROUNDS
                                ? step_text(arena, &(Progress){.stage = stage})
                            : round ? arena_printf(arena, "round %zu", round)
                                    : "warm-up";
        g_string_append_printf(out, "%s: %s\n", label, words_join(&order, ", ", ", "));
    }
    if (steps > MOST_STEPS_SHOWN)
        g_string_append_printf(out, "and so on to round %zu\n", stage->rounds);
}

static void describe_plan(GString *out, Arena *arena, const Plan *plan) {
    static const char *const labels[] = {[STAGE_BUILD] = "build: ",
                                         [STAGE_ROUNDS] = "command: ",
                                         [STAGE_EVALUATION] = "evaluation: "};
    EACH (stage, plan->stages) {
        text_append_safe(g_string_append(out, labels[stage->kind]), stage->command->text);
        if (stage->output)
            text_append_safe(g_string_append(out, "\noutput: "), stage->output);
        g_string_append_c(out, '\n');
    }
    g_string_append_printf(out, "hardware: %s\ntimeout: %s s a run\n", plan->hardware->name.id,
                           number_exact(plan->timeout).text);
    size_t runs = 0;
    EACH (stage, plan->stages) {
        describe_order(out, arena, stage);
        runs += (stage->warmup + stage->rounds) * stage->subjects.count;
    }
    if (plan->replace)
        g_string_append_printf(out, "then: retire the earlier jobs on %s\n",
                               plan->hardware->name.id);
    g_string_append_printf(out, "%zu runs; none was started\n", runs);
}

static const char *figures_text(Arena *arena, const Stage *stage, const SubjectResult *result) {
    Words figures = {.arena = arena};
    for (size_t i = 0; i < stage->probes.count; i++) {
        const Metric *metric = stage->probes.items[i].metric;
        const Readings *readings = &result->readings[i];
        double median =
            samples_centre(&(FileValues){.values = readings->values.items, .count = result->runs});
        NumberText figure = number_fixed(median, number_decimals_for(median, SUMMARY_DIGITS));
        const char *shown = readings->text
                                ? text_excerpt(arena, readings->text)
                                : figure_with_unit(arena, metric, arena_strdup(arena, figure.text));
        words_add(&figures, arena_concat(arena, metric->name.id, " ", shown, NULL));
    }
    return words_join(&figures, ", ", ", ");
}

static void describe_results(GString *out, Arena *arena, const Results *results) {
    const Stage *stage = results->stage;
    size_t rows = 0, kept = 0;
    for (size_t i = 0; i < stage->subjects.count; i++) {
        const SubjectResult *result = &results->subjects[i];
        if (!result->failed && result->runs == 0)
            continue;
        rows++;
        kept += result->outputs_written;
        g_string_append_printf(out, "%s: %s", subject_name(arena, &stage->subjects.items[i]),
                               result->failed ? "failed, " : "");
        text_append_safe(out, result->failed ? result->failed : figures_text(arena, stage, result));
        g_string_append_c(out, '\n');
    }
    bool in_rounds = stage->kind == STAGE_ROUNDS;
    if (rows == 0) {
        g_string_append_printf(out, "no %s was finished\n", in_rounds ? "round" : "evaluation");
        return;
    }
    text_append_safe(out, stage->output);
    g_string_append_printf(out, ": added job %s, with %zu of %zu %s\n", results->job,
                           in_rounds ? results->rounds : rows,
                           in_rounds ? stage->rounds : stage->subjects.count,
                           in_rounds ? "rounds" : "rows");
    if (kept > 0) {
        text_append_safe(out, readings_folder(arena, results, results->plan->folder->current));
        g_string_append(out, ": the output that those rows name; commit it with them\n");
    }
}

static void describe_other_jobs(GString *out, const Results *results, JobEnding ending) {
    size_t count = results->other_jobs;
    if (count == 0 || (!results->plan->replace && !results_have_rows(results)))
        return;
    text_append_safe(out, results->stage->output);
    g_string_append_printf(out, ": %zu earlier job%s on %s %s %s\n", count, count == 1 ? "" : "s",
                           results->plan->hardware->name.id, count == 1 ? "is" : "are",
                           !results->plan->replace  ? "still in use; --replace retires earlier jobs"
                           : ending == JOB_FINISHED ? "now retired"
                                                    : "not retired, since this job did not finish");
}

static ExitCode run_job(Arena *arena, const Plan *plan) {
    Findings findings = {.arena = arena};
    ProgressDisplay display;
    catch_signals();
    JobWatcher watcher = progress_start(&display);
    JobOutcome outcome = job_run(plan, &watcher, &findings);
    progress_stop(&display);
    ExitCode code = output_findings(&findings, false);
    GString *text = arena_string(arena);
    if (outcome.ending == JOB_UNSAVED)
        output_error("the job is not saved; its rows follow on standard output");
    if (outcome.ending == JOB_INTERRUPTED)
        fprintf(stderr, "interrupted while %s %s\n",
                outcome.next.stage->kind == STAGE_ROUNDS
                    ? arena_printf(arena, "in %s, at", step_text(arena, &outcome.next))
                    : step_text(arena, &outcome.next),
                subject_name(arena, outcome.next.subject));
    EACH (results, outcome.results) {
        for (size_t i = 0; i < results->stage->subjects.count; i++)
            code = results->subjects[i].failed ? MAX(code, EXIT_NO) : code;
        if (results->stage->output && outcome.ending == JOB_UNSAVED) {
            results_append_csv(text, results);
        } else if (results->stage->output) {
            describe_results(text, arena, results);
            describe_other_jobs(text, results, outcome.ending);
        }
    }
    output_result(text);
    if (outcome.ending == JOB_INTERRUPTED)
        die_of_interrupt();
    return code;
}

/* The record is not judged: a decision that the old results contradict must not stop a rerun. */
static const Plan *load_plan(const RecordOptions *options, const char *path, PlanOptions wanted) {
    Findings findings = {.arena = options->arena};
    Workspace *workspace = workspace_new(options->root, options->policy, &findings);
    const Record *record = workspace ? record_load(options->arena, workspace, path) : NULL;
    const Plan *plan = record && record->study ? plan_new(record, wanted, &findings) : NULL;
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
    g_autofree char *hardware = NULL, *rounds = NULL;
    gboolean dry_run = FALSE, replace = FALSE;
    const GOptionEntry flags[] = {
        {"hardware", 0, 0, G_OPTION_ARG_FILENAME, &hardware,
         "Which of the record's hardware is measured", "ID"},
        {"rounds", 0, 0, G_OPTION_ARG_FILENAME, &rounds, "Timed rounds, in place of the record's",
         "N"},
        {"replace", 0, 0, G_OPTION_ARG_NONE, &replace,
         "Retire this hardware's earlier jobs once this one has finished", NULL},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &dry_run, "Print the plan, and run nothing", NULL},
        G_OPTION_ENTRY_NULL};
    Operands paths;
    if (!command_parse(&measure_command, argc, argv, flags, options.flags, &paths))
        return EXIT_NO_ANSWER;
    if (paths.count != 1 || g_file_test(paths.items[0], G_FILE_TEST_IS_DIR))
        return command_usage_error(&measure_command, "name one record");
    guint64 count = 0;
    if (rounds && !g_ascii_string_to_unsigned(rounds, 10, 1, MOST_ROUNDS, &count, NULL))
        return command_usage_error(&measure_command,
                                   "--rounds takes a whole number from 1 to 1000000000");
    const Plan *plan = load_plan(&options, paths.items[0], (PlanOptions){hardware, count, replace});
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
    "measure", "RECORD", "Build, time and evaluate the record's variants, and save the results",
    run};

/* `measure`: its options, its progress and its summary. */
#include "base/number.h"
#include "cli/output.h"
#include "cli/records.h"
#include "measure/measure.h"
#include "report/wording/figures.h"

#include <glib-unix.h>
#include <math.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

extern const Command measure_command;

enum { SUMMARY_DIGITS = 4, MOST_STEPS_SHOWN = 20, MOST_ROUNDS = 1000000000 };
enum { LOG_LINES_SHOWN = 15, LOG_BYTES_SHOWN = 4000 };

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
    JobProgress progress;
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

static const char *step_text(Arena *arena, const Stage *stage, size_t step) {
    if (stage->is_listed)
        return arena_printf(arena, "evaluating [%s]", stage->probes.items->metric->name.id);
    if (stage->kind != STAGE_ROUNDS)
        return stage->kind == STAGE_BUILD ? "building" : "evaluating";
    if (step < stage->warmup)
        return arena_printf(arena, "warm-up %zu of %zu", step + 1, stage->warmup);
    return arena_printf(arena, "round %zu of %zu", stage_round(stage, step), stage->rounds);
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
    Turn turn = display->progress.turn;
    if (display->line_is_shared || !turn.subject)
        return G_SOURCE_CONTINUE;
    g_autoptr(Arena) arena = arena_new();
    const char *line =
        arena_concat(arena, step_text(arena, turn.stage, turn.step), time_left_text(arena, display),
                     ": ", subject_name(arena, turn.subject), NULL);
    /* Cut the line to the terminal's width: one that wraps cannot be erased. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", (window.ws_col ? window.ws_col : 80) - 1, line);
    display->drawn = true;
    return G_SOURCE_CONTINUE;
}

static void on_start(const JobProgress *progress, void *context) {
    ProgressDisplay *display = context;
    Turn turn = progress->turn, last = display->progress.turn;
    display->progress = *progress;
    display->since = g_get_monotonic_time();
    if (display->line_is_shared)
        start_line(display);
    g_autoptr(Arena) arena = arena_new();
    if (display->on_terminal)
        draw(display);
    else if (turn.stage->kind != STAGE_ROUNDS)
        fprintf(stderr, "%s %s\n", step_text(arena, turn.stage, 0),
                subject_name(arena, turn.subject));
    else if (turn.stage != last.stage || turn.step != last.step)
        fprintf(stderr, "%s\n", step_text(arena, turn.stage, turn.step));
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

/* At most the last `most` lines of the text, each after the label. */
static void append_lines(GString *out, const char *label, const char *text, size_t most) {
    g_autofree char *trimmed = g_strchomp(g_strdup(text));
    g_auto(GStrv) lines = g_strsplit(trimmed, "\n", -1);
    size_t count = g_strv_length(lines);
    for (size_t i = count - MIN(count, most); i < count; i++) {
        text_append_safe(g_string_append(out, label), g_strchomp(lines[i]));
        g_string_append_c(out, '\n');
    }
}

static void on_log(const char *path, void *context) {
    g_autofree char *log = NULL;
    size_t length = 0;
    if (!g_file_get_contents(path, &log, &length, NULL) || length == 0)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    append_lines(text, "this is the end of its output, which is kept in ", path, SIZE_MAX);
    append_lines(text, "  | ", log + length - MIN(length, LOG_BYTES_SHOWN), LOG_LINES_SHOWN);
    start_line(context);
    fputs(text->str, stderr);
}

static JobWatcher progress_start(ProgressDisplay *display) {
    bool on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    *display = (ProgressDisplay){.on_terminal = on_terminal};
    if (on_terminal)
        display->ticker = g_timeout_add_seconds(1, draw, display);
    return (JobWatcher){{&interrupt, on_stderr, display}, on_start, on_failure, on_log};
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
        const char *label = stage->kind != STAGE_ROUNDS ? step_text(arena, stage, 0)
                            : round                     ? arena_printf(arena, "round %zu", round)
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
        append_lines(out, labels[stage->kind], stage->command->text, SIZE_MAX);
        if (stage->output)
            append_lines(out, "output: ", stage->output, SIZE_MAX);
    }
    g_string_append_printf(out, "hardware: %s\ntimeout: %s s a run\n", plan->hardware->name.id,
                           number_exact(plan->timeout).text);
    size_t runs = 0;
    EACH (stage, plan->stages) {
        describe_order(out, arena, stage);
        runs += (stage->warmup + stage->rounds) * stage->subjects.count;
    }
    if (plan->options.replace)
        g_string_append_printf(out, "then: retire what this replaces on %s\n",
                               plan->hardware->name.id);
    if (plan->options.resume)
        g_string_append_printf(out, "skipped: what job %s has finished of these\n", plan->job);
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
    if (rows == 0 || results->plan->options.smoke)
        return;
    text_append_safe(out, stage->output);
    g_string_append_printf(
        out, ": job %s has %zu of %zu %s\n", results->plan->job, in_rounds ? results->rounds : rows,
        in_rounds ? stage->rounds : stage->subjects.count, in_rounds ? "rounds" : "rows");
    if (kept > 0) {
        text_append_safe(out, readings_folder(arena, results, results->plan->folder->current));
        g_string_append(out, ": the output that those rows name; commit it with them\n");
    }
}

static void describe_earlier_rows(GString *out, const Results *results, JobEnding ending) {
    const Plan *plan = results->plan;
    if (results->rows_left + results->rows_retired == 0)
        return;
    text_append_safe(out, results->stage->output);
    g_string_append_printf(out, ": earlier rows on %s: %zu retired, %zu still in use%s\n",
                           plan->hardware->name.id, results->rows_retired, results->rows_left,
                           !plan->options.replace   ? "; --resume --replace retires those replaced"
                           : ending != JOB_FINISHED ? ", until this job has finished"
                                                    : "");
}

static ExitCode run_job(Arena *arena, const Plan *plan) {
    Findings findings = {.arena = arena};
    ProgressDisplay display;
    catch_signals();
    JobWatcher watcher = progress_start(&display);
    JobOutcome outcome = job_run(plan, &watcher, &findings);
    progress_stop(&display);
    ExitCode code = output_findings(&findings, false);
    if (results_have_failure(outcome.results))
        code = MAX(code, EXIT_NO);
    GString *text = arena_string(arena);
    if (outcome.ending == JOB_UNSAVED)
        output_error("the job is not saved in full; its rows follow on standard output");
    if (outcome.stop)
        fprintf(stderr, "%s\n", outcome.stop);
    EACH (results, outcome.results)
        if (results->stage->output && outcome.ending == JOB_UNSAVED) {
            results_append_csv(text, results, outcome.stop);
        } else if (results->stage->output) {
            describe_results(text, arena, results);
            describe_earlier_rows(text, results, outcome.ending);
        }
    if (plan->options.smoke)
        g_string_append(text, "no row was stored\n");
    else if (outcome.ending != JOB_FINISHED || code != EXIT_WELL)
        fputs("measure --resume runs what failed or is missing\n", stderr);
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
    g_autofree char *hardware = NULL, *rounds = NULL, *only = NULL;
    g_auto(GStrv) variants = NULL;
    gboolean dry_run = FALSE, replace = FALSE, resume = FALSE, smoke = FALSE;
    const GOptionEntry flags[] = {
        {"hardware", 0, 0, G_OPTION_ARG_FILENAME, &hardware,
         "Which of the record's hardware is measured", "ID"},
        {"rounds", 0, 0, G_OPTION_ARG_FILENAME, &rounds, "Timed rounds, in place of the record's",
         "N"},
        {"smoke", 0, 0, G_OPTION_ARG_NONE, &smoke,
         "Run each command once for the baseline and one candidate, and store no row", NULL},
        {"resume", 0, 0, G_OPTION_ARG_NONE, &resume,
         "Go on with the last job, and run only what failed or is missing", NULL},
        {"only", 0, 0, G_OPTION_ARG_FILENAME, &only,
         "Run speed or quality alone, on the builds that are there", "STEP"},
        {"variant", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &variants,
         "Only this candidate, and what it needs; may be repeated", "ID"},
        {"replace", 0, 0, G_OPTION_ARG_NONE, &replace,
         "Once the job has finished, retire the figures that it replaces", NULL},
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
    static const char *const steps[] = {"speed", "quality", NULL};
    int step = command_choice(&measure_command, "--only", only, steps);
    if (step < 0)
        return EXIT_NO_ANSWER;
    if (smoke && (resume || replace))
        return command_usage_error(&measure_command,
                                   "--smoke stores no row, so it cannot resume or replace");
    PlanOptions wanted = {hardware, count,         only ? steps[step] : NULL, variants, replace,
                          resume,   .smoke = smoke};
    const Plan *plan = load_plan(&options, paths.items[0], wanted);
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

/* `measure`: its options, its progress and its summary. */
#include "base/number.h"
#include "cli/output.h"
#include "cli/records.h"
#include "measure/measure.h"
#include "report/wording/wording.h"

#include <glib-unix.h>
#include <signal.h>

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

/* The command's standard error stopped in the middle of a line. */
static bool is_in_line;

static void on_stderr(const char *bytes, size_t length) {
    fwrite(bytes, 1, length, stderr);
    is_in_line = bytes[length - 1] != '\n';
}

/* Standard error, at the start of a line. */
static FILE *progress(void) {
    if (is_in_line)
        on_stderr("\n", 1);
    return stderr;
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

/* One line for each build, round and evaluation. The one before tells how long the rest take. */
static void on_start(Turn turn) {
    static Turn last;
    static gint64 since;
    const Stage *stage = turn.stage;
    bool in_rounds = stage->kind == STAGE_ROUNDS;
    if (in_rounds && stage == last.stage && turn.step == last.step)
        return;
    size_t left = in_rounds
                      ? stage->warmup + stage->rounds - turn.step
                      : stage->subjects.count - (size_t)(turn.subject - stage->subjects.items);
    double minutes = (double)left * (double)(g_get_monotonic_time() - since) / G_TIME_SPAN_MINUTE;
    g_autoptr(Arena) arena = arena_new();
    fputs(step_text(arena, stage, turn.step), progress());
    if (!in_rounds)
        fprintf(stderr, " %s", subject_name(arena, turn.subject));
    if (stage == last.stage && minutes >= 1)
        fprintf(stderr, ", about %.0f min left", minutes);
    fputc('\n', stderr);
    last = turn;
    since = g_get_monotonic_time();
}

static void on_failure(const Subject *subject) {
    g_autoptr(Arena) arena = arena_new();
    fprintf(progress(), "%s failed: %s\n",
            subject->build ? subject->variant->name.id : subject_name(arena, subject),
            subject->failed);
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

static void on_log(const char *path) {
    g_autofree char *log = NULL;
    size_t length = 0;
    if (!g_file_get_contents(path, &log, &length, NULL) || length == 0)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    append_lines(text, "this is the end of its output, which is kept in ", path, SIZE_MAX);
    append_lines(text, "  | ", log + length - MIN(length, LOG_BYTES_SHOWN), LOG_LINES_SHOWN);
    fputs(text->str, progress());
}

static void describe_order(GString *out, Arena *arena, Stage *stage) {
    size_t steps = stage->warmup + stage->rounds;
    for (size_t step = 0; step < MIN(steps, MOST_STEPS_SHOWN); step++) {
        Words order = {.arena = arena};
        for (size_t position = 0; position < stage->subjects.count; position++)
            words_add(&order, subject_name(arena, stage_turn(stage, step, position).subject));
        g_string_append_printf(out, "%s: %s\n", step_text(arena, stage, step),
                               words_join(&order, ", ", ", "));
    }
    if (steps > MOST_STEPS_SHOWN)
        g_string_append_printf(out, "and so on to round %zu\n", stage->rounds);
}

static ExitCode print_plan(const Job *job) {
    static const char *const labels[] = {[STAGE_BUILD] = "build: ",
                                         [STAGE_ROUNDS] = "command: ",
                                         [STAGE_EVALUATION] = "evaluation: "};
    GString *out = arena_string(job->arena);
    EACH (stage, job->stages) {
        append_lines(out, labels[stage->kind], stage->command->text, SIZE_MAX);
        if (stage->output)
            append_lines(out, "output: ", stage->output, SIZE_MAX);
    }
    g_string_append_printf(out, "hardware: %s\ntimeout: %s s a run\n", job->hardware->name.id,
                           number_exact(job->timeout).text);
    size_t runs = 0;
    EACH (stage, job->stages) {
        describe_order(out, job->arena, stage);
        runs += (stage->warmup + stage->rounds) * stage->subjects.count;
    }
    if (job->options.replace)
        g_string_append_printf(out, "then: retire what this replaces on %s\n",
                               job->hardware->name.id);
    if (job->options.resume)
        g_string_append_printf(out, "skipped: what job %s has finished of these\n", job->name);
    g_string_append_printf(out, "%zu runs; none was started\n", runs);
    output_result(out);
    return EXIT_WELL;
}

static const char *figures_text(Arena *arena, const Stage *stage, const Subject *subject) {
    Words figures = {.arena = arena};
    for (size_t i = 0; i < stage->probes.count; i++) {
        const Metric *metric = stage->probes.items[i].metric;
        const Readings *readings = &subject->readings[i];
        double median =
            samples_centre(&(FileValues){.values = readings->values.items, .count = subject->runs});
        NumberText figure = number_fixed(median, number_decimals_for(median, SUMMARY_DIGITS));
        const char *shown = readings->text
                                ? text_excerpt(arena, readings->text)
                                : figure_with_unit(arena, metric, arena_strdup(arena, figure.text));
        words_add(&figures, arena_concat(arena, metric->name.id, " ", shown, NULL));
    }
    return words_join(&figures, ", ", ", ");
}

static void describe_results(GString *out, const Job *job, const Stage *stage) {
    Arena *arena = job->arena;
    size_t rows = 0, kept = 0;
    EACH (subject, stage->subjects) {
        if (!subject->failed && subject->runs == 0)
            continue;
        rows++;
        kept += subject->outputs_written;
        g_string_append_printf(out, "%s: %s", subject_name(arena, subject),
                               subject->failed ? "failed, " : "");
        text_append_safe(out,
                         subject->failed ? subject->failed : figures_text(arena, stage, subject));
        g_string_append_c(out, '\n');
    }
    bool in_rounds = stage->kind == STAGE_ROUNDS;
    if (rows == 0 || job->options.smoke)
        return;
    text_append_safe(out, stage->output);
    g_string_append_printf(
        out, ": job %s has %zu of %zu %s\n", job->name, in_rounds ? stage->rounds_done : rows,
        in_rounds ? stage->rounds : stage->subjects.count, in_rounds ? "rounds" : "rows");
    if (kept > 0) {
        text_append_safe(out, readings_folder(arena, job, stage, job->folder->current));
        g_string_append(out, ": the output that those rows name; commit it with them\n");
    }
}

static void describe_earlier_rows(GString *out, const Job *job, const Stage *stage) {
    if (stage->rows_left + stage->rows_retired == 0)
        return;
    text_append_safe(out, stage->output);
    g_string_append_printf(out, ": earlier rows on %s: %zu retired, %zu still in use%s\n",
                           job->hardware->name.id, stage->rows_retired, stage->rows_left,
                           !job->options.replace ? "; --resume --replace retires those replaced"
                           : job->stop           ? ", until this job has finished"
                                                 : "");
}

static ExitCode run_job(Job *job) {
    static const Watcher watcher = {&interrupt, on_start, on_stderr, on_failure, on_log};
    catch_signals();
    *job->findings = (Findings){.arena = job->arena}; /* those of the plan have been printed */
    JobEnding ending = job_run(job, &watcher);
    progress();
    ExitCode code = output_findings(job->findings, false);
    code = MAX(code, job->has_failure ? EXIT_NO : EXIT_WELL);
    GString *text = arena_string(job->arena);
    if (ending == JOB_UNSAVED)
        output_error("the job is not saved in full; its rows follow on standard output");
    if (job->stop)
        fprintf(stderr, "%s\n", job->stop);
    EACH (stage, job->stages)
        if (stage->output && ending == JOB_UNSAVED) {
            rows_append_csv(text, job, stage);
        } else if (stage->output) {
            describe_results(text, job, stage);
            describe_earlier_rows(text, job, stage);
        }
    if (job->options.smoke)
        g_string_append(text, "no row was stored\n");
    else if (ending != JOB_FINISHED || code != EXIT_WELL)
        fputs("measure --resume runs what failed or is missing\n", stderr);
    output_result(text);
    if (ending == JOB_INTERRUPTED)
        die_of_interrupt();
    return code;
}

/* The record is not judged: a decision that the old results contradict must not stop a rerun. */
static ExitCode measure(const RecordOptions *options, const char *path, JobOptions wanted,
                        bool dry_run) {
    Findings findings = {.arena = options->arena};
    Workspace *workspace = workspace_new(options->root, options->policy, &findings);
    const Record *record = workspace ? record_load(options->arena, workspace, path) : NULL;
    Job *job = record && record->study ? job_plan(record, wanted, &findings) : NULL;
    if (record && !record->study) {
        findings_append(&findings, &record->findings);
        if (record->folder)
            findings_append(&findings, &record->folder->project->findings);
    }
    output_findings(&findings, false);
    return !job ? EXIT_NO_ANSWER : dry_run ? print_plan(job) : run_job(job);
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
    JobOptions wanted = {hardware, count,         only ? steps[step] : NULL, variants, replace,
                         resume,   .smoke = smoke};
    return measure(&options, paths.items[0], wanted, dry_run);
}

const Command measure_command = {
    "measure", "RECORD", "Build, time and evaluate the record's variants, and save the results",
    run};

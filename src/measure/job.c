/* Runs a plan. A job that is resumed takes each finished run from the journal instead. */
#include "measure/private.h"

#include <math.h>

typedef struct {
    const Plan *plan;
    const JobWatcher *watcher;
    Findings *findings;
    AllResults all;
    Turn turn;  /* the latest */
    bool dirty; /* something has been run since the last save */
} Job;

static SubjectResult *result_of(const Results *results, const Subject *subject) {
    return &results->subjects[subject - results->stage->subjects.items];
}

static Turn turn_at(const Stage *stage, size_t step, size_t position) {
    return (Turn){stage, &stage->subjects.items[stage_subject_at(stage, step, position)], step};
}

static bool is_due(const Results *results, Turn turn) {
    const SubjectResult *result = result_of(results, turn.subject);
    return !result->failed && (turn.stage->kind == STAGE_ROUNDS || result->runs == 0);
}

static double seconds_left(const Results *results, size_t step, size_t position) {
    const Stage *stage = results->stage;
    double known = 0, sum = 0, left = 0;
    for (size_t i = 0; i < stage->subjects.count; i++) {
        known += results->subjects[i].last_seconds > 0;
        sum += results->subjects[i].last_seconds;
    }
    for (size_t at = 0; at < stage->subjects.count && known > 0; at++) {
        Turn turn = turn_at(stage, step, at);
        double last = result_of(results, turn.subject)->last_seconds;
        size_t runs = stage->warmup + stage->rounds - step - (at < position);
        if (is_due(results, turn))
            left += (double)runs * (last > 0 ? last : sum / known);
    }
    return known > 0 ? left : NAN;
}

static char **environment_for(Arena *arena, const Plan *plan, const Subject *subject,
                              size_t round) {
    const char *const settings[][2] = {
        {"STUDYGATE_VARIANT", subject->variant->name.id},
        {"STUDYGATE_WORKLOAD", subject->workload ? subject->workload->name.id : ""},
        {"STUDYGATE_HARDWARE", plan->hardware->name.id},
        {"STUDYGATE_BUILD", arena_printf(arena, "%zu", MAX(subject->build, 1))},
        {"STUDYGATE_ROUND", subject->build ? "" : arena_printf(arena, "%zu", round)}};
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
    return arena_adopt(arena, environment, (GDestroyNotify)g_strfreev);
}

static JobEnding save(Job *job, const char *unfinished) {
    job->dirty = false;
    return job->plan->options.smoke || results_save(job->all, unfinished, job->findings)
               ? JOB_FINISHED
               : JOB_UNSAVED;
}

static JobEnding save_progress(Job *job) {
    return job->dirty ? save(job, "it was killed, or is still running") : JOB_FINISHED;
}

/* Fails the variant's runs that need that build, or with build 0 all of them. Returns how many. */
static size_t fail_later_runs(const Job *job, const Variant *variant, size_t build,
                              const char *failed) {
    size_t count = 0;
    EACH (results, job->all)
        for (size_t i = 0; results->stage->output && i < results->stage->subjects.count; i++) {
            const Subject *subject = &results->stage->subjects.items[i];
            if (subject->variant != variant || (build && MAX(subject->build, 1) != build))
                continue;
            count++;
            if (!results->subjects[i].failed)
                results->subjects[i].failed = failed;
        }
    return count;
}

static const char *turn_text(Arena *arena, Turn turn) {
    size_t round = stage_round(turn.stage, turn.step);
    if (turn.stage->kind == STAGE_ROUNDS)
        return round ? arena_printf(arena, "round %zu", round) : "warm-up";
    return arena_printf(arena, "%sbuild %zu",
                        turn.stage->kind == STAGE_BUILD ? "" : "the evaluation of ",
                        turn.subject->build);
}

/* `output` is NULL where the command wrote the log itself. */
static void show_log(const Job *job, const GString *output) {
    const char *path = journal_log_path(job->findings->arena, job->plan, job->turn);
    if (!output || file_write(path, output->str, output->len, job->findings))
        job->watcher->on_log(path, job->watcher->process.context);
}

static JobEnding record_failure(Job *job, Results *results, const char *cause,
                                const GString *output) {
    Arena *arena = job->findings->arena;
    const Subject *subject = job->turn.subject;
    const char *failed = arena_concat(arena, cause, " in ", turn_text(arena, job->turn), NULL);
    result_of(results, subject)->failed = failed;
    /* A failed build must show in some row, even if no run was going to use it. */
    if (results->stage->kind == STAGE_BUILD &&
        !fail_later_runs(job, subject->variant, subject->build, failed))
        fail_later_runs(job, subject->variant, 0, failed);
    job->watcher->on_failure(subject, failed, job->watcher->process.context);
    show_log(job, results->stage->kind == STAGE_BUILD ? NULL : output);
    return save_progress(job);
}

static JobEnding take_run(Job *job, Results *results, KeptRun run) {
    SubjectResult *result = result_of(results, job->turn.subject);
    result->last_seconds = run.seconds;
    if (results->stage->output && !readings_take(results, job->turn, run, job->findings))
        return JOB_FAULTY;
    if (results->stage->kind != STAGE_ROUNDS)
        result->runs = 1;
    return JOB_FINISHED;
}

static void explain_unreadable(const Job *job, Arena *arena, const GString *output,
                               const GString *errors) {
    const Stage *stage = job->turn.stage;
    const char *both = arena_concat(arena, errors->str, "\n", output->str, NULL);
    if (!readings_are_in(stage, output->str, output->len) &&
        (readings_are_in(stage, errors->str, errors->len) ||
         readings_are_in(stage, both, strlen(both))))
        findings_help(job->findings, "the figure is on standard error, and only standard output "
                                     "is read: add 2>&1 to the command");
    show_log(job, output);
}

/* Until it is made, a build must not pass for the one that was there. NULL after a finding. */
static const char *begin_build(const Job *job, Arena *arena) {
    const char *log = journal_log_path(job->findings->arena, job->plan, job->turn);
    if (!journal_note_build(job->plan, job->turn.subject, false, job->findings) ||
        !file_write(log, "", 0, job->findings))
        return NULL;
    g_autofree char *absolute = g_canonicalize_filename(log, job->plan->folder->current);
    g_autofree char *quoted = g_shell_quote(absolute);
    return arena_printf(arena, "exec >%s 2>&1; %s", quoted, job->turn.stage->command->text);
}

static JobEnding run_once(Job *job, Results *results) {
    const Plan *plan = job->plan;
    const Stage *stage = results->stage;
    const Subject *subject = job->turn.subject;
    bool is_build = stage->kind == STAGE_BUILD;
    g_autoptr(Arena) arena = arena_new();
    GString *output = arena_string(arena);
    Launch launch = {is_build ? begin_build(job, arena) : stage->command->text, plan->folder->path,
                     environment_for(arena, plan, subject, stage_round(stage, job->turn.step)),
                     plan->timeout, .errors = arena_string(arena)};
    if (!launch.command)
        return JOB_UNSAVED;
    EACH (probe, stage->probes)
        launch.output = probe->selector ? output : launch.output;
    ProcessResult result = process_run(arena, &launch, &job->watcher->process);
    const char *name = arena_printf(arena, "the output of %s", subject_name(arena, subject));
    job->dirty = true;
    switch (result.ending) {
    case ENDED_INTERRUPTED:
        return JOB_INTERRUPTED;
    case ENDED_FAILED:
        return record_failure(job, results, result.cause, output);
    case ENDED_UNSTARTED:
        findings_add(job->findings, CODE_BAD_MEASURE, stage->command->span, "cannot start bash: %s",
                     result.cause);
        return JOB_FAULTY;
    case ENDED_FLOODED:
        findings_add(job->findings, CODE_LIMIT, stage->command->span,
                     "%s is larger than the limit of 256 MiB", name);
        return JOB_FAULTY;
    default:
        break;
    }
    /* It is kept before it is read, so that a mended selector need not run it again. */
    KeptRun run = {source_new(arena, name, output->str, output->len), result.seconds};
    if ((is_build && !journal_note_build(plan, subject, true, job->findings)) ||
        (!plan->options.smoke && !journal_write_run(plan, job->turn, run, job->findings)))
        return JOB_UNSAVED;
    JobEnding ending = take_run(job, results, run);
    if (ending == JOB_FAULTY)
        explain_unreadable(job, arena, output, launch.errors);
    return ending;
}

/* Whether the journal has all of those runs, and they can be read. The plan has left out the builds
 * that are there. */
static bool are_kept(const Job *job, const Results *results, size_t step, size_t first,
                     size_t end) {
    bool kept = job->plan->options.resume && results->stage->kind != STAGE_BUILD;
    for (size_t position = first; kept && position < end; position++) {
        g_autoptr(Arena) arena = arena_new();
        Turn turn = turn_at(results->stage, step, position);
        const Source *output = journal_read_run(arena, job->plan, turn).output;
        kept = !is_due(results, turn) ||
               (output && readings_are_in(turn.stage, output->text, output->length));
    }
    return kept;
}

/* The runs at those positions of a step belong together: all are from the journal, or all are new.
 */
static JobEnding run_together(Job *job, Results *results, size_t step, size_t first, size_t end) {
    bool kept = are_kept(job, results, step, first, end);
    for (size_t position = first; !kept && position < end; position++)
        if (is_due(results, turn_at(results->stage, step, position)))
            journal_forget_run(job->plan, turn_at(results->stage, step, position));
    JobEnding ending = JOB_FINISHED;
    for (size_t position = first; ending == JOB_FINISHED && position < end; position++) {
        g_autoptr(Arena) arena = arena_new();
        job->turn = turn_at(results->stage, step, position);
        if (!is_due(results, job->turn))
            continue;
        g_main_context_iteration(NULL, FALSE);
        if (*job->watcher->process.interrupt)
            return JOB_INTERRUPTED;
        if (!kept)
            job->watcher->on_start(&(JobProgress){job->turn, seconds_left(results, step, position)},
                                   job->watcher->process.context);
        ending = kept ? take_run(job, results, journal_read_run(arena, job->plan, job->turn))
                      : run_once(job, results);
        /* The job may have no other row, and what stopped it must not go unseen. */
        result_of(results, job->turn.subject)->stopped_job = ending == JOB_FAULTY;
    }
    return ending == JOB_FINISHED && results->stage->kind == STAGE_EVALUATION ? save_progress(job)
                                                                              : ending;
}

/* A round is saved whole, so that its samples stay paired. */
static JobEnding run_step(Job *job, Results *results, size_t step) {
    const Stage *stage = results->stage;
    size_t round = stage->kind == STAGE_ROUNDS ? stage_round(stage, step) : 0;
    JobEnding ending = JOB_FINISHED;
    for (size_t first = 0, end = 0; ending == JOB_FINISHED && end < stage->subjects.count;
         first = end) {
        end += round ? stage->subjects.items[first].peers : 1;
        ending = run_together(job, results, step, first, end);
    }
    if (round == 0 || ending != JOB_FINISHED)
        return ending;
    results->rounds = round;
    for (size_t i = 0; i < stage->subjects.count; i++)
        results->subjects[i].runs = round;
    return save_progress(job);
}

/* Builds and evaluates the baseline before anything else, so that a slip costs minutes. */
static JobEnding run_pilot(Job *job) {
    const Plan *plan = job->plan;
    bool is_built = false;
    EACH (results, job->all)
        EACH (subject, results->stage->subjects) {
            if (subject->variant != plan->study->baseline || subject->build != 1)
                continue;
            size_t index = (size_t)(subject - results->stage->subjects.items);
            JobEnding ending = run_together(job, results, 0, index, index + 1);
            bool failed = results->subjects[index].failed;
            if (ending != JOB_FINISHED)
                return ending;
            /* A baseline may be unable to run at all, so --resume goes past this. */
            if (failed && is_built && !plan->options.resume)
                return JOB_HALTED;
            is_built |= results->stage->kind == STAGE_BUILD && !failed;
        }
    return JOB_FINISHED;
}

static bool all_have_failed(const Results *results) {
    for (size_t i = 0; i < results->stage->subjects.count; i++)
        if (!results->subjects[i].failed)
            return false;
    return true;
}

/* Better to learn that a file cannot be written before an hour's work than after it. */
static bool begin(Job *job) {
    if (save(job, "it has just begun") != JOB_FINISHED || !journal_begin(job->plan, job->findings))
        return false;
    /* --only trusts a build of which nothing is known. These are known to be missing. */
    EACH (stage, job->plan->stages)
        EACH (subject, stage->subjects)
            if (stage->kind == STAGE_BUILD &&
                journal_build_state(job->plan, subject) == BUILD_UNKNOWN &&
                !journal_note_build(job->plan, subject, false, job->findings))
                return false;
    return true;
}

/* Saves the rows as finished, or with the cause of the stop. */
static JobOutcome finish(Job *job, JobEnding ending) {
    Arena *arena = job->findings->arena;
    const char *stop = NULL;
    if (ending != JOB_FINISHED)
        stop = arena_printf(arena, "%s in %s, at %s",
                            ending == JOB_INTERRUPTED ? "interrupted" : "stopped",
                            turn_text(arena, job->turn), job->turn.subject->variant->name.id);
    if (ending != JOB_UNSAVED && save(job, stop) != JOB_FINISHED)
        ending = JOB_UNSAVED;
    if (ending == JOB_FINISHED && !results_have_failure(job->all))
        journal_end(job->plan, job->findings);
    return (JobOutcome){ending, job->all, stop};
}

JobOutcome job_run(const Plan *plan, const JobWatcher *watcher, Findings *findings) {
    Job job = {plan, watcher, findings, .dirty = false};
    EACH (stage, plan->stages)
        *LIST_PUSH(findings->arena, job.all) = results_new(findings->arena, plan, stage);
    if (!begin(&job))
        return (JobOutcome){JOB_FAULTY, job.all, NULL};
    JobEnding ending = run_pilot(&job);
    EACH (results, job.all) {
        size_t steps = results->stage->warmup + results->stage->rounds;
        for (size_t step = 0; step < steps && ending == JOB_FINISHED && !all_have_failed(results);
             step++)
            ending = run_step(&job, results, step);
    }
    return finish(&job, ending);
}

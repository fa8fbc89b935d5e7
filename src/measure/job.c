#include "measure/job.h"

#include <math.h>

typedef struct {
    const Plan *plan;
    const JobWatcher *watcher;
    Findings *findings;
    JobOutcome *outcome;
    Results *results;     /* of the stage that is running */
    double *last_seconds; /* by its subjects; 0 before the first run */
} Job;

/* Such names sort by time, and no spreadsheet mistakes one for a date or a number. */
static const char *new_job_name(Arena *arena) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y%m%dT%H%M%SZ");
    return arena_printf(arena, "%s-%04x", time, g_random_int() & 0xFFFF);
}

static double seconds_left(const Job *job, size_t step, size_t position) {
    const Stage *stage = job->results->stage;
    double known = 0, sum = 0, left = 0;
    for (size_t i = 0; i < stage->subjects.count; i++) {
        known += job->last_seconds[i] > 0;
        sum += job->last_seconds[i];
    }
    for (size_t at = 0; at < stage->subjects.count && known > 0; at++) {
        size_t i = stage_subject_at(stage, step, at);
        size_t runs = stage->warmup + stage->rounds - step - (at < position);
        if (!job->results->subjects[i].failed)
            left += (double)runs * (job->last_seconds[i] > 0 ? job->last_seconds[i] : sum / known);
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

static JobEnding save_all(const Job *job, bool retire) {
    bool saved = true;
    EACH (results, job->outcome->results)
        if (results->stage->output)
            saved &= results_save(results, retire, job->findings);
    return saved ? JOB_FINISHED : JOB_UNSAVED;
}

/* Fails the variant's runs that need that build, or with build 0 all of them. Returns how many. */
static size_t fail_later_runs(const Job *job, const Variant *variant, size_t build,
                              const char *failed) {
    size_t count = 0;
    EACH (results, job->outcome->results)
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

static JobEnding record_failure(const Job *job, size_t index, size_t round, const char *cause) {
    Arena *arena = job->findings->arena;
    const Stage *stage = job->results->stage;
    const Subject *subject = &stage->subjects.items[index];
    const char *during = stage->kind == STAGE_BUILD
                             ? arena_printf(arena, "build %zu", subject->build)
                         : stage->kind == STAGE_EVALUATION
                             ? arena_printf(arena, "the evaluation of build %zu", subject->build)
                         : round ? arena_printf(arena, "round %zu", round)
                                 : "warm-up";
    const char *failed = arena_concat(arena, cause, " in ", during, NULL);
    job->results->subjects[index].failed = failed;
    /* A failed build must show in some row, even if no run was going to use it. */
    if (stage->kind == STAGE_BUILD &&
        !fail_later_runs(job, subject->variant, subject->build, failed))
        fail_later_runs(job, subject->variant, 0, failed);
    job->watcher->on_failure(subject, failed, job->watcher->process.context);
    return save_all(job, false);
}

static JobEnding run_once(const Job *job, size_t index, size_t round) {
    const Plan *plan = job->plan;
    const Stage *stage = job->results->stage;
    const Subject *subject = &stage->subjects.items[index];
    g_autoptr(Arena) arena = arena_new();
    GString *output = arena_string(arena);
    /* Nothing reads a build's stdout, and the user needs it when the build fails. */
    const char *prefix = stage->kind == STAGE_BUILD ? "exec >&2; " : "";
    Launch launch = {arena_concat(arena, prefix, stage->command->text, NULL), plan->folder->path,
                     environment_for(arena, plan, subject, round), plan->timeout, NULL};
    EACH (probe, stage->probes)
        launch.output = probe->selector ? output : launch.output;
    ProcessResult result = process_run(arena, &launch, &job->watcher->process);
    const char *name = arena_printf(arena, "the output of %s", subject_name(arena, subject));
    switch (result.ending) {
    case ENDED_INTERRUPTED:
        return JOB_INTERRUPTED;
    case ENDED_FAILED:
        return record_failure(job, index, round, result.cause);
    case ENDED_UNSTARTED:
        findings_add(job->findings, CODE_BAD_MEASURE, stage->command->span,
                     "cannot start the shell: %s", result.cause);
        return JOB_FAULTY;
    case ENDED_FLOODED:
        findings_add(job->findings, CODE_LIMIT, stage->command->span,
                     "%s is larger than the limit of 256 MiB", name);
        return JOB_FAULTY;
    default:
        job->last_seconds[index] = result.seconds;
        FinishedRun run = {index, round == 0, source_new(arena, name, output->str, output->len),
                           result.seconds};
        return !stage->output || readings_take(job->results, &run, job->findings) ? JOB_FINISHED
                                                                                  : JOB_FAULTY;
    }
}

static JobEnding save(const Job *job) {
    return !job->results->stage->output || results_save(job->results, false, job->findings)
               ? JOB_FINISHED
               : JOB_UNSAVED;
}

/* A round is saved whole, so that its samples stay paired. Any other run is saved at once. */
static JobEnding run_step(const Job *job, size_t step) {
    Results *results = job->results;
    const Stage *stage = results->stage;
    size_t round = stage_round(stage, step);
    for (size_t position = 0; position < stage->subjects.count; position++) {
        size_t index = stage_subject_at(stage, step, position);
        if (results->subjects[index].failed)
            continue;
        job->outcome->next = (Progress){stage, step, &stage->subjects.items[index],
                                        seconds_left(job, step, position)};
        g_main_context_iteration(NULL, FALSE);
        if (*job->watcher->process.interrupt)
            return JOB_INTERRUPTED;
        job->watcher->on_start(&job->outcome->next, job->watcher->process.context);
        JobEnding ending = run_once(job, index, round);
        if (ending == JOB_FINISHED && stage->kind != STAGE_ROUNDS) {
            results->subjects[index].runs = 1;
            ending = save(job);
        }
        if (ending != JOB_FINISHED)
            return ending;
    }
    if (round == 0 || stage->kind != STAGE_ROUNDS)
        return JOB_FINISHED;
    results->rounds = round;
    for (size_t i = 0; i < stage->subjects.count; i++)
        results->subjects[i].runs = round;
    return save(job);
}

static bool all_have_failed(const Results *results) {
    for (size_t i = 0; i < results->stage->subjects.count; i++)
        if (!results->subjects[i].failed)
            return false;
    return true;
}

JobOutcome job_run(const Plan *plan, const JobWatcher *watcher, Findings *findings) {
    Arena *arena = findings->arena;
    const char *name = new_job_name(arena);
    JobOutcome outcome = {0};
    EACH (stage, plan->stages)
        *LIST_PUSH(arena, outcome.results) = results_new(arena, plan, stage, name);
    Job job = {plan, watcher, findings, &outcome, NULL, NULL};
    /* Better to learn that a file cannot be written before an hour's work than after it. */
    outcome.ending = save_all(&job, false) == JOB_FINISHED ? JOB_FINISHED : JOB_FAULTY;
    EACH (results, outcome.results) {
        job.results = results;
        job.last_seconds = ARENA_NEW(arena, double, results->stage->subjects.count);
        size_t steps = results->stage->warmup + results->stage->rounds;
        for (size_t step = 0;
             step < steps && outcome.ending == JOB_FINISHED && !all_have_failed(results); step++)
            outcome.ending = run_step(&job, step);
    }
    if (outcome.ending == JOB_FINISHED && plan->replace)
        outcome.ending = save_all(&job, true);
    return outcome;
}

#include "measure/job.h"

#include "base/limits.h"
#include "study/unit.h"

#include <math.h>

typedef struct {
    Results *results;
    const Plan *plan;
    const JobWatcher *watcher;
    Findings *findings;
    double *last_seconds; /* by subject; 0 before its first run */
} Job;

/* Such names sort by time, and no spreadsheet mistakes one for a date or a number. */
static const char *new_job_name(Arena *arena) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y%m%dT%H%M%SZ");
    return arena_printf(arena, "%s-%04x", time, g_random_int() & 0xFFFF);
}

static double seconds_left(const Job *job, size_t step, size_t position) {
    const Plan *plan = job->plan;
    double known = 0, sum = 0, left = 0;
    for (size_t i = 0; i < plan->subjects.count; i++) {
        known += job->last_seconds[i] > 0;
        sum += job->last_seconds[i];
    }
    for (size_t at = 0; at < plan->subjects.count && known > 0; at++) {
        size_t i = plan_subject_at(plan, step, at);
        size_t runs = plan->warmup + plan->rounds - step - (at < position);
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
        {"STUDYGATE_ROUND", arena_printf(arena, "%zu", round)}};
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
    return arena_adopt(arena, environment, (GDestroyNotify)g_strfreev);
}

/* Rounds away the noise that converting a unit or taking a median leaves in the last digits. */
static double without_noise(double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.14g", value), NULL);
}

/* A value that `check` would refuse must not get into the file. */
static bool is_admissible(const Probe *probe, double value, const char *source,
                          Findings *findings) {
    const Metric *metric = probe->metric;
    bool beyond = metric->better == BETTER_HIGHER ? value > metric->ideal : value < metric->ideal;
    if (!isfinite(value) || !(beyond || (metric->is_speed && value <= 0)))
        return true;
    findings_add(findings, LEVEL_INVALID, "bad-value", probe->span, "%s: the value is %s", source,
                 beyond ? "beyond the metric's ideal" : "not above zero");
    return false;
}

/* A run gives one sample, its centre: iterations inside one process are not independent. */
static bool take_readings(const Job *job, size_t index, const Source *output, double seconds,
                          bool timed, Arena *arena) {
    Evidence *evidence = evidence_new(arena, output);
    size_t samples_left = LIMIT_EVIDENCE_SAMPLES;
    Readings *readings = job->results->subjects[index].readings;
    EACH (probe, job->plan->probes) {
        double elapsed = seconds;
        FileValues samples = {.values = &elapsed, .count = 1};
        if (!probe->selector)
            unit_convert(&elapsed, "s", probe->metric->unit);
        else if (!evidence_read(&samples, evidence, probe->selector, &samples_left,
                                job->findings) ||
                 samples.set_aside)
            return false;
        double value = without_noise(samples_centre(&samples));
        if (!is_admissible(probe, value, output->path, job->findings))
            return false;
        if (timed)
            *LIST_PUSH(job->findings->arena, *readings) = value;
        readings++;
    }
    return true;
}

static JobEnding record_failure(const Job *job, size_t index, size_t round, const char *cause) {
    Arena *arena = job->findings->arena;
    const char *failed = round ? arena_printf(arena, "%s in round %zu", cause, round)
                               : arena_printf(arena, "%s in warm-up", cause);
    job->results->subjects[index].failed = failed;
    job->watcher->on_failure(&job->plan->subjects.items[index], failed,
                             job->watcher->process.context);
    return results_save(job->results, job->findings) ? JOB_FINISHED : JOB_UNSAVED;
}

static JobEnding run_once(const Job *job, size_t index, size_t round) {
    const Plan *plan = job->plan;
    const Subject *subject = &plan->subjects.items[index];
    g_autoptr(Arena) arena = arena_new();
    GString *output = arena_string(arena);
    Launch launch = {plan->command, plan->folder, environment_for(arena, plan, subject, round),
                     plan->timeout, NULL};
    EACH (probe, plan->probes)
        launch.output = probe->selector ? output : launch.output;
    ProcessResult result = process_run(arena, &launch, &job->watcher->process);
    const char *name = arena_printf(arena, "the output of %s", subject_name(arena, subject));
    switch (result.ending) {
    case ENDED_INTERRUPTED:
        return JOB_INTERRUPTED;
    case ENDED_FAILED:
        return record_failure(job, index, round, result.cause);
    case ENDED_UNSTARTED:
        findings_add(job->findings, LEVEL_INVALID, "bad-measure", plan->command_span,
                     "cannot start the shell: %s", result.cause);
        return JOB_FAULTY;
    case ENDED_FLOODED:
        findings_add(job->findings, LEVEL_INVALID, "limit", plan->command_span,
                     "%s is larger than the limit of 256 MiB", name);
        return JOB_FAULTY;
    default:
        job->last_seconds[index] = result.seconds;
        const Source *source = source_new(arena, name, output->str, output->len);
        return take_readings(job, index, source, result.seconds, round > 0, arena) ? JOB_FINISHED
                                                                                   : JOB_FAULTY;
    }
}

static JobEnding run_step(const Job *job, size_t step) {
    const Plan *plan = job->plan;
    size_t round = plan_round(plan, step);
    for (size_t position = 0; position < plan->subjects.count; position++) {
        size_t index = plan_subject_at(plan, step, position);
        if (job->results->subjects[index].failed)
            continue;
        g_main_context_iteration(NULL, FALSE);
        if (*job->watcher->process.interrupt)
            return JOB_INTERRUPTED;
        Progress progress = {step, &plan->subjects.items[index], seconds_left(job, step, position)};
        job->watcher->on_start(&progress, job->watcher->process.context);
        JobEnding ending = run_once(job, index, round);
        if (ending != JOB_FINISHED)
            return ending;
    }
    job->results->rounds = round;
    return round == 0 || results_save(job->results, job->findings) ? JOB_FINISHED : JOB_UNSAVED;
}

static bool all_have_failed(const Results *results) {
    for (size_t i = 0; i < results->plan->subjects.count; i++)
        if (!results->subjects[i].failed)
            return false;
    return true;
}

JobEnding job_run(Results *results, const Plan *plan, const JobWatcher *watcher,
                  Findings *findings) {
    Arena *arena = findings->arena;
    size_t count = plan->subjects.count;
    *results = (Results){plan, new_job_name(arena), 0, ARENA_NEW(arena, SubjectResult, count)};
    for (size_t i = 0; i < count; i++)
        results->subjects[i].readings = ARENA_NEW(arena, Readings, plan->probes.count);
    Job job = {results, plan, watcher, findings, ARENA_NEW(arena, double, count)};
    /* Better to learn that the file cannot be written before an hour's work than after it. */
    JobEnding ending = results_save(results, findings) ? JOB_FINISHED : JOB_FAULTY;
    for (size_t step = 0; step < plan->warmup + plan->rounds; step++) {
        if (ending != JOB_FINISHED || all_have_failed(results))
            break;
        ending = run_step(&job, step);
    }
    return ending;
}

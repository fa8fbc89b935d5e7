/* Runs a job. One that is resumed takes each finished run from the journal instead. */
#include "measure/private.h"

static bool is_due(Turn turn) {
    return !turn.subject->failed && (turn.stage->kind == STAGE_ROUNDS || turn.subject->runs == 0);
}

static char **environment_for(Arena *arena, const Job *job) {
    const Subject *subject = job->turn.subject;
    size_t round = stage_round(job->turn.stage, job->turn.step);
    const char *const settings[][2] = {
        {"STUDYGATE_VARIANT", subject->variant->name.id},
        {"STUDYGATE_WORKLOAD", subject->workload ? subject->workload->name.id : ""},
        {"STUDYGATE_HARDWARE", job->hardware->name.id},
        {"STUDYGATE_BUILD", arena_printf(arena, "%zu", MAX(subject->build, 1))},
        {"STUDYGATE_ROUND", subject->build ? "" : arena_printf(arena, "%zu", round)}};
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
    return arena_adopt(arena, environment, (GDestroyNotify)g_strfreev);
}

static bool save(Job *job) {
    job->dirty = false;
    return job->options.smoke || results_save(job);
}

static JobEnding save_progress(Job *job) {
    return !job->dirty || save(job) ? JOB_FINISHED : JOB_UNSAVED;
}

/* Fails the variant's runs that need that build, or with build 0 all. Returns whether it has any.
 */
static bool fail_later_runs(const Job *job, const Subject *built, size_t build) {
    bool any = false;
    EACH (stage, job->stages)
        EACH (subject, stage->subjects)
            if (stage->output && subject->variant == built->variant &&
                (!build || MAX(subject->build, 1) == build)) {
                any = true;
                subject->failed = subject->failed ? subject->failed : built->failed;
            }
    return any;
}

static const char *turn_text(Arena *arena, Turn turn) {
    size_t round = stage_round(turn.stage, turn.step);
    if (turn.stage->kind == STAGE_ROUNDS)
        return round ? arena_printf(arena, "round %zu", round) : "warm-up";
    return arena_printf(arena, "%sbuild %zu",
                        turn.stage->kind == STAGE_BUILD ? "" : "the evaluation of ",
                        turn.subject->build);
}

/* A build writes its log itself. */
static void show_log(const Job *job, const GString *output) {
    const char *path = journal_log_path(job);
    if (job->turn.stage->kind == STAGE_BUILD ||
        file_write(path, output->str, output->len, job->findings))
        job->watcher->on_log(path);
}

static JobEnding record_failure(Job *job, const char *cause, const GString *output) {
    Subject *subject = job->turn.subject;
    subject->failed =
        arena_concat(job->arena, cause, " in ", turn_text(job->arena, job->turn), NULL);
    job->has_failure = true;
    /* A failed build must show in some row, even if no run was going to use it. */
    if (job->turn.stage->kind == STAGE_BUILD && !fail_later_runs(job, subject, subject->build))
        fail_later_runs(job, subject, 0);
    job->watcher->on_failure(subject);
    show_log(job, output);
    return save_progress(job);
}

static JobEnding take_run(Job *job, KeptRun run) {
    if (!readings_take(job, run))
        return JOB_FAULTY;
    if (job->turn.stage->kind != STAGE_ROUNDS)
        job->turn.subject->runs = 1;
    return JOB_FINISHED;
}

static void explain_unreadable(const Job *job, const GString *output, const GString *errors) {
    const Stage *stage = job->turn.stage;
    g_autofree char *both = g_strconcat(errors->str, "\n", output->str, NULL);
    if (!readings_are_in(stage, output->str, output->len) &&
        (readings_are_in(stage, errors->str, errors->len) ||
         readings_are_in(stage, both, strlen(both))))
        findings_help(job->findings, "the figure is on standard error, and only standard output "
                                     "is read: add 2>&1 to the command");
    show_log(job, output);
}

/* Until it is made, a build must not pass for the one that was there. NULL after a finding. */
static const char *begin_build(const Job *job) {
    const char *log = journal_log_path(job);
    if (!journal_note_build(job, job->turn.subject, false) ||
        !file_write(log, "", 0, job->findings))
        return NULL;
    g_autofree char *absolute = g_canonicalize_filename(log, job->folder->current);
    return arena_printf(job->arena, "exec >%s 2>&1; %s", shell_word(job->arena, absolute),
                        job->turn.stage->command->text);
}

static JobEnding run_once(Job *job, Arena *arena) {
    Turn turn = job->turn;
    bool is_build = turn.stage->kind == STAGE_BUILD;
    GString *output = arena_string(arena);
    Launch launch = {is_build ? begin_build(job) : turn.stage->command->text,
                     environment_for(arena, job), .errors = arena_string(arena)};
    if (!launch.command)
        return JOB_UNSAVED;
    EACH (probe, turn.stage->probes)
        launch.output = probe->selector ? output : launch.output;
    job->watcher->on_start(turn);
    ProcessResult result = process_run(job, &launch);
    job->dirty = true;
    if (result.ending != JOB_FINISHED)
        return result.ending;
    if (result.failed)
        return record_failure(job, result.failed, output);
    /* It is kept before it is read, so that a mended selector need not run it again. */
    KeptRun run = kept_run(arena, turn, output->str, output->len, result.seconds);
    if ((is_build && !journal_note_build(job, turn.subject, true)) ||
        (!job->options.smoke && !journal_write_run(job, turn, run)))
        return JOB_UNSAVED;
    JobEnding ending = take_run(job, run);
    if (ending == JOB_FAULTY)
        explain_unreadable(job, output, launch.errors);
    return ending;
}

/* Whether the journal has it, and it can be read. The plan has left out the builds that are there.
 */
static bool is_kept(const Job *job, Turn turn) {
    g_autoptr(Arena) arena = arena_new();
    const Source *output = journal_read_run(arena, job, turn).output;
    return turn.stage->kind != STAGE_BUILD && output &&
           readings_are_in(turn.stage, output->text, output->length);
}

/* The runs at those positions of a step belong together: all are from the journal, or all are new.
 */
static JobEnding run_together(Job *job, Stage *stage, size_t step, size_t first, size_t count) {
    g_autoptr(Arena) arena = arena_new();
    LIST_OF(Turn) turns = {0};
    for (size_t position = first; position < first + count; position++)
        if (is_due(stage_turn(stage, step, position)))
            *LIST_PUSH(arena, turns) = stage_turn(stage, step, position);
    bool kept = job->options.resume;
    EACH (turn, turns)
        kept = kept && is_kept(job, *turn);
    EACH (turn, turns)
        if (!kept)
            journal_forget_run(job, *turn);
    EACH (turn, turns) {
        g_autoptr(Arena) scratch = arena_new();
        job->turn = *turn;
        g_main_context_iteration(NULL, FALSE);
        JobEnding ending = *job->watcher->interrupt ? JOB_INTERRUPTED
                           : kept ? take_run(job, journal_read_run(scratch, job, *turn))
                                  : run_once(job, scratch);
        /* The job may have no other row, and what stopped it must not go unseen. */
        turn->subject->stopped_job = ending == JOB_FAULTY;
        if (ending != JOB_FINISHED)
            return ending;
    }
    return stage->kind == STAGE_EVALUATION ? save_progress(job) : JOB_FINISHED;
}

/* A round is saved whole, so that its samples stay paired. */
static JobEnding run_step(Job *job, Stage *stage, size_t step) {
    size_t round = stage->kind == STAGE_ROUNDS ? stage_round(stage, step) : 0;
    for (size_t first = 0, count = 0; first < stage->subjects.count; first += count) {
        count = round ? stage->subjects.items[first].peers : 1;
        JobEnding ending = run_together(job, stage, step, first, count);
        if (ending != JOB_FINISHED)
            return ending;
    }
    if (round == 0)
        return JOB_FINISHED;
    stage->rounds_done = round;
    EACH (subject, stage->subjects)
        subject->runs = round;
    return save_progress(job);
}

/* Builds and evaluates the baseline before anything else, so that a slip costs minutes. */
static JobEnding run_pilot(Job *job) {
    bool is_built = false;
    EACH (stage, job->stages)
        EACH (subject, stage->subjects) {
            if (subject->variant != job->study->baseline || subject->build != 1)
                continue;
            JobEnding ending =
                run_together(job, stage, 0, (size_t)(subject - stage->subjects.items), 1);
            if (ending != JOB_FINISHED)
                return ending;
            /* A baseline may be unable to run at all, so --resume goes past this. */
            if (subject->failed && is_built && !job->options.resume)
                return JOB_HALTED;
            is_built |= stage->kind == STAGE_BUILD && !subject->failed;
        }
    return JOB_FINISHED;
}

static bool all_have_failed(const Stage *stage) {
    EACH (subject, stage->subjects)
        if (!subject->failed)
            return false;
    return true;
}

/* Better to learn that a file cannot be written before an hour's work than after it. */
static bool begin(Job *job) {
    if (!save(job) || !journal_begin(job))
        return false;
    /* --only trusts a build of which nothing is known. These are known to be missing. */
    EACH (stage, job->stages)
        EACH (subject, stage->subjects)
            if (stage->kind == STAGE_BUILD && journal_build_state(job, subject) == BUILD_UNKNOWN &&
                !journal_note_build(job, subject, false))
                return false;
    return true;
}

/* Saves the rows as finished, or with the cause of the stop. */
static JobEnding finish(Job *job, JobEnding ending) {
    job->stop = NULL;
    if (ending != JOB_FINISHED)
        job->stop = arena_printf(
            job->arena, "%s in %s, at %s", ending == JOB_INTERRUPTED ? "interrupted" : "stopped",
            turn_text(job->arena, job->turn), job->turn.subject->variant->name.id);
    if (ending == JOB_UNSAVED || !save(job))
        return JOB_UNSAVED;
    if (ending == JOB_FINISHED && !job->has_failure)
        journal_end(job);
    return ending;
}

JobEnding job_run(Job *job, const Watcher *watcher) {
    job->watcher = watcher;
    job->stop = "it was killed, or is still running";
    if (!begin(job)) {
        job->stop = NULL;
        return JOB_FAULTY;
    }
    JobEnding ending = run_pilot(job);
    EACH (stage, job->stages) {
        size_t steps = stage->warmup + stage->rounds;
        for (size_t step = 0; step < steps && ending == JOB_FINISHED && !all_have_failed(stage);
             step++)
            ending = run_step(job, stage, step);
    }
    return finish(job, ending);
}

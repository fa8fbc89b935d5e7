/* Which variants, workloads and builds a job runs, and in what order. */
#include "measure/private.h"

typedef struct {
    Job *job;
    bool *chosen, *timed; /* by variant; the timed ones include the partners of the chosen */
} Scope;

void mark_partners(const Study *study, const Variant *variant, bool *marks) {
    if (!variant || marks[variant->name.index])
        return;
    marks[variant->name.index] = true;
    mark_partners(study, study->baseline, marks);
    if (variant->role != ROLE_CANDIDATE)
        return;
    mark_partners(study, variant->against, marks);
    EACH (rule, study->rules)
        if (rule_judges(rule, variant))
            mark_partners(study, rule_against(rule, variant), marks);
    EACH (floor, study->floors)
        mark_partners(study, (const Variant *)*floor, marks);
}

static bool runs_here(const Job *job, const Variant *variant) {
    return variant && variant_runs_in(variant, (Cell){job->hardware, NULL});
}

static void choose_by_id(const Scope *scope, const char *id) {
    const Job *job = scope->job;
    const Variant *variant = FIND_NAMED(job->study->variants, id);
    if (runs_here(job, variant)) {
        scope->chosen[variant->name.index] = true;
        return;
    }
    Words known = {.arena = job->arena};
    EACH (other, job->study->variants)
        if (runs_here(job, other))
            words_add(&known, other->name.id);
    findings_add(job->findings, CODE_UNKNOWN_ID, node_find(job->study->root, "variants")->key->span,
                 "--variant names \"%s\", which is no variant on %s", text_excerpt(job->arena, id),
                 job->hardware->name.id);
    findings_help(job->findings, "%s", words_suggest(&known, id));
}

static void choose_variants(const Scope *scope) {
    const Job *job = scope->job;
    const JobOptions *options = &job->options;
    bool takes_more = !options->variants;
    for (char **id = options->variants; id && *id; id++)
        choose_by_id(scope, *id);
    EACH (variant, job->study->variants) {
        size_t index = variant->name.index;
        if (takes_more && runs_here(job, variant) &&
            (!options->smoke || variant->role == ROLE_CANDIDATE)) {
            scope->chosen[index] = true;
            takes_more = !options->smoke;
        }
        if (options->smoke)
            scope->timed[index] = scope->chosen[index] || variant == job->study->baseline;
        else if (scope->chosen[index])
            mark_partners(job->study, variant, scope->timed);
    }
}

/* Whether another job has left this evaluation's figures, and they are in no doubt. */
static bool is_evaluated(const Job *job, const Stage *stage, const Subject *subject) {
    size_t found = 0;
    EACH (probe, stage->probes) {
        const Group *group = metric_group(probe->metric, (Cell){job->hardware, NULL});
        Series series = group_series(group, subject->variant);
        bool has_figure = false;
        EACH (measurement, series) {
            const Row *row = (*measurement)->row;
            has_figure |= row->doubts.count == 0 && g_strcmp0(row->job, job->name) != 0 &&
                          row_is_of_build(row->build, subject);
        }
        found += has_figure;
    }
    return found == stage->probes.count;
}

static bool is_needed(const Scope *scope, Stage *stage, Subject *subject) {
    const Job *job = scope->job;
    bool is_partner = !scope->chosen[subject->variant->name.index] && !job->options.smoke;
    if (stage->kind == STAGE_EVALUATION)
        return !is_partner || !is_evaluated(job, stage, subject);
    if (stage->kind == STAGE_ROUNDS || journal_build_state(job, subject) != BUILD_READY)
        return true;
    return !is_partner && !job->options.keeps_builds &&
           !journal_read_run(job->arena, job, (Turn){stage, subject, 0}).output;
}

/* Adds the variants that take turns on one workload, or that get one build. */
static void add_peers(const Scope *scope, Stage *stage, const Workload *workload, size_t build) {
    const Job *job = scope->job;
    size_t first = stage->subjects.count;
    bool has_chosen = !workload;
    EACH (variant, job->study->variants) {
        Subject subject = {variant, workload, build, first,
                           .readings = ARENA_NEW(job->arena, Readings, stage->probes.count)};
        if (scope->timed[variant->name.index] &&
            variant_runs_in(variant, (Cell){job->hardware, workload}) &&
            is_needed(scope, stage, &subject)) {
            *LIST_PUSH(job->arena, stage->subjects) = subject;
            has_chosen |= scope->chosen[variant->name.index];
        }
    }
    if (!has_chosen)
        stage->subjects.count = first;
    for (size_t i = first; i < stage->subjects.count; i++)
        stage->subjects.items[i].peers = stage->subjects.count - first;
}

static bool has_started(const Job *job, Stage *stage, size_t step) {
    EACH (subject, stage->subjects)
        if (journal_read_run(job->arena, job, (Turn){stage, subject, step}).output)
            return true;
    return false;
}

static void add_subjects(const Scope *scope, Stage *stage) {
    const Study *study = scope->job->study;
    bool smoke = scope->job->options.smoke;
    if (stage->kind != STAGE_ROUNDS) {
        double builds = node_number(node_get(node_get(study->root, "measure"), "builds"));
        for (size_t build = 1; build == 1 || ((double)build <= builds && !smoke); build++)
            add_peers(scope, stage, NULL, build);
        return;
    }
    EACH (workload, study->workloads)
        if (!smoke || stage->subjects.count == 0)
            add_peers(scope, stage, workload, 0);
    if (study->workloads.count == 0)
        add_peers(scope, stage, NULL, 0);
    /* Resuming with fewer rounds must not drop samples that have been seen. */
    while (has_started(scope->job, stage, stage->warmup + stage->rounds))
        stage->rounds++;
}

/* Rows get the stamp of today's build command, so the builds must be from it. */
static void require_builds(const Job *job, const Stage *stage, const Node *command) {
    EACH (subject, stage->subjects) {
        BuildState state = journal_build_state(job, subject);
        if (state == BUILD_READY || state == BUILD_UNKNOWN)
            continue;
        findings_add(job->findings, CODE_BAD_MEASURE, command->span,
                     "--only builds nothing, and build %zu of %s %s", MAX(subject->build, 1),
                     subject->variant->name.id,
                     state == BUILD_OUTDATED ? "is from another command" : "was not finished");
        findings_help(job->findings,
                      "use --resume in place of --only, or name the others with --variant");
        return;
    }
}

void job_add_subjects(Job *job) {
    static const char *const names[] = {[STAGE_ROUNDS] = "speed", [STAGE_EVALUATION] = "quality"};
    size_t variants = job->study->variants.count, kept = 0;
    Scope scope = {job, ARENA_NEW(job->arena, bool, variants),
                   ARENA_NEW(job->arena, bool, variants)};
    const Pair *measure = node_find(job->study->root, "measure");
    const Node *build = node_get(measure->value, "build");
    const char *only = job->options.only;
    choose_variants(&scope);
    EACH (stage, job->stages) {
        if (!only || g_strcmp0(only, names[stage->kind]) == 0)
            add_subjects(&scope, stage);
        if (only && build && findings_worst(job->findings) != LEVEL_INVALID)
            require_builds(job, stage, build);
        if (stage->subjects.count > 0)
            job->stages.items[kept++] = *stage;
    }
    job->stages.count = kept;
    if (kept == 0 && findings_worst(job->findings) != LEVEL_INVALID)
        findings_add(job->findings, CODE_BAD_MEASURE, measure->key->span,
                     "there is no %s step to run", only ? only : "measuring");
}

bool row_is_of_build(const char *build, const Subject *subject) {
    return !build || g_ascii_strtod(build, NULL) == (double)MAX(subject->build, 1);
}

size_t stage_round(const Stage *stage, size_t step) {
    return step < stage->warmup ? 0 : step - stage->warmup + 1;
}

Turn stage_turn(Stage *stage, size_t step, size_t position) {
    const Subject *peer = &stage->subjects.items[position];
    size_t shift = step < stage->warmup ? step : step - stage->warmup;
    size_t index = peer->first_peer + (position - peer->first_peer + shift) % peer->peers;
    return (Turn){stage, &stage->subjects.items[index], step};
}

const char *subject_name(Arena *arena, const Subject *subject) {
    const char *variant = subject->variant->name.id;
    if (subject->build)
        return arena_printf(arena, "%s (build %zu)", variant, subject->build);
    return subject->workload
               ? arena_concat(arena, variant, " on ", subject->workload->name.id, NULL)
               : variant;
}

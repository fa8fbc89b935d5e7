/* Which variants, workloads and builds a job runs. */
#include "measure/private.h"

typedef struct {
    Plan *plan;
    Findings *findings;
    bool *chosen, *timed; /* by variant; the timed ones include the partners of the chosen */
} Scope;

void plan_mark_partners(const Study *study, const Variant *variant, bool *marks) {
    if (!variant || marks[variant->name.index])
        return;
    marks[variant->name.index] = true;
    plan_mark_partners(study, study->baseline, marks);
    if (variant->role != ROLE_CANDIDATE)
        return;
    plan_mark_partners(study, variant->against, marks);
    EACH (rule, study->rules)
        if (rule_judges(rule, variant))
            plan_mark_partners(study, rule_against(rule, variant), marks);
    EACH (floor, study->floors)
        plan_mark_partners(study, (const Variant *)*floor, marks);
}

static void choose_by_id(const Scope *scope, const char *id) {
    const Plan *plan = scope->plan;
    Words known = {.arena = scope->findings->arena};
    EACH (variant, plan->study->variants) {
        if (!variant_runs_in(variant, (Cell){plan->hardware, NULL}))
            continue;
        if (strcmp(variant->name.id, id) == 0) {
            scope->chosen[variant->name.index] = true;
            return;
        }
        words_add(&known, variant->name.id);
    }
    findings_add(scope->findings, CODE_UNKNOWN_ID,
                 node_find(plan->study->root, "variants")->key->span,
                 "--variant names \"%s\", which is no variant on %s", text_excerpt(known.arena, id),
                 plan->hardware->name.id);
    findings_help(scope->findings, "%s", words_suggest(&known, id));
}

static void choose_variants(const Scope *scope) {
    const Plan *plan = scope->plan;
    const PlanOptions *options = &plan->options;
    bool takes_more = !options->variants;
    for (char **id = options->variants; id && *id; id++)
        choose_by_id(scope, *id);
    EACH (variant, plan->study->variants) {
        size_t index = variant->name.index;
        if (takes_more && variant_runs_in(variant, (Cell){plan->hardware, NULL}) &&
            (!options->smoke || variant->role == ROLE_CANDIDATE)) {
            scope->chosen[index] = true;
            takes_more = !options->smoke;
        }
        if (options->smoke)
            scope->timed[index] = scope->chosen[index] || variant == plan->study->baseline;
        else if (scope->chosen[index])
            plan_mark_partners(plan->study, variant, scope->timed);
    }
}

/* Whether another job has left this evaluation's figures, and they are in no doubt. */
static bool is_evaluated(const Plan *plan, const Stage *stage, const Subject *subject) {
    size_t found = 0;
    EACH (probe, stage->probes) {
        const Group *group = metric_group(probe->metric, (Cell){plan->hardware, NULL});
        Series series = group_series(group, subject->variant);
        bool has_figure = false;
        EACH (measurement, series) {
            const Row *row = (*measurement)->row;
            has_figure |= row->doubts.count == 0 && g_strcmp0(row->job, plan->job) != 0 &&
                          row_is_of_build(row->build, subject);
        }
        found += has_figure;
    }
    return found == stage->probes.count;
}

static bool is_needed(const Scope *scope, const Stage *stage, const Subject *subject) {
    const Plan *plan = scope->plan;
    bool is_partner = !scope->chosen[subject->variant->name.index] && !plan->options.smoke;
    if (stage->kind == STAGE_EVALUATION)
        return !is_partner || !is_evaluated(plan, stage, subject);
    if (stage->kind == STAGE_ROUNDS || journal_build_state(plan, subject) != BUILD_READY)
        return true;
    return !is_partner && !plan->options.keeps_builds &&
           !journal_read_run(scope->findings->arena, plan, (Turn){stage, subject, 0}).output;
}

/* Adds the variants that take turns on one workload, or that get one build. */
static void add_peers(const Scope *scope, Stage *stage, const Workload *workload, size_t build) {
    const Plan *plan = scope->plan;
    size_t first = stage->subjects.count;
    bool has_chosen = !workload;
    EACH (variant, plan->study->variants) {
        Subject subject = {variant, workload, build, first, 0};
        if (scope->timed[variant->name.index] &&
            variant_runs_in(variant, (Cell){plan->hardware, workload}) &&
            is_needed(scope, stage, &subject)) {
            *LIST_PUSH(scope->findings->arena, stage->subjects) = subject;
            has_chosen |= scope->chosen[variant->name.index];
        }
    }
    if (!has_chosen)
        stage->subjects.count = first;
    for (size_t i = first; i < stage->subjects.count; i++)
        stage->subjects.items[i].peers = stage->subjects.count - first;
}

static bool has_started(const Scope *scope, const Stage *stage, size_t step) {
    EACH (subject, stage->subjects)
        if (journal_read_run(scope->findings->arena, scope->plan, (Turn){stage, subject, step})
                .output)
            return true;
    return false;
}

static void add_subjects(const Scope *scope, Stage *stage) {
    const Study *study = scope->plan->study;
    bool smoke = scope->plan->options.smoke;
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
    while (has_started(scope, stage, stage->warmup + stage->rounds))
        stage->rounds++;
}

/* Rows get the stamp of today's build command, so the builds must be from it. */
static void require_builds(const Scope *scope, const Stage *stage, const Node *command) {
    EACH (subject, stage->subjects) {
        BuildState state = journal_build_state(scope->plan, subject);
        if (state == BUILD_READY || state == BUILD_UNKNOWN)
            continue;
        findings_add(scope->findings, CODE_BAD_MEASURE, command->span,
                     "--only builds nothing, and build %zu of %s %s", MAX(subject->build, 1),
                     subject->variant->name.id,
                     state == BUILD_OUTDATED ? "is from another command" : "was not finished");
        findings_help(scope->findings,
                      "use --resume in place of --only, or name the others with --variant");
        return;
    }
}

void plan_add_subjects(Plan *plan, Findings *findings) {
    size_t variants = plan->study->variants.count, kept = 0;
    Scope scope = {plan, findings, ARENA_NEW(findings->arena, bool, variants),
                   ARENA_NEW(findings->arena, bool, variants)};
    const Pair *measure = node_find(plan->study->root, "measure");
    const Node *build = node_get(measure->value, "build");
    const char *only = plan->options.only;
    choose_variants(&scope);
    EACH (stage, plan->stages) {
        if (!only || strcmp(only, stage->name) == 0)
            add_subjects(&scope, stage);
        if (only && build && findings_worst(findings) != LEVEL_INVALID)
            require_builds(&scope, stage, build);
        if (stage->subjects.count > 0)
            plan->stages.items[kept++] = *stage;
    }
    plan->stages.count = kept;
    if (kept == 0 && findings_worst(findings) != LEVEL_INVALID)
        findings_add(findings, CODE_BAD_MEASURE, measure->key->span, "there is no %s step to run",
                     only ? only : "measuring");
}

bool row_is_of_build(const char *build, const Subject *subject) {
    return !build || g_ascii_strtod(build, NULL) == (double)MAX(subject->build, 1);
}

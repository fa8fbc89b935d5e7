/* What all rules share: which cells they look at, and how the cells add up. */
#include "gate/private.h"

#define DECLARE(name) extern const RuleType name##_rule;
#define ADDRESS(name) &name##_rule,
RULE_TYPES(DECLARE)
static const RuleType *const types[] = {RULE_TYPES(ADDRESS)};
const RuleTypes rule_types = {types, G_N_ELEMENTS(types)};

static int compare_cells(const void *left, const void *right) {
    return cell_compare(((const CellResult *)left)->cell, ((const CellResult *)right)->cell);
}

static bool looks_at(const RuleResult *rule, const Group *group) {
    return rule_covers(rule->rule, group->cell) && variant_runs_in(rule->candidate, group->cell) &&
           (group_series(group, rule->candidate).count ||
            group_series(group, rule->against).count || group_set_aside(group, rule->candidate) ||
            group_set_aside(group, rule->against));
}

static void judge_group(CellResult *cell, Trial trial) {
    const RuleResult *rule = trial.rule;
    rule->rule->type->judge(cell, &trial);
    const Variant *const used[] = {trial.gate->study->baseline, rule->against, rule->candidate};
    for (size_t i = 0; i < G_N_ELEMENTS(used); i++) {
        const Measurement *doubted = group_set_aside(trial.group, used[i]);
        if (doubted) {
            cell->doubted = doubted;
            cell_doubt(cell, REASON_SET_ASIDE);
        }
    }
}

static void judge_cell(CellResult *cell, Trial trial) {
    const Group *group = metric_group(trial.rule->rule->metric, cell->cell);
    trial.group = group && looks_at(trial.rule, group) ? group : NULL;
    judge_group(cell, trial);
}

CellResult judge_apart(const Gate *gate, const CandidateResult *candidate, const RuleResult *rule,
                       const Group *group) {
    CellResult cell = cell_unknown(group->cell);
    judge_group(&cell, (Trial){gate, candidate, rule, group, USUAL_TAIL});
    return cell;
}

/* Nothing passes by being left out. */
static void add_unmeasured_hardware(const Study *study, const RuleResult *rule,
                                    CellResults *cells) {
    g_autofree bool *measured = g_new0(bool, study->hardware.count);
    EACH (cell, *cells) {
        if (cell->gated && !cell->cell.hardware)
            return;
        if (cell->gated)
            measured[cell->cell.hardware->name.index] = true;
    }
    EACH (hardware, study->hardware)
        if (hardware->gated && !measured[hardware->name.index] &&
            selection_has(rule->rule->hardware, &hardware->name) &&
            selection_has(rule->candidate->hardware, &hardware->name))
            cells->items[cells->count++] = cell_unknown((Cell){hardware, NULL});
    qsort(cells->items, cells->count, sizeof(CellResult), compare_cells);
}

/* Coverage excuses what was not measured, and never a loss in the workloads that were. */
static bool has_loss(CellResults members, const Trial *trial) {
    g_autofree CellResult *measured = g_new(CellResult, members.count);
    size_t count = 0;
    EACH (member, members)
        if (!cell_lacks_value(member))
            measured[count++] = *member;
    CellResult mean = cell_unknown(members.items->cell);
    if (count)
        trial->rule->rule->type->judge_mean(&mean, measured, count, trial);
    return count && mean.result != RESULT_PASS;
}

/* Adds each hardware's mean over its gated workloads. A workload that any hardware has, or that the
 * rule names, is missing from those that lack it. */
static void add_means(Trial trial, CellResults *cells, Coverage coverage) {
    const Study *study = trial.gate->study;
    const Rule *rule = trial.rule->rule;
    const CellResults all = *cells;
    g_autofree bool *wanted = g_new0(bool, study->workloads.count + 1);
    size_t wanted_count = 0;
    EACH (cell, all)
        if (cell->gated && cell->cell.workload)
            wanted[cell->cell.workload->name.index] = cell->in_mean = true;
    EACH (workload, study->workloads)
        wanted_count += wanted[workload->name.index] ||
                        (rule->workloads.count && workload->gated &&
                         selection_has(rule->workloads, &workload->name) &&
                         variant_runs_in(trial.rule->candidate, (Cell){NULL, workload}));
    g_autofree CellResult *room = g_new(CellResult, all.count);
    CellResults members = {room, 0};
    EACH (cell, all) {
        if (cell->in_mean)
            members.items[members.count++] = *cell;
        cell->gated &= !cell->in_mean;
        cell->excused &= cell->gated;
        if (members.count == 0 ||
            (cell + 1 < all.items + all.count && cell[1].cell.hardware == cell->cell.hardware))
            continue;
        CellResult mean = cell_unknown((Cell){cell->cell.hardware, NULL});
        rule->type->judge_mean(&mean, members.items, members.count, &trial);
        if (members.count < wanted_count && mean.reason <= REASON_STRADDLES_BOUND && !mean.by_limit)
            mean = cell_unknown(mean.cell);
        else if (members.count < wanted_count && mean.result == RESULT_PASS)
            cell_doubt(&mean, REASON_NOT_MEASURED);
        mean.is_mean = true;
        mean.in_mean = false;
        mean.excused =
            coverage != COVERAGE_EVERY && cell_lacks_value(&mean) && !has_loss(members, &trial);
        /* A row without a workload has the mean's place, so the worse of the two keeps it. */
        if (cell->cell.workload)
            cells->items[cells->count++] = mean;
        else if (mean.result > cell->result ||
                 (mean.result == cell->result && mean.excused <= cell->excused))
            *cell = mean;
        members.count = 0;
    }
    qsort(cells->items, cells->count, sizeof(CellResult), compare_cells);
}

static void judge_cells(Trial trial, RuleResult *rule, Coverage coverage) {
    const Study *study = trial.gate->study;
    bool across_builds = rule->rule->type->across_builds;
    /* Beside the groups, each hardware has at most one more: a mean, or a cell that is unmeasured.
     */
    g_autofree CellResult *room =
        g_new(CellResult, rule->rule->metric->groups.count + study->hardware.count + 1);
    CellResults cells = {room, 0};
    rule->left_out = (CellResults){0};
    EACH (group, rule->rule->metric->groups) {
        if (!looks_at(rule, group))
            continue;
        CellResult cell = across_builds ? judge_apart(trial.gate, trial.candidate, rule, group)
                                        : cell_unknown(group->cell);
        if (across_builds && cell.reason == REASON_NOT_MEASURED)
            *LIST_PUSH(trial.gate->arena, rule->left_out) = cell;
        else
            cells.items[cells.count++] = cell;
    }
    if (coverage == COVERAGE_EVERY)
        add_unmeasured_hardware(study, rule, &cells);
    /* The best of many cells is often good by luck, so they share one chance of a false pass. */
    double gated = 0;
    EACH (cell, cells)
        gated += cell->gated;
    trial.tail /= rule->rule->any_cell ? fmax(gated, 1) : 1;
    EACH (cell, cells) {
        if (!across_builds)
            judge_cell(cell, trial);
        cell->excused = coverage != COVERAGE_EVERY && cell->gated && cell_lacks_value(cell);
    }
    if (rule->rule->mean_cell)
        add_means(trial, &cells, coverage);
    rule->cells = cells;
    rule->cells.items = arena_copy(trial.gate->arena, room, cells.count * sizeof *room);
}

/* How far the value is on the bad side of the bound. */
static double shortfall(const Rule *rule, const CellResult *cell) {
    return rule_better(rule) == BETTER_HIGHER ? cell->bound - cell->value
                                              : cell->value - cell->bound;
}

/* Every cell must pass, so the worst decides; with `cells: any` the best does. */
static bool decides_before(const Rule *rule, const CellResult *cell, const CellResult *other) {
    const CellResult *worse = rule->any_cell ? other : cell,
                     *better = rule->any_cell ? cell : other;
    if (cell->excused != other->excused)
        return other->excused;
    if (worse->result != better->result)
        return worse->result > better->result;
    return shortfall(rule, worse) > shortfall(rule, better);
}

void judge_rule(const Gate *gate, const CandidateResult *candidate, RuleResult *rule) {
    rule->deciding = NULL;
    Coverage coverage = policy_coverage(gate->study->policy, rule->rule->type);
    judge_cells((Trial){gate, candidate, rule, NULL, USUAL_TAIL}, rule, coverage);
    EACH (cell, rule->cells)
        if (cell->gated && (!rule->deciding || decides_before(rule->rule, cell, rule->deciding)))
            rule->deciding = cell;
    rule->result = rule->deciding ? rule->deciding->result : RESULT_UNKNOWN;
    rule->excused = coverage == COVERAGE_OPTIONAL && rule->result == RESULT_UNKNOWN;
    /* Coverage excuses no value that is set aside, and no figure that is beyond its bound. */
    EACH (cell, rule->cells)
        if (cell->gated &&
            (cell->reason == REASON_SET_ASIDE || cell->reason == REASON_NO_ROOM ||
             (cell->reason == REASON_UNLIKE_RUNS && shortfall(rule->rule, cell) > 0)))
            rule->excused = false;
}

/* Where every rule names its own partner, those are the candidate's. */
static void find_partners(const Gate *gate, CandidateResult *candidate) {
    const Variant *own = candidate->variant->against;
    bool has_own = own != gate->study->baseline || candidate->rules.count == 0;
    EACH (rule, candidate->rules)
        has_own |= rule->against == own;
    candidate->against = has_own ? own : candidate->rules.items->against;
    *LIST_PUSH(gate->arena, candidate->partners) = &candidate->against->name;
    EACH (rule, candidate->rules)
        if (rule->against != candidate->against)
            *LIST_PUSH(gate->arena, candidate->partners) = &rule->against->name;
    if (candidate->partners.count > 1)
        candidate->partners = selection_distinct(gate->arena, candidate->partners);
}

void judge_rules(const Gate *gate, CandidateResult *candidate) {
    const Study *study = gate->study;
    const Variant *variant = candidate->variant;
    size_t count = 0;
    EACH (rule, study->rules)
        count += rule_judges(rule, variant);
    candidate->rules.items = ARENA_NEW(gate->arena, RuleResult, count);
    EACH (rule, study->rules)
        if (rule_judges(rule, variant))
            candidate->rules.items[candidate->rules.count++] =
                (RuleResult){.rule = rule,
                             .candidate = variant,
                             .against = rule_against(rule, variant),
                             .thresholds = rule_thresholds(rule, variant)};
    find_partners(gate, candidate);
    EACH (rule, candidate->rules)
        judge_rule(gate, candidate, rule);
}

bool has_rule_on(const CandidateResult *candidate, const Metric *metric) {
    EACH (rule, candidate->rules)
        if (rule->rule->metric == metric)
            return true;
    return false;
}

bool rule_reads(const CandidateResult *candidate, const Metric *metric, Cell cell) {
    EACH (rule, candidate->rules)
        if (rule->rule->metric == metric && !rule->rule->type->across_builds &&
            rule_covers(rule->rule, cell))
            return true;
    return false;
}

bool row_counts(const CandidateResult *candidate, const Row *row) {
    return cell_is_gated(row->cell) && variant_runs_in(candidate->variant, row->cell);
}

/* What all rules share: which cells they look at, and how the cells add up. */
#include "gate/private.h"

#include <math.h>

#define DECLARE(name) extern const RuleType name##_rule;
#define ADDRESS(name) &name##_rule,
RULE_TYPES(DECLARE)
static const RuleType *const types[] = {RULE_TYPES(ADDRESS)};
const RuleTypes rule_types = {types, G_N_ELEMENTS(types)};

static int compare_cells(const void *left, const void *right) {
    return cell_compare(((const CellResult *)left)->cell, ((const CellResult *)right)->cell);
}

static void sort_cells(CellResults cells) {
    if (cells.items && cells.count > 1)
        qsort(cells.items, cells.count, sizeof(CellResult), compare_cells);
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
static void add_unmeasured_hardware(const Gate *gate, const RuleResult *rule, GArray *cells) {
    const Study *study = gate->study;
    g_autofree bool *measured = g_new0(bool, study->hardware.count);
    CellResults all = {(CellResult *)cells->data, cells->len};
    EACH (cell, all) {
        if (cell->gated && !cell->cell.hardware)
            return;
        if (cell->gated)
            measured[cell->cell.hardware->name.index] = true;
    }
    EACH (hardware, study->hardware) {
        CellResult cell = cell_unknown((Cell){hardware, NULL});
        if (hardware->gated && !measured[hardware->name.index] &&
            selection_has(rule->rule->hardware, &hardware->name) &&
            variant_runs_in(rule->candidate, cell.cell))
            g_array_append_val(cells, cell);
    }
}

static CellResults keep_cells(Arena *arena, GArray *cells) {
    CellResults kept = {arena_copy(arena, cells->data, cells->len * sizeof(CellResult)),
                        cells->len};
    sort_cells(kept);
    return kept;
}

/* Keeps the cells that have too few builds apart from the others. */
static void leave_out_cells(Trial trial, RuleResult *rule, GArray *cells) {
    g_autoptr(GArray) left_out = g_array_new(FALSE, FALSE, sizeof(CellResult));
    CellResults all = {(CellResult *)cells->data, cells->len};
    guint kept = 0;
    EACH (cell, all) {
        judge_cell(cell, trial);
        if (cell->reason == REASON_NOT_MEASURED)
            g_array_append_vals(left_out, cell, 1);
        else
            all.items[kept++] = *cell;
    }
    g_array_set_size(cells, kept);
    rule->left_out = keep_cells(trial.gate->arena, left_out);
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
static void add_means(Trial trial, GArray *cells, Coverage coverage) {
    const Study *study = trial.gate->study;
    const Rule *rule = trial.rule->rule;
    CellResults all = {(CellResult *)cells->data, cells->len};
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
    g_autoptr(GArray) means = g_array_new(FALSE, FALSE, sizeof(CellResult));
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(CellResult));
    EACH (cell, all) {
        if (cell->in_mean)
            g_array_append_vals(members, cell, 1);
        cell->gated &= !cell->in_mean;
        cell->excused &= cell->gated;
        if (members->len == 0 ||
            (cell + 1 < all.items + all.count && cell[1].cell.hardware == cell->cell.hardware))
            continue;
        CellResult mean = cell_unknown((Cell){cell->cell.hardware, NULL});
        rule->type->judge_mean(&mean, (CellResult *)members->data, members->len, &trial);
        if (members->len < wanted_count && mean.reason <= REASON_STRADDLES_BOUND && !mean.by_limit)
            mean = cell_unknown(mean.cell);
        else if (members->len < wanted_count && mean.result == RESULT_PASS)
            cell_doubt(&mean, REASON_NOT_MEASURED);
        mean.is_mean = true;
        mean.in_mean = false;
        mean.excused = coverage != COVERAGE_EVERY && cell_lacks_value(&mean) &&
                       !has_loss((CellResults){(CellResult *)members->data, members->len}, &trial);
        /* A row without a workload has the mean's place, so the worse of the two keeps it. */
        if (cell->cell.workload)
            g_array_append_val(means, mean);
        else if (mean.result > cell->result ||
                 (mean.result == cell->result && mean.excused <= cell->excused))
            *cell = mean;
        g_array_set_size(members, 0);
    }
    g_array_append_vals(cells, means->data, means->len);
}

static void judge_cells(Trial trial, RuleResult *rule, Coverage coverage) {
    bool across_builds = rule->rule->type->across_builds;
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(CellResult));
    EACH (group, rule->rule->metric->groups)
        if (looks_at(rule, group)) {
            CellResult cell = cell_unknown(group->cell);
            g_array_append_val(cells, cell);
        }
    if (across_builds)
        leave_out_cells(trial, rule, cells);
    if (coverage == COVERAGE_EVERY)
        add_unmeasured_hardware(trial.gate, rule, cells);
    CellResults all = {(CellResult *)cells->data, cells->len};
    sort_cells(all);
    /* The best of many cells is often good by luck, so they share one chance of a false pass. */
    double gated = 0;
    EACH (cell, all)
        gated += cell->gated;
    trial.tail /= rule->rule->any_cell ? fmax(gated, 1) : 1;
    EACH (cell, all) {
        if (!across_builds)
            judge_cell(cell, trial);
        cell->excused = coverage != COVERAGE_EVERY && cell->gated && cell_lacks_value(cell);
    }
    if (rule->rule->mean_cell)
        add_means(trial, cells, coverage);
    rule->cells = keep_cells(trial.gate->arena, cells);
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
    EACH (cell, rule->cells)
        rule->excused &= !cell->gated || cell->reason != REASON_SET_ASIDE;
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

/* What all rules share: which cells they look at, and how the cells add up. */
#include "gate/rules.h"

#include <math.h>

#define DECLARE(name) extern const RuleType name##_rule;
#define ADDRESS(name) &name##_rule,
RULE_TYPES(DECLARE)
static const RuleType *const types[] = {RULE_TYPES(ADDRESS)};
const RuleTypes rule_types = {types, G_N_ELEMENTS(types)};

static CellResult judge_cell(Trial trial, Cell place, const Group *group) {
    CellResult cell = cell_unknown(place);
    trial.group = group;
    trial.rule->rule->type->judge(&cell, &trial);
    return cell;
}

static int compare_cells(const void *left, const void *right) {
    return cell_compare(((const CellResult *)left)->cell, ((const CellResult *)right)->cell);
}

/* Nothing passes by being left out. */
static void add_unmeasured_hardware(Arena *arena, Trial trial, RuleResult *rule) {
    const Study *study = trial.study;
    g_autofree bool *judged = g_new0(bool, study->hardware.count);
    EACH (cell, rule->cells) {
        if (cell->gated && !cell->cell.hardware)
            return;
        if (cell->gated)
            judged[cell->cell.hardware->name.index] = true;
    }
    size_t before = rule->cells.count;
    EACH (hardware, study->hardware)
        if (hardware->gated && !judged[hardware->name.index] &&
            selection_has(rule->rule->hardware, &hardware->name))
            *LIST_PUSH(arena, rule->cells) = judge_cell(trial, (Cell){hardware, NULL}, NULL);
    if (rule->cells.count != before)
        qsort(rule->cells.items, rule->cells.count, sizeof(CellResult), compare_cells);
}

static void judge_cells(Arena *arena, const Study *study, const CandidateResult *candidate,
                        RuleResult *rule) {
    Trial trial = {study, candidate, rule, NULL};
    bool across_builds = rule->rule->type->across_builds;
    EACH (group, rule->rule->metric->groups) {
        if (!rule_covers(rule->rule, group->cell) ||
            !variant_runs_in(rule->candidate, group->cell) ||
            group_series(group, rule->candidate).count + group_series(group, rule->against).count ==
                0)
            continue;
        CellResult cell = judge_cell(trial, group->cell, group);
        bool left_out = across_builds && cell.result == RESULT_UNKNOWN;
        CellResults *list = left_out ? &rule->left_out : &rule->cells;
        *LIST_PUSH(arena, *list) = cell;
    }
    if (!across_builds)
        add_unmeasured_hardware(arena, trial, rule);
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
    if (worse->result != better->result)
        return worse->result > better->result;
    return shortfall(rule, worse) > shortfall(rule, better);
}

void judge_rules(Arena *arena, const Study *study, CandidateResult *candidate) {
    EACH (rule, study->rules)
        if (selection_has(rule->variants, &candidate->variant->name))
            *LIST_PUSH(arena, candidate->rules) =
                (RuleResult){.rule = rule,
                             .candidate = candidate->variant,
                             .against = rule->against ? rule->against : candidate->variant->against,
                             .thresholds = rule_thresholds(rule, candidate->variant)};
    EACH (rule, candidate->rules) {
        judge_cells(arena, study, candidate, rule);
        EACH (cell, rule->cells)
            if (cell->gated &&
                (!rule->deciding || decides_before(rule->rule, cell, rule->deciding)))
                rule->deciding = cell;
        rule->result = rule->deciding ? rule->deciding->result : RESULT_UNKNOWN;
    }
}

/* What all rules share: which cells they look at, and how the cells add up. */
#include "gate/rules.h"

#include <math.h>

static const Variant *rule_against(const Rule *rule, const Variant *candidate) {
    return rule->against ? rule->against : candidate->against;
}

bool rule_covers(const Rule *rule, Cell cell) {
    return selection_has(rule->hardware, NAMED(cell.hardware)) &&
           selection_has(rule->workloads, NAMED(cell.workload));
}

static int compare_cells(const void *left, const void *right) {
    return cell_compare(((const CellResult *)left)->cell, ((const CellResult *)right)->cell);
}

/* Nothing passes by being left out. */
static void add_unmeasured_hardware(Arena *arena, const Study *study, RuleResult *rule) {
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
            selection_has(rule->rule->hardware, &hardware->name)) {
            CellResult cell = cell_unknown((Cell){hardware, NULL});
            cell.bound = rule->rule->kind == RULE_SPEEDUP ? rule->rule->min.amount
                                                          : quality_bound(rule->rule, NAN);
            *LIST_PUSH(arena, rule->cells) = cell;
        }
    if (rule->cells.count != before)
        qsort(rule->cells.items, rule->cells.count, sizeof(CellResult), compare_cells);
}

static void judge_cells(Arena *arena, const Study *study, const CandidateResult *candidate,
                        RuleResult *rule) {
    RuleKind kind = rule->rule->kind;
    EACH (group, rule->rule->metric->groups) {
        if (!rule_covers(rule->rule, group->cell) ||
            !variant_runs_in(rule->candidate, group->cell) ||
            group_series(group, rule->candidate).count + group_series(group, rule->against).count ==
                0)
            continue;
        CellResult cell = kind == RULE_SPEEDUP   ? judge_speedup(study, rule, group)
                          : kind == RULE_QUALITY ? judge_quality(study, rule, group)
                                                 : judge_determinism(study, rule, candidate, group);
        bool left_out = kind == RULE_DETERMINISM && cell.result == RESULT_UNKNOWN;
        CellResults *list = left_out ? &rule->left_out : &rule->cells;
        *LIST_PUSH(arena, *list) = cell;
    }
    if (kind != RULE_DETERMINISM)
        add_unmeasured_hardware(arena, study, rule);
}

/* How far the value is on the bad side of the bound. */
static double shortfall(const Rule *rule, const CellResult *cell) {
    bool higher = rule->kind == RULE_SPEEDUP ||
                  (rule->kind == RULE_QUALITY && rule->metric->better == BETTER_HIGHER);
    return higher ? cell->bound - cell->value : cell->value - cell->bound;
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
                             .against = rule_against(rule, candidate->variant)};
    EACH (rule, candidate->rules) {
        judge_cells(arena, study, candidate, rule);
        EACH (cell, rule->cells)
            if (cell->gated &&
                (!rule->deciding || decides_before(rule->rule, cell, rule->deciding)))
                rule->deciding = cell;
        rule->result = rule->deciding ? rule->deciding->result : RESULT_UNKNOWN;
    }
}

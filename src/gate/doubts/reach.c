/* The note `partial`: a ship that rests on less than it seems to. */
#include "gate/private.h"

/* Where the candidate's speed was measured, which is where a reader takes the ship to hold. */
typedef struct {
    const Gate *gate;
    CandidateResult *candidate;
    Selection hardware, workloads;
    bool *timed; /* indexed as the workloads */
} ShipReach;

static ShipReach find_reach(const Gate *gate, CandidateResult *candidate) {
    const Variant *variant = candidate->variant;
    ShipReach reach = {gate, candidate,
                       .timed = ARENA_NEW(gate->arena, bool, gate->study->workloads.count)};
    bool untied = false;
    EACH (item, variant->rows) {
        Cell cell = (*item)->cell;
        if (!(*item)->is_speed || !row_counts(candidate, *item))
            continue;
        untied |= !cell.hardware;
        if (cell.hardware)
            *LIST_PUSH(gate->arena, reach.hardware) = &cell.hardware->name;
        if (cell.workload && !reach.timed[cell.workload->name.index])
            *LIST_PUSH(gate->arena, reach.workloads) = &cell.workload->name;
        if (cell.workload)
            reach.timed[cell.workload->name.index] = true;
    }
    untied |= reach.hardware.count == 0;
    EACH (hardware, gate->study->hardware)
        if (untied && hardware->gated && variant_runs_in(variant, (Cell){hardware, NULL}))
            *LIST_PUSH(gate->arena, reach.hardware) = &hardware->name;
    reach.hardware = selection_distinct(gate->arena, reach.hardware);
    reach.workloads = selection_distinct(gate->arena, reach.workloads);
    return reach;
}

static bool counts_as_judged(const CellResult *cell) {
    return cell_counts(cell) && cell_is_judged(cell);
}

static int compare_with_cell(const void *cell, const void *result) {
    return cell_compare(*(const Cell *)cell, ((const CellResult *)result)->cell);
}

typedef LIST_OF(const RuleResult *) Rules;

static bool is_judged_in(Rules rules, Cell cell) {
    EACH (rule, rules) {
        CellResults cells = (*rule)->cells;
        const CellResult *found =
            cells.count ? bsearch(&cell, cells.items, cells.count, sizeof *found, compare_with_cell)
                        : NULL;
        if (found && counts_as_judged(found))
            return true;
    }
    return false;
}

/* A size holds for all workloads if it names none. So does quality, also if it names one that is
 * not timed, such as an evaluation set. */
static bool covers_all_workloads(const ShipReach *reach, const Metric *metric, Cell cell) {
    if (reach->workloads.count == 0)
        return true;
    if (metric->is_speed)
        return !cell.workload && metric->is_size;
    return !cell.workload || !reach->timed[cell.workload->name.index];
}

static void note_place(const ShipReach *reach, Remark unchecked, Cell cell) {
    unchecked.cell = cell;
    remark_on(reach->gate, reach->candidate, unchecked);
}

/* Returns whether the rules cover all of the reach. */
static bool check_reach(const ShipReach *reach, Rules rules, Remark unchecked) {
    size_t untied = reach->gate->study->hardware.count;
    g_autofree bool *whole = g_new0(bool, untied + 1), *some = g_new0(bool, untied + 1);
    EACH (rule, rules)
        EACH (cell, (*rule)->cells) {
            size_t index = cell->cell.hardware ? cell->cell.hardware->name.index : untied;
            some[index] |= counts_as_judged(cell);
            whole[index] |= counts_as_judged(cell) &&
                            covers_all_workloads(reach, (*rule)->rule->metric, cell->cell);
        }
    size_t missing = 0;
    EACH (named, reach->hardware) {
        const Hardware *hardware = (const Hardware *)*named;
        if (whole[untied] || whole[hardware->name.index] || missing > REMARK_MOST_PLACES)
            continue;
        if (!some[untied] && !some[hardware->name.index]) {
            note_place(reach, unchecked, (Cell){hardware, NULL});
            missing++;
            continue;
        }
        EACH (workload, reach->workloads) {
            Cell cell = {hardware, (const Workload *)*workload};
            if (is_judged_in(rules, cell) || is_judged_in(rules, (Cell){NULL, cell.workload}))
                continue;
            note_place(reach, unchecked, cell);
            missing++;
        }
    }
    return missing == 0;
}

/* The policy's coverage lets one rule skip what another of its kind has. */
static void check_excused(const ShipReach *reach, const RuleResult *rule) {
    Remark unchecked = {CODE_PARTIAL, .detail = DETAIL_METRIC_UNCHECKED,
                        .metric = rule->rule->metric};
    if (!check_reach(reach, (Rules){&rule, 1}, unchecked))
        return;
    EACH (cell, rule->cells)
        if (cell->excused && (cell->cell.hardware || cell->cell.workload))
            note_place(reach, unchecked, cell->cell);
}

static void check_kind(const ShipReach *reach, const RuleType *type) {
    const Study *study = reach->gate->study;
    Rules rules = {0};
    EACH (rule, reach->candidate->rules)
        if (rule->rule->type == type)
            *LIST_PUSH(reach->gate->arena, rules) = rule;
    /* A rule that is needed and missing is told already. */
    bool waived = waiver_reason(study, reach->candidate->variant, type) ||
                  (!rules.count && policy_coverage(study->policy, type) != COVERAGE_OPTIONAL);
    Remark unchecked = {CODE_PARTIAL, .detail = DETAIL_KIND_UNCHECKED, .type = type};
    if ((waived || check_reach(reach, rules, unchecked)) && !type->across_builds &&
        policy_coverage(study->policy, type) != COVERAGE_EVERY)
        EACH (rule, rules)
            check_excused(reach, *rule);
}

/* Whether the value stands for more than its own run. */
static bool is_pooled(const Measurement *own) {
    const Row *row = own->row;
    bool shows_each =
        own->value.form == VALUE_RANGE || own->value.sample_count >= (size_t)row->builds;
    return row->pooled_hardware.count || row->pooled_workloads.count || own->value.is_shared ||
           (row->builds > 1 && !shows_each);
}

static void check_cell(const Gate *gate, CandidateResult *candidate, const RuleResult *rule,
                       const CellResult *cell) {
    if (!cell_counts(cell))
        return;
    const Metric *metric = rule->rule->metric;
    const Group *group = metric_group(metric, cell->cell);
    Series own = group_series(group, rule->candidate), others = group_series(group, rule->against);
    Remark note = {CODE_PARTIAL, .detail = DETAIL_NO_DEVICE_NAMED, .metric = metric,
                   .cell = cell->cell};
    if (!cell->cell.hardware && own.count + others.count > 0)
        remark_on(gate, candidate, note);
    if (!cell_is_judged(cell))
        return;
    note.other =
        cell->other && !cell->other->row->builds && is_pooled(cell->other) ? cell->other : NULL;
    EACH (row, own)
        note.other = is_pooled(*row) ? *row : note.other;
    note.detail = DETAIL_POOLED;
    if (note.other)
        remark_on(gate, candidate, note);
    if (others.count == 0 && cell->other && !isnan(cell->allowance))
        remark_on(gate, candidate,
                  (Remark){CODE_PARTIAL, .detail = DETAIL_LONE_FLOOR, .metric = metric,
                           .cell = cell->cell, .partner = cell->other->row->variant});
}

static void check_own_scope(const ShipReach *reach) {
    const Variant *variant = reach->candidate->variant;
    const char *reason = variant->name.note;
    Remark left_out = {CODE_PARTIAL, reason ? EFFECT_EXCEPTION : EFFECT_NOTE, DETAIL_OWN_SCOPE,
                       .reason = reason};
    EACH (hardware, reach->gate->study->hardware)
        if (hardware->gated && !selection_has(variant->hardware, &hardware->name))
            note_place(reach, left_out, (Cell){hardware, NULL});
    EACH (row, variant->rows) {
        Cell workload = {NULL, (*row)->cell.workload};
        if (cell_is_gated((*row)->cell) && !variant_runs_in(variant, workload))
            note_place(reach, left_out, workload);
    }
}

void note_reach(const Gate *gate, CandidateResult *candidate) {
    ShipReach reach = find_reach(gate, candidate);
    EACH (type, rule_types)
        check_kind(&reach, *type);
    EACH (rule, candidate->rules) {
        EACH (cell, rule->cells)
            check_cell(gate, candidate, rule, cell);
        EACH (cell, rule->left_out)
            check_cell(gate, candidate, rule, cell);
    }
    check_own_scope(&reach);
}

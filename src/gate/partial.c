/* The exception `partial`: a ship that rests on less than it seems to. */
#include "gate/rules.h"

#include "study/policy.h"

#include <math.h>

enum { MOST_LISTED = 3 };

/* Where the candidate's speed was measured, which is where a reader takes the ship to hold. */
typedef struct {
    const Gate *gate;
    const CandidateResult *candidate;
    Selection hardware, workloads;
    bool *timed; /* indexed as the workloads */
} Reach;

static Reach find_reach(const Gate *gate, const CandidateResult *candidate) {
    const Variant *variant = candidate->variant;
    Reach reach = {gate, candidate,
                   .timed = ARENA_NEW(gate->arena, bool, gate->study->workloads.count)};
    bool untied = false;
    EACH (item, variant->rows) {
        Cell cell = (*item)->cell;
        if (!(*item)->is_speed || !row_counts(*item))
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
    return (cell->gated || cell->in_mean) && !cell->is_mean && cell_is_judged(cell);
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
static bool covers_all_workloads(const Reach *reach, const Metric *metric, Cell cell) {
    if (reach->workloads.count == 0)
        return true;
    if (metric->is_speed)
        return !cell.workload && metric_is_size(metric);
    return !cell.workload || !reach->timed[cell.workload->name.index];
}

static void add_place(Words *places, Cell cell) {
    if (places->count <= MOST_LISTED)
        words_add(places, places->count == MOST_LISTED ? "more" : cell_label(places->arena, cell));
}

/* Returns whether the rules cover all of the reach. */
static bool check_reach(const Reach *reach, Rules rules, const char *subject) {
    size_t untied = reach->gate->study->hardware.count;
    g_autofree bool *whole = g_new0(bool, untied + 1), *some = g_new0(bool, untied + 1);
    EACH (rule, rules)
        EACH (cell, (*rule)->cells) {
            size_t index = cell->cell.hardware ? cell->cell.hardware->name.index : untied;
            some[index] |= counts_as_judged(cell);
            whole[index] |= counts_as_judged(cell) &&
                            covers_all_workloads(reach, (*rule)->rule->metric, cell->cell);
        }
    Words places = {.arena = reach->gate->arena};
    EACH (named, reach->hardware) {
        const Hardware *hardware = (const Hardware *)*named;
        if (whole[untied] || whole[hardware->name.index] || places.count > MOST_LISTED)
            continue;
        if (!some[untied] && !some[hardware->name.index]) {
            add_place(&places, (Cell){hardware, NULL});
            continue;
        }
        EACH (workload, reach->workloads) {
            Cell cell = {hardware, (const Workload *)*workload};
            if (!is_judged_in(rules, cell) && !is_judged_in(rules, (Cell){NULL, cell.workload}))
                add_place(&places, cell);
        }
    }
    if (places.count)
        add_clause(reach->gate, reach->candidate, CODE_PARTIAL, "%s was not checked on %s", subject,
                   words_join(&places, ", ", " and "));
    return places.count == 0;
}

/* The policy's coverage lets one rule skip what another of its kind has. */
static void check_excused(const Reach *reach, const RuleResult *rule) {
    const char *metric = rule->rule->metric->name.label;
    Words places = {.arena = reach->gate->arena};
    EACH (cell, rule->cells)
        if (cell->excused && cell_label(places.arena, cell->cell))
            add_place(&places, cell->cell);
    if (check_reach(reach, (Rules){&rule, 1}, metric) && places.count)
        add_clause(reach->gate, reach->candidate, CODE_PARTIAL, "%s was not checked on %s", metric,
                   words_join(&places, ", ", " and "));
}

static void check_kind(const Reach *reach, const RuleType *type) {
    const Study *study = reach->gate->study;
    Rules rules = {0};
    EACH (rule, reach->candidate->rules)
        if (rule->rule->type == type)
            *LIST_PUSH(reach->gate->arena, rules) = rule;
    bool waived =
        waiver_reason(study, reach->candidate->variant, type) || (!type->needed && !rules.count);
    if ((waived || check_reach(reach, rules, type->subject)) && !type->across_builds &&
        policy_coverage(study->policy, type) != COVERAGE_EVERY)
        EACH (rule, rules)
            check_excused(reach, *rule);
}

/* What the value stands for beyond its own run, or NULL. */
static const char *stands_for(Arena *arena, const Measurement *own) {
    const Row *row = own->row;
    ValueForm form = own->value.form;
    Selection pooled = row->pooled_hardware.count ? row->pooled_hardware : row->pooled_workloads;
    if (pooled.count)
        return arena_printf(arena, "%zu %s", pooled.count,
                            row->pooled_hardware.count ? "devices" : "workloads");
    if (own->value.is_shared)
        return "several devices or workloads";
    bool shows_each = form == VALUE_RANGE || own->value.sample_count >= (size_t)row->builds;
    return row->builds > 1 && !shows_each ? arena_printf(arena, "%d builds", row->builds) : NULL;
}

/* The ways in which one metric's values are thinner than a verdict suggests. */
typedef struct {
    const char *stands_for;
    const Measurement *lone_floor;
    bool untied;
} Thinness;

static void look_at_cell(const Gate *gate, const RuleResult *rule, const CellResult *cell,
                         Thinness *thinness) {
    if (!(cell->gated || cell->in_mean) || cell->is_mean)
        return;
    const Group *group = metric_group(rule->rule->metric, cell->cell);
    Series own = group_series(group, rule->candidate), others = group_series(group, rule->against);
    thinness->untied |= !cell->cell.hardware && own.count + others.count > 0;
    if (!cell_is_judged(cell))
        return;
    EACH (row, own)
        if (!thinness->stands_for)
            thinness->stands_for = stands_for(gate->arena, *row);
    if (!thinness->stands_for && cell->other && !cell->other->row->builds)
        thinness->stands_for = stands_for(gate->arena, cell->other);
    if (others.count == 0 && cell->other && !isnan(cell->allowance))
        thinness->lone_floor = cell->other;
}

static void check_values(const Gate *gate, const CandidateResult *candidate) {
    g_autofree Thinness *all = g_new0(Thinness, gate->study->metrics.count + 1);
    EACH (rule, candidate->rules) {
        Thinness *thinness = &all[rule->rule->metric->name.index];
        EACH (cell, rule->cells)
            look_at_cell(gate, rule, cell, thinness);
        EACH (cell, rule->left_out)
            look_at_cell(gate, rule, cell, thinness);
    }
    Words untied = {.arena = gate->arena};
    EACH (metric, gate->study->metrics) {
        const Thinness *thinness = &all[metric->name.index];
        const char *label = metric->name.label;
        if (thinness->untied)
            words_add(&untied, label);
        if (thinness->stands_for)
            add_clause(gate, candidate, CODE_PARTIAL, "one figure of %s stands for %s", label,
                       thinness->stands_for);
        if (thinness->lone_floor)
            add_clause(gate, candidate, CODE_PARTIAL, "%s is compared with %s alone%s", label,
                       thinness->lone_floor->row->variant->name.label,
                       cell_phrase(gate->arena, thinness->lone_floor->row->cell));
    }
    if (untied.count)
        add_clause(gate, candidate, CODE_PARTIAL,
                   "the record does not say on which device %s %s measured",
                   words_join(&untied, ", ", " and "), untied.count > 1 ? "were" : "was");
}

static void check_own_scope(const Gate *gate, const CandidateResult *candidate) {
    const Variant *variant = candidate->variant;
    Selection skipped = {0};
    bool failed = false;
    EACH (row, variant->rows) {
        const Workload *workload = (*row)->cell.workload;
        if (!cell_is_gated((*row)->cell) || row_counts(*row))
            continue;
        failed |= (*row)->failed != NULL;
        if (!variant_runs_in(variant, (Cell){NULL, workload}))
            *LIST_PUSH(gate->arena, skipped) = &workload->name;
    }
    skipped = selection_distinct(gate->arena, skipped);
    Words places = {.arena = gate->arena};
    EACH (hardware, gate->study->hardware)
        if (hardware->gated && !selection_has(variant->hardware, &hardware->name))
            add_place(&places, (Cell){hardware, NULL});
    EACH (workload, skipped)
        add_place(&places, (Cell){NULL, (const Workload *)*workload});
    if (places.count)
        add_clause(gate, candidate, CODE_PARTIAL, "the decision leaves out %s%s",
                   words_join(&places, ", ", " and "), failed ? ", where a run failed" : "");
}

void find_partial(const Gate *gate, const CandidateResult *candidate) {
    Reach reach = find_reach(gate, candidate);
    EACH (type, rule_types)
        check_kind(&reach, *type);
    check_values(gate, candidate);
    check_own_scope(gate, candidate);
}

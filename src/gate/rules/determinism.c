/* The determinism rule: how far the candidate's builds lie apart. */
#include "gate/rules.h"

#include <math.h>
#include <string.h>

static int count_builds(Series rows) {
    g_autoptr(GHashTable) names = rows.count > 1 ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    int stated = 0;
    EACH (item, rows) {
        const Row *row = (*item)->row;
        stated = MAX(stated, row->builds);
        if (names)
            g_hash_table_add(names, (char *)(row->build ? row->build : ""));
    }
    return MAX(stated, (int)(names ? g_hash_table_size(names) : rows.count));
}

typedef struct {
    double least, most; /* NAN without a finite value */
} Extremes;

static Extremes find_extremes(Series rows, bool with_range_ends) {
    Extremes extremes = {NAN, NAN};
    EACH (item, rows) {
        const Value *value = &(*item)->value;
        bool ends = with_range_ends && value->form == VALUE_RANGE && (*item)->row->builds > 0;
        extremes.least = fmin(extremes.least, ends ? value->low : value->centre);
        extremes.most = fmax(extremes.most, ends ? value->high : value->centre);
    }
    return extremes;
}

static double floor_or_best(const Study *study, const Group *group, const RuleResult *rule) {
    CellResult cell = cell_unknown(group->cell);
    quality_find_floor(&cell, study, group, rule->against);
    if (cell.other)
        return cell.floor;
    Extremes own = find_extremes(group_series(group, rule->candidate), false);
    return group->metric->better == BETTER_HIGHER ? own.most : own.least;
}

/* The least room that the candidate's quality rules leave here, or NAN when none does. */
static double room_of_quality_rules(const Study *study, const CandidateResult *candidate,
                                    const Group *group) {
    double least = NAN;
    EACH (other, candidate->rules) {
        const Rule *rule = other->rule;
        if (!rule->type->takes[THRESHOLD_LIMIT] || rule->metric != group->metric ||
            !rule_covers(rule, group->cell))
            continue;
        double floor = floor_or_best(study, group, other), bound = quality_bound(other, floor);
        least = fmin(least, group->metric->better == BETTER_HIGHER ? floor - bound : bound - floor);
    }
    return least;
}

static void judge_spread(CellResult *cell, const Study *study, const RuleResult *rule,
                         const CandidateResult *candidate, const Group *group) {
    const Threshold *tolerance = &rule->thresholds->tolerance;
    Extremes own = find_extremes(group_series(group, rule->candidate), true);
    Extremes others = find_extremes(group_series(group, rule->against), true);
    double floor = floor_or_best(study, group, rule);
    double room =
        tolerance->origin == FROM_RULE ? NAN : room_of_quality_rules(study, candidate, group);
    cell->by_quality_rule = !isnan(room);
    if (isnan(room))
        room = quality_allowance(tolerance, group->metric, floor);
    cell->allowance = fmax(room, 0);
    cell->against_spread = others.most - others.least;
    cell->value = cell->low = cell->high = own.most - own.least;
    cell->bound = fmax(cell->allowance, cell->against_spread);
    if (cell->builds >= 2 && !meets_bound(cell->value, cell->bound, BETTER_LOWER, floor))
        cell->result = RESULT_FAIL;
}

static void judge(CellResult *cell, const Trial *trial) {
    const RuleResult *rule = trial->rule;
    const Group *group = trial->group;
    Series rows = group_series(group, rule->candidate);
    cell->builds = count_builds(rows);
    EACH (item, rows) {
        const Value *value = &(*item)->value;
        bool differs =
            value->form == VALUE_TEXT && strcmp(value->text, (*rows.items)->value.text) != 0;
        if (value->form == VALUE_NON_FINITE || differs) {
            cell->own = *item;
            cell->result = RESULT_FAIL;
            cell->reason = differs ? REASON_BEYOND_BOUND : REASON_NON_FINITE;
            return;
        }
        if (!cell->own || value->decimals > cell->own->value.decimals)
            cell->own = *item;
    }
    if (cell->own && group->metric->better != BETTER_SAME)
        judge_spread(cell, trial->study, rule, trial->candidate, group);
    if (cell->result != RESULT_FAIL && cell->builds >= rule->thresholds->builds.amount)
        cell->result = RESULT_PASS;
    if (cell->result != RESULT_UNKNOWN)
        cell->reason = reason_for(cell->result);
}

const RuleType determinism_rule = {
    .name = "determinism",
    .takes = {[THRESHOLD_TOLERANCE] = true, [THRESHOLD_BUILDS] = true},
    .across_builds = true,
    .better = BETTER_LOWER,
    .needed = true,
    .judge = judge};

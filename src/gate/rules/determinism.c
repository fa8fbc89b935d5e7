/* The determinism rule: how far the candidate's builds lie apart. */
#include "gate/private.h"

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

static bool lists_builds(const Measurement *row) {
    return row->value.form == VALUE_SAMPLES && row->row->builds > 1;
}

static Extremes find_extremes(Series rows, bool within_lists) {
    Extremes extremes = {NAN, NAN};
    EACH (item, rows) {
        const Value *value = &(*item)->value;
        Extremes row = {value->centre, value->centre};
        if (value->form == VALUE_RANGE && (*item)->row->builds > 0)
            row = (Extremes){value->low, value->high};
        else if (within_lists && lists_builds(*item))
            row = (Extremes){value->samples[0], value->samples[value->sample_count - 1]};
        extremes = (Extremes){fmin(extremes.least, row.least), fmax(extremes.most, row.most)};
    }
    return extremes;
}

static Floor floor_or_best(const Trial *trial, const RuleResult *rule) {
    Floor floor = floor_find(trial->gate, rule, trial->group);
    Series rows = group_series(trial->group, rule->candidate);
    bool higher = rule->rule->metric->better == BETTER_HIGHER;
    EACH (item, rows)
        if (!floor.row)
            floor.worst = (higher ? fmax : fmin)(floor.worst, (*item)->value.centre);
    return floor;
}

/* The least room that the candidate's rules on the value itself leave here; NAN without one. */
static double room_of_other_rules(const Trial *trial, bool *has_none) {
    const Group *group = trial->group;
    double least = NAN;
    EACH (other, trial->candidate->rules) {
        const Rule *rule = other->rule;
        if (rule->type->across_builds || rule->metric != group->metric ||
            !rule_covers(rule, group->cell))
            continue;
        Floor floor = floor_or_best(trial, other);
        double room = floor.worst - floor_strictest_bound(other, floor.worst, floor.origin);
        *has_none |= floor_leaves_no_room(other, floor.worst, floor.origin);
        least = fmin(least, group->metric->better == BETTER_HIGHER ? room : -room);
    }
    return least;
}

static void judge_spread(CellResult *cell, const Trial *trial, Series rows) {
    const RuleResult *rule = trial->rule;
    const Threshold *tolerance = &rule->thresholds->tolerance;
    /* A list of the other's builds excuses only a spread that is given in the same way. */
    bool own_lists = false;
    EACH (item, rows)
        own_lists |= lists_builds(*item);
    Extremes own = find_extremes(rows, true);
    Extremes others = find_extremes(group_series(trial->group, rule->against), own_lists);
    Floor floor = floor_or_best(trial, rule);
    bool has_no_room = false;
    double room = tolerance->origin == FROM_RULE ? NAN : room_of_other_rules(trial, &has_no_room);
    cell->by_quality_rule = !isnan(room);
    if (isnan(room)) {
        room = floor_allowance(tolerance, rule->rule->metric->better, floor.worst, floor.origin);
        has_no_room = floor_leaves_no_room(rule, floor.worst, floor.origin);
    }
    cell->allowance = fmax(room, 0);
    cell->against_spread = others.most - others.least;
    cell->value = cell->low = cell->high = own.most - own.least;
    cell->bound = fmax(cell->allowance, cell->against_spread);
    if (cell->builds >= 2 && !meets_bound(cell->value, cell->bound, BETTER_LOWER, floor.worst))
        cell_settle(cell, has_no_room ? REASON_NO_ROOM : REASON_BEYOND_BOUND);
}

static void doubt_builds(CellResult *cell, Series rows) {
    EACH (item, rows) {
        if (value_may_be_worse(&(*item)->value, (*item)->metric->better))
            cell_doubt(cell, REASON_ONLY_A_BOUND);
        if (item == rows.items || !value_unlikeness(&(*item)->value, &(*rows.items)->value).what)
            continue;
        cell->doubted = *item;
        cell->other = *rows.items;
        cell_settle(cell, REASON_UNLIKE_RUNS);
    }
}

static void judge(CellResult *cell, const Trial *trial) {
    const RuleResult *rule = trial->rule;
    Series rows = group_series(trial->group, rule->candidate);
    cell->builds = count_builds(rows);
    EACH (item, rows) {
        const Value *value = &(*item)->value;
        bool differs =
            value->form == VALUE_TEXT && strcmp(value->text, (*rows.items)->value.text) != 0;
        if (value->form == VALUE_NON_FINITE || differs) {
            cell->own = *item;
            cell_settle(cell, differs ? REASON_BEYOND_BOUND : REASON_NON_FINITE);
            return;
        }
        if (!cell->own || value->decimals > cell->own->value.decimals)
            cell->own = *item;
    }
    if (cell->own && rule->rule->metric->better != BETTER_SAME)
        judge_spread(cell, trial, rows);
    if (cell->reason == REASON_NOT_MEASURED && cell->builds >= rule->thresholds->builds.amount)
        cell_settle(cell, REASON_WITHIN_BOUND);
    if (cell->result != RESULT_UNKNOWN)
        doubt_builds(cell, rows);
}

const RuleType determinism_rule = {
    .name = "determinism",
    .subject = "agreement between builds",
    .takes = {[THRESHOLD_TOLERANCE] = true, [THRESHOLD_BUILDS] = true, [THRESHOLD_FROM] = true},
    .across_builds = true,
    .better = BETTER_LOWER,
    .coverage = COVERAGE_ONE,
    .judge = judge};

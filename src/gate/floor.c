/* The floor: the worst that an accepted build reaches, and how far below it a tolerance goes. */
#include "gate/private.h"

static Estimate point(double value) {
    return (Estimate){value, value, value};
}

Estimate value_against_floor(const Measurement *measurement) {
    const Value *value = &measurement->value;
    if (value->form != VALUE_RANGE)
        return (Estimate){value->centre, value->low, value->high};
    return point(measurement->metric->better == BETTER_HIGHER ? value->low : value->high);
}

Estimate value_against_limit(const Measurement *measurement) {
    const Value *value = &measurement->value;
    if (value->form != VALUE_SAMPLES)
        return value_against_floor(measurement);
    return point(measurement->metric->better == BETTER_HIGHER ? value->least : value->most);
}

double value_mean(const Measurement *measurement) {
    return measurement->value.form == VALUE_SAMPLES ? measurement->value.mean
                                                    : value_against_floor(measurement).centre;
}

static void lower_floor(Floor *floor, const Floor *more) {
    floor->set_aside = floor->set_aside ? floor->set_aside : more->set_aside;
    if (!more->row || isnan(more->worst))
        return;
    Better better = more->row->metric->better;
    if (!floor->row || is_worse(floor->best, more->best, better)) {
        floor->best = more->best;
        floor->best_row = more->best_row;
    }
    if (!floor->row || is_worse(more->worst_mean, floor->worst_mean, better))
        floor->worst_mean = more->worst_mean;
    if (!floor->row || is_worse(more->worst, floor->worst, better)) {
        floor->worst = more->worst;
        floor->row = more->row;
    }
}

void floor_add_row(Floor *floor, const Measurement *row) {
    double centre = value_against_floor(row).centre;
    lower_floor(floor, &(Floor){row, row, centre, centre, value_mean(row), NAN, NULL});
}

Floor floor_of_rows(Series rows) {
    Floor floor = {NULL, NULL, NAN, NAN, NAN, NAN, NULL};
    EACH (row, rows)
        floor_add_row(&floor, *row);
    return floor;
}

/* The same for every candidate, so it is worked out once. */
static const Floor *floor_of_floor_variants(const Gate *gate, const Group *group) {
    if (gate->floors[group->index])
        return gate->floors[group->index];
    Floor *floor = ARENA_NEW(gate->arena, Floor, 1);
    EACH (row, group->all)
        if ((*row)->row->variant->role == ROLE_FLOOR)
            floor_add_row(floor, *row);
    EACH (row, group->set_aside)
        if ((*row)->row->variant->role == ROLE_FLOOR)
            floor->set_aside = *row;
    return gate->floors[group->index] = floor;
}

Floor floor_find(const Gate *gate, const RuleResult *rule, const Group *group) {
    const Metric *metric = rule->rule->metric;
    Floor floor = floor_of_rows(group_series(group, rule->against));
    floor.set_aside = group_set_aside(group, rule->against);
    if (group && gate->study->floors.count)
        lower_floor(&floor, floor_of_floor_variants(gate, group));
    floor.origin = rule->thresholds->from_baseline && metric->has_baseline
                       ? floor_of_rows(group_series(group, gate->study->baseline)).best
                       : metric->ideal;
    return floor;
}

double floor_allowance(const Threshold *tolerance, Better better, double floor, double origin) {
    if (tolerance->origin == FROM_NOWHERE)
        return NAN;
    if (tolerance->kind == AMOUNT_PERCENT)
        return fabs(floor) * tolerance->amount / 100;
    if (tolerance->kind == AMOUNT_FACTOR)
        return is_worse(origin, floor, better) ? 0 : fabs(floor - origin) * (tolerance->amount - 1);
    return tolerance->amount;
}

bool floor_leaves_no_room(const RuleResult *rule, double floor, double origin) {
    const Threshold *tolerance = &rule->thresholds->tolerance;
    return rule->rule->metric->is_distance && tolerance->kind != AMOUNT_PLAIN &&
           tolerance->amount > (tolerance->kind == AMOUNT_FACTOR) &&
           floor_allowance(tolerance, BETTER_LOWER, floor, origin) == 0;
}

double floor_bound(const Threshold *tolerance, Better better, double floor, double origin) {
    double allowance = floor_allowance(tolerance, better, floor, origin);
    return better == BETTER_HIGHER ? floor - allowance : floor + allowance;
}

double floor_strictest_bound(const RuleResult *rule, double floor, double origin) {
    const Thresholds *thresholds = rule->thresholds;
    Better better = rule->rule->metric->better;
    double limit = thresholds->limit.origin == FROM_NOWHERE ? NAN : thresholds->limit.amount;
    double tolerated = floor_bound(&thresholds->tolerance, better, floor, origin);
    return better == BETTER_HIGHER ? fmax(limit, tolerated) : fmin(limit, tolerated);
}

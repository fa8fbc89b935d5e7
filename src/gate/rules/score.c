/* One quality value against a floor: its interval, and whether the tolerance holds. */
#include "gate/private.h"

/* The chosen one of many candidates is often the lucky one, so they share one chance. */
Caution gate_caution(const Gate *gate, const Metric *metric) {
    double chances = gate->study->has_chosen ? (double)gate->judgement->candidates.count : 1;
    return (Caution){metric->better == BETTER_HIGHER, USUAL_TAIL / chances};
}

static Difference compare_examples(const Value *own, const Value *other) {
    bool binary = own->full_score > 0 && own->full_score == other->full_score;
    double unit = binary ? own->full_score : 1;
    if (!own->examples || !other->examples || value_unlikeness(own, other).what)
        return (Difference){binary, .count = (double)own->total,
                            .other_count = (double)other->total,
                            .score = own->centre / unit * (double)own->total,
                            .other_score = other->centre / unit * (double)other->total};
    Difference difference = {true, true, .count = 0};
    for (size_t i = 0; i < own->total; i++)
        difference_add_pair(&difference, own->examples[i].score / unit,
                            other->examples[i].score / unit);
    difference.binary = binary;
    return difference;
}

Estimate count_estimate(const Value *value, Caution caution) {
    double full = value->full_score;
    Estimate share = share_estimate(value->centre / full, (double)value->total, caution);
    return (Estimate){value->centre, share.low * full, share.high * full};
}

static bool is_list(const Value *value) {
    return value->form == VALUE_SAMPLES && value->sample_count > 1 && !value->of_checks;
}

/* A floor that is unsure makes the loss as unsure. */
static void add_noise_of_floor(Estimate *own, const Value *value, const Measurement *row) {
    const Value *other = &row->value;
    if (is_list(value) && is_list(other)) {
        Estimate shift = stats_shift_estimate(value->samples, value->sample_count, other->samples,
                                              other->sample_count);
        own->low = other->centre + shift.low;
        own->high = other->centre + shift.high;
    } else if ((is_list(other) || other->form == VALUE_MARGIN) && !value->of_checks) {
        own->low = own->centre - hypot(own->centre - own->low, other->high - other->centre);
        own->high = own->centre + hypot(own->high - own->centre, other->centre - other->low);
    }
}

void score_take_difference(Score *score, double floor, Caution caution) {
    Estimate change = difference_estimate(score->difference, caution);
    if (isnan(change.low))
        return;
    score->value.low = floor + change.low * score->full_score;
    score->value.high = floor + change.high * score->full_score;
    score->examples = (size_t)score->difference.count;
}

Score score_of(const Gate *gate, const Measurement *own, const Floor *floor) {
    const Value *value = &own->value;
    Score score = {value_against_floor(own), value_mean(own), .samples = value->sample_count,
                   .is_single = !value->of_checks && (value->total || value_is_single(value))};
    if (!floor->row)
        return score;
    Caution caution = gate_caution(gate, own->metric);
    if (value->total && floor->row->value.total) {
        score.difference = compare_examples(value, &floor->row->value);
        score.full_score = score.difference.binary ? value->full_score : 1;
        score_take_difference(&score, floor->worst, caution);
        return score;
    }
    if (value->total && value->full_score > 0) {
        score.value = count_estimate(value, caution);
        score.examples = value->total;
    }
    add_noise_of_floor(&score.value, value, floor->row);
    return score;
}

static void show_floor(CellResult *cell, const RuleResult *rule, const Floor *floor) {
    const Thresholds *thresholds = rule->thresholds;
    cell->other = floor->row;
    cell->floor = floor->worst;
    cell->origin = floor->origin;
    cell->allowance = floor_allowance(&thresholds->tolerance, rule->rule->metric->better,
                                      floor->worst, floor->origin);
    cell->bound = floor_strictest_bound(rule, floor->worst, floor->origin);
    cell->by_limit =
        thresholds->limit.origin != FROM_NOWHERE && cell->bound == thresholds->limit.amount;
}

static void show_score(CellResult *cell, const Score *score, Better better) {
    const Difference *difference = &score->difference;
    cell->value = cell->judged = score->value.centre;
    cell->low = score->value.low;
    cell->high = score->value.high;
    if (difference->binary && difference->paired) {
        cell->examples = (unsigned)difference->count;
        cell->lost = (unsigned)(better == BETTER_HIGHER ? difference->down : difference->up);
        cell->gained = (unsigned)(difference->down + difference->up) - cell->lost;
    }
}

static unsigned count_to_settle(const Score *score, double floor, double bound, Caution caution) {
    if (score->examples && score->difference.count > 0)
        return round_count(difference_examples_needed(score->difference, caution,
                                                      (bound - floor) / score->full_score));
    size_t count = score->examples + score->samples;
    return count ? round_count(stats_samples_needed(score->value, bound, count)) : 0;
}

/* The interval lies on both sides of the bound, as it nearly always does. So the value decides,
 * unless noise could hide a large loss, or could be all of the loss. */
static Reason judge_examples(CellResult *cell, const Score *score, double bound, Caution caution) {
    Better better = caution.higher_is_better ? BETTER_HIGHER : BETTER_LOWER;
    double bad_end = caution.higher_is_better ? cell->low : cell->high;
    double good_end = caution.higher_is_better ? cell->high : cell->low;
    bool allows_loss = is_worse(bound, cell->floor, better);
    if (!meets_bound(cell->value, bound, better, cell->floor)) {
        double no_loss = allows_loss ? cell->floor : bound;
        if (!meets_bound(good_end, no_loss, better, cell->floor))
            return REASON_BEYOND_BOUND;
        cell->settled_by = count_to_settle(score, cell->floor, no_loss, caution);
        return REASON_STRADDLES_BOUND;
    }
    double unsafe = allows_loss ? cell->floor + UNSAFE_LOSS * (bound - cell->floor) : bound;
    cell->within_noise = true;
    if (!meets_bound(bad_end, unsafe, better, cell->floor)) {
        cell->may_be = bad_end;
        cell->settled_by = count_to_settle(score, cell->floor, unsafe, caution);
    }
    return REASON_WITHIN_BOUND;
}

void judge_score(CellResult *cell, const Trial *trial, const Score *score, const Floor *floor) {
    const RuleResult *rule = trial->rule;
    const Threshold *tolerance = &rule->thresholds->tolerance;
    Better better = rule->rule->metric->better;
    Caution caution = gate_caution(trial->gate, rule->rule->metric);
    show_floor(cell, rule, floor);
    if (!score)
        return;
    show_score(cell, score, better);
    bool needs_proof = rule->thresholds->needs_proof;
    double bound = floor_bound(tolerance, better, floor->worst, floor->origin);
    cell_settle(cell, REASON_WITHIN_BOUND);
    if (tolerance->origin == FROM_NOWHERE)
        return;
    if (isnan(bound) || (needs_proof && score->is_single && !score->examples)) {
        cell_doubt(cell, isnan(bound) ? REASON_NOTHING_TO_COMPARE : REASON_SINGLE_NUMBER);
        return;
    }
    Reason reason = judge_interval(cell->low, cell->high, bound, better, floor->worst);
    if (reason == REASON_STRADDLES_BOUND && score->examples && !needs_proof)
        reason = judge_examples(cell, score, bound, caution);
    else if (reason == REASON_STRADDLES_BOUND)
        cell->settled_by = count_to_settle(score, floor->worst, bound, caution);
    cell_settle(cell, reason);
    double bound_of_means = floor_bound(tolerance, better, floor->worst_mean, floor->origin);
    if (cell->result == RESULT_PASS &&
        !meets_bound(score->mean, bound_of_means, better, floor->worst))
        cell_doubt(cell, REASON_MEDIAN_HIDES);
    if (cell->result == RESULT_FAIL && floor_leaves_no_room(rule, floor->worst, floor->origin))
        cell_settle(cell, REASON_NO_ROOM);
}

double relative_loss(double value, double other, Better better) {
    double loss = better == BETTER_HIGHER ? other - value : value - other;
    return loss == 0 ? 0 : loss / fabs(other);
}

bool is_grossly_worse(const Gate *gate, const Floor *own, const Floor *other) {
    if (!own->row || !other->row)
        return false;
    Better better = own->row->metric->better;
    if (fmax(relative_loss(own->worst, other->worst, better),
             relative_loss(own->worst_mean, other->worst_mean, better)) <= GROSS_LOSS)
        return false;
    Score score = score_of(gate, own->row, other);
    double good_end = better == BETTER_HIGHER ? score.value.high : score.value.low;
    return !score.examples || is_worse(good_end, other->worst, better);
}

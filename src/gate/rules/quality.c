/* The quality rule: every row of the candidate against the floor's allowance and the limit. */
#include "gate/rules.h"

#include "stats/difference.h"

#include <math.h>

/* What is held against a tolerance: one row, or the mean of several workloads. */
typedef struct {
    Estimate value;
    double mean;
    Difference difference; /* from the floor's row; its count is 0 unless both are of examples */
    double full_score;     /* what the difference is counted in */
    size_t samples;
    bool is_single;
} Score;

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

static Score score_of(const Measurement *own, const Floor *floor) {
    const Value *value = &own->value;
    Score score = {value_against_floor(own), value_mean(own), .samples = value->sample_count,
                   .is_single = !value->of_checks && (value->total || value_is_single(value))};
    if (value->total && floor->row && floor->row->value.total) {
        score.difference = compare_examples(value, &floor->row->value);
        score.full_score = score.difference.binary ? value->full_score : 1;
    }
    return score;
}

static void show_floor(CellResult *cell, const RuleResult *rule, const Floor *floor) {
    const Thresholds *thresholds = rule->thresholds;
    cell->other = floor->row;
    cell->floor = floor->worst;
    cell->best_floor = floor->best;
    cell->origin = floor->origin;
    cell->allowance = floor_allowance(&thresholds->tolerance, rule->rule->metric->better,
                                      floor->worst, floor->origin);
    cell->bound = floor_strictest_bound(rule, floor->worst, floor->origin);
    cell->by_limit =
        thresholds->limit.origin != FROM_NOWHERE && cell->bound == thresholds->limit.amount;
}

/* Returns whether the interval is that of a difference on examples. */
static bool show_score(CellResult *cell, const Score *score, Better better) {
    const Difference *difference = &score->difference;
    cell->value = cell->judged = score->value.centre;
    cell->low = score->value.low;
    cell->high = score->value.high;
    Estimate change =
        difference->count > 0 ? difference_estimate(*difference) : (Estimate){0, NAN, NAN};
    if (isnan(change.low))
        return false;
    cell->low = cell->floor + change.low * score->full_score;
    cell->high = cell->floor + change.high * score->full_score;
    if (difference->binary && difference->paired) {
        cell->examples = (unsigned)difference->count;
        cell->lost = (unsigned)(better == BETTER_HIGHER ? difference->down : difference->up);
        cell->gained = (unsigned)(difference->down + difference->up) - cell->lost;
    }
    return true;
}

static void settle(CellResult *cell, Outcome outcome) {
    cell->result = outcome.result;
    cell->reason = outcome.reason;
}

/* Examples are judged by their value, as a typed number is, unless the rule asks for proof. */
static void judge_score(CellResult *cell, const RuleResult *rule, const Score *score,
                        const Floor *floor) {
    const Threshold *tolerance = &rule->thresholds->tolerance;
    Better better = rule->rule->metric->better;
    bool of_examples = show_score(cell, score, better), needs_proof = rule->thresholds->needs_proof;
    double bound = floor_bound(tolerance, better, floor->worst, floor->origin);
    settle(cell, outcome_of(RESULT_PASS));
    if (tolerance->origin == FROM_NOWHERE)
        return;
    if (isnan(bound) || (needs_proof && score->is_single && !of_examples)) {
        cell_doubt(cell, isnan(bound) ? REASON_NOTHING_TO_COMPARE : REASON_SINGLE_NUMBER);
        return;
    }
    Result result = judge_interval(cell->low, cell->high, bound, better, floor->worst);
    if (result == RESULT_UNKNOWN && (of_examples || score->samples))
        cell->settled_by = round_count(
            of_examples ? difference_examples_needed(score->difference,
                                                     (bound - floor->worst) / score->full_score)
                        : stats_samples_needed(score->value, bound, score->samples));
    if (result == RESULT_UNKNOWN && of_examples && !needs_proof) {
        cell->within_noise = meets_bound(cell->value, bound, better, floor->worst);
        result = cell->within_noise ? RESULT_PASS : RESULT_FAIL;
    }
    settle(cell, outcome_of(result));
    double bound_of_means = floor_bound(tolerance, better, floor->worst_mean, floor->origin);
    if (result == RESULT_PASS && !meets_bound(score->mean, bound_of_means, better, floor->worst))
        cell_doubt(cell, REASON_MEDIAN_HIDES);
}

/* What a comparison with the floor cannot show, whichever way it came out. */
static void doubt_comparison(CellResult *cell, const RuleResult *rule, const Floor *floor) {
    const Value *value = &cell->own->value;
    const Threshold *tolerance = &rule->thresholds->tolerance;
    Better better = rule->rule->metric->better;
    double bound = floor_bound(tolerance, better, floor->worst, floor->origin);
    if (floor->set_aside) {
        settle(cell, (Outcome){RESULT_UNKNOWN, REASON_SET_ASIDE});
    } else if (floor->row && value_unlikeness(value, &floor->row->value).what) {
        settle(cell, (Outcome){RESULT_UNKNOWN, REASON_UNLIKE_RUNS});
        cell->doubted = cell->own;
    } else if (!isnan(bound) && value_may_be_worse(value, better)) {
        settle(cell, judge_one_sided(value->centre, value->may_equal, bound, better, floor->worst));
    }
}

/* A limit and a check need no floor, and hold in each workload of a mean too. */
static void judge_alone(CellResult *cell, const RuleResult *rule, const Measurement *own) {
    const Threshold *limit = &rule->thresholds->limit;
    Outcome outcome =
        limit->origin == FROM_NOWHERE ? outcome_of(RESULT_PASS) : judge_limit(own, limit->amount);
    if (own->value.form == VALUE_NON_FINITE) {
        settle(cell, (Outcome){RESULT_FAIL, REASON_NON_FINITE});
    } else if (outcome.result > cell->result ||
               (outcome.result == RESULT_UNKNOWN && cell_lacks_value(cell))) {
        settle(cell, outcome);
        cell->by_limit = true;
    }
    if (own->value.has_fail && cell->result != RESULT_FAIL)
        settle(cell, (Outcome){RESULT_FAIL, REASON_FAILED_CHECK});
    if (cell->by_limit || cell->reason == REASON_FAILED_CHECK)
        cell->judged = value_against_limit(own).centre;
}

static CellResult judge_row(CellResult cell, const RuleResult *rule, const Measurement *own,
                            const Floor *floor) {
    Score score = score_of(own, floor);
    cell.own = own;
    judge_score(&cell, rule, &score, floor);
    if (rule->thresholds->tolerance.origin != FROM_NOWHERE)
        doubt_comparison(&cell, rule, floor);
    judge_alone(&cell, rule, own);
    cell.within_noise &= cell.result == RESULT_PASS;
    return cell;
}

/* A doubt counts under any coverage, and a missing value may not. */
static int gravity(const CellResult *cell) {
    if (cell->reason == REASON_NON_FINITE)
        return 3 * RESULT_FAIL + 1;
    return 3 * (int)cell->result - cell_lacks_value(cell);
}

/* The floor's loss is only as good as the baseline's run that it is measured from. */
static void doubt_origin(CellResult *cell, const Trial *trial, const Floor *floor) {
    Series rows = group_series(trial->group, trial->gate->study->baseline);
    EACH (row, rows)
        if (cell->result != RESULT_FAIL &&
            value_unlikeness(&(*row)->value, &floor->row->value).what) {
            cell->doubted = *row;
            cell_doubt(cell, REASON_UNLIKE_RUNS);
        }
}

static void judge(CellResult *cell, const Trial *trial) {
    const RuleResult *rule = trial->rule;
    Better better = rule->rule->metric->better;
    Floor floor = floor_find(trial->gate, rule, trial->group);
    show_floor(cell, rule, &floor);
    const CellResult blank = *cell;
    Estimate span = {NAN, NAN, NAN};
    Series rows = group_series(trial->group, rule->candidate);
    EACH (own, rows) {
        CellResult row = judge_row(blank, rule, *own, &floor);
        bool was_noisy = cell->within_noise;
        if (!cell->own || gravity(&row) > gravity(cell) ||
            (gravity(&row) == gravity(cell) && is_worse(row.value, cell->value, better)))
            *cell = row;
        cell->within_noise = cell->result == RESULT_PASS && (was_noisy || row.within_noise);
        span = (Estimate){(better == BETTER_HIGHER ? fmin : fmax)(span.centre, row.value),
                          fmin(span.low, row.low), fmax(span.high, row.high)};
    }
    span = cell->reason == REASON_NON_FINITE ? (Estimate){NAN, NAN, NAN} : span;
    cell->value = span.centre;
    cell->low = span.low;
    cell->high = span.high;
    if (trial->group && rule->thresholds->from_baseline && isnan(floor.origin))
        cell_doubt(cell, REASON_NO_ORIGIN);
    if (rule->thresholds->from_baseline && floor.row)
        doubt_origin(cell, trial, &floor);
    if (floor.set_aside) {
        cell->doubted = floor.set_aside;
        cell_doubt(cell, REASON_SET_ASIDE);
    }
}

static void add_share(Score *sum, Floor *floors, const Score *score, const Floor *floor,
                      double share, double floor_share) {
    sum->value.centre += share * score->value.centre;
    sum->value.low += share * score->value.low;
    sum->value.high += share * score->value.high;
    sum->mean += share * score->mean;
    sum->is_single |= score->is_single;
    floors->worst += floor_share * floor->worst;
    floors->best += floor_share * floor->best;
    floors->worst_mean += floor_share * floor->worst_mean;
    floors->origin += floor_share * floor->origin;
}

static Floor floor_of_member(const Trial *trial, const CellResult *member) {
    return floor_find(trial->gate, trial->rule,
                      metric_group(trial->rule->rule->metric, member->cell));
}

/* Of the worst build in each workload. Counts and examples are pooled; `like_floor` then weighs the
 * candidate's workloads as the floor's, whatever its own totals. */
static void judge_pooled(CellResult *mean, const CellResult *members, size_t count,
                         const Trial *trial, bool like_floor) {
    Difference pooled = {true, true, .count = 0};
    bool of_examples = true;
    Score *scores = g_new(Score, count);
    for (size_t i = 0; i < count; i++) {
        Floor floor = floor_of_member(trial, &members[i]);
        const Group *group = metric_group(trial->rule->rule->metric, members[i].cell);
        Floor own = floor_of_rows(group_series(group, trial->rule->candidate));
        scores[i] = score_of(own.row, &floor);
        scores[i].mean = own.worst_mean;
        of_examples &= scores[i].difference.count > 0;
        pooled = difference_pool(pooled, scores[i].difference);
    }
    Score sum = {.full_score = scores->full_score};
    Floor floors = {0};
    bool same_scale = true;
    for (size_t i = 0; i < count; i++) {
        Floor floor = floor_of_member(trial, &members[i]);
        const Difference *part = &scores[i].difference;
        double floor_share =
            of_examples ? part->other_count / pooled.other_count : 1 / (double)count;
        double share = of_examples && !like_floor ? part->count / pooled.count : floor_share;
        add_share(&sum, &floors, &scores[i], &floor, share, floor_share);
        same_scale &= scores[i].full_score == sum.full_score;
    }
    g_free(scores);
    if (like_floor && pooled.binary)
        pooled.score = sum.value.centre / sum.full_score * pooled.count;
    sum.difference = of_examples && same_scale ? pooled : (Difference){0};
    show_floor(mean, trial->rule, &floors);
    judge_score(mean, trial->rule, &sum, &floors);
}

static double loss(const CellResult *cell, Better better) {
    double from = isnan(cell->floor) ? cell->bound : cell->floor;
    return (better == BETTER_HIGHER ? from - cell->value : cell->value - from) /
           (from != 0 ? fabs(from) : 1);
}

/* What no mean can make up for: a missing or doubted value, a limit, a failed check. */
static CellResult judge_member_alone(const CellResult *member, const Trial *trial) {
    CellResult cell = *member;
    bool has_figures = cell_is_judged(member) || member->reason == REASON_MEDIAN_HIDES ||
                       member->reason == REASON_SINGLE_NUMBER;
    if (has_figures)
        settle(&cell, outcome_of(RESULT_PASS));
    const Group *group = metric_group(trial->rule->rule->metric, member->cell);
    Series rows = group_series(group, trial->rule->candidate);
    EACH (own, rows) {
        if (has_figures && value_may_be_worse(&(*own)->value, (*own)->metric->better))
            cell_doubt(&cell, REASON_ONLY_A_BOUND);
        judge_alone(&cell, trial->rule, *own);
    }
    return cell;
}

static void judge_mean(CellResult *mean, const CellResult *members, size_t count,
                       const Trial *trial) {
    Better better = trial->rule->rule->metric->better;
    const CellResult *worst = members;
    CellResult gravest = {.result = RESULT_PASS};
    for (const CellResult *member = members; member < members + count; member++) {
        CellResult alone = judge_member_alone(member, trial);
        gravest = gravity(&alone) > gravity(&gravest) ? alone : gravest;
        worst = loss(member, better) > loss(worst, better) ? member : worst;
    }
    if (gravest.result == RESULT_PASS) {
        /* Many examples of an easy workload must not hide a loss in each. */
        CellResult reweighed = *mean;
        judge_pooled(mean, members, count, trial, false);
        judge_pooled(&reweighed, members, count, trial, true);
        *mean = reweighed.result > mean->result ? reweighed : *mean;
        mean->own = worst->own;
        mean->other = worst->other;
        return;
    }
    gravest.cell = mean->cell;
    *mean = gravest;
    if (mean->result == RESULT_UNKNOWN)
        mean->value = mean->judged = mean->low = mean->high = NAN;
}

const RuleType quality_rule = {.name = "quality",
                               .subject = "quality",
                               .takes = {[THRESHOLD_TOLERANCE] = true,
                                         [THRESHOLD_LIMIT] = true,
                                         [THRESHOLD_FROM] = true,
                                         [THRESHOLD_PROOF] = true},
                               .needed = true,
                               .judge = judge,
                               .judge_mean = judge_mean};

/* `cells: mean`: the quality rule on one hardware's mean over its workloads. */
#include "gate/private.h"

/* The noise of separate sets of examples partly cancels. Other intervals are not known to. */
typedef struct {
    Score score;
    Floor floor;
    double squares_below, squares_above;
} WeightedSum;

static void add_share(WeightedSum *sum, const Score *score, const Floor *floor, double share,
                      double floor_share) {
    Estimate value = score->value;
    if (score->examples) {
        sum->squares_below += pow(share * (value.centre - value.low), 2);
        sum->squares_above += pow(share * (value.high - value.centre), 2);
        value.low = value.high = value.centre;
    }
    sum->score.value.centre += share * value.centre;
    sum->score.value.low += share * value.low;
    sum->score.value.high += share * value.high;
    sum->score.mean += share * score->mean;
    sum->score.examples += score->examples;
    sum->floor.worst += floor_share * floor->worst;
    sum->floor.worst_mean += floor_share * floor->worst_mean;
    sum->floor.origin += floor_share * floor->origin;
}

static Floor floor_of_member(const Trial *trial, const CellResult *member) {
    return floor_find(trial->gate, trial->rule,
                      metric_group(trial->rule->rule->metric, member->cell));
}

/* Of the worst build in each workload. Counts and examples are pooled. */
static void judge_pooled(CellResult *mean, const CellResult *members, size_t count,
                         const Trial *trial) {
    const Metric *metric = trial->rule->rule->metric;
    Difference pooled = {true, true, .count = 0};
    bool of_examples = true, same_scale = true, has_single = false, has_other_noise = false;
    g_autofree Score *scores = g_new(Score, count);
    for (size_t i = 0; i < count; i++) {
        Floor floor = floor_of_member(trial, &members[i]);
        Floor own = floor_of_rows(
            group_series(metric_group(metric, members[i].cell), trial->rule->candidate));
        Score *score = &scores[i];
        *score = score_of(trial->gate, own.row, &floor);
        score->mean = own.worst_mean;
        of_examples &= score->difference.count > 0;
        same_scale &= score->full_score == scores->full_score;
        has_single |= score->is_single && !score->examples;
        has_other_noise |= score->value.low < score->value.high && !score->examples;
        pooled = difference_pool(pooled, score->difference);
    }
    WeightedSum sum = {.score = {.full_score = scores->full_score, .is_single = has_single}};
    for (size_t i = 0; i < count; i++) {
        Floor floor = floor_of_member(trial, &members[i]);
        const Difference *part = &scores[i].difference;
        double floor_share =
            of_examples ? part->other_count / pooled.other_count : 1 / (double)count;
        double share = of_examples ? part->count / pooled.count : floor_share;
        add_share(&sum, &scores[i], &floor, share, floor_share);
    }
    sum.score.value.low -= sqrt(sum.squares_below);
    sum.score.value.high += sqrt(sum.squares_above);
    /* Beside samples, or beside a single number that needs proof, examples get no leniency. */
    if (has_other_noise || (has_single && trial->rule->thresholds->needs_proof))
        sum.score.examples = 0;
    if (of_examples && same_scale) {
        sum.score.difference = pooled;
        score_take_difference(&sum.score, sum.floor.worst, gate_caution(trial->gate, metric));
    }
    judge_score(mean, trial, &sum.score, &sum.floor);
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
                       member->reason == REASON_SINGLE_NUMBER || member->reason == REASON_NO_ROOM;
    if (has_figures)
        cell_settle(&cell, REASON_WITHIN_BOUND);
    const Group *group = metric_group(trial->rule->rule->metric, member->cell);
    Series rows = group_series(group, trial->rule->candidate);
    EACH (own, rows) {
        if (has_figures && value_may_be_worse(&(*own)->value, (*own)->metric->better))
            cell_doubt(&cell, REASON_ONLY_A_BOUND);
        judge_alone(&cell, trial, *own);
    }
    return cell;
}

void judge_mean(CellResult *mean, const CellResult *members, size_t count, const Trial *trial) {
    Better better = trial->rule->rule->metric->better;
    const CellResult *worst = members;
    CellResult gravest = {.result = RESULT_PASS};
    for (const CellResult *member = members; member < members + count; member++) {
        CellResult alone = judge_member_alone(member, trial);
        gravest = cell_gravity(&alone) > cell_gravity(&gravest) ? alone : gravest;
        worst = loss(member, better) > loss(worst, better) ? member : worst;
    }
    if (gravest.result == RESULT_PASS) {
        judge_pooled(mean, members, count, trial);
        mean->own = worst->own;
        mean->other = worst->other;
        return;
    }
    gravest.cell = mean->cell;
    *mean = gravest;
    if (mean->result == RESULT_UNKNOWN)
        mean->value = mean->judged = mean->low = mean->high = NAN;
}

/* `unjudged`: losses that no rule sees. A gross one is a doubt, and any other a note. */
#include "gate/private.h"

/* What a rule's `hardware` leaves out is a hidden-failure, which that rule's reason can accept,
 * unless another rule takes its place there. */
static bool is_held_to_baseline(const Gate *gate, const CandidateResult *candidate,
                                const Group *group, bool is_read) {
    EACH (rule, candidate->rules)
        if (rule->rule->metric == group->metric && !rule->rule->type->across_builds &&
            rule->against == gate->study->baseline &&
            selection_has(rule->rule->workloads, NAMED(group->cell.workload)) &&
            (rule_covers(rule->rule, group->cell) || !is_read))
            return true;
    return false;
}

bool rule_grades(const RuleResult *rule) {
    const CellResult *cell = rule->deciding;
    const RuleType *type = rule->rule->type;
    return !type->of_gains && !type->across_builds && rule->result == RESULT_PASS && cell->own &&
           !cell->own->value.of_checks && cell->bound != 0 &&
           !(cell->by_limit && cell->bound == cell->own->value.full_score);
}

/* Any variant is many times as far off as a rebuild, so a distance says little beside a score. */
static bool is_exempt(const CandidateResult *candidate, const Floor *own, const Floor *other) {
    const Metric *metric = own->row->metric;
    EACH (rule, candidate->rules)
        if (metric->is_distance && rule_grades(rule))
            return true;
    const Threshold *limit =
        &usual_thresholds(metric, candidate->variant, candidate->against)->limit;
    return limit->origin != FROM_NOWHERE && (metric->is_distance || other->worst == 0);
}

/* Where only gains were written, the gain over the baseline is the product of two. */
static CellResult gain_over(const Study *study, const CandidateResult *candidate,
                            const Group *group, const Variant *other) {
    CellResult gain = gate_gain(study, group, candidate->variant, other);
    if (!isnan(gain.value) || other == candidate->against)
        return gain;
    gain = gate_gain(study, group, candidate->variant, candidate->against);
    gain.value *= gate_gain(study, group, candidate->against, other).value;
    gain.other = NULL;
    return gain;
}

static void add_figures(Floor *floor, const Metric *metric, Cell cell, const Variant *variant) {
    Series rows = group_series(metric_group(metric, cell), variant);
    EACH (row, rows)
        if (!(*row)->value.over)
            floor_add_row(floor, *row);
}

/* A gross loss shows across jobs too. A row that names no hardware stands beside those of any. */
static Floor worst_figure(const Gate *gate, const Group *group, const Variant *variant) {
    Floor floor = floor_of_rows((Series){0});
    Cell cell = group->cell;
    if (group_series(group, variant).count)
        add_figures(&floor, group->metric, cell, variant);
    else if (cell.hardware)
        add_figures(&floor, group->metric, (Cell){NULL, cell.workload}, variant);
    else
        EACH (hardware, gate->study->hardware)
            add_figures(&floor, group->metric, (Cell){hardware, cell.workload}, variant);
    return floor;
}

/* How the candidate stands to one other variant. Its `loss` is NAN if they cannot be compared. */
static Remark compare(const Gate *gate, const CandidateResult *candidate, const Group *group,
                      const Variant *other, bool *is_gross) {
    Better better = group->metric->better;
    Remark worse = {CODE_UNJUDGED, .detail = DETAIL_WORSE, .metric = group->metric, group->cell,
                    .partner = other};
    CellResult gain = group->metric->is_speed ? gain_over(gate->study, candidate, group, other)
                                              : cell_unknown(group->cell);
    if (!isnan(gain.value)) {
        bool are_raw = gain.other && !gain.other->value.over && gain.own && !gain.own->value.over;
        worse.own = gain.own;
        worse.other = are_raw ? gain.other : NULL;
        worse.value = are_raw ? gain.own->value.centre : gain.value;
        worse.other_value = are_raw ? gain.other->value.centre : 1;
        worse.loss = better == BETTER_LOWER ? 1 / gain.value - 1 : 1 - gain.value;
        *is_gross = worse.loss > GROSS_LOSS;
        return worse;
    }
    Floor own = worst_figure(gate, group, candidate->variant),
          floor = worst_figure(gate, group, other);
    double loss = relative_loss(own.worst, floor.worst, better);
    double loss_of_means = relative_loss(own.worst_mean, floor.worst_mean, better);
    worse.own = own.row;
    worse.other = floor.row;
    worse.value = loss_of_means > loss ? own.worst_mean : own.worst;
    worse.other_value = loss_of_means > loss ? floor.worst_mean : floor.worst;
    worse.loss = fmax(loss, loss_of_means);
    *is_gross = is_grossly_worse(gate, &own, &floor) && !is_exempt(candidate, &own, &floor);
    return worse;
}

/* A tolerance that does not suit the metric allows nothing. */
static bool is_beyond_tolerance(const CandidateResult *candidate, const Remark *worse) {
    const Metric *metric = worse->metric;
    const Threshold *tolerance =
        &usual_thresholds(metric, candidate->variant, candidate->against)->tolerance;
    double allowed = floor_allowance(tolerance, metric->better, worse->other_value, metric->ideal);
    double loss =
        worse->other_value == 0 ? fabs(worse->value) : worse->loss * fabs(worse->other_value);
    return worse->loss > 0 && loss > fmax(allowed, 0) + ROUNDING_SLACK * fabs(worse->other_value);
}

static void check_group(const Gate *gate, CandidateResult *candidate, const Group *group) {
    const Metric *metric = group->metric;
    Series rows = group_series(group, candidate->variant);
    bool is_read = rule_reads(candidate, metric, group->cell), is_gross = false,
         is_open_ended = false;
    Remark remark = {CODE_UNJUDGED, .detail = DETAIL_UNSTEADY, .metric = metric, group->cell};
    EACH (row, rows) {
        const Value *value = &(*row)->value;
        if (metric->better == BETTER_SAME && !has_rule_on(candidate, metric) &&
            strcmp(value->text, (*rows.items)->value.text) != 0)
            remark_on(gate, candidate, remark);
        is_open_ended |= value_may_be_worse(value, value->over ? BETTER_HIGHER : metric->better);
    }
    if (metric->better == BETTER_SAME || is_held_to_baseline(gate, candidate, group, is_read))
        return;
    remark = compare(gate, candidate, group, gate->study->baseline, &is_gross);
    if (isnan(remark.loss) && !is_read)
        remark = compare(gate, candidate, group, candidate->against, &is_gross);
    if (remark.own && remark.own->value.has_fail && !is_read) {
        remark.detail = DETAIL_UNJUDGED_CHECK;
        (is_gross || !remark.other ? add_doubt : remark_on)(gate, candidate, remark);
    } else if (is_gross) {
        add_doubt(gate, candidate, remark);
    } else if (is_beyond_tolerance(candidate, &remark) && (!is_read || metric->is_speed)) {
        remark_on(gate, candidate, remark);
    } else if ((isnan(remark.loss) || is_open_ended) && !has_rule_on(candidate, metric)) {
        remark.detail = DETAIL_INCOMPARABLE;
        remark_on(gate, candidate, remark);
    }
}

static bool is_gross_in_task(const Gate *gate, const OtherResult *own, const OtherResult *other) {
    if (!(relative_loss(own->score, other->score, own->better) > GROSS_LOSS))
        return !isfinite(own->score) && isfinite(other->score);
    if (!own->total || !other->total)
        return true;
    double count = (double)own->total, other_count = (double)other->total;
    Estimate change =
        difference_estimate((Difference){true, false, count, other_count, own->score * count,
                                         other->score * other_count, .down = 0},
                            gate_caution(gate, &(Metric){.better = own->better}));
    return own->better == BETTER_HIGHER ? change.high < 0 : change.low > 0;
}

static void compare_tasks(const Gate *gate, CandidateResult *candidate, const Measurement *own,
                          const FileValues *other, GHashTable *read) {
    EACH (task, own->value.file->others) {
        if (g_hash_table_contains(read, task->name))
            continue;
        EACH (twin, other->others)
            if (strcmp(task->name, twin->name) == 0 && is_gross_in_task(gate, task, twin))
                add_doubt(gate, candidate,
                          (Remark){CODE_UNJUDGED, .detail = DETAIL_WORSE_TASK,
                                   measurement_span(own), .cell.hardware = own->row->cell.hardware,
                                   .partner = gate->study->baseline, .value = task->score,
                                   twin->score, .text = task->name});
    }
}

/* What the record does not list is still seen, if both sides' files hold it. */
static void check_other_tasks(const Gate *gate, CandidateResult *candidate) {
    LIST_OF(const Measurement *) holders = {0};
    GHashTable *read = NULL;
    EACH (row, candidate->variant->rows)
        EACH (own, (*row)->measurements) {
            const FileValues *file = own->value.file;
            if (!file || (!file->task && !file->others.count))
                continue;
            read = read ? read : arena_table(gate->arena);
            g_hash_table_add(read, (char *)(file->task ? file->task : ""));
            if (file->others.count && row_counts(candidate, *row))
                *LIST_PUSH(gate->arena, holders) = own;
        }
    EACH (own, holders) {
        Series others =
            group_series(metric_group((*own)->metric, (*own)->row->cell), gate->study->baseline);
        EACH (other, others)
            if ((*other)->value.file)
                compare_tasks(gate, candidate, *own, (*other)->value.file, read);
    }
}

void doubt_unjudged(const Gate *gate, CandidateResult *candidate) {
    /* Rows are in order of cell, so those of one group follow each other. */
    g_autofree const Group **last = g_new0(const Group *, gate->study->metrics.count + 1);
    EACH (row, candidate->variant->rows)
        EACH (own, (*row)->measurements) {
            const Group *group = metric_group(own->metric, (*row)->cell);
            if (row_counts(candidate, *row) && group != last[own->metric->name.index])
                check_group(gate, candidate, group);
            last[own->metric->name.index] = group;
        }
    check_other_tasks(gate, candidate);
}

/* A pass that may be luck: `thin-margin`, `few-samples`, `stalls` and `within-noise`. */
#include "gate/private.h"

/* Single numbers say nothing of noise, so a narrow pass on them may be luck. */
static void check_margin(const Gate *gate, CandidateResult *candidate, const RuleResult *rule) {
    const CellResult *best = NULL;
    EACH (cell, rule->cells) {
        if (!cell->gated || cell->result != RESULT_PASS)
            continue;
        if (cell->value >= LEAST_SURE_GAIN * cell->bound)
            return;
        best = cell->single_numbers && (!best || cell->value > best->value) ? cell : best;
    }
    if (best)
        add_doubt(gate, candidate,
                  with_result(gate, (Remark){CODE_THIN_MARGIN, .detail = DETAIL_THIN_MARGIN}, rule,
                              best));
}

/* Of the times, without the slowest: any machine stalls once. */
static double trimmed_mean_time(const Measurement *list) {
    const Value *value = &list->value;
    bool is_rate = list->metric->better == BETTER_HIGHER;
    double sum = 0;
    for (size_t i = 0; i + 1 < value->sample_count; i++)
        sum += is_rate ? 1 / value->samples[i + 1] : value->samples[i];
    return sum / (double)(value->sample_count - 1);
}

/* Whether two lists leave that doubt, and then its figures. */
static bool doubt_lists(const Measurement *own, const Measurement *other, double min,
                        Remark *doubt) {
    size_t n = own->value.sample_count, m = other->value.sample_count;
    if (n < 2 || m < 2)
        return false;
    if (doubt->code == CODE_STALLS) {
        doubt->value = trimmed_mean_time(other) / trimmed_mean_time(own);
        return doubt->value < fmin(1, min) - ROUNDING_SLACK;
    }
    bool lower = own->metric->better == BETTER_LOWER;
    const Value *top = lower ? &other->value : &own->value,
                *bottom = lower ? &own->value : &other->value;
    doubt->value = (double)MIN(n, m);
    return MIN(n, m) < ENOUGH_SAMPLES &&
           !stats_ratio_is_sure(top->samples, top->sample_count, bottom->samples,
                                bottom->sample_count, min);
}

static bool doubt_cell(const RuleResult *rule, const CellResult *cell, Remark *doubt) {
    const Group *group = metric_group(rule->rule->metric, cell->cell);
    Series rows = group_series(group, rule->candidate);
    EACH (own, rows) {
        Series others = series_in_job(group_series(group, rule->against), (*own)->row->job);
        EACH (other, others)
            if (doubt_lists(*own, *other, cell->bound, doubt))
                return true;
    }
    return false;
}

/* Under `cells: any`, one cell that passes without the doubt is enough. */
static void check_lists(const Gate *gate, CandidateResult *candidate, const RuleResult *rule,
                        Remark doubt) {
    EACH (cell, rule->cells)
        if (rule->rule->any_cell && cell->gated && cell->result == RESULT_PASS &&
            !doubt_cell(rule, cell, &doubt))
            return;
    EACH (cell, rule->cells)
        if (cell->gated && cell->result == RESULT_PASS && doubt_cell(rule, cell, &doubt))
            add_doubt(gate, candidate, with_result(gate, doubt, rule, cell));
}

static Remark few_examples(const Measurement *own, double may_be) {
    return (Remark){CODE_WITHIN_NOISE,     .detail = DETAIL_FEW_EXAMPLES,
                    measurement_span(own), .metric = own->metric,
                    own->row->cell,        .value = may_be};
}

static bool is_bare_number(const Measurement *measurement) {
    return measurement && value_is_single(&measurement->value);
}

static void check_examples(const Gate *gate, CandidateResult *candidate, const RuleResult *rule) {
    bool grades = rule_grades(rule);
    EACH (cell, rule->cells) {
        if (!isnan(cell->may_be) && (cell->gated || (cell->in_mean && cell->may_break_limit)))
            add_doubt(gate, candidate,
                      with_result(gate, few_examples(cell->own, cell->may_be), rule, cell));
        if (grades && cell_counts(cell) && !cell->excused &&
            (is_bare_number(cell->own) || (!cell->by_limit && is_bare_number(cell->other))))
            remark_on(gate, candidate,
                      (Remark){CODE_TYPED_FIGURE, .detail = DETAIL_NO_SAMPLE_SIZE,
                               .metric = rule->rule->metric, cell->cell});
    }
}

static void check_policy_limits(const Gate *gate, CandidateResult *candidate,
                                const Measurement *own) {
    EACH (partner, candidate->partners) {
        const Threshold *limit = policy_limit(candidate, own, (const Variant *)*partner);
        if (!limit || result_of(judge_limit(own, limit->amount)) != RESULT_PASS)
            continue;
        Estimate count = count_against_limit(gate, own, limit->amount, false);
        Remark doubt = few_examples(own, count.low);
        doubt.own = own;
        doubt.threshold = limit;
        if (count_may_break_limit(count, limit->amount))
            add_doubt(gate, candidate, doubt);
    }
}

void doubt_noise(const Gate *gate, CandidateResult *candidate) {
    EACH (rule, candidate->rules) {
        check_examples(gate, candidate, rule);
        if (!metric_is_timed(rule->rule->metric) || rule->result != RESULT_PASS)
            continue;
        check_margin(gate, candidate, rule);
        check_lists(gate, candidate, rule,
                    (Remark){CODE_FEW_SAMPLES, .detail = DETAIL_FEW_SAMPLES});
        check_lists(gate, candidate, rule,
                    (Remark){CODE_STALLS, .detail = DETAIL_STALLS, .partner = rule->against});
    }
    EACH (row, candidate->variant->rows)
        EACH (own, (*row)->measurements)
            if (own->value.total && row_counts(candidate, *row))
                check_policy_limits(gate, candidate, own);
}

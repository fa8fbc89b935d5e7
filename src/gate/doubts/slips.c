/* `implausible`: figures that are more likely a slip than a result. */
#include "gate/private.h"

enum { LARGEST_LIKELY_GAIN = 50 };

static void check_metric(const Gate *gate, CandidateResult *candidate, const Metric *metric) {
    Remark slip = {CODE_IMPLAUSIBLE, .detail = DETAIL_ODD_DIRECTION, metric->name.span,
                   .metric = metric};
    Better usual = metric_usual_better(metric);
    if (usual != BETTER_NONE && metric->better != BETTER_SAME && usual != metric->better)
        add_doubt(gate, candidate, slip);
    slip.detail = DETAIL_ONLY_FRACTIONS;
    if (metric_holds_only_fractions(metric))
        add_doubt(gate, candidate, slip);
}

/* A limit that is meant in another scale than its metric's lets any loss by. */
static void check_limit(const Gate *gate, CandidateResult *candidate, const Measurement *own,
                        const Threshold *limit) {
    const Value *value = &own->value;
    Remark slip = {CODE_IMPLAUSIBLE, .detail = DETAIL_ODD_SCALE, .own = own, .value = value->centre,
                   .threshold = limit};
    if (own->metric->better == BETTER_HIGHER && g_strcmp0(own->metric->unit, "%") == 0 &&
        limit->amount > 0 && limit->amount < 1 && value->centre > 1 && !strchr(limit->text, '%'))
        add_doubt(gate, candidate, slip);
    slip.detail = DETAIL_LIMIT_ON_SHARE;
    if (own->metric->better == BETTER_LOWER && value->total && value->full_score > 0 &&
        limit->amount >= value->full_score)
        add_doubt(gate, candidate, slip);
}

static void check_cell(const Gate *gate, CandidateResult *candidate, const RuleResult *rule,
                       const CellResult *cell) {
    const Metric *metric = rule->rule->metric;
    const Threshold *tolerance = &rule->thresholds->tolerance;
    bool is_score = metric->better == BETTER_HIGHER && cell->floor > 0;
    double times = rule->rule->type->of_gains ? cell->value : cell->value / cell->floor;
    if (rule->rule->type->of_gains ? times > LARGEST_LIKELY_GAIN : is_score && times > 2)
        add_doubt(gate, candidate,
                  (Remark){CODE_IMPLAUSIBLE, .detail = DETAIL_TOO_GOOD, .loss = times,
                           .partner = cell->other ? cell->other->row->variant : rule->against,
                           .own = cell->own, .value = times});
    /* One point, written as 1, on a fraction. */
    if (is_score && !cell->by_limit && tolerance->kind == AMOUNT_PLAIN && !metric->unit &&
        cell->floor <= 1 && tolerance->amount >= 0.5 && cell->value >= 0 && times < 0.9)
        add_doubt(gate, candidate,
                  (Remark){CODE_IMPLAUSIBLE, .detail = DETAIL_ODD_SCALE, rule->rule->span,
                           .own = cell->own, .value = cell->value, .threshold = tolerance});
    if (rule->thresholds->limit.origin != FROM_NOWHERE)
        check_limit(gate, candidate, cell->own, &rule->thresholds->limit);
}

void doubt_slips(const Gate *gate, CandidateResult *candidate) {
    g_autofree bool *is_read = g_new0(bool, gate->study->metrics.count + 1);
    EACH (rule, candidate->rules) {
        is_read[rule->rule->metric->name.index] = true;
        EACH (cell, rule->cells)
            if (cell_counts(cell) && cell->own)
                check_cell(gate, candidate, rule, cell);
    }
    EACH (row, candidate->variant->rows)
        EACH (own, (*row)->measurements)
            EACH (partner, candidate->partners) {
                const Threshold *limit = policy_limit(candidate, own, (const Variant *)*partner);
                if (!limit || !row_counts(candidate, *row))
                    continue;
                is_read[own->metric->name.index] = true;
                check_limit(gate, candidate, own, limit);
            }
    EACH (metric, gate->study->metrics)
        if (is_read[metric->name.index])
            check_metric(gate, candidate, metric);
}

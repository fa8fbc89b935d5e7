/* Shares of a total are only as good as the parts' sum. */
#include "review/private.h"

#include "base/number.h"

typedef struct {
    double centre, low, high; /* the ends allow for rounding */
    int decimals;
} PartSum;

static void add(PartSum *sum, const Value *value) {
    sum->centre += value->centre;
    sum->low += value->is_below ? 0 : value->low - value->rounding;
    sum->high += value->high + value->rounding;
    sum->decimals = MAX(sum->decimals, value->decimals);
}

/* Equal for the parts of one total. */
static int compare_totals(const Measurement *a, const Measurement *b) {
    int order = cell_compare(a->row->cell, b->row->cell);
    order = order ? order : COMPARE(a->row->variant, b->row->variant);
    order = order ? order : COMPARE(a->metric, b->metric);
    order = order ? order : g_strcmp0(a->row->job, b->row->job);
    return order ? order : g_strcmp0(a->row->build, b->row->build);
}

static int compare_parts(const void *left, const void *right) {
    const Measurement *a = *(const Measurement *const *)left,
                      *b = *(const Measurement *const *)right;
    int order = compare_totals(a, b);
    return order ? order : COMPARE(a->row->index, b->row->index);
}

/* Parts that name no job may be those of any. */
static Series totals_of(const Measurement *part) {
    Series all = group_series(metric_group(part->metric, part->row->cell), part->row->variant);
    return part->row->job ? series_in_job(all, part->row->job) : all;
}

/* The total that is nearest to the sum; NULL when one agrees with it, or there is none. */
static const Measurement *missed_total(Series totals, PartSum sum) {
    const Measurement *nearest = NULL;
    EACH (item, totals) {
        const Value *value = &(*item)->value;
        if (value->over || isnan(value->centre))
            continue;
        PartSum total = {0};
        add(&total, value);
        if (sum.low <= total.high * (1 + ROUNDING_SLACK) &&
            total.low <= sum.high * (1 + ROUNDING_SLACK))
            return NULL;
        if (!nearest || fabs(value->centre - sum.centre) < fabs(nearest->value.centre - sum.centre))
            nearest = *item;
    }
    return nearest;
}

static void review_total(const Measurement *first, PartSum sum, Findings *findings) {
    const Measurement *total = isnan(sum.centre) ? NULL : missed_total(totals_of(first), sum);
    if (!total)
        return;
    const char *unit = first->metric->unit;
    unit = unit ? arena_concat(findings->arena, " ", unit, NULL) : "";
    findings_add(findings, CODE_SPLIT_TOTAL, first->node->span,
                 "the parts of %s for %s%s add up to %s%s, but its row says %s%s",
                 first->metric->name.label, first->row->variant->name.label,
                 cell_phrase(findings->arena, first->row->cell),
                 number_fixed(sum.centre, sum.decimals).text, unit,
                 number_fixed(total->value.centre, total->value.decimals).text, unit);
    findings_help(findings, sum.centre < total->value.centre
                                ? "add a part for the rest, or mend the figure that is wrong"
                                : "look for time that is counted twice; parts from a profiler's "
                                  "own run belong in a \"job\" of their own");
}

void warn_split_total(const Judgement *judgement, Findings *findings) {
    Series parts = {0};
    EACH (row, judgement->study->split)
        EACH (part, row->measurements)
            *LIST_PUSH(findings->arena, parts) = part;
    if (parts.count > 1)
        qsort(parts.items, parts.count, sizeof *parts.items, compare_parts);
    for (size_t first = 0, end = 0; first < parts.count; first = end) {
        PartSum sum = {0};
        for (; end < parts.count && compare_totals(parts.items[first], parts.items[end]) == 0;
             end++)
            add(&sum, &parts.items[end]->value);
        review_total(parts.items[first], sum, findings);
    }
}

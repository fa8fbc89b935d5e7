/* Every ratio that two comparable values of a record yield. */
#include "review/private.h"

#include "base/number.h"

enum { LARGEST_PAIRED_POOL = 64 };

/* One side of a ratio. A zero cannot be one, since with its rounding it would give any ratio. Nor
 * can the baseline's own "1x". */
typedef struct {
    const Measurement *measurement;
    double centre;
    Range range;
} Term;

typedef struct {
    const ComparisonVisitor *visitor;
    Across across;
    bool from_ideal;
} Pairing;

static bool read_term(Term *term, const Measurement *measurement, bool from_ideal) {
    const Value *value = &measurement->value;
    double origin = from_ideal ? measurement->metric->ideal : 0;
    double centre = fabs(value->centre - origin);
    if (!(centre > 0) || value->form == VALUE_CHECK || value->over == measurement->row->variant)
        return false;
    double low = value->low - origin - value->rounding,
           high = value->high - origin + value->rounding;
    Range range = value->centre > origin ? (Range){low, high} : (Range){-high, -low};
    *term = (Term){measurement, centre, {MAX(range.low, 0), range.high}};
    return true;
}

static RatioSide side_of(const Row *row) {
    return (RatioSide){row->variant, row->cell, row->part};
}

/* `comparison` comes with the ratio of its `better` side to its `worse`, which may be under 1. */
static void emit(const Pairing *pairing, Comparison comparison) {
    if (comparison.ratio < 1) {
        Comparison turned = comparison;
        turned.better = comparison.worse;
        turned.worse = comparison.better;
        turned.ratio = 1 / comparison.ratio;
        turned.range = (Range){1 / comparison.range.high, 1 / comparison.range.low};
        comparison = turned;
    }
    comparison.across = pairing->across;
    comparison.from_ideal = pairing->from_ideal;
    pairing->visitor->visit(&comparison, pairing->visitor->context);
}

static Comparison divide(const Pairing *pairing, const Term *top, const Term *bottom) {
    const Measurement *upper = top->measurement, *lower = bottom->measurement;
    bool more_is_better =
        upper->value.over || (upper->metric->better == BETTER_HIGHER && !pairing->from_ideal);
    return (Comparison){
        .metric = upper->metric,
        .better = side_of((more_is_better ? upper : lower)->row),
        .worse = side_of((more_is_better ? lower : upper)->row),
        .ratio = top->centre / bottom->centre,
        .range = {top->range.low / bottom->range.high, top->range.high / bottom->range.low}};
}

static bool are_comparable(const Pairing *pairing, const Measurement *a, const Measurement *b) {
    if (a->value.over != b->value.over)
        return false;
    if (pairing->across != WITHIN_CELL)
        return cell_compare(a->row->cell, b->row->cell) != 0;
    if (a->row->variant == b->row->variant)
        return true;
    /* As in the gate, times from different jobs are never compared. */
    return g_strcmp0(a->row->part, b->row->part) == 0 &&
           (!a->metric->is_speed || a->metric->is_size || g_strcmp0(a->row->job, b->row->job) == 0);
}

static void compare_pairs(const Pairing *pairing, Series pool) {
    Term terms[LARGEST_PAIRED_POOL];
    size_t count = 0;
    EACH (item, pool)
        count += read_term(&terms[count], *item, pairing->from_ideal);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            if (are_comparable(pairing, terms[i].measurement, terms[j].measurement))
                emit(pairing, divide(pairing, &terms[j], &terms[i]));
}

/* False when the series has no raw term. */
static bool find_extremes(Series series, bool from_ideal, Term *least, Term *most) {
    *least = *most = (Term){0};
    EACH (item, series) {
        Term term;
        if ((*item)->value.over || !read_term(&term, *item, from_ideal))
            continue;
        if (!least->measurement || term.range.low < least->range.low)
            *least = term;
        if (!most->measurement || term.range.high > most->range.high)
            *most = term;
    }
    return least->measurement && most->measurement;
}

static void compare_extremes(const Pairing *pairing, Series pool) {
    Term least, most;
    if (!find_extremes(pool, pairing->from_ideal, &least, &most))
        return;
    Comparison comparison = divide(pairing, &most, &least);
    comparison.range.low = 1;
    comparison.ratio = MAX(comparison.ratio, 1);
    emit(pairing, comparison);
}

static void compare_pool(Pairing pairing, Series pool) {
    if (pool.count < 2)
        return;
    void (*compare)(const Pairing *, Series) =
        pool.count <= LARGEST_PAIRED_POOL ? compare_pairs : compare_extremes;
    compare(&pairing, pool);
    pairing.from_ideal = pairing.visitor->from_ideal && fabs((*pool.items)->metric->ideal) > 0;
    if (pairing.from_ideal)
        compare(&pairing, pool);
}

static void compare_written_gains(const Pairing *pairing, const Group *group) {
    EACH (item, group->all) {
        Term gain;
        if ((*item)->value.over && read_term(&gain, *item, false))
            emit(pairing, (Comparison){group->metric,
                                       side_of((*item)->row),
                                       {(*item)->value.over, group->cell, NULL},
                                       gain.centre,
                                       .range = gain.range});
    }
}

static bool is_one_raw_pair(const CellResult *cell) {
    return cell->low == cell->high && cell->other && !cell->own->value.over &&
           !cell->other->value.over;
}

/* What the reports print: medians over jobs, and written gains set against raw figures. */
static void compare_as_judged(const Pairing *pairing, const RuleResult *rule) {
    EACH (cell, rule->cells)
        if (rule->rule->type->of_gains && !isnan(cell->value) && !is_one_raw_pair(cell))
            emit(pairing, (Comparison){rule->rule->metric,
                                       {rule->candidate, cell->cell, NULL},
                                       {rule->against, cell->cell, NULL},
                                       cell->value,
                                       .range = {cell->low, cell->high}});
}

/* Equal for the values of one pool. */
static int compare_pools(const Measurement *a, const Measurement *b, Across across) {
    Cell left = a->row->cell, right = b->row->cell;
    if (across == ACROSS_HARDWARE)
        left.hardware = right.hardware = NULL;
    if (across == ACROSS_WORKLOADS)
        left.workload = right.workload = NULL;
    int order = COMPARE(a->metric, b->metric);
    order = order ? order : cell_compare(left, right);
    return order || across == WITHIN_CELL ? order : COMPARE(a->row->variant, b->row->variant);
}

static int order_measurements(const void *left, const void *right, void *across) {
    return compare_pools(*(const Measurement *const *)left, *(const Measurement *const *)right,
                         *(const Across *)across);
}

/* Parts compare with each other, and with the values of their cell. */
static void add_wholes(Arena *arena, Series *pool) {
    const Measurement *part = *pool->items;
    const Group *group = metric_group(part->metric, part->row->cell);
    if (group)
        EACH (whole, group->all)
            *LIST_PUSH(arena, *pool) = *whole;
}

static void compare_rows(Arena *arena, Pairing pairing, Rows rows) {
    Series all = {0};
    EACH (row, rows)
        EACH (measurement, row->measurements)
            *LIST_PUSH(arena, all) = measurement;
    g_qsort_with_data(all.items, (int)all.count, sizeof *all.items, order_measurements,
                      &pairing.across);
    for (size_t at = 0; at < all.count;) {
        Series pool = {0};
        do
            *LIST_PUSH(arena, pool) = all.items[at++];
        while (at < all.count && compare_pools(*pool.items, all.items[at], pairing.across) == 0);
        if (pairing.across == WITHIN_CELL)
            add_wholes(arena, &pool);
        compare_pool(pairing, pool);
    }
}

static void compare_across(Arena *arena, const Study *study, const ComparisonVisitor *visitor,
                           Across across) {
    compare_rows(arena, (Pairing){visitor, across, false}, study->speed.rows);
    compare_rows(arena, (Pairing){visitor, across, false}, study->quality.rows);
}

void comparisons_visit(Arena *arena, const Judgement *judgement, const ComparisonVisitor *visitor) {
    const Study *study = judgement->study;
    Pairing pairing = {visitor, WITHIN_CELL, false};
    EACH (metric, study->metrics)
        EACH (group, metric->groups) {
            compare_pool(pairing, group->all);
            compare_written_gains(&pairing, group);
        }
    EACH (candidate, judgement->candidates)
        EACH (rule, candidate->rules)
            compare_as_judged(&pairing, rule);
    compare_rows(arena, pairing, study->split);
    if (visitor->across_hardware)
        compare_across(arena, study, visitor, ACROSS_HARDWARE);
    if (visitor->across_workloads)
        compare_across(arena, study, visitor, ACROSS_WORKLOADS);
}

static double relative_rounding(const Measurement *measurement) {
    return measurement ? measurement->value.rounding / measurement->value.centre : 0;
}

Range comparison_advantage(const Study *study, const Group *group, const Variant *variant,
                           const Variant *other) {
    if (group->metric->is_speed) {
        CellResult gain = gate_gain(study, group, variant, other);
        bool turned = isnan(gain.value);
        gain = turned ? gate_gain(study, group, other, variant) : gain;
        double slack = (1 + relative_rounding(gain.own)) * (1 + relative_rounding(gain.other));
        Range range = {gain.low / slack, gain.high * slack};
        return turned ? (Range){1 / range.high, 1 / range.low} : range;
    }
    bool higher = group->metric->better == BETTER_HIGHER;
    Term least_top, most_top, least_bottom, most_bottom;
    if (!find_extremes(group_series(group, higher ? variant : other), false, &least_top,
                       &most_top) ||
        !find_extremes(group_series(group, higher ? other : variant), false, &least_bottom,
                       &most_bottom))
        return (Range){NAN, NAN};
    return (Range){least_top.range.low / most_bottom.range.high,
                   most_top.range.high / least_bottom.range.low};
}

static const char *describe_side(Arena *arena, RatioSide side) {
    const char *label = side.variant->name.label;
    return side.part ? arena_printf(arena, "%s (%s)", label, side.part) : label;
}

const char *comparison_describe(Arena *arena, const Comparison *comparison) {
    RatioSide better = comparison->better, worse = comparison->worse;
    return arena_printf(arena, "%s%s, %s%s against %s%s", comparison->metric->name.label,
                        comparison->from_ideal ? " from its ideal" : "",
                        describe_side(arena, better),
                        comparison->across == WITHIN_CELL ? "" : cell_phrase(arena, better.cell),
                        describe_side(arena, worse), cell_phrase(arena, worse.cell));
}

#include "base/number.h"
#include "report/wording/wording.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NAME_IN_CELL = 12 };

static const char *heading(Arena *arena, const Metric *metric) {
    return figure_heading(arena, metric->name.label, metric);
}

/* As written, unless more digits are needed to keep it apart from the bound. */
static const char *beside_bound(Arena *arena, const Measurement *measurement, double number,
                                double bound) {
    const Value *value = &measurement->value;
    int apart = figure_decimals_apart(number, bound, value->decimals);
    double scaled = number * number_power_of_ten(value->decimals);
    bool exact = fabs(scaled - round(scaled)) < 1e-6;
    return exact || apart == value->decimals ? figure_of(arena, value, number)
                                             : figure_fixed(arena, number, apart);
}

static const char *bound_by_tolerance(Arena *arena, const CellResult *cell) {
    int decimals = MAX(cell->other->value.decimals, cell->own ? cell->own->value.decimals : 0);
    const double neighbours[] = {cell->floor, cell->judged, cell->low, cell->high};
    for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++)
        decimals = figure_decimals_apart(cell->bound, neighbours[i], decimals);
    return figure_fixed(arena, cell->bound, decimals);
}

/* A mean has the digits of its worst workload's value, but not its text. */
static const Measurement *as_mean(Arena *arena, const Measurement *worst) {
    Measurement *mean = worst ? arena_copy(arena, worst, sizeof *worst) : NULL;
    if (mean)
        mean->value =
            (Value){VALUE_NUMBER, .decimals = worst->value.decimals, .total = worst->value.total};
    return mean;
}

static const char *signed_figure(Arena *arena, double number, int decimals) {
    return arena_concat(arena, number < 0 ? "\u2212" : "+",
                        figure_fixed(arena, fabs(number), decimals), NULL);
}

static void describe_examples(Arena *arena, const Metric *metric, const CellResult *cell,
                              CellFigures *shown) {
    if (cell->examples)
        shown->answers = arena_printf(arena, "%u lost and %u gained of %u", cell->lost,
                                      cell->gained, cell->examples);
    if (!cell->other || !cell->other->value.total || !(cell->low < cell->high))
        return;
    int decimals = number_decimals_for((cell->high - cell->low) / 4, 2);
    const char *span =
        arena_concat(arena, signed_figure(arena, cell->low - cell->floor, decimals), " to ",
                     signed_figure(arena, cell->high - cell->floor, decimals), NULL);
    shown->difference = g_strcmp0(metric->unit, "%") == 0
                            ? arena_concat(arena, span, " points", NULL)
                            : figure_with_unit(arena, metric, span);
}

static CellFigures figures(Arena *arena, const RuleResult *rule, const CellResult *judged) {
    /* A mean that could not be taken holds the figures of one workload. */
    if (judged->is_mean && !cell_is_judged(judged) && isnan(judged->value))
        return (CellFigures){0};
    CellResult copy = *judged, *cell = &copy;
    if (cell->is_mean && cell->own && !cell->own->value.of_checks) {
        cell->own = as_mean(arena, cell->own);
        cell->other = as_mean(arena, cell->other);
    }
    const Metric *metric = rule->rule->metric;
    const Threshold *limit = &rule->thresholds->limit;
    CellFigures shown = {0};
    if (!isnan(cell->judged)) {
        shown.number = beside_bound(arena, cell->own, cell->judged, cell->bound);
        shown.value = figure_with_unit(arena, metric, shown.number);
    }
    if (!isnan(cell->bound)) {
        bool by_limit = cell->by_limit || isnan(cell->floor);
        const char *bound = by_limit ? figure_limit(arena, limit) : bound_by_tolerance(arena, cell);
        shown.bare_bound = bound;
        shown.is_check = by_limit && limit->is_check;
        shown.bound = shown.is_check ? bound : figure_with_unit(arena, metric, bound);
    }
    if (cell->other) {
        shown.bare_floor = figure_of(arena, &cell->other->value, cell->floor);
        shown.floor = figure_with_unit(arena, metric, shown.bare_floor);
    }
    const Value *value = cell->own ? &cell->own->value : NULL;
    if (!value)
        return shown;
    /* A mean's interval, and that of a difference, belong to the cell. */
    double low = value->total || cell->is_mean ? cell->low : value->low,
           high = value->total || cell->is_mean ? cell->high : value->high;
    if (value->form != VALUE_RANGE && low < high && !value->of_checks)
        shown.interval =
            figure_with_unit(arena, metric,
                             figure_range(arena, beside_bound(arena, cell->own, low, cell->bound),
                                          beside_bound(arena, cell->own, high, cell->bound)));
    if (value->total)
        describe_examples(arena, metric, cell, &shown);
    return shown;
}

static const char *requirement(Arena *arena, const Demand *demand) {
    const Threshold *tolerance = &demand->thresholds->tolerance,
                    *limit = &demand->thresholds->limit;
    if (demand->common.bound || tolerance->origin == FROM_NOWHERE) {
        bool is_check = demand->common.bound ? demand->common.is_check : limit->is_check;
        return arena_concat(arena, is_check ? "needs " : reason_at_least(demand->rule),
                            demand->common.bound ? demand->common.bound : limit->text, NULL);
    }
    if (tolerance->kind == AMOUNT_FACTOR)
        return arena_printf(arena, "within %s the floor's error", tolerance->text);
    if (tolerance->amount < 0)
        return arena_printf(arena, "needs to beat the floor by %s",
                            tolerance->text + strcspn(tolerance->text, "0123456789."));
    return arena_printf(arena, "within %s of the floor", tolerance->text);
}

static const char *needs_text(Arena *arena, const RuleResult *rule, CellFigures shown) {
    const Threshold *tolerance = &rule->thresholds->tolerance, *limit = &rule->thresholds->limit;
    if (shown.bound && (rule->deciding->by_limit || !shown.floor))
        return arena_printf(arena, "needs %s (%s)", shown.bound,
                            limit->origin == FROM_POLICY ? "the policy's limit" : "the limit");
    if (tolerance->origin == FROM_NOWHERE)
        return arena_printf(arena, "needs %s (the limit)", limit->text);
    const char *margin = reason_tolerance(arena, rule->rule->metric, rule->thresholds);
    return shown.bound
               ? arena_printf(arena, "needs %s (floor %s, %s)", shown.bound, shown.floor, margin)
               : arena_concat(arena, "needs the floor, ", margin, NULL);
}

static const char *reason(Arena *arena, const Study *study, const RuleResult *rule) {
    const CellResult *cell = rule->deciding;
    CellFigures shown = cell ? figure_cell(arena, rule, cell) : (CellFigures){0};
    const char *needs = needs_text(arena, rule, shown);
    if (cell && cell->reason == REASON_NOTHING_TO_COMPARE)
        return arena_printf(arena, "%s: add a row for %s, or give the rule a \"limit\"",
                            reason_missing(arena, rule), rule->against->name.label);
    if (!cell || cell->reason == REASON_NOT_MEASURED)
        return arena_concat(arena, reason_missing(arena, rule), "; ", needs, NULL);
    bool worst_sample = cell->by_limit && cell->own->value.form == VALUE_SAMPLES;
    GString *text = arena_string(arena);
    g_string_printf(text, "%s%s%s, %s", shown.value,
                    worst_sample                       ? " at worst"
                    : cell->is_mean && !cell->by_limit ? " on average"
                                                       : "",
                    cell_phrase(arena, cell->cell), needs);
    if (shown.answers)
        g_string_append_printf(text, "; %s", shown.answers);
    if (cell->reason == REASON_STRADDLES_BOUND)
        g_string_append_printf(text, "; it could be anywhere from %s: %s", shown.interval,
                               doubt_more_data(arena, study, rule, cell));
    else if (shown.difference)
        g_string_append_printf(text, "; the difference is %s", shown.difference);
    return text->str;
}

static Clause clause(Arena *arena, const RuleResult *rule) {
    if (rule->result == RESULT_UNKNOWN)
        return doubt_clause(arena, rule, "quality");
    if (rule->deciding->own && rule->deciding->own->value.of_checks)
        return (Clause){"fails a quality check", "fail a quality check", .opening = NULL};
    return (Clause){"loses too much quality", "lose too much quality", .opening = NULL};
}

static const char *title(Arena *arena, const Metric *metric) {
    (void)arena;
    return metric->name.label;
}

/* Whose value the tolerance starts from: "fp16", or "the worse of fp16 and bf16". */
static const char *yardstick(Arena *arena, const Study *study, const Demand *demand) {
    Words labels = {.arena = arena};
    words_add(&labels, reason_partner(arena, demand->against));
    EACH (floor, study->floors) {
        bool has_value = false;
        EACH (group, demand->rule->metric->groups)
            has_value |= group_series(group, (const Variant *)*floor).count > 0;
        if (has_value && *floor != NAMED(demand->against))
            words_add(&labels, reason_quoted(arena, (*floor)->label));
    }
    return labels.count == 1
               ? labels.items[0]
               : arena_concat(arena, labels.count == 2 ? "the worse of " : "the worst of ",
                              reason_all(&labels), NULL);
}

static bool counts_from_baseline(const Demand *demand) {
    return demand->thresholds->from_baseline && demand->rule->metric->has_baseline;
}

/* After a factor: what of the yardstick it multiplies. */
static const char *factor_of(const Demand *demand) {
    const Metric *metric = demand->rule->metric;
    return counts_from_baseline(demand) ? "the loss" : metric->ideal == 0 ? "that" : "the error";
}

static const char *required(Arena *arena, const Study *study, const Demand *demand) {
    const Metric *metric = demand->rule->metric;
    const Threshold *tolerance = &demand->thresholds->tolerance,
                    *limit = &demand->thresholds->limit;
    bool higher = metric->better == BETTER_HIGHER;
    const char *sign = higher ? "\u2265 " : "\u2264 ";
    if (limit->origin != FROM_NOWHERE && limit->is_check)
        return figure_limit(arena, limit);
    if (demand->common.is_check)
        return "pass";
    if (demand->common.bare_bound)
        return arena_concat(arena, sign, demand->common.bare_bound, NULL);
    Words parts = {.arena = arena};
    const char *from = yardstick(arena, study, demand),
               *size = reason_tolerance_size(arena, metric, tolerance);
    bool names_it = demand->against && from == demand->against->name.label &&
                    text_width(from) <= LONGEST_NAME_IN_CELL;
    if (tolerance->kind == AMOUNT_FACTOR)
        words_add(&parts, names_it ? arena_printf(arena, "\u2264 %s %s of %s", size,
                                                  factor_of(demand), from)
                                   : arena_printf(arena, "at most %s worse", size));
    else if (tolerance->origin != FROM_NOWHERE && !names_it && tolerance->amount > 0)
        words_add(&parts, arena_printf(arena, "at most %s worse", size));
    else if (tolerance->origin != FROM_NOWHERE)
        words_add(&parts, arena_concat(arena, sign, from,
                                       tolerance->amount == 0              ? NULL
                                       : higher == (tolerance->amount > 0) ? " \u2212 "
                                                                           : " + ",
                                       size, NULL));
    if (limit->origin != FROM_NOWHERE)
        words_add(&parts, arena_concat(arena, sign, figure_limit(arena, limit), NULL));
    return words_join(&parts, " and ", " and ");
}

static const char *leeway(Arena *arena, const Study *study, const Demand *demand) {
    const Threshold *tolerance = &demand->thresholds->tolerance;
    const char *from = yardstick(arena, study, demand),
               *size = reason_tolerance_size(arena, demand->rule->metric, tolerance);
    if (tolerance->kind == AMOUNT_FACTOR && counts_from_baseline(demand))
        return arena_printf(arena, "may be up to %s as far from %s as it is for %s", size,
                            study->baseline->name.label, from);
    if (tolerance->kind == AMOUNT_FACTOR)
        return arena_printf(arena, "may %s up to %s %s of %s",
                            demand->rule->metric->ideal == 0 ? "be" : "have", size,
                            factor_of(demand), from);
    if (tolerance->amount == 0)
        return arena_printf(arena, "must be as good as %s", from);
    if (tolerance->amount < 0)
        return arena_printf(arena, "must beat %s by %s", from, size);
    return arena_printf(arena, "may be up to %s %s %s", size,
                        demand->rule->metric->better == BETTER_HIGHER ? "below" : "above", from);
}

static const char *demand_text(Arena *arena, const Study *study, const Demand *demand) {
    const Threshold *limit = &demand->thresholds->limit;
    Words parts = {.arena = arena};
    if (demand->thresholds->tolerance.origin != FROM_NOWHERE && !limit->is_check)
        words_add(&parts,
                  arena_concat(arena, leeway(arena, study, demand),
                               demand->rule->mean_cell ? " on average over the workloads" : "",
                               demand->thresholds->needs_proof
                                   ? ", and its whole 95% interval must stay within that"
                                   : "",
                               NULL));
    if (limit->origin != FROM_NOWHERE)
        words_add(&parts, limit->is_check
                              ? arena_concat(arena, "must ", figure_limit(arena, limit), NULL)
                              : arena_concat(arena, "must be ", reason_at_least(demand->rule),
                                             figure_with_unit(arena, demand->rule->metric,
                                                              figure_limit(arena, limit)),
                                             NULL));
    return words_join(&parts, "", ", and ");
}

static double origin(const RuleResult *rule, const CellResult *cell) {
    return rule->thresholds->tolerance.origin == FROM_NOWHERE ? NAN : cell->floor;
}

static void put_details(Arena *arena, Node *json, const CellResult *cell) {
    node_put_number(arena, json, "floor", cell->floor);
    if (cell->examples == 0)
        return;
    node_put_number(arena, json, "examples", cell->examples);
    node_put_number(arena, json, "lost", cell->lost);
    node_put_number(arena, json, "gained", cell->gained);
}

const Wording quality_wording = {.clause = clause,
                                 .title = title,
                                 .required = required,
                                 .lack = doubt_lack,
                                 .demand = demand_text,
                                 .heading = heading,
                                 .figures = figures,
                                 .requirement = requirement,
                                 .reason = reason,
                                 .remedy = doubt_remedy,
                                 .origin = origin,
                                 .suffix = "",
                                 .put_details = put_details};

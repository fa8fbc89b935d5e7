/* The quality rule in words. */
#include "base/number.h"
#include "report/wording/wording.h"

#include <math.h>

/* What is worked out has the digits of typed figures only while those are few. */
enum { LONGEST_BOUND = 9, BOUND_DIGITS = 4 };

static const char *heading(Arena *arena, const Metric *metric) {
    return figure_heading(arena, metric->name.label, metric);
}

static int decimals_of(Arena *arena, const CellResult *cell) {
    const Measurement *own = figure_readable(arena, cell->own),
                      *other = figure_readable(arena, cell->other);
    int most = MAX(own ? own->value.decimals : 0, other ? other->value.decimals : 0);
    /* Those are of a mean's worst workload, which may be far from it in size. */
    if (cell->is_mean && !isnan(cell->judged))
        return CLAMP(most, number_decimals_for(cell->judged, 3),
                     number_decimals_for(cell->judged, 4));
    /* Figures from files are rounded, so a far smaller one has digits that do not count. */
    if (own && other && figure_is_measured(own) &&
        fabs(own->value.centre) > 10 * fabs(other->value.centre))
        return own->value.decimals;
    return most;
}

/* The last count that meets the bound. */
static const char *bound_as_count(Arena *arena, const Measurement *counted, double bound) {
    const Value *value = &counted->value;
    double count = bound / value->full_score * (double)value->total;
    double slack = ROUNDING_SLACK * fabs(count);
    count = counted->metric->better == BETTER_HIGHER ? ceil(count - slack) : floor(count + slack);
    return arena_printf(arena, "%s of %zu", number_fixed(count, 0).text, value->total);
}

static const char *bound_text(Arena *arena, const RuleResult *rule, const CellResult *cell) {
    const Measurement *any = cell->own ? cell->own : cell->other;
    if (any && any->value.of_checks)
        return "pass";
    if (any && !cell->is_mean && figure_is_counted(any))
        return bound_as_count(arena, any, cell->bound);
    if (cell->by_limit || isnan(cell->floor))
        return figure_limit(arena, &rule->thresholds->limit);
    int decimals = decimals_of(arena, cell);
    const double neighbours[] = {cell->floor, cell->judged, cell->low, cell->high};
    for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++)
        decimals = figure_decimals_apart(cell->bound, neighbours[i], decimals);
    const char *text = figure_fixed(arena, cell->bound, decimals);
    return strlen(text) <= LONGEST_BOUND && !strchr(text, 'e')
               ? text
               : figure_rounded(arena, cell->bound, BOUND_DIGITS, cell->value, cell->floor);
}

static void show_values(Arena *arena, CellFigures *shown, const RuleResult *rule,
                        const CellResult *cell) {
    const Measurement *own = cell->own;
    if (cell->other)
        shown->bare_floor = figure_beside(arena, cell->other, cell->floor, cell->bound);
    if (!own)
        return;
    /* Against a limit, the worst sample counts. */
    bool is_whole = own->value.form != VALUE_SAMPLES || own->value.of_checks || isnan(cell->judged);
    shown->ends =
        is_whole ? figure_ends(arena, own, cell->bound)
                 : extent_of(cell->judged, figure_beside(arena, own, cell->judged, cell->bound));
    Series rows = group_series(metric_group(own->metric, own->row->cell), rule->candidate);
    shown->values = figure_series(arena, rows, cell->bound);
    extent_add(&shown->values, shown->ends);
}

static void show_means(Arena *arena, CellFigures *shown, const CellResult *cell) {
    int decimals = decimals_of(arena, cell);
    if (!isnan(cell->floor) && cell_is_judged(cell))
        shown->bare_floor = figure_fixed(arena, cell->floor, decimals);
    if (!isnan(cell->judged))
        shown->values = shown->ends = extent_of(
            cell->judged, figure_fixed(arena, cell->judged,
                                       figure_decimals_apart(cell->judged, cell->bound, decimals)));
}

static void show_change(Arena *arena, CellFigures *shown, const CellResult *cell) {
    const Value *own = &cell->own->value;
    /* A limit does not ask how much has changed. */
    bool has_interval = figure_has_interval(cell) && (!cell->by_limit || !own->total),
         has_floor = !isnan(cell->floor) && (!cell->by_limit || cell->in_mean);
    if (isnan(cell->judged) || own->of_checks || own->form == VALUE_RANGE ||
        own->form == VALUE_BOUND)
        return;
    int decimals = decimals_of(arena, cell);
    if (has_interval)
        decimals = MAX(decimals, number_decimals_for(cell->high - cell->low, 1));
    /* Beside counts, a change is a count too. */
    bool is_count = !cell->is_mean && figure_is_counted(cell->own);
    double scale = is_count ? (double)own->total / own->full_score : 1;
    decimals = is_count ? 0 : decimals;
    if (has_floor)
        shown->change = figure_signed(arena, (cell->judged - cell->floor) * scale, decimals);
    if (has_interval && has_floor)
        shown->interval =
            figure_range(arena, figure_signed(arena, (cell->low - cell->floor) * scale, decimals),
                         figure_signed(arena, (cell->high - cell->floor) * scale, decimals));
    else if (has_interval)
        shown->interval = figure_range(arena, figure_fixed(arena, cell->low * scale, decimals),
                                       figure_fixed(arena, cell->high * scale, decimals));
}

static void figures(Arena *arena, CellFigures *shown, const RuleResult *rule,
                    const CellResult *cell) {
    /* What no mean can make up for leaves the figures of one workload in the mean's place. */
    bool is_alone = cell->reason == REASON_NON_FINITE || cell->reason == REASON_FAILED_CHECK;
    if (cell->is_mean && !is_alone)
        show_means(arena, shown, cell);
    else
        show_values(arena, shown, rule, cell);
    if (!isnan(cell->bound) && (!cell->is_mean || shown->ends.low_text))
        shown->bare_bound = bound_text(arena, rule, cell);
    if (cell->own)
        show_change(arena, shown, cell);
    if (cell->examples)
        shown->answers = arena_printf(arena, "%u lost and %u gained of %u", cell->lost,
                                      cell->gained, cell->examples);
}

/* Where the bound comes from: "may lose 1% by default". */
static const char *basis(Arena *arena, const RuleResult *rule, const CellResult *cell) {
    const Threshold *tolerance = &rule->thresholds->tolerance;
    if (cell->by_limit || isnan(cell->floor))
        return arena_concat(arena, "the limit", reason_origin(arena, &rule->thresholds->limit),
                            NULL);
    return arena_concat(arena, tolerance->amount < 0 ? "must gain " : "may lose ",
                        reason_tolerance_size(arena, rule->rule->metric, tolerance),
                        tolerance->kind == AMOUNT_FACTOR ? " as much" : "",
                        reason_origin(arena, tolerance), NULL);
}

static const char *account(Arena *arena, const RuleResult *rule, const CellResult *cell,
                           const CellFigures *shown) {
    const char *where = reason_where(arena, rule, cell);
    if (cell->own->value.of_checks)
        return arena_concat(arena, cell->own->value.has_fail ? "fails" : "passes", where, NULL);
    GString *text = arena_string(arena);
    /* The values before this are all there is to say, unless one of them is what counts. */
    if (shown->change || shown->interval || shown->values.low < shown->values.high)
        g_string_append(text,
                        figure_with_interval(arena, shown->change ? shown->change : shown->value,
                                             shown->interval));
    if (shown->change && cell->other->row->variant->role != ROLE_BASELINE)
        g_string_append_printf(text, " against %s", cell->other->row->variant->name.label);
    g_string_append(text, *where && !text->len ? where + 1 : where);
    g_string_append_printf(text, "%sneeds %s (%s)", text->len ? ", " : "", shown->bound,
                           basis(arena, rule, cell));
    if (shown->answers)
        g_string_append_printf(text, "; %s", shown->answers);
    return text->str;
}

/* "falls from 0.998 to 0.785", or "is 0.785". */
static const char *movement(Arena *arena, const Showing *showing) {
    const RuleResult *rule = showing->rule;
    Extent own = showing->ends, floor = showing->floor;
    const char *to = figure_with_unit(arena, rule->rule->metric, extent_text(arena, own)),
               *from = figure_with_unit(arena, rule->rule->metric, extent_text(arena, floor));
    if (!from || strcmp(from, to) == 0)
        return arena_concat(arena, from ? "stays at " : "is ", to, NULL);
    const Measurement *other = rule->deciding->other;
    if (other && other->row->variant == rule->against && rule->against->role != ROLE_BASELINE)
        from = arena_printf(arena, "%s (%s)", from, rule->against->name.label);
    const char *verb = own.high <= floor.low ? "falls" : own.low >= floor.high ? "rises" : "goes";
    return arena_printf(arena, "%s from %s to %s", verb, from, to);
}

static Point point(Arena *arena, const Showing *showing) {
    const RuleResult *rule = showing->rule;
    const Metric *metric = rule->rule->metric;
    const CellResult *cell = rule->deciding;
    bool passes = rule->result == RESULT_PASS, higher = metric->better == BETTER_HIGHER;
    if (cell->own->value.of_checks)
        return (Point){passes ? GRAVITY_PASS : GRAVITY_BROKEN,
                       passes ? "Passes a check" : "Fails a check",
                       arena_concat(arena, metric->name.label, showing->where, NULL)};
    GString *text = arena_string(arena);
    g_string_printf(text, "%s%s %s%s", cell->is_mean && !cell->by_limit ? "the mean of " : "",
                    metric->name.label, movement(arena, showing), showing->where);
    const CellFigures *only = showing->only;
    if (only && only->interval && only->change)
        g_string_append_printf(text, ", a change of %s (%s)", only->change, only->interval);
    bool allows_none = cell->by_limit && cell->bound == 0 && !higher;
    if (allows_none)
        g_string_append(text, ", and none is allowed");
    else
        g_string_append_printf(text, higher ? ", and %s is needed" : ", and at most %s is allowed",
                               figure_with_unit(arena, metric, extent_text(arena, showing->bound)));
    if (only && only->answers)
        g_string_append_printf(text, ". Answers: %s", only->answers);
    if (passes)
        return (Point){GRAVITY_PASS, "Quality holds", text->str};
    bool is_worse = higher ? cell->judged < cell->floor : cell->judged > cell->floor;
    return allows_none
               ? (Point){GRAVITY_BROKEN, "Broken", text->str}
               : (Point){GRAVITY_WORSE, is_worse ? "Loses quality" : "Not good enough", text->str};
}

/* Whose value the tolerance starts from: "fp16", or "the worst of fp16 and bf16". */
static const char *yardstick(Arena *arena, const Study *study, const RuleResult *rule) {
    Words labels = {.arena = arena};
    words_add(&labels, reason_quoted(arena, rule->against->name.label));
    EACH (floor, study->floors) {
        bool has_value = false;
        EACH (group, rule->rule->metric->groups)
            has_value |= group_series(group, (const Variant *)*floor).count > 0;
        if (has_value && *floor != &rule->against->name)
            words_add(&labels, reason_quoted(arena, (*floor)->label));
    }
    return arena_concat(arena, labels.count > 1 ? "the worst of " : "", reason_all(&labels), NULL);
}

static const char *leeway(Arena *arena, const Study *study, const RuleResult *rule) {
    const Metric *metric = rule->rule->metric;
    const Threshold *tolerance = &rule->thresholds->tolerance;
    const char *from = yardstick(arena, study, rule),
               *size = reason_tolerance_size(arena, metric, tolerance);
    if (tolerance->kind == AMOUNT_FACTOR && rule->thresholds->from_baseline && metric->has_baseline)
        return arena_printf(arena, "may be up to %s as far from %s as it is for %s", size,
                            study->baseline->name.label, from);
    if (tolerance->kind == AMOUNT_FACTOR)
        return arena_printf(arena,
                            metric->ideal == 0 ? "may be up to %s that of %s"
                                               : "may have up to %s the error of %s",
                            size, from);
    if (tolerance->amount == 0)
        return arena_printf(arena, "must be as good as %s", from);
    if (tolerance->amount < 0)
        return arena_printf(arena, "must beat %s by %s", from, size);
    return arena_printf(arena, "may be up to %s %s %s", size,
                        metric->better == BETTER_HIGHER ? "below" : "above", from);
}

static const char *demand(Arena *arena, const Study *study, const RuleResult *rule) {
    const Metric *metric = rule->rule->metric;
    const Threshold *limit = &rule->thresholds->limit;
    Words parts = {.arena = arena};
    if (rule->thresholds->tolerance.origin != FROM_NOWHERE && !limit->is_check)
        words_add(&parts,
                  arena_concat(arena, leeway(arena, study, rule),
                               rule->rule->mean_cell ? " on average over the workloads" : "",
                               rule->thresholds->needs_proof
                                   ? ", and its whole 95% interval must stay within that"
                                   : "",
                               NULL));
    if (limit->origin != FROM_NOWHERE)
        words_add(&parts,
                  arena_concat(arena,
                               limit->is_check                   ? "must "
                               : metric->better == BETTER_HIGHER ? "must be at least "
                                                                 : "must be at most ",
                               figure_with_unit(arena, metric, figure_limit(arena, limit)), NULL));
    return words_join(&parts, "", ", and ");
}

static void put_details(JsonWriter *json, const CellResult *cell) {
    json_put_number(json, "floor", cell->floor);
    if (cell->examples == 0)
        return;
    json_put_number(json, "examples", cell->examples);
    json_put_number(json, "lost", cell->lost);
    json_put_number(json, "gained", cell->gained);
}

const Wording quality_wording = {heading, figures, account, point, demand, put_details};

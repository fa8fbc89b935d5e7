#include "report/wording/figures.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

enum { GAIN_DECIMALS = 2 };

/* What the rules take as on the bound prints as the bound. */
static int decimals_apart(double a, double b, int decimals) {
    bool same = fabs(a - b) <= 1e-9 * fmax(fabs(a), fabs(b));
    return same ? decimals : number_decimals_apart(a, b, decimals);
}

static const char *fixed(Arena *arena, double number, int decimals) {
    return arena_strdup(arena, number_fixed(number, decimals).text);
}

const char *figure_range(Arena *arena, const char *low, const char *high) {
    return strcmp(low, high) == 0 ? low : arena_concat(arena, low, " to ", high, NULL);
}

const char *figure_gain(Arena *arena, double gain, double bound) {
    int decimals = gain < 0.1 ? number_decimals_for(gain, 2) : GAIN_DECIMALS;
    return arena_concat(arena, number_fixed(gain, decimals_apart(gain, bound, decimals)).text, "x",
                        NULL);
}

const char *figure_gain_range(Arena *arena, double low, double high, double bound) {
    const char *first = figure_gain(arena, low, bound);
    return low == high ? first : figure_range(arena, first, figure_gain(arena, high, bound));
}

const char *figure_rule_gains(Arena *arena, const RuleResult *rule) {
    double low = NAN, high = NAN;
    EACH (cell, rule->cells)
        if (cell->gated) {
            low = fmin(low, cell->value);
            high = fmax(high, cell->value);
        }
    return isnan(low) ? NULL : figure_gain_range(arena, low, high, rule->rule->min.amount);
}

const char *figure_min(Arena *arena, const Rule *rule) {
    return arena_concat(arena,
                        number_fixed(rule->min.amount, MAX(rule->min.decimals, GAIN_DECIMALS)).text,
                        "x", NULL);
}

const char *figure_limit(Arena *arena, const Rule *rule) {
    if (g_ascii_isalpha(*rule->limit.text))
        return rule->limit.amount == 1 ? "pass" : "fail";
    return fixed(arena, rule->limit.amount, rule->limit.decimals);
}

const char *figure_requirement(Arena *arena, const Rule *rule, const char *bound) {
    if (g_ascii_isalpha(*bound))
        return bound;
    return arena_concat(arena, rule->metric->better == BETTER_HIGHER ? "at least " : "at most ",
                        bound, NULL);
}

const char *figure_with_unit(Arena *arena, const Metric *metric, const char *figure) {
    if (!metric->unit)
        return figure;
    return arena_concat(arena, figure, strcmp(metric->unit, "%") == 0 ? "" : " ", metric->unit,
                        NULL);
}

static bool is_of_checks(const Value *value) {
    return value->form == VALUE_CHECK || value->of_checks;
}

const char *figure_of(Arena *arena, const Value *value, double number) {
    if (is_of_checks(value) && (number == 0 || number == 1))
        return number == 1 ? "pass" : "fail";
    if (value->form == VALUE_NUMBER && value->text && number_parse(NULL, value->text))
        return value->text;
    const char *sign = "";
    if (value->form == VALUE_BOUND)
        sign = strchr(value->text, '<') || strstr(value->text, "\u2264") ? "<" : ">";
    /* The middle of two samples or of a range has one digit more. */
    int decimals = value->decimals;
    double scaled = number * number_power_of_ten(decimals);
    decimals += fabs(fabs(scaled - round(scaled)) - 0.5) < 1e-6;
    return arena_concat(arena, sign, number_fixed(number, decimals).text, value->over ? "x" : "",
                        NULL);
}

static const char *describe_samples(Arena *arena, const Value *value) {
    if (value->of_checks) {
        size_t passed = 0;
        for (size_t i = 0; i < value->sample_count; i++)
            passed += value->samples[i] == 1;
        return arena_printf(arena, "%zu of %zu pass", passed, value->sample_count);
    }
    const char *centre = figure_of(arena, value, value->centre);
    if (value->low == value->high)
        return arena_printf(arena, "%s (n = %zu)", centre, value->sample_count);
    return arena_printf(arena, "%s (%s to %s, n = %zu)", centre,
                        figure_of(arena, value, value->low), figure_of(arena, value, value->high),
                        value->sample_count);
}

/* As typed, but for the metric's own unit at the end, and with signs that read as words. */
static const char *tidy(Arena *arena, const Measurement *measurement) {
    const Value *value = &measurement->value;
    const char *unit = measurement->metric->unit;
    g_autoptr(GString) text = g_string_new(value->text);
    bool relative_margin = value->form == VALUE_MARGIN && g_str_has_suffix(text->str, "%");
    if (unit && !relative_margin && g_str_has_suffix(text->str, unit)) {
        g_autofree char *rest = g_strchomp(g_strndup(text->str, text->len - strlen(unit)));
        if (*rest && !rest[strspn(rest, "0123456789.eE+-<>= ")])
            g_string_assign(text, rest);
    }
    static const char *const spellings[][2] = {
        {"..", " to "}, {"+/-", " \u00B1 "}, {"+-", " \u00B1 "}, {"  ", " "}};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_string_replace(text, spellings[i][0], spellings[i][1], 0);
    return arena_strdup(arena, text->str);
}

const char *figure_value(Arena *arena, const Measurement *measurement) {
    const Value *value = &measurement->value;
    if (value->form == VALUE_SAMPLES)
        return describe_samples(arena, value);
    if (value->form == VALUE_NON_FINITE)
        return "not finite";
    if (value->form == VALUE_TEXT || (value->text && number_parse(NULL, value->text)))
        return value->text;
    if (value->form == VALUE_CHECK || !value->text)
        return figure_of(arena, value, value->centre);
    if (!value->over)
        return tidy(arena, measurement);
    if (value->form == VALUE_MARGIN)
        return arena_printf(arena, "%s \u00B1 %s", figure_of(arena, value, value->centre),
                            number_fixed(value->high - value->centre, value->decimals).text);
    return figure_range(arena, figure_of(arena, value, value->low),
                        figure_of(arena, value, value->high));
}

static CellFigures speedup_figures(Arena *arena, const Rule *rule, const CellResult *cell) {
    CellFigures figures = {.bound = figure_min(arena, rule)};
    if (!isnan(cell->value))
        figures.value = figure_gain(arena, cell->value, cell->bound);
    if (cell->low < cell->high)
        figures.interval = figure_gain_range(arena, cell->low, cell->high, cell->bound);
    return figures;
}

/* As written, unless more digits are needed to keep it apart from the bound. */
static const char *beside_bound(Arena *arena, const Measurement *measurement, double number,
                                double bound) {
    const Value *value = &measurement->value;
    int apart = decimals_apart(number, bound, value->decimals);
    double scaled = number * number_power_of_ten(value->decimals);
    bool exact = fabs(scaled - round(scaled)) < 1e-6;
    return exact || apart == value->decimals ? figure_of(arena, value, number)
                                             : fixed(arena, number, apart);
}

static const char *quality_bound_text(Arena *arena, const Rule *rule, const CellResult *cell,
                                      double shown) {
    if (cell->by_limit || isnan(cell->floor)) {
        const char *limit = figure_limit(arena, rule);
        return g_ascii_isalpha(*limit) ? limit : figure_with_unit(arena, rule->metric, limit);
    }
    int decimals = MAX(cell->other->value.decimals, cell->own ? cell->own->value.decimals : 0);
    const double neighbours[] = {cell->floor, shown, cell->low, cell->high};
    for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++)
        decimals = decimals_apart(cell->bound, neighbours[i], decimals);
    return figure_with_unit(arena, rule->metric, fixed(arena, cell->bound, decimals));
}

static CellFigures quality_figures(Arena *arena, const Rule *rule, const CellResult *cell) {
    const Metric *metric = rule->metric;
    CellFigures figures = {0};
    double shown = cell->judged;
    if (!isnan(shown))
        figures.value =
            figure_with_unit(arena, metric, beside_bound(arena, cell->own, shown, cell->bound));
    if (!isnan(cell->bound))
        figures.bound = quality_bound_text(arena, rule, cell, shown);
    if (cell->other)
        figures.floor =
            figure_with_unit(arena, metric, figure_of(arena, &cell->other->value, cell->floor));
    const Value *value = cell->own ? &cell->own->value : NULL;
    if (value && value->form != VALUE_RANGE && value->low < value->high && !value->of_checks)
        figures.interval = figure_with_unit(
            arena, metric,
            figure_range(arena, beside_bound(arena, cell->own, value->low, cell->bound),
                         beside_bound(arena, cell->own, value->high, cell->bound)));
    return figures;
}

static CellFigures determinism_figures(Arena *arena, const Rule *rule, const CellResult *cell) {
    if (isnan(cell->value))
        return (CellFigures){0};
    int decimals = decimals_apart(cell->value, cell->bound, cell->own->value.decimals);
    decimals = decimals_apart(cell->bound, 0, decimals);
    return (CellFigures){
        .value = figure_with_unit(arena, rule->metric, fixed(arena, cell->value, decimals)),
        .bound = figure_with_unit(arena, rule->metric, fixed(arena, cell->bound, decimals))};
}

CellFigures figure_cell(Arena *arena, const RuleResult *rule, const CellResult *cell) {
    RuleKind kind = rule->rule->kind;
    return kind == RULE_SPEEDUP   ? speedup_figures(arena, rule->rule, cell)
           : kind == RULE_QUALITY ? quality_figures(arena, rule->rule, cell)
                                  : determinism_figures(arena, rule->rule, cell);
}

const char *figure_needed(Arena *arena, const RuleResult *rule, const CellResult *cell) {
    if (!cell->other || cell->other->value.over)
        return NULL;
    const Value *other = &cell->other->value;
    bool lower = rule->rule->metric->better == BETTER_LOWER;
    double needed = lower ? other->low / cell->bound : other->high * cell->bound;
    /* Rounded towards passing, so that the figure shown really would. */
    int decimals = MAX(other->decimals, number_decimals_for(needed, 3));
    double scale = number_power_of_ten(decimals);
    needed =
        (lower ? floor(needed * scale * (1 + 1e-12)) : ceil(needed * scale * (1 - 1e-12))) / scale;
    return figure_with_unit(arena, rule->rule->metric, fixed(arena, needed, decimals));
}

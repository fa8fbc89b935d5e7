#include "report/wording/figures.h"

#include "base/number.h"
#include "study/unit.h"

#include <math.h>
#include <string.h>

enum { GAIN_DECIMALS = 2 };

/* Significant digits. A figure in a file that has few may have been typed there, and keeps them. */
enum { MEASURED_DIGITS = 4, MOST_KEPT_DIGITS = 5 };

int figure_decimals_apart(double a, double b, int decimals) {
    bool same = fabs(a - b) <= ROUNDING_SLACK * fmax(fabs(a), fabs(b));
    return same ? decimals : number_decimals_apart(a, b, decimals);
}

const char *figure_fixed(Arena *arena, double number, int decimals) {
    return arena_strdup(arena, number_fixed(number, decimals).text);
}

const char *figure_range(Arena *arena, const char *low, const char *high) {
    return strcmp(low, high) == 0 ? low : arena_concat(arena, low, " to ", high, NULL);
}

static const char *gain_digits(Arena *arena, double gain, double bound) {
    int decimals = gain < 0.1 ? number_decimals_for(gain, 2) : GAIN_DECIMALS;
    return figure_fixed(arena, gain, figure_decimals_apart(gain, bound, decimals));
}

const char *figure_gain(Arena *arena, double gain, double bound) {
    return arena_concat(arena, gain_digits(arena, gain, bound), "x", NULL);
}

const char *figure_gain_range(Arena *arena, double low, double high, double bound) {
    const char *first = figure_gain(arena, low, bound);
    return low == high ? first : figure_range(arena, first, figure_gain(arena, high, bound));
}

const char *figure_span(Arena *arena, const char *low, const char *high) {
    if (strcmp(low, high) == 0 || !g_ascii_isdigit(*low) || !g_ascii_isdigit(*high))
        return figure_range(arena, low, high);
    return arena_concat(arena, low, "\u2013", high, NULL);
}

static double percent_saved(double gain) {
    return 100 - 100 / gain;
}

static const char *saving_text(Arena *arena, double gain, double bound) {
    double saved = percent_saved(gain);
    int decimals = figure_decimals_apart(saved, 100, fabs(saved) < 1 && saved != 0);
    if (fabs(saved - percent_saved(bound)) < 1)
        decimals = figure_decimals_apart(saved, percent_saved(bound), MAX(decimals, 1));
    return figure_fixed(arena, fabs(saved), decimals);
}

const char *figure_saving(Arena *arena, double gain) {
    double saved = fabs(percent_saved(gain));
    return arena_concat(arena, figure_fixed(arena, saved, fabs(saved - round(saved)) >= 0.05),
                        gain < 1 ? "% more" : "% less", NULL);
}

const char *figure_gain_span(Arena *arena, const Metric *metric, double low, double high,
                             double bound) {
    if (!metric_is_size(metric) || metric->better != BETTER_LOWER) {
        const char *first = gain_digits(arena, low, bound), *last = gain_digits(arena, high, bound);
        return arena_concat(arena, figure_span(arena, first, last), "x", NULL);
    }
    const char *first = saving_text(arena, low, bound), *last = saving_text(arena, high, bound);
    if (low < 1 && high > 1)
        return arena_printf(arena, "%s%% more to %s%% less", first, last);
    return arena_concat(arena,
                        low < 1 ? figure_span(arena, last, first) : figure_span(arena, first, last),
                        low < 1 ? "% more" : "% less", NULL);
}

/* Bounds that pull both ways leave a gain free to be anything. */
static const char NOT_KNOWN[] = "not known";

GainEnds figure_ends_of(const CellResult *gain, double low, double high) {
    bool may_equal =
        (gain->own && gain->own->value.may_equal) || (gain->other && gain->other->value.may_equal);
    const char *sign = gain->may_be_lower && gain->may_be_higher ? NOT_KNOWN
                       : gain->may_be_lower                      ? (may_equal ? "<=" : "<")
                       : gain->may_be_higher                     ? (may_equal ? ">=" : ">")
                                                                 : NULL;
    return (GainEnds){low, high, sign, sign};
}

void figure_extend_gains(GainEnds *ends, CellResult gain) {
    bool is_estimate = gain.own && figure_is_estimate(&gain.own->value);
    GainEnds own = figure_ends_of(&gain, is_estimate ? gain.value : gain.low,
                                  is_estimate ? gain.value : gain.high);
    if (own.low < ends->low || isnan(ends->low)) {
        ends->low = own.low;
        ends->low_sign = own.low_sign;
    }
    if (own.high > ends->high || isnan(ends->high)) {
        ends->high = own.high;
        ends->high_sign = own.high_sign;
    }
}

static const char *signed_gain(Arena *arena, const Metric *metric, const char *sign, double gain,
                               double bound) {
    char *text = arena_concat(arena, sign ? sign : "",
                              metric ? figure_gain_span(arena, metric, gain, gain, bound)
                                     : figure_gain(arena, gain, bound),
                              NULL);
    /* The lower the gain, the more a size grows. */
    if (sign && g_str_has_suffix(text, " more"))
        *text = *text == '<' ? '>' : '<';
    return text;
}

const char *figure_gain_ends(Arena *arena, const Metric *metric, GainEnds ends, double bound) {
    if (isnan(ends.low))
        return NULL;
    if (ends.low_sign == NOT_KNOWN || ends.high_sign == NOT_KNOWN)
        return NOT_KNOWN;
    if (metric && !ends.low_sign && !ends.high_sign)
        return figure_gain_span(arena, metric, ends.low, ends.high, bound);
    return figure_range(arena, signed_gain(arena, metric, ends.low_sign, ends.low, bound),
                        signed_gain(arena, metric, ends.high_sign, ends.high, bound));
}

const char *figure_rule_gains(Arena *arena, const RuleResult *rule) {
    GainEnds ends = {.low = NAN, .high = NAN};
    EACH (cell, rule->cells)
        if (cell->gated)
            figure_extend_gains(&ends, *cell);
    return figure_gain_ends(arena, NULL, ends, rule->thresholds->min.amount);
}

GainKind figure_gain_kind(const Metric *metric) {
    if (!metric->unit || unit_is_time(metric->unit))
        return GAIN_IN_SPEED;
    if (metric_is_size(metric))
        return GAIN_IN_SIZE;
    /* Either side of a slash may tell: J/token, ms/token, tok/s. */
    g_auto(GStrv) words = g_strsplit_set(metric->unit, "/ ", -1);
    for (char **word = words; *word; word++) {
        if (word_is_among(*word, strlen(*word), " J mJ kJ joules Wh kWh W mW kW watts "))
            return GAIN_IN_ENERGY;
        if (unit_is_time(*word) ||
            word_is_among(*word, strlen(*word),
                          " x sec second seconds msec usec cycles Hz fps qps rps tps ips rtf rtfx"
                          " gflops tflops tops "))
            return GAIN_IN_SPEED;
    }
    return GAIN_IN_OTHER;
}

const char *figure_min(Arena *arena, const Thresholds *thresholds) {
    const Threshold *min = &thresholds->min;
    return arena_concat(arena, number_fixed(min->amount, MAX(min->decimals, GAIN_DECIMALS)).text,
                        "x", NULL);
}

const char *figure_limit(Arena *arena, const Threshold *limit) {
    if (limit->is_check)
        return limit->amount == 1 ? "pass" : "fail";
    return figure_fixed(arena, limit->amount, limit->decimals);
}

const char *figure_heading(Arena *arena, const char *label, const Metric *metric) {
    return metric->unit ? arena_concat(arena, label, " (", metric->unit, ")", NULL) : label;
}

const char *figure_with_unit(Arena *arena, const Metric *metric, const char *figure) {
    if (!metric->unit)
        return figure;
    return arena_concat(arena, figure, strcmp(metric->unit, "%") == 0 ? "" : " ", metric->unit,
                        NULL);
}

bool figure_is_estimate(const Value *value) {
    return value->form == VALUE_SAMPLES || value->form == VALUE_MARGIN;
}

static bool is_exact(double number, int decimals) {
    double scaled = number * number_power_of_ten(decimals);
    return fabs(scaled - round(scaled)) <= ROUNDING_SLACK * fabs(scaled);
}

bool figure_is_measured(const Measurement *measurement) {
    return measurement->node->kind == NODE_MAP ||
           measurement->node->span.source != measurement->metric->name.span.source;
}

/* Without the zeros that end its fraction, down to `least` decimals, or start its exponent. */
static const char *unpadded(Arena *arena, const char *text, int least) {
    const char *exponent = text + strcspn(text, "e"), *end = exponent, *point = strchr(text, '.');
    while (point && end > point + 1 + (*exponent ? 0 : MAX(least, 0)) && end[-1] == '0')
        end--;
    const char *digits = arena_strndup(arena, text, (size_t)(end - text) - (end[-1] == '.'));
    return *exponent ? arena_printf(arena, "%se%ld", digits, strtol(exponent + 1, NULL, 10))
                     : digits;
}

const char *figure_rounded(Arena *arena, double number, int digits, double first, double second) {
    int decimals = number == 0 ? 0 : number_decimals_for(number, digits);
    decimals =
        figure_decimals_apart(number, second, figure_decimals_apart(number, first, decimals));
    return unpadded(arena, number_fixed(number, decimals).text, 0);
}

const Measurement *figure_readable(Arena *arena, const Measurement *measurement) {
    if (!measurement || !isfinite(measurement->value.centre))
        return measurement;
    const Value *value = &measurement->value;
    bool is_short = measurement->node->kind != NODE_MAP &&
                    value->decimals <= number_decimals_for(value->centre, MOST_KEPT_DIGITS);
    bool is_plain = value->form == VALUE_NUMBER || value->form == VALUE_SAMPLES ||
                    value->form == VALUE_EXAMPLES;
    if (!is_plain || is_short || !figure_is_measured(measurement))
        return measurement;
    int decimals = number_decimals_for(value->centre, MEASURED_DIGITS);
    while (decimals > 0 && is_exact(value->centre, decimals - 1) &&
           is_exact(value->low, decimals - 1) && is_exact(value->high, decimals - 1))
        decimals--;
    Measurement *copy = arena_copy(arena, measurement, sizeof *measurement);
    copy->value.decimals = decimals;
    copy->value.text = NULL;
    return copy;
}

const char *figure_of(Arena *arena, const Value *value, double number) {
    if (value->of_checks && (number == 0 || number == 1))
        return number == 1 ? "pass" : "fail";
    if (value->form == VALUE_NUMBER && value->text && number_parse(NULL, value->text))
        return value->text;
    const char *sign = value->form != VALUE_BOUND ? "" : value->is_below ? "<" : ">";
    /* The middle of two samples or of a range has one digit more. */
    int decimals = value->decimals;
    double scaled = number * number_power_of_ten(decimals);
    decimals += fabs(fabs(scaled - round(scaled)) - 0.5) < 1e-6;
    return arena_concat(arena, sign, number_fixed(number, decimals).text, value->over ? "x" : "",
                        NULL);
}

const char *figure_as_typed(Arena *arena, const Measurement *measurement, double number) {
    const char *text = figure_of(arena, &measurement->value, number);
    if (measurement->node->kind != NODE_LIST || !strchr(text, '.') || !g_str_has_suffix(text, "0"))
        return text;
    int least = measurement->value.decimals;
    NODE_EACH_ITEM (item, measurement->node) {
        Number typed;
        if (!node_text(item) || !number_scan(&typed, node_text(item)))
            continue;
        if (typed.value == number)
            return unpadded(arena, text, typed.decimals);
        least = MIN(least, typed.decimals);
    }
    return unpadded(arena, text, least);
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
    if (value->form == VALUE_SET_ASIDE)
        return "set aside";
    if (value->total && value->full_score != 0)
        return arena_printf(arena, "%s (%zu/%zu)", figure_of(arena, value, value->centre),
                            value->right, value->total);
    if (value->total)
        return arena_printf(arena, "%s (mean of %zu)", figure_of(arena, value, value->centre),
                            value->total);
    if (value->form == VALUE_TEXT || value->is_change ||
        (value->text && number_parse(NULL, value->text)))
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
    return figure_with_unit(arena, rule->rule->metric, figure_fixed(arena, needed, decimals));
}

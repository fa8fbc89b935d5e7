/* How figures are printed. */
#include "report/wording/wording.h"

#include "base/number.h"

#include "study/unit.h"

#include <math.h>
#include <string.h>

enum { GAIN_DECIMALS = 2, MOST_NEIGHBOURS = 50 /* that are looked at for their form */ };

/* Significant digits. A figure in a file that has few may have been typed there, and keeps them. */
enum { MEASURED_DIGITS = 4, MOST_KEPT_DIGITS = 5 };

int figure_decimals_apart(double a, double b, int decimals) {
    bool same = fabs(a - b) <= ROUNDING_SLACK * fmax(fabs(a), fabs(b));
    return same ? decimals : number_decimals_apart(a, b, decimals);
}

const char *figure_fixed(Arena *arena, double number, int decimals) {
    return arena_strdup(arena, number_fixed(number, decimals).text);
}

const char *figure_signed(Arena *arena, double number, int decimals) {
    const char *sign = number < 0 ? "\u2212" : number > 0 ? "+" : "";
    return arena_concat(arena, sign, number_fixed(fabs(number), decimals).text, NULL);
}

const char *figure_range(Arena *arena, const char *low, const char *high) {
    return strcmp(low, high) == 0 ? low : arena_concat(arena, low, " to ", high, NULL);
}

/* "a–b", or one of them when they are the same. */
static const char *figure_span(Arena *arena, const char *low, const char *high) {
    Number first, last;
    if (strcmp(low, high) == 0 || !g_ascii_isdigit(*low) || !g_ascii_isdigit(*high) ||
        !number_scan(&first, low) || !number_scan(&last, high) ||
        strcmp(low + first.length, high + last.length) != 0)
        return figure_range(arena, low, high);
    /* The lower of two gains is the greater growth in size. */
    if (first.value > last.value)
        return arena_printf(arena, "%.*s\u2013%s", (int)last.length, high, low);
    return arena_printf(arena, "%.*s\u2013%s", (int)first.length, low, high);
}

Extent extent_of(double number, const char *text) {
    return (Extent){number, number, text, text, NULL};
}

void extent_add(Extent *extent, Extent more) {
    extent->words = extent->words ? extent->words : more.words;
    if (more.low_text && (!extent->low_text || more.low < extent->low)) {
        extent->low = more.low;
        extent->low_text = more.low_text;
    }
    if (more.high_text && (!extent->high_text || more.high > extent->high)) {
        extent->high = more.high;
        extent->high_text = more.high_text;
    }
}

const char *extent_text(Arena *arena, Extent extent) {
    if (extent.words || !extent.low_text)
        return extent.words;
    return figure_span(arena, extent.low_text, extent.high_text);
}

static const char *gain_digits(Arena *arena, double gain, double bound) {
    int decimals = gain < 0.1 ? number_decimals_for(gain, 2) : GAIN_DECIMALS;
    return figure_fixed(arena, gain, figure_decimals_apart(gain, bound, decimals));
}

const char *figure_gain(Arena *arena, double gain, double bound) {
    return arena_concat(arena, gain_digits(arena, gain, bound), "x", NULL);
}

static double percent_saved(double gain) {
    return 100 - 100 / gain;
}

static const char *saving(Arena *arena, double gain, double bound) {
    double saved = percent_saved(gain);
    int decimals = figure_decimals_apart(saved, 100, fabs(saved) < 1 && saved != 0);
    if (fabs(saved - percent_saved(bound)) < 1 && fabs(saved - round(saved)) >= 0.05)
        decimals = MAX(decimals, 1);
    decimals = figure_decimals_apart(saved, percent_saved(bound), decimals);
    return arena_concat(arena, number_fixed(fabs(saved), decimals).text,
                        gain < 1 ? "% more" : "% less", NULL);
}

bool figure_is_saving(const Metric *metric) {
    return metric->better == BETTER_LOWER && metric->is_size;
}

const char *figure_gain_in(Arena *arena, const Metric *metric, double gain, double bound) {
    return (figure_is_saving(metric) ? saving : figure_gain)(arena, gain, bound);
}

/* Whether its centre is a figure in its own right, and not just the middle of a range. */
static bool has_own_centre(const Value *value) {
    return value->form == VALUE_SAMPLES || value->form == VALUE_MARGIN;
}

bool figure_has_interval(const CellResult *cell) {
    const Measurement *const sides[] = {cell->own, cell->other};
    bool is_estimate = false;
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        if (sides[i] && sides[i]->value.form == VALUE_RANGE)
            return false;
        is_estimate |= sides[i] && !sides[i]->value.of_checks &&
                       (has_own_centre(&sides[i]->value) || sides[i]->value.total);
    }
    return is_estimate && cell->low < cell->high;
}

static Extent gain_end(Arena *arena, const CellResult *gain, double end) {
    const Metric *metric = gain->own->metric;
    const char *text = figure_gain_in(arena, metric, end, gain->bound);
    if (!gain->may_be_lower && !gain->may_be_higher)
        return extent_of(end, text);
    bool may_equal = gain->own->value.may_equal || (gain->other && gain->other->value.may_equal);
    bool is_below = gain->may_be_lower != (figure_is_saving(metric) && end < 1);
    return extent_of(end,
                     arena_concat(arena, is_below ? "<" : ">", may_equal ? "=" : "", text, NULL));
}

Extent figure_gains(Arena *arena, const CellResult *gain) {
    if (isnan(gain->value))
        return (Extent){.words = gain->reason == REASON_NON_FINITE ? NOT_FINITE : NULL};
    /* Bounds that pull both ways leave a gain free to be anything. */
    if (gain->may_be_lower && gain->may_be_higher)
        return (Extent){.words = "not known"};
    if (gain->low == gain->high || figure_has_interval(gain))
        return gain_end(arena, gain, gain->value);
    Extent ends = gain_end(arena, gain, gain->low);
    extent_add(&ends, gain_end(arena, gain, gain->high));
    return ends;
}

const char *figure_gain_interval(Arena *arena, const CellResult *gain) {
    if (!figure_has_interval(gain))
        return NULL;
    const Metric *metric = gain->own->metric;
    return figure_range(arena, figure_gain_in(arena, metric, gain->low, gain->bound),
                        figure_gain_in(arena, metric, gain->high, gain->bound));
}

const char *figure_with_interval(Arena *arena, const char *figure, const char *interval) {
    return figure && interval && strcmp(figure, interval) != 0
               ? arena_concat(arena, figure, " (", interval, ")", NULL)
               : figure;
}

const char *figure_rule_gains(Arena *arena, const RuleResult *rule) {
    Extent ends = {0};
    EACH (cell, rule->cells)
        if (cell->gated)
            extent_add(&ends, figure_gains(arena, cell));
    return extent_text(arena, ends);
}

GainKind figure_gain_kind(const Metric *metric) {
    if (!metric->unit || unit_is_time(metric->unit))
        return GAIN_IN_SPEED;
    if (metric->is_size)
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

const char *figure_gain_clause(Arena *arena, const Metric *metric, double least, const char *text,
                               const Variant *against) {
    static const char *const words[][2] = {{" is ", " than with "},
                                           {" improves ", " over "},
                                           {" gives ", " the speed of "},
                                           {" is only ", " as good as with "}};
    size_t form = figure_is_saving(metric)                    ? 0
                  : least >= 1                                ? 1
                  : figure_gain_kind(metric) == GAIN_IN_SPEED ? 2
                                                              : 3;
    return arena_concat(arena, metric->name.label, words[form][0], text, words[form][1],
                        reason_quoted(arena, against->name.label), NULL);
}

const char *figure_min(Arena *arena, const Thresholds *thresholds) {
    const Threshold *min = &thresholds->min;
    return arena_concat(arena, number_fixed(min->amount, MAX(min->decimals, GAIN_DECIMALS)).text,
                        "x", NULL);
}

const char *figure_needed_gain(Arena *arena, const RuleResult *rule) {
    const Metric *metric = rule->rule->metric;
    double min = rule->thresholds->min.amount;
    return figure_is_saving(metric) ? figure_gain_in(arena, metric, min, min)
                                    : figure_min(arena, rule->thresholds);
}

const char *figure_limit(Arena *arena, const Threshold *limit) {
    if (limit->is_check)
        return limit->amount == 1 ? "pass" : "fail";
    return figure_fixed(arena, limit->amount, limit->decimals);
}

const char *figure_heading(Arena *arena, const char *label, const Metric *metric) {
    return metric->unit ? arena_concat(arena, label, " (", metric->unit, ")", NULL) : label;
}

const char *figure_column_title(Arena *arena, const char *label, const Metric *metric) {
    const char *arrow = metric->better == BETTER_HIGHER                       ? "\u00A0\u2191"
                        : metric->better == BETTER_LOWER && !metric->is_speed ? "\u00A0\u2193"
                                                                              : "";
    return arena_concat(arena, figure_heading(arena, label, metric), arrow, NULL);
}

const char *figure_change_title(const Metric *metric) {
    if (!metric->is_speed || figure_is_saving(metric))
        return "Change";
    return figure_gain_kind(metric) == GAIN_IN_SPEED ? "Speedup" : "Gain";
}

const char *figure_with_unit(Arena *arena, const Metric *metric, const char *figure) {
    /* Words and counts have no unit. */
    if (!figure || !metric->unit || !g_ascii_isdigit(figure[strlen(figure) - 1]) ||
        strstr(figure, " of "))
        return figure;
    return arena_concat(arena, figure, strcmp(metric->unit, "%") == 0 ? "" : " ", metric->unit,
                        NULL);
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

/* A number that a value holds (its centre, or an end), with the digits that it was written with. */
static const char *figure_of(Arena *arena, const Value *value, double number) {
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

/* A typed sample is not padded to the length of the others. */
static const char *figure_as_typed(Arena *arena, const Measurement *measurement, double number) {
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

bool figure_is_counted(const Measurement *measurement) {
    const Group *group = metric_group(measurement->metric, measurement->row->cell);
    if (!group || measurement->value.form != VALUE_COUNT)
        return false;
    Series first = {group->all.items, MIN(group->all.count, MOST_NEIGHBOURS)};
    EACH (item, first)
        if ((*item)->value.form != VALUE_COUNT || (*item)->value.file)
            return false;
    return true;
}

const char *figure_beside(Arena *arena, const Measurement *measurement, double number,
                          double bound) {
    const Measurement *own = figure_readable(arena, measurement);
    const Value *value = &own->value;
    if (figure_is_counted(own))
        return arena_printf(arena, "%.0f of %zu", number / value->full_score * (double)value->total,
                            value->total);
    int apart = figure_decimals_apart(number, bound, value->decimals);
    return is_exact(number, value->decimals) || apart == value->decimals
               ? figure_as_typed(arena, own, number)
               : figure_fixed(arena, number, apart);
}

Extent figure_ends(Arena *arena, const Measurement *own, double bound) {
    const Value *value = &own->value;
    if (value->form == VALUE_NON_FINITE || value->form == VALUE_TEXT)
        return (Extent){.words = figure_value(arena, own)};
    if (value->over || value->form == VALUE_SET_ASIDE)
        return (Extent){0};
    if (value->of_checks)
        return value->has_fail ? (Extent){.words = "fail"} : extent_of(1, "pass");
    if (value->form != VALUE_RANGE)
        return extent_of(value->centre, figure_beside(arena, own, value->centre, bound));
    return (Extent){value->low, value->high, figure_beside(arena, own, value->low, bound),
                    figure_beside(arena, own, value->high, bound), NULL};
}

Extent figure_series(Arena *arena, Series series, double bound) {
    Extent all = {0};
    EACH (own, series)
        extent_add(&all, figure_ends(arena, *own, bound));
    return all;
}

static const char *describe_samples(Arena *arena, const Measurement *own) {
    const Value *value = &own->value;
    if (value->of_checks) {
        size_t passed = 0;
        for (size_t i = 0; i < value->sample_count; i++)
            passed += value->samples[i] == 1;
        return arena_printf(arena, "%zu of %zu pass", passed, value->sample_count);
    }
    const char *centre = figure_as_typed(arena, own, value->centre);
    if (value->low == value->high)
        return arena_printf(arena, "%s (n\u00A0=\u00A0%zu)", centre, value->sample_count);
    return arena_printf(arena, "%s (%s to %s, n\u00A0=\u00A0%zu)", centre,
                        figure_as_typed(arena, own, value->low),
                        figure_as_typed(arena, own, value->high), value->sample_count);
}

/* As typed, but for its partner and the metric's own unit, and with proper signs. */
static const char *tidy(Arena *arena, const Measurement *measurement) {
    const Value *value = &measurement->value;
    const char *unit = measurement->metric->unit;
    const char *over = strstr(value->text, " over ");
    g_autoptr(GString) text = g_string_new_len(value->text, over ? over - value->text : -1);
    bool relative_margin = value->form == VALUE_MARGIN && g_str_has_suffix(text->str, "%");
    if (unit && !relative_margin && g_str_has_suffix(text->str, unit)) {
        g_autofree char *rest = g_strchomp(g_strndup(text->str, text->len - strlen(unit)));
        if (*rest && !rest[strspn(rest, "0123456789.eE+-<>= ")])
            g_string_assign(text, rest);
    }
    static const char *const spellings[][2] = {
        {"..", "\u2013"}, {"+/-", " \u00B1 "}, {"+-", " \u00B1 "}, {"  ", " "}};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_string_replace(text, spellings[i][0], spellings[i][1], 0);
    return arena_strdup(arena, text->str);
}

const char *figure_value(Arena *arena, const Measurement *measurement) {
    const Value *value = &measurement->value;
    if (value->form == VALUE_SAMPLES)
        return describe_samples(arena, measurement);
    if (value->form == VALUE_NON_FINITE)
        return NOT_FINITE;
    if (value->form == VALUE_SET_ASIDE)
        return "set aside";
    if (figure_is_counted(measurement))
        return arena_printf(arena, "%zu of %zu", value->right, value->total);
    if (value->total && value->full_score != 0)
        return arena_printf(arena, "%s (%zu of %zu)", figure_of(arena, value, value->centre),
                            value->right, value->total);
    if (value->total)
        return arena_printf(arena, "%s (mean of %zu)", figure_of(arena, value, value->centre),
                            value->total);
    if (value->form == VALUE_TEXT || (value->text && number_parse(NULL, value->text)))
        return value->text;
    if (value->form == VALUE_CHECK || !value->text)
        return figure_of(arena, value, value->centre);
    if (!value->over || value->is_change)
        return tidy(arena, measurement);
    if (value->form == VALUE_MARGIN)
        return arena_printf(arena, "%s \u00B1 %s", figure_of(arena, value, value->centre),
                            number_fixed(value->high - value->centre, value->decimals).text);
    return figure_span(arena, figure_of(arena, value, value->low),
                       figure_of(arena, value, value->high));
}

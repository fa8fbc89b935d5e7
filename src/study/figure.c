/* Parses a written figure into a value in its metric's unit. */
#include "study/figure.h"

#include "base/number.h"
#include "base/text.h"
#include "study/unit.h"

#include <math.h>
#include <string.h>

/* Products and ratios of two such numbers stay finite. */
#define LARGEST_FIGURE 1e150

typedef struct {
    Arena *arena;
    const char *text, *at;
    const char *unit; /* to convert to */
    FigureFault *fault;
} Parser;

typedef struct {
    Number number;
    const char *unit; /* as written, or NULL */
} Quantity;

static const char *const range_signs[] = {"..", NULL};
static const char *const margin_signs[] = {"\u00B1", "+-", "+/-", NULL};
static const char *const below_signs[] = {"<=", "<", "\u2264", NULL};
static const char *const above_signs[] = {">=", ">", "\u2265", NULL};
static const char *const equal_signs[] = {"<=", ">=", "\u2264", "\u2265", NULL};
static const char *const spaces[] = {" ", "\t", "\u00A0", "\u2009", "\u202F", NULL};

bool figure_is_dash(const char *text) {
    return text && (strcmp(text, "-") == 0 || strcmp(text, "\u2013") == 0 ||
                    strcmp(text, "\u2014") == 0 || strcmp(text, "\u2212") == 0);
}

bool figure_is_times_sign(const char *text) {
    return text && (g_ascii_strcasecmp(text, "x") == 0 || strcmp(text, "\u00D7") == 0);
}

static size_t sign_length(const char *at, const char *const *signs) {
    for (; *signs; signs++)
        if (*at == **signs && g_str_has_prefix(at, *signs))
            return strlen(*signs);
    return 0;
}

static void skip_spaces(Parser *parser) {
    for (size_t length = 0; *parser->at && (length = sign_length(parser->at, spaces));)
        parser->at += length;
}

static bool take(Parser *parser, const char *const *signs) {
    size_t length = *parser->at ? sign_length(parser->at, signs) : 0;
    parser->at += length;
    return length > 0;
}

static bool refuse(Parser *parser, Code code, const char *why, const char *help) {
    const char *message =
        arena_printf(parser->arena, "\"%s\" %s", text_excerpt(parser->arena, parser->text), why);
    *parser->fault = (FigureFault){code, message, help};
    return false;
}

static bool refuse_form(Parser *parser) {
    if (strchr(parser->text, ','))
        return refuse(parser, CODE_BAD_VALUE, "is not a number: the comma ends the value",
                      "use a decimal point and no thousands separator; put samples in [ ]");
    return refuse(parser, CODE_BAD_VALUE, "is not a value",
                  "write 0.433, 433 us, <0.001, 525..531, 0.433 +- 0.004, [0.431, 0.433], 1.04x, "
                  "35% less, 379/400, "
                  "pass, fail, nan, or - for not measured");
}

static bool starts_over(const char *at) {
    return g_ascii_strncasecmp(at, " over ", strlen(" over ")) == 0;
}

static bool take_quantity(Parser *parser, Quantity *quantity) {
    skip_spaces(parser);
    if (!number_scan(&quantity->number, parser->at))
        return refuse_form(parser);
    if (fabs(quantity->number.value) > LARGEST_FIGURE)
        return refuse(parser, CODE_BAD_VALUE, "is too large",
                      "write inf for a result that overflowed");
    parser->at += quantity->number.length;
    skip_spaces(parser);
    const char *start = parser->at, *end = start;
    while (*parser->at && !sign_length(parser->at, range_signs) &&
           !sign_length(parser->at, margin_signs) && !starts_over(parser->at))
        if (!take(parser, spaces))
            end = ++parser->at;
    quantity->unit =
        end > start ? arena_strndup(parser->arena, start, (size_t)(end - start)) : NULL;
    return true;
}

/* An x marks a gain, unless the metric itself is counted in x. */
static bool is_gain(const Parser *parser, const Figure *figure, const Quantity *quantity) {
    return figure_is_times_sign(quantity->unit) &&
           (figure->over || !figure_is_times_sign(parser->unit));
}

/* Turns the quantity into a number in the metric's unit, and notes how finely it was written. */
static bool convert(Parser *parser, Figure *figure, const Quantity *quantity, double *number) {
    double step = number_power_of_ten(-quantity->number.decimals);
    int decimals = quantity->number.decimals;
    *number = quantity->number.value;
    if (figure->is_gain != is_gain(parser, figure, quantity))
        return refuse_form(parser);
    if (quantity->unit && !figure_is_times_sign(quantity->unit)) {
        if (!unit_convert(number, quantity->unit, parser->unit)) {
            if (strchr("0123456789,.-_", *quantity->unit) || strchr(quantity->unit, ','))
                return refuse_form(parser);
            return refuse(
                parser, CODE_BAD_UNIT,
                parser->unit ? arena_printf(parser->arena, "does not convert to the metric's %s",
                                            text_excerpt(parser->arena, parser->unit))
                             : "has a unit, and its metric has none",
                "times convert to times, sizes to sizes, and rates to rates of the same thing; any "
                "other unit must be the metric's own");
        }
        unit_convert(&step, quantity->unit, parser->unit);
        decimals = step > 0 && isfinite(step) ? (int)ceil(-log10(step) - ROUNDING_SLACK) : decimals;
    }
    figure->value.rounding = isfinite(step) ? fmax(figure->value.rounding, step / 2) : 0;
    figure->value.decimals = MAX(figure->value.decimals, decimals);
    return true;
}

static bool read_range(Parser *parser, Figure *figure, Quantity first, Quantity second) {
    Value *value = &figure->value;
    if (!convert(parser, figure, &first, &value->low) ||
        !convert(parser, figure, &second, &value->high))
        return false;
    value->centre = (value->low + value->high) / 2;
    return value->low <= value->high ||
           refuse(parser, CODE_BAD_VALUE, "runs backwards", "write the smaller end first");
}

static bool read_margin(Parser *parser, Figure *figure, Quantity first, Quantity second,
                        bool relative) {
    Value *value = &figure->value;
    double margin = 0;
    if (!relative && !convert(parser, figure, &second, &margin))
        return false;
    value->rounding = 0;
    if (!convert(parser, figure, &first, &value->centre))
        return false;
    if (relative)
        margin = fabs(value->centre) * second.number.value / 100;
    value->low = value->centre - margin;
    value->high = value->centre + margin;
    return (second.number.value >= 0 && margin <= LARGEST_FIGURE) ||
           refuse(parser, CODE_BAD_VALUE, "has a margin that is negative or too large",
                  "write 0.433 +- 0.004, or 0.433 +- 1%");
}

static bool is_count(const Parser *parser, const Quantity *quantity) {
    const char *rest = quantity->unit;
    return rest && *rest == '/' && g_ascii_isdigit(rest[1 + strspn(rest + 1, " ")]) &&
           g_strcmp0(rest, parser->unit) != 0;
}

static bool read_count(Parser *parser, Value *value, Quantity quantity) {
    const char *rest = quantity.unit + 1;
    double right = quantity.number.value, total = 0;
    if (!number_parse(&total, rest + strspn(rest, " ")) || total != floor(total) || total < 1 ||
        total > 1e15 || right != floor(right) || right < 0 || right > total)
        return refuse(parser, CODE_BAD_VALUE, "is not a count",
                      "write two whole numbers, the smaller first: 379/400");
    value->form = VALUE_COUNT;
    value->right = (size_t)right;
    value->total = (size_t)total;
    value->full_score = g_strcmp0(parser->unit, "%") == 0 ? 100 : 1;
    value->centre = value->low = value->high = value->full_score * right / total;
    value->decimals = MAX(0, (int)ceil(log10(total / value->full_score) - ROUNDING_SLACK));
    return true;
}

/* -1 for "35% less", 1 for "12% more", and else 0. */
static int change_direction(const Parser *parser, const Quantity *quantity) {
    const char *unit = quantity->unit;
    if (!unit || *unit != '%' || g_strcmp0(unit, parser->unit) == 0)
        return 0;
    const char *word = unit + 1 + strspn(unit + 1, " ");
    return g_ascii_strcasecmp(word, "less") == 0 ? -1 : g_ascii_strcasecmp(word, "more") == 0;
}

/* Leaves the ratio of the figure to the other's, which is the gain only where higher is better. */
static bool read_change(Parser *parser, Figure *figure, int direction, Quantity first,
                        Quantity last) {
    Value *value = &figure->value;
    double from = 1 + direction * first.number.value / 100;
    double to = 1 + direction * last.number.value / 100;
    if (value->form == VALUE_MARGIN || first.number.value < 0 ||
        first.number.value > last.number.value || to <= 0 || (first.unit && *first.unit != '%'))
        return refuse(parser, CODE_BAD_VALUE, "is not a change that a figure can have",
                      "write 35% less, 12% more or 30..35% less; less is under 100%");
    figure->is_gain = value->is_change = true;
    value->is_below = value->form == VALUE_BOUND && value->is_below == (direction > 0);
    value->low = fmin(from, to);
    value->high = fmax(from, to);
    value->centre = (from + to) / 2;
    value->decimals = MAX(first.number.decimals, last.number.decimals) + 2;
    value->rounding = number_power_of_ten(-value->decimals) / 2;
    return true;
}

bool figure_read_non_finite(double *value, const char *text) {
    const char *word = text + (*text == '-' || *text == '+');
    word += *word == '.';
    bool is_nan = word_is_among(word, strlen(word), " nan nan(ind) ");
    *value = is_nan ? NAN : *text == '-' ? -INFINITY : INFINITY;
    return is_nan || word_is_among(word, strlen(word), " inf infinity ");
}

static bool read_word(Value *value, const char *text) {
    bool passed = g_ascii_strcasecmp(text, "pass") == 0;
    if (passed || g_ascii_strcasecmp(text, "fail") == 0) {
        value->form = VALUE_CHECK;
        value->of_checks = true;
        value->has_fail = !passed;
        value->centre = value->low = value->high = passed;
        return true;
    }
    value->form = VALUE_NON_FINITE;
    value->centre = value->low = value->high = NAN;
    return figure_read_non_finite(&(double){0}, text);
}

bool figure_parse(Arena *arena, Figure *figure, const char *text, const char *unit,
                  FigureFault *fault) {
    Parser parser = {arena, text, text, unit, fault};
    Value *value = &figure->value;
    *figure = (Figure){.value.text = text};
    skip_spaces(&parser);
    if (!g_ascii_isdigit(*parser.at) && read_word(value, parser.at))
        return true;

    Number plain;
    if (number_scan(&plain, text) && !text[plain.length] && fabs(plain.value) <= LARGEST_FIGURE) {
        bool converted = convert(&parser, figure, &(Quantity){plain, NULL}, &value->centre);
        value->form = VALUE_NUMBER;
        value->low = value->high = value->centre;
        return converted;
    }
    Quantity first = {0}, second = {0};
    value->may_equal = sign_length(parser.at, equal_signs) > 0;
    value->is_below = take(&parser, below_signs);
    value->form = value->is_below || take(&parser, above_signs) ? VALUE_BOUND : VALUE_NUMBER;
    if (!take_quantity(&parser, &first))
        return false;
    if (value->form == VALUE_NUMBER && take(&parser, range_signs))
        value->form = VALUE_RANGE;
    else if (value->form == VALUE_NUMBER && take(&parser, margin_signs))
        value->form = VALUE_MARGIN;
    /* "1...5" could end in 5 or in .5. */
    if (value->form == VALUE_RANGE && *parser.at == '.')
        return refuse_form(&parser);
    if ((value->form == VALUE_RANGE || value->form == VALUE_MARGIN) &&
        !take_quantity(&parser, &second))
        return false;
    if (*parser.at && !starts_over(parser.at))
        return refuse_form(&parser);
    if (*parser.at)
        figure->over = g_strstrip(arena_strdup(arena, parser.at + strlen(" over ")));

    if (value->form == VALUE_NUMBER && !figure->over && is_count(&parser, &first))
        return read_count(&parser, value, first);
    int direction = change_direction(&parser, value->form == VALUE_RANGE ? &second : &first);
    if (direction)
        return read_change(&parser, figure, direction, first,
                           value->form == VALUE_RANGE ? second : first);

    /* One written unit serves both numbers. */
    bool relative = value->form == VALUE_MARGIN && g_strcmp0(second.unit, "%") == 0;
    first.unit = first.unit || relative ? first.unit : second.unit;
    second.unit = second.unit ? second.unit : first.unit;
    figure->is_gain = is_gain(&parser, figure, &first);
    if (figure->over && !figure->is_gain)
        return refuse_form(&parser);
    if (value->form == VALUE_RANGE)
        return read_range(&parser, figure, first, second);
    if (value->form == VALUE_MARGIN)
        return read_margin(&parser, figure, first, second, relative);
    bool converted = convert(&parser, figure, &first, &value->centre);
    value->low = value->high = value->centre;
    return converted;
}

void figure_report(const FigureFault *fault, Span span, Findings *findings) {
    findings_add(findings, fault->code, span, "%s", fault->message);
    findings_help(findings, "%s", fault->help);
}

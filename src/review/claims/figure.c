/* One figure of prose: its spelling, and the ratios that it may mean. */
#include "review/private.h"

#include "base/number.h"

#define TIMES "\u00D7"

static const char *const comparatives[] = {NULL, "faster", "slower", "smaller", "larger"};

static const char *skip_space(const char *at) {
    static const char *const wide[] = {"\u00A0", "\u2009", "\u202F"};
    for (size_t i = 0; *at & 0x80 && i < G_N_ELEMENTS(wide); i++)
        if (g_str_has_prefix(at, wide[i]))
            return at + strlen(wide[i]);
    return at + (*at == ' ' || *at == '\n');
}

static size_t times_length(const char *at) {
    if (*at == 'x' || *at == 'X')
        return !g_ascii_isalnum(at[1]);
    return strncmp(at, TIMES, strlen(TIMES)) == 0 ? strlen(TIMES) : 0;
}

static size_t percent_length(const char *at) {
    if (*at == '%')
        return 1;
    return g_ascii_strncasecmp(at, "percent", strlen("percent")) == 0 ? strlen("percent") : 0;
}

bool prose_may_claim(const char *prose) {
    bool has_percent = false;
    for (const char *at = prose; *at; at++) {
        if (!g_ascii_isdigit(*at))
            continue;
        bool has_point = at > prose && at[-1] == '.';
        while (g_ascii_isdigit(at[1]))
            at++;
        const char *sign = skip_space(at + 1);
        if (has_point && times_length(sign))
            return true;
        has_percent |= percent_length(sign) > 0;
    }
    for (size_t i = COMPARATIVE_FASTER; has_percent && i < G_N_ELEMENTS(comparatives); i++)
        if (strcasestr(prose, comparatives[i]))
            return true;
    return false;
}

/* Returns the end of the number, or NULL when there is none. */
static const char *read_number(StatedFigure *figure, const char *text) {
    size_t whole = strspn(text, "0123456789");
    size_t decimals = text[whole] == '.' ? strspn(text + whole + 1, "0123456789") : 0;
    Number number;
    if (whole == 0 || !number_scan(&number, text) || !isfinite(number.value))
        return NULL;
    size_t length = whole + (decimals ? decimals + 1 : 0);
    *figure = (StatedFigure){text, length, number.value, .decimals = number.decimals};
    return text + length;
}

static Comparative read_comparative(const char **at) {
    const char *rest = skip_space(*at);
    ProseToken word = token_next(&rest);
    for (Comparative known = COMPARATIVE_FASTER; known <= COMPARATIVE_LARGER; known++)
        if (word.length == strlen(comparatives[known]) &&
            memcmp(word.text, comparatives[known], word.length) == 0) {
            *at = word.text + word.length;
            return known;
        }
    return COMPARATIVE_NONE;
}

/* "1.5 x 2.5" and "0.9 x amax" are products, and not ratios. */
static bool is_product(const char *sign, const char *after) {
    if (g_ascii_isdigit(*after))
        return true;
    ProseToken next = token_next(&after);
    return !g_ascii_isdigit(sign[-1]) && next.kind == TOKEN_WORD &&
           !token_is(next, " faster slower smaller larger speedup the its that as of on in at for "
                           "to over with and or ");
}

/* Moves `*at` past an x or a %, and returns whether there was one. */
static bool read_sign(StatedFigure *figure, const char **at) {
    const char *sign = skip_space(*at);
    size_t times = times_length(sign), percent = percent_length(sign);
    if (percent == 0 && (times == 0 || is_product(sign, sign + times)))
        return false;
    figure->is_percent = percent > 0;
    *at = sign + times + percent;
    figure->width = (size_t)(*at - figure->text);
    return true;
}

static bool read_whole(StatedFigure *figure, const char *text) {
    const char *at = read_number(figure, text);
    if (!at || !read_sign(figure, &at))
        return false;
    figure->comparative = read_comparative(&at);
    if (figure->is_percent)
        figure->width = (size_t)(at - text);
    return figure->is_percent ? figure->comparative != COMPARATIVE_NONE : figure->decimals > 0;
}

/* The start of a range's second figure, or NULL. */
static const char *skip_connector(const char *at) {
    static const char *const connectors[] = {"to", "-", "\u2013", ".."};
    at = skip_space(at);
    for (size_t i = 0; i < G_N_ELEMENTS(connectors); i++)
        if (g_str_has_prefix(at, connectors[i]))
            return skip_space(at + strlen(connectors[i]));
    return NULL;
}

/* In "1.13 to 1.15x" and "5-8% faster" the first figure borrows from the second. */
static bool read_range(StatedFigure figures[2], const char *text) {
    StatedFigure *first = &figures[0], *second = &figures[1];
    const char *at = read_number(first, text);
    bool has_sign = at && read_sign(first, &at);
    if (!at || !(at = skip_connector(at)) || !read_whole(second, at))
        return false;
    /* A bare number that is no lower end is something else: "batch 32 - 8% faster". */
    if (has_sign ? first->is_percent != second->is_percent
                 : first->number >= second->number || strncmp(text + first->width, " - ", 3) == 0)
        return false;
    first->is_percent = second->is_percent;
    first->comparative = second->comparative;
    return first->is_percent || first->decimals > 0;
}

size_t claim_read_figures(StatedFigure figures[2], const char *text) {
    return read_range(figures, text) ? 2 : read_whole(figures, text);
}

static Range invert(Range range) {
    return (Range){1 / range.high, range.low > 0 ? 1 / range.low : INFINITY};
}

/* "About 50%" may be rounded to tens. */
static double half_step(const StatedFigure *figure, Hedge hedge) {
    if (hedge == HEDGE_ABOUT && figure->is_percent && figure->decimals == 0)
        return fmod(figure->number, 10) == 0 ? 5 : fmod(figure->number, 5) == 0 ? 2.5 : 1;
    return pow(10, -figure->decimals) / 2;
}

/* "8% faster" is 1.08 times the speed to some, and 0.92 times the time to others. */
void claim_interpret(Claim *claim, Hedge hedge) {
    const StatedFigure *figure = &claim->figure;
    double slack = half_step(figure, hedge);
    Range said = {hedge == HEDGE_AT_MOST ? 0 : figure->number - slack,
                  hedge == HEDGE_AT_LEAST ? INFINITY : figure->number + slack};
    if (!figure->is_percent) {
        claim->readings[claim->reading_count++] = figure->number < 1 ? invert(said) : said;
        return;
    }
    if (figure->comparative != COMPARATIVE_SMALLER)
        claim->readings[claim->reading_count++] = (Range){1 + said.low / 100, 1 + said.high / 100};
    if (figure->comparative != COMPARATIVE_LARGER && said.low < 100)
        claim->readings[claim->reading_count++] =
            invert((Range){1 - said.high / 100, 1 - said.low / 100});
}

static const char *in_its_words(Arena *arena, const StatedFigure *figure, double number) {
    return arena_concat(arena, number_fixed(number, figure->decimals).text,
                        figure->is_percent ? "% " : "x",
                        figure->is_percent ? comparatives[figure->comparative] : "", NULL);
}

const char *claim_quote(Arena *arena, const Claim *claim) {
    return in_its_words(arena, &claim->figure, claim->figure.number);
}

const char *claim_restate(Arena *arena, const Claim *claim, double ratio) {
    StatedFigure figure = claim->figure;
    if (!figure.is_percent)
        return in_its_words(arena, &figure, figure.number < 1 ? 1 / ratio : ratio);
    bool shrinks = figure.comparative == COMPARATIVE_SMALLER;
    return in_its_words(arena, &figure, 100 * (shrinks ? 1 - 1 / ratio : ratio - 1));
}

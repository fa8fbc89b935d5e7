/* Finds the thousands and the decimal mark of a number, and what a file shows of them. */
#include "document/csv/number.h"

#include <string.h>

#define DIGITS "0123456789"

static const char MARKS[] = {[MARK_POINT] = '.', [MARK_COMMA] = ','};

/* The length of the separator at `at` if exactly three digits follow it, else 0. */
static size_t group_separator(const char *at) {
    static const char *const separators[] = {",", ".", " ", "'", "\u00A0", "\u202F", "\u2019"};
    for (size_t i = 0; *at && i < G_N_ELEMENTS(separators); i++) {
        size_t length = *at == *separators[i] ? strlen(separators[i]) : 0;
        if (length && strncmp(at, separators[i], length) == 0 && strspn(at + length, DIGITS) == 3)
            return length;
    }
    return 0;
}

static bool opens_fraction(const char *at) {
    return (*at == '.' || *at == ',') && g_ascii_isdigit(at[1]);
}

/* Appends the digits before the decimal mark, and returns what follows them. `*unsure` is set if
 * that mark could also separate thousands. */
static const char *append_whole_part(GString *out, const char *start, bool *unsure) {
    const char *at = start + strspn(start, DIGITS), *first = at;
    g_string_append_len(out, start, at - start);
    size_t length = at - start <= 3 && *start != '0' ? group_separator(at) : 0;
    if (length && opens_fraction(at) && !opens_fraction(at + 4)) {
        *unsure = g_ascii_tolower(at[4]) != 'e';
        return at;
    }
    for (; length && *at == *first && group_separator(at) == length; at += length + 3)
        g_string_append_len(out, at + length, 3);
    return at;
}

static const char *append_number(GString *out, const char *start, Span span, NumberHabits *habits) {
    bool unsure = false;
    const char *at = append_whole_part(out, start, &unsure);
    if (!opens_fraction(at)) {
        habits->whole = true;
        return at;
    }
    DecimalMark mark = *at == ',' ? MARK_COMMA : MARK_POINT;
    if (!unsure)
        habits->sure[mark] = true;
    else if (!habits->unsure[mark].source)
        habits->unsure[mark] = span;
    size_t digits = strspn(at + 1, DIGITS);
    g_string_append_len(g_string_append_c(out, '.'), at + 1, (gssize)digits);
    return at + 1 + digits;
}

void csv_number_normalise(GString *out, const char *text, Span span, NumberHabits *habits) {
    for (const char *at = text; *at;) {
        /* The digits of "fp8", "1e3" and ".5" start no number. */
        bool inside = at > text && (g_ascii_isalnum(at[-1]) ||
                                    (at[-1] == '.' && (at == text + 1 || at[-2] != '.')));
        if (g_ascii_isdigit(*at) && !inside)
            at = append_number(out, at, span, habits);
        else
            g_string_append_c(out, *at++);
    }
}

/* Semicolons come from locales with a decimal comma, and so a point there needs proof as well.
 * A column in which every number has the mark needs none: its numbers cannot be out of step. */
static bool is_decimal(DecimalMark mark, const NumberHabits *column, const NumberHabits *file,
                       char delimiter) {
    DecimalMark other = mark == MARK_COMMA ? MARK_POINT : MARK_COMMA;
    if (file->sure[other] || (mark == MARK_COMMA && file->unsure[other].source))
        return false;
    return file->sure[mark] || (delimiter == ';' ? !column->whole : mark == MARK_POINT);
}

bool csv_number_settle(const NumberHabits *columns, size_t count, char delimiter,
                       Findings *findings) {
    NumberHabits file = {0};
    for (size_t i = 0; i < count; i++)
        for (DecimalMark mark = 0; mark < MARK_KINDS; mark++) {
            file.sure[mark] |= columns[i].sure[mark];
            if (columns[i].unsure[mark].source)
                file.unsure[mark] = columns[i].unsure[mark];
        }
    size_t before = findings->count;
    for (size_t i = 0; i < count; i++)
        for (DecimalMark mark = 0; mark < MARK_KINDS; mark++) {
            if (!columns[i].unsure[mark].source || is_decimal(mark, &columns[i], &file, delimiter))
                continue;
            findings_add(findings, CODE_BAD_VALUE, columns[i].unsure[mark],
                         "this number is ambiguous: its \"%c\" may be a decimal mark or a "
                         "thousands separator",
                         MARKS[mark]);
            findings_help(findings, "save the numbers without thousands separators, and with one "
                                    "kind of decimal mark; a fourth decimal settles it too");
        }
    return findings->count == before;
}

/* Reads and prints decimal numbers. */
#include "base/number.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MINUS_SIGN "\xE2\x88\x92"

enum { LONGEST_FRACTION = 7, EXACT_DIGITS = 15, MOST_DIGITS = 17, LARGEST_EXPONENT = 400 };

static const char *skip_digits(const char *at) {
    while (g_ascii_isdigit(*at))
        at++;
    return at;
}

static const char *skip_sign(const char *text) {
    if (*text == '-' || *text == '+')
        return text + 1;
    return *text == *MINUS_SIGN && g_str_has_prefix(text, MINUS_SIGN) ? text + 3 : text;
}

/* Where an unsigned number ends, or NULL if there is none. */
static const char *skip_magnitude(const char *start, int *decimals) {
    const char *at = skip_digits(start);
    bool has_digits = at > start;
    long places = 0;
    if (at[0] == '.' && at[1] != '.') {
        const char *fraction = at + 1;
        at = skip_digits(fraction);
        places = at - fraction;
    }
    if (!has_digits && places == 0)
        return NULL;
    if (*at == 'e' || *at == 'E') {
        const char *digits = at + 1 + (at[1] == '-' || at[1] == '+');
        if (g_ascii_isdigit(*digits)) {
            long exponent = strtol(at + 1, NULL, 10);
            places -= CLAMP(exponent, -LARGEST_EXPONENT, LARGEST_EXPONENT);
            at = skip_digits(digits);
        }
    }
    *decimals = (int)MIN(places, LARGEST_EXPONENT);
    return at;
}

double number_power_of_ten(int exponent) {
    static const double exact[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    if (exponent < -EXACT_DIGITS || exponent > EXACT_DIGITS)
        return pow(10, exponent);
    return exponent < 0 ? 1 / exact[-exponent] : exact[exponent];
}

/* Up to 15 digits are a whole double, and so is their power of ten: one division then rounds as
 * strtod would, in a tenth of its time. strtod would also read on in "0x10". */
static double read_magnitude(const char *start, const char *end, int decimals) {
    double digits = 0;
    for (const char *at = start; at < end; at++) {
        if (end - start > EXACT_DIGITS || *at == 'e' || *at == 'E')
            return g_ascii_strtod(start, NULL);
        digits = *at == '.' ? digits : digits * 10 + (*at - '0');
    }
    return digits / number_power_of_ten(decimals);
}

bool number_scan(Number *number, const char *text) {
    const char *start = skip_sign(text);
    const char *end = skip_magnitude(start, &number->decimals);
    if (!end)
        return false;
    double magnitude = read_magnitude(start, end, number->decimals);
    number->value = start > text && *text != '+' ? -magnitude : magnitude;
    number->length = (size_t)(end - text);
    return true;
}

bool number_parse(double *value, const char *text) {
    Number number = {0};
    const char *end = skip_magnitude(skip_sign(text), &number.decimals);
    if (!end || *end)
        return false;
    if (value && number_scan(&number, text))
        *value = number.value;
    return true;
}

static NumberText format_number(double value, int precision, char conversion) {
    NumberText number;
    char format[] = {'%',        '.', (char)('0' + precision / 10), (char)('0' + precision % 10),
                     conversion, 0};
    g_ascii_formatd(number.text, sizeof number.text, format, isnan(value) ? NAN : value);
    if (number.text[0] == '-' && !number.text[strspn(number.text, "-0.")])
        memmove(number.text, number.text + 1, sizeof number.text - 1);
    return number;
}

NumberText number_exact(double value) {
    for (int digits = 15;; digits++) {
        NumberText number = format_number(value, digits, 'g');
        if (digits == MOST_DIGITS || g_ascii_strtod(number.text, NULL) == value)
            return number;
    }
}

static int leading_place(double value) {
    return value == 0 || !isfinite(value) ? 0 : (int)floor(log10(fabs(value)));
}

/* What printf gives, in a tenth of its time, for the usual figure that is not near a tie. */
static bool format_plainly(NumberText *number, double value, int decimals) {
    double scaled = fabs(value) * number_power_of_ten(decimals);
    if (decimals < 0 || decimals > LONGEST_FRACTION || !(scaled < 1e9))
        return false;
    long units = (long)scaled;
    double fraction = scaled - (double)units;
    if (fabs(fraction - 0.5) < 1e-6)
        return false;
    units += fraction > 0.5;
    bool negative = value < 0 && units > 0;
    char *end = number->text + sizeof number->text - 1, *at = end;
    *end = '\0';
    for (int place = 0; units > 0 || place <= decimals; place++, units /= 10) {
        if (place == decimals && place > 0)
            *--at = '.';
        *--at = (char)('0' + units % 10);
    }
    if (negative)
        *--at = '-';
    memmove(number->text, at, (size_t)(end - at) + 1);
    return true;
}

NumberText number_fixed(double value, int decimals) {
    NumberText plain;
    if (format_plainly(&plain, value, decimals))
        return plain;
    int place = leading_place(value);
    if (place >= 15)
        return number_exact(value);
    decimals = CLAMP(decimals, 0, value == 0 ? LONGEST_FRACTION : MOST_DIGITS - 1 - place);
    if (decimals > LONGEST_FRACTION && place < -4 && decimals + place >= 0)
        return format_number(value, decimals + place, 'e');
    return format_number(value, decimals + place < 0 ? MIN(decimals, LONGEST_FRACTION) : decimals,
                         'f');
}

int number_decimals_for(double value, int significant) {
    return MAX(0, significant - 1 - leading_place(value));
}

int number_decimals_apart(double a, double b, int decimals) {
    if (a == b || !isfinite(a) || !isfinite(b))
        return decimals;
    int most = number_decimals_for(fmax(fabs(a), fabs(b)), MOST_DIGITS);
    /* Numbers further apart than one unit of the last place cannot round to the same text. */
    while (decimals < most && fabs(a - b) < 1.01 * number_power_of_ten(-decimals) &&
           g_ascii_strtod(number_fixed(a, decimals).text, NULL) ==
               g_ascii_strtod(number_fixed(b, decimals).text, NULL))
        decimals++;
    return decimals;
}

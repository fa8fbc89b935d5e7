/* The one reader and the one formatter of decimal numbers. Neither depends on the locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* -1, 0 or 1, for sorting. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef struct {
    double value;  /* infinite when the text overflows */
    size_t length; /* of the text, in bytes */
    int decimals;  /* the place of the last digit: 3 for 1.000, 0 for 575, 8 for 6e-8, -3 for 1e3 */
} Number;

/* Reads a decimal number at the start of `text`: sign (also U+2212), digits, fraction, exponent.
 * In "5..7" the number is 5. */
bool number_scan(Number *number, const char *text);

/* Whether all of `text` is such a number. `value` may be NULL. */
bool number_parse(double *value, const char *text);

double number_power_of_ten(int exponent);

/* Returned by value, so that `number_fixed(x, 2).text` can be an argument. */
typedef struct {
    char text[32];
} NumberText;

/* The shortest text that reads back as the same double. */
NumberText number_exact(double value);

/* With that many decimals, or with an exponent where that would be too long. Zero has no sign. */
NumberText number_fixed(double value, int decimals);

/* How many decimals (0 or more) show that many significant digits. */
int number_decimals_for(double value, int significant);

/* The fewest decimals, from `decimals` up, with which the two numbers print differently. */
int number_decimals_apart(double a, double b, int decimals);

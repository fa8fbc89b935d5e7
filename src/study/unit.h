/* The one table of units, for typed values, files and the gate. Each has several spellings. */
#pragma once

#include <stdbool.h>

/* A number is converted as `number * times / over`. A thousandth is not a double, so one of them
 * is 1: 433 us is then the 0.433 ms that one would type. Both are 0 if there is no conversion. */
typedef struct {
    double times, over;
} UnitScale;

/* An unknown unit converts only to itself. NULL is no unit, and does too. */
UnitScale unit_scale(const char *from, const char *to);

/* False, with `*value` as it was, when they do not convert. */
bool unit_convert(double *value, const char *from, const char *to);

bool unit_is_size(const char *unit);
bool unit_is_time(const char *unit);
bool unit_is_rate(const char *unit);

/* Whether it is a time or a size, also one for each token or image. */
bool unit_is_cost(const char *name);

/* For a rate of things, such as "tok/min", the same of anything: "/min". Else NULL. */
const char *unit_period(const char *name);

/* Whether it is a rate of something that the table lacks, such as "clips/s". */
bool unit_counts_unknown(const char *name);

/* These two give a unit in its usual spelling ("ms", "MiB", "tok/s", "req/s", "%"), or NULL. */

/* The one that stands at `text`, just after a number, and past any "± 0.1". */
const char *unit_after_number(const char *text);

/* The one in a name such as "Med (ns)", "ttft_ms" or "t/s". */
const char *unit_in_name(const char *text);

/* What follows the "± 0.1" at `text`, or `text` if there is none. */
const char *unit_past_margin(const char *text);

/* Units of time and of size. */
#pragma once

#include <stdbool.h>

/* Converts between two units of time or two of size; any other unit must equal the other. NULL is
 * no unit, and equals only itself. False, with `*value` as it was, when they do not convert. */
bool unit_convert(double *value, const char *from, const char *to);

bool unit_is_size(const char *unit);
bool unit_is_time(const char *unit);

/* Number formats, under all the names that people give them. */
#pragma once

#include <stdbool.h>

/* Letter case is free, a space or "_" is a "-", and float8_e4m3fn is fp8-e4m3. `format` may be
 * NULL, which nothing matches. */
bool format_matches(const char *pattern, const char *format);

/* Whether the name is that of a format, such as fp8, NVFP4 or Q4_K_M. */
bool format_is_known(const char *name);

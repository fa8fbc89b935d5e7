/* Colour on a terminal. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define COLOUR_BOLD "\x1B[1m"
#define COLOUR_RED "\x1B[1;31m"
#define COLOUR_GREEN "\x1B[1;32m"
#define COLOUR_YELLOW "\x1B[1;33m"
#define COLOUR_CYAN "\x1B[1;36m"

static inline void append_coloured(GString *out, bool enabled, const char *colour,
                                   const char *text) {
    if (enabled)
        g_string_append_printf(out, "%s%s\x1B[0m", colour, text);
    else
        g_string_append(out, text);
}

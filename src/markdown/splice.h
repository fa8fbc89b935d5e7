/* Puts generated sections between a README's markers, and changes no other byte. */
#pragma once

#include "markdown/marker.h"

typedef struct {
    const char *id;
    const char *text; /* lines that end in LF */
    /* Set by splice_sections. */
    bool was_absent;
    size_t first_change; /* the line of the old file, from 1, where it differs; 0 if nowhere */
} Splice;

/* Appends the whole new file, with the old one's line ends. A section whose markers are absent goes
 * to the end, and a region without a section stays as it is. */
void splice_sections(GString *out, const Outline *outline, Regions regions, Splice *sections,
                     size_t count);

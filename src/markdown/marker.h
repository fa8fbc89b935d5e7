/* Finds and rewrites the regions between <!-- studygate:begin ID --> and <!-- studygate:end ID -->.
 */
#pragma once

#include "base/finding.h"
#include "markdown/outline.h"

typedef struct {
    const char *id;
    size_t begin, end; /* indexes of the markers' lines */
} Region;

typedef struct {
    Region *items; /* in order */
    size_t count;
} Regions;

/* False after a finding: a marker is malformed, lone, crossed or repeated, or the file ends inside
 * a fence or comment. */
bool marker_find_regions(const Outline *outline, Regions *regions, Findings *findings);

/* Whether a comment that is meant as a marker starts here, well formed or not. */
bool marker_starts(const char *text);

/* `word` is "begin" or "end". */
void marker_append(GString *out, const char *word, const char *id);

typedef struct {
    const char *id;
    const char *text; /* lines that end in LF */
    /* Set by splice_sections. */
    bool was_absent;
    bool only_restyled; /* it differs only in what a formatter changes, such as a table's padding */
    size_t first_change; /* the line of the old file, from 1, where it differs; 0 if nowhere */
} Splice;

/* Appends the whole new file, with the old one's line ends. No byte outside the sections' regions
 * changes. A section whose markers are absent goes to the end. */
void splice_sections(GString *out, const Outline *outline, Regions regions, Splice *sections,
                     size_t count);

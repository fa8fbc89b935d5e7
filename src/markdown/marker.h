/* The regions of a README between <!-- studygate:begin ID --> and <!-- studygate:end ID -->. */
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

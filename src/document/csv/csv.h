/* A CSV table into a tree with positions. */
#pragma once

#include "base/finding.h"
#include "base/text.h"
#include "document/node.h"

/* Keys by which a row from a table tells what is wrong with it. Their values are nulls. */
#define ROW_CUT_SHORT "x-cut-short"
#define ROW_EMPTY_CELLS "x-empty-cells" /* its text says how many */

typedef struct {
    const Words *keys;    /* what a header may hold */
    const char *required; /* the one that it must */
    const Words *figures; /* the metrics whose cells hold numbers, */
    const Words *texts;   /* and those that hold text */
    size_t *samples_left; /* how many items lists may still have; counted down */
} CsvShape;

/* A list with a map for each row. Cells are typed as YAML's plain scalars are, and empty ones are
 * left out, as are columns that start with "x-". Among figures, "[1.5, 1.6]" is a list and a
 * decimal comma becomes a point. A metric's cell may be a JSON map. NULL after a finding. */
const Node *csv_read(const Source *source, CsvShape shape, Findings *findings);

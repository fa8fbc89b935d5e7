/* The cells of one line of a table, as GitHub splits it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A stretch of text, from `start` up to `end`. */
typedef struct {
    const char *start, *end;
} Slice;

/* Without spaces and tabs at either end. */
Slice slice_trim(Slice slice);

static inline size_t slice_length(Slice slice) {
    return (size_t)(slice.end - slice.start);
}

/* How many times `character` stands at its start. */
size_t slice_run(Slice slice, char character);

/* The first place of `needle` in it, or NULL. */
const char *slice_find(Slice slice, const char *needle);

/* The row without its outer pipes, ready for row_next_cell. */
Slice row_cells(Slice row);

/* Takes the first cell, trimmed, off `cells`. False when none is left. */
bool row_next_cell(Slice *cells, Slice *cell);

size_t row_cell_count(Slice row);

/* Whether it is a row such as "| --- | --: |". */
bool row_is_delimiter(Slice row);

/* A table of plain text that keeps itself narrow: empty columns go, and columns that hold one
 * value throughout move to the caption. */
#pragma once

#include "base/text.h"

typedef enum {
    GRID_KEY,     /* text that says which row this is */
    GRID_FIGURE,  /* aligned right */
    GRID_FIXED,   /* the same, but it never moves to the caption */
    GRID_TEXT,    /* aligned left, and never moves */
    GRID_MARKDOWN /* the same, not escaped */
} GridKind;

typedef struct {
    const char *heading;
    GridKind kind;
    const char *prefix; /* before its value in a caption: "job " */
} GridColumn;

/* Starts as {.arena = arena}; all columns come before the first row. */
typedef struct {
    Arena *arena;
    LIST_OF(GridColumn) columns;
    LIST_OF(const char **) rows;
} Grid;

/* Returns its index. */
size_t grid_add_column(Grid *grid, const char *heading, GridKind kind, const char *prefix);

/* The cells of a new row, all NULL. */
const char **grid_add_row(Grid *grid);

/* Whether GitHub shows it without scrolling, and its source lines stay readable. */
bool grid_fits(const Grid *grid);

/* The Markdown, without a final newline. Adds what moved to the caption to `constants`. */
const char *grid_markdown(const Grid *grid, size_t most_rows, Words *constants);

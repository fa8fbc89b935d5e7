/* A table that GitHub can show without scrolling sideways. */
#pragma once

#include "markdown/table.h"

/* The first row is the header. Cells are Markdown, or NULL; a column without any is left out. */
typedef struct {
    Arena *arena;
    size_t columns;
    size_t keys;      /* how many columns, from the left, say which row this is */
    bool folds;       /* a key that repeats the one above it is left blank, but for the last key */
    Alignment others; /* of the columns after the keys */
    LIST_OF(const char **) rows;
} Sheet;

/* The cells of a new row, all NULL. */
const char **sheet_add_row(Sheet *sheet);

/* Whether its figures fit without wrapping. */
bool sheet_fits(const Sheet *sheet);

/* With rows for columns. For a sheet with one key. */
Sheet sheet_turned(const Sheet *sheet);

/* Without a final newline. What does not fit goes on in further tables, with the same keys. A table
 * keeps at most `most_rows` rows and says so; 0 keeps all. */
const char *sheet_markdown(const Sheet *sheet, size_t most_rows);

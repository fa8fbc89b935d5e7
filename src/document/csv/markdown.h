/* The tables of a Markdown text, as lines of cells with their places. */
#pragma once

#include "document/csv/lines.h"

/* A table that is held whole. A row may be of another width than the header. */
typedef struct {
    CsvLine header;
    LIST_OF(CsvLine) rows;
    char delimiter;
} HeldTable;

typedef LIST_OF(HeldTable) HeldTables;

/* Those in code blocks too, where people paste a tool's output, but none in a comment. A cell is
 * its bare text, without emphasis, tags or a link's address. */
HeldTables markdown_tables(Arena *arena, const Source *source);

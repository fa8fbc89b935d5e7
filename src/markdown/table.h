/* A Markdown table, built from cells that are already escaped. */
#pragma once

#include "base/text.h"

typedef enum { ALIGN_LEFT, ALIGN_RIGHT } Alignment;

/* Starts as {.arena = arena}, and borrows its texts. */
typedef struct {
    Arena *arena;
    Alignment *alignments;
    size_t column_count;
    const char **cells; /* the header, then row after row */
    size_t cell_count;
} MarkdownTable;

/* All columns come before the first cell. */
void markdown_table_add_column(MarkdownTable *table, const char *header, Alignment alignment);

/* Fills the rows from left to right. NULL is an empty cell. */
void markdown_table_add_cell(MarkdownTable *table, const char *cell);

/* With no line break at the end; put blank lines around it. A short last row is filled up. */
void markdown_append_table(GString *out, const MarkdownTable *table);

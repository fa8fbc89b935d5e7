/* A table in CSV as a spreadsheet saves it, or in Markdown among prose: its header and its rows. */
#pragma once

#include "base/text.h"
#include "document/csv/markdown.h"

typedef struct {
    const char *name; /* as in the file; may be empty */
    const char *key;  /* the one that it stands for, or NULL */
    Span span;
    const char *unit; /* what the name has in brackets after its key, or NULL */
} CsvColumn;

typedef struct {
    char delimiter;
    LIST_OF(CsvColumn) columns;
    size_t header_end, header_next; /* offsets before and after the header's line break */
    size_t repeated_headers;        /* that have been passed over */
    /* The row at hand is short, and is in Markdown, or is the only such and ends the file. */
    bool is_cut_short;
    bool has_short_row;
    bool may_have_others; /* the caller judges other tables below, and short rows in Markdown */
    size_t other_width;   /* of the other table that the row at hand is in; else 0 */
    bool other_is_alike;  /* that one is as wide as this, or has the required column too */
    const char *required;
    size_t last_next; /* the offset after the line before */
    CsvLines *lines;  /* NULL for Markdown, which has `rest` */
    LIST_OF(CsvLine) rest;
    Findings *findings;
} CsvTable;

/* The header is the line near the top that names most of `keys`. A name may differ from its key in
 * letter case, by a space for "_" or "-", and by a unit in brackets. NULL after a finding, which
 * asks for `required` and quotes nothing of a file that may not be a table at all. The table lives
 * in the findings' arena.
 */
CsvTable *csv_table_open(const Source *source, const Words *keys, const char *required,
                         Findings *findings);

/* The next row. In CSV it may be shorter than the header. In Markdown, later tables with the same
 * header follow. NULL at the end, and after a finding. */
const CsvLine *csv_table_next(CsvTable *table);

/* Every Markdown table of the file; or else its CSV table, whose header is found by its shape.
 * Empty if there is none, and after a finding. */
HeldTables sheets_read(const Source *source, Findings *findings);

/* False after a finding at the first row that is not as wide as the header. */
bool sheet_is_even(const HeldTable *sheet, Findings *findings);

/* The row's cell in that column; NULL if it is missing, empty, "-" or a bare "null". */
const CsvCell *csv_table_cell(const CsvLine *row, size_t column);

/* A table in CSV as a spreadsheet saves it: its delimiter, its header below any title, its rows. */
#pragma once

#include "base/text.h"
#include "document/csv/lines.h"

typedef struct {
    const char *name; /* as in the file; may be empty */
    const char *key;  /* the one that it stands for, or NULL */
    Span span;
} CsvColumn;

typedef struct {
    char delimiter;
    LIST_OF(CsvColumn) columns;
    size_t header_end, header_next; /* offsets before and after the header's line break */
    size_t repeated_headers;        /* that have been passed over */
    CsvLines *lines;
    Findings *findings;
} CsvTable;

/* The header is the line near the top that names most of `keys`. A name may differ from its key in
 * letter case, and by a space for "_" or "-". NULL after a finding, which asks for `required` and
 * quotes nothing of a file that may not be a table at all. The table lives in the findings' arena.
 */
CsvTable *csv_table_open(const Source *source, const Words *keys, const char *required,
                         Findings *findings);

/* The next row, which may be shorter than the header. NULL at the end, and after a finding. */
const CsvLine *csv_table_next(CsvTable *table);

/* The row's cell in that column; NULL if it is missing, empty, "-" or a bare "null". */
const CsvCell *csv_table_cell(const CsvLine *row, size_t column);

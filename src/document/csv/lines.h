/* CSV text as lines of cells with their places, one line at a time, through libcsv. */
#pragma once

#include "base/finding.h"

typedef struct {
    const char *text; /* without the quotes and the blanks around it */
    Span span;
    bool quoted;
} CsvCell;

/* Good until the next one is read. A quoted cell may run over several lines of the text. */
typedef struct {
    CsvCell *items;
    size_t count;
    size_t start, end, next; /* offsets: `end` is before the line break, and `next` after it */
} CsvLine;

typedef struct CsvLines CsvLines;

CsvLines *csv_lines_new(const Source *source, char delimiter, Findings *findings);
void csv_lines_free(CsvLines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CsvLines, csv_lines_free)

/* The next line that has a cell that is not empty. NULL at the end, and after a finding. */
const CsvLine *csv_lines_next(CsvLines *lines);

/* Appends one cell, in quotes if it needs them. */
void csv_append_cell(GString *out, const char *text, char delimiter);

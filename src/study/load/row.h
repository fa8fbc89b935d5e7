/* What reading a table of rows needs of reading one. Private to study/. */
#pragma once

#include "study/load/loader.h"
#include "study/load/stamps.h"

typedef struct {
    Loader *loader;
    const Table *table;
    Rows *rows;
    bool is_split;
    Words keys; /* that a row may have */
    const Node *columns;
    const Schema *schema; /* of one row */
    MeasureSteps steps;
    const char *stamp_key, *unfinished_key;
} RowSource;

/* Fills in `keys`, and what follows `schema`. */
void list_row_keys(RowSource *reader);

/* Whether it is null or a dash, which stand for "not measured". */
bool is_absent(const Node *node);

/* NULL for a row key, and after a finding for a key that is unknown. */
Metric *metric_of_key(const RowSource *reader, const Node *key);

/* Counts that many more rows. False once they are past the limit. */
bool count_rows(Loader *loader, const Node *place, size_t count);

void read_row(const RowSource *reader, const Node *map);

/* Whether the row is from today's software and commands, as far as it says. */
bool row_is_comparable(const RowSource *reader, const Row *row, const Node *software);

void add_row_doubts(const RowSource *reader, Row *row);

/* Where `measure` took all the times, states its interleaved rounds in the speed method. */
void state_rounds(Loader *loader);

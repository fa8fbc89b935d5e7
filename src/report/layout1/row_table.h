/* A grid whose rows are runs: it starts with their hardware, workload and job, and its caption
 * gives the software. */
#pragma once

#include "report/layout1/grid.h"
#include "report/layout1/parts.h"

typedef struct {
    Grid grid;
    const char *stack; /* of the first hardware */
    bool has_hardware, has_other_stack, has_ungated;
} RowTable;

/* A table with the columns Hardware, Workload and Job. */
RowTable row_table_new(Arena *arena);

/* A new row with those three filled in. */
const char **row_table_add(RowTable *table, const Row *row);

/* Appends {title, caption, table} to a list. `legend` ends the caption, and may be NULL. */
void row_table_put(const Section *section, Node *tables, const RowTable *table, const char *title,
                   const char *legend);

/* "GPU time (ms)". */
const char *row_table_metric(Arena *arena, const Metric *metric);

/* Jobs and builds in the order that people count them: none, 2, 10. */
int row_table_compare_texts(const char *a, const char *b);

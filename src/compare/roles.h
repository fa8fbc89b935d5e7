/* One table on its way into the plan. Private to tables.c and roles.c. */
#pragma once

#include "compare/plan.h"

typedef struct {
    Plan *plan;
    HeldTable sheet;
    Node *source;      /* the row's keys that say where the table is, and which way round */
    GHashTable *given; /* the metric and keys of each value in the tables so far */
    const char *title; /* for people */
    LIST_OF(TableColumn) columns;
    ColumnList keys[RUN_KEYS];
    const TableColumn *other_variant;
    Words left_out; /* rows, and the columns that --across leaves behind */
} PlannedTable;

/* Classifies each column by itself. */
void roles_read_columns(PlannedTable *table);

const Node *roles_column_names(const PlannedTable *table, ColumnList columns);

/* Drops derived rows, and those that --ignore names. */
void roles_skip_rows(PlannedTable *table);

/* For --across. */
void roles_turn(PlannedTable *table);

size_t roles_count(const PlannedTable *table, unsigned use);

TableRuns roles_group_rows(PlannedTable *table, Findings *findings);

/* Whether the columns look like variants. */
bool roles_seem_across(const PlannedTable *table);

/* Leaves every column with its final use. False after a finding. */
bool roles_settle(PlannedTable *table);

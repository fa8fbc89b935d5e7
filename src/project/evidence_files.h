/* The files that a record's `{file: ...}` rows and values name, and the rows of one that is read
 * whole: a table of the user's own, or a tool's output. */
#pragma once

#include "document/csv/table.h"
#include "evidence/catalogue.h"
#include "project/evidence_store.h"
#include "study/load/load.h"

/* For one study_load, which must be given the same findings. `folder` is the record's. `store`
 * is NULL, or one for that folder which has read some of them already. */
StudyFiles evidence_files_new(const Folder *folder, EvidenceStore *store, Findings *findings);

/* For a record in that absolute folder whose files the user has named, so that they may lie
 * outside any project. */
EvidenceStore *evidence_store_anywhere(const char *folder, Findings *findings);

/* A table */

typedef LIST_OF(size_t) ColumnList;

typedef enum { KEY_VARIANT, KEY_WORKLOAD, KEY_HARDWARE, KEY_BUILD, KEY_JOB, RUN_KEYS } RunKey;
extern const char *const run_key_names[RUN_KEYS];

/* The rows that agree in every key, and so are samples of one run. */
typedef struct {
    const char *keys[RUN_KEYS]; /* NULL for a key that has no column */
    LIST_OF(const CsvLine *) rows;
} TableRun;

typedef LIST_OF(TableRun) TableRuns;

/* As in the header, or "column 2" if that has no name for it. */
const char *table_column_name(Arena *arena, const HeldTable *sheet, size_t column);

/* The columns of a name, or of a list of names. False after a finding. */
bool table_find_columns(ColumnList *columns, const HeldTable *sheet, const Node *names,
                        Findings *findings);

/* NULL where nothing was measured: an empty cell, a dash or "n/a". */
const char *table_cell_text(const CsvLine *row, size_t column);

/* A cell's figure alone: "180.0" of "180.0 ± 0.4", and "12 ms" of "12 ms (1.3x)". */
const char *table_figure_text(Arena *arena, const char *cell);

/* Turns it so that the columns of `variants` are its rows, under a first column "variant". Each row
 * becomes a column, which its cells in `names` name. */
HeldTable table_turn(Arena *arena, const HeldTable *sheet, ColumnList variants, ColumnList names);

/* Drops each row that has one of the texts in the list as a cell. */
void table_skip_rows(Arena *arena, HeldTable *sheet, const Node *texts);

/* In the order of their first rows. Empty after a finding. */
TableRuns table_runs(const HeldTable *sheet, const ColumnList keys[RUN_KEYS], Findings *findings);

/* The rows of `{file: ..., columns: ...}`, as maps with places. `sheets` is filled in if it is
 * empty. NULL after a finding. */
const Node *table_rows(const Source *source, HeldTables *sheets, const Node *reference,
                       const Study *study, Findings *findings);

/* A tool's output */

typedef struct {
    const Node *name; /* as a value's `file` */
    Catalogue catalogue;
} ListedFile;

typedef LIST_OF(ListedFile) ListedFiles;

/* A value of a `where`; NULL for a null. */
const char *where_text(Arena *arena, const Node *value);

/* Whether an entry's `where` has another value for a key of `wanted`. */
bool where_excludes(Arena *arena, const Node *wanted, const Node *where);

/* The rows of `{file: ..., tool: ...}`: maps whose values are selectors. `keys` has the ids of the
 * table's metrics. NULL after a finding. */
const Node *tool_rows(ListedFiles files, const Node *reference, const Words *keys,
                      Findings *findings);

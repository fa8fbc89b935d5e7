/* What the record will hold, as the readers of tables and of tools' results find it. Private. */
#pragma once

#include "compare/compare.h"
#include "project/evidence_files.h"
#include "study/name.h"

typedef enum { WATCHED, JUDGED, JUDGED_AS_SAID, JUDGED_BY_MEAN } Treatment;

/* A variant, workload, hardware or metric. */
typedef struct Declared {
    const char *id, *label;
    /* A variant's */
    const char *format; /* from --weights */
    Words builds;       /* that have a quality value, up to two */
    Words places;       /* the metric and cell of each value that is judged */
    size_t sides;       /* how often the command line names it */
    /* A metric's */
    const char *unit;
    Better better;
    bool is_speed, is_size;
    Treatment treatment;
    Words fields; /* of a tool, if it is not called as they are */
    const struct Declared *first_workload;
} Declared;

typedef struct {
    LIST_OF(Declared *) all;
    GHashTable *by_name, *by_id; /* both in lower case */
} Declarations;

typedef struct {
    Arena *arena;
    const CompareRequest *request;
    Findings *findings;
    Span nowhere;         /* for a finding that is about no file */
    const char *folder;   /* the record's, absolute */
    EvidenceStore *store; /* the check that follows reads no file again */
    bool is_piped;        /* its one input is on no disk */
    Declarations variants, workloads, hardware, metrics;
    const Declared *baseline;
    const char *subject;
    Node *software;
    LIST_OF(const Node *) rows[2]; /* of quality, and of speed */
    Words texts;                   /* from standard input; rows call them *input-1 and so on */
    Words files;
    Words names;      /* of columns, tasks and figures: what an option could give */
    Words used_names; /* of those that options do give, the ones that named something */
    Words reading;
} Plan;

/* The same one for the same name in any letter case. A new one gets a free id like `id`. */
Declared *plan_declare(Plan *plan, Declarations *kind, const char *name, const char *id);

/* Notes that the variant has a value there. `hardware`, `workload` and `build` may be NULL. */
void plan_add_value(Plan *plan, Declared *variant, const Declared *metric, const char *hardware,
                    const char *workload, const char *build);

/* Whether an option of that kind gives this name. */
bool plan_is_said(Plan *plan, Said kind, const char *name);

/* Absolute and without links; or, if it cannot be reached, `path` itself. */
const char *plan_resolve(const Plan *plan, const char *path);

/* The file, unread, and a selector that opens it for that tool. NULL after a finding. */
StoredFile *plan_find_file(Plan *plan, const char *path, const char *tool, const Node **selector);

/* Gives a row its `file`; or, for piped input, its `text`, which is this part of the input. */
void plan_point_at(Plan *plan, Node *row, Words paths, const char *text, size_t length);

/* Adds a finding, and is false. `help` may be NULL. */
bool plan_refuse(Plan *plan, Code code, Span span, const char *help, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

/* The command as it was typed, with one more option, and then `more`. */
const char *plan_command_with(const Plan *plan, const char *option, const char *value,
                              const char *more);

/* Each fills in the plan. False after a finding. */
bool plan_tables(Plan *plan, const Source *source, HeldTables sheets);
bool plan_sides(Plan *plan);
bool plan_models(Plan *plan, const Source *source, const Catalogue *catalogue);

/* One entry of a tool's file, as a result of one variant. */
typedef struct {
    size_t side, build;
    Declared *variant;
    const char *file;
    const Catalogue *catalogue;
    const ListedEntry *entry;
    const ListedFigure *headline;
    const char *name; /* the entry's, or that which its file gives it */
    /* Set by plan_results. */
    const char *task; /* its name, or that of the group that stands for it */
    const Declared *hardware, *workload;
    bool is_left_out;
} Result;

typedef LIST_OF(Result) Results;

/* The results are in the order of their sides. `source` is that of a lone file. False after a
 * finding. */
bool plan_results(Plan *plan, Results results, const Source *source);

/* What one column of a table is. The first are the keys of a run. */
typedef enum { USE_METRIC = RUN_KEYS, USE_IGNORED, USE_TEXT, USE_UNKNOWN } ColumnUse;

typedef struct {
    const char *name;
    unsigned use; /* a RunKey or a ColumnUse */
    bool is_said; /* by an option */
    bool differs, is_empty, is_numeric, is_whole, has_checks, has_remarks, is_run_name;
    size_t figures, changes; /* how many cells are numbers, and how many of those gains or +3% */
    const CsvCell *first_text, *failure; /* the first that is no figure; that says a run failed */
    const char *unit;
    Better better;
    bool is_speed, is_size;
} TableColumn;

/* By its cells, its name and the options. Of text, it may be left as USE_TEXT. */
TableColumn column_classify(Plan *plan, const HeldTable *sheet, size_t index);

/* Whether the name has a word of those kinds; and whether it has no other, but for fillers. */
bool name_has(const char *name, unsigned kinds);
bool name_is_only(const char *name, unsigned kinds);

/* Whether the name is that of a column that is worked out from others, such as a speedup. */
bool name_is_derived(const char *name);

/* The one word of the name that is a number format, or NULL. */
const char *format_in_name(Arena *arena, const char *name);

const char *plan_write_record(const Plan *plan);

/* One text, or a list of any other number. */
const Node *node_of_words(Words texts);

/* YAML on one line, without keys whose values are empty. A null's text, such as an alias, stays. */
const char *yaml_flow(Arena *arena, const Node *node);

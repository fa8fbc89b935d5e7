/* What the record will hold, as the readers of tables and of tools' results find it. Private. */
#pragma once

#include "compare/compare.h"
#include "project/whole_file.h"

typedef enum { WATCHED, JUDGED, JUDGED_BY_MEAN } Treatment;

/* A variant, workload, hardware, piece of software or metric. */
typedef struct Declared {
    const char *id, *label;
    size_t index;
    const char *version; /* of software */
    /* A variant's */
    Words builds; /* that have a quality value, up to two */
    size_t sides; /* how often the command line names it */
    /* A metric's */
    const char *unit;
    Better better;
    bool is_speed, is_size;
    Treatment treatment;
    const struct Declared *first_workload;
} Declared;

typedef struct {
    LIST_OF(Declared *) all;
    GHashTable *by_name, *by_id; /* both in lower case */
} Declarations;

typedef struct {
    Declared *variant;
    const char *place; /* its metric and cell */
} PlannedValue;

typedef struct {
    Arena *arena;
    const CompareRequest *request;
    Findings *findings;
    const char *folder;   /* the record's, absolute */
    EvidenceStore *store; /* the check that follows reads no file again */
    bool is_piped;        /* its one input is on no disk */
    Declarations variants, workloads, hardware, software, metrics;
    const Declared *baseline;
    LIST_OF(PlannedValue) values;
    const char *subject;
    Words speed_rows, quality_rows; /* as YAML maps */
    Words texts;                    /* from standard input; rows call them *input-1 and so on */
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

/* The file, unread, and a selector that opens it for that tool. NULL after a finding. */
StoredFile *plan_find_file(Plan *plan, const char *path, const char *tool, const Node **selector);

/* A row's "file: ..." for these files. */
const char *plan_point_at(Plan *plan, Words paths);

/* A row's "text: ..." for this part of standard input. */
const char *plan_embed(Plan *plan, const char *text, size_t length);

/* Where a finding stands that is about no place in a file. */
Span plan_span(const Plan *plan, const char *path);

/* The command as it was typed, with one more option. */
const char *plan_command_with(const Plan *plan, const char *option, const char *value);

/* The variant that an option names, or NULL after a finding. */
Declared *plan_find_variant(Plan *plan, const char *name);

/* Each fills in the plan. False after a finding. */
bool plan_tables(Plan *plan, const Source *source, Sheets sheets);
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

/* `embedded` is from plan_embed, or NULL for results in files. False after a finding. */
bool plan_results(Plan *plan, Results results, const char *embedded);

/* What one column of a table is. The first are the keys of a run. */
typedef enum { USE_METRIC = RUN_KEYS, USE_IGNORED, USE_TEXT, USE_UNKNOWN } ColumnUse;

typedef struct {
    const char *name;
    unsigned use; /* a RunKey or a ColumnUse */
    bool is_said; /* by an option */
    bool differs, is_empty, is_numeric, is_whole, has_checks, is_run_name;
    size_t figures, changes; /* how many cells are numbers, and how many of those gains or +3% */
    const CsvCell *first_text, *failure; /* the first that is no figure; that says a run failed */
    const char *unit;
    Better better;
    bool is_speed, is_size;
} TableColumn;

/* By its cells, its name and the options. Of text, it may be left as USE_TEXT. */
TableColumn column_classify(Plan *plan, const Sheet *sheet, size_t index);

/* Whether the name is that of something worked out from others, such as a speedup or a mean. */
bool name_is_derived(const char *name);
bool name_is_summary(const char *name);

/* The one word of the name that is a number format, or NULL. */
const char *format_in_name(Arena *arena, const char *name);

/* NULL after a finding. */
const char *plan_write_record(Plan *plan);

/* A scalar for flow style, in quotes if it needs them; and one such, or a list of several. */
const char *yaml_text(Arena *arena, const char *text);
const char *yaml_texts(Words texts);

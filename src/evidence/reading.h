/* One selector at work on its files: all that the files of this folder share.
 *
 * pointer.c, column.c, match.c and tool_entries.c find values. Each hands them to rows.c, with the
 * rows that hold them. evidence.c makes one value of what has been gathered. */
#pragma once

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"
#include "document/json/json.h"
#include "evidence/catalogue.h"
#include "study/name.h"
#include "study/unit.h"

#include <math.h>
#include <string.h>

enum { MOST_SUGGESTED = 1000, MOST_SHOWN = 12 };

#define FAILED_RUN_CURE "run it again, or write failed: REASON in its row"
#define ONE_RUN_CURE "keep each run in a file of its own, and name them all with a *"

/* After so many right and wrong answers, these few other rows are a footer. */
enum { TELLING_ANSWERS = 10, LONGEST_FOOTER = 5 };

typedef struct Reading Reading;
typedef struct Tool Tool;

/* What is known of a tool. A new one is one description in tools.c. */

/* One thing that a tool measured. */
typedef struct {
    const Node *node;
    const Node *run; /* the file's value that holds it */
    const char *key; /* the node's in a map, or NULL */
} ToolEntry;

/* Lists end with zeros. A text that is called a pattern is a regular expression for whole keys. */
typedef const char *const *Keys;

typedef struct {
    const char *pattern;
    const char *unit; /* NULL: the key or the entry may state it */
    bool is_hint;     /* a metric need not have a unit that this one converts to */
    Better better;    /* BETTER_NONE: the unit says it, or nothing does */
} ToolFigure;

typedef struct {
    const char *first, *second;
} TextPair;

typedef enum { ENTRY_RUN, ENTRY_SUMMARY /* stands in for runs */, ENTRY_IGNORED } EntryRole;

typedef bool ToolFailed(const Node *entry);
typedef void ToolCheck(Reading *reading, ToolEntry entry, const char *key);

struct Tool {
    const char *name;

    /* Its JSON. */
    Keys marks; /* an entry, or the run of `tables`, has all the keys in one of these */
    const char *entries_key; /* of the list or map of entries; else the file's values are they */
    const char *tables;      /* pattern: the run's maps that have an item for each entry's key */
    const char *figures_key; /* of the map in an entry that holds the figures */
    bool repeated_keys;      /* it can write a key twice */
    const Node *(*reshape)(Arena *arena, const Node *entry); /* that of another version */

    /* What it prints. */
    Keys signs;            /* expressions that find it; each starts with fixed text, for speed */
    const TextPair *lines; /* a key, in which \1 is a group; an expression that ends with a value */
    const char *once;      /* pattern: a key that starts another run when it comes again */
    const TextPair *labels; /* a label as it is printed, and its key */
    const TextPair *causes; /* text in a log without figures, and the help; "" always fits */
    const Node *(*parse)(Reading *reading,
                         const Tool *tool); /* in place of `lines`; NULL after a fault */
    bool (*read_examples)(Reading *reading);

    /* Its entries. */
    Keys name_keys; /* an entry answers to each of these */
    const char *(*name_of)(Arena *arena, ToolEntry entry);
    EntryRole (*role_of)(const Node *entry);
    bool repeats;             /* entries of one name are samples of one measurement, */
    const char *identity_key; /* if they agree on this */
    Keys order_keys;          /* the first that it has never falls within one run */
    const char *start_key;    /* the time in milliseconds that `warmup` applies to */
    bool is_one_run;          /* a file with several has been joined by mistake */
    bool times_commands;      /* each sample is a process, and each entry a variant */

    /* Its figures. */
    const ToolFigure *figures; /* the first that fits applies */
    Keys headlines;            /* patterns: the first that fits is the default */
    const char *others;        /* pattern: the rest that are worth a look */
    bool needs_field;
    const char *not_run; /* pattern: figures for which -1 means that there is none */
    Keys failures;       /* a run has failed if one of these is not 0, false or empty */
    ToolFailed *has_failed;
    ToolCheck *check;

    /* How it was run. These keys are paths, such as "config.limit". */
    const TextPair *work; /* a key and its name. A number of tokens is an amount: see WorkFact */
    const char *opened;   /* pattern: the maps whose keys count one by one */
    const char *settings; /* pattern: what is compared, unless it is a figure or work, */
    const char *ignored;  /* or is what a study varies, or cannot matter */
    const char *defaults; /* "a=1,b=2": settings that it leaves out unless they are changed, */
    const char *defaults_key; /* where it writes this key */
    Keys model, device, software;
};

/* In the order in which they are tried, with lm-eval-samples first. */
extern const Tool *const benchmark_tools[];

typedef enum { AS_SAMPLES, AS_ONE, AS_SUM, AS_MEAN, AS_MIN, AS_MAX, AS_LAST, AS_EXAMPLES } Taking;

extern const char *const taking_names[];

struct Selector {
    const Node *map;
    const Metric *metric;
    const Tool *tool;
    const char *name, *field, *pointer, *column, *pattern, *unit, *id;
    const Node *where; /* a map of scalars, or NULL */
    Taking as;
    double warmup;       /* in milliseconds */
    const GRegex *match; /* the pattern, from match_compile */
};

typedef struct {
    const Node *values; /* NULL if it is not parsed, or has faults */
    JsonLog log;
    Findings faults;
} ParsedJson;

/* Some of the lines of a file that comes in parts. */
typedef struct {
    ParsedJson json;
    const Source *text; /* NULL at the end, and after a fault */
    size_t end;
} JsonPart;

typedef enum { PARSE_WHOLE, PARSE_REPEATED_KEYS, PARSE_WITHOUT_BULK, PARSE_KINDS } JsonParse;

/* The entries of one name, which is empty where the tool has none. */
typedef struct {
    ToolEntry *items;
    size_t count, summaries;
} NamedEntries;

typedef struct {
    const Tool *tool;
    GHashTable *by_name;
    LIST_OF(ToolEntry) all;
    Words names; /* in the file's order */
} EntryIndex;

typedef struct {
    OtherResult result;
    const char *group;
} TaskResult;

/* A file, and what has been made of it so far. */
struct Evidence {
    Arena *arena;
    const Source *source; /* has no text if it comes in parts */
    const FileAccess *access;
    void *file;
    ParsedJson json[PARSE_KINDS];
    size_t times_read;       /* in parts, */
    LIST_OF(JsonPart) parts; /* and the first of those, once that is often */
    const Source *log, *coloured_log;
    bool is_recognised;
    const Tool *tool;
    const EntryIndex *entries;
    const Catalogue *catalogue; /* once it has been read without a fault */
    const Node *tasks_run;
    LIST_OF(TaskResult) tasks; /* of that run */
};

/* A field that says what was run, and the values that it has had. */
typedef struct WatchedField WatchedField;

/* The outermost row may be the list of a file's lines. */
enum { MOST_WATCHED = 16, MOST_ROWS = LIMIT_NESTING + 3 };

/* What the keys of a row say. Most rows have those of the one before, so it is kept. */
typedef struct {
    guint64 digest;
    const Tool *tool;
    const ToolFigure *figure;
    uint32_t unit_at, options_at; /* 1 + a pair's index, as below */
    uint32_t labels_at[MOST_WATCHED], watched_at[MOST_WATCHED];
    WatchedField *watched[MOST_WATCHED];
} RowKeys;

/* A map, a CSV line or a tool's entry that holds the value at hand, at one depth. */
typedef struct {
    ToolEntry entry;
    const char *field, *inner; /* the keys by which the way to the value goes on; may be NULL */
    bool is_listed;            /* it is one of many, which `where` picks from */
    bool is_examined;          /* it is, once a value inside it has been taken */
    const char *unit;          /* that it states for the value */
    bool is_sure_of_unit;
    RowKeys keys;
    LIST_OF(WatchedField *) fields;
    char label[64];     /* of the last row of the file */
    size_t count;       /* of the file's rows */
    size_t answers;     /* those of its first rows that are just right or wrong */
    bool ends_in_doubt; /* the last row is an aggregate, unless another row follows */
} FileRow;

typedef struct {
    const char *name;
    bool is_setting;
    Words texts; /* the distinct ones */
    double sum;  /* of amounts */
    size_t count;
} FactSeen;

/* Samples that came together, such as those under one header. */
typedef struct {
    size_t first; /* the index of the one that is being read */
    size_t count; /* of the one before */
    double least, most;
} Batch;

/* What is known of the file that is being read. Starts as zeros. */
typedef struct {
    size_t first;          /* the index of its first value */
    uint32_t lines_before; /* the part that is being read */
    guint64 identity;      /* a digest of its path */
    bool is_single;
    const Pair *refuser;   /* the last field of `where` that has refused a row */
    Words offered, fields; /* what such rows have there, and the keys of the first */
    bool has_kept;
    bool has_labels; /* its rows have names */
    const char *stated_unit;

    const Tool *tool; /* whose entries have given values */
    size_t entry_count;
    bool has_failed, marks_not_run;
    double order;     /* of the last entry, */
    guint order_name; /* and the hash of its name */
    Batch batch;
} FileState;

struct Reading {
    Arena *arena;
    const Selector *selector;
    Evidence *evidence;
    size_t file_count;
    FileState file;
    FileRow *rows; /* outermost first */
    size_t row_count;
    UnitScale scale, written_scale; /* of the numbers that come next; of the selector's unit */
    const char *unconverted;        /* a unit that the file states, and that the metric lacks */
    const char *picked_unit;        /* in the label that `where` picks */

    FileValues *result;
    GArray *values;
    size_t most_values;
    bool is_mended;  /* a value has been converted, or found where the expression missed it */
    Span first_zero; /* of a speed metric */
    guint64 origin, places;
    guint64 prompts; /* a digest of those of the examples, or 0 */
    Words ids, hashes;
    GHashTable *id_places;
    LIST_OF(FactSeen) facts;
    Better better; /* as the file states it */

    Findings faults; /* placed in the files */
    Findings doubts; /* one of each code */
};

/* Whatever returns a bool or a pointer below gives false or NULL after a fault. */

/* selector.c: the same selector, for a file of that tool. */
const Selector *selector_with_tool(const Selector *written, const Tool *tool, Findings *findings);

/* reading.c */

/* `span` is zeros for the file as a whole. */
bool reading_fail(Reading *reading, Code code, Span span, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* The help line of that fault, or NULL. Gives false too. */
bool reading_help(Reading *reading, const char *help);

/* A doubt, unless there is one of that code. */
void reading_doubt(Reading *reading, Code code, Span span, const char *cause, const char *cure);

/* The reading goes on, and its value is not used. */
void reading_set_aside(Reading *reading, Span span, const char *cure, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

void reading_check_conflict(Reading *reading, const Source *text);

/* `stated` is the way in which the file or its tool says that these numbers get better. */
void reading_check_direction(Reading *reading, Better stated);

/* These state a WorkFact. A NULL `text`, or an amount that is not above 0, states nothing. */
void reading_work(Reading *reading, const char *name, const char *text);
void reading_work_amount(Reading *reading, const char *name, double amount);
void reading_setting(Reading *reading, const char *name, const char *text);

/* Puts the facts that were stated into the result. */
void reading_take_facts(Reading *reading);

/* Adds a copy of `text` once, to a list that stays short enough for a message. */
void words_note(Words *words, const char *text);
const char *words_in_short(const Words *words);

bool reading_wants_text(const Reading *reading);

/* Adds a scalar, or a list's items; for a tool, lists inside it too. */
bool reading_add_node(Reading *reading, const Node *node);

/* Names the example that was added last. */
bool reading_add_id(Reading *reading, const char *id, Span span);

/* A help line for a key that `map` lacks. */
bool reading_suggest_key(Reading *reading, const Node *map, const char *wrong);

/* json_values.c */

/* The list of the file's JSON values. */
const Node *reading_json(Reading *reading, JsonParse kind);

/* Visits the same values in turn. Each may be gone after its visit. `key` is one that they have, or
 * "*": another line that has it too must not be lost. For `unwanted` see JsonLog. */
typedef bool VisitValue(Reading *reading, const Node *value, void *context);
bool reading_each_json(Reading *reading, const char *key, Keys unwanted, VisitValue *visit,
                       void *context);

/* text.c */

/* Takes out a terminal's codes, such as ESC[1m. */
const Source *without_colours(Arena *arena, const Source *source);

/* The text as valid UTF-8, and the end of a message that says so if it was not. */
const Source *evidence_log(Evidence *evidence, bool keeps_colours);
const char *evidence_encoding_remark(Evidence *evidence);

/* Moves on to an offset in a text, at a cost in proportion to the way. Starts as {.span = {text}}.
 */
typedef struct {
    Span span;
    size_t offset;
} TextCursor;
Span cursor_move(TextCursor *cursor, size_t offset);

/* One of our own expressions, compiled once: to search a text, and for a whole key. */
const GRegex *expression(const char *literal);
bool key_fits(const char *literal, const char *key);

/* units.c */

/* Checks the selector's `unit`. */
bool reading_start_units(Reading *reading);

bool reading_refuse_fractions(Reading *reading, Span span);

/* The numbers that come next are in the unit `stated`, which may be NULL. If a tool `is_sure` of
 * it, the metric must have one that it converts to. */
bool reading_use_unit(Reading *reading, const char *stated, bool is_sure, Span span);

/* The unit in the name of a column or a key, and in a row's "unit" field. Each may be NULL. */
const char *reading_unit_in_name(const Reading *reading, const char *name);
const char *reading_unit_in_field(const Reading *reading, const Node *field);

/* fields.c */

typedef enum { FIELD_OTHER, FIELD_SERIES, FIELD_SETTING, FIELD_LOAD, FIELD_SYSTEM } FieldKind;

FieldKind kind_of_field(const char *text);

/* The text of a scalar, also of a number that has none; NULL for anything else. */
const char *scalar_text(Arena *arena, const Node *node);

/* The number of a scalar, also in quotes or as true or false; else NAN. */
double scalar_number(const Node *node);
double number_at(const Node *map, const char *key);

/* Also finds "a.b", and a parameter of a benchmark. */
const Node *row_field(const Node *row, const char *name);

/* where.c */

/* Makes that the innermost row, at `depth`. */
FileRow *rows_enter(Reading *reading, size_t depth, ToolEntry entry, bool is_listed);

/* The field of the innermost listed row that has it. */
const Node *rows_field(const Reading *reading, const char *name);

/* Whether it keeps the rows at hand. Unless `is_last`, one further in may have a field that these
 * lack. */
bool where_keeps(Reading *reading, bool is_last);

/* After a file: fails if `where` kept nothing. */
bool where_has_kept(Reading *reading);

/* A map of the fields that tell that entry from the others; it is empty if none does. */
const Node *where_apart(Arena *arena, const Tool *tool, const ToolEntry *entries, size_t count,
                        size_t index);

/* "pick one, as in where: {batch: 1}" */
const char *where_advice(Arena *arena, const Node *where);

/* rows.c */

/* Makes the checks of the rows at hand, once for each. */
void rows_examine(Reading *reading);

/* Takes a value of theirs. `unit` is the one that stands beside it or in its name, or NULL. */
bool rows_take(Reading *reading, const Node *value, const char *unit);

/* pool.c: whether the rows that gave a value's samples belong together. */

void pool_learn_keys(Reading *reading, FileRow *row);
void pool_add(Reading *reading, FileRow *row);
void pool_end_batch(Reading *reading);
void pool_end_file(Reading *reading);
void pool_finish(Reading *reading);
void pool_doubt_series(Reading *reading, const char *counter);
void pool_set_joined_aside(Reading *reading, Span span);

/* The four that find values. */
bool pointer_read(Reading *reading);
bool column_read(Reading *reading);
bool match_read(Reading *reading);
bool tool_read(Reading *reading);

/* match.c: NULL after a finding. It lives in the findings' arena. */
const GRegex *match_compile(const Node *pattern, Findings *findings);

/* What a group took of a log. */
typedef struct {
    int start, end;
    bool is_part;       /* of a longer number */
    bool opens, closes; /* the expression names nothing before it, or after it */
} Hit;

/* match_numbers.c: `hits` are in the log's order. */
bool match_take_hits(Reading *reading, const Source *log, const Hit *hits, size_t count);

/* tool_entries.c */

/* Those of the entries that `where` keeps. */
const EntryIndex *tool_index(Reading *reading, const Tool *tool);
bool tool_is_one_measurement(const Tool *tool, const NamedEntries *named);

/* For a text that was read without `tool`: makes the checks of the tool that wrote it, on the
 * entries from one place to another. */
void tool_check_text(Reading *reading, Span first, Span last);

/* tool_facts.c */

/* The tool that wrote a file, and the one that has such an entry. Each may be NULL. */
const Tool *tool_of_file(Evidence *evidence);
const Tool *tool_of_entry(ToolEntry entry);
bool tool_wrote_json(const Tool *tool, const Source *source);
bool tool_has_sign(const Tool *tool, Evidence *evidence);

/* Sets the value aside if the entry is of a failed run, unless `key` counts its failures. */
void tool_check_failure(Reading *reading, const Tool *tool, const Node *entry, const char *key);

/* That, and all else that an entry says of its figure `key`, whichever selector has read it. */
void tool_examine(Reading *reading, const Tool *tool, ToolEntry entry, const char *key,
                  const ToolFigure *figure);

/* tool_keys.c */

bool tool_has_names(const Tool *tool);
const Node *tool_figures_of(const Tool *tool, const Node *entry);
const Node *task_item(const Node *run, const Node *table, const char *task);

/* The key of an entry's headline figure, or NULL. */
const char *tool_headline(const Tool *tool, const Node *entry);

/* The key for a printed label, or the label itself. */
const char *tool_key(const Tool *tool, const char *label);
const ToolFigure *tool_figure(const Tool *tool, const char *key);
const char *tool_unit(Reading *reading, const ToolFigure *figure, const Node *figures,
                      const char *key);
bool tool_is_setting(const Tool *tool, const char *path, const Node *value);

/* All that an entry and its run state, as one map by path. */
const Node *tool_flatten(Arena *arena, const Tool *tool, ToolEntry entry);

/* In one spelling, and short enough for a message. NULL for what differs from run to run. */
const char *fact_text(Arena *arena, const Node *value);

/* tool_quirks.c: for the parts of a Tool that are functions. */
ToolFailed serving_failed, mlperf_failed, hyperfine_failed, google_failed;
ToolCheck check_serving, check_llama_test, check_mlperf, check_coco, check_hyperfine;
const char *llama_test_name(Arena *arena, ToolEntry test);
const char *google_run_name(Arena *arena, ToolEntry benchmark);
EntryRole google_role(const Node *entry);
const Node *reshape_hyperfine(Arena *arena, const Node *entry);

/* tool_text.c: each gives a list of entries. */
const Node *parse_log(Reading *reading, const Tool *tool);
const Node *parse_llama_bench(Reading *reading, const Tool *tool);
const Node *parse_aiperf(Reading *reading, const Tool *tool);

/* tasks.c: what lm-eval and lighteval say of their tasks. */
const char *task_group(Arena *arena, const Node *run, const char *task);
bool task_is_total(const Node *run, const char *task); /* the mean of all the others */
ToolCheck task_check;

/* lm_eval_samples.c */
bool read_lm_eval_samples(Reading *reading);
const Node *parse_first_lm_eval_sample(Reading *reading, const Tool *tool);

/* One selector at work on its files: what the mechanisms and the tools share. */
#pragma once

#include "base/text.h"
#include "document/json/json.h"
#include "evidence/evidence.h"
#include "evidence/name.h"
#include "evidence/tool.h"

enum { MOST_SUGGESTED = 1000, MOST_SHOWN = 12 };

typedef enum { AS_SAMPLES, AS_ONE, AS_SUM, AS_MEAN, AS_MIN, AS_MAX, AS_EXAMPLES } Taking;

extern const char *const taking_names[];

struct Selector {
    Span span;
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

struct Evidence {
    Arena *arena;
    const Source *source; /* has no text if it comes in parts */
    NextPart *next_part;
    void *file;
    ParsedJson json[2]; /* with repeated keys refused, and allowed */
    const Source *log, *coloured_log;
    const EntryLayout *indexed;
    const EntryIndex *entries; /* by that layout */
};

typedef struct {
    const char *name;
    Words texts; /* the distinct ones */
    double sum;  /* of amounts */
    size_t count;
} WorkSeen;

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
    Words *offered; /* for each field of `where`, what the rows that it refused have there */
    Words fields;   /* of the first of those rows */
    bool has_kept;
    bool has_labels; /* its rows have names */

    const char *last_unit; /* that it stated */
    double order;          /* of the last entry, */
    guint order_name;      /* and the hash of its name */
    Batch batch;
} FileState;

typedef struct Pool Pool;

struct Reading {
    Arena *arena;
    const Selector *selector;
    Evidence *evidence;
    size_t file_count;
    FileState file;
    const char *unit;        /* of the numbers that come next; NULL for the metric's own */
    const char *unconverted; /* a unit that the file states, and that the metric lacks */

    GArray *values;
    size_t most_values;
    const char *text;
    bool is_reinterpreted; /* a value has been converted, or found where the expression missed it */
    Pool *pattern_pool;    /* of a row of each file */
    Span first_zero;       /* of a speed metric */
    guint64 origin;        /* a digest of the values' places */
    Words ids, hashes;
    GHashTable *id_places;
    LIST_OF(WorkSeen) work;

    Findings faults; /* placed in the files */
    Findings doubts; /* warnings, one of each code */
    const char *set_aside;
};

/* reading.c. Whatever returns a bool or a pointer gives false or NULL after a fault. */

/* A fault of the file as a whole, or at `span`. */
bool reading_fail(Reading *reading, Code code, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool reading_fail_at(Reading *reading, Code code, Span span, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* A warning, unless there is one of that code. `span` may be zeros. */
void reading_warn(Reading *reading, Code code, Span span, const char *cause, const char *cure);

/* The reading goes on, and its value is not used. */
void reading_set_aside(Reading *reading, Span span, const char *cause, const char *cure);

/* `stated` is the way in which the file or its tool says that these numbers get better. */
void reading_check_direction(Reading *reading, Better stated);

/* States a WorkFact. A NULL `text`, or an amount that is not above 0, states nothing. */
void reading_work(Reading *reading, const char *name, const char *text);
void reading_work_amount(Reading *reading, const char *name, double amount);

/* Adds a copy of `text` once, to a list that stays short enough for a message. */
void words_note(Words *words, const char *text);

bool reading_wants_text(const Reading *reading);

/* Adds "0.433", "433 us" or "nan". False with no fault if the text is none of those. */
bool reading_add_text(Reading *reading, const char *text, Span span);

/* Adds a scalar, or a list's items; lists inside it too if `nested`. `what` is for messages. */
bool reading_add_node(Reading *reading, const Node *node, bool nested, const char *what);

/* Names the example that was added last. */
bool reading_add_id(Reading *reading, const char *id, Span span);

/* The list of the file's JSON values. */
const Node *reading_json(Reading *reading, bool repeated_keys);

/* Visits the same values in turn. Each may be gone after its visit. `key` is one that they have, or
 * "*": another line that has it too must not be lost. For `unwanted` see JsonLog. */
typedef bool VisitValue(Reading *reading, const Node *value, void *context);
bool reading_each_json(Reading *reading, const char *key, const char *const *unwanted,
                       VisitValue *visit, void *context);

/* The text as valid UTF-8, and the end of a message that says so if it was not. */
const Source *reading_log(Reading *reading, bool keeps_colours);
const char *reading_encoding_remark(Reading *reading);

/* A help line for a key that `map` lacks. */
void reading_suggest_key(Reading *reading, const Node *map, const char *wrong);

/* units.c */

/* Takes the unit that a tool states, or NULL. The metric must have one that it converts to. */
bool reading_set_unit(Reading *reading, const char *stated, Span span);

/* Takes the unit that the file seems to state, or NULL, and never fails. */
void reading_see_unit(Reading *reading, const char *stated, Span span);

bool units_convert(double *value, const char *from, const char *to);

/* The unit that stands at `text`, just after a number; the one in a name such as "Med (ns)" or
 * "ttft_ms"; and the one that a row gives for its `field`. Each may be NULL. */
const char *unit_after_number(const char *text);
const char *unit_in_name(const char *text);
const char *unit_in_row(const Reading *reading, const Node *row, const char *field);

/* Whether a name only picks a figure of what holds it, as "p50" does. */
bool name_is_statistic(const char *text);

/* rows.c. A row is a map: a CSV's row, a JSON item or a tool's entry. */

/* The text of a scalar, also of a number that has none; NULL for anything else. */
const char *scalar_text(Arena *arena, const Node *node);

/* The number of a scalar, also in quotes or as true or false; else NAN. */
double scalar_number(const Node *node);

/* Also finds "a.b", and a parameter of a benchmark. */
const Node *row_field(const Node *row, const char *name);

/* `rows` lie within each other, the innermost last. Unless `is_last`, one further in may still have
 * a field that these lack. */
bool where_keeps(Reading *reading, const Node *const *rows, size_t count, bool is_last);

/* After a file: fails if `where` kept nothing. */
bool where_has_kept(Reading *reading);

/* The rows that gave one value's samples, watched for those that do not belong together. */

Pool *pool_new(Reading *reading, const char *selected_field);
void pool_add(Pool *pool, const Node *row, const char *key);
void pool_finish(const Pool *pool);

/* The same among the files of a pattern, for the maps around each file's first value. */
void pool_add_for_pattern(Reading *reading, const Node *row, const char *selected_field);

/* "where: {batch: 1}" for a field that tells the two rows apart, or NULL. */
const char *where_between(Arena *arena, const Node *first, const Node *second);

/* Ends a batch of samples, and starts the next. */
void reading_end_batch(Reading *reading);

void reading_set_joined_aside(Reading *reading, Span span);

/* The mechanisms. */
bool pointer_read(Reading *reading);
bool column_read(Reading *reading);
bool match_read(Reading *reading);
bool tool_read_entries(Reading *reading, const EntryLayout *layout);
bool tool_read_log(Reading *reading, const LogLayout *layout);

#define FAILED_RUN_CURE "run it again, or write failed: REASON in its row"

/* For a map on the way to a value that was selected without `tool`. If it is some tool's entry,
 * makes that tool's checks, and gives the value's unit or NULL. The way goes on by the keys `field`
 * and `inner`, which may be NULL. */
const char *tool_recognise(Reading *reading, Entry entry, const char *field, const char *inner);
void tool_recognise_failed_log(Reading *reading, const Source *log);

/* The same for matches from one offset of a log to another. */
void tool_recognise_joined_logs(Reading *reading, const Source *log, size_t first, size_t last);

/* NULL after a finding. It lives in the findings' arena. */
const GRegex *match_compile(const Node *pattern, Findings *findings);

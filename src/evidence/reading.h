/* One selector at work on one file: what the mechanisms and the tools share. */
#pragma once

#include "evidence/evidence.h"
#include "evidence/tool.h"

enum { MOST_SUGGESTED = 1000 };

struct Selector {
    Span span;
    Target target;
    const Tool *tool;
    const char *name, *field, *pointer, *column, *unit;
    double warmup;       /* in milliseconds */
    const GRegex *match; /* from match_compile */
};

typedef struct {
    const Node *values; /* NULL if it is not parsed, or has faults */
    Findings faults;
} ParsedJson;

struct Evidence {
    Arena *arena;
    const Source *source;
    ParsedJson json[2]; /* with repeated keys refused, and allowed */
    const Source *log;  /* the text as valid UTF-8 */
    const JsonLayout *indexed;
    const EntryIndex *entries; /* by that layout */
};

typedef struct {
    Arena *arena;
    Evidence *evidence;
    const Selector *selector;
    Findings faults;  /* placed in the file */
    const char *unit; /* of the numbers in the file; NULL for the target's own */
    GArray *values;
    size_t most_values;
    bool is_single;
} Reading;

/* Adds a fault of the file as a whole, or at `span`. Both return false. */
bool reading_fail(Reading *reading, const char *code, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool reading_fail_at(Reading *reading, const char *code, Span span, const char *message);

/* Takes the unit that the file or its tool states, unless the selector's stands for it. False after
 * a fault, as are the rest. */
bool reading_set_unit(Reading *reading, const char *stated);

bool reading_add(Reading *reading, double value);

/* Adds "0.433", "433 us" or "nan". False with no fault if the text is none of those. */
bool reading_add_text(Reading *reading, const char *text);

/* Adds a number, or a list's items; lists inside it too if `nested`. `where` is for messages. */
bool reading_add_node(Reading *reading, const Node *node, bool nested, const char *where);

/* The list of the file's JSON values, or NULL. */
const Node *reading_json(Reading *reading, bool repeated_keys);

const Source *reading_log(Reading *reading);

/* A help line for a key that `map` lacks. */
void reading_suggest_key(Reading *reading, const Node *map, const char *wrong);

/* The mechanisms. */
bool pointer_read(Reading *reading);
bool column_read(Reading *reading);
bool match_read(Reading *reading);
bool tool_read_json(Reading *reading, const JsonLayout *layout);
bool tool_read_log(Reading *reading, const LogLayout *layout);

/* NULL after a finding. It lives in the findings' arena. */
const GRegex *match_compile(const Node *pattern, Findings *findings);

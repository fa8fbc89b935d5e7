/* JSON text to a tree, through cJSON, and JSON output. */
#pragma once

#include "base/finding.h"
#include "document/node.h"

#include <stdio.h>

typedef enum {
    JSON_STRICT = 0,
    /* Reads what programs write: bare NaN, nan, Infinity and inf; and \u0000 and lone surrogates
     * as U+FFFD. */
    JSON_PYTHON = 1 << 0,
    JSON_LAST_KEY_WINS = 1 << 1, /* else a repeated key is an error */
} JsonOptions;

/* NULL after a finding. The tree lives in the findings' arena. */
const Node *json_read(const Source *source, unsigned options, Findings *findings);

/* For a program's output. Starts as zeros. */
typedef struct {
    /* NULL, or keys that end with a NULL. A list or map that a value has under one of them may be
     * read as 0, which saves the time of parsing it. */
    const char *const *unwanted;
    /* NULL, or keys that end with a NULL. Under any other key, a list or map of over a million
     * values is bulk: it is not built, and a faulty null stands in its place. */
    const char *const *never_bulk;
    /* The text is a part of a file in which some line starts with JSON. So no prefix is taken, and
     * there may be no value. */
    bool is_part;
    LIST_OF(const Node *) passed_over; /* gets, as texts, the other lines that seem to hold a key */
} JsonLog;

/* Reads one value, JSON Lines, or either among lines of a log. If no line starts with JSON, a
 * prefix may come before it. Gives a list of the values, which is empty only for a part. These
 * nodes have places. */
const Node *json_read_all(const Source *source, unsigned options, JsonLog *log, Findings *findings);

/* Whether a JSON Pointer's keys, which end with a NULL, lead to or into bulk. "*" is any key. */
bool json_leads_to_bulk(const Node *node, char *const *keys);

/* Writes one value, piece by piece. Numbers read back exactly, and non-finite ones are
 * null. No string can steer a terminal or a CI log. Starts as {.out = text}. */
typedef struct {
    GString *out;
    FILE *stream; /* or NULL. `out` is emptied into it as lists and maps end, so it stays small */
    bool breaks_line; /* set it, and the next value starts a line */
    int depth;
    bool follows_value;
} JsonWriter;

/* `key` is NULL outside a map. The brackets are those of a list or a map. */
void json_begin(JsonWriter *json, const char *key, char bracket);
void json_end(JsonWriter *json, char bracket);
void json_put_text(JsonWriter *json, const char *key, const char *text); /* null for NULL */
void json_put_number(JsonWriter *json, const char *key, double number);
void json_put_boolean(JsonWriter *json, const char *key, bool value);
void json_put_node(JsonWriter *json, const char *key, const Node *node);

/* Appends a whole tree in that way. */
void json_write(GString *out, const Node *node);

/* The same as one more line of a list, of which `items` has all between the brackets. */
void json_write_item(GString *items, const Node *node);

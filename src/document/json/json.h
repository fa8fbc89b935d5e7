/* JSON text to a tree and back, through cJSON. */
#pragma once

#include "base/finding.h"
#include "document/node.h"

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
    /* The text is a part of a file in which some line starts with JSON. So no prefix is taken, and
     * there may be no value. */
    bool is_part;
    LIST_OF(const Node *) passed_over; /* gets, as texts, the other lines that seem to hold a key */
} JsonLog;

/* Reads one value, JSON Lines, or either among lines of a log. If no line starts with JSON, a
 * prefix may come before it. Gives a list of the values, which is empty only for a part. These
 * nodes have places. */
const Node *json_read_all(const Source *source, unsigned options, JsonLog *log, Findings *findings);

/* Appends the tree on one line. Numbers read back exactly, and non-finite ones are null. No string
 * in it can steer a terminal or a CI log. */
void json_write(GString *out, const Node *node);

/* What must be known of JSON text, and done to it, before cJSON may see it. */
#pragma once

#include "document/json/json.h"

/* Strings that stand for other values while cJSON reads. Valid UTF-8 has no such bytes. */
#define JSON_NAN "\xFF"
#define JSON_INFINITY "\xFE"
#define JSON_MINUS_INFINITY "\xFD"
#define JSON_BULK "\xFC"

typedef struct {
    uint32_t line, column; /* the column counts bytes */
} JsonPlace;

/* One pass over a text. */
typedef struct {
    const Source *source;
    char *copy;         /* of the text. It is rewritten in place, so offsets stay true */
    bool is_python;     /* see JSON_PYTHON */
    GArray *places;     /* gets the JsonPlace of each key and value, in order; or NULL */
    const JsonLog *log; /* or NULL */
    size_t at, line_start;
    uint32_t line;
    size_t items; /* of all lists, for the limit */
} JsonText;

/* Whether a list or a map opens at `text`, and not a log's "[ INFO ]" or "[3/7]". */
bool json_text_opens_value(const char *text);

/* Moves past the list or map that comes next, or to the end of the text, and makes it fit for
 * cJSON. False after a finding. */
bool json_text_prepare_value(JsonText *text, Findings *findings);

void json_text_next_line(JsonText *text);

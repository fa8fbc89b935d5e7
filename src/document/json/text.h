/* What must be known of JSON text, and done to it, before cJSON may see it. */
#pragma once

#include "base/finding.h"

/* Stands for NaN while cJSON reads: as long as the word, and impossible in valid UTF-8. */
#define JSON_NAN_BYTE "\xFF"

/* Whether a list or a map opens at `line`, and not a log's "[ INFO ]" or "[3/7]". */
bool json_text_opens_value(const char *line);

/* Moves `*offset` past the list or map that comes next, or to the end of the text, and adds the
 * items of its lists to `*items`. It allocates nothing. False after a finding about a limit. */
bool json_text_skip_value(const Source *source, size_t *offset, size_t *items, Findings *findings);

/* A copy of the text from `start` to `end` that cJSON reads rightly, and in which offsets stay
 * true. NULL after a finding. The caller frees it. */
char *json_text_prepare(const Source *source, size_t start, size_t end, bool python,
                        Findings *findings);

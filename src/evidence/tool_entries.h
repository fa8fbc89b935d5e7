/* Which entries of a tool's JSON the selector's `name` means. */
#pragma once

#include "evidence/reading.h"

typedef struct {
    const char *name; /* empty where the tool has no names */
    LIST_OF(const Node *) runs, summaries;
} NamedEntries;

/* Those of one measurement. NULL after a fault. */
const NamedEntries *tool_find_entries(Reading *reading, const JsonLayout *layout);

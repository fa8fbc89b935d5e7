/* Results that someone already has, into the text of a record. It judges nothing. */
#pragma once

#include "project/record.h"

/* The options that say what a column is. */
typedef enum {
    SAID_VARIANT,
    SAID_WORKLOAD,
    SAID_HARDWARE,
    SAID_IGNORE,
    SAID_HIGHER,
    SAID_LOWER,
    SAID_KINDS
} Said;

/* Texts are NULL, and lists end with a NULL or are NULL, as GLib's options leave them. */
typedef struct {
    const char *command; /* as it was typed, for help to add to */
    Words paths;
    char **said[SAID_KINDS];
    char **weights, **waivers; /* each is KEY=VALUE */
    char *baseline, *min, *tolerance, *save;
    gboolean across;
    int table; /* from 1; 0 for all */
} CompareRequest;

typedef struct {
    RecordDraft record;
    const char *reading; /* one line on how the input was read */
    const char *advice;  /* how to give what is missing, or NULL */
    Words files;         /* that the record points at */
} Draft;

/* False after a finding. The draft lives in the findings' arena. */
bool compare_draft(Draft *draft, const CompareRequest *request, Findings *findings);

/* What studygate knows of a benchmark tool's output. A new tool is one entry in tools.c. */
#pragma once

#include "document/node.h"
#include "study/study.h"

typedef struct Reading Reading;

/* One thing that was measured. */
typedef struct {
    const Node *node;
    const Node *run; /* the file's JSON value that holds it, or NULL */
    const char *key; /* the node's in a map, or NULL */
} Entry;

/* Lists of these end with a NULL name. */
typedef struct {
    const char *name; /* "*" stands for any text */
    const char *unit; /* NULL: the tool states none */
    bool is_hint;     /* a metric need not have a unit that this one converts to */
    Better better;    /* BETTER_NONE: the unit says it, or nothing does */
} ToolField;

#define UNIT_IN_ENTRY "?" /* under "time_unit" */

typedef enum {
    ENTRY_RUN,
    ENTRY_SUMMARY, /* stands in when its name has no run */
    ENTRY_IGNORED,
} EntryRole;

/* Output with one entry for each thing that was measured. Only `fields` is required. */
typedef struct {
    /* Turns text that is not JSON into a list of maps. NULL after a fault. */
    const Node *(*parse)(Reading *reading);
    bool repeated_keys;      /* the tool can write a key twice */
    const char *entries_key; /* of the list or map of entries; else the file's values are they */
    /* Rewrites an entry of another version into the form that the rest describes. */
    const Node *(*reshape)(Arena *arena, const Node *entry);
    /* Whether a map that a pointer or a column came across is such an entry. */
    bool (*recognises)(Entry entry);

    const char *(*name_of)(Arena *arena, Entry entry); /* without it, `name` has no meaning */
    const char *other_name_key;
    EntryRole (*role_of)(const Node *entry);
    bool repeats;                          /* entries of one name are samples of one measurement, */
    const char *identity_key;              /* if they agree on this */
    double (*order_of)(const Node *entry); /* never falls within one run */
    const char *start_key;                 /* the time in milliseconds that `warmup` applies to */

    bool (*has_failed)(const Node *entry);
    /* Tells the reading what work was done, and whatever else the entry says of `field`. */
    void (*describe)(Reading *reading, Entry entry, const char *field);

    const char *figures_key;     /* of the map in an entry that holds the fields */
    const char *default_field;   /* NULL: `field` is required; empty: the first label */
    const char *fallback_field;  /* where the default is absent */
    const char *optional_suffix; /* of a field */
    bool has_labels;             /* fields are printed labels, which may be spelt loosely */
    const char *count_key;       /* says how many samples a list must have */
    const ToolField *fields;     /* the first that fits applies */
} EntryLayout;

typedef struct {
    const char *name;
    const char *pattern; /* of what comes before the number and its unit */
} LogField;

typedef struct {
    const char *sign; /* text in the log */
    const char *help;
} LogCause;

/* A console log with one figure for each field. */
typedef struct {
    const LogField *fields; /* the default first */
    const char *failure;    /* text that only a failed run prints */
    const LogCause *causes; /* of a missing summary; the first that fits applies, and "" always */
} LogLayout;

typedef struct {
    const char *name;
    const EntryLayout *entries;
    const LogLayout *log;
    bool (*read_examples)(Reading *reading); /* in place of both */
} Tool;

extern const Tool benchmark_tools[];

/* From tool_text.c. */
const Node *parse_llama_perplexity(Reading *reading);
const Node *parse_mlperf(Reading *reading);
const Node *parse_sha256sum(Reading *reading);

bool read_lm_eval_samples(Reading *reading);

typedef struct EntryIndex EntryIndex;

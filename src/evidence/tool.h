/* What studygate knows of a benchmark tool's output. A new tool is one entry in tools.c. */
#pragma once

#include "document/node.h"

/* Fields and units: lists that end with a NULL name. */
typedef struct {
    const char *name; /* "*" stands for any text */
    const char *unit; /* NULL: the tool states none */
} FieldUnit;

typedef enum {
    ENTRY_RUN,
    ENTRY_SUMMARY, /* stands in when its name has no run */
    ENTRY_IGNORED,
} EntryRole;

/* JSON with one entry for each thing that was measured. Only `fields` is required. */
typedef struct {
    const char *entries_key; /* of the list or map of entries; else the file's values are they */
    /* `key` is the entry's in a map. Without this, `name` has no meaning. */
    const char *(*name_of)(Arena *arena, const Node *entry, const char *key);
    const char *other_name_key;
    EntryRole (*role_of)(const Node *entry);
    bool repeats;             /* entries of one name are samples of one measurement, */
    const char *identity_key; /* if they agree on this */
    bool repeated_keys;       /* the tool can write a key twice */
    bool (*has_failed)(const Node *entry);
    const char *start_key;       /* the time in milliseconds that `warmup` applies to */
    const char *figures_key;     /* of the map in an entry that holds the fields */
    const char *default_field;   /* NULL: `field` is required */
    const char *fallback_field;  /* where the default is absent */
    const char *optional_suffix; /* of a field */
    const char *count_key;       /* says how many samples a list must have */
    const char *unit_key;        /* names the unit of the fields that have UNIT_IN_ENTRY */
    const FieldUnit *fields;     /* the first that fits applies */
} JsonLayout;

#define UNIT_IN_ENTRY "?"

typedef struct {
    const char *name;
    const char *pattern; /* of what comes before the number and its unit */
} LogField;

/* A console log with one figure for each field. */
typedef struct {
    const LogField *fields; /* the default first */
    const char *failure;    /* text that only a failed run prints */
} LogLayout;

typedef struct {
    const char *name;
    const JsonLayout *json; /* either may be NULL */
    const LogLayout *log;
} Tool;

extern const Tool benchmark_tools[];

typedef struct EntryIndex EntryIndex;

/* One table of many studies, so that precedents and odd thresholds show at a glance. */
#pragma once

#include "gate/judgement.h"

typedef enum { INDEX_MARKDOWN, INDEX_JSON, INDEX_CSV } IndexFormat;

typedef struct {
    const char *path;           /* from the folder that links start at */
    bool is_file;               /* false when `path` leads nowhere, as for standard input */
    const char *readme;         /* from the same folder, or NULL */
    const Judgement *judgement; /* NULL for an invalid record */
    bool by_candidate;          /* it gets a row for each candidate, and not just one */
} IndexedRecord;

typedef struct Index Index;

Index *report_index_new(Arena *arena, IndexFormat format);

/* Keeps nothing of the record or of `scratch`. */
void report_index_add(Index *index, Arena *scratch, const IndexedRecord *record);

void report_index_finish(GString *out, const Index *index);

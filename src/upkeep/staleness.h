/* Whether one study's source has changed, and how that is shown. */
#pragma once

#include "history/history.h"
#include "project/record.h"

/* One of source.paths; or the study as a whole, when no path could be compared. */
typedef struct {
    Span span;
    const char *path;
    PathChanges changes;
} SourcePath;

typedef struct {
    const Record *record;
    const char *commit;
    LIST_OF(SourcePath) paths;
    Words own_files; /* changed files that are the study itself, and so do not count */
    bool changed, unknown;
} Staleness;

/* The record is valid. The result lives in its arena. */
Staleness staleness_assess(const Record *record, History *history);

void staleness_append_text(GString *out, const Staleness *staleness, bool colour);

/* `unknown_level` is that of an unknown answer. */
void staleness_add_findings(Findings *findings, const Staleness *staleness, Level unknown_level);

/* A row under STALENESS_TABLE_HEAD. */
void staleness_append_row(GString *out, const Staleness *staleness);
#define STALENESS_TABLE_HEAD                                                                       \
    "### Source code since each study\n\n| Study | Source | Details |\n| --- | --- | --- |\n"

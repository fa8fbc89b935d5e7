/* Whether the source code of studies has changed, and how that is shown. */
#pragma once

#include "history/history.h"
#include "project/record.h"

/* A text of the record, and its place. The text is NULL where the record has none. */
typedef struct {
    const char *text;
    Span span;
} SourceText;

typedef struct {
    Unknown unknown;
    Span span;
} SourceFault;

typedef struct {
    /* From the record. */
    const char *record;
    const Project *project;
    Span span; /* of `source`, or of the first path that has changed */
    SourceText repository, commit, digest, accepted;
    LIST_OF(SourceText) paths;

    bool changed;
    LIST_OF(SourceFault) faults; /* why all or a part cannot be compared */
    const char *new_digest;      /* HEAD's, where it was worked out */
    const char *since;           /* the commit that `changes` start from; NULL if none was found */
    FileChanges changes;         /* these names, and those below, start at the repository's root */
    Words uncommitted, not_counted;
    Unknown status; /* why `uncommitted` could not be listed */
    bool unmerged;  /* the base lacks its commit */
} Staleness;

typedef LIST_OF(Staleness) Stalenesses;

/* The studies of one run. For one thread at a time. */
typedef struct Sources Sources;

/* `repository` is the folder of --repo, or NULL for each record's own. */
Sources *sources_new(Arena *arena, const char *repository);

/* Keeps nothing of the record. Noting one that is not to be assessed saves reading it again. */
void sources_note(Sources *sources, const Record *record, bool assess);

/* Answers for the valid records that are to be assessed. `base` is a revision, or NULL. */
Stalenesses sources_assess(Sources *sources, Workspace *workspace, const char *base);

/* The same, but each gets the digest that can be accepted, or the faults that forbid it. */
Stalenesses sources_digest(Sources *sources, Workspace *workspace);

/* Assesses them, and adds their findings. `unknown_level` is that of an unknown answer. */
void sources_check(Sources *sources, Workspace *workspace, const char *base, Level unknown_level,
                   Findings *findings);

void staleness_add_findings(Findings *findings, const Staleness *staleness, Level unknown_level);
void staleness_append_text(GString *out, Arena *arena, const Staleness *staleness, bool colour);
const Node *staleness_json(Arena *arena, const Staleness *staleness);

/* For a step summary. */
void staleness_append_table(GString *out, Arena *arena, Stalenesses all);

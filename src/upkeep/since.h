/* The project beside an earlier commit: which studies were touched since, and which are gone. */
#pragma once

#include "project/record.h"

/* What tells a study from the others. It is known even for most invalid records. */
typedef struct {
    const char *path;
    const char *family, *id, *readme; /* each may be NULL */
} Identity;

typedef struct {
    const Snapshot *snapshot;
    Workspace *now, *then;
    const char *current, *root; /* the process's folder, and the project's */
    LIST_OF(Identity) gone;     /* records that were deleted, or that only the old policy lists */

    /* The rest is private. */
    Arena *arena;
    const char *given_readme;
    Words readmes;
    const Project *main_project; /* that of the current folder */
    bool main_policy_touched, whole_project;
    GHashTable *old_records, *old_sections, *sections, *ids, *named_readmes;
} Since;

typedef struct {
    const char *revision;
    bool merge_base; /* take the commit where HEAD branched off the revision */
    char *const *operands;
    size_t operand_count;
    Words records;      /* what the operands stand for now */
    const char *readme; /* in place of the records' own, or NULL */
} SinceRequest;

/* NULL after a finding. It lives in the findings' arena. */
Since *since_open(Workspace *workspace, SinceRequest request, Findings *findings);

/* The functions that take a const Since may run on any thread. */

/* Whether the file, or a link on the way to it, differs from the commit's. So does any file outside
 * the repository. */
bool since_touches_file(const Since *since, const char *path);

/* Whether the record, its evidence, its README or the template of that does. */
bool since_touches_study(const Since *since, const Record *record);

/* Whether the policy that judges the record does, or is not the project's own. */
bool since_touches_policy(const Since *since, const Record *record);

/* Whether anything under its source.paths does. */
bool since_touches_source(const Since *since, const Record *record);

/* The record's YAML in the commit, which needs no evidence. NULL if even that cannot be read. */
const Node *since_old_root(const Since *since, Arena *arena, const char *path);

/* The path that the record had in the commit, which differs if it was renamed; NULL if it is new.
 */
const char *since_old_path(const Since *since, const Record *record);

/* Learns which section the record owns, and which it owned. Call it for every record, touched or
 * not, before the two functions below. */
void since_note_section(Since *since, const Record *record, bool touched);

/* The Markdown files that may have an orphan. */
Words since_find_readmes(Since *since);

/* Whether no record owns that section of a README, as far as the records that were read tell. */
bool since_is_orphan(const Since *since, const char *readme, const char *id);

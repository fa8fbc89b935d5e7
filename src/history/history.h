/* Has this path changed since that commit?
 *
 * The trees of the commit and of HEAD are compared, so no history between them is needed, and a
 * change that was reverted is none. No error is ever taken for "unchanged". */
#pragma once

#include "base/text.h"

/* Why there is no answer. Both texts are NULL when there is one. */
typedef struct {
    const char *reason, *remedy;
} Unknown;

typedef struct {
    const char *path; /* from the repository's root */
    const char *how;  /* "added", "deleted" or "modified" */
} FileChange;

typedef struct {
    Unknown unknown;
    LIST_OF(FileChange) files; /* sorted; empty when unchanged or unknown */
    Words uncommitted;         /* files that differ from HEAD in the index or the work tree */
    const char *status_error;  /* why `uncommitted` could not be listed, or NULL */
} PathChanges;

/* A repository, or the reason that it could not be opened. For one thread at a time. */
typedef struct History History;

/* Opens the repository that holds `folder`, and starts libgit2. Both end with the arena.
 * `how_to_choose` ends the advice to take another clone: "name it with --repo DIR". */
History *history_open(Arena *arena, const char *folder, const char *how_to_choose);

/* The absolute path of the work tree, ending in "/"; NULL if there is none. */
const char *history_work_tree(const History *history);

/* A commit and HEAD, ready to be compared. It lives in the arena, which must end before that of
 * the history. */
typedef struct Comparison Comparison;

/* `commit` is a full or abbreviated id. `repository` is "owner/name", a URL or NULL; it explains a
 * missing commit, while any clone or fork that holds the commit will do. NULL with `*unknown`. */
Comparison *history_since(History *history, Arena *arena, const char *repository,
                          const char *commit, Unknown *unknown);

/* `path` is a file or a folder, from the repository's root. */
PathChanges history_changes(const Comparison *comparison, const char *path);

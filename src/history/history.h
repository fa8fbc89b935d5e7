/* A git repository: its commits, and what differs between them.
 *
 * Trees are compared, so no history between two commits is needed, and a change that was reverted
 * is none. No error is ever taken for "unchanged". A commit is passed as its full id. A path is
 * normal, starts at the repository's root, and is "" for the root. */
#pragma once

#include "base/finding.h"
#include "base/text.h"

#include <sys/types.h>

/* Why there is no answer. Both texts are NULL when there is one. */
typedef struct {
    const char *reason, *remedy;
} Unknown;

/* Adds it as a finding with its help. */
Finding *unknown_report(Findings *findings, Code code, Span span, Unknown unknown);

/* A repository, or the reason that it could not be opened. For one thread at a time. */
typedef struct History History;

/* The repository that holds `folder`. It stays open for the run, and only a failure lives in the
 * arena. `how_to_choose` ends the advice to take another clone: "name it with --repo DIR". */
History *history_open(Arena *arena, const char *folder, const char *how_to_choose);

/* The absolute path of the work tree, ending in "/"; NULL if there is none. */
const char *history_work_tree(const History *history);

bool history_is_shallow(const History *history);
bool history_is_sparse(const History *history);

/* The commit that `revision` names, or with `merge_base` the one where HEAD branched off it. NULL
 * with `*unknown`. */
const char *history_commit_id(const History *history, Arena *arena, const char *revision,
                              bool merge_base, Unknown *unknown);

/* The same for a full or abbreviated id from a record, once HEAD has been found. `repository` is
 * "owner/name", a URL or NULL; it explains a missing commit, while any clone or fork that holds the
 * commit will do. */
const char *history_recorded_commit(const History *history, Arena *arena, const char *repository,
                                    const char *id, Unknown *unknown);

/* Whether `commit` is known to be neither `base` nor one of its ancestors. */
bool history_lacks(const History *history, const char *base, const char *commit);

/* The first parent; NULL where the clone's history ends. */
const char *history_parent(const History *history, Arena *arena, const char *commit);

/* The id of a file's or a folder's content, which need not be in the clone; NULL if it is absent.
 */
const char *history_file_id(const History *history, Arena *arena, const char *commit,
                            const char *path);

/* Why the path is no file, folder or submodule of the commit; nothing if it is one. */
Unknown history_explain_path(const History *history, Arena *arena, const char *commit,
                             const char *path);

/* A file or a folder in a commit. Without a commit it is empty. */
typedef struct {
    const char *commit, *path;
} TreePlace;

typedef struct {
    const char *name; /* from the places that were compared; "" for a place that is a file */
    enum { CHANGE_ADDED, CHANGE_DELETED, CHANGE_MODIFIED } how;
    unsigned mode; /* like the id: the new one, or the old one of a deleted file */
    const char *id;
} FileChange;

typedef LIST_OF(FileChange) FileChanges;

/* The files, links and submodules that differ, in order of name. Sets `*unknown` only on an error.
 */
FileChanges history_changes(const History *history, Arena *arena, TreePlace then, TreePlace now,
                            Unknown *unknown);

/* Adds the files under `path` that differ from HEAD in the index or the work tree. */
Unknown history_uncommitted(History *history, const char *path, Words *files);

/* A unified diff of two texts, under the old one's path. It needs no repository. */
const char *history_patch(Arena *arena, const Source *old, const Source *new, bool is_new);

/* The files of one commit, held as their differences from the work tree.
 *
 * A file that is the same on both sides is not here, and is read from the disk. So it works with
 * Git LFS and in a partial clone. Files that git ignores count as the same. All paths are absolute,
 * with no symbolic link in their folders. Any number of threads may use a snapshot. */

/* What the commit has at a path. */
typedef struct {
    const char *path;
    mode_t type; /* S_IFREG, S_IFLNK or S_IFDIR; 0 for nothing that can be read */
    size_t size;
    const char *target; /* of a link */
    Words children;     /* of a folder: the names of its entries that are in the snapshot */
    bool left_out;      /* of a sparse checkout, so the disk does not have its new content */
} OldFile;

typedef struct {
    const char *commit; /* its abbreviated id */
    const char *top;    /* of the work tree */
    /* The files, links and submodules that were added, changed or deleted since. */
    LIST_OF(const OldFile *) changes;

    /* The rest is private. */
    Arena *arena;
    struct git_odb *objects; /* it has a lock of its own */
    struct git_index *index;
    const char *git_folder;
    GHashTable *entries; /* by path */
} Snapshot;

/* The commit that `revision` names, or with `merge_base` the one where HEAD branched off it. The
 * repository is the one that holds `folder`. NULL with `*unknown`. */
const Snapshot *snapshot_open(Arena *arena, const char *folder, const char *revision,
                              bool merge_base, Unknown *unknown);

/* The work tree's files that git tracks or does not ignore, in no order. Some may be gone, or come
 * twice. For one thread at a time. */
Words snapshot_current_files(const Snapshot *snapshot, Arena *arena);

/* One of the changes, or a folder that had one; NULL where the disk is as the commit. */
const OldFile *snapshot_find(const Snapshot *snapshot, const char *path);

/* A descriptor with a regular file's old content; or -1 with `*unknown`. */
int snapshot_read(const Snapshot *snapshot, const OldFile *file, Unknown *unknown);

/* The files of one commit, held as their differences from the work tree.
 *
 * A file that is the same on both sides is not here, and is read from the disk. So it works with
 * Git LFS and in a partial clone. Files that git ignores count as the same. All paths are absolute,
 * with no symbolic link in their folders. Any number of threads may use a snapshot. */
#pragma once

#include "history/history.h"

#include <sys/types.h>

typedef struct Snapshot Snapshot;

/* What the commit has at a path. */
typedef struct {
    const char *path;
    mode_t type; /* S_IFREG, S_IFLNK or S_IFDIR; 0 for nothing that can be read */
    size_t size;
    const char *target; /* of a link */
    Words children;     /* of a folder: the names of its entries that are in the snapshot */
    bool left_out;      /* of a sparse checkout, so the disk does not have its new content */
} OldFile;

typedef LIST_OF(const OldFile *) OldFiles;

/* The commit that `revision` names, or with `merge_base` the one where HEAD branched off it. The
 * repository is the one that holds `folder`. NULL with `*unknown`. */
const Snapshot *snapshot_open(Arena *arena, const char *folder, const char *revision,
                              bool merge_base, Unknown *unknown);

/* The commit's abbreviated id. */
const char *snapshot_commit(const Snapshot *snapshot);

/* The top of the work tree. */
const char *snapshot_top(const Snapshot *snapshot);

/* The files, links and submodules that were added, changed or deleted since. */
OldFiles snapshot_changes(const Snapshot *snapshot);

/* The work tree's files that git tracks or does not ignore, in no order. Some may be gone, or come
 * twice. For one thread at a time. */
Words snapshot_current_files(const Snapshot *snapshot, Arena *arena);

/* One of the changes, or a folder that had one; NULL where the disk is as the commit. */
const OldFile *snapshot_find(const Snapshot *snapshot, const char *path);

/* A descriptor with a regular file's old content; or -1 with `*unknown`. */
int snapshot_read(const Snapshot *snapshot, const OldFile *file, Unknown *unknown);

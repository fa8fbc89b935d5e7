/* What the files of history/ share. */
#pragma once

#include "history/history.h"

#include <git2.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git_index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_remote, git_remote_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_status_list, git_status_list_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)

struct Comparison {
    Arena *arena;
    git_repository *repository;
    git_tree *then, *now;
};

/* libgit2's message for its last error. */
const char *history_last_error(Arena *arena);

/* The answer when an object that should be there cannot be read. */
Unknown history_unreadable(Arena *arena);

/* Whether a sparse checkout leaves the file out. libgit2 reports such a file as deleted. */
bool history_is_left_out(git_index *index, const char *path);

/* The commit that `revision` names, or with `merge_base` the one where HEAD branched off it. */
Unknown history_find_revision(git_commit **commit, const History *history, Arena *arena,
                              const char *revision, bool merge_base);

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

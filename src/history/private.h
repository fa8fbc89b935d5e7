/* What the files of history/ share. */
#pragma once

#include "history/history.h"

#include <git2.h>

/* libgit2 and the TLS, SSH and Kerberos libraries behind it take longer to load than `check` takes
 * to run. So it is not linked, but loaded by history_start, and git_NAME is called as git.NAME. */
/* clang-format off */
#define GIT_FUNCTIONS(F)                                                                           \
    F(commit_free) F(commit_id) F(commit_lookup) F(commit_lookup_prefix) F(commit_parent_id)       \
    F(commit_parentcount) F(commit_tree) F(diff_free) F(diff_get_delta) F(diff_index_to_workdir)   \
    F(diff_num_deltas) F(diff_tree_to_index) F(diff_tree_to_tree) F(error_last)                    \
    F(graph_descendant_of) F(index_entrycount) F(index_free) F(index_get_byindex)                  \
    F(index_get_bypath) F(libgit2_init) F(libgit2_opts) F(merge_base) F(object_free)               \
    F(object_peel) F(odb_free) F(odb_hashfile) F(odb_object_data) F(odb_object_free)               \
    F(odb_object_size) F(odb_read) F(odb_read_header) F(oid_equal) F(oid_fromstrn) F(oid_tostr_s)  \
    F(patch_free) F(patch_from_buffers) F(patch_print) F(remote_free) F(remote_list)               \
    F(remote_lookup) F(remote_url) F(repository_commondir) F(repository_index) F(repository_odb)   \
    F(repository_open_ext) F(repository_workdir) F(revparse_single) F(status_byindex)              \
    F(status_list_entrycount) F(status_list_free) F(status_list_new) F(strarray_dispose)           \
    F(tree_entry_byindex) F(tree_entry_bypath) F(tree_entry_filemode) F(tree_entry_free)           \
    F(tree_entry_id) F(tree_entry_name) F(tree_entrycount) F(tree_free) F(tree_id) F(tree_lookup)
/* clang-format on */

#define GIT_MEMBER(name) __typeof__(git_##name) *(name);
extern struct GitFunctions { GIT_FUNCTIONS(GIT_MEMBER) } git;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git.commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_diff, git.diff_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git.index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_odb_object, git.odb_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_remote, git.remote_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_status_list, git.status_list_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git.tree_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree_entry, git.tree_entry_free)

struct History {
    git_repository *repository; /* NULL when `unknown` is set */
    Unknown unknown;
    /* The uncommitted files under one path, which grows to hold all that were asked about. */
    char *status_path;
    Words uncommitted;
    Unknown status_unknown;
};

/* Loads and starts libgit2, once. Returns why that fails, or NULL. */
const char *history_start(void);

/* The answer when an object or the index cannot be read. */
Unknown history_unreadable(Arena *arena);

/* Whether a sparse checkout leaves the file out. libgit2 reports such a file as deleted. */
bool history_is_left_out(git_index *index, const char *path);

/* The commit's root; NULL on an error. */
git_tree *history_tree(const History *history, const char *commit);

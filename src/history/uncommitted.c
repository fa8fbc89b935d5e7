/* Edits that no commit holds yet. They are mentioned, and never change the answer. */
#include "history/private.h"

/* libgit2 calls a file deleted that a sparse checkout only leaves out. */
static bool is_left_out(git_index *index, const char *path) {
    const git_index_entry *entry = git_index_get_bypath(index, path, 0);
    return entry && (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE);
}

void history_list_uncommitted(const Comparison *comparison, const char *path,
                              PathChanges *changes) {
    if (git_repository_is_bare(comparison->repository))
        return;
    char *paths[] = {arena_strdup(comparison->arena, path)};
    git_status_options options = {
        .version = GIT_STATUS_OPTIONS_VERSION,
        .flags = GIT_STATUS_OPT_INCLUDE_UNTRACKED | GIT_STATUS_OPT_RECURSE_UNTRACKED_DIRS |
                 GIT_STATUS_OPT_DISABLE_PATHSPEC_MATCH | GIT_STATUS_OPT_SORT_CASE_SENSITIVELY,
        .pathspec = {paths, *path ? 1 : 0},
    };
    g_autoptr(git_index) index = NULL;
    g_autoptr(git_status_list) list = NULL;
    if (git_repository_index(&index, comparison->repository) != 0 ||
        git_status_list_new(&list, comparison->repository, &options) != 0) {
        changes->status_error = history_last_error(comparison->arena);
        return;
    }
    for (size_t i = 0; i < git_status_list_entrycount(list); i++) {
        const git_status_entry *entry = git_status_byindex(list, i);
        const git_diff_delta *delta =
            entry->index_to_workdir ? entry->index_to_workdir : entry->head_to_index;
        if (entry->status != GIT_STATUS_WT_DELETED || !is_left_out(index, delta->new_file.path))
            words_add(&changes->uncommitted, arena_strdup(comparison->arena, delta->new_file.path));
    }
}

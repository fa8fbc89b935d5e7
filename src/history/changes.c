/* What differs under a path: between two commits, and between HEAD and the work tree. */
#include "history/private.h"

#include <string.h>

/* What a commit holds at a path. The mode is 0 when it holds nothing. */
typedef struct {
    git_filemode_t mode;
    git_oid id;
    git_tree *tree; /* of a folder */
} TreeItem;

static void clear_item(TreeItem *item) {
    g_autoptr(git_tree) G_GNUC_UNUSED tree = item->tree;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TreeItem, clear_item)

/* False on an error. */
static bool find_item(TreeItem *item, const History *history, TreePlace place) {
    if (!place.commit)
        return true;
    g_autoptr(git_tree) root = history_tree(history, place.commit);
    g_autoptr(git_tree_entry) entry = NULL;
    if (!root)
        return false;
    int status = *place.path ? git.tree_entry_bypath(&entry, root, place.path) : 0;
    /* A tree that the clone lacks is "not found" too, but by the object database. */
    if (status != 0)
        return status == GIT_ENOTFOUND && git.error_last()->klass == GIT_ERROR_TREE;
    item->mode = entry ? git.tree_entry_filemode(entry) : GIT_FILEMODE_TREE;
    item->id = entry ? *git.tree_entry_id(entry) : *git.tree_id(root);
    return item->mode != GIT_FILEMODE_TREE ||
           git.tree_lookup(&item->tree, history->repository, &item->id) == 0;
}

const char *history_file_id(const History *history, Arena *arena, const char *commit,
                            const char *path) {
    g_auto(TreeItem) item = {0};
    find_item(&item, history, (TreePlace){commit, path});
    return item.mode ? arena_strdup(arena, git.oid_tostr_s(&item.id)) : NULL;
}

/* `path` is absent. The remedy depends on the nearest thing above it that is there. */
static const char *remedy_for_absence(const History *history, Arena *arena, const char *commit,
                                      const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *folder = arena_strndup(arena, path, slash ? (size_t)(slash - path) : 0);
    g_auto(TreeItem) above = {0};
    if (find_item(&above, history, (TreePlace){commit, folder}) && !above.mode)
        return remedy_for_absence(history, arena, commit, folder);
    if (above.mode == GIT_FILEMODE_LINK)
        return arena_printf(arena, "%s is a symbolic link: name what it points to", folder);
    if (above.mode == GIT_FILEMODE_COMMIT)
        return arena_printf(arena, "%s is a submodule: name it as a whole", folder);
    if (strpbrk(name, "*?\\"))
        return "name files or folders, with / between the names; patterns are not expanded";
    Words known = {.arena = arena};
    for (size_t i = 0; above.tree && i < git.tree_entrycount(above.tree); i++)
        words_add(&known, git.tree_entry_name(git.tree_entry_byindex(above.tree, i)));
    const char *nearest = words_nearest(&known, name);
    return nearest
               ? arena_printf(arena, "did you mean \"%.*s%s\"?", (int)(name - path), path, nearest)
               : "name a committed file or folder, from the repository's root";
}

Unknown history_explain_path(const History *history, Arena *arena, const char *commit,
                             const char *path) {
    const char *shown = text_excerpt(arena, path);
    g_auto(TreeItem) item = {0};
    if (!find_item(&item, history, (TreePlace){commit, path}))
        return history_unreadable(arena);
    if (item.mode == GIT_FILEMODE_LINK)
        return (Unknown){
            arena_printf(arena, "\"%s\" is a symbolic link, whose target may have changed", shown),
            "name what it points to"};
    return item.mode ? (Unknown){0}
                     : (Unknown){arena_printf(arena, "\"%s\" is not in HEAD", shown),
                                 remedy_for_absence(history, arena, commit, path)};
}

/* A side that has no file has the mode 0. */
static void add_change(Arena *arena, FileChanges *changes, git_diff_file old, git_diff_file new) {
    const git_diff_file *file = new.mode ? &new : &old;
    *LIST_PUSH(arena, *changes) =
        (FileChange){arena_strdup(arena, file->path),
                     !old.mode  ? CHANGE_ADDED
                     : new.mode ? CHANGE_MODIFIED
                                : CHANGE_DELETED,
                     file->mode, arena_strdup(arena, git.oid_tostr_s(&file->id))};
}

static git_diff_file as_file(const TreeItem *item) {
    return (git_diff_file){
        .id = item->id, .path = "", .mode = item->tree ? 0 : (uint16_t)item->mode};
}

FileChanges history_changes(const History *history, Arena *arena, TreePlace then, TreePlace now,
                            Unknown *unknown) {
    /* Without the last, the setting diff.ignoreSubmodules could hide a change. */
    static const git_diff_options options = {.version = GIT_DIFF_OPTIONS_VERSION,
                                             .flags = GIT_DIFF_INCLUDE_TYPECHANGE,
                                             .ignore_submodules = GIT_SUBMODULE_IGNORE_NONE};
    FileChanges changes = {0};
    g_auto(TreeItem) old = {0}, fresh = {0};
    g_autoptr(git_diff) diff = NULL;
    bool found = find_item(&old, history, then) && find_item(&fresh, history, now);
    if (found && old.mode == fresh.mode && git.oid_equal(&old.id, &fresh.id))
        return changes;
    if (!found ||
        git.diff_tree_to_tree(&diff, history->repository, old.tree, fresh.tree, &options) != 0) {
        *unknown = history_unreadable(arena);
        return changes;
    }
    if (as_file(&old).mode || as_file(&fresh).mode)
        add_change(arena, &changes, as_file(&old), as_file(&fresh));
    for (size_t i = 0; i < git.diff_num_deltas(diff); i++) {
        const git_diff_delta *delta = git.diff_get_delta(diff, i);
        add_change(arena, &changes, delta->old_file, delta->new_file);
    }
    return changes;
}

static Unknown read_status(History *history) {
    Arena *arena = history->uncommitted.arena;
    git_status_options options = {
        .version = GIT_STATUS_OPTIONS_VERSION,
        .flags = GIT_STATUS_OPT_INCLUDE_UNTRACKED | GIT_STATUS_OPT_RECURSE_UNTRACKED_DIRS |
                 GIT_STATUS_OPT_DISABLE_PATHSPEC_MATCH | GIT_STATUS_OPT_SORT_CASE_SENSITIVELY,
        .pathspec = {&history->status_path, *history->status_path ? 1 : 0},
    };
    g_autoptr(git_index) index = NULL;
    g_autoptr(git_status_list) list = NULL;
    history->uncommitted = (Words){.arena = arena};
    if (git.repository_index(&index, history->repository) != 0 ||
        git.status_list_new(&list, history->repository, &options) != 0)
        return history_unreadable(arena);
    for (size_t i = 0; i < git.status_list_entrycount(list); i++) {
        const git_status_entry *entry = git.status_byindex(list, i);
        const char *path =
            (entry->index_to_workdir ? entry->index_to_workdir : entry->head_to_index)
                ->new_file.path;
        if (entry->status != GIT_STATUS_WT_DELETED || !history_is_left_out(index, path))
            words_add(&history->uncommitted, arena_strdup(arena, path));
    }
    return (Unknown){0};
}

static bool is_under(const char *folder, const char *path) {
    size_t length = strlen(folder);
    return length == 0 ||
           (strncmp(folder, path, length) == 0 && (path[length] == '/' || !path[length]));
}

/* Each status goes through the whole index, so one serves as many paths as it can. */
Unknown history_uncommitted(History *history, const char *path, Words *files) {
    if (!history_work_tree(history))
        return (Unknown){0};
    if (!history->status_path || !is_under(history->status_path, path)) {
        if (!history->status_path)
            history->status_path = arena_strdup(history->uncommitted.arena, path);
        while (!is_under(history->status_path, path)) {
            char *slash = strrchr(history->status_path, '/');
            *(slash ? slash : history->status_path) = '\0';
        }
        history->status_unknown = read_status(history);
    }
    EACH (file, history->uncommitted)
        if (is_under(path, *file))
            words_add(files, *file);
    return history->status_unknown;
}

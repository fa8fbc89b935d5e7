/* One path, compared between two trees. The walk is ours because settings such as
 * diff.ignoreSubmodules hide changes from git_diff. */
#include "history/private.h"

#include <stdlib.h>
#include <string.h>

/* What a tree holds under a name. The mode is 0 when it holds nothing. */
typedef struct {
    git_filemode_t mode;
    git_oid id;
} Entry;

typedef struct {
    const char *path;
    Entry then, now;
} Difference;

typedef LIST_OF(Difference) Differences;

static Entry entry_of(const git_tree_entry *entry) {
    return entry ? (Entry){git_tree_entry_filemode(entry), *git_tree_entry_id(entry)} : (Entry){0};
}

static bool is_file(Entry entry) {
    return entry.mode && entry.mode != GIT_FILEMODE_TREE;
}

static bool is_same(Entry a, Entry b) {
    return a.mode == b.mode && git_oid_equal(&a.id, &b.id);
}

static const char *join(Arena *arena, const char *folder, const char *name) {
    return arena_printf(arena, "%s%s%s", folder, *folder ? "/" : "", name);
}

/* Leaves `*tree` NULL for anything but a folder. False on an error. */
static bool open_folder(const Comparison *comparison, Entry entry, git_tree **tree) {
    return entry.mode != GIT_FILEMODE_TREE ||
           git_tree_lookup(tree, comparison->repository, &entry.id) == 0;
}

static Entry child(const git_tree *tree, const char *name) {
    return entry_of(tree ? git_tree_entry_byname(tree, name) : NULL);
}

static Words children(Arena *arena, const git_tree *tree) {
    Words names = {.arena = arena};
    for (size_t i = 0; tree && i < git_tree_entrycount(tree); i++)
        words_add(&names, git_tree_entry_name(git_tree_entry_byindex(tree, i)));
    return names;
}

static bool push_children(const Comparison *comparison, Difference folder, Differences *pending) {
    Arena *arena = comparison->arena;
    g_autoptr(git_tree) then = NULL;
    g_autoptr(git_tree) now = NULL;
    if (!open_folder(comparison, folder.then, &then) || !open_folder(comparison, folder.now, &now))
        return false;
    Words old_names = children(arena, then), names = children(arena, now);
    EACH (name, old_names)
        if (!child(now, *name).mode)
            words_add(&names, *name);
    EACH (name, names)
        if (!is_same(child(then, *name), child(now, *name)))
            *LIST_PUSH(arena, *pending) = (Difference){join(arena, folder.path, *name),
                                                       child(then, *name), child(now, *name)};
    return true;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const FileChange *)a)->path, ((const FileChange *)b)->path);
}

static bool list_files(const Comparison *comparison, Difference top, PathChanges *changes) {
    Differences pending = {0};
    *LIST_PUSH(comparison->arena, pending) = top;
    for (size_t i = 0; i < pending.count; i++) {
        Difference next = pending.items[i];
        if (is_file(next.then) || is_file(next.now))
            *LIST_PUSH(comparison->arena, changes->files) =
                (FileChange){next.path, !is_file(next.then) ? "added"
                                        : is_file(next.now) ? "modified"
                                                            : "deleted"};
        if (!push_children(comparison, next, &pending))
            return false;
    }
    if (changes->files.count > 1)
        qsort(changes->files.items, changes->files.count, sizeof(FileChange), compare_paths);
    return true;
}

/* The names along the path, without "." and "..". False when it leaves the repository. */
static bool split_path(const char *path, Words *names) {
    char **pieces =
        arena_adopt(names->arena, g_strsplit(path, "/", -1), (GDestroyNotify)g_strfreev);
    size_t parents = 0;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (size_t i = g_strv_length(pieces); i-- > 0;)
        if (strcmp(pieces[i], "..") == 0)
            parents++;
        else if (!*pieces[i] || strcmp(pieces[i], ".") == 0)
            continue;
        else if (parents > 0)
            parents--;
        else
            g_ptr_array_add(kept, pieces[i]);
    for (size_t i = kept->len; i-- > 0;)
        words_add(names, kept->pdata[i]);
    return parents == 0;
}

static const char *remedy_for_absence(Arena *arena, Difference folder, const git_tree *now,
                                      const char *name) {
    if (folder.now.mode == GIT_FILEMODE_LINK)
        return arena_printf(arena, "%s is a symbolic link: name what it points to", folder.path);
    if (folder.now.mode == GIT_FILEMODE_COMMIT)
        return arena_printf(arena, "%s is a submodule: name it as a whole", folder.path);
    if (strpbrk(name, "*?\\"))
        return "name files or folders, with / between the names; patterns are not expanded";
    Words known = children(arena, now);
    const char *nearest = words_nearest(&known, name);
    return nearest ? arena_printf(arena, "did you mean \"%s\"?", join(arena, folder.path, nearest))
                   : "name a committed file or folder, from the repository's root";
}

/* Moves `at` one name down, on both sides. */
static Unknown descend(const Comparison *comparison, Difference *at, const char *name,
                       const char *quoted) {
    Arena *arena = comparison->arena;
    g_autoptr(git_tree) then = NULL;
    g_autoptr(git_tree) now = NULL;
    if (!open_folder(comparison, at->then, &then) || !open_folder(comparison, at->now, &now))
        return history_unreadable(arena);
    Difference next = {join(arena, at->path, name), child(then, name), child(now, name)};
    if (!next.then.mode && !next.now.mode)
        return (Unknown){arena_printf(arena, "\"%s\" is neither in the commit nor in HEAD", quoted),
                         remedy_for_absence(arena, *at, now, name)};
    *at = next;
    return (Unknown){0};
}

static Unknown locate(const Comparison *comparison, const char *path, Difference *at) {
    const char *quoted = text_excerpt(comparison->arena, path);
    Words names = {.arena = comparison->arena};
    if (!split_path(path, &names))
        return (Unknown){arena_printf(names.arena, "\"%s\" leaves the repository", quoted),
                         "name a file or a folder from the repository's root"};
    *at = (Difference){"",
                       {GIT_FILEMODE_TREE, *git_tree_id(comparison->then)},
                       {GIT_FILEMODE_TREE, *git_tree_id(comparison->now)}};
    EACH (name, names) {
        Unknown unknown = descend(comparison, at, *name, quoted);
        if (unknown.reason)
            return unknown;
    }
    if (at->now.mode == GIT_FILEMODE_LINK && is_same(at->then, at->now))
        return (Unknown){arena_printf(names.arena,
                                      "\"%s\" is a symbolic link, whose target may have changed",
                                      quoted),
                         "name what it points to"};
    return (Unknown){0};
}

/* Uncommitted edits are mentioned, and never change the answer. `path` is empty for the root. */
static void list_uncommitted(const Comparison *comparison, const char *path, PathChanges *changes) {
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
        if (entry->status != GIT_STATUS_WT_DELETED ||
            !history_is_left_out(index, delta->new_file.path))
            words_add(&changes->uncommitted, arena_strdup(comparison->arena, delta->new_file.path));
    }
}

PathChanges history_changes(const Comparison *comparison, const char *path) {
    Difference top = {.path = ""};
    PathChanges changes = {.unknown = locate(comparison, path, &top),
                           .uncommitted = {.arena = comparison->arena}};
    if (changes.unknown.reason)
        return changes;
    if (!is_same(top.then, top.now) && !list_files(comparison, top, &changes))
        return (PathChanges){.unknown = history_unreadable(comparison->arena)};
    list_uncommitted(comparison, top.path, &changes);
    return changes;
}

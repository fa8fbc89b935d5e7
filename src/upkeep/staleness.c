#include "upkeep/staleness.h"

#include "project/readme_path.h"

#include <stdlib.h>
#include <string.h>

/* A study often lives in the folder that it is about. If its record, evidence and README counted,
 * committing it would make it stale, and no commit could mend that. */
typedef struct {
    const Record *record;
    const char *work_tree;
    GHashTable *paths; /* from the work tree's top */
} OwnFiles;

static void add_own_file(const OwnFiles *own, const char *folder, const char *name) {
    Arena *arena = own->record->arena;
    g_autofree char *path = name ? g_canonicalize_filename(name, folder) : NULL;
    const char *resolved = path ? arena_adopt(arena, realpath(path, NULL), free) : NULL;
    if (resolved && g_str_has_prefix(resolved, own->work_tree))
        g_hash_table_add(own->paths, (char *)resolved + strlen(own->work_tree));
}

static GHashTable *list_own_files(const Record *record, const char *work_tree) {
    OwnFiles own = {record, work_tree, g_hash_table_new(g_str_hash, g_str_equal)};
    if (!work_tree)
        return own.paths;
    add_own_file(&own, record->folder->current, record->path);
    Arena *arena = record->arena;
    /* A README that is out of bounds is for `readme` to report. */
    const char *readme = readme_path(record, &(Findings){.arena = arena});
    add_own_file(&own, record->folder->current, readme);
    if (readme) {
        g_autofree char *folder = g_path_get_dirname(readme);
        add_own_file(
            &own, record->folder->current,
            arena_concat(arena, folder, "/", readme_plot_name(arena, record->study), NULL));
    }
    EACH (file, record->study->evidence)
        add_own_file(&own, record->folder->path, file->name);
    return own.paths;
}

static void drop_own_files(PathChanges *changes, GHashTable *own, Words *dropped) {
    size_t kept = 0;
    EACH (file, changes->files)
        if (g_hash_table_contains(own, file->path))
            words_add(dropped, file->path);
        else
            changes->files.items[kept++] = *file;
    changes->files.count = kept;
    kept = 0;
    EACH (path, changes->uncommitted)
        if (!g_hash_table_contains(own, *path))
            changes->uncommitted.items[kept++] = *path;
    changes->uncommitted.count = kept;
}

static Staleness without_answer(Staleness staleness, Span span, Unknown unknown) {
    *LIST_PUSH(staleness.record->arena, staleness.paths) =
        (SourcePath){.span = span, .changes = {.unknown = unknown}};
    staleness.unknown = true;
    return staleness;
}

Staleness staleness_assess(const Record *record, History *history) {
    const Node *root = record->study->root, *source = node_get(root, "source");
    const Node *commit = node_get(source, "commit"), *paths = node_get(source, "paths");
    Staleness staleness = {
        .record = record, .commit = node_text(commit), .own_files = {.arena = record->arena}};
    Span whole =
        source ? node_find(root, "source")->key->span : (Span){.source = root->span.source};
    if (!commit)
        return without_answer(
            staleness, whole,
            (Unknown){"the record has no source.commit",
                      "add the commit that was measured, as git rev-parse HEAD prints it"});
    if (node_item_count(paths) == 0)
        return without_answer(
            staleness, whole,
            (Unknown){"the record has no source.paths",
                      "list the files or folders whose change would outdate the study"});
    Unknown unknown;
    const Comparison *comparison = history_since(
        history, record->arena, node_get_text(source, "repository"), staleness.commit, &unknown);
    if (!comparison)
        return without_answer(staleness, commit->span, unknown);
    g_autoptr(GHashTable) own = list_own_files(record, history_work_tree(history));
    NODE_EACH_ITEM (item, paths) {
        SourcePath *path = LIST_PUSH(record->arena, staleness.paths);
        *path =
            (SourcePath){item->span, node_text(item), history_changes(comparison, node_text(item))};
        drop_own_files(&path->changes, own, &staleness.own_files);
        staleness.changed |= path->changes.files.count > 0;
        staleness.unknown |= path->changes.unknown.reason != NULL;
    }
    return staleness;
}

/* Gathers what studies name, so that a file is looked up without going through all of them. */
#include "upkeep/private.h"

struct Exclusions {
    Arena *arena;
    GHashTable *records;    /* those that were added */
    GHashTable *patterns;   /* lists of them, by the part before the first name with a wildcard */
    const Project *project; /* once it is complete */
};

Exclusions *exclusions_new(Arena *arena) {
    return arena_copy(arena, &(Exclusions){arena, arena_table(arena), arena_table(arena), NULL},
                      sizeof(Exclusions));
}

/* A plain path is a pattern too. */
static void add_pattern(Exclusions *exclusions, const char *folder, const char *name) {
    Arena *arena = exclusions->arena;
    const char *pattern = arena_adopt(arena, g_canonicalize_filename(name, folder), g_free);
    char *fixed = arena_strndup(arena, pattern, strcspn(pattern, "*?["));
    if (strcmp(fixed, pattern) != 0)
        *strrchr(fixed, '/') = '\0';
    Words *list = g_hash_table_lookup(exclusions->patterns, fixed);
    if (!list) {
        list = arena_copy(arena, &(Words){.arena = arena}, sizeof *list);
        g_hash_table_insert(exclusions->patterns, fixed, list);
    }
    words_add_once(list, pattern);
}

static void add_readme(Exclusions *exclusions, const char *folder, const char *readme) {
    Arena *arena = exclusions->arena;
    add_pattern(exclusions, folder, readme);
    add_pattern(
        exclusions, folder,
        arena_concat(arena, readme, "/../", readme_plot_name(arena, &(Study){.id = "*"}), NULL));
}

/* An invalid record's files were not all looked for, so they are taken from its YAML. */
static void add_named_files(Exclusions *exclusions, const char *folder, const Node *node) {
    const char *file = node_get_text(node, "file"), *output = node_get_text(node, "output");
    const char *readme = node_get_text(node, "readme");
    if (file)
        add_pattern(exclusions, folder, file);
    if (output)
        add_pattern(exclusions, folder, output);
    if (readme)
        add_readme(exclusions, folder, readme);
    NODE_EACH_ITEM (item, node)
        add_named_files(exclusions, folder, item);
    NODE_EACH_PAIR (pair, node)
        add_named_files(exclusions, folder, pair->value);
}

void exclusions_add(Exclusions *exclusions, const Record *record) {
    const Folder *folder = record->folder;
    if (!folder)
        return;
    g_hash_table_add(exclusions->records, arena_strdup(exclusions->arena, record->path));
    /* These two add to the folder's inputs. What is out of bounds is for others to report. */
    Findings ignored = {.arena = record->arena};
    path_confine(folder, folder->current, record->path, (Span){0}, &ignored);
    const char *readme = record->study ? readme_path(record, &ignored) : NULL;
    if (readme)
        add_readme(exclusions, folder->current, readme);
    EACH (input, *folder->inputs)
        add_pattern(exclusions, "/", *input);
    if (!record->study)
        add_named_files(exclusions, folder->path,
                        discover_root(record->arena, folder->snapshot, record->path));
}

void exclusions_complete(Exclusions *exclusions, Workspace *workspace, const Project *project) {
    if (exclusions->project)
        return;
    exclusions->project = project;
    Words records = discover_studies(exclusions->arena, workspace, project);
    EACH (path, records)
        if (!g_hash_table_contains(exclusions->records, *path)) {
            g_autoptr(Arena) scratch = arena_new();
            exclusions_add(exclusions, record_load(scratch, workspace, *path));
        }
    /* Every family's README, so that its first study or its last changes no other's digest. */
    const Policy *policy = project->policy ? project->policy : &default_policy;
    if (policy->readme)
        add_readme(exclusions, project->root,
                   readme_for_family(exclusions->arena, policy->readme, "*"));
    if (policy->index)
        add_pattern(exclusions, project->root, policy->index->text);
}

bool exclusions_have(const Exclusions *exclusions, const char *path) {
    g_autofree char *fixed = g_strdup(path);
    for (char *end = fixed + strlen(fixed); end; end = strrchr(fixed, '/')) {
        *end = '\0';
        const Words *list = g_hash_table_lookup(exclusions->patterns, fixed);
        for (size_t i = 0; list && i < list->count; i++)
            if (path_matches(list->items[i], path))
                return true;
    }
    /* A sparse checkout may not have the record. */
    return exclusions->project && discover_lists(exclusions->project, path);
}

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
static void add_pattern(Words *files, const char *folder, const char *name) {
    words_add(files, arena_adopt(files->arena, g_canonicalize_filename(name, folder), g_free));
}

static void add_readme(Words *files, const char *folder, const char *readme) {
    const char *plots = readme_plot_name(files->arena, &(Study){.id = "*"});
    add_pattern(files, folder, readme);
    add_pattern(files, folder, arena_concat(files->arena, readme, "/../", plots, NULL));
}

/* An invalid record's files were not all looked for, so they are taken from its YAML. */
static void add_named_files(Words *files, const char *folder, const Node *node) {
    const char *file = node_get_text(node, "file"), *output = node_get_text(node, "output");
    const char *readme = node_get_text(node, "readme");
    if (file)
        add_pattern(files, folder, file);
    if (output)
        add_pattern(files, folder, output);
    if (readme)
        add_readme(files, folder, readme);
    NODE_EACH_ITEM (item, node)
        add_named_files(files, folder, item);
    NODE_EACH_PAIR (pair, node)
        add_named_files(files, folder, pair->value);
}

Words sources_own_files(const Record *record) {
    const Folder *folder = record->folder;
    Words files = {.arena = record->arena};
    if (!folder)
        return files;
    /* These two add to the folder's inputs. What is out of bounds is for others to report. */
    Findings ignored = {.arena = record->arena};
    path_confine(folder, folder->current, record->path, (Span){0}, &ignored);
    const char *readme = record->study ? readme_path(record, &ignored) : NULL;
    if (readme)
        add_readme(&files, folder->current, readme);
    EACH (input, *folder->inputs)
        add_pattern(&files, "/", *input);
    if (!record->study)
        add_named_files(&files, folder->path,
                        discover_root(record->arena, folder->snapshot, record->path));
    return files;
}

void exclusions_add(Exclusions *exclusions, const char *record, Words own_files) {
    Arena *arena = exclusions->arena;
    g_hash_table_add(exclusions->records, arena_strdup(arena, record));
    EACH (pattern, own_files) {
        char *fixed = arena_strndup(arena, *pattern, strcspn(*pattern, "*?["));
        if (strcmp(fixed, *pattern) != 0)
            *strrchr(fixed, '/') = '\0';
        Words *list = g_hash_table_lookup(exclusions->patterns, fixed);
        if (!list) {
            list = arena_copy(arena, &(Words){.arena = arena}, sizeof *list);
            g_hash_table_insert(exclusions->patterns, fixed, list);
        }
        words_add_once(list, arena_strdup(arena, *pattern));
    }
}

void exclusions_complete(Exclusions *exclusions, Workspace *workspace, const Project *project) {
    if (exclusions->project)
        return;
    exclusions->project = project;
    Words records = discover_studies(exclusions->arena, workspace, project);
    EACH (path, records)
        if (!g_hash_table_contains(exclusions->records, *path)) {
            g_autoptr(Arena) scratch = arena_new();
            exclusions_add(exclusions, *path,
                           sources_own_files(record_load(scratch, workspace, *path)));
        }
    /* Every family's README, so that its first study or its last changes no other's digest. */
    const Policy *policy = project->policy ? project->policy : &default_policy;
    Words files = {.arena = exclusions->arena};
    if (policy->readme)
        add_readme(&files, project->root,
                   readme_for_family(exclusions->arena, policy->readme, "*"));
    if (policy->index)
        add_pattern(&files, project->root, policy->index->text);
    exclusions_add(exclusions, POLICY_FILE_NAME, files);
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

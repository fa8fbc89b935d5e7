/* Walks folders for records, and for what a pattern matches. */
#include "project/project.h"

#include "base/limits.h"
#include "document/yaml/yaml.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Snapshot *at;
    bool with_links;
    Words *paths; /* what is found */
    Findings *findings;
} Search;

static const char *join(Arena *arena, const char *folder, const char *name) {
    if (strcmp(folder, ".") == 0)
        return arena_strdup(arena, name);
    return arena_adopt(arena, g_build_filename(folder, name, NULL), g_free);
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void sort_from(Words *paths, size_t first) {
    if (paths->count > first)
        qsort(paths->items + first, paths->count - first, sizeof(char *), compare_paths);
}

/* Hidden folders are passed over. */
static bool is_open_folder(const FolderEntry *entry) {
    return entry->kind == FILE_FOLDER && entry->name[0] != '.';
}

static void match_segments(const Search *search, const char *path, char **segments) {
    const char *segment = *segments;
    Arena *arena = search->paths->arena;
    if (!segment) {
        if (file_info(search->at, path).kind != FILE_MISSING)
            words_add(search->paths, path);
        return;
    }
    if (!strpbrk(segment, "*?[")) {
        bool stays = !*segment || strcmp(segment, ".") == 0;
        match_segments(search, stays ? path : join(arena, path, segment), segments + 1);
        return;
    }
    if (file_info(search->at, path).kind != FILE_FOLDER)
        return;
    bool any_depth = strcmp(segment, "**") == 0 && segments[1];
    if (any_depth)
        match_segments(search, path, segments + 1);
    FolderEntries entries = file_list(search->at, path, search->findings);
    EACH (entry, entries) {
        if (any_depth) {
            if (is_open_folder(entry))
                match_segments(search, join(arena, path, entry->name), segments);
        } else if (!path_matches(segment, entry->name)) {
            continue;
        } else if (entry->kind == FILE_REGULAR && !segments[1]) {
            words_add(search->paths, join(arena, path, entry->name));
        } else if (is_open_folder(entry) || (entry->kind == FILE_LINK && search->with_links)) {
            match_segments(search, join(arena, path, entry->name), segments + 1);
        }
    }
}

static void add_matches(const Search *search, const char *base, const char *pattern) {
    size_t first = search->paths->count;
    g_auto(GStrv) segments = g_strsplit(pattern, "/", -1);
    match_segments(search, *pattern == '/' ? "/" : base, segments);
    sort_from(search->paths, first);
}

void discover_matches(Words *paths, const char *base, const char *pattern, Findings *findings) {
    add_matches(&(Search){NULL, false, paths, findings}, base, pattern);
}

Words discover_files(const Folder *folder, const char *pattern, Findings *findings) {
    Words paths = {.arena = findings->arena};
    add_matches(&(Search){folder->snapshot, false, &paths, findings}, folder->path, pattern);
    if (folder->inputs) {
        g_autofree char *joined =
            g_build_filename(*pattern == '/' ? "/" : folder->path, pattern, NULL);
        char *resolved = file_resolve(folder->snapshot, joined, folder->inputs);
        words_add(folder->inputs,
                  arena_adopt(folder->inputs->arena,
                              resolved ? resolved : g_canonicalize_filename(joined, "/"), g_free));
    }
    return paths;
}

static bool is_record_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return (g_str_has_suffix(path, ".yaml") || g_str_has_suffix(path, ".yml")) &&
           !workspace_is_policy_name(slash ? slash + 1 : path);
}

static void add_records_under(const Search *search, const char *folder) {
    FolderEntries entries = file_list(search->at, folder, search->findings);
    EACH (entry, entries) {
        const char *path = join(search->paths->arena, folder, entry->name);
        if (is_open_folder(entry))
            add_records_under(search, path);
        else if (entry->kind == FILE_REGULAR && is_record_name(path))
            words_add(search->paths, path);
    }
}

static void add_operand(const Search *search, const char *path) {
    Words *paths = search->paths;
    Findings *findings = search->findings;
    if (strcmp(path, "-") == 0 || file_info(search->at, path).kind != FILE_FOLDER) {
        words_add(paths, path);
        return;
    }
    size_t first = paths->count;
    add_records_under(search, path);
    sort_from(paths, first);
    if (paths->count == first) {
        findings_add(findings, CODE_NO_RECORDS, file_span(findings->arena, path),
                     "there is no record in this folder");
        findings_help(findings, "a record is a *.yaml or *.yml file; hidden folders and symbolic "
                                "links are passed over");
    }
}

/* A wildcard also matches other files, so only those named like a record count. */
static bool counts_as_record(const char *match, const char *pattern) {
    return is_record_name(match) ||
           (g_str_has_suffix(pattern, ".json") && g_str_has_suffix(match, ".json"));
}

static void add_pattern(const Search *search, const char *root, const Node *pattern) {
    Words *paths = search->paths, matches = {.arena = paths->arena};
    Findings *findings = search->findings;
    size_t first = paths->count;
    add_matches(&(Search){search->at, false, &matches, findings}, root, pattern->text);
    EACH (match, matches)
        if (file_info(search->at, *match).kind == FILE_FOLDER)
            add_records_under(search, *match);
        else if (!strpbrk(pattern->text, "*?[") || counts_as_record(*match, pattern->text))
            words_add(paths, *match);
    sort_from(paths, first);
    if (paths->count == first) {
        findings_add(findings, CODE_NO_RECORDS, pattern->span, "no record matches \"%s\"",
                     text_excerpt(paths->arena, pattern->text));
        findings_help(findings, "patterns start at the project's root");
    }
}

static void add_policy_records(const Search *search, const Folder *here) {
    Findings *findings = search->findings;
    findings_append(findings, &here->project->findings);
    /* In a commit they are never printed, and stay as the reason for each record. */
    if (!search->at)
        here->project->findings.count = 0;
    if (!here->project->policy)
        return;
    NODE_EACH_ITEM (pattern, here->project->records)
        add_pattern(search, path_relative(findings->arena, here->current, here->project->root),
                    pattern);
    if (node_item_count(here->project->records) == 0) {
        findings_add(findings, CODE_NO_RECORDS, file_span(findings->arena, "."),
                     "no record is named, and the project's policy lists none");
        if (here->misnamed_policy)
            findings_help(findings, "%s is never read: rename it to " POLICY_FILE_NAME,
                          here->misnamed_policy);
        else
            findings_help(findings,
                          "give a PATH, or add records: [studies/*.yaml] to " POLICY_FILE_NAME
                          " in the project's root");
    }
}

Words discover_records(Workspace *workspace, char *const *paths, size_t count, Findings *findings) {
    Words found = {.arena = findings->arena}, distinct = {.arena = findings->arena};
    const Snapshot *at = workspace_snapshot(workspace);
    Search search = {at, false, &found, findings};
    if (count == 0)
        add_policy_records(&search, workspace_folder(workspace, "."));
    for (size_t i = 0; i < count; i++)
        add_operand(&search, paths[i]);
    g_autofree char *current = g_get_current_dir();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (path, found)
        if (g_hash_table_add(seen, g_canonicalize_filename(*path, current)))
            words_add(&distinct, *path);
    return distinct;
}

static bool pattern_takes(const Project *project, const Node *pattern, const char *path) {
    g_autofree char *from_root = g_canonicalize_filename(pattern->text, project->root);
    g_autofree char *under = g_build_filename(from_root, "**", "*", NULL);
    return strcmp(path, from_root) == 0 ||
           (counts_as_record(path, pattern->text) &&
            (path_matches(from_root, path) || path_matches(under, path)));
}

bool discover_lists(const Project *project, const char *path) {
    NODE_EACH_ITEM (pattern, project->records)
        if (pattern_takes(project, pattern, path))
            return true;
    return false;
}

bool discover_would_find(const Folder *here, const Finding *finding, const char *path) {
    Span at = finding->span;
    g_autofree char *file = g_canonicalize_filename(path, here->current);
    NODE_EACH_ITEM (pattern, here->project->records)
        if (pattern->span.line == at.line && pattern->span.column == at.column)
            return pattern_takes(here->project, pattern, file);
    g_autofree char *folder = g_canonicalize_filename(at.source->path, here->current);
    return path_is_within(folder, file);
}

static const Source *read_quietly(Arena *arena, const Snapshot *at, const char *path) {
    return file_info(at, path).kind == FILE_REGULAR
               ? file_read_at(at, path, LIMIT_RECORD_BYTES, "", &(Findings){.arena = arena})
               : NULL;
}

const Node *discover_root(Arena *arena, const Snapshot *at, const char *path) {
    const Source *source = read_quietly(arena, at, path);
    return source ? yaml_read(source, &(Findings){.arena = arena}) : NULL;
}

static bool holds_a_study(const Snapshot *at, const char *path) {
    g_autoptr(Arena) arena = arena_new();
    const Source *source = read_quietly(arena, at, path);
    /* Large JSON output may lie among the records, and is not worth parsing. */
    const Node *root = source && strstr(source->text, "variants")
                           ? yaml_read(source, &(Findings){.arena = arena})
                           : NULL;
    return node_get(root, "family") && node_get(root, "variants");
}

Words discover_studies(Arena *arena, Workspace *workspace, const Project *project) {
    Words paths = {.arena = arena}, studies = {.arena = arena};
    Search search = {workspace_snapshot(workspace), false, &paths, &(Findings){.arena = arena}};
    const char *root =
        path_relative(arena, workspace_folder(workspace, ".")->current, project->root);
    NODE_EACH_ITEM (pattern, project->records)
        add_pattern(&search, root, pattern);
    if (node_item_count(project->records) > 0)
        return paths;
    add_records_under(&search, root);
    EACH (path, paths)
        if (holds_a_study(search.at, *path))
            words_add(&studies, *path);
    return studies;
}

/* The files beside what the pattern matches, and under the folders that it matches. */
static Words list_neighbours(Arena *arena, const Folder *here, const char *pattern) {
    Words paths = {.arena = arena};
    Search search = {NULL, true, &paths, &(Findings){.arena = arena}};
    const char *root = path_relative(arena, here->current, here->project->root);
    g_autofree char *folder = g_path_get_dirname(pattern);
    if (file_info(NULL, join(arena, root, pattern)).kind != FILE_FOLDER)
        add_matches(&search, root, join(arena, folder, "*"));
    if (!counts_as_record(pattern, pattern))
        add_matches(&search, root, join(arena, pattern, "**/*"));
    return paths;
}

void discover_strays(Workspace *workspace, Words records, Findings *findings) {
    const Folder *here = workspace_folder(workspace, ".");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (path, records)
        g_hash_table_add(seen, g_canonicalize_filename(*path, here->current));
    NODE_EACH_ITEM (pattern, here->project->records) {
        Words neighbours = list_neighbours(findings->arena, here, pattern->text);
        EACH (path, neighbours) {
            g_autofree char *lower = g_ascii_strdown(*path, -1);
            if (!counts_as_record(lower, ".json") ||
                !g_hash_table_add(seen, g_canonicalize_filename(*path, here->current)))
                continue;
            Words links = {.arena = findings->arena};
            g_autofree char *target = file_resolve(NULL, *path, &links);
            /* A link to a record that is read is only its second name. */
            if (!target || (links.count && g_hash_table_contains(seen, target)) ||
                !holds_a_study(NULL, *path))
                continue;
            findings_add(findings, CODE_STRAY_RECORD, file_span(findings->arena, *path),
                         "this record is never checked: the policy's \"%s\" misses it",
                         text_excerpt(findings->arena, pattern->text));
            findings_help(findings, "%s",
                          links.count
                              ? "patterns pass over symbolic links: add the file that it leads to "
                                "under records"
                              : "rename it, add it under records, or move it out of this folder");
        }
    }
}

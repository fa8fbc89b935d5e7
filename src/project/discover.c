#include "project/discover.h"

#include "project/path.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *name, *path;
    bool is_folder;
} Entry;

typedef LIST_OF(Entry) Entries;

static Span whole(Arena *arena, const char *path) {
    return (Span){.source = source_new(arena, path, NULL, 0)};
}

static const char *join(Arena *arena, const char *folder, const char *name) {
    if (strcmp(folder, ".") == 0)
        return arena_strdup(arena, name);
    return arena_adopt(arena, g_build_filename(folder, name, NULL), g_free);
}

/* The regular files and the folders that are not hidden. GDir would cost a stat for each. */
static Entries list_folder(const char *folder, Findings *findings) {
    Entries entries = {0};
    DIR *stream = opendir(folder);
    if (!stream) {
        findings_add(findings, LEVEL_INVALID, "unreadable", whole(findings->arena, folder),
                     "cannot read the folder: %s", g_strerror(errno));
        return entries;
    }
    for (const struct dirent *entry = NULL; (entry = readdir(stream));) {
        const char *path = join(findings->arena, folder, entry->d_name);
        struct stat status = {.st_mode = (mode_t)DTTOIF(entry->d_type)};
        if (entry->d_type == DT_UNKNOWN)
            lstat(path, &status);
        if (S_ISREG(status.st_mode) || (S_ISDIR(status.st_mode) && entry->d_name[0] != '.'))
            *LIST_PUSH(findings->arena, entries) =
                (Entry){path + strlen(path) - strlen(entry->d_name), path, S_ISDIR(status.st_mode)};
    }
    closedir(stream);
    return entries;
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void sort_from(Words *paths, size_t first) {
    if (paths->count > first)
        qsort(paths->items + first, paths->count - first, sizeof(char *), compare_paths);
}

static void match_segments(Words *paths, const char *path, char **segments, Findings *findings) {
    const char *segment = *segments;
    if (!segment) {
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            words_add(paths, path);
        return;
    }
    if (!*segment || strcmp(segment, ".") == 0) {
        match_segments(paths, path, segments + 1, findings);
        return;
    }
    if (!strpbrk(segment, "*?[")) {
        match_segments(paths, join(paths->arena, path, segment), segments + 1, findings);
        return;
    }
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return;
    bool any_depth = strcmp(segment, "**") == 0 && segments[1];
    if (any_depth)
        match_segments(paths, path, segments + 1, findings);
    Entries entries = list_folder(path, findings);
    EACH (entry, entries) {
        if (segments[1] && !entry->is_folder)
            continue;
        if (any_depth)
            match_segments(paths, entry->path, segments, findings);
        else if (fnmatch(segment, entry->name, FNM_PERIOD) == 0)
            match_segments(paths, entry->path, segments + 1, findings);
    }
}

void discover_matches(Words *paths, const char *base, const char *pattern, Findings *findings) {
    size_t first = paths->count;
    g_auto(GStrv) segments = g_strsplit(pattern, "/", -1);
    match_segments(paths, *pattern == '/' ? "/" : base, segments, findings);
    sort_from(paths, first);
}

Words discover_files(const Folder *folder, const char *pattern, Findings *findings) {
    Words paths = {.arena = findings->arena};
    discover_matches(&paths, folder->path, pattern, findings);
    return paths;
}

static bool is_record_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return (g_str_has_suffix(path, ".yaml") || g_str_has_suffix(path, ".yml")) &&
           strcmp(slash ? slash + 1 : path, POLICY_FILE_NAME) != 0;
}

static void add_records_under(Words *paths, const char *folder, Findings *findings) {
    Entries entries = list_folder(folder, findings);
    EACH (entry, entries) {
        if (entry->is_folder)
            add_records_under(paths, entry->path, findings);
        else if (is_record_name(entry->name))
            words_add(paths, entry->path);
    }
}

static void add_operand(Words *paths, const char *path, Findings *findings) {
    if (strcmp(path, "-") == 0 || !g_file_test(path, G_FILE_TEST_IS_DIR)) {
        words_add(paths, path);
        return;
    }
    size_t first = paths->count;
    add_records_under(paths, path, findings);
    sort_from(paths, first);
    if (paths->count == first) {
        findings_add(findings, LEVEL_INVALID, "no-records", whole(findings->arena, path),
                     "there is no record in this folder");
        findings_help(findings, "a record is a *.yaml or *.yml file; hidden folders and symbolic "
                                "links are passed over");
    }
}

static void add_pattern(Words *paths, const Folder *here, const Node *pattern, Findings *findings) {
    Words matches = {.arena = paths->arena};
    size_t first = paths->count;
    discover_matches(&matches, path_relative(paths->arena, here->current, here->project->root),
                     pattern->text, findings);
    EACH (match, matches) {
        /* A wildcard also matches other files, so only those named like a record count. */
        bool named_outright = strpbrk(pattern->text, "*?[") == NULL;
        if (g_file_test(*match, G_FILE_TEST_IS_DIR))
            add_records_under(paths, *match, findings);
        else if (named_outright || is_record_name(*match) ||
                 g_str_has_suffix(pattern->text, ".json"))
            words_add(paths, *match);
    }
    sort_from(paths, first);
    if (paths->count == first) {
        findings_add(findings, LEVEL_INVALID, "no-records", pattern->span,
                     "no record matches \"%s\"", text_excerpt(paths->arena, pattern->text));
        findings_help(findings, "patterns start at the project's root");
    }
}

static void add_policy_records(Words *paths, Workspace *workspace, Findings *findings) {
    const Folder *here = workspace_folder(workspace, ".");
    findings_append(findings, &here->project->findings);
    here->project->findings.count = 0;
    if (!here->project->policy)
        return;
    NODE_EACH_ITEM (pattern, here->project->policy->records)
        add_pattern(paths, here, pattern, findings);
    if (node_item_count(here->project->policy->records) == 0) {
        findings_add(findings, LEVEL_INVALID, "no-records", whole(findings->arena, "."),
                     "no record is named, and the project's policy lists none");
        findings_help(findings, "give a PATH, or add records: [studies/*.yaml] to " POLICY_FILE_NAME
                                " in the project's root");
    }
}

Words discover_records(Workspace *workspace, char *const *paths, size_t count, Findings *findings) {
    Words found = {.arena = findings->arena}, distinct = {.arena = findings->arena};
    if (count == 0)
        add_policy_records(&found, workspace, findings);
    for (size_t i = 0; i < count; i++)
        add_operand(&found, paths[i], findings);
    g_autofree char *current = g_get_current_dir();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (path, found)
        if (g_hash_table_add(seen, g_canonicalize_filename(*path, current)))
            words_add(&distinct, *path);
    return distinct;
}

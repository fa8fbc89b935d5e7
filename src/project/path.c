/* Compares paths, matches them with patterns, and confines them. */
#include "project/project.h"

#include "base/text.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>

bool path_is_within(const char *folder, const char *path) {
    size_t length = strlen(folder);
    return strncmp(folder, path, length) == 0 &&
           (length == 1 || path[length] == '/' || path[length] == '\0');
}

const char *path_relative(Arena *arena, const char *from, const char *to) {
    g_autofree char *common = g_strdup(from);
    Words steps = {.arena = arena};
    while (!path_is_within(common, to)) {
        char *slash = strrchr(common, '/');
        slash[slash == common] = '\0';
        words_add(&steps, "..");
    }
    const char *rest = to + strlen(common);
    rest += *rest == '/';
    if (*rest)
        words_add(&steps, rest);
    return steps.count ? words_join(&steps, "/", "/") : ".";
}

typedef enum { MATCH_HIDDEN = 1, MATCH_ABOVE = 2, MATCH_THROUGH = 4 } MatchOptions;

static bool matches_names(char **pattern, char **names, unsigned options) {
    if (!*pattern || !*names)
        return *pattern ? options & MATCH_THROUGH : !*names || options & MATCH_ABOVE;
    int flags = options & MATCH_HIDDEN ? 0 : FNM_PERIOD;
    if (strcmp(*pattern, "**") == 0 && pattern[1])
        return matches_names(pattern + 1, names, options) ||
               (names[1] && fnmatch("*", *names, flags) == 0 &&
                matches_names(pattern, names + 1, options));
    /* A wildcard for a folder does not match a file. */
    bool matches = strcmp(*pattern, *names) == 0 ||
                   ((names[1] || !pattern[1]) && fnmatch(*pattern, *names, flags) == 0);
    return matches && matches_names(pattern + 1, names + 1, options);
}

static bool matches(const char *pattern, const char *path, unsigned options) {
    size_t fixed = strcspn(pattern, "*?[\\");
    if (strncmp(path, pattern, MIN(fixed, strlen(path))) != 0)
        return false;
    g_auto(GStrv) pattern_names = g_strsplit(pattern, "/", -1), names = g_strsplit(path, "/", -1);
    return matches_names(pattern_names, names, options);
}

bool path_matches(const char *pattern, const char *path) {
    return matches(pattern, path, 0);
}

bool path_is_covered(const char *pattern, const char *path) {
    return matches(pattern, path, MATCH_HIDDEN | MATCH_ABOVE);
}

bool path_meets_pattern(const char *path, const char *pattern) {
    return matches(pattern, path, MATCH_ABOVE | MATCH_THROUGH);
}

static bool is_inside_git_folder(const char *path) {
    g_autofree char *closed = g_strconcat("/", path, "/", NULL);
    return strcasestr(closed, "/.git/") != NULL;
}

const char *path_confine(const Folder *folder, const char *base, const char *name, Span span,
                         Findings *findings) {
    const char *root = folder->project->root, *shown = text_excerpt(findings->arena, name);
    g_autofree char *joined =
        g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(base, name, NULL);
    FileKind kind;
    g_autofree char *path = file_resolve_kind(folder->snapshot, joined, folder->inputs, &kind);
    if (path && folder->inputs)
        words_add(folder->inputs, arena_strdup(folder->inputs->arena, path));
    if (!path) {
        findings_add(findings, CODE_UNREADABLE, span, "cannot reach \"%s\": %s", shown,
                     g_strerror(errno));
        findings_help(findings, "check each folder and symbolic link on the way");
    } else if (!path_is_within(root, path) || is_inside_git_folder(path + strlen(root))) {
        findings_add(findings, CODE_OUTSIDE_PROJECT, span, "\"%s\" lies %s", shown,
                     path_is_within(root, path) ? "inside .git" : "outside the project");
        findings_help(findings,
                      "the project's root is %s, and symbolic links count as where they "
                      "lead; --root names another root",
                      path_relative(findings->arena, folder->current, root));
    } else if (kind != FILE_MISSING && kind != FILE_REGULAR) {
        findings_add(findings, CODE_UNREADABLE, span, "\"%s\" is not a regular file", shown);
        findings_help(findings, "name a file, not a folder or a device");
    } else {
        return path_relative(findings->arena, folder->current, path);
    }
    return NULL;
}

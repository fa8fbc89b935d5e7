#include "project/path.h"

#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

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

/* Like realpath, but the end of the path need not exist yet. NULL with errno set. */
static char *resolve_future_path(const char *path) {
    char *resolved = realpath(path, NULL);
    if (resolved || errno != ENOENT)
        return resolved;
    struct stat status;
    g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
    /* A dangling link, or ".." after a missing folder, would lead where no check has looked. */
    if (lstat(path, &status) == 0 || strcmp(name, "..") == 0 || strcmp(parent, path) == 0) {
        errno = ENOENT;
        return NULL;
    }
    g_autofree char *folder = resolve_future_path(parent);
    return folder ? g_canonicalize_filename(name, folder) : NULL;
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
    g_autofree char *path = resolve_future_path(joined);
    struct stat status;
    if (!path) {
        findings_add(findings, LEVEL_INVALID, "unreadable", span, "cannot reach \"%s\": %s", shown,
                     g_strerror(errno));
        findings_help(findings, "check each folder and symbolic link on the way");
    } else if (!path_is_within(root, path) || is_inside_git_folder(path + strlen(root))) {
        findings_add(findings, LEVEL_INVALID, "outside-project", span, "\"%s\" lies %s", shown,
                     path_is_within(root, path) ? "inside .git" : "outside the project");
        findings_help(findings,
                      "the project's root is %s, and symbolic links count as where they "
                      "lead; --root names another root",
                      path_relative(findings->arena, folder->current, root));
    } else if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        findings_add(findings, LEVEL_INVALID, "unreadable", span, "\"%s\" is not a regular file",
                     shown);
        findings_help(findings, "name a file, not a folder or a device");
    } else {
        return path_relative(findings->arena, folder->current, path);
    }
    return NULL;
}

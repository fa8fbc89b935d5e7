/* Finds and reads files, on the disk or in a commit. */
#include "project/project.h"

#include "base/limits.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_PIPE_READ = 64 * 1024, MOST_LINKS = 40 };

static FileKind kind_of(mode_t mode) {
    return !mode           ? FILE_MISSING
           : S_ISREG(mode) ? FILE_REGULAR
           : S_ISDIR(mode) ? FILE_FOLDER
           : S_ISLNK(mode) ? FILE_LINK
                           : FILE_OTHER;
}

/* lstat, of a path whose folders are resolved. Sets errno for a missing file. */
static FileInfo look(const Snapshot *at, const char *path) {
    const OldFile *old = at ? snapshot_find(at, path) : NULL;
    struct stat status = {0};
    errno = ENOENT;
    if (old)
        return (FileInfo){kind_of(old->type), old->size};
    lstat(path, &status);
    return (FileInfo){kind_of(status.st_mode), (size_t)status.st_size};
}

static char *link_target(const Snapshot *at, const char *path) {
    const OldFile *old = at ? snapshot_find(at, path) : NULL;
    return old ? g_strdup(old->target) : g_file_read_link(path, NULL);
}

typedef struct {
    const Snapshot *at;
    Words *links;
    GString *done; /* resolved so far; empty for the root */
    FileKind kind; /* of that */
    int hops;
} PathWalk;

/* Returns 0, or the cause as an errno. */
static int walk_along(PathWalk *walk, const char *path) {
    GString *done = walk->done;
    if (*path == '/')
        g_string_truncate(done, 0);
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (char **name = names; *name; name++) {
        size_t length = done->len;
        bool up = strcmp(*name, "..") == 0;
        if (walk->kind == FILE_MISSING ? up : walk->kind != FILE_FOLDER)
            return walk->kind == FILE_MISSING ? ENOENT : ENOTDIR;
        if (up && length > 0)
            g_string_truncate(done, (size_t)(strrchr(done->str, '/') - done->str));
        if (up || !**name || strcmp(*name, ".") == 0)
            continue;
        g_string_append(g_string_append_c(done, '/'), *name);
        if (walk->kind == FILE_MISSING)
            continue;
        walk->kind = look(walk->at, done->str).kind;
        if (walk->kind == FILE_MISSING && errno != ENOENT)
            return errno;
        if (walk->kind != FILE_LINK)
            continue;
        if (walk->links)
            words_add(walk->links, arena_strdup(walk->links->arena, done->str));
        g_autofree char *target = link_target(walk->at, done->str);
        g_string_truncate(done, length);
        walk->kind = FILE_FOLDER;
        int cause = !target ? ENOENT : ++walk->hops > MOST_LINKS ? ELOOP : walk_along(walk, target);
        if (cause)
            return cause;
    }
    return 0;
}

static void *find_current_folder(G_GNUC_UNUSED void *unused) {
    return getcwd(NULL, 0);
}

char *file_resolve_kind(const Snapshot *at, const char *path, Words *links, FileKind *kind) {
    static GOnce once = G_ONCE_INIT; /* the process never leaves its folder */
    const char *current = g_once(&once, find_current_folder, NULL);
    *kind = FILE_MISSING;
    errno = ENOENT;
    if (!current)
        return NULL;
    /* The way to the current folder has no link, and need not be walked for each file. */
    size_t known = strlen(current);
    if (strncmp(path, current, known) == 0 && path[known] == '/' &&
        g_ascii_isalnum(path[known + 1]))
        path += known + 1;
    PathWalk walk = {at, links, g_string_new(strcmp(current, "/") == 0 ? "" : current), FILE_FOLDER,
                     0};
    int cause = *path ? walk_along(&walk, path) : ENOENT;
    *kind = cause ? FILE_MISSING : walk.kind;
    char *resolved =
        g_string_free(g_string_append(walk.done, walk.done->len ? "" : "/"), cause != 0);
    errno = cause ? cause : ENOENT;
    return resolved;
}

char *file_resolve(const Snapshot *at, const char *path, Words *links) {
    FileKind kind;
    return file_resolve_kind(at, path, links, &kind);
}

FileInfo file_info(const Snapshot *at, const char *path) {
    struct stat status = {0};
    if (!at) {
        stat(path, &status);
        return (FileInfo){kind_of(status.st_mode), (size_t)status.st_size};
    }
    FileKind kind;
    g_autofree char *resolved = file_resolve_kind(at, path, NULL, &kind);
    return kind == FILE_MISSING ? (FileInfo){kind, 0} : look(at, resolved);
}

FileKind file_kind(const Snapshot *at, const char *path) {
    if (!at)
        return look(NULL, path).kind;
    g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
    FileKind kind;
    g_autofree char *folder = file_resolve_kind(at, parent, NULL, &kind);
    g_autofree char *whole = kind == FILE_FOLDER ? g_build_filename(folder, name, NULL) : NULL;
    return whole ? look(at, whole).kind : FILE_MISSING;
}

Span file_span(Arena *arena, const char *path) {
    return (Span){.source = source_new(arena, arena_strdup(arena, path), NULL, 0)};
}

/* GDir would cost a stat for each entry. */
FolderEntries file_list(const Snapshot *at, const char *folder, Findings *findings) {
    Arena *arena = findings->arena;
    FolderEntries entries = {0};
    g_autofree char *resolved = at ? file_resolve(at, folder, NULL) : NULL;
    const char *path = resolved ? resolved : folder;
    const OldFile *old = resolved ? snapshot_find(at, resolved) : NULL;
    for (size_t i = 0; old && i < old->children.count; i++) {
        g_autofree char *child = g_build_filename(path, old->children.items[i], NULL);
        *LIST_PUSH(arena, entries) = (FolderEntry){old->children.items[i], look(at, child).kind};
    }
    DIR *stream = old && look(NULL, path).kind != FILE_FOLDER ? NULL : opendir(path);
    if (!stream && !old)
        findings_add(findings, CODE_UNREADABLE, file_span(arena, folder),
                     "cannot read the folder: %s", g_strerror(errno));
    if (!stream)
        return entries;
    for (const struct dirent *entry = NULL; (entry = readdir(stream));) {
        const char *name = entry->d_name;
        bool known = entry->d_type != DT_UNKNOWN;
        g_autofree char *child = at || !known ? g_build_filename(path, name, NULL) : NULL;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !(at && snapshot_find(at, child)))
            *LIST_PUSH(arena, entries) = (FolderEntry){
                arena_strdup(arena, name),
                known ? kind_of((mode_t)DTTOIF(entry->d_type)) : look(NULL, child).kind};
    }
    closedir(stream);
    return entries;
}

static Source *cannot_read(const char *path, const char *cause, Findings *findings) {
    findings_add(findings, CODE_UNREADABLE, file_span(findings->arena, path),
                 "cannot read the file: %s", cause);
    return NULL;
}

/* g_file_get_contents has no limit, and a pipe or a device has no size to check first. */
static Source *read_descriptor(int descriptor, const char *path, size_t limit, const char *what,
                               Findings *findings) {
    struct stat status;
    bool regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    size_t size = regular ? (size_t)status.st_size : FIRST_PIPE_READ, length = 0;
    g_autofree char *text = NULL;
    /* One byte more than is expected shows where the file ends. */
    for (size_t capacity = size + 1; length <= limit && !(regular && size > limit); capacity *= 2) {
        capacity = MIN(capacity, limit + 1);
        text = g_realloc(text, capacity);
        ssize_t got = 1;
        while (length < capacity && (got = read(descriptor, text + length, capacity - length))) {
            if (got < 0 && errno != EINTR)
                return cannot_read(path, g_strerror(errno), findings);
            length += (size_t)MAX(got, 0);
        }
        if (got == 0) {
            text[length] = '\0';
            return source_new(findings->arena, arena_strdup(findings->arena, path),
                              arena_adopt(findings->arena, g_steal_pointer(&text), g_free), length);
        }
    }
    findings_add(findings, CODE_LIMIT, file_span(findings->arena, path),
                 "the file is larger than the limit of %zu MiB for %s", limit / MEBIBYTE, what);
    return NULL;
}

int file_open(const Snapshot *at, const char *path, Findings *findings) {
    FileKind kind = FILE_REGULAR;
    g_autofree char *resolved = at ? file_resolve_kind(at, path, NULL, &kind) : NULL;
    const OldFile *old = resolved && kind == FILE_REGULAR ? snapshot_find(at, resolved) : NULL;
    Unknown unknown = {0};
    int descriptor = old ? snapshot_read(at, old, &unknown)
                     : kind == FILE_MISSING
                         ? -1
                         : open(resolved ? resolved : path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0)
        return descriptor;
    cannot_read(path, old ? unknown.reason : g_strerror(errno), findings);
    if (old)
        findings_help(findings, "%s", unknown.remedy);
    return -1;
}

Source *file_read_at(const Snapshot *at, const char *path, size_t limit, const char *what,
                     Findings *findings) {
    int descriptor = file_open(at, path, findings);
    if (descriptor < 0)
        return NULL;
    Source *source = read_descriptor(descriptor, path, limit, what, findings);
    close(descriptor);
    return source;
}

Source *file_read(const char *path, size_t limit, const char *what, Findings *findings) {
    return file_read_at(NULL, path, limit, what, findings);
}

Source *file_read_standard_input(size_t limit, const char *what, Findings *findings) {
    return read_descriptor(STDIN_FILENO, "<stdin>", limit, what, findings);
}

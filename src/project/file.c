#include "project/file.h"

#include "base/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_PIPE_READ = 64 * 1024 };

static Source *cannot_read(const Source *source, Findings *findings) {
    findings_add(findings, LEVEL_INVALID, "unreadable", (Span){.source = source},
                 "cannot read the file: %s", g_strerror(errno));
    return NULL;
}

static Source *too_large(const Source *source, size_t limit, const char *what, Findings *findings) {
    findings_add(findings, LEVEL_INVALID, "limit", (Span){.source = source},
                 "the file is larger than the limit of %zu MiB for %s", limit / MEBIBYTE, what);
    return NULL;
}

/* g_file_get_contents has no limit, and a pipe or a device has no size to check first. */
static Source *read_descriptor(int descriptor, Source *source, size_t limit, const char *what,
                               Findings *findings) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return cannot_read(source, findings);
    bool regular = S_ISREG(status.st_mode);
    if (regular && (size_t)status.st_size > limit)
        return too_large(source, limit, what, findings);
    size_t capacity = regular ? (size_t)status.st_size + 1 : FIRST_PIPE_READ, length = 0;
    g_autofree char *text = g_malloc(capacity + 1);
    for (ssize_t got = 0; (got = read(descriptor, text + length, capacity - length)) != 0;) {
        if (got < 0 && errno != EINTR)
            return cannot_read(source, findings);
        length += (size_t)MAX(got, 0);
        if (length > limit)
            return too_large(source, limit, what, findings);
        if (length == capacity) {
            capacity = MIN(capacity * 2, limit + 1);
            text = g_realloc(text, capacity + 1);
        }
    }
    text[length] = '\0';
    source->text = arena_adopt(findings->arena, g_steal_pointer(&text), g_free);
    source->length = length;
    return source;
}

FileInfo file_info(const Snapshot *at G_GNUC_UNUSED, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (FileInfo){FILE_MISSING, 0};
    return (FileInfo){S_ISREG(status.st_mode)   ? FILE_REGULAR
                      : S_ISDIR(status.st_mode) ? FILE_FOLDER
                                                : FILE_OTHER,
                      (size_t)status.st_size};
}

int file_open(const Snapshot *at G_GNUC_UNUSED, const char *path, Findings *findings) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        cannot_read(source_new(findings->arena, arena_strdup(findings->arena, path), NULL, 0),
                    findings);
    return descriptor;
}

Source *file_read_at(const Snapshot *at, const char *path, size_t limit, const char *what,
                     Findings *findings) {
    int descriptor = file_open(at, path, findings);
    if (descriptor < 0)
        return NULL;
    Source *source = source_new(findings->arena, arena_strdup(findings->arena, path), NULL, 0);
    source = read_descriptor(descriptor, source, limit, what, findings);
    close(descriptor);
    return source;
}

Source *file_read(const char *path, size_t limit, const char *what, Findings *findings) {
    return file_read_at(NULL, path, limit, what, findings);
}

Source *file_read_standard_input(size_t limit, const char *what, Findings *findings) {
    Source *source = source_new(findings->arena, "<stdin>", NULL, 0);
    return read_descriptor(STDIN_FILENO, source, limit, what, findings);
}

static bool cannot_write(const char *path, const char *cause, Findings *findings) {
    Source *source = source_new(findings->arena, arena_strdup(findings->arena, path), NULL, 0);
    findings_add(findings, LEVEL_INVALID, "unwritable", (Span){.source = source},
                 "cannot write the file: %s", cause);
    return false;
}

bool file_write(const char *path, const char *bytes, size_t length, Findings *findings) {
    /* GLib would replace a symbolic link, and a read-only file, with a new file. */
    const char *resolved = arena_adopt(findings->arena, realpath(path, NULL), free);
    const char *target = resolved ? resolved : path;
    struct stat old;
    bool exists = stat(target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return cannot_write(path, "it is not a regular file", findings);
    g_autofree char *folder = g_path_get_dirname(target);
    if (exists ? access(target, W_OK) != 0 : g_mkdir_with_parents(folder, 0777) != 0)
        return cannot_write(path, g_strerror(errno), findings);
    g_autoptr(GError) error = NULL;
    mode_t mode = exists ? old.st_mode & 07777 : 0666;
    if (!g_file_set_contents_full(target, bytes, (gssize)length,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  (int)mode, &error)) {
        /* The rest of GLib's message is about its temporary file. */
        const char *cause = g_strrstr(error->message, ": ");
        return cannot_write(path, cause ? cause + 2 : error->message, findings);
    }
    if (exists) {
        /* Only root may give a file away, and the umask has masked the mode. */
        G_GNUC_UNUSED int refused = chown(target, old.st_uid, old.st_gid);
        chmod(target, mode);
    }
    return true;
}

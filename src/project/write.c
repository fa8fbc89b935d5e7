/* Replaces files so that an interruption loses nothing, and leaves nothing for long.
 *
 * New bytes go to a temporary file beside the old one, which stays locked until it is renamed. So
 * one that can be locked was left by a run that died, and the next run removes it. */
#include "project/project.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_PREFIX ".studygate-unfinished-"

/* A process has few descriptors, so of a long list only the first files stay locked. */
enum { MOST_HELD = 256 };

typedef struct {
    const char *target, *folder;
    char *temporary;
} StagedFile;

static void close_descriptor(void *descriptor) {
    close(*(int *)descriptor);
}

static int open_folder(Arena *arena, const char *folder) {
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0)
        arena_adopt(arena, arena_copy(arena, &descriptor, sizeof descriptor), close_descriptor);
    return descriptor;
}

/* Or a folder of many READMEs would be listed again for each. */
static bool is_first_visit(const char *folder) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static GHashTable *visited;
    pthread_mutex_lock(&lock);
    if (!visited)
        visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool is_first = g_hash_table_add(visited, g_strdup(folder));
    pthread_mutex_unlock(&lock);
    return is_first;
}

static void remove_leftovers(const char *folder) {
    g_autoptr(GDir) listing = is_first_visit(folder) ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, TEMPORARY_PREFIX))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
        if (descriptor < 0)
            continue;
        if (flock(descriptor, LOCK_SH | LOCK_NB) == 0)
            unlink(path);
        close(descriptor);
    }
}

void file_lock(Arena *arena, const char *path) {
    g_autofree char *target = file_resolve(NULL, path, NULL);
    g_autofree char *folder = g_path_get_dirname(target ? target : path);
    g_mkdir_with_parents(folder, 0777);
    flock(open_folder(arena, folder), LOCK_EX);
    remove_leftovers(folder);
}

static bool fill(int descriptor, const FileText *file, const struct stat *old) {
    for (size_t done = 0; done < file->length;) {
        ssize_t wrote = write(descriptor, file->bytes + done, file->length - done);
        if (wrote < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(wrote, 0);
    }
    if (old) {
        /* Only root may give a file away, and not every file system has modes. */
        G_GNUC_UNUSED int refused = fchown(descriptor, old->st_uid, old->st_gid);
        fchmod(descriptor, old->st_mode & 07777);
    }
    return fsync(descriptor) == 0;
}

/* Until it is locked, another run can take it for a leftover and remove it. */
static int open_temporary(Arena *arena, StagedFile *staged, int mode) {
    for (;;) {
        char *path = arena_concat(arena, staged->folder, "/" TEMPORARY_PREFIX "XXXXXX", NULL);
        int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, mode);
        if (descriptor < 0)
            return -1;
        flock(descriptor, LOCK_EX);
        if (access(path, F_OK) == 0 || errno != ENOENT) {
            staged->temporary = path;
            return descriptor;
        }
        close(descriptor);
    }
}

/* Returns why the file cannot be written, or NULL. */
static const char *stage(Arena *arena, const FileText *file, bool hold, StagedFile *staged) {
    staged->target = arena_adopt(arena, file_resolve(NULL, file->path, NULL), g_free);
    if (!staged->target)
        return g_strerror(errno);
    staged->folder = arena_adopt(arena, g_path_get_dirname(staged->target), g_free);
    struct stat old;
    bool exists = stat(staged->target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return "it is not a regular file";
    /* A rename would replace a read-only file too. */
    if (exists ? access(staged->target, W_OK) : g_mkdir_with_parents(staged->folder, 0777))
        return g_strerror(errno);
    int descriptor = open_temporary(arena, staged, exists ? 0600 : 0666);
    if (descriptor < 0)
        return g_strerror(errno);
    const char *cause = fill(descriptor, file, exists ? &old : NULL) ? NULL : g_strerror(errno);
    if (hold)
        arena_adopt(arena, arena_copy(arena, &descriptor, sizeof descriptor), close_descriptor);
    else
        close(descriptor);
    return cause;
}

static bool cannot_write(const char *path, const char *cause, Findings *findings) {
    findings_add(findings, CODE_UNWRITABLE, file_span(findings->arena, path),
                 "cannot write the file: %s", cause);
    return false;
}

bool file_write_all(FileTexts files, Findings *findings) {
    g_autoptr(Arena) arena = arena_new();
    StagedFile *staged = ARENA_NEW(arena, StagedFile, files.count);
    bool well = true;
    for (size_t i = 0; well && i < files.count; i++) {
        const char *cause = stage(arena, &files.items[i], i < MOST_HELD, &staged[i]);
        well = !cause || cannot_write(files.items[i].path, cause, findings);
    }
    for (size_t i = 0; i < files.count && staged[i].temporary; i++) {
        if (well && rename(staged[i].temporary, staged[i].target) != 0)
            well = cannot_write(files.items[i].path, g_strerror(errno), findings);
        if (!well)
            unlink(staged[i].temporary);
    }
    for (size_t i = 0; well && i < files.count; i++)
        if (i == 0 || strcmp(staged[i].folder, staged[i - 1].folder) != 0) {
            g_autoptr(Arena) scratch = arena_new();
            remove_leftovers(staged[i].folder);
            fsync(open_folder(scratch, staged[i].folder));
        }
    return well;
}

bool file_write(const char *path, const char *bytes, size_t length, Findings *findings) {
    return file_write_all((FileTexts){&(FileText){path, bytes, length}, 1}, findings);
}

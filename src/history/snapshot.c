/* Lists how a commit differs from the work tree, and reads its files. */

#include "base/sha256.h"
#include "history/private.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_POINTER_BYTES = 1024, SHA256_DIGITS = 64 };

typedef struct {
    OldFile file;
    git_oid id;
    const char *content;              /* of a small blob, which had to be read anyway */
    char lfs_hash[SHA256_DIGITS + 1]; /* empty unless the blob is a Git LFS pointer */
} OldBlob;

/* Fills in the size, a link's target and a pointer's hash. */
static void describe_blob(const Snapshot *snapshot, OldBlob *entry) {
    git_object_t type;
    g_autoptr(git_odb_object) blob = NULL;
    /* A blob that is missing must not pass for an empty file. */
    entry->file.size = 1;
    if (git.odb_read_header(&entry->file.size, &type, snapshot->objects, &entry->id) != 0 ||
        (entry->file.type == S_IFREG && entry->file.size > MOST_POINTER_BYTES) ||
        git.odb_read(&blob, snapshot->objects, &entry->id) != 0)
        return;
    char *text = ARENA_NEW(snapshot->arena, char, entry->file.size + 1);
    entry->content = memcpy(text, git.odb_object_data(blob), entry->file.size);
    const char *hash = strstr(text, "\noid sha256:"), *size = strstr(text, "\nsize ");
    if (entry->file.type == S_IFLNK)
        entry->file.target = text;
    else if (g_str_has_prefix(text, "version https://git-lfs.github.com/spec/") && hash && size &&
             sscanf(hash, " oid sha256:%64[0-9a-f]", entry->lfs_hash) == 1)
        entry->file.size = g_ascii_strtoull(size + strlen("\nsize "), NULL, 10);
}

/* libgit2 does not know Git LFS, and lists its files as edited. */
static bool is_same_on_disk(Arena *arena, const OldBlob *entry) {
    const OldFile *file = &entry->file;
    struct stat status;
    git_oid id;
    if (file->type != S_IFREG || lstat(file->path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (size_t)status.st_size != file->size)
        return false;
    bool same = *entry->lfs_hash
                    ? g_strcmp0(sha256_of_file(arena, open(file->path, O_RDONLY | O_CLOEXEC)),
                                entry->lfs_hash) == 0
                    : git.odb_hashfile(&id, file->path, GIT_OBJECT_BLOB) == 0 &&
                          git.oid_equal(&id, &entry->id);
    /* Its folder may have become a link to a copy. */
    g_autofree char *resolved = same ? realpath(file->path, NULL) : NULL;
    return g_strcmp0(resolved, file->path) == 0;
}

static OldBlob *entry_at(Snapshot *snapshot, const char *path) {
    OldBlob *entry = g_hash_table_lookup(snapshot->entries, path);
    if (entry)
        return entry;
    Arena *arena = snapshot->arena;
    entry = ARENA_NEW(arena, OldBlob, 1);
    entry->file = (OldFile){.path = arena_strdup(arena, path), .children.arena = arena};
    g_hash_table_insert(snapshot->entries, (char *)entry->file.path, entry);
    return entry;
}

/* Its folders were there too, though the disk may have lost them. */
static void add_to_folders(Snapshot *snapshot, const OldFile *file) {
    g_autofree char *path = g_path_get_dirname(file->path);
    OldFile *folder = &entry_at(snapshot, path)->file;
    words_add(&folder->children, strrchr(file->path, '/') + 1);
    if (folder->type != S_IFDIR && strcmp(path, snapshot->top) != 0)
        add_to_folders(snapshot, folder);
    folder->type = S_IFDIR;
}

/* What is staged counts whatever the disk has: a new mode, or a move into Git LFS, changes a
 * digest. */
static void add_change(Snapshot *snapshot, const git_diff_file *old, bool is_staged) {
    bool left_out = history_is_left_out(snapshot->index, old->path);
    if (left_out && !is_staged)
        return;
    g_autofree char *path = g_canonicalize_filename(old->path, snapshot->top);
    mode_t type = old->mode == GIT_FILEMODE_COMMIT || S_ISDIR(old->mode) ? 0 : old->mode & S_IFMT;
    OldBlob found = {.file = {.path = path, .type = type}, .id = old->id};
    if (type)
        describe_blob(snapshot, &found);
    if (!is_staged && is_same_on_disk(snapshot->arena, &found))
        return;
    OldBlob *entry = entry_at(snapshot, path);
    *LIST_PUSH(snapshot->arena, snapshot->changes) = &entry->file;
    if (type) {
        found.file.path = entry->file.path;
        *entry = found;
        add_to_folders(snapshot, &entry->file);
    }
    entry->file.left_out = left_out;
}

static bool list_changes(Snapshot *snapshot, git_repository *repository, git_tree *tree) {
    git_diff_options options = {.version = GIT_DIFF_OPTIONS_VERSION,
                                .flags = GIT_DIFF_INCLUDE_TYPECHANGE | GIT_DIFF_INCLUDE_UNTRACKED |
                                         GIT_DIFF_RECURSE_UNTRACKED_DIRS,
                                .ignore_submodules = GIT_SUBMODULE_IGNORE_UNTRACKED};
    g_autoptr(git_diff) staged = NULL, unstaged = NULL;
    if (git.repository_index(&snapshot->index, repository) != 0)
        return false;
    git_index *index =
        arena_adopt(snapshot->arena, snapshot->index, (GDestroyNotify)git.index_free);
    if (git.diff_tree_to_index(&staged, repository, tree, index, &options) != 0 ||
        git.diff_index_to_workdir(&unstaged, repository, index, &options) != 0)
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    /* Of what is not staged, the index has what the commit has. */
    const git_diff *diffs[] = {staged, unstaged};
    for (size_t k = 0; k < G_N_ELEMENTS(diffs); k++)
        for (size_t i = 0; i < git.diff_num_deltas(diffs[k]); i++) {
            const git_diff_file *old = &git.diff_get_delta(diffs[k], i)->old_file;
            if (g_hash_table_add(seen, (char *)old->path))
                add_change(snapshot, old, diffs[k] == staged);
        }
    return true;
}

const Snapshot *snapshot_open(Arena *arena, const char *folder, const char *revision,
                              bool merge_base, Unknown *unknown) {
    History *history = history_open(arena, folder, "run studygate in it");
    const char *commit = history_commit_id(history, arena, revision, merge_base, unknown);
    if (commit && !history_work_tree(history))
        *unknown = (Unknown){"the repository has no work tree", "run studygate in a checkout"};
    if (unknown->reason)
        return NULL;
    git_repository *repository = history->repository;
    Snapshot *snapshot = ARENA_NEW(arena, Snapshot, 1);
    *snapshot = (Snapshot){
        .arena = arena,
        .commit = arena_printf(arena, "%.7s", commit),
        .top = arena_adopt(arena, g_canonicalize_filename(history_work_tree(history), "/"), g_free),
        .git_folder = git.repository_commondir(repository),
        .entries = arena_table(arena)};
    g_autoptr(git_tree) tree = history_tree(history, commit);
    if (git.repository_odb(&snapshot->objects, repository) == 0)
        arena_adopt(arena, snapshot->objects, (GDestroyNotify)git.odb_free);
    if (snapshot->objects && tree && list_changes(snapshot, repository, tree))
        return snapshot;
    *unknown = history_unreadable(arena);
    return NULL;
}

Words snapshot_current_files(const Snapshot *snapshot, Arena *arena) {
    Words paths = {.arena = arena};
    for (size_t i = 0; i < git.index_entrycount(snapshot->index); i++)
        words_add(&paths, arena_concat(arena, snapshot->top, "/",
                                       git.index_get_byindex(snapshot->index, i)->path, NULL));
    EACH (change, snapshot->changes)
        words_add(&paths, (*change)->path);
    return paths;
}

const OldFile *snapshot_find(const Snapshot *snapshot, const char *path) {
    return g_hash_table_lookup(snapshot->entries, path);
}

int snapshot_read(const Snapshot *snapshot, const OldFile *file, Unknown *unknown) {
    const OldBlob *entry = (const OldBlob *)file;
    const char *hash = entry->lfs_hash;
    if (*hash) {
        g_autofree char *path = g_strdup_printf("%slfs/objects/%.2s/%.2s/%s", snapshot->git_folder,
                                                hash, hash + 2, hash);
        *unknown = (Unknown){"it is in Git LFS, and its old content was not fetched",
                             "run git lfs fetch origin with the base commit"};
        return open(path, O_RDONLY | O_CLOEXEC);
    }
    g_autoptr(git_odb_object) blob = NULL;
    *unknown = (Unknown){"its old content is not in this clone",
                         "a partial clone leaves it out: fetch it with git diff BASE >/dev/null, "
                         "or clone without --filter"};
    if (!entry->content && git.odb_read(&blob, snapshot->objects, &entry->id) != 0)
        return -1;
    int descriptor = memfd_create("blob", MFD_CLOEXEC);
    const char *bytes = blob ? git.odb_object_data(blob) : entry->content;
    size_t size = blob ? git.odb_object_size(blob) : file->size;
    if (descriptor >= 0 && pwrite(descriptor, bytes, size, 0) == (ssize_t)size)
        return descriptor;
    *unknown = (Unknown){"its old content does not fit in memory", "keep large files in Git LFS"};
    close(descriptor);
    return -1;
}

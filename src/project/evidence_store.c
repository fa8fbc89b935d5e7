#include "project/evidence_store.h"

#include "base/limits.h"
#include "project/discover.h"
#include "project/file.h"
#include "project/path.h"

#include <string.h>

struct EvidenceStore {
    Arena *arena;
    const Folder *folder;
    GHashTable *by_name; /* to StoredFiles */
    GHashTable *by_path; /* to StoredFile */
    size_t bytes;
};

static GHashTable *table_new(Arena *arena) {
    return arena_adopt(arena, g_hash_table_new(g_str_hash, g_str_equal),
                       (GDestroyNotify)g_hash_table_unref);
}

EvidenceStore *evidence_store_new(const Folder *folder, Findings *findings) {
    Arena *arena = findings->arena;
    EvidenceStore *store = ARENA_NEW(arena, EvidenceStore, 1);
    *store = (EvidenceStore){arena, folder, table_new(arena), table_new(arena), 0};
    return store;
}

static StoredFile *store_file(EvidenceStore *store, const char *path) {
    StoredFile *file = g_hash_table_lookup(store->by_path, path);
    if (file)
        return file;
    g_autofree char *absolute = g_canonicalize_filename(path, store->folder->current);
    file = ARENA_NEW(store->arena, StoredFile, 1);
    file->path = path;
    file->name =
        arena_strdup(store->arena, path_relative(store->arena, store->folder->path, absolute));
    g_hash_table_insert(store->by_path, (char *)path, file);
    file->size = file_info(store->folder->snapshot, path).size;
    store->bytes += file->size;
    return file;
}

static bool is_within_limits(const EvidenceStore *store, size_t files, Span span,
                             Findings *findings) {
    const char *passed = files > LIMIT_EVIDENCE_FILES          ? "10,000 files"
                         : store->bytes > LIMIT_EVIDENCE_BYTES ? "256 MiB"
                                                               : NULL;
    if (passed)
        findings_add(findings, LEVEL_INVALID, "limit", span,
                     "the evidence is more than the limit of %s for a record", passed);
    return !passed;
}

/* A file that is really called "run[1].log" is itself, and not a pattern. */
static Words expand(const EvidenceStore *store, const Node *name, Findings *findings) {
    Words paths = {.arena = store->arena};
    g_autofree char *literal = g_canonicalize_filename(name->text, store->folder->path);
    if (!strpbrk(name->text, "*?[") ||
        file_info(store->folder->snapshot, literal).kind != FILE_MISSING) {
        words_add(&paths, name->text);
        return paths;
    }
    g_autofree char *start = g_strndup(name->text, strcspn(name->text, "*?["));
    g_autofree char *start_folder = g_path_get_dirname(start);
    g_autofree char *searched = g_canonicalize_filename(start_folder, store->folder->path);
    /* Even the names of files outside the project are none of a record's business. */
    if (!path_is_within(store->folder->project->root, searched) ||
        strstr(name->text + strlen(start), "/../")) {
        findings_add(findings, LEVEL_INVALID, "outside-project", name->span,
                     "this pattern leads outside the project");
        return paths;
    }
    paths = discover_files(store->folder, name->text, findings);
    if (paths.count == 0)
        findings_add(findings, LEVEL_INVALID, "unreadable", name->span, "no file matches \"%s\"",
                     text_excerpt(store->arena, name->text));
    return paths;
}

const StoredFiles *evidence_store_find(EvidenceStore *store, const Node *name, Findings *findings) {
    StoredFiles *files = g_hash_table_lookup(store->by_name, name->text);
    if (files)
        return files;
    size_t before = findings->count;
    Words paths = expand(store, name, findings);
    if (findings->count > before || !is_within_limits(store, paths.count, name->span, findings))
        return NULL;
    files = ARENA_NEW(store->arena, StoredFiles, 1);
    EACH (written, paths) {
        const char *path =
            path_confine(store->folder, store->folder->path, *written, name->span, findings);
        if (!path)
            return NULL;
        *LIST_PUSH(store->arena, *files) = store_file(store, path);
        if (!is_within_limits(store, g_hash_table_size(store->by_path), name->span, findings))
            return NULL;
    }
    g_hash_table_insert(store->by_name, (char *)name->text, files);
    return files;
}

bool evidence_store_read(EvidenceStore *store, StoredFile *file, Span span, Findings *findings) {
    if (file->source)
        return true;
    Findings faults = {.arena = findings->arena};
    file->source = file_read_at(store->folder->snapshot, file->path, LIMIT_EVIDENCE_BYTES,
                                "evidence", &faults);
    if (file->source)
        file->evidence = evidence_new(findings->arena, file->source);
    EACH (fault, faults)
        evidence_report(fault, span, findings);
    return file->source;
}

static const char *digest(const Source *source, Arena *arena) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)source->text, (gssize)source->length);
    return arena_strdup(arena, g_checksum_get_string(checksum));
}

void evidence_store_list(StoredFile *file, Study *study, Arena *arena) {
    if (!file->listed)
        *LIST_PUSH(arena, study->evidence) =
            (EvidenceFile){file->name, digest(file->source, arena)};
    file->listed = true;
}

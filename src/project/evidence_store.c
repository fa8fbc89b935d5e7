/* Finds, confines and reads a record's evidence files. */
#include "project/evidence_store.h"

#include "base/limits.h"
#include "base/sha256.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { PART_BYTES = 64 * 1024 };

struct EvidenceStore {
    Arena *arena;
    const Folder *folder;
    GHashTable *by_name; /* to StoredFiles */
    GHashTable *by_path; /* to StoredFile */
    guint64 bytes, held_bytes;
    const StoredFile *open; /* the one that is being read in parts, */
    int descriptor;         /* and its descriptor, or -1 */
};

static void close_descriptor(void *context) {
    EvidenceStore *store = context;
    if (store->descriptor >= 0)
        close(store->descriptor);
    store->descriptor = -1;
}

EvidenceStore *evidence_store_new(const Folder *folder, Findings *findings) {
    Arena *arena = findings->arena;
    EvidenceStore *store = ARENA_NEW(arena, EvidenceStore, 1);
    *store = (EvidenceStore){.arena = arena,
                             .folder = folder,
                             .by_name = arena_table(arena),
                             .by_path = arena_table(arena),
                             .descriptor = -1};
    return arena_adopt(arena, store, close_descriptor);
}

static StoredFile *store_file(EvidenceStore *store, const char *path) {
    StoredFile *file = g_hash_table_lookup(store->by_path, path);
    if (file)
        return file;
    g_autofree char *absolute = g_canonicalize_filename(path, store->folder->current);
    file = ARENA_NEW(store->arena, StoredFile, 1);
    file->store = store;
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
    const char *passed = files > LIMIT_EVIDENCE_FILES               ? "10,000 files"
                         : store->held_bytes > LIMIT_EVIDENCE_BYTES ? "256 MiB"
                         : store->bytes > LIMIT_ALL_EVIDENCE_BYTES  ? "4 GiB"
                                                                    : NULL;
    if (passed)
        findings_add(findings, CODE_LIMIT, span,
                     "the evidence is more than the limit of %s for a record", passed);
    return !passed;
}

static bool hold(StoredFile *file, Span span, Findings *findings) {
    file->store->held_bytes += file->is_held ? 0 : file->size;
    file->is_held = true;
    return is_within_limits(file->store, 0, span, findings);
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
        findings_add(findings, CODE_OUTSIDE_PROJECT, name->span,
                     "this pattern leads outside the project");
        return paths;
    }
    paths = discover_files(store->folder, name->text, findings);
    if (paths.count == 0)
        findings_add(findings, CODE_UNREADABLE, name->span, "no file matches \"%s\"",
                     text_excerpt(store->arena, name->text));
    return paths;
}

static StoredFiles *find_files(EvidenceStore *store, const Node *name, Findings *findings) {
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

const StoredFiles *evidence_store_find(EvidenceStore *store, const Node *reference,
                                       Findings *findings) {
    const Node *name = node_get(reference, "file");
    const StoredFiles *files = find_files(store, name, findings);
    if (files && !selector_takes_lines(reference, NULL))
        EACH (file, *files)
            if (!hold(*file, name->span, findings))
                return NULL;
    return files;
}

const Source *evidence_store_read(StoredFile *file, Span span, Findings *findings) {
    if (file->source || !hold(file, span, findings))
        return file->source;
    Findings faults = {.arena = findings->arena};
    file->source = file_read_at(file->store->folder->snapshot, file->path, LIMIT_EVIDENCE_BYTES,
                                "evidence", &faults);
    EACH (fault, faults)
        evidence_report(fault, span, findings);
    return file->source;
}

/* Appends the file's next bytes from `offset`, and gives their number; or -1 after a finding. */
static gssize read_more(StoredFile *file, size_t offset, GString *text, Findings *findings) {
    EvidenceStore *store = file->store;
    if (offset == 0 || store->open != file) {
        close_descriptor(store);
        store->open = file;
        store->descriptor = file_open(store->folder->snapshot, file->path, findings);
    }
    if (store->descriptor < 0)
        return -1;
    size_t length = text->len;
    g_string_set_size(text, length + PART_BYTES);
    gssize got = pread(store->descriptor, text->str + length, PART_BYTES, (off_t)offset);
    if (got < 0)
        findings_add(findings, CODE_UNREADABLE, (Span){0}, "cannot read the file: %s",
                     g_strerror(errno));
    g_string_truncate(text, length + (size_t)MAX(got, 0));
    return got;
}

/* The start of the last line, from `from` on, that opens a map straight after one was closed; or 0.
 * No JSON value can go on across such a place. */
static size_t last_break(const GString *text, size_t from) {
    const char *start = text->str + MAX(from, 4) - 2, *at = text->str + text->len;
    while (at > start && (at = memrchr(start, '\n', (size_t)(at - start)))) {
        const char *end = at;
        while (end > text->str && at - end < 8 && g_ascii_isspace(end[-1]))
            end--;
        if (end > text->str && end[-1] == '}' && at[1] == '{' && at[2] == '"')
            return (size_t)(at + 1 - text->str);
    }
    return 0;
}

static const Source *next_part(void *context, size_t *offset, Findings *findings) {
    StoredFile *file = context;
    GString *text = arena_string(findings->arena);
    size_t end = 0;
    while (end == 0) {
        gssize got = read_more(file, *offset + text->len, text, findings);
        if (got < 0 || text->len == 0)
            return NULL;
        if (text->len > LIMIT_EVIDENCE_BYTES) {
            findings_add(findings, CODE_LIMIT, (Span){0},
                         "a line is longer than the limit of 256 MiB");
            return NULL;
        }
        end = got == 0 ? text->len : last_break(text, text->len - (size_t)got);
    }
    *offset += end;
    return source_new(findings->arena, file->path, g_string_truncate(text, end)->str, end);
}

/* Other faults are left to the reading of the whole file. */
static bool is_read_in_parts(StoredFile *file, const Node *reference) {
    enum { MOST_SEARCHED = 16 * MEBIBYTE };
    g_autoptr(GString) text = g_string_new(NULL);
    Findings ignored = {.arena = file->store->arena};
    for (gssize got = 0;
         text->len < MOST_SEARCHED && (got = read_more(file, text->len, text, &ignored)) > 0;)
        if (last_break(text, text->len - (size_t)got) > 0)
            return selector_takes_lines(reference, &(Source){file->path, text->str, text->len});
    return false;
}

static const char *sha256_of(void *context) {
    StoredFile *file = context;
    if (file->sha256)
        return file->sha256;
    Arena *arena = file->store->arena;
    const Source *source = file->source;
    const char *hash =
        source ? arena_adopt(arena,
                             g_compute_checksum_for_string(G_CHECKSUM_SHA256, source->text,
                                                           (gssize)source->length),
                             g_free)
               : sha256_of_file(arena, file_open(file->store->folder->snapshot, file->path,
                                                 &(Findings){.arena = arena}));
    return file->sha256 = hash ? hash : "unreadable";
}

Evidence *evidence_store_open(StoredFile *file, const Node *reference, Findings *findings) {
    static const FileAccess access = {next_part, sha256_of};
    Arena *arena = file->store->arena;
    if (selector_takes_lines(reference, NULL) && is_read_in_parts(file, reference)) {
        if (!file->in_parts)
            file->in_parts =
                evidence_new_stored(arena, source_new(arena, file->path, NULL, 0), &access, file);
        return file->in_parts;
    }
    if (!file->whole && evidence_store_read(file, reference->span, findings))
        file->whole = evidence_new_stored(arena, file->source, &access, file);
    return file->whole;
}

void evidence_store_list(StoredFile *file, Study *study) {
    if (!file->is_listed)
        *LIST_PUSH(file->store->arena, study->evidence) =
            (EvidenceFile){file->name, sha256_of, file};
    file->is_listed = true;
}

/* Compares each study's source with HEAD: by its digest, else by its commit. */

#include "upkeep/private.h"

/* How far back the code that a digest stands for is looked for, to say what has changed. */
enum { MOST_COMMITS_SEARCHED = 1000 };

struct Sources {
    Arena *arena;
    const char *repository;
    Stalenesses studies;
    Words recited;             /* the files that a study starts or stops citing */
    GHashTable *exclusions;    /* by the project's root, or by an old commit */
    GHashTable *deleted_files; /* by commit: lists of paths, by their content's id */
};

/* One study that is being compared. */
typedef struct {
    Arena *arena;
    Sources *sources;
    Workspace *workspace;
    Staleness *study;
    History *history;
    const char *head, *base;
    LIST_OF(SourceText) paths; /* the record's, made normal */
    Unknown unreadable;        /* an error of git's on the way */
} Assessment;

Sources *sources_new(Arena *arena, const char *repository) {
    Sources sources = {arena, repository, .recited.arena = arena, .exclusions = arena_table(arena),
                       .deleted_files = arena_table(arena)};
    return arena_copy(arena, &sources, sizeof sources);
}

static Exclusions *exclusions_at(Sources *sources, const char *key) {
    if (!g_hash_table_contains(sources->exclusions, key))
        g_hash_table_insert(sources->exclusions, (char *)key, exclusions_new(sources->arena));
    return g_hash_table_lookup(sources->exclusions, key);
}

static SourceText keep_text(Arena *arena, const Source *file, const Node *node) {
    SourceText kept = {node ? arena_strdup(arena, node->text) : NULL,
                       node ? node->span : (Span){0}};
    kept.span.source = file;
    return kept;
}

void sources_note(Sources *sources, const Record *record, Words own_files, bool is_touched) {
    Arena *arena = sources->arena;
    const Folder *folder = record->folder;
    g_autofree char *path = folder ? g_canonicalize_filename(record->path, folder->current) : NULL;
    /* A digest must not depend on which records a run was given. */
    bool is_listed = folder && discover_lists(folder->project, path);
    if (is_listed)
        exclusions_add(exclusions_at(sources, folder->project->root), record->path, own_files);
    if (!folder || !record->study)
        return;
    const Node *root = record->study->root, *source = node_get(root, "source");
    const Source *read = root->span.source;
    const Source *file = source_new(arena, arena_strdup(arena, read->path),
                                    arena_copy(arena, read->text, read->length + 1), read->length);
    Staleness *study = LIST_PUSH(arena, sources->studies);
    *study = (Staleness){
        .record = arena_strdup(arena, record->path),
        .project = folder->project,
        .span = keep_text(arena, file, source ? node_find(root, "source")->key : NULL).span,
        .repository = keep_text(arena, file, node_get(source, "repository")),
        .commit = keep_text(arena, file, node_get(source, "commit")),
        .digest = keep_text(arena, file, node_get(source, "digest")),
        .accepted = keep_text(arena, file, node_get(source, "accepted")),
        .uncommitted.arena = arena,
        .not_counted.arena = arena,
        .is_touched = is_touched,
        .own = is_listed ? NULL : exclusions_new(arena)};
    if (study->own)
        exclusions_add(study->own, record->path, own_files);
    NODE_EACH_ITEM (item, node_get(source, "paths"))
        *LIST_PUSH(arena, study->paths) = keep_text(arena, file, item);
}

/* What `files` stands for and `others` does not name. */
static void add_recited(Sources *sources, Words files, Words others) {
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (pattern, others)
        g_hash_table_add(named, (char *)*pattern);
    EACH (pattern, files) {
        if (!g_hash_table_add(named, (char *)*pattern))
            continue;
        discover_matches(&sources->recited, "/", *pattern, &(Findings){.arena = sources->arena});
        /* A sparse checkout may not have the file. */
        words_add(&sources->recited, arena_strdup(sources->arena, *pattern));
    }
}

void sources_note_edit(Sources *sources, const Since *since, const char *record, Words own_files) {
    g_autoptr(Arena) scratch = arena_new();
    Words old_files = sources_own_files(record_load(scratch, since->then, record));
    add_recited(sources, own_files, old_files);
    add_recited(sources, old_files, own_files);
}

/* Whether there was a fault to add. */
static bool add_fault(const Assessment *at, Span span, Unknown unknown) {
    if (unknown.reason)
        *LIST_PUSH(at->sources->arena, at->study->faults) = (SourceFault){unknown, span};
    return unknown.reason != NULL;
}

static const char *join(Arena *arena, const char *folder, const char *name) {
    return arena_concat(arena, folder, *folder && *name ? "/" : "", name, NULL);
}

/* Which files count */

/* A bare repository has no studies, and its root stands for the project's. */
static const char *absolute(const Assessment *at, const char *path) {
    const char *top = history_work_tree(at->history);
    return arena_concat(at->arena, top ? top : "/", path, NULL);
}

static bool is_ignored(const Assessment *at, const char *path) {
    const Project *project = at->study->project;
    const char *file = absolute(at, path), *top = absolute(at, "");
    const char *root = g_str_has_prefix(project->root, top) ? project->root : top;
    NODE_EACH_ITEM (item, project->policy->ignore) {
        g_autofree char *joined = g_build_filename(root, item->text, NULL);
        g_autofree char *pattern = g_canonicalize_filename(joined, "/");
        if (path_is_covered(pattern, file))
            return true;
    }
    return false;
}

static bool counts(const Assessment *at, const char *path) {
    const char *file = absolute(at, path);
    if ((at->study->own && exclusions_have(at->study->own, file)) || is_ignored(at, path))
        return false;
    Exclusions *all = exclusions_at(at->sources, at->study->project->root);
    exclusions_complete(all, at->workspace, at->study->project);
    return !exclusions_have(all, file);
}

/* Whether a file that is gone belonged to a study, which may be gone too. */
static bool was_of_a_study(const Assessment *at, const char *commit, const char *path) {
    const char *root = at->study->project->root;
    bool is_known = g_hash_table_contains(at->sources->exclusions, commit);
    Exclusions *old = exclusions_at(at->sources, commit);
    const Snapshot *snapshot =
        is_known ? NULL : snapshot_open(at->sources->arena, root, commit, false, &(Unknown){0});
    if (snapshot) {
        Workspace *then = workspace_at(at->workspace, snapshot);
        const Folder *folder = workspace_folder(then, root);
        if (folder)
            exclusions_complete(old, then, folder->project);
    }
    return exclusions_have(old, absolute(at, path));
}

/* With `not_counted`, which may be NULL, for the others. */
static FileChanges counted_changes(Assessment *at, TreePlace then, TreePlace now,
                                   Words *not_counted) {
    const char *path = now.path;
    FileChanges counted = {0};
    FileChanges all = history_changes(at->history, at->arena, then, now, &at->unreadable);
    bool only_deleted = true;
    EACH (change, all)
        only_deleted = only_deleted && (change->how == CHANGE_DELETED ||
                                        !counts(at, join(at->arena, path, change->name)));
    EACH (change, all) {
        const char *file = join(at->arena, path, change->name);
        /* Reading the old studies takes time, so it is done only where it could decide. */
        if (counts(at, file) &&
            !(only_deleted &&
              was_of_a_study(at, then.commit, join(at->arena, then.path, change->name))))
            *LIST_PUSH(at->arena, counted) = *change;
        else if (not_counted)
            words_add(not_counted, file);
    }
    return counted;
}

static FileChanges counted_files(Assessment *at, const char *commit, const char *path) {
    return counted_changes(at, (TreePlace){NULL, ""}, (TreePlace){commit, path}, NULL);
}

/* By commit */

static GHashTable *deleted_since(Assessment *at, const char *commit) {
    GHashTable *deleted = g_hash_table_lookup(at->sources->deleted_files, commit);
    if (deleted)
        return deleted;
    Arena *arena = at->sources->arena;
    g_hash_table_insert(at->sources->deleted_files, (char *)commit, deleted = arena_table(arena));
    FileChanges all = history_changes(at->history, arena, (TreePlace){commit, ""},
                                      (TreePlace){at->head, ""}, &at->unreadable);
    EACH (change, all) {
        if (change->how != CHANGE_DELETED)
            continue;
        if (!g_hash_table_contains(deleted, change->id))
            g_hash_table_insert(deleted, (char *)change->id,
                                arena_copy(arena, &(Words){.arena = arena}, sizeof(Words)));
        words_add(g_hash_table_lookup(deleted, change->id), change->name);
    }
    return deleted;
}

/* Where a path that the commit lacks has moved from; else the path itself. Its rarest file leads to
 * the few places that it can have been. */
static const char *old_place(Assessment *at, const char *commit, const char *path) {
    FileChanges files = counted_files(at, at->head, path);
    const Words *twins = NULL;
    const char *name = NULL, *best = path;
    EACH (file, files) {
        const Words *same = g_hash_table_lookup(deleted_since(at, commit), file->id);
        if (same && (!twins || same->count < twins->count)) {
            twins = same;
            name = *file->name ? arena_concat(at->arena, "/", file->name, NULL) : "";
        }
    }
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; twins && i < twins->count && fewest > 0; i++) {
        const char *twin = twins->items[i];
        if (!g_str_has_suffix(twin, name))
            continue;
        const char *place = arena_strndup(at->arena, twin, strlen(twin) - strlen(name));
        size_t count =
            counted_changes(at, (TreePlace){commit, place}, (TreePlace){at->head, path}, NULL)
                .count;
        best = count < fewest ? place : best;
        fewest = MIN(fewest, count);
    }
    return best;
}

static void list_changes(Assessment *at, const char *commit) {
    Staleness *study = at->study;
    study->since = commit;
    EACH (item, at->paths) {
        const char *path = item->text;
        bool is_new = !history_file_id(at->history, at->arena, commit, path);
        TreePlace then = {commit, is_new ? old_place(at, commit, path) : path};
        FileChanges changes =
            counted_changes(at, then, (TreePlace){at->head, path}, &study->not_counted);
        if (changes.count == 0)
            add_fault(at, item->span, history_explain_path(at->history, at->arena, at->head, path));
        else if (study->changes.count == 0)
            study->span = item->span;
        EACH (change, changes) {
            change->name = join(at->arena, path, change->name);
            *LIST_PUSH(at->arena, study->changes) = *change;
        }
    }
}

static void compare_with_commit(Assessment *at) {
    Staleness *study = at->study;
    Unknown unknown;
    const char *commit = history_recorded_commit(at->history, at->arena, study->repository.text,
                                                 study->commit.text, &unknown);
    if (add_fault(at, study->commit.span, unknown))
        return;
    list_changes(at, commit);
    study->changed = study->changes.count > 0;
    const char *tip =
        at->base ? history_commit_id(at->history, at->arena, at->base, false, &unknown) : NULL;
    study->unmerged = tip && history_lacks(at->history, tip, commit);
}

/* By digest */

/* docs/stale.md gives the form of what is hashed. Records hold the result, so it cannot change.
 * NULL if no file counts. */
static const char *digest_at(Assessment *at, const char *commit) {
    g_autoptr(GString) text = g_string_new(NULL);
    EACH (path, at->paths) {
        FileChanges files = counted_files(at, commit, path->text);
        EACH (file, files)
            g_string_append_printf(text, "%06o %s %s%c", file->mode, file->id, file->name, '\0');
        g_string_append_c(text, '\0');
    }
    g_autofree char *hash =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, (gssize)text->len);
    return text->len > at->paths.count ? arena_concat(at->arena, "sha256:", hash, NULL) : NULL;
}

/* The latest commit of this branch that has the recorded digest, or NULL. */
static const char *find_accepted_commit(Assessment search) {
    Arena *arena = search.arena;
    g_autoptr(Arena) scratch = search.arena = arena_new();
    const char *commit = search.head;
    const char **seen = ARENA_NEW(scratch, const char *, search.paths.count);
    for (int i = 0; commit && i < MOST_COMMITS_SEARCHED; i++) {
        bool differs = false;
        for (size_t k = 0; k < search.paths.count; k++) {
            const char *id =
                history_file_id(search.history, scratch, commit, search.paths.items[k].text);
            differs |= g_strcmp0(id, seen[k]) != 0;
            seen[k] = id;
        }
        if (differs && g_strcmp0(digest_at(&search, commit), search.study->digest.text) == 0)
            return arena_strdup(arena, commit);
        commit = history_parent(search.history, scratch, commit);
    }
    return NULL;
}

static void explain_paths(const Assessment *at) {
    EACH (path, at->paths)
        add_fault(at, path->span,
                  history_explain_path(at->history, at->arena, at->head, path->text));
}

static void compare_with_digest(Assessment *at) {
    Staleness *study = at->study;
    study->new_digest = digest_at(at, at->head);
    study->changed =
        !at->unreadable.reason && g_strcmp0(study->new_digest, study->digest.text) != 0;
    const char *commit = study->changed ? find_accepted_commit(*at) : NULL;
    if (commit)
        list_changes(at, commit);
    else if (study->changed)
        explain_paths(at);
}

/* Each study */

/* False after a fault. */
static bool begin(Assessment *at) {
    Arena *arena = at->arena;
    Staleness *study = at->study;
    if (study->paths.count == 0)
        return !add_fault(
            at, study->span,
            (Unknown){"the record has no source.paths",
                      "list the files or folders whose change would outdate the study"});
    const char *folder = at->sources->repository ? at->sources->repository : study->project->root;
    at->history = history_open(arena, folder, "name it with --repo DIR");
    Unknown unknown;
    at->head = history_commit_id(at->history, arena, "HEAD", false, &unknown);
    if (add_fault(at, study->span, unknown))
        return false;
    EACH (path, study->paths) {
        /* No folder can have this name, so no path can leave it and come back. */
        static const char root[] = "/.git/";
        g_autofree char *normal =
            g_canonicalize_filename(arena_concat(arena, root, path->text, NULL), "/");
        if (path_is_within("/.git", normal))
            *LIST_PUSH(arena, at->paths) = (SourceText){
                arena_strdup(arena, normal + MIN(strlen(root), strlen(normal))), path->span};
        else
            add_fault(at, path->span,
                      (Unknown){arena_printf(arena, "\"%s\" leaves the repository",
                                             text_excerpt(arena, path->text)),
                                "name a file or a folder from the repository's root"});
    }
    return at->paths.count > 0;
}

static void finish(Assessment *at) {
    Words files = {.arena = at->arena};
    EACH (path, at->paths)
        at->study->status = history_uncommitted(at->history, path->text, &files);
    EACH (file, files)
        if (counts(at, *file))
            words_add(&at->study->uncommitted, *file);
    add_fault(at, at->study->span, at->unreadable);
}

static const char *find_recited(const Assessment *at) {
    EACH (path, at->paths) {
        g_autofree char *folder = g_canonicalize_filename(absolute(at, path->text), "/");
        EACH (file, at->sources->recited)
            if (path_is_within(folder, *file))
                return path_relative(at->arena, at->study->project->root, *file);
    }
    return NULL;
}

static void compare(Assessment *at) {
    if (at->study->digest.text)
        compare_with_digest(at);
    else if (at->study->commit.text)
        compare_with_commit(at);
    else
        add_fault(at, at->study->span,
                  (Unknown){"the record has no source.digest and no source.commit",
                            "if HEAD is the code that was measured, run: studygate stale "
                            "--accept REASON RECORD"});
    finish(at);
}

static void make_digest(Assessment *at) {
    Staleness *study = at->study;
    explain_paths(at);
    study->new_digest = digest_at(at, at->head);
    finish(at);
    add_fault(at, study->span, study->status);
    if (study->uncommitted.count > 0)
        add_fault(
            at, study->span,
            (Unknown){arena_printf(at->arena, "%s is not committed", study->uncommitted.items[0]),
                      "the digest is of HEAD: commit the source first"});
    if (!study->new_digest && study->faults.count == 0)
        add_fault(at, study->span,
                  (Unknown){"no file under source.paths is left to count",
                            "studies' own files and the policy's ignore are left out: name the "
                            "model's code"});
}

static Stalenesses assess_touched(Sources *sources, Workspace *workspace, const char *base,
                                  void (*assess)(Assessment *at)) {
    Stalenesses assessed = {0};
    EACH (study, sources->studies) {
        Assessment at = {sources->arena, sources, workspace, study, .base = base};
        bool can_assess = (study->is_touched || sources->recited.count) && begin(&at);
        study->recited = find_recited(&at);
        if (!study->is_touched && !study->recited)
            continue;
        if (can_assess)
            assess(&at);
        *LIST_PUSH(sources->arena, assessed) = *study;
    }
    return assessed;
}

Stalenesses sources_assess(Sources *sources, Workspace *workspace, const char *base) {
    return assess_touched(sources, workspace, base, compare);
}

Stalenesses sources_digest(Sources *sources, Workspace *workspace) {
    return assess_touched(sources, workspace, NULL, make_digest);
}

#include "upkeep/staleness.h"

#include "markdown/escape.h"
#include "project/readme_path.h"
#include "report/check/colour.h"

#include <string.h>

/* A study often lives in the folder that it is about. If its record, evidence and README counted,
 * committing it would make it stale, and no commit could mend that. */
typedef struct {
    const Record *record;
    const char *work_tree;
    GHashTable *paths; /* from the work tree's top */
} OwnFiles;

static void add_own_file(const OwnFiles *own, const char *folder, const char *name) {
    Arena *arena = own->record->arena;
    g_autofree char *path = name ? g_canonicalize_filename(name, folder) : NULL;
    const char *resolved = path ? arena_adopt(arena, file_resolve(NULL, path, NULL), g_free) : NULL;
    if (resolved && g_str_has_prefix(resolved, own->work_tree))
        g_hash_table_add(own->paths, (char *)resolved + strlen(own->work_tree));
}

static GHashTable *list_own_files(const Record *record, const char *work_tree) {
    OwnFiles own = {record, work_tree, g_hash_table_new(g_str_hash, g_str_equal)};
    if (!work_tree)
        return own.paths;
    add_own_file(&own, record->folder->current, record->path);
    Arena *arena = record->arena;
    /* A README that is out of bounds is for `readme` to report. */
    const char *readme = readme_path(record, &(Findings){.arena = arena});
    add_own_file(&own, record->folder->current, readme);
    if (readme) {
        g_autofree char *folder = g_path_get_dirname(readme);
        add_own_file(
            &own, record->folder->current,
            arena_concat(arena, folder, "/", readme_plot_name(arena, record->study), NULL));
    }
    EACH (file, record->study->evidence)
        add_own_file(&own, record->folder->path, file->name);
    return own.paths;
}

static void drop_own_files(PathChanges *changes, GHashTable *own, Words *dropped) {
    size_t kept = 0;
    EACH (file, changes->files)
        if (g_hash_table_contains(own, file->path))
            words_add(dropped, file->path);
        else
            changes->files.items[kept++] = *file;
    changes->files.count = kept;
    kept = 0;
    EACH (path, changes->uncommitted)
        if (!g_hash_table_contains(own, *path))
            changes->uncommitted.items[kept++] = *path;
    changes->uncommitted.count = kept;
}

static Staleness without_answer(Staleness staleness, Span span, Unknown unknown) {
    *LIST_PUSH(staleness.record->arena, staleness.paths) =
        (SourcePath){.span = span, .changes = {.unknown = unknown}};
    staleness.unknown = true;
    return staleness;
}

Staleness staleness_assess(const Record *record, History *history) {
    const Node *root = record->study->root, *source = node_get(root, "source");
    const Node *commit = node_get(source, "commit"), *paths = node_get(source, "paths");
    Staleness staleness = {
        .record = record, .commit = node_text(commit), .own_files = {.arena = record->arena}};
    Span whole =
        source ? node_find(root, "source")->key->span : (Span){.source = root->span.source};
    if (!commit)
        return without_answer(
            staleness, whole,
            (Unknown){"the record has no source.commit",
                      "add the commit that was measured, as git rev-parse HEAD prints it"});
    if (node_item_count(paths) == 0)
        return without_answer(
            staleness, whole,
            (Unknown){"the record has no source.paths",
                      "list the files or folders whose change would outdate the study"});
    Unknown unknown;
    const Comparison *comparison = history_since(
        history, record->arena, node_get_text(source, "repository"), staleness.commit, &unknown);
    if (!comparison)
        return without_answer(staleness, commit->span, unknown);
    g_autoptr(GHashTable) own = list_own_files(record, history_work_tree(history));
    NODE_EACH_ITEM (item, paths) {
        SourcePath *path = LIST_PUSH(record->arena, staleness.paths);
        *path =
            (SourcePath){item->span, node_text(item), history_changes(comparison, node_text(item))};
        drop_own_files(&path->changes, own, &staleness.own_files);
        staleness.changed |= path->changes.files.count > 0;
        staleness.unknown |= path->changes.unknown.reason != NULL;
    }
    return staleness;
}

/* An annotation holds 4,096 characters. */
enum { MOST_FILES_NAMED = 20 };

static const char *answer_of(const Staleness *staleness) {
    return staleness->changed ? "changed" : staleness->unknown ? "unknown" : "unchanged";
}

static void append_line(GString *out, const char *label, const char *text) {
    g_string_append_printf(out, "  %-12s ", label);
    text_append_safe(out, text);
    g_string_append_c(out, '\n');
}

static void append_changes(GString *out, Arena *arena, const PathChanges *changes) {
    if (changes->unknown.reason) {
        append_line(out, "unknown", changes->unknown.reason);
        append_line(out, "help", changes->unknown.remedy);
    }
    EACH (file, changes->files)
        append_line(out, file->how, file->path);
    EACH (path, changes->uncommitted)
        append_line(out, "uncommitted", *path);
    if (changes->status_error)
        append_line(
            out, "note",
            arena_printf(arena, "cannot look for uncommitted edits: %s", changes->status_error));
}

void staleness_append_text(GString *out, const Staleness *staleness, bool colour) {
    Arena *arena = staleness->record->arena;
    text_append_safe(out, staleness->record->path);
    g_string_append(out, ": ");
    append_coloured(out, colour,
                    staleness->changed   ? COLOUR_RED
                    : staleness->unknown ? COLOUR_YELLOW
                                         : COLOUR_GREEN,
                    answer_of(staleness));
    if (staleness->changed || !staleness->unknown)
        g_string_append_printf(out, " since %.12s", staleness->commit);
    g_string_append_c(out, '\n');
    EACH (path, staleness->paths)
        append_changes(out, arena, &path->changes);
    EACH (path, staleness->own_files)
        append_line(out, "not counted", arena_printf(arena, "%s, a part of the study", *path));
}

static const char *name_some(const Words *files) {
    Words named = {.arena = files->arena};
    for (size_t i = 0; i < MIN(files->count, MOST_FILES_NAMED); i++)
        words_add(&named, files->items[i]);
    if (named.count < files->count)
        words_add(&named, arena_printf(files->arena, "%zu more", files->count - named.count));
    return words_join(&named, ", ", " and ");
}

static void add_findings(Findings *findings, const SourcePath *path, const char *commit,
                         Level unknown_level) {
    const PathChanges *changes = &path->changes;
    Words files = {.arena = findings->arena};
    EACH (file, changes->files)
        words_add(&files, file->path);
    if (changes->unknown.reason) {
        findings_add(findings, CODE_STALE_UNKNOWN, path->span, "%s", changes->unknown.reason)
            ->level = unknown_level;
        findings_help(findings, "%s", changes->unknown.remedy);
    }
    if (files.count > 0) {
        findings_add(findings, CODE_STALE_STUDY, path->span, "changed since %.12s: %s", commit,
                     name_some(&files));
        findings_help(findings, "measure again and update source.commit; if the change cannot "
                                "affect the results, update source.commit alone");
    }
    if (changes->uncommitted.count > 0)
        findings_add(findings, CODE_UNCOMMITTED, path->span,
                     "uncommitted edits were not compared: %s", name_some(&changes->uncommitted));
}

void staleness_add_findings(Findings *findings, const Staleness *staleness, Level unknown_level) {
    EACH (path, staleness->paths)
        add_findings(findings, path, staleness->commit, unknown_level);
}

void staleness_append_row(GString *out, const Staleness *staleness) {
    Arena *arena = staleness->record->arena;
    Findings findings = {.arena = arena};
    Words details = {.arena = arena};
    staleness_add_findings(&findings, staleness, LEVEL_WARNING);
    EACH (finding, findings)
        words_add(&details, finding->level == LEVEL_WARNING
                                ? arena_printf(arena, "%s (%s)", finding->message, finding->help)
                                : finding->message);
    const char *cells[] = {staleness->record->path, answer_of(staleness),
                           words_join(&details, "; ", "; ")};
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++) {
        g_string_append(out, "| ");
        markdown_append_text(out, cells[i]);
        g_string_append_c(out, ' ');
    }
    g_string_append(out, "|\n");
}

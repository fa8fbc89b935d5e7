#include "upkeep/staleness.h"

#include "markdown/escape.h"
#include "report/check/colour.h"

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
        findings_add(findings, unknown_level, "stale-unknown", path->span, "%s",
                     changes->unknown.reason);
        findings_help(findings, "%s", changes->unknown.remedy);
    }
    if (files.count > 0) {
        findings_add(findings, LEVEL_ERROR, "stale-study", path->span, "changed since %.12s: %s",
                     commit, name_some(&files));
        findings_help(findings, "measure again and update source.commit; if the change cannot "
                                "affect the results, update source.commit alone");
    }
    if (changes->uncommitted.count > 0)
        findings_add(findings, LEVEL_NOTE, "uncommitted", path->span,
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

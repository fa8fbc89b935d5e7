/* A study's staleness as text, findings, JSON and a table. */
#include "upkeep/upkeep.h"

#include "markdown/markdown.h"
#include "report/check/colour.h"
#include "report/markup.h"

/* An annotation holds 4,096 characters. */
enum { MOST_FILES_NAMED = 20 };

static const char *const change_names[] = {
    [CHANGE_ADDED] = "added", [CHANGE_DELETED] = "deleted", [CHANGE_MODIFIED] = "modified"};

static const char stale_help[] = "measure again, or judge that the figures still hold; then run: "
                                 "studygate stale --accept REASON RECORD";
static const char unmerged_text[] =
    "the base lacks source.commit, so a squash or a rebase would lose it";
static const char unmerged_help[] =
    "a digest survives both: studygate stale --accept REASON RECORD";

static const char *answer_of(const Staleness *staleness) {
    return staleness->changed ? "changed" : staleness->faults.count ? "unknown" : "unchanged";
}

static const char *since_when(Arena *arena, const Staleness *staleness) {
    if (staleness->since)
        return arena_printf(arena, "since %.12s", staleness->since);
    return staleness->changed && staleness->recited
               ? arena_printf(arena, "since it was accepted; a study starts or stops citing %s",
                              staleness->recited)
               : "since it was accepted";
}

static void append_line(GString *out, const char *label, const char *text) {
    g_string_append_printf(out, "  %-12s ", label);
    text_append_safe(out, text);
    g_string_append_c(out, '\n');
}

void staleness_append_text(GString *out, Arena *arena, const Staleness *staleness, bool colour) {
    bool unknown = !staleness->changed && staleness->faults.count > 0;
    text_append_safe(out, staleness->record);
    g_string_append(out, ": ");
    append_coloured(out, colour,
                    staleness->changed ? COLOUR_RED
                    : unknown          ? COLOUR_YELLOW
                                       : COLOUR_GREEN,
                    answer_of(staleness));
    if (!unknown)
        g_string_append_printf(out, " %s", since_when(arena, staleness));
    g_string_append_c(out, '\n');
    EACH (fault, staleness->faults) {
        append_line(out, "unknown", fault->unknown.reason);
        append_line(out, "help", fault->unknown.remedy);
    }
    EACH (change, staleness->changes)
        append_line(out, change_names[change->how], change->name);
    EACH (path, staleness->uncommitted)
        append_line(out, "uncommitted", *path);
    EACH (path, staleness->not_counted)
        append_line(out, "not counted", *path);
    if (staleness->status.reason)
        append_line(out, "note",
                    arena_concat(arena, "cannot look for uncommitted edits: ",
                                 staleness->status.reason, NULL));
    if (staleness->unmerged)
        append_line(out, "warning", unmerged_text);
    if (staleness->changed || staleness->unmerged)
        append_line(out, "help", staleness->changed ? stale_help : unmerged_help);
}

static const char *name_some(Arena *arena, const Words *files) {
    Words named = {.arena = arena};
    for (size_t i = 0; i < MIN(files->count, MOST_FILES_NAMED); i++)
        words_add(&named, files->items[i]);
    if (named.count < files->count)
        words_add(&named, arena_printf(arena, "%zu more", files->count - named.count));
    return words_join(&named, ", ", " and ");
}

void staleness_add_findings(Findings *findings, const Staleness *staleness, Level unknown_level) {
    Arena *arena = findings->arena;
    Words files = {.arena = arena};
    EACH (change, staleness->changes)
        words_add(&files, change->name);
    if (staleness->changed) {
        findings_add(findings, CODE_STALE_STUDY, staleness->span, "changed %s%s%s",
                     since_when(arena, staleness), files.count ? ": " : "",
                     name_some(arena, &files));
        findings_help(findings, stale_help);
    }
    EACH (fault, staleness->faults)
        unknown_report(findings, CODE_STALE_UNKNOWN, fault->span, fault->unknown)->level =
            unknown_level;
    if (staleness->unmerged) {
        findings_add(findings, CODE_UNMERGED_COMMIT, staleness->commit.span, unmerged_text);
        findings_help(findings, unmerged_help);
    }
    if (staleness->uncommitted.count > 0)
        findings_add(findings, CODE_UNCOMMITTED, staleness->span,
                     "uncommitted edits were not compared: %s",
                     name_some(arena, &staleness->uncommitted));
}

const Node *staleness_json(Arena *arena, const Staleness *staleness) {
    Node *json = node_new(arena, NODE_MAP);
    node_put_text(arena, json, "path", staleness->record);
    node_put_text(arena, json, "answer", answer_of(staleness));
    node_put_text(arena, json, "since", staleness->since);
    node_put_text(arena, json, "digest", staleness->new_digest);
    node_put_text(arena, json, "accepted", staleness->accepted.text);
    Node *changes = node_put_new(arena, json, "changes", NODE_LIST);
    EACH (change, staleness->changes) {
        Node *item = node_append_new(arena, changes, NODE_MAP);
        node_put_text(arena, item, "path", change->name);
        node_put_text(arena, item, "how", change_names[change->how]);
    }
    Node *uncommitted = node_put_new(arena, json, "uncommitted", NODE_LIST);
    EACH (path, staleness->uncommitted)
        node_append(arena, uncommitted, node_new_text(arena, *path));
    return json;
}

void staleness_append_table(GString *out, Arena *arena, Stalenesses all) {
    MarkdownTable table = {.arena = arena};
    markdown_table_add_column(&table, "Study", ALIGN_LEFT);
    markdown_table_add_column(&table, "Source", ALIGN_LEFT);
    markdown_table_add_column(&table, "Details", ALIGN_LEFT);
    EACH (staleness, all) {
        Findings findings = {.arena = arena};
        Words details = {.arena = arena};
        staleness_add_findings(&findings, staleness, LEVEL_WARNING);
        EACH (finding, findings)
            words_add(&details,
                      finding->level == LEVEL_WARNING
                          ? arena_printf(arena, "%s (%s)", finding->message, finding->help)
                          : finding->message);
        markdown_table_add_cell(&table, markup_text(arena, staleness->record));
        markdown_table_add_cell(&table, answer_of(staleness));
        markdown_table_add_cell(&table, markup_text(arena, words_join(&details, "; ", "; ")));
    }
    markdown_append_table(g_string_append(out, "### Source code since each study\n\n"), &table);
    g_string_append(out, "\n\n");
}

/* `diff`'s output: what needs a reviewer, then the flips, then a table for each study. */
#include "document/json/json.h"
#include "markdown/markdown.h"
#include "upkeep/private.h"

#include <math.h>

/* A step summary is read at a glance. The other formats have every row. */
enum { MOST_MARKDOWN_ROWS = 20 };

static const char *const status_names[] = {
    [STUDY_CHANGED] = "changed", [STUDY_ADDED] = "added", [STUDY_REMOVED] = "removed"};

DiffReport diff_report_new(Arena *arena, DiffFormat format) {
    return (DiffReport){.format = format,
                        .arena = arena,
                        .first = arena_string(arena),
                        .rest = arena_string(arena)};
}

void tally_add(Words *parts, size_t count, const char *one, const char *several) {
    if (count)
        words_add(parts, arena_printf(parts->arena, "%zu %s", count, count == 1 ? one : several));
}

static void put_side(Arena *arena, Node *json, const char *key, const DiffFact *fact) {
    Node *side = node_put_new(arena, json, key, fact ? NODE_MAP : NODE_NULL);
    if (!fact)
        return;
    node_put_text(arena, side, "text", fact->text);
    if (isfinite(fact->number))
        node_put_number(arena, side, "value", fact->number);
    if (fact->result)
        node_put_text(arena, side, "result", fact->result);
    if (fact->reason)
        node_put_text(arena, side, "reason", fact->reason);
}

static const Node *changes_json(Arena *arena, Changes changes) {
    static const char *const kinds[] = {
        [FACT_DECISION] = "decision",   [FACT_SOFTWARE] = "software",
        [FACT_OBSTACLE] = "obstacle",   [FACT_THRESHOLD] = "threshold",
        [FACT_FIGURE] = "figure",       [FACT_MEASUREMENT] = "measurement",
        [FACT_EXCEPTION] = "exception", [FACT_RECIPE] = "recipe",
        [FACT_SOURCE] = "source"};
    static const char *const keys[] = {"variant", "metric", "hardware", "workload"};
    Node *list = node_new(arena, NODE_LIST);
    EACH (change, changes) {
        const DiffFact *fact = change->fact;
        const Named *names[] = {NAMED(fact->variant), NAMED(fact->metric),
                                NAMED(fact->cell.hardware), NAMED(fact->cell.workload)};
        Node *json = node_append_new(arena, list, NODE_MAP);
        node_put_text(arena, json, "kind", kinds[fact->kind]);
        node_put_text(arena, json, "subject", fact->subject);
        for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
            if (names[i])
                node_put_text(arena, json, keys[i], names[i]->id);
        put_side(arena, json, "before", change->before);
        put_side(arena, json, "after", change->after);
    }
    return list;
}

static void put_note(Arena *arena, Node *notes, const char *code, const char *message,
                     const char *help) {
    Node *item = node_append_new(arena, notes, NODE_MAP);
    node_put_text(arena, item, "code", code);
    node_put_text(arena, item, "message", message);
    node_put_text(arena, item, "help", help);
}

static const Node *study_json(Arena *arena, const StudyDiff *diff) {
    Node *json = node_new(arena, NODE_MAP);
    node_put_text(arena, json, "path", diff->path);
    node_put_text(arena, json, "status", status_names[diff->status]);
    node_put_text(arena, json, "renamed_from", diff->old_path);
    Node *candidates = node_put_new(arena, json, "candidates", NODE_LIST);
    EACH (candidate, diff->candidates) {
        Node *item = node_append_new(arena, candidates, NODE_MAP);
        node_put_text(arena, item, "variant", candidate->variant->name.id);
        node_put_text(arena, item, "before", verdict_name(candidate->before));
        node_put_text(arena, item, "after", verdict_name(candidate->after));
        if (candidate->why.count)
            node_put_text(arena, item, "why", words_join(&candidate->why, "; ", "; "));
    }
    node_put(arena, json, "changes", changes_json(arena, diff->changes));
    Node *notes = node_put_new(arena, json, "notes", NODE_LIST);
    EACH (note, diff->notes)
        put_note(arena, notes, code_name(note->code), note->message, note->help);
    if (diff->fault)
        put_note(arena, notes, "invalid", diff->fault, NULL);
    return json;
}

/* "PATH: headline", and the lines under it. */
static void append_block(GString *out, DiffFormat format, const char *path, const char *headline,
                         Words lines) {
    if (format == DIFF_TEXT) {
        text_append_safe(out, arena_concat(lines.arena, path, ": ", headline, NULL));
        EACH (line, lines)
            text_append_safe(g_string_append(out, "\n  "), *line);
        g_string_append_c(out, '\n');
        return;
    }
    markdown_append_code_span(out, path);
    markdown_append_text(g_string_append(out, ": **"), headline);
    g_string_append(out, "**\n");
    EACH (line, lines)
        markdown_append_text(g_string_append(out, "\n- "), *line);
    g_string_append(out, lines.count ? "\n\n" : "\n");
}

/* `cells` has three for each row. */
static void append_text_table(GString *out, Words cells) {
    size_t widths[2] = {0};
    for (size_t i = 0; i < cells.count; i++)
        if (i % 3 < 2)
            widths[i % 3] = MAX(widths[i % 3], text_width(cells.items[i]));
    for (size_t i = 0; i < cells.count; i++) {
        text_append_safe(g_string_append(out, "  "), cells.items[i]);
        if (i % 3 < 2)
            g_string_append_printf(out, "%*s", (int)(widths[i % 3] - text_width(cells.items[i])),
                                   "");
        else
            g_string_append_c(out, '\n');
    }
}

static void append_markdown_table(GString *out, Words cells) {
    size_t rows = cells.count / 3 - 1, shown = MIN(rows, MOST_MARKDOWN_ROWS);
    for (size_t i = 0; i < 3 * (shown + 1); i++) {
        markdown_append_text(g_string_append(out, "| "), cells.items[i]);
        g_string_append(out, i == 2 ? " |\n| --- | --- | --- |\n" : i % 3 == 2 ? " |\n" : " ");
    }
    if (shown < rows)
        g_string_append_printf(out, "\n`studygate diff` lists %zu more.\n", rows - shown);
    g_string_append_c(out, '\n');
}

static const char *cell_of(Arena *arena, const DiffFact *fact) {
    return !fact          ? NULL
           : fact->result ? arena_printf(arena, "%s, %s", fact->text, fact->result)
                          : fact->text;
}

static void add_row(Words *cells, const char *subject, const char *before, const char *after) {
    words_add(cells, subject);
    words_add(cells, before ? before : "–");
    words_add(cells, after ? after : "–");
}

/* Sentences and long settings go to `lines`, and figures to the table. */
static Words tabulate(Words *lines, const StudyDiff *diff) {
    Arena *arena = lines->arena;
    Words cells = {.arena = arena};
    add_row(&cells, "What", "Before", "After");
    EACH (candidate, diff->candidates)
        if (candidate->before != candidate->after)
            add_row(&cells, arena_concat(arena, candidate->variant->name.label, ", verdict", NULL),
                    verdict_name(candidate->before), verdict_name(candidate->after));
    EACH (change, diff->changes) {
        const DiffFact *fact = change->fact;
        if (fact->kind == FACT_SOURCE || fact->kind >= FACT_OBSTACLE) {
            words_add(lines, diff_describe(arena, change));
            continue;
        }
        add_row(&cells, fact->subject, cell_of(arena, change->before),
                cell_of(arena, change->after));
        if (change->after && fact->reason)
            words_add_once(lines, arena_concat(arena, "set aside: ", fact->reason, NULL));
    }
    return cells;
}

static void add_flips(DiffReport *report, Arena *arena, const StudyDiff *diff) {
    EACH (candidate, diff->candidates)
        if (candidate->before && candidate->after && candidate->before != candidate->after)
            append_block(
                report->first, report->format, diff->path,
                arena_printf(arena, "%s flips from %s to %s", candidate->variant->name.label,
                             verdict_name(candidate->before), verdict_name(candidate->after)),
                candidate->why);
}

static void add_details(DiffReport *report, Arena *arena, const StudyDiff *diff) {
    Words lines = {.arena = arena};
    EACH (note, diff->notes) {
        words_add(&lines, note->message);
        if (note->help)
            words_add(&lines, arena_concat(arena, "help: ", note->help, NULL));
    }
    if (diff->fault)
        words_add(&lines, arena_concat(arena, "it has no verdict now: ", diff->fault, NULL));
    Words cells = tabulate(&lines, diff);
    append_block(report->rest, report->format, diff->path,
                 diff->old_path ? arena_concat(arena, "renamed from ", diff->old_path, NULL)
                                : status_names[diff->status],
                 lines);
    if (cells.count > 3 && report->format == DIFF_TEXT)
        append_text_table(report->rest, cells);
    else if (cells.count > 3)
        append_markdown_table(report->rest, cells);
    if (report->format == DIFF_TEXT)
        g_string_append_c(report->rest, '\n');
}

static const char *list_word(const StudyDiff *diff) {
    EACH (note, diff->notes)
        if (note->code == CODE_LOOSENED)
            return "loosened";
    return diff->fault                   ? "invalid"
           : diff->edit == EDIT_NONE     ? "unedited"
           : diff->edit == EDIT_DECISION ? "decided"
                                         : status_names[diff->status];
}

static void add_review_item(DiffReport *report, ReviewItem item) {
    Arena *arena = report->arena;
    *LIST_PUSH(arena, report->review) =
        (ReviewItem){arena_strdup(arena, item.path), item.kind, arena_strdup(arena, item.text),
                     item.reason ? arena_strdup(arena, item.reason) : NULL};
}

void diff_report_add_policy(DiffReport *report, const char *path, const Policy *before,
                            const Policy *after) {
    if (!before)
        add_review_item(
            report,
            (ReviewItem){path, "policy",
                         .text = "it changed, and the old one is invalid or cannot be read"});
    report->policy = diff_policies(report->arena, before ? before : after, after);
    EACH (change, report->policy)
        add_review_item(report,
                        (ReviewItem){path, "policy", .text = diff_describe(report->arena, change)});
}

void diff_report_add(DiffReport *report, const StudyDiff *diff) {
    if (diff->status == STUDY_SAME)
        return;
    g_autoptr(Arena) arena = arena_new();
    bool is_edited = diff->edit != EDIT_NONE || diff->old_path;
    report->flips += diff->flips;
    report->unknown += diff->is_unknown;
    report->only_held += !is_edited && !diff->flips && !diff->is_unknown;
    report->by_status[diff->status] += is_edited;
    EACH (item, diff->review)
        add_review_item(report, *item);
    if (report->format == DIFF_JSON) {
        json_write(g_string_append(diff->flips ? report->first : report->rest, ",\n  "),
                   study_json(arena, diff));
    } else if (report->format == DIFF_LIST) {
        g_string_append_printf(report->rest, "%s %s%c", list_word(diff), diff->path, '\0');
    } else {
        add_flips(report, arena, diff);
        if (is_edited || diff->is_unknown)
            add_details(report, arena, diff);
    }
}

/* "Since 1a2b3c4: 1 verdict flipped, 2 studies changed and 1 study removed". */
static const char *tally(const DiffReport *report, const char *base) {
    Arena *arena = report->arena;
    Words parts = {.arena = arena};
    tally_add(&parts, report->flips, "verdict flipped", "verdicts flipped");
    tally_add(&parts, report->unknown, "study has unknown old verdicts",
              "studies have unknown old verdicts");
    bool is_calm = parts.count == 0;
    if (is_calm)
        words_add(&parts, "no verdict flipped");
    tally_add(&parts, report->by_status[STUDY_CHANGED], "study changed", "studies changed");
    tally_add(&parts, report->by_status[STUDY_ADDED], "study added", "studies added");
    tally_add(&parts, report->by_status[STUDY_REMOVED], "study removed", "studies removed");
    tally_add(&parts, report->only_held, "study kept its verdicts under the new policy",
              "studies kept their verdicts under the new policy");
    return arena_printf(arena, "Since %s: %s", base,
                        parts.count > 1 || !is_calm ? words_join(&parts, ", ", " and ")
                                                    : "no study changed in meaning");
}

void diff_append_studies(GString *out, const DiffReport *report, const char *base) {
    const char *flips = report->first->str, *rest = report->rest->str;
    if (report->format == DIFF_MARKDOWN)
        g_string_append_printf(out, "### %s\n\n%s%s", tally(report, base), flips, rest);
    else
        g_string_append_printf(out, "%s%s%s%s.\n", flips, *flips ? "\n" : "", rest,
                               tally(report, base));
}

GString *diff_report_finish(const DiffReport *report, const char *base) {
    Arena *arena = report->arena;
    GString *out = arena_string(arena);
    if (report->format == DIFF_LIST)
        return report->rest;
    if (report->format == DIFF_JSON) {
        const char *studies = arena_concat(arena, report->first->str, report->rest->str, NULL);
        g_string_printf(out, "{\"format\": 1,\n \"base\": \"%s\",\n \"review\": ", base);
        json_write(out, diff_review_json(arena, report->review));
        json_write(g_string_append(out, ",\n \"policy\": "), changes_json(arena, report->policy));
        g_string_append_printf(out, ",\n \"studies\": [%s]}\n", studies + (*studies == ','));
    } else {
        diff_append_review(out, report->review, report->format);
        if (report->format == DIFF_TEXT && out->len)
            g_string_append_c(out, '\n');
        diff_append_studies(out, report, base);
    }
    return out;
}

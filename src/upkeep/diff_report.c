#include "upkeep/diff_report.h"

#include "document/json/json.h"
#include "markdown/escape.h"

#include <math.h>

/* A step summary is read at a glance. The other formats have every line. */
enum { MOST_MARKDOWN_DETAILS = 8 };

static const char *const status_names[] = {
    [STUDY_CHANGED] = "changed", [STUDY_ADDED] = "added", [STUDY_REMOVED] = "removed"};

DiffReport diff_report_new(Arena *arena, DiffFormat format) {
    return (DiffReport){.format = format,
                        .arena = arena,
                        .first = arena_string(arena),
                        .rest = arena_string(arena)};
}

static const char *count(Arena *arena, size_t number, const char *one, const char *several) {
    return arena_printf(arena, "%zu %s", number, number == 1 ? one : several);
}

static void put_side(Arena *arena, Node *json, const char *key, const Fact *fact) {
    Node *side = node_put_new(arena, json, key, fact ? NODE_MAP : NODE_NULL);
    if (!fact)
        return;
    node_put_text(arena, side, "text", fact->text);
    if (isfinite(fact->number))
        node_put_number(arena, side, "value", fact->number);
    if (fact->result)
        node_put_text(arena, side, "result", fact->result);
}

static const Node *changes_json(Arena *arena, Changes changes) {
    static const char *const kinds[] = {
        [FACT_DECISION] = "decision",  [FACT_SOFTWARE] = "software",
        [FACT_OBSTACLE] = "obstacle",  [FACT_THRESHOLD] = "threshold",
        [FACT_FIGURE] = "figure",      [FACT_MEASUREMENT] = "measurement",
        [FACT_EXCEPTION] = "exception"};
    static const char *const keys[] = {"variant", "metric", "hardware", "workload"};
    Node *list = node_new(arena, NODE_LIST);
    EACH (change, changes) {
        const Fact *fact = change_fact(change);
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
    EACH (note, diff->notes) {
        Node *item = node_append_new(arena, notes, NODE_MAP);
        node_put_text(arena, item, "code", note->code);
        node_put_text(arena, item, "message", note->message);
    }
    return json;
}

static const char *describe_change(Arena *arena, const Change *change) {
    const Fact *before = change->before, *after = change->after, *fact = change_fact(change);
    if (!before || !after)
        return arena_printf(arena, "%s (%s): %s", fact->subject, after ? "new" : "gone",
                            fact->text);
    const char *turn = g_strcmp0(before->result, after->result) == 0
                           ? ""
                           : arena_printf(arena, " (%s → %s)", before->result, after->result);
    if (strcmp(before->text, after->text) == 0)
        return arena_printf(arena, "%s: moved, and still reads %s%s", fact->subject, fact->text,
                            turn);
    return arena_printf(arena, "%s: %s → %s%s", fact->subject, before->text, after->text, turn);
}

static const char *place_of(Arena *arena, const Fact *fact) {
    return arena_printf(arena, "%s/%s/%s", fact->metric->name.id,
                        fact->cell.hardware ? fact->cell.hardware->name.id : "",
                        fact->cell.workload ? fact->cell.workload->name.id : "");
}

static bool is_set_aside(const Change *change) {
    return change->after && change->after->set_aside;
}

/* One line for each cause. The places are added to `told`. */
static void describe_set_aside(Words *lines, Changes changes, GHashTable *told) {
    Words causes = {.arena = lines->arena};
    EACH (change, changes)
        if (is_set_aside(change)) {
            words_add_once(&causes, change->after->set_aside);
            g_hash_table_add(told, (char *)place_of(lines->arena, change->after));
        }
    EACH (cause, causes) {
        size_t number = 0;
        EACH (change, changes)
            number += is_set_aside(change) && strcmp(change->after->set_aside, *cause) == 0;
        words_add(lines,
                  arena_printf(lines->arena, "%s set aside: %s",
                               count(lines->arena, number, "measurement is", "measurements are"),
                               *cause));
    }
}

static bool reads_the_same(const Change *change) {
    return change->before && change->after && change->before->result == change->after->result &&
           strcmp(change->before->text, change->after->text) == 0;
}

/* Where a rule's figure moved, the measurements behind it would say the same again. So would a
 * figure that is gone because they are set aside. */
static void describe_changes(Words *lines, Changes changes) {
    Arena *arena = lines->arena;
    g_autoptr(GHashTable) set_aside = g_hash_table_new(g_str_hash, g_str_equal),
                          told = g_hash_table_new(g_str_hash, g_str_equal);
    describe_set_aside(lines, changes, set_aside);
    EACH (change, changes) {
        const Fact *fact = change_fact(change);
        if (fact->kind == FACT_FIGURE) {
            const char *place = place_of(arena, fact);
            if (reads_the_same(change) ||
                (!change->after && g_hash_table_contains(set_aside, place)))
                continue;
            g_hash_table_add(told, (char *)place);
        }
        if (fact->kind != FACT_MEASUREMENT ||
            !(is_set_aside(change) || g_hash_table_contains(told, place_of(arena, fact))))
            words_add(lines, describe_change(arena, change));
    }
}

/* "PATH: headline", and the details under it. */
static void append_block(GString *out, DiffFormat format, const char *path, const char *headline,
                         bool strong, Words details) {
    if (format == DIFF_TEXT) {
        text_append_safe(out, arena_concat(details.arena, path, ": ", headline, NULL));
        EACH (line, details)
            text_append_safe(g_string_append(out, "\n  "), *line);
        g_string_append_c(out, '\n');
        return;
    }
    markdown_append_code(g_string_append(out, "- "), path, false);
    markdown_append_text(g_string_append(out, strong ? ": **" : ": "), headline);
    g_string_append(out, strong ? "**\n" : "\n");
    size_t shown =
        details.count > MOST_MARKDOWN_DETAILS ? MOST_MARKDOWN_DETAILS - 1 : details.count;
    for (size_t i = 0; i < shown; i++) {
        markdown_append_text(g_string_append(out, "  - "), details.items[i]);
        g_string_append_c(out, '\n');
    }
    if (shown < details.count)
        g_string_append_printf(out, "  - and %zu more, which `studygate diff` lists\n",
                               details.count - shown);
}

static void add_flips(DiffReport *report, Arena *arena, const StudyDiff *diff) {
    EACH (candidate, diff->candidates) {
        if (!candidate->why.count)
            continue;
        append_block(report->first, report->format, diff->path,
                     arena_printf(arena, "%s flips from %s to %s", candidate->variant->name.label,
                                  verdict_name(candidate->before), verdict_name(candidate->after)),
                     true, candidate->why);
    }
}

/* Those that have a verdict only at the base, or only now. One line for each verdict. */
static void describe_lone_candidates(Words *lines, const StudyDiff *diff, bool at_base) {
    static const char *const verbs[2][2] = {{"is now", "are now"}, {"was", "were"}};
    for (Verdict verdict = VERDICT_SHIP; verdict <= VERDICT_INCONCLUSIVE; verdict++) {
        Words labels = {.arena = lines->arena};
        EACH (candidate, diff->candidates)
            if (candidate->before == (at_base ? verdict : VERDICT_NONE) &&
                candidate->after == (at_base ? VERDICT_NONE : verdict))
                words_add(&labels, candidate->variant->name.label);
        if (labels.count)
            words_add(lines,
                      arena_printf(lines->arena, "%s %s %s", words_join(&labels, ", ", " and "),
                                   verbs[at_base][labels.count > 1], verdict_name(verdict)));
    }
}

static void add_details(DiffReport *report, Arena *arena, const StudyDiff *diff) {
    Words details = {.arena = arena};
    EACH (note, diff->notes)
        words_add(&details, note->message);
    describe_lone_candidates(&details, diff, true);
    describe_lone_candidates(&details, diff, false);
    if (!diff->by_policy)
        describe_changes(&details, diff->changes);
    const char *headline = diff->old_path
                               ? arena_concat(arena, "renamed from ", diff->old_path, NULL)
                               : status_names[diff->status];
    if (diff->old_path || details.count || !diff->flips)
        append_block(report->rest, report->format, diff->path, headline, false, details);
}

/* The Action reads these words. */
static const char *list_word(const StudyDiff *diff) {
    if (diff->is_invalid || diff->is_loosened)
        return diff->is_invalid ? "invalid" : "loosened";
    if (diff->status != STUDY_CHANGED || diff->is_brought)
        return status_names[diff->status];
    return diff->by_policy ? "unedited" : "decided";
}

void diff_report_add(DiffReport *report, const StudyDiff *diff) {
    if (diff->status == STUDY_SAME)
        return;
    g_autoptr(Arena) arena = arena_new();
    bool only_held = diff->by_policy && !diff->flips && !diff->old_path;
    report->flips += diff->flips;
    report->only_held += only_held;
    report->by_status[diff->status] += !diff->by_policy || diff->old_path;
    if (report->format == DIFF_JSON) {
        json_write(g_string_append(diff->flips ? report->first : report->rest, ",\n  "),
                   study_json(arena, diff));
    } else if (report->format == DIFF_LIST) {
        g_string_append_printf(report->rest, "%s %s", list_word(diff), diff->path);
        g_string_append_c(report->rest, '\0');
    } else if (!only_held) {
        add_flips(report, arena, diff);
        add_details(report, arena, diff);
    }
}

/* "Since 1a2b3c4: 1 verdict flipped, 2 studies changed and 1 study removed". */
static const char *tally(const DiffReport *report, const char *base) {
    Arena *arena = report->arena;
    Words parts = {.arena = arena};
    words_add(&parts, report->flips
                          ? count(arena, report->flips, "verdict flipped", "verdicts flipped")
                          : "no verdict flipped");
    for (StudyStatus status = STUDY_CHANGED; status <= STUDY_REMOVED; status++)
        if (report->by_status[status])
            words_add(&parts,
                      arena_concat(arena,
                                   count(arena, report->by_status[status], "study ", "studies "),
                                   status_names[status], NULL));
    if (report->only_held)
        words_add(&parts,
                  count(arena, report->only_held, "study kept its verdicts under the new policy",
                        "studies kept their verdicts under the new policy"));
    return arena_printf(arena, "Since %s: %s", base,
                        parts.count > 1 || report->flips ? words_join(&parts, ", ", " and ")
                                                         : "no study changed in meaning");
}

GString *diff_report_finish(const DiffReport *report, const char *base) {
    Arena *arena = report->arena;
    GString *out = arena_string(arena);
    if (report->format == DIFF_LIST)
        return report->rest;
    if (report->format == DIFF_JSON) {
        const char *studies = arena_concat(arena, report->first->str, report->rest->str, NULL);
        g_string_printf(out, "{\"format\": 1,\n \"base\": \"%s\",\n \"policy\": ", base);
        json_write(out, changes_json(arena, report->policy));
        g_string_append_printf(out, ",\n \"studies\": [%s]}\n", studies + (*studies == ','));
        return out;
    }
    bool markdown = report->format == DIFF_MARKDOWN;
    if (markdown)
        g_string_printf(out, "### %s\n\n", tally(report, base));
    size_t start = out->len;
    g_string_append(out, report->first->str);
    Words settings = {.arena = arena};
    describe_changes(&settings, report->policy);
    if (!markdown && report->flips && (settings.count || report->rest->len))
        g_string_append_c(out, '\n');
    if (settings.count)
        append_block(out, report->format, report->policy_path, "the policy changed", false,
                     settings);
    g_string_append(out, report->rest->str);
    if (out->len > start)
        g_string_append_c(out, '\n');
    if (!markdown)
        g_string_append_printf(out, "%s.\n", tally(report, base));
    return out;
}

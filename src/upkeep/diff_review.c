/* "Needs a reviewer": the changes that no check can judge, and how they are shown. */
#include "markdown/markdown.h"
#include "upkeep/private.h"

static void add_item(Arena *arena, StudyDiff *diff, const char *kind, const char *text,
                     const char *reason) {
    *LIST_PUSH(arena, diff->review) = (ReviewItem){diff->path, kind, text, reason};
}

static bool starts_to_ship(const Judgement *before, const CandidateResult *candidate) {
    const CandidateResult *old = diff_find_candidate(before, candidate->variant);
    return candidate->outcome == VERDICT_SHIP && (!old || old->outcome != VERDICT_SHIP);
}

static void list_ships(Arena *arena, StudyDiff *diff, const Judgement *before,
                       const Judgement *now) {
    EACH (candidate, now->candidates) {
        if (!starts_to_ship(before, candidate))
            continue;
        bool overrides = candidate->verdict != VERDICT_SHIP;
        add_item(arena, diff, "ship",
                 arena_concat(arena, candidate->variant->name.label, " ships",
                              overrides ? " by an override, against the rules" : "",
                              diff->is_unknown ? " (its outcome at the base is unknown)" : "",
                              NULL),
                 overrides ? candidate->variant->override : NULL);
    }
}

static void list_exceptions(Arena *arena, StudyDiff *diff, const Judgement *before,
                            const Judgement *now) {
    Changes changes = before ? diff->changes : diff_judgements(arena, NULL, now);
    EACH (change, changes) {
        const DiffFact *fact = change->after;
        /* An override that makes a new ship is told with that ship. */
        if (fact && fact->kind == FACT_EXCEPTION &&
            !(fact->is_override && starts_to_ship(before, diff_find_candidate(now, fact->variant))))
            add_item(arena, diff, "exception",
                     fact->variant
                         ? arena_concat(arena, fact->variant->name.label, ": ", fact->text, NULL)
                         : fact->text,
                     fact->reason);
    }
}

/* A slower or a worse baseline flatters every candidate. */
static void list_baseline(Arena *arena, StudyDiff *diff) {
    const Change *first = NULL;
    size_t count = 0;
    EACH (change, diff->changes)
        if (change->fact->kind == FACT_MEASUREMENT &&
            change->fact->variant->role == ROLE_BASELINE && count++ == 0)
            first = change;
    if (first)
        add_item(arena, diff, "baseline",
                 arena_printf(arena, "the baseline's figures changed: %s%s",
                              diff_describe(arena, first),
                              count > 1 ? arena_printf(arena, ", and %zu more", count - 1) : ""),
                 NULL);
}

static void list_setup(Arena *arena, StudyDiff *diff, const Study *study) {
    bool is_accepted = false, has_new_code = false, has_figures = false;
    EACH (change, diff->changes) {
        const DiffFact *fact = change->fact;
        has_figures |= fact->kind == FACT_MEASUREMENT;
        bool is_digest = strcmp(fact->subject, "source.digest") == 0;
        has_new_code |= is_digest && change->before && change->after;
        if (change->after && (is_digest || strcmp(fact->subject, "source.accepted") == 0))
            is_accepted = true;
        else if (fact->kind == FACT_SOURCE || fact->kind == FACT_RECIPE)
            add_item(arena, diff, fact->kind == FACT_SOURCE ? "source" : "recipe",
                     diff_describe(arena, change), NULL);
    }
    if (is_accepted)
        add_item(
            arena, diff, "source",
            arena_concat(arena, has_new_code ? "the source code changed" : "the source is accepted",
                         ", and ", has_figures ? "figures changed" : "no figure changed", NULL),
            node_get_text(node_get(study->root, "source"), "accepted"));
}

void diff_list_for_review(Arena *arena, StudyDiff *diff, const Judgement *before,
                          const Judgement *now) {
    list_ships(arena, diff, before, now);
    list_exceptions(arena, diff, before, now);
    list_baseline(arena, diff);
    list_setup(arena, diff, now->study);
}

/* One override must not be lost among 200 new baselines. */
static int rank_of(const ReviewItem *item) {
    if (strcmp(item->kind, "policy") == 0)
        return 0;
    return (strcmp(item->kind, "ship") == 0 ? 1 : 3) + (item->reason ? 0 : 1);
}

static int compare_items(const void *a, const void *b, G_GNUC_UNUSED void *context) {
    return rank_of(a) - rank_of(b);
}

void diff_sort_review(ReviewItems items) {
    if (items.count > 1)
        g_qsort_with_data(items.items, (int)items.count, sizeof *items.items, compare_items, NULL);
}

static void append_text(GString *out, ReviewItems items) {
    size_t widest = 0;
    EACH (item, items)
        widest = MAX(widest, strlen(item->path));
    EACH (item, items) {
        g_autofree char *line =
            g_strdup_printf("%-*s  %s%s%s", (int)widest, item->path, item->text,
                            item->reason ? ": " : "", item->reason ? item->reason : "");
        /* A reason may be a folded block of YAML. */
        text_append_safe(g_string_append(out, "  "), g_strchomp(g_strdelimit(line, "\n", ' ')));
        g_string_append_c(out, '\n');
    }
}

void diff_append_review_markdown(GString *out, ReviewItems items) {
    EACH (item, items) {
        markdown_append_code_span(g_string_append(out, "- "), item->path);
        markdown_append_text(g_string_append(out, ": "), item->text);
        if (item->reason)
            markdown_append_line_prose(g_string_append(out, ": "), item->reason);
        g_string_append_c(out, '\n');
    }
}

void diff_append_review(GString *out, ReviewItems items, DiffFormat format) {
    if (items.count && format == DIFF_TEXT) {
        append_text(g_string_append(out, "Needs a reviewer\n"), items);
    } else if (items.count) {
        diff_append_review_markdown(g_string_append(out, "### Needs a reviewer\n\n"), items);
        g_string_append_c(out, '\n');
    }
}

const Node *diff_review_json(Arena *arena, ReviewItems items) {
    Node *list = node_new(arena, NODE_LIST);
    EACH (item, items) {
        Node *json = node_append_new(arena, list, NODE_MAP);
        node_put_text(arena, json, "path", item->path);
        node_put_text(arena, json, "kind", item->kind);
        node_put_text(arena, json, "message", item->text);
        node_put_text(arena, json, "reason", item->reason);
    }
    return list;
}

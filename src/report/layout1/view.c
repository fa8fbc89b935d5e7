#include "report/layout1/parts.h"
#include "report/markup.h"

#include <string.h>

/* A longer mix of outcomes is counted, not named. */
enum { LONGEST_NAMED_MIX = 72 };

static const char *describe_outcomes(Arena *arena, const Judgement *judgement) {
    Words named = {.arena = arena}, counted = {.arena = arena};
    for (Verdict outcome = VERDICT_SHIP; outcome <= VERDICT_INCONCLUSIVE; outcome++) {
        Words labels = {.arena = arena};
        EACH (candidate, judgement->candidates)
            if (candidate->outcome == outcome)
                words_add(&labels, candidate->variant->name.label);
        const char *name = section_outcome_name(outcome);
        if (labels.count == judgement->candidates.count)
            return name;
        if (labels.count == 0)
            continue;
        words_add(&named, arena_concat(arena, words_join(&labels, ", ", " and "), " ", name, NULL));
        words_add(&counted, arena_printf(arena, "%zu %s", labels.count, name));
    }
    const char *mix = words_join(&named, "; ", "; ");
    return text_width(mix) <= LONGEST_NAMED_MIX ? mix : words_join(&counted, ", ", ", ");
}

static bool speed_failed(const Judgement *judgement) {
    EACH (candidate, judgement->candidates)
        EACH (rule, candidate->rules)
            if (rule->rule->type->of_gains && rule->result == RESULT_FAIL)
                return true;
    return false;
}

static void put_exceptions(Arena *arena, Node *view, const Judgement *judgement) {
    Node *list = markup_begin_list(arena, view, "exceptions");
    EACH (exception, judgement->exceptions) {
        Node *entry = node_append_new(arena, list, NODE_MAP);
        node_put_text(arena, entry, "code", exception->code);
        node_put_text(arena, entry, "what", exception->what);
        node_put_text(arena, entry, "reason",
                      markup_sentence(arena, markup_in_item(arena, exception->reason, 1)));
    }
    markup_end_list(arena, view, "exceptions");
}

static void put_authors_words(Arena *arena, Node *view, const Node *root) {
    Node *sections = node_put_new(arena, view, "sections", NODE_LIST);
    NODE_EACH_ITEM (written, node_get(root, "sections")) {
        Node *entry = node_append_new(arena, sections, NODE_MAP);
        node_put_text(arena, entry, "title", node_get_text(written, "title"));
        node_put_text(arena, entry, "body", markup_block(arena, node_get_text(written, "body")));
    }
    Node *not_tried = markup_begin_list(arena, view, "not_tried");
    NODE_EACH_ITEM (written, node_get(root, "not_tried")) {
        Node *entry = node_append_new(arena, not_tried, NODE_MAP);
        const char *expectation = node_get_text(written, "expectation");
        node_put_text(arena, entry, "item", node_get_text(written, "item"));
        node_put_text(arena, entry, "reason",
                      markup_in_item(arena, node_get_text(written, "reason"), 1));
        node_put_text(arena, entry, "expectation",
                      expectation && strchr(expectation, '\n')
                          ? arena_concat(arena, "\n\n", markup_block(arena, expectation), NULL)
                          : markup_sentence(arena, markup_inline(arena, expectation)));
    }
    markup_end_list(arena, view, "not_tried");
    Words revisit = {.arena = arena};
    NODE_EACH_ITEM (written, node_get(root, "revisit"))
        words_add(&revisit, markup_list_item(arena, written->text));
    markup_put_list(arena, view, "revisit", revisit);
}

Node *section_view(Arena *arena, const Judgement *judgement, size_t most_rows) {
    const Study *study = judgement->study;
    Section section = {arena, judgement, study,
                       ARENA_NEW(arena, const CandidateResult *, study->variants.count), most_rows};
    EACH (candidate, judgement->candidates)
        section.by_variant[candidate->variant->name.index] = candidate;
    Node *view = node_new(arena, NODE_MAP);
    node_put_text(arena, view, "family", study->family);
    node_put_text(arena, view, "id", study->id);
    node_put_text(arena, view, "title", study->title);
    node_put_text(arena, view, "subject", study->subject);
    node_put_text(arena, view, "date", study->date);
    node_put_text(arena, view, "verdict", verdict_name(judgement->verdict));
    node_put_text(arena, view, "outcome", verdict_name(judgement->outcome));
    node_put_text(arena, view, "status", describe_outcomes(arena, judgement));
    node_put_text(arena, view, "summary", markup_block(arena, study->summary));
    node_put_text(arena, view, "analysis", markup_block(arena, study->analysis));
    node_put_boolean(arena, view, "speed_failed", speed_failed(judgement));
    section_put_lead(&section, view);
    section_put_comparisons(&section, view);
    put_exceptions(arena, view, judgement);
    section_put_recipe(&section, view);
    section_put_method(&section, view);
    section_put_results(&section, view);
    put_authors_words(arena, view, study->root);
    return view;
}

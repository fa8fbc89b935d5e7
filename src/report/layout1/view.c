#include "report/layout1/parts.h"
#include "report/markup.h"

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
        if (exception->clause)
            continue;
        Node *entry = node_append_new(arena, list, NODE_MAP);
        node_put_text(arena, entry, "code", exception->code);
        node_put_text(arena, entry, "what", exception->what);
        node_put_text(arena, entry, "reason",
                      markup_sentence(arena, markup_in_item(arena, exception->reason, 1)));
    }
    markup_end_list(arena, view, "exceptions");
}

void layout1_put(Arena *arena, const Judgement *judgement, size_t most_rows, Node *view) {
    const Study *study = judgement->study;
    Section section = {arena, judgement, study,
                       ARENA_NEW(arena, const CandidateResult *, study->variants.count), most_rows};
    EACH (candidate, judgement->candidates)
        section.by_variant[candidate->variant->name.index] = candidate;
    node_put_boolean(arena, view, "speed_failed", speed_failed(judgement));
    section_put_lead(&section, view);
    section_put_comparisons(&section, view);
    put_exceptions(arena, view, judgement);
    section_put_recipe(&section, view);
    section_put_method(&section, view);
    section_put_results(&section, view);
}

#include "pr/view.h"

#include "pr/description.h"
#include "report/layout1/layout1.h"
#include "report/markup.h"
#include "report/section/section.h"

static Words list_open_questions(Arena *arena, const Judgement *judgement) {
    Words lines = {.arena = arena};
    EACH (candidate, judgement->candidates) {
        Words open = {.arena = arena};
        EACH (rule, candidate->rules)
            if (rule->result == RESULT_UNKNOWN)
                words_add(&open, reason_open_question(arena, judgement->study, rule));
        EACH (gap, candidate->gaps)
            words_add(&open, *gap);
        if (open.count > 0)
            words_add(&lines, arena_concat(arena, candidate->variant->name.label, ": ",
                                           words_join(&open, "; ", "; "), NULL));
    }
    return lines;
}

Node *pr_view(Arena *arena, const Judgement *judgement, size_t most_rows) {
    const Node *root = judgement->study->root, *source = node_get(root, "source");
    const Node *pr = node_get(root, "pr");
    Node *view = section_view(arena, judgement, LAYOUT_1, most_rows);
    const char *rationale = markup_block(arena, node_get_text(pr, "rationale"));
    node_put_text(arena, view, "rationale",
                  rationale && description_is_content(rationale) ? rationale : NULL);
    node_put_text(arena, view, "background", markup_block(arena, node_get_text(pr, "background")));
    node_put_text(arena, view, "notes", markup_block(arena, node_get_text(pr, "notes")));
    node_put_text(arena, view, "code", markup_block(arena, node_get_text(source, "code")));
    node_put_boolean(arena, view, "shortened", most_rows > 0);
    node_put_boolean(arena, view, "has_commit", node_get(source, "commit"));
    node_put_boolean(arena, view, "shipped", judgement->outcome == VERDICT_SHIP);
    markup_put_list(arena, view, "open", list_open_questions(arena, judgement));
    section_put_method_by_topic(arena, judgement->study, view);
    return view;
}

const char *pr_render(const char *name, const Node *view, Findings *findings) {
    Arena *arena = findings->arena;
    GString *text = arena_string(arena);
    section_render(text, section_template(arena, arena_concat(arena, "pr-", name, NULL)), view,
                   findings);
    return g_strchomp(text->str);
}

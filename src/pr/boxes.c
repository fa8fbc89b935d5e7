#include "pr/boxes.h"

/* The risk, then the categories. */
typedef LIST_OF(const Node *) Choices;

static Choices choices_of(Arena *arena, const Study *study) {
    const Node *pr = node_get(study->root, "pr");
    Choices choices = {0};
    const Node *risk = node_get(pr, "risk");
    if (risk)
        *LIST_PUSH(arena, choices) = risk;
    NODE_EACH_ITEM (category, node_get(pr, "categories"))
        *LIST_PUSH(arena, choices) = category;
    return choices;
}

static bool check_choice(const PrTemplate *template, const Node *choice, Select usual_kind,
                         Findings *findings) {
    Words offered = {.arena = findings->arena};
    EACH (part, template->parts) {
        if ((*part)->select != SELECT_CONFIRMATION && part_option(*part, choice->text))
            return true;
        EACH (option, (*part)->options)
            if ((*part)->select == usual_kind)
                words_add(&offered, *option);
    }
    /* A template need not ask for a risk or a category at all. */
    if (offered.count == 0)
        return true;
    findings_add(findings, LEVEL_INVALID, "bad-value", choice->span,
                 "the pull-request template has no option \"%s\"",
                 text_excerpt(findings->arena, choice->text));
    findings_help(findings, "%s", words_suggest(&offered, choice->text));
    return false;
}

bool pr_check_choices(const Study *study, const PrTemplate *template, Findings *findings) {
    const Node *risk = node_get(node_get(study->root, "pr"), "risk");
    Choices choices = choices_of(findings->arena, study);
    bool known = true;
    EACH (choice, choices)
        known &= check_choice(template, *choice,
                              risk && *choice == risk ? SELECT_EXACTLY_ONE : SELECT_AT_LEAST_ONE,
                              findings);
    return known;
}

static Words ticked_options(Arena *arena, const Judgement *judgement, const Part *part,
                            bool self_reviewed) {
    Words ticked = {.arena = arena};
    if (part->select == SELECT_NOTHING || part->select == SELECT_CONFIRMATION)
        return self_reviewed ? part->options : ticked;
    Choices choices = choices_of(arena, judgement->study);
    EACH (choice, choices) {
        const char *option = part_option(part, node_text(*choice));
        if (option && (part->select == SELECT_AT_LEAST_ONE || ticked.count == 0))
            words_add_once(&ticked, option);
    }
    const char *usual = judgement->outcome == VERDICT_SHIP ? part->usual_shipped : part->usual;
    if (ticked.count == 0)
        words_add(&ticked, usual ? usual : part->options.items[0]);
    return ticked;
}

Node *pr_boxes(Arena *arena, const Judgement *judgement, const Part *part, bool self_reviewed) {
    Words ticked = ticked_options(arena, judgement, part, self_reviewed);
    Node *boxes = node_new(arena, NODE_LIST);
    EACH (option, part->options) {
        bool is_ticked = false;
        EACH (chosen, ticked)
            is_ticked |= *chosen == *option;
        Node *box = node_append_new(arena, boxes, NODE_MAP);
        node_put_text(arena, box, "mark", is_ticked ? "x" : " ");
        node_put_text(arena, box, "label", *option);
    }
    return boxes;
}

/* Lays the studies' pieces out under the template's headings, and ticks its boxes. */
#include "markdown/marker.h"
#include "pr/generate.h"
#include "report/markup.h"

/* More than these do not fit, however far they are shortened. */
enum { MOST_STUDIES = 64 };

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
    findings_add(findings, CODE_BAD_VALUE, choice->span,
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

typedef struct {
    Arena *arena;
    PiecesList studies;
    const PrTemplate *template;
    bool self_reviewed;
} Draft;

/* Whether the record names the option, or names none of the part's and this is the default. */
static bool study_picks(const Judgement *judgement, const Part *part, const char *option,
                        Arena *arena) {
    Choices choices = choices_of(arena, judgement->study);
    bool names_one = false;
    EACH (choice, choices) {
        const char *named = part_option(part, node_text(*choice));
        if (named == option || (named && part->select == SELECT_EXACTLY_ONE))
            return named == option;
        names_one |= named != NULL;
    }
    const char *usual = judgement->outcome == VERDICT_SHIP ? part->usual_shipped : part->usual;
    return !names_one && option == (usual ? usual : part->options.items[0]);
}

/* A study that ships nothing and names no option has no say beside one that does either. So
 * "Documentation only" is not ticked for a pull request that ships something. */
static bool has_a_say(const Judgement *judgement, const Part *part, Arena *arena) {
    Choices choices = choices_of(arena, judgement->study);
    EACH (choice, choices)
        if (part_option(part, node_text(*choice)))
            return true;
    return judgement->outcome == VERDICT_SHIP;
}

/* Where only one may be ticked, the last that a study picks wins: the highest risk. */
static Words ticked_options(const Draft *draft, const Part *part) {
    Words ticked = {.arena = draft->arena};
    if (part->select == SELECT_NOTHING || part->select == SELECT_CONFIRMATION)
        return draft->self_reviewed ? part->options : ticked;
    bool any_has_a_say = false;
    EACH (pieces, draft->studies)
        any_has_a_say |= has_a_say(pieces->study->judgement, part, draft->arena);
    EACH (option, part->options)
        EACH (pieces, draft->studies) {
            const Judgement *judgement = pieces->study->judgement;
            if (has_a_say(judgement, part, draft->arena) != any_has_a_say ||
                !study_picks(judgement, part, *option, draft->arena))
                continue;
            if (part->select == SELECT_EXACTLY_ONE)
                ticked.count = 0;
            words_add_once(&ticked, *option);
        }
    return ticked;
}

static void put_boxes(const Draft *draft, const Part *part, Node *view) {
    Arena *arena = draft->arena;
    Words ticked = ticked_options(draft, part);
    Node *boxes = markup_begin_list(arena, view, "boxes");
    EACH (option, part->options) {
        bool is_ticked = false;
        EACH (chosen, ticked)
            is_ticked |= *chosen == *option;
        Node *box = node_append_new(arena, boxes, NODE_MAP);
        node_put_text(arena, box, "mark", is_ticked ? "x" : " ");
        node_put_text(arena, box, "label", *option);
    }
    markup_end_list(arena, view, "boxes");
}

static const char *marked(Arena *arena, const Pieces *pieces, RegionKind kind) {
    const char *id = region_id(pieces->study, kind);
    GString *out = arena_string(arena);
    marker_append(out, "begin", id);
    g_string_append_printf(out, "\n\n%s\n", region_text(pieces, kind));
    marker_append(out, "end", id);
    return out->str;
}

/* Among several studies, says whose texts follow. */
static void add_heading(const Draft *draft, const Pieces *pieces, Words *texts) {
    if (draft->studies.count > 1)
        words_add(texts, pieces_text(pieces, PIECE_HEADING));
}

static Words texts_of(const Draft *draft, const Part *part) {
    Words texts = {.arena = draft->arena};
    EACH (pieces, draft->studies)
        EACH (fill, part->fills) {
            if (fill == part->fills.items)
                add_heading(draft, pieces, &texts);
            if (*fill == FILL_RESULTS)
                words_add(&texts, marked(draft->arena, pieces, REGION_RESULTS));
            words_add(&texts,
                      pieces_text(pieces, *fill == FILL_RESULTS ? PIECE_METHOD : (int)*fill));
        }
    return texts;
}

/* Whether the part, or a subsection of it, will show words. */
static bool is_filled(const Draft *draft, size_t index) {
    Part *const *parts = draft->template->parts.items;
    bool filled = parts[index]->fills.count > 0;
    for (size_t i = index + 1;
         i < draft->template->parts.count && parts[i]->section == parts[index]; i++)
        filled |= parts[i]->fills.count > 0 || parts[i]->needs_content;
    return filled;
}

static void add_part(const Draft *draft, Node *parts, size_t index) {
    Arena *arena = draft->arena;
    const Part *part = draft->template->parts.items[index];
    Node *view = node_append_new(arena, parts, NODE_MAP);
    node_put_text(arena, view, "hashes", part->section ? "###" : "##");
    node_put_text(arena, view, "heading", part->title);
    put_boxes(draft, part, view);
    markup_put_list(arena, view, "texts", texts_of(draft, part));
    node_put_boolean(arena, view, "unfilled", part->needs_content && !is_filled(draft, index));
}

/* NULL when it is too long. */
static const char *lay_out(Draft draft, Arena *kept) {
    g_autoptr(Arena) arena = draft.arena = arena_new();
    Node *view = node_new(arena, NODE_MAP), *parts = node_put_new(arena, view, "parts", NODE_LIST);
    Words opening = {.arena = arena};
    EACH (pieces, draft.studies) {
        add_heading(&draft, pieces, &opening);
        words_add(&opening, marked(arena, pieces, REGION_VERDICT));
    }
    markup_put_list(arena, view, "opening", opening);
    for (size_t i = 0; i < draft.template->parts.count; i++)
        add_part(&draft, parts, i);
    const char *body = pr_render("body", view, &(Findings){.arena = arena});
    body = arena_concat(arena, body, "\n", NULL);
    return pr_fits(body, draft.studies) ? arena_strdup(kept, body) : NULL;
}

const char *pr_body(PrStudies studies, const PrTemplate *template, bool self_reviewed) {
    const PrStudy *first = studies.items;
    Arena *arena = first->findings->arena;
    Draft draft = {.template = template, .self_reviewed = self_reviewed};
    EACH (study, studies)
        if (pr_check_choices(study->judgement->study, template, study->findings))
            *LIST_PUSH(arena, draft.studies) = pieces_render(study);
    if (draft.studies.count < studies.count)
        return NULL;
    const char *body = lay_out(draft, arena);
    while (!body && studies.count <= MOST_STUDIES && pieces_shorten_longest(draft.studies))
        body = lay_out(draft, arena);
    if (!body)
        findings_add(first->findings, CODE_LIMIT,
                     (Span){.source = first->judgement->study->root->span.source},
                     "%s no room within the limit of 65,536 characters for a description",
                     studies.count > 1 ? "so many studies leave"
                                       : "the template and the study's id leave");
    return body;
}

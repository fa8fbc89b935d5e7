/* Renders each piece of the description on its own, so that it can be shortened, and then lays
 * them out under the template's headings. */
#include "markdown/marker.h"
#include "pr/generate.h"
#include "pr/view.h"
#include "report/markup.h"
#include "report/section/section.h"
#include "report/wording/reasons.h"

#include <string.h>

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

/* False after a finding: pr.categories or pr.risk names an option that the template lacks. */
static bool check_choices(const Study *study, const PrTemplate *template, Findings *findings) {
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

/* The part's options, as a list of {mark, label}. */
static Node *list_boxes(Arena *arena, const Judgement *judgement, const Part *part,
                        bool self_reviewed) {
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

enum {
    MOST_CHARACTERS = 65536,
    /* Left free when the description is shortened anyway, for what the author adds. */
    SPARE_CHARACTERS = 2048,
    MOST_ROWS = 512,
    FEWEST_ROWS = 4,
    /* Before tables get shorter than this, long texts are cut. */
    FEW_ROWS = 32,
    LONG_TEXT_BYTES = 16384,
    FEWEST_BYTES = 512,
    CHECKSUM_DIGITS = 16,
};

/* The fills come first. */
enum { PIECE_VERDICT = FILL_KINDS, PIECE_METHOD, PIECES };

typedef struct {
    const Judgement *judgement;
    const PrTemplate *template;
    bool self_reviewed;
    Findings *findings;
    const char *pieces[PIECES];
    const char *notice; /* NULL unless something is left out */
} Draft;

static void render_pieces(Draft *draft, size_t most_rows) {
    g_autoptr(Arena) scratch = arena_new();
    const Node *view = pr_view(scratch, draft->judgement, most_rows);
    for (Fill fill = 0; fill < FILL_KINDS; fill++)
        draft->pieces[fill] = pr_render(fill_name(fill), view, draft->findings);
    draft->pieces[PIECE_VERDICT] = pr_render("verdict", view, draft->findings);
    draft->pieces[PIECE_METHOD] = pr_render("method", view, draft->findings);
}

/* The checksum lets `pr validate --study` see a change in what is left out. */
static const char *render_notice(const Draft *draft) {
    Arena *arena = draft->findings->arena;
    g_autofree char *whole =
        g_strconcat(draft->pieces[PIECE_VERDICT], draft->pieces[FILL_RESULTS], NULL);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1);
    Node *view = node_new(arena, NODE_MAP);
    node_put_text(arena, view, "checksum", arena_strndup(arena, checksum, CHECKSUM_DIGITS));
    node_put_text(arena, view, "outcome", section_outcome_name(draft->judgement->outcome));
    node_put_text(arena, view, "verdict", verdict_name(draft->judgement->verdict));
    return pr_render("notice", view, draft->findings);
}

/* Cuts at the end of a line, else of a word, so that no figure comes to look like another. */
static const char *cut(Arena *arena, const char *text, size_t most_bytes) {
    if (strnlen(text, most_bytes + 1) <= most_bytes)
        return text;
    size_t half = most_bytes / 2;
    const char *end = memrchr(text + half, '\n', most_bytes - half);
    end = end ? end : memrchr(text, ' ', most_bytes);
    /* As prose, because the cut may leave a fence, a comment or a tag open. */
    const char *kept =
        markup_block(arena, arena_strndup(arena, text, end ? (size_t)(end - text) : 0));
    return arena_concat(arena, kept, *kept ? "\n\n" : "", "*Shortened: the rest is left out.*",
                        NULL);
}

static const char *marked(const Draft *draft, const char *name, const char *text) {
    Arena *arena = draft->findings->arena;
    const char *id = arena_concat(arena, draft->judgement->study->id, ".", name, NULL);
    GString *out = arena_string(arena);
    marker_append(out, "begin", id);
    g_string_append_printf(out, "\n\n%s\n\n", text);
    marker_append(out, "end", id);
    return out->str;
}

static Words texts_of(const Draft *draft, const Part *part) {
    Words texts = {.arena = draft->findings->arena};
    EACH (fill, part->fills) {
        bool is_results = *fill == FILL_RESULTS;
        const char *text = draft->pieces[*fill];
        words_add(&texts, is_results ? marked(draft, "results", text) : text);
        if (is_results)
            words_add(&texts, draft->pieces[PIECE_METHOD]);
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
    Arena *arena = draft->findings->arena;
    const Part *part = draft->template->parts.items[index];
    Node *view = node_append_new(arena, parts, NODE_MAP);
    node_put_text(arena, view, "hashes", part->section ? "###" : "##");
    node_put_text(arena, view, "heading", part->title);
    node_put(arena, view, "boxes", list_boxes(arena, draft->judgement, part, draft->self_reviewed));
    markup_end_list(arena, view, "boxes");
    markup_put_list(arena, view, "texts", texts_of(draft, part));
    node_put_boolean(arena, view, "unfilled", part->needs_content && !is_filled(draft, index));
}

/* NULL when it is too long. The web form stores each line end as two characters. */
static const char *lay_out(const Draft *draft) {
    Arena *arena = draft->findings->arena;
    Node *view = node_new(arena, NODE_MAP), *parts = node_put_new(arena, view, "parts", NODE_LIST);
    const char *verdict = arena_concat(arena, draft->pieces[PIECE_VERDICT],
                                       draft->notice ? "\n\n" : NULL, draft->notice, NULL);
    node_put_text(arena, view, "marked_verdict", marked(draft, "verdict", verdict));
    for (size_t i = 0; i < draft->template->parts.count; i++)
        add_part(draft, parts, i);
    const char *body = arena_concat(arena, pr_render("body", view, draft->findings), "\n", NULL);
    size_t length = draft->notice ? SPARE_CHARACTERS : 0;
    for (const char *at = body; *at; at = g_utf8_next_char(at))
        length += *at == '\n' ? 2 : 1;
    return length <= MOST_CHARACTERS ? body : NULL;
}

static const char *lay_out_cut(Draft draft, size_t most_bytes, bool results_too) {
    for (int i = 0; i < PIECES; i++)
        if (results_too || (i != FILL_RESULTS && i != PIECE_VERDICT))
            draft.pieces[i] = cut(draft.findings->arena, draft.pieces[i], most_bytes);
    return lay_out(&draft);
}

static const char *lay_out_shortened(Draft *draft) {
    const char *body = NULL;
    draft->notice = render_notice(draft);
    for (size_t rows = MOST_ROWS; !body && rows >= FEWEST_ROWS; rows /= 2) {
        render_pieces(draft, rows);
        body = rows > FEW_ROWS ? lay_out(draft) : lay_out_cut(*draft, LONG_TEXT_BYTES, false);
    }
    for (size_t bytes = MOST_CHARACTERS / 2; !body && bytes >= FEWEST_BYTES; bytes /= 2)
        body = lay_out_cut(*draft, bytes, true);
    return body;
}

const char *pr_body(const Judgement *judgement, const PrTemplate *template, bool self_reviewed,
                    Findings *findings) {
    if (!check_choices(judgement->study, template, findings))
        return NULL;
    Draft draft = {judgement, template, self_reviewed, findings, {0}, NULL};
    render_pieces(&draft, 0);
    const char *body = lay_out(&draft);
    body = body ? body : lay_out_shortened(&draft);
    if (!body)
        findings_add(findings, LEVEL_INVALID, "limit",
                     (Span){.source = judgement->study->root->span.source},
                     "the template and the study's id leave no room within the limit of 65,536 "
                     "characters for a description");
    return body;
}

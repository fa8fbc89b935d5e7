/* Lays the studies' pieces out under the template's headings, and ticks its boxes. */
#include "pr/private.h"

/* A description that had to be cut leaves this much room for the author. */
enum { SPARE_CHARACTERS = 2048 };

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

bool pr_check_choices(const PrStudy *study, const PrTemplate *template) {
    Findings *findings = study->findings;
    const Node *risk = node_get(node_get(study->judgement->study->root, "pr"), "risk");
    Choices choices = choices_of(findings->arena, study->judgement->study);
    bool known = true;
    EACH (choice, choices)
        known &= check_choice(template, *choice,
                              risk && *choice == risk ? SELECT_EXACTLY_ONE : SELECT_AT_LEAST_ONE,
                              findings);
    return known;
}

/* Adds the part's options that the record names, or else the default of a study that ships. */
static void add_picks(Words *picks, const Judgement *judgement, const Part *part) {
    Choices choices = choices_of(picks->arena, judgement->study);
    bool names_one = false;
    EACH (choice, choices) {
        const char *named = part_option(part, node_text(*choice));
        if (named && !(names_one && part->select == SELECT_EXACTLY_ONE))
            words_add_once(picks, named);
        names_one |= named != NULL;
    }
    if (!names_one && judgement->outcome == VERDICT_SHIP)
        words_add_once(picks, part->usual_shipped);
}

/* The other default counts only where no study has a pick. So "Documentation only" is not ticked
 * for a pull request that ships something. */
static Words picked_options(Arena *arena, const PrRequest *request, const Part *part) {
    Words picks = {.arena = arena};
    if (part->select == SELECT_NOTHING || part->select == SELECT_CONFIRMATION)
        return request->self_reviewed ? part->options : picks;
    EACH (study, request->studies)
        add_picks(&picks, study->judgement, part);
    if (picks.count == 0)
        words_add(&picks, part->usual);
    return picks;
}

typedef struct {
    Arena *arena;
    GString *out;
    const PrRequest *request;
    PiecesList studies; /* none under an overview */
    PieceCut cut;
} BodyDraft;

/* Where only one may be ticked, the last that is picked wins: the highest risk. */
static void append_boxes(const BodyDraft *draft, const Part *part) {
    Words picks = picked_options(draft->arena, draft->request, part);
    size_t left = picks.count;
    EACH (option, part->options) {
        bool is_ticked = false;
        EACH (pick, picks)
            is_ticked |= *pick == *option && (--left == 0 || part->select != SELECT_EXACTLY_ONE);
        g_string_append_printf(draft->out, "- [%c] %s\n", is_ticked ? 'x' : ' ', *option);
    }
    g_string_append(draft->out, part->options.count > 0 ? "\n" : "");
}

static void append_piece(const BodyDraft *draft, const Pieces *pieces, Piece piece) {
    if (piece == PIECE_HEADING && draft->studies.count == 1)
        return;
    if (piece_is_block(piece)) {
        Splice block = pieces_block(pieces, piece, draft->cut);
        g_string_append(draft->out, splice_marked(draft->arena, &block));
    } else {
        g_string_append(draft->out, pieces_text(pieces, piece, draft->cut));
    }
    g_string_append(draft->out, "\n\n");
}

/* Whether the part, or a subsection of it, will show words. */
static bool is_filled(const PrTemplate *template, const Part *part) {
    bool filled = part->fills.count > 0;
    EACH (other, template->parts)
        filled |=
            (*other)->section == part && ((*other)->fills.count > 0 || (*other)->needs_content);
    return filled;
}

static void append_part(const BodyDraft *draft, const Part *part) {
    g_string_append_printf(draft->out, "%s %s\n\n", part->section ? "###" : "##", part->title);
    append_boxes(draft, part);
    EACH (pieces, draft->studies)
        EACH (fill, part->fills) {
            if (fill == part->fills.items)
                append_piece(draft, pieces, PIECE_HEADING);
            append_piece(draft, pieces, *fill);
        }
    if (part->fills.count > 0 && draft->studies.count == 0)
        g_string_append(draft->out,
                        draft->request->studies.count > 0
                            ? "See the record of each study in the table at the top.\n\n"
                            : "No study has new results.\n\n");
    if (part->needs_content && !is_filled(draft->request->template, part))
        g_string_append(draft->out, "The study's record has nothing for this section.\n\n");
}

/* Adds all that follows an overview, or the whole. False if it is too long. */
static bool lay_out(const BodyDraft *draft) {
    EACH (pieces, draft->studies) {
        append_piece(draft, pieces, PIECE_HEADING);
        append_piece(draft, pieces, PIECE_VERDICT);
    }
    EACH (part, draft->request->template->parts)
        append_part(draft, *part);
    g_string_truncate(draft->out, draft->out->len - 1);
    return pr_length(draft->out->str) <=
           MOST_CHARACTERS - (draft->cut == KEEP_ALL ? 0 : SPARE_CHARACTERS);
}

const char *pr_body(const PrRequest *request, Findings *findings) {
    Arena *arena = findings->arena;
    BodyDraft draft = {arena, arena_string(arena), .request = request};
    EACH (study, request->studies)
        if (pr_check_choices(study, request->template))
            *LIST_PUSH(arena, draft.studies) = pieces_render(study);
    if (draft.studies.count < request->studies.count)
        return NULL;
    for (; draft.cut < CUTS; draft.cut++, g_string_truncate(draft.out, 0))
        if (lay_out(&draft))
            return draft.out->str;
    Splice overview = overview_block(arena, draft.studies, request->review);
    g_string_printf(draft.out, "%s\n\n", splice_marked(arena, &overview));
    if (lay_out(&(BodyDraft){arena, draft.out, .request = request}))
        return draft.out->str;
    findings_add(findings, CODE_LIMIT, (Span){.source = source_new(arena, "description", NULL, 0)},
                 "the template and a row for each study pass GitHub's limit of 65,536 characters");
    findings_help(findings, "split the change into several pull requests");
    return NULL;
}

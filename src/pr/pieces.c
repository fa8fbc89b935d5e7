#include "pr/pieces.h"

#include "markdown/escape.h"
#include "pr/description.h"
#include "pr/references.h"
#include "report/markup.h"
#include "report/wording/reasons.h"

#include <string.h>

/* Descriptions in use were shortened by these steps: changing one makes them all out of date. */
enum {
    MOST_CHARACTERS = 65536,
    SPARE_CHARACTERS = 2048,
    MOST_ROWS = 512,
    FEWEST_ROWS = 4,
    /* Before tables get shorter than this, long texts are cut. */
    FEW_ROWS = 32,
    LONG_TEXT_BYTES = 16384,
    FEWEST_BYTES = 512,
    CHECKSUM_DIGITS = 16,
};

const char *pr_render(const char *name, const Node *view, Findings *findings) {
    Arena *arena = findings->arena;
    GString *text = arena_string(arena);
    section_render(text, section_template(arena, arena_concat(arena, "pr-", name, NULL)), view,
                   findings);
    return g_strchomp(text->str);
}

static void put_commands(Arena *arena, Node *view, const Node *commands) {
    Node *list = markup_begin_list(arena, view, "commands");
    NODE_EACH_ITEM (written, commands) {
        Node *entry = node_append_new(arena, list, NODE_MAP);
        GString *command = arena_string(arena);
        markdown_append_code_block(command, node_get_text(written, "command"));
        node_put_text(arena, entry, "command", command->str);
        node_put_text(arena, entry, "result",
                      markup_block(arena, node_get_text(written, "result")));
    }
    markup_end_list(arena, view, "commands");
}

static void put_files(Arena *arena, Node *view, const PrStudy *study) {
    Node *files = markup_begin_list(arena, view, "files");
    markup_add_entry(arena, files, "Record", markup_code(arena, study->record), (Words){0});
    markup_add_entry(arena, files, "README", markup_code(arena, study->readme), (Words){0});
    markup_add_entry(arena, files, "Plot", markup_code(arena, study->plot), (Words){0});
    markup_end_list(arena, view, "files");
}

/* The variables of the README section, and the description's own. */
static Node *view_of(Arena *arena, const Pieces *pieces) {
    const Judgement *judgement = pieces->study->judgement;
    const Node *source = node_get(judgement->study->root, "source");
    const Node *pr = node_get(judgement->study->root, "pr");
    Node *view = section_view(arena, judgement, pieces->most_rows);
    const char *rationale = markup_block(arena, node_get_text(pr, "rationale"));
    node_put_text(arena, view, "rationale",
                  rationale && description_is_content(rationale) ? rationale : NULL);
    node_put_text(arena, view, "background", markup_block(arena, node_get_text(pr, "background")));
    node_put_text(arena, view, "pr_notes", markup_block(arena, node_get_text(pr, "notes")));
    node_put_boolean(arena, view, "shortened", pieces->most_rows > 0);
    node_put_boolean(arena, view, "has_commit", node_get(source, "commit"));
    node_put_boolean(arena, view, "shipped", judgement->outcome == VERDICT_SHIP);
    node_put_text(arena, view, "plot", NULL); /* a description cannot show a file of the branch */
    put_commands(arena, view, node_get(pr, "commands"));
    put_files(arena, view, pieces->study);
    return view;
}

static void render_texts(Pieces *pieces) {
    static const char *const names[PIECES] = {[PIECE_HEADING] = "heading",
                                              [PIECE_SUMMARY] = "summary",
                                              [PIECE_VERDICT] = "verdict",
                                              [PIECE_METHOD] = "method"};
    Findings *findings = pieces->study->findings;
    g_autoptr(Arena) scratch = arena_new();
    const Node *view = view_of(scratch, pieces);
    GHashTable *meant = references_meant(scratch, pieces->study->judgement->study);
    for (Fill i = 0; i < (Fill)PIECES; i++) {
        const char *text = pr_render(i < FILL_KINDS ? fill_name(i) : names[i], view, findings);
        pieces->text[i] = references_quote(findings->arena, text, meant);
    }
}

Pieces pieces_render(const PrStudy *study) {
    Pieces pieces = {.study = study};
    render_texts(&pieces);
    return pieces;
}

/* The checksum lets `pr validate --study` see a change in what is left out. */
static const char *render_notice(const Pieces *whole) {
    Arena *arena = whole->study->findings->arena;
    const Judgement *judgement = whole->study->judgement;
    g_autofree char *text =
        g_strconcat(whole->text[PIECE_VERDICT], whole->text[FILL_RESULTS], NULL);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    Node *view = node_new(arena, NODE_MAP);
    node_put_text(arena, view, "checksum", arena_strndup(arena, checksum, CHECKSUM_DIGITS));
    node_put_text(arena, view, "outcome", section_outcome_name(judgement->outcome));
    node_put_text(arena, view, "verdict", verdict_name(judgement->verdict));
    return pr_render("notice", view, whole->study->findings);
}

bool pieces_shorten(Pieces *pieces) {
    if (pieces->most_bytes == FEWEST_BYTES)
        return false;
    if (pieces->most_rows == FEWEST_ROWS) {
        pieces->most_bytes = (pieces->most_bytes ? pieces->most_bytes : MOST_CHARACTERS) / 2;
        return true;
    }
    pieces->notice = pieces->notice ? pieces->notice : render_notice(pieces);
    pieces->most_rows = pieces->most_rows ? pieces->most_rows / 2 : MOST_ROWS;
    render_texts(pieces);
    return true;
}

/* Cuts at the end of a line, else of a word, so that no figure comes to look like another. */
static const char *cut(Arena *arena, const char *text, size_t most_bytes) {
    if (most_bytes == 0 || strnlen(text, most_bytes + 1) <= most_bytes)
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

static size_t most_bytes_of(const Pieces *pieces, int piece) {
    bool is_prose = piece != FILL_RESULTS && piece != PIECE_VERDICT;
    bool has_few_rows = pieces->most_rows && pieces->most_rows <= FEW_ROWS;
    return !pieces->most_bytes && is_prose && has_few_rows ? LONG_TEXT_BYTES : pieces->most_bytes;
}

const char *pieces_text(const Pieces *pieces, int piece) {
    return cut(pieces->study->findings->arena, pieces->text[piece], most_bytes_of(pieces, piece));
}

bool pieces_shorten_longest(PiecesList studies) {
    Pieces *longest = NULL;
    size_t most = 0;
    EACH (pieces, studies) {
        size_t length = 0;
        for (int i = 0; i < PIECES; i++)
            length += strnlen(pieces->text[i], most_bytes_of(pieces, i) ? most_bytes_of(pieces, i)
                                                                        : MOST_CHARACTERS);
        if (length > most && pieces->most_bytes != FEWEST_BYTES) {
            most = length;
            longest = pieces;
        }
    }
    return longest && pieces_shorten(longest);
}

const char *region_id(const PrStudy *study, RegionKind kind) {
    return arena_concat(study->findings->arena, study->judgement->study->id,
                        kind == REGION_VERDICT ? ".verdict" : ".results", NULL);
}

const char *region_text(const Pieces *pieces, RegionKind kind) {
    Arena *arena = pieces->study->findings->arena;
    if (kind == REGION_RESULTS)
        return arena_concat(arena, pieces_text(pieces, FILL_RESULTS), "\n", NULL);
    const char *summary = pieces_text(pieces, PIECE_SUMMARY);
    return arena_concat(arena, summary, *summary ? "\n\n" : "", pieces_text(pieces, PIECE_VERDICT),
                        pieces->notice ? "\n\n" : "", pieces->notice ? pieces->notice : "", "\n",
                        NULL);
}

bool pr_fits(const char *description, PiecesList studies) {
    size_t length = 0;
    EACH (pieces, studies)
        length = pieces->notice ? SPARE_CHARACTERS : length;
    /* The web form stores each line end as two characters. */
    for (const char *at = description; *at; at = g_utf8_next_char(at))
        length += *at == '\n' ? 2 : *at != '\r';
    return length <= MOST_CHARACTERS;
}

/* The texts that one study gives a description. Each is rendered alone, so that it can be cut. */
#include "pr/private.h"
#include "report/markup.h"
#include "report/section/section.h"

/* With these sizes, the pieces of one study fit in a description. */
enum { MOST_ROWS = 32, LONG_BYTES = 8000, SHORT_BYTES = 3500, CHECKSUM_DIGITS = 10 };

static const struct {
    const char *name;
    bool is_block;
    size_t most_bytes;
} KINDS[PIECES] = {
    [PIECE_VERDICT] = {"verdict", true, LONG_BYTES},
    [PIECE_BACKGROUND] = {"background", false, SHORT_BYTES},
    [PIECE_CRITERIA] = {"criteria", true, SHORT_BYTES},
    [PIECE_RECIPE] = {"recipe", true, SHORT_BYTES},
    [PIECE_RESULTS] = {"results", true, LONG_BYTES},
    [PIECE_ENVIRONMENT] = {"environment", true, SHORT_BYTES},
    [PIECE_GAPS] = {"gaps", true, SHORT_BYTES},
    [PIECE_NOTES] = {"notes", false, LONG_BYTES},
    [PIECE_RATIONALE] = {"rationale", false, SHORT_BYTES},
    [PIECE_SUMMARY] = {"summary", false, SHORT_BYTES},
    [PIECE_HEADING] = {"heading", false, SHORT_BYTES},
    [PIECE_ROW] = {"row", false, SHORT_BYTES},
};

const char *piece_name(Piece piece) {
    return KINDS[piece].name;
}

bool piece_is_block(Piece piece) {
    return KINDS[piece].is_block;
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
static Node *view_of(Arena *arena, const PrStudy *study) {
    const Judgement *judgement = study->judgement;
    const Node *source = node_get(judgement->study->root, "source");
    const Node *pr = node_get(judgement->study->root, "pr");
    Node *view = section_view(arena, judgement);
    const char *rationale = markup_block(arena, node_get_text(pr, "rationale"));
    node_put_text(arena, view, "rationale",
                  rationale && description_is_content(rationale) ? rationale : NULL);
    node_put_text(arena, view, "background", markup_block(arena, node_get_text(pr, "background")));
    node_put_text(arena, view, "pr_notes", markup_block(arena, node_get_text(pr, "notes")));
    node_put_boolean(arena, view, "has_commit", node_get(source, "commit"));
    node_put_boolean(arena, view, "shipped", judgement->outcome == VERDICT_SHIP);
    node_put_text(arena, view, "plot", NULL); /* a description cannot show a file of the branch */
    put_commands(arena, view, node_get(pr, "commands"));
    put_files(arena, view, study);
    return view;
}

Pieces pieces_render(const PrStudy *study) {
    g_autoptr(Arena) scratch = arena_new();
    const Node *view = view_of(scratch, study);
    GHashTable *meant = references_meant(scratch, study->judgement->study);
    Pieces pieces = {.study = study};
    for (Piece piece = 0; piece < PIECES; piece++) {
        const char *name = arena_concat(scratch, "pr-", piece_name(piece), NULL);
        GString *text = arena_string(scratch);
        section_render(text, section_template(scratch, name), view, study->findings);
        pieces.text[piece] = arena_strdup(study->findings->arena,
                                          references_quote(scratch, g_strchomp(text->str), meant));
    }
    return pieces;
}

static const char *cut_tables(Arena *arena, const char *text) {
    const Outline *outline = outline_of(arena, text);
    GString *out = arena_string(arena);
    EACH (table, outline->blocks) {
        size_t last_kept = table->first + 1 + MOST_ROWS;
        if (table->kind != BLOCK_TABLE || table->last <= last_kept)
            continue;
        slice_append(out, (Slice){text, outline_line(outline, last_kept).end});
        g_string_append_printf(out, "\n\n*Rows left out: %zu.*", table->last - last_kept);
        text = outline_line(outline, table->last).end;
    }
    return g_string_append(out, text)->str;
}

/* Cuts at the end of a line, else of a word, so that no figure comes to look like another. */
static const char *cut_prose(Arena *arena, const char *text, size_t most_bytes) {
    if (strlen(text) <= most_bytes)
        return text;
    size_t half = most_bytes / 2;
    const char *end = memrchr(text + half, '\n', most_bytes - half);
    end = end ? end : memrchr(text, ' ', most_bytes);
    const char *kept = slice_copy(arena, (Slice){text, end ? end : text});
    bool is_folded = strstr(kept, "<details>") && !strstr(kept, "</details>");
    /* As prose, because the cut may leave a fence, a comment or a tag open. */
    return markup_block(arena, arena_concat(arena, kept, is_folded ? "\n\n</details>" : "", NULL));
}

const char *pr_checksum(Arena *arena, const char *text) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return arena_strndup(arena, digest, CHECKSUM_DIGITS);
}

const char *pieces_text(const Pieces *pieces, Piece piece, PieceCut cut) {
    g_autoptr(Arena) scratch = arena_new();
    const char *whole = pieces->text[piece];
    const char *text = cut >= CUT_TABLES ? cut_tables(scratch, whole) : whole;
    text = cut >= CUT_PROSE ? cut_prose(scratch, text, KINDS[piece].most_bytes) : text;
    if (strcmp(text, whole) == 0)
        return whole;
    const Judgement *judgement = pieces->study->judgement;
    /* The checksum lets a check see a change in what is left out. */
    return arena_printf(
        pieces->study->findings->arena,
        "%s%s*This is shortened to fit GitHub's limit; the record has it all (checksum "
        "`%s`). The study's verdict is %s, and its outcome %s.*",
        text, *text ? "\n\n" : "", pr_checksum(scratch, whole), verdict_name(judgement->verdict),
        verdict_name(judgement->outcome));
}

const char *block_id(const PrStudy *study, Piece piece) {
    return arena_concat(study->findings->arena, study->judgement->study->id, ".", piece_name(piece),
                        NULL);
}

Splice pieces_block(const Pieces *pieces, Piece piece, PieceCut cut) {
    const PrStudy *study = pieces->study;
    const char *summary = piece == PIECE_VERDICT ? pieces_text(pieces, PIECE_SUMMARY, cut) : "";
    return (Splice){block_id(study, piece),
                    arena_concat(study->findings->arena, summary, *summary ? "\n\n" : "",
                                 pieces_text(pieces, piece, cut), "\n", NULL),
                    .origin = study->record ? study->record : "the record"};
}

size_t pr_length(const char *description) {
    size_t length = 0;
    for (const char *at = description; *at; at = g_utf8_next_char(at))
        length += *at == '\n' ? 2 : *at != '\r';
    return length;
}

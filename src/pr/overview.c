/* One block for more studies than a description has room for: what needs a reviewer, and a row for
 * each study. */
#include "pr/private.h"

/* The rest of GitHub's limit is for the template and for the author. */
enum { LONGEST_OVERVIEW = 52000 };

/* The checksum lets a check see a change in any result, though none is shown. */
const char *overview_row(const Pieces *pieces) {
    Arena *arena = pieces->study->findings->arena;
    g_autoptr(GString) results = g_string_new(pieces->text[PIECE_SUMMARY]);
    for (Piece piece = 0; piece < PIECES; piece++)
        if (piece_is_block(piece))
            g_string_append(results, pieces->text[piece]);
    return arena_printf(arena, "%s `%s` |", pieces->text[PIECE_ROW],
                        pr_checksum(arena, results->str));
}

const char *overview_find_other(Arena *arena, const Outline *body, const Region *region,
                                PiecesList studies) {
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (pieces, studies)
        g_hash_table_add(ids, (char *)pieces->study->judgement->study->id);
    for (size_t i = region->begin; i < region->end; i++) {
        const char *line = outline_line(body, i).start;
        if (!g_str_has_prefix(line, "| `"))
            continue;
        line += strlen("| `");
        const char *id = arena_strndup(arena, line, strcspn(line, "`\r\n"));
        if (!g_hash_table_contains(ids, id))
            return id;
    }
    return NULL;
}

/* As many of its lines as fit beside `taken` characters. */
static void append_review(Arena *arena, GString *out, const char *review, size_t taken) {
    if (!review || !*review)
        return;
    g_string_append(out, "Needs a reviewer:\n\n");
    const Outline *items = outline_of(arena, references_quote(arena, review, NULL));
    for (size_t i = 0; i < items->line_count; i++) {
        const char *item = slice_copy(arena, outline_line(items, i));
        taken += pr_length(item) + pr_length("\n");
        if (taken > LONGEST_OVERVIEW) {
            g_string_append_printf(out, "- *%zu more do not fit; `studygate gate` lists all.*\n",
                                   items->line_count - i);
            break;
        }
        g_string_append_printf(out, "%s\n", item);
    }
    g_string_append_c(out, '\n');
}

Splice overview_block(Arena *arena, PiecesList studies, const char *review) {
    g_autoptr(GString) table =
        g_string_new("| Study | Decision | Checksum |\n| --- | --- | --- |\n");
    size_t shipped = 0;
    EACH (pieces, studies) {
        g_string_append_printf(table, "%s\n", overview_row(pieces));
        shipped += pieces->study->judgement->outcome == VERDICT_SHIP;
    }
    GString *text = arena_string(arena);
    g_string_printf(text,
                    "**Studies that ship: %zu of %zu.** The results do not fit in a description; "
                    "`studygate render RECORD` prints those of one study.\n\n",
                    shipped, studies.count);
    append_review(arena, text, review, pr_length(table->str));
    return (Splice){OVERVIEW_ID, g_string_append(text, table->str)->str, .origin = "the records"};
}

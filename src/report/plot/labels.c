/* Shortens labels so that they still differ. */
#include "report/plot/private.h"

#include <string.h>

enum { LONGEST_WORD = 12, NEIGHBOURS = 40 /* on each side */ };

/* A word or a number with the punctuation after it: what is kept or left out as a whole. */
typedef struct {
    const char *start, *end;
    size_t distance; /* in tokens, from the nearest that matters */
    bool kept;
} Token;

typedef LIST_OF(Token) Tokens;

static bool is_in_number(const char *at) {
    return g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1]));
}

static Tokens split(Arena *arena, const char *label) {
    Tokens tokens = {0};
    for (const char *at = label; *at;) {
        const char *start = at;
        size_t length = 0;
        do
            at = g_utf8_next_char(at);
        while (++length < LONGEST_WORD
                   ? g_ascii_isalnum(*start) && (g_ascii_isalpha(*at) || is_in_number(at))
                   : length < (size_t)2 * LONGEST_WORD && is_in_number(at - 1) && is_in_number(at));
        at += MIN(strspn(at, " ,;:/_-"), 3);
        *LIST_PUSH(arena, tokens) = (Token){start, at, .distance = SIZE_MAX / 2};
    }
    return tokens;
}

/* What matters most is where the label parts from each other one, and then its two ends. */
static void rank(Tokens tokens, const char *label, Words others) {
    if (tokens.count == 0)
        return;
    Token *last = &tokens.items[tokens.count - 1];
    last->distance = 2;
    tokens.items->distance = 1;
    EACH (other, others) {
        size_t same = 0;
        while (label[same] && label[same] == (*other)[same])
            same++;
        Token *token = tokens.items;
        while (token < last && token->end <= label + same)
            token++;
        if (label[same] != (*other)[same])
            token->distance = 0;
    }
    for (Token *token = tokens.items; token < last; token++)
        token[1].distance = MIN(token[1].distance, token->distance + 1);
    for (Token *token = last; token > tokens.items; token--)
        token[-1].distance = MIN(token[-1].distance, token->distance + 1);
}

static const char *join_kept(GString *out, Tokens tokens) {
    g_string_truncate(out, 0);
    EACH (token, tokens)
        if (token->kept)
            g_string_append_len(out, token->start, token->end - token->start);
        else if (token == tokens.items || token[-1].kept)
            g_string_append(out, "\u2026");
    return out->str;
}

static const char *shorten(const char *label, Words others, double size, double width) {
    Tokens tokens = split(others.arena, label);
    rank(tokens, label, others);
    GString *out = arena_string(others.arena);
    bool fits = true;
    for (size_t distance = 0; fits && distance <= MIN(tokens.count + 1, (size_t)width); distance++)
        for (Token *token = tokens.items; fits && token < tokens.items + tokens.count; token++)
            if (token->distance == distance) {
                token->kept = true;
                fits = token->kept = svg_text_width(join_kept(out, tokens), size) <= width;
            }
    return join_kept(out, tokens);
}

static bool is_too_wide(const char *label, double size, double width) {
    return svg_text_width(label, size) > width + 0.01;
}

Words labels_fit(Words labels, double size, double width) {
    Arena *arena = labels.arena;
    Words printable = {.arena = arena}, distinct = printable, fitted = printable;
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal); /* by label */
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (label, labels) {
        GString *line = arena_string(arena);
        text_append_printable(line, *label);
        words_add(&printable, line->str);
        if (g_hash_table_add(shown, line->str))
            words_add(&distinct, line->str);
    }
    EACH (label, distinct) {
        if (!is_too_wide(*label, size, width))
            continue;
        size_t index = (size_t)(label - distinct.items), first = index - MIN(index, NEIGHBOURS);
        Words neighbours = {arena, distinct.items + first,
                            MIN(distinct.count, index + NEIGHBOURS) - first};
        const char *text = shorten(*label, neighbours, size, width);
        /* Labels that differ in more places than there is room for are numbered. */
        if (!g_hash_table_add(taken, (char *)text)) {
            const char *number = arena_printf(arena, " (%zu)", index + 1);
            text = arena_concat(
                arena, shorten(*label, neighbours, size, width - svg_text_width(number, size)),
                number, NULL);
        }
        g_hash_table_insert(shown, (char *)*label, (char *)text);
    }
    EACH (label, printable)
        words_add(&fitted, g_hash_table_lookup(shown, *label));
    return fitted;
}

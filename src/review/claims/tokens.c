#include "review/claims/tokens.h"

#include <string.h>

static bool is_letter_or_digit(const char *at) {
    return *at & 0x80 ? g_unichar_isalnum(g_utf8_get_char(at)) : g_ascii_isalnum(*at);
}

static const char *skip_word(const char *at) {
    const char *start = at;
    while (is_letter_or_digit(at) ||
           (*at == '.' && at > start && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1])))
        at = g_utf8_next_char(at);
    return at;
}

/* Whether the line is blank, or opens a list item, a heading or a table's row. */
static bool starts_afresh(const char *line) {
    line += strspn(line, " \t\r>");
    size_t digits = strspn(line, "0123456789");
    if (digits > 0)
        return (line[digits] == '.' || line[digits] == ')') && line[digits + 1] == ' ';
    return strchr("\n|#", *line) || (strchr("-*+", *line) && line[1] == ' ');
}

static bool ends_sentence(const char *at) {
    if (*at == '\n')
        return starts_afresh(at + 1);
    return (*at == '.' || *at == '!' || *at == '?') &&
           g_ascii_isspace(at[1 + strspn(at + 1, "\"')*_")]);
}

/* Passes over the point of "vs." and "e.g.", which ends no sentence. */
static const char *skip_abbreviation(Token word) {
    const char *end = word.text + word.length;
    return end + (*end == '.' && token_is(word, " vs e g i approx ca cf incl "));
}

Token token_next(const char **text) {
    const char *at = *text;
    while (*at && strchr(" \t\r\n*_`", *at) && !ends_sentence(at))
        at++;
    Token token = {TOKEN_WORD, at, (size_t)(skip_word(at) - at)};
    if (token.length > 0) {
        *text = skip_abbreviation(token);
        if (strncmp(*text, "://", 3) == 0)
            *text += strcspn(*text, " \t\r\n)>");
        return token;
    }
    *text = *at ? g_utf8_next_char(at) : at;
    TokenKind kind = !*at ? TOKEN_END : ends_sentence(at) ? TOKEN_SENTENCE : TOKEN_MARK;
    return (Token){kind, at, (size_t)(*text - at)};
}

bool token_is(Token token, const char *words) {
    if (token.length == 0)
        return false;
    for (const char *at = words; (at = strchr(at + 1, *token.text));)
        if (at[-1] == ' ' && strncmp(at, token.text, token.length) == 0 && at[token.length] == ' ')
            return true;
    return false;
}

const char *lower_case(Arena *arena, const char *text) {
    return arena_adopt(arena, g_ascii_strdown(text, -1), g_free);
}

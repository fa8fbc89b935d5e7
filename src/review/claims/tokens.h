/* Prose as words and marks. Private to review/. */
#pragma once

#include "base/arena.h"

typedef enum {
    TOKEN_END,
    TOKEN_WORD,     /* letters and digits, and points between digits: "b200", "11.4.0", "1.08x" */
    TOKEN_MARK,     /* any other character that shows, but for Markdown's emphasis and ticks */
    TOKEN_SENTENCE, /* the end of a sentence, a paragraph, a list item or a table's row */
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *text;
    size_t length;
} Token;

/* Takes the next token off `*text`, which is UTF-8 in lower case. Web addresses are passed over. */
Token token_next(const char **text);

/* Whether the token is one of `words`, each of which stands between spaces: " on at for ". */
bool token_is(Token token, const char *words);

/* A copy to take tokens from. */
const char *lower_case(Arena *arena, const char *text);

/* Prose as words and marks, and the words that name a record's devices, software and workloads. */
#pragma once

#include "study/study.h"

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

typedef enum { NAME_DEVICE, NAME_STACK, NAME_WORKLOAD, NAME_KINDS } NameKind;

typedef struct {
    /* What it may mean, by kind: hardware, hardware again, and workloads. */
    Selection meanings[NAME_KINDS];
    bool is_whole;    /* more than the start of a name, as "batch" is of "Batch 8" */
    bool is_software; /* without a version */
    bool is_distinct; /* letters with digits, which no sentence holds by chance */
} Name;

typedef struct Vocabulary Vocabulary;

const Vocabulary *vocabulary_new(Arena *arena, const Study *study);

/* The longest name that starts with `token`, or NULL. `*rest` is the text after the token, and is
 * moved past the name. */
const Name *vocabulary_match(const Vocabulary *vocabulary, Token token, const char **rest);

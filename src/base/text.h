/* Small things that every message needs. */
#pragma once

#include "base/arena.h"

/* Appends input as one line. Control characters, and bytes that are not UTF-8, become escapes. */
void text_append_printable(GString *out, const char *text);

/* The same for a terminal or a CI log. A backslash also breaks what GitHub's runner would take for
 * a command: "##[", and a "::" that opens the line. */
void text_append_safe(GString *out, const char *text);

/* Whole lines with only those backslashes added. `mask` is the text itself, or a copy with spaces
 * where nothing may be added. */
const char *text_without_commands(Arena *arena, const char *text, const char *mask);

/* Columns on a terminal, of valid UTF-8. */
size_t text_width(const char *text);

/* At most about 60 characters of `text`, to quote in a message. */
const char *text_excerpt(Arena *arena, const char *text);

/* Whether a regular expression matches somewhere in the bytes, in any letter case. */
bool text_matches(const char *pattern, const char *text);

/* As one word of a shell's command: in quotes, if it needs them. */
const char *shell_word(Arena *arena, const char *text);

/* Words that are gathered to be joined or searched. Starts as {.arena = arena}. */
typedef struct {
    Arena *arena;
    const char **items;
    size_t count;
} Words;

void words_add(Words *words, const char *word);

/* Looks through all the words, so it is for short lists. */
void words_add_once(Words *words, const char *word);

/* "a, b, c" with both separators ", "; "a, b and c" with `last` " and ". */
const char *words_join(const Words *words, const char *separator, const char *last);

/* A help line for a wrong word: the nearest of `known` if one is near, and what is allowed. */
const char *words_suggest(const Words *known, const char *wrong);

/* The nearest of `known`, or NULL when none could be a slip of the hand. */
const char *words_nearest(const Words *known, const char *wrong);

/* A `list` has a space on each side of its words: " mean median ". Letter case is free. */
bool word_is_among(const char *word, size_t length, const char *list);

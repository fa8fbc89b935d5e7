/* Markdown in an arena. Each takes NULL, and then returns it. */
#pragma once

#include "base/text.h"
#include "document/node.h"

const char *markup_text(Arena *arena, const char *text);
const char *markup_code(Arena *arena, const char *text);
const char *markup_inline(Arena *arena, const char *prose);
const char *markup_block(Arena *arena, const char *prose);
const char *markup_list_item(Arena *arena, const char *prose); /* with its dash */

/* Prose that goes on in a list item of that depth (from 1): on the same line, or as blocks below
 * it when it has several lines. */
const char *markup_in_item(Arena *arena, const char *prose, int depth);

/* With a full stop, unless it has its own ending. */
const char *markup_sentence(Arena *arena, const char *markdown);

/* Adds a list of the words, and a `has_KEY` that says whether there are any. */
void markup_put_list(Arena *arena, Node *map, const char *key, Words items);

/* Adds an empty list, to be closed with markup_end_list once it is filled. */
Node *markup_begin_list(Arena *arena, Node *map, const char *key);
void markup_end_list(Arena *arena, Node *map, const char *key);

/* Appends {name, text, items, has_items} to a list: a bullet, with bullets under it. Nothing is
 * appended without a text or an item. */
void markup_add_entry(Arena *arena, Node *list, const char *name, const char *text, Words items);

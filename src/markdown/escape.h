/* Users' words, made safe for the place in a Markdown document where they land. Everything here
 * trims its text, escapes control characters, and passes lint. */
#pragma once

#include "base/arena.h"

/* Shows as typed, on one line: in a paragraph, heading, list item, link text or table cell. */
void markdown_append_text(GString *out, const char *text);

/* True only if that would append the text as it is, as it does most figures. */
bool markdown_is_plain(const char *text);

/* A code span; nothing for an empty text. */
void markdown_append_code(GString *out, const char *text, bool in_table);

/* A fenced block, with no line break at the end. */
void markdown_append_code_block(GString *out, const char *code);

/* The author's Markdown on one line. It leaves no code span, comment or tag open. */
void markdown_append_inline_prose(GString *out, const char *prose, bool in_table);

/* The author's Markdown as blocks, with no line break at the end; put blank lines around it. It
 * leaves nothing open and holds no marker, no ticked box and no heading above level 4. Prose that
 * fails lint is shown as code. */
void markdown_append_block_prose(GString *out, const char *prose);

/* The same as one item of a list: "- " and indented lines. */
void markdown_append_list_item(GString *out, const char *prose);

/* A copy of the same length, with spaces in place of code spans and code blocks. */
char *markdown_without_code(Arena *arena, const char *prose);

/* The words that a reader sees, without their markup. */
#pragma once

#include "markdown/outline.h"

/* The trimmed text of lines `first` to `last` of one block: a heading's title, a task's label.
 * Comments, tags, link definitions, rules and fences leave nothing; an image leaves U+FFFC. Lines
 * are joined by a space. */
const char *markdown_plain_lines(Arena *arena, const Outline *outline, size_t first, size_t last);

/* Whether those lines show anything but white space. */
bool markdown_has_words(const Outline *outline, size_t first, size_t last);

/* The same for one line of inline Markdown, such as a table's cell. */
const char *markdown_plain_inline(Arena *arena, const char *markdown);

/* Copies the author's inline Markdown, and escapes what would reach beyond it. */
#pragma once

#include "base/arena.h"
#include "markdown/html.h"

/* The text lies within a string that ends in NUL. Tags and comments stay as `html` allows. */
void inline_append(GString *out, Slice text, bool in_table, HtmlState *html);

/* With a backslash before each pipe if `in_table`. */
void inline_append_verbatim(GString *out, Slice text, bool in_table);

/* Whether GitHub starts a link at this ":" of "://" or "." of "www.". Such a link runs to the end
 * of its word and takes backslashes and backticks as they are. */
bool inline_starts_bare_link(const char *start, const char *at);

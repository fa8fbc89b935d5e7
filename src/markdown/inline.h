/* Copies the author's inline Markdown, and escapes what would affect the text after it. Of HTML it
 * keeps closed comments and a few tags, each with its end tag. */
#pragma once

#include "base/arena.h"
#include "markdown/row.h"

enum { HTML_DEEPEST = 16 };

typedef enum { HTML_NONE, HTML_PHRASES, HTML_BLOCKS } HtmlAllowed;

/* Starts as {.allowed = ...}. */
typedef struct {
    HtmlAllowed allowed;
    bool broken;
    size_t depth;
    const char *open[HTML_DEEPEST];
} HtmlState;

/* Whether all of an HTML block may stay. Nothing can be escaped there. */
bool html_accept_block(HtmlState *state, Slice block);

bool html_is_balanced(const HtmlState *state);

/* The text lies within a string that ends in NUL. Tags and comments stay as `html` allows. */
void inline_append(GString *out, Slice text, bool in_table, HtmlState *html);

/* With a backslash before each pipe if `in_table`. */
void inline_append_verbatim(GString *out, Slice text, bool in_table);

/* Whether GitHub starts a link at this ":" of "://" or "." of "www.". Such a link runs to the end
 * of its word and takes backslashes and backticks as they are. */
bool inline_starts_bare_link(const char *start, const char *at);

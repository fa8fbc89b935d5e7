/* The HTML that prose may keep: closed comments, and a few tags, each with its end tag. */
#pragma once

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

/* The end of the tag or comment at the start of `text`, or NULL if it may not stay. */
const char *html_accept(HtmlState *state, Slice text);

/* Whether all of an HTML block may stay. Nothing can be escaped there. */
bool html_accept_block(HtmlState *state, Slice block);

bool html_is_balanced(const HtmlState *state);

/* Whether the "<" at `at` could open a tag, a comment or the like. */
bool html_may_start(const char *at);

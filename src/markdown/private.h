/* What the files of markdown/ share. */
#pragma once

#include "markdown/markdown.h"

/* table.c */

/* Without spaces and tabs at either end. */
Slice slice_trim(Slice slice);

/* How many times `character` stands at its start. */
size_t slice_run(Slice slice, char character);

/* A table's row without its outer pipes, ready for row_next_cell. */
Slice row_cells(Slice row);

/* Takes the first cell, trimmed, off `cells`. False when none is left. */
bool row_next_cell(Slice *cells, Slice *cell);

size_t row_cell_count(Slice row);

/* Whether it is a row such as "| --- | --: |". */
bool row_is_delimiter(Slice row);

/* outline.c */

/* From the `content` of a block's first line to the end of its last. */
Slice block_text(const Outline *outline, const Block *block);

bool block_is_code(const Block *block);

/* code.c */

/* GitHub reads a longer run of backticks as text. */
enum { LONGEST_BACKTICK_RUN = 80 };

/* Finds the code spans of one paragraph or cell in linear time. */
typedef struct {
    const char *end;
    const char *last_run[LONGEST_BACKTICK_RUN + 1]; /* by length; NULL if there is none */
} CodeSpans;

void code_spans_start(CodeSpans *spans, Slice text);

/* The end of the span that the backticks at `at` open, or NULL if nothing closes them. */
const char *code_span_end(const CodeSpans *spans, const char *at);

/* The outline of a copy of the document, with spaces in place of code spans and code blocks. */
Outline code_blanked(Arena *arena, const Outline *outline);

/* html.c */

/* A tag, a comment or the like. */
typedef struct {
    const char *start, *end; /* `end` is NULL if it has none */
    Slice name;              /* empty unless it is a tag */
    bool closes, is_comment;
} HtmlTag;

/* Whether the "<" at `at` could open one. */
bool html_may_start(const char *at);

/* The one that starts the text. In an HTML block (`is_raw`) it runs as far as it must. In other
 * blocks one that has not ended by the next of its kind is only text. */
HtmlTag html_read(Slice text, bool is_raw);

/* Takes the next one off `rest`, with all before it. False when none is left. */
bool html_next(Slice *rest, bool is_raw, HtmlTag *tag);

/* Whether an HTML block is of a kind that no blank line ends, and nothing else has ended it. */
bool html_is_unclosed(const char *block);

/* The HTML that an author's prose may hold: closed comments and a few tags, each with its end tag.
 * Starts as {.allowed = ...}. */
enum { HTML_DEEPEST = 16 };
typedef struct {
    enum HtmlAllowed { HTML_NONE, HTML_PHRASES, HTML_BLOCKS } allowed;
    bool broken;
    size_t depth;
    Slice open[HTML_DEEPEST];
} HtmlFilter;

/* Whether it may stay. The tag's text must outlive the filter. */
bool html_accept(HtmlFilter *filter, const HtmlTag *tag);

bool html_is_balanced(const HtmlFilter *filter);

/* inline.c */

/* Copies the author's inline Markdown, and escapes what would affect the text after it. The text
 * lies within a string that ends in NUL. */
void inline_append(GString *out, Slice text, HtmlFilter *html);

/* Whether GitHub starts a link at this ":" of "://" or "." of "www.". Such a link runs to the end
 * of its word and takes backslashes and backticks as they are. */
bool inline_starts_bare_link(const char *start, const char *at);

/* lint.c */

void lint_outline(const Outline *outline, Findings *findings);

/* Adds the finding for a block that is `unclosed`. */
void lint_unclosed(const Outline *outline, const Block *block, Findings *findings);

/* Whether git could have written the line in a conflict. "=======" may also underline a heading. */
bool lint_is_conflict_marker(const char *line);

/* marker.c */

/* Whether a comment that is meant as a marker starts here, well formed or not. */
bool marker_starts(const char *text);

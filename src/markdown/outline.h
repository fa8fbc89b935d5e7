/* What kind of block each line of a Markdown document is in, as GitHub reads it. */
#pragma once

#include "base/source.h"
#include "markdown/row.h"

typedef enum {
    BLOCK_PARAGRAPH, /* also link definitions */
    BLOCK_HEADING,
    BLOCK_TABLE, /* header, delimiter row, rows; the first two may differ in width */
    BLOCK_FENCE,
    BLOCK_INDENTED_CODE,
    BLOCK_HTML, /* also comments */
    BLOCK_RULE,
} BlockKind;

/* A block that holds text. Quotes and lists show only as `nested` and in the lines. */
typedef struct {
    BlockKind kind;
    uint32_t first, last; /* indexes of lines, both included */
    int level;            /* of a heading */
    bool setext;          /* a heading whose last line is its underline */
    bool nested;          /* in a quote or a list item */
    bool unclosed;        /* a fence, or a comment, <pre> or the like, that lacks its end */
} Block;

typedef enum { TASK_NONE, TASK_OPEN, TASK_TICKED } TaskBox;

typedef struct {
    /* Byte offsets: the line's start; its text, after indentation, quote marks, bullet and task
     * box; and its end, before the line break. */
    uint32_t start, content, end;
    TaskBox task;
    const Block *block; /* NULL for a blank line, a bare bullet or a bare quote mark */
} Line;

typedef struct {
    const Source *source;
    Line *lines; /* lines[0] is line 1, and starts after a byte-order mark */
    size_t line_count;
    Block *blocks; /* in order */
    size_t block_count;
} Outline;

/* The source is UTF-8 without NUL. LF, CRLF and CR end lines. Takes linear time. */
const Outline *outline_read(Arena *arena, const Source *source);

/* A line's text, from its `content`. */
static inline Slice outline_content(const Outline *outline, size_t line) {
    const char *text = outline->source->text;
    return (Slice){text + outline->lines[line].content, text + outline->lines[line].end};
}

/* From the `content` of a block's first line to the end of its last. */
static inline Slice block_text(const Outline *outline, const Block *block) {
    return (Slice){outline_content(outline, block->first).start,
                   outline_content(outline, block->last).end};
}

/* From a byte offset in a line to that line's end. */
Span outline_span(const Outline *outline, size_t line, size_t offset);

/* The index of the line that holds a byte offset. */
size_t outline_line_at(const Outline *outline, size_t offset);

static inline bool block_is_code(const Block *block) {
    return block && (block->kind == BLOCK_FENCE || block->kind == BLOCK_INDENTED_CODE);
}

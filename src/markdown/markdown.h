/* Markdown documents as GitHub reads them: their blocks, their words, their faults, and what
 * studygate writes into them. */
#pragma once

#include "base/finding.h"
#include "base/text.h"

#include <string.h>

/* A stretch of text, from `start` up to `end`. */
typedef struct {
    const char *start, *end;
} Slice;

static inline Slice slice_of(const char *text) {
    return (Slice){text, strchr(text, '\0')};
}

static inline size_t slice_length(Slice slice) {
    return (size_t)(slice.end - slice.start);
}

static inline char *slice_copy(Arena *arena, Slice slice) {
    return arena_strndup(arena, slice.start, slice_length(slice));
}

static inline void slice_append(GString *out, Slice slice) {
    g_string_append_len(out, slice.start, slice.end - slice.start);
}

/* The first place of `needle` in it, or NULL. */
static inline const char *slice_find(Slice slice, const char *needle) {
    return memmem(slice.start, slice_length(slice), needle, strlen(needle));
}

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

/* What kind of block each line is in. */
typedef struct {
    const Source *source;
    Line *lines; /* lines[0] is line 1, and starts after a byte-order mark */
    size_t line_count;
    LIST_OF(Block) blocks; /* in order */
} Outline;

/* The source is UTF-8 without NUL. LF, CRLF and CR end lines. Takes linear time. */
const Outline *outline_read(Arena *arena, const Source *source);
const Outline *outline_of(Arena *arena, const char *text);

/* A line's text, from its `content`. */
Slice outline_content(const Outline *outline, size_t line);

/* The whole line, without its line break. */
Slice outline_line(const Outline *outline, size_t line);

/* The index of the line that holds a place in the source's text. */
size_t outline_line_at(const Outline *outline, const char *at);

/* From that place to the end of its line. */
Span outline_span(const Outline *outline, const char *at);

/* The trimmed words that a reader sees in lines `first` to `last` of one block: a heading's title,
 * a task's label. Comments, tags, link definitions, rules and fences leave nothing; an image leaves
 * U+FFFC. Lines are joined by a space. */
const char *markdown_plain_lines(Arena *arena, const Outline *outline, size_t first, size_t last);

/* The same for one line of inline Markdown, such as a table's cell. */
const char *markdown_plain_inline(Arena *arena, const char *markdown);

/* The HTML that folds, hides or strikes out that line, such as "<details>"; NULL if none does. */
const char *html_covering(Arena *arena, const Outline *outline, size_t line);

/* Adds an error for each fault that makes GitHub show the file otherwise than its author meant. */
void markdown_lint(const Source *source, Findings *findings);

/* These make users' words safe for the place where they land. Each trims its text, escapes control
 * characters, and passes lint. Only the first is for a table's cell. */

/* Shows as typed, on one line: in a paragraph, heading, list item, link text or table cell. */
void markdown_append_text(GString *out, const char *text);

/* True only if that would append the text as it is, as it does most figures. */
bool markdown_is_plain(const char *text);

/* A code span; nothing for an empty text. */
void markdown_append_code_span(GString *out, const char *text);

/* A fenced block, with no line break at the end. */
void markdown_append_code_block(GString *out, const char *code);

/* The author's Markdown on one line. It leaves no code span, comment or tag open. */
void markdown_append_line_prose(GString *out, const char *prose);

/* The author's Markdown as blocks, with no line break at the end; put blank lines around it. It
 * leaves nothing open and holds no marker, no ticked box and no heading above level 4. Prose that
 * fails lint is shown as code. */
void markdown_append_block_prose(GString *out, const char *prose);

/* The same as one item of a list: "- " and indented lines. */
void markdown_append_list_item(GString *out, const char *prose);

/* A copy of the same length, with spaces in place of code spans and code blocks. */
char *markdown_without_code(Arena *arena, const char *prose);

typedef enum { ALIGN_LEFT, ALIGN_RIGHT } Alignment;

/* A table of cells that are already escaped. Starts as {.arena = arena}, and borrows its texts. */
typedef struct {
    Arena *arena;
    Alignment *alignments;
    size_t column_count;
    const char **cells; /* the header, then row after row */
    size_t cell_count;
} MarkdownTable;

/* All columns come before the first cell. */
void markdown_table_add_column(MarkdownTable *table, const char *header, Alignment alignment);

/* Fills the rows from left to right. NULL is an empty cell. */
void markdown_table_add_cell(MarkdownTable *table, const char *cell);

/* With no line break at the end; put blank lines around it. A short last row is filled up. */
void markdown_append_table(GString *out, const MarkdownTable *table);

/* What stands between <!-- studygate:begin ID --> and <!-- studygate:end ID -->. */
typedef struct {
    const char *id;
    size_t begin, end; /* indexes of the markers' lines */
} Region;

typedef LIST_OF(Region) Regions;

/* In order. False after a finding: a marker is malformed, lone, crossed or repeated, or the file
 * ends inside a fence or comment. */
bool regions_read(const Outline *outline, Regions *regions, Findings *findings);

/* NULL if none has that id. */
const Region *regions_find(Regions regions, const char *id);

/* Whether it has a checksum, and that is its text's. */
bool region_is_intact(const Outline *outline, const Region *region);

typedef enum {
    REGION_CURRENT,
    REGION_ABSENT,
    REGION_RESTYLED, /* it differs only in what a formatter changes, such as a table's padding */
    REGION_STALE,
    REGION_EDITED, /* writing it would lose someone's words */
} RegionState;

/* A generated text on its way into a region. */
typedef struct {
    const char *id;
    const char *text;   /* lines that end in LF */
    const char *origin; /* what a reader should edit in its place, such as the record's path */
    /* Set by splice_compare. */
    RegionState state;
    const Region *region; /* NULL when it is absent */
    size_t line; /* the index of the first that differs, or of the one that it will stand before */
} Splice;

typedef LIST_OF(Splice) Splices;

/* Line ends and `origin` do not count. With `is_pasted`, nor do spaces at the end of a line, which
 * editors strip, and backslashes that were put in for a CI log. */
void splice_compare(Splice *splice, const Outline *outline, Regions regions, bool is_pasted);

/* The region with its markers, and no line break at the end. */
const char *splice_marked(Arena *arena, const Splice *splice);

/* Whether the region has this line, which was pasted. */
bool region_has_line(const Outline *outline, const Region *region, const char *line);

/* The document with each splice written that is not current, in the document's line ends. No other
 * byte changes. */
const Source *splices_apply(Arena *arena, const Outline *outline, Splices splices);

/* True only if the file has these regions, byte for byte, and no other. It is quick, since it
 * parses only the text around them. */
bool splices_are_current(const Source *source, Splices splices);

/* What kind of block each line is in. cmark finds the blocks. It knows no tables or task boxes, so
 * those come from the raw lines. */
#include "markdown/private.h"

#include <cmark.h>

enum { DEEPEST_MARKER_COLUMN = 128, CODE_INDENT = 4 };

/* Means nothing to Markdown or in an HTML tag. */
static const char MASK = '{';

typedef struct {
    Arena *arena;
    Outline *outline;
    const char *text;
    size_t quotes; /* how many are open */
} OutlineScan;

static void split_lines(Arena *arena, Outline *outline) {
    const Source *source = outline->source;
    for (size_t at = source_bom_length(source); at < source->length;
         at = source_next_line(source, at))
        outline->line_count++;
    outline->lines = ARENA_NEW(arena, Line, outline->line_count);
    size_t at = source_bom_length(source);
    for (size_t i = 0; i < outline->line_count; i++, at = source_next_line(source, at)) {
        uint32_t end = (uint32_t)source_line_end(source, at);
        outline->lines[i] = (Line){.start = (uint32_t)at, .content = end, .end = end};
    }
}

/* cmark is quadratic in brackets, in "<!" and "<?" within a paragraph, and in blank lines times
 * nesting. Overwrites those characters where they do not decide what kind of block a line is in. */
static void mask_line(char *at, const char *end) {
    for (size_t column = 0; at < end && strchr(" \t>-+*.)0123456789", *at); at++) {
        column += *at == '\t' ? CODE_INDENT : 1;
        if (column > DEEPEST_MARKER_COLUMN &&
            (*at == '>' || (strchr("-+*.)", *at) && strchr(" \t", at[1]) && at[-1] != *at))) {
            *at = MASK;
            break;
        }
    }
    if (at < end && *at == '<')
        at += g_str_has_prefix(at, "<![CDATA[") ? strlen("<![CDATA[") : 1;
    for (; at < end; at++)
        if (*at == '[' || (*at == '<' && (at[1] == '!' || at[1] == '?')))
            *at = MASK;
}

static cmark_node *parse_blocks(const Outline *outline) {
    const Source *source = outline->source;
    g_autofree char *masked = g_memdup2(source->text, source->length + 1);
    for (size_t i = 0; i < outline->line_count; i++)
        mask_line(masked + outline->lines[i].start, masked + outline->lines[i].end);
    size_t mark = source_bom_length(source);
    return cmark_parse_document(masked + mark, source->length - mark, CMARK_OPT_DEFAULT);
}

static uint32_t first_line(cmark_node *node) {
    return (uint32_t)cmark_node_get_start_line(node) - 1;
}

/* Sets where the text of a block's later line starts. False if the line lacks a quote mark. */
static bool skip_containers(const OutlineScan *scan, size_t index) {
    Line *line = &scan->outline->lines[index];
    const char *at = scan->text + line->start;
    size_t quotes = 0;
    for (at += strspn(at, " \t"); *at == '>' && quotes < scan->quotes; at += strspn(at, " \t")) {
        at++;
        quotes++;
    }
    line->content = (uint32_t)(at - scan->text);
    return quotes == scan->quotes;
}

static void add_block(OutlineScan *scan, cmark_node *node, Block block) {
    block.nested = cmark_node_get_type(cmark_node_parent(node)) != CMARK_NODE_DOCUMENT;
    *LIST_PUSH(scan->arena, scan->outline->blocks) = block;
}

static uint32_t count_lines(const char *literal) {
    uint32_t count = 0;
    for (; (literal = strchr(literal, '\n')); literal++)
        count++;
    return count;
}

static bool starts_with_line(const char *literal, const char *line, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (literal[i] != line[i] && literal[i] != MASK)
            return false;
    return literal[length] == '\n';
}

static Block code_block(const OutlineScan *scan, cmark_node *node) {
    uint32_t first = first_line(node);
    const char *literal = cmark_node_get_literal(node);
    const char *opener =
        scan->text + scan->outline->lines[first].start + cmark_node_get_start_column(node) - 1;
    uint32_t count = count_lines(literal);
    /* cmark does not say whether code is fenced or indented. The text of indented code includes
     * the block's first line, and that of fenced code does not. */
    size_t length = strcspn(opener, "\r\n");
    bool fenced = *cmark_node_get_fence_info(node) || ((*opener == '`' || *opener == '~') &&
                                                       !starts_with_line(literal, opener, length));
    if (!fenced)
        return (Block){BLOCK_INDENTED_CODE, first, first + count - 1, .level = 0};
    int end = cmark_node_get_end_line(node);
    bool closed = (uint32_t)end == first + count + 2 &&
                  end <= cmark_node_get_end_line(cmark_node_parent(node));
    return (Block){BLOCK_FENCE, first, first + count + closed, .unclosed = !closed};
}

static size_t content_column(const OutlineScan *scan, size_t index) {
    const Line *line = &scan->outline->lines[index];
    size_t column = 0;
    for (size_t at = line->start; at < line->content; at++)
        column += scan->text[at] == '\t' ? CODE_INDENT - column % CODE_INDENT : 1;
    return column;
}

/* A table ends at a line that is indented, is numbered, or has left its quote or list item (a
 * "lazy" line). A paragraph goes on there. */
static bool can_be_row(const OutlineScan *scan, cmark_node *node, size_t index, size_t column) {
    cmark_node *parent = cmark_node_parent(node);
    const char *text = outline_content(scan->outline, index).start;
    size_t digits = strspn(text, "0123456789"), own_column = content_column(scan, index);
    bool numbered = digits > 0 && (text[digits] == '.' || text[digits] == ')') &&
                    g_ascii_isspace(text[digits + 1]);
    bool left_item = cmark_node_get_type(parent) == CMARK_NODE_ITEM &&
                     own_column <= (size_t)cmark_node_get_start_column(parent);
    return skip_containers(scan, index) && !left_item && !numbered &&
           own_column < column + CODE_INDENT;
}

static bool starts_table(const OutlineScan *scan, size_t delimiter) {
    Slice row = outline_content(scan->outline, delimiter);
    return row_is_delimiter(row) && strspn(row.start, "- \t") < slice_length(row);
}

/* Adds the tables in these lines, and the paragraphs before them. Returns the first line
 * after the last table. */
static uint32_t add_tables(OutlineScan *scan, cmark_node *node, uint32_t first, uint32_t last) {
    size_t column = content_column(scan, first);
    for (uint32_t i = first + 1; i <= last; i++) {
        if (!starts_table(scan, i) || !can_be_row(scan, node, i, column))
            continue;
        uint32_t header = i - 1;
        if (header > first)
            add_block(scan, node, (Block){BLOCK_PARAGRAPH, first, header - 1, .level = 0});
        while (i < last && can_be_row(scan, node, i + 1, column))
            i++;
        add_block(scan, node, (Block){BLOCK_TABLE, header, i, .level = 0});
        first = ++i;
    }
    return first;
}

static void add_paragraph(OutlineScan *scan, cmark_node *node) {
    uint32_t last = (uint32_t)cmark_node_get_end_line(node) - 1;
    for (uint32_t i = first_line(node) + 1; i <= last; i++)
        skip_containers(scan, i);
    uint32_t first = add_tables(scan, node, first_line(node), last);
    if (first <= last)
        add_block(scan, node, (Block){BLOCK_PARAGRAPH, first, last, .level = 0});
}

static bool is_underline(const OutlineScan *scan, size_t index) {
    Slice text = slice_trim(outline_content(scan->outline, index));
    size_t length = slice_length(text);
    return length > 0 && (strspn(text.start, "=") == length || strspn(text.start, "-") == length);
}

/* For an underlined heading, cmark's last line is the one after the underline. At the end of the
 * document there is no such line, and it is the underline itself. */
static uint32_t find_underline(const OutlineScan *scan, cmark_node *heading) {
    uint32_t first = first_line(heading), last = (uint32_t)cmark_node_get_end_line(heading) - 1;
    for (uint32_t i = first + 1; i <= last; i++)
        skip_containers(scan, i);
    uint32_t before = last - 1;
    if (before == first || !is_underline(scan, before))
        return last;
    if (last + 1 < scan->outline->line_count || !is_underline(scan, last))
        return before;
    /* The document ends in two such lines. If the first is lazy or indented, it is only text. */
    return can_be_row(scan, heading, before, content_column(scan, first)) ? before : last;
}

static void add_heading(OutlineScan *scan, cmark_node *node) {
    uint32_t first = first_line(node);
    int level = cmark_node_get_heading_level(node);
    const char *text = outline_content(scan->outline, first).start;
    size_t hashes = strspn(text, "#");
    if (hashes >= 1 && hashes <= 6 && strchr(" \t\r\n", text[hashes])) {
        add_block(scan, node, (Block){BLOCK_HEADING, first, first, .level = level});
        return;
    }
    /* cmark takes a table with "---" below it for a heading. GitHub shows a table and a rule. */
    uint32_t underline = find_underline(scan, node);
    first = add_tables(scan, node, first, underline - 1);
    if (first == underline)
        add_block(scan, node, (Block){BLOCK_RULE, underline, underline, .level = 0});
    else
        add_block(scan, node, (Block){BLOCK_HEADING, first, underline, level, .setext = true});
}

static void add_verbatim(OutlineScan *scan, cmark_node *node, Block block) {
    for (uint32_t i = block.first + 1; i <= block.last; i++)
        skip_containers(scan, i);
    add_block(scan, node, block);
}

/* GitHub sees a box only where the item's bullet is the first mark on its line. */
static void find_task_box(const OutlineScan *scan, cmark_node *paragraph) {
    cmark_node *item = cmark_node_parent(paragraph);
    if (cmark_node_get_type(item) != CMARK_NODE_ITEM || first_line(item) != first_line(paragraph))
        return;
    Line *line = &scan->outline->lines[first_line(item)];
    const char *box = scan->text + line->content;
    if (strspn(scan->text + line->start, " \t") + 1 != (size_t)cmark_node_get_start_column(item) ||
        box[0] != '[' || !box[1] || !strchr(" xX", box[1]) || box[2] != ']' ||
        (box[3] != ' ' && box[3] != '\t'))
        return;
    line->task = box[1] == ' ' ? TASK_OPEN : TASK_TICKED;
    line->content += 3 + (uint32_t)strspn(box + 3, " \t");
}

static void add_leaf(OutlineScan *scan, cmark_node *node) {
    uint32_t first = first_line(node);
    Line *line = &scan->outline->lines[first];
    line->content = MIN(line->start + (uint32_t)cmark_node_get_start_column(node) - 1, line->end);
    line->content += (uint32_t)strspn(scan->text + line->content, " \t");
    switch (cmark_node_get_type(node)) {
    case CMARK_NODE_PARAGRAPH:
        add_paragraph(scan, node);
        find_task_box(scan, node);
        break;
    case CMARK_NODE_HEADING:
        add_heading(scan, node);
        break;
    case CMARK_NODE_CODE_BLOCK:
        add_verbatim(scan, node, code_block(scan, node));
        break;
    case CMARK_NODE_HTML_BLOCK: {
        const char *html = cmark_node_get_literal(node);
        add_verbatim(scan, node,
                     (Block){BLOCK_HTML, first, first + count_lines(html) - 1,
                             .unclosed = html_is_unclosed(html)});
        break;
    }
    default:
        add_block(scan, node, (Block){BLOCK_RULE, first, first, .level = 0});
    }
}

static void walk(OutlineScan *scan, cmark_node *document) {
    cmark_iter *walker = cmark_iter_new(document);
    for (cmark_event_type event; (event = cmark_iter_next(walker)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(walker);
        cmark_node_type type = cmark_node_get_type(node);
        if (type == CMARK_NODE_BLOCK_QUOTE)
            scan->quotes = event == CMARK_EVENT_ENTER ? scan->quotes + 1 : scan->quotes - 1;
        else if (event == CMARK_EVENT_ENTER && type >= CMARK_NODE_CODE_BLOCK &&
                 type <= CMARK_NODE_LAST_BLOCK)
            add_leaf(scan, node);
    }
    cmark_iter_free(walker);
}

const Outline *outline_read(Arena *arena, const Source *source) {
    Outline *outline = ARENA_NEW(arena, Outline, 1);
    outline->source = source;
    split_lines(arena, outline);
    cmark_node *document = parse_blocks(outline);
    walk(&(OutlineScan){arena, outline, source->text, 0}, document);
    cmark_node_free(document);
    EACH (block, outline->blocks)
        for (size_t line = block->first; line <= block->last; line++)
            outline->lines[line].block = block;
    return outline;
}

const Outline *outline_of(Arena *arena, const char *text) {
    return outline_read(arena, source_new(arena, "", text, strlen(text)));
}

size_t outline_line_at(const Outline *outline, const char *at) {
    size_t low = 0, high = outline->line_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(outline_line(outline, middle).start <= at ? &low : &high) = middle;
    }
    return low;
}

Span outline_span(const Outline *outline, const char *at) {
    size_t index = outline_line_at(outline, at);
    Slice line = outline_line(outline, index);
    return (Span){outline->source, (uint32_t)index + 1,
                  (uint32_t)g_utf8_strlen(line.start, at - line.start) + 1,
                  (uint32_t)g_utf8_strlen(at, line.end - at)};
}

Slice outline_line(const Outline *outline, size_t line) {
    const char *text = outline->source->text;
    return (Slice){text + outline->lines[line].start, text + outline->lines[line].end};
}

Slice outline_content(const Outline *outline, size_t line) {
    const char *text = outline->source->text;
    return (Slice){text + outline->lines[line].content, text + outline->lines[line].end};
}

Slice block_text(const Outline *outline, const Block *block) {
    return (Slice){outline_content(outline, block->first).start,
                   outline_content(outline, block->last).end};
}

bool block_is_code(const Block *block) {
    return block && (block->kind == BLOCK_FENCE || block->kind == BLOCK_INDENTED_CODE);
}

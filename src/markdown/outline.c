/* cmark finds the blocks. It knows no tables or task boxes, so those come from the raw lines. */
#include "markdown/outline.h"

#include <cmark.h>
#include <string.h>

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
 * nesting. Hides those that no sane document's blocks depend on. */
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
static bool skip_containers(const OutlineScan *reader, size_t index) {
    Line *line = &reader->outline->lines[index];
    const char *at = reader->text + line->start;
    size_t quotes = 0;
    for (at += strspn(at, " \t"); *at == '>' && quotes < reader->quotes; at += strspn(at, " \t")) {
        at++;
        quotes++;
    }
    line->content = (uint32_t)(at - reader->text);
    return quotes == reader->quotes;
}

static void add_block(OutlineScan *reader, cmark_node *node, Block block) {
    block.nested = cmark_node_get_type(cmark_node_parent(node)) != CMARK_NODE_DOCUMENT;
    Outline *outline = reader->outline;
    *ARENA_PUSH(reader->arena, outline->blocks, outline->block_count) = block;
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

static Block code_block(const OutlineScan *reader, cmark_node *node) {
    uint32_t first = first_line(node);
    const char *literal = cmark_node_get_literal(node);
    const char *opener =
        reader->text + reader->outline->lines[first].start + cmark_node_get_start_column(node) - 1;
    uint32_t count = count_lines(literal);
    /* cmark does not say which kind it is. A fence without an info string cannot hold a copy of
     * its opening line, unless indented; indented code starts with its own. */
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

/* Whether it is HTML of a kind that a blank line does not end, and nothing else has ended it. */
static bool html_is_unclosed(const char *literal) {
    static const char *const raw_tags[] = {"pre", "script", "style", "textarea"};
    const char *html = literal + strspn(literal, " \t");
    if (html[1] == '?')
        return !strstr(html, "?>");
    if (html[1] == '!')
        return !strstr(html, html[2] == '-' ? "-->" : html[2] == '[' ? "]]>" : ">");
    bool opened = false, closed = false;
    for (size_t i = 0; i < G_N_ELEMENTS(raw_tags); i++) {
        size_t length = strlen(raw_tags[i]);
        g_autofree char *closer = g_strconcat("</", raw_tags[i], ">", NULL);
        opened |= g_ascii_strncasecmp(html + 1, raw_tags[i], length) == 0 &&
                  (html[length + 1] == '>' || g_ascii_isspace(html[length + 1]));
        closed |= strcasestr(html, closer) != NULL;
    }
    return opened && !closed;
}

static size_t content_column(const OutlineScan *reader, size_t index) {
    const Line *line = &reader->outline->lines[index];
    size_t column = 0;
    for (size_t at = line->start; at < line->content; at++)
        column += reader->text[at] == '\t' ? CODE_INDENT - column % CODE_INDENT : 1;
    return column;
}

/* A paragraph may go on in a line that is lazy, indented or numbered. A table may not. */
static bool can_be_row(const OutlineScan *reader, cmark_node *node, size_t index, size_t column) {
    cmark_node *parent = cmark_node_parent(node);
    const char *text = outline_content(reader->outline, index).start;
    size_t digits = strspn(text, "0123456789"), own_column = content_column(reader, index);
    bool numbered = digits > 0 && (text[digits] == '.' || text[digits] == ')') &&
                    g_ascii_isspace(text[digits + 1]);
    bool left_item = cmark_node_get_type(parent) == CMARK_NODE_ITEM &&
                     own_column <= (size_t)cmark_node_get_start_column(parent);
    return skip_containers(reader, index) && !left_item && !numbered &&
           own_column < column + CODE_INDENT;
}

static bool starts_table(const OutlineScan *reader, size_t delimiter) {
    Slice row = outline_content(reader->outline, delimiter);
    return row_is_delimiter(row) && strspn(row.start, "- \t") < slice_length(row);
}

/* Adds the tables in these lines, and the paragraphs before them. Returns the first line
 * after the last table. */
static uint32_t add_tables(OutlineScan *reader, cmark_node *node, uint32_t first, uint32_t last) {
    size_t column = content_column(reader, first);
    for (uint32_t i = first + 1; i <= last; i++) {
        if (!starts_table(reader, i) || !can_be_row(reader, node, i, column))
            continue;
        uint32_t header = i - 1;
        if (header > first)
            add_block(reader, node, (Block){BLOCK_PARAGRAPH, first, header - 1, .level = 0});
        while (i < last && can_be_row(reader, node, i + 1, column))
            i++;
        add_block(reader, node, (Block){BLOCK_TABLE, header, i, .level = 0});
        first = ++i;
    }
    return first;
}

static void add_paragraph(OutlineScan *reader, cmark_node *node) {
    uint32_t last = (uint32_t)cmark_node_get_end_line(node) - 1;
    for (uint32_t i = first_line(node) + 1; i <= last; i++)
        skip_containers(reader, i);
    uint32_t first = add_tables(reader, node, first_line(node), last);
    if (first <= last)
        add_block(reader, node, (Block){BLOCK_PARAGRAPH, first, last, .level = 0});
}

static bool is_underline(const OutlineScan *reader, size_t index) {
    Slice text = slice_trim(outline_content(reader->outline, index));
    size_t length = slice_length(text);
    return length > 0 && (strspn(text.start, "=") == length || strspn(text.start, "-") == length);
}

static void add_heading(OutlineScan *reader, cmark_node *node) {
    uint32_t first = first_line(node), last = first;
    const char *text = outline_content(reader->outline, first).start;
    size_t hashes = strspn(text, "#");
    bool setext = hashes == 0 || hashes > 6 || !strchr(" \t\r\n", text[hashes]);
    if (setext) {
        /* cmark's end is the line after the underline, except at the end of the document. */
        last = (uint32_t)cmark_node_get_end_line(node) - 1;
        for (uint32_t i = first + 1; i <= last; i++)
            skip_containers(reader, i);
        last -= last > first + 1 && is_underline(reader, last - 1) &&
                (last + 1 < reader->outline->line_count || !is_underline(reader, last) ||
                 can_be_row(reader, node, last - 1, content_column(reader, first)));
        first = add_tables(reader, node, first, last - 1);
    }
    if (setext && first == last)
        add_block(reader, node, (Block){BLOCK_RULE, last, last, .level = 0});
    else
        add_block(reader, node,
                  (Block){BLOCK_HEADING, first, last, cmark_node_get_heading_level(node),
                          .setext = setext});
}

static void add_verbatim(OutlineScan *reader, cmark_node *node, Block block) {
    for (uint32_t i = block.first + 1; i <= block.last; i++)
        skip_containers(reader, i);
    add_block(reader, node, block);
}

/* GitHub sees a box only where the item's bullet is the first mark on its line. */
static void find_task_box(const OutlineScan *reader, cmark_node *paragraph) {
    cmark_node *item = cmark_node_parent(paragraph);
    if (cmark_node_get_type(item) != CMARK_NODE_ITEM || first_line(item) != first_line(paragraph))
        return;
    Line *line = &reader->outline->lines[first_line(item)];
    const char *box = reader->text + line->content;
    if (strspn(reader->text + line->start, " \t") + 1 !=
            (size_t)cmark_node_get_start_column(item) ||
        box[0] != '[' || !box[1] || !strchr(" xX", box[1]) || box[2] != ']' ||
        (box[3] != ' ' && box[3] != '\t'))
        return;
    line->task = box[1] == ' ' ? TASK_OPEN : TASK_TICKED;
    line->content += 3 + (uint32_t)strspn(box + 3, " \t");
}

static void add_leaf(OutlineScan *reader, cmark_node *node) {
    uint32_t first = first_line(node);
    Line *line = &reader->outline->lines[first];
    line->content = MIN(line->start + (uint32_t)cmark_node_get_start_column(node) - 1, line->end);
    line->content += (uint32_t)strspn(reader->text + line->content, " \t");
    switch (cmark_node_get_type(node)) {
    case CMARK_NODE_PARAGRAPH:
        add_paragraph(reader, node);
        find_task_box(reader, node);
        break;
    case CMARK_NODE_HEADING:
        add_heading(reader, node);
        break;
    case CMARK_NODE_CODE_BLOCK:
        add_verbatim(reader, node, code_block(reader, node));
        break;
    case CMARK_NODE_HTML_BLOCK: {
        const char *html = cmark_node_get_literal(node);
        add_verbatim(reader, node,
                     (Block){BLOCK_HTML, first, first + count_lines(html) - 1,
                             .unclosed = html_is_unclosed(html)});
        break;
    }
    default:
        add_block(reader, node, (Block){BLOCK_RULE, first, first, .level = 0});
    }
}

static void walk(OutlineScan *reader, cmark_node *document) {
    cmark_iter *walker = cmark_iter_new(document);
    for (cmark_event_type event; (event = cmark_iter_next(walker)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(walker);
        cmark_node_type type = cmark_node_get_type(node);
        if (type == CMARK_NODE_BLOCK_QUOTE)
            reader->quotes = event == CMARK_EVENT_ENTER ? reader->quotes + 1 : reader->quotes - 1;
        else if (event == CMARK_EVENT_ENTER && type >= CMARK_NODE_CODE_BLOCK &&
                 type <= CMARK_NODE_LAST_BLOCK)
            add_leaf(reader, node);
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
    for (size_t i = 0; i < outline->block_count; i++)
        for (size_t line = outline->blocks[i].first; line <= outline->blocks[i].last; line++)
            outline->lines[line].block = &outline->blocks[i];
    return outline;
}

Span outline_span(const Outline *outline, size_t line, size_t offset) {
    const char *text = outline->source->text;
    const Line *place = &outline->lines[line];
    glong before = g_utf8_strlen(text + place->start, (gssize)(offset - place->start));
    glong after = g_utf8_strlen(text + offset, (gssize)(place->end - offset));
    return (Span){outline->source, (uint32_t)line + 1, (uint32_t)before + 1, (uint32_t)after};
}

size_t outline_line_at(const Outline *outline, size_t offset) {
    size_t low = 0, high = outline->line_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(outline->lines[middle].start <= offset ? &low : &high) = middle;
    }
    return low;
}

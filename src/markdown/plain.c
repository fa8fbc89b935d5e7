/* The words that a reader sees, without their markup. */
#include "markdown/private.h"

#include <cmark.h>

/* cmark takes time in proportion to these times the text's length. */
enum { MOST_OPENERS = 200 };

static const char IMAGE[] = "\xEF\xBF\xBC";

/* Starts a paragraph whatever follows, and shows as a space. */
static const char PARAGRAPH_START[] = "&#32;";

static void append_without_tags(GString *out, const char *html) {
    Slice rest = slice_of(html);
    for (HtmlTag tag; html_next(&rest, true, &tag); html = rest.start) {
        slice_append(out, (Slice){html, tag.start});
        if (tag.end && !tag.closes &&
            word_is_among(tag.name.start, slice_length(tag.name), " img "))
            g_string_append(out, IMAGE);
    }
    g_string_append(out, html);
}

static void append_node(GString *out, cmark_node *node) {
    switch (cmark_node_get_type(node)) {
    case CMARK_NODE_TEXT:
    case CMARK_NODE_CODE:
        g_string_append(out, cmark_node_get_literal(node));
        break;
    case CMARK_NODE_HTML_INLINE:
        append_without_tags(out, cmark_node_get_literal(node));
        break;
    case CMARK_NODE_SOFTBREAK:
    case CMARK_NODE_LINEBREAK:
        g_string_append_c(out, ' ');
        break;
    case CMARK_NODE_IMAGE:
        g_string_append(out, IMAGE);
        break;
    default:
        break;
    }
}

static void append_rendered(GString *out, const char *markdown) {
    g_autoptr(GString) bounded = g_string_new(NULL);
    /* cmark would drop it as a byte-order mark. */
    if (g_str_has_prefix(markdown, "\uFEFF")) {
        g_string_append(bounded, "&#xFEFF;");
        markdown = g_utf8_next_char(markdown);
    }
    size_t openers = 0;
    for (const char *at = markdown; *at; at++)
        if ((*at == '[' || *at == '<') && ++openers > MOST_OPENERS)
            g_string_append_printf(bounded, "&#%d;", *at);
        else
            g_string_append_c(bounded, *at);
    cmark_node *document = cmark_parse_document(bounded->str, bounded->len, CMARK_OPT_DEFAULT);
    cmark_iter *walker = cmark_iter_new(document);
    for (cmark_event_type event; (event = cmark_iter_next(walker)) != CMARK_EVENT_DONE;)
        if (event == CMARK_EVENT_ENTER)
            append_node(out, cmark_iter_get_node(walker));
    cmark_iter_free(walker);
    cmark_node_free(document);
}

static bool is_blank(gunichar character) {
    return g_unichar_isspace(character) || character == '\v' || character == 0x85 ||
           (character >= 0x1C && character <= 0x1F);
}

static const char *trimmed(Arena *arena, const GString *text) {
    const char *start = text->str, *end = start + text->len;
    while (start < end && is_blank(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    while (start < end && is_blank(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    return arena_strndup(arena, start, (size_t)(end - start));
}

static bool is_markup_only(const Block *block, size_t line) {
    if (block->kind == BLOCK_FENCE)
        return line == block->first || (line == block->last && !block->unclosed);
    return block->kind == BLOCK_RULE || (block->setext && line == block->last);
}

const char *markdown_plain_lines(Arena *arena, const Outline *outline, size_t first, size_t last) {
    const Block *block = outline->lines[first].block;
    if (!block)
        return "";
    bool verbatim = block_is_code(block) || block->kind == BLOCK_HTML;
    bool midway = first > block->first || outline->lines[first].task != TASK_NONE;
    g_autoptr(GString) raw = g_string_new(!verbatim && midway ? PARAGRAPH_START : NULL);
    for (size_t i = first; i <= last; i++) {
        if (is_markup_only(block, i))
            continue;
        slice_append(raw, outline_content(outline, i));
        /* An indented line cannot end a paragraph. */
        g_string_append(raw, verbatim ? " " : "\n    ");
    }
    if (block_is_code(block))
        return trimmed(arena, raw);
    if (block->kind == BLOCK_HTML) {
        g_autoptr(GString) words = g_string_new(NULL);
        append_without_tags(words, raw->str);
        return markdown_plain_inline(arena, words->str);
    }
    g_autoptr(GString) plain = g_string_new(NULL);
    append_rendered(plain, raw->str);
    return trimmed(arena, plain);
}

const char *markdown_plain_inline(Arena *arena, const char *markdown) {
    g_autofree char *paragraph = g_strconcat(PARAGRAPH_START, markdown, NULL);
    g_autoptr(GString) plain = g_string_new(NULL);
    append_rendered(plain, paragraph);
    return trimmed(arena, plain);
}

/* The one scanner of HTML, and what it tells: which tags may stay, and which are left open. */
#include "base/text.h"
#include "markdown/private.h"

/* What prose may hold: within a line, around blocks, and without an end tag. */
static const char PHRASES[] = " a b br code del em i img ins kbd strong sub sup ",
                  BLOCKS[] = " details summary div p ", EMPTY[] = " br img ";

/* Left open, these fold, hide or strike out the text below. Others, as in "vector<int>", do not. */
static const char COVERING[] = " audio del details div math noscript object rp rt s section select "
                               "span strike sub summary sup svg template video ";

/* A tag that Markdown parsers and browsers read alike. */
#define VALUE "(\"[^\"'<>`\n]*+\"|'[^\"'<>`\n]*+'|[a-z0-9-]++)"
#define PLAIN_TAG "^<(/[a-z]++|[a-z]++( ++[a-z][a-z0-9-]*+(=" VALUE ")?){0,32} *+/?)>$"

static bool is_named(const HtmlTag *tag, const char *names) {
    return word_is_among(tag->name.start, slice_length(tag->name), names);
}

bool html_may_start(const char *at) {
    return g_ascii_isalpha(at[1]) || strchr("/!?", at[1]);
}

/* The ">" of the tag that starts the text, or NULL. A quoted value may hold one. */
static const char *tag_closer(Slice text) {
    bool after_equals = false;
    for (const char *at = text.start; at < text.end; at++) {
        if (*at == '>')
            return at;
        if (after_equals && (*at == '"' || *at == '\'') &&
            !(at = memchr(at + 1, *at, (size_t)(text.end - at - 1))))
            return NULL;
        after_equals = *at == '=' || (after_equals && g_ascii_isspace(*at));
    }
    return NULL;
}

HtmlTag html_read(Slice text, bool is_raw) {
    HtmlTag tag = {text.start, .closes = slice_length(text) > 1 && text.start[1] == '/',
                   .is_comment = slice_length(text) >= 4 && g_str_has_prefix(text.start, "<!--")};
    const char *name = text.start + 1 + tag.closes;
    const char *next =
        is_raw ? NULL : slice_find((Slice){name, text.end}, tag.is_comment ? "<!--" : "<");
    text.end = next ? next : text.end;
    tag.name = (Slice){name, name};
    while (g_ascii_isalpha(*name) && tag.name.end < text.end &&
           !strchr("> \t\r\n\v\f/", *tag.name.end))
        tag.name.end++;
    const char *closer =
        tag.is_comment ? slice_find((Slice){text.start + 2, text.end}, "-->") : tag_closer(text);
    tag.end = closer ? closer + strlen(tag.is_comment ? "-->" : ">") : NULL;
    return tag;
}

bool html_next(Slice *rest, bool is_raw, HtmlTag *tag) {
    for (const char *at; (at = slice_find(*rest, "<"));) {
        bool is_escaped = !is_raw && at > rest->start && at[-1] == '\\';
        rest->start = at + 1;
        if (is_escaped || !html_may_start(at))
            continue;
        *tag = html_read((Slice){at, rest->end}, is_raw);
        rest->start = tag->end ? tag->end : is_raw ? rest->end : at + 1;
        return true;
    }
    return false;
}

bool html_is_unclosed(const char *block) {
    const char *html = block + strspn(block, " \t");
    if (html[1] == '?')
        return !strstr(html, "?>");
    if (g_str_has_prefix(html, "<!["))
        return !strstr(html, "]]>");
    HtmlTag first = html_read(slice_of(html), true);
    if (html[1] == '!')
        return !first.end;
    return !first.closes && is_named(&first, " pre script style textarea ") &&
           *first.name.end != '/' && !text_matches("</(pre|script|style|textarea)>", html);
}

static void track(HtmlFilter *filter, const HtmlTag *tag) {
    Slice last = filter->depth > 0 ? filter->open[filter->depth - 1] : slice_of("");
    size_t length = slice_length(tag->name);
    if (tag->closes && slice_length(last) == length &&
        g_ascii_strncasecmp(last.start, tag->name.start, length) == 0)
        filter->depth--;
    else if (tag->closes || filter->depth == HTML_DEEPEST)
        filter->broken = true;
    else if (!is_named(tag, EMPTY))
        filter->open[filter->depth++] = tag->name;
}

bool html_accept(HtmlFilter *filter, const HtmlTag *tag) {
    if (filter->allowed == HTML_NONE || !tag->end)
        return false;
    g_autofree char *text = g_strndup(tag->start, (size_t)(tag->end - tag->start));
    /* With "--" inside, Markdown parsers and browsers would end a comment differently. */
    if (tag->is_comment)
        return g_strcmp0(strstr(text + strlen("<!--"), "--"), "-->") == 0 && !marker_starts(text);
    bool is_allowed =
        is_named(tag, PHRASES) || (filter->allowed == HTML_BLOCKS && is_named(tag, BLOCKS));
    if (!is_allowed || (*tag->name.end != '>' && !text_matches(PLAIN_TAG, text)))
        return false;
    track(filter, tag);
    return true;
}

bool html_is_balanced(const HtmlFilter *filter) {
    return !filter->broken && filter->depth == 0;
}

/* `depths` has a count for each name, at its place in COVERING. */
static void count_covering(size_t *depths, const HtmlTag *tag) {
    if (!is_named(tag, COVERING))
        return;
    g_autofree char *word =
        g_strdup_printf(" %.*s ", (int)slice_length(tag->name), tag->name.start);
    size_t *depth = &depths[strcasestr(COVERING, word) + 1 - COVERING];
    *depth = tag->closes ? MAX(*depth, 1) - 1 : *depth + 1;
}

const char *html_covering(Arena *arena, const Outline *outline, size_t line) {
    g_autoptr(Arena) scratch = arena_new();
    Outline blanked = code_blanked(scratch, outline);
    size_t depths[sizeof COVERING] = {0};
    EACH (block, outline->blocks) {
        if (block->first >= line)
            break;
        Slice text = block_text(&blanked, block);
        text.end = MIN(text.end, outline_line(&blanked, line - 1).end);
        for (HtmlTag tag; html_next(&text, block->kind == BLOCK_HTML, &tag);) {
            if (!tag.end && block->kind == BLOCK_HTML)
                return arena_printf(arena, "the unfinished HTML of line %u", block->first + 1);
            count_covering(depths, &tag);
        }
    }
    for (size_t i = 0; i < sizeof COVERING; i++)
        if (depths[i] > 0)
            return arena_printf(arena, "<%.*s>", (int)strcspn(COVERING + i, " "), COVERING + i);
    return NULL;
}

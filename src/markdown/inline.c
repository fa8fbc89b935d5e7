#include "markdown/inline.h"

#include "markdown/code.h"
#include "markdown/marker.h"

#include <string.h>

typedef struct {
    const char *name;
    HtmlAllowed needs;
    bool empty; /* has no end tag */
} Tag;

static const Tag TAGS[] = {
    {"a", HTML_PHRASES, false},    {"b", HTML_PHRASES, false},      {"br", HTML_PHRASES, true},
    {"code", HTML_PHRASES, false}, {"del", HTML_PHRASES, false},    {"em", HTML_PHRASES, false},
    {"i", HTML_PHRASES, false},    {"img", HTML_PHRASES, true},     {"ins", HTML_PHRASES, false},
    {"kbd", HTML_PHRASES, false},  {"strong", HTML_PHRASES, false}, {"sub", HTML_PHRASES, false},
    {"sup", HTML_PHRASES, false},  {"details", HTML_BLOCKS, false}, {"summary", HTML_BLOCKS, false},
    {"div", HTML_BLOCKS, false},   {"p", HTML_BLOCKS, false},
};

/* Whether the "<" at `at` could open a tag, a comment or the like. */
static bool html_may_start(const char *at) {
    return g_ascii_isalpha(at[1]) || strchr("/!?", at[1]);
}

/* NULL for a marker, and for a comment that Markdown parsers and browsers would end differently. */
static const char *comment_end(Slice text) {
    const char *at = text.start + strlen("<!--");
    if (*at == '>' || g_str_has_prefix(at, "->") || marker_starts(text.start))
        return NULL;
    while (at < text.end && !g_str_has_prefix(at, "--"))
        at++;
    return text.end - at >= 3 && at[2] == '>' ? at + 3 : NULL;
}

static const char *skip_name(const char *at) {
    while (g_ascii_isalnum(*at) || *at == '-')
        at++;
    return at;
}

/* NULL if an attribute is malformed. */
static const char *skip_attributes(const char *at) {
    while (*at == ' ') {
        at += strspn(at, " ");
        if (!g_ascii_isalpha(*at))
            break;
        at = skip_name(at);
        if (*at != '=')
            continue;
        const char *value = ++at;
        bool quoted = *value == '"' || *value == '\'';
        at = quoted ? value + 1 + strcspn(value + 1, "\"'<>`\n") : skip_name(value);
        if (quoted ? *at++ != *value : at == value)
            return NULL;
    }
    return at;
}

static const Tag *find_tag(Slice name) {
    for (size_t i = 0; i < G_N_ELEMENTS(TAGS); i++)
        if (strlen(TAGS[i].name) == slice_length(name) &&
            g_ascii_strncasecmp(TAGS[i].name, name.start, slice_length(name)) == 0)
            return &TAGS[i];
    return NULL;
}

static void track(HtmlState *state, const Tag *tag, bool closing) {
    if (closing && state->depth > 0 && state->open[state->depth - 1] == tag->name)
        state->depth--;
    else if (closing || state->depth == HTML_DEEPEST)
        state->broken = true;
    else if (!tag->empty)
        state->open[state->depth++] = tag->name;
}

/* The end of the tag or comment at the start of `text`, or NULL if it may not stay. */
static const char *html_accept(HtmlState *state, Slice text) {
    if (state->allowed == HTML_NONE)
        return NULL;
    if (slice_length(text) > strlen("<!--") && g_str_has_prefix(text.start, "<!--"))
        return comment_end(text);
    bool closing = text.start[1] == '/';
    Slice name = {text.start + 1 + closing, skip_name(text.start + 1 + closing)};
    const Tag *tag = find_tag(name);
    if (!tag || tag->needs > state->allowed)
        return NULL;
    const char *at = closing ? name.end : skip_attributes(name.end);
    if (at && *at == '/' && !closing)
        at++;
    if (!at || at >= text.end || *at != '>')
        return NULL;
    track(state, tag, closing);
    return at + 1;
}

bool html_accept_block(HtmlState *state, Slice block) {
    const char *at = block.start;
    while (at && at < block.end)
        at = *at == '<' && html_may_start(at) ? html_accept(state, (Slice){at, block.end}) : at + 1;
    return at != NULL;
}

bool html_is_balanced(const HtmlState *state) {
    return !state->broken && state->depth == 0;
}

enum { DEEPEST_PARENTHESES = 32, LONGEST_SCHEME = 32 };

typedef struct {
    GString *out;
    Slice text;
    bool in_table;
    HtmlState *html;
    CodeSpans spans;
    const char *word_break; /* the next white space or backtick, once it was looked for */
} Copier;

void inline_append_verbatim(GString *out, Slice text, bool in_table) {
    for (const char *at = text.start; at < text.end; at++) {
        if (in_table && *at == '|')
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}

bool inline_starts_bare_link(const char *start, const char *at) {
    return (*at == ':' && g_str_has_prefix(at, "://")) ||
           (*at == '.' && at - start >= 3 && g_str_has_prefix(at - 3, "www"));
}

/* Each of these takes something at `at`, and returns where the rest starts. */

static const char *copy(const Copier *copier, const char *at, const char *end) {
    inline_append_verbatim(copier->out, (Slice){at, end}, copier->in_table);
    return end;
}

static const char *replace(const Copier *copier, const char *end, const char *replacement) {
    g_string_append(copier->out, replacement);
    return end;
}

static const char *escape(const Copier *copier, const char *at) {
    g_string_append_c(g_string_append_c(copier->out, '\\'), *at);
    return at + 1;
}

static const char *take_backslash(const Copier *copier, const char *at) {
    if (at + 1 == copier->text.end)
        return escape(copier, at);
    if (at[1] == '<')
        return replace(copier, at + 2, "&lt;");
    return g_ascii_ispunct(at[1]) ? escape(copier, at + 1) : copy(copier, at, at + 1);
}

static const char *take_backticks(const Copier *copier, const char *at) {
    const char *end = code_span_end(&copier->spans, at);
    if (end)
        return copy(copier, at, end);
    while (at < copier->text.end && *at == '`')
        at = escape(copier, at);
    return at;
}

static bool is_autolink(Slice inside) {
    size_t scheme = 0;
    while (g_ascii_isalnum(inside.start[scheme]) || inside.start[scheme] == '.')
        scheme++;
    return g_ascii_isalpha(*inside.start) && scheme >= 2 && scheme <= LONGEST_SCHEME &&
           (inside.start[scheme] == ':' || inside.start[scheme] == '@');
}

/* Escapes with &lt;, since a script that searches the raw text would still find "\<!--". */
static const char *take_angle_bracket(const Copier *copier, const char *at) {
    const char *stop = at + 1 + strcspn(at + 1, " \t\n<>`\\");
    if (stop < copier->text.end && *stop == '>' && is_autolink((Slice){at + 1, stop}))
        return copy(copier, at, stop + 1);
    const char *end = html_accept(copier->html, (Slice){at, copier->text.end});
    if (end)
        return copy(copier, at, end);
    return html_may_start(at) || *stop == '`' ? replace(copier, at + 1, "&lt;")
                                              : copy(copier, at, at + 1);
}

/* In a link's (address "title") a backtick is plain text, so the next one would open a code span.
 */
static bool link_tail_holds_backtick(Slice tail) {
    size_t depth = 0;
    char quote = '\0';
    for (const char *at = tail.start; at < tail.end && *at != '`'; at++) {
        if (*at == '\\' && at[1] != '`')
            at++;
        else if (quote)
            quote = (char)(*at == quote ? '\0' : quote);
        else if ((*at == '"' || *at == '\'') && g_ascii_isspace(at[-1]))
            quote = *at;
        else if (*at == ')' && --depth == 0)
            return false;
        else if (*at == '(')
            depth++;
        if (depth > DEEPEST_PARENTHESES || (*at == '(' && at > tail.start && at[-1] == ']'))
            break;
    }
    return true;
}

static bool word_holds_backtick(Copier *copier, const char *at) {
    if (!copier->word_break || copier->word_break < at)
        copier->word_break = at + strcspn(at, " \t\n`");
    return copier->word_break < copier->text.end && *copier->word_break == '`';
}

static const char *take(Copier *copier, const char *at) {
    if (*at == '\\')
        return take_backslash(copier, at);
    if (*at == '`')
        return take_backticks(copier, at);
    if (*at == '<')
        return take_angle_bracket(copier, at);
    bool link_tail = *at == '(' && at > copier->text.start && at[-1] == ']';
    if (link_tail && link_tail_holds_backtick((Slice){at, copier->text.end}))
        return escape(copier, at);
    if (inline_starts_bare_link(copier->text.start, at) && word_holds_backtick(copier, at))
        return escape(copier, at);
    return copy(copier, at, at + 1);
}

void inline_append(GString *out, Slice text, bool in_table, HtmlState *html) {
    Copier copier = {.out = out, .text = text, .in_table = in_table, .html = html};
    code_spans_start(&copier.spans, text);
    for (const char *at = text.start; at < text.end;)
        at = take(&copier, at);
}

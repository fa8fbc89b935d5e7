/* Copies the author's inline Markdown, and escapes what would affect the text after it. */
#include "markdown/private.h"

enum { DEEPEST_PARENTHESES = 32, LONGEST_SCHEME = 32 };

typedef struct {
    GString *out;
    Slice text;
    bool in_table;
    HtmlFilter *html;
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
    HtmlTag tag = html_read((Slice){at, copier->text.end}, false);
    if (html_accept(copier->html, &tag))
        return copy(copier, at, tag.end);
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

void inline_append(GString *out, Slice text, bool in_table, HtmlFilter *html) {
    Copier copier = {.out = out, .text = text, .in_table = in_table, .html = html};
    code_spans_start(&copier.spans, text);
    for (const char *at = text.start; at < text.end;)
        at = take(&copier, at);
}

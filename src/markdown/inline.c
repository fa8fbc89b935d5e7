/* Copies the author's inline Markdown, and escapes what would affect the text after it. */
#include "markdown/private.h"

enum { DEEPEST_PARENTHESES = 32, LONGEST_SCHEME = 32 };

typedef struct {
    Slice text;
    HtmlFilter *html;
    CodeSpans spans;
    const char *word_break; /* the next white space or backtick, once it was looked for */
} Copier;

bool inline_starts_bare_link(const char *start, const char *at) {
    return (*at == ':' && g_str_has_prefix(at, "://")) ||
           (*at == '.' && at - start >= 3 && g_str_has_prefix(at - 3, "www"));
}

static bool is_autolink(Slice inside) {
    size_t scheme = 0;
    while (g_ascii_isalnum(inside.start[scheme]) || inside.start[scheme] == '.')
        scheme++;
    return g_ascii_isalpha(*inside.start) && scheme >= 2 && scheme <= LONGEST_SCHEME &&
           (inside.start[scheme] == ':' || inside.start[scheme] == '@');
}

static const char *angle_bracket_end(const Copier *copier, const char *at) {
    const char *stop = at + 1 + strcspn(at + 1, " \t\n<>`\\");
    if (stop < copier->text.end && *stop == '>' && is_autolink((Slice){at + 1, stop}))
        return stop + 1;
    HtmlTag tag = html_read((Slice){at, copier->text.end}, false);
    if (html_accept(copier->html, &tag))
        return tag.end;
    return html_may_start(at) || *stop == '`' ? NULL : at + 1;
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

/* The end of what starts at `at` and may stay as it is, or NULL if it must be escaped. */
static const char *sound_end(Copier *copier, const char *at) {
    Slice text = copier->text;
    if (*at == '\\')
        return at + 1 == text.end || at[1] == '<' ? NULL : at + (g_ascii_ispunct(at[1]) ? 2 : 1);
    if (*at == '`')
        return code_span_end(&copier->spans, at);
    if (*at == '<')
        return angle_bracket_end(copier, at);
    if (*at == '(' && at > text.start && at[-1] == ']')
        return link_tail_holds_backtick((Slice){at, text.end}) ? NULL : at + 1;
    return inline_starts_bare_link(text.start, at) && word_holds_backtick(copier, at) ? NULL
                                                                                      : at + 1;
}

/* Returns where the rest starts. */
static const char *escape(GString *out, Slice rest) {
    const char *at = rest.start + (*rest.start == '\\' && slice_length(rest) > 1);
    /* A script that searches the raw text would still find "\<!--". */
    if (*at == '<') {
        g_string_append(out, "&lt;");
        return at + 1;
    }
    for (const char *end = at + MAX(slice_run(rest, '`'), 1); at < end; at++)
        g_string_append_c(g_string_append_c(out, '\\'), *at);
    return at;
}

void inline_append(GString *out, Slice text, HtmlFilter *html) {
    Copier copier = {text, .html = html};
    code_spans_start(&copier.spans, text);
    for (const char *at = text.start; at < text.end;) {
        const char *end = sound_end(&copier, at);
        if (end)
            slice_append(out, (Slice){at, end});
        at = end ? end : escape(out, (Slice){at, text.end});
    }
}

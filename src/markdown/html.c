#include "markdown/html.h"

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

bool html_may_start(const char *at) {
    return g_ascii_isalpha(at[1]) || strchr("/!?", at[1]);
}

/* Only a comment that every version of Markdown, and a browser, ends at the same place. */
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

const char *html_accept(HtmlState *state, Slice text) {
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

/* Renders a parsed template. */
#include "report/mustache/mustache.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"
#include "report/mustache/parse.h"

#include <string.h>

/* Sections within sections multiply, so a short template could run for ever. */
enum { MOST_STEPS = 10000000, MOST_OUTPUT = 64 * MEBIBYTE, MOST_DEPTH = 4 * LIMIT_NESTING };

typedef struct Context Context;
struct Context {
    const Node *node;
    const Context *outer;
};

typedef struct {
    GString *out;
    const MustacheOptions *options;
    Findings *findings;

    GString *indent;
    size_t steps, depth;
} Renderer;

static bool render(Renderer *renderer, const Template *template, size_t first, size_t end,
                   const Context *context, size_t indent_from);

static const Node *member(const Node *map, const char *name, size_t length) {
    NODE_EACH_PAIR (pair, map)
        if (pair->key->count == length && memcmp(pair->key->text, name, length) == 0)
            return pair->value;
    return NULL;
}

/* Only the first part of a dotted name is looked for in the outer contexts. */
static const Node *look_up(const Context *context, const char *name) {
    if (strcmp(name, ".") == 0)
        return context->node;
    size_t length = strcspn(name, ".");
    const Node *node = NULL;
    for (; context && !node; context = context->outer)
        node = member(context->node, name, length);
    while (node && name[length] == '.') {
        name += length + 1;
        length = strcspn(name, ".");
        node = member(node, name, length);
    }
    return node;
}

static bool report_unknown(const Renderer *renderer, const Template *template, const Tag *tag,
                           const Context *context) {
    Findings *findings = renderer->findings;
    if (!renderer->options->strict)
        return true;
    Words known = {.arena = findings->arena};
    for (; context; context = context->outer)
        NODE_EACH_PAIR (pair, context->node)
            words_add_once(&known, pair->key->text);
    findings_add(findings, CODE_UNKNOWN_KEY, mustache_span(template->source, tag),
                 "unknown %s \"%s\"", tag->kind == TAG_PARTIAL ? "partial" : "variable",
                 text_excerpt(findings->arena, tag->text));
    const MustacheOptions *options = renderer->options;
    const char *successor =
        options->successor ? options->successor(tag->text, tag->kind == TAG_PARTIAL) : NULL;
    if (successor)
        findings_help(findings, "it is gone; use %s", successor);
    else
        findings_help(findings, "%s",
                      known.count ? words_suggest(&known, tag->text)
                                  : "docs/templates.md lists them");
    return false;
}

static bool is_truthy(const Node *node) {
    if (!node || node->kind == NODE_NULL)
        return false;
    if (node->kind == NODE_BOOLEAN)
        return node_is_true(node);
    return node->count > 0 || (node->kind != NODE_LIST && node->kind != NODE_STRING);
}

static bool render_section(Renderer *renderer, const Template *template, const Tag *tag,
                           const Node *node, const Context *context, size_t indent_from) {
    size_t first = (size_t)(tag - template->tags.items) + 1;
    if (is_truthy(node) == (tag->kind == TAG_INVERTED))
        return true;
    if (tag->kind == TAG_INVERTED)
        return render(renderer, template, first, tag->end, context, indent_from);
    if (!node_is(node, NODE_LIST))
        return render(renderer, template, first, tag->end, &(Context){node, context}, indent_from);
    NODE_EACH_ITEM (item, node)
        if (!render(renderer, template, first, tag->end, &(Context){item, context}, indent_from))
            return false;
    return true;
}

static bool render_partial(Renderer *renderer, const Template *template, const Tag *tag,
                           const Context *context, size_t indent_from) {
    const MustacheOptions *options = renderer->options;
    const Template *partial =
        options->partial(renderer->findings->arena, tag->text, options->context);
    if (!partial)
        return report_unknown(renderer, template, tag, NULL);
    /* A partial in the middle of a line is not indented. */
    size_t outer = renderer->indent->len;
    g_string_append(renderer->indent, tag->indent ? tag->indent : "");
    bool done = render(renderer, partial, 0, partial->tags.count, context,
                       tag->indent ? indent_from : outer);
    g_string_truncate(renderer->indent, outer);
    return done;
}

static void append_value(const Renderer *renderer, const Tag *tag, const Node *node) {
    NumberText number =
        node_is(node, NODE_NUMBER) ? number_exact(node_number(node)) : (NumberText){""};
    const char *text = node_text(node) ? node->text : number.text;
    if (tag->kind == TAG_RAW)
        g_string_append(renderer->out, text);
    else
        renderer->options->escape(renderer->out, text);
}

static bool render_tag(Renderer *renderer, const Template *template, const Tag *tag,
                       const Context *context, size_t indent_from) {
    if (tag->kind == TAG_TEXT) {
        if (tag->starts_line)
            g_string_append(renderer->out, renderer->indent->str + indent_from);
        g_string_append(renderer->out, tag->text);
        return true;
    }
    if (tag->kind == TAG_PARTIAL)
        return render_partial(renderer, template, tag, context, indent_from);
    const Node *node = look_up(context, tag->text);
    if (!node && !report_unknown(renderer, template, tag, context))
        return false;
    if (tag->kind == TAG_SECTION || tag->kind == TAG_INVERTED)
        return render_section(renderer, template, tag, node, context, indent_from);
    append_value(renderer, tag, node);
    return true;
}

static bool within_limits(Renderer *renderer, const Template *template) {
    if (++renderer->steps <= MOST_STEPS && renderer->depth <= MOST_DEPTH &&
        renderer->out->len <= MOST_OUTPUT)
        return true;
    findings_add(
        renderer->findings, CODE_LIMIT, (Span){.source = template->source},
        "the template is past the limit of 10,000,000 steps, 256 levels or 64 MiB of text");
    findings_help(renderer->findings, "look for a section or a partial inside itself");
    return false;
}

static bool render(Renderer *renderer, const Template *template, size_t first, size_t end,
                   const Context *context, size_t indent_from) {
    renderer->depth++;
    bool going = within_limits(renderer, template);
    for (size_t i = first; going && i < end;) {
        const Tag *tag = &template->tags.items[i];
        going = render_tag(renderer, template, tag, context, indent_from) &&
                within_limits(renderer, template);
        i = MAX(i + 1, tag->end);
    }
    renderer->depth--;
    return going;
}

bool mustache_render(GString *out, const Template *template, const Node *view,
                     const MustacheOptions *options, Findings *findings) {
    Renderer renderer = {out, options, findings, .indent = arena_string(findings->arena)};
    return template &&
           render(&renderer, template, 0, template->tags.count, &(Context){view, NULL}, 0);
}

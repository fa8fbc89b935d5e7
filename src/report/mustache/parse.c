/* Parses a template into tags. */
#include "report/mustache/parse.h"

#include "base/limits.h"
#include "base/text.h"

#include <string.h>

typedef struct {
    Template *template;
    Findings *findings;
    const char *start, *open, *close;
    size_t sections[LIMIT_NESTING], depth;
} TagParser;

Span mustache_span(const Source *source, const Tag *tag) {
    Span span = source_span_at(source, tag->offset);
    span.width = (uint32_t)tag->length;
    return span;
}

static bool refuse(const TagParser *parser, const Tag *tag, const char *message, const char *help) {
    findings_add(parser->findings, CODE_SYNTAX, mustache_span(parser->template->source, tag), "%s",
                 message);
    findings_help(parser->findings, "%s", help);
    return false;
}

static bool starts_line(const TagParser *parser, const char *at) {
    return at == parser->start || at[-1] == '\n';
}

/* With `before_tag`, a line that starts with the tag gets an empty text to carry its indentation.
 */
static void add_text(const TagParser *parser, const char *at, const char *end, bool before_tag) {
    Arena *arena = parser->findings->arena;
    while (at < end) {
        const char *newline = memchr(at, '\n', (size_t)(end - at)),
                   *stop = newline ? newline + 1 : end;
        *LIST_PUSH(arena, parser->template->tags) =
            (Tag){TAG_TEXT, arena_strndup(arena, at, (size_t)(stop - at)),
                  .starts_line = starts_line(parser, at)};
        at = stop;
    }
    if (before_tag && starts_line(parser, end))
        *LIST_PUSH(arena, parser->template->tags) = (Tag){TAG_TEXT, "", .starts_line = true};
}

/* Widens a tag that is alone on its line to the whole line. `from` is where the last tag ended. */
static bool take_whole_line(const TagParser *parser, const char *from, const char **start,
                            const char **end) {
    const char *before = *start, *after = *end + strspn(*end, " \t");
    while (before > from && (before[-1] == ' ' || before[-1] == '\t'))
        before--;
    after += after[0] == '\r' && after[1] == '\n';
    if (!starts_line(parser, before) || (*after && *after != '\n'))
        return false;
    *start = before;
    *end = after + (*after == '\n');
    return true;
}

static bool set_delimiters(TagParser *parser, const Tag *tag) {
    char *open = arena_strdup(parser->findings->arena, tag->text),
         *gap = open + strcspn(open, " \t\n");
    parser->open = open;
    parser->close = gap + strspn(gap, " \t\n");
    *gap = '\0';
    return (*open && *parser->close) ||
           refuse(parser, tag, "this tag needs two delimiters", "write {{=<% %>=}}");
}

static bool close_section(TagParser *parser, const Tag *tag) {
    Tag *section =
        parser->depth ? &parser->template->tags.items[parser->sections[--parser->depth]] : NULL;
    if (!section || strcmp(section->text, tag->text) != 0)
        return refuse(parser, tag, "this tag does not close the innermost open section",
                      "close sections in the reverse order of opening them");
    section->end = parser->template->tags.count;
    return true;
}

static bool add_tag(TagParser *parser, char sigil, Tag tag) {
    if (sigil == '!')
        return true;
    if (sigil == '=')
        return set_delimiters(parser, &tag);
    if (sigil == '/')
        return close_section(parser, &tag);
    if (sigil == '#' || sigil == '^') {
        if (parser->depth == LIMIT_NESTING)
            return refuse(parser, &tag, "nesting is deeper than the limit of 64",
                          "close some sections");
        parser->sections[parser->depth++] = parser->template->tags.count;
    }
    tag.kind = sigil == '#'   ? TAG_SECTION
               : sigil == '^' ? TAG_INVERTED
               : sigil == '>' ? TAG_PARTIAL
               : sigil        ? TAG_RAW
                              : TAG_ESCAPED;
    *LIST_PUSH(parser->findings->arena, parser->template->tags) = tag;
    return true;
}

/* Reads the text from `at` and the tag at `start`. Returns where they end, or NULL. */
static const char *read_tag(TagParser *parser, const char *at, const char *start) {
    Arena *arena = parser->findings->arena;
    const char *inside = start + strlen(parser->open);
    const char *found = *inside ? strchr("!=/#^>&{", *inside) : NULL;
    char sigil = (char)(found ? *found : '\0');
    inside += sigil != '\0';
    const char *close = arena_concat(arena,
                                     sigil == '{'   ? "}"
                                     : sigil == '=' ? "="
                                                    : "",
                                     parser->close, NULL);
    const char *stop = strstr(inside, close);
    Tag tag = {.offset = (size_t)(start - parser->template->source->text),
               .length = strlen(parser->open)};
    if (!stop) {
        refuse(parser, &tag, "this tag is never closed",
               arena_concat(arena, "end it with ", text_excerpt(arena, close), NULL));
        return NULL;
    }
    const char *end = stop + strlen(close), *line = start;
    tag.text = g_strstrip(arena_strndup(arena, inside, (size_t)(stop - inside)));
    tag.length = (size_t)(end - start);
    bool alone = sigil && sigil != '&' && sigil != '{' && take_whole_line(parser, at, &line, &end);
    tag.indent = alone ? arena_strndup(arena, line, (size_t)(start - line)) : NULL;
    add_text(parser, at, line, !alone);
    return add_tag(parser, sigil, tag) ? end : NULL;
}

const Template *mustache_parse(const Source *source, Findings *findings) {
    if (!findings_require_utf8(findings, source))
        return NULL;
    TagParser parser = {ARENA_NEW(findings->arena, Template, 1), findings,
                        source->text + source_bom_length(source), .open = "{{", .close = "}}"};
    parser.template->source = source;
    const char *at = parser.start;
    for (const char *start = NULL; (start = strstr(at, parser.open));)
        if (!(at = read_tag(&parser, at, start)))
            return NULL;
    add_text(&parser, at, source->text + source->length, false);
    if (parser.depth == 0)
        return parser.template;
    refuse(&parser, &parser.template->tags.items[parser.sections[parser.depth - 1]],
           "this section is never closed", "end it with {{/name}}");
    return NULL;
}

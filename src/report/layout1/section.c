#include "report/layout1/section.h"

#include "base/asset.h"
#include "markdown/escape.h"
#include "report/mustache/mustache.h"

#include <string.h>

const Source *section_template(Arena *arena, const char *name) {
    const char *path = arena_concat(arena, "templates/", name, ".md", NULL),
               *text = asset_text(path);
    return text ? source_new(arena, path, text, strlen(text)) : NULL;
}

static const Source *built_in_partial(Arena *arena, const char *name, const void *unused) {
    (void)unused;
    return section_template(arena, name);
}

/* Every line ends in LF, without white space before it, and the last is not blank. */
static void append_tidy_lines(GString *out, const GString *text) {
    const Source lines = {"", text->str, text->len};
    size_t kept = out->len;
    for (size_t at = 0; at < text->len; at = source_next_line(&lines, at)) {
        size_t end = source_line_end(&lines, at);
        while (end > at && (text->str[end - 1] == ' ' || text->str[end - 1] == '\t'))
            end--;
        g_string_append_c(g_string_append_len(out, text->str + at, (gssize)(end - at)), '\n');
        kept = end > at ? out->len : kept;
    }
    g_string_truncate(out, kept);
}

bool section_render(GString *out, const Source *template, const Node *view, Findings *findings) {
    static const MustacheOptions options = {markdown_append_text, built_in_partial, NULL, true};
    g_autoptr(GString) text = g_string_new(NULL);
    if (!mustache_render(text, template, view, &options, findings))
        return false;
    append_tidy_lines(out, text);
    return true;
}

bool report_section(GString *out, const Judgement *judgement, const Source *template,
                    const char *plot, Findings *findings) {
    Node *view = section_view(findings->arena, judgement, 0);
    node_put_text(findings->arena, view, "plot", plot);
    return section_render(out, template ? template : section_template(findings->arena, "section"),
                          view, findings);
}

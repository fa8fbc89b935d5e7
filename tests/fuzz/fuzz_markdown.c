/* An input is read as a README to splice a section into, and as the prose of that section. */
#include "base/text.h"
#include "markdown/escape.h"
#include "markdown/lint.h"
#include "markdown/marker.h"
#include "markdown/plain.h"
#include "report/check/findings.h"
#include "upkeep/patch.h"

#include <string.h>

static const Outline *outline_of(Arena *arena, const GString *text) {
    return outline_read(arena, source_new(arena, "generated", text->str, text->len));
}

/* The text in each kind of place where a record's words land. */
static GString *section_with(Arena *arena, const char *text) {
    GString *out = g_string_append(arena_string(arena), "| a | b | c |\n|---|---|---|\n| ");
    markdown_append_text(out, text);
    markdown_append_code(g_string_append(out, " | "), text, true);
    markdown_append_inline_prose(g_string_append(out, " | "), text, true);
    markdown_append_block_prose(g_string_append(out, " |\n\n"), text);
    markdown_append_code_block(g_string_append(out, "\n\n# Code\n\n"), text);
    markdown_append_list_item(g_string_append(out, "\n\n# List\n\n"), text);
    return g_string_append(out, "\n\n# End\n");
}

static void require_clean(Arena *arena, const GString *section) {
    Findings findings = {.arena = arena};
    Regions regions;
    const Outline *outline = outline_of(arena, section);
    lint_markdown(outline, &findings);
    if (marker_find_regions(outline, &regions, &findings) && regions.count > 0)
        g_error("prose forged a marker:\n%s", section->str);
    if (findings.count > 0)
        g_error("line %u: %s:\n%s", findings.items[0].span.line, findings.items[0].message,
                section->str);
}

/* NULL when the README's markers are broken. */
static GString *spliced(const Outline *readme, const GString *section, Findings *findings) {
    Regions regions;
    if (!marker_find_regions(readme, &regions, findings))
        return NULL;
    GString *out = arena_string(findings->arena);
    splice_sections(out, readme, regions,
                    &(Splice){.id = "a", .text = section->str, .older_text = "x\n"}, 1);
    return out;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    char *text = memcpy(arena_alloc(arena, size + 1, 1), data, size);
    const Source *source = source_new(arena, "README.md", text, size);
    if (!findings_require_utf8(&findings, source))
        return 0;
    const Outline *readme = outline_read(arena, source);
    lint_markdown(readme, &findings);
    for (size_t i = 0; i < readme->block_count; i++)
        markdown_plain_lines(arena, readme, readme->blocks[i].first, readme->blocks[i].last);
    text_without_commands(arena, text, markdown_without_code(arena, text));

    const GString *section = section_with(arena, text);
    require_clean(arena, section);
    const GString *once = spliced(readme, section, &findings);
    report_findings_text(arena_string(arena), &findings, false);
    if (!once)
        return 0;
    const GString *twice = spliced(outline_of(arena, once), section, &findings);
    if (!twice || !g_string_equal(once, twice))
        g_error("a second run changed the README:\n%s", once->str);
    patch_append(arena_string(arena), source, source_new(arena, "new", once->str, once->len),
                 false);
    return 0;
}

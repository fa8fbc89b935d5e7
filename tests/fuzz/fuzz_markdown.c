/* An input is read as a README to splice a section into, and as the prose of that section. */
#include "base/text.h"
#include "history/history.h"
#include "markdown/markdown.h"
#include "report/check/findings.h"

/* The text in each kind of place where a record's words land. */
static GString *section_with(Arena *arena, const char *text) {
    GString *out = g_string_append(arena_string(arena), "| a |\n|---|\n| ");
    markdown_append_text(out, text);
    markdown_append_code_span(g_string_append(out, " |\n\n("), text);
    markdown_append_line_prose(g_string_append(out, ") ("), text);
    markdown_append_block_prose(g_string_append(out, ")\n\n"), text);
    markdown_append_code_block(g_string_append(out, "\n\n# Code\n\n"), text);
    markdown_append_list_item(g_string_append(out, "\n\n# List\n\n"), text);
    return g_string_append(out, "\n\n# End\n");
}

static void require_clean(Arena *arena, const GString *section) {
    Findings findings = {.arena = arena};
    Regions regions;
    const Outline *outline = outline_of(arena, section->str);
    markdown_lint(outline->source, &findings);
    if (regions_read(outline, &regions, &findings) && regions.count > 0)
        g_error("prose forged a marker:\n%s", section->str);
    if (findings.count > 0)
        g_error("line %u: %s:\n%s", findings.items[0].span.line, findings.items[0].message,
                section->str);
}

/* NULL when the README's markers are broken. */
static const Source *spliced(const Outline *readme, const GString *section, Findings *findings) {
    Regions regions;
    if (!regions_read(readme, &regions, findings))
        return NULL;
    Splice splice = {"a", section->str, .origin = "a.yaml"};
    splice_compare(&splice, readme, regions, false);
    return splices_apply(findings->arena, readme, (Splices){&splice, 1});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    char *text = memcpy(arena_alloc(arena, size + 1, 1), data, size);
    const Source *source = source_new(arena, "README.md", text, size);
    if (!findings_require_utf8(&findings, source))
        return 0;
    const Outline *readme = outline_read(arena, source);
    markdown_lint(source, &findings);
    EACH (block, readme->blocks)
        markdown_plain_lines(arena, readme, block->first, block->last);
    html_covering(arena, readme, readme->line_count);
    text_without_commands(arena, text, markdown_without_code(arena, text));

    const GString *section = section_with(arena, text);
    require_clean(arena, section);
    const Source *once = spliced(readme, section, &findings);
    report_findings_text(arena_string(arena), &findings, false);
    if (!once)
        return 0;
    const Outline *written = outline_read(arena, once);
    Regions regions;
    if (!regions_read(written, &regions, &findings) ||
        !region_is_intact(written, regions_find(regions, "a")))
        g_error("a section that was just written does not match its checksum:\n%s", once->text);
    const Source *twice = spliced(written, section, &findings);
    if (!twice || strcmp(once->text, twice->text) != 0)
        g_error("a second run changed the README:\n%s", once->text);
    history_patch(arena, source, once, false);
    return 0;
}

#include "markdown/splice.h"

#include <string.h>

/* The break that ends this line or, for a last line without one, the line before. */
static const char *line_break(const Outline *outline, size_t line) {
    const char *text = outline->source->text;
    const char *end = text + outline->lines[line].end;
    if (!*end && line > 0)
        end = text + outline->lines[line - 1].end;
    return end[0] != '\r' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
}

static void append_body(GString *out, const char *text, const char *ending) {
    g_string_append(out, ending);
    for (const char *end = NULL; (end = strchr(text, '\n')); text = end + 1)
        g_string_append(g_string_append_len(out, text, end - text), ending);
    g_string_append(out, ending);
}

/* The line, from 1, where the region is not the body, whatever its line ends; 0 if nowhere. */
static size_t first_change(const Outline *outline, const Region *region, const char *body) {
    for (size_t i = region->begin + 1; i < region->end; i++) {
        const Line *line = &outline->lines[i];
        size_t length = strcspn(body, "\n");
        if (!*body || length != line->end - line->start ||
            memcmp(body, outline->source->text + line->start, length) != 0)
            return i + 1;
        body += length + 1;
    }
    return *body ? region->end + 1 : 0;
}

static void append_region(GString *out, const Splice *section, const char *ending) {
    marker_append(out, "begin", section->id);
    append_body(g_string_append(out, ending), section->text, ending);
    marker_append(out, "end", section->id);
    g_string_append(out, ending);
}

void splice_sections(GString *out, const Outline *outline, Regions regions, Splice *sections,
                     size_t count) {
    const Source *source = outline->source;
    g_autoptr(GHashTable) absent = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++)
        g_hash_table_insert(absent, (char *)sections[i].id, &sections[i]);
    size_t copied = 0;
    EACH (region, regions) {
        Splice *section = g_hash_table_lookup(absent, region->id);
        if (!section)
            continue;
        g_hash_table_remove(absent, region->id);
        g_autoptr(GString) body = g_string_new(NULL);
        append_body(body, section->text, "\n");
        section->first_change = first_change(outline, region, body->str);
        if (!section->first_change)
            continue;
        g_string_append_len(out, source->text + copied,
                            (gssize)(outline->lines[region->begin + 1].start - copied));
        append_body(out, section->text, line_break(outline, region->begin));
        copied = outline->lines[region->end].start;
    }
    g_string_append(out, source->text + copied);

    const Line *last = outline->line_count ? &outline->lines[outline->line_count - 1] : NULL;
    const char *ending = last ? line_break(outline, outline->line_count - 1) : "\n";
    int breaks_needed = !last ? 0 : (last->end == source->length) + (last->end > last->start);
    for (size_t i = 0; i < count; i++) {
        if (!g_hash_table_contains(absent, sections[i].id))
            continue;
        for (; breaks_needed > 0; breaks_needed--)
            g_string_append(out, ending);
        append_region(out, &sections[i], ending);
        breaks_needed = 1;
        sections[i].was_absent = true;
        sections[i].first_change = MAX(outline->line_count, 1);
    }
}

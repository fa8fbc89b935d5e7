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

static void replace_region(GString *out, const Outline *outline, const Region *region,
                           Splice *section) {
    size_t start = outline->lines[region->begin + 1].start, end = outline->lines[region->end].start;
    const char *old = outline->source->text + start;
    size_t at = out->len, same = 0;
    append_body(out, section->text, line_break(outline, region->begin));
    while (same < MIN(end - start, out->len - at) && old[same] == out->str[at + same])
        same++;
    if (same < MAX(end - start, out->len - at))
        section->first_change = outline_line_at(outline, start + same) + 1;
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
        g_string_append_len(out, source->text + copied,
                            (gssize)(outline->lines[region->begin + 1].start - copied));
        replace_region(out, outline, region, section);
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

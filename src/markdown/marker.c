#include "markdown/marker.h"

#include "base/text.h"
#include "markdown/code.h"
#include "markdown/lint.h"

#include <string.h>

static const char OPENER[] = "<!--", CLOSER[] = "-->", PREFIX[] = "studygate:";

typedef struct {
    const char *id;
    bool begins;
    size_t line;
} Marker;

typedef struct {
    const Outline *outline;
    Findings *findings;
    Marker *markers;
    size_t count;
} Search;

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t");
}

bool marker_starts(const char *text) {
    if (!g_str_has_prefix(text, OPENER))
        return false;
    text = skip_spaces(text + strlen(OPENER));
    if (g_ascii_strncasecmp(text, PREFIX, strlen(PREFIX)) != 0)
        return false;
    text = skip_spaces(text + strlen(PREFIX));
    return g_ascii_strncasecmp(text, "begin", 5) == 0 || g_ascii_strncasecmp(text, "end", 3) == 0;
}

void marker_append(GString *out, const char *word, const char *id) {
    g_string_append_printf(out, "%s %s%s %s %s", OPENER, PREFIX, word, id, CLOSER);
}

/* The line starts as a marker does. False if the rest is not one. */
static bool parse(Arena *arena, Slice line, Marker *marker) {
    const char *word = skip_spaces(strchr(line.start, ':') + 1);
    marker->begins = g_ascii_tolower(*word) == 'b';
    const char *gap = word + strlen(marker->begins ? "begin" : "end");
    const char *closer = slice_find(line, CLOSER);
    if (!closer || closer + strlen(CLOSER) != line.end || skip_spaces(gap) == gap)
        return false;
    Slice id = slice_trim((Slice){gap, closer});
    marker->id = arena_strndup(arena, id.start, slice_length(id));
    return *marker->id && !strpbrk(marker->id, " \t");
}

static void read_marker(Search *search, const char *at) {
    const Outline *outline = search->outline;
    Findings *findings = search->findings;
    size_t offset = (size_t)(at - outline->source->text);
    Marker marker = {.line = outline_line_at(outline, offset)};
    const Block *block = outline->lines[marker.line].block;
    Slice line = slice_trim(outline_content(outline, marker.line));
    bool placed = block->kind == BLOCK_HTML && !block->nested && at == line.start;
    if (placed && parse(findings->arena, line, &marker)) {
        *ARENA_PUSH(findings->arena, search->markers, search->count) = marker;
        return;
    }
    findings_add(findings, CODE_BAD_MARKER, outline_span(outline, marker.line, offset),
                 placed ? "this marker is malformed"
                        : "this marker is inside a line of text, a list item or a quote");
    findings_help(findings, "a marker is <!-- studygate:begin ID --> or <!-- studygate:end ID -->, "
                            "alone on its line; put an example of one in backticks");
}

/* Looks at the first marker of each line. `blanked` is the document without its code. */
static void search_block(Search *search, const Block *block, const char *blanked) {
    const Source *source = search->outline->source;
    Slice text = block_text(search->outline, block);
    if (block->kind == BLOCK_HTML && g_ascii_strncasecmp(text.start, "<pre", 4) == 0)
        return;
    Slice rest = {blanked + (text.start - source->text), blanked + (text.end - source->text)};
    for (const char *at; (at = slice_find(rest, OPENER));) {
        size_t offset = (size_t)(at - blanked);
        rest.start = at + 1;
        if (marker_starts(source->text + offset) && (offset == 0 || at[-1] != '\\')) {
            read_marker(search, source->text + offset);
            rest.start = blanked + source_line_end(source, offset);
        }
    }
}

static Span marker_span(const Search *search, const Marker *marker) {
    return outline_span(search->outline, marker->line,
                        search->outline->lines[marker->line].content);
}

static void report_lone(const Search *search, const Marker *marker) {
    const char *id = text_excerpt(search->findings->arena, marker->id);
    findings_add(search->findings, CODE_BAD_MARKER, marker_span(search, marker),
                 marker->begins ? "section \"%s\" begins here and never ends"
                                : "section \"%s\" ends here and has not begun",
                 id);
    findings_help(search->findings, "put <!-- studygate:%s %s --> %s it, or delete this marker",
                  marker->begins ? "end" : "begin", id, marker->begins ? "after" : "before");
}

static void report_pair(const Search *search, const Marker *marker, const Marker *earlier,
                        const char *relation, const char *help) {
    Arena *arena = search->findings->arena;
    findings_add(search->findings, CODE_BAD_MARKER, marker_span(search, marker),
                 "section \"%s\" %s %s section \"%s\", which begins on line %zu",
                 text_excerpt(arena, marker->id), marker->begins ? "begins" : "ends", relation,
                 text_excerpt(arena, earlier->id), earlier->line + 1);
    findings_help(search->findings, "%s", help);
}

/* Stops at the first fault, since what the later markers mean depends on its cure. */
static void pair_markers(const Search *search, Regions *regions) {
    g_autoptr(GHashTable) begun = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < search->count; i += 2) {
        const Marker *begin = &search->markers[i], *end = begin + 1;
        const Marker *twin = g_hash_table_lookup(begun, begin->id);
        if (begin->begins && twin) {
            report_pair(search, begin, twin, "again after",
                        "delete one of the two, or give its record another id");
            return;
        }
        if (!begin->begins || i + 1 == search->count) {
            report_lone(search, begin);
            return;
        }
        if (end->begins || strcmp(begin->id, end->id) != 0) {
            report_pair(search, end, begin, "inside",
                        "end each section, with its own id, before the next begins");
            return;
        }
        g_hash_table_insert(begun, (char *)begin->id, (Marker *)begin);
        *ARENA_PUSH(search->findings->arena, regions->items, regions->count) =
            (Region){begin->id, begin->line, end->line};
    }
}

bool marker_find_regions(const Outline *outline, Regions *regions, Findings *findings) {
    *regions = (Regions){0};
    size_t earlier = findings->count;
    Search search = {.outline = outline, .findings = findings};
    const char *blanked = code_blanked(findings->arena, outline);
    for (size_t i = 0; i < outline->block_count; i++) {
        const Block *block = &outline->blocks[i];
        if (block->unclosed && block->last + 1 == outline->line_count)
            lint_unclosed(outline, block, LEVEL_INVALID, findings);
        else
            search_block(&search, block, blanked);
    }
    if (findings->count == earlier)
        pair_markers(&search, regions);
    return findings->count == earlier;
}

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

/* The first line, from 1, where the region differs from what append_body writes, or 0. Line ends do
 * not count. */
static size_t first_change(const Outline *outline, const Region *region, const char *text) {
    g_autofree char *whole = g_strconcat("\n", text, "\n", NULL);
    const char *body = whole;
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

/* Without what formatters choose: white space, escapes, the length of a table's dashes, and
 * whether bullets and emphasis are written with -, * or _. */
static char *without_style(Slice text) {
    GString *out = g_string_new(NULL);
    for (const char *at = text.start; at < text.end; at++) {
        bool is_minus = *at == '-' && g_ascii_isdigit(at[1]);
        if (is_minus || !strchr(" \t\r\n\\-*_", *at))
            g_string_append_c(out, *at);
    }
    return g_string_free(out, FALSE);
}

static bool is_restyled(const Outline *outline, const Region *region, const char *text) {
    const char *old = outline->source->text;
    g_autofree char *wanted = without_style((Slice){text, strchr(text, '\0')});
    g_autofree char *found = without_style(
        (Slice){old + outline->lines[region->begin].end, old + outline->lines[region->end].start});
    return strcmp(wanted, found) == 0;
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
        section->first_change = first_change(outline, region, section->text);
        if (!section->first_change)
            continue;
        section->only_restyled = is_restyled(outline, region, section->text);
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

/* Finds the markers of a document, and pairs them. */
#include "markdown/private.h"

static const char OPENER[] = "<!--", CLOSER[] = "-->", PREFIX[] = "studygate:";

typedef struct {
    const char *id;
    bool begins;
    size_t line;
} Marker;

typedef struct {
    const Outline *outline;
    Findings *findings;
    LIST_OF(Marker) markers;
} MarkerSearch;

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

/* The line starts as a marker does. False if the rest is not one. */
static bool parse(Arena *arena, Slice line, Marker *marker) {
    const char *word = skip_spaces(strchr(line.start, ':') + 1);
    marker->begins = g_ascii_tolower(*word) == 'b';
    const char *gap = word + strlen(marker->begins ? "begin" : "end");
    const char *closer = slice_find(line, CLOSER);
    if (!closer || closer + strlen(CLOSER) != line.end || skip_spaces(gap) == gap)
        return false;
    marker->id = slice_copy(arena, slice_trim((Slice){gap, closer}));
    return *marker->id && !strpbrk(marker->id, " \t");
}

static void read_marker(MarkerSearch *search, const char *at) {
    const Outline *outline = search->outline;
    Findings *findings = search->findings;
    Marker marker = {.line = outline_line_at(outline, at)};
    const Block *block = outline->lines[marker.line].block;
    Slice line = slice_trim(outline_content(outline, marker.line));
    bool placed = block->kind == BLOCK_HTML && !block->nested && at == line.start;
    if (placed && parse(findings->arena, line, &marker)) {
        *LIST_PUSH(findings->arena, search->markers) = marker;
        return;
    }
    findings_add(findings, CODE_BAD_MARKER, outline_span(outline, at),
                 placed ? "this marker is malformed"
                        : "this marker is inside a line of text, a list item or a quote");
    findings_help(findings, "a marker is <!-- studygate:begin ID --> or <!-- studygate:end ID -->, "
                            "alone on its line; put an example of one in backticks");
}

/* Looks at the first marker of each line. `blanked` is the document without its code. */
static void search_block(MarkerSearch *search, const Block *block, const Outline *blanked) {
    const Source *source = search->outline->source;
    Slice rest = block_text(blanked, block);
    if (block->kind == BLOCK_HTML && g_ascii_strncasecmp(rest.start, "<pre", 4) == 0)
        return;
    for (const char *at; (at = slice_find(rest, OPENER));) {
        size_t offset = (size_t)(at - blanked->source->text);
        rest.start = at + 1;
        if (marker_starts(source->text + offset) && (offset == 0 || at[-1] != '\\')) {
            read_marker(search, source->text + offset);
            rest.start = at + strcspn(at, "\r\n");
        }
    }
}

static Span marker_span(const MarkerSearch *search, const Marker *marker) {
    return outline_span(search->outline, outline_content(search->outline, marker->line).start);
}

static void report_lone(const MarkerSearch *search, const Marker *marker) {
    const char *id = text_excerpt(search->findings->arena, marker->id);
    findings_add(search->findings, CODE_BAD_MARKER, marker_span(search, marker),
                 marker->begins ? "section \"%s\" begins here and never ends"
                                : "section \"%s\" ends here and has not begun",
                 id);
    findings_help(search->findings, "put <!-- studygate:%s %s --> %s it, or delete this marker",
                  marker->begins ? "end" : "begin", id, marker->begins ? "after" : "before");
}

static void report_pair(const MarkerSearch *search, const Marker *marker, const Marker *earlier,
                        const char *relation, const char *help) {
    Arena *arena = search->findings->arena;
    findings_add(search->findings, CODE_BAD_MARKER, marker_span(search, marker),
                 "section \"%s\" %s %s section \"%s\", which begins on line %zu",
                 text_excerpt(arena, marker->id), marker->begins ? "begins" : "ends", relation,
                 text_excerpt(arena, earlier->id), earlier->line + 1);
    findings_help(search->findings, "%s", help);
}

/* Stops at the first fault, since what the later markers mean depends on its cure. */
static void pair_markers(const MarkerSearch *search, Regions *regions) {
    g_autoptr(GHashTable) begun = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < search->markers.count; i += 2) {
        const Marker *begin = &search->markers.items[i], *end = begin + 1;
        const Marker *twin = g_hash_table_lookup(begun, begin->id);
        if (begin->begins && twin) {
            report_pair(search, begin, twin, "again after",
                        "delete one of the two, or give its record another id");
            return;
        }
        if (!begin->begins || i + 1 == search->markers.count) {
            report_lone(search, begin);
            return;
        }
        if (end->begins || strcmp(begin->id, end->id) != 0) {
            report_pair(search, end, begin, "inside",
                        "end each section, with its own id, before the next begins");
            return;
        }
        g_hash_table_insert(begun, (char *)begin->id, (Marker *)begin);
        *LIST_PUSH(search->findings->arena, *regions) = (Region){begin->id, begin->line, end->line};
    }
}

bool regions_read(const Outline *outline, Regions *regions, Findings *findings) {
    *regions = (Regions){0};
    size_t earlier = findings->count;
    MarkerSearch search = {.outline = outline, .findings = findings};
    Outline blanked = code_blanked(findings->arena, outline);
    EACH (block, outline->blocks)
        if (block->unclosed && block->last + 1 == outline->line_count) {
            lint_unclosed(outline, block, findings);
            findings->items[findings->count - 1].level = LEVEL_INVALID;
        } else {
            search_block(&search, block, &blanked);
        }
    if (findings->count == earlier)
        pair_markers(&search, regions);
    return findings->count == earlier;
}

const Region *regions_find(Regions regions, const char *id) {
    EACH (region, regions)
        if (strcmp(region->id, id) == 0)
            return region;
    return NULL;
}

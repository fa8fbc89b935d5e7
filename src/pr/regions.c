#include "pr/regions.h"

#include "markdown/code.h"
#include "markdown/marker.h"

#include <string.h>

/* Left open, these fold, hide or strike out the text below. Others, as in "vector<int>", do not. */
static const char *const covering[] = {"audio",    "del",    "details", "div",      "math",
                                       "noscript", "object", "rp",      "rt",       "s",
                                       "section",  "select", "span",    "strike",   "sub",
                                       "summary",  "sup",    "svg",     "template", "video"};

typedef struct {
    size_t depth[G_N_ELEMENTS(covering)];
} OpenElements;

static void count_tag(OpenElements *open, const char *tag) {
    bool closes = tag[1] == '/';
    const char *name = tag + 1 + closes;
    for (size_t i = 0; i < G_N_ELEMENTS(covering); i++) {
        size_t length = strlen(covering[i]);
        if (g_ascii_strncasecmp(name, covering[i], length) != 0 ||
            !strchr("> \t\r\n/", name[length]))
            continue;
        if (!closes)
            open->depth[i]++;
        else if (open->depth[i] > 0)
            open->depth[i]--;
    }
}

/* The ">" of the tag that starts the text, or NULL. A quoted value may hold one. */
static const char *tag_end(Slice text) {
    bool after_equals = false;
    for (const char *at = text.start; at < text.end; at++) {
        if (*at == '>')
            return at;
        if (after_equals && (*at == '"' || *at == '\'') &&
            !(at = memchr(at + 1, *at, (size_t)(text.end - at - 1))))
            return NULL;
        after_equals = *at == '=' || (after_equals && g_ascii_isspace(*at));
    }
    return NULL;
}

/* False when a tag of raw HTML never ends. In other blocks such a "<" is only text. */
static bool scan_block(OpenElements *open, Slice text, bool is_raw) {
    bool comments_end = true;
    for (const char *at; (at = slice_find(text, "<"));) {
        Slice tag = {at, text.end};
        const char *end = at;
        if (!is_raw && at > text.start && at[-1] == '\\') {
            /* An escaped "<" is text. */
        } else if (g_str_has_prefix(at, "<!--")) {
            end = comments_end ? slice_find(tag, "-->") : NULL;
            comments_end = end;
        } else if (g_ascii_isalpha(at[1]) || at[1] == '/') {
            count_tag(open, at);
            end = is_raw ? tag_end(tag) : at;
        }
        if (!end && is_raw)
            return false;
        text.start = (end ? end : at) + 1;
    }
    return true;
}

/* The HTML that is still open where that line starts, such as "<details>"; NULL if none is. */
static const char *open_html_at(Arena *arena, const Outline *outline, size_t line) {
    const char *blanked = code_blanked(arena, outline);
    OpenElements open = {0};
    for (size_t i = 0; i < outline->block_count && outline->blocks[i].first < line; i++) {
        const Block *block = &outline->blocks[i];
        Slice text = {blanked + outline->lines[block->first].start,
                      blanked + outline->lines[MIN(block->last, line - 1)].end};
        if (!scan_block(&open, text, block->kind == BLOCK_HTML))
            return arena_printf(arena, "the unfinished HTML of line %u", block->first + 1);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(covering); i++)
        if (open.depth[i] > 0)
            return arena_printf(arena, "<%s>", covering[i]);
    return NULL;
}

/* Editors strip spaces at a line's end, and a backslash may have been put in for a CI log. */
static const char *comparable(Arena *arena, Slice line) {
    char *text = g_strchomp(arena_strndup(arena, line.start, slice_length(line)));
    return text_without_commands(arena, text, text);
}

/* The first line, from 1, where the region is not `text` between two blank lines; else 0. */
static size_t first_difference(const Outline *body, const Region *region, const char *text) {
    g_autoptr(Arena) arena = arena_new();
    const char *wanted = arena_concat(arena, "\n", text, "\n", NULL), *source = body->source->text;
    for (size_t i = region->begin + 1; i < region->end; i++) {
        Slice line = {wanted, strchr(wanted, '\n')};
        Slice found = {source + body->lines[i].start, source + body->lines[i].end};
        if (!line.end || strcmp(comparable(arena, line), comparable(arena, found)) != 0)
            return i + 1;
        wanted = line.end + 1;
    }
    return *wanted ? region->end + 1 : 0;
}

typedef struct {
    const Region *of[REGION_KINDS];
    const char *missing; /* the id of the first that is absent, or NULL */
} StudyRegions;

/* False if one is missing. */
static bool find_regions(StudyRegions *found, const PrStudy *study, Regions regions) {
    *found = (StudyRegions){0};
    for (RegionKind kind = 0; kind < REGION_KINDS; kind++) {
        const char *id = region_id(study, kind);
        EACH (region, regions)
            if (strcmp(region->id, id) == 0)
                found->of[kind] = region;
        if (!found->of[kind]) {
            found->missing = id;
            return false;
        }
    }
    return true;
}

static size_t compare_pieces(const Outline *body, const StudyRegions *found, const Pieces *pieces) {
    size_t line = 0;
    for (RegionKind kind = 0; kind < REGION_KINDS && !line; kind++)
        line = first_difference(body, found->of[kind], region_text(pieces, kind));
    return line;
}

/* As first_difference, for the regions: whole, or shortened by any of the steps. */
static size_t first_stale_line(const Outline *body, const StudyRegions *found,
                               const PrStudy *study) {
    Pieces pieces = pieces_render(study);
    size_t line = compare_pieces(body, found, &pieces);
    while (line && pieces_shorten(&pieces) && strstr(body->source->text, pieces.notice)) {
        size_t shortened = compare_pieces(body, found, &pieces);
        line = shortened ? MAX(line, shortened) : 0;
    }
    return line;
}

/* What is wrong with the study's regions, or NULL. */
static const char *find_fault(Arena *arena, const Outline *body, const PrStudy *study) {
    Findings findings = {.arena = arena};
    Regions regions;
    if (!marker_find_regions(body, &regions, &findings))
        return arena_printf(arena, "line %u: %s", findings.items[0].span.line,
                            findings.items[0].message);
    StudyRegions found;
    if (!find_regions(&found, study, regions))
        return arena_printf(arena, "the block marked \"%s\" is missing", found.missing);
    for (RegionKind kind = 0; kind < REGION_KINDS; kind++) {
        const char *cover = open_html_at(arena, body, found.of[kind]->begin);
        if (cover)
            return arena_printf(arena, "line %zu is inside %s", found.of[kind]->begin + 1, cover);
    }
    size_t line = first_stale_line(body, &found, study);
    return line ? arena_printf(arena, "line %zu differs", line) : NULL;
}

void pr_check_regions(Words *errors, const Outline *body, const PrStudy *study, const char *path) {
    g_autoptr(Arena) arena = arena_new();
    const char *fault = find_fault(arena, body, study);
    if (fault)
        words_add(errors,
                  arena_printf(errors->arena,
                               "The description does not show the current results of %s (%s); "
                               "write them again with studygate pr body",
                               path, fault));
}

static const char *splice_pieces(Arena *arena, const Outline *body, Regions regions,
                                 PiecesList stale) {
    LIST_OF(Splice) splices = {0};
    EACH (pieces, stale)
        for (RegionKind kind = 0; kind < REGION_KINDS; kind++)
            *LIST_PUSH(arena, splices) =
                (Splice){.id = region_id(pieces->study, kind), .text = region_text(pieces, kind)};
    GString *out = arena_string(arena);
    splice_sections(out, body, regions, splices.items, splices.count);
    return out->str;
}

const char *pr_update_regions(const Outline *body, PrStudies studies, Findings *findings) {
    Regions regions;
    if (!marker_find_regions(body, &regions, findings))
        return NULL;
    PiecesList stale = {0};
    EACH (study, studies) {
        StudyRegions found;
        if (!find_regions(&found, study, regions)) {
            findings_add(findings, CODE_BAD_MARKER, (Span){.source = body->source},
                         "the description has no block marked \"%s\"", found.missing);
            findings_help(findings,
                          "where it belongs, add the lines <!-- studygate:begin %s --> and <!-- "
                          "studygate:end %s -->",
                          found.missing, found.missing);
            return NULL;
        }
        if (first_stale_line(body, &found, study))
            *LIST_PUSH(findings->arena, stale) = pieces_render(study);
    }
    do {
        const char *text = splice_pieces(findings->arena, body, regions, stale);
        if (stale.count == 0 || pr_fits(text, stale))
            return text;
    } while (pieces_shorten_longest(stale));
    findings_add(findings, CODE_LIMIT, (Span){.source = body->source},
                 "the rest of the description leaves the results no room within GitHub's limit of "
                 "65,536 characters");
    return NULL;
}

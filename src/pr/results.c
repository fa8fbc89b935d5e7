#include "pr/results.h"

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

static Slice line_text(const Outline *outline, size_t index) {
    const char *text = outline->source->text;
    Slice line = {text + outline->lines[index].start, text + outline->lines[index].end};
    /* Editors strip spaces at a line's end. */
    Slice trimmed = slice_trim(line);
    return trimmed.start == trimmed.end ? trimmed : (Slice){line.start, trimmed.end};
}

static bool is_same_line(Slice a, Slice b) {
    return slice_length(a) == slice_length(b) && memcmp(a.start, b.start, slice_length(a)) == 0;
}

static const Region *region_named(Regions regions, const char *id) {
    EACH (region, regions)
        if (strcmp(region->id, id) == 0)
            return region;
    return NULL;
}

/* What is wrong with the body's copy of one region, or NULL. */
static const char *compare_region(Arena *arena, const Outline *body, const Region *found,
                                  const Outline *expected, const Region *wanted) {
    if (!found)
        return arena_printf(arena, "the block marked \"%s\" is missing", wanted->id);
    const char *cover = open_html_at(arena, body, found->begin);
    if (cover)
        return arena_printf(arena, "line %zu is inside %s", found->begin + 1, cover);
    for (size_t i = found->begin + 1, j = wanted->begin + 1; i < found->end || j < wanted->end;
         i++, j++)
        if (i == found->end || j == wanted->end ||
            !is_same_line(line_text(body, i), line_text(expected, j)))
            return arena_printf(arena, "line %zu differs", i + 1);
    return NULL;
}

static const char *find_fault(Arena *arena, const Outline *body, const Outline *expected) {
    Findings findings = {.arena = arena};
    Regions found, wanted;
    if (!marker_find_regions(body, &found, &findings) ||
        !marker_find_regions(expected, &wanted, &findings))
        return arena_printf(arena, "line %u: %s", findings.items[0].span.line,
                            findings.items[0].message);
    EACH (region, wanted) {
        const char *fault =
            compare_region(arena, body, region_named(found, region->id), expected, region);
        if (fault)
            return fault;
    }
    return NULL;
}

void pr_check_results(Words *errors, const Outline *body, const char *expected, const char *path) {
    g_autoptr(Arena) arena = arena_new();
    const char *fault = find_fault(
        arena, body, outline_read(arena, source_new(arena, path, expected, strlen(expected))));
    if (fault)
        words_add(errors,
                  arena_printf(errors->arena,
                               "The description does not show the current results of %s (%s); "
                               "write them again with studygate pr body",
                               path, fault));
}

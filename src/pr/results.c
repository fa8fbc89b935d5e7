#include "pr/results.h"

#include "markdown/marker.h"
#include "pr/cover.h"

#include <string.h>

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
    const char *cover = pr_cover_at(arena, body, found->begin);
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

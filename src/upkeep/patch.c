#include "upkeep/patch.h"

#include "base/text.h"

#include <string.h>

/* Each level matches the lines that occur once on both sides, and looks again between them. */
enum { CONTEXT = 3, MOST_LEVELS = 6 };

typedef struct {
    const char *text; /* with its line break */
    bool kept;        /* it is on the other side too */
} DiffLine;

typedef struct {
    DiffLine *items;
    size_t count;
} Lines;

/* A line of the old side, and where it occurs. */
typedef struct Anchor Anchor;
struct Anchor {
    size_t old_count, new_count, old_at, new_at;
    const Anchor *previous; /* in the longest run that keeps its order on both sides */
};

static Lines split_lines(Arena *arena, const Source *source) {
    Lines lines = {0};
    for (const char *at = source->text, *end = NULL; *at; at = end) {
        end = strchrnul(at, '\n');
        end += *end == '\n';
        *LIST_PUSH(arena, lines) = (DiffLine){arena_strndup(arena, at, (size_t)(end - at)), false};
    }
    return lines;
}

static bool match(DiffLine *a, DiffLine *b) {
    return strcmp(a->text, b->text) == 0 && (a->kept = b->kept = true);
}

/* The last of the longest ordered run of lines that are unique on both sides, or NULL. */
static const Anchor *find_anchors(Arena *arena, Lines old, Lines new) {
    g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
    Anchor *anchors = ARENA_NEW(arena, Anchor, old.count);
    for (size_t i = 0; i < old.count; i++) {
        Anchor *anchor = g_hash_table_lookup(by_text, old.items[i].text);
        if (!anchor)
            g_hash_table_insert(by_text, (char *)old.items[i].text, anchor = &anchors[i]);
        anchor->old_count++;
        anchor->old_at = i;
    }
    for (size_t i = 0; i < new.count; i++) {
        Anchor *anchor = g_hash_table_lookup(by_text, new.items[i].text);
        if (anchor) {
            anchor->new_count++;
            anchor->new_at = i;
        }
    }
    const Anchor **ends = ARENA_NEW(arena, const Anchor *, old.count);
    size_t longest = 0;
    for (Anchor *anchor = anchors; anchor < anchors + old.count; anchor++) {
        if (anchor->old_count != 1 || anchor->new_count != 1)
            continue;
        size_t low = 0;
        for (size_t high = longest; low < high;) {
            size_t middle = low + (high - low) / 2;
            if (ends[middle]->new_at < anchor->new_at)
                low = middle + 1;
            else
                high = middle;
        }
        anchor->previous = low ? ends[low - 1] : NULL;
        ends[low] = anchor;
        longest = MAX(longest, low + 1);
    }
    return longest ? ends[longest - 1] : NULL;
}

static Lines lines_from(Lines lines, size_t first) {
    return (Lines){lines.items + first, lines.count - first};
}

static void mark_common(Arena *arena, Lines old, Lines new, int level) {
    while (old.count && new.count && match(old.items, new.items)) {
        old = lines_from(old, 1);
        new = lines_from(new, 1);
    }
    while (old.count && new.count && match(&old.items[old.count - 1], &new.items[new.count - 1])) {
        old.count--;
        new.count--;
    }
    const Anchor *anchor =
        old.count && new.count &&level < MOST_LEVELS ? find_anchors(arena, old, new) : NULL;
    if (!anchor)
        return;
    for (; anchor; anchor = anchor->previous) {
        mark_common(arena, lines_from(old, anchor->old_at), lines_from(new, anchor->new_at),
                    level + 1);
        old.count = anchor->old_at;
        new.count = anchor->new_at;
    }
    mark_common(arena, old, new, level + 1);
}

typedef struct {
    char sign;
    const char *text;
    size_t old_before, new_before; /* how many lines each side has above it */
} Step;

/* Tabs and a line's own CRLF stay, so that the diff still applies. */
static void append_step(GString *out, const Step *step) {
    size_t length = strcspn(step->text, "\n");
    bool has_break = step->text[length] == '\n';
    length -= has_break && length > 0 && step->text[length - 1] == '\r';
    g_autofree char *line = g_strndup(step->text, length);
    g_string_append_c(out, step->sign);
    for (char *rest = line, *piece = NULL; (piece = strsep(&rest, "\t"));) {
        text_append_safe(out, piece);
        g_string_append(out, rest ? "\t" : "");
    }
    g_string_append(out, has_break ? step->text + length : "\n\\ No newline at end of file\n");
}

/* `end` is a step too: the one after the hunk. */
static void append_hunk(GString *out, const Step *first, const Step *end) {
    size_t old = end->old_before - first->old_before, new = end->new_before - first->new_before;
    g_string_append_printf(out, "@@ -%zu,%zu +%zu,%zu @@\n", first->old_before + (old > 0), old,
                           first->new_before + (new > 0), new);
    for (; first < end; first++)
        append_step(out, first);
}

/* Returns their number; one more step marks the end. */
static size_t list_steps(Step *steps, Lines old, Lines new) {
    size_t count = 0, i = 0, j = 0;
    for (; i < old.count || j < new.count; count++) {
        if (i < old.count && !old.items[i].kept)
            steps[count] = (Step){'-', old.items[i].text, i, j};
        else if (j < new.count)
            steps[count] = (Step){new.items[j].kept ? ' ' : '+', new.items[j].text, i, j};
        i += steps[count].sign != '+';
        j += steps[count].sign != '-';
    }
    steps[count] = (Step){' ', "", i, j};
    return count;
}

void report_diff(GString *out, const Source *old, const Source *new, bool is_new) {
    if (strcmp(old->text, new->text) == 0)
        return;
    g_autoptr(Arena) arena = arena_new();
    Lines old_lines = split_lines(arena, old), new_lines = split_lines(arena, new);
    mark_common(arena, old_lines, new_lines, 0);
    Step *steps = ARENA_NEW(arena, Step, old_lines.count + new_lines.count + 1);
    size_t count = list_steps(steps, old_lines, new_lines);
    text_append_safe(g_string_append(out, is_new ? "--- /dev/null" : "--- a/"),
                     is_new ? "" : old->path);
    text_append_safe(g_string_append(out, "\n+++ b/"), old->path);
    g_string_append_c(out, '\n');
    for (size_t first = 0; first < count; first++) {
        if (steps[first].sign == ' ')
            continue;
        size_t last = first;
        for (size_t i = first; i < count && i <= last + (size_t)2 * CONTEXT + 1; i++)
            last = steps[i].sign == ' ' ? last : i;
        append_hunk(out, steps + first - MIN(first, CONTEXT),
                    steps + MIN(last + 1 + CONTEXT, count));
        first = last;
    }
}

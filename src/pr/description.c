#include "pr/description.h"

#include "markdown/plain.h"

#include <string.h>

enum { WHOLE, SECTION, SUBSECTION, DEPTHS };
enum { LONGEST_BOX = 10 }; /* in bytes: a tick may be an emoji */

/* The whole description, a section or a subsection. Each includes those below it. */
typedef struct {
    GHashTable *subsections; /* by pr_title_key; of two equal titles, the last */
    GHashTable *ticked;      /* labels */
    GHashTable *almost;      /* by the pr_title_key of a label, the Line that failed to tick it */
    bool has_content;
} Passage;

typedef struct {
    Arena *arena;
    const Outline *outline;
    GHashTable *section_titles;
    Passage *open[DEPTHS]; /* NULL before the first heading of that depth */
} DescriptionScan;

/* Tables are made on first use: most passages need none. */
static void put(Arena *arena, GHashTable **table, const char *key, void *value) {
    if (!*table)
        *table = arena_adopt(arena, g_hash_table_new(g_str_hash, g_str_equal),
                             (GDestroyNotify)g_hash_table_unref);
    g_hash_table_insert(*table, (char *)key, value);
}

static void *get(GHashTable *table, const char *key) {
    return table ? g_hash_table_lookup(table, key) : NULL;
}

static bool open_passage(DescriptionScan *scan, const Block *block) {
    if (block->kind != BLOCK_HEADING || block->nested || block->level < 2 || block->level > 3)
        return false;
    const char *key = pr_title_key(
        scan->arena, markdown_plain_lines(scan->arena, scan->outline, block->first, block->last));
    /* "---" under a sentence is meant as a rule, unless the sentence is a title of the template. */
    if (block->setext && !get(scan->section_titles, key))
        return false;
    int depth = block->level == 2 ? SECTION : SUBSECTION;
    Passage *parent = scan->open[depth - 1];
    scan->open[SUBSECTION] = NULL;
    if (parent) {
        scan->open[depth] = ARENA_NEW(scan->arena, Passage, 1);
        put(scan->arena, &parent->subsections, key, scan->open[depth]);
    }
    return true;
}

/* A label is its box's line, and the lines of a comment that opens there. */
static size_t last_line_of_label(Arena *arena, const Outline *outline, const Block *block) {
    const char *text = outline->source->text;
    const Line *line = &outline->lines[block->first];
    const char *opener = g_strrstr_len(text + line->content, line->end - line->content, "<!--");
    const char *closer =
        opener ? g_strstr_len(opener, text + outline->lines[block->last].end - opener, "-->")
               : NULL;
    if (!closer)
        return block->first;
    size_t last = outline_line_at(outline, (size_t)(closer - text));
    bool is_shown = strstr(markdown_plain_lines(arena, outline, block->first, last), "<!--");
    return is_shown ? block->first : last;
}

/* Returns the first line of the block that is not a box's label. */
static size_t read_box(DescriptionScan *scan, const Block *block) {
    TaskBox box = scan->outline->lines[block->first].task;
    if (box == TASK_NONE)
        return block->first;
    size_t last = last_line_of_label(scan->arena, scan->outline, block);
    if (box == TASK_TICKED) {
        const char *label = markdown_plain_lines(scan->arena, scan->outline, block->first, last);
        for (int depth = SECTION; depth < DEPTHS && scan->open[depth]; depth++)
            put(scan->arena, &scan->open[depth]->ticked, label, scan->open[depth]);
    }
    return last + 1;
}

/* The "[x ]" of a line such as "- [x ] Low" or "-[x] Low", which GitHub shows as text. Else empty.
 */
static Slice mistyped_box(Slice text) {
    const char *open = text.start + strspn(text.start, "-*+ \t");
    const char *close =
        *open == '[' ? memchr(open, ']', MIN(LONGEST_BOX, (size_t)(text.end - open))) : NULL;
    bool is_marked = close && open + 1 + strspn(open + 1, " \t") < close;
    return (Slice){open, is_marked ? close + 1 : open};
}

static void find_mistyped_boxes(DescriptionScan *scan, const Block *block) {
    for (size_t i = block->first; i <= block->last; i++) {
        Slice text = outline_content(scan->outline, i), box = mistyped_box(text);
        /* In a quote or under another bullet, it is the place that is wrong, not the box. */
        if (slice_length(box) == 0 || (block->nested && g_str_has_prefix(text.start, "[x] ")))
            continue;
        char *label = arena_strndup(scan->arena, box.end, (size_t)(text.end - box.end));
        const char *key = pr_title_key(scan->arena, markdown_plain_inline(scan->arena, label));
        for (int depth = SECTION; depth < DEPTHS && scan->open[depth]; depth++)
            put(scan->arena, &scan->open[depth]->almost, key, &scan->outline->lines[i]);
    }
}

static void read_text(DescriptionScan *scan, const Block *block) {
    const Passage *innermost = scan->open[scan->open[SUBSECTION] ? SUBSECTION : SECTION];
    size_t first = read_box(scan, block);
    if (block->kind == BLOCK_PARAGRAPH)
        find_mistyped_boxes(scan, block);
    if (!innermost || innermost->has_content || first > block->last ||
        !markdown_has_words(scan->outline, first, block->last))
        return;
    for (int depth = SECTION; depth < DEPTHS && scan->open[depth]; depth++)
        scan->open[depth]->has_content = true;
}

static const Passage *description_read(Arena *arena, const Outline *outline,
                                       const PrTemplate *template) {
    DescriptionScan scan = {
        .arena = arena, .outline = outline, .open = {ARENA_NEW(arena, Passage, 1)}};
    EACH (part, template->parts)
        if (!(*part)->section && !(*part)->is_extra)
            put(arena, &scan.section_titles, (*part)->key, (void *)*part);
    for (size_t i = 0; i < outline->block_count; i++)
        if (!open_passage(&scan, &outline->blocks[i]))
            read_text(&scan, &outline->blocks[i]);
    return scan.open[WHOLE];
}

/* NULL when the description lacks that section or subsection. */
static const Passage *description_find(const Passage *description, const Part *part) {
    const Passage *parent =
        part->section ? description_find(description, part->section) : description;
    return parent ? get(parent->subsections, part->key) : NULL;
}

bool description_is_content(const char *markdown) {
    g_autoptr(Arena) arena = arena_new();
    const Outline *outline = outline_read(arena, source_new(arena, "", markdown, strlen(markdown)));
    Passage section = {0};
    DescriptionScan scan = {.arena = arena, .outline = outline, .open = {[SECTION] = &section}};
    for (size_t i = 0; i < outline->block_count && !section.has_content; i++)
        read_text(&scan, &outline->blocks[i]);
    return section.has_content;
}

static void check_heading(Words *errors, const Part *part, const Passage *passage) {
    Arena *arena = errors->arena;
    const char *kind = part->section ? "subsection" : "section";
    const char *name = part->section
                           ? arena_printf(arena, "%s / %s", part->section->title, part->title)
                           : part->title;
    if (!passage)
        words_add(errors, arena_printf(arena, "Missing required %s: %s", kind, name));
    else if (part->needs_content && !passage->has_content)
        words_add(errors, arena_printf(arena, "Required %s is empty: %s", kind, name));
}

static void check_boxes(Words *errors, const Part *part, const Passage *passage) {
    Arena *arena = errors->arena;
    size_t ticked = 0;
    EACH (option, part->options)
        ticked += passage && get(passage->ticked, markdown_plain_inline(arena, *option));
    if (part->select == SELECT_AT_LEAST_ONE && ticked == 0)
        words_add(errors, arena_printf(arena, "Select at least one %s option", part->title));
    else if (part->select == SELECT_EXACTLY_ONE && ticked != 1)
        words_add(errors, arena_printf(arena, "Select exactly one %s option", part->title));
    else if (part->select == SELECT_CONFIRMATION && ticked < part->options.count)
        words_add(errors, arena_printf(arena, "Select the %s confirmation", part->title));
}

static void point_at_mistyped_boxes(Words *hints, const Part *part, const Passage *passage,
                                    const Outline *body) {
    Arena *arena = hints->arena;
    EACH (option, part->options) {
        const Line *line =
            get(passage->almost, pr_title_key(arena, markdown_plain_inline(arena, *option)));
        if (!line)
            continue;
        size_t index = (size_t)(line - body->lines);
        Slice box = mistyped_box(outline_content(body, index));
        words_add(
            hints,
            arena_printf(arena,
                         "The %.*s on line %zu is not a ticked box; write the line as: - [x] %s",
                         (int)slice_length(box), box.start, index + 1, *option));
    }
}

void pr_validate(Words *errors, Words *hints, const PrTemplate *template, const Outline *body,
                 bool draft) {
    Arena *arena = errors->arena;
    const Passage *description = description_read(arena, body, template);
    Words sections = {.arena = arena}, subsections = sections, choices = sections,
          confirmations = sections;
    EACH (item, template->parts) {
        const Part *part = *item;
        if (part->is_extra || (draft && part->unless_draft))
            continue;
        const Passage *passage = description_find(description, part);
        check_heading(part->section ? &subsections : &sections, part, passage);
        Words *faults = part->select == SELECT_CONFIRMATION ? &confirmations : &choices;
        size_t earlier = faults->count;
        check_boxes(faults, part, passage);
        if (passage && faults->count > earlier)
            point_at_mistyped_boxes(hints, part, passage, body);
    }
    const Words in_order[] = {sections, subsections, choices, confirmations};
    for (size_t i = 0; i < G_N_ELEMENTS(in_order); i++)
        EACH (message, in_order[i])
            words_add(errors, *message);
}

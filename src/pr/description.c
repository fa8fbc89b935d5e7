/* Does a description, as its reader sees it, have what the template requires? */
#include "pr/private.h"

enum { WHOLE, SECTION, SUBSECTION, DEPTHS };
enum { LONGEST_BOX = 10 }; /* in bytes: a tick may be an emoji */

/* The whole description, a section or a subsection. Each includes those below it. */
typedef struct {
    GHashTable *subsections; /* by pr_title_key; of two equal titles, the last */
    GHashTable *ticked;      /* labels */
    GHashTable *almost;      /* by the pr_title_key of a label, the Line that failed to tick it */
    bool has_content;
    size_t below; /* the index of the line below its heading */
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
    const char *title = markdown_plain_lines(scan->arena, scan->outline, block->first, block->last);
    const char *key = arena_adopt(scan->arena, g_utf8_casefold(title, -1), g_free);
    /* "---" under a sentence is meant as a rule, unless the sentence is a title of the template. */
    if (block->setext && !get(scan->section_titles, key))
        return false;
    int depth = block->level == 2 ? SECTION : SUBSECTION;
    Passage *parent = scan->open[depth - 1];
    scan->open[SUBSECTION] = NULL;
    if (parent) {
        scan->open[depth] = ARENA_NEW(scan->arena, Passage, 1);
        scan->open[depth]->below = block->last + 1;
        put(scan->arena, &parent->subsections, key, scan->open[depth]);
    }
    return true;
}

/* A label is its box's line, and the lines of a comment that opens there. */
static size_t last_line_of_label(Arena *arena, const Outline *outline, const Block *block) {
    Slice line = outline_content(outline, block->first);
    const char *opener = g_strrstr_len(line.start, line.end - line.start, "<!--");
    const char *closer =
        opener ? slice_find((Slice){opener, outline_line(outline, block->last).end}, "-->") : NULL;
    if (!closer)
        return block->first;
    size_t last = outline_line_at(outline, closer);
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
        const char *key =
            pr_title_key(scan->arena, slice_copy(scan->arena, (Slice){box.end, text.end}));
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
        !*markdown_plain_lines(scan->arena, scan->outline, first, block->last))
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
    EACH (block, outline->blocks)
        if (!open_passage(&scan, block))
            read_text(&scan, block);
    return scan.open[WHOLE];
}

/* NULL when the description lacks that section or subsection. */
static const Passage *description_find(const Passage *description, const Part *part) {
    const Passage *parent =
        part->section ? description_find(description, part->section) : description;
    return parent ? get(parent->subsections, part->key) : NULL;
}

size_t description_find_part(const Outline *body, const PrTemplate *template, const Part *part) {
    g_autoptr(Arena) arena = arena_new();
    const Passage *passage = description_find(description_read(arena, body, template), part);
    return passage ? passage->below : body->line_count;
}

bool description_is_content(const char *markdown) {
    g_autoptr(Arena) arena = arena_new();
    Passage section = {0};
    DescriptionScan scan = {arena, outline_of(arena, markdown), .open = {[SECTION] = &section}};
    EACH (block, scan.outline->blocks)
        read_text(&scan, block);
    return section.has_content;
}

static void check_heading(const Part *part, const Passage *passage, Span span, Findings *findings) {
    const char *kind = part->section ? "subsection" : "section";
    const char *name =
        part->section ? arena_printf(findings->arena, "%s / %s", part->section->title, part->title)
                      : part->title;
    if (!passage)
        findings_add(findings, CODE_BAD_DESCRIPTION, span, "Missing required %s: %s", kind, name);
    else if (part->needs_content && !passage->has_content)
        findings_add(findings, CODE_BAD_DESCRIPTION, span, "Required %s is empty: %s", kind, name);
}

static void check_boxes(const Part *part, const Passage *passage, const Outline *body,
                        Findings *findings) {
    Arena *arena = findings->arena;
    Span span = {.source = body->source};
    size_t ticked = 0, earlier = findings->count;
    EACH (option, part->options)
        ticked += passage && get(passage->ticked, markdown_plain_inline(arena, *option));
    if (part->select == SELECT_AT_LEAST_ONE && ticked == 0)
        findings_add(findings, CODE_BAD_DESCRIPTION, span, "Select at least one %s option",
                     part->title);
    else if (part->select == SELECT_EXACTLY_ONE && ticked != 1)
        findings_add(findings, CODE_BAD_DESCRIPTION, span, "Select exactly one %s option",
                     part->title);
    else if (part->select == SELECT_CONFIRMATION && ticked < part->options.count)
        findings_add(findings, CODE_BAD_DESCRIPTION, span, "Select the %s confirmation",
                     part->title);
    if (!passage || findings->count == earlier)
        return;
    EACH (option, part->options) {
        const Line *line = get(passage->almost, pr_title_key(arena, *option));
        if (!line)
            continue;
        size_t index = (size_t)(line - body->lines);
        findings_help(
            findings, "The %s on line %zu is not a ticked box; write the line as: - [x] %s",
            slice_copy(arena, mistyped_box(outline_content(body, index))), index + 1, *option);
    }
}

void description_check_parts(const Outline *body, const PrTemplate *template, bool draft,
                             Findings *findings) {
    enum { SECTIONS, SUBSECTIONS, CHOICES, CONFIRMATIONS };
    const Passage *description = description_read(findings->arena, body, template);
    for (int turn = SECTIONS; turn <= CONFIRMATIONS; turn++)
        EACH (item, template->parts) {
            const Part *part = *item;
            if (part->is_extra || (draft && part->unless_draft))
                continue;
            const Passage *passage = description_find(description, part);
            if (turn == (part->section ? SUBSECTIONS : SECTIONS))
                check_heading(part, passage, (Span){.source = body->source}, findings);
            else if (turn == (part->select == SELECT_CONFIRMATION ? CONFIRMATIONS : CHOICES))
                check_boxes(part, passage, body, findings);
        }
}

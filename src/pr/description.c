/* Does a description, as its reader sees it, have what the template requires? */
#include "pr/private.h"

enum { LONGEST_BOX = 10 }; /* in bytes: a tick may be an emoji */

typedef struct {
    Arena *arena;
    const Outline *outline;
    const char **keys; /* by block: the title of a heading that opens a passage; else NULL */
} Description;

/* The blocks under a heading, with those of its subsections. `first` is 0 if there is none. */
typedef struct {
    size_t first, end;
} Passage;

static bool is_section_title(const PrTemplate *template, const char *key) {
    EACH (part, template->parts)
        if (!(*part)->section && !(*part)->is_extra && strcmp((*part)->key, key) == 0)
            return true;
    return false;
}

static Description read_titles(Arena *arena, const Outline *outline, const PrTemplate *template) {
    Description description = {arena, outline,
                               ARENA_NEW(arena, const char *, outline->blocks.count)};
    EACH (block, outline->blocks) {
        if (block->kind != BLOCK_HEADING || block->nested || block->level < 2 || block->level > 3)
            continue;
        const char *title = markdown_plain_lines(arena, outline, block->first, block->last);
        const char *key = arena_adopt(arena, g_utf8_casefold(title, -1), g_free);
        /* "---" under a sentence is meant as a rule, unless the template has that title. */
        if (!block->setext || is_section_title(template, key))
            description.keys[block - outline->blocks.items] = key;
    }
    return description;
}

/* Of two equal titles, the last counts. */
static Passage find_passage(const Description *description, const Part *part) {
    const Block *blocks = description->outline->blocks.items;
    Passage within = part->section ? find_passage(description, part->section)
                                   : (Passage){0, description->outline->blocks.count};
    int level = part->section ? 3 : 2;
    for (size_t i = within.end; i-- > within.first;) {
        if (!description->keys[i] || blocks[i].level > level)
            continue;
        if (blocks[i].level == level && strcmp(description->keys[i], part->key) == 0)
            return (Passage){i + 1, within.end};
        within.end = i;
    }
    return (Passage){0};
}

size_t description_find_part(const Outline *body, const PrTemplate *template, const Part *part) {
    g_autoptr(Arena) arena = arena_new();
    Description description = read_titles(arena, body, template);
    Passage passage = find_passage(&description, part);
    return passage.first ? body->blocks.items[passage.first - 1].last + 1 : body->line_count;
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

/* Whether the block shows words besides a box's label. */
static bool has_words(const Outline *outline, const Block *block) {
    g_autoptr(Arena) arena = arena_new();
    bool has_box = outline->lines[block->first].task != TASK_NONE;
    size_t first = has_box ? last_line_of_label(arena, outline, block) + 1 : block->first;
    return first <= block->last && *markdown_plain_lines(arena, outline, first, block->last);
}

bool description_is_content(const char *markdown) {
    g_autoptr(Arena) arena = arena_new();
    const Outline *outline = outline_of(arena, markdown);
    EACH (block, outline->blocks)
        if (has_words(outline, block))
            return true;
    return false;
}

static void check_heading(const Description *description, const Part *part, Findings *findings) {
    const Outline *body = description->outline;
    Passage passage = find_passage(description, part);
    bool is_empty = part->needs_content;
    for (size_t i = passage.first; i < passage.end && is_empty; i++)
        is_empty = description->keys[i] || !has_words(body, &body->blocks.items[i]);
    const char *kind = part->section ? "subsection" : "section";
    const char *name =
        part->section ? arena_printf(findings->arena, "%s / %s", part->section->title, part->title)
                      : part->title;
    Span span = {.source = body->source};
    if (!passage.first)
        findings_add(findings, CODE_BAD_DESCRIPTION, span, "Missing required %s: %s", kind, name);
    else if (is_empty)
        findings_add(findings, CODE_BAD_DESCRIPTION, span, "Required %s is empty: %s", kind, name);
}

static size_t count_ticked(const Description *description, const Part *part, Passage passage) {
    Arena *arena = description->arena;
    const Outline *body = description->outline;
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = passage.first; i < passage.end; i++) {
        const Block *block = &body->blocks.items[i];
        if (body->lines[block->first].task == TASK_TICKED)
            g_hash_table_add(labels,
                             (char *)markdown_plain_lines(arena, body, block->first,
                                                          last_line_of_label(arena, body, block)));
    }
    size_t ticked = 0;
    EACH (option, part->options)
        ticked += g_hash_table_contains(labels, markdown_plain_inline(arena, *option)) ? 1 : 0;
    return ticked;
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

/* Sets the help of the last finding. */
static void point_at_mistyped_box(const Description *description, const Part *part,
                                  const Block *block, Findings *findings) {
    Arena *arena = description->arena;
    for (size_t i = block->first; i <= block->last && block->kind == BLOCK_PARAGRAPH; i++) {
        Slice text = outline_content(description->outline, i), box = mistyped_box(text);
        /* In a quote or under another bullet, it is the place that is wrong, not the box. */
        if (slice_length(box) == 0 || (block->nested && g_str_has_prefix(text.start, "[x] ")))
            continue;
        const char *key = pr_title_key(arena, slice_copy(arena, (Slice){box.end, text.end}));
        EACH (option, part->options)
            if (strcmp(key, pr_title_key(arena, *option)) == 0)
                findings_help(findings,
                              "The %s on line %zu is not a ticked box; write the line as: - [x] %s",
                              slice_copy(arena, box), i + 1, *option);
    }
}

static void check_boxes(const Description *description, const Part *part, Findings *findings) {
    Passage passage = find_passage(description, part);
    size_t ticked = count_ticked(description, part, passage);
    Span span = {.source = description->outline->source};
    if (part->select == SELECT_AT_LEAST_ONE && ticked == 0)
        findings_add(findings, CODE_BAD_DESCRIPTION, span, "Select at least one %s option",
                     part->title);
    else if (part->select == SELECT_EXACTLY_ONE && ticked != 1)
        findings_add(findings, CODE_BAD_DESCRIPTION, span, "Select exactly one %s option",
                     part->title);
    else if (part->select == SELECT_CONFIRMATION && ticked < part->options.count)
        findings_add(findings, CODE_BAD_DESCRIPTION, span, "Select the %s confirmation",
                     part->title);
    else
        return;
    /* The first hint is enough. */
    const Finding *fault = &findings->items[findings->count - 1];
    for (size_t i = passage.first; i < passage.end && !fault->help; i++)
        point_at_mistyped_box(description, part, &description->outline->blocks.items[i], findings);
}

void description_check_parts(const Outline *body, const PrTemplate *template, bool draft,
                             Findings *findings) {
    enum { SECTIONS, SUBSECTIONS, CHOICES, CONFIRMATIONS };
    g_autoptr(Arena) arena = arena_new();
    Description description = read_titles(arena, body, template);
    for (int turn = SECTIONS; turn <= CONFIRMATIONS; turn++)
        EACH (item, template->parts) {
            const Part *part = *item;
            if (part->is_extra || (draft && part->unless_draft))
                continue;
            if (turn == (part->section ? SUBSECTIONS : SECTIONS))
                check_heading(&description, part, findings);
            else if (turn == (part->select == SELECT_CONFIRMATION ? CONFIRMATIONS : CHOICES))
                check_boxes(&description, part, findings);
        }
}

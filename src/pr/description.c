#include "pr/description.h"

#include "markdown/plain.h"

#include <string.h>

enum { WHOLE, SECTION, SUBSECTION, DEPTHS };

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

static bool open_passage(DescriptionScan *reader, const Block *block) {
    if (block->kind != BLOCK_HEADING || block->nested || block->level < 2 || block->level > 3)
        return false;
    const char *key =
        pr_title_key(reader->arena, markdown_plain_lines(reader->arena, reader->outline,
                                                         block->first, block->last));
    /* Whoever types "---" under a sentence means a rule. */
    if (block->setext && !get(reader->section_titles, key))
        return false;
    int depth = block->level == 2 ? SECTION : SUBSECTION;
    Passage *parent = reader->open[depth - 1];
    reader->open[SUBSECTION] = NULL;
    if (parent) {
        reader->open[depth] = ARENA_NEW(reader->arena, Passage, 1);
        put(reader->arena, &parent->subsections, key, reader->open[depth]);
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
static size_t read_box(DescriptionScan *reader, const Block *block) {
    TaskBox box = reader->outline->lines[block->first].task;
    if (box == TASK_NONE)
        return block->first;
    size_t last = last_line_of_label(reader->arena, reader->outline, block);
    if (box == TASK_TICKED) {
        const char *label =
            markdown_plain_lines(reader->arena, reader->outline, block->first, last);
        for (int depth = SECTION; depth < DEPTHS && reader->open[depth]; depth++)
            put(reader->arena, &reader->open[depth]->ticked, label, reader->open[depth]);
    }
    return last + 1;
}

static void read_text(DescriptionScan *reader, const Block *block) {
    const Passage *innermost = reader->open[reader->open[SUBSECTION] ? SUBSECTION : SECTION];
    size_t first = read_box(reader, block);
    if (!innermost || innermost->has_content || first > block->last ||
        !markdown_has_words(reader->outline, first, block->last))
        return;
    for (int depth = SECTION; depth < DEPTHS && reader->open[depth]; depth++)
        reader->open[depth]->has_content = true;
}

const Passage *description_read(Arena *arena, const Outline *outline, const PrTemplate *template) {
    DescriptionScan reader = {
        .arena = arena, .outline = outline, .open = {ARENA_NEW(arena, Passage, 1)}};
    EACH (part, template->parts)
        if (!(*part)->section && !(*part)->is_extra)
            put(arena, &reader.section_titles, (*part)->key, (void *)*part);
    for (size_t i = 0; i < outline->block_count; i++)
        if (!open_passage(&reader, &outline->blocks[i]))
            read_text(&reader, &outline->blocks[i]);
    return reader.open[WHOLE];
}

const Passage *description_find(const Passage *description, const Part *part) {
    const Passage *parent =
        part->section ? description_find(description, part->section) : description;
    return parent ? get(parent->subsections, part->key) : NULL;
}

bool passage_has_ticked(const Passage *passage, const char *label) {
    return passage && get(passage->ticked, label);
}

bool description_is_content(const char *markdown) {
    g_autoptr(Arena) arena = arena_new();
    const Outline *outline = outline_read(arena, source_new(arena, "", markdown, strlen(markdown)));
    Passage section = {0};
    DescriptionScan reader = {.arena = arena, .outline = outline, .open = {[SECTION] = &section}};
    for (size_t i = 0; i < outline->block_count && !section.has_content; i++)
        read_text(&reader, &outline->blocks[i]);
    return section.has_content;
}

/* The author's Markdown as blocks. What would reach beyond them is escaped, and prose that still
 * fails lint is shown as code. */
#include "markdown/private.h"

enum { HIGHEST_HEADING = 4, LOWEST_HEADING = 6 };

typedef struct {
    Arena *arena;
    GString *out;
    const Outline *outline;
    HtmlFilter html;
    int demotion;
} ProseCopy;

static void trim_end(GString *out, const char *characters) {
    while (out->len > 0 && strchr(characters, out->str[out->len - 1]))
        g_string_truncate(out, out->len - 1);
}

/* Keeps tabs, which indent. */
static void append_printable_line(GString *out, char *line) {
    for (char *piece; (piece = strsep(&line, "\t"));) {
        text_append_printable(out, piece);
        g_string_append(out, line ? "\t" : "");
    }
    trim_end(out, " \t");
}

/* The prose with LF line ends and no control characters. It loses its first line's indentation,
 * which would make it part of a list above it. */
static const char *clean_lines(Arena *arena, const char *prose, bool as_item) {
    const Source *source = source_new(arena, "", prose, strlen(prose));
    GString *out = arena_string(arena);
    size_t margin = 0;
    for (size_t at = source_bom_length(source); at < source->length;
         at = source_next_line(source, at)) {
        char *line = arena_strndup(arena, prose + at, source_line_end(source, at) - at);
        size_t indent = strspn(line, " \t");
        bool first = out->len == 0;
        if (first && !line[indent])
            continue;
        margin = first ? indent : margin;
        line += MIN(margin, indent);
        if (as_item)
            g_string_append(out, !first ? "  " : line[strspn(line, "- \t")] ? "- " : "- \\");
        else if (lint_is_conflict_marker(line))
            g_string_append_c(out, ' ');
        append_printable_line(out, line);
        g_string_append_c(out, '\n');
    }
    trim_end(out, "\n");
    return out->str;
}

static void copy_heading(ProseCopy *copy, const Block *block) {
    GString *title = arena_string(copy->arena);
    for (size_t i = block->first; i <= block->last - block->setext; i++) {
        Slice text = outline_content(copy->outline, i);
        text.start += block->setext ? 0 : block->level;
        slice_append(g_string_append(title, block->setext ? " " : ""), text);
    }
    g_string_append_len(copy->out, "######", MIN(block->level + copy->demotion, LOWEST_HEADING));
    inline_append(copy->out, slice_of(title->str), &copy->html);
}

/* Cell by cell, since no code span or tag runs from one into the next. */
static void copy_table(ProseCopy *copy, const Block *block) {
    const Outline *outline = copy->outline;
    Slice rest = block_text(outline, block);
    for (size_t i = block->first; i <= block->last; i++)
        for (Slice cells = row_cells(outline_content(outline, i)), cell;
             row_next_cell(&cells, &cell); rest.start = cell.end) {
            slice_append(copy->out, (Slice){rest.start, cell.start});
            inline_append(copy->out, cell, &copy->html);
        }
    slice_append(copy->out, rest);
    /* GitHub and cmark differ on what may follow a table directly. */
    if (block->last + 1 < outline->line_count && outline->lines[block->last + 1].block)
        g_string_append_c(copy->out, '\n');
}

/* Nothing can be escaped in an HTML block, so all of it must be allowed. */
static bool accepts_block(HtmlFilter *html, Slice rest) {
    for (HtmlTag tag; html_next(&rest, true, &tag);)
        if (!html_accept(html, &tag))
            return false;
    return true;
}

static void copy_block(ProseCopy *copy, const Block *block) {
    Slice text = block_text(copy->outline, block);
    size_t line = copy->out->len;
    slice_append(copy->out, (Slice){outline_line(copy->outline, block->first).start, text.start});
    if (copy->outline->lines[block->first].task == TASK_TICKED)
        g_string_insert_c(copy->out, strchr(copy->out->str + line, '[') - copy->out->str, '\\');
    if (block->kind == BLOCK_PARAGRAPH)
        inline_append(copy->out, text, &copy->html);
    else if (block->kind == BLOCK_HEADING)
        copy_heading(copy, block);
    else if (block->kind == BLOCK_TABLE)
        copy_table(copy, block);
    else
        slice_append(copy->out, text);
    if (block->kind == BLOCK_HTML && !accepts_block(&copy->html, text))
        copy->html.broken = true;
}

static int highest_heading(const Outline *outline) {
    int highest = HIGHEST_HEADING;
    EACH (block, outline->blocks)
        if (block->kind == BLOCK_HEADING)
            highest = MIN(highest, block->level);
    return highest;
}

static bool is_sound(Arena *arena, const Outline *outline, HtmlFilter html) {
    EACH (block, outline->blocks)
        if (outline->lines[block->first].task == TASK_TICKED ||
            (block->kind == BLOCK_HTML && !accepts_block(&html, block_text(outline, block))))
            return false;
    Findings findings = {.arena = arena};
    lint_outline(outline, &findings);
    return findings.count == 0 && highest_heading(outline) == HIGHEST_HEADING;
}

/* NULL if the prose is not sound with as much HTML as the filter allows. */
static const char *safe_copy(Arena *arena, const Outline *outline, HtmlFilter html) {
    ProseCopy copy = {arena, arena_string(arena), outline, html,
                      HIGHEST_HEADING - highest_heading(outline)};
    for (size_t i = 0; i < outline->line_count; i++) {
        const Block *block = outline->lines[i].block;
        g_string_append(copy.out, i > 0 ? "\n" : "");
        if (block) {
            copy_block(&copy, block);
            i = block->last;
        } else {
            slice_append(copy.out, outline_line(outline, i));
        }
    }
    /* An escape in one block can change how the next is read. */
    if (strcmp(copy.out->str, outline->source->text) != 0)
        outline = outline_of(arena, copy.out->str);
    return html_is_balanced(&copy.html) && is_sound(arena, outline, html) ? copy.out->str : NULL;
}

static const char *as_code(Arena *arena, const char *code) {
    const char *text = clean_lines(arena, code, false);
    size_t longest = 2;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest = MAX(longest, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    return arena_concat(arena, fence, "\n", text, "\n", fence, NULL);
}

static void append_prose(GString *out, const char *prose, bool as_item) {
    g_autoptr(Arena) arena = arena_new();
    const Outline *outline = outline_of(arena, clean_lines(arena, prose, as_item));
    const char *text = safe_copy(arena, outline, (HtmlFilter){.allowed = HTML_BLOCKS});
    /* A lone tag, as in "the <b> matrix", is meant as text. */
    text = text ? text : safe_copy(arena, outline, (HtmlFilter){.allowed = HTML_NONE});
    text = text ? text : clean_lines(arena, as_code(arena, prose), as_item);
    g_string_append(out, !*text && as_item ? "-" : text);
}

void markdown_append_block_prose(GString *out, const char *prose) {
    append_prose(out, prose, false);
}

void markdown_append_list_item(GString *out, const char *prose) {
    append_prose(out, prose, true);
}

void markdown_append_code_block(GString *out, const char *code) {
    g_autoptr(Arena) arena = arena_new();
    g_string_append(out, as_code(arena, code));
}

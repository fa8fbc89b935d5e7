/* The author's Markdown as blocks: copied line by line, and mended where it must be. */
#include "markdown/escape.h"

#include "base/text.h"
#include "markdown/code.h"
#include "markdown/inline.h"
#include "markdown/lint.h"

#include <string.h>

enum { HIGHEST_HEADING = 4, LOWEST_HEADING = 6, MOST_ADDED_CELLS = 64 };

typedef struct {
    Arena *arena;
    GString *out;
    const Outline *outline;
    HtmlState html;
    int demotion;
} Mender;

static void append_slice(GString *out, const char *start, const char *end) {
    g_string_append_len(out, start, end - start);
}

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
static GString *clean_lines(Arena *arena, const char *prose, bool as_item) {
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
    return out;
}

static const char *line_start(const Mender *mender, size_t line) {
    return mender->outline->source->text + mender->outline->lines[line].start;
}

/* Starts a new line in the quotes and list items that hold the block. */
static void append_line_beside(const Mender *mender, const Block *block) {
    g_string_append_c(mender->out, '\n');
    const char *content = outline_content(mender->outline, block->first).start;
    for (const char *at = line_start(mender, block->first); at < content; at++)
        g_string_append_c(mender->out, *at == '>' || *at == '\t' ? *at : ' ');
}

static void mend_heading(Mender *mender, const Block *block) {
    GString *title = arena_string(mender->arena);
    for (size_t i = block->first; i <= block->last - block->setext; i++) {
        Slice text = outline_content(mender->outline, i);
        if (block->setext)
            g_string_append_c(title, ' ');
        append_slice(title, text.start + (block->setext ? 0 : block->level), text.end);
    }
    g_string_append_len(mender->out, "######",
                        MIN(block->level + mender->demotion, LOWEST_HEADING));
    inline_append(mender->out, (Slice){title->str, title->str + title->len}, false, &mender->html);
}

static void mend_cell(Mender *mender, Slice cell) {
    GString *text = arena_string(mender->arena);
    for (const char *at = cell.start; at < cell.end; at++)
        if (!(*at == '\\' && at + 1 < cell.end && at[1] == '|'))
            g_string_append_c(text, *at);
    inline_append(mender->out, (Slice){text->str, text->str + text->len}, true, &mender->html);
}

/* Gives the row `columns` cells. If it has too many, pipes in code are escaped, then the last ones.
 */
static void mend_row(Mender *mender, Slice row, size_t columns) {
    char *copy = arena_strndup(mender->arena, row.start, slice_length(row));
    if (row_cell_count(row) > columns)
        code_fill_spans(copy, slice_length(row), 'x');
    Slice cells = row_cells((Slice){copy, copy + slice_length(row)});
    const char *done = row.start;
    size_t count = 0;
    for (Slice cell; count < columns && row_next_cell(&cells, &cell); count++) {
        if (count + 1 == columns && cells.start)
            cell = slice_trim((Slice){cell.start, cells.end});
        append_slice(mender->out, done, row.start + (cell.start - copy));
        done = row.start + (cell.end - copy);
        mend_cell(mender, (Slice){row.start + (cell.start - copy), done});
    }
    append_slice(mender->out, done, row.end);
    if (count < columns && done == row.end)
        g_string_append(mender->out, " |");
    for (size_t added = 0; count + added < columns && added < MOST_ADDED_CELLS; added++)
        g_string_append(mender->out, " |");
}

static void mend_table(Mender *mender, const Block *block) {
    const Outline *outline = mender->outline;
    size_t columns = row_cell_count(outline_content(outline, block->first + 1));
    for (size_t i = block->first; i <= block->last; i++) {
        Slice row = outline_content(outline, i);
        if (i > block->first)
            append_slice(mender->out, line_start(mender, i) - 1, row.start);
        mend_row(mender, row, columns);
    }
    /* GitHub and cmark differ on what may follow a table directly. */
    if (block->last + 1 < outline->line_count && outline->lines[block->last + 1].block) {
        append_line_beside(mender, block);
        trim_end(mender->out, " \t");
    }
}

static void mend_block(Mender *mender, const Block *block) {
    Slice text = block_text(mender->outline, block);
    size_t line = mender->out->len;
    append_slice(mender->out, line_start(mender, block->first), text.start);
    if (mender->outline->lines[block->first].task == TASK_TICKED)
        g_string_insert_c(mender->out, strchr(mender->out->str + line, '[') - mender->out->str,
                          '\\');
    if (block->kind == BLOCK_PARAGRAPH)
        inline_append(mender->out, text, false, &mender->html);
    else if (block->kind == BLOCK_HEADING)
        mend_heading(mender, block);
    else if (block->kind == BLOCK_TABLE)
        mend_table(mender, block);
    else
        append_slice(mender->out, text.start, text.end);
    if (block->kind == BLOCK_HTML && !html_accept_block(&mender->html, text))
        mender->html.broken = true;
    if (block->kind == BLOCK_FENCE && block->unclosed) {
        append_line_beside(mender, block);
        append_slice(mender->out, text.start, text.start + slice_run(text, *text.start));
    }
}

static const Outline *outline_of(Arena *arena, const GString *text) {
    return outline_read(arena, source_new(arena, "", text->str, text->len));
}

/* The blocks that the text would have if none of it were HTML. */
static const Outline *outline_without_html(Arena *arena, const GString *text) {
    GString *masked = g_string_append(arena_string(arena), text->str);
    g_strdelimit(masked->str, "<", '{');
    Outline *outline = arena_copy(arena, outline_of(arena, masked), sizeof *outline);
    outline->source = source_new(arena, "", text->str, text->len);
    return outline;
}

static int highest_heading(const Outline *outline) {
    int highest = HIGHEST_HEADING;
    for (size_t i = 0; i < outline->block_count; i++)
        if (outline->blocks[i].kind == BLOCK_HEADING)
            highest = MIN(highest, outline->blocks[i].level);
    return highest;
}

/* Mending one block can change how the next is read, so the result is read again. */
static bool is_sound(Arena *arena, const Outline *outline, HtmlAllowed allowed) {
    Findings findings = {.arena = arena};
    lint_markdown(outline, &findings);
    HtmlState html = {.allowed = allowed};
    for (size_t i = 0; i < outline->block_count; i++) {
        const Block *block = &outline->blocks[i];
        if (outline->lines[block->first].task == TASK_TICKED)
            return false;
        if (block->kind == BLOCK_HTML && !html_accept_block(&html, block_text(outline, block)))
            return false;
    }
    return findings.count == 0 && highest_heading(outline) == HIGHEST_HEADING;
}

/* NULL if the text cannot be mended with that much HTML. */
static const GString *mend(Arena *arena, const GString *text, HtmlAllowed allowed) {
    const Outline *outline =
        allowed == HTML_NONE ? outline_without_html(arena, text) : outline_of(arena, text);
    Mender mender = {arena, arena_string(arena), outline, .html = {.allowed = allowed},
                     .demotion = HIGHEST_HEADING - highest_heading(outline)};
    for (size_t i = 0; i < outline->line_count; i++) {
        const Block *block = outline->lines[i].block;
        g_string_append(mender.out, i > 0 ? "\n" : "");
        if (block) {
            mend_block(&mender, block);
            i = block->last;
        } else {
            append_slice(mender.out, line_start(&mender, i), outline_content(outline, i).end);
        }
    }
    if (!html_is_balanced(&mender.html))
        return NULL;
    bool untouched = allowed != HTML_NONE && g_string_equal(mender.out, text);
    return is_sound(arena, untouched ? outline : outline_of(arena, mender.out), allowed)
               ? mender.out
               : NULL;
}

/* Shows as typed what is beyond mending. */
static void append_as_code(GString *out, const GString *text) {
    size_t longest = 2;
    for (const char *at = text->str; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest = MAX(longest, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    g_string_append_printf(out, "%s\n%s\n%s", fence, text->str, fence);
}

static void append_prose(GString *out, const char *prose, bool as_item) {
    g_autoptr(Arena) arena = arena_new();
    const GString *text = clean_lines(arena, prose, as_item);
    const GString *mended = mend(arena, text, HTML_BLOCKS);
    mended = mended ? mended : mend(arena, text, HTML_NONE);
    if (mended)
        g_string_append(out, mended->len == 0 && as_item ? "-" : mended->str);
    else
        append_as_code(out, text);
}

void markdown_append_block_prose(GString *out, const char *prose) {
    append_prose(out, prose, false);
}

void markdown_append_code_block(GString *out, const char *code) {
    g_autoptr(Arena) arena = arena_new();
    append_as_code(out, clean_lines(arena, code, false));
}

void markdown_append_list_item(GString *out, const char *prose) {
    append_prose(out, prose, true);
}

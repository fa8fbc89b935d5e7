#include "markdown/table.h"

#include "markdown/plain.h"

#include <string.h>

enum { COLUMN_GAP = 3 };

void markdown_table_add_column(MarkdownTable *table, const char *header, Alignment alignment) {
    *ARENA_PUSH(table->arena, table->alignments, table->column_count) = alignment;
    markdown_table_add_cell(table, header);
}

void markdown_table_add_cell(MarkdownTable *table, const char *cell) {
    *ARENA_PUSH(table->arena, table->cells, table->cell_count) = cell ? cell : "";
}

static void append_row(GString *out, const MarkdownTable *table, size_t first) {
    g_string_append_c(out, '|');
    for (size_t i = first; i < first + table->column_count; i++) {
        if (i < table->cell_count && *table->cells[i])
            g_string_append(g_string_append_c(out, ' '), table->cells[i]);
        g_string_append(out, " |");
    }
}

void markdown_append_table(GString *out, const MarkdownTable *table) {
    static const char *const delimiters[] = {" --- |", " ---: |", " :---: |"};
    if (table->column_count == 0)
        return;
    append_row(out, table, 0);
    g_string_append(out, "\n|");
    for (size_t i = 0; i < table->column_count; i++)
        g_string_append(out, delimiters[table->alignments[i]]);
    for (size_t i = table->column_count; i < table->cell_count; i += table->column_count)
        append_row(g_string_append_c(out, '\n'), table, i);
}

static size_t cell_width(Arena *arena, const char *cell) {
    return text_width(strpbrk(cell, "\\`*_[<&") ? markdown_plain_inline(arena, cell) : cell);
}

size_t markdown_table_width(const MarkdownTable *table) {
    size_t width = 0;
    for (size_t column = 0; column < table->column_count; column++) {
        size_t widest = 0;
        for (size_t i = column; i < table->cell_count; i += table->column_count) {
            size_t own = cell_width(table->arena, table->cells[i]);
            widest = MAX(widest, own);
        }
        width += widest + (column > 0 ? COLUMN_GAP : 0);
    }
    return width;
}

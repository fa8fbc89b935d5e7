/* Lays out a table's rows. */
#include "markdown/markdown.h"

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
    static const char *const delimiters[] = {" --- |", " ---: |"};
    if (table->column_count == 0)
        return;
    append_row(out, table, 0);
    g_string_append(out, "\n|");
    for (size_t i = 0; i < table->column_count; i++)
        g_string_append(out, delimiters[table->alignments[i]]);
    for (size_t i = table->column_count; i < table->cell_count; i += table->column_count)
        append_row(g_string_append_c(out, '\n'), table, i);
}

/* A table's rows: split as GitHub splits them, and laid out. */
#include "markdown/private.h"

Slice slice_trim(Slice slice) {
    while (slice.start < slice.end && (*slice.start == ' ' || *slice.start == '\t'))
        slice.start++;
    while (slice.start < slice.end && (slice.end[-1] == ' ' || slice.end[-1] == '\t'))
        slice.end--;
    return slice;
}

size_t slice_run(Slice slice, char character) {
    size_t run = 0;
    while (run < slice_length(slice) && slice.start[run] == character)
        run++;
    return run;
}

/* A pipe splits cells even inside backticks, unless a backslash stands before it. */
static bool splits(Slice slice, const char *at) {
    return *at == '|' && (at == slice.start || at[-1] != '\\');
}

Slice row_cells(Slice row) {
    row = slice_trim(row);
    if (row.start < row.end && *row.start == '|')
        row.start++;
    if (row.start == row.end)
        return (Slice){NULL, NULL};
    if (splits(row, row.end - 1))
        row.end--;
    return row;
}

bool row_next_cell(Slice *cells, Slice *cell) {
    if (!cells->start)
        return false;
    const char *at = cells->start;
    while (at < cells->end && !splits(*cells, at))
        at++;
    *cell = slice_trim((Slice){cells->start, at});
    cells->start = at < cells->end ? at + 1 : NULL;
    return true;
}

size_t row_cell_count(Slice row) {
    size_t count = 0;
    for (Slice cells = row_cells(row), cell; row_next_cell(&cells, &cell);)
        count++;
    return count;
}

static bool is_delimiter_cell(Slice cell) {
    const char *dashes = cell.start + (cell.start < cell.end && *cell.start == ':'), *at = dashes;
    while (at < cell.end && *at == '-')
        at++;
    return at > dashes && (at == cell.end || (*at == ':' && at + 1 == cell.end));
}

bool row_is_delimiter(Slice row) {
    Slice cells = row_cells(row), cell;
    bool any = false;
    for (; row_next_cell(&cells, &cell); any = true)
        if (!is_delimiter_cell(cell))
            return false;
    return any;
}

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

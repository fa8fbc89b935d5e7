/* Tables that fit the page. */
#include "report/section/private.h"

#include "markdown/markdown.h"

/* In characters. A README on GitHub is about 830 pixels wide. */
enum { PAGE_WIDTH = 100, CELL_MARGIN = 3 };

const char **sheet_add_row(Sheet *sheet) {
    return *LIST_PUSH(sheet->arena, sheet->rows) =
               ARENA_NEW(sheet->arena, const char *, sheet->columns);
}

bool sheet_is_filled(const Sheet *sheet, size_t column) {
    for (size_t row = 1; row < sheet->rows.count; row++)
        if (sheet->rows.items[row][column] && *sheet->rows.items[row][column])
            return true;
    return false;
}

/* With its cells wrapped at every space. 0 if it is empty. */
static size_t column_width(const Sheet *sheet, size_t column) {
    if (!sheet_is_filled(sheet, column))
        return 0;
    size_t width = 0;
    EACH (row, sheet->rows) {
        size_t word = 0;
        for (const char *at = (*row)[column]; at && *at; at = g_utf8_next_char(at)) {
            word =
                *at == ' ' ? 0 : word + 1 + ((*at & 0x80) && g_unichar_iswide(g_utf8_get_char(at)));
            width = MAX(width, word);
        }
    }
    return CELL_MARGIN + width;
}

/* Where the columns end that fit beside the keys, from `first` on. At least one does. */
static size_t end_of_page(const Sheet *sheet, size_t first) {
    size_t width = 0, end = first;
    for (size_t key = 0; key < sheet->keys; key++)
        width += column_width(sheet, key);

    width = MIN(width, PAGE_WIDTH / 2);
    for (bool has_one = false; end < sheet->columns; end += sheet->together) {
        size_t own = 0;
        for (size_t column = end; column < end + sheet->together; column++)
            own += column_width(sheet, column);
        width += own;
        if (own && has_one && width > PAGE_WIDTH)
            break;
        has_one |= own > 0;
    }
    return end;
}

static void append_page(GString *out, const Sheet *sheet, size_t first, size_t end) {
    MarkdownTable table = {.arena = sheet->arena};
    LIST_OF(size_t) columns = {0};
    for (size_t column = 0; column < end; column = column + 1 == sheet->keys ? first : column + 1)
        if (sheet_is_filled(sheet, column)) {
            *LIST_PUSH(sheet->arena, columns) = column;
            markdown_table_add_column(&table, sheet->rows.items[0][column],
                                      column < sheet->keys ? ALIGN_LEFT : ALIGN_RIGHT);
        }
    const char **above = NULL;
    for (size_t row = 1; row < sheet->rows.count; row++) {
        const char **cells = sheet->rows.items[row];
        bool has_figures = first == sheet->keys && end == sheet->columns;
        for (size_t column = first; column < end; column++)
            has_figures |= cells[column] != NULL;
        if (!has_figures)
            continue;
        /* A key that repeats the one above it is left blank, but for the last key. */
        bool repeats = above != NULL;
        EACH (column, columns) {
            repeats = repeats && *column + 1 < sheet->keys &&
                      g_strcmp0(cells[*column], above[*column]) == 0;
            markdown_table_add_cell(&table, repeats ? NULL : cells[*column]);
        }
        above = cells;
    }
    markdown_append_table(out, &table);
}

const char *sheet_markdown(const Sheet *sheet) {
    GString *out = arena_string(sheet->arena);

    for (size_t first = sheet->keys, end = 0; first < sheet->columns; first = end) {
        end = end_of_page(sheet, first);
        append_page(g_string_append(out, out->len ? "\n\n" : ""), sheet, first, end);
    }
    return out->str;
}

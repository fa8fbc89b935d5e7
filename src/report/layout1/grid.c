#include "report/layout1/grid.h"

#include "markdown/table.h"
#include "report/markup.h"

#include <string.h>

/* Two equal figures can be chance; three are a constant. */
enum { LEAST_ROWS_FOR_CONSTANT = 3 };

/* In characters. A README's column on GitHub holds about 100. */
enum { CELL_MARGIN = 3, WIDEST_SHOWN = 100, LONGEST_LINE = 100, WRAPS_FROM = 20 };

typedef enum { COLUMN_SHOWN, COLUMN_EMPTY, COLUMN_CONSTANT } Fate;

size_t grid_add_column(Grid *grid, const char *heading, GridKind kind, const char *prefix) {
    *LIST_PUSH(grid->arena, grid->columns) = (GridColumn){heading, kind, prefix};
    return grid->columns.count - 1;
}

const char **grid_add_row(Grid *grid) {
    return *LIST_PUSH(grid->arena, grid->rows) =
               ARENA_NEW(grid->arena, const char *, grid->columns.count);
}

static Fate fate_of(const Grid *grid, size_t column) {
    const char *first = grid->rows.count ? grid->rows.items[0][column] : NULL;
    EACH (row, grid->rows)
        if (g_strcmp0((*row)[column], first) != 0)
            return COLUMN_SHOWN;
    GridKind kind = grid->columns.items[column].kind;
    bool moves =
        kind == GRID_KEY || (kind == GRID_FIGURE && grid->rows.count >= LEAST_ROWS_FOR_CONSTANT);
    return !first ? COLUMN_EMPTY : moves ? COLUMN_CONSTANT : COLUMN_SHOWN;
}

/* A table keeps at least one column of figures. */
static Fate *decide_fates(const Grid *grid) {
    Fate *fates = ARENA_NEW(grid->arena, Fate, grid->columns.count), *first_moved = NULL;
    bool has_figures = false;
    for (size_t i = 0; i < grid->columns.count; i++) {
        fates[i] = fate_of(grid, i);
        if (grid->columns.items[i].kind == GRID_KEY)
            continue;
        has_figures |= fates[i] == COLUMN_SHOWN;
        first_moved = !first_moved && fates[i] == COLUMN_CONSTANT ? &fates[i] : first_moved;
    }
    if (!has_figures && first_moved)
        *first_moved = COLUMN_SHOWN;
    return fates;
}

/* Long words side by side may take two lines; a figure should not. */
static size_t shown_width(const char *text, bool may_wrap) {
    size_t width = text_width(text);
    return may_wrap && width >= WRAPS_FROM && strchr(text, ' ') ? width * 3 / 5 : width;
}

bool grid_fits(const Grid *grid) {
    const Fate *fates = decide_fates(grid);
    g_autofree size_t *lines = g_new0(size_t, grid->rows.count + 1);
    size_t total = 0, longest = 0;
    for (size_t i = 0; i < grid->columns.count; i++) {
        const GridColumn *column = &grid->columns.items[i];
        size_t widest = 0;
        for (size_t row = 0; fates[i] == COLUMN_SHOWN && row <= grid->rows.count; row++) {
            const char *text = row == 0 ? column->heading : grid->rows.items[row - 1][i];
            text = text ? text : "";
            widest =
                MAX(widest, CELL_MARGIN + shown_width(text, row == 0 || column->kind == GRID_KEY));
            lines[row] += CELL_MARGIN + text_width(text);
            longest = MAX(longest, lines[row]);
        }
        total += widest;
    }
    return total < WIDEST_SHOWN && longest < LONGEST_LINE;
}

const char *grid_markdown(const Grid *grid, size_t most_rows, Words *constants) {
    Arena *arena = grid->arena;
    const Fate *fates = decide_fates(grid);
    MarkdownTable table = {.arena = arena};
    for (size_t i = 0; i < grid->columns.count; i++) {
        const GridColumn *column = &grid->columns.items[i];
        bool figures = column->kind == GRID_FIGURE || column->kind == GRID_FIXED;
        if (fates[i] == COLUMN_CONSTANT)
            words_add(constants, arena_concat(arena, column->prefix, grid->rows.items[0][i], NULL));
        else if (fates[i] == COLUMN_SHOWN)
            markdown_table_add_column(&table, markup_text(arena, column->heading),
                                      figures ? ALIGN_RIGHT : ALIGN_LEFT);
    }
    size_t shown = most_rows ? MIN(most_rows, grid->rows.count) : grid->rows.count;
    for (size_t row = 0; row < shown; row++)
        for (size_t i = 0; i < grid->columns.count; i++) {
            const char *text = grid->rows.items[row][i];
            if (fates[i] == COLUMN_SHOWN)
                markdown_table_add_cell(&table, grid->columns.items[i].kind == GRID_MARKDOWN
                                                    ? text
                                                    : markup_text(arena, text));
        }
    GString *out = arena_string(arena);
    markdown_append_table(out, &table);
    if (shown < grid->rows.count)
        g_string_append_printf(out, "\n\nShortened: %zu of %zu rows are shown.", shown,
                               grid->rows.count);
    return out->str;
}

/* `column`: every cell under one name of a table's header. */
#include "document/csv/number.h"
#include "document/csv/table.h"
#include "evidence/reading.h"

typedef struct {
    Reading *reading;
    CsvTable *table;
    size_t column;
    const char *named_unit; /* that the header states */
    Node row;               /* the line at hand as a map, */
    Node *cells;            /* by column */
    GString *buffer;
    NumberHabits own, others; /* of the cells that are taken, and of all the rest */
    size_t kept, empty;
    Span first_kept, first_empty;
    size_t lines, headers;
    size_t last_number;  /* one more than the last column that has held a number */
    double first_number; /* in the first column, while that counts the lines */
} ColumnWalk;

static NodeKind kind_of_cell(const char *text) {
    if (number_parse(NULL, text))
        return NODE_NUMBER;
    return g_ascii_strcasecmp(text, "true") && g_ascii_strcasecmp(text, "false") ? NODE_STRING
                                                                                 : NODE_BOOLEAN;
}

static void set_row(ColumnWalk *walk, const CsvLine *line) {
    walk->row.span = line->items[0].span;
    for (size_t i = 0; i < walk->row.count; i++) {
        const CsvCell *cell = csv_table_cell(line, i);
        walk->cells[i] = !cell ? (Node){.kind = NODE_NULL, .text = ""}
                               : (Node){.span = cell->span,
                                        .kind = kind_of_cell(cell->text),
                                        .count = (uint32_t)strlen(cell->text),
                                        .text = cell->text};
        if (walk->cells[i].kind == NODE_NUMBER)
            walk->last_number = MAX(walk->last_number, i + 1);
    }
}

/* Other numbers can show which decimal mark the file has. In a file with commas between its cells,
 * "0,1" is more often a list. */
static void note_habits(ColumnWalk *walk, const Node *cell) {
    if (walk->others.sure[MARK_POINT] && walk->table->delimiter == ',')
        return;
    const char *marks = walk->table->delimiter == ',' ? "." : ".,";
    const char *mark = strpbrk(cell->text, ".,");
    if (!mark || walk->others.sure[*mark == ',' ? MARK_COMMA : MARK_POINT] ||
        !strchr(marks, *mark) || strpbrk(mark + 1, ".,") ||
        cell->text[strspn(cell->text, "0123456789.,-+% ")])
        return;
    csv_number_normalise(g_string_truncate(walk->buffer, 0), cell->text, cell->span, &walk->others);
}

static bool read_empty_cell(ColumnWalk *walk) {
    Reading *reading = walk->reading;
    if (walk->empty++ == 0)
        walk->first_empty = walk->row.span;
    if (reading->selector->as != AS_EXAMPLES)
        return true;
    reading_fail(reading, CODE_NO_VALUE, walk->row.span, "this example has no score");
    return reading_help(reading, "if it failed, give it the score of a wrong answer");
}

static bool read_cell(ColumnWalk *walk, Node cell) {
    Reading *reading = walk->reading;
    if (!reading_wants_text(reading) && !(cell.kind == NODE_NUMBER && walk->own.sure[MARK_POINT] &&
                                          walk->table->delimiter != ';')) {
        csv_number_normalise(g_string_truncate(walk->buffer, 0), cell.text, cell.span, &walk->own);
        cell.text = walk->buffer->str;
    }
    return rows_take(reading, &cell, walk->named_unit);
}

/* People leave out a last note, but not a last number. */
static void check_cut_short(const ColumnWalk *walk, const CsvLine *line) {
    bool may_be_whole = walk->table->lines && line->count > walk->column + 1;
    if ((walk->table->is_cut_short && !may_be_whole) ||
        (line->count == walk->column + 1 && line->count < walk->last_number))
        reading_set_aside(walk->reading, walk->row.span,
                          "delete the row if its writer was stopped, or give it all its cells",
                          "a row is cut short, with %zu of %u cells", line->count, walk->row.count);
}

static bool read_row(ColumnWalk *walk, const CsvLine *line) {
    Reading *reading = walk->reading;
    const Node *row = &walk->row, *cell = &walk->cells[walk->column];
    rows_enter(reading, 0, (ToolEntry){row, row, NULL}, true)->field =
        row->pairs[walk->column].key->text;
    bool is_kept = where_keeps(reading, true);
    for (size_t i = 0; i < row->count; i++)
        if (i != walk->column || !is_kept)
            note_habits(walk, &walk->cells[i]);
    if (!is_kept)
        return true;
    if (walk->kept++ == 0)
        walk->first_kept = row->span;
    check_cut_short(walk, line);
    if (cell->kind != NODE_NULL)
        return read_cell(walk, *cell);
    const Tool *tool = tool_of_entry((ToolEntry){row, row, NULL});
    if (tool)
        tool_check_failure(reading, tool, row, reading->selector->column);
    return read_empty_cell(walk);
}

/* The rows of another table are passed over, unless the selector may mean them too. */
static void check_other_table(const ColumnWalk *walk, const CsvLine *line) {
    const Node *where = walk->reading->selector->where;
    bool may_be_kept = !where;
    EACH (cell, *line)
        may_be_kept |= where && g_strcmp0(cell->text, where->pairs->value->text) == 0;
    if (may_be_kept && walk->table->other_is_alike)
        reading_set_aside(walk->reading, line->items->span, "keep each table in a file of its own",
                          "it holds several tables, and this row is under another header");
}

/* After a repeated header, a run number that starts again shows a second run. */
static void check_for_another_run(ColumnWalk *walk) {
    bool counts = walk->column > 0 && (walk->lines == 0 || !isnan(walk->first_number));
    double number = counts ? node_number(&walk->cells[0]) : NAN;
    if (walk->table->repeated_headers > walk->headers) {
        pool_end_batch(walk->reading);
        if (walk->lines > 2 && number == walk->first_number && !walk->reading->selector->where &&
            walk->reading->selector->as == AS_SAMPLES)
            pool_set_joined_aside(walk->reading, walk->row.span);
    }
    walk->headers = walk->table->repeated_headers;
    if (walk->lines == 0)
        walk->first_number = number;
    if (number != walk->first_number + (double)walk->lines++)
        walk->first_number = NAN;
}

static bool settle_decimal_mark(ColumnWalk *walk) {
    Reading *reading = walk->reading;
    if (!csv_number_settle(&walk->own, 1, walk->table->delimiter, &reading->faults))
        return false;
    for (DecimalMark mark = 0; mark < MARK_KINDS; mark++)
        if (walk->own.unsure[mark].source && !walk->own.sure[mark] && walk->others.sure[!mark])
            reading_set_aside(reading, walk->own.unsure[mark],
                              "save the numbers without thousands separators, and with one kind "
                              "of decimal mark",
                              "beside decimal %s, a number such as 1%c200 may be 1200",
                              mark == MARK_POINT ? "commas" : "points",
                              mark == MARK_POINT ? '.' : ',');
    return true;
}

static void check_empty_cells(const ColumnWalk *walk) {
    Reading *reading = walk->reading;
    if (walk->empty > 1 && walk->empty * 5 > walk->kept)
        reading_doubt(reading, CODE_EMPTY_CELLS, walk->first_empty,
                      arena_printf(reading->arena, "%zu of the column's %zu cells are empty",
                                   walk->empty, walk->kept),
                      "if those runs failed, the rest look better than they are; fill them in, or "
                      "keep the rows that count with \"where\"");
}

/* Reading so many cells would take longer than a refusal may. */
static bool has_too_many_lines(const char *text) {
    size_t count = 0;
    if (strlen(text) / 2 <= LIMIT_EVIDENCE_SAMPLES)
        return false;
    for (; *text && count <= LIMIT_EVIDENCE_SAMPLES; text++)
        count += *text != '\r' && *text != '\n' && (!text[1] || text[1] == '\r' || text[1] == '\n');
    return count > LIMIT_EVIDENCE_SAMPLES;
}

static bool find_column(const ColumnWalk *walk, const char *key, size_t *index) {
    Words names = {.arena = walk->reading->arena};
    for (*index = 0; *index < walk->table->columns.count; ++*index) {
        const CsvColumn *column = &walk->table->columns.items[*index];
        if (g_strcmp0(column->key, key) == 0)
            return true;
        words_add(&names, column->name);
    }
    reading_fail(walk->reading, CODE_MISSING_COLUMN, (Span){0}, "the header has no column \"%s\"",
                 text_excerpt(names.arena, key));
    findings_help(&walk->reading->faults, "%s", words_suggest(&names, key));
    return false;
}

static bool open_table(ColumnWalk *walk) {
    Reading *reading = walk->reading;
    Arena *arena = reading->arena;
    const Selector *selector = reading->selector;
    const Source *source = reading->evidence->source;
    Words keys = {.arena = arena};
    words_add(&keys, selector->column);
    if (selector->id)
        words_add_once(&keys, selector->id);
    NODE_EACH_PAIR (pair, selector->where)
        words_add_once(&keys, pair->key->text);
    walk->table = csv_table_open(source, &keys, selector->column, &reading->faults);
    if (!walk->table || !find_column(walk, selector->column, &walk->column) ||
        (selector->id && !find_column(walk, selector->id, &(size_t){0})))
        return false;
    if (has_too_many_lines(source->text + walk->table->header_next))
        return reading_fail(reading, CODE_LIMIT, (Span){0},
                            "more rows than the limit of 10,000,000 samples");
    walk->table->may_have_others = true;
    walk->cells = ARENA_NEW(arena, Node, walk->table->columns.count);
    EACH (column, walk->table->columns)
        node_put(arena, &walk->row, column->key ? column->key : column->name,
                 &walk->cells[walk->row.count]);
    walk->named_unit = reading_unit_in_name(reading, walk->table->columns.items[walk->column].name);
    return true;
}

bool column_read(Reading *reading) {
    g_autoptr(GString) buffer = g_string_new(NULL);
    ColumnWalk walk = {.reading = reading, .row.kind = NODE_MAP, .buffer = buffer};
    if (!open_table(&walk))
        return false;
    for (const CsvLine *line = NULL; (line = csv_table_next(walk.table));) {
        if (walk.table->other_width) {
            check_other_table(&walk, line);
            continue;
        }
        set_row(&walk, line);
        check_for_another_run(&walk);
        if (!read_row(&walk, line))
            return false;
    }
    pool_end_batch(reading);
    check_empty_cells(&walk);
    /* AIPerf has its failures and its work in rows of their own. */
    if (!reading->file.tool && reading->faults.count == 0 && walk.lines <= MOST_SUGGESTED)
        tool_check_text(reading, walk.first_kept, walk.first_kept);
    reading->file.is_single = reading->values->len == reading->file.first + 1;
    return reading->faults.count == 0 && settle_decimal_mark(&walk);
}

/* `column`: every cell under one name of a CSV file's header. */
#include "base/limits.h"
#include "base/number.h"
#include "document/csv/number.h"
#include "document/csv/table.h"
#include "evidence/reading.h"

#include <math.h>
#include <string.h>

typedef struct {
    Reading *reading;
    CsvTable *table;
    size_t column, id_column;
    const char *named_unit; /* that the header states */
    Node row;               /* the line at hand as a map, */
    Node *keys, *cells;     /* by column */
    Pool *pool;
    GString *buffer;
    NumberHabits own, others; /* of the cells that are taken, and of all the rest */
    size_t kept, empty;
    Span first_empty;
    size_t lines, headers;
    double first_number; /* in the first column, while that counts the lines */
} ColumnWalk;

static NodeKind kind_of_cell(const char *text) {
    if (number_parse(NULL, text))
        return NODE_NUMBER;
    return word_is_among(text, strlen(text), " true false ") ? NODE_BOOLEAN : NODE_STRING;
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
    }
}

/* Other numbers can show which decimal mark the file has. In a file with commas between its cells,
 * "0,1" is more often a list. */
static void note_habits(ColumnWalk *walk, const Node *cell) {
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
    reading_fail_at(reading, CODE_NO_VALUE, walk->row.span, "this example has no score");
    findings_help(&reading->faults, "if it failed, give it the score of a wrong answer");
    return false;
}

static bool read_cell(ColumnWalk *walk, const Node *cell) {
    Reading *reading = walk->reading;
    g_string_truncate(walk->buffer, 0);
    if (reading_wants_text(reading))
        g_string_append(walk->buffer, cell->text);
    else
        csv_number_normalise(walk->buffer, cell->text, cell->span, &walk->own);
    if (reading_add_text(reading, walk->buffer->str, cell->span))
        return true;
    if (reading->faults.count > 0)
        return false;
    reading_fail_at(reading, CODE_BAD_VALUE, cell->span,
                    "this cell is not a number in a unit that converts to the metric's");
    if (cell->kind == NODE_BOOLEAN)
        findings_help(&reading->faults, "for right and wrong answers, add as: examples");
    return false;
}

static bool read_id(const ColumnWalk *walk) {
    const Node *id = &walk->cells[walk->id_column];
    if (id->kind == NODE_NULL)
        return reading_fail_at(walk->reading, CODE_NO_VALUE, walk->row.span,
                               "this example has no id");
    return reading_add_id(walk->reading, id->text, id->span);
}

static bool read_row(ColumnWalk *walk) {
    Reading *reading = walk->reading;
    const Node *row = &walk->row, *cell = &walk->cells[walk->column];
    const char *field = walk->table->columns.items[walk->column].name;
    bool is_kept = where_keeps(reading, &row, 1, true);
    for (size_t i = 0; i < row->count; i++)
        if (i != walk->column || !is_kept)
            note_habits(walk, &walk->cells[i]);
    if (!is_kept)
        return true;
    walk->kept++;
    const char *unit = tool_recognise(reading, (Entry){row, row, NULL}, field, NULL);
    if (cell->kind == NODE_NULL)
        return read_empty_cell(walk);
    pool_add(walk->pool, row, NULL);
    if (reading->values->len == reading->file.first)
        pool_add_for_pattern(reading, row, reading->selector->column);
    unit = walk->named_unit ? walk->named_unit : unit ? unit : unit_in_row(reading, row, field);
    reading_see_unit(reading, unit, cell->span);
    return read_cell(walk, cell) && (!reading->selector->id || read_id(walk));
}

/* After a repeated header, a run number that starts again shows a second run. */
static void check_for_another_run(ColumnWalk *walk) {
    double number = walk->column > 0 ? node_number(&walk->cells[0]) : NAN;
    if (walk->table->repeated_headers > walk->headers) {
        reading_end_batch(walk->reading);
        if (walk->lines > 2 && number == walk->first_number && !walk->reading->selector->where &&
            walk->reading->selector->as == AS_SAMPLES)
            reading_set_joined_aside(walk->reading, walk->row.span);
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
                              mark == MARK_POINT
                                  ? "beside decimal commas, a number such as 1.200 may be 1200"
                                  : "beside decimal points, a number such as 1,200 may be 1200",
                              "save the numbers without thousands separators, and with one kind "
                              "of decimal mark");
    return true;
}

static void check_empty_cells(const ColumnWalk *walk) {
    Reading *reading = walk->reading;
    if (walk->empty > 1 && walk->empty * 5 > walk->kept)
        reading_warn(reading, CODE_EMPTY_CELLS, walk->first_empty,
                     arena_printf(reading->arena, "%zu of the column's %zu cells are empty",
                                  walk->empty, walk->kept),
                     "if those runs failed, the rest look better than they are; fill them in, or "
                     "keep the rows that count with \"where\"");
}

/* Reading so many cells would take longer than a refusal may. */
static bool has_too_many_lines(const char *text) {
    size_t count = 0;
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
    reading_fail(walk->reading, CODE_MISSING_COLUMN, "the header has no column \"%s\"",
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
        (selector->id && !find_column(walk, selector->id, &walk->id_column)))
        return false;
    if (has_too_many_lines(source->text + walk->table->header_next))
        return reading_fail(reading, CODE_LIMIT, "more rows than the limit of 10,000,000 samples");
    walk->cells = ARENA_NEW(arena, Node, walk->table->columns.count);
    EACH (column, walk->table->columns)
        node_put(arena, &walk->row, column->key ? column->key : column->name,
                 &walk->cells[walk->row.count]);
    walk->named_unit = unit_in_name(walk->table->columns.items[walk->column].name);
    return true;
}

bool column_read(Reading *reading) {
    g_autoptr(GString) buffer = g_string_new(NULL);
    ColumnWalk walk = {.reading = reading,
                       .row.kind = NODE_MAP,
                       .pool = pool_new(reading, reading->selector->column),
                       .buffer = buffer};
    if (!open_table(&walk))
        return false;
    for (const CsvLine *line = NULL; (line = csv_table_next(walk.table));) {
        set_row(&walk, line);
        check_for_another_run(&walk);
        if (!read_row(&walk))
            return false;
    }
    reading_end_batch(reading);
    pool_finish(walk.pool);
    check_empty_cells(&walk);
    reading->file.is_single = reading->values->len == reading->file.first + 1;
    return reading->faults.count == 0 && settle_decimal_mark(&walk);
}

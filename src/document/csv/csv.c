/* Rows of a record out of a CSV table. */
#include "document/csv/csv.h"

#include "base/limits.h"
#include "base/number.h"
#include "document/csv/number.h"
#include "document/csv/table.h"
#include "document/json/json.h"
#include "document/yaml/yaml.h"

#include <string.h>

typedef struct {
    Arena *arena;
    CsvTable *table;
    const Node **keys; /* by column; NULL for one that is not read */
    bool *is_figure, *is_value;
    NumberHabits *habits;
    GString *buffer;
} CsvParse;

static Node *scalar_new(Arena *arena, const char *text, Span span) {
    Node *node = node_new_text(arena, arena_strdup(arena, text));
    node->kind = *text ? yaml_plain_kind(text) : NODE_NULL;
    node->span = span;
    return node;
}

/* With `habits`, the text may be in the spreadsheet's locale. */
static Node *figure_new(const CsvParse *reader, const char *text, Span span, NumberHabits *habits) {
    if (habits)
        csv_number_normalise(g_string_truncate(reader->buffer, 0), text, span, habits);
    return scalar_new(reader->arena, habits ? reader->buffer->str : text, span);
}

static bool has_comma_inside_number(const char *text) {
    for (const char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ','))
        if (g_ascii_isdigit(comma[-1]) && g_ascii_isdigit(comma[1]))
            return true;
    return false;
}

/* What parts the items of a list, or NULL if that cannot be told. */
static const char *list_separator(const char *text, char delimiter) {
    if (strchr(text, ';'))
        return ";";
    if (!has_comma_inside_number(text))
        return ",";
    if (strstr(text, ", "))
        return ", ";
    return delimiter == ',' || strchr(text, '.') ? "," : NULL;
}

static Node *list_new(const CsvParse *reader, const CsvCell *cell, NumberHabits *habits) {
    Node *list = node_new(reader->arena, NODE_LIST);
    list->span = cell->span;
    const char *separator = list_separator(cell->text, reader->table->delimiter);
    if (!separator) {
        findings_add(reader->table->findings, CODE_BAD_VALUE, cell->span,
                     "this list is ambiguous: its commas may be decimal marks or part its items");
        findings_help(reader->table->findings, "write [1, 2] or [1.2] or [1,2; 1,3]");
        return list;
    }
    g_autofree char *items = g_strndup(cell->text + 1, strlen(cell->text) - 2);
    Span span = cell->span;
    span.column += 1u + cell->quoted;
    for (char *item = items, *next = NULL; item; item = next) {
        next = item;
        while ((next = strchr(next, *separator)) && separator[1] && next[1] != separator[1])
            next++;
        if (next)
            *next++ = '\0';
        uint32_t blanks = (uint32_t)strspn(item, " "), width = (uint32_t)g_utf8_strlen(item, -1);
        Span place = {span.source, span.line, span.column + blanks, MAX(1, width - blanks)};
        if (*g_strstrip(item) || next)
            node_append(reader->arena, list,
                        figure_new(reader, item, place, strcmp(separator, ",") ? habits : NULL));
        span.column += width + 1;
    }
    return list;
}

/* The tree is the reader's own. A record's numbers have a text, so these get one too. */
static void place_in_cell(Arena *arena, const Node *tree, Span span) {
    Node *node = (Node *)tree;
    node->span = span;
    if (node->kind == NODE_NUMBER) {
        node->text = arena_strdup(arena, number_exact(node->number).text);
        node->count = (uint32_t)strlen(node->text);
    }
    NODE_EACH_ITEM (item, node)
        place_in_cell(arena, item, span);
    NODE_EACH_PAIR (pair, node) {
        place_in_cell(arena, pair->key, span);
        place_in_cell(arena, pair->value, span);
    }
}

/* {"file": ...}, or NULL. A metric of texts may hold any other text that starts with a brace. */
static const Node *reference_new(const CsvParse *reader, const CsvCell *cell, bool is_figure) {
    Findings faults = {.arena = reader->arena};
    const Node *map = json_read(source_new(reader->arena, "", cell->text, strlen(cell->text)),
                                JSON_STRICT, &faults);
    if (!map && is_figure) {
        findings_add(reader->table->findings, CODE_SYNTAX, cell->span,
                     "this cell starts with {, and %s", faults.items->message);
        findings_help(reader->table->findings,
                      "write \"{\"\"file\"\": \"\"a.json\"\", \"\"pointer\"\": \"\"/time\"\"}\"");
    }
    if (!map || !(is_figure || node_get(map, "file")))
        return NULL;
    place_in_cell(reader->arena, map, cell->span);
    return map;
}

/* Under "t (ms)", 10 is "10 ms", which is then converted like any typed value. */
static Node *with_unit(Arena *arena, Node *figure, const char *unit) {
    for (size_t i = 0; i < node_item_count(figure); i++)
        with_unit(arena, (Node *)figure->items[i], unit);
    if (unit && node_text(figure) && g_ascii_isdigit(figure->text[figure->count - 1]) &&
        !strchr(figure->text, '/') && !strstr(figure->text, " over "))
        *figure =
            *scalar_new(arena, arena_concat(arena, figure->text, " ", unit, NULL), figure->span);
    return figure;
}

static const Node *value_new(const CsvParse *reader, const CsvCell *cell, size_t column) {
    const Node *reference = *cell->text == '{' && reader->is_value[column]
                                ? reference_new(reader, cell, reader->is_figure[column])
                                : NULL;
    if (reference)
        return reference;
    if (!reader->is_figure[column]) {
        Node *text = scalar_new(reader->arena, cell->text, cell->span);
        text->kind = text->kind == NODE_NULL ? NODE_STRING : text->kind;
        return text;
    }
    NumberHabits *habits = &reader->habits[column];
    bool is_list = *cell->text == '[' && g_str_has_suffix(cell->text, "]");
    return with_unit(reader->arena,
                     is_list ? list_new(reader, cell, habits)
                             : figure_new(reader, cell->text, cell->span, habits),
                     reader->table->columns.items[column].unit);
}

/* pandas numbers its rows in a first column that has no name. */
static void check_unnamed(const CsvParse *reader, const CsvCell *cell, size_t column) {
    CsvColumn *header = &reader->table->columns.items[column];
    if (*header->name || (column == 0 && !cell->text[strspn(cell->text, "0123456789")]))
        return;
    findings_add(reader->table->findings, CODE_UNKNOWN_KEY, cell->span,
                 "this cell's column has no name in the header");
    header->name = "x-reported";
}

static Node *row_new(const CsvParse *reader, const CsvLine *line) {
    Node *row = node_new(reader->arena, NODE_MAP);
    row->span = line->items[0].span;
    row->span.width = UINT16_MAX;
    if (reader->table->is_cut_short)
        node_put_new(reader->arena, row, ROW_CUT_SHORT, NODE_NULL);
    for (size_t i = 0; i < MIN(line->count, reader->table->columns.count); i++) {
        const CsvCell *cell = csv_table_cell(line, i);
        if (cell && reader->keys[i]) {
            Pair pair = {reader->keys[i], value_new(reader, cell, i)};
            *ARENA_PUSH(reader->arena, row->pairs, row->count) = pair;
        } else if (cell) {
            check_unnamed(reader, cell, i);
        }
    }
    return row;
}

static GHashTable *set_of(const Words *words) {
    GHashTable *set = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (word, *words)
        g_hash_table_add(set, (char *)*word);
    return set;
}

static void read_keys(const CsvParse *reader, CsvShape shape) {
    Findings *findings = reader->table->findings;
    g_autoptr(GHashTable) figures = set_of(shape.figures);
    g_autoptr(GHashTable) texts = set_of(shape.texts);
    size_t before = findings->count;
    bool has_required = false;
    for (size_t i = 0; i < reader->table->columns.count; i++) {
        const CsvColumn *column = &reader->table->columns.items[i];
        if (column->key) {
            Node *key = node_new_text(reader->arena, column->key);
            key->span = column->span;
            reader->keys[i] = key;
            reader->is_figure[i] = g_hash_table_contains(figures, column->key);
            reader->is_value[i] = reader->is_figure[i] || g_hash_table_contains(texts, column->key);
            has_required |= strcmp(column->key, shape.required) == 0;
        } else if (*column->name && g_ascii_strncasecmp(column->name, "x-", 2) != 0) {
            findings_add(findings, CODE_UNKNOWN_KEY, column->span, "unknown column \"%s\"",
                         text_excerpt(reader->arena, column->name));
            findings_help(findings, "%s, and your own columns as x-NAME",
                          words_suggest(shape.keys, column->name));
        }
    }
    if (!has_required && findings->count == before)
        findings_add(findings, CODE_MISSING_COLUMN, reader->table->columns.items->span,
                     "the header has no column \"%s\"", shape.required);
}

/* Counted in the bare text, since a tree of too many would not fit in the memory allowed. */
static size_t count_samples(const char *text) {
    size_t count = 0, in_list = 0;
    for (; *text; text++) {
        if (*text == '[')
            in_list = 1;
        else if (*text == ',' || *text == ';')
            in_list += in_list > 0;
        else if (*text == ']')
            count += in_list;
        if (*text == ']' || *text == '"')
            in_list = 0;
    }
    return count;
}

static const Node *refuse(const char *limit, Span span, Findings *findings) {
    findings_add(findings, CODE_LIMIT, span, "more than the limit of %s", limit);
    return NULL;
}

const Node *csv_read(const Source *source, CsvShape shape, Findings *findings) {
    Arena *arena = findings->arena;
    size_t before = findings->count, samples = count_samples(source->text);
    if (samples > *shape.samples_left)
        return refuse("10,000,000 samples for a record", (Span){.source = source}, findings);
    *shape.samples_left -= samples;
    CsvTable *table = csv_table_open(source, shape.keys, shape.required, findings);
    if (!table)
        return NULL;
    size_t width = table->columns.count;
    CsvParse reader = {arena,
                       table,
                       ARENA_NEW(arena, const Node *, width),
                       ARENA_NEW(arena, bool, width),
                       ARENA_NEW(arena, bool, width),
                       ARENA_NEW(arena, NumberHabits, width),
                       arena_string(arena)};
    read_keys(&reader, shape);
    Node *rows = node_new(arena, NODE_LIST);
    rows->span.source = source;
    for (const CsvLine *line = NULL; (line = csv_table_next(table));) {
        if (rows->count == LIMIT_ROWS)
            return refuse("100,000 rows", line->items[0].span, findings);
        node_append(arena, rows, row_new(&reader, line));
    }
    csv_number_settle(reader.habits, width, table->delimiter, findings);
    return findings->count == before ? rows : NULL;
}

/* A table of the user's own as rows: columns mapped by name, and repeated rows as samples. */
#include "project/evidence_files.h"

#include "base/number.h"
#include "document/csv/csv.h"
#include "document/csv/number.h"
#include "study/figure.h"
#include "study/unit.h"

const char *const run_key_names[RUN_KEYS] = {"variant", "workload", "hardware", "build", "job"};

const char *table_column_name(Arena *arena, const HeldTable *sheet, size_t column) {
    const char *name = sheet->header.items[column].text;
    return *name ? name : arena_printf(arena, "column %zu", column + 1);
}

static bool find_column(ColumnList *columns, const HeldTable *sheet, const Node *name,
                        Findings *findings) {
    Words names = {.arena = findings->arena};
    size_t before = columns->count;
    for (size_t i = 0; i < sheet->header.count; i++) {
        words_add(&names, table_column_name(findings->arena, sheet, i));
        if (g_ascii_strcasecmp(names.items[i], name->text) == 0)
            *LIST_PUSH(findings->arena, *columns) = i;
    }
    const char *shown = text_excerpt(findings->arena, name->text);
    if (columns->count == before) {
        findings_add(findings, CODE_MISSING_COLUMN, name->span, "%s has no column \"%s\"",
                     sheet->header.items->span.source->path, shown);
        const char *nearest = words_nearest(&names, name->text);
        if (nearest)
            findings_help(findings, "the file has \"%s\"", nearest);
    } else if (columns->count > before + 1) {
        findings_add(findings, CODE_DUPLICATE_KEY,
                     sheet->header.items[columns->items[before + 1]].span,
                     "the name \"%s\" is repeated", shown);
        findings_help(findings, "give each a name of its own");
    }
    return columns->count == before + 1;
}

bool table_find_columns(ColumnList *columns, const HeldTable *sheet, const Node *names,
                        Findings *findings) {
    bool found = !node_text(names) || find_column(columns, sheet, names, findings);
    NODE_EACH_ITEM (name, names)
        found &= node_text(name) && find_column(columns, sheet, name, findings);
    return found;
}

const char *table_cell_text(const CsvLine *row, size_t column) {
    const char *text = row->items[column].text;
    if (g_ascii_isdigit(*text))
        return text;
    return !*text || figure_is_dash(text) || word_is_among(text, strlen(text), " n/a na null -- ")
               ? NULL
               : text;
}

const char *table_figure_text(Arena *arena, const char *cell) {
    if (!strpbrk(cell, "(+\xC2"))
        return cell;
    char *text = arena_strdup(arena, cell), *remark = strchr(text, '(');
    if (remark && remark > text && g_str_has_suffix(remark, ")") &&
        (strpbrk(remark, "0123456789") || !unit_in_name(remark)))
        *remark = '\0';
    /* Nothing says what follows a ±, so only its unit counts. */
    static const char *const signs[] = {"\u00B1", "+/-", "+-"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        char *sign = strstr(text, signs[i]);
        Number margin;
        const char *after = sign ? g_strchug(sign + strlen(signs[i])) : "";
        if (!sign || !*after)
            continue;
        const char *unit = after + strspn(after, "0123456789.,");
        unit = number_scan(&margin, after) ? MAX(unit, after + margin.length) : unit;
        *sign = '\0';
        bool lacks_unit = *g_strchomp(text) && g_ascii_isdigit(text[strlen(text) - 1]);
        return lacks_unit && !strchr(unit, '%') ? g_strchomp(arena_concat(arena, text, unit, NULL))
                                                : text;
    }
    return g_strchomp(text);
}

/* "fp8" or "Batch 8, short": a bare number gets its column's name. NULL if all are empty. */
static const char *label_of(Arena *arena, const HeldTable *sheet, const CsvLine *row,
                            ColumnList columns) {
    const char *label = NULL;
    EACH (column, columns) {
        const char *part = table_cell_text(row, *column);
        if (part && number_parse(NULL, part))
            part = arena_concat(arena, table_column_name(arena, sheet, *column), " ", part, NULL);
        label = label && part ? arena_concat(arena, label, ", ", part, NULL) : part ? part : label;
    }
    return label;
}

HeldTable table_turn(Arena *arena, const HeldTable *sheet, ColumnList variants, ColumnList names) {
    HeldTable turned = {.delimiter = sheet->delimiter};
    const char *unit = NULL;
    *LIST_PUSH(arena, turned.header) = (CsvCell){"variant", sheet->header.items->span, false};
    EACH (column, variants) {
        CsvLine *line = LIST_PUSH(arena, turned.rows);
        *LIST_PUSH(arena, *line) = sheet->header.items[*column];
        /* The unit of "FP8 (ms)" is that of the cells below it. */
        const char *bracket = strrchr(line->items->text, '(');
        const char *own = bracket ? unit_in_name(bracket) : NULL;
        unit = unit ? unit : own;
        if (own)
            line->items->text = g_strchomp(
                arena_strndup(arena, line->items->text, (size_t)(bracket - line->items->text)));
        EACH (row, sheet->rows) {
            CsvCell *cell = LIST_PUSH(arena, *line);
            *cell = row->items[*column];
            if (own && strcmp(own, unit) != 0 && number_parse(NULL, cell->text))
                cell->text = arena_concat(arena, cell->text, " ", own, NULL);
        }
    }
    EACH (row, sheet->rows) {
        const char *name = label_of(arena, sheet, row, names);
        name = name ? name : "";
        *LIST_PUSH(arena, turned.header) =
            (CsvCell){unit ? g_strchug(arena_printf(arena, "%s (%s)", name, unit)) : name,
                      row->items[names.count ? names.items[names.count - 1] : 0].span, false};
    }
    return turned;
}

void table_skip_rows(Arena *arena, HeldTable *sheet, const Node *texts) {
    HeldTable kept = {sheet->header, .delimiter = sheet->delimiter};
    EACH (row, sheet->rows) {
        bool is_named = false;
        NODE_EACH_ITEM (text, texts)
            EACH (cell, *row)
                is_named |= node_text(text) && g_ascii_strcasecmp(cell->text, text->text) == 0;
        if (!is_named)
            *LIST_PUSH(arena, kept.rows) = *row;
    }
    *sheet = kept;
}

/* A cell that is merged with those below it leaves them empty, at the start of their rows. */
static CsvLine fill_down(Arena *arena, const CsvLine *row, const CsvLine *above,
                         const ColumnList keys[RUN_KEYS]) {
    size_t first = 0;
    while (first < row->count && !*row->items[first].text)
        first++;
    bool is_key = first > 0 && first < row->count && g_ascii_isalpha(*row->items[first].text);
    for (RunKey key = 0; first > 0 && key < RUN_KEYS; key++)
        EACH (column, keys[key])
            is_key |= *column == first;
    CsvLine filled = *row;
    if (is_key && above->items) {
        filled.items = arena_copy(arena, row->items, row->count * sizeof *row->items);
        memcpy(filled.items, above->items, first * sizeof *row->items);
    }
    return filled;
}

/* Such as a heading between rows, or a footnote. */
static bool has_one_cell(const CsvLine *row) {
    size_t filled = 0;
    for (size_t i = 0; i < row->count && filled < 2; i++)
        filled += *row->items[i].text != '\0';
    return filled < 2 && row->count > 2;
}

TableRuns table_runs(const HeldTable *sheet, const ColumnList keys[RUN_KEYS], Findings *findings) {
    Arena *arena = findings->arena;
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) identity = g_string_new(NULL);
    TableRuns runs = {0};
    CsvLine named = {0};
    const CsvLine *heading = NULL;
    EACH (row, sheet->rows) {
        named = fill_down(arena, row, &named, keys);
        g_string_truncate(identity, 0);
        for (RunKey key = 0; key < RUN_KEYS; key++)
            EACH (column, keys[key])
                g_string_append_c(g_string_append(identity, named.items[*column].text), '\n');
        size_t place =
            GPOINTER_TO_SIZE(g_hash_table_lookup(places, g_string_ascii_down(identity)->str));
        if (!place && has_one_cell(row)) {
            heading = *row->items->text ? row : heading;
            continue;
        }
        if (place && heading && runs.items[place - 1].rows.items[0] < heading) {
            findings_add(findings, CODE_BAD_ROW, heading->items->span,
                         "only this heading tells the rows below it from those above");
            findings_help(findings, "put it in a column of its own, in each of its rows");
            heading = NULL;
        }
        if (!place) {
            TableRun *run = LIST_PUSH(arena, runs);
            for (RunKey key = 0; key < RUN_KEYS; key++)
                run->keys[key] = label_of(arena, sheet, &named, keys[key]);
            if (keys[KEY_VARIANT].count && !run->keys[KEY_VARIANT]) {
                findings_add(findings, CODE_BAD_ROW, row->items[*keys[KEY_VARIANT].items].span,
                             "this row names no variant");
                findings_help(findings, "fill the cell in, or delete the row");
                return (TableRuns){0};
            }
            place = runs.count;
            g_hash_table_insert(places, arena_strdup(arena, identity->str),
                                GSIZE_TO_POINTER(place));
        }
        *LIST_PUSH(arena, runs.items[place - 1].rows) = row;
    }
    return runs;
}

typedef struct {
    const Node *key;
    size_t column;
    const char *unit; /* of the header, if the metric has one to convert to */
    bool is_text, is_speed;
} MappedMetric;

typedef struct {
    Arena *arena;
    HeldTable sheet;
    ColumnList keys[RUN_KEYS];
    LIST_OF(MappedMetric) metrics;
    NumberHabits *habits; /* by column */
    bool commas_part_thousands;
    GString *buffer;
} MappedTable;

static bool choose_sheet(HeldTable *sheet, const Source *source, HeldTables sheets,
                         const Node *reference, Findings *findings) {
    const Node *number = node_get(reference, "table"), *across = node_get(reference, "across");
    double place = number ? node_number(number) : 1;
    if (!(place >= 1 && place <= (double)sheets.count)) {
        findings_add(findings, CODE_NO_VALUE, (number ? number : reference)->span,
                     "%s has %zu table%s", source->path, sheets.count,
                     sheets.count == 1 ? "" : "s");
        return false;
    }
    *sheet = sheets.items[(size_t)place - 1];
    ColumnList variants = {0}, names = {0};
    if (!sheet_is_even(sheet, findings) ||
        !table_find_columns(&variants, sheet, node_get(across, "variants"), findings) ||
        !table_find_columns(&names, sheet, node_get(across, "names"), findings))
        return false;
    table_skip_rows(findings->arena, sheet, node_get(reference, "skip"));
    if (across)
        *sheet = table_turn(findings->arena, sheet, variants, names);
    return true;
}

static bool map_column(MappedTable *table, const Pair *pair, const Study *study,
                       Findings *findings) {
    for (RunKey key = 0; key < RUN_KEYS; key++)
        if (strcmp(pair->key->text, run_key_names[key]) == 0)
            return table_find_columns(&table->keys[key], &table->sheet, pair->value, findings);
    ColumnList found = {0};
    if (!table_find_columns(&found, &table->sheet, pair->value, findings))
        return false;
    if (found.count != 1) {
        findings_add(findings, CODE_BAD_VALUE, pair->key->span, "a metric has one column");
        return false;
    }
    MappedMetric *mapped = LIST_PUSH(table->arena, table->metrics);
    *mapped = (MappedMetric){pair->key, *found.items, .is_text = true};
    EACH (metric, study->metrics)
        if (g_ascii_strcasecmp(metric->name.id, pair->key->text) == 0) {
            const char *unit = unit_in_name(table->sheet.header.items[*found.items].text);
            mapped->is_text = metric->better == BETTER_SAME;
            mapped->is_speed = metric->is_speed;
            mapped->unit = metric->unit && g_strcmp0(unit, metric->unit) != 0 ? unit : NULL;
        }
    return true;
}

/* Any number of the table can show which decimal mark it has. */
static void learn_decimal_mark(MappedTable *table) {
    NumberHabits all = {0};
    EACH (row, table->sheet.rows) {
        EACH (cell, *row)
            if (g_ascii_isdigit(*cell->text) && strpbrk(cell->text, ".,"))
                csv_number_normalise(g_string_truncate(table->buffer, 0), cell->text, cell->span,
                                     &all);
        if (all.sure[MARK_POINT] || all.sure[MARK_COMMA])
            break;
    }
    table->commas_part_thousands = all.sure[MARK_POINT] && !all.sure[MARK_COMMA];
    memcpy(table->habits[table->sheet.header.count].sure, all.sure, sizeof all.sure);
}

static const Node *cell_value(MappedTable *table, const MappedMetric *metric, const CsvCell *cell) {
    if (metric->is_text)
        return node_new_text_at(table->arena, cell->text, cell->span);
    const char *text = table_figure_text(table->arena, cell->text), *comma = strchr(text, ',');
    if (comma && table->commas_part_thousands && strspn(comma + 1, "0123456789") == 3 &&
        *text != '0' && !strchr(comma + 1, ','))
        text = arena_printf(table->arena, "%.*s%s", (int)(comma - text), text, comma + 1);
    GString *figure = g_string_truncate(table->buffer, 0);
    csv_number_normalise(figure, text, cell->span, &table->habits[metric->column]);
    if (metric->unit && figure->len && g_ascii_isdigit(figure->str[figure->len - 1]) &&
        !strchr(figure->str, '/'))
        g_string_append(g_string_append_c(figure, ' '), metric->unit);
    return node_new_text_at(table->arena, arena_strdup(table->arena, figure->str), cell->span);
}

static void add_run(Node *rows, MappedTable *table, const TableRun *run, const Node *reference) {
    Arena *arena = table->arena;
    Node *row = node_new(arena, NODE_MAP);
    row->span = run->rows.items[0]->items->span;
    EACH (metric, table->metrics) {
        Node *samples = node_new(arena, NODE_LIST);
        EACH (line, run->rows)
            if (table_cell_text(*line, metric->column))
                node_append(arena, samples,
                            cell_value(table, metric, &(*line)->items[metric->column]));
        if (samples->count == 0)
            continue;
        samples->span = samples->items[0]->span;
        *ARENA_PUSH(arena, row->pairs, row->count) =
            (Pair){metric->key, samples->count > 1 ? samples : samples->items[0]};
        size_t empty = run->rows.count - samples->count;
        if (metric->is_speed && empty > 1 && empty * 5 > run->rows.count)
            node_put_new(arena, row, ROW_EMPTY_CELLS, NODE_NULL)->text = arena_printf(
                arena, "%zu of %zu runs have no %s", empty, run->rows.count, metric->key->text);
    }
    if (row->count == 0)
        return;
    for (RunKey key = 0; key < RUN_KEYS; key++) {
        const Node *value = run->keys[key] ? node_new_text_at(arena, run->keys[key], row->span)
                                           : node_get(reference, run_key_names[key]);
        if (value)
            node_put(arena, row, run_key_names[key], value);
    }
    node_append(arena, rows, row);
}

const Node *table_rows(const Source *source, HeldTables *sheets, const Node *reference,
                       const Study *study, Findings *findings) {
    Arena *arena = findings->arena;
    size_t before = findings->count;
    MappedTable table = {arena, .buffer = arena_string(arena)};
    if (sheets->count == 0)
        *sheets = sheets_read(source, findings);
    if (findings->count > before ||
        !choose_sheet(&table.sheet, source, *sheets, reference, findings))
        return NULL;
    bool is_mapped = true;
    NODE_EACH_PAIR (pair, node_get(reference, "columns"))
        is_mapped &= map_column(&table, pair, study, findings);
    if (!is_mapped)
        return NULL;
    if (node_get(reference, "across") && table.keys[KEY_VARIANT].count == 0)
        *LIST_PUSH(arena, table.keys[KEY_VARIANT]) = 0;
    size_t habit_count = table.sheet.header.count + 1;
    table.habits = ARENA_NEW(arena, NumberHabits, habit_count);
    learn_decimal_mark(&table);
    Node *rows = node_new(arena, NODE_LIST);
    TableRuns runs = table_runs(&table.sheet, table.keys, findings);
    EACH (run, runs)
        add_run(rows, &table, run, reference);
    csv_number_settle(table.habits, habit_count, table.sheet.delimiter, findings);
    return findings->count == before ? rows : NULL;
}

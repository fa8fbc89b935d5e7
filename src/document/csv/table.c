/* Finds a table's delimiter and header, and hands out its rows. */
#include "document/csv/table.h"

#include "base/limits.h"
#include "base/number.h"
#include "document/yaml/yaml.h"

#include <string.h>

enum { LINES_SEARCHED = 50, BYTES_SEARCHED = 256 * 1024 };

/* Keys by their own spelling, and by their loose one. */
typedef struct {
    GHashTable *exact, *loose;
} KeyIndex;

typedef struct {
    char delimiter;
    size_t start, matches, filled;
} Candidate;

static char *loose_spelling(const char *name) {
    return g_strdelimit(g_ascii_strdown(name, -1), " -", '_');
}

static KeyIndex index_keys(Arena *arena, const Words *keys) {
    KeyIndex index = {arena_table(arena), arena_table(arena)};
    EACH (key, *keys) {
        char *loose = arena_adopt(arena, loose_spelling(*key), g_free);
        bool shared = g_hash_table_contains(index.loose, loose);
        g_hash_table_add(index.exact, (char *)*key);
        g_hash_table_insert(index.loose, loose, shared ? NULL : (char *)*key);
    }
    return index;
}

static const char *find_key(const KeyIndex *index, const char *name) {
    const char *key = g_hash_table_lookup(index->exact, name);
    g_autofree char *loose = key ? NULL : loose_spelling(name);
    return key ? key : g_hash_table_lookup(index->loose, loose);
}

/* "t" for "t (ms)". */
static const char *find_key_before_unit(const KeyIndex *index, const char *name) {
    size_t length = strcspn(name, "([");
    if (!name[length] || !strchr(")]", name[strlen(name) - 1]))
        return NULL;
    g_autofree char *bare = g_strchomp(g_strndup(name, length));
    return find_key(index, bare);
}

/* A line that starts no cell with a number, as a header does. */
static bool is_all_words(const CsvLine *line) {
    EACH (cell, *line)
        if (number_scan(&(Number){0}, cell->text) ||
            word_is_among(cell->text, strlen(cell->text), " nan -nan inf -inf true false "))
            return false;
    return line->count > 1 && *line->items[line->count - 1].text;
}

/* Excel's first line may be "sep=;". With a header of one cell the first of the others wins, and a
 * tab leaves decimal commas whole. */
static const char *possible_delimiters(Arena *arena, const Source *source) {
    const char *text = source->text + source_bom_length(source);
    text += *text == '"';
    if (g_ascii_strncasecmp(text, "sep=", 4) == 0 && text[4] && strchr(",;\t|", text[4]))
        return arena_strndup(arena, text + 4, 1);
    return "\t,;|";
}

/* Adds the line's cells to `seen`. */
static Candidate weigh_line(const CsvLine *line, char delimiter, const KeyIndex *index,
                            Words *seen) {
    Candidate candidate = {delimiter, line->start, 0, 0};
    EACH (cell, *line) {
        candidate.matches +=
            find_key(index, cell->text) ? 2 : !!find_key_before_unit(index, cell->text);
        candidate.filled += *cell->text != '\0';
        if (*cell->text)
            words_add(seen, arena_strdup(seen->arena, cell->text));
    }
    return candidate;
}

static Candidate find_header(const Source *source, const KeyIndex *index, Words *seen) {
    Source top = {source->path, source->text, MIN(source->length, BYTES_SEARCHED)};
    Findings ignored = {.arena = seen->arena};
    Candidate best = {0};
    for (const char *delimiter = possible_delimiters(seen->arena, source); *delimiter;
         delimiter++) {
        g_autoptr(CsvLines) lines = csv_lines_new(&top, *delimiter, &ignored);
        const CsvLine *line = NULL;
        bool has_rows = false; /* the best so far does, and so a later table is no better */
        for (int i = 0; i < LINES_SEARCHED && (line = csv_lines_next(lines)); i++) {
            Candidate candidate = weigh_line(line, *delimiter, index, seen);
            if (candidate.matches > best.matches || (candidate.matches == best.matches &&
                                                     candidate.filled > best.filled && !has_rows)) {
                best = candidate;
                has_rows = false;
            } else if (best.delimiter == *delimiter && best.matches > 0) {
                has_rows |=
                    candidate.filled == best.filled && best.filled > 1 && !is_all_words(line);
            }
        }
    }
    return best;
}

static void report_no_header(const Source *source, const char *required, const Words *seen,
                             Findings *findings) {
    findings_add(findings, CODE_MISSING_COLUMN, (Span){.source = source},
                 "no line near the top is a header with the column \"%s\"", required);
    const char *nearest = words_nearest(seen, required);
    if (nearest)
        findings_help(findings, "the file has \"%s\"", nearest);
}

/* A column that is spelt exactly as its key takes it from those that are not. */
static bool read_header(CsvTable *table, const CsvLine *line, const KeyIndex *index) {
    Arena *arena = table->findings->arena;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (cell, *line)
        g_hash_table_add(names, (char *)cell->text);
    EACH (cell, *line) {
        const char *key = find_key(index, cell->text);
        if (key && strcmp(key, cell->text) != 0 && g_hash_table_contains(names, key))
            key = NULL;
        if (key)
            g_hash_table_add(taken, (char *)key);
        *LIST_PUSH(arena, table->columns) =
            (CsvColumn){arena_strdup(arena, cell->text), key, cell->span, NULL};
    }
    EACH (column, table->columns) {
        const char *key = column->key ? NULL : find_key_before_unit(index, column->name);
        if (!key || g_hash_table_contains(taken, key))
            continue;
        const char *inside = strpbrk(column->name, "([") + 1;
        column->key = key;
        column->unit = g_strstrip(arena_strndup(arena, inside, strlen(inside) - 1));
    }
    g_hash_table_remove_all(taken);
    EACH (column, table->columns)
        if (column->key && !g_hash_table_add(taken, (char *)column->key)) {
            findings_add(table->findings, CODE_DUPLICATE_KEY, column->span,
                         "the column \"%s\" is repeated", column->key);
            return false;
        }
    table->last_next = line->next;
    table->header_end = line->end;
    table->header_next = line->next;
    return true;
}

static bool is_same_line(const CsvLine *a, const CsvLine *b) {
    for (size_t i = 0; i < a->count && a->count == b->count; i++)
        if (strcmp(a->items[i].text, b->items[i].text) != 0)
            return false;
    return a->count == b->count;
}

static bool refuse_width(const CsvLine *row, size_t width, Span span, Findings *findings) {
    findings_add(findings, CODE_SYNTAX, span, "this row has %zu cell%s, and the header has %zu",
                 row->count, row->count == 1 ? "" : "s", width);
    return false;
}

bool sheet_is_even(const HeldTable *sheet, Findings *findings) {
    EACH (row, sheet->rows)
        if (row->count != sheet->header.count) {
            refuse_width(row, sheet->header.count, row->items->span, findings);
            findings_help(findings, "give it a cell for each column, with - for what is missing");
            return false;
        }
    return true;
}

/* The first of those whose header names most keys, if it names as many as `least`. */
static const HeldTable *choose_markdown(HeldTables tables, const KeyIndex *index, size_t least,
                                        Words *seen) {
    const HeldTable *best = NULL;
    EACH (table, tables) {
        size_t matches = weigh_line(&table->header, '|', index, seen).matches;
        if (matches >= least) {
            best = table;
            least = matches + 1;
        }
    }
    return best;
}

static CsvTable *open_markdown(HeldTables tables, const HeldTable *chosen, const KeyIndex *index,
                               Findings *findings) {
    CsvTable *table = ARENA_NEW(findings->arena, CsvTable, 1);
    *table = (CsvTable){.delimiter = '|', .findings = findings};
    EACH (part, tables) {
        if (!is_same_line(&part->header, &chosen->header))
            continue;
        if (part != chosen)
            *LIST_PUSH(findings->arena, table->rest) = part->header;
        EACH (row, part->rows)
            *LIST_PUSH(findings->arena, table->rest) = *row;
    }
    return read_header(table, &chosen->header, index) ? table : NULL;
}

static CsvTable *open_csv(const Source *source, Candidate header, const KeyIndex *index,
                          Findings *findings) {
    CsvTable *table = ARENA_NEW(findings->arena, CsvTable, 1);
    *table = (CsvTable){.delimiter = header.delimiter, .findings = findings};
    table->lines = arena_adopt(findings->arena, csv_lines_new(source, header.delimiter, findings),
                               (GDestroyNotify)csv_lines_free);
    const CsvLine *line = csv_lines_next(table->lines);
    while (line && line->start < header.start)
        line = csv_lines_next(table->lines);
    return line && read_header(table, line, index) ? table : NULL;
}

static bool is_text(const Source *source, Findings *findings) {
    if (findings_require_utf8(findings, source))
        return true;
    findings->items[findings->count - 1].span.source =
        source_new(findings->arena, source->path, NULL, 0);
    return false;
}

CsvTable *csv_table_open(const Source *source, const Words *keys, const char *required,
                         Findings *findings) {
    if (!is_text(source, findings))
        return NULL;
    g_autoptr(Arena) scratch = arena_new();
    KeyIndex index = index_keys(scratch, keys);
    Words seen = {.arena = scratch};
    Candidate header = find_header(source, &index, &seen);
    HeldTables tables = markdown_tables(findings->arena, source);
    const HeldTable *chosen = choose_markdown(tables, &index, MAX(header.matches, 1), &seen);
    if (chosen)
        return open_markdown(tables, chosen, &index, findings);
    CsvTable *table = header.matches > 0 ? open_csv(source, header, &index, findings) : NULL;
    if (table)
        table->required = required;
    if (header.matches == 0)
        report_no_header(source, required, &seen, findings);
    return table;
}

/* Files that were joined with cat have one header each. */
static bool repeats_header(const CsvTable *table, const CsvLine *row) {
    for (size_t i = 0; i < row->count && row->count == table->columns.count; i++)
        if (strcmp(row->items[i].text, table->columns.items[i].name) != 0)
            return false;
    return row->count == table->columns.count;
}

static bool may_be_split_number(const CsvCell *first, const CsvCell *second) {
    const char *digits = first->text + (*first->text == '-');
    return !first->quoted && !second->quoted && *digits && !digits[strspn(digits, "0123456789")] &&
           g_ascii_isdigit(*second->text);
}

/* The cell that shows a row to be too wide. Empty ones at its end are harmless, unless a comma
 * inside a number may have pushed them there. */
static const CsvCell *surplus_cell(const CsvTable *table, const CsvLine *row) {
    for (size_t i = table->columns.count; i < row->count; i++)
        if (*row->items[i].text)
            return &row->items[i];
    for (size_t i = 1; i < row->count && row->count > table->columns.count; i++)
        if (table->delimiter == ',' && may_be_split_number(&row->items[i - 1], &row->items[i]))
            return &row->items[i - 1];
    return NULL;
}

static const CsvLine *next_line(CsvTable *table) {
    if (table->lines)
        return csv_lines_next(table->lines);
    if (table->rest.count == 0)
        return NULL;
    table->rest.count--;
    return table->rest.items++;
}

/* Another table's header comes after an empty line, or names the required column again. */
static bool opens_other_table(CsvTable *table, const CsvLine *line) {
    if (!table->may_have_others || !table->lines || !is_all_words(line))
        return false;
    bool has_required = false;
    EACH (cell, *line)
        has_required |= g_ascii_strcasecmp(cell->text, table->required) == 0;
    if (!has_required && line->start == table->last_next)
        return false;
    table->other_width = line->count;
    table->other_is_alike = has_required || line->count == table->columns.count;
    return true;
}

const CsvLine *csv_table_next(CsvTable *table) {
    const CsvLine *row = next_line(table);
    for (; row; row = next_line(table)) {
        bool repeats = repeats_header(table, row);
        bool is_header = repeats || opens_other_table(table, row);
        table->repeated_headers += repeats;
        table->last_next = row->next;
        if (repeats || row->count != table->other_width)
            table->other_width = 0;
        if (!is_header)
            break;
    }
    if (!row || table->other_width)
        return row;
    bool is_short = row->count < table->columns.count;
    table->is_cut_short = is_short && !table->has_short_row && row->end == row->next;
    table->is_cut_short |= is_short && !table->lines;
    table->has_short_row |= is_short;
    bool is_refused = is_short && !table->lines && !table->may_have_others;
    const CsvCell *surplus = is_refused ? row->items : surplus_cell(table, row);
    if (!surplus)
        return row;
    refuse_width(row, table->columns.count, surplus->span, table->findings);
    if (table->delimiter == ',')
        findings_help(table->findings,
                      "a comma ends a cell: put a list, or a number with a comma, in quotes");
    return NULL;
}

/* With no keys to look for, the header is the first line with most cells that start no number, and
 * the delimiter the one that gives most lines its width. */
static Candidate find_header_by_shape(const Source *source, Arena *scratch) {
    Source top = {source->path, source->text, MIN(source->length, BYTES_SEARCHED)};
    Findings ignored = {.arena = scratch};
    Candidate best = {0};
    for (const char *delimiter = possible_delimiters(scratch, source); *delimiter; delimiter++) {
        g_autoptr(CsvLines) lines = csv_lines_new(&top, *delimiter, &ignored);
        Candidate own = {0};
        size_t width = 0;
        const CsvLine *line = NULL;
        for (int i = 0; i < LINES_SEARCHED && (line = csv_lines_next(lines)); i++) {
            size_t names = 0, figures = 0;
            EACH (cell, *line)
                if (*cell->text)
                    ++*(strchr("0123456789.-+", *cell->text) ? &figures : &names);
            if (line->count > 1 && names > own.filled && (figures == 0 || own.filled < 2)) {
                own = (Candidate){*delimiter, line->start, names, names};
                width = line->count;
            }
            own.matches += line->count == width;
            /* Below the first row of figures, a line of words is a row too. */
            own.filled = figures > 0 && own.filled > 1 ? SIZE_MAX : own.filled;
        }
        best = own.matches > best.matches ? own : best;
    }
    return best;
}

static CsvLine copy_line(Arena *arena, const CsvLine *line, size_t width) {
    CsvLine copy = *line;
    copy.count = MIN(line->count, width);
    copy.items = arena_copy(arena, line->items, copy.count * sizeof *line->items);
    EACH (cell, copy)
        cell->text = arena_strdup(arena, cell->text);
    return copy;
}

HeldTables sheets_read(const Source *source, Findings *findings) {
    Arena *arena = findings->arena;
    size_t before = findings->count;
    if (!is_text(source, findings))
        return (HeldTables){0};
    HeldTables sheets = markdown_tables(arena, source);
    Candidate header = sheets.count ? (Candidate){0} : find_header_by_shape(source, arena);
    KeyIndex no_keys = index_keys(arena, &(Words){0});
    CsvTable *table = header.matches ? open_csv(source, header, &no_keys, findings) : NULL;
    if (!table)
        return sheets;
    HeldTable *sheet = LIST_PUSH(arena, sheets);
    *sheet = (HeldTable){{.start = header.start}, .delimiter = table->delimiter};
    EACH (column, table->columns)
        *LIST_PUSH(arena, sheet->header) = (CsvCell){column->name, column->span, false};
    for (const CsvLine *row = NULL; sheet->rows.count <= LIMIT_ROWS &&
                                    (row = csv_table_next(table)) &&
                                    !g_str_has_prefix(row->items->text, "```");)
        *LIST_PUSH(arena, sheet->rows) = copy_line(arena, row, sheet->header.count);
    if (sheet->rows.count > LIMIT_ROWS)
        findings_add(findings, CODE_LIMIT, (Span){.source = source},
                     "more than the limit of 100,000 rows");
    return findings->count == before ? sheets : (HeldTables){0};
}

const CsvCell *csv_table_cell(const CsvLine *row, size_t column) {
    const CsvCell *cell = column < row->count ? &row->items[column] : NULL;
    if (!cell || !*cell->text || strcmp(cell->text, "-") == 0)
        return NULL;
    bool is_word = g_ascii_isalpha(*cell->text) || *cell->text == '~';
    return is_word && !cell->quoted && yaml_plain_kind(cell->text) == NODE_NULL ? NULL : cell;
}

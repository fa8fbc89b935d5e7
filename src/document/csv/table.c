#include "document/csv/table.h"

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
    KeyIndex index = {g_hash_table_new(g_str_hash, g_str_equal),
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    arena_adopt(arena, index.exact, (GDestroyNotify)g_hash_table_unref);
    arena_adopt(arena, index.loose, (GDestroyNotify)g_hash_table_unref);
    EACH (key, *keys) {
        char *loose = loose_spelling(*key);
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

/* Excel's first line may be "sep=;". With a header of one cell the first of the others wins, and a
 * tab leaves decimal commas whole. */
static const char *possible_delimiters(Arena *arena, const Source *source) {
    const char *text = source->text + source_bom_length(source);
    text += *text == '"';
    if (g_ascii_strncasecmp(text, "sep=", 4) == 0 && text[4] && strchr(",;\t|", text[4]))
        return arena_strndup(arena, text + 4, 1);
    return "\t,;|";
}

/* Adds every cell that it sees to `seen`. */
static Candidate find_header(const Source *source, const KeyIndex *index, Words *seen) {
    Source top = {source->path, source->text, MIN(source->length, BYTES_SEARCHED)};
    Findings ignored = {.arena = seen->arena};
    Candidate best = {0};
    for (const char *delimiter = possible_delimiters(seen->arena, source); *delimiter;
         delimiter++) {
        g_autoptr(CsvLines) lines = csv_lines_new(&top, *delimiter, &ignored);
        const CsvLine *line = NULL;
        for (int i = 0; i < LINES_SEARCHED && (line = csv_lines_next(lines)); i++) {
            Candidate candidate = {*delimiter, line->start, 0, 0};
            EACH (cell, *line) {
                candidate.matches += find_key(index, cell->text) != NULL;
                candidate.filled += *cell->text != '\0';
                if (*cell->text)
                    words_add(seen, arena_strdup(seen->arena, cell->text));
            }
            if (candidate.matches > best.matches ||
                (candidate.matches == best.matches && candidate.filled > best.filled))
                best = candidate;
        }
    }
    return best;
}

static void report_no_header(const Source *source, const char *required, const Words *seen,
                             Findings *findings) {
    findings_add(findings, LEVEL_INVALID, "missing-column", (Span){.source = source},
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
        if (key && !g_hash_table_add(taken, (char *)key)) {
            findings_add(table->findings, LEVEL_INVALID, "duplicate-key", cell->span,
                         "the column \"%s\" is repeated", key);
            return false;
        }
        *LIST_PUSH(arena, table->columns) =
            (CsvColumn){arena_strdup(arena, cell->text), key, cell->span};
    }
    table->header_end = line->end;
    table->header_next = line->next;
    return true;
}

CsvTable *csv_table_open(const Source *source, const Words *keys, const char *required,
                         Findings *findings) {
    Arena *arena = findings->arena;
    if (!findings_require_utf8(findings, source)) {
        findings->items[findings->count - 1].span.source = source_new(arena, source->path, NULL, 0);
        return NULL;
    }
    g_autoptr(Arena) scratch = arena_new();
    KeyIndex index = index_keys(scratch, keys);
    Words seen = {.arena = scratch};
    Candidate header = find_header(source, &index, &seen);
    if (header.matches == 0) {
        report_no_header(source, required, &seen, findings);
        return NULL;
    }
    CsvTable *table = ARENA_NEW(arena, CsvTable, 1);
    *table = (CsvTable){.delimiter = header.delimiter, .findings = findings};
    table->lines = arena_adopt(arena, csv_lines_new(source, header.delimiter, findings),
                               (GDestroyNotify)csv_lines_free);
    const CsvLine *line = csv_lines_next(table->lines);
    while (line && line->start < header.start)
        line = csv_lines_next(table->lines);
    return line && read_header(table, line, &index) ? table : NULL;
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

const CsvLine *csv_table_next(CsvTable *table) {
    const CsvLine *row = csv_lines_next(table->lines);
    for (; row && repeats_header(table, row); table->repeated_headers++)
        row = csv_lines_next(table->lines);
    const CsvCell *surplus = row ? surplus_cell(table, row) : NULL;
    if (!surplus)
        return row;
    findings_add(table->findings, LEVEL_INVALID, "syntax", surplus->span,
                 "this row has %zu cells, and the header has %zu", row->count,
                 table->columns.count);
    if (table->delimiter == ',')
        findings_help(table->findings,
                      "a comma ends a cell: put a list, or a number with a comma, in quotes");
    return NULL;
}

const CsvCell *csv_table_cell(const CsvLine *row, size_t column) {
    const CsvCell *cell = column < row->count ? &row->items[column] : NULL;
    if (!cell || !*cell->text || strcmp(cell->text, "-") == 0)
        return NULL;
    bool is_word = g_ascii_isalpha(*cell->text) || *cell->text == '~';
    return is_word && !cell->quoted && yaml_plain_kind(cell->text) == NODE_NULL ? NULL : cell;
}

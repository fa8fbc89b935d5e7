/* What tools print, turned into the entries that they would have written as JSON. */
#include "document/csv/lines.h"
#include "document/csv/number.h"
#include "evidence/reading.h"

enum { MOST_LABELS = 400 };

typedef struct {
    int offset;
    const char *key, *text;
} PrintedValue;

static Node *value_new(Arena *arena, const char *text, Span span) {
    Node *node = node_new_text_at(arena, arena_strdup(arena, text), span);
    node->kind = number_parse(NULL, text) ? NODE_NUMBER : NODE_STRING;
    return node;
}

/* "Mean    KLD " becomes "Mean KLD". */
static char *with_single_spaces(char *text) {
    char *to = g_strstrip(text);
    for (const char *at = text; *at; at++)
        if (*at != ' ' || at[1] != ' ')
            *to++ = *at;
    *to = '\0';
    return text;
}

static void find_values(Arena *arena, const Source *log, const TextPair *line, GArray *found) {
    const GRegex *regex = expression(line->second);
    size_t start = source_bom_length(log);
    int group = g_regex_get_capture_count(regex);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match_full(regex, log->text + start, (gssize)(log->length - start), 0, 0, &match,
                            NULL);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        char *key = g_match_info_expand_references(match, line->first, NULL);
        PrintedValue value = {
            .key = with_single_spaces(arena_adopt(arena, key, g_free)),
            .text = g_strchomp(arena_adopt(arena, g_match_info_fetch(match, group), g_free))};
        g_match_info_fetch_pos(match, group, &value.offset, NULL);
        value.offset += (int)start;
        g_array_append_val(found, value);
    }
}

static int compare_offsets(const void *left, const void *right) {
    return COMPARE(((const PrintedValue *)left)->offset, ((const PrintedValue *)right)->offset);
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* A label that comes twice keeps its first value. But a model with two inputs has two shapes, which
 * are printed in no fixed order. */
static void put_printed(Arena *arena, Node *run, const char *key, const Node *value) {
    Pair *known = (Pair *)node_find(run, key);
    if (!known && run->count < MOST_LABELS)
        node_put(arena, run, key, value);
    if (!known || !g_str_equal(key, "shape") || known->value->count > MOST_LABELS)
        return;
    Words shapes = {.arena = arena};
    for (char *rest = arena_concat(arena, known->value->text, " ", value->text, NULL); rest;)
        words_add_once(&shapes, strsep(&rest, " "));
    if (shapes.count > 1)
        qsort(shapes.items, shapes.count, sizeof *shapes.items, compare_texts);
    known->value = node_new_text(arena, words_join(&shapes, " ", " "));
}

/* Leaves out a run that has neither a figure nor a failure, such as one that only built. */
static const Node *finished_runs(Reading *reading, const Tool *tool, const Node *runs) {
    Node *finished = node_new(reading->arena, NODE_LIST);
    NODE_EACH_ITEM (run, runs) {
        bool has_result = node_find(run, "failed");
        NODE_EACH_PAIR (pair, run)
            has_result = has_result || tool_figure(tool, pair->key->text);
        if (has_result)
            node_append(reading->arena, finished, run);
    }
    if (finished->count > 0)
        return finished;
    reading_fail(reading, CODE_NO_VALUE, (Span){0}, "there is no summary of %s in it%s", tool->name,
                 evidence_encoding_remark(reading->evidence));
    const TextPair *cause = tool->causes;
    while (cause && !strstr(evidence_log(reading->evidence, false)->text, cause->first))
        cause++;
    reading_help(reading,
                 cause ? cause->second : "the log ends before the run does, or is another tool's");
    return NULL;
}

const Node *parse_log(Reading *reading, const Tool *tool) {
    Arena *arena = reading->arena;
    TextCursor cursor = {.span.source = evidence_log(reading->evidence, false)};
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(PrintedValue));
    for (const TextPair *line = tool->lines; line->first; line++)
        find_values(arena, cursor.span.source, line, found);
    g_array_sort(found, compare_offsets);
    Node *runs = node_new(arena, NODE_LIST), *run = NULL;
    for (guint i = 0; i < found->len; i++) {
        const PrintedValue *value = &g_array_index(found, PrintedValue, i);
        const char *key = tool_key(tool, value->key);
        Span span = cursor_move(&cursor, (size_t)value->offset);
        if (!run || (node_find(run, key) && key_fits(tool->once, key))) {
            run = node_append_new(arena, runs, NODE_MAP);
            run->span = (Span){span.source, span.line, 1, 1};
        }
        put_printed(arena, run, key, value_new(arena, value->text, span));
    }
    return finished_runs(reading, tool, runs);
}

/* The first that follows the name of a column that marks a table. */
static char delimiter_of(const Source *log) {
    g_autoptr(GMatchInfo) match = NULL;
    int at = 0;
    if (!g_regex_match(expression("(?i)(?:avg_ts|\\bt/s|metric)[ \"]*\\K[|,;\\t]"), log->text, 0,
                       &match))
        return ',';
    g_match_info_fetch_pos(match, 0, &at, NULL);
    return log->text[at];
}

/* A spreadsheet may have saved it again. A number that could be read in two ways stays text. */
static Node *cell_new(Arena *arena, const CsvCell *cell) {
    g_autoptr(GString) bare = g_string_new(cell->text), number = g_string_new(NULL);
    NumberHabits habits = {0};
    g_string_replace(bare, "**", "", 0);
    csv_number_normalise(number, bare->str, cell->span, &habits);
    bool is_sure = number_parse(NULL, number->str) && !habits.unsure[MARK_COMMA].source;
    return value_new(arena, is_sure ? number->str : bare->str, cell->span);
}

/* The rows of each table that has a column `marker`, as maps with keys in lower case. With both
 * streams in one file, other lines lie among them. */
static const Node *read_tables(Reading *reading, const Tool *tool, const char *marker) {
    Arena *arena = reading->arena;
    const Source *log = evidence_log(reading->evidence, false);

    g_autoptr(CsvLines) lines = csv_lines_new(log, delimiter_of(log), &reading->faults);
    Node *rows = node_new(arena, NODE_LIST);
    Words header = {.arena = arena};
    for (const CsvLine *line = NULL; (line = csv_lines_next(lines));) {
        bool is_header = false, is_rule = true;
        EACH (cell, *line) {
            is_header |= key_fits(marker, cell->text);
            is_rule &= !cell->text[strspn(cell->text, "-:")];
        }
        if (is_header) {
            header = (Words){.arena = arena};
            EACH (cell, *line)
                words_add(
                    &header,
                    tool_key(tool, arena_adopt(arena, g_ascii_strdown(cell->text, -1), g_free)));
        } else if (line->count == header.count && !is_rule) {
            Node *row = node_append_new(arena, rows, NODE_MAP);
            row->span = line->items->span;
            for (size_t i = 0; i < header.count; i++)
                if (*header.items[i] && *line->items[i].text)
                    node_put(arena, row, header.items[i], cell_new(arena, &line->items[i]));
        } else if (header.count > 0 && !is_rule &&
                   (line->count * 2 > header.count ||
                    (line->end == line->next && line->count > 1))) {
            reading_fail(reading, CODE_SYNTAX, line->items->span,
                         "this row has %zu cells, and the header has %zu", line->count,
                         header.count);
        }
    }
    return reading->faults.count == 0 ? rows : NULL;
}

const Node *parse_llama_bench(Reading *reading, const Tool *tool) {
    return read_tables(reading, tool, "(?i)avg_ts|(?<!\\w)t/s");
}

/* It has a row for each metric, under "Metric,avg,p99,..." or "Metric,Value". A figure's key is
 * its column and its row, as in "p99 Request Latency (ms)". Tables about GPUs are passed over. */
const Node *parse_aiperf(Reading *reading, const Tool *tool) {
    Arena *arena = reading->arena;
    const Node *rows = read_tables(reading, tool, "(?i)metric");
    Node *runs = node_new(arena, NODE_LIST), *run = NULL;
    NODE_EACH_ITEM (row, rows) {
        const char *metric = node_get_text(row, "metric");
        NODE_EACH_PAIR (
            pair, metric && !node_get(row, "gpu") && !node_get(row, "gpu_index") ? row : NULL) {
            const char *column = pair->key->text;
            const char *key = tool_key(tool, g_str_equal(column, "value")
                                                 ? metric
                                                 : arena_concat(arena, column, " ", metric, NULL));
            if (!key_fits("value|avg|min|max|sum|std|p[0-9.]+", column))
                continue;
            if (!run || node_find(run, key))
                (run = node_append_new(arena, runs, NODE_MAP))->span = row->span;
            put_printed(arena, run, key, pair->value);
        }
    }
    /* It prints two decimals, so fewer at the very end show that the file is cut short. */
    const Source *log = evidence_log(reading->evidence, false);
    if (run &&
        g_regex_match(expression("^[^,\r\n]*,\"?[0-9,]*(?:\\.\\d?)?\\z"), log->text, 0, NULL))
        reading_fail(reading, CODE_SYNTAX, source_span_at(log, log->length),
                     "the last row is cut short");
    return reading->faults.count == 0 ? finished_runs(reading, tool, runs) : NULL;
}

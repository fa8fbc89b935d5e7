/* What tools print, turned into the entries that they would have written as JSON. */
#include "base/number.h"
#include "document/csv/number.h"
#include "document/csv/table.h"
#include "evidence/reading.h"

#include <string.h>

enum { MOST_LABELS = 400 };

typedef struct {
    int offset;
    const char *key, *text;
} PrintedValue;

static Node *value_new(Arena *arena, const char *text, Span span) {
    Node *node = node_new_text(arena, arena_strdup(arena, text));
    node->kind = number_parse(NULL, text) ? NODE_NUMBER : NODE_STRING;
    node->span = span;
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

/* A label that comes twice keeps its first value; but a model with two inputs has two shapes. */
static void put_printed(Arena *arena, Node *run, const char *key, Node *value) {
    Pair *known = (Pair *)node_find(run, key);
    if (!known && run->count < MOST_LABELS)
        node_put(arena, run, key, value);
    else if (known && g_str_equal(key, "shape") && known->value->count < MOST_LABELS &&
             !strstr(known->value->text, value->text))
        known->value = node_new_text(
            arena, arena_concat(arena, known->value->text, " and ", value->text, NULL));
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
    findings_help(&reading->faults, "%s",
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

/* Its table, or its CSV. With both streams in one file, other lines lie among the rows. */
const Node *parse_llama_bench(Reading *reading, const Tool *tool) {
    Arena *arena = reading->arena;
    const Source *log = evidence_log(reading->evidence, false);
    Node *entries = node_new(arena, NODE_LIST);
    bool is_csv = strstr(log->text, "n_prompt");
    Words keys = {arena, (const char *[]){is_csv ? "avg_ts" : "t/s"}, 1};
    CsvTable *table = csv_table_open(log, &keys, *keys.items, &reading->faults);
    for (const CsvLine *line = NULL; table && (line = csv_table_next(table));) {
        if (line->count == 1)
            continue;
        Node *entry = node_append_new(arena, entries, NODE_MAP);
        entry->span = line->items->span;
        for (size_t i = 0; i < MIN(line->count, table->columns.count); i++)
            node_put(arena, entry, tool_key(tool, table->columns.items[i].name),
                     value_new(arena, line->items[i].text, line->items[i].span));
        if (line->count < table->columns.count)
            reading_fail(reading, CODE_SYNTAX, entry->span, "this row is cut short");
    }
    return reading->faults.count == 0 ? entries : NULL;
}

/* Two tables with a row for each metric: "Metric,avg,p99,..." and "Metric,Value". A figure's key is
 * its column and its row, as in "p99 Request Latency (ms)". Tables about GPUs are passed over. */
const Node *parse_aiperf(Reading *reading, const Tool *tool) {
    Arena *arena = reading->arena;
    const Source *log = evidence_log(reading->evidence, false);
    const char *first = strstr(log->text, "avg");
    g_autoptr(CsvLines) lines =
        csv_lines_new(log, first && first > log->text && strchr(";\t", first[-1]) ? first[-1] : ',',
                      &reading->faults);
    g_autoptr(GString) number = g_string_new(NULL);
    Node *runs = node_new(arena, NODE_LIST), *run = NULL;
    Words header = {.arena = arena};
    for (const CsvLine *line = NULL; (line = csv_lines_next(lines));) {
        const char *metric = line->items->text;
        if (key_fits("Metric|Endpoint", metric)) {
            header = (Words){.arena = arena};
            for (size_t i = 0; i < line->count && *line->items[i].text; i++)
                words_add(&header, arena_strdup(arena, line->items[i].text));
            header.count *= header.count > 1 && key_fits("avg|Value", header.items[1]);
            if (header.count > 0 && (!run || *header.items[1] == 'a'))
                (run = node_append_new(arena, runs, NODE_MAP))->span = line->items->span;
        } else if (line->count < header.count ||
                   (header.count > 0 && line->end == line->next &&
                    !key_fits(".*\\.\\d\\d|", line->items[line->count - 1].text))) {
            reading_fail(reading, CODE_SYNTAX, line->items->span, "this row is cut short");
        } else {
            for (size_t i = 1; i < header.count; i++) {
                const CsvCell *cell = csv_table_cell(line, i);
                const char *column = *header.items[i] == 'V' ? "" : header.items[i];
                csv_number_normalise(g_string_truncate(number, 0), cell ? cell->text : "",
                                     line->items[i].span, &(NumberHabits){0});
                if (cell)
                    put_printed(
                        arena, run,
                        tool_key(tool, g_strchug(arena_concat(arena, column, " ", metric, NULL))),
                        value_new(arena, number->str, cell->span));
            }
        }
    }
    return reading->faults.count == 0 ? finished_runs(reading, tool, runs) : NULL;
}

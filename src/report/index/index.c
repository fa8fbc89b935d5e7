/* Prints the index's rows as Markdown, JSON or CSV. */
#include "report/index/index.h"

#include "document/csv/write.h"
#include "markdown/markdown.h"
#include "report/index/private.h"
#include "report/markup.h"

#include <math.h>

struct Index {
    IndexFormat format;
    MarkdownTable table;
    GString *lines; /* of JSON or CSV */
};

static const char *const headers[] = {"Family", "Study",     "Outcome",       "Candidate", "Gain",
                                      "Needs",  "Tolerance", "Deciding rule", "Exceptions"};

/* Each is a key of the JSON. */
static const char *const csv_columns[] = {
    "family",     "id",         "title",        "date",         "outcome",   "verdict",
    "candidate",  "metric",     "against",      "gain_low",     "gain_high", "min",
    "tolerances", "decided_by", "exceptions",   "path",         "readme",    "format",
    "devices",    "software",   "interval_low", "interval_high"};

static void add_cell(Index *index, Arena *scratch, const char *text, const char *target) {
    const char *cell = markup_text(scratch, text ? text : "");
    if (target) {
        g_autofree char *address = g_uri_escape_string(target, "/", FALSE);
        cell = arena_printf(scratch, "[%s](%s)", cell, address);
    }
    markdown_table_add_cell(&index->table, arena_strdup(index->table.arena, cell));
}

static const char *describe_outcome(Arena *arena, const IndexRow *row) {
    const CandidateResult *result = row->candidate->result;
    size_t candidates = row->view->candidates.count;
    const char *text = verdict_name(result->outcome);
    if (row->is_study && row->sharing_outcome < candidates)
        text = arena_printf(arena, "%s, %zu of %zu", text, row->sharing_outcome, candidates);
    if (result->verdict != result->outcome && !result->not_chosen)
        text = arena_printf(arena, "%s (rules: %s)", text, verdict_name(result->verdict));
    return text;
}

/* It says what the gain is in, and over what, unless that is time and the baseline. */
static const char *describe_gain(Arena *arena, const RuleResult *rule) {
    const char *gain = rule ? figure_rule_gains(arena, rule) : NULL;
    if (gain && rule->rule->metric->is_size)
        gain = arena_concat(arena, gain, " in ", rule->rule->metric->name.label, NULL);
    if (gain && rule->against->role != ROLE_BASELINE)
        gain = arena_concat(arena, gain, " over ", rule->against->name.label, NULL);
    return gain;
}

static void add_markdown(Index *index, Arena *scratch, const IndexedRecord *record,
                         const IndexRow *row) {
    add_cell(index, scratch, row ? row->view->study->family : NULL, record->readme);
    add_cell(index, scratch, row ? row->view->study->title : record->path,
             record->is_file ? record->path : NULL);
    add_cell(index, scratch, row ? describe_outcome(scratch, row) : "invalid", NULL);
    add_cell(index, scratch, row ? row->candidate->variant->name.label : NULL, NULL);
    add_cell(index, scratch, row ? describe_gain(scratch, row->speed) : NULL, NULL);
    add_cell(index, scratch, row && row->speed ? figure_needed_gain(scratch, row->speed) : NULL,
             NULL);
    add_cell(index, scratch, row ? words_join(&row->tolerances, ", ", ", ") : NULL, NULL);
    add_cell(index, scratch, row ? row->decided_by : NULL, NULL);
    add_cell(index, scratch, row ? words_join(&row->exception_codes, ", ", ", ") : NULL, NULL);
}

static void put_gain(Arena *arena, Node *json, const IndexRow *row) {
    const RuleResult *rule = row->speed;
    node_put_text(arena, json, "metric", rule ? rule->rule->metric->name.id : NULL);
    node_put_text(arena, json, "against", rule ? rule->against->name.id : NULL);
    node_put_number(arena, json, "gain_low", row->gain_low);
    node_put_number(arena, json, "gain_high", row->gain_high);
    node_put_number(arena, json, "interval_low", row->interval_low);
    node_put_number(arena, json, "interval_high", row->interval_high);
    node_put_number(arena, json, "min", rule ? rule->thresholds->min.amount : NAN);
}

static void put_details(Arena *arena, Node *json, const IndexRow *row) {
    Node *rules = node_put_new(arena, json, "deciding_rules", NODE_LIST);
    EACH (deciding, row->deciding) {
        const Rule *rule = (*deciding)->rule;
        Node *item = node_append_new(arena, rules, NODE_MAP);
        node_put_number(arena, item, "index", (double)rule->index);
        node_put_text(arena, item, "rule", rule->type->name);
        node_put_text(arena, item, "metric", rule->metric->name.id);
        node_put_text(arena, item, "result", result_name((*deciding)->result));
        node_put_text(arena, item, "message", reason_of_rule(arena, row->view->study, *deciding));
    }
    Node *exceptions = node_put_new(arena, json, "exceptions", NODE_LIST);
    EACH (exception, row->exceptions) {
        Node *item = node_append_new(arena, exceptions, NODE_MAP);
        node_put_text(arena, item, "code", code_name(exception->code));
        node_put_text(arena, item, "message", exception->text);
        node_put_text(arena, item, "reason", exception->reason);
    }
}

static void put_words(Node *json, const char *key, const Words *words, bool flat) {
    if (flat) {
        node_put_text(words->arena, json, key, words_join(words, ", ", ", "));
        return;
    }
    Node *list = node_put_new(words->arena, json, key, NODE_LIST);
    EACH (word, *words)
        node_append(words->arena, list, node_new_text(words->arena, *word));
}

/* A flat one has words where the other has lists. */
static const Node *export_row(Arena *arena, const IndexedRecord *record, const IndexRow *row,
                              bool flat) {
    Node *json = node_new(arena, NODE_MAP);
    node_put_text(arena, json, "path", record->path);
    if (!row) {
        node_put_text(arena, json, "verdict", "invalid");
        node_put_text(arena, json, "outcome", "invalid");
        return json;
    }
    const Study *study = row->view->study;
    const CandidateResult *result = row->candidate->result;
    node_put_text(arena, json, "verdict",
                  verdict_name(row->is_study ? record->judgement->verdict : result->verdict));
    node_put_text(arena, json, "outcome", verdict_name(result->outcome));
    node_put_text(arena, json, "family", study->family);
    node_put_text(arena, json, "id", study->id);
    node_put_text(arena, json, "title", study->title);
    node_put_text(arena, json, "date", study->date);
    node_put_text(arena, json, "readme", record->readme);
    node_put_text(arena, json, "candidate", result->variant->name.id);
    node_put_text(arena, json, "format", result->variant->format);
    put_words(json, "devices", &row->devices, flat);
    put_words(json, "software", &row->software, flat);
    put_gain(arena, json, row);
    node_put_text(arena, json, "decided_by", row->decided_by);
    put_words(json, "tolerances", &row->tolerances, flat);
    if (flat)
        put_words(json, "exceptions", &row->exception_codes, true);
    else
        put_details(arena, json, row);
    return json;
}

/* Without a row, the header. */
static void add_csv(Index *index, Arena *arena, const Node *row) {
    Node *fields = node_new(arena, NODE_LIST);
    for (size_t i = 0; i < G_N_ELEMENTS(csv_columns); i++) {
        const Node *field =
            row ? node_get(row, csv_columns[i]) : node_new_text(arena, csv_columns[i]);
        node_append(arena, fields, field ? field : node_new(arena, NODE_NULL));
    }
    csv_write_line(index->lines, fields);
}

Index *report_index_new(Arena *arena, IndexFormat format) {
    Index *index = ARENA_NEW(arena, Index, 1);
    *index = (Index){format, {.arena = arena}, arena_string(arena)};
    for (size_t i = 0; format == INDEX_MARKDOWN && i < G_N_ELEMENTS(headers); i++)
        markdown_table_add_column(&index->table, headers[i], ALIGN_LEFT);
    if (format == INDEX_CSV)
        add_csv(index, arena, NULL);
    return index;
}

/* An invalid record has no `row`. */
static void add_row(Index *index, Arena *scratch, const IndexedRecord *record,
                    const IndexRow *row) {
    if (index->format == INDEX_MARKDOWN)
        add_markdown(index, scratch, record, row);
    else if (index->format == INDEX_CSV)
        add_csv(index, scratch, export_row(scratch, record, row, true));
    else
        json_write_item(index->lines, export_row(scratch, record, row, false));
}

void report_index_add(Index *index, Arena *scratch, const IndexedRecord *record) {
    if (!record->judgement) {
        add_row(index, scratch, record, NULL);
        return;
    }
    const View *view = view_new(scratch, record->judgement, VIEW_WITHOUT_CELLS);
    for (size_t i = 0; i < (record->by_candidate ? view->candidates.count : 1); i++) {
        IndexRow row = record->by_candidate
                           ? index_row_of_candidate(view, &view->candidates.items[i])
                           : index_row_of_study(view);
        add_row(index, scratch, record, &row);
    }
}

void report_index_finish(GString *out, const Index *index) {
    if (index->format == INDEX_MARKDOWN) {
        markdown_append_table(out, &index->table);
        g_string_append_c(out, '\n');
    } else if (index->format == INDEX_CSV) {
        g_string_append(out, index->lines->str);
    } else {
        g_string_append_printf(out, "{\"format\": 1,\n \"studies\": [%s]}\n", index->lines->str);
    }
}

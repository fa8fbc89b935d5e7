#include "report/index/index.h"

#include "document/csv/write.h"
#include "document/json/json.h"
#include "markdown/table.h"
#include "report/index/summary.h"
#include "report/markup.h"
#include "report/wording/figures.h"
#include "report/wording/reasons.h"

#include <math.h>
#include <string.h>

struct Index {
    IndexFormat format;
    MarkdownTable table;
    GString *lines; /* of JSON or CSV */
};

static const char *const headers[] = {"Family", "Study",     "Outcome",       "Candidate", "Gain",
                                      "Needs",  "Tolerance", "Deciding rule", "Exceptions"};

/* Each is a key of the JSON. */
static const char *const csv_columns[] = {
    "family",     "id",         "title",      "date",     "outcome",   "verdict",
    "candidate",  "metric",     "against",    "gain_low", "gain_high", "min",
    "tolerances", "decided_by", "exceptions", "path",     "readme"};

static void add_cell(Index *index, Arena *scratch, const char *text, const char *target) {
    const char *cell = markup_text(scratch, text ? text : "");
    if (target) {
        g_autofree char *address = g_uri_escape_string(target, "/", FALSE);
        cell = arena_printf(scratch, "[%s](%s)", cell, address);
    }
    markdown_table_add_cell(&index->table, arena_strdup(index->table.arena, cell));
}

static const char *describe_outcome(Arena *arena, const Judgement *judgement,
                                    const IndexSummary *summary) {
    const char *text = verdict_name(judgement->outcome);
    if (summary->sharing_outcome < judgement->candidates.count)
        text = arena_printf(arena, "%s, %zu of %zu", text, summary->sharing_outcome,
                            judgement->candidates.count);
    if (summary->candidate->verdict != judgement->outcome)
        text =
            arena_printf(arena, "%s (rules: %s)", text, verdict_name(summary->candidate->verdict));
    return text;
}

static void add_markdown(Index *index, Arena *scratch, const IndexedRecord *record) {
    const Judgement *judgement = record->judgement;
    const char *cells[G_N_ELEMENTS(headers)] = {NULL, record->path, "invalid"};
    const char *targets[G_N_ELEMENTS(headers)] = {record->readme,
                                                  record->is_file ? record->path : NULL};
    if (judgement) {
        IndexSummary summary = index_summarise(scratch, judgement);
        const char *known[G_N_ELEMENTS(headers)] = {
            judgement->study->family,
            judgement->study->title,
            describe_outcome(scratch, judgement, &summary),
            summary.candidate->variant->name.label,
            summary.gain,
            summary.speedup ? figure_min(scratch, summary.speedup->rule) : NULL,
            words_join(&summary.tolerances, ", ", ", "),
            summary.decided_by,
            words_join(&summary.exceptions, ", ", ", ")};
        memcpy(cells, known, sizeof cells);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        add_cell(index, scratch, cells[i], targets[i]);
}

static void put_gain(Arena *arena, Node *json, const IndexSummary *summary) {
    const RuleResult *rule = summary->speedup;
    node_put_text(arena, json, "metric", rule ? rule->rule->metric->name.id : NULL);
    node_put_text(arena, json, "against", rule ? rule->against->name.id : NULL);
    node_put_number(arena, json, "gain_low", summary->lowest_gain);
    node_put_number(arena, json, "gain_high", summary->highest_gain);
    node_put_number(arena, json, "min", rule ? rule->rule->min.amount : NAN);
}

static void put_details(Arena *arena, Node *json, const Judgement *judgement,
                        const IndexSummary *summary) {
    Node *rules = node_put_new(arena, json, "deciding_rules", NODE_LIST);
    EACH (deciding, summary->deciding) {
        const Rule *rule = (*deciding)->rule;
        Node *item = node_append_new(arena, rules, NODE_MAP);
        node_put_number(arena, item, "index", (double)rule->index);
        node_put_text(arena, item, "rule", rule_kind_name(rule->kind));
        node_put_text(arena, item, "metric", rule->metric->name.id);
        node_put_text(arena, item, "result", result_name((*deciding)->result));
        node_put_text(arena, item, "message", reason_of_rule(arena, judgement->study, *deciding));
    }
    Node *exceptions = node_put_new(arena, json, "exceptions", NODE_LIST);
    EACH (exception, judgement->exceptions) {
        Node *item = node_append_new(arena, exceptions, NODE_MAP);
        node_put_text(arena, item, "code", exception->code);
        node_put_text(arena, item, "message", exception->what);
        node_put_text(arena, item, "reason", exception->reason);
    }
    Node *tolerances = node_put_new(arena, json, "tolerances", NODE_LIST);
    EACH (tolerance, summary->tolerances)
        node_append(arena, tolerances, node_new_text(arena, *tolerance));
}

/* A flat view has words where the other has lists. */
static const Node *view_of(Arena *arena, const IndexedRecord *record, bool flat) {
    const Judgement *judgement = record->judgement;
    Node *json = node_new(arena, NODE_MAP);
    node_put_text(arena, json, "path", record->path);
    node_put_text(arena, json, "verdict", judgement ? verdict_name(judgement->verdict) : "invalid");
    node_put_text(arena, json, "outcome", judgement ? verdict_name(judgement->outcome) : "invalid");
    if (!judgement)
        return json;
    const Study *study = judgement->study;
    IndexSummary summary = index_summarise(arena, judgement);
    node_put_text(arena, json, "family", study->family);
    node_put_text(arena, json, "id", study->id);
    node_put_text(arena, json, "title", study->title);
    node_put_text(arena, json, "date", study->date);
    node_put_text(arena, json, "readme", record->readme);
    node_put_text(arena, json, "candidate", summary.candidate->variant->name.id);
    put_gain(arena, json, &summary);
    node_put_text(arena, json, "decided_by", summary.decided_by);
    if (flat) {
        node_put_text(arena, json, "tolerances", words_join(&summary.tolerances, ", ", ", "));
        node_put_text(arena, json, "exceptions", words_join(&summary.exceptions, ", ", ", "));
    } else {
        put_details(arena, json, judgement, &summary);
    }
    return json;
}

/* Without a view, the header. */
static void add_csv(Index *index, Arena *arena, const Node *view) {
    Node *fields = node_new(arena, NODE_LIST);
    for (size_t i = 0; i < G_N_ELEMENTS(csv_columns); i++) {
        const Node *field =
            view ? node_get(view, csv_columns[i]) : node_new_text(arena, csv_columns[i]);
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

void report_index_add(Index *index, Arena *scratch, const IndexedRecord *record) {
    if (index->format == INDEX_MARKDOWN)
        add_markdown(index, scratch, record);
    else if (index->format == INDEX_CSV)
        add_csv(index, scratch, view_of(scratch, record, true));
    else
        json_write(g_string_append(index->lines, index->lines->len ? ",\n  " : "\n  "),
                   view_of(scratch, record, false));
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

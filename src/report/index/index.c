#include "report/index/index.h"

#include "document/csv/write.h"
#include "document/json/json.h"
#include "markdown/table.h"
#include "report/markup.h"
#include "report/wording/wording.h"

#include <math.h>
#include <string.h>

/* A study in one line. All text is plain. */
typedef struct {
    /* The candidate that stands for the study: of those with its outcome, the nearest to ship. */
    const CandidateResult *candidate;
    size_t sharing_outcome; /* how many candidates have the study's outcome */
    /* Its first rule on gains that failed, else its first; and the gains in the gated cells. */
    const RuleResult *speed;
    double lowest_gain, highest_gain;
    LIST_OF(const RuleResult *) deciding; /* failed for no-ship, unknown for inconclusive */
    const char *gain;                     /* "1.08x to 1.09x", or NULL */
    const char *decided_by;
    Words tolerances, exceptions; /* each once: "1%", and "waived" */
} IndexSummary;

enum { MOST_TOLERANCES = 8, MOST_METRICS = 3 };

static IndexSummary read_candidate(const CandidateResult *candidate) {
    IndexSummary summary = {candidate, .lowest_gain = NAN, .highest_gain = NAN};
    EACH (rule, candidate->rules)
        if (rule->rule->type->of_gains &&
            (!summary.speed ||
             (rule->result == RESULT_FAIL && summary.speed->result != RESULT_FAIL)))
            summary.speed = rule;
    if (!summary.speed)
        return summary;
    EACH (cell, summary.speed->cells)
        if (cell->gated) {
            summary.lowest_gain = fmin(summary.lowest_gain, cell->value);
            summary.highest_gain = fmax(summary.highest_gain, cell->value);
        }
    return summary;
}

static size_t count_obstacles(const CandidateResult *candidate) {
    size_t count = candidate->failures.count;
    EACH (rule, candidate->rules)
        count += rule->result != RESULT_PASS && !rule->excused;
    return count;
}

/* One that was timed says more than one that was not. */
static bool stands_before(const IndexSummary *a, const IndexSummary *b) {
    if (!isnan(a->lowest_gain) != !isnan(b->lowest_gain))
        return !isnan(a->lowest_gain);
    size_t own = count_obstacles(a->candidate), other = count_obstacles(b->candidate);
    return own != other ? own < other : a->lowest_gain > b->lowest_gain;
}

static IndexSummary choose_candidate(const Judgement *judgement) {
    IndexSummary best = read_candidate(judgement->candidates.items);
    size_t count = 0;
    EACH (candidate, judgement->candidates) {
        if (candidate->outcome != judgement->outcome)
            continue;
        IndexSummary summary = read_candidate(candidate);
        if (count++ == 0 || stands_before(&summary, &best))
            best = summary;
    }
    best.sharing_outcome = count;
    return best;
}

/* It says what the gain is in, and over what, unless that is time and the baseline. */
static const char *describe_gain(Arena *arena, const RuleResult *rule) {
    const char *gain = rule ? figure_rule_gains(arena, rule) : NULL;
    if (gain && metric_is_size(rule->rule->metric))
        gain = arena_concat(arena, gain, " in ", rule->rule->metric->name.label, NULL);
    if (gain && rule->against->role != ROLE_BASELINE)
        gain = arena_concat(arena, gain, " over ", rule->against->name.label, NULL);
    return gain;
}

/* The name of one kind, and the metrics of its deciding rules in brackets. */
static void describe_kind(Words *kinds, const IndexSummary *summary, const RuleType *type) {
    Words metrics = {.arena = kinds->arena};
    EACH (rule, summary->deciding)
        if ((*rule)->rule->type == type && metrics.count <= MOST_METRICS)
            words_add_once(&metrics, (*rule)->rule->metric->name.label);
    if (metrics.count > MOST_METRICS)
        metrics.items[MOST_METRICS] = "...";
    if (metrics.count > 0)
        words_add(kinds, arena_printf(kinds->arena, "%s (%s)", type->name,
                                      words_join(&metrics, ", ", ", ")));
}

static const char *describe_decision(Arena *arena, const IndexSummary *summary) {
    const CandidateResult *candidate = summary->candidate;
    if (candidate->verdict == VERDICT_SHIP)
        return candidate->not_chosen ? "passes, not chosen" : "every rule passes";
    Words kinds = {.arena = arena};
    EACH (type, rule_types)
        describe_kind(&kinds, summary, *type);
    bool failed = candidate->verdict == VERDICT_NO_SHIP;
    if (kinds.count == 0)
        return *(failed ? candidate->failures : candidate->gaps).items;
    return arena_concat(arena, failed ? "fails " : "unknown: ", words_join(&kinds, ", ", ", "),
                        NULL);
}

static void read_rule(Arena *arena, IndexSummary *summary, const RuleResult *rule) {
    bool failed = summary->candidate->verdict == VERDICT_NO_SHIP;
    if (rule->result == (failed ? RESULT_FAIL : RESULT_UNKNOWN) && !rule->excused)
        *LIST_PUSH(arena, summary->deciding) = rule;
    const Threshold *tolerance = &rule->thresholds->tolerance;
    if (rule->rule->type->takes[THRESHOLD_LIMIT] && summary->tolerances.count < MOST_TOLERANCES)
        words_add_once(&summary->tolerances,
                       tolerance->origin == FROM_NOWHERE ? "limit" : tolerance->text);
}

static IndexSummary summarise(Arena *arena, const Judgement *judgement) {
    IndexSummary summary = choose_candidate(judgement);
    summary.tolerances = summary.exceptions = (Words){.arena = arena};
    EACH (rule, summary.candidate->rules)
        read_rule(arena, &summary, rule);
    EACH (exception, judgement->exceptions)
        words_add_once(&summary.exceptions, code_name(exception->code));
    summary.gain = describe_gain(arena, summary.speed);
    summary.decided_by = describe_decision(arena, &summary);
    return summary;
}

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
    if (summary->candidate->verdict != judgement->outcome && !summary->candidate->not_chosen)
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
        IndexSummary summary = summarise(scratch, judgement);
        const char *known[G_N_ELEMENTS(headers)] = {
            judgement->study->family,
            judgement->study->title,
            describe_outcome(scratch, judgement, &summary),
            summary.candidate->variant->name.label,
            summary.gain,
            summary.speed ? figure_min(scratch, summary.speed->thresholds) : NULL,
            words_join(&summary.tolerances, ", ", ", "),
            summary.decided_by,
            words_join(&summary.exceptions, ", ", ", ")};
        memcpy(cells, known, sizeof cells);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        add_cell(index, scratch, cells[i], targets[i]);
}

static void put_gain(Arena *arena, Node *json, const IndexSummary *summary) {
    const RuleResult *rule = summary->speed;
    node_put_text(arena, json, "metric", rule ? rule->rule->metric->name.id : NULL);
    node_put_text(arena, json, "against", rule ? rule->against->name.id : NULL);
    node_put_number(arena, json, "gain_low", summary->lowest_gain);
    node_put_number(arena, json, "gain_high", summary->highest_gain);
    node_put_number(arena, json, "min", rule ? rule->thresholds->min.amount : NAN);
}

static void put_details(Arena *arena, Node *json, const Judgement *judgement,
                        const IndexSummary *summary) {
    Node *rules = node_put_new(arena, json, "deciding_rules", NODE_LIST);
    EACH (deciding, summary->deciding) {
        const Rule *rule = (*deciding)->rule;
        Node *item = node_append_new(arena, rules, NODE_MAP);
        node_put_number(arena, item, "index", (double)rule->index);
        node_put_text(arena, item, "rule", rule->type->name);
        node_put_text(arena, item, "metric", rule->metric->name.id);
        node_put_text(arena, item, "result", result_name((*deciding)->result));
        node_put_text(arena, item, "message", reason_of_rule(arena, judgement->study, *deciding));
    }
    Node *exceptions = node_put_new(arena, json, "exceptions", NODE_LIST);
    EACH (exception, judgement->exceptions) {
        Node *item = node_append_new(arena, exceptions, NODE_MAP);
        node_put_text(arena, item, "code", code_name(exception->code));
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
    IndexSummary summary = summarise(arena, judgement);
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

#include "measure/plan.h"

#include "project/path.h"
#include "study/unit.h"

#include <string.h>

enum { DEFAULT_ROUNDS = 10, DEFAULT_WARMUP = 1, DEFAULT_TIMEOUT = 600 };

static double number_or(const Node *map, const char *key, double otherwise) {
    return node_get(map, key) ? node_number(node_get(map, key)) : otherwise;
}

static const Hardware *choose_hardware(const Study *study, const char *id, Findings *findings) {
    Words known = {.arena = findings->arena};
    EACH (hardware, study->hardware) {
        if (id ? strcmp(hardware->name.id, id) == 0 : study->hardware.count == 1)
            return hardware;
        words_add(&known, hardware->name.id);
    }
    Span span = node_find(study->root, "hardware")->key->span;
    if (id)
        findings_add(findings, LEVEL_INVALID, "unknown-id", span,
                     "--hardware names \"%s\", which is not declared",
                     text_excerpt(findings->arena, id));
    else
        findings_add(findings, LEVEL_INVALID, "bad-measure", span,
                     "say with --hardware which of these is measured");
    findings_help(findings, "%s", words_suggest(&known, id ? id : ""));
    return NULL;
}

static const Metric *find_metric(const Table *table, const char *id) {
    EACH (metric, table->metrics)
        if (strcmp(metric->name.id, id) == 0)
            return metric;
    return NULL;
}

static void report_unknown_metric(const Table *table, const Node *id, Findings *findings) {
    Words known = {.arena = findings->arena};
    EACH (metric, table->metrics)
        words_add(&known, metric->name.id);
    findings_add(findings, LEVEL_INVALID, "unknown-id", id->span,
                 "\"%s\" is not a metric of the table that the output is for", id->text);
    findings_help(findings, "%s", words_suggest(&known, id->text));
}

static void add_probe(Plan *plan, const Pair *pair, Findings *findings) {
    Probe probe = {find_metric(plan->table, pair->key->text), NULL, pair->value->span};
    if (!probe.metric)
        report_unknown_metric(plan->table, pair->key, findings);
    else if (probe.metric->better == BETTER_SAME)
        findings_add(findings, LEVEL_INVALID, "bad-measure", pair->key->span,
                     "only numbers are measured, and this metric holds text");
    else if (pair->value->kind == NODE_MAP)
        probe.selector = selector_new(pair->value, probe.metric, findings);
    else if (!unit_is_time(probe.metric->unit))
        findings_add(findings, LEVEL_INVALID, "bad-unit", probe.span,
                     "the elapsed time needs a metric with a unit of time, such as s or ms");
    *LIST_PUSH(findings->arena, plan->probes) = probe;
}

static void add_subjects(Plan *plan, const Study *study, const Workload *workload, Arena *arena) {
    size_t first = plan->subjects.count;
    EACH (variant, study->variants)
        if (variant_runs_in(variant, (Cell){plan->hardware, workload}))
            *LIST_PUSH(arena, plan->subjects) = (Subject){variant, workload, first, 0};
    for (size_t i = first; i < plan->subjects.count; i++)
        plan->subjects.items[i].peers = plan->subjects.count - first;
}

static const char *confine(const Record *record, const Node *name) {
    Findings reported_on_loading = {.arena = record->arena};
    return path_confine(record->folder, record->folder->path, name->text, name->span,
                        &reported_on_loading);
}

static bool names_output(const Record *record, const Node *rows, const char *output) {
    NODE_EACH_ITEM (item, rows)
        if (item->kind == NODE_MAP && names_output(record, item, output))
            return true;
    const Node *name = node_get(rows, "file");
    return node_text(name) &&
           (strpbrk(name->text, "*?[") || g_strcmp0(confine(record, name), output) == 0);
}

static void choose_table(Plan *plan, const Record *record, const Node *measure,
                         Findings *findings) {
    const Study *study = record->study;
    const Node *metrics = node_get(measure, "metrics");
    bool is_quality = find_metric(&study->quality, node_pairs(metrics)->key->text);
    plan->table = is_quality ? &study->quality : &study->speed;
    if (names_output(record, node_get(plan->table->node, "rows"), plan->output))
        return;
    findings_add(findings, LEVEL_WARNING, "unused", node_get(measure, "output")->span,
                 "no rule will see these results: %s.rows does not name this file",
                 is_quality ? "quality" : "speed");
    findings_help(findings, "write rows: {file: %s}", node_get_text(measure, "output"));
}

const Plan *plan_new(const Record *record, const char *hardware, Findings *findings) {
    const Study *study = record->study;
    const Node *measure = node_get(study->root, "measure");
    if (!measure) {
        findings_add(findings, LEVEL_INVALID, "bad-measure",
                     (Span){.source = study->root->span.source}, "the record has no \"measure\"");
        findings_help(findings, "add measure: {command: ./bench.sh, output: results.csv, "
                                "metrics: {METRIC: elapsed}}");
        return NULL;
    }
    Plan *plan = ARENA_NEW(findings->arena, Plan, 1);
    *plan = (Plan){.command = node_get_text(measure, "command"),
                   .folder = record->folder->path,
                   .output = confine(record, node_get(measure, "output")),
                   .command_span = node_get(measure, "command")->span,
                   .output_span = node_get(measure, "output")->span,
                   .hardware = choose_hardware(study, hardware, findings),
                   .warmup = (size_t)number_or(measure, "warmup", DEFAULT_WARMUP),
                   .rounds = (size_t)number_or(measure, "rounds", DEFAULT_ROUNDS),
                   .timeout = number_or(measure, "timeout", DEFAULT_TIMEOUT)};
    choose_table(plan, record, measure, findings);
    NODE_EACH_PAIR (pair, node_get(measure, "metrics"))
        add_probe(plan, pair, findings);
    EACH (workload, study->workloads)
        add_subjects(plan, study, workload, findings->arena);
    if (study->workloads.count == 0)
        add_subjects(plan, study, NULL, findings->arena);
    return findings_worst(findings) == LEVEL_INVALID ? NULL : plan;
}

size_t plan_round(const Plan *plan, size_t step) {
    return step < plan->warmup ? 0 : step - plan->warmup + 1;
}

size_t plan_subject_at(const Plan *plan, size_t step, size_t position) {
    const Subject *peer = &plan->subjects.items[position];
    size_t turn = step < plan->warmup ? step : step - plan->warmup;
    return peer->first_peer + (position - peer->first_peer + turn) % peer->peers;
}

const char *subject_name(Arena *arena, const Subject *subject) {
    const char *variant = subject->variant->name.id;
    return subject->workload
               ? arena_concat(arena, variant, " on ", subject->workload->name.id, NULL)
               : variant;
}

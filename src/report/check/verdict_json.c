#include "report/check/verdict.h"

static void put_cell(Arena *arena, Node *json, RuleKind kind, const CellResult *cell) {
    const Hardware *hardware = cell->cell.hardware;
    const Workload *workload = cell->cell.workload;
    node_put_text(arena, json, "hardware", hardware ? hardware->name.id : NULL);
    node_put_text(arena, json, "workload", workload ? workload->name.id : NULL);
    node_put_boolean(arena, json, "gated", cell->gated);
    node_put_text(arena, json, "result", result_name(cell->result));
    node_put_text(arena, json, "reason", reason_name(cell->reason));
    node_put_number(arena, json, "value", cell->value);
    node_put_number(arena, json, "low", cell->low);
    node_put_number(arena, json, "high", cell->high);
    node_put_number(arena, json, "bound", cell->bound);
    if (kind == RULE_QUALITY)
        node_put_number(arena, json, "floor", cell->floor);
    if (kind == RULE_DETERMINISM)
        node_put_number(arena, json, "builds", cell->builds);
}

static void put_rule(Arena *arena, Node *json, const RuleResult *rule) {
    node_put_number(arena, json, "index", (double)rule->rule->index);
    node_put_text(arena, json, "rule", rule_kind_name(rule->rule->kind));
    node_put_text(arena, json, "metric", rule->rule->metric->name.id);
    node_put_text(arena, json, "against", rule->against->name.id);
    node_put_text(arena, json, "result", result_name(rule->result));
    Node *cells = node_put_new(arena, json, "cells", NODE_LIST);
    EACH (cell, rule->cells)
        put_cell(arena, node_append_new(arena, cells, NODE_MAP), rule->rule->kind, cell);
}

static void put_sentences(Arena *arena, Node *json, const char *key, Words sentences) {
    Node *list = node_put_new(arena, json, key, NODE_LIST);
    EACH (sentence, sentences)
        node_append(arena, list, node_new_text(arena, *sentence));
}

static void put_candidate(Arena *arena, Node *json, const CandidateResult *candidate) {
    node_put_text(arena, json, "variant", candidate->variant->name.id);
    node_put_text(arena, json, "verdict", verdict_name(candidate->verdict));
    node_put_text(arena, json, "outcome", verdict_name(candidate->outcome));
    put_sentences(arena, json, "gaps", candidate->gaps);
    put_sentences(arena, json, "failures", candidate->failures);
    Node *rules = node_put_new(arena, json, "rules", NODE_LIST);
    EACH (rule, candidate->rules)
        put_rule(arena, node_append_new(arena, rules, NODE_MAP), rule);
}

const Node *report_verdict_json(Arena *arena, const char *path, const Judgement *judgement) {
    Node *json = node_new(arena, NODE_MAP);
    node_put_text(arena, json, "path", path);
    if (!judgement) {
        node_put_text(arena, json, "verdict", "invalid");
        return json;
    }
    node_put_text(arena, json, "family", judgement->study->family);
    node_put_text(arena, json, "id", judgement->study->id);
    node_put_text(arena, json, "verdict", verdict_name(judgement->verdict));
    node_put_text(arena, json, "outcome", verdict_name(judgement->outcome));
    Node *candidates = node_put_new(arena, json, "candidates", NODE_LIST);
    EACH (candidate, judgement->candidates)
        put_candidate(arena, node_append_new(arena, candidates, NODE_MAP), candidate);
    return json;
}

#include "report/check/verdict.h"

#include "document/json/json.h"
#include "markdown/escape.h"
#include "report/check/colour.h"
#include "report/wording/wording.h"

#include <string.h>

static const char *decided(Verdict outcome) {
    static const char *const remarks[] = {"", ", but decided ship", ", but decided no-ship",
                                          ", but decided inconclusive"};
    return remarks[outcome];
}

const char *report_decision_remark(const Judgement *judgement) {
    bool all_decided = true, all_agree = true, is_unchosen = false;
    EACH (candidate, judgement->candidates) {
        all_decided &= candidate->variant->decision != VERDICT_NONE;
        all_agree &= candidate->outcome == candidate->verdict || candidate->not_chosen;
        is_unchosen |= candidate->not_chosen;
    }
    if (judgement->outcome != judgement->verdict)
        return all_agree && is_unchosen ? ", but none that passes is chosen"
                                        : decided(judgement->outcome);
    return !all_agree ? ", but a decision differs" : all_decided ? ", as recorded" : "";
}

static const char *verdict_words(const CandidateResult *candidate) {
    return candidate->not_chosen ? "passes, not chosen" : verdict_name(candidate->verdict);
}

static void append_verdict(GString *out, const char *name, Verdict verdict, const char *words,
                           const char *remark, bool colour) {
    static const char *const colours[] = {"", COLOUR_GREEN, COLOUR_RED, COLOUR_YELLOW};
    text_append_safe(out, name);
    g_string_append(out, ": ");
    append_coloured(out, colour, colours[verdict], words);
    g_string_append_c(g_string_append(out, remark), '\n');
}

static void append_line(GString *out, Result result, const char *kind, const char *text,
                        bool colour) {
    static const char *const marks[] = {"pass", "?   ", "fail"};
    static const char *const colours[] = {COLOUR_GREEN, COLOUR_YELLOW, COLOUR_RED};
    static const char padding[] = "             ";
    g_string_append(out, "    ");
    append_coloured(out, colour, colours[result], marks[result]);
    g_string_append(g_string_append(g_string_append(out, "  "), kind), padding + strlen(kind));
    text_append_safe(out, text);
    g_string_append_c(out, '\n');
}

void report_verdict_text(GString *out, const char *path, const Judgement *judgement, bool colour) {
    if (!judgement)
        return;
    append_verdict(out, path, judgement->verdict, verdict_name(judgement->verdict),
                   report_decision_remark(judgement), colour);
    EACH (candidate, judgement->candidates) {
        g_string_append(out, "  ");
        append_verdict(out, candidate->variant->name.label, candidate->verdict,
                       verdict_words(candidate),
                       candidate->outcome == candidate->verdict || candidate->not_chosen
                           ? ""
                           : decided(candidate->outcome),
                       colour);
        g_autoptr(Arena) scratch = arena_new();
        EACH (rule, candidate->rules)
            append_line(out, rule->result, rule->rule->type->name,
                        reason_of_rule(scratch, judgement->study, rule), colour);
        EACH (failure, candidate->failures)
            append_line(out, RESULT_FAIL, "run", *failure, colour);
        EACH (gap, candidate->gaps)
            append_line(out, RESULT_UNKNOWN, "gap", *gap, colour);
    }
}

static void append_item(GString *out, const char *result, const char *kind, const char *text) {
    g_string_append_printf(out, "  - %s, %s: ", result, kind);
    markdown_append_text(out, text);
    g_string_append_c(out, '\n');
}

void report_verdict_markdown(GString *out, const char *path, const Judgement *judgement) {
    g_string_append(out, "### ");
    markdown_append_text(out, path);
    if (!judgement) {
        g_string_append(out, ": invalid\n\n");
        return;
    }
    g_string_append_printf(out, ": %s%s\n\n", verdict_name(judgement->verdict),
                           report_decision_remark(judgement));
    EACH (candidate, judgement->candidates) {
        g_string_append(out, "- ");
        markdown_append_text(out, candidate->variant->name.label);
        g_string_append_printf(out, ": **%s**\n", verdict_words(candidate));
        g_autoptr(Arena) scratch = arena_new();
        EACH (rule, candidate->rules)
            append_item(out, result_name(rule->result), rule->rule->type->name,
                        reason_of_rule(scratch, judgement->study, rule));
        EACH (failure, candidate->failures)
            append_item(out, "fail", "run", *failure);
        EACH (gap, candidate->gaps)
            append_item(out, "unknown", "gap", *gap);
    }
    EACH (exception, judgement->exceptions) {
        g_string_append_printf(out, "- Exception (%s): ", code_name(exception->code));
        markdown_append_text(out, exception->what);
        if (exception->reason)
            markdown_append_inline_prose(g_string_append(out, ": "), exception->reason, false);
        g_string_append_c(out, '\n');
    }
    g_string_append_c(out, '\n');
}

static void put_cell(Arena *arena, Node *json, const Rule *rule, const CellResult *cell) {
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
    if (wording_of(rule)->put_details)
        wording_of(rule)->put_details(arena, json, cell);
    if (cell->is_mean)
        node_put_boolean(arena, json, "mean", true);
    if (cell->within_noise)
        node_put_boolean(arena, json, "within_noise", true);
    if (cell->settled_by)
        node_put_number(arena, json, "settled_by", cell->settled_by);
}

static void write_rule(GString *out, const RuleResult *rule) {
    g_autoptr(Arena) arena = arena_new();
    Node *json = node_new(arena, NODE_MAP);
    node_put_number(arena, json, "index", (double)rule->rule->index);
    node_put_text(arena, json, "rule", rule->rule->type->name);
    node_put_text(arena, json, "metric", rule->rule->metric->name.id);
    node_put_text(arena, json, "against", rule->against->name.id);
    node_put_text(arena, json, "result", result_name(rule->result));
    Node *cells = node_put_new(arena, json, "cells", NODE_LIST);
    EACH (cell, rule->cells)
        put_cell(arena, node_append_new(arena, cells, NODE_MAP), rule->rule, cell);
    json_write(out, json);
}

static void put_sentences(Arena *arena, Node *json, const char *key, Words sentences) {
    Node *list = node_put_new(arena, json, key, NODE_LIST);
    EACH (sentence, sentences)
        node_append(arena, list, node_new_text(arena, *sentence));
}

/* Writes a map up to the first item of a last key, which is a list. The caller ends both. */
static void open_list(GString *out, Arena *arena, Node *map, const char *key) {
    node_put_new(arena, map, key, NODE_LIST);
    json_write(out, map);
    g_string_truncate(out, out->len - strlen("]}"));
}

static void write_candidate(GString *out, const CandidateResult *candidate) {
    g_autoptr(Arena) arena = arena_new();
    Node *json = node_new(arena, NODE_MAP);
    node_put_text(arena, json, "variant", candidate->variant->name.id);
    node_put_text(arena, json, "verdict", verdict_name(candidate->verdict));
    node_put_text(arena, json, "outcome", verdict_name(candidate->outcome));
    if (candidate->not_chosen)
        node_put_boolean(arena, json, "not_chosen", true);
    put_sentences(arena, json, "gaps", candidate->gaps);
    put_sentences(arena, json, "failures", candidate->failures);
    open_list(out, arena, json, "rules");
    EACH (rule, candidate->rules)
        write_rule(g_string_append(out, rule == candidate->rules.items ? "" : ","), rule);
    g_string_append(out, "]}");
}

void report_verdict_json(GString *out, Arena *arena, const char *path, const Judgement *judgement) {
    Node *json = node_new(arena, NODE_MAP);
    node_put_text(arena, json, "path", path);
    if (!judgement) {
        node_put_text(arena, json, "verdict", "invalid");
        json_write(out, json);
        return;
    }
    node_put_text(arena, json, "family", judgement->study->family);
    node_put_text(arena, json, "id", judgement->study->id);
    node_put_text(arena, json, "verdict", verdict_name(judgement->verdict));
    node_put_text(arena, json, "outcome", verdict_name(judgement->outcome));
    open_list(out, arena, json, "candidates");
    EACH (candidate, judgement->candidates)
        write_candidate(g_string_append(out, candidate == judgement->candidates.items ? "" : ","),
                        candidate);
    g_string_append(out, "]}");
}

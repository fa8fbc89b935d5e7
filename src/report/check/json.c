/* A judgement as JSON, in the form of schemas/output.schema.json. */
#include "report/check/verdict.h"
#include "report/view/view.h"
#include "report/wording/remarks.h"

static void put_cell(JsonWriter *json, const Rule *rule, const CellResult *cell) {
    const Hardware *hardware = cell->cell.hardware;
    const Workload *workload = cell->cell.workload;
    json_begin(json, NULL, '{');
    json_put_text(json, "hardware", hardware ? hardware->name.id : NULL);
    json_put_text(json, "workload", workload ? workload->name.id : NULL);
    json_put_boolean(json, "gated", cell->gated);
    json_put_text(json, "result", result_name(cell->result));
    json_put_text(json, "reason", reason_name(cell->reason));
    json_put_number(json, "value", cell->value);
    json_put_number(json, "low", cell->low);
    json_put_number(json, "high", cell->high);
    json_put_number(json, "bound", cell->bound);
    if (wording_of(rule)->put_details)
        wording_of(rule)->put_details(json, cell);
    if (cell->is_mean)
        json_put_boolean(json, "mean", true);
    if (cell->within_noise)
        json_put_boolean(json, "within_noise", true);
    if (cell->settled_by)
        json_put_number(json, "settled_by", cell->settled_by);
    json_end(json, '}');
}

static void put_rule(JsonWriter *json, const RuleResult *rule) {
    json_begin(json, NULL, '{');
    json_put_number(json, "index", (double)rule->rule->index);
    json_put_text(json, "rule", rule->rule->type->name);
    json_put_text(json, "metric", rule->rule->metric->name.id);
    json_put_text(json, "against", rule->against->name.id);
    json_put_text(json, "result", result_name(rule->result));
    json_begin(json, "cells", '[');
    EACH (cell, rule->cells)
        put_cell(json, rule->rule, cell);
    json_end(json, ']');
    json_end(json, '}');
}

/* Doubts have a list of their own, but a partner that does not ship is a gap too. */
static bool is_gap(const RemarkView *remark) {
    return !remark->key || remark->detail == DETAIL_PARTNER_UNSHIPPED;
}

static void put_texts(JsonWriter *json, const char *key, RemarkViews remarks, Effect effect) {
    json_begin(json, key, '[');
    EACH (remark, remarks)
        if (remark->effect == effect && (effect != EFFECT_OPEN || is_gap(remark)))
            json_put_text(json, NULL, remark->text);
    json_end(json, ']');
}

/* The message of an open one is all that a bot needs to show. */
static void put_doubts(JsonWriter *json, const View *view, Remarks remarks) {
    Arena *arena = view->arena;
    json_begin(json, "doubts", '[');
    EACH (remark, remarks) {
        if (!remark->key)
            continue;
        const char *cure = remark_cure(arena, view->judgement, remark);
        char *message = arena_concat(arena, remark_text(arena, view->judgement, remark),
                                     cure ? ". To settle it, " : NULL, cure, NULL);
        json_begin(json, NULL, '{');
        json_put_text(json, "code", code_name(remark->code));
        json_put_text(json, "key", remark->key);
        json_put_text(json, "message", g_strdelimit(message, "\r\n", ' '));
        json_put_text(json, "accepted", remark->reason);
        json_end(json, '}');
    }
    json_end(json, ']');
}

static void put_candidate(JsonWriter *json, const View *view, const CandidateView *candidate) {
    json_begin(json, NULL, '{');
    json_put_text(json, "variant", candidate->variant->name.id);
    json_put_text(json, "verdict", verdict_name(candidate->result->verdict));
    json_put_text(json, "outcome", verdict_name(candidate->result->outcome));
    if (candidate->result->not_chosen)
        json_put_boolean(json, "not_chosen", true);
    put_texts(json, "gaps", candidate->remarks, EFFECT_OPEN);
    put_texts(json, "failures", candidate->remarks, EFFECT_FAILS);
    put_texts(json, "exceptions", candidate->remarks, EFFECT_EXCEPTION);
    put_texts(json, "notes", candidate->remarks, EFFECT_NOTE);
    put_doubts(json, view, candidate->result->remarks);
    json_begin(json, "rules", '[');
    EACH (rule, candidate->rules)
        put_rule(json, rule->result);
    json_end(json, ']');
    json_end(json, '}');
}

static void put_study(JsonWriter *json, const View *view) {
    json_put_text(json, "family", view->study->family);
    json_put_text(json, "id", view->study->id);
    json_put_text(json, "verdict", verdict_name(view->judgement->verdict));
    json_put_text(json, "outcome", verdict_name(view->judgement->outcome));
    put_texts(json, "exceptions", view->remarks, EFFECT_EXCEPTION);
    put_texts(json, "notes", view->remarks, EFFECT_NOTE);
    json_begin(json, "candidates", '[');
    EACH (candidate, view->candidates)
        put_candidate(json, view, candidate);
    json_end(json, ']');
}

void report_verdict_json(JsonWriter *json, const char *path, const Judgement *judgement) {
    g_autoptr(Arena) arena = arena_new();
    json_begin(json, NULL, '{');
    json_put_text(json, "path", path);
    if (judgement)
        put_study(json, view_new(arena, judgement, VIEW_WITHOUT_CELLS));
    else
        json_put_text(json, "verdict", "invalid");
    json_end(json, '}');
}

/* Adding a remark, and accepting a doubt. */
#include "gate/private.h"

/* Remarks come in the order of rules or rows, so one that says the same was added lately. */
enum { RECENT_REMARKS = 64 };

static bool say_the_same(const Remark *a, const Remark *b) {
    return a->detail == b->detail && a->code == b->code && a->effect == b->effect &&
           a->metric == b->metric && a->partner == b->partner && a->type == b->type &&
           a->departure == b->departure && a->reason == b->reason && !a->key == !b->key &&
           (a->rule == b->rule || a->candidate) && g_strcmp0(a->text, b->text) == 0;
}

static void add_place(Arena *arena, Remark *remark, Cell cell) {
    EACH (place, remark->places)
        if (cell_compare(*place, cell) == 0)
            return;
    if (remark->count++ < REMARK_MOST_PLACES)
        *LIST_PUSH(arena, remark->places) = cell;
}

static void complete(Remark *remark) {
    const Measurement *value = remark->own ? remark->own : remark->other;
    if (value) {
        remark->metric = value->metric;
        remark->cell = value->row->cell;
    }
    if (!remark->span.source)
        remark->span = value          ? measurement_span(value)
                       : remark->rule ? remark->rule->span
                                      : remark->candidate->name.span;
}

void add_remark(const Gate *gate, Remarks *remarks, Remark remark) {
    complete(&remark);
    if (!remark.effect)
        remark.effect =
            code_effect(remark.code) == EFFECT_DOUBT ? EFFECT_NOTE : code_effect(remark.code);
    Remark *home = NULL;
    for (size_t i = remarks->count - MIN(remarks->count, RECENT_REMARKS); i < remarks->count; i++)
        home = say_the_same(&remarks->items[i], &remark) ? &remarks->items[i] : home;
    if (!home) {
        home = LIST_PUSH(gate->arena, *remarks);
        *home = remark;
    } else if (remark.loss > home->loss) {
        remark.count = home->count;
        remark.places = home->places;
        *home = remark;
    }
    add_place(gate->arena, home, remark.cell);
}

void remark_on(const Gate *gate, CandidateResult *candidate, Remark remark) {
    remark.candidate = candidate->variant;
    add_remark(gate, &candidate->remarks, remark);
}

static const char *take_waiver(const Gate *gate, Waivers waivers, const char *key) {
    const Waiver *waiver = waiver_find(waivers, key);
    if (waiver)
        gate->used_waivers[waiver->index] = true;
    return waiver ? waiver->reason : NULL;
}

void add_doubt(const Gate *gate, CandidateResult *candidate, Remark remark) {
    const Policy *policy = gate->study->policy;
    remark.candidate = candidate->variant;
    complete(&remark);
    const char *subject = remark.detail == DETAIL_WORSE_TASK ? remark.text
                          : remark.metric                    ? remark.metric->name.id
                                                             : NULL;
    remark.key =
        arena_concat(gate->arena, code_name(remark.code), subject ? "/" : NULL, subject, NULL);
    const char *reasons[] = {take_waiver(gate, candidate->variant->waivers, remark.key),
                             take_waiver(gate, gate->study->waivers, remark.key), remark.reason,
                             policy_sets(policy, remark.code, LEVEL_OFF) ? ACCEPTED_BY_POLICY
                                                                         : NULL};
    remark.reason = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(reasons) && !policy_sets(policy, remark.code, LEVEL_ERROR);
         i++)
        remark.reason = remark.reason ? remark.reason : reasons[i];
    remark.effect = remark.reason ? EFFECT_EXCEPTION : EFFECT_OPEN;
    add_remark(gate, &candidate->remarks, remark);
}

Remark with_result(const Gate *gate, Remark remark, const RuleResult *rule,
                   const CellResult *cell) {
    remark.judged = arena_copy(gate->arena, rule, sizeof *rule);
    remark.result = arena_copy(gate->arena, cell, sizeof *cell);
    remark.rule = rule->rule;
    remark.metric = rule->rule->metric;
    remark.cell = cell->cell;
    remark.loss = relative_loss(cell->value, cell->bound, rule_better(rule->rule));
    if (cell->own && !remark.span.source)
        remark.span = measurement_span(cell->own);
    return remark;
}

const Remark *candidate_remark(const CandidateResult *candidate, Effect effect) {
    EACH (remark, candidate->remarks)
        if (remark->effect == effect)
            return remark;
    return NULL;
}

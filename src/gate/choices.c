/* No exception is silent: each choice of the authors is listed, and so is each fault in one. */
#include "gate/private.h"

static void add_choice(const Gate *gate, Remark remark) {
    remark.effect = EFFECT_EXCEPTION;
    add_remark(gate, &gate->judgement->remarks, remark);
}

static void add_fault(const Gate *gate, Remark remark) {
    *LIST_PUSH(gate->arena, gate->judgement->faults) = remark;
}

static void list_decision(const Gate *gate, CandidateResult *candidate) {
    const Variant *variant = candidate->variant;
    if (variant->chosen && candidate->outcome != VERDICT_SHIP)
        add_fault(gate, (Remark){CODE_DECISION_MISMATCH, .detail = DETAIL_CHOSEN, *variant->chosen,
                                 variant});
    if (candidate->outcome == candidate->verdict || candidate->not_chosen)
        return;
    Remark decided = {variant->override ? CODE_OVERRIDDEN : CODE_DECISION_MISMATCH,
                      .detail = DETAIL_DECIDED, variant->decision_span, variant,
                      .reason = variant->override};
    if (variant->override)
        remark_on(gate, candidate, decided);
    else
        add_fault(gate, decided);
}

/* `candidate` is NULL for the study's. One that is left behind would excuse the next doubt. */
static void list_waivers(const Gate *gate, Waivers waivers, CandidateResult *candidate,
                         bool were_sought) {
    EACH (waiver, waivers) {
        Remark remark = {CODE_WAIVED, .detail = DETAIL_WAIVED, waiver->span,
                         .reason = waiver->reason, .text = waiver->key};
        EACH (type, rule_types)
            remark.type = strcmp((*type)->name, waiver->key) == 0 ? *type : remark.type;
        if (!waiver->of_doubt && candidate)
            remark_on(gate, candidate, remark);
        else if (!waiver->of_doubt)
            add_choice(gate, remark);
        else if (were_sought && !gate->used_waivers[waiver->index])
            add_fault(gate,
                      (Remark){CODE_NEEDLESS_WAIVER, .detail = DETAIL_NEEDLESS_WAIVER, waiver->span,
                               candidate ? candidate->variant : NULL, .text = waiver->key});
    }
}

static void list_departures(const Gate *gate, const Rule *rule, const Thresholds *thresholds) {
    EACH (departure, thresholds->departures) {
        Remark remark = {
            CODE_RELAXED, .detail = DETAIL_DEPARTURE, departure->span,       .rule = rule,
            rule->metric, .reason = rule->reason,     .departure = departure};
        add_choice(gate, remark);
        remark.code = CODE_POLICY_OVERRIDE;
        if (departure->usual.origin == FROM_POLICY && !rule->reason)
            add_fault(gate, remark);
    }
}

static void list_rule(const Gate *gate, const Rule *rule) {
    for (size_t bar = 0; bar <= gate->study->policy->formats.count; bar++)
        if (rule->by_bar[bar])
            list_departures(gate, rule, rule->by_bar[bar]);
    if (rule->any_cell)
        add_choice(gate, (Remark){CODE_RELAXED, .detail = DETAIL_ANY_CELL, .rule = rule,
                                  rule->metric, .reason = rule->reason});
    EACH (hardware, gate->study->hardware)
        if (hardware->gated && !selection_has(rule->hardware, &hardware->name))
            add_choice(gate, (Remark){CODE_NARROWED,
                                      .detail = DETAIL_NARROWED,
                                      .rule = rule,
                                      rule->metric,
                                      {hardware, NULL},
                                      .reason = rule->reason});
}

static void list_ungated(const Gate *gate, const Named *named, Cell cell) {
    add_choice(gate, (Remark){CODE_UNGATED, .detail = DETAIL_UNGATED, named->span, .cell = cell,
                              .reason = named->note, .text = named->id});
}

static void list_retired(const Gate *gate) {
    Rows rows = gate->study->retired;
    GHashTable *jobs = arena_table(gate->arena);
    double failed = 0;
    EACH (row, rows) {
        g_hash_table_add(jobs, (char *)(row->job ? row->job : ""));
        failed += row->failed != NULL;
    }
    add_remark(gate, &gate->judgement->remarks,
               (Remark){CODE_RETIRED, .detail = DETAIL_RETIRED, rows.items->span,
                        .value = g_hash_table_size(jobs), failed});
}

void list_choices(const Gate *gate) {
    const Study *study = gate->study;
    bool were_sought = false;
    EACH (candidate, gate->judgement->candidates) {
        list_decision(gate, candidate);
        list_waivers(gate, candidate->variant->waivers, candidate, candidate->is_examined);
        were_sought |= candidate->is_examined;
    }
    list_waivers(gate, study->waivers, NULL, were_sought);
    EACH (rule, study->rules)
        list_rule(gate, rule);
    EACH (hardware, study->hardware)
        if (!hardware->gated)
            list_ungated(gate, &hardware->name, (Cell){hardware, NULL});
    EACH (workload, study->workloads)
        if (!workload->gated)
            list_ungated(gate, &workload->name, (Cell){NULL, workload});
    if (study->retired.count)
        list_retired(gate);
    if (study->policy->before)
        add_remark(gate, &gate->judgement->remarks,
                   (Remark){CODE_EARLIER_POLICY, .detail = DETAIL_EARLIER_POLICY,
                            study->baseline->name.span, .text = study->policy->before});
}

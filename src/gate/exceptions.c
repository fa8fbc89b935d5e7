/* No exception is silent: each departure from the usual gate is listed, and is a finding. */
#include "gate/rules.h"

#include <string.h>

typedef struct {
    Judgement *judgement;
    Findings *findings;
    Arena *arena;
} Lister;

static void add(const Lister *lister, const char *code, Span span, const char *what,
                const char *reason) {
    *LIST_PUSH(lister->arena, lister->judgement->exceptions) =
        (Exception){code, span, what, reason};
    Level level = strcmp(code, "overridden") == 0 ? LEVEL_WARNING : LEVEL_NOTE;
    findings_add(lister->findings, level, code, span, "%s%s%s", what, reason ? ": " : "",
                 reason ? reason : "");
}

static void list_decision(const Lister *lister, const CandidateResult *candidate) {
    const Variant *variant = candidate->variant;
    if (candidate->outcome == candidate->verdict)
        return;
    const char *what =
        arena_printf(lister->arena, "%s is decided %s, but the rules say %s", variant->name.label,
                     verdict_name(candidate->outcome), verdict_name(candidate->verdict));
    Span span = node_get(variant->name.node, "decision")->span;
    if (variant->override) {
        add(lister, "overridden", span, what, variant->override);
        return;
    }
    findings_add(lister->findings, LEVEL_ERROR, "decision-mismatch", span, "%s", what);
    findings_help(lister->findings, "write decision: %s, or give the reason in \"override\"",
                  verdict_name(candidate->verdict));
}

static void list_waivers(const Lister *lister, const Node *waivers, const Variant *candidate) {
    NODE_EACH_PAIR (pair, waivers)
        if (node_text(pair->value))
            add(lister, "waived", pair->key->span,
                arena_printf(lister->arena, "the %s rule is waived%s%s", pair->key->text,
                             candidate ? " for " : "", candidate ? candidate->name.label : ""),
                pair->value->text);
}

static const char *rule_name(Arena *arena, const Rule *rule) {
    Words candidates = {.arena = arena};
    EACH (variant, rule->variants)
        words_add(&candidates, (*variant)->label);
    return arena_printf(arena, "the %s rule on %s%s%s", rule->type->name, rule->metric->name.label,
                        candidates.count ? " for " : "", words_join(&candidates, ", ", " and "));
}

static void list_departure(const Lister *lister, const Rule *rule, const Departure *departure) {
    bool from_file = departure->usual.origin == FROM_POLICY;
    const char *what =
        arena_printf(lister->arena, "%s sets %s %s, where the %s is %s",
                     rule_name(lister->arena, rule), departure->key, departure->own.text,
                     from_file ? "policy's" : "default", departure->usual.text);
    add(lister, "relaxed", departure->span, what, rule->reason);
    if (!from_file || rule->reason)
        return;
    findings_add(lister->findings, LEVEL_ERROR, "policy-override", departure->span,
                 "%s, and gives no reason", what);
    findings_help(lister->findings, "remove \"%s\", or add a \"reason\" to the rule",
                  departure->key);
}

static void list_rule(const Lister *lister, const Rule *rule) {
    Arena *arena = lister->arena;
    EACH (departure, rule->thresholds.departures)
        list_departure(lister, rule, departure);
    if (rule->any_cell)
        add(lister, "relaxed", node_get(rule->node, "cells")->span,
            arena_printf(arena, "%s passes if any one cell does", rule_name(arena, rule)),
            rule->reason);
    Words left_out = {.arena = arena};
    EACH (hardware, lister->judgement->study->hardware)
        if (hardware->gated && !selection_has(rule->hardware, &hardware->name))
            words_add(&left_out, hardware->name.label);
    if (left_out.count)
        add(lister, "narrowed", node_get(rule->node, "hardware")->span,
            arena_printf(arena, "%s leaves out %s", rule_name(arena, rule),
                         words_join(&left_out, ", ", " and ")),
            rule->reason);
}

static void list_ungated(const Lister *lister, const Named *named, const char *kind) {
    add(lister, "ungated", node_find(named->node, "gate")->key->span,
        arena_printf(lister->arena, "the %s %s is shown but not gated", kind, named->label),
        named->note);
}

void find_exceptions(Judgement *judgement, Findings *findings) {
    const Study *study = judgement->study;
    Lister lister = {judgement, findings, findings->arena};
    EACH (candidate, judgement->candidates)
        list_decision(&lister, candidate);
    list_waivers(&lister, node_get(study->root, "waive"), NULL);
    EACH (variant, study->variants)
        list_waivers(&lister, variant->waive, variant);
    EACH (rule, study->rules)
        list_rule(&lister, rule);
    EACH (hardware, study->hardware)
        if (!hardware->gated)
            list_ungated(&lister, &hardware->name, "hardware");
    EACH (workload, study->workloads)
        if (!workload->gated)
            list_ungated(&lister, &workload->name, "workload");
}

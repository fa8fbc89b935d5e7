/* No exception is silent: each departure from the usual gate is listed, and is a finding. */
#include "gate/rules.h"

#include "study/policy.h"

#include <string.h>

void add_exception(const Gate *gate, Exception exception) {
    const char *reason = exception.reason;
    *LIST_PUSH(gate->arena, gate->judgement->exceptions) = exception;
    findings_add(gate->findings,

                 exception.code, exception.span, "%s%s%s", exception.what, reason ? ": " : "",
                 reason ? reason : "")
        ->level = exception.code == CODE_OVERRIDDEN ? LEVEL_WARNING : LEVEL_NOTE;
}

void add_clause(const Gate *gate, const CandidateResult *candidate, Code code, const char *format,
                ...) {
    const Variant *variant = candidate->variant;
    va_list arguments;
    va_start(arguments, format);
    const char *clause = arena_vprintf(gate->arena, format, arguments);
    va_end(arguments);
    add_exception(gate,
                  (Exception){code, variant->name.span,
                              arena_concat(gate->arena, variant->name.label, ": ", clause, NULL),
                              .clause = clause, .candidate = variant});
}

static void list_decision(const Gate *gate, const CandidateResult *candidate) {
    const Variant *variant = candidate->variant;
    const char *label = variant->name.label, *verdict = verdict_name(candidate->verdict);
    if (variant->chosen && candidate->outcome != VERDICT_SHIP) {
        findings_add(gate->findings, CODE_DECISION_MISMATCH, variant->chosen->span,
                     "%s is chosen, but %s %s", label,
                     variant->decision ? "its decision is" : "the rules say",
                     verdict_name(candidate->outcome));
        findings_help(
            gate->findings,
            "choose a candidate that passes, or give this one an \"override\" with the reason");
    }
    if (candidate->outcome == candidate->verdict || candidate->not_chosen)
        return;
    const char *what = arena_printf(gate->arena, "%s is decided %s, but the rules say %s", label,
                                    verdict_name(candidate->outcome), verdict);
    const Node *decision = node_get(variant->name.node, "decision");
    Span span = decision ? decision->span : variant->name.span;
    if (variant->override) {
        add_exception(gate, (Exception){CODE_OVERRIDDEN, span, what, variant->override,
                                        .candidate = variant});
        return;
    }
    findings_add(gate->findings, CODE_DECISION_MISMATCH, span, "%s", what);
    findings_help(gate->findings, "write decision: %s, or give the reason in \"override\"",
                  verdict);
}

static void list_waivers(const Gate *gate, const Node *waivers, const Variant *candidate) {
    NODE_EACH_PAIR (pair, waivers)
        if (node_text(pair->value))
            add_exception(gate, (Exception){CODE_WAIVED, pair->key->span,
                                            arena_printf(gate->arena, "the %s rule is waived%s%s",
                                                         pair->key->text, candidate ? " for " : "",
                                                         candidate ? candidate->name.label : ""),
                                            pair->value->text, .candidate = candidate});
}

static const char *rule_name(Arena *arena, const Rule *rule) {
    Words candidates = {.arena = arena};
    EACH (variant, rule->variants)
        words_add(&candidates, (*variant)->label);
    return arena_printf(arena, "the %s rule on %s%s%s", rule->type->name, rule->metric->name.label,
                        candidates.count ? " for " : "", words_join(&candidates, ", ", " and "));
}

static void list_departures(const Gate *gate, const Rule *rule, const Thresholds *thresholds) {
    if (!thresholds || !thresholds->in_use)
        return;
    EACH (departure, thresholds->departures) {
        const Threshold *usual = &departure->usual;
        bool from_file = usual->origin == FROM_POLICY;
        const char *what = arena_printf(
            gate->arena, "%s sets %s %s, where the %s%s%s is %s", rule_name(gate->arena, rule),
            departure->key, departure->own.text, from_file ? "policy's" : "default",
            usual->format ? " for " : "", usual->format ? usual->format : "", usual->text);
        add_exception(gate, (Exception){CODE_RELAXED, departure->span, what, rule->reason,
                                        .rule = rule, .departure = departure});
        if (!from_file || rule->reason)
            continue;
        findings_add(gate->findings, CODE_POLICY_OVERRIDE, departure->span,
                     "%s, and gives no reason", what);
        findings_help(gate->findings, "remove \"%s\", or add a \"reason\" to the rule",
                      departure->key);
    }
}

static void list_rule(const Gate *gate, const Rule *rule) {
    Arena *arena = gate->arena;
    list_departures(gate, rule, &rule->thresholds);
    for (size_t i = 0; i < node_pair_count(gate->study->policy->formats); i++)
        list_departures(gate, rule, rule->by_format[i]);
    if (rule->any_cell)
        add_exception(gate, (Exception){CODE_RELAXED, node_get(rule->node, "cells")->span,
                                        arena_printf(arena, "%s passes if any one cell does",
                                                     rule_name(arena, rule)),
                                        rule->reason, .rule = rule});
    Words left_out = {.arena = arena};
    EACH (hardware, gate->study->hardware)
        if (hardware->gated && !selection_has(rule->hardware, &hardware->name))
            words_add(&left_out, hardware->name.label);
    if (left_out.count)
        add_exception(gate,
                      (Exception){CODE_NARROWED, node_get(rule->node, "hardware")->span,
                                  arena_printf(arena, "%s leaves out %s", rule_name(arena, rule),
                                               words_join(&left_out, ", ", " and ")),
                                  rule->reason, .rule = rule});
}

static void list_ungated(const Gate *gate, const Named *named, const char *kind) {
    add_exception(gate, (Exception){CODE_UNGATED, node_find(named->node, "gate")->key->span,
                                    arena_printf(gate->arena, "the %s %s is shown but not gated",
                                                 kind, named->label),
                                    named->note, .rule = NULL});
}

static void list_retired(const Gate *gate) {
    Rows rows = gate->study->retired;
    g_autoptr(GHashTable) jobs = g_hash_table_new(g_str_hash, g_str_equal);
    size_t failed = 0;
    EACH (row, rows) {
        g_hash_table_add(jobs, (char *)(row->job ? row->job : ""));
        failed += row->failed != NULL;
    }
    guint count = g_hash_table_size(jobs);
    const char *clause = arena_printf(
        gate->arena, "%u earlier job%s retired and no longer count%s; %s failed", count,
        count == 1 ? " is" : "s are", count == 1 ? "s" : "",
        failed ? arena_printf(gate->arena, "%zu of %s runs", failed, count == 1 ? "its" : "their")
               : "no run");
    add_exception(gate, (Exception){CODE_RETIRED, rows.items->span, clause, .clause = clause});
}

static void list_mean_and_noise(const Gate *gate, const CandidateResult *candidate,
                                const RuleResult *rule) {
    const char *metric = rule->rule->metric->name.label;
    const CellResult *mean = NULL, *noisy = NULL;
    EACH (cell, rule->cells) {
        mean = cell->is_mean && cell->own && (!mean || cell == rule->deciding) ? cell : mean;
        noisy = cell->gated && cell->within_noise && !noisy ? cell : noisy;
    }
    if (mean)
        add_clause(gate, candidate, CODE_AVERAGED,
                   "%s is judged by its mean over the workloads, and is worst%s", metric,
                   cell_phrase(gate->arena, mean->own->row->cell));
    if (!noisy || candidate->verdict == VERDICT_NO_SHIP)
        return;
    add_clause(gate, candidate, CODE_WITHIN_NOISE,
               "%s passes%s, but noise alone could explain that%s", metric,
               cell_phrase(gate->arena, noisy->cell),
               noisy->settled_by
                   ? arena_printf(gate->arena, "; a fresh run of about %u examples would settle it",
                                  noisy->settled_by)
                   : "");
}

void find_exceptions(const Gate *gate) {
    const Study *study = gate->study;
    EACH (candidate, gate->judgement->candidates)
        list_decision(gate, candidate);
    list_waivers(gate, node_get(study->root, "waive"), NULL);
    EACH (variant, study->variants)
        list_waivers(gate, variant->waive, variant);
    EACH (rule, study->rules)
        list_rule(gate, rule);
    EACH (hardware, study->hardware)
        if (!hardware->gated)
            list_ungated(gate, &hardware->name, "hardware");
    EACH (workload, study->workloads)
        if (!workload->gated)
            list_ungated(gate, &workload->name, "workload");
    if (study->retired.count)
        list_retired(gate);
    EACH (candidate, gate->judgement->candidates) {
        EACH (rule, candidate->rules)
            list_mean_and_noise(gate, candidate, rule);
        if (candidate->verdict != VERDICT_SHIP)
            continue;
        find_partial(gate, candidate);
        find_unseen_losses(gate, candidate);
    }
}

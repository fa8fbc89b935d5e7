/* Rules, with each threshold taken from the rule, the policy or the defaults. */
#include "base/limits.h"
#include "study/load/loader.h"
#include "study/policy.h"
#include "study/threshold.h"

#include <math.h>

static const char *const built_in_thresholds[THRESHOLD_KEYS] = {"1.10x", "1%", NULL, "2"};

static bool same_threshold(const Threshold *a, const Threshold *b) {
    return a->kind == b->kind && fabs(a->amount - b->amount) <= 1e-12 * fabs(b->amount);
}

/* The policy's threshold at `node`, or without one the default. Its amount is NAN if it does not
 * suit the rule's metric, which is a fault only if the rule `relies` on it. */
static Threshold read_usual(Loader *loader, const Rule *rule, ThresholdKey key, const Node *node,
                            bool relies) {
    const char *text = node ? node->text : built_in_thresholds[key];
    Threshold threshold = {.origin = node ? FROM_POLICY : FROM_DEFAULT, .text = text};
    FigureFault fault;
    if (!text)
        return (Threshold){0};
    if (threshold_parse(loader->arena, &threshold, key, text, rule->metric, &fault))
        return threshold;
    if (relies && node) {
        fault.message = arena_printf(loader->arena, "%s (the rule takes it from %s:%u)",
                                     fault.message, node->span.source->path, node->span.line);
        figure_report(&fault, rule->node->span, loader->findings);
    }
    threshold.amount = NAN;
    return threshold;
}

static Threshold read_own(Loader *loader, const Rule *rule, Thresholds *all, ThresholdKey key,
                          const Node *node, Threshold usual) {
    Threshold own = {.origin = FROM_RULE};
    FigureFault fault;
    if (!node->text || (key == THRESHOLD_BUILDS && node->kind != NODE_NUMBER))
        return own;
    if (!threshold_parse(loader->arena, &own, key, node->text, rule->metric, &fault))
        figure_report(&fault, node->span, loader->findings);
    else if (usual.origin != FROM_NOWHERE && !same_threshold(&own, &usual))
        *LIST_PUSH(loader->arena, all->departures) =
            (Departure){threshold_key_name(key), node->span, own, usual};
    return own;
}

/* The order of precedence. */
static Threshold resolve(Loader *loader, const Rule *rule, Thresholds *all, ThresholdKey key) {
    const Policy *policy = loader->study->policy;
    const char *name = threshold_key_name(key);
    if (!rule->type->takes[key])
        return (Threshold){0};
    const Node *own = node_get(rule->node, name);
    const Node *by_metric = node_get(node_get(policy->metrics, rule->metric->name.id), name);
    const Node *general = node_get(policy->thresholds, name);
    if (own)
        return read_own(loader, rule, all, key, own,
                        read_usual(loader, rule, key, by_metric ? by_metric : general, false));
    /* Builds reach the metric's tolerance only through the rules that judge its value. */
    if (key == THRESHOLD_TOLERANCE && rule->type->across_builds)
        return read_usual(loader, rule, key, general, false);
    if (by_metric)
        return read_usual(loader, rule, key, by_metric, true);
    if (key == THRESHOLD_TOLERANCE && all->limit.origin != FROM_NOWHERE)
        return (Threshold){0};
    return read_usual(loader, rule, key, general, true);
}

static void resolve_thresholds(Loader *loader, const Rule *rule, Thresholds *all) {
    all->min = resolve(loader, rule, all, THRESHOLD_MIN);
    all->limit = resolve(loader, rule, all, THRESHOLD_LIMIT);
    all->builds = resolve(loader, rule, all, THRESHOLD_BUILDS);
    all->tolerance = resolve(loader, rule, all, THRESHOLD_TOLERANCE);
}

static bool check_metric(Loader *loader, const Rule *rule, const Node *reference) {
    const Metric *metric = rule->metric;
    if (metric->is_speed != rule->type->of_gains) {
        if (loader->metrics.incomplete)
            return false;
        LOADER_ERROR(loader, "bad-rule", reference->span,
                     "a %s rule reads a metric of %s, and \"%s\" is one of %s", rule->type->name,
                     metric->is_speed ? "quality" : "speed", metric->name.id,
                     metric->is_speed ? "speed" : "quality");
        findings_help(loader->findings, "times and sizes go in speed, and get a speedup rule");
        return false;
    }
    if (metric->better == BETTER_SAME && !rule->type->across_builds) {
        LOADER_ERROR(loader, "bad-rule", reference->span,
                     "\"%s\" is better: same, which only a determinism rule can read",
                     metric->name.id);
        findings_help(loader->findings, "write {determinism: %s}", metric->name.id);
        return false;
    }
    return true;
}

static void check_candidates(Loader *loader, const Rule *rule) {
    const Node *listed = node_get(rule->node, "variants");
    NODE_EACH_ITEM (item, listed) {
        const Variant *variant =
            node_text(item) ? (const Variant *)names_find(&loader->variants, item) : NULL;
        if (!variant || variant->role == ROLE_CANDIDATE || variant->role == ROLE_NONE)
            continue;
        LOADER_ERROR(loader, "bad-rule", item->span, "rules judge candidates, and \"%s\" is a %s",
                     variant->name.id, role_name(variant->role));
        findings_help(loader->findings, "remove it from the list");
    }
    /* Against itself a candidate would be its own floor, and always pass. */
    if (rule->against && rule->against->role == ROLE_CANDIDATE &&
        (rule->variants.count > 0 || node_item_count(listed) == 0) &&
        selection_has(rule->variants, &rule->against->name)) {
        LOADER_ERROR(loader, "bad-rule", node_get(rule->node, "against")->span,
                     "this rule would compare \"%s\" with itself", rule->against->name.id);
        findings_help(loader->findings, "list the other candidates under the rule's \"variants\"");
    }
}

static void load_rule(Loader *loader, Rule *rule) {
    const Node *node = rule->node, *metric = NULL;
    for (size_t kind = 0; kind < loader->rule_types.count && !metric; kind++) {
        rule->kind = kind;
        rule->type = loader->rule_types.items[kind];
        metric = node_get(node, rule->type->name);
    }
    rule->metric = (const Metric *)names_resolve(loader, &loader->metrics, metric);
    rule->against =
        (const Variant *)names_resolve(loader, &loader->variants, node_get(node, "against"));
    rule->variants = names_select(loader, &loader->variants, node_get(node, "variants"));
    rule->hardware = names_select(loader, &loader->hardware, node_get(node, "hardware"));
    rule->workloads = names_select(loader, &loader->workloads, node_get(node, "workloads"));
    rule->reason = node_get_text(node, "reason");
    rule->any_cell = word_is(node_get(node, "cells"), "any");
    check_candidates(loader, rule);
    if (metric && rule->metric && check_metric(loader, rule, metric))
        resolve_thresholds(loader, rule, &rule->thresholds);
}

/* A short record can multiply into more results than any machine holds. */
static void limit_judged_cells(Loader *loader) {
    const Study *study = loader->study;
    double candidates = 0, cells = 0;
    EACH (variant, study->variants)
        candidates += variant->role == ROLE_CANDIDATE;
    EACH (rule, study->rules) {
        size_t hardware = rule->hardware.count ? rule->hardware.count : study->hardware.count;
        size_t workloads =
            rule->workloads.count ? rule->workloads.count : study->workloads.count + 1;
        size_t measured =
            rule->metric ? MIN(rule->metric->groups.count, (hardware + 1) * workloads) : 0;
        cells += (rule->variants.count ? (double)rule->variants.count : candidates) *
                 (double)MAX(measured, hardware);
    }
    if (cells + candidates * (double)study->workloads.count <= LIMIT_JUDGED_CELLS)
        return;
    LOADER_ERROR(
        loader, "limit", study->root->span,
        "candidates, rules and cells multiply to more than the limit of 5,000,000 results");
    findings_help(loader->findings, "split the study");
}

void load_rules(Loader *loader) {
    Study *study = loader->study;
    const Node *written = node_get(study->root, "rules");
    study->rules.items = ARENA_NEW(loader->arena, Rule, node_item_count(written));
    NODE_EACH_ITEM (node, written) {
        Rule *rule = &study->rules.items[study->rules.count];
        *rule = (Rule){.node = node, .index = study->rules.count++};
        load_rule(loader, rule);
    }
    limit_judged_cells(loader);
}

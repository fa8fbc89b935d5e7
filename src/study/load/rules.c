/* Rules: what each reads, and whom it judges. */
#include "base/limits.h"
#include "study/load/loader.h"
#include "study/name.h"

static bool check_metric(Loader *loader, const Rule *rule, const Node *reference) {
    const Metric *metric = rule->metric;
    if (metric->is_speed != rule->type->of_gains) {
        if (loader->metrics.incomplete)
            return false;
        findings_add(loader->findings, CODE_BAD_RULE, reference->span,
                     "a %s rule reads a metric of %s, and \"%s\" is one of %s", rule->type->name,
                     metric->is_speed ? "quality" : "speed", metric->name.id,
                     metric->is_speed ? "speed" : "quality");
        findings_help(loader->findings, "times and sizes go in speed, and get a speedup rule");
        return false;
    }
    if (metric->better == BETTER_SAME && !rule->type->across_builds) {
        findings_add(loader->findings, CODE_BAD_RULE, reference->span,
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
        findings_add(loader->findings, CODE_BAD_RULE, item->span,
                     "rules judge candidates, and \"%s\" is a %s", variant->name.id,
                     role_name(variant->role));
        findings_help(loader->findings, "remove it from the list");
    }
    /* Against itself a candidate would be its own floor, and always pass. */
    if (rule->against && rule->against->role == ROLE_CANDIDATE &&
        (rule->variants.count > 0 || node_item_count(listed) == 0) &&
        rule_judges(rule, rule->against)) {
        findings_add(loader->findings, CODE_BAD_RULE, node_get(rule->node, "against")->span,
                     "this rule would compare \"%s\" with itself", rule->against->name.id);
        findings_help(loader->findings, "list the other candidates under the rule's \"variants\"");
    }
}

static void narrow_to_formats(Loader *loader, Rule *rule) {
    const Node *patterns = node_get(rule->node, "formats");
    if (node_item_count(patterns) == 0)
        return;
    Selection matching = {0};
    EACH (variant, loader->study->variants) {
        bool matches = false;
        NODE_EACH_ITEM (pattern, patterns)
            matches |= node_text(pattern) && format_matches(pattern->text, variant->format);
        if (matches && rule_judges(rule, variant))
            *LIST_PUSH(loader->arena, matching) = &variant->name;
    }
    rule->variants = matching;
    rule->judges_nobody = matching.count == 0;
    if (!rule->judges_nobody)
        return;
    findings_add(loader->findings, CODE_NEVER_MATCHES, patterns->span,
                 "this rule judges nobody: none of its candidates has such a format");
    findings_help(loader->findings, "a pattern must match all of recipe.weights.format, so "
                                    "fp8-e4m3 needs fp8*");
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
    rule->mean_cell = word_is(node_get(node, "cells"), "mean") && rule->type->judge_mean;
    narrow_to_formats(loader, rule);
    check_candidates(loader, rule);
    if (metric && rule->metric && check_metric(loader, rule, metric))
        load_thresholds(loader, rule);
}

/* A short record can multiply into more results than any machine holds. */
static void limit_judged_cells(Loader *loader) {
    Study *study = loader->study;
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
    study->most_results = cells;
    if (cells + candidates * (double)study->workloads.count <= LIMIT_JUDGED_CELLS &&
        loader->pairings <= LIMIT_JUDGED_CELLS)
        return;
    findings_add(
        loader->findings, CODE_LIMIT, study->root->span,
        "candidates, rules and cells multiply to more than the limit of 5,000,000 results");
    findings_help(loader->findings, "split the study");
}

void load_rules(Loader *loader) {
    Study *study = loader->study;
    const Node *written = node_get(study->root, "rules");
    study->rules.items = ARENA_NEW(loader->arena, Rule, node_item_count(written));
    NODE_EACH_ITEM (node, written) {
        /* Each of these looks at every variant. */
        if (study->policy->formats.count || node_get(node, "formats"))
            loader->pairings += study->variants.count;
        if (loader->pairings > LIMIT_JUDGED_CELLS)
            break;
        Rule *rule = &study->rules.items[study->rules.count];
        *rule = (Rule){.node = node, .span = node->span, .index = study->rules.count++};
        load_rule(loader, rule);
    }
    limit_judged_cells(loader);
}

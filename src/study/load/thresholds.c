/* A rule's thresholds: its own, else the policy's, else the defaults. */
#include "study/load/loader.h"
#include "study/policy.h"

#include <math.h>

typedef struct {
    Loader *loader;
    const Rule *rule;
    const Pair *format; /* the policy's entry, or NULL */
    Metric metric;
    Thresholds *all;
} Resolver;

static bool same_threshold(const Threshold *a, const Threshold *b) {
    return a->kind == b->kind && fabs(a->amount - b->amount) <= 1e-12 * fabs(b->amount);
}

/* A setting that does not suit the metric is a fault only where the rule `relies` on it. */
static Threshold read_usual(const Resolver *resolver, ThresholdKey key, Setting setting,
                            bool relies) {
    Loader *loader = resolver->loader;
    FigureFault fault = {0};
    Threshold threshold = policy_threshold(loader->arena, setting, key, &resolver->metric, &fault);
    if (isnan(threshold.amount) && relies && setting.node && resolver->all->in_use) {
        Span place = setting.node->span;
        fault.message = arena_printf(loader->arena, "%s (the rule takes it from %s:%u)",
                                     fault.message, place.source->path, place.line);
        figure_report(&fault, resolver->rule->node->span, loader->findings);
    }
    return threshold;
}

static Threshold read_own(const Resolver *resolver, ThresholdKey key, const Node *node,
                          Threshold usual) {
    Loader *loader = resolver->loader;
    Threshold own = {.origin = FROM_RULE};
    FigureFault fault;
    if (!node->text || (key == THRESHOLD_BUILDS && node->kind != NODE_NUMBER))
        return own;
    if (!threshold_parse(loader->arena, &own, key, node->text, &resolver->metric, &fault)) {
        if (resolver->all->in_use)
            figure_report(&fault, node->span, loader->findings);
    } else if (usual.origin != FROM_NOWHERE && !same_threshold(&own, &usual)) {
        *LIST_PUSH(loader->arena, resolver->all->departures) =
            (Departure){threshold_key_name(key), node->span, own, usual};
    }
    return own;
}

/* The order of precedence. */
static Threshold resolve(const Resolver *resolver, ThresholdKey key) {
    const Policy *policy = resolver->loader->study->policy;
    const Rule *rule = resolver->rule;
    if (!rule->type->takes[key])
        return (Threshold){0};
    const Node *own = node_get(rule->node, threshold_key_name(key));
    Setting by_metric = policy_for_metric(policy, resolver->format, rule->metric, key, false);
    Setting general = policy_in_general(policy, resolver->format, key);
    if (own)
        return read_own(resolver, key, own,
                        read_usual(resolver, key, by_metric.node ? by_metric : general, false));
    /* Builds reach the metric's tolerance only through the rules that judge its value. */
    if (key == THRESHOLD_TOLERANCE && rule->type->across_builds)
        return read_usual(resolver, key, general, false);
    if (by_metric.node)
        return read_usual(resolver, key, by_metric, true);
    if (key == THRESHOLD_TOLERANCE && resolver->all->limit.origin != FROM_NOWHERE)
        return (Threshold){0};
    return read_usual(resolver, key, general, true);
}

static void resolve_all(Loader *loader, const Rule *rule, const Pair *format, Thresholds *all) {
    Resolver resolver = {loader, rule, format, *rule->metric, all};
    all->needs_proof = resolve(&resolver, THRESHOLD_PROOF).amount == 1;
    all->from_baseline = resolve(&resolver, THRESHOLD_FROM).amount == 1;
    /* A factor that measures from the baseline needs no ideal. */
    if (all->from_baseline)
        resolver.metric.ideal = 0;
    all->min = resolve(&resolver, THRESHOLD_MIN);
    all->limit = resolve(&resolver, THRESHOLD_LIMIT);
    all->builds = resolve(&resolver, THRESHOLD_BUILDS);
    all->tolerance = resolve(&resolver, THRESHOLD_TOLERANCE);
    all->from_baseline &= all->tolerance.kind == AMOUNT_FACTOR;
}

void load_thresholds(Loader *loader, Rule *rule) {
    const Policy *policy = loader->study->policy;
    bool any_by_format = false, any_in_general = false;
    if (policy->formats)
        rule->by_format = ARENA_NEW(loader->arena, const Thresholds *, policy->formats->count);
    EACH (variant, loader->study->variants) {
        if (!policy->formats)
            break;
        if (!rule_judges(rule, variant))
            continue;
        const Pair *format = policy_format(policy, variant, rule_against(rule, variant));
        *(format ? &any_by_format : &any_in_general) = true;
        if (!format || rule->by_format[format - node_pairs(policy->formats)])
            continue;
        Thresholds *all = ARENA_NEW(loader->arena, Thresholds, 1);
        all->in_use = true;
        resolve_all(loader, rule, format, all);
        rule->by_format[format - node_pairs(policy->formats)] = all;
    }
    rule->thresholds.in_use = (any_in_general || !any_by_format) && !rule->judges_nobody;
    resolve_all(loader, rule, NULL, &rule->thresholds);
}

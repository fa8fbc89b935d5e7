/* The one place where thresholds are resolved: a rule's own, else the policy's, else the defaults.
 * That is done once for each bar of the policy that some candidate is held to. */
#include "study/load/loader.h"
#include "study/name.h"

#include <fnmatch.h>

typedef struct {
    Loader *loader;
    const Bar *format; /* the policy's entry, or NULL */
    const Rule *rule;  /* NULL for what holds without one */
    bool without_own;  /* as if the rule set no threshold */
    bool is_folded;    /* the entry matches only under another name of a format */
    Metric metric;
    Thresholds *all;
} Resolver;

/* A setting of the policy, and how it was found. */
typedef struct {
    const Setting *setting; /* or NULL */
    const char *format;
    bool is_folded;
} Found;

/* Later entries win, in any letter case. But of "KL" and "kl", a metric gets its own. */
static Found find_in_metrics(const Bar *bar, const char *id, ThresholdKey key) {
    const MetricSettings *last = NULL;
    bool is_exact = false;
    EACH (entry, bar->metrics)
        if (entry->settings[key].text && fnmatch(entry->pattern, id, FNM_CASEFOLD) == 0 &&
            !(is_exact && g_ascii_strcasecmp(last->pattern, entry->pattern) == 0)) {
            last = entry;
            is_exact = fnmatch(entry->pattern, id, 0) == 0;
        }
    return (Found){last ? &last->settings[key] : NULL, bar->format, !is_exact};
}

static Found find_for_metric(const Resolver *resolver, ThresholdKey key) {
    const char *id = resolver->metric.name.id;
    Found found = resolver->format ? find_in_metrics(resolver->format, id, key) : (Found){0};
    return found.setting ? found : find_in_metrics(&resolver->loader->study->policy->bar, id, key);
}

static Found find_in_general(const Resolver *resolver, ThresholdKey key) {
    const Bar *bar = resolver->format && resolver->format->general[key].text
                         ? resolver->format
                         : &resolver->loader->study->policy->bar;
    return (Found){bar->general[key].text ? &bar->general[key] : NULL, bar->format, false};
}

/* A setting that does not suit the metric has the amount NAN, which nothing passes. It is a fault
 * where a rule `relies` on it; but a stored record still opens if only a looser spelling brought
 * the two together. */
static Threshold read_usual(const Resolver *resolver, ThresholdKey key, Found found, bool relies) {
    static const Threshold defaults[THRESHOLD_KEYS] = {
        [THRESHOLD_MIN] = {FROM_DEFAULT, AMOUNT_FACTOR, 1.1, 2, .text = "1.10x"},
        [THRESHOLD_TOLERANCE] = {FROM_DEFAULT, AMOUNT_PERCENT, DEFAULT_TOLERANCE, .text = "1%"},
        [THRESHOLD_BUILDS] = {FROM_DEFAULT, AMOUNT_PLAIN, 2, .text = "2"}};
    if (!found.setting)
        return defaults[key];
    Findings *findings = resolver->loader->findings;
    Threshold threshold = {FROM_POLICY, .text = found.setting->text, .format = found.format};
    FigureFault fault;
    if (threshold_parse(findings->arena, &threshold, key, threshold.text, &resolver->metric,
                        &fault))
        return threshold;
    threshold.amount = NAN;
    if (relies && resolver->rule && !resolver->without_own) {
        Span place = found.setting->span;
        Finding *finding = findings_add(findings, fault.code, resolver->rule->span,
                                        "%s (the rule takes it from %s:%u)", fault.message,
                                        place.source->path, place.line);
        if (found.is_folded || (found.format && resolver->is_folded))
            finding->level = LEVEL_ERROR;
        if (fault.help)
            findings_help(findings, "%s", fault.help);
    }
    return threshold;
}

static bool same_threshold(const Threshold *a, const Threshold *b) {
    return a->kind == b->kind && fabs(a->amount - b->amount) <= 1e-12 * fabs(b->amount);
}

static Threshold read_own(const Resolver *resolver, ThresholdKey key, const Node *node,
                          Threshold usual) {
    Loader *loader = resolver->loader;
    Threshold own = {.origin = FROM_RULE};
    FigureFault fault;
    if (!node->text || (key == THRESHOLD_BUILDS && node->kind != NODE_NUMBER))
        return own;
    if (!threshold_parse(loader->arena, &own, key, node->text, &resolver->metric, &fault))
        figure_report(&fault, node->span, loader->findings);
    else if (usual.origin != FROM_NOWHERE && !same_threshold(&own, &usual))
        *LIST_PUSH(loader->arena, resolver->all->departures) =
            (Departure){threshold_key_name(key), node->span, own, usual};
    return own;
}

/* The order of precedence. */
static Threshold resolve(const Resolver *resolver, ThresholdKey key) {
    const Rule *rule = resolver->rule;
    if (rule && !rule->type->takes[key])
        return (Threshold){0};
    const Node *own =
        rule && !resolver->without_own ? node_get(rule->node, threshold_key_name(key)) : NULL;
    Found by_metric = find_for_metric(resolver, key), general = find_in_general(resolver, key);
    if (own)
        return read_own(resolver, key, own,
                        read_usual(resolver, key, by_metric.setting ? by_metric : general, false));
    /* Builds reach the metric's tolerance only through the rules that judge its value. */
    if (key == THRESHOLD_TOLERANCE && rule && rule->type->across_builds)
        return read_usual(resolver, key, general, false);
    if (by_metric.setting)
        return read_usual(resolver, key, by_metric, true);
    if (key == THRESHOLD_TOLERANCE && rule && resolver->all->limit.origin != FROM_NOWHERE)
        return (Threshold){0};
    return read_usual(resolver, key, general, true);
}

static Thresholds *resolve_all(Resolver resolver) {
    Thresholds *all = resolver.all = ARENA_NEW(resolver.loader->arena, Thresholds, 1);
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
    return all;
}

static Resolver resolver_for(Loader *loader, size_t bar, const Metric *metric) {
    const Bar *format = bar ? &loader->study->policy->formats.items[bar - 1] : NULL;
    return (Resolver){loader, format, .metric = *metric};
}

static void resolve_metrics(Loader *loader, size_t bar) {
    EACH (metric, loader->study->metrics)
        if (!metric->by_bar[bar])
            metric->by_bar[bar] = resolve_all(resolver_for(loader, bar, metric));
}

void load_usual_thresholds(Loader *loader) {
    Study *study = loader->study;
    size_t bars = study->policy->formats.count + 1;
    EACH (metric, study->metrics)
        metric->by_bar = ARENA_NEW(loader->arena, const Thresholds *, bars);
    resolve_metrics(loader, 0);
    EACH (variant, study->variants)
        for (size_t bar = 1; bar < bars; bar++) {
            const Bar *entry = &study->policy->formats.items[bar - 1];
            BarFit fit = {format_matches(entry->format, variant->format),
                          !entry->against || format_matches(entry->against, variant->format)};
            *LIST_PUSH(loader->arena, variant->fits) = fit;
            if (fit.as_candidate)
                resolve_metrics(loader, bar);
        }
}

static bool is_folded(const char *pattern, const Variant *variant) {
    return pattern && fnmatch(pattern, variant->format, FNM_CASEFOLD) != 0;
}

static void resolve_rule(Loader *loader, Rule *rule, const Variant *candidate) {
    const Variant *against = candidate ? rule_against(rule, candidate) : NULL;
    size_t bar = against ? bar_of(candidate, against) : 0;
    if (rule->by_bar[bar])
        return;
    Resolver resolver = resolver_for(loader, bar, rule->metric);
    resolver.rule = rule;
    resolver.is_folded = bar && (is_folded(resolver.format->format, candidate) ||
                                 is_folded(resolver.format->against, against));
    Thresholds *all = resolve_all(resolver);
    resolver.without_own = true;
    if (all->departures.count || all->limit.origin == FROM_RULE)
        all->usual = resolve_all(resolver);
    rule->by_bar[bar] = all;
}

void load_thresholds(Loader *loader, Rule *rule) {
    size_t formats = loader->study->policy->formats.count;
    rule->by_bar = ARENA_NEW(loader->arena, const Thresholds *, formats + 1);
    if (formats == 0 && !rule->judges_nobody)
        resolve_rule(loader, rule, NULL);
    else
        EACH (variant, loader->study->variants)
            if (rule_judges(rule, variant))
                resolve_rule(loader, rule, variant);
}

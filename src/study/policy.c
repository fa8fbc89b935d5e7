#include "study/policy.h"

#include "document/yaml/yaml.h"
#include "study/number_format.h"

#include <fnmatch.h>
#include <math.h>

const Policy default_policy = {0};

static void check_thresholds(const Node *thresholds, Findings *findings) {
    for (ThresholdKey key = THRESHOLD_MIN; key < THRESHOLD_BUILDS; key++) {
        const Node *node = node_get(thresholds, threshold_key_name(key));
        Threshold threshold;
        FigureFault fault;
        if (node_text(node) &&
            !threshold_parse(findings->arena, &threshold, key, node->text, NULL, &fault))
            figure_report(&fault, node->span, findings);
    }
}

static void check_all_thresholds(const Node *map, Findings *findings) {
    check_thresholds(node_get(map, "thresholds"), findings);
    NODE_EACH_PAIR (metric, node_get(map, "metrics"))
        check_thresholds(metric->value, findings);
}

/* Whether `wide` matches all that the pattern `narrow` does. NULL matches anything. */
static bool pattern_holds(const char *wide, const char *narrow) {
    if (!wide || !narrow)
        return !wide;
    if (g_ascii_strcasecmp(wide, narrow) == 0)
        return true;
    return !(strpbrk(wide, "?[") && strpbrk(narrow, "*?[")) &&
           fnmatch(wide, narrow, FNM_CASEFOLD) == 0;
}

/* A list is no pattern, though "nvfp4, mxfp4" looks like one. */
static const char *pattern_fault(const char *pattern) {
    if (pattern && !*pattern)
        return "its pattern is empty";
    bool is_expression = pattern && (strpbrk(pattern, ",|{^$") || strstr(pattern, ".*"));
    return is_expression ? "a pattern names one format, and knows only *, ? and [...]" : NULL;
}

static void check_format(const Node *formats, const Pair *entry, Findings *findings) {
    const char *against = node_get_text(entry->value, "against");
    const char *cause = pattern_fault(entry->key->text);
    cause = cause ? cause : pattern_fault(against);
    for (const Pair *earlier = node_pairs(formats); !cause && earlier < entry; earlier++)
        if (pattern_holds(earlier->key->text, entry->key->text) &&
            pattern_holds(node_get_text(earlier->value, "against"), against))
            cause = arena_printf(findings->arena, "\"%s\" at line %u always matches first",
                                 earlier->key->text, earlier->key->span.line);
    check_all_thresholds(entry->value, findings);
    if (!cause)
        return;
    findings_add(findings, CODE_NEVER_MATCHES, entry->key->span,
                 "the format \"%s\" can never match: %s", entry->key->text, cause);
    findings_help(findings, "the first match counts, so put narrow patterns before wide ones: "
                            "fp8-e5m2, then fp8*");
}

const Policy *policy_load(const Source *source, const Schema *schema, Findings *findings) {
    const Node *root = yaml_read(source, findings);
    if (!root)
        return NULL;
    schema_validate(schema, root, findings);
    Policy *policy = ARENA_NEW(findings->arena, Policy, 1);
    *policy = (Policy){.root = root,
                       .records = node_get(root, "records"),
                       .readme = node_get(root, "readme"),
                       .template = node_get(root, "template"),
                       .index = node_get(root, "index"),
                       .ignore = node_get(root, "ignore"),
                       .plot = word_is_true(node_get(root, "plot")),
                       .thresholds = node_get(root, "thresholds"),
                       .metrics = node_get(root, "metrics"),
                       .formats = node_get(root, "formats"),
                       .coverage = node_get(root, "coverage"),
                       .devices = node_get(node_get(root, "require"), "devices"),
                       .severity = node_get(root, "severity")};
    check_all_thresholds(root, findings);
    NODE_EACH_PAIR (entry, policy->formats)
        check_format(policy->formats, entry, findings);
    if (findings_worst(findings) != LEVEL_INVALID)
        policy_apply_severity(policy, findings);
    return findings_worst(findings) == LEVEL_INVALID ? NULL : policy;
}

void policy_apply_severity(const Policy *policy, Findings *findings) {
    EACH (finding, *findings) {
        const Node *asked = node_get(policy->severity, code_name(finding->code));
        for (Level level = LEVEL_OFF; asked && level <= LEVEL_ERROR; level++)
            if (finding->level < LEVEL_ERROR && word_is(asked, level_name(level)))
                finding->level = level;
    }
}

const Pair *policy_format(const Policy *policy, const Variant *candidate, const Variant *against) {
    NODE_EACH_PAIR (entry, policy->formats) {
        const char *other = node_get_text(entry->value, "against");
        if (format_matches(entry->key->text, candidate->format) &&
            (!other || format_matches(other, against ? against->format : NULL)))
            return entry;
    }
    return NULL;
}

/* Later entries win. */
static const Node *last_match(const Node *metrics, const char *id, const char *key, int flags) {
    const Node *found = NULL;
    NODE_EACH_PAIR (entry, metrics)
        if (node_get(entry->value, key) && fnmatch(entry->key->text, id, flags) == 0)
            found = node_get(entry->value, key);
    return found;
}

Setting policy_for_metric(const Policy *policy, const Pair *format, const Metric *metric,
                          ThresholdKey key, bool in_any_case) {
    const char *id = metric->name.id, *name = threshold_key_name(key);
    int flags = in_any_case ? FNM_CASEFOLD : 0;
    const Node *own =
        format ? last_match(node_get(format->value, "metrics"), id, name, flags) : NULL;
    return own ? (Setting){own, format->key->text}
               : (Setting){last_match(policy->metrics, id, name, flags), NULL};
}

Setting policy_in_general(const Policy *policy, const Pair *format, ThresholdKey key) {
    const char *name = threshold_key_name(key);
    const Node *own = format ? node_get(node_get(format->value, "thresholds"), name) : NULL;
    return own ? (Setting){own, format->key->text}
               : (Setting){node_get(policy->thresholds, name), NULL};
}

Threshold policy_threshold(Arena *arena, Setting setting, ThresholdKey key, const Metric *metric,
                           FigureFault *fault) {
    static const char *const defaults[THRESHOLD_KEYS] = {
        [THRESHOLD_MIN] = "1.10x", [THRESHOLD_TOLERANCE] = "1%", [THRESHOLD_BUILDS] = "2"};
    Threshold threshold = {.origin = setting.node ? FROM_POLICY : FROM_DEFAULT,
                           .text = setting.node ? setting.node->text : defaults[key],
                           .format = setting.format};
    if (!threshold.text)
        return (Threshold){0};
    if (!threshold_parse(arena, &threshold, key, threshold.text, metric, fault))
        threshold.amount = NAN;
    return threshold;
}

const Thresholds *policy_thresholds_for(const Policy *policy, const Rule *rule,
                                        const Variant *candidate) {
    const Pair *format = policy_format(policy, candidate, rule_against(rule, candidate));
    return format ? rule->by_format[format - node_pairs(policy->formats)] : &rule->thresholds;
}

Coverage policy_coverage(const Policy *policy, const RuleType *type) {
    static const char *const names[] = {"every", "one", "optional"};
    const Node *asked = node_get(policy->coverage, type->name);
    for (Coverage coverage = COVERAGE_EVERY; asked && coverage <= COVERAGE_OPTIONAL; coverage++)
        if (word_is(asked, names[coverage]))
            return coverage;
    return type->coverage;
}

/* From the text of studygate.yaml to a Policy. */
#include "document/yaml/yaml.h"
#include "study/load/loader.h"
#include "study/name.h"

static void read_settings(Setting *settings, const Node *map, Findings *findings) {
    for (ThresholdKey key = 0; key < THRESHOLD_KEYS; key++) {
        const Node *node = node_get(map, threshold_key_name(key));
        FigureFault fault;
        if (!node_text(node))
            continue;
        settings[key] = (Setting){node->text, node->span};
        if (key < THRESHOLD_BUILDS &&
            !threshold_parse(findings->arena, &(Threshold){0}, key, node->text, NULL, &fault))
            figure_report(&fault, node->span, findings);
    }
}

static void read_bar(Bar *bar, const Node *map, Findings *findings) {
    read_settings(bar->general, node_get(map, "thresholds"), findings);
    NODE_EACH_PAIR (pair, node_get(map, "metrics")) {
        MetricSettings *entry = LIST_PUSH(findings->arena, bar->metrics);
        entry->pattern = pair->key->text;
        read_settings(entry->settings, pair->value, findings);
    }
}

/* Whether `wide` matches all that the pattern `narrow` does. NULL matches anything. */
static bool pattern_holds(const char *wide, const char *narrow) {
    if (!wide || !narrow)
        return !wide;
    return g_ascii_strcasecmp(wide, narrow) == 0 ||
           (!(strpbrk(wide, "?[") && strpbrk(narrow, "*?[")) && format_matches(wide, narrow));
}

/* A list is no pattern, though "nvfp4, mxfp4" looks like one. */
static const char *pattern_fault(const char *pattern) {
    if (pattern && !*pattern)
        return "its pattern is empty";
    bool is_expression = pattern && (strpbrk(pattern, ",|{^$") || strstr(pattern, ".*"));
    return is_expression ? "a pattern names one format, and knows only *, ? and [...]" : NULL;
}

static void read_format(Policy *policy, const Pair *entry, Findings *findings) {
    Bar bar = {entry->key->text, node_get_text(entry->value, "against"), .general = {{0}}};
    const char *cause = pattern_fault(bar.format);
    cause = cause ? cause : pattern_fault(bar.against);
    EACH (earlier, policy->formats)
        if (!cause && pattern_holds(earlier->format, bar.format) &&
            pattern_holds(earlier->against, bar.against))
            cause = arena_printf(findings->arena, "\"%s\" always matches first", earlier->format);
    read_bar(&bar, entry->value, findings);
    *LIST_PUSH(findings->arena, policy->formats) = bar;
    if (!cause)
        return;
    findings_add(findings, CODE_NEVER_MATCHES, entry->key->span,
                 "the format \"%s\" can never match: %s", bar.format, cause);
    findings_help(findings, "the first match counts, so put narrow patterns before wide ones: "
                            "fp8-e5m2, then fp8*");
}

static bool has_severity(Code code) {
    return code < CODE_COUNT &&
           (code_level(code) == LEVEL_NOTE || code_level(code) == LEVEL_WARNING);
}

static void read_severity(Policy *policy, const Pair *entry, Findings *findings) {
    /* Stored policies name these, which are errors now or gone. */
    static const char *const ignored[] = {"never-matches", "policy-ignored", "stray-record",
                                          "piped-command"};
    Code code = code_find(entry->key->text);
    if (node_is_among(entry->key, ignored, G_N_ELEMENTS(ignored)))
        return;
    if (has_severity(code)) {
        for (Level level = LEVEL_OFF; level <= LEVEL_ERROR; level++)
            if (word_is(entry->value, level_name(level))) {
                policy->has_severity = policy->severity[code].is_set = true;
                policy->severity[code].level = level;
            }
        return;
    }
    Words known = {.arena = findings->arena};
    for (code = 0; code < CODE_COUNT; code++)
        if (has_severity(code))
            words_add(&known, code_name(code));
    findings_add(findings, CODE_UNKNOWN_KEY, entry->key->span,
                 "\"%s\" is not the code of a doubt, a warning or a note",
                 text_excerpt(findings->arena, entry->key->text));
    findings_help(findings, "%s", words_suggest(&known, entry->key->text));
}

static Policy *read_policy(const Node *root, Findings *findings) {
    static const char *const coverages[] = {"every", "one", "optional"};
    Arena *arena = findings->arena;
    Policy *policy = ARENA_NEW(arena, Policy, 1);
    *policy = (Policy){.root = root,
                       .records = node_get(root, "records"),
                       .readme = node_get(root, "readme"),
                       .template = node_get(root, "template"),
                       .index = node_get(root, "index"),
                       .ignore = node_get(root, "ignore"),
                       .plot = word_is_true(node_get(root, "plot")),
                       .devices.arena = arena};
    read_bar(&policy->bar, root, findings);
    NODE_EACH_PAIR (entry, node_get(root, "formats"))
        read_format(policy, entry, findings);
    NODE_EACH_PAIR (entry, node_get(root, "coverage"))
        for (Coverage coverage = COVERAGE_EVERY; coverage <= COVERAGE_OPTIONAL; coverage++)
            if (word_is(entry->value, coverages[coverage]))
                *LIST_PUSH(arena, policy->coverage) = (KindCoverage){entry->key->text, coverage};
    NODE_EACH_ITEM (device, node_get(node_get(root, "require"), "devices"))
        words_add(&policy->devices, device->text);
    NODE_EACH_PAIR (entry, node_get(root, "severity"))
        read_severity(policy, entry, findings);
    return policy;
}

/* `changes` laid over `base`, key by key in any letter case. An empty map, like any other value,
 * replaces. */
static const Node *overlay(Arena *arena, const Node *base, const Node *changes) {
    if (!base || node_pair_count(base) == 0 || node_pair_count(changes) == 0)
        return changes;
    Node *map = arena_copy(arena, base, sizeof *base);
    map->pairs = ARENA_NEW(arena, Pair, base->count + changes->count);
    memcpy(map->pairs, base->pairs, base->count * sizeof(Pair));
    NODE_EACH_PAIR (change, changes) {
        const Pair *old = node_find(base, change->key->text);
        NODE_EACH_PAIR (pair, base)
            old = !old && word_is(pair->key, change->key->text) ? pair : old;
        map->pairs[old ? old - base->pairs : map->count++] =
            (Pair){change->key, overlay(arena, old ? old->value : NULL, change->value)};
    }
    return map;
}

static void read_earlier(Policy *policy, const Node *entry, Findings *findings) {
    const Node *before = node_get(entry, "before");
    if (!node_text(before))
        return;
    check_date(before, findings);
    EACH (other, policy->earlier)
        if (strcmp((*other)->before, before->text) == 0) {
            findings_add(findings, CODE_DUPLICATE_KEY, before->span,
                         "two entries of \"earlier\" have the date %s", before->text);
            findings_help(findings, "join them into one entry, or mend one of the dates");
        }
    Policy *earlier = read_policy(overlay(findings->arena, policy->root, entry), findings);
    earlier->root = policy->root;
    earlier->before = before->text;
    earlier->latest = policy->latest;
    *LIST_PUSH(findings->arena, policy->earlier) = earlier;
}

/* What a later release reads is not a list of faults. */
static bool needs_later_release(const Node *version, Findings *findings) {
    const char *text = node_text(version);
    if (!text || !g_ascii_isdigit(*text) || strverscmp(text, STUDYGATE_VERSION) <= 0)
        return false;
    findings_add(findings, CODE_BAD_VALUE, version->span,
                 "this project needs studygate %s or later, and this is " STUDYGATE_VERSION,
                 text_excerpt(findings->arena, text));
    findings_help(findings, "install a newer studygate");
    return true;
}

const Policy *policy_load(const Source *source, const Schema *schema, Findings *findings) {
    const Node *root = yaml_read(source, findings);
    if (!root || needs_later_release(node_get(root, "version"), findings))
        return NULL;
    schema_validate(schema, root, findings);
    Policy *policy = read_policy(root, findings);
    policy->latest = arena_copy(findings->arena, policy, sizeof *policy);
    NODE_EACH_ITEM (entry, node_get(root, "earlier"))
        read_earlier(policy, entry, findings);
    if (findings_worst(findings) == LEVEL_INVALID)
        return NULL;
    policy_apply_severity(policy, findings);
    return policy;
}

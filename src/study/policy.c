#include "study/policy.h"

#include "document/yaml/yaml.h"
#include "study/threshold.h"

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

const Policy *policy_load(const Source *source, const Schema *schema, Findings *findings) {
    const Node *root = yaml_read(source, findings);
    if (!root)
        return NULL;
    schema_validate(schema, root, findings);
    Policy *policy = ARENA_NEW(findings->arena, Policy, 1);
    *policy = (Policy){.root = root,
                       .records = node_get(root, "records"),
                       .readme = node_get(root, "readme"),
                       .plot = word_is_true(node_get(root, "plot")),
                       .thresholds = node_get(root, "thresholds"),
                       .metrics = node_get(root, "metrics"),
                       .devices = node_get(node_get(root, "require"), "devices"),
                       .severity = node_get(root, "severity")};
    check_thresholds(policy->thresholds, findings);
    NODE_EACH_PAIR (metric, policy->metrics)
        check_thresholds(metric->value, findings);
    return findings_worst(findings) == LEVEL_INVALID ? NULL : policy;
}

void policy_apply_severity(const Policy *policy, Findings *findings) {
    EACH (finding, *findings) {
        const Node *asked = node_get(policy->severity, finding->code);
        for (Level level = LEVEL_OFF; asked && level <= LEVEL_ERROR; level++)
            if (finding->level < LEVEL_ERROR && word_is(asked, level_name(level)))
                finding->level = level;
    }
}

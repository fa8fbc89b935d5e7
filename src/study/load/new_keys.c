/* What release 1.0 could not read. A study without any of it may keep its section in 1.0's layout.
 */
#include "study/load/loader.h"
#include "study/policy.h"

#include <string.h>

static bool has_new_threshold(const Node *map) {
    return node_get(map, "from") || node_get(map, "proof");
}

static bool is_new_selector(const Node *map) {
    const Node *tool = node_get(map, "tool");
    return node_get(map, "where") || node_get(map, "as") || node_get(map, "id") ||
           word_is(node_get(map, "unit"), "fraction") || word_is(tool, "lm-eval-samples") ||
           word_is(tool, "llama-perplexity") || word_is(tool, "mlperf");
}

static bool is_new_row(const Row *row) {
    bool is_new =
        row->paired || row->set_aside || row->pooled_hardware.count || row->pooled_workloads.count;
    EACH (item, row->measurements)
        is_new |= item->value.form == VALUE_COUNT || item->value.is_change ||
                  (item->value.file && (item->value.file->text || is_new_selector(item->node)));
    return is_new;
}

bool uses_new_keys(const Study *study) {
    const Policy *policy = study->policy;
    const Node *measure = node_get(study->root, "measure");
    bool found = study->has_chosen || study->retired.count || policy->coverage || policy->formats ||
                 has_new_threshold(policy->thresholds) ||
                 node_get(node_get(study->root, "pr"), "commands") || node_get(measure, "build") ||
                 node_get(measure, "builds") || node_get(measure, "quality");
    NODE_EACH_PAIR (pair, policy->metrics)
        found |= strpbrk(pair->key->text, "*?[") || has_new_threshold(pair->value);
    EACH (rule, study->rules)
        found |=
            rule->mean_cell || node_get(rule->node, "formats") || has_new_threshold(rule->node);
    EACH (variant, study->variants) {
        found |= variant->hardware.count > 0;
        EACH (row, variant->rows)
            found |= is_new_row(*row);
    }
    return found;
}

/* Questions to a study. */
#include "study/study.h"

#include "base/number.h"

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {NULL, "ship", "no-ship", "inconclusive"};
    return names[verdict];
}

const char *role_name(Role role) {
    static const char *const names[] = {NULL, "baseline", "candidate", "floor", "reference"};
    return names[role];
}

const char *better_name(Better better) {
    static const char *const names[] = {NULL, "higher", "lower", "same"};
    return names[better];
}

const char *threshold_key_name(ThresholdKey key) {
    static const char *const names[] = {"min", "tolerance", "limit", "builds", "from", "proof"};
    return names[key];
}

static int named_compare(const void *left, const void *right) {
    return COMPARE((*(const Named *const *)left)->index, (*(const Named *const *)right)->index);
}

bool selection_has(Selection selection, const Named *named) {
    return selection.count == 0 || (named && bsearch(&named, selection.items, selection.count,
                                                     sizeof named, named_compare));
}

Selection selection_distinct(Arena *arena, Selection any) {
    Named **sorted = arena_copy(arena, any.items, any.count * sizeof(Named *));
    qsort(sorted, any.count, sizeof(Named *), named_compare);
    Selection distinct = {(const Named **)sorted, 0};
    for (size_t i = 0; i < any.count; i++)
        if (i == 0 || sorted[i] != sorted[distinct.count - 1])
            sorted[distinct.count++] = sorted[i];
    return distinct;
}

bool cell_is_gated(Cell cell) {
    return (!cell.hardware || cell.hardware->gated) && (!cell.workload || cell.workload->gated);
}

bool variant_runs_in(const Variant *variant, Cell cell) {
    return (!cell.hardware || selection_has(variant->hardware, &cell.hardware->name)) &&
           (!cell.workload || selection_has(variant->workloads, &cell.workload->name));
}

static size_t index_or_last(const Named *named) {
    return named ? named->index : SIZE_MAX;
}

int cell_compare(Cell a, Cell b) {
    if (a.hardware != b.hardware)
        return COMPARE(index_or_last(NAMED(a.hardware)), index_or_last(NAMED(b.hardware)));
    return COMPARE(index_or_last(NAMED(a.workload)), index_or_last(NAMED(b.workload)));
}

const char *cell_label(Arena *arena, Cell cell) {
    if (cell.hardware && cell.workload)
        return arena_concat(arena, cell.hardware->name.label, " / ", cell.workload->name.label,
                            NULL);
    if (cell.hardware)
        return cell.hardware->name.label;
    return cell.workload ? cell.workload->name.label : NULL;
}

const char *cell_phrase(Arena *arena, Cell cell) {
    const char *label = cell_label(arena, cell);
    return label ? arena_concat(arena, cell.hardware ? " on " : " for ", label, NULL) : "";
}

typedef int (*RowOrder)(const Row *row, const void *key);

/* The place of the first item whose order against the key is `least` or more. */
static size_t first_from(Series series, RowOrder order, const void *key, int least) {
    size_t low = 0, high = series.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (order(series.items[middle]->row, key) < least)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Series equal_range(Series series, RowOrder order, const void *key) {
    size_t first = first_from(series, order, key, 0), end = first_from(series, order, key, 1);
    return first < end ? (Series){series.items + first, end - first} : (Series){0};
}

static int order_by_variant(const Row *row, const void *variant) {
    return COMPARE(row->variant->name.index, ((const Named *)variant)->index);
}

static int order_by_job(const Row *row, const void *job) {
    return g_strcmp0(row->job, job);
}

Series group_series(const Group *group, const Variant *variant) {
    return group ? equal_range(group->all, order_by_variant, variant) : (Series){0};
}

const Measurement *group_set_aside(const Group *group, const Variant *variant) {
    Series found = group ? equal_range(group->set_aside, order_by_variant, variant) : (Series){0};
    return found.count ? found.items[0] : NULL;
}

Series series_in_job(Series series, const char *job) {
    return equal_range(series, order_by_job, job);
}

static int compare_cell_with_group(const void *cell, const void *group) {
    return cell_compare(*(const Cell *)cell, ((const Group *)group)->cell);
}

const Group *metric_group(const Metric *metric, Cell cell) {
    if (metric->groups.count == 0)
        return NULL;
    return bsearch(&cell, metric->groups.items, metric->groups.count, sizeof(Group),
                   compare_cell_with_group);
}

Span measurement_span(const Measurement *measurement) {
    return measurement->node->span;
}

bool metric_is_timed(const Metric *metric) {
    return metric->is_speed && !metric->is_size;
}

const Node *variant_recipe(const Study *study, const Variant *variant, const char *key) {
    const Node *own = variant ? node_get(variant->recipe, key) : NULL;
    return own ? own : node_get(node_get(study->root, "recipe"), key);
}

const Waiver *waiver_find(Waivers waivers, const char *key) {
    EACH (waiver, waivers)
        if (strcmp(waiver->key, key) == 0)
            return waiver;
    return NULL;
}

const char *waiver_reason(const Study *study, const Variant *candidate, const RuleType *type) {
    const Waiver *own = waiver_find(candidate->waivers, type->name);
    const Waiver *waiver = own ? own : waiver_find(study->waivers, type->name);
    return waiver ? waiver->reason : NULL;
}

size_t bar_of(const Variant *candidate, const Variant *against) {
    for (size_t i = 0; i < candidate->fits.count; i++)
        if (candidate->fits.items[i].as_candidate && against->fits.items[i].as_partner)
            return i + 1;
    return 0;
}

const Thresholds *usual_thresholds(const Metric *metric, const Variant *candidate,
                                   const Variant *against) {
    return metric->by_bar[bar_of(candidate, against)];
}

const Thresholds *rule_thresholds(const Rule *rule, const Variant *candidate) {
    return rule->by_bar[bar_of(candidate, rule_against(rule, candidate))];
}

static bool has_limit(const Study *study, const Thresholds *const *by_bar) {
    for (size_t bar = 0; bar <= study->policy->formats.count; bar++)
        if (by_bar[bar] && by_bar[bar]->limit.origin != FROM_NOWHERE)
            return true;
    return false;
}

bool metric_has_limit(const Study *study, const Metric *metric) {
    EACH (rule, study->rules)
        if (rule->metric == metric && has_limit(study, rule->by_bar))
            return true;
    return has_limit(study, metric->by_bar);
}

bool rule_judges(const Rule *rule, const Variant *candidate) {
    return candidate->role == ROLE_CANDIDATE && !rule->judges_nobody &&
           selection_has(rule->variants, &candidate->name);
}

const Variant *rule_against(const Rule *rule, const Variant *candidate) {
    return rule->against ? rule->against : candidate->against;
}

bool word_is(const Node *node, const char *word) {
    return node_text(node) && g_ascii_strcasecmp(node->text, word) == 0;
}

bool word_is_true(const Node *node) {
    return word_is(node, "true") || word_is(node, "yes") || word_is(node, "on");
}

bool word_is_false(const Node *node) {
    return word_is(node, "false") || word_is(node, "no") || word_is(node, "off");
}

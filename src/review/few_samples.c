/* Under six samples there is no 95% interval of a median, and the extremes stand in for it. */
#include "review/warnings.h"

enum { ENOUGH_SAMPLES = 6 };

/* The judged lists of one metric that are too short. */
typedef struct {
    const Measurement *first;
    size_t count;
} ShortLists;

static bool is_short(const Value *value) {
    return value->form == VALUE_SAMPLES && value->sample_count < ENOUGH_SAMPLES;
}

static bool has_short_list(const Metric *metric) {
    EACH (group, metric->groups)
        EACH (item, group->all)
            if (is_short(&(*item)->value))
                return true;
    return false;
}

static void gather(GHashTable *seen, ShortLists *lists, Series series) {
    EACH (item, series) {
        if (!is_short(&(*item)->value) || !g_hash_table_add(seen, (void *)*item))
            continue;
        lists->count++;
        if (!lists->first || (*item)->row->index < lists->first->row->index)
            lists->first = *item;
    }
}

static void gather_rule(GHashTable *seen, ShortLists *lists, const RuleResult *rule) {
    EACH (cell, rule->cells) {
        if (!cell->gated)
            continue;
        const Group *group = metric_group(rule->rule->metric, cell->cell);
        gather(seen, lists, group_series(group, rule->candidate));
        if (rule->rule->type->of_gains)
            gather(seen, lists, group_series(group, rule->against));
        else if (cell->other && rule->thresholds->tolerance.origin != FROM_NOWHERE)
            gather(seen, lists, group_series(group, cell->other->row->variant));
    }
}

static void report(Findings *findings, const ShortLists *lists) {
    const Measurement *first = lists->first;
    size_t samples = first->value.sample_count, more = lists->count - 1;
    findings_add(findings, LEVEL_WARNING, "few-samples", first->node->span,
                 "%s of %s%s is judged on %zu sample%s%s", first->metric->name.label,
                 first->row->variant->name.label, cell_phrase(findings->arena, first->row->cell),
                 samples, samples == 1 ? "" : "s",
                 more ? arena_printf(findings->arena, "; %zu more of its lists %s under 6", more,
                                     more == 1 ? "is" : "are")
                      : "");
    findings_help(findings, "take 6 or more: with fewer, the interval is only the least and the "
                            "most that were seen");
}

void warn_few_samples(const Judgement *judgement, Findings *findings) {
    const Study *study = judgement->study;
    bool any = false;
    EACH (metric, study->metrics)
        any = any || has_short_list(metric);
    if (!any)
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    ShortLists *by_metric = ARENA_NEW(findings->arena, ShortLists, study->metrics.count);
    EACH (candidate, judgement->candidates)
        EACH (rule, candidate->rules)
            gather_rule(seen, &by_metric[rule->rule->metric - study->metrics.items], rule);
    for (size_t i = 0; i < study->metrics.count; i++)
        if (by_metric[i].first)
            report(findings, &by_metric[i]);
}

/* Results that say too little about their noise. */
#include "review/warnings.h"

#include "base/number.h"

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

/* Under six samples there is no 95% interval of a median, and the extremes stand in for it. */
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

#define SAFE_MARGIN (0.03 - ROUNDING_SLACK)

static double margin(const CellResult *cell) {
    return cell->low / cell->bound - 1;
}

/* The thinnest of the passes that the rule rests on, or NULL. */
static const CellResult *thinnest_pass(const RuleResult *rule) {
    const CellResult *thinnest = NULL;
    EACH (cell, rule->cells) {
        if (!cell->gated || cell->result != RESULT_PASS)
            continue;
        bool thin = cell->single_numbers && margin(cell) < SAFE_MARGIN;
        if (!thin && rule->rule->any_cell)
            return NULL;
        if (thin && (!thinnest || margin(cell) < margin(thinnest)))
            thinnest = cell;
    }
    return thinnest;
}

static void review_rule(const RuleResult *rule, Findings *findings) {
    const Metric *metric = rule->rule->metric;
    if (!rule->rule->type->of_gains || rule->result != RESULT_PASS || !metric_is_timed(metric))
        return;
    const CellResult *cell = thinnest_pass(rule);
    if (!cell)
        return;
    double percent = MAX(0, 100 * margin(cell));
    findings_add(findings, LEVEL_WARNING, "thin-margin", cell->own->node->span,
                 "%s passes the speedup rule on %s by %s%%%s, on single numbers",
                 rule->candidate->name.label, metric->name.label,
                 number_fixed(percent, number_decimals_apart(percent, 3, 1)).text,
                 cell_phrase(findings->arena, cell->cell));
    findings_help(findings, "noise could undo that: give the samples as a list, or a range or a "
                            "margin of error");
}

/* Single numbers say nothing of noise, so a narrow pass on them may be luck. */
void warn_thin_margin(const Judgement *judgement, Findings *findings) {
    EACH (candidate, judgement->candidates)
        EACH (rule, candidate->rules)
            review_rule(rule, findings);
}

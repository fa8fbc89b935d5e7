/* Results that say too little about their noise. */
#include "review/warnings.h"

#include "base/number.h"
#include "stats/stats.h"

enum { ENOUGH_EXAMPLES = 200 };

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

static void report(const Study *study, Findings *findings, const ShortLists *lists) {
    const Measurement *first = lists->first;
    size_t samples = first->value.sample_count, more = lists->count - 1;
    findings_add(findings, CODE_FEW_SAMPLES, first->node->span,
                 "%s of %s%s is judged on %zu sample%s%s", first->metric->name.label,
                 first->row->variant->name.label, cell_phrase(findings->arena, first->row->cell),
                 samples, samples == 1 ? "" : "s",
                 more ? arena_printf(findings->arena, "; %zu more of its lists %s under 6", more,
                                     more == 1 ? "is" : "are")
                      : "");
    findings_help(findings,
                  "take 6 or more: with fewer, the interval is only the least and the "
                  "most that were seen%s",
                  node_get(study->root, "measure") ? "; run studygate measure --replace --rounds 10"
                                                   : "");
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
            report(study, findings, &by_metric[i]);
}

/* The mean of a few skewed scores is less sure than its interval says. */
void warn_few_examples(const Judgement *judgement, Findings *findings) {
    EACH (candidate, judgement->candidates)
        EACH (rule, candidate->rules) {
            const CellResult *cell = rule->deciding;
            if (!cell || !cell->own || !cell->other || !cell->own->value.examples ||
                !cell->other->value.examples ||
                (cell->own->value.full_score > 0 && cell->other->value.full_score > 0))
                continue;
            size_t fewest = cell->is_mean ? 0 : SIZE_MAX;
            EACH (other, rule->cells)
                if (other->own && other->own->value.examples &&
                    (cell->is_mean ? other->in_mean && other->cell.hardware == cell->cell.hardware
                                   : other->gated))
                    fewest = cell->is_mean ? fewest + other->own->value.total
                                           : MIN(fewest, other->own->value.total);
            if (fewest >= ENOUGH_EXAMPLES)
                continue;
            findings_add(findings, CODE_FEW_SAMPLES, cell->own->node->span,
                         "%s of %s is judged on %zu example%s", rule->rule->metric->name.label,
                         rule->candidate->name.label, fewest, fewest == 1 ? "" : "s");
            findings_help(findings,
                          "take 200 or more: a few examples seldom hold the rare bad ones");
        }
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
    findings_add(findings, CODE_THIN_MARGIN, cell->own->node->span,
                 "%s passes the %s rule on %s by %s%%%s, on single numbers",
                 rule->candidate->name.label, rule->rule->type->name, metric->name.label,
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

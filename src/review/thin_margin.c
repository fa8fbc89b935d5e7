/* Single numbers say nothing of noise, so a narrow pass on them may be luck. */
#include "review/warnings.h"

#include "base/number.h"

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

void warn_thin_margin(const Judgement *judgement, Findings *findings) {
    EACH (candidate, judgement->candidates)
        EACH (rule, candidate->rules)
            review_rule(rule, findings);
}

/* A ship whose figures are more likely a slip than a result. */
#include "review/warnings.h"

#include "base/number.h"
#include "study/unit.h"

#include <math.h>

enum { LARGEST_LIKELY_GAIN = 50 };

static bool is_one_of(const char *word, const char *const *words) {
    for (; word && *words; words++)
        if (g_ascii_strcasecmp(word, *words) == 0)
            return true;
    return false;
}

static bool is_rate(const char *unit) {
    static const char *const rates[] = {"qps", "fps", "rps", "tps", "ips", "hz", NULL};
    static const char *const seconds[] = {"s", "sec", "second", "ms", "min", NULL};
    const char *slash = unit ? strrchr(unit, '/') : NULL;
    return is_one_of(unit, rates) || (slash && is_one_of(slash + 1, seconds));
}

/* A time for each token or image is still a time. */
static bool is_cost(const char *unit) {
    static const char *const spelt[] = {
        "sec",          "secs",         "second",      "seconds", "msec",  "usec", "nsec",
        "milliseconds", "microseconds", "nanoseconds", "minutes", "bytes", NULL};
    g_autofree char *first = unit ? g_strndup(unit, strcspn(unit, "/")) : NULL;
    return !is_rate(unit) &&
           (unit_is_time(first) || unit_is_size(first) || is_one_of(first, spelt));
}

/* The way that the metric's unit, or else its id, says is better; or BETTER_NONE. */
static Better usual_direction(const Metric *metric) {
    static const char *const lower[] = {"latency", "perplexity", "ppl", "loss", "kl",
                                        "kld",     "wer",        "cer", "mse",  "rmse",
                                        "rmsd",    "lpips",      "fid", NULL};
    static const char *const higher[] = {"throughput", "accuracy", "acc", "psnr",
                                         "ssim",       "bleu",     "f1",  NULL};
    if ((metric->is_speed && metric->unit) || unit_is_time(metric->unit))
        return is_rate(metric->unit)   ? BETTER_HIGHER
               : is_cost(metric->unit) ? BETTER_LOWER
                                       : BETTER_NONE;
    return is_one_of(metric->name.id, lower)    ? BETTER_LOWER
           : is_one_of(metric->name.id, higher) ? BETTER_HIGHER
                                                : BETTER_NONE;
}

/* A figure whose author wrote its unit out is no slip. */
static bool holds_only_fractions(const Metric *metric) {
    bool any = false;
    EACH (group, metric->groups)
        EACH (item, group->all) {
            const Value *value = &(*item)->value;
            if (fabs(value->centre) > 1 || value->form == VALUE_COUNT || value->of_checks ||
                (value->text && strchr(value->text, '%')) || node_get((*item)->node, "unit"))
                return false;
            any |= fabs(value->centre) > 0;
        }
    return any;
}

static void review_metric(const Metric *metric, Findings *findings) {
    Better usual = usual_direction(metric);
    if (usual != BETTER_NONE && metric->better != BETTER_SAME && usual != metric->better) {
        findings_add(findings, CODE_IMPLAUSIBLE, node_get(metric->name.node, "better")->span,
                     "%s says that %s is better, which is unusual for %s", metric->name.label,
                     better_name(metric->better),
                     is_rate(metric->unit) || is_cost(metric->unit) ? metric->unit : "that name");
        findings_help(
            findings,
            "the wrong way round, a worse candidate passes: check whether it is \"better: %s\"",
            better_name(usual));
    }
    if (g_strcmp0(metric->unit, "%") == 0 && holds_only_fractions(metric)) {
        findings_add(findings, CODE_IMPLAUSIBLE, metric->name.span,
                     "%s is in %%, but none of its figures is above 1", metric->name.label);
        findings_help(findings, "if 0.74 means 74%%, write 74, or read it from a file with \"unit: "
                                "fraction\"; if it means 0.74%%, write the %% sign");
    }
}

static void review_figure(const RuleResult *rule, const CellResult *cell, Findings *findings) {
    const Metric *metric = rule->rule->metric;
    bool huge_gain = rule->rule->type->of_gains && cell->value > LARGEST_LIKELY_GAIN;
    if (!huge_gain &&
        !(metric->better == BETTER_HIGHER && cell->floor > 0 && cell->value > 2 * cell->floor))
        return;
    findings_add(findings, CODE_IMPLAUSIBLE, cell->own->node->span,
                 "%s of %s%s is %s times as good as that of %s", metric->name.label,
                 rule->candidate->name.label, cell_phrase(findings->arena, cell->cell),
                 number_fixed(huge_gain ? cell->value : cell->value / cell->floor, !huge_gain).text,
                 (huge_gain ? rule->against : cell->other->row->variant)->name.label);
    findings_help(findings, "check that both are in one unit and did the same work, and that "
                            "\"better\" is the right way round");
}

/* A tolerance in points on a fraction, or a limit as a fraction on a percentage, lets any loss by.
 */
static void review_scale(const RuleResult *rule, const CellResult *cell, Findings *findings) {
    const Metric *metric = rule->rule->metric;
    const Threshold *threshold =
        cell->by_limit ? &rule->thresholds->limit : &rule->thresholds->tolerance;
    bool slip = cell->by_limit
                    ? g_strcmp0(metric->unit, "%") == 0 && cell->bound > 0 && cell->bound < 1 &&
                          cell->value > 1 && !strchr(threshold->text, '%')
                    : threshold->kind == AMOUNT_PLAIN && !metric->unit && cell->floor <= 1 &&
                          threshold->amount >= 0.5 && cell->value >= 0 &&
                          cell->value < 0.9 * cell->floor;
    if (metric->better != BETTER_HIGHER || !slip)
        return;
    findings_add(findings, CODE_IMPLAUSIBLE, rule->rule->node->span,
                 "a %s of %s lets nearly any value of %s pass",
                 cell->by_limit ? "limit" : "tolerance", threshold->text, metric->name.label);
    findings_help(findings, "it is in the metric's own scale: %s",
                  cell->by_limit ? "write 90 for 90%" : "write 0.01 for one point of a fraction");
}

static void review_baseline(const RuleResult *rule, const CellResult *cell, Findings *findings) {
    const Metric *metric = rule->rule->metric;
    Series rows = group_series(metric_group(metric, cell->cell), rule->against);
    EACH (item, rows) {
        const Value *value = &(*item)->value;
        bool is_zero = metric->better == BETTER_HIGHER &&
                       (value->form == VALUE_SAMPLES ? value->mean : value->centre) == 0;
        if (!is_zero && value->form != VALUE_NON_FINITE)
            continue;
        findings_add(findings, CODE_BROKEN_BASELINE, (*item)->node->span,
                     "%s of %s is %s%s, and a ship is compared with it", metric->name.label,
                     rule->against->name.label, is_zero ? "0" : "not finite",
                     cell_phrase(findings->arena, cell->cell));
        findings_help(findings,
                      "matching a broken run proves nothing: mend it, and measure it again");
    }
}

void warn_implausible(const Judgement *judgement, Findings *findings) {
    bool *reviewed = ARENA_NEW(findings->arena, bool, judgement->study->metrics.count);
    EACH (candidate, judgement->candidates)
        EACH (rule, candidate->rules) {
            const Metric *metric = rule->rule->metric;
            if (candidate->verdict != VERDICT_SHIP)
                break;
            if (!reviewed[metric->name.index])
                review_metric(metric, findings);
            reviewed[metric->name.index] = true;
            EACH (cell, rule->cells)
                if ((cell->gated || cell->in_mean) && !cell->is_mean && cell->own) {
                    review_figure(rule, cell, findings);
                    review_scale(rule, cell, findings);
                    review_baseline(rule, cell, findings);
                }
        }
}

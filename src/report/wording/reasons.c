#include "report/wording/reasons.h"

#include "base/number.h"
#include "report/wording/figures.h"

#include <math.h>
#include <string.h>

const char *reason_list(const Words *items, size_t total, const char *last) {
    bool nested = false;
    EACH (item, *items)
        nested |= strstr(*item, ", ") != NULL;
    const char *separator = nested ? "; " : ", ";
    if (total <= items->count)
        return words_join(items, separator, nested || !last ? separator : last);
    return arena_printf(items->arena, "%s%sand %zu more", words_join(items, separator, separator),
                        nested ? "; " : " ", total - items->count);
}

const char *reason_labels(Arena *arena, const char *opening, Selection selection) {
    Words labels = {.arena = arena};
    EACH (named, selection)
        words_add(&labels, (*named)->label);
    return labels.count
               ? arena_concat(arena, opening, reason_list(&labels, labels.count, " and "), NULL)
               : "";
}

const char *reason_partner(const Variant *against) {
    return against ? against->name.label : "what it is compared with";
}

const char *reason_at_least(const Rule *rule) {
    return rule_better(rule) == BETTER_HIGHER ? "at least " : "at most ";
}

const char *reason_origin(Origin origin) {
    return origin == FROM_DEFAULT ? "the default " : origin == FROM_POLICY ? "the policy's " : "";
}

const char *reason_tolerance_size(Arena *arena, const Metric *metric, const Threshold *tolerance) {
    const char *size = figure_fixed(arena, fabs(tolerance->amount), tolerance->decimals);
    if (tolerance->kind != AMOUNT_PLAIN)
        return arena_concat(arena, size, tolerance->kind == AMOUNT_FACTOR ? "x" : "%", NULL);
    return g_strcmp0(metric->unit, "%") == 0 ? arena_concat(arena, size, " points", NULL)
                                             : figure_with_unit(arena, metric, size);
}

const char *reason_tolerance(Arena *arena, const Metric *metric, const Threshold *tolerance) {
    const char *origin = reason_origin(tolerance->origin),
               *size = reason_tolerance_size(arena, metric, tolerance);
    if (tolerance->kind == AMOUNT_FACTOR)
        return arena_printf(arena, "at %s%s its distance from the ideal", origin, size);
    bool downward = (metric->better == BETTER_HIGHER) == (tolerance->amount >= 0);
    return arena_concat(arena, downward ? "less " : "plus ", origin, size, NULL);
}

/* " on B200 and B300", for the gated cells that have this reason. NULL when there is none. */
static const char *places_with(Arena *arena, const RuleResult *rule, Reason reason) {
    Words places = {.arena = arena};
    const CellResult *first = NULL;
    size_t total = 0;
    EACH (cell, rule->cells) {
        if (!cell->gated || cell->reason != reason)
            continue;
        first = first ? first : cell;
        const char *label = total++ < REASON_MOST_LISTED ? cell_label(arena, cell->cell) : "";
        if (!label || *label)
            words_add(&places, label ? label : "no stated hardware");
    }
    if (total <= 1)
        return first ? cell_phrase(arena, first->cell) : NULL;
    return arena_concat(arena, first->cell.hardware ? " on " : " for ",
                        reason_list(&places, total, " and "), NULL);
}

const char *reason_missing(Arena *arena, const RuleResult *rule) {
    const char *unmeasured = places_with(arena, rule, REASON_NOT_MEASURED);
    const char *alone = places_with(arena, rule, REASON_NOTHING_TO_COMPARE);
    Words parts = {.arena = arena};
    if (unmeasured)
        words_add(&parts, arena_concat(arena, "is not measured", unmeasured, NULL));
    if (alone)
        words_add(&parts,
                  arena_printf(arena, "has no %s value%s to compare with%s",
                               rule->against->name.label,
                               rule->rule->type->of_gains ? " in the same job" : "", alone));
    if (!rule->deciding)
        words_add(&parts, "has no gated cell in the rule's scope");
    return parts.count ? words_join(&parts, ", and ", ", and ") : NULL;
}

const char *reason_unsettled(Arena *arena, const Study *study, const RuleResult *rule) {
    (void)study;
    const char *missing = reason_missing(arena, rule);
    return missing ? missing
                   : arena_concat(arena, "is too close to its bound to call",
                                  places_with(arena, rule, REASON_STRADDLES_BOUND), NULL);
}

const char *section_outcome_name(Verdict outcome) {
    static const char *const names[] = {NULL, "shipped", "not shipped", "inconclusive"};
    return names[outcome];
}

static bool has_cell(const RuleResult *rule, Reason reason) {
    EACH (cell, rule->cells)
        if (cell->gated && cell->reason == reason)
            return true;
    return false;
}

static Clause about(Arena *arena, const char *singular, const char *plural, const char *rest,
                    const char *topic) {
    return (Clause){arena_concat(arena, singular, rest, topic, NULL),
                    arena_concat(arena, plural, rest, topic, NULL), NULL};
}

Clause reason_doubt(Arena *arena, const RuleResult *rule, const char *topic) {
    if (has_cell(rule, REASON_STRADDLES_BOUND))
        return about(arena, "is", "are", " too close to call on ", topic);
    if (has_cell(rule, REASON_NOTHING_TO_COMPARE))
        return about(arena, "has", "have", " nothing to be compared with on ", topic);
    return about(arena, "was", "were",
                 has_cell(rule, REASON_WITHIN_BOUND) ? " only partly measured for "
                                                     : " not measured for ",
                 topic);
}

const char *reason_lack(Arena *arena, const RuleResult *rule) {
    if (has_cell(rule, REASON_NOTHING_TO_COMPARE))
        return arena_printf(arena, "not run beside %s", rule->against->name.label);
    return "not measured";
}

const char *reason_remedy(Arena *arena, const RuleResult *rule, const char *more) {
    const char *metric = rule->rule->metric->name.label;
    const char *unmeasured = places_with(arena, rule, REASON_NOT_MEASURED),
               *alone = places_with(arena, rule, REASON_NOTHING_TO_COMPARE),
               *close = places_with(arena, rule, REASON_STRADDLES_BOUND);
    Words steps = {.arena = arena};
    if (unmeasured || !rule->deciding)
        words_add(&steps, arena_concat(arena, "measure ", metric, unmeasured, NULL));
    if (alone)
        words_add(&steps, arena_printf(arena, "measure %s for %s too%s%s", metric,
                                       rule->against->name.label, alone,
                                       rule->rule->type->of_gains ? ", in the same job"
                                                                  : ", or give its rule a limit"));
    if (close)
        words_add(&steps, arena_printf(arena, "measure %s again%s, %s", metric, close, more));
    return words_join(&steps, "; ", "; ");
}

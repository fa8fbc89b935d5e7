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

const char *reason_at_least(const Rule *rule) {
    return rule_better(rule) == BETTER_HIGHER ? "at least " : "at most ";
}

const char *reason_origin(Origin origin) {
    return origin == FROM_DEFAULT ? "the default " : origin == FROM_POLICY ? "the policy's " : "";
}

const char *reason_tolerance(Arena *arena, const Metric *metric, const Threshold *tolerance) {
    const char *origin = reason_origin(tolerance->origin);
    NumberText size = number_fixed(fabs(tolerance->amount), tolerance->decimals);
    if (tolerance->kind == AMOUNT_FACTOR)
        return arena_printf(arena, "at %s%sx its distance from the ideal", origin, size.text);
    bool downward = (metric->better == BETTER_HIGHER) == (tolerance->amount >= 0);
    return arena_concat(
        arena, downward ? "less " : "plus ", origin,
        tolerance->kind == AMOUNT_PERCENT   ? arena_concat(arena, size.text, "%", NULL)
        : g_strcmp0(metric->unit, "%") == 0 ? arena_concat(arena, size.text, " points", NULL)
                                            : figure_with_unit(arena, metric, size.text),
        NULL);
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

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

const char *reason_origin(Origin origin) {
    return origin == FROM_DEFAULT ? "the default " : origin == FROM_POLICY ? "the policy's " : "";
}

const char *reason_tolerance(Arena *arena, const Rule *rule) {
    const Threshold *tolerance = &rule->tolerance;
    const char *origin = reason_origin(tolerance->origin);
    NumberText size = number_fixed(fabs(tolerance->amount), tolerance->decimals);
    if (tolerance->kind == AMOUNT_FACTOR)
        return arena_printf(arena, "at %s%sx its distance from the ideal", origin, size.text);
    bool downward = (rule->metric->better == BETTER_HIGHER) == (tolerance->amount >= 0);
    return arena_concat(arena, downward ? "less " : "plus ", origin,
                        tolerance->kind == AMOUNT_PERCENT
                            ? arena_concat(arena, size.text, "%", NULL)
                        : g_strcmp0(rule->metric->unit, "%") == 0
                            ? arena_concat(arena, size.text, " points", NULL)
                            : figure_with_unit(arena, rule->metric, size.text),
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
                               rule->rule->kind == RULE_SPEEDUP ? " in the same job" : "", alone));
    if (!rule->deciding)
        words_add(&parts, "has no gated cell in the rule's scope");
    return parts.count ? words_join(&parts, ", and ", ", and ") : NULL;
}

/* What each cell that fails would have had to be, the deciding one first. */
static const char *needed_values(Arena *arena, const RuleResult *rule) {
    Words needs = {.arena = arena};
    size_t total = 0;
    for (int deciding = 1; deciding >= 0; deciding--)
        EACH (cell, rule->cells) {
            if (!cell->gated || cell->reason != REASON_BEYOND_BOUND ||
                (cell == rule->deciding) != deciding || total++ >= REASON_MOST_LISTED)
                continue;
            const char *needed = figure_needed(arena, rule, cell);
            if (!needed)
                needed = arena_concat(arena, "it has ",
                                      figure_gain(arena, cell->value, cell->bound), NULL);
            words_add(&needs, arena_concat(arena, needed, cell_phrase(arena, cell->cell), NULL));
        }
    return reason_list(&needs, total, NULL);
}

static const char *speedup_needs(Arena *arena, const Rule *rule) {
    Origin origin = rule->min.origin;
    return arena_concat(arena, "needs ", figure_min(arena, rule),
                        rule->any_cell ? " in any cell" : "",
                        origin == FROM_DEFAULT  ? " by default"
                        : origin == FROM_POLICY ? " by policy"
                                                : "",
                        NULL);
}

static const char *speedup_reason(Arena *arena, const Study *study, const RuleResult *rule) {
    const CellResult *cell = rule->deciding;
    const char *gains = figure_rule_gains(arena, rule), *needs = speedup_needs(arena, rule->rule);
    const char *missing = reason_missing(arena, rule);
    if (!cell || !gains)
        return arena_concat(arena, missing, "; ", needs, NULL);
    const char *head = arena_concat(
        arena, gains, rule->against == study->baseline ? "" : " over ",
        rule->against == study->baseline ? "" : rule->against->name.label, ", ", needs, NULL);
    if (cell->reason == REASON_BEYOND_BOUND)
        return arena_concat(arena, head, " (", needed_values(arena, rule), ")", NULL);
    const char *where = cell_phrase(arena, cell->cell);
    const char *interval = figure_cell(arena, rule, cell).interval;
    if (cell->reason == REASON_STRADDLES_BOUND)
        return arena_printf(arena, "%s; it could be anywhere from %s%s: take more samples", head,
                            interval, where);
    if (cell->reason != REASON_WITHIN_BOUND)
        return arena_concat(arena, head, "; it ", missing, NULL);
    return arena_concat(arena, head, " (", rule->rule->any_cell ? "highest" : "lowest", where,
                        interval ? ", interval " : "", interval ? interval : "", ")", NULL);
}

static const char *quality_needs(Arena *arena, const Rule *rule, const CellResult *cell,
                                 CellFigures figures) {
    if (cell && figures.bound && (cell->by_limit || !figures.floor))
        return arena_concat(arena, "needs ", figures.bound, " (",
                            rule->limit.origin == FROM_POLICY ? "the policy's limit" : "the limit",
                            ")", NULL);
    if (figures.bound)
        return arena_concat(arena, "needs ", figures.bound, " (floor ", figures.floor, ", ",
                            reason_tolerance(arena, rule), ")", NULL);
    if (rule->tolerance.origin == FROM_NOWHERE)
        return arena_concat(arena, "needs ", rule->limit.text, " (the limit)", NULL);
    return arena_concat(arena, "needs the floor, ", reason_tolerance(arena, rule), NULL);
}

static const char *quality_reason(Arena *arena, const RuleResult *rule) {
    const CellResult *cell = rule->deciding;
    CellFigures figures = cell ? figure_cell(arena, rule, cell) : (CellFigures){0};
    const char *needs = quality_needs(arena, rule->rule, cell, figures);
    if (!cell || cell->reason == REASON_NOT_MEASURED || cell->reason == REASON_NOTHING_TO_COMPARE)
        return arena_concat(arena, reason_missing(arena, rule), "; ", needs, NULL);
    bool worst_sample = cell->by_limit && cell->own->value.form == VALUE_SAMPLES;
    const char *head = arena_concat(arena, figures.value, worst_sample ? " at worst" : "",
                                    cell_phrase(arena, cell->cell), ", ", needs, NULL);
    if (cell->reason != REASON_STRADDLES_BOUND)
        return head;
    return arena_printf(arena, "%s; it could be anywhere from %s: take more samples", head,
                        figures.interval);
}

static const char *too_few_builds(Arena *arena, const Study *study, const RuleResult *rule) {
    int most = 0, wanted = (int)rule->rule->builds.amount;
    EACH (cell, rule->left_out)
        most = cell->gated ? MAX(most, cell->builds) : most;
    Words places = {.arena = arena};
    size_t total = 0;
    EACH (cell, rule->left_out)
        if (most > 0 && cell->gated && cell->builds == most && cell_label(arena, cell->cell) &&
            total++ < REASON_MOST_LISTED)
            words_add(&places, cell_label(arena, cell->cell));
    EACH (hardware, study->hardware)
        if (most == 0 && hardware->gated && selection_has(rule->rule->hardware, &hardware->name) &&
            total++ < REASON_MOST_LISTED)
            words_add(&places, hardware->name.label);
    const char *where =
        total ? arena_concat(arena, " on ", reason_list(&places, total, " or "), NULL) : "";
    const char *needs =
        arena_printf(arena, "%s%d", reason_origin(rule->rule->builds.origin), wanted);
    if (most == 0)
        return arena_printf(arena, "has no build; measure %s builds%s", needs, where);
    return arena_printf(
        arena, "has %d build%s of %s; measure %s%s", most, most == 1 ? "" : "s", needs,
        wanted == 2 ? "a second" : arena_printf(arena, "%d more", wanted - most), where);
}

static const char *determinism_reason(Arena *arena, const Study *study, const RuleResult *rule) {
    const CellResult *cell = rule->deciding;
    if (!cell)
        return too_few_builds(arena, study, rule);
    const char *where = cell_phrase(arena, cell->cell);
    if (rule->rule->metric->better == BETTER_SAME)
        return cell->result == RESULT_PASS
                   ? arena_printf(arena, "is the same in %d builds%s", cell->builds, where)
                   : arena_printf(arena, "differs between builds%s, needs to be the same", where);
    CellFigures figures = figure_cell(arena, rule, cell);
    const char *why = "";
    if (cell->against_spread > cell->allowance)
        why = arena_concat(arena, " (the spread of ", rule->against->name.label, ")", NULL);
    else if (cell->by_quality_rule)
        why = " (the quality allowance)";
    else if (rule->rule->tolerance.origin != FROM_RULE)
        why = arena_concat(arena, " (", reason_origin(rule->rule->tolerance.origin),
                           rule->rule->tolerance.text, ")", NULL);
    return arena_printf(arena, "differs by %s between %d builds%s, allowed %s%s", figures.value,
                        cell->builds, where, figures.bound, why);
}

const char *reason_open_question(Arena *arena, const Study *study, const RuleResult *rule) {
    const char *reason = rule->rule->kind == RULE_DETERMINISM ? too_few_builds(arena, study, rule)
                                                              : reason_missing(arena, rule);
    if (!reason)
        reason = arena_concat(arena, "is too close to its bound to call",
                              places_with(arena, rule, REASON_STRADDLES_BOUND), NULL);
    return arena_concat(arena, rule->rule->metric->name.label, " ", reason, NULL);
}

const char *reason_of_rule(Arena *arena, const Study *study, const RuleResult *rule) {
    const char *reason = NULL;
    if (rule->deciding && rule->deciding->reason == REASON_NON_FINITE)
        reason = arena_concat(arena, "is not finite", cell_phrase(arena, rule->deciding->cell),
                              ", needs a finite value", NULL);
    else if (rule->rule->kind == RULE_SPEEDUP)
        reason = speedup_reason(arena, study, rule);
    else if (rule->rule->kind == RULE_QUALITY)
        reason = quality_reason(arena, rule);
    else
        reason = determinism_reason(arena, study, rule);
    const char *label = rule->rule->metric->name.label;
    bool digits_meet = g_ascii_isdigit(label[strlen(label) - 1]) && g_ascii_isdigit(*reason);
    return arena_concat(arena, label, digits_meet ? ": " : " ", reason, NULL);
}

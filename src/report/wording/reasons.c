#include "report/wording/reasons.h"

#include "base/number.h"
#include "report/wording/figures.h"

#include <math.h>
#include <string.h>

enum { MOST_BARE_WORDS = 4 };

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

const char *reason_all(const Words *names) {
    return reason_list(names, names->count, " and ");
}

const char *reason_labels(Arena *arena, const char *opening, Selection selection) {
    Words labels = {.arena = arena};
    EACH (named, selection)
        words_add(&labels, (*named)->label);
    return labels.count ? arena_concat(arena, opening, reason_all(&labels), NULL) : "";
}

const char *reason_quoted(Arena *arena, const char *label) {
    static const char *const small_words[] = {"after", "and", "before", "of",
                                              "or",    "the", "with",   "without"};
    size_t count = 0;
    bool is_phrase = strpbrk(label, ",;:") != NULL;
    for (const char *word = label; *word; word += strspn(word, " "), count++) {
        size_t length = strcspn(word, " ");
        for (size_t i = 0; i < G_N_ELEMENTS(small_words); i++)
            is_phrase |= strlen(small_words[i]) == length &&
                         g_ascii_strncasecmp(word, small_words[i], length) == 0;
        word += length;
    }
    return is_phrase || count > MOST_BARE_WORDS
               ? arena_concat(arena, "\u201C", label, "\u201D", NULL)
               : label;
}

const char *reason_partner(Arena *arena, const Variant *against) {
    return against ? reason_quoted(arena, against->name.label) : "what it is compared with";
}

const char *reason_at_least(const Rule *rule) {
    return rule_better(rule) == BETTER_HIGHER ? "at least " : "at most ";
}

const char *reason_origin(Arena *arena, const Threshold *threshold) {
    if (threshold->origin == FROM_POLICY)
        return arena_concat(arena, "the policy's ", threshold->format, " ", NULL);
    return threshold->origin == FROM_DEFAULT ? "the default " : "";
}

const Threshold *threshold_in_force(const RuleResult *rule) {
    const Thresholds *all = rule->thresholds;
    const Threshold *const ranked[] = {&all->min, &all->limit, &all->tolerance, &all->builds};
    const Threshold *main = ranked[0];
    for (size_t i = 1; i < G_N_ELEMENTS(ranked); i++)
        if (main->origin == FROM_NOWHERE ||
            (ranked[i]->origin != FROM_NOWHERE && ranked[i]->origin < main->origin))
            main = ranked[i];
    return main;
}

const char *threshold_owner(const Threshold *threshold) {
    return threshold->origin == FROM_RULE     ? "the authors'"
           : threshold->origin == FROM_POLICY ? "the project's"
                                              : "the default";
}

const char *reason_tolerance_size(Arena *arena, const Metric *metric, const Threshold *tolerance) {
    const char *size = figure_fixed(arena, fabs(tolerance->amount), tolerance->decimals);
    if (tolerance->kind != AMOUNT_PLAIN)
        return arena_concat(arena, size, tolerance->kind == AMOUNT_FACTOR ? "x" : "%", NULL);
    return g_strcmp0(metric->unit, "%") == 0 ? arena_concat(arena, size, " points", NULL)
                                             : figure_with_unit(arena, metric, size);
}

const char *reason_tolerance(Arena *arena, const Metric *metric, const Thresholds *thresholds) {
    const Threshold *tolerance = &thresholds->tolerance;
    const char *origin = reason_origin(arena, tolerance),
               *size = reason_tolerance_size(arena, metric, tolerance);
    if (tolerance->kind == AMOUNT_FACTOR)
        return arena_printf(arena, "at %s%s its distance from the %s", origin, size,
                            thresholds->from_baseline && metric->has_baseline ? "baseline"
                                                                              : "ideal");
    bool downward = (metric->better == BETTER_HIGHER) == (tolerance->amount >= 0);
    return arena_concat(arena, downward ? "less " : "plus ", origin, size, NULL);
}

static int compare_with_result(const void *place, const void *result) {
    return cell_compare(*(const Cell *)place, ((const CellResult *)result)->cell);
}

const CellResult *reason_cell_at(const RuleResult *rule, Cell place) {
    return rule->cells.count ? bsearch(&place, rule->cells.items, rule->cells.count,
                                       sizeof(CellResult), compare_with_result)
                             : NULL;
}

bool reason_counts(const RuleResult *rule, const CellResult *cell) {
    return cell->gated && (!cell->excused || rule->deciding->excused);
}

const char *reason_places(Arena *arena, const RuleResult *rule, Reason reason) {
    Words places = {.arena = arena};
    const CellResult *first = NULL;
    size_t total = 0;
    EACH (cell, rule->cells) {
        if (!reason_counts(rule, cell) || cell->reason != reason)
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
    const char *unmeasured = reason_places(arena, rule, REASON_NOT_MEASURED);
    const char *alone = reason_places(arena, rule, REASON_NOTHING_TO_COMPARE);
    Words parts = {.arena = arena};
    if (unmeasured)
        words_add(&parts, arena_concat(arena,
                                       rule->rule->mean_cell ? "is not measured for every workload"
                                                             : "is not measured",
                                       unmeasured, NULL));
    if (alone)
        words_add(&parts,
                  arena_printf(arena, "has no %s value%s to compare with%s",
                               rule->against->name.label,
                               rule->rule->type->of_gains ? " in the same job" : "", alone));
    if (!rule->deciding)
        words_add(&parts, "has no gated cell in the rule's scope");
    return parts.count ? words_join(&parts, ", and ", ", and ") : NULL;
}

const char *section_outcome_name(Verdict outcome) {
    static const char *const names[] = {NULL, "shipped", "not shipped", "inconclusive"};
    return names[outcome];
}

/* Phrases that the wordings share. */
#include "report/wording/wording.h"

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

const char *reason_some(const Words *names, size_t most) {
    Words first = *names;
    first.count = names->count > most + 1 ? most : names->count;
    return reason_list(&first, names->count, " and ");
}

const char *reason_labels(Arena *arena, const char *opening, Selection selection) {
    Words labels = {.arena = arena};
    EACH (named, selection)
        words_add(&labels, (*named)->label);
    return labels.count ? arena_concat(arena, opening, reason_all(&labels), NULL) : "";
}

const char *reason_quoted(Arena *arena, const char *label) {
    size_t count = 0;
    bool is_phrase = strpbrk(label, ",;:") != NULL;
    for (const char *word = label; *word; word += strspn(word, " "), count++) {
        size_t length = strcspn(word, " ");
        is_phrase |= word_is_among(word, length, " after and before of or the with without ");
        word += length;
    }
    return is_phrase || count > MOST_BARE_WORDS
               ? arena_concat(arena, "\u201C", label, "\u201D", NULL)
               : label;
}

Cell reason_place(const RuleResult *rule, const CellResult *cell) {
    bool has_one_device = rule->cells.items[0].cell.hardware ==
                          rule->cells.items[rule->cells.count - 1].cell.hardware;
    return (Cell){has_one_device && cell->cell.workload ? NULL : cell->cell.hardware,
                  cell->cell.workload};
}

const char *reason_where(Arena *arena, const RuleResult *rule, const CellResult *cell) {
    EACH (other, rule->cells)
        if (other != cell && other->gated)
            return cell_phrase(arena, reason_place(rule, cell));
    return "";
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

const char *reason_origin(Arena *arena, const Threshold *threshold) {
    if (threshold->origin == FROM_POLICY)
        return arena_concat(arena, " by policy", threshold->format ? " for " : NULL,
                            threshold->format, NULL);
    return threshold->origin == FROM_DEFAULT ? " by default" : "";
}

const char *reason_tolerance_size(Arena *arena, const Metric *metric, const Threshold *tolerance) {
    const char *size = figure_fixed(arena, fabs(tolerance->amount), tolerance->decimals);
    if (tolerance->kind != AMOUNT_PLAIN)
        return arena_concat(arena, size, tolerance->kind == AMOUNT_FACTOR ? "x" : "%", NULL);
    return g_strcmp0(metric->unit, "%") == 0 ? arena_concat(arena, size, " points", NULL)
                                             : figure_with_unit(arena, metric, size);
}

const char *reason_crash(const Variant *variant, Cell place) {
    EACH (item, variant->rows) {
        Cell cell = (*item)->cell;
        if ((*item)->failed && cell_is_gated(cell) &&
            (!place.hardware || !cell.hardware || cell.hardware == place.hardware) &&
            (!place.workload || !cell.workload || cell.workload == place.workload))
            return (*item)->failed;
    }
    return NULL;
}

/* Why a figure that looks like a pass is not taken as one. */
#include "review/warnings.h"

static void warn_median_hides(const RuleResult *rule, const CellResult *cell, Findings *findings) {
    const Measurement *own = cell->own;
    findings_add(findings, CODE_MEDIAN_HIDES, own->node->span,
                 "%s of %s%s passes by the median of the samples, and not by their mean",
                 own->metric->name.label, rule->candidate->name.label,
                 cell_phrase(findings->arena, cell->cell));
    findings_help(findings,
                  "if each sample is one example's score, read them with \"as: examples\", "
                  "or write a count such as 379/400");
}

static void warn_unlike_runs(const CellResult *cell, Findings *findings) {
    Arena *arena = findings->arena;
    const Measurement *own = cell->doubted, *other = cell->other;
    Unlikeness unlike = value_unlikeness(&own->value, &other->value);
    unsigned line = other->node->span.line;
    const char *cause =
        unlike.own && unlike.other
            ? arena_printf(arena, "%s is %s here, and %s at line %u", unlike.what,
                           text_excerpt(arena, unlike.own), text_excerpt(arena, unlike.other), line)
            : arena_printf(arena, "%s \"%s\" is %s line %u", unlike.what,
                           text_excerpt(arena, unlike.own ? unlike.own : unlike.other),
                           unlike.own ? "here, and not at" : "not here, and is at", line);
    findings_add(findings, CODE_UNLIKE_RUNS, own->node->span,
                 "%s of %s cannot be compared with that of %s: %s", own->metric->name.label,
                 own->row->variant->name.label, other->row->variant->name.label, cause);
    findings_help(findings, "run both on the same work, and read both in the same way");
}

void warn_doubts(const Judgement *judgement, Findings *findings) {
    EACH (candidate, judgement->candidates)
        EACH (rule, candidate->rules)
            EACH (cell, rule->cells) {
                if (candidate->verdict == VERDICT_NO_SHIP || !(cell->gated || cell->in_mean))
                    continue;
                if (cell->reason == REASON_MEDIAN_HIDES && cell->gated)
                    warn_median_hides(rule, cell, findings);
                if (cell->reason == REASON_UNLIKE_RUNS && !cell->is_mean)
                    warn_unlike_runs(cell, findings);
            }
}

/* The variants whose values a ship rests on. */
static bool *find_relied_on(Arena *arena, const Judgement *judgement) {
    const Study *study = judgement->study;
    bool *relied = ARENA_NEW(arena, bool, study->variants.count);
    EACH (candidate, judgement->candidates) {
        relied[candidate->variant->name.index] |= candidate->verdict == VERDICT_SHIP;
        EACH (rule, candidate->rules)
            relied[rule->against->name.index] |= candidate->verdict == VERDICT_SHIP;
    }
    EACH (floor, study->floors)
        relied[(*floor)->index] = judgement->verdict == VERDICT_SHIP;
    return relied;
}

static gint64 *place_of(Arena *arena, Span span) {
    gint64 place = (gint64)span.line << 32 | span.column;
    return arena_copy(arena, &place, sizeof place);
}

static GHashTable *find_relied_places(Arena *arena, const Judgement *judgement) {
    GHashTable *places = g_hash_table_new(g_int64_hash, g_int64_equal);
    const bool *relied = find_relied_on(arena, judgement);
    EACH (variant, judgement->study->variants)
        EACH (row, variant->rows)
            EACH (item, (*row)->measurements)
                if (item->value.file && relied[variant->name.index] && cell_is_gated((*row)->cell))
                    g_hash_table_add(places, place_of(arena, item->node->span));
    return places;
}

void drop_idle_warnings(const Judgement *judgement, Findings *findings) {
    g_autoptr(GHashTable) places = NULL;
    EACH (finding, *findings) {
        if (finding->level != LEVEL_WARNING ||
            (finding->code != CODE_MIXED_ROWS && finding->code != CODE_EMPTY_CELLS &&
             finding->code != CODE_WRONG_DIRECTION))
            continue;
        places = places ? places : find_relied_places(findings->arena, judgement);
        if (!g_hash_table_contains(places, place_of(findings->arena, finding->span)))
            finding->level = LEVEL_OFF;
    }
}

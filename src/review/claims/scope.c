/* Which values a claim may be about. */
#include "review/claims/claim.h"
#include "review/warnings.h"

static void add_home(Arena *arena, GHashTable *homes, const Node *owner, Cell cell) {
    const Node *note = node_get(owner, "note");
    if (!note)
        return;
    /* A note that an alias gives to several is at home with none. */
    cell = g_hash_table_contains(homes, note) ? (Cell){0} : cell;
    g_hash_table_insert(homes, (void *)note, arena_copy(arena, &cell, sizeof cell));
}

GHashTable *claim_find_homes(Arena *arena, const Study *study) {
    GHashTable *homes =
        arena_adopt(arena, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
    EACH (hardware, study->hardware)
        add_home(arena, homes, hardware->name.node, (Cell){hardware, NULL});
    EACH (workload, study->workloads)
        add_home(arena, homes, workload->name.node, (Cell){NULL, workload});
    const Rows tables[] = {study->speed.rows, study->split, study->quality.rows};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        EACH (row, tables[i])
            if (row->note)
                add_home(arena, homes, row->node, row->cell);
    return homes;
}

/* A value that is tied to no hardware, or no workload, is within reach of them all. */
static bool reaches(const Claim *claim, NameKind kind, const Named *named) {
    if (!named || !claim->narrowed[kind] || claim->sentence->looks_elsewhere)
        return true;
    EACH (name, claim->sentence->names)
        if ((*name)->meanings[kind].count > 0 && selection_has((*name)->meanings[kind], named))
            return true;
    return false;
}

static bool differ(const Named *a, const Named *b) {
    return a && b && a != b;
}

static bool claim_reaches(const Claim *claim, Cell cell) {
    Cell home = claim->sentence->home;
    return !differ(NAMED(home.hardware), NAMED(cell.hardware)) &&
           !differ(NAMED(home.workload), NAMED(cell.workload)) &&
           reaches(claim, NAME_DEVICE, NAMED(cell.hardware)) &&
           reaches(claim, NAME_STACK, NAMED(cell.hardware)) &&
           reaches(claim, NAME_WORKLOAD, NAMED(cell.workload));
}

static bool may_compare(const Sentence *sentence, Across across) {
    const bool *side_by_side = sentence->sets_side_by_side;
    if (across == ACROSS_HARDWARE)
        return side_by_side[NAME_DEVICE] || side_by_side[NAME_STACK];
    return across == WITHIN_CELL || side_by_side[NAME_WORKLOAD];
}

bool claim_is_about(const Claim *claim, const Comparison *comparison) {
    Comparative word = claim->figure.comparative;
    if ((word == COMPARATIVE_FASTER || word == COMPARATIVE_SLOWER) &&
        !metric_is_timed(comparison->metric))
        return false;
    return (!comparison->from_ideal || claim->sentence->speaks_of_error) &&
           may_compare(claim->sentence, comparison->across) &&
           (claim_reaches(claim, comparison->better.cell) ||
            claim_reaches(claim, comparison->worse.cell));
}

void claim_add_needs(const Claim *claim, ComparisonVisitor *visitor) {
    visitor->across_hardware |= may_compare(claim->sentence, ACROSS_HARDWARE);
    visitor->across_workloads |= may_compare(claim->sentence, ACROSS_WORKLOADS);
    visitor->from_ideal |= claim->sentence->speaks_of_error;
}

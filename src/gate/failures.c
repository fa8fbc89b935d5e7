/* Failed builds and non-finite values, which stop a candidate whatever its rules say. */
#include "gate/rules.h"

#include "base/number.h"

typedef LIST_OF(const Row *) FailedRows;

static int compare_rows(const void *left, const void *right) {
    const Row *a = *(const Row *const *)left, *b = *(const Row *const *)right;
    int order = cell_compare(a->cell, b->cell);
    return order ? order : COMPARE(a->variant->name.index, b->variant->name.index);
}

static CandidateResult *judged_candidate(const Row *row, CandidateResult **by_variant) {
    bool counts = cell_is_gated(row->cell) && variant_runs_in(row->variant, row->cell);
    return counts ? by_variant[row->variant->name.index] : NULL;
}

/* Rows are in order of cell, so a repeat follows what it repeats. */
static void add_sentence(Words *sentences, const char *sentence) {
    if (sentences->count == 0 || g_strcmp0(sentences->items[sentences->count - 1], sentence) != 0)
        words_add(sentences, sentence);
}

static void report_failed_row(Arena *arena, const Row *row, FailedRows failed,
                              CandidateResult *candidate) {
    const Row twin = {.cell = row->cell, .variant = row->variant->against}, *key = &twin;
    const char *where = cell_phrase(arena, row->cell);
    if (bsearch(&key, failed.items, failed.count, sizeof key, compare_rows))
        add_sentence(&candidate->gaps, arena_printf(arena, "both it and %s failed%s",
                                                    twin.variant->name.label, where));
    else
        add_sentence(&candidate->failures, arena_printf(arena, "failed%s: %s", where, row->failed));
}

static void report_non_finite(Arena *arena, const Row *row, CandidateResult *candidate) {
    EACH (measurement, row->measurements)
        if (measurement->value.form == VALUE_NON_FINITE)
            add_sentence(&candidate->failures,
                         arena_printf(arena, "%s is not finite%s", measurement->metric->name.label,
                                      cell_phrase(arena, row->cell)));
}

void find_failures(Arena *arena, const Study *study, CandidateResult **by_variant) {
    const Rows tables[] = {study->speed.rows, study->quality.rows};
    FailedRows failed = {0};
    for (size_t i = 0; i != G_N_ELEMENTS(tables); i++)
        EACH (row, tables[i]) {
            CandidateResult *candidate = judged_candidate(row, by_variant);
            if (row->failed)
                *LIST_PUSH(arena, failed) = row;
            else if (candidate)
                report_non_finite(arena, row, candidate);
        }
    if (!failed.items)
        return;
    qsort(failed.items, failed.count, sizeof(Row *), compare_rows);
    EACH (row, failed) {
        CandidateResult *candidate = judged_candidate(*row, by_variant);
        if (candidate)
            report_failed_row(arena, *row, failed, candidate);
    }
}

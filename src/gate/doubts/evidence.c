/* What reading the files and the rows has found, where a ship rests on them. */
#include "gate/private.h"

static void raise_doubt(const Gate *gate, CandidateResult *candidate, const ValueDoubt *doubt,
                        const Row *row, const Measurement *own) {
    add_doubt(gate, candidate,
              (Remark){doubt->code, .detail = own ? DETAIL_OF_VALUE : DETAIL_OF_ROW,
                       doubt->span.source || own ? doubt->span : row->span, .cell = row->cell,
                       .partner = own ? row->variant : NULL, own, .text = doubt->detail,
                       doubt->help});
}

RowList find_doubted_rows(Arena *arena, const Study *study) {
    RowList rows = {0};
    EACH (variant, study->variants)
        EACH (row, variant->rows) {
            bool is_doubted = (*row)->doubts.count > 0;
            EACH (own, (*row)->measurements)
                is_doubted |= own->value.file && own->value.file->doubts.count > 0;
            if (is_doubted)
                *LIST_PUSH(arena, rows) = *row;
        }
    return rows;
}

/* Those of the candidate, its partners and the floors. */
static void check_rows(const Gate *gate, CandidateResult *candidate) {
    g_autoptr(GHashTable) jobs = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (row, candidate->variant->rows)
        if ((*row)->is_speed)
            g_hash_table_add(jobs, (char *)((*row)->job ? (*row)->job : ""));
    EACH (item, gate->doubted_rows) {
        const Row *row = *item;
        if (!row_counts(candidate, row) ||
            (row->variant != candidate->variant && row->variant->role != ROLE_FLOOR &&
             !selection_has(candidate->partners, &row->variant->name)))
            continue;
        /* Times are compared only within a job. One that stopped may lack the candidate's row. */
        EACH (doubt, row->doubts)
            if (!row->is_speed || doubt->code == CODE_UNFINISHED ||
                g_hash_table_contains(jobs, row->job ? row->job : ""))
                raise_doubt(gate, candidate, doubt, row, NULL);
        EACH (own, row->measurements)
            if (own->value.file)
                EACH (doubt, own->value.file->doubts)
                    raise_doubt(gate, candidate, doubt, row, own);
    }
}

static void compare_setups(const Gate *gate, CandidateResult *candidate, const Measurement *own,
                           const Measurement *other) {
    if (!other->value.file)
        return;
    EACH (setting, own->value.file->setup)
        if (setting_that_differs(other->value.file, setting)) {
            add_doubt(gate, candidate,
                      (Remark){CODE_UNLIKE_SETUP, .detail = DETAIL_UNLIKE_SETUP,
                               .partner = other->row->variant, own, other});
            return;
        }
}

static void check_setups(const Gate *gate, CandidateResult *candidate, const RuleResult *rule,
                         const CellResult *cell) {
    const Group *group = metric_group(rule->rule->metric, cell->cell);
    Series rows = group_series(group, rule->candidate), all = group_series(group, rule->against);
    EACH (own, rows) {
        Series others = rule->rule->type->of_gains ? series_in_job(all, (*own)->row->job) : all;
        if (!(*own)->value.file)
            continue;
        EACH (other, others)
            compare_setups(gate, candidate, *own, *other);
        if (cell->other && !rule->rule->type->of_gains)
            compare_setups(gate, candidate, *own, cell->other);
    }
}

static const Remark *failed_cell(const Gate *gate, const RuleResult *rule, const CellResult *cell) {
    Remark failed = with_result(gate, (Remark){.detail = DETAIL_FAILED_CELL}, rule, cell);
    return arena_copy(gate->arena, &failed, sizeof failed);
}

/* Beside faster jobs a slow one is only unknown, so each job's rounds are also judged alone. */
static const Remark *slow_job(const Gate *gate, const RuleResult *rule) {
    if (!rule->rule->type->of_gains || rule->rule->any_cell ||
        rule->against != rule->candidate->against)
        return NULL;
    EACH (cell, rule->cells) {
        Series rows = group_series(metric_group(rule->rule->metric, cell->cell), rule->candidate);
        EACH (own, rows) {
            CellResult alone = gate_row_gain(gate->study->revived, *own);
            alone.bound = cell->bound;
            alone.result = RESULT_FAIL;
            if (cell->gated && (*own)->row->paired && !isnan(alone.high) &&
                !meets_bound(alone.high, alone.bound, BETTER_HIGHER, NAN))
                return failed_cell(gate, rule, &alone);
        }
    }
    return NULL;
}

/* Measuring until it passes is no proof. */
static void check_retired(const Gate *gate, CandidateResult *candidate) {
    const CandidateResult *revived = gate->revived->by_variant[candidate->variant->name.index];
    Remark doubt = {CODE_RETIRED, .detail = DETAIL_RETIRED_FAILS, gate->study->retired.items->span,
                    .cause = candidate_remark(revived, EFFECT_FAILS)};
    EACH (rule, revived->rules) {
        Result now = candidate->rules.items[rule - revived->rules.items].result;
        if (rule->result == RESULT_FAIL && now != RESULT_FAIL)
            doubt.cause = failed_cell(gate, rule, rule->deciding);
        else if (!doubt.cause && now == RESULT_PASS)
            doubt.cause = slow_job(gate, rule);
    }
    if (doubt.cause)
        add_doubt(gate, candidate, doubt);
}

void doubt_evidence(const Gate *gate, CandidateResult *candidate) {
    if (gate->doubted_rows.count)
        check_rows(gate, candidate);
    EACH (rule, candidate->rules)
        EACH (cell, rule->cells)
            if (cell_counts(cell) && !rule->rule->type->across_builds)
                check_setups(gate, candidate, rule, cell);
    if (gate->revived)
        check_retired(gate, candidate);
}

/* `other-baseline`: matching a variant proves only as much as is known of that variant. */
#include "gate/private.h"

static Remark about(const Variant *partner, Detail detail) {
    return (Remark){CODE_OTHER_BASELINE, .detail = detail, .partner = partner};
}

static void check_scope(const Gate *gate, CandidateResult *candidate, const RuleResult *rule) {
    EACH (cell, rule->cells)
        if (cell_counts(cell) && !cell->excused && !variant_runs_in(rule->against, cell->cell)) {
            Remark elsewhere = about(rule->against, DETAIL_PARTNER_ELSEWHERE);
            elsewhere.cell = cell->cell;
            add_doubt(gate, candidate, elsewhere);
        }
}

static void try_baseline(const Gate *gate, CandidateResult *candidate, const RuleResult *rule) {
    RuleResult again = *rule;
    again.against = gate->study->baseline;
    judge_rule(gate, candidate, &again);
    if (again.result == RESULT_FAIL && rule->result != RESULT_FAIL)
        add_doubt(
            gate, candidate,
            with_result(gate, about(rule->against, DETAIL_FAILS_BASELINE), &again, again.deciding));
}

void doubt_partners(const Gate *gate, CandidateResult *candidate, bool meets_circle) {
    EACH (named, candidate->partners) {
        const Variant *variant = (const Variant *)*named;
        const CandidateResult *partner = gate->judgement->by_variant[variant->name.index];
        Remark unshipped = about(variant, DETAIL_PARTNER_UNSHIPPED);
        unshipped.effect = EFFECT_OPEN;
        if (!candidate->is_examined) {
            if (partner && !meets_circle && partner->verdict != VERDICT_SHIP &&
                partner->outcome != VERDICT_SHIP)
                remark_on(gate, candidate, unshipped);
        } else if (partner && meets_circle) {
            add_doubt(gate, candidate, about(variant, DETAIL_CIRCLE));
        } else if (partner && partner->verdict != VERDICT_SHIP) {
            add_doubt(gate, candidate, unshipped);
        } else if (!partner && variant != gate->study->baseline) {
            remark_on(gate, candidate, about(variant, DETAIL_OTHER_PARTNER));
        }
    }
    EACH (rule, candidate->rules)
        if (candidate->is_examined && rule->against->role == ROLE_CANDIDATE)
            check_scope(gate, candidate, rule);
        else if (candidate->is_examined && rule->against->role == ROLE_REFERENCE)
            try_baseline(gate, candidate, rule);
}

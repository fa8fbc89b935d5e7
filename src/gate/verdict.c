/* From rules, failures and gaps to each candidate's verdict, and to the study's. */
#include "gate/rules.h"

static void decide(Arena *arena, CandidateResult *candidate, const CandidateResult *against) {
    if (against && against->outcome != VERDICT_SHIP)
        words_add(&candidate->gaps,
                  arena_printf(arena, "it is compared with %s, which does not ship",
                               against->variant->name.label));
    Result worst = candidate->failures.count ? RESULT_FAIL
                   : candidate->gaps.count   ? RESULT_UNKNOWN
                                             : RESULT_PASS;
    EACH (rule, candidate->rules)
        worst = MAX(worst, rule->result);
    static const Verdict verdicts[] = {VERDICT_SHIP, VERDICT_INCONCLUSIVE, VERDICT_NO_SHIP};
    candidate->verdict = verdicts[worst];
    Verdict decision = candidate->variant->decision;
    candidate->outcome = decision == VERDICT_NONE ? candidate->verdict : decision;
}

/* A candidate waits for the outcome of the one that it is compared with. */
static void decide_in_order(Arena *arena, Judgement *judgement, CandidateResult **by_variant) {
    CandidateResult **waiting = ARENA_NEW(arena, CandidateResult *, judgement->candidates.count);
    EACH (first, judgement->candidates) {
        size_t count = 0;
        for (CandidateResult *next = first; next && next->verdict == VERDICT_NONE;
             next = by_variant[next->variant->against->name.index])
            waiting[count++] = next;
        while (count--)
            decide(arena, waiting[count], by_variant[waiting[count]->variant->against->name.index]);
    }
}

/* Ship if either is, and no-ship only if both are. */
static Verdict combine(Verdict so_far, Verdict next) {
    if (so_far == VERDICT_SHIP || next == VERDICT_SHIP)
        return VERDICT_SHIP;
    return so_far == VERDICT_INCONCLUSIVE ? so_far : next;
}

const Judgement *gate_judge(const Study *study, Findings *findings) {
    Arena *arena = findings->arena;
    Judgement *judgement = ARENA_NEW(arena, Judgement, 1);
    CandidateResult **by_variant = ARENA_NEW(arena, CandidateResult *, study->variants.count);
    judgement->study = study;
    judgement->candidates.items = ARENA_NEW(arena, CandidateResult, study->variants.count);
    EACH (variant, study->variants) {
        if (variant->role != ROLE_CANDIDATE)
            continue;
        CandidateResult *candidate = &judgement->candidates.items[judgement->candidates.count++];
        *candidate =
            (CandidateResult){.variant = variant, .gaps.arena = arena, .failures.arena = arena};
        by_variant[variant->name.index] = candidate;
        judge_rules(arena, study, candidate);
        find_gaps(arena, study, candidate);
    }
    find_failures(arena, study, by_variant);
    decide_in_order(arena, judgement, by_variant);
    EACH (candidate, judgement->candidates) {
        judgement->verdict = combine(judgement->verdict, candidate->verdict);
        judgement->outcome = combine(judgement->outcome, candidate->outcome);
    }
    find_exceptions(judgement, findings);
    return judgement;
}

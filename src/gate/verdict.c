/* From rules and remarks to each candidate's verdict, and to the study's. */
#include "gate/private.h"

/* A candidate's place in the walk that decides each after those that it is compared with. */
typedef struct {
    bool is_reached;
    bool meets_circle; /* its comparisons lead into one */
    size_t next_partner;
} Progress;

static Verdict verdict_of(const CandidateResult *candidate) {
    static const Verdict verdicts[] = {VERDICT_SHIP, VERDICT_INCONCLUSIVE, VERDICT_NO_SHIP};
    Result worst = RESULT_PASS;
    EACH (rule, candidate->rules)
        worst = rule->excused ? worst : MAX(worst, rule->result);
    EACH (remark, candidate->remarks)
        if (remark->effect >= EFFECT_OPEN)
            worst = MAX(worst, remark->effect == EFFECT_FAILS ? RESULT_FAIL : RESULT_UNKNOWN);
    return verdicts[worst];
}

static void examine(const Gate *gate, CandidateResult *candidate) {
    doubt_slips(gate, candidate);
    doubt_evidence(gate, candidate);
    doubt_unjudged(gate, candidate);
    doubt_leniency(gate, candidate);
    doubt_floors(gate, candidate);
    doubt_gain(gate, candidate);
    doubt_noise(gate, candidate);
    note_reach(gate, candidate);
}

static void decide(const Gate *gate, CandidateResult *candidate, bool meets_circle) {
    const Variant *variant = candidate->variant;
    candidate->is_examined = verdict_of(candidate) == VERDICT_SHIP ||
                             variant->decision == VERDICT_SHIP || variant->chosen;
    doubt_partners(gate, candidate, meets_circle);
    if (candidate->is_examined)
        examine(gate, candidate);
    candidate->verdict = verdict_of(candidate);
    candidate->not_chosen = candidate->verdict == VERDICT_SHIP && gate->study->has_chosen &&
                            !variant->chosen && !variant->decision;
    candidate->outcome = variant->decision                      ? variant->decision
                         : variant->chosen && variant->override ? VERDICT_SHIP
                         : candidate->not_chosen                ? VERDICT_NO_SHIP
                                                                : candidate->verdict;
}

/* It keeps its own path, since a chain of comparisons can be long. */
static void decide_from(const Gate *gate, CandidateResult **path, Progress *all) {
    for (size_t depth = 1; depth > 0;) {
        CandidateResult *candidate = path[depth - 1];
        Progress *progress = &all[candidate->variant->name.index];
        progress->is_reached = true;
        if (progress->next_partner == candidate->partners.count) {
            decide(gate, candidate, progress->meets_circle);
            depth--;
            continue;
        }
        size_t index = candidate->partners.items[progress->next_partner]->index;
        CandidateResult *partner = gate->judgement->by_variant[index];
        if (partner && !all[index].is_reached) {
            path[depth++] = partner;
            continue;
        }
        progress->meets_circle |= partner && (!partner->verdict || all[index].meets_circle);
        progress->next_partner++;
    }
}

/* Ship if either is, and no-ship only if both are. */
static Verdict combine(Verdict so_far, Verdict next) {
    if (so_far == VERDICT_SHIP || next == VERDICT_SHIP)
        return VERDICT_SHIP;
    return so_far == VERDICT_INCONCLUSIVE ? so_far : next;
}

const Judgement *gate_judge(Arena *arena, const Study *study) {
    size_t count = study->variants.count;
    Judgement *judgement = ARENA_NEW(arena, Judgement, 1);
    Gate gate = {arena,
                 study,
                 judgement,
                 ARENA_NEW(arena, const Floor *, study->group_count),
                 ARENA_NEW(arena, bool, study->waiver_count),
                 study->revived ? gate_judge(arena, study->revived) : NULL,
                 .doubted_rows = find_doubted_rows(arena, study)};
    judgement->study = study;
    judgement->by_variant = ARENA_NEW(arena, CandidateResult *, count);
    judgement->candidates.items = ARENA_NEW(arena, CandidateResult, count);
    EACH (variant, study->variants)
        if (variant->role == ROLE_CANDIDATE) {
            CandidateResult *candidate =
                &judgement->candidates.items[judgement->candidates.count++];
            candidate->variant = variant;
            judgement->by_variant[variant->name.index] = candidate;
        } else if (variant->role != ROLE_BASELINE) {
            *LIST_PUSH(arena, gate.alternatives) = &variant->name;
        }
    EACH (candidate, judgement->candidates) {
        judge_rules(&gate, candidate);
        find_faults(&gate, candidate, true, remark_on);
        find_gaps(&gate, candidate);
    }
    Progress *progress = ARENA_NEW(arena, Progress, count);
    CandidateResult **path = ARENA_NEW(arena, CandidateResult *, count);
    EACH (candidate, judgement->candidates) {
        *path = candidate;
        if (!candidate->verdict)
            decide_from(&gate, path, progress);
        judgement->verdict = combine(judgement->verdict, candidate->verdict);
        judgement->outcome = combine(judgement->outcome, candidate->outcome);
    }
    list_choices(&gate);
    return judgement;
}

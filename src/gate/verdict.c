/* From rules, failures and gaps to each candidate's verdict, and to the study's. */
#include "gate/rules.h"

/* A candidate's place in the walk that decides each after those that it is compared with. It is
 * Tarjan's walk, which finds circles, and it keeps its own stack since a chain can be long. */
typedef struct {
    size_t order, lowest; /* when it was reached, from 1; the earliest open one that it reaches */
    size_t next_edge;
    size_t circle; /* the order of its circle's first member, once that is complete */
} Visit;

typedef struct {
    const Gate *gate;
    Visit *visits; /* indexed as the variants */
    CandidateResult **open, **path;
    size_t open_count, depth, reached;
} Walk;

static Visit *visit_of(const Walk *walk, const CandidateResult *candidate) {
    return &walk->visits[candidate->variant->name.index];
}

/* Edge 0 is the candidate's own `against`, and the others are its rules'. NULL unless that is a
 * candidate too. */
static CandidateResult *follow(const Gate *gate, const CandidateResult *candidate, size_t edge) {
    const Variant *against =
        edge ? candidate->rules.items[edge - 1].against : candidate->variant->against;
    return gate->by_variant[against->name.index];
}

static void add_unshipped(Arena *arena, CandidateResult *candidate, const Variant *against) {
    EACH (known, candidate->unshipped)
        if (*known == against)
            return;
    *LIST_PUSH(arena, candidate->unshipped) = against;
    words_add(&candidate->gaps, arena_printf(arena, "it is compared with %s, which does not ship",
                                             against->name.label));
}

static void decide(const Walk *walk, CandidateResult *candidate) {
    const Variant *variant = candidate->variant;
    /* The missing kinds were found first. */
    candidate->other_gaps.arena = walk->gate->arena;
    for (size_t i = candidate->missing_kinds.count; i < candidate->gaps.count; i++)
        words_add(&candidate->other_gaps, candidate->gaps.items[i]);
    for (size_t edge = 0; edge <= candidate->rules.count; edge++) {
        const CandidateResult *against = follow(walk->gate, candidate, edge);
        if (against && edge > 0 &&
            visit_of(walk, against)->circle == visit_of(walk, candidate)->circle)
            candidate->in_circle = true;
        else if (against && against->outcome != VERDICT_SHIP && !against->not_chosen)
            add_unshipped(walk->gate->arena, candidate, against->variant);
    }
    Result worst = candidate->failures.count ? RESULT_FAIL
                   : candidate->gaps.count   ? RESULT_UNKNOWN
                                             : RESULT_PASS;
    EACH (rule, candidate->rules)
        worst = rule->excused ? worst : MAX(worst, rule->result);
    static const Verdict verdicts[] = {VERDICT_SHIP, VERDICT_INCONCLUSIVE, VERDICT_NO_SHIP};
    candidate->verdict = verdicts[worst];
    candidate->not_chosen = worst == RESULT_PASS && walk->gate->study->has_chosen &&
                            !variant->chosen && !variant->decision;
    candidate->outcome = variant->decision                      ? variant->decision
                         : variant->chosen && variant->override ? VERDICT_SHIP
                         : candidate->not_chosen                ? VERDICT_NO_SHIP
                                                                : candidate->verdict;
}

/* Within a circle only a candidate's own `against` counts, and those never close one. */
static void decide_circle(Walk *walk, const CandidateResult *first) {
    size_t end = walk->open_count;
    do
        visit_of(walk, walk->open[--walk->open_count])->circle = visit_of(walk, first)->order;
    while (walk->open[walk->open_count] != first);
    CandidateResult **waiting = walk->path + walk->depth;
    for (size_t i = walk->open_count; i < end; i++) {
        size_t count = 0;
        for (CandidateResult *next = walk->open[i]; next && next->verdict == VERDICT_NONE;
             next = follow(walk->gate, next, 0))
            waiting[count++] = next;
        while (count--)
            decide(walk, waiting[count]);
    }
}

static void enter(Walk *walk, CandidateResult *candidate) {
    walk->reached++;
    *visit_of(walk, candidate) = (Visit){walk->reached, walk->reached, 0, 0};
    walk->open[walk->open_count++] = walk->path[walk->depth++] = candidate;
}

static void step(Walk *walk) {
    CandidateResult *candidate = walk->path[walk->depth - 1];
    Visit *visit = visit_of(walk, candidate);
    if (visit->next_edge > candidate->rules.count) {
        walk->depth--;
        if (visit->lowest == visit->order)
            decide_circle(walk, candidate);
        return;
    }
    CandidateResult *next = follow(walk->gate, candidate, visit->next_edge);
    if (next && !visit_of(walk, next)->order) {
        enter(walk, next);
        return;
    }
    if (next && !visit_of(walk, next)->circle)
        visit->lowest = MIN(visit->lowest, visit_of(walk, next)->lowest);
    visit->next_edge++;
}

static void decide_in_order(const Gate *gate) {
    size_t count = gate->study->variants.count;
    Walk walk = {gate, ARENA_NEW(gate->arena, Visit, count),
                 ARENA_NEW(gate->arena, CandidateResult *, count),
                 ARENA_NEW(gate->arena, CandidateResult *, count), .depth = 0};
    EACH (candidate, gate->judgement->candidates) {
        if (!visit_of(&walk, candidate)->order)
            enter(&walk, candidate);
        while (walk.depth)
            step(&walk);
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
    const Gate gate = {arena,
                       study,
                       findings,
                       judgement,
                       ARENA_NEW(arena, CandidateResult *, study->variants.count),
                       ARENA_NEW(arena, const Floor *, study->group_count)};
    judgement->study = study;
    judgement->candidates.items = ARENA_NEW(arena, CandidateResult, study->variants.count);
    EACH (variant, study->variants) {
        if (variant->role != ROLE_CANDIDATE)
            continue;
        CandidateResult *candidate = &judgement->candidates.items[judgement->candidates.count++];
        *candidate =
            (CandidateResult){.variant = variant, .gaps.arena = arena, .failures.arena = arena};
        gate.by_variant[variant->name.index] = candidate;
        judge_rules(&gate, candidate);
        find_gaps(&gate, candidate);
        find_failures(&gate, candidate);
    }
    decide_in_order(&gate);
    EACH (candidate, judgement->candidates) {
        judgement->verdict = combine(judgement->verdict, candidate->verdict);
        judgement->outcome = combine(judgement->outcome, candidate->outcome);
    }
    find_exceptions(&gate);
    return judgement;
}

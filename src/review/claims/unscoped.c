/* A figure that holds on one software stack and not on another, in a sentence that names neither.
 *
 * Stacks are compared on the same metric, workload and two variants. A stack on which that was not
 * measured is ignored. */
#include "review/private.h"

enum { MOST_HARDWARE = 64 };

typedef struct {
    const Group *group;
    const Variant *better, *worse;
    Range range;
} Advantage;

typedef struct {
    Arena *arena;
    const Study *study;
    GHashTable *advantages; /* a set: many claims may ask for one */
} Reviewer;

static guint hash_advantage(const void *key) {
    const Advantage *advantage = key;
    return (g_direct_hash(advantage->group) * 31 + g_direct_hash(advantage->better)) * 31 +
           g_direct_hash(advantage->worse);
}

static gboolean equal_advantages(const void *left, const void *right) {
    const Advantage *a = left, *b = right;
    return a->group == b->group && a->better == b->better && a->worse == b->worse;
}

/* What the witness's comparison comes to on other hardware; NAN where it was not measured. */
static Range advantage_on(Reviewer *reviewer, const Comparison *witness, const Hardware *hardware) {
    Advantage key = {metric_group(witness->metric, (Cell){hardware, witness->better.cell.workload}),
                     witness->better.variant,
                     witness->worse.variant,
                     {NAN, NAN}};
    if (!key.group)
        return key.range;
    if (!reviewer->advantages)
        reviewer->advantages = arena_table_by(reviewer->arena, hash_advantage, equal_advantages);
    const Advantage *known = g_hash_table_lookup(reviewer->advantages, &key);
    if (known)
        return known->range;
    key.range = comparison_advantage(reviewer->study, key.group, key.better, key.worse);
    g_hash_table_add(reviewer->advantages, arena_copy(reviewer->arena, &key, sizeof key));
    return key.range;
}

/* A range holds for whatever lies between its ends, which may be on either side of 1. */
static bool holds_for(const Claim *claim, Range ratio) {
    const Claim *other = claim->range_start ? claim->range_start : claim->range_end;
    other = other ? other : claim;
    bool crosses =
        !claim->figure.is_percent && (claim->figure.number < 1) != (other->figure.number < 1);
    for (size_t i = 0; i < claim->reading_count; i++) {
        Range own = claim->readings[i], far = i < other->reading_count ? other->readings[i] : own;
        Range whole = crosses ? (Range){1 / far.high, own.high}
                              : (Range){fmin(own.low, far.low), fmax(own.high, far.high)};
        if (ranges_overlap(whole, ratio))
            return true;
    }
    return false;
}

static const char *stack_of(const Comparison *witness) {
    return witness->better.cell.hardware ? witness->better.cell.hardware->stack : NULL;
}

static bool compare_the_same(const Comparison *a, const Comparison *b) {
    return a->metric == b->metric && a->better.variant == b->better.variant &&
           a->worse.variant == b->worse.variant;
}

/* Whether one comparison bears the claim out both on this stack and off it. */
static bool holds_on_both(const Claim *claim, const char *stack) {
    EACH (on, claim->witnesses)
        EACH (off, claim->witnesses)
            if (compare_the_same(on, off) && g_strcmp0(stack_of(on), stack) == 0 &&
                g_strcmp0(stack_of(off), stack) != 0)
                return true;
    return false;
}

/* If the sentence names a device, only other stacks on that device count. */
static bool is_rival(const Claim *claim, const Hardware *own, const Hardware *other) {
    return other->stack && strcmp(own->stack, other->stack) != 0 &&
           (!claim->sentence->names_kind[NAME_DEVICE] || strcmp(own->device, other->device) == 0);
}

static const Hardware *find_dissenter(Reviewer *reviewer, const Claim *claim,
                                      const Comparison *witness) {
    if (!stack_of(witness) || witness->across != WITHIN_CELL || witness->from_ideal ||
        witness->better.part || witness->worse.part ||
        witness->better.variant == witness->worse.variant)
        return NULL;
    const Hardware *dissenter = NULL;
    for (size_t i = 0; i < MIN(reviewer->study->hardware.count, MOST_HARDWARE); i++) {
        const Hardware *other = &reviewer->study->hardware.items[i];
        if (!is_rival(claim, witness->better.cell.hardware, other))
            continue;
        Range ratio = advantage_on(reviewer, witness, other);
        if (isnan(ratio.low))
            continue;
        if (!holds_for(claim, ratio) && !dissenter && !holds_on_both(claim, other->stack))
            dissenter = other;
        else if (dissenter && holds_for(claim, ratio) &&
                 strcmp(dissenter->stack, other->stack) == 0)
            dissenter = NULL;
    }
    return dissenter;
}

/* Reports `claim`, if a stack dissents from that `end` of it. */
static bool report_dissent(Reviewer *reviewer, const Claim *claim, const Claim *end,
                           Findings *findings) {
    Arena *arena = findings->arena;
    EACH (witness, end->witnesses) {
        const Hardware *dissenter = find_dissenter(reviewer, end, witness);
        if (!dissenter)
            continue;
        findings_add(findings, CODE_CLAIM_UNSCOPED, claim->span,
                     "\"%s%s%s\" holds on %s, but not on %s", claim_quote(arena, claim),
                     claim->range_end ? " to " : "",
                     claim->range_end ? claim_quote(arena, claim->range_end) : "",
                     stack_of(witness), dissenter->stack);
        findings_help(findings,
                      "name the software and its version in this sentence (the figure is %s)",
                      comparison_describe(arena, witness));
        return true;
    }
    return false;
}

/* A range is reported once, at its start; its upper end is the bolder claim. */
void warn_claim_unscoped(const Judgement *judgement, Claims claims, Findings *findings) {
    Reviewer reviewer = {findings->arena, judgement->study, NULL};
    EACH (claim, claims) {
        const Claim *end = (*claim)->range_end;
        if (!(*claim)->range_start && !(end && report_dissent(&reviewer, *claim, end, findings)))
            report_dissent(&reviewer, *claim, *claim, findings);
    }
}

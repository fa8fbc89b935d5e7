/* Offers each comparison to the claims that its ratio fits.
 *
 * The readings of all claims are an interval tree, and a claim leaves it once it is settled, so
 * the work is never comparisons times claims. */
#include "review/claims/claim.h"

#include "base/number.h"

#include <math.h>

/* A ratio that so many comparisons yield is given the benefit of the doubt. */
enum { MOST_OFFERS = 100, MOST_WITNESSES = 8 };

typedef struct {
    Range range;
    Claim *claim; /* NULL once settled */
    size_t offers;
    double reach; /* the highest end among the open readings of its subtree */
} Reading;

/* Sorted by their lower ends. The middle one of any stretch is the root of that stretch. */
typedef struct {
    Arena *arena;
    LIST_OF(Reading) readings;
    bool has_stacks;
    Range ratio;
    const Comparison *comparison; /* NULL when the ratio is a threshold */
} Matcher;

static bool states_threshold(const Claim *claim, Range threshold) {
    /* A bare "1.10x" is the threshold. "1.10x faster" says that it was reached. */
    if (claim->figure.comparative && !claim->sentence->speaks_of_demand)
        return false;
    Claim exact = {.figure = claim->figure};
    claim_interpret(&exact, HEDGE_NONE);
    for (size_t i = 0; i < exact.reading_count; i++)
        if (ranges_overlap(exact.readings[i], threshold))
            return true;
    return false;
}

/* Returns whether the claim needs no more. */
static bool offer(const Matcher *matcher, Reading *reading) {
    Claim *claim = reading->claim;
    const Sentence *sentence = claim->sentence;
    if (++reading->offers > MOST_OFFERS)
        return claim->holds = true;
    if (!matcher->comparison)
        return claim->holds |= states_threshold(claim, matcher->ratio);
    if (claim->holds && claim->witnesses.count == 0)
        return true;
    if (!claim_is_about(claim, matcher->comparison))
        return false;
    claim->holds = true;
    if (!matcher->has_stacks || sentence->names_kind[NAME_STACK] || sentence->home.hardware)
        return true;
    *LIST_PUSH(matcher->arena, claim->witnesses) = *matcher->comparison;
    return claim->witnesses.count >= MOST_WITNESSES;
}

/* Offers the ratio to the readings from `first` up to `end`, and returns their reach. */
static double search(const Matcher *matcher, size_t first, size_t end) {
    if (first == end)
        return -INFINITY;
    size_t middle = first + (end - first) / 2;
    Reading *root = &matcher->readings.items[middle];
    if (!ranges_overlap((Range){matcher->readings.items[first].range.low, root->reach},
                        matcher->ratio))
        return root->reach;
    if (root->claim && ranges_overlap(root->range, matcher->ratio) && offer(matcher, root))
        root->claim = NULL;
    double left = search(matcher, first, middle), right = search(matcher, middle + 1, end);
    return root->reach = fmax(fmax(left, right), root->claim ? root->range.high : -INFINITY);
}

static void offer_comparison(const Comparison *comparison, void *context) {
    Matcher *matcher = context;
    matcher->comparison = comparison;
    matcher->ratio = comparison->range;
    search(matcher, 0, matcher->readings.count);
}

static void offer_ratio(Matcher *matcher, double ratio) {
    ratio = fmax(ratio, 1 / ratio);
    matcher->ratio = (Range){ratio, ratio};
    if (ratio >= 1)
        search(matcher, 0, matcher->readings.count);
}

static void offer_threshold(Matcher *matcher, const Threshold *threshold, bool is_gain) {
    if (threshold->origin == FROM_NOWHERE)
        return;
    if (is_gain || threshold->kind == AMOUNT_FACTOR)
        offer_ratio(matcher, threshold->amount);
    if (threshold->kind == AMOUNT_PERCENT) {
        offer_ratio(matcher, 1 + threshold->amount / 100);
        offer_ratio(matcher, 1 - threshold->amount / 100);
    }
}

static void offer_thresholds(Matcher *matcher, const Study *study) {
    EACH (rule, study->rules) {
        offer_threshold(matcher, &rule->min, true);
        offer_threshold(matcher, &rule->tolerance, false);
        EACH (departure, rule->departures)
            offer_threshold(matcher, &departure->usual, rule->kind == RULE_SPEEDUP);
    }
}

static bool has_two_stacks(const Study *study) {
    const char *first = NULL;
    EACH (hardware, study->hardware) {
        first = first ? first : hardware->stack;
        if (hardware->stack && g_strcmp0(first, hardware->stack) != 0)
            return true;
    }
    return false;
}

static int compare_readings(const void *left, const void *right) {
    return COMPARE(((const Reading *)left)->range.low, ((const Reading *)right)->range.low);
}

void claims_match(Arena *arena, const Judgement *judgement, Claims claims) {
    Matcher matcher = {.arena = arena, .has_stacks = has_two_stacks(judgement->study)};
    ComparisonVisitor visitor = {.visit = offer_comparison, .context = &matcher};
    EACH (claim, claims) {
        claim_add_needs(*claim, &visitor);
        /* A search tightens the reach of whatever it visits. */
        for (size_t i = 0; i < (*claim)->reading_count; i++)
            *LIST_PUSH(arena, matcher.readings) =
                (Reading){(*claim)->readings[i], *claim, 0, INFINITY};
    }
    if (matcher.readings.count > 1)
        qsort(matcher.readings.items, matcher.readings.count, sizeof(Reading), compare_readings);
    offer_thresholds(&matcher, judgement->study);
    comparisons_visit(arena, judgement, &visitor);
}

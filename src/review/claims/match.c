/* Finds, for each claim, whether some comparison or threshold gives its figure.
 *
 * The ratios that the claims may mean are kept in an interval tree. A claim leaves the tree once it
 * is settled, so the work is never comparisons times claims. */
#include "review/private.h"

#include "base/number.h"

/* A claim that this many ratios fit is taken to hold, whatever they are about. */
enum { MOST_OFFERS = 100, MOST_WITNESSES = 8 };

typedef struct {
    Range range;
    Claim *claim; /* NULL once settled */
    size_t offers;
    double reach; /* the highest end among the open readings of its subtree */
} Meaning;

/* Sorted by their lower ends. The middle one of any stretch is the root of that stretch. */
typedef struct {
    Arena *arena;
    LIST_OF(Meaning) readings;
    bool has_stacks;
    Range ratio;
    const Comparison *comparison; /* NULL when the ratio is a threshold */
} Matcher;

/* A value without hardware, or without a workload, fits whichever the sentence names. */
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
    Cell note_cell = claim->sentence->note_cell;
    return !differ(NAMED(note_cell.hardware), NAMED(cell.hardware)) &&
           !differ(NAMED(note_cell.workload), NAMED(cell.workload)) &&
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

/* The warning claim-unscoped asks on which stacks a claim holds, if its sentence names none. */
static bool needs_witnesses(const Matcher *matcher, const Sentence *sentence) {
    return matcher->has_stacks && !sentence->names_kind[NAME_STACK] &&
           !sentence->note_cell.hardware;
}

/* Tries a ratio that fits the reading. Returns whether the claim is settled. */
static bool offer(const Matcher *matcher, Meaning *reading) {
    Claim *claim = reading->claim;
    if (++reading->offers > MOST_OFFERS) {
        claim->holds = true;
        return true;
    }
    if (!matcher->comparison) {
        claim->holds |= states_threshold(claim, matcher->ratio);
        return claim->holds;
    }
    bool settled_by_other_reading = claim->holds && claim->witnesses.count == 0;
    if (settled_by_other_reading)
        return true;
    if (!claim_is_about(claim, matcher->comparison))
        return false;
    claim->holds = true;
    if (!needs_witnesses(matcher, claim->sentence))
        return true;
    *LIST_PUSH(matcher->arena, claim->witnesses) = *matcher->comparison;
    return claim->witnesses.count >= MOST_WITNESSES;
}

/* Offers the ratio to the readings from `first` up to `end`, and returns their reach. */
static double search(const Matcher *matcher, size_t first, size_t end) {
    if (first == end)
        return -INFINITY;
    size_t middle = first + (end - first) / 2;
    Meaning *root = &matcher->readings.items[middle];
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

static void offer_thresholds(Matcher *matcher, const Rule *rule, const Thresholds *thresholds) {
    offer_threshold(matcher, &thresholds->min, true);
    offer_threshold(matcher, &thresholds->tolerance, false);
    EACH (departure, thresholds->departures)
        offer_threshold(matcher, &departure->usual, rule->type->of_gains);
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
    return COMPARE(((const Meaning *)left)->range.low, ((const Meaning *)right)->range.low);
}

void claims_match(Arena *arena, const Judgement *judgement, Claims claims) {
    Matcher matcher = {.arena = arena, .has_stacks = has_two_stacks(judgement->study)};
    ComparisonVisitor visitor = {.visit = offer_comparison, .context = &matcher};
    EACH (claim, claims) {
        claim_add_needs(*claim, &visitor);
        /* Each reach starts too high, and a search corrects those that it visits. */
        for (size_t i = 0; i < (*claim)->reading_count; i++)
            *LIST_PUSH(arena, matcher.readings) =
                (Meaning){(*claim)->readings[i], *claim, 0, INFINITY};
    }
    if (matcher.readings.count > 1)
        qsort(matcher.readings.items, matcher.readings.count, sizeof(Meaning), compare_readings);
    EACH (rule, judgement->study->rules)
        for (size_t bar = 0; bar <= judgement->study->policy->formats.count; bar++)
            if (rule->by_bar[bar])
                offer_thresholds(&matcher, rule, rule->by_bar[bar]);
    comparisons_visit(arena, judgement, &visitor);
}

/* A figure in prose that the record's own values do not give. */
#include "review/private.h"

/* Looking for the nearest ratio takes a pass over the record, so only the first few get one. */
enum { MOST_WITH_NEAREST = 5 };

typedef struct {
    const Claim *claim;
    Comparison comparison;
    double distance;
} Nearest;

static double distance_of(const Claim *claim, const Comparison *comparison) {
    double distance = INFINITY;
    for (size_t i = 0; i < claim->reading_count; i++) {
        Range reading = claim->readings[i];
        distance = fmin(distance, fabs(log(comparison->ratio /
                                           CLAMP(comparison->ratio, reading.low, reading.high))));
    }
    /* Prefer whole values of one cell, of the sort of metric that the sentence speaks of. */
    Comparative word = claim->figure.comparative;
    bool of_size = word == COMPARATIVE_SMALLER || word == COMPARATIVE_LARGER;
    bool is_plain = comparison->across == WITHIN_CELL && !comparison->better.part &&
                    !comparison->worse.part &&
                    (claim->sentence->speaks_of_error ? !comparison->metric->is_speed
                                                      : !of_size || comparison->metric->is_size);
    return is_plain ? distance : distance + 1;
}

static void keep_nearest(const Comparison *comparison, void *context) {
    Nearest *nearest = context;
    if (!claim_is_about(nearest->claim, comparison))
        return;
    double distance = distance_of(nearest->claim, comparison);
    if (distance < nearest->distance)
        *nearest = (Nearest){nearest->claim, *comparison, distance};
}

static const char *describe_nearest(Arena *arena, const Judgement *judgement, const Claim *claim) {
    Nearest nearest = {claim, .distance = INFINITY};
    ComparisonVisitor visitor = {.visit = keep_nearest, .context = &nearest};
    claim_add_needs(claim, &visitor);
    g_autoptr(Arena) scratch = arena_new();
    comparisons_visit(scratch, judgement, &visitor);
    if (!nearest.comparison.metric)
        return "";
    return arena_printf(arena, "the nearest is %s (%s); ",
                        claim_restate(arena, claim, nearest.comparison.ratio),
                        comparison_describe(arena, &nearest.comparison));
}

static const char *describe_scope(Arena *arena, const Claim *claim) {
    const bool *by = claim->narrowed;
    if ((by[NAME_DEVICE] || by[NAME_STACK] || by[NAME_WORKLOAD]) &&
        !claim->sentence->looks_elsewhere)
        return " for what this sentence names";
    return cell_phrase(arena, claim->sentence->note_cell);
}

void warn_claim_unsupported(const Judgement *judgement, Claims claims, Findings *findings) {
    Arena *arena = findings->arena;
    size_t count = 0;
    EACH (item, claims) {
        const Claim *claim = *item;
        if (claim->holds)
            continue;
        findings_add(findings, CODE_CLAIM_UNSUPPORTED, claim->span,
                     "no two comparable values give \"%s\"%s", claim_quote(arena, claim),
                     describe_scope(arena, claim));
        findings_help(findings, "%smend the figure, add its rows, or put it in a `code span`",
                      count++ < MOST_WITH_NEAREST ? describe_nearest(arena, judgement, claim) : "");
    }
}

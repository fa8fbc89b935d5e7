/* Which values a claim may be about. */
#include "review/claim.h"
#include "review/warnings.h"

/* A value that is tied to no hardware, or no workload, is within reach of them all. */
static bool reaches(const Claim *claim, NameKind kind, const Named *named) {
    if (!named || !claim->narrowed[kind] || claim->sentence->looks_elsewhere)
        return true;
    EACH (name, claim->sentence->names)
        if ((*name)->meanings[kind].count > 0 && selection_has((*name)->meanings[kind], named))
            return true;
    return false;
}

bool claim_reaches(const Claim *claim, Cell cell) {
    return reaches(claim, NAME_DEVICE, NAMED(cell.hardware)) &&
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

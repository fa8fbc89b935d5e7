/* Runs every check of a record's prose and form. */
#include "review/review.h"

#include "review/claims/claim.h"
#include "review/warnings.h"

static void review_claims(const Judgement *judgement, Findings *findings) {
    Claims claims = claims_find(findings->arena, judgement->study);
    if (claims.count == 0)
        return;
    claims_match(findings->arena, judgement, claims);
    warn_claim_unsupported(judgement, claims, findings);
    warn_claim_unscoped(judgement, claims, findings);
}

void review_study(const Judgement *judgement, Findings *findings) {
    static void (*const warnings[])(const Judgement *, Findings *) = {
        warn_timing_contract, warn_needless_override, warn_split_total, warn_recipe,
        warn_unused,          warn_of_remarks,        review_claims,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(warnings); i++)
        warnings[i](judgement, findings);
}

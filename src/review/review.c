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
        warn_timing_contract,
        warn_few_samples,
        warn_thin_margin,
        warn_wide_floor,
        warn_needless_override,
        warn_split_total,
        warn_faster_alternative,
        warn_recipe,
        warn_unused,
        warn_doubts,
        warn_implausible,
        warn_few_examples,
        drop_idle_warnings,
        review_claims,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(warnings); i++)
        warnings[i](judgement, findings);
}

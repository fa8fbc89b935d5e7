#include "review/review.h"

#include "review/warnings.h"

void review_study(const Judgement *judgement, Findings *findings) {
    static void (*const warnings[])(const Judgement *, Findings *) = {
        warn_timing_contract,    warn_few_samples, warn_thin_margin,        warn_wide_floor,
        warn_needless_override,  warn_split_total, warn_faster_alternative, warn_recipe_block,
        warn_recipe_calibration, warn_unused,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(warnings); i++)
        warnings[i](judgement, findings);
}

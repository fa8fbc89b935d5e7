/* Static activation scales come from some data, and nobody can repeat the study without it. */
#include "review/warnings.h"

static void review_recipe(const Node *recipe, Findings *findings) {
    const Node *activations = node_get(recipe, "activations");
    const Node *mode = node_get(activations, "mode");
    if (!word_is(mode, "static") || node_get(activations, "calibration"))
        return;
    findings_add(findings, LEVEL_WARNING, "recipe-calibration", mode->span,
                 "the activations are static, but the recipe has no calibration");
    findings_help(findings, "add \"calibration\": the data that the scales came from, and how");
}

void warn_recipe_calibration(const Judgement *judgement, Findings *findings) {
    review_recipe(node_get(judgement->study->root, "recipe"), findings);
    EACH (variant, judgement->study->variants)
        review_recipe(variant->recipe, findings);
}

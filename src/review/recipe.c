/* Slips in a recipe. */
#include "review/warnings.h"

#include <string.h>

/* The microscaling formats fix their block size, so another is a slip or another format. */
static void review_block(const Node *tensors, Findings *findings) {
    static const struct {
        const char *prefix;
        int block;
    } formats[] = {{"mx", 32}, {"nvfp4", 16}};
    const char *format = node_get_text(tensors, "format");
    const Node *block = node_get(tensors, "block");
    for (size_t i = 0; format && block && i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strncasecmp(format, formats[i].prefix, strlen(formats[i].prefix)) != 0 ||
            node_number(block) == formats[i].block)
            continue;
        findings_add(findings, CODE_RECIPE_BLOCK, block->span, "%s has blocks of %d, not %s",
                     text_excerpt(findings->arena, format), formats[i].block, block->text);
        findings_help(findings, "write \"block: %d\", or name the format that was really used",
                      formats[i].block);
    }
}

/* Static scales come from some data, and nobody can repeat the study without it. */
static void review_calibration(const Node *activations, Findings *findings) {
    const Node *mode = node_get(activations, "mode");
    if (!word_is(mode, "static") || node_get(activations, "calibration"))
        return;
    findings_add(findings, CODE_RECIPE_CALIBRATION, mode->span,
                 "the activations are static, but the recipe has no calibration");
    findings_help(findings, "add \"calibration\": the data that the scales came from, and how");
}

static void review_recipe(const Node *recipe, Findings *findings) {
    review_block(node_get(recipe, "weights"), findings);
    review_block(node_get(recipe, "activations"), findings);
    review_calibration(node_get(recipe, "activations"), findings);
}

void warn_recipe(const Judgement *judgement, Findings *findings) {
    review_recipe(node_get(judgement->study->root, "recipe"), findings);
    EACH (variant, judgement->study->variants)
        review_recipe(variant->recipe, findings);
}

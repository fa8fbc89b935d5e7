/* Variants: their roles, their decisions and what each is compared with. */
#include "study/load/loader.h"

static void read_variant(Loader *loader, Variant *variant) {
    static const char *const candidate_keys[] = {"against", "hardware", "workloads",
                                                 "waive",   "decision", "override"};
    const Node *node = variant->name.node;
    for (Role role = ROLE_BASELINE; role <= ROLE_REFERENCE; role++)
        if (word_is(node_get(node, "role"), role_name(role)))
            variant->role = role;
    for (Verdict verdict = VERDICT_SHIP; verdict <= VERDICT_INCONCLUSIVE; verdict++)
        if (word_is(node_get(node, "decision"), verdict_name(verdict)))
            variant->decision = verdict;
    variant->decision_span =
        variant->decision ? node_get(node, "decision")->span : variant->name.span;
    variant->recipe = node_get(node, "recipe");
    variant->override = node_get_text(node, "override");
    const Node *weights = variant->role == ROLE_CANDIDATE
                              ? variant_recipe(loader->study, variant, "weights")
                              : node_get(variant->recipe, "weights");
    variant->format = node_get_text(weights, "format");
    variant->hardware = names_select(loader, &loader->hardware, node_get(node, "hardware"));
    variant->workloads = names_select(loader, &loader->workloads, node_get(node, "workloads"));
    if (variant->role == ROLE_CANDIDATE || variant->role == ROLE_NONE)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(candidate_keys); i++)
        if (node_get(node, candidate_keys[i])) {
            findings_add(loader->findings, CODE_BAD_ROLE,
                         node_find(node, candidate_keys[i])->key->span,
                         "only a candidate can have \"%s\", and \"%s\" is a %s", candidate_keys[i],
                         variant->name.id, role_name(variant->role));
            findings_help(loader->findings, "remove the key, or set role: candidate");
        }
}

static void check_roles(Loader *loader) {
    Study *study = loader->study;
    size_t counts[ROLE_REFERENCE + 1] = {0};
    EACH (variant, study->variants) {
        counts[variant->role]++;
        if (variant->role == ROLE_FLOOR)
            *LIST_PUSH(loader->arena, study->floors) = &variant->name;
        if (variant->role == ROLE_BASELINE && study->baseline) {
            findings_add(loader->findings, CODE_BAD_ROLE,
                         node_get(variant->name.node, "role")->span,
                         "\"%s\" is a second baseline, after \"%s\"", variant->name.id,
                         study->baseline->name.id);
            findings_help(loader->findings, "keep one baseline; the other can be a floor or a "
                                            "reference, which a candidate may name in \"against\"");
        } else if (variant->role == ROLE_BASELINE) {
            study->baseline = variant;
        }
    }
    if (study->variants.count == 0 || counts[ROLE_NONE] > 0 || counts[ROLE_BASELINE] > 1)
        return;
    for (Role role = ROLE_BASELINE; role <= ROLE_CANDIDATE; role++)
        if (counts[role] == 0) {
            findings_add(loader->findings, CODE_BAD_ROLE,
                         node_find(study->root, "variants")->key->span, "no variant is a %s",
                         role_name(role));
            findings_help(loader->findings, "a study has one baseline and at least one candidate");
        }
}

static bool names_its_against(const Variant *variant) {
    return variant && variant->role == ROLE_CANDIDATE && node_get(variant->name.node, "against");
}

static void refuse_cycles(Loader *loader) {
    Study *study = loader->study;
    const Variant **reached_from = ARENA_NEW(loader->arena, const Variant *, study->variants.count);
    EACH (start, study->variants) {
        const Variant *at = start;
        for (; names_its_against(at) && !reached_from[at->name.index]; at = at->against)
            reached_from[at->name.index] = start;
        if (!at || reached_from[at->name.index] != start)
            continue;
        findings_add(loader->findings, CODE_BAD_ROLE, node_get(at->name.node, "against")->span,
                     "\"%s\" is compared with itself%s", at->name.id,
                     at->against == at ? "" : ", through a cycle of \"against\"");
        findings_help(loader->findings, "remove \"against\" to compare it with the baseline");
    }
}

static void read_chosen(Loader *loader) {
    const Node *list = node_get(loader->study->root, "chosen");
    loader->study->has_chosen = list != NULL;
    NODE_EACH_ITEM (item, list) {
        Variant *variant = (Variant *)names_resolve(loader, &loader->variants, item);
        if (variant && variant->role == ROLE_CANDIDATE) {
            variant->chosen = &item->span;
        } else if (variant && variant->role != ROLE_NONE) {
            findings_add(loader->findings, CODE_BAD_ROLE, item->span,
                         "only a candidate can be chosen, and \"%s\" is a %s", variant->name.id,
                         role_name(variant->role));
            findings_help(loader->findings, "write chosen: [] to choose none");
        }
    }
}

void load_variants(Loader *loader) {
    Study *study = loader->study;
    const Node *declared = node_get(study->root, "variants");
    loader->variants = (Names){.kind = "variant", .incomplete = node_pair_count(declared) == 0};
    study->variants.items = ARENA_NEW(loader->arena, Variant, node_pair_count(declared));
    NODE_EACH_PAIR (pair, declared) {
        Variant *variant = &study->variants.items[study->variants.count++];
        names_add(loader, &loader->variants, &variant->name, pair);
        read_variant(loader, variant);
    }
    names_separate_labels(loader, &loader->variants);
    check_roles(loader);
    EACH (variant, study->variants)
        variant->against =
            names_its_against(variant)
                ? (const Variant *)names_resolve(loader, &loader->variants,
                                                 node_get(variant->name.node, "against"))
                : study->baseline;
    refuse_cycles(loader);
    read_chosen(loader);
}

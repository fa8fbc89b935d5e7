#include "support_study.h"

#include "review/private.h"
#include "study/load/load.h"

#include <math.h>

static const char *either(const char *given, const char *otherwise) {
    return given ? given : otherwise;
}

const Judgement *judge_example(const Example *example, Findings *findings) {
    static Arena *lasting;
    static const Schema *study_schema, *policy_schema;
    if (!lasting) {
        lasting = arena_new();
        study_schema = schema_built_in(lasting, "schemas/study.schema.json");
        policy_schema = schema_built_in(lasting, "schemas/policy.schema.json");
    }
    Arena *arena = findings->arena;
    const char *text = arena_printf(
        arena,
        "format: 1\nfamily: example\ntitle: Example\nrecipe: {}\nhardware: {%s}\nworkloads: {%s}\n"
        "variants: {%s}\n"
        "speed: {metrics: {t: {unit: ms, better: lower}, rate: {better: higher}}, rows: [%s]}\n"
        "quality: {metrics: {q: {better: higher, ideal: 1}, err: {better: lower, ideal: 0},\n"
        "  db: {better: higher}, digest: {better: same}}, rows: [%s]}\nrules: [%s]\nwaive: {%s}\n",
        either(example->hardware, "g0: {device: G0}"), either(example->workloads, ""),
        either(example->variants,
               "base: {role: baseline}, new: {role: candidate}, ok: {role: floor}"),
        either(example->speed, ""), either(example->quality, ""), either(example->rules, ""),
        either(example->waive, "speedup: a, quality: b, determinism: c"));
    const Policy *policy = &default_policy;
    if (example->policy)
        policy =
            policy_load(test_source(arena, arena_printf(arena, "{format: 1, %s}", example->policy)),
                        policy_schema, findings);
    assert_non_null(policy);
    const Study *study = study_load(test_source(arena, text), study_schema, rule_types, policy,
                                    &(StudyFiles){0}, findings);
    const Judgement *judgement =
        findings_worst(findings) == LEVEL_INVALID ? NULL : review_judge(study, findings);
    if (judgement)
        warn_of_remarks(judgement, findings);
    findings_sort(findings);
    return judgement;
}

const char *describe_cells(Arena *arena, const Judgement *judgement) {
    const CandidateResult *candidate = judgement->candidates.items;
    Words cells = {.arena = arena};
    EACH (cell, candidate->rules.items[candidate->rules.count - 1].cells) {
        GString *text = arena_string(arena);
        g_string_append(text, cell->reason <= REASON_BEYOND_BOUND ? result_name(cell->result)
                                                                  : reason_name(cell->reason));
        if (!isnan(cell->value))
            g_string_append_printf(text, " %.6g", cell->value);
        if (cell->low < cell->high)
            g_string_append_printf(text, " [%.6g %.6g]", cell->low, cell->high);
        if (!isnan(cell->value) && !isnan(cell->bound))
            g_string_append_printf(text, " vs %.6g", cell->bound);
        words_add(&cells, text->str);
    }
    return words_join(&cells, "; ", "; ");
}

const char *describe_codes(const Findings *findings) {
    Words codes = {.arena = findings->arena};
    EACH (finding, *findings)
        if (finding->code != CODE_WAIVED)
            words_add(&codes, code_name(finding->code));
    return words_join(&codes, " ", " ");
}

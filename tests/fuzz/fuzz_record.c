/* A record from its bytes to every report of it. */
#include "document/json/json.h"
#include "markdown/lint.h"
#include "report/check/findings.h"
#include "report/check/verdict.h"
#include "report/plot/plot.h"
#include "report/section/section.h"
#include "review/review.h"
#include "study/load/load.h"
#include "study/policy.h"

static const Node *no_rows(void *context, Study *study, const Node *reference, const Words *keys) {
    (void)context, (void)study, (void)reference, (void)keys;
    return NULL;
}

static bool two_values(void *arena, Study *study, const Node *reference, const Metric *metric,
                       FileValues *values) {
    (void)study, (void)metric;
    *values = (FileValues){arena_copy(arena, (double[]){0.5, 0.25}, 2 * sizeof(double)),
                           1 + reference->count % 2, .is_single = reference->count == 2};
    return true;
}

static void report(const Study *study, Findings *findings, GString *out) {
    Arena *arena = findings->arena;
    const Judgement *judgement = gate_judge(study, findings);
    review_study(judgement, findings);
    report_verdict_text(out, "fuzz", judgement, false);
    report_verdict_markdown(out, "fuzz", judgement);
    report_verdict_json(out, arena, "fuzz", judgement);
    report_plot(out, judgement, &plot_style);
    for (Layout layout = LAYOUT_1; layout <= LAYOUT_2; layout++) {
        GString *section = arena_string(arena);
        Findings faults = {.arena = arena};
        if (report_section(section, judgement, layout, NULL, NULL, &faults))
            lint_markdown(
                outline_read(arena, source_new(arena, "section", section->str, section->len)),
                &faults);
        if (faults.count)
            g_error("line %u: %s\n%s", faults.items->span.line, faults.items->message,
                    section->str);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Arena *lasting;
    static const Schema *record_schema, *policy_schema;
    if (!lasting) {
        lasting = arena_new();
        record_schema = schema_built_in(lasting, "schemas/study.schema.json");
        policy_schema = schema_built_in(lasting, "schemas/policy.schema.json");
    }
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    GString *out = arena_string(arena);
    const Source *source =
        source_new(arena, "fuzz", arena_strndup(arena, (const char *)data, size), size);
    const Study *study = study_load(source, record_schema, rule_types, &default_policy,
                                    &(StudyFiles){no_rows, two_values, arena}, &findings);
    if (findings_worst(&findings) != LEVEL_INVALID)
        report(study, &findings, out);
    else if (size < 512)
        policy_load(source, policy_schema, &findings);
    findings_sort(&findings);
    report_findings_text(out, &findings, false);
    report_findings_github(out, &findings);
    if (!g_utf8_validate_len(out->str, out->len, NULL))
        g_error("the output is not UTF-8");
    return 0;
}

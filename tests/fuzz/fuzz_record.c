/* A record from its bytes to every report of it. */
#include "document/json/json.h"
#include "document/yaml/edit.h"
#include "document/yaml/yaml.h"
#include "markdown/markdown.h"
#include "report/check/findings.h"
#include "report/check/verdict.h"
#include "report/plot/plot.h"
#include "report/section/section.h"
#include "review/review.h"
#include "study/load/load.h"

static const Node *no_rows(void *context, Study *study, const Node *reference, const Words *keys) {
    (void)context, (void)study, (void)reference, (void)keys;
    return NULL;
}

/* What the "file" holds follows from the length of its name. */
static bool two_values(void *arena, Study *study, const Node *reference, const Metric *metric,
                       FileValues *values) {
    static const char *const ids[] = {"a", "b", "c"};
    (void)study;
    size_t kind = node_get(reference, "file")->count % 8;
    double scores[] = {kind < 6 ? 0.5 : 1, kind < 6 ? 0.25 : (double)(kind - 6)};
    *values = (FileValues){arena_copy(arena, scores, sizeof scores),
                           kind ? 2 : 1,
                           kind == 0,
                           .are_examples = kind >= 4,
                           .full_score = 1,
                           .ids = kind >= 5 ? ids + (kind == 5) : NULL,
                           .text = metric->better == BETTER_SAME ? ids[kind % 3] : NULL,
                           .set_aside = kind == 3 ? "it is in doubt" : NULL,
                           .origin = node_get_text(reference, "file")};
    return true;
}

static void lint_section(const Judgement *judgement, Arena *arena) {
    GString *section = arena_string(arena);
    Findings faults = {.arena = arena};
    if (report_section(section, judgement, NULL, NULL, &faults))
        markdown_lint(source_new(arena, "section", section->str, section->len), &faults);
    if (faults.count)
        g_error("line %u: %s\n%s", faults.items->span.line, faults.items->message, section->str);
}

static void report(const Study *study, Findings *findings, GString *out) {
    Arena *arena = findings->arena;
    const Judgement *judgement = review_judge(study, findings);
    review_study(judgement, findings);
    report_verdict_text(out, "fuzz", judgement, false);
    report_verdict_markdown(out, "fuzz", judgement);
    report_verdict_json(&(JsonWriter){.out = out}, "fuzz", judgement);
    report_plot(out, judgement);
    lint_section(judgement, arena);
}

/* As `stale --accept` does. */
static void edit(const Source *source, Arena *arena) {
    static const char reason[] = "Only a \"comment\": #1 changed";
    Findings findings = {.arena = arena};
    const Source *edited = yaml_set_text(source, "source", "accepted", reason, &findings);
    const Node *root = edited ? yaml_read(edited, &findings) : NULL;
    if (edited ? g_strcmp0(node_get_text(node_get(root, "source"), "accepted"), reason) != 0
               : findings.count == 0)
        g_error("the edit was lost");
}

static const char RICH_POLICY[] =
    "{format: 1, thresholds: {tolerance: 3%}, metrics: {'*_drop': {limit: 1}, KL: {limit: 0.5},\n"
    " size: {limit: 4000 MiB}, 'acc*': {proof: interval}}, coverage: {quality: one, determinism: "
    "every},\n"
    " formats: {nvfp4: {against: 'fp8*', thresholds: {min: 0.8x, tolerance: 2x, from: baseline}}}}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Arena *lasting;
    static const Schema *record_schema, *policy_schema;
    static const Policy *rich_policy;
    if (!lasting) {
        lasting = arena_new();
        record_schema = schema_built_in(lasting, "schemas/study.schema.json");
        policy_schema = schema_built_in(lasting, "schemas/policy.schema.json");
        rich_policy = policy_load(source_new(lasting, "policy", RICH_POLICY, strlen(RICH_POLICY)),
                                  policy_schema, &(Findings){.arena = lasting});
    }
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    GString *out = arena_string(arena);
    const Source *source =
        source_new(arena, "fuzz", arena_strndup(arena, (const char *)data, size), size);
    const Study *study =
        study_load(source, record_schema, rule_types, size % 2 ? rich_policy : &default_policy,
                   &(StudyFiles){no_rows, two_values, arena}, &findings);
    if (findings_worst(&findings) != LEVEL_INVALID) {
        report(study, &findings, out);
        edit(source, arena);
    } else if (size < 2048) {
        policy_load(source, policy_schema, &findings);
    }
    findings_sort(&findings);
    report_findings_text(out, &findings, false);
    report_findings_github(out, &findings);
    if (!g_utf8_validate_len(out->str, out->len, NULL))
        g_error("the output is not UTF-8");
    return 0;
}

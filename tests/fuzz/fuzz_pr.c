/* An input is read as an event, as a description to check and to update, and as a title or text to
 * quote. */
#include "pr/private.h"
#include "project/record.h"

#include <string.h>

/* Fuzzers run from the project's root. */
static const Judgement *small_study(void) {
    static Findings findings;
    static const Judgement *judgement;
    if (!judgement) {
        findings.arena = arena_new();
        Workspace *workspace = workspace_new(".", NULL, &findings);
        const Study *study = record_load(findings.arena, workspace, "tests/data/small.yaml")->study;
        g_assert(study);
        judgement = gate_judge(findings.arena, study);
    }
    return judgement;
}

static void try_description(Findings *findings, const Source *body) {
    Arena *arena = findings->arena;
    PrStudy study = {small_study(), findings, .path = "small.yaml"};
    PrRequest request = {
        {&study, 1}, .template = pr_template_load(&default_policy, findings), .force = true};
    pr_check_description(&(PullRequest){.body = body}, request.template, request.studies, findings);
    pr_check_title(body->text, request.studies, (PrStudies){0}, findings);
    const Source *once = pr_update(&request, body, findings);
    const Source *twice = once ? pr_update(&request, once, findings) : NULL;
    if (once && (!twice || strcmp(once->text, twice->text) != 0))
        g_error("a second update changed the description:\n%s", once->text);
    references_quote(arena, body->text, references_meant(arena, study.judgement->study));
    pr_warn_of_closing(request.studies, body->text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    char *text = memcpy(arena_alloc(arena, size + 1, 1), bytes, size);
    const Source *source = source_new(arena, "input", text, size);
    PullRequest pull_request;
    if (pr_read_event(&pull_request, source, &findings))
        try_description(&findings, pull_request.body);
    if (findings_require_utf8(&findings, source))
        try_description(&findings, source);
    return 0;
}

/* An input is read as an event, as a description to check and to update, and as text to quote. */
#include "pr/description.h"
#include "pr/event.h"
#include "pr/references.h"
#include "pr/regions.h"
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
        judgement = gate_judge(study, &findings);
    }
    return judgement;
}

static const Outline *outline_of(Arena *arena, const char *text) {
    return outline_read(arena, source_new(arena, "updated", text, strlen(text)));
}

static void try_description(Findings *findings, const Source *body) {
    Arena *arena = findings->arena;
    Words errors = {.arena = arena}, hints = errors;
    const Outline *outline = outline_read(arena, body);
    pr_validate(&errors, &hints, pr_template_load(&default_policy, findings), outline, false);
    PrStudy study = {.judgement = small_study(), .findings = findings};
    pr_check_regions(&errors, outline, &study, "small.yaml");
    const char *once = pr_update_regions(outline, (PrStudies){&study, 1}, findings);
    if (once && g_strcmp0(once, pr_update_regions(outline_of(arena, once), (PrStudies){&study, 1},
                                                  findings)) != 0)
        g_error("a second update changed the description:\n%s", once);
    references_quote(arena, body->text, references_meant(arena, study.judgement->study));
    references_warn_of_closing(study.judgement->study, body->text, findings);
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

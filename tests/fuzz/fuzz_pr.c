/* An input is read both as an event and as a description. */
#include "pr/description.h"
#include "pr/event.h"
#include "pr/results.h"

#include <string.h>

static const char EXPECTED[] = "<!-- studygate:begin a -->\n\nx\n\n<!-- studygate:end a -->\n";

static void validate(Findings *findings, const Source *body) {
    Words errors = {.arena = findings->arena};
    const Outline *outline = outline_read(findings->arena, body);
    pr_validate(&errors, pr_template_load(&default_policy, findings), outline, false);
    pr_check_results(&errors, outline, EXPECTED, "study.yaml");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    char *text = memcpy(arena_alloc(arena, size + 1, 1), bytes, size);
    const Source *source = source_new(arena, "input", text, size);
    PullRequest pull_request;
    if (pr_read_event(&pull_request, source, &findings))
        validate(&findings, pull_request.body);
    if (findings_require_utf8(&findings, source))
        validate(&findings, source);
    return 0;
}

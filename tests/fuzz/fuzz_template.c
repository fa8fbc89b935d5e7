/* A user's template over a small view, with the built-in partials. */
#include "document/json/json.h"
#include "report/check/findings.h"
#include "report/section/section.h"

static const char view[] =
    "{\"title\": \"a|b\", \"plot\": null, \"n\": 1.5, \"has_results\": true,"
    " \"lead\": [{\"text\": \"t\", \"reasons\": [\"r\"], \"has_reasons\": true}],"
    " \"m\": {\"list\": [[], {}]}}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    GString *out = arena_string(arena);
    const Source *template =
        source_new(arena, "fuzz", arena_strndup(arena, (const char *)data, size), size);
    const Node *data_view =
        json_read(source_new(arena, "view", view, sizeof view - 1), 0, &findings);
    if (section_render(out, template, data_view, &findings) == (findings.count > 0))
        g_error("a failure must come with a finding, and a success without");
    report_findings_text(out, &findings, false);
    return 0;
}

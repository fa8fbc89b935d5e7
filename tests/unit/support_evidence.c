#include "support_evidence.h"

#include "base/limits.h"
#include "base/number.h"
#include "document/json/json.h"
#include "study/unit.h"
#include "support.h"

#include <string.h>

Outcome test_read_evidence(Arena *arena, const Source *source, const char *selector,
                           const char *unit) {
    Outcome outcome = {.findings = {.arena = arena}};
    size_t samples_left = LIMIT_EVIDENCE_SAMPLES;
    const Node *map = json_read(test_source(arena, selector), JSON_STRICT, &outcome.findings);
    assert_non_null(map);
    const Selector *compiled = selector_new(map, (Target){unit, unit_convert}, &outcome.findings);
    bool read = compiled && evidence_read(&outcome.samples, evidence_new(arena, source), compiled,
                                          &samples_left, &outcome.findings);
    assert_int_equal(read, outcome.findings.count == 0);
    return outcome;
}

const char *test_describe_outcome(Arena *arena, Outcome outcome) {
    GString *text = arena_string(arena);
    EACH (finding, outcome.findings)
        g_string_append_printf(text, "%s: %s (%s)", finding->code, finding->message,
                               finding->help ? finding->help : "");
    for (size_t i = 0; i < outcome.samples.count; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "",
                               number_exact(outcome.samples.values[i]).text);
    bool is_list = outcome.samples.count > 0 && !outcome.samples.is_single;
    return is_list ? arena_printf(arena, "[%s]", text->str) : text->str;
}

void assert_contains(const char *actual, const char *expected) {
    if (!strstr(actual, expected))
        fail_msg("\"%s\" lacks \"%s\"", actual, expected);
}

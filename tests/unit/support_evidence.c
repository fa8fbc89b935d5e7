#include "support_evidence.h"

#include "base/limits.h"
#include "base/number.h"
#include "document/json/json.h"
#include "support.h"

#include <string.h>

Outcome test_read_files(Arena *arena, const Source *const *sources, size_t count,
                        const char *selector, const Metric *metric) {
    Outcome outcome = {.findings = {.arena = arena}};
    size_t samples_left = LIMIT_EVIDENCE_SAMPLES;
    const Node *map = json_read(test_source(arena, selector), JSON_STRICT, &outcome.findings);
    assert_non_null(map);
    Evidence **files = ARENA_NEW(arena, Evidence *, count);
    for (size_t i = 0; i < count; i++)
        files[i] = evidence_new(arena, sources[i]);
    const Selector *compiled = selector_new(map, metric, &outcome.findings);
    bool read = compiled && evidence_read_files(&outcome.samples, files, count, compiled,
                                                &samples_left, &outcome.findings);
    assert_int_equal(read, findings_worst(&outcome.findings) != LEVEL_INVALID);
    return outcome;
}

Outcome test_read_evidence(Arena *arena, const Source *source, const char *selector,
                           const char *unit) {
    return test_read_files(arena, &source, 1, selector, &(Metric){.unit = unit});
}

const char *test_describe_outcome(Arena *arena, Outcome outcome) {
    GString *text = arena_string(arena);
    EACH (finding, outcome.findings)
        g_string_append_printf(text, "%s: %s (%s)", code_name(finding->code), finding->message,
                               finding->help ? finding->help : "");
    const FileValues *read = &outcome.samples;
    EACH (doubt, read->doubts)
        g_string_append_printf(text, "%s: %s (%s)", code_name(doubt->code), doubt->detail,
                               doubt->help);
    g_string_append(text, read->text ? read->text : "");
    for (size_t i = 0; i < read->count; i++)
        g_string_append_printf(text, "%s%s%s%s", i ? " " : "", read->ids ? read->ids[i] : "",
                               read->ids ? "=" : "", number_exact(read->values[i]).text);
    bool is_list = outcome.samples.count > 0 && !outcome.samples.is_single;
    return is_list ? arena_printf(arena, "[%s]", text->str) : text->str;
}

void assert_contains(const char *actual, const char *expected) {
    if (!strstr(actual, expected))
        fail_msg("\"%s\" lacks \"%s\"", actual, expected);
}

static char *with_quotes(Arena *arena, const char *text) {
    return g_strdelimit(arena_strdup(arena, text), "'", '"');
}

Outcome test_read_text(Arena *arena, const Metric *metric, const char *text, const char *selector) {
    LIST_OF(const Source *) sources = {0};
    for (char *rest = with_quotes(arena, text); rest;) {
        char *file = strsep(&rest, "\f");
        const char *name = *file == '@' ? strsep(&file, "\n") + 1 : "test";
        *LIST_PUSH(arena, sources) = source_new(arena, name, file, strlen(file));
    }
    return test_read_files(arena, sources.items, sources.count,
                           with_quotes(arena, arena_printf(arena, "{%s}", selector)), metric);
}

void assert_evidence(const Metric *metric, const char *text, const char *selector,
                     const char *expected) {
    g_autoptr(Arena) arena = arena_new();
    const char *actual =
        test_describe_outcome(arena, test_read_text(arena, metric, text, selector));
    if (strchr(expected, ':'))
        assert_contains(actual, with_quotes(arena, expected));
    else
        assert_string_equal(actual, expected);
    assert_null(strstr(actual, "SECRET"));
}

#include "support.h"

#include "base/limits.h"
#include "document/json/json.h"
#include "project/project.h"
#include "report/mustache/mustache.h"

#include <stdio.h>

static const Template *parsed(const char *text, Findings *findings) {
    return text ? mustache_parse(test_source(findings->arena, text), findings) : NULL;
}

static void escape_html(GString *out, const char *text) {
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_string_append(out, escaped);
}

static const Template *partial_from_map(Arena *arena, const char *name, const void *map) {
    return parsed(node_get_text(map, name), &(Findings){.arena = arena});
}

static void passes_the_core_of_the_specification(void **state) {
    (void)state;
    const char *files[] = {"comments", "delimiters", "interpolation",
                           "inverted", "partials",   "sections"};
    g_autoptr(Arena) arena = arena_new();
    const char *folder = test_shared_path(arena, "suites/mustache");
    if (!folder)
        return;
    int cases = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        Findings findings = {.arena = arena};
        const Source *source = file_read(arena_printf(arena, "%s/%s.json", folder, files[i]),
                                         MEBIBYTE, "a suite", &findings);
        const Node *tests = node_get(json_read(source, 0, &findings), "tests");
        NODE_EACH_ITEM (test, tests) {
            GString *out = arena_string(arena);
            MustacheOptions options = {escape_html, partial_from_map, node_get(test, "partials"),
                                       false, NULL};
            assert_true(mustache_render(out, parsed(node_get_text(test, "template"), &findings),
                                        node_get(test, "data"), &options, &findings));
            assert_string_equal(out->str, node_get_text(test, "expected"));
            cases++;
        }
    }
    printf("note: %d cases pass\n", cases);
    assert_int_equal(cases, 136);
}

/* The text, or "line:column message". */
static const char *render_strictly(Arena *arena, const char *template) {
    Findings findings = {.arena = arena};
    const Node *view = json_read(
        test_source(
            arena, "{\"a\": \"<\", \"none\": null, \"n\": 1.5, \"l\": [1, 2], \"m\": {\"b\": true},"
                   "\"loop\": \"{{> loop}}\", \"p\": \"{{n}}\\nx\\n\"}"),
        0, &findings);
    GString *out = arena_string(arena);
    if (mustache_render(out, parsed(template, &findings), view,
                        &(MustacheOptions){escape_html, partial_from_map, view, true, NULL},
                        &findings))
        return out->str;
    return arena_printf(arena, "%u:%u %s", findings.items->span.line, findings.items->span.column,
                        findings.items->message);
}

static void renders_or_says_where_it_cannot(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"\xEF\xBB\xBF{{a}}{{{a}}}{{&a}}{{none}}{{m.b}}{{#l}}{{.}}{{/l}}{{^none}}!{{/none}}",
         "&lt;<<true12!"},
        {"{{! note }}\r\n {{> p}}\n{{=| |=}}|n|", " 1.5\n x\n1.5"},
        {"\n {{b}}", "2:2 unknown variable \"b\""},
        {"{{m.c}}", "1:1 unknown variable \"m.c\""},
        {"{{> q}}", "1:1 unknown partial \"q\""},
        {"a {{a", "1:3 this tag is never closed"},
        {"{{#l}}", "1:1 this section is never closed"},
        {"{{#l}}{{/m}}", "1:7 this tag does not close the innermost open section"},
        {"{{=|=}}", "1:1 this tag needs two delimiters"},
        {"{{> loop}}",
         "0:0 the template is past the limit of 10,000,000 steps, 256 levels or 64 MiB of text"},
    };
    g_autoptr(Arena) arena = arena_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(render_strictly(arena, cases[i][0]), cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_the_core_of_the_specification),
        cmocka_unit_test(renders_or_says_where_it_cannot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

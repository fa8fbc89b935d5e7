/* The validator against the JSON Schema Test Suite, for the groups whose keywords it supports. */
#include "support.h"

#include "base/limits.h"
#include "document/json/json.h"
#include "document/schema/schema.h"
#include "project/project.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    int groups, refused, cases, wrong;
} Tally;

static void run_group(const char *file, const Node *group, Tally *tally, Arena *arena) {
    Findings findings = {.arena = arena};
    const Schema *schema = schema_compile(node_find(group, "schema")->value, &findings);
    tally->groups += schema != NULL;
    tally->refused += schema == NULL;
    NODE_EACH_ITEM (test, schema ? node_get(group, "tests") : NULL) {
        const Node *data = node_find(test, "data")->value;
        bool valid = node_is_true(node_get(test, "valid"));
        size_t before = findings.count;
        tally->cases++;
        if (schema_validate(schema, data, NULL) == valid &&
            schema_validate(schema, data, &findings) == valid &&
            (findings.count == before) == valid)
            continue;
        tally->wrong++;
        printf("%s: %s: %s\n", file, node_get_text(group, "description"),
               node_get_text(test, "description"));
    }
}

static void passes_the_supported_groups(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    const char *folder = test_shared_path(arena, "suites/json-schema");
    if (!folder)
        return;
    Tally tally = {0};
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; (name = g_dir_read_name(files));) {
        if (!g_str_has_suffix(name, ".json"))
            continue;
        Findings findings = {.arena = arena};
        const Source *source =
            file_read(arena_concat(arena, folder, "/", name, NULL), MEBIBYTE, "a suite", &findings);
        const Node *groups = json_read(source, JSON_PYTHON, &findings);
        assert_non_null(groups);
        NODE_EACH_ITEM (group, groups)
            run_group(name, group, &tally, arena);
    }
    printf("note: %d groups (%d cases) are supported, and %d refused\n", tally.groups, tally.cases,
           tally.refused);
    assert_int_equal(tally.wrong, 0);
    assert_true(tally.groups >= 130);
}

static void refuses_a_keyword_that_it_does_not_know(void **state) {
    (void)state;
    const char *schemas[] = {"{\"oneOf\": []}", "{\"items\": {\"multipleOf\": 2}}",
                             "{\"$ref\": \"other.json\"}", "{\"type\": \"text\"}",
                             "{\"pattern\": \"(\"}"};
    for (size_t i = 0; i < G_N_ELEMENTS(schemas); i++) {
        g_autoptr(Arena) arena = arena_new();
        Findings findings = {.arena = arena};
        assert_null(
            schema_compile(json_read(test_source(arena, schemas[i]), 0, &findings), &findings));
        assert_int_equal(findings.count, 1);
    }
}

static void patterns_with_a_shortcut_agree_with_gregex(void **state) {
    (void)state;
    static const char *const patterns[] = {"^[A-Za-z0-9][A-Za-z0-9_.+-]*$",
                                           "^[a-c-e][-x]*$",
                                           "^[a][b]*c$",
                                           "^[a][^b]*$",
                                           "^[a]",
                                           "^[a][b]+$",
                                           "^x-"};
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        Node *json = node_new(arena, NODE_MAP);
        node_put_text(arena, json, "pattern", patterns[i]);
        const Schema *schema = schema_compile(json, &findings);
        g_autoptr(GRegex) regex = g_regex_new(patterns[i], G_REGEX_DOLLAR_ENDONLY, 0, NULL);
        for (int pair = 0; pair < 128 * 128; pair++) {
            const char text[] = {(char)(pair / 128), (char)(pair % 128), '\0'};
            Node node = {.kind = NODE_STRING, .text = text, .count = (uint32_t)strlen(text)};
            assert_int_equal(schema_validate(schema, &node, NULL),
                             g_regex_match(regex, text, 0, NULL));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_the_supported_groups),
        cmocka_unit_test(patterns_with_a_shortcut_agree_with_gregex),
        cmocka_unit_test(refuses_a_keyword_that_it_does_not_know),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "document/json/json.h"
#include "document/yaml/yaml.h"
#include "support.h"

/* `expected` is a string, the "key=number " of each pair, or "line:column code". */
static void assert_reads(const char *text, unsigned options, const char *expected) {
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    GString *out = arena_string(arena);
    const Node *root = json_read(test_source(arena, text), options, &findings);
    if (root)
        g_string_append(out, root->kind == NODE_STRING ? root->text : "");
    NODE_EACH_PAIR (pair, root)
        g_string_append_printf(out, "%s=%g ", pair->key->text, node_number(pair->value));
    EACH (finding, findings)
        g_string_append_printf(out, "%u:%u %s", finding->span.line, finding->span.column,
                               code_name(finding->code));
    assert_string_equal(out->str, expected);
}

static void escapes_never_cut_a_string_short(void **state) {
    (void)state;
    assert_reads("\"\\\"[NaN\\\\\\u00e9\\ud83d\\ude00\"", JSON_PYTHON, "\"[NaN\\\u00E9\U0001F600");
    assert_reads("\"a\\u0000b\\ud83d\"", JSON_PYTHON, "a\uFFFDb\uFFFD");
    assert_reads("\"a\\u0000b\"", JSON_STRICT, "1:3 syntax");
    assert_reads("[\n\"a\\uZZZZb\"]", JSON_PYTHON, "2:3 syntax");
}

static void python_s_words_need_their_option(void **state) {
    (void)state;
    assert_reads("{\"a\": NaN, \"b\": -Infinity}", JSON_PYTHON, "a=nan b=-inf ");
    assert_reads("{\"a\": NaN}", JSON_STRICT, "1:7 syntax");
}

static void a_repeated_key_is_refused_or_keeps_its_first_place(void **state) {
    (void)state;
    const char *text = "{\"a\": 1, \"b\": {\"a\": 2}, \"a\": 3}";
    assert_reads(text, JSON_STRICT, "0:0 duplicate-key");
    assert_reads(text, JSON_LAST_KEY_WINS, "a=3 b=nan ");
}

static void an_unwanted_member_is_skipped_and_places_stay_true(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    JsonLog log = {.unwanted = (const char *[]){"doc", NULL}};
    const char *text = "{\"doc\": {\"a\": [1, \"}\"]}, \"docs\": [2]}\n{\"doc\": [],\x16\"b\": 3}";
    const Node *lines = json_read_all(test_source(arena, text), JSON_STRICT, &log, &findings);
    assert_int_equal(node_get(lines->items[0], "doc")->kind, NODE_NUMBER);
    assert_int_equal(node_item_count(node_get(lines->items[0], "docs")), 1);
    assert_int_equal(node_get(lines->items[1], "b")->span.line, 2);
    assert_int_equal(node_get(lines->items[1], "b")->span.column, 18);
    assert_null(json_read_all(test_source(arena, "{\"doc\": [1,\n{\"a\" 1}]}"), JSON_STRICT, &log,
                              &findings));
}

static void bulk_is_not_built_and_places_stay_true(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    GString *text = g_string_append(arena_string(arena), "{\"run\": {\"events\": [");
    for (int i = 0; i < 210000; i++)
        g_string_append(text, "{\"a\":1,\"b\":2},");
    size_t cut = text->len;
    g_string_append(text, "{}],\n\"t\": 8}}");
    JsonLog log = {.never_bulk = (const char *[]){"errors", NULL}};
    const Node *root = json_read_all(test_source(arena, text->str), 0, &log, &findings)->items[0];
    assert_true(node_find(node_get(root, "run"), "events")->value->faulty);
    assert_int_equal(node_get(node_get(root, "run"), "t")->span.line, 2);
    assert_int_equal(node_get(node_get(root, "run"), "t")->span.column, 6);
    assert_false(json_leads_to_bulk(root, (char *[]){"*", "t", NULL}));
    assert_true(json_leads_to_bulk(root, (char *[]){"*", "events", "0", "a", NULL}));
    assert_true(json_leads_to_bulk(root, (char *[]){"run", NULL}));

    log.never_bulk = (const char *[]){"run", "events", NULL};
    root = json_read_all(test_source(arena, text->str), 0, &log, &findings)->items[0];
    assert_int_equal(node_item_count(node_get(node_get(root, "run"), "events")), 210001);

    log.never_bulk += 2;
    assert_null(
        json_read_all(test_source(arena, g_string_truncate(text, cut)->str), 0, &log, &findings));
    assert_string_equal(findings.items[0].message, "the JSON ends too early");
}

static void output_is_sent_as_it_is_made(void **state) {
    (void)state;
    g_autofree char *sent = NULL;
    size_t size = 0;
    g_autoptr(GString) out = g_string_new(NULL);
    JsonWriter json = {.out = out, .stream = open_memstream(&sent, &size)};
    json_begin(&json, NULL, '[');
    for (int i = 0; i < 10000; i++) {
        json_begin(&json, NULL, '{');
        json_put_text(&json, "a\"", "##[\n\x1B\xC2\x9B\xFF\\");
        json_put_number(&json, "b", i ? 0.1 + 0.2 : 1 / (double)i);
        json_end(&json, '}');
        assert_true(out->len < 70000);
    }
    json_end(&json, ']');
    fclose(json.stream);
    assert_true(g_str_has_prefix(
        sent, "[{\"a\\\"\":\"##\\u005b\\n\\u001b\\u009b\uFFFD\\\\\",\"b\":null},{"));
    assert_true(g_str_has_suffix(sent, ",\"b\":0.30000000000000004}]"));
}

static void nesting_stops_at_64(void **state) {
    (void)state;
    g_autofree char *open = g_strnfill(64, '['), *close = g_strnfill(64, ']');
    g_autofree char *deepest = g_strconcat(open, close, NULL);
    g_autofree char *deeper = g_strconcat("[", deepest, "]", NULL);
    assert_reads(deepest, JSON_STRICT, "");
    assert_reads(deeper, JSON_STRICT, "1:65 limit");
}

static void one_file_s_fault_is_not_the_next_one_s(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    assert_null(json_read(test_source(arena, "\"\xFF\""), JSON_STRICT, &findings));
    assert_string_equal(code_name(findings.items[0].code), "encoding");
    assert_non_null(json_read(test_source(arena, "{}"), JSON_STRICT, &findings));
    assert_non_null(yaml_read(test_source(arena, "a: b"), &findings));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escapes_never_cut_a_string_short),
        cmocka_unit_test(python_s_words_need_their_option),
        cmocka_unit_test(a_repeated_key_is_refused_or_keeps_its_first_place),
        cmocka_unit_test(an_unwanted_member_is_skipped_and_places_stay_true),
        cmocka_unit_test(bulk_is_not_built_and_places_stay_true),
        cmocka_unit_test(output_is_sent_as_it_is_made),
        cmocka_unit_test(nesting_stops_at_64),
        cmocka_unit_test(one_file_s_fault_is_not_the_next_one_s),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

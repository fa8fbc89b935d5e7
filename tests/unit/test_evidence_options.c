/* Saying what is meant: where, as, id, fractions and texts. */
#include "support.h"
#include "support_evidence.h"

#include <string.h>

#define CHECK assert_evidence

static void where_keeps_rows_and_items(void **state) {
    (void)state;
    const char *csv = "Model,Batch size,t\na,1,10\na,8.0,20\nb,8,30\nb,8,31\n";
    CHECK(MS, csv, "'column': 't', 'where': {'model': 'a', 'batch_size': 8}", "20");
    CHECK(MS, csv, "'column': 't', 'where': {'Model': 'b', 'Batch size': '8'}", "[30 31]");
    CHECK(MS, csv, "'column': 't', 'where': {'Model': 'c'}",
          "keeps nothing: for 'Model' it has a and b");
    CHECK(MS, csv, "'column': 't', 'where': {'Modle': 'a'}",
          ": no row has a field 'Modle' (did you mean 'Model'");
    CHECK(MS, "rate;t\n0,5;1\n1;2\n", "'column': 't', 'where': {'rate': 0.5}", "1");
    const char *json = "{'runs': [{'m': 'a', 'on': true, 'c': {'n': 1}, 'steps': [{'k': 1, 't': "
                       "1}, {'k': 2, 't': 2}]},"
                       " {'m': 'b', 'on': 0, 'c': {'n': 2}, 'steps': [{'k': 1, 't': 3}]}, {'m': "
                       "'c', 'on': 0, 'c': {'n': 3}}]}";
    CHECK(MS, json, "'pointer': '/runs/*/steps/*/t', 'where': {'m': 'a', 'k': 2}", "2");
    CHECK(MS, json, "'pointer': '/runs/*/steps/*/t', 'where': {'on': 1}", "[1 2]");
    CHECK(MS, json, "'pointer': '/runs/*/steps/0/t', 'where': {'c.n': 2e0}", "3");
    CHECK(MS, json, "'pointer': '/runs/*/steps/*/t', 'where': {'m': 'd'}",
          ": for 'm' it has a, b and c");
    CHECK(MS, "{'v': '1.10', 't': 1}\n{'v': '1.1', 't': 2}",
          "'pointer': '/*/t', 'where': {'v': '1.1'}", "2");
    CHECK(MS, "{'e': 'x', 't': 1}\n{'t': 2}", "'pointer': '/*/t', 'where': {'e': null}", "2");
}

static void where_keeps_a_tool_s_entries_and_runs(void **state) {
    (void)state;
    const char *runs = "{'date': 'a', 'max_concurrency': 1, 'p50_ms': 1}\n{'date': 'b', "
                       "'max_concurrency': 8, 'p50_ms': 2}";
    CHECK(MS, runs, "'tool': 'vllm', 'field': 'p50_ms'",
          "pick one, as in where: {max_concurrency: 1}");
    CHECK(MS, runs, "'tool': 'vllm', 'field': 'p50_ms', 'where': {'max_concurrency': 8}", "2");
    CHECK(MS, runs, "'tool': 'vllm', 'field': 'p50_ms', 'where': {'max_concurrency': 4}",
          ": for 'max_concurrency' it has 1 and 8");
    CHECK(MS,
          "{'results': [{'command': 'a', 'parameters': {'n': '1'}, 'times': [1]}, {'command': 'b', "
          "'parameters': {'n': '2'}, 'times': [2]}]}",
          "'tool': 'hyperfine', 'where': {'n': 2}", "[2000]");
    CHECK(SCORE,
          "{'results': {'a': {'acc': 0.5}}, 'config': {'model': 'x'}}\n{'results': {'a': {'acc': "
          "0.25}}, 'config': {'model': 'y'}}",
          "'tool': 'lm-eval', 'field': 'acc', 'where': {'config.model': 'y'}", "0.25");
}

static void options_that_would_do_nothing_are_refused(void **state) {
    (void)state;
    CHECK(MS, "1", "'match': '(1)', 'where': {'a': 1}", ": 'where' has no meaning for match");
    CHECK(MS, "1", "'pointer': '/a', 'where': {'a': 1}",
          ": 'where' has no meaning for a pointer without");
    CHECK(MS, "1", "'column': 'a', 'where': {'a': [1]}", ": 'where' gives one value");
    CHECK(SCORE, "1", "'column': 'a', 'id': 'b'", ": 'id' has no meaning without as: examples");
    CHECK(MS, "1", "'column': 'a', 'as': 'examples'", ": only a quality metric");
    CHECK(MS, "1", "'column': 'a', 'as': 'meen'",
          ": values cannot be taken as 'meen' (did you mean 'mean'");
    CHECK(TEXT, "1", "'column': 'a', 'as': 'sum'", ": a metric with better: same");
    CHECK(SCORE, "1", "'tool': 'lm-eval-samples', 'as': 'max'",
          ": this tool always gives examples");
    CHECK(SCORE, "1", "'tool': 'lm-eval', 'field': 'acc', 'as': 'examples'",
          ": this tool writes no results per example");
}

static void as_takes_the_values_of_each_file(void **state) {
    (void)state;
    CHECK(MS, "[1, 2, 6]", "'pointer': '/*', 'as': 'sum'", "9");
    CHECK(MS, "[1, 2, 6]", "'pointer': '/*', 'as': 'Mean'", "3");
    CHECK(MS, "[2, 1, 6]", "'pointer': '/*', 'as': 'min'", "1");
    CHECK(MS, "[1, 6, 2]", "'pointer': '/*', 'as': 'max'", "6");
    CHECK(MS, "[1, NaN, 2]", "'pointer': '/*', 'as': 'min'", "nan");
    CHECK(MS, "[0, 2]", "'pointer': '/*', 'as': 'sum'", "2");
    CHECK(MS, "[6]", "'pointer': '/*', 'as': 'one'", "6");
    CHECK(MS, "[1, 6]", "'pointer': '/*', 'as': 'one'", ": it gives 2 values");
    CHECK(MS, "[1, 2, 6]\f[3, 4]", "'pointer': '/*', 'as': 'max'", "[6 4]");
    g_autoptr(Arena) arena = arena_new();
    FileValues read = test_read_text(arena, MS, "[0, 2, 6]\f[3]", "'pointer': '/*'").samples;
    assert_memory_equal(read.values, ((double[]){2, 3}), 2 * sizeof(double));
    assert_int_equal(read.every_count, 4);
    assert_memory_equal(read.every, ((double[]){0, 2, 6, 3}), 4 * sizeof(double));
    assert_string_equal(read.taken_as, "samples");
    assert_null(test_read_text(arena, MS, "[3]", "'pointer': '/0'").samples.taken_as);
}

static void examples_keep_their_ids(void **state) {
    (void)state;
    const char *by_id = "'pointer': '/*/ok', 'as': 'examples', 'id': 'n'";
    CHECK(SCORE, "{'n': 'a', 'ok': true}\n{'n': 2, 'ok': false}", by_id, "[a=1 2=0]");
    CHECK(SCORE_IN("%"), "{'n': 1, 'ok': true}\f{'n': 2, 'ok': 0}", by_id, "[1=100 2=0]");
    CHECK(SCORE, "{'n': 1, 'ok': 1}\n{'n': 1, 'ok': 1}", by_id,
          "repeated-id: test:2:7: the id '1' is also at test:1");
    CHECK(SCORE, "@a\n{'n': 1, 'ok': 1}\f@b\n{'n': 1, 'ok': 1}", by_id,
          "b:1:7: the id '1' is also at a:1");
    CHECK(SCORE, "{'n': 1, 'ok': 1}\n{'ok': 1}", by_id, "test:2:8: this example has no 'n'");
    CHECK(SCORE, "{'n': 1, 'ok': [1, 0]}", by_id, ": this example has no single score");
    CHECK(SCORE, "{'n': 1, 'ok': 1}\n{'n': 2, 'o", by_id, "test:2:11: the JSON ends too early");
    CHECK(SCORE, "{'n': 1, 'ok': null}", by_id, ": this is null");
    CHECK(SCORE, "[true, false]", "'pointer': '/*'",
          "(for right and wrong answers, add as: examples)");
    const char *column = "'column': 'ok', 'as': 'examples', 'id': 'word'";
    CHECK(SCORE, "word,ok\nsum,TRUE\nmean,False\nx,0.5", column, "[sum=1 mean=0 x=0.5]");
    CHECK(SCORE, "word,ok\na,1\nb,0\nmean,0.5", column, "set-aside: test:4:1:");
    CHECK(SCORE, "word,ok\na,1\nb", column, "test:3:1: this example has no score");
    CHECK(SCORE, "word,ok\na,1\n,1", column, "test:3:2: this example has no 'word'");
    CHECK(SCORE, "w,ok\na,1", column, ": the header has no column 'word'");
    CHECK(SCORE, "model,ok\na,1\nb,0", "'column': 'ok', 'as': 'examples'", "mixed-rows: ");
}

static void fractions_become_percentages(void **state) {
    (void)state;
    CHECK(SCORE_IN("%"), "[0.75]", "'pointer': '/0', 'unit': 'fraction'", "75");
    CHECK(SCORE, "[0.75]", "'pointer': '/0', 'unit': 'fraction'", "0.75");
    CHECK(MS, "[0.75]", "'pointer': '/0', 'unit': 'fraction'", "bad-unit: ");
    CHECK(SCORE_IN("%"), "[true, 0.5]", "'pointer': '/*', 'as': 'examples', 'unit': 'fraction'",
          "[100 50]");
    CHECK(SCORE_IN("%"), "[1, 0.5]", "'pointer': '/*', 'as': 'examples'",
          ": its scores look like fractions");
    CHECK(SCORE_IN("%"), "acc 75%", "'match': 'acc ([0-9]+)', 'unit': 'fraction'", "set-aside: ");
    const char *results =
        "{'results': {'a': {'acc,none': 0.75, 'f1,none': 0.5}}, 'n-shot': {'a': 0}}";
    CHECK(SCORE_IN("%"), results, "'tool': 'lm-eval', 'field': 'acc', 'unit': 'fraction'", "75");
    CHECK(SCORE_IN("%"), results, "'tool': 'lm-eval', 'field': 'acc', 'unit': '%'", "set-aside: ");
    CHECK(SCORE_IN("%"), results, "'tool': 'lm-eval', 'field': 'f1', 'unit': '%'", "0.5");
    CHECK(SCORE_IN("%"), results, "'pointer': '/results/a/acc,none'", "75");
}

static void a_text_is_read_as_it_stands(void **state) {
    (void)state;
#define DIGEST "00000000000000000000000000000000"
    CHECK(TEXT, "{'sha': '0e12'}", "'pointer': '/sha'", "0e12");
    CHECK(TEXT, "{'sum': 12}", "'pointer': '/sum'", "12");
    CHECK(TEXT, "{'sum': 12345678901234567890}", "'pointer': '/sum'", ": a number so long");
    CHECK(TEXT, "b,sha\n1,1.200\n2,x", "'column': 'sha', 'where': {'b': 1}", "1.200");
    CHECK(TEXT, "sha 1e5.\fsha 1e5.", "'match': 'sha (.*)'", "1e5.");
    CHECK(TEXT, "@a\nsha 1\f@b\nsha 2", "'match': 'sha (.*)'", "b:1:5: a second, different text");
    CHECK(TEXT, DIGEST "1  a.bin\r\n" DIGEST "2 *b c.bin\r\n",
          "'tool': 'sha256sum', 'name': 'b c.bin'", DIGEST "2");
}

static void one_place_has_one_origin(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    const char *file =
        "{'results': [{'command': 'a', 'times': [1, 2]}, {'command': 'b', 'times': [1, 2]}]}";
#define ORIGIN(text, selector) test_read_text(arena, TIME_IN("s"), text, selector).samples.origin
    const char *first = ORIGIN(file, "'tool': 'hyperfine', 'name': 'a'");
    assert_string_equal(first, ORIGIN(file, "'pointer': '/results/0/times/*'"));
    assert_string_equal(first,
                        ORIGIN(file, "'pointer': '/results/*/times', 'where': {'command': 'a'}"));
    assert_string_not_equal(first, ORIGIN(file, "'tool': 'hyperfine', 'name': 'b'"));
    assert_string_equal(ORIGIN("t\n1", "'column': 'T'"), ORIGIN("t\n1", "'match': '(1)'"));
    assert_string_not_equal(ORIGIN("@a\n1", "'match': '(1)'"), ORIGIN("@b\n1", "'match': '(1)'"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(where_keeps_rows_and_items),
        cmocka_unit_test(where_keeps_a_tool_s_entries_and_runs),
        cmocka_unit_test(options_that_would_do_nothing_are_refused),
        cmocka_unit_test(as_takes_the_values_of_each_file),
        cmocka_unit_test(examples_keep_their_ids),
        cmocka_unit_test(fractions_become_percentages),
        cmocka_unit_test(a_text_is_read_as_it_stands),
        cmocka_unit_test(one_place_has_one_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "base/limits.h"
#include "support.h"
#include "support_evidence.h"

#include <string.h>

#define CHECK(text, selector, metric_unit, expected)                                               \
    assert_evidence(&(Metric){.unit = (metric_unit)}, text, selector, expected)

static void selectors_are_checked(void **state) {
    (void)state;
    CHECK("1", "", NULL, ": no known tool wrote it");
    CHECK("1", "'pointer': '/a', 'column': 'a'", NULL, ": pointer and column cannot go together");
    CHECK("1", "'tool': 'trtexe'", NULL, ": unknown tool 'trtexe' (did you mean 'trtexec'");
    CHECK("1", "'tool': 'vllm'", NULL, ": vllm needs a 'field'");
    CHECK("1", "'tool': 'openvino', 'name': 'a'", NULL, ": 'name' has no meaning for openvino");
    CHECK("1", "'column': 'a', 'warmup': 1", NULL, ": 'warmup' has no meaning without a tool");
    CHECK("1", "'pointer': 'a'", NULL, ": this is not a JSON Pointer");
    CHECK("1", "'pointer': '/a~'", NULL, ": this is not a JSON Pointer");
    CHECK("1", "'match': '(1'", NULL, ": this is not a regular expression: missing");
    CHECK("1", "'match': '1'", NULL, ": this expression has no group");
}

static void pointers_take_numbers_lists_and_every_item(void **state) {
    (void)state;
    const char *runs = "{'runs': [{'t': 1, 'u': [5, 6]}, {'t': 2, 'u': [7]}], 'a/~b': 3,"
                       " 'by': {'x': 8, 'y': NaN, 'z': -Infinity}, 'key': 'SECRET', 'no': []}";
    CHECK(runs, "'pointer': '/runs/*/t'", NULL, "[1 2]");
    CHECK(runs, "'pointer': '/runs/*/u'", NULL, "[5 6 7]");
    CHECK(runs, "'pointer': '/runs/1/t', 'unit': 's'", "ms", "2000");
    CHECK(runs, "'pointer': '/a~1~0b'", NULL, "3");
    CHECK(runs, "'pointer': '/by/*'", NULL, "[8 nan -inf]");
    CHECK(runs, "'pointer': '/run'", NULL, ": there is no 'run' here (did you mean 'runs'");
    CHECK(runs, "'pointer': '/runs/*/u/1'", NULL,
          ": /runs/*/u/1 leads nowhere: there is no '1' here");
    CHECK(runs, "'pointer': '/runs/01/t'", NULL, ": there is no '01' here");
    CHECK(runs, "'pointer': '/key'", NULL, ": this is text, not a number");
    CHECK(runs, "'pointer': '/runs'", NULL, "test:1:11: this is a map");
    CHECK(runs, "'pointer': '/no'", NULL, "no-value: ");
    CHECK(runs, "'pointer': '/runs/1/t', 'unit': 'MB'", "ms", "bad-unit: ");
}

static void json_may_be_lines_or_lie_in_a_log(void **state) {
    (void)state;
    CHECK("\xEF\xBB\xBF  [1,\r\n2]\r\n", "'pointer': '/*'", NULL, "[1 2]");
    CHECK("{'t': 1}\n{'t': 2}\n", "'pointer': '/*/t'", NULL, "[1 2]");
    CHECK("{'t': 1}\n{'t': 2}\n", "'pointer': '/t'", NULL, ": there is no 't' here");
    CHECK("[ INFO ] a\n[1/3] b\n[12] c\n{x}\n{\n't': 1}\ndone", "'pointer': '/t'", NULL, "1");
    CHECK("{'t': 1}\n{'t': 2", "'pointer': '/*/t'", NULL, "syntax: test:2:8: the JSON ends");
    CHECK("{'t': 1} SECRET", "'pointer': '/t'", NULL, "syntax: test:1:10:");
    CHECK("{'t': 1,\n}", "'pointer': '/t'", NULL, ": JSON allows no comma before");
    CHECK("{'t': [1, ]}", "'pointer': '/t'", NULL, ": JSON allows no comma before");
    CHECK("SECRET=1", "'pointer': '/t'", NULL, "syntax: test:1:1:");
    CHECK("{'t': 1, 'u': {'t': 3}, 't': 2}", "'pointer': '/t'", NULL, "duplicate-key: ");
    CHECK("{'u': {'t': 3}, 't': 2}", "'pointer': '/t'", NULL, "2");
    CHECK("{NaN: 1}", "'pointer': '/t'", NULL, "syntax: ");
    CHECK("", "'pointer': '/t'", NULL, ": it is empty");
}

static void columns_are_read_as_spreadsheets_save_them(void **state) {
    (void)state;
    const char *p50 = "'column': 'p50 latency', 'unit': 'us'";
    CHECK("n,p50 latency\n1,500\n2,\n3,2 ms\n4,NaN", p50, "ms", "[0.5 2 nan]");
    CHECK("Runs\r\n\r\nN;P50_Latency\r\n1;500,5\r\n", p50, "us", "500.5");
    CHECK("p50 latency\n0,5\n1,250\n", p50, "us", "[0.5 1.25]");
    CHECK("T,t\n1,2\n", "'column': 't'", NULL, "2");
    CHECK("t,t\n1,2\n", "'column': 't'", NULL, "duplicate-key: test:1:3:");
    CHECK("n,p50 latency\n1,SECRET\n", p50, "us", "bad-value: test:2:3:");
    CHECK("n,p50 latency\n1,'1,200'\n", p50, "us", "test:2:3: this number is ambiguous");
    CHECK("n,p50 latency\n1,1,200\n", p50, "us", "test:2:5: this row has 3 cells");
    CHECK("n,p50 latency\n1,2\nTotal,2\n", p50, "us", "set-aside: test:3:1: the aggregate");
    CHECK("SECRET,p90 latency\n1,2\n", p50, "us", ": no line near the top is a header");
    CHECK("n,p50 latency\n", p50, "us", "no-value: ");
}

static void matches_take_whole_numbers(void **state) {
    (void)state;
    const char *step = "'match': 'step: ([0-9.]+)'";
    CHECK("step: 1.5\nother\nstep: 2.\n", step, NULL, "[1.5 2]");
    CHECK("\xFF step: 1.5", step, NULL, "1.5");
    CHECK("t 3\r\nt 4\r\n", "'match': '^t (.*)$'", NULL, "[3 4]");
    CHECK("t 3 \u00B5s", "'match': 't (3 [u\u00B5]s)'", "ns", "3000");
    CHECK("a\nb 3", "'match': '(?x) a \\\\n b . (3) # why'", NULL, "3");
    CHECK("1,2\n3,4", "'match': '^([0-9]+),'", NULL, "[1 3]");
    CHECK("1,2,3\n4,5,6", "'match': '^4,([0-9]+)'", NULL, "5");
    CHECK("x\nstep: 1,200", step, NULL, "test:2:7: the group takes only a part");
    CHECK("step: 1.5e-3", step, NULL, ": the group takes only a part");
    CHECK("1.5e-3 ms", "'match': '([0-9.]+) ms'", NULL, ": the group takes only a part");
    CHECK("t SECRET", "'match': 't (.*)'", NULL, "bad-value: test:1:3:");
    CHECK("SECRET", step, NULL, ": the expression matches nothing");
    CHECK("\xFF\xFE", step, NULL, ": the expression matches nothing, and the text is not UTF-8");
}

static void matches_are_found_at_any_offset(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    GString *log = arena_string(arena);
    for (int i = 0; i < 300; i++)
        g_string_append_printf(log, "\u00E9%*st=%d", i, "", i);
    FileValues samples =
        test_read_evidence(arena, test_source(arena, log->str), "{\"match\": \"t=(\\\\d+)\"}", NULL)
            .samples;
    assert_int_equal(samples.count, 300);
    for (size_t i = 0; i < samples.count; i++)
        assert_near(samples.values[i], (double)i, 0);
}

static void an_expression_that_runs_away_is_stopped(void **state) {
    (void)state;
    g_autofree char *digits = g_strnfill(MEBIBYTE, '1');
    CHECK(digits + MEBIBYTE - 60, "'match': '^((1+)+)[xy]'", NULL, "limit: ");
    CHECK(digits, "'match': '([0-9]+)[ x]'", NULL, "limit: ");
}

static void too_many_samples_are_refused(void **state) {
    (void)state;
    g_autoptr(GString) list = g_string_new("[1");
    for (int i = 0; i < LIMIT_EVIDENCE_SAMPLES; i++)
        g_string_append(list, ",1");
    CHECK(g_string_append_c(list, ']')->str, "'pointer': '/*'", NULL, "limit: ");
    g_strdelimit(list->str, ",[]", '\n');
    CHECK(g_string_prepend_c(list, 't')->str, "'column': 't'", NULL, "limit: test: more rows");
}

static void trtexec(void **state) {
    (void)state;
    const char *times = "[\n{'startComputeMs': 10, 'computeMs': 9, 'latencyMs': 10}\n"
                        ", {'startComputeMs': 200, 'computeMs': 1, 'latencyMs': 2}\n"
                        ", {'startComputeMs': 300, 'computeMs': 3, 'latencyMs': 4}\n]";
    CHECK(times, "'tool': 'trtexec'", "us", "[1000 3000]");
    CHECK(times, "'tool': 'TRTexec', 'field': 'latencyMs', 'warmup': 0", "ms", "[10 2 4]");
    CHECK(times, "'tool': 'trtexec', 'warmup': 'long'", "ms", "bad-selector: ");
    CHECK(times, "'tool': 'trtexec', 'warmup': '0.5 s'", "ms", ": every query starts before");
    CHECK(times, "'tool': 'trtexec', 'field': 'Latency'", "ms", ": the run has no field");
    CHECK(times, "'tool': 'trtexec', 'unit': 's'", "ms", ": its numbers are in ms, not in s");
    CHECK(times, "'tool': 'trtexec'", NULL, ": its numbers are in ms, and the metric has no unit");
    CHECK("{'a': []}", "'tool': 'hyperfine'", "ms", ": it holds no results of hyperfine");
#define SUMMARY                                                                                    \
    "[d] [I] Throughput: 1.5e+06 qps\n"                                                            \
    "[d] [I] H2D Latency: min = 1 ms, median = 2 ms\n"                                             \
    "[d] [I] Latency: min = 3 ms, median = 4 ms, percentile(99%) = 5 ms\n"                         \
    "[d] [I] GPU Compute Time: min = 6 ms, median = 7 ms\n"                                        \
    "[d] [V] Latency: prose\n"
    CHECK(SUMMARY, "'tool': 'trtexec'", "ms", "7");
    CHECK(SUMMARY, "'tool': 'trtexec', 'field': 'latency'", "ms", "4");
    CHECK(SUMMARY, "'tool': 'trtexec', 'field': 'Throughput'", "img/s", "1500000");
    CHECK(SUMMARY, "'tool': 'trtexec', 'field': 'Throughput', 'unit': 'clips/s'", "clips/s",
          "1500000");
    CHECK(SUMMARY, "'tool': 'trtexec', 'field': 'Throughput'", "tok/s", "bad-unit: ");
    CHECK(SUMMARY, "'tool': 'trtexec', 'field': 'Throughput', 'unit': 'ms'", "ms", "set-aside: ");
    CHECK(SUMMARY, "'tool': 'trtexec', 'field': 'computeMs'", "ms", ": the run has no field");
    CHECK(SUMMARY "&&&& FAILED SECRET", "'tool': 'trtexec'", "ms",
          "set-aside: test:6:1: trtexec marks");
    CHECK(SUMMARY SUMMARY, "'tool': 'trtexec'", "ms", "test:6:1: it joins several runs");
    CHECK("&&&& PASSED", "'tool': 'trtexec'", "ms", ": there is no summary");
}

static void openvino(void **state) {
    (void)state;
    const char *log = "[ INFO ] Latency:\r\n[ INFO ]    Median:  500.00 us\r\n"
                      "[ INFO ] Latency for each data shape group:\r\n[ INFO ] 1. x: {1,3}\r\n"
                      "[ INFO ]    Median:  9.00 ms\r\n[ INFO ] Throughput:   20.50 FPS\r\n";
    CHECK(log, "'tool': 'openvino'", "ms", "0.5");
    CHECK(log, "'tool': 'openvino', 'field': 'Throughput'", NULL, "20.5");
    CHECK("Latency:\n 90 percentile: 1.00 ms", "'tool': 'openvino'", "ms", "no-value: ");
    CHECK("Latency:\n Median: 1.2.3 ms", "'tool': 'openvino'", "ms", "bad-value: ");
    CHECK("[ ERROR ] SECRET", "'tool': 'openvino'", "ms", FAILED);
}

static void lm_eval(void **state) {
    (void)state;
    const char *both = "{'results': {'new': {'acc,none': 0.5, 'f1,strict': 0.25, 'se,none': 'N/A'},"
                       " 'old': {'acc': 0.75, 'f1': 19.5}}}";
#define LM_EVAL(name, field) "'tool': 'lm-eval', 'name': '" name "', 'field': '" field "'"
    CHECK(both, LM_EVAL("new", "acc"), NULL, "0.5");
    CHECK(both, LM_EVAL("old", "acc,none"), NULL, "0.75");
    CHECK(both, LM_EVAL("old", "f1"), "%", "19.5");
    CHECK(both, LM_EVAL("old", "acc"), "%", "75");
    CHECK(both, LM_EVAL("new", "f1,strict"), "%", ": its scores look like fractions");
    CHECK(both, LM_EVAL("new", "f1"), NULL, ": the run has no field 'f1' (allowed: acc,none, f1,");
    CHECK(both, LM_EVAL("new", "se"), NULL, ": this is text");
    CHECK(both, LM_EVAL("other", "acc"), NULL, "'other' (allowed: new, old)");
    CHECK(both, "'tool': 'lm-eval', 'field': 'acc'", NULL, "'name' (allowed: new, old)");
}

static void vllm(void **state) {
    (void)state;
    const char *run = "{'completed': 2, 'num_prompts': 2, 'errors': ['', ''], 'p99.9_ttft_ms': 500,"
                      " 'itls': [[1, 2], [3]], 'output_throughput': 7}";
    const char *ttft = "'tool': 'vllm', 'field': 'p99.9_ttft_ms'";
    CHECK(run, ttft, "s", "0.5");
    CHECK(run, "'tool': 'vllm', 'field': 'itls'", "ms", "[1000 2000 3000]");
    CHECK(run, "'tool': 'vllm', 'field': 'output_throughput'", "tokens/s", "7");
    CHECK("{'completed': 1, 'num_prompts': 2}", ttft, "s", FAILED);
    CHECK("{'failed': 1}", ttft, "s", FAILED);
    CHECK("{'errors': ['', 'SECRET']}", ttft, "s", FAILED);
    CHECK("{'a': 1}\n{'a': 2}", ttft, "s", "ambiguous-name: test: it holds 2 runs");
}

static void llama_bench(void **state) {
    (void)state;
    const char *lines = "init: SECRET\n{'n_prompt': 512, 'n_gen': 0, 'samples_ts': [1, 2]}\n"
                        "{'n_prompt': 0, 'n_gen': 8, 'n_depth': 64, 'samples_ns': [5e9]}\n"
                        "{'n_prompt': 1, 'n_gen': 2}\n{'n_prompt': 1, 'n_gen': 2}\n";
    CHECK(lines, "'tool': 'llama-bench', 'name': 'pp512'", "t/s", "[1 2]");
    CHECK(lines, "'tool': 'llama-bench', 'name': 'tg8@d64', 'field': 'samples_ns'", "s", "[5]");
    CHECK(lines, "'tool': 'llama-bench', 'name': 'pp1+tg2'", NULL,
          ": it holds 2 runs of that name");
    CHECK(lines, "'tool': 'llama-bench', 'name': 'pp512', 'field': 'n_gen'", NULL, "no-value: ");
    CHECK("[\n{'n_prompt': 0, 'n_gen': 8, 'samples_ts': [3]}\n]", "'tool': 'llama-bench'", NULL,
          "[3]");
}

static void hyperfine(void **state) {
    (void)state;
    const char *results = "{'results': [{'command': 'a', 'times': [1, 2], 'exit_codes': [0, 0]},"
                          " {'command': 'b', 'times': [1, 2], 'exit_codes': [0, null]}]}";
    CHECK(results, "'tool': 'hyperfine', 'name': 'a'", "ms", "[1000 2000]");
    CHECK(results, "'tool': 'hyperfine', 'name': 'b'", "ms", FAILED);
}

static void google_benchmark(void **state) {
    (void)state;
    const char *file =
        "{'benchmarks': [{'name': 'a', 'real_time': 1, 'time_unit': 'us', 'threads': 1,"
        " 'threads': 2}, {'name': 'a', 'real_time': 3, 'time_unit': 'ms'},"
        "{'name': 'a_median', 'real_time': 9, 'time_unit': 'us'},"
        "{'name': 'b_mean', 'run_name': 'b', 'run_type': 'aggregate', 'real_time': 4},"
        "{'name': 'b_median', 'run_name': 'b', 'run_type': 'aggregate', 'real_time': 5,"
        " 'time_unit': 'us'}, {'name': 'c', 'skipped': true, 'real_time': 0},"
        "{'name': 'd', 'family_index': 1}, {'name': 'd', 'family_index': 2},"
        "{'name': 'e_mean', 'run_type': 'iteration', 'real_time': 6, 'time_unit': 'SECRET'}]}";
#define GOOGLE(name) "'tool': 'google-benchmark', 'name': '" name "'"
    CHECK(file, GOOGLE("a"), "us", "[1 3000]");
    CHECK(file, GOOGLE("b"), "us", "5");
    CHECK(file, GOOGLE("c"), "us", FAILED);
    CHECK(file, GOOGLE("d"), "us", "ambiguous-name: ");
    CHECK(file, GOOGLE("e_mean"), "us", "bad-unit: ");
}

static void pytest_benchmark(void **state) {
    (void)state;
    const char *file =
        "{'benchmarks': [{'name': 't', 'fullname': 'a::t', 'stats': {'data': [1, 2], 'rounds': 2}},"
        "{'name': 't', 'fullname': 'b::t', 'stats': {'median': 3}},"
        "{'name': 'u', 'fullname': 'b::u', 'stats': {'data': [1], 'rounds': 2, 'median': 4}}]}";
#define PYTEST(name) "'tool': 'pytest-benchmark', 'name': '" name "'"
    CHECK(file, PYTEST("a::t"), "s", "[1 2]");
    CHECK(file, PYTEST("b::t"), "s", "3");
    CHECK(file, PYTEST("t"), "s", "where: {fullname: 'a::t'}");
    CHECK(file, PYTEST("u"), "s", ": this list does not have one sample for each");
    CHECK(file, PYTEST("u") ", 'field': 'median'", "s", "4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(selectors_are_checked),
        cmocka_unit_test(pointers_take_numbers_lists_and_every_item),
        cmocka_unit_test(json_may_be_lines_or_lie_in_a_log),
        cmocka_unit_test(columns_are_read_as_spreadsheets_save_them),
        cmocka_unit_test(matches_take_whole_numbers),
        cmocka_unit_test(matches_are_found_at_any_offset),
        cmocka_unit_test(an_expression_that_runs_away_is_stopped),
        cmocka_unit_test(too_many_samples_are_refused),
        cmocka_unit_test(trtexec),
        cmocka_unit_test(openvino),
        cmocka_unit_test(lm_eval),
        cmocka_unit_test(vllm),
        cmocka_unit_test(llama_bench),
        cmocka_unit_test(hyperfine),
        cmocka_unit_test(google_benchmark),
        cmocka_unit_test(pytest_benchmark),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The tools that print labels or examples, and what files say of their work. */
#include "support.h"
#include "support_evidence.h"

#include <string.h>

#define CHECK assert_evidence

static void assert_work(const Metric *metric, const char *text, const char *selector,
                        const char *expected) {
    g_autoptr(Arena) arena = arena_new();
    GString *facts = arena_string(arena);
    Outcome outcome = test_read_text(arena, metric, text, selector);
    EACH (fact, outcome.samples.work)
        g_string_append_printf(facts, "%s=%s; ", fact->name, fact->text);
    assert_string_equal(facts->str, expected);
}

static void lm_eval_samples(void **state) {
    (void)state;
#define LINE(id, filter, score)                                                                    \
    "{'doc_id': " #id ", 'filter': '" filter "', 'metrics': ['em'], 'doc_hash': 'h" #id            \
    "', 'em': " #score "}\n"
#define TASK(name) "@out/samples_" name "_2026-01-02T03-04-05.678.jsonl\n"
#define TOOL "'tool': 'lm-eval-samples'"
    const char *two = TASK("a_b") LINE(0, "none", 1.0) "\f" TASK("c") LINE(0, "none", false);
    CHECK(SCORE, two, TOOL, "[a_b/0=1 c/0=0]");
    CHECK(SCORE_IN("%"), two, TOOL ", 'name': 'a_b', 'field': 'em,none'", "[a_b/0=100]");
    CHECK(SCORE, two, TOOL ", 'name': 'd'", ": no file holds samples of the task 'd'");
    CHECK(SCORE, two, TOOL ", 'field': 'acc'", ": this example has no 'acc'");
    CHECK(SCORE, "[\n  {'doc_id': 0, 'em': 1},\n  {'doc_id': 1, 'em': 0}\n]",
          TOOL ", 'field': 'em'", "[0=1 1=0]");
    CHECK(SCORE, "@samples_fp8.jsonl\n" LINE(7, "none", 1), TOOL, "[7=1]");
    CHECK(SCORE, TASK("a") LINE(0, "none", 1) "\f" TASK("a") LINE(0, "none", 1), TOOL,
          "repeated-id: ");
    const char *filters =
        LINE(0, "strict", 0) LINE(1, "strict", 1) LINE(0, "loose", 1) LINE(1, "loose", 1);
    CHECK(SCORE, filters, TOOL,
          "test:3:1: its lines have the filters strict and loose (pick "
          "one, as in where: {filter: strict})");
    CHECK(SCORE, filters, TOOL ", 'where': {'filter': 'strict'}", "[0=0 1=1]");
    CHECK(SCORE, filters, TOOL ", 'field': 'em,loose'", "[0=1 1=1]");
    CHECK(SCORE, filters, TOOL ", 'field': 'em,none'",
          ": no line has the filter 'none' (allowed: strict, loose)");
    CHECK(SCORE, filters, TOOL ", 'where': {'filter': 'none'}",
          ": for 'filter' it has strict and loose");
    CHECK(SCORE, LINE(0, "none", 1) "{'doc_id': 1, 'doc': {'q': 'wh", TOOL, "test:2:");
    CHECK(SCORE, "{'doc_id': 0, 'metrics': ['acc', 'acc_norm']}", TOOL,
          ": choose a metric with 'field' (allowed: acc, acc_norm)");
    CHECK(LOSS, "{'doc_id': 0, 'bits_per_byte': [-9, 4]}", TOOL ", 'field': 'bits_per_byte'",
          ": 'bits_per_byte' is not the mean");
    g_autoptr(Arena) arena = arena_new();
    assert_string_equal(test_read_text(arena, SCORE, two, TOOL).samples.hashes[1], "h0");
}

static void llama_perplexity(void **state) {
    (void)state;
#define START                                                                                      \
    "perplexity: calculating perplexity over 9 chunks, n_ctx=512, batch_size=8\n[1]7.0,[2]6.0,\n"
#define FINAL "0.01 I Final estimate: PPL = 6.25 +/- 0.04\n"
    const char *tool = "'tool': 'llama-perplexity'";
    CHECK(LOSS, START FINAL, tool, "6.25");
    CHECK(LOSS, "Final estimate: PPL = nan +/- nan", tool, "nan");
    CHECK(SCORE, FINAL, tool, "wrong-direction: ");
    CHECK(LOSS, START, tool,
          ": there is no summary of llama-perplexity in it (the run was cut short");
    CHECK(LOSS, START FINAL START FINAL, tool, ": it holds 2 runs");
    CHECK(LOSS, START "Unexpected negative standard deviation of log(prob)", tool, FAILED);
    const char *statistics = "====== Perplexity statistics ======\r\nMean PPL(Q)     :   6.5 "
                             "\u00B1   0.2\r\nMean PPL(base)  :   6.25 \u00B1 0.2\r\n"
                             "Mean    KLD:   0.125 \u00B1   0.01\r\n99.9%   KLD:   0.75\r\nMaximum "
                             "\u0394p:  4.5%\r\nSame top p: 98.5 \u00B1 0.1 %\r\n";
#define PERPLEXITY(field) "'tool': 'llama-perplexity', 'field': '" field "'"
    CHECK(LOSS, statistics, tool, "6.5");
    CHECK(LOSS, statistics, PERPLEXITY("Mean    KLD"), "0.125");
    CHECK(LOSS, statistics, PERPLEXITY("kld"), "0.125");
    CHECK(LOSS, statistics, PERPLEXITY("99.9% KLD"), "0.75");
    CHECK(LOSS, statistics, PERPLEXITY("Maximum \u0394p"), "4.5");
    CHECK(SCORE_IN("%"), statistics, PERPLEXITY("same_top_p"), "98.5");
    CHECK(LOSS, START FINAL, PERPLEXITY("Mean KLD"),
          ": the run has no field 'Mean KLD' (allowed: chunks, n_ctx, PPL)");
}

static void mlperf(void **state) {
    (void)state;
#define SUMMARY(scenario, headline, result)                                                        \
    "MLPerf Results Summary\nSUT name : 1\nScenario : " scenario                                   \
    "\nMode     : PerformanceOnly\n" headline "\nResult is : " result "\n"                         \
    "Mean latency (ns)     : 5000000000\nTest Parameters Used\ntarget_latency (ns): 7\n"
#define OFFLINE SUMMARY("Offline", "Samples per second: 92.5", "VALID")
#define STREAM SUMMARY("SingleStream", "90.0th percentile latency (ns) : 2500000", "VALID")
    CHECK(RATE_IN("qps"), OFFLINE, "'tool': 'mlperf'", "92.5");
    CHECK(MS, STREAM, "'tool': 'mlperf'", "2.5");
    CHECK(MS, OFFLINE, "'tool': 'mlperf'", "bad-unit: ");
    CHECK(MS, OFFLINE, "'tool': 'mlperf', 'field': 'mean latency'", "5000");
    CHECK(MS, OFFLINE, "'tool': 'mlperf', 'field': 'target_latency (ns)'", "no-value: ");
    CHECK(MS, OFFLINE STREAM, "'tool': 'mlperf'", "where: {Scenario: Offline}");
    CHECK(MS, OFFLINE STREAM, "'tool': 'mlperf', 'where': {'Scenario': 'SingleStream'}", "2.5");
    CHECK(RATE_IN(NULL), SUMMARY("Offline", "Samples per second: 1", "INVALID"), "'tool': 'mlperf'",
          FAILED);
    CHECK(RATE_IN(NULL), OFFLINE "2 ERRORS encountered. See detailed log.", "'tool': 'mlperf'",
          FAILED);
}

static void hyperfine_2(void **state) {
    (void)state;
#define RUN(seconds, unit, code)                                                                   \
    "{'time_wall_clock': {'value': " #seconds ", 'unit': '" unit                                   \
    "'}, 'instructions': {'value': 7}, 'memory_peak_resident': {'value': 2048, 'unit': 'byte'}, "  \
    "'exit_code': " #code "}"
    const char *file =
        "{'schema_version': 2, 'results': [{'command': './a', 'name': 'a', 'measurements': "
        "[" RUN(1, "second", 0) ", " RUN(
            2, "second",
            0) "], 'summary': {'time_wall_clock': {'unit': 'second', 'median': 1.5}}}, "
               "{'command': 'b', 'measurements': [" RUN(1, "second", null) "]}, {'command': 'c', "
                                                                           "'measurements': [" RUN(
                                                                               1, "tick", 0) "]}]}";
#define HYPERFINE(name) "'tool': 'hyperfine', 'name': '" name "'"
    CHECK(MS, file, HYPERFINE("a"), "[1000 2000]");
    CHECK(MS, file, HYPERFINE("./a") ", 'field': 'time_wall_clock'", "[1000 2000]");
    CHECK(MS, file, HYPERFINE("a") ", 'field': 'median'", "1500");
    CHECK(TIME_IN("KiB"), file, HYPERFINE("a") ", 'field': 'memory_peak_resident'", "[2 2]");
    CHECK(TIME_IN(NULL), file, HYPERFINE("a") ", 'field': 'instructions'", "[7 7]");
    CHECK(MS, file, HYPERFINE("b"), FAILED);
    CHECK(MS, file, HYPERFINE("c"), "bad-value: ");
    CHECK(MS, file, "'pointer': '/results/0/summary/time_wall_clock/median'", "1500");
}

static void files_state_their_work(void **state) {
    (void)state;
    const char *results = "{'results': {'a': {'acc,none': 0.5}, 'all': {'acc,none': 0.5}},"
                          " 'group_subtasks': {'all': ['a', 'b']}, 'n-shot': {'a': 5},"
                          " 'n-samples': {'a': {'effective': 10}, 'b': {'effective': 5}},"
                          " 'higher_is_better': {'a': {'acc': true}}}";
    assert_work(SCORE, results, "'tool': 'lm-eval', 'name': 'a', 'field': 'acc'",
                "task=a; number of examples=10; metric=acc; filter=none; number of shots=5; ");
    assert_work(SCORE, "[1, 0]", "'pointer': '/*', 'as': 'examples'", "number of examples=2; ");
    assert_work(MS, "[1, 2]", "'pointer': '/*', 'as': 'sum'", "number of values in the sum=2; ");
    assert_work(MS, "layer,t\na,1\nb,2", "'column': 't', 'as': 'sum'", "");
    assert_work(MS, "{'p99.9_a_ms': 1}", "'tool': 'vllm', 'field': 'p99.9_a_ms'",
                "statistic=p99.9; ");
    assert_work(SCORE, results, "'pointer': '/results/all/acc,none'",
                "task=all; number of examples=15; metric=acc; filter=none; number of shots=5; ");
    CHECK(LOSS, results, "'pointer': '/results/a/acc,none'", "wrong-direction: ");
    assert_work(SCORE,
                "{'results': {'a': {'acc': 0.5}}, 'config': {'num_fewshot': 0, 'limit': null}}",
                "'tool': 'lm-eval', 'field': 'acc'",
                "task=a; limit on examples=none; metric=acc; filter=none; number of shots=0; ");
    assert_work(MS,
                "{'num_prompts': 5, 'total_output_tokens': 100, 'a_ms': 1}\f{'num_prompts': 5, "
                "'total_output_tokens': 102, 'a_ms': 1}",
                "'pointer': '/a_ms'", "number of requests=5; number of tokens written=101; ");
    assert_work(RATE_IN(NULL), "n_prompt,n_gen,avg_ts\n0,32,1", "'column': 'avg_ts'",
                "test=tg32; statistic=mean; ");
    assert_work(LOSS, START FINAL, "'tool': 'llama-perplexity'",
                "number of chunks=9; context size=512; ");
    assert_work(MS, SUMMARY("Single Stream", "90th percentile latency (ns) : 1", "VALID"),
                "'tool': 'mlperf'", "scenario=SingleStream; statistic=p90; ");
    assert_work(TIME_IN(NULL), "t 985 \u00B5s", "'match': 't ([0-9]+)'", "unit=us; ");
    assert_false(
        work_facts_differ(&(WorkFact){"n", "12800", 12800}, &(WorkFact){"n", "12790", 12790}));
    assert_true(
        work_facts_differ(&(WorkFact){"n", "12800", 12800}, &(WorkFact){"n", "12000", 12000}));
}

static void a_tool_is_known_by_its_file(void **state) {
    (void)state;
    const char *hyperfine = "{'results': [{'command': 'a', 'times': [1], 'exit_codes': [0]}]}";
    CHECK(MS, hyperfine, "", "[1000]");
    CHECK(MS, hyperfine, "'tool': 'pytest-benchmark'", ": it was written by hyperfine, and not by");
    CHECK(MS, hyperfine, "'warmup': 1", ": 'warmup' has no meaning for hyperfine");
    CHECK(SCORE, LINE(0, "none", 1), "", "[0=1]");
    CHECK(SCORE, LINE(0, "none", 1), "'tool': 'lm-eval', 'field': 'em'",
          "(write tool: lm-eval-samples");
    CHECK(LOSS, "Final estimate: PPL over 3 chunks for n_ctx=512 = 8.15 +/- 0.05", "", "8.15");
    CHECK(LOSS, START "Final estimate: PPL = 8.1", "", ": there is no summary");
}

static void llama_bench_prints_tables(void **state) {
    (void)state;
    const char *table =
        "init: 1 device\n| model | size | backend | ngl | test | t/s |\n|-|-|-|-|-|-|\nloading a | "
        "b\n"
        "| a F16 | 2.50 GiB | CUDA | 0 | tg8 @ d64 | 12.50 \u00B1 0.40 |\n"
        "| a F16 | 2.50 GiB | CUDA | 99 | tg8 @ d64 | 80.25 \u00B1 0.40 |\n\nbuild: 1\n";
    CHECK(RATE_IN("tok/s"), table, "'name': 'tg8 @ d64', 'where': {'ngl': 99}", "80.25");
    CHECK(RATE_IN("tok/s"), table, "'name': 'tg8@d64'",
          "(pick one, as in where: {n_gpu_layers: 0})");
    CHECK(TIME_IN("MiB"), table, "'field': 'size', 'where': {'ngl': 0}", "2560");
    CHECK(RATE_IN("tok/s"), "n_prompt,n_gen,avg_ts,stddev_ts\n'64','0','9.5','1'\n",
          "'name': 'pp64'", "9.5");
    CHECK(RATE_IN("tok/s"), "n_prompt,n_gen,avg_ts,stddev_ts\n64,0,9", "",
          "test:2:1: this row has 3 cells");
}

static void servers_print_summaries(void **state) {
    (void)state;
#define SERVED(failed)                                                                             \
    "=== Serving Benchmark Result ===\nSuccessful requests: 5 \nFailed requests: " #failed         \
    " \nOutput token throughput (tok/s): 20.50 \nP99 TTFT (ms): 1500.00 \n"
    CHECK(TIME_IN("s"), SERVED(0), "'field': 'P99 TTFT (ms)'", "1.5");
    CHECK(RATE_IN("tok/s"), SERVED(0), "'field': 'output_throughput'", "20.5");
    CHECK(MS, SERVED(1), "'field': 'p99_ttft_ms'", FAILED);
    CHECK(MS, SERVED(0) SERVED(1), "'match': 'TTFT .ms.: (\\\\S+)'", FAILED);
    CHECK(MS, SERVED(0) SERVED(0), "'match': 'TTFT .ms.: (\\\\S+)'", "[1500 1500]");
    CHECK(LOSS, SERVED(1), "'match': 'Failed requests: (.)'", "1");
    const char *report = "= PERFORMANCE OVERVIEW\nTotal Output Throughput (tokens/sec):  35.5\n"
                         "Request Throughput (req/sec):\t2.5\n[TTFT] P99    : 12.5000\n";
    CHECK(RATE_IN("tok/s"), report, "", "35.5");
    CHECK(RATE_IN("tok/s"), report, "'field': 'Request Throughput'", "bad-unit: ");
    CHECK(MS, report, "'field': 'p99 TTFT'", "12.5");
#define AIPERF                                                                                     \
    "Metric,avg,p99\r\nRequest Latency (ms),'1,250.50',2000.00\r\n\r\nMetric,Value\r\nOutput "     \
    "Token Throughput (per sec),70.50\r\n"
    CHECK(RATE_IN("tok/s"), AIPERF "\r\nMetric,GPU,avg\r\nPower (W),0,9.00\r\n", "", "70.5");
    CHECK(TIME_IN("s"), AIPERF, "'field': 'Request Latency'", "1.2505");
    CHECK(TIME_IN("s"), AIPERF, "'field': 'p99 request latency'", "2");
    CHECK(RATE_IN("tok/s"), AIPERF "Error Request Count,3.00\r\n", "", FAILED);
    CHECK(RATE_IN("tok/s"), AIPERF "Request Count,10", "", "test:6:17: the last row is cut short");
}

static void lighteval_and_coco(void **state) {
    (void)state;
    const char *results = "{'config_general': {}, 'results': {'a:b|5': {'em': 0.25, 'own': 3}},"
                          " 'config_tasks': {'a:b': {'metrics': [{'metric_name': 'own', "
                          "'higher_is_better': false}]}}}";
    CHECK(SCORE_IN("%"), results, "'field': 'em'", "25");
    CHECK(SCORE, results, "'field': 'own'", "wrong-direction: ");
#define COCO(iou, area, score)                                                                     \
    " Average Precision  (AP) @[ IoU=" iou " | area=" area " | maxDets=100 ] = " score "\n"
#define BOXES                                                                                      \
    COCO("0.50:0.95", "   all", "0.250")                                                           \
    COCO("0.50     ", "   all", "0.500") COCO("0.50:0.95", " small", "-1.000")
    CHECK(SCORE_IN("%"), BOXES, "", "25");
    CHECK(SCORE, BOXES, "'field': 'AP50'", "0.5");
    CHECK(SCORE,
          "Evaluate annotation type *bbox*\n" BOXES "Evaluate annotation type *segm*\n" BOXES, "",
          "where: {type: bbox}");
    CHECK(SCORE, BOXES, "'field': 'APs'", ": -1 stands for a figure that was not computed");
    CHECK(SCORE, BOXES, "'match': 'small.* = (.*)'", ": -1 stands for");
}

static void what_was_not_measured_is_set_aside(void **state) {
    (void)state;
    const char *ruler = "{'results': {'a': {'4096,none': -1, 'mcc,none': -1}}, 'n-shot': {}}";
    CHECK(SCORE, ruler, "'field': '4096'", ": -1 stands for");
    CHECK(SCORE, ruler, "'pointer': '/results/a/4096,none'", ": -1 stands for");
    CHECK(SCORE, ruler, "'field': 'mcc'", "-1");
    const char *samples = "{'doc_id': 0, '4096': 1}\n{'doc_id': 1, '4096': -1, '8192': 0}";
    CHECK(SCORE, samples, TOOL ", 'field': '4096'", "[0=1]");
    CHECK(SCORE, samples, TOOL ", 'field': '8192'", "[1=0]");
    CHECK(SCORE, "{'doc_id': 0, 'a': 1}\n{'doc_id': 0, 'a': 0}", TOOL ", 'field': 'a'",
          "(the lines may be those of several filters, which early versions do not name:");
    const char *peaks =
        "{'results': [{'command': 'a', 'exit_codes': [0], 'memory_usage_byte': [8, 9]},"
        " {'command': 'b', 'memory_usage_byte': [9]}, {'command': 'c', 'memory_usage_byte': "
        "[12]}]}";
    CHECK(TIME_IN("B"), peaks, "'name': 'b', 'field': 'memory_usage_byte'",
          ": its memory only repeats");
    CHECK(TIME_IN("B"), peaks, "'name': 'c', 'field': 'memory_usage_byte'", "[12]");
#define MEDIAN(good)                                                                               \
    "{'benchmarks': [{'name': 'a_median', 'run_type': 'aggregate', 'repetitions': 5, "             \
    "'iterations': " #good ", 'real_time': 1, 'time_unit': 'ms', 'bytes_per_second': 5e9}]}"
    CHECK(MS, MEDIAN(2), "", FAILED);
    CHECK(RATE_IN("GB/s"), MEDIAN(5), "'field': 'bytes_per_second'", "5");
    const char *two = "{'results': [{'command': 'a', 'mean': 1, 'exit_codes': [0]},\n{'command': "
                      "'b', 'mean': 2, 'exit_codes': [1]}]}";
    CHECK(MS, two, "'match': 'a., .mean.: (.)'", "1");
    CHECK(MS, two, "'match': 'b., .mean.: (.)'", FAILED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tool_is_known_by_its_file),
        cmocka_unit_test(llama_bench_prints_tables),
        cmocka_unit_test(servers_print_summaries),
        cmocka_unit_test(lighteval_and_coco),
        cmocka_unit_test(what_was_not_measured_is_set_aside),
        cmocka_unit_test(lm_eval_samples),
        cmocka_unit_test(llama_perplexity),
        cmocka_unit_test(mlperf),
        cmocka_unit_test(hyperfine_2),
        cmocka_unit_test(files_state_their_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Files that are easy to misread: units, pooling and lost failures. */
#include "study/unit.h"
#include "support.h"
#include "support_evidence.h"

#include <string.h>

#define CHECK assert_evidence

static void a_unit_beside_a_match_is_used(void **state) {
    (void)state;
    const char *time = "'match': 'time: *([0-9.]+)'";
    CHECK(MS, "time: 985 \u00B5s\ntime: 1.25ms\ntime: 2 seconds\ntime: 3", time,
          "[0.985 1.25 2000 3]");
    CHECK(TIME_IN("ms/token"), "time: 2 s/token", time, "2000");
    CHECK(TIME_IN("ns"), "time: 500 ps", time, "0.5");
    CHECK(MS, "time: 5 min: 3\ntime: 6 min 3\ntime: 7 s=1\ntime: 8 steps\ntime: 9. s", time,
          "[5 6 7 8 9]");
    CHECK(MS, "a_us=1500 b=2\nLatency (s): 2", "'match': '(?:a_us=|: )([0-9]+)'", "[1.5 2000]");
    CHECK(MS, "time: 2 s", "'match': '([0-9]+)', 'unit': 'ms'",
          "set-aside: test:1:7: its numbers are in s, not in ms");
    CHECK(MS, "time: 2 sec", "'match': '([0-9]+)', 'unit': 's'", "2000");
    CHECK(RATE_IN("GB/s"), "500 MB/s", "'match': '([0-9]+)'", "0.5");
    CHECK(TIME_IN("MiB"), "500 MB", "'match': '([0-9]+)'", "500");
    CHECK(TIME_IN(NULL), "time: 985 us\ftime: 1 ms", time,
          ": its numbers are partly in us and partly in ms");
    CHECK(TIME_IN("s"), "real 0m3.5s", "'match': 'm([0-9.]+)s'", "3.5");
    CHECK(TIME_IN("s"), "real 10m3.5s", "'match': 'm([0-9.]+)s'", "set-aside: ");
}

static void a_unit_in_a_name_or_a_field_is_used(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    const char *const in_us[] = {"Med (us)",   "t [\u00B5s]", "time_us", "gpuUs",
                                 "lat_us_p50", "usec per op", "us/op"};
    for (size_t i = 0; i < G_N_ELEMENTS(in_us); i++) {
        CHECK(MS, arena_printf(arena, "n,%s\n1,500", in_us[i]),
              arena_printf(arena, "'column': '%s'", in_us[i]), "0.5");
        if (!strchr(in_us[i], '/'))
            CHECK(MS, arena_printf(arena, "{'%s': 500}", in_us[i]),
                  arena_printf(arena, "'pointer': '/%s'", in_us[i]), "0.5");
    }
    const char *const in_none[] = {"yolo_s",  "time_min",    "time (min)",     "us_east",
                                   "model_b", "latency/min", "time_at_30_fps", "runs"};
    for (size_t i = 0; i < G_N_ELEMENTS(in_none); i++)
        CHECK(MS, arena_printf(arena, "%s\n500", in_none[i]),
              arena_printf(arena, "'column': '%s'", in_none[i]), "500");
    CHECK(MS, "Med (ns)\n5", "'column': 'Med (ns)', 'unit': 'us'", "set-aside: ");
    CHECK(MS, "t,time_unit\n500,us\n2,s", "'column': 't'", "[0.5 2000]");
    CHECK(MS, "{'time_s': {'p50': 2}}", "'pointer': '/time_s/p50'", "2000");
    CHECK(MS, "{'unit': 'us', 'runs': [{'t': 500}, {'t': 2, 'unit': 'second'}]}",
          "'pointer': '/runs/*/t'", "[0.5 2000]");
    CHECK(MS, "{'name': 'a', 'real_time': 1, 'wait': 2, 'time_unit': 'ns'}", "'pointer': '/wait'",
          "2");
    CHECK(MS, "{'results': [{'command': 'a', 'times': [2], 'exit_codes': [0]}]}",
          "'pointer': '/results/0/times'", "[2000]");
    CHECK(MS, "{'latencies': [2]}", "'tool': 'vllm', 'field': 'latencies'", "[2000]");
    CHECK(MS, "{'latencies': [2]}", "'tool': 'vllm', 'field': 'latencies', 'unit': 'ms'",
          "set-aside: ");
    CHECK(TIME_IN(NULL), "{'latencies': [2]}", "'tool': 'vllm', 'field': 'latencies'", "[2]");
}

static void other_columns_show_the_decimal_mark(void **state) {
    (void)state;
    CHECK(MS, "c;t\n61,5;1.200", "'column': 't'", "set-aside: test:2:6: beside decimal commas");
    CHECK(MS, "c\tt\n61,5\t1.200", "'column': 't'", "set-aside: ");
    CHECK(MS, "c;t\n61.5;1,200", "'column': 't'", "set-aside: test:2:6: beside decimal points");
    CHECK(MS, "c;t\n61,5;1.200\n1;1.25", "'column': 't'", "[1.2 1.25]");
    const char *match = "'match': 't ([0-9.,]+)'";
    CHECK(MS, "t 2,5\nt 1,200\nt 1.200,5\nip 10.0.0.1", match, "[2.5 1.2 1200.5]");
    CHECK(MS, "gpus 0,1\nt 1,200", match, "set-aside: test:2:3: a comma may be");
    CHECK(MS, "t 1,146.5 \u00B1 1,200", "'match': 't (.*)'", "bad-value: ");
    CHECK(MS, "load 0.25\nt 2,5", match, "set-aside: test:2:3: a comma may be");
    CHECK(MS, "gpus,t\n'0,1',1.200", "'column': 't'", "1.2");
}

static void joined_runs_are_set_aside(void **state) {
    (void)state;
#define QUERY(start, time) "{'startComputeMs': " #start ", 'computeMs': " #time "}"
    const char *joined = "set-aside: test:2:1: it joins several runs";
    CHECK(MS, "[" QUERY(200, 1) "]\n[" QUERY(300, 2) "]", "'tool': 'trtexec'", joined);
    CHECK(MS, "[" QUERY(300, 1) ",\n" QUERY(200, 2) "]", "'tool': 'trtexec'", joined);
    CHECK(MS, "[" QUERY(300, 1) ",\n" QUERY(200, 2) "]", "'pointer': '/*/computeMs'", joined);
    CHECK(MS, "[" QUERY(300, 1) "]\f[" QUERY(200, 2) "]", "'tool': 'trtexec'", "[1 2]");
#define BENCHMARKS "{'benchmarks': [{'name': 'a', 'real_time': 1, 'time_unit': 'ms'}]}\n"
    CHECK(MS, BENCHMARKS BENCHMARKS, "'tool': 'google-benchmark'", joined);
    CHECK(MS, "t\n20\n21\n22\nt\n50\n51\n52", "'column': 't'", ": it joins several runs");
    CHECK(MS, "t\n20\n21\n22\nt\n21\n23\n22", "'column': 't'", "[20 21 22 21 23 22]");
    CHECK(MS, "{'t': [20, 21, 22]}\n{'t': [50, 51, 52]}", "'pointer': '/*/t'",
          ": it joins several runs");
}

static void aggregates_are_no_samples(void **state) {
    (void)state;
    const char *csv = "name,t\nmm,1\nmm,3\nmm_mean,2\nmm_stddev,1\n";
    CHECK(MS, csv, "'column': 't'", ": the aggregate 'mm_mean' is among");
    CHECK(MS, csv, "'column': 't', 'as': 'sum'", "set-aside: test:4:1:");
    CHECK(MS, csv, "'column': 't', 'where': {'name': 'mm'}", "[1 3]");
    CHECK(MS, csv, "'column': 't', 'where': {'name': 'mm_mean'}", "2");
    CHECK(MS, "run,t\nAvg,2\n1,1\n2,3", "'column': 't'", "set-aside: ");
    CHECK(MS, "op,t\nreduce_mean,1\nreduce_sum,2", "'column': 't', 'as': 'sum'", "3");
    CHECK(MS, "{'a': 1, 'b': 3, 'mean': 2}", "'pointer': '/*'", "set-aside: test:1:26:");
    CHECK(MS, "[{'name': 'a', 't': 1}, {'name': 'a_median', 't': 1}]", "'pointer': '/*/t'",
          "set-aside: ");
    CHECK(MS, "{'type': 'step', 't': 1}\n{'type': 'summary', 't': 9}", "'pointer': '/*/t'",
          "set-aside: ");
}

static void rows_that_differ_in_what_was_run_get_a_warning(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    const char *const settings[] = {"Model", "model_name",  "precision",   "Batch Size",
                                    "batch", "Concurrency", "num_threads", "name"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        CHECK(MS, arena_printf(arena, "%s,t\n8,1\n16,2", settings[i]), "'column': 't'",
              "mixed-rows: ");
    const char *const others[] = {"run",        "iteration", "timestamp", "batch_idx",
                                  "batch_time", "gpu_util",  "seed",      "file_name"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        CHECK(MS, arena_printf(arena, "%s,t\n8,1\n16,2", others[i]), "'column': 't'", "[1 2]");
    CHECK(MS, "batch,precision,name,t\n0,0.9,run 1,1\n1,0.8,run 2,2", "'column': 't'", "[1 2]");
    CHECK(MS, "[{'model': 'a b', 'batch': 1, 't': 1}, {'model': 'c', 'batch': 8, 't': 2}]",
          "'pointer': '/*/t'", "(pick one, as in where: {model: 'a b', batch: 1})");
    CHECK(MS, "model,t\na,1\nb,2", "'column': 't', 'as': 'sum'", "3");
    CHECK(RATE_IN(NULL),
          "{'n_prompt': 8, 'n_gen': 0, 'samples_ts': [1]}\f{'n_prompt': 0, 'n_gen': 8, "
          "'samples_ts': [2]}",
          "'tool': 'llama-bench'", "mixed-rows: ");
    CHECK(MS, "n,t\n1,1\n2,\n3,\n", "'column': 't'", "empty-cells: test:3:1: 2 of the column");
    CHECK(MS, "n,t\n1,1\n2,\n", "'column': 't'", "1");
}

static void a_match_loses_no_run(void **state) {
    (void)state;
    CHECK(LOSS, "ppl: 6.1\nppl: -nan\nppl: 6.2", "'match': 'ppl: ([0-9.]+)'", "[6.1 nan 6.2]");
    CHECK(LOSS, "t=6.125 ms\nt=inf ms", "'match': 't=(\\\\d\\\\.\\\\d{3}) ms'", "[6.125 inf]");
    CHECK(LOSS, "ppl: NaN", "'match': 'ppl: (\\\\d+\\\\.\\\\d+)'", "nan");
    CHECK(LOSS, "n: nan.", "'match': 'n: (\\\\d+)\\\\.$'", "nan");
    CHECK(LOSS, "lr 1e-05, max inf\n6.1 nan\nnan", "'match': '(\\\\d+\\\\.\\\\d+)'",
          "[6.1 nan nan]");
    CHECK(LOSS, "l,1\nl,nan", "'match': 'l,([0-9.]+)'", "[1 nan]");
    CHECK(MS, "run 9 t: 900 ms\nrun 10 t: 1.5 s", "'match': 't: ([0-9.]+) ms'",
          "set-aside: test:2:11: the expression passes over");
    CHECK(MS, "run 9 t: 900 ms\nrun 10 t: 1.5 s", "'match': '9 t: ([0-9.]+) ms'", "900");
    CHECK(MS, "t: 900 ms\ntotal t: 1.5 s", "'match': 't: ([0-9.]+) ms'", "900");
    CHECK(MS, "t: 1ms\nt: infms", "'match': 't: ([0-9]+)ms'", "[1 inf]");
    CHECK(LOSS, "rate=inf, info: nan\nppl: 6.1\nppl: nano", "'match': 'ppl: ([0-9.]+)'", "6.1");
    CHECK(MS, "t: 990.5 ms\nt: 1,146.31 ms\nt: 2e-01 ms", "'match': 't: ([0-9.]+) ms'",
          "[990.5 1146.31 0.2]");
    CHECK(MS, "t: 1,146.31 ms", "'match': '([0-9.]+) ms'", "1146.31");
    CHECK(MS, "t: 1,146.31 ms", "'match': 't: ([0-9.]+)'", "1146.31");
    CHECK(MS, "step 4,512.5", "'match': 'step [0-9]+,([0-9.]+)'", "512.5");
    CHECK(TIME_IN("ns"), "1,234 ns/iter", "'match': '([0-9,]+) ns'", "1234");
    CHECK(MS, "load 0.25\nt 1,234 ms", "'match': 't ([0-9,]+)'", "1234");
    CHECK(MS, "t 1,234 ms", "'match': 't ([0-9,]+)'", "set-aside: test:1:3: a comma may be");
    CHECK(MS, "t 2\nResult is : INVALID", "'match': 't ([0-9]+)'", FAILED);
}

static void a_pointer_keeps_the_tool_s_check(void **state) {
    (void)state;
    const char *failed = " marks the run as failed, in whole or in part, so the value is set aside "
                         "(run it again, or write failed:";
    const char *vllm = "{'num_prompts': 5, 'completed': 4, 'failed': 1, 'p50_ms': 1}";
    CHECK(MS, vllm, "'pointer': '/p50_ms'", failed);
    CHECK(MS,
          ":::MLLOG {'key': 'result_validity', 'value': 'INVALID'}\n:::MLLOG {'key': 't', 'value': "
          "1}",
          "'pointer': '/1/value'", FAILED);
    CHECK(MS, "{'num_prompts': '5', 'completed': '4', 't': '1'}", "'pointer': '/t'", failed);
    CHECK(LOSS, vllm, "'pointer': '/failed'", "1");
    CHECK(MS, "num_prompts,completed,t\n5,5,1\n5,4,1", "'column': 't'", failed);
    CHECK(MS, "Metric,avg\nRequest Latency (ms),1.00\n\nMetric,Value\nError Request Count,2.00\n",
          "'column': 'avg', 'where': {'Metric': 'Request Latency (ms)'}", failed);
    CHECK(MS, "{'tests': 5, 'failed': 1, 't': 1}", "'pointer': '/t'", "1");
    CHECK(MS, "{'results': [{'command': 'a', 'mean': 1, 'exit_codes': [1]}]}",
          "'pointer': '/results/0/mean'", failed);
    CHECK(MS, "[{'command': 'a', 'measurements': [{'t': 1, 'exit_code': null}]}]",
          "'pointer': '/0/measurements/*/t'", failed);
    CHECK(MS, "[{'name': 'a', 'real_time': 0, 'error_occurred': true}]",
          "'pointer': '/*/real_time'", failed);
    CHECK(MS, "name,real_time,error_occurred\na,1,\na,,true", "'column': 'real_time'", failed);
}

static void ordinary_files_open(void **state) {
    (void)state;
    CHECK(MS, "{'t': ['2.5', '500 us', 'NaN']}", "'pointer': '/t'", "[2.5 0.5 nan]");
    CHECK(SCORE_IN("%"), "{'results': {'a': {'acc': '0.5'}}}", "'tool': 'lm-eval', 'field': 'acc'",
          "50");
    CHECK(LOSS, "{'t': [nan, -nan, inf, -inf, Inf, -nan(ind)]}", "'pointer': '/t'",
          "[nan nan inf -inf inf nan]");
    CHECK(MS, "t: \x1B[1;32m2.5\x1B[0m s", "'match': 't: ([0-9.]+)'", "2500");
    CHECK(MS, "t: \x1B[1m2.5", "'match': '1m([0-9.]+)'", "2.5");
    CHECK(MS, "\x1B[32m[I]\x1B[0m Latency: min = 1 ms, median = 2 ms",
          "'tool': 'trtexec', 'field': 'Latency'", "2");
    CHECK(MS, "start {x}\n[12:00] INFO {'t': 1} ok\n\x1B[1m> {'t': 2}\n", "'pointer': '/*/t'",
          "[1 2]");
    CHECK(MS, "> {'t': 1}\n> {'t': 2", "'pointer': '/*/t'", ": the JSON ends too early");
    CHECK(MS, "config {'t': 9}\n{'t': 1}", "'pointer': '/t'", "1");
    CHECK(MS, "[null, {'t': 1}]", "'pointer': '/1/t'", "1");
    CHECK(MS, "{'n': 0, 't': 1}\n", "'pointer': '/*/t'", "[1]");
    CHECK(MS, "{'n': 0, 't': 1}\n", "'pointer': '/0/t'", "1");
    CHECK(MS, "{'t': {'t': 1}}\n", "'pointer': '/*/t'", "[1]");
}

static void what_cannot_be_read_is_named(void **state) {
    (void)state;
    const char *lfs = "version https://git-lfs.github.com/spec/v1\noid sha256:a\nsize 70\n";
    CHECK(MS, lfs, "'column': 't'", ": it is a Git LFS pointer");
    CHECK(MS, lfs, "'match': 'size ([0-9]+)'", "set-aside: test: it is a Git LFS pointer");
    CHECK(MS, "# trtexec --skipInference\n&&&& PASSED", "'tool': 'trtexec'",
          "(--skipInference only builds the engine:");
    CHECK(MS, "&&&& RUNNING", "'tool': 'trtexec'",
          ": there is no summary of trtexec in it (the log ends");
    CHECK(MS, "t\n1\n0\n", "'column': 't'", "test:3:1: this sample is zero");
    CHECK(MS, "{'t': [\n1,\n  0]}", "'pointer': '/t'", "test:3:3: this sample is zero");
    CHECK(MS, "t 1\r\n\u00E9 t 0", "'match': 't (.)'", "test:2:5: this sample is zero");
}

static void a_header_that_the_search_cuts_short_is_not_found(void **state) {
    (void)state;
    enum { SEARCHED = 256 * 1024 };
    g_autofree char *padding = g_strnfill(SEARCHED - 2, 'x');
    g_autofree char *text = g_strconcat(padding, ",time\n1,2\n", NULL);
    CHECK(MS, text, "'column': 't'", "missing-column: ");
}

static void a_line_with_a_prefix_among_others_is_not_lost(void **state) {
    (void)state;
    CHECK(MS, "{'t': 1}\n{'t': 1}\n[rank1] {'t': 9}", "'pointer': '/*/t'",
          "set-aside: test:3:1: a line has other text");
    CHECK(MS, "{'t': 1}\n  {'t': 9}", "'pointer': '/*/t'", "set-aside: test:2:1:");
    CHECK(MS, "config {'n': 9}\n{'t': 1}\n{'t': 2}", "'pointer': '/*/t'", "[1 2]");
    CHECK(MS, "\x1B[1m{'level': 1}\n{'t': 1}", "'pointer': '/t'", "1");
    CHECK(MS, "{'t': \x1B[1m1\x1B[0m}", "'pointer': '/t'", "1");
    CHECK(SCORE, "{'doc_id': 0, 'a': 1}\n1: {'doc_id': 1, 'a': 0}",
          "'tool': 'lm-eval-samples', 'field': 'a'", "set-aside: ");
}

static void a_rate_is_no_time(void **state) {
    (void)state;
    const char *number = "'match': '^([0-9.]+)'";
    CHECK(MS, "1.5 \u00B1 0.1 s\n2 (s)\n3 [s]\n4 +/- 5%\n5 (s is short)", number,
          "[1500 2000 3000 4 5]");
    CHECK(RATE_IN("it/s"), "1.5it/s\n120 it/min", number, "[1.5 2]");
    CHECK(RATE_IN("it/s"), "3.0s/it", number,
          ": its numbers are in s, which does not convert to it/s");
    CHECK(RATE_IN("tok/s"), "rate (tok/min)\n120", "'column': 'rate (tok/min)'", "2");
    CHECK(RATE_IN("tok/s"), "latency (ms)\n9", "'column': 'latency (ms)'", "set-aside: ");
    CHECK(MS, "Throughput (qps)\n9", "'column': 'Throughput (qps)'", ": its numbers are in req/s");
    CHECK(MS, "{'tokens_per_sec': 9}", "'pointer': '/tokens_per_sec'", "set-aside: ");
    CHECK(RATE_IN("tok/s"), "{'mean_tok_s': 9}", "'pointer': '/mean_tok_s'", "9");
    CHECK(RATE_IN("tok/s"), "{'unit': 'ms', 'rate': 9}", "'pointer': '/rate'", "9");
    CHECK(SCORE, "1.2%", number, ": its percentage is so small");
    CHECK(SCORE, "91.2%", number, "91.2");
}

static void what_only_a_closer_reading_shows_is_no_error(void **state) {
    (void)state;
    const char *time = "'match': 't: ([0-9.]+)'";
    CHECK(MS, "t: 8\nt: \x1B[1m0", time, "set-aside: test: a sample is zero");
    CHECK(MS, "t: 8\nt: \x1B[1m...", time, "set-aside: test:2:4:");
    CHECK(MS, "t: 8\nt: -1", time, "set-aside: ");
    Metric *bounded = SCORE_IN("ms");
    bounded->ideal = 100;
    CHECK(bounded, "t: 9 s", time, ": a value is beyond");
    CHECK(SCORE, "t: 0.9\nt: -0.95", time, "[0.9 -0.95]");
    CHECK(SCORE, "t: -0.95", "'match': 't.*?([0-9.]+)'", ": the group leaves out a minus");
    CHECK(SCORE, "t fp-8", "'match': 't.*?([0-9.]+)'", "8");
}

static void runs_are_told_from_pages_and_inputs(void **state) {
    (void)state;
    CHECK(MS, "t\n8\n8\n8\n8\nt\n20\n20", "'column': 't'", ": it joins several runs");
    CHECK(MS, "n,t\n1,8\n2,9\n3,8\nn,t\n1,9", "'column': 't'", "test:6:1: it joins several runs");
    CHECK(MS, "n,t\n1,8\n2,9\n3,8\nn,t\n4,9", "'column': 't'", "[8 9 8 9]");
#define RUNNING "&&&& RUNNING TensorRT.trtexec\n[I] Throughput: 5 qps\n"
    CHECK(MS, RUNNING "t 1\n" RUNNING "t 1", "'match': 't ([0-9])'",
          "test:4:1: it joins several runs");
    CHECK(MS, RUNNING RUNNING "t 1\nt 2", "'match': 't ([0-9])'", "[1 2]");
    CHECK(MS, "model,t\na,1\fmodel,t\nb,1", "'column': 't'", "mixed-rows: ");
    CHECK(MS, "{'batch_size': 1, 'r': {'t': 1}}\f{'batch_size': 8, 'r': {'t': 1}}",
          "'pointer': '/r/t'", "mixed-rows: ");
    CHECK(MS, "{'name': 'first', 't': 1}\f{'name': 'second', 't': 1}", "'pointer': '/t'", "[1 1]");
    CHECK(MS, "prompt,t\ncat,1\nmax,2\ndog,3", "'column': 't'", "[1 2 3]");
    CHECK(MS, "prompt,t\ncat,1\ndog,3\nmax,3", "'column': 't'", "set-aside: ");
    CHECK(MS, "name,t\ncat.jpg,1\ndog.jpg,3", "'column': 't'", "[1 3]");
}

static void a_damaged_table_is_set_aside(void **state) {
    (void)state;
    const char *t = "'column': 't'";
    CHECK(MS, "v,t,note\na,12.5,x\nb,1", t, "test:3:1: a row is cut short, with 2 of 3 cells");
    CHECK(MS, "v,t,mib\na,12.5,900\nb,1\nc,2,900\n", t, "test:3:1: a row is cut short");
    CHECK(MS, "v,t,note\na,12.5,x\nb,1\n", t, "[12.5 1]");
    CHECK(MS, "v,t\n<<<<<<< HEAD\na,1\n=======\na,2\n>>>>>>> b\n", t, "test:2:1: it holds git");
    CHECK(MS, "t 1\n<<<<<<< HEAD\nt 2\n", "'match': 't (.)'", "test:2:1: it holds git");
    CHECK(MS, "v,t\na,1\nb,2\n\nx,y,z\n7,8,9\n", t, "[1 2]");
    CHECK(MS, "v,t\na,1\nb,2\nt,v\n7,c\n", t, "test:5:1: it holds several tables");
    CHECK(MS, "v,t\na,1\n\nv,mib\na,900\n", "'column': 't', 'where': {'v': 'a'}",
          ": it holds several tables");
    CHECK(MS, "v,t\na,1\n\ngpu,v,t\n0,b,9\n", "'column': 't', 'where': {'v': 'a'}", "1");
    CHECK(MS, "| v | t |\n|-|-|\nloading\n| a | 1 |\nloading\n| a | 2 |\n", t, "[1 2]");
    CHECK(MS, "| v | t | u |\n|-|-|-|\n| 1 | 2 |\n| a | 2 | 3 |\n", t,
          "test:3:3: a row is cut short");
    const char *examples = "'column': 'ok', 'as': 'examples'";
    CHECK(SCORE, "id,ok\ne1,1\ne2,0\ncount,2", examples, ": the aggregate 'count'");
    CHECK(SCORE, "id,ok\n0,1\n1,1\n2,1\n3,1\n4,1\n5,1\n6,1\n7,1\n8,1\n9,0\naccuracy,0.9", examples,
          ": the aggregate 'accuracy'");
    CHECK(SCORE, "1 1 1 1 1 1 1 1 1 0 9", "'match': '([0-9])', 'as': 'examples'",
          ": its right and wrong answers end with a larger number");
    Metric *score = SCORE;
    score->name.id = "mAP";
    CHECK(score, "{'small': -1}", "'pointer': '/small'", ": -1 stands for");
}

static void a_series_is_no_set_of_samples(void **state) {
    (void)state;
    const char *epochs = "epoch,v\n1,0.25\n2,0.75\n3,0.5";
    CHECK(SCORE, epochs, "'column': 'v'", "mixed-rows: test: its values differ in their epoch");
    CHECK(SCORE, epochs, "'column': 'v', 'as': 'last'", "0.5");
    CHECK(SCORE, "train/global_step,v\n1,0.25\n2,0.75", "'column': 'v'", "mixed-rows: ");
    CHECK(MS, epochs, "'column': 'v'", "[0.25 0.75 0.5]");
    CHECK(SCORE, "Epoch 1 acc 0.25\nEpoch 2 acc 0.5", "'match': 'acc (.*)'", "mixed-rows: ");
}

static void a_figure_in_pieces_is_set_aside(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    const char *const pieces[] = {"2min 1s",
                                  "1h 5m",
                                  "2:01",
                                  "2 010 ms",
                                  "2\u202F510 ms",
                                  "1 s 200 ms",
                                  "2 minutes, 3 seconds",
                                  "2 minutes and 1 second",
                                  "2 Min 1 Sec",
                                  "2 110",
                                  "1.2k ms"};
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++)
        CHECK(MS, arena_printf(arena, "time: %s\n", pieces[i]), "'match': 'time: ([0-9.]+)'",
              "set-aside: ");
    CHECK(MS, "time: 2min 1s", "'match': '([0-9]+)s'", "set-aside: ");
    CHECK(MS, "time: 2 510 ms", "'match': '([0-9]+) ms'", "set-aside: ");
    CHECK(MS, "12:00:01 run 3 510 ms", "'match': '([0-9]+) ms'", "510");
    CHECK(MS, "time: 2 510 7", "'match': 'time: ([0-9]+)'", "2");
}

static void labels_and_headers_state_units(void **state) {
    (void)state;
    const char *csv = "what,p50\nLatency (ms),1500\nA100 (80 GB),3\nRate (req/sec),4";
    CHECK(TIME_IN("s"), csv, "'column': 'p50', 'where': {'what': 'Latency (ms)'}", "1.5");
    CHECK(TIME_IN("s"), csv, "'column': 'p50', 'where': {'what': 'A100 (80 GB)'}", "3");
    CHECK(RATE_IN("tok/s"), csv, "'column': 'p50', 'where': {'what': 'Rate (req/sec)'}",
          "set-aside: ");
    CHECK(RATE_IN("tok/s"), "Rate (req/sec): 4", "'match': ': (.)'", ": its numbers are in req/s");
    CHECK(RATE_IN("tok/s"), "Rate (req/sec): 4", "'match': ': (.)', 'unit': 'tok/s'", "4");
    CHECK(MS, "Time (s)  1\n| Time (us) | 2 |\nTime [s],3\nTime in seconds: 4",
          "'match': '([0-9])'", "[1000 0.002 3000 4000]");
    CHECK(MS, "n,t (s)\n1,2", "'column': 't'", "2000");
    CHECK(MS, "T,t (s)\n1,2", "'column': 't'", "1");
    CHECK(MS, "Prose, \"quoted.\n\n| v | t (s) |\n|---|--:|\n| a | **1.5** \u00B1 0.4 |\n\nMore.",
          "'column': 't'", "1500");
}

static void every_spelling_of_a_unit_converts(void **state) {
    (void)state;
    const struct {
        const char *from, *to;
        double factor; /* 0 if they do not convert */
    } cases[] = {{"seconds", "ms", 1e3},
                 {"bytes", "KiB", 0x1p-10},
                 {"tok/min", "tokens/sec", 1 / 60.0},
                 {"qps", "img/s", 1},
                 {"MB/s", "GB/s", 1e-3},
                 {"fraction", "%", 100},
                 {"req/s", "tok/s", 0},
                 {"clips/s", "words/s", 0},
                 {"MB/s", "MB", 0},
                 {"Mb", "MB", 0},
                 {"ms", NULL, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double value = 1;
        assert_near(unit_convert(&value, cases[i].from, cases[i].to) ? value : 0, cases[i].factor,
                    0);
    }
    assert_true(unit_is_size("bytes") && !unit_is_size("B/s") && unit_is_cost("ms/token"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_a_unit_converts),
        cmocka_unit_test(a_damaged_table_is_set_aside),
        cmocka_unit_test(a_series_is_no_set_of_samples),
        cmocka_unit_test(a_figure_in_pieces_is_set_aside),
        cmocka_unit_test(labels_and_headers_state_units),
        cmocka_unit_test(a_unit_beside_a_match_is_used),
        cmocka_unit_test(a_unit_in_a_name_or_a_field_is_used),
        cmocka_unit_test(other_columns_show_the_decimal_mark),
        cmocka_unit_test(joined_runs_are_set_aside),
        cmocka_unit_test(aggregates_are_no_samples),
        cmocka_unit_test(rows_that_differ_in_what_was_run_get_a_warning),
        cmocka_unit_test(a_match_loses_no_run),
        cmocka_unit_test(a_pointer_keeps_the_tool_s_check),
        cmocka_unit_test(ordinary_files_open),
        cmocka_unit_test(a_line_with_a_prefix_among_others_is_not_lost),
        cmocka_unit_test(a_rate_is_no_time),
        cmocka_unit_test(what_only_a_closer_reading_shows_is_no_error),
        cmocka_unit_test(runs_are_told_from_pages_and_inputs),
        cmocka_unit_test(what_cannot_be_read_is_named),
        cmocka_unit_test(a_header_that_the_search_cuts_short_is_not_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Runs that are not alike: what two files state, compared as the gate compares it. */
#include "evidence/catalogue.h"
#include "support.h"
#include "support_evidence.h"

#include <string.h>

/* The first difference, as "work NAME: A, B" or "setup NAME: A, B"; else "". Both texts are the
 * `form` with their own part in place of its %s. */
static void assert_difference(const Metric *metric, const char *form, const char *first,
                              const char *second, const char *selector, const char *expected) {
    g_autoptr(Arena) arena = arena_new();
    FileValues sides[2];
    for (size_t i = 0; i < 2; i++) {
        GString *text = g_string_append(arena_string(arena), form);
        g_string_replace(text, "%s", i ? second : first, 0);
        Outcome outcome = test_read_text(arena, metric, text->str, selector);
        if (outcome.findings.count > 0)
            fail_msg("%s", test_describe_outcome(arena, outcome));
        sides[i] = outcome.samples;
    }
    const char *found = NULL;
    EACH (a, sides[0].work)
        EACH (b, sides[1].work)
            if (!found && g_str_equal(a->name, b->name) && work_facts_differ(a, b))
                found = arena_printf(arena, "work %s: %s, %s", a->name, a->text, b->text);
    EACH (a, sides[0].setup)
        EACH (b, sides[1].setup)
            if (!found && g_str_equal(a->name, b->name) && work_facts_differ(a, b))
                found = arena_printf(arena, "setup %s: %s, %s", a->name, a->text, b->text);
    assert_string_equal(found ? found : "", expected);
}

#define DIFFER assert_difference
#define TOKENS RATE_IN("tok/s")

static void a_server_s_settings_are_compared(void **state) {
    (void)state;
    const char *json = "{'num_prompts': 9, 'completed': 9, 'output_throughput': 5, %s}";
    const char *const selectors[] = {"'field': 'output_throughput'",
                                     "'pointer': '/output_throughput'",
                                     "'match': 'throughput.: ([0-9]+)'"};
    for (size_t i = 0; i < G_N_ELEMENTS(selectors); i++) {
        DIFFER(TOKENS, json, "'max_concurrency': null", "'max_concurrency': 64", selectors[i],
               "setup max_concurrency: none, 64");
        DIFFER(TOKENS, json, "'a_new_option': 0.5", "'a_new_option': 2", selectors[i],
               "setup a_new_option: 0.5, 2");
        DIFFER(TOKENS, json,
               "'model_id': 'a', 'date': '1', 'kv_dtype': 'x', 'api_key': 'p', 'gain': 0.12345678",
               "'model_id': 'b', 'date': '2', 'kv_dtype': 'y', 'api_key': 'q', 'gain': 0.23456789",
               selectors[i], "");
        DIFFER(TOKENS, json,
               "'began': '2026-01-02T10:00', 'data': '/a/x', 'node': 'p', 'in': {'model': 'a'}",
               "'began': '2026-03-04T11:00', 'data': '/b/x', 'node': 'q', 'in': {'model': 'b'}",
               selectors[i], "");
        DIFFER(TOKENS, json, "'in': {'n': 1, 'api_key': 'p'}", "'in': {'n': 2, 'api_key': 'q'}",
               selectors[i], "setup in: {\"n\":1}, {\"n\":2}");
        DIFFER(TOKENS, json, "'concurrency': 1", "'concurrency': 64", selectors[i],
               "setup concurrency: 1, 64");
        DIFFER(TOKENS, json, "'request_rate': 0.33333333", "'request_rate': 4", selectors[i],
               "setup request_rate: 0.33333333, 4");
    }
    DIFFER(TOKENS, "= Serving Benchmark Result =\n%s\nOutput token throughput (tok/s): 5\n", "",
           "Maximum request concurrency: 8", "'field': 'output_throughput'",
           "setup max_concurrency: none, 8");
    DIFFER(TOKENS,
           "Namespace(%s, num_prompts=9)\n= Serving Benchmark Result =\nOutput token throughput "
           "(tok/s): 5\n",
           "model=a, goodput=[1, 2], request_id_prefix=p, ignore_eos=False",
           "model=b, goodput=[1, 2], request_id_prefix=q, ignore_eos=True", selectors[0],
           "setup ignore_eos: false, true");
    DIFFER(TOKENS, "= WORLD + RUNTIME INFORMATION \n===\n%s\n\nToken Throughput (tokens/sec): 5\n",
           "Issue Rate (req/sec): 1\nCP Size: 1", "Issue Rate (req/sec): 2\nCP Size: 2", "",
           "setup CP Size: 1, 2");
    const char *sglang =
        "{'total_output_tokens_retokenized': 1, 'output_throughput': 5, 'server_info': {%s}}";
    DIFFER(TOKENS, sglang, "'tp_size': 1", "'tp_size': 2", selectors[0],
           "setup server_info.tp_size: 1, 2");
    DIFFER(TOKENS, sglang, "'random_seed': 1, 'model_path': 'a', 'max_total_num_tokens': 7",
           "'random_seed': 2, 'model_path': 'b', 'max_total_num_tokens': 9",
           "'tool': 'vllm', 'field': 'output_throughput'", "");
    DIFFER(TIME_IN("s"), "{'elapsed_time': 1, 'num_requests': 9, 'total_num_tokens': %s}", "900",
           "500", "'pointer': '/elapsed_time'", "work number of tokens: 900, 500");
}

static void an_evaluation_s_settings_are_compared(void **state) {
    (void)state;
    const char *json = "{'results': {'a': {'acc,none': 0.5}}, 'n-shot': {'a': 0}, %s}";
    const char *acc = "'field': 'acc'";
#define ARGS(text) "'config': {'model': 'hf', 'model_args': " text "}"
    DIFFER(SCORE, json, "'versions': {'a': 1.0, 'b': 1}", "'versions': {'a': 3, 'b': 2}", acc,
           "work task version: 1, 3");
    DIFFER(SCORE, json, "'task_hashes': {'a': 'x'}", "'task_hashes': {'a': 'y'}", acc,
           "setup task_hashes: x, y");
    DIFFER(SCORE, json, "'chat_template_sha': null", "'chat_template_sha': 'y'", acc,
           "setup chat_template_sha: none, y");
    DIFFER(SCORE, json, ARGS("'pretrained=a'"), ARGS("{'pretrained': 'b', 'add_bos_token': true}"),
           acc, "setup config.model_args.add_bos_token: false, true");
    DIFFER(SCORE, json, ARGS("'pretrained=a,dtype=auto,token=p,add_bos_token=True'"),
           ARGS("{'pretrained': 'b', 'dtype': 'half', 'token': 'q', 'add_bos_token': true}"), acc,
           "");
    DIFFER(SCORE, json, "'configs': {'a': {'f': '<function f at 0x1>', 'metadata': {'m': 1}}}",
           "'configs': {'a': {'f': '<function f at 0x2>', 'metadata': {'m': 2}}}", acc, "");
    DIFFER(SCORE, "{'results': {'a': {'em,%s': 0.5}}, 'n-shot': {}}", "strict", "loose",
           "'pointer': '/results/a/*'", "work filter: strict, loose");
    DIFFER(SCORE, "{'doc_id': 0, 'doc_hash': 'd', 'prompt_hash': '%s', 'acc': 1}", "a", "b", acc,
           "setup prompt_hash: 2b606, 2b607");
    DIFFER(SCORE, "[%s]", "1, 2, 3", "1, 2", "'pointer': '/*', 'as': 'mean'",
           "work number of values in the mean: 3, 2");
}

static void logs_and_tables_state_settings_too(void **state) {
    (void)state;
    const char *trtexec =
        "[I] === Inference Options ===\n[I] Iterations: 9\n[I] %s\n[I] === End ===\n"
        "[I] GPU Compute Time: min = 1 ms, median = 2 ms\n";
    DIFFER(MS, trtexec, "Input inference shape: a=8x3", "Input inference shape : b=1x3", "",
           "work shape: 8x3, 1x3");
#define SHAPES(a, b) "Input inference shape: a=" a "\n[I] Input inference shape: b=" b
    DIFFER(MS, trtexec, SHAPES("8x3", "8"), SHAPES("8", "8x3"), "", "");
    DIFFER(MS, trtexec, "CUDA Graph: Disabled", "CUDA Graph: Enabled", "'match': 'median = (.)'",
           "setup CUDA Graph: Disabled, Enabled");
    DIFFER(MS, "Model batch size: %s\nLatency:\n Median: 1 ms\n", "1", "4", "'tool': 'openvino'",
           "work batch size: 1, 4");
    DIFFER(MS, trtexec, "-\n[I] DLACore:", "-\n[I] DLACore: 1", "", "setup DLACore: none, 1");
    const char *openvino = "[Step 11/11] Dumping statistics\n%s\nLatency:\n Median: 1 ms\n";
#define INPUTS(a, b) "Model inputs:\n x : f32 / [" a "]\n y : f32 / [" b "]\nModel outputs:\n"
    DIFFER(MS, openvino, INPUTS("1", "128"), INPUTS("1", "8"), "",
           "work shape: [128] [1], [1] [8]");
    DIFFER(MS, openvino, "I/O parameters:\n" INPUTS("?", "?") INPUTS("1", "8"), INPUTS("1", "8"),
           "", "");
    DIFFER(MS, openvino, "Benchmarking in full mode", "Benchmarking in inference only mode", "",
           "setup timed: full, inference only");
    DIFFER(MS, openvino, "[ INFO ]     NUM_STREAMS: 1", "[ INFO ]     NUM_STREAMS: 8", "",
           "setup NUM_STREAMS: 1, 8");
    DIFFER(TOKENS, "| model | backend | test | t/s |%s", "\n|-|-|-|-|\n| a | CUDA | tg8 | 5 |\n",
           " n_cpu_moe |\n|-|-|-|-|-|\n| a | CUDA | tg8 | 5 | 9 |\n", "", "setup n_cpu_moe: 0, 9");
    DIFFER(MS,
           "{'context': {%s}, 'benchmarks': [{'name': 'a', 'real_time': 1, 'time_unit': 'ms'}]}",
           "'host_name': 'p', 'load_avg': [1], 'mine': 1",
           "'host_name': 'q', 'load_avg': [2], 'mine': 2", "", "setup context.mine: 1, 2");
    DIFFER(MS, "{'config': {'concurrency': %s}, 't': 1}", "1", "64", "'pointer': '/t'",
           "setup concurrency: 1, 64");
    const char *table = "| model | backend | ngl | test | t/s |\n|-|-|-|-|-|\n| %s | tg8 | 5 |\n";
    DIFFER(TOKENS, table, "F16 | CUDA | 0", "Q8_0 | CUDA | 99", "", "setup n_gpu_layers: 0, 99");
    DIFFER(TOKENS, table, "F16 | CPU | 9", "Q8_0 | CUDA | 9", "'column': 't/s'",
           "setup backends: CPU, CUDA");
    DIFFER(TOKENS, "{'n_prompt': 0, 'n_gen': 8, 'avg_ts': 1, %s}",
           "'flash_attn': true, 'type_k': 'f16', 'model_size': 2",
           "'flash_attn': 1, 'type_k': 'q8_0', 'model_size': 1", "", "");
    DIFFER(LOSS, " %s  5.5 \u00B1 0.4  80 %\n\n== Perplexity statistics ==\nMean PPL(Q) : 5.5 \n",
           "560", "3", "", "work number of chunks: 560, 3");
    const char *mlperf = "MLPerf Results Summary\nSamples per second: 10\nResult is : VALID\n%s\n";
    DIFFER(RATE_IN(NULL), mlperf, "Tokens per second: 3000", "Tokens per second: 2000", "",
           "work number of tokens for each sample: 300, 200");
    DIFFER(RATE_IN(NULL), mlperf, "Scenario : Offline\ntarget_qps : 5",
           "Scenario : Offline\ntarget_qps : 9", "", "");
    DIFFER(RATE_IN(NULL), mlperf, "target_latency (ns): 5", "target_latency (ns): 9", "",
           "setup target_latency (ns): 5, 9");
    DIFFER(MS, "variant,batch_size,t\n%s,1", "a,8", "b,1", "'column': 't'",
           "setup batch_size: 8, 1");
}

static const char TASKS[] =
    "{'results': {'all': {'acc,none': 0.5}, 'a': {'acc,none': 0.25, 'acc_stderr,none': 0.1,"
    " 'acc_norm,none': 0.75}, 'b': {'alias': 'b', 'acc,none': 0.7512345}, 'c': {'4096,none': -1,"
    " 'perplexity,none': 9}}, 'group_subtasks': {'all': ['a', 'b']}, 'model_name': 'm',"
    " 'n-samples': {'a': {'effective': 4}, 'b': {'effective': 4}}}";

static void accuracies_are_counts_and_other_tasks_are_seen(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    FileValues read = test_read_text(arena, SCORE, TASKS, "'name': 'all', 'field': 'acc'").samples;
    assert_int_equal(read.total, 8);
    assert_int_equal(read.others.count, 1);
    assert_string_equal(read.others.items->name, "c");
    assert_int_equal(read.others.items->better, BETTER_LOWER);
    read = test_read_text(arena, SCORE, TASKS, "'name': 'b', 'field': 'acc'").samples;
    assert_int_equal(read.total, 0);
    assert_string_equal(read.others.items->name, "a");
    assert_near(read.others.items->score, 0.75, 0);
    assert_int_equal(read.others.items->total, 4);
}

static void a_file_is_listed_without_a_selector(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    Catalogue listed;
    char *text = g_strdelimit(arena_strdup(arena, TASKS), "'", '"');
    assert_true(catalogue_read(&listed, evidence_new(arena, test_source(arena, text)), &findings));
    GString *summary = g_string_append(arena_string(arena), listed.tool);
    EACH (entry, listed.entries)
        g_string_append_printf(summary, "; %s%s of %s: %s of %zu", entry->name,
                               entry->is_group ? "*"
                               : entry->group  ? "+"
                                               : "",
                               entry->model, entry->figures.items->field, entry->figures.count);
    assert_string_equal(summary->str,
                        "lm-eval; all* of m: acc,none of 1; a+ of m: acc_norm,none of 2; "
                        "b+ of m: acc,none of 1; c of m: perplexity,none of 1");
    text[strlen(text) - 1] = '\0';
    assert_false(catalogue_read(&listed, evidence_new(arena, test_source(arena, text)), &findings));
    assert_null(catalogue_tool_of(test_source(arena, "| model | t/s |\n|-|-|\n| a | 1 |\n")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_server_s_settings_are_compared),
        cmocka_unit_test(an_evaluation_s_settings_are_compared),
        cmocka_unit_test(logs_and_tables_state_settings_too),
        cmocka_unit_test(accuracies_are_counts_and_other_tasks_are_seen),
        cmocka_unit_test(a_file_is_listed_without_a_selector),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

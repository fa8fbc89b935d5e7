#include "base/number.h"
#include "evidence/reading.h"

#include <math.h>
#include <string.h>

static double number_at(const Node *entry, const char *key) {
    return scalar_number(node_get(entry, key));
}

NODE_INLINE bool has(Entry entry, const char *key) {
    return node_find(entry.node, key);
}

static void state_work(Reading *reading, const char *name, const Node *value) {
    reading_work(reading, name, scalar_text(reading->arena, value));
}

#define FIELD(pattern, in)                                                                         \
    { .name = (pattern), .unit = (in) }
#define HINT(pattern, in, way)                                                                     \
    { .name = (pattern), .unit = (in), .is_hint = true, .better = (way) }

/* trtexec: up to TensorRT 8.4, --exportTimes holds the warm-up queries, unmarked. */

static bool is_trtexec_query(Entry entry) {
    return has(entry, "computeMs") && has(entry, "startComputeMs");
}

/* With several streams, queries are sorted by the start of their input. */
static double trtexec_order(const Node *entry) {
    return number_at(entry, node_find(entry, "startH2dMs")  ? "startH2dMs"
                            : node_find(entry, "startInMs") ? "startInMs"
                                                            : "startComputeMs");
}

static const EntryLayout trtexec_times = {
    .recognises = is_trtexec_query,
    .order_of = trtexec_order,
    .repeats = true,
    .start_key = "startComputeMs",
    .default_field = "computeMs",
    .fields = (const ToolField[]){FIELD("*Ms", "ms"), {0}},
};

#define TRTEXEC_MEDIAN(label)                                                                      \
    { label, "\\[I\\] " label ": min = .{0,200}median = " }

static const LogLayout trtexec_log = {
    .fields = (const LogField[]){TRTEXEC_MEDIAN("GPU Compute Time"),
                                 TRTEXEC_MEDIAN("Latency"),
                                 {"Throughput", "\\[I\\] Throughput: "},
                                 TRTEXEC_MEDIAN("Enqueue Time"),
                                 TRTEXEC_MEDIAN("H2D Latency"),
                                 TRTEXEC_MEDIAN("D2H Latency"),
                                 TRTEXEC_MEDIAN("End-to-End Host Latency"),
                                 {0}},
    .failure = "&&&& FAILED",
    .causes =
        (const LogCause[]){
            {"=== Performance summary ===", "this version of trtexec does not print that field"},
            {"--dumpProfile", "--dumpProfile leaves the summary out: add --separateProfileRun"},
            {"--exportProfile", "--exportProfile, like --dumpProfile, leaves the summary out: add "
                                "--separateProfileRun"},
            {"=== Profile (", "--dumpProfile leaves the summary out: add --separateProfileRun"},
            {"--skipInference", "--skipInference only builds the engine: run it with --loadEngine"},
            {"--buildOnly", "--buildOnly only builds the engine: run it with --loadEngine"},
            {"&&&& PASSED", "the summary is read from TensorRT 8.0 on; else use --exportTimes"},
            {"", "the log ends before the run does, or is not that of trtexec"}},
};

/* benchmark_app: -pcseq repeats "Median:" for each shape, but not under "Latency:". */

static const LogLayout openvino_log = {
    .fields = (const LogField[]){{"Median", "Latency:\\h*\\R.{0,100}Median:\\h*"},
                                 {"Throughput", "Throughput:\\h*"},
                                 {0}},
    .failure = "[ ERROR ]",
    .causes =
        (const LogCause[]){
            {" percentile:",
             "-latency_percentile takes the median's place: leave it out, or use \"match\""},
            {"Throughput:", "with a MULTI device no latency is printed: use field: Throughput"},
            {"", "the log ends before the run does, or is not that of benchmark_app"}},
};

/* lm-evaluation-harness: since 0.4, a key is "metric,filter". */

static const char *task_name(Arena *arena, Entry entry) {
    (void)arena;
    return entry.key;
}

static bool is_lm_eval_task(Entry entry) {
    const Node *run = entry.run;
    return entry.key && node_is(node_get(run, "results"), NODE_MAP) &&
           (node_get(run, "n-shot") || node_get(run, "n-samples") || node_get(run, "versions") ||
            node_get(run, "higher_is_better")) &&
           node_get(node_get(run, "results"), entry.key) == entry.node;
}

/* A group states nothing of its own. Its first task stands for it. */
static const Node *of_task(const Node *run, const char *table, const char *task) {
    const Node *value = NULL;
    for (int depth = 0; task && !value && depth < 4; depth++) {
        value = node_get(node_get(run, table), task);
        task = node_text(node_items(node_get(node_get(run, "group_subtasks"), task))[0]);
    }
    return value;
}

/* Of a task, or of all the tasks of a group; NAN if unknown. `*budget` ends a circle of groups. */
static double count_examples(const Node *run, const char *task, int *budget) {
    double count = number_at(node_get(node_get(run, "n-samples"), task), "effective"), sum = 0;
    const Node *members = node_get(node_get(run, "group_subtasks"), task);
    if (!isnan(count) || node_item_count(members) == 0)
        return count;
    NODE_EACH_ITEM (member, members)
        sum += node_text(member) && --*budget > 0 ? count_examples(run, member->text, budget) : NAN;
    return sum;
}

static void describe_lm_eval(Reading *reading, Entry entry, const char *field) {
    if (!entry.key)
        return;
    const Node *config = node_get(entry.run, "config");
    int budget = 2000;
    double examples = count_examples(entry.run, entry.key, &budget);
    const Node *shots = of_task(entry.run, "n-shot", entry.key);
    reading_work(reading, "task", entry.key);
    reading_work(reading, "number of examples",
                 isnan(examples) ? NULL : number_exact(examples).text);
    state_work(reading, "number of shots", shots ? shots : node_get(config, "num_fewshot"));
    if (isnan(examples) && node_find(config, "limit")) {
        const char *limit = scalar_text(reading->arena, node_get(config, "limit"));
        reading_work(reading, "limit on examples", limit ? limit : "none");
    }
    g_autofree char *metric = g_strndup(field, strcspn(field, ","));
    const Node *higher = node_get(of_task(entry.run, "higher_is_better", entry.key), metric);
    if (node_is(higher, NODE_BOOLEAN))
        reading_check_direction(reading, node_is_true(higher) ? BETTER_HIGHER : BETTER_LOWER);
}

static const EntryLayout lm_eval = {
    .entries_key = "results",
    .recognises = is_lm_eval_task,
    .name_of = task_name,
    .describe = describe_lm_eval,
    .optional_suffix = ",none",
    .fields = (const ToolField[]){FIELD("*_stderr*", NULL),
                                  HINT("*perplexity*", NULL, BETTER_LOWER),
                                  HINT("bits_per_byte*", NULL, BETTER_LOWER),
                                  HINT("acc*", "fraction", BETTER_NONE),
                                  HINT("*_acc*", "fraction", BETTER_NONE),
                                  HINT("exact_match*", "fraction", BETTER_NONE),
                                  HINT("pass@*", "fraction", BETTER_NONE),
                                  HINT("pass_at_*", "fraction", BETTER_NONE),
                                  FIELD("*", NULL),
                                  {0}},
};

/* vLLM: its summaries leave out the requests that failed, and are 0 if all did. */

static bool vllm_failed(const Node *entry) {
    NODE_EACH_ITEM (error, node_get(entry, "errors"))
        if (node_text(error) && *node_text(error))
            return true;
    return number_at(entry, "failed") > 0 || number_at(entry, "completed") == 0 ||
           number_at(entry, "completed") < number_at(entry, "num_prompts");
}

static bool is_vllm_run(Entry entry) {
    static const char *const keys[] = {
        "num_prompts",    "completed",    "total_output_tokens", "request_throughput",
        "median_ttft_ms", "mean_ttft_ms", "median_e2el_ms",      "ttfts",
        "itls",           "tokenizer_id"};
    size_t found = 0;
    NODE_EACH_PAIR (pair, entry.node)
        found += node_is_among(pair->key, keys, G_N_ELEMENTS(keys));
    return found > 1 ||
           (has(entry, "num_prompts") && (has(entry, "failed") || has(entry, "errors"))) ||
           (has(entry, "avg_latency") && has(entry, "latencies") && has(entry, "percentiles"));
}

static void describe_vllm(Reading *reading, Entry entry, const char *field) {
    (void)field;
    const Node *requests = node_get(entry.node, "num_prompts");
    state_work(reading, "number of requests",
               requests ? requests : node_get(entry.node, "completed"));
    reading_work_amount(reading, "number of tokens read",
                        number_at(entry.node, "total_input_tokens"));
    reading_work_amount(reading, "number of tokens written",
                        number_at(entry.node, "total_output_tokens"));
}

static const EntryLayout vllm = {
    .recognises = is_vllm_run,
    .describe = describe_vllm,
    .has_failed = vllm_failed,
    .fields = (const ToolField[]){FIELD("*_ms", "ms"),
                                  FIELD("duration", "s"),
                                  FIELD("ttfts", "s"),
                                  FIELD("itls", "s"),
                                  HINT("latencies", "s", BETTER_LOWER),
                                  HINT("e2els", "s", BETTER_LOWER),
                                  HINT("tpots", "s", BETTER_LOWER),
                                  HINT("avg_latency", "s", BETTER_LOWER),
                                  HINT("elapsed_time", "s", BETTER_LOWER),
                                  HINT("percentiles", "s", BETTER_LOWER),
                                  FIELD("request_*put*", "req/s"),
                                  FIELD("*_throughput", "tok/s"),
                                  FIELD("*_tokens_per_s", "tok/s"),
                                  FIELD("*", NULL),
                                  {0}},
};

/* llama-bench: its JSON has no names, so these are the ones of its own table. */

static const char *llama_test_name(Arena *arena, Entry test) {
    const Node *entry = test.node;
    double prompt = number_at(entry, "n_prompt"), generated = number_at(entry, "n_gen");
    double depth = number_at(entry, "n_depth");
    if (!(prompt > 0 || generated > 0))
        return NULL;
    const char *name = !(generated > 0) ? arena_printf(arena, "pp%.0f", prompt)
                       : !(prompt > 0)  ? arena_printf(arena, "tg%.0f", generated)
                                        : arena_printf(arena, "pp%.0f+tg%.0f", prompt, generated);
    return depth > 0 ? arena_printf(arena, "%s@d%.0f", name, depth) : name;
}

static bool is_llama_test(Entry entry) {
    return has(entry, "n_prompt") && has(entry, "n_gen");
}

static void describe_llama_test(Reading *reading, Entry entry, const char *field) {
    /* A model's size is the same in every test. */
    if (!g_str_has_prefix(field, "model_") && !g_str_has_prefix(field, "build_"))
        reading_work(reading, "test", llama_test_name(reading->arena, entry));
}

static const EntryLayout llama_bench = {
    .recognises = is_llama_test,
    .describe = describe_llama_test,
    .name_of = llama_test_name,
    .default_field = "samples_ts",
    .fields =
        (const ToolField[]){
            FIELD("*_ts", "tok/s"), FIELD("*_ns", "ns"), FIELD("model_size", "B"), {0}},
};

/* llama-perplexity: with --kl-divergence it prints statistics in place of a final estimate. */

static bool is_marked_failed(const Node *entry) {
    return node_is_true(node_get(entry, "failed"));
}

static void describe_perplexity(Reading *reading, Entry entry, const char *field) {
    (void)field;
    state_work(reading, "number of chunks", node_get(entry.node, "chunks"));
    state_work(reading, "context size", node_get(entry.node, "n_ctx"));
}

static const EntryLayout llama_perplexity = {
    .parse = parse_llama_perplexity,
    .has_failed = is_marked_failed,
    .describe = describe_perplexity,
    .figures_key = "figures",
    .default_field = "PPL",
    .has_labels = true,
    .fields = (const ToolField[]){HINT("Same top p", "%", BETTER_HIGHER),
                                  HINT("Cor(*", "%", BETTER_HIGHER),
                                  HINT("RMS *", "%", BETTER_LOWER),
                                  HINT("*\u0394p", "%", BETTER_NONE),
                                  HINT("*", NULL, BETTER_LOWER),
                                  {0}},
};

/* MLPerf's LoadGen: an invalid run prints all its figures. The first is the scenario's own. */

static bool mlperf_failed(const Node *entry) {
    return g_strcmp0(node_get_text(entry, "Result is"), "VALID") != 0 || node_get(entry, "errors");
}

static void describe_mlperf(Reading *reading, Entry entry, const char *field) {
    (void)field;
    const char *name = node_get_text(entry.node, "Scenario");
    g_autoptr(GString) scenario = g_string_new(name);
    g_string_replace(scenario, " ", "", 0); /* once it was "Single Stream" */
    reading_work(reading, "scenario", name ? scenario->str : NULL);
}

static const EntryLayout mlperf = {
    .parse = parse_mlperf,
    .has_failed = mlperf_failed,
    .describe = describe_mlperf,
    .figures_key = "figures",
    .default_field = "",
    .has_labels = true,
    .fields = (const ToolField[]){FIELD("*(ns)", "ns"),
                                  FIELD("*percentile estimate", "ns"),
                                  FIELD("*amples per second", "samples/s"),
                                  FIELD("QPS *", "samples/s"),
                                  FIELD("*okens per second", "tok/s"),
                                  FIELD("TPS *", "tok/s"),
                                  {0}},
};

/* hyperfine: with -i, failed runs stay among the times. A code is null after a signal. */

enum { MOST_HYPERFINE_METRICS = 32 };

static const char *entry_name(Arena *arena, Entry entry) {
    (void)arena;
    return node_get_text(entry.node, "name");
}

static bool is_hyperfine_result(Entry entry) {
    return has(entry, "command") &&
           (has(entry, "exit_codes") || has(entry, "measurements") ||
            (has(entry, "times") && has(entry, "user") && has(entry, "system")));
}

static bool hyperfine_failed(const Node *entry) {
    NODE_EACH_ITEM (code, node_get(entry, "exit_codes"))
        if (scalar_number(code) != 0)
            return true;
    NODE_EACH_ITEM (run, node_get(entry, "measurements"))
        if (node_find(run, "exit_code") && number_at(run, "exit_code") != 0)
            return true;
    return false;
}

/* A quantity in any other unit than hyperfine's own stays a map, which is then no number. */
static const Node *hyperfine_value(const Node *quantity, const char *key) {
    const char *unit = node_get_text(quantity, "unit");
    bool is_known = !unit || g_str_equal(unit, "second") || g_str_equal(unit, "byte") ||
                    g_str_equal(unit, "count");
    return is_known && node_get(quantity, key) ? node_get(quantity, key) : quantity;
}

static void put_measured(Arena *arena, Node *result, const Node *runs, const char *key,
                         const char *metric) {
    Node *list = node_put_new(arena, result, key, NODE_LIST);
    NODE_EACH_ITEM (run, runs) {
        const Node *quantity = node_get(run, metric);
        node_append(arena, list, quantity ? hyperfine_value(quantity, "value") : run);
    }
}

/* Version 2 has a map for each run and a summary of each metric. It gets the lists and figures of
 * version 1, and a list for each metric. */
static const Node *reshape_hyperfine(Arena *arena, const Node *entry) {
    static const char *const figures[][3] = {
        {"mean", "time_wall_clock", "mean"},     {"median", "time_wall_clock", "median"},
        {"min", "time_wall_clock", "min"},       {"max", "time_wall_clock", "max"},
        {"stddev", "time_wall_clock", "stddev"}, {"user", "time_user", "mean"},
        {"system", "time_system", "mean"}};
    const Node *runs = node_get(entry, "measurements"), *first = node_items(runs)[0];
    if (!first)
        return entry;
    Node *result = node_new(arena, NODE_MAP);
    NODE_EACH_PAIR (pair, entry)
        node_put(arena, result, pair->key->text, pair->value);
    put_measured(arena, result, runs, "times", "time_wall_clock");
    if (node_get(first, "memory_peak_resident"))
        put_measured(arena, result, runs, "memory_usage_byte", "memory_peak_resident");
    for (size_t i = 0; i < MIN(node_pair_count(first), MOST_HYPERFINE_METRICS); i++)
        if (first->pairs[i].value->kind == NODE_MAP)
            put_measured(arena, result, runs, first->pairs[i].key->text, first->pairs[i].key->text);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        const Node *summary = node_get(node_get(entry, "summary"), figures[i][1]);
        if (node_get(summary, figures[i][2]))
            node_put(arena, result, figures[i][0], hyperfine_value(summary, figures[i][2]));
    }
    return result;
}

static const EntryLayout hyperfine = {
    .entries_key = "results",
    .reshape = reshape_hyperfine,
    .recognises = is_hyperfine_result,
    .name_of = entry_name,
    .other_name_key = "command",
    .has_failed = hyperfine_failed,
    .default_field = "times",
    .fields = (const ToolField[]){FIELD("memory_*", "B"),
                                  HINT("cpu_cycles", NULL, BETTER_LOWER),
                                  HINT("instructions", NULL, BETTER_LOWER),
                                  HINT("cache_*", NULL, BETTER_LOWER),
                                  HINT("branch_*", NULL, BETTER_LOWER),
                                  FIELD("*", "s"),
                                  {0}},
};

/* Google Benchmark: in old files only the end of its name marks an aggregate. */

static const char *aggregate_suffix(const Node *entry) {
    static const char *const suffixes[] = {"_mean", "_median", "_stddev", "_BigO", "_RMS", NULL};
    const char *name = node_get_text(entry, "name");
    const char *suffix = name && !node_get(entry, "run_type") ? strrchr(name, '_') : NULL;
    return suffix && g_strv_contains(suffixes, suffix) ? suffix : NULL;
}

static const char *google_run_name(Arena *arena, Entry benchmark) {
    const Node *entry = benchmark.node;
    const char *name = node_get_text(entry, "name"), *suffix = aggregate_suffix(entry);
    if (node_get_text(entry, "run_name"))
        return node_get_text(entry, "run_name");
    return suffix ? arena_strndup(arena, name, (size_t)(suffix - name)) : name;
}

static EntryRole google_role(const Node *entry) {
    const char *name = node_get_text(entry, "name");
    if (g_strcmp0(node_get_text(entry, "run_type"), "aggregate") != 0 && !aggregate_suffix(entry))
        return ENTRY_RUN;
    return name && g_str_has_suffix(name, "_median") ? ENTRY_SUMMARY : ENTRY_IGNORED;
}

static bool google_failed(const Node *entry) {
    return node_is_true(node_get(entry, "error_occurred")) ||
           node_is_true(node_get(entry, "skipped"));
}

static bool is_google_benchmark(Entry entry) {
    return has(entry, "real_time") && has(entry, "name");
}

static double google_order(const Node *entry) {
    return number_at(entry, "repetition_index");
}

static const EntryLayout google_benchmark = {
    .recognises = is_google_benchmark,
    .order_of = google_order,
    .entries_key = "benchmarks",
    .name_of = google_run_name,
    .role_of = google_role,
    .repeats = true,
    .identity_key = "family_index",
    .repeated_keys = true, /* a counter can be called "threads" */
    .has_failed = google_failed,
    .default_field = "real_time",
    .fields = (const ToolField[]){FIELD("real_time", UNIT_IN_ENTRY),
                                  FIELD("cpu_time", UNIT_IN_ENTRY),
                                  FIELD("*", NULL),
                                  {0}},
};

/* pytest-benchmark: --benchmark-save leaves out the samples. */

static const char *pytest_name(Arena *arena, Entry entry) {
    (void)arena;
    return node_get_text(entry.node, "fullname");
}

static bool is_pytest_benchmark(Entry entry) {
    return has(entry, "fullname") && has(entry, "stats");
}

static const EntryLayout pytest_benchmark = {
    .entries_key = "benchmarks",
    .recognises = is_pytest_benchmark,
    .name_of = pytest_name,
    .other_name_key = "name",
    .figures_key = "stats",
    .default_field = "data",
    .fallback_field = "median",
    .count_key = "rounds",
    .fields = (const ToolField[]){FIELD("data", "s"),
                                  FIELD("median", "s"),
                                  FIELD("mean", "s"),
                                  FIELD("min", "s"),
                                  FIELD("max", "s"),
                                  {0}},
};

/* sha256sum, and the like for other digests. */

static const EntryLayout checksums = {
    .parse = parse_sha256sum,
    .name_of = entry_name,
    .figures_key = "figures",
    .default_field = "digest",
    .fields = (const ToolField[]){{0}},
};

const Tool benchmark_tools[] = {
    {.name = "trtexec", .entries = &trtexec_times, .log = &trtexec_log},
    {.name = "openvino", .log = &openvino_log},
    {.name = "lm-eval", .entries = &lm_eval},
    {.name = "lm-eval-samples", .read_examples = read_lm_eval_samples},
    {.name = "vllm", .entries = &vllm},
    {.name = "llama-bench", .entries = &llama_bench},
    {.name = "llama-perplexity", .entries = &llama_perplexity},
    {.name = "mlperf", .entries = &mlperf},
    {.name = "hyperfine", .entries = &hyperfine},
    {.name = "google-benchmark", .entries = &google_benchmark},
    {.name = "pytest-benchmark", .entries = &pytest_benchmark},
    {.name = "sha256sum", .entries = &checksums},
    {0},
};

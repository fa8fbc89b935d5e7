#include "evidence/tool.h"

#include <string.h>

static double number_at(const Node *entry, const char *key) {
    return node_number(node_get(entry, key));
}

/* trtexec: up to TensorRT 8.4, --exportTimes holds the warm-up queries, unmarked. */

static const JsonLayout trtexec_times = {
    .repeats = true,
    .start_key = "startComputeMs",
    .default_field = "computeMs",
    .fields = (const FieldUnit[]){{"*Ms", "ms"}, {0}},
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
};

/* benchmark_app: -pcseq repeats "Median:" for each shape, but not under "Latency:". */

static const LogLayout openvino_log = {
    .fields = (const LogField[]){{"Median", "Latency:\\h*\\R.{0,100}Median:\\h*"},
                                 {"Throughput", "Throughput:\\h*"},
                                 {0}},
    .failure = "[ ERROR ]",
};

/* lm-evaluation-harness: since 0.4, a key is "metric,filter". */

static const char *task_name(Arena *arena, const Node *entry, const char *key) {
    (void)arena, (void)entry;
    return key;
}

static const JsonLayout lm_eval = {
    .entries_key = "results",
    .name_of = task_name,
    .optional_suffix = ",none",
    .fields = (const FieldUnit[]){{"*", NULL}, {0}},
};

/* vLLM: its summaries leave out the requests that failed, and are 0 if all did. */

static bool vllm_failed(const Node *entry) {
    NODE_EACH_ITEM (error, node_get(entry, "errors"))
        if (node_text(error) && *node_text(error))
            return true;
    return number_at(entry, "failed") > 0 || number_at(entry, "completed") == 0 ||
           number_at(entry, "completed") < number_at(entry, "num_prompts");
}

static const JsonLayout vllm = {
    .has_failed = vllm_failed,
    .fields = (const FieldUnit[]){{"*_ms", "ms"},
                                  {"duration", "s"},
                                  {"ttfts", "s"},
                                  {"itls", "s"},
                                  {"request_*put*", "req/s"},
                                  {"*_throughput", "tok/s"},
                                  {"*_tokens_per_s", "tok/s"},
                                  {"*", NULL},
                                  {0}},
};

/* llama-bench: its JSON has no names, so these are the ones of its own table. */

static const char *llama_test_name(Arena *arena, const Node *entry, const char *key) {
    (void)key;
    double prompt = number_at(entry, "n_prompt"), generated = number_at(entry, "n_gen");
    double depth = number_at(entry, "n_depth");
    if (!(prompt > 0 || generated > 0))
        return NULL;
    const char *name = !(generated > 0) ? arena_printf(arena, "pp%.0f", prompt)
                       : !(prompt > 0)  ? arena_printf(arena, "tg%.0f", generated)
                                        : arena_printf(arena, "pp%.0f+tg%.0f", prompt, generated);
    return depth > 0 ? arena_printf(arena, "%s@d%.0f", name, depth) : name;
}

static const JsonLayout llama_bench = {
    .name_of = llama_test_name,
    .default_field = "samples_ts",
    .fields = (const FieldUnit[]){{"*_ts", "tok/s"}, {"*_ns", "ns"}, {"model_size", "B"}, {0}},
};

/* hyperfine: with -i, failed runs stay among the times. A code is null after a signal. */

static const char *hyperfine_command(Arena *arena, const Node *entry, const char *key) {
    (void)arena, (void)key;
    return node_get_text(entry, "command");
}

static bool hyperfine_failed(const Node *entry) {
    NODE_EACH_ITEM (code, node_get(entry, "exit_codes"))
        if (node_number(code) != 0)
            return true;
    return false;
}

static const JsonLayout hyperfine = {
    .entries_key = "results",
    .name_of = hyperfine_command,
    .has_failed = hyperfine_failed,
    .default_field = "times",
    .fields = (const FieldUnit[]){{"memory_usage_byte", "B"}, {"*", "s"}, {0}},
};

/* Google Benchmark: in old files only the end of its name marks an aggregate. */

static const char *aggregate_suffix(const Node *entry) {
    static const char *const suffixes[] = {"_mean", "_median", "_stddev", "_BigO", "_RMS", NULL};
    const char *name = node_get_text(entry, "name");
    const char *suffix = name && !node_get(entry, "run_type") ? strrchr(name, '_') : NULL;
    return suffix && g_strv_contains(suffixes, suffix) ? suffix : NULL;
}

static const char *google_run_name(Arena *arena, const Node *entry, const char *key) {
    (void)key;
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

static const JsonLayout google_benchmark = {
    .entries_key = "benchmarks",
    .name_of = google_run_name,
    .role_of = google_role,
    .repeats = true,
    .identity_key = "family_index",
    .repeated_keys = true, /* a counter can be called "threads" */
    .has_failed = google_failed,
    .default_field = "real_time",
    .unit_key = "time_unit",
    .fields =
        (const FieldUnit[]){
            {"real_time", UNIT_IN_ENTRY}, {"cpu_time", UNIT_IN_ENTRY}, {"*", NULL}, {0}},
};

/* pytest-benchmark: --benchmark-save leaves out the samples. */

static const char *pytest_name(Arena *arena, const Node *entry, const char *key) {
    (void)arena, (void)key;
    return node_get_text(entry, "fullname");
}

static const JsonLayout pytest_benchmark = {
    .entries_key = "benchmarks",
    .name_of = pytest_name,
    .other_name_key = "name",
    .figures_key = "stats",
    .default_field = "data",
    .fallback_field = "median",
    .count_key = "rounds",
    .fields =
        (const FieldUnit[]){
            {"data", "s"}, {"median", "s"}, {"mean", "s"}, {"min", "s"}, {"max", "s"}, {0}},
};

const Tool benchmark_tools[] = {
    {"trtexec", &trtexec_times, &trtexec_log},
    {"openvino", NULL, &openvino_log},
    {"lm-eval", &lm_eval, NULL},
    {"vllm", &vllm, NULL},
    {"llama-bench", &llama_bench, NULL},
    {"hyperfine", &hyperfine, NULL},
    {"google-benchmark", &google_benchmark, NULL},
    {"pytest-benchmark", &pytest_benchmark, NULL},
    {0},
};

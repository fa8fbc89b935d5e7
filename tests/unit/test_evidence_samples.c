/* Real output of the tools, against a table of what each file holds. */
#include "base/limits.h"
#include "document/json/json.h"
#include "project/project.h"
#include "support.h"
#include "support_evidence.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *file, *name, *field, *unit, *count, *value, *note;
} Expected;

static const char *escaped(Arena *arena, const char *text) {
    return arena_adopt(arena, g_regex_escape_string(text, -1), g_free);
}

static const char *llama_name(Arena *arena, const char *name) {
    g_auto(GStrv) parts = g_strsplit_set(name, "= ", -1);
    bool prompt = strcmp(parts[1], "0") != 0, deep = strcmp(parts[5], "0") != 0;
    return arena_printf(arena, "%s%s%s%s", prompt ? "pp" : "tg", parts[prompt ? 1 : 3],
                        deep ? "@d" : "", deep ? parts[5] : "");
}

static const char *go_pattern(Arena *arena, const Expected *row) {
    g_auto(GStrv) parts = g_strsplit_set(row->name, " )", -1);
    return arena_printf(arena, "%s%s%s^%s\\s.*?\\s([0-9.]+) %s", parts[1] ? "^pkg: .*" : "",
                        parts[1] ? parts[2] : "", parts[1] ? "\\n(?:.*\\n)*?" : "",
                        escaped(arena, parts[0]), row->field);
}

/* The table names a row as "model=a batch=1". */
static void describe_row(Arena *arena, Node *map, const Expected *row) {
    g_auto(GStrv) parts = g_strsplit_set(row->name, "= ", -1);
    Node *where = node_put_new(arena, map, "where", NODE_MAP);
    node_put_text(arena, map, "column", row->field);
    for (char **part = parts; part[0] && part[1]; part += 2)
        node_put_text(arena, where, arena_strdup(arena, part[0]), arena_strdup(arena, part[1]));
}

/* For the formats and figures that no tool's description has. */
static const char *pattern_for(Arena *arena, const Expected *row) {
    if (g_str_has_prefix(row->file, "go-bench"))
        return go_pattern(arena, row);
    return g_str_has_prefix(row->file, "trtexec") && strstr(row->field, "percentile")
               ? "\\] Latency: .*percentile\\(99%\\) = ([0-9.]+)"
               : NULL;
}

static void describe_tool(Arena *arena, Node *map, const Expected *row) {
    const char *tool = arena_strndup(arena, row->file, strcspn(row->file, "/"));
    bool trtexec = g_str_has_prefix(tool, "trtexec");
    char *field =
        arena_strdup(arena, row->field + (g_str_has_prefix(row->field, "stats.") ? 6 : 0));
    char *remark = strstr(field, trtexec ? " median" : " of the");
    if (remark)
        *remark = '\0';
    node_put_text(arena, map, "tool", trtexec ? "trtexec" : tool);
    node_put_text(arena, map, "field", field);
    if (g_str_has_prefix(row->note, "all rows"))
        node_put_number(arena, map, "warmup", 0);
    if (strcmp(tool, "llama-bench") == 0)
        node_put_text(arena, map, "name", llama_name(arena, row->name));
    else if (!trtexec && strcmp(tool, "mlperf") != 0 && strcmp(row->name, "-") != 0)
        node_put_text(arena, map, "name", row->name);
}

static void check_row(const char *folder, const Expected *row, bool refused) {
    g_autoptr(Arena) arena = arena_new();
    const Source *source = file_read(arena_printf(arena, "%s/%s", folder, row->file), MEBIBYTE,
                                     "a sample", &(Findings){.arena = arena});
    assert_non_null(source);
    Node *map = node_new(arena, NODE_MAP);
    const char *pattern = pattern_for(arena, row);
    if (pattern)
        node_put_text(arena, map, "match", pattern);
    else if (g_str_has_prefix(row->file, "perf-analyzer"))
        describe_row(arena, map, row);
    else
        describe_tool(arena, map, row);
    GString *selector = arena_string(arena);
    json_write(selector, map);
    const char *unit = strcmp(row->unit, "-") != 0 ? row->unit : "ms";
    Outcome outcome = test_read_evidence(arena, source, selector->str, unit);
    double centre = outcome.samples.count && !outcome.samples.set_aside
                        ? samples_centre(&outcome.samples)
                        : NAN;
    double value = g_ascii_strtod(row->value, NULL);
    if (refused ? isfinite(centre)
                : outcome.findings.count > 0 || !(fabs(centre - value) <= 1e-12 * fabs(value)) ||
                      outcome.samples.count != g_ascii_strtoull(row->count, NULL, 10))
        fail_msg("%s %s: expected %s, and got %s", row->file, selector->str,
                 refused ? "no number" : row->value, test_describe_outcome(arena, outcome));
}

static void every_expected_value_is_read_or_refused(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    const char *folder = test_shared_path(arena, "benchmarks");
    if (!folder)
        return;
    g_autofree char *table = NULL;
    assert_true(
        g_file_get_contents(arena_printf(arena, "%s/expected.tsv", folder), &table, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(table, "\n", -1);
    size_t counts[2] = {0, 0};
    for (char **line = lines + 1; *line && **line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, "\t", 7);
        Expected row = {cells[0], cells[1], cells[2], cells[3], cells[4], cells[5], cells[6]};
        bool refused = strcmp(row.value, "NONE") == 0 || strstr(row.note, "should be refused") ||
                       strstr(row.note, "ambiguous");
        check_row(folder, &row, refused);
        counts[refused]++;
    }
    assert_true(counts[false] > 0 && counts[true] > 0);
    printf("note: %zu values read, %zu refused\n", counts[false], counts[true]);
}

static void real_runs_need_no_expression(void **state) {
    (void)state;
    const struct {
        const char *file, *selector;
        const Metric *metric;
        const char *expected;
    } cases[] = {
        {"llama.cpp/ppl-f16.log", "'tool': 'llama-perplexity'", LOSS, "8.9823"},
        {"llama.cpp/kld-q8_0.1.log", "'tool': 'llama-perplexity'", LOSS, "8.983474"},
        {"llama.cpp/kld-q4_0.1.log", "'tool': 'llama-perplexity', 'field': 'Mean KLD'", LOSS,
         "0.000309"},
        {"llama.cpp/kld-q4_0.1.log", "'tool': 'llama-perplexity', 'field': 'Same top p'",
         SCORE_IN("%"), "98.647"},
        {"llama.cpp/bench-all.json",
         "'tool': 'llama-bench', 'name': 'pp64', 'where': {'model_filename': 'f16.gguf'}",
         RATE_IN("tok/s"), "[1742.13 1792.35 1529.12 1808.59 1294.57 1289.04]"},
        {"llama.cpp/bench-all.csv",
         "'column': 'avg_ts', 'where': {'model_filename': 'q8_0.gguf', 'n_gen': 32}",
         RATE_IN("tok/s"), "474.885306"},
        {"llama.cpp/sha256sums.txt", "'tool': 'sha256sum', 'name': 'q4_0.2.gguf'", TEXT,
         "5f4d536247754fa34b3fd91df7f51df5f12c6e6099c9bfce73eb89ca19437d58"},
        {"benchmarks/lighteval/results_2026-01-21T03-44-18.458309.json",
         "'name': 'mmlu:abstract_algebra|5', 'field': 'acc'", SCORE, "0.31"},
        {"benchmarks/llama-perplexity/ik-ppl-bf16.txt", "", LOSS, "1954.5884"},
        {"benchmarks/llama-perplexity/ik-kld-iq4ks.txt", "'field': 'Mean PPL(Q)'", LOSS, "3.4567"},
        {"benchmarks/llama-perplexity/ik-kld-iq4ks.txt", "'field': 'Mean KLD'", LOSS, "0.020581"},
        {"benchmarks/llama-perplexity/ik-kld-iq4ks.txt", "'field': '99.9% KLD'", LOSS, "0.95233"},
        {"benchmarks/llama-perplexity/ik-kld-iq4ks.txt", "'field': 'Same top p'", SCORE_IN("%"),
         "94.56"},
        {"benchmarks/sglang/n100-c32.jsonl", "'field': 'output_throughput'", RATE_IN("tok/s"),
         "3151.4394910675514"},
        {"benchmarks/sglang/n100-c32.jsonl", "'field': 'median_e2e_latency_ms'", MS,
         "522.6979800499976"},
        {"benchmarks/sglang/n50-c8.jsonl", "'field': 'median_ttft_ms'", MS, "22.34043087810278"},
        {"benchmarks/trtllm-bench/v0.16-throughput.txt", "'field': 'Token Throughput'",
         RATE_IN("tok/s"), "3575.3588"},
        {"benchmarks/trtllm-bench/v0.16-throughput.txt", "'field': 'Total Latency'", MS,
         "268504.5182"},
        {"benchmarks/trtllm-bench/v0.16-throughput.txt", "'field': 'Request Throughput'",
         RATE_IN("req/s"), "27.9325"},
        {"benchmarks/ultralytics/results.csv", "'column': 'metrics/mAP50-95(B)', 'as': 'last'",
         SCORE, "0.99438"},
        {"benchmarks/ultralytics/results.csv", "'column': 'metrics/mAP50-95(B)', 'as': 'max'",
         SCORE, "0.995"},
        {"llama.cpp/runs/q8_0/bench.txt", "'name': 'tg64'", RATE_IN("tok/s"), "2861.42"},
        {"per-example/samples_mmlu_abstract_algebra_2026-07-13T18-52-24.163524.jsonl",
         "'tool': 'lm-eval-samples'", SCORE, "4 of 12"},
        {"per-example/gptq.mmlu.jsonl",
         "'pointer': '/*/correct', 'as': 'examples', 'id': 'item_id'", SCORE, "165 of 400"},
    };
    g_autoptr(Arena) arena = arena_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *path = test_shared_path(arena, cases[i].file);
        if (!path)
            return;
        const Source *source = file_read(path, MEBIBYTE, "a sample", &(Findings){.arena = arena});
        char *selector = g_strdelimit(arena_printf(arena, "{%s}", cases[i].selector), "'", '"');
        Outcome outcome = test_read_files(arena, &source, 1, selector, cases[i].metric);
        double right = 0;
        for (size_t j = 0; j < outcome.samples.count; j++)
            right += outcome.samples.values[j];
        assert_string_equal(outcome.samples.ids
                                ? arena_printf(arena, "%.0f of %zu", right, outcome.samples.count)
                                : test_describe_outcome(arena, outcome),
                            cases[i].expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_expected_value_is_read_or_refused),
                                       cmocka_unit_test(real_runs_need_no_expression)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

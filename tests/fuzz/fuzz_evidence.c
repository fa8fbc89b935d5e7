/* Reads one text as a table of rows, and through every mechanism and tool. */
#include "base/limits.h"
#include "document/csv/csv.h"
#include "document/json/json.h"
#include "evidence/catalogue.h"

#include <stdlib.h>
#include <string.h>

/* ' stands for ". */
static const char TIMES[] =
    "[{'pointer': '/*'}, {'pointer': '/*/*/0', 'unit': 's'}, {'pointer': '/results/*/times'},"
    " {'pointer': '/*/t', 'where': {'n': 1}}, {'pointer': '/benchmarks/*/real_time'},"
    " {'column': 'gpu_time'}, {'column': 'gpu_time', 'where': {'variant': 'fp8'}, 'as': 'max'},"
    " {'match': 'step: (\\\\S+)'}, {'match': '([0-9.]*) ?ms|^$'}, {'match': '(?<=(..))ms'},"
    " {'tool': 'trtexec'}, {'tool': 'trtexec', 'field': 'Throughput'}, {'tool': 'openvino'},"
    " {'tool': 'vllm', 'field': 'itls'}, {'tool': 'hyperfine', 'name': 'fp16'},"
    " {'tool': 'llama-bench', 'field': 'samples_ns', 'where': {'n_gen': 0}},"
    " {'tool': 'google-benchmark'}, {'tool': 'pytest-benchmark'},"
    " {}, {'column': 'gpu_time', 'as': 'last'}, {'tool': 'llama-bench'}, {'tool': 'vllm', 'field': "
    "'mean_ttft_ms'},"
    " {'tool': 'sglang', 'field': 'mean_ttft_ms'}, {'tool': 'aiperf', 'field': 'Request Latency'},"
    " {'tool': 'trtllm-bench', 'field': 'Total Latency'},"
    " {}, {'tool': 'aiperf', 'field': 'request latency'}, {'tool': 'vllm', 'field': 'p99_ttft_ms'},"
    " {'tool': 'llama-bench'}, {'tool': 'trtllm-bench', 'field': 'total latency'}, {'tool': "
    "'mlperf'}, {'tool': 'mlperf', 'field': 'mean latency'}]";
static const char SCORES[] =
    "[{'tool': 'lm-eval', 'field': 'acc', 'unit': 'fraction'}, {'tool': 'lm-eval-samples'},"
    " {'tool': 'lm-eval-samples', 'field': 'acc,none'}, {'tool': 'llama-perplexity'}, {'tool': "
    "'coco'},"
    " {'tool': 'lighteval', 'field': 'acc'}, {'pointer': '/results/*/*'}, {'match': '= (\\\\S+)', "
    "'as': 'last'},"
    " {'tool': 'llama-perplexity', 'field': 'same top p'}, {'tool': 'coco'},"
    " {'tool': 'lighteval', 'field': 'acc'},"
    " {'pointer': '/*/acc', 'as': 'examples', 'id': 'doc_id'},"
    " {'column': 'gpu_time', 'as': 'examples', 'id': 'variant'}]";
static const char TEXTS[] = "[{'tool': 'sha256sum'}, {'pointer': '/*/doc_hash'},"
                            " {'column': 'variant'}, {'match': '^([0-9a-f]+) '}]";

typedef LIST_OF(const Selector *) Selectors;

static void compile_selectors(Selectors *selectors, const char *list, Metric metric) {
    static Findings findings;
    Arena *arena = findings.arena = findings.arena ? findings.arena : arena_new();
    char *text = g_strdelimit(arena_strdup(arena, list), "'", '"');
    const Node *maps = json_read(source_new(arena, "selectors", text, strlen(text)), 0, &findings);
    metric.name.id = "m";
    NODE_EACH_ITEM (map, maps)
        *LIST_PUSH(arena, *selectors) =
            selector_new(map, arena_copy(arena, &metric, sizeof metric), &findings);
    if (findings.count > 0)
        abort();
}

static void read_rows(const Source *source, Arena *arena) {
    Findings findings = {.arena = arena};
    size_t samples_left = LIMIT_EVIDENCE_SAMPLES;
    Words keys = {arena, (const char *[]){"gpu_time", "variant", "job", "note", "failed"}, 5};
    Words figures = {arena, keys.items, 1};
    const Node *rows = csv_read(
        source, (CsvShape){&keys, "variant", &figures, &(Words){0}, &samples_left}, &findings);
    if ((rows != NULL) != (findings.count == 0))
        abort();
    uint32_t last_line = source_span_at(source, source->length).line;
    NODE_EACH_ITEM (row, rows)
        NODE_EACH_PAIR (pair, row)
            if (pair->value->span.line > last_line ||
                (pair->key->span.line && pair->value->span.line <= pair->key->span.line))
                abort();
}

static void read_values(Evidence *const *files, size_t count, const Selector *selector,
                        Arena *arena) {
    Findings findings = {.arena = arena};
    size_t samples_left = LIMIT_EVIDENCE_SAMPLES;
    FileValues values = {0};
    bool read = evidence_read_files(&values, files, count, selector, &samples_left, &findings);
    if (read != (findings_worst(&findings) != LEVEL_INVALID) ||
        read != (values.count > 0 || values.text || values.set_aside) ||
        (values.set_aside && findings.count == 0))
        abort();
    if (values.count > 0)
        samples_centre(&values);
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
    static Selectors selectors;
    if (selectors.count == 0) {
        compile_selectors(&selectors, TIMES, (Metric){.is_speed = true, .unit = "ms"});
        compile_selectors(&selectors, SCORES, (Metric){.better = BETTER_HIGHER, .unit = "%"});
        compile_selectors(&selectors, TEXTS, (Metric){.better = BETTER_SAME});
    }
    g_autoptr(Arena) arena = arena_new();
    const Source *source = source_new(arena, "input", arena_strndup(arena, bytes, length), length);
    read_rows(source, arena);
    Evidence *evidence = evidence_new(arena, source);
    Findings findings = {.arena = arena};
    if (catalogue_read(&(Catalogue){0}, evidence, &findings) != (findings.count == 0))
        abort();
    /* Every other input is read as a pattern's two files. */
    EACH (selector, selectors)
        read_values((Evidence *[]){evidence, evidence}, 1 + length % 2, *selector, arena);
    return 0;
}

/* Reads one text as a table of rows, and through every mechanism and tool. */
#include "base/limits.h"
#include "document/csv/csv.h"
#include "document/json/json.h"
#include "evidence/evidence.h"
#include "study/unit.h"

#include <stdlib.h>
#include <string.h>

/* ' stands for ". */
static const char SELECTORS[] =
    "[{'pointer': '/*'}, {'pointer': '/*/*/0', 'unit': 's'}, {'pointer': '/results/*/times'},"
    " {'column': 'gpu_time'}, {'match': 'step: (\\\\S+)'}, {'match': '([0-9.]*) ?ms|^$'},"
    " {'tool': 'trtexec'}, {'tool': 'trtexec', 'field': 'Throughput'}, {'tool': 'openvino'},"
    " {'tool': 'lm-eval', 'field': 'acc'}, {'tool': 'vllm', 'field': 'itls'},"
    " {'tool': 'llama-bench', 'field': 'samples_ns'}, {'tool': 'hyperfine', 'name': 'fp16'},"
    " {'tool': 'google-benchmark'}, {'tool': 'pytest-benchmark'}]";

typedef LIST_OF(const Selector *) Selectors;

static Selectors compile_selectors(void) {
    static Findings findings;
    Arena *arena = findings.arena = arena_new();
    char *text = g_strdelimit(arena_strdup(arena, SELECTORS), "'", '"');
    const Node *maps = json_read(source_new(arena, "selectors", text, strlen(text)), 0, &findings);
    Selectors selectors = {0};
    NODE_EACH_ITEM (map, maps)
        *LIST_PUSH(arena, selectors) = selector_new(map, (Target){"ms", unit_convert}, &findings);
    if (findings.count > 0)
        abort();
    return selectors;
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
                pair->value->span.line <= pair->key->span.line)
                abort();
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
    static Selectors selectors;
    if (selectors.count == 0)
        selectors = compile_selectors();
    g_autoptr(Arena) arena = arena_new();
    const Source *source = source_new(arena, "input", arena_strndup(arena, bytes, length), length);
    read_rows(source, arena);
    Evidence *evidence = evidence_new(arena, source);
    EACH (selector, selectors) {
        Findings findings = {.arena = arena};
        size_t samples_left = LIMIT_EVIDENCE_SAMPLES;
        Samples samples = {0};
        bool read = evidence_read(&samples, evidence, *selector, &samples_left, &findings);
        if (read != (findings.count == 0) || read != (samples.count > 0))
            abort();
        if (read)
            samples_centre(samples);
    }
    return 0;
}

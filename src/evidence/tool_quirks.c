/* What a description in tools.c cannot say without code. */
#include "evidence/reading.h"

bool serving_failed(const Node *entry) {
    return number_at(entry, "completed") == 0 ||
           number_at(entry, "completed") < number_at(entry, "num_prompts");
}

void check_serving(Reading *reading, ToolEntry entry, const char *key) {
    static const char *const subjects[] = {"ttft",  "tpot",   "itl",   "e2e",
                                           "input", "output", "total", NULL};
    (void)entry;
    for (Keys subject = subjects; *subject; subject++)
        if (strstr(key, *subject) && !g_str_has_suffix(key, "_tokens"))
            reading_work(reading, "metric", *subject);
}

/* The JSON has no names, so these are those of the table, without their spaces. */
const char *llama_test_name(Arena *arena, ToolEntry test) {
    double prompt = number_at(test.node, "n_prompt"), generated = number_at(test.node, "n_gen");
    double depth = number_at(test.node, "n_depth");
    GString *name = g_string_append(arena_string(arena), "");
    if (node_get_text(test.node, "test") && isnan(prompt))
        g_string_replace(g_string_append(name, node_get_text(test.node, "test")), " ", "", 0);
    if (prompt > 0)
        g_string_append_printf(name, "pp%.0f%s", prompt, generated > 0 ? "+" : "");
    if (generated > 0)
        g_string_append_printf(name, "tg%.0f", generated);
    if (depth > 0)
        g_string_append_printf(name, "@d%.0f", depth);
    return name->len ? name->str : NULL;
}

void check_llama_test(Reading *reading, ToolEntry entry, const char *key) {
    (void)key;
    reading_work(reading, "test", llama_test_name(reading->arena, entry));
}

bool mlperf_failed(const Node *entry) {
    return g_strcmp0(node_get_text(entry, "Result is"), "VALID") != 0;
}

void check_mlperf(Reading *reading, ToolEntry entry, const char *key) {
    const Node *run = entry.node;
    const char *name = node_get_text(run, "Scenario");
    g_autoptr(GString) scenario = g_string_new(name);
    (void)key;
    g_string_replace(scenario, " ", "", 0); /* once it was "Single Stream" */
    reading_work(reading, "scenario", name ? scenario->str : NULL);
    reading_work_amount(
        reading, "number of tokens for each sample",
        fmax(number_at(run, "Tokens per second") / number_at(run, "Samples per second"),
             number_at(run, "Completed tokens per second") /
                 number_at(run, "Completed samples per second")));
    /* In the other scenarios these only size the run, by the speed that is expected of it. */
    const char *load = g_str_equal(scenario->str, "Server")        ? "target_qps"
                       : g_str_equal(scenario->str, "MultiStream") ? "samples_per_query"
                                                                   : "";
    reading_setting(reading, load, node_get_text(run, load));
}

void check_coco(Reading *reading, ToolEntry entry, const char *key) {
    (void)entry;
    reading_work(reading, "metric", *key ? key : NULL);
}

/* A code is null after a signal. */
bool hyperfine_failed(const Node *entry) {
    NODE_EACH_ITEM (code, node_get(entry, "exit_codes"))
        if (scalar_number(code) != 0)
            return true;
    NODE_EACH_ITEM (run, node_get(entry, "measurements"))
        if (node_find(run, "exit_code") && number_at(run, "exit_code") != 0)
            return true;
    return false;
}

/* In 1.20 a command's memory is the highest peak of all the commands so far. */
void check_hyperfine(Reading *reading, ToolEntry entry, const char *key) {
    double peak = 0;
    if (!g_str_equal(key, "memory_usage_byte") || node_get(entry.node, "measurements"))
        return;
    NODE_EACH_ITEM (command, node_get(entry.run, "results")) {
        const Node *sizes = node_get(command, key);
        if (command == entry.node && scalar_number(node_items(sizes)[0]) == peak && peak > 0)
            reading_set_aside(reading, sizes->span,
                              "give each command a run of hyperfine of its own",
                              "its memory only repeats the peak of an earlier command");
        NODE_EACH_ITEM (size, sizes)
            peak = fmax(peak, scalar_number(size));
    }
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
const Node *reshape_hyperfine(Arena *arena, const Node *entry) {
    enum { MOST_METRICS = 32 };
    static const char *const figures[][3] = {
        {"mean", "time_wall_clock", "mean"},     {"median", "time_wall_clock", "median"},
        {"min", "time_wall_clock", "min"},       {"max", "time_wall_clock", "max"},
        {"stddev", "time_wall_clock", "stddev"}, {"user", "time_user", "mean"},
        {"system", "time_system", "mean"}};
    const Node *runs = node_get(entry, "measurements"), *first = node_items(runs)[0];
    if (!first)
        return entry;
    Node *result = node_new(arena, NODE_MAP);
    result->span = entry->span;
    NODE_EACH_PAIR (pair, entry)
        node_put(arena, result, pair->key->text, pair->value);
    put_measured(arena, result, runs, "times", "time_wall_clock");
    if (node_get(first, "memory_peak_resident"))
        put_measured(arena, result, runs, "memory_usage_byte", "memory_peak_resident");
    for (size_t i = 0; i < MIN(node_pair_count(first), MOST_METRICS); i++)
        if (first->pairs[i].value->kind == NODE_MAP)
            put_measured(arena, result, runs, first->pairs[i].key->text, first->pairs[i].key->text);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        const Node *summary = node_get(node_get(entry, "summary"), figures[i][1]);
        if (node_get(summary, figures[i][2]))
            node_put(arena, result, figures[i][0], hyperfine_value(summary, figures[i][2]));
    }
    return result;
}

/* In old files of Google Benchmark only the end of its name marks an aggregate. */
static const char *aggregate_suffix(const Node *entry) {
    static const char *const suffixes[] = {"_mean", "_median", "_stddev", "_BigO", "_RMS", NULL};
    const char *name = node_get_text(entry, "name");
    const char *suffix = name && !node_get(entry, "run_type") ? strrchr(name, '_') : NULL;
    return suffix && g_strv_contains(suffixes, suffix) ? suffix : NULL;
}

const char *google_run_name(Arena *arena, ToolEntry benchmark) {
    const Node *entry = benchmark.node;
    const char *name = node_get_text(entry, "name"), *suffix = aggregate_suffix(entry);
    if (node_get_text(entry, "run_name"))
        return node_get_text(entry, "run_name");
    return suffix ? arena_strndup(arena, name, (size_t)(suffix - name)) : name;
}

EntryRole google_role(const Node *entry) {
    const char *name = node_get_text(entry, "name");
    if (g_strcmp0(node_get_text(entry, "run_type"), "aggregate") != 0 && !aggregate_suffix(entry))
        return ENTRY_RUN;
    return name && g_str_has_suffix(name, "_median") ? ENTRY_SUMMARY : ENTRY_IGNORED;
}

/* An aggregate's "iterations" are the repetitions that had no error. */
bool google_failed(const Node *entry) {
    return g_strcmp0(node_get_text(entry, "run_type"), "aggregate") == 0 &&
           number_at(entry, "iterations") > 0 &&
           number_at(entry, "iterations") < number_at(entry, "repetitions");
}

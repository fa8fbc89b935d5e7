/* A job's own rows, as columns and cells. */
#include "measure/private.h"

static bool is_paired(const Results *results) {
    return results->stage->table == &results->plan->study->speed && results->stage->rounds > 1;
}

Words rows_columns(Arena *arena, const Results *results) {
    const Plan *plan = results->plan;
    Words columns = {.arena = arena};
    words_add(&columns, "job");
    words_add(&columns, "hardware");
    if (results->stage->kind == STAGE_ROUNDS && plan->study->workloads.count > 0)
        words_add(&columns, "workload");
    words_add(&columns, "variant");
    if (results->stage->kind == STAGE_EVALUATION)
        words_add(&columns, "build");
    EACH (stage, plan->stages)
        EACH (probe, stage->probes)
            if (strcmp(stage->output, results->stage->output) == 0)
                words_add(&columns, probe->metric->name.id);
    words_add(&columns, "failed");
    if (plan->hardware->stack && plan_may_write(plan, "software"))
        words_add(&columns, "software");
    if (is_paired(results) && plan_may_write(plan, "paired"))
        words_add(&columns, "paired");
    words_add(&columns, stamp_key(arena, plan->study, "stamp"));
    words_add(&columns, stamp_key(arena, plan->study, "unfinished"));
    return columns;
}

bool result_is_measured(const SubjectResult *result) {
    return result->runs > 0 && !result->failed;
}

bool result_has_row(const SubjectResult *result) {
    return result->runs > 0 || result->failed || result->stopped_job;
}

bool results_have_failure(AllResults all) {
    EACH (results, all)
        for (size_t i = 0; i < results->stage->subjects.count; i++)
            if (results->subjects[i].failed)
                return true;
    return false;
}

const char *rows_cell(const Results *results, size_t index, const char *key, const Layout *layout) {
    Arena *arena = layout->columns.arena;
    const Plan *plan = results->plan;
    const Stage *stage = results->stage;
    const Subject *subject = &stage->subjects.items[index];
    const SubjectResult *result = &results->subjects[index];
    for (size_t i = 0; i < stage->probes.count && result_is_measured(result); i++)
        if (strcmp(key, stage->probes.items[i].metric->name.id) == 0)
            return readings_cell(arena, results, index, i, layout->may_have_decimal_commas);
    if (!plan_may_write(plan, key))
        return "";
    const char *const texts[][2] = {
        {"job", plan->job},
        {"hardware", plan->hardware->name.id},
        {"workload", subject->workload ? subject->workload->name.id : NULL},
        {"variant", subject->variant->name.id},
        {"build", subject->build ? arena_printf(arena, "%zu", subject->build) : NULL},
        {"failed", result->failed},
        {"software", software_cell(arena, plan->hardware)},
        {"paired", is_paired(results) && result_is_measured(result) ? "true" : NULL},
        {stamp_key(arena, plan->study, "stamp"), stage->stamp},
        {stamp_key(arena, plan->study, "unfinished"), layout->unfinished}};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (strcmp(key, texts[i][0]) == 0)
            return texts[i][1] ? texts[i][1] : "";
    return NULL;
}

void rows_append(GString *out, const Results *results, const Layout *layout, GHashTable *written) {
    for (size_t i = 0; i < results->stage->subjects.count; i++) {
        const SubjectResult *result = &results->subjects[i];
        if (!result_has_row(result) || (written && g_hash_table_contains(written, result)))
            continue;
        EACH (key, layout->columns) {
            const char *text = rows_cell(results, i, *key, layout);
            if (key != layout->columns.items)
                g_string_append_c(out, layout->delimiter);
            csv_append_cell(out, text ? text : "", layout->delimiter);
        }
        g_string_append(out, layout->line_break);
    }
}

const char *rows_header(const Words *columns) {
    return arena_concat(columns->arena, words_join(columns, ",", ","), "\n", NULL);
}

void results_append_csv(GString *out, const Results *results, const char *unfinished) {
    g_autoptr(Arena) arena = arena_new();
    Layout layout = {rows_columns(arena, results), ',', "\n", false, unfinished};
    rows_append(g_string_append(out, rows_header(&layout.columns)), results, &layout, NULL);
}

/* A job's own rows, as columns and cells. */
#include "document/csv/lines.h"
#include "measure/private.h"

static bool is_paired(const Job *job, const Stage *stage) {
    return stage->table == &job->study->speed && stage->rounds > 1;
}

Words rows_columns(Arena *arena, const Job *job, const Stage *stage) {
    Words columns = {.arena = arena};
    words_add(&columns, "job");
    words_add(&columns, "hardware");
    if (stage->kind == STAGE_ROUNDS && job->study->workloads.count > 0)
        words_add(&columns, "workload");
    words_add(&columns, "variant");
    if (stage->kind == STAGE_EVALUATION)
        words_add(&columns, "build");
    EACH (other, job->stages)
        EACH (probe, other->probes)
            if (strcmp(other->output, stage->output) == 0)
                words_add(&columns, probe->metric->name.id);
    words_add(&columns, "failed");
    if (job->hardware->stack && job_may_write(job, "software"))
        words_add(&columns, "software");
    if (is_paired(job, stage) && job_may_write(job, "paired"))
        words_add(&columns, "paired");
    words_add(&columns, stamp_key(arena, job->study, "stamp"));
    words_add(&columns, stamp_key(arena, job->study, "unfinished"));
    return columns;
}

bool subject_is_measured(const Subject *subject) {
    return subject->runs > 0 && !subject->failed;
}

bool subject_has_row(const Subject *subject) {
    return subject->runs > 0 || subject->failed || subject->stopped_job;
}

const char *rows_cell(const Job *job, Turn turn, const char *key, const Layout *layout) {
    Arena *arena = layout->columns.arena;
    const Subject *subject = turn.subject;
    for (size_t i = 0; i < turn.stage->probes.count && subject_is_measured(subject); i++)
        if (strcmp(key, turn.stage->probes.items[i].metric->name.id) == 0)
            return readings_cell(arena, job, turn, i, layout->may_have_decimal_commas);
    if (!job_may_write(job, key))
        return "";
    const char *const texts[][2] = {
        {"job", job->name},
        {"hardware", job->hardware->name.id},
        {"workload", subject->workload ? subject->workload->name.id : NULL},
        {"variant", subject->variant->name.id},
        {"build", subject->build ? arena_printf(arena, "%zu", subject->build) : NULL},
        {"failed", subject->failed},
        {"software", software_cell(arena, job->hardware)},
        {"paired", is_paired(job, turn.stage) && subject_is_measured(subject) ? "true" : NULL},
        {stamp_key(arena, job->study, "stamp"), turn.stage->stamp},
        {stamp_key(arena, job->study, "unfinished"), job->stop}};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (strcmp(key, texts[i][0]) == 0)
            return texts[i][1] ? texts[i][1] : "";
    return NULL;
}

void rows_append(GString *out, const Job *job, Turn turn, const Layout *layout) {
    if (!subject_has_row(turn.subject))
        return;
    EACH (key, layout->columns) {
        const char *text = rows_cell(job, turn, *key, layout);
        if (key != layout->columns.items)
            g_string_append_c(out, layout->delimiter);
        csv_append_cell(out, text ? text : "", layout->delimiter);
    }
    g_string_append(out, layout->line_break);
}

void rows_append_csv(GString *out, const Job *job, Stage *stage) {
    Layout layout = {rows_columns(job->arena, job, stage), ',', "\n", false};
    g_string_append_printf(out, "%s\n", words_join(&layout.columns, ",", ","));
    EACH (subject, stage->subjects)
        rows_append(out, job, (Turn){stage, subject, 0}, &layout);
}

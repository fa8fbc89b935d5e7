/* What a row in a results file is to this job: its own, one that it replaces, or one that stays. */
#include "measure/private.h"

size_t merge_column(const Merge *merge, const char *key) {
    for (size_t i = 0; i < merge->layout.columns.count; i++)
        if (strcmp(merge->layout.columns.items[i], key) == 0)
            return i;
    return SIZE_MAX;
}

const char *merge_cell(const Merge *merge, const CsvLine *row, const char *key) {
    const CsvCell *cell = csv_table_cell(row, merge_column(merge, key));
    return cell ? cell->text : NULL;
}

/* A cell of "retired", "stamp" or "unfinished". */
static const char *row_mark(const Merge *merge, const CsvLine *row, const char *key) {
    return cell_said(merge_cell(merge, row, stamp_key(merge->arena, merge->plan->study, key)));
}

static const Variant *row_variant(const Merge *merge, const CsvLine *row) {
    const char *id = merge_cell(merge, row, "variant");
    const Variant *found = NULL;
    EACH (variant, merge->plan->study->variants)
        if (id && (found ? strcmp : g_ascii_strcasecmp)(variant->name.id, id) == 0)
            found = variant;
    return found;
}

static bool is_row_of(const Merge *merge, const CsvLine *row, const Subject *subject) {
    return row_variant(merge, row) == subject->variant &&
           row_is_of_build(merge_cell(merge, row, "build"), subject) &&
           g_strcmp0(merge_cell(merge, row, "workload"),
                     subject->workload ? subject->workload->name.id : NULL) == 0;
}

bool merge_counts_here(const Merge *merge, const CsvLine *row) {
    const Plan *plan = merge->plan;
    const char *hardware = merge_cell(merge, row, "hardware");
    bool is_here = hardware ? strcmp(hardware, plan->hardware->name.id) == 0
                            : plan->study->hardware.count == 1;
    return merge_cell(merge, row, "job") && is_here && !row_mark(merge, row, "retired");
}

bool merge_is_own(const Merge *merge, const CsvLine *row) {
    return g_strcmp0(merge_cell(merge, row, "job"), merge->plan->job) == 0;
}

bool merge_is_replaced(const Merge *merge, const CsvLine *row, const Metric *metric) {
    EACH (results, merge->stages) {
        const Stage *stage = (*results)->stage;
        bool has_metric = !metric;
        EACH (probe, stage->probes)
            has_metric |= probe->metric == metric;
        for (size_t i = 0; has_metric && i < stage->subjects.count; i++)
            if (result_is_measured(&(*results)->subjects[i]) &&
                is_row_of(merge, row, &stage->subjects.items[i]))
                return true;
    }
    return false;
}

static char *figure_key(const Merge *merge, const CsvLine *row, const Variant *variant,
                        const Metric *metric) {
    return arena_concat(merge->arena, merge_cell(merge, row, "job"), "\n",
                        variant ? variant->name.id : "", "\n", metric->name.id, "\n",
                        merge_cell(merge, row, "workload"), NULL);
}

void merge_hold_partners(Merge *merge, const CsvLine *row) {
    const Study *study = merge->plan->study;
    const Stage *stage = merge->first->stage;
    const char *stamp = row_mark(merge, row, "stamp");
    const char *software =
        plan_may_write(merge->plan, "software") ? merge_cell(merge, row, "software") : NULL;
    if (stage->table != &study->speed || row_mark(merge, row, "unfinished") ||
        (stamp && strcmp(stamp, stage->stamp) != 0) ||
        !software_is_current(software, merge->plan->hardware))
        return;
    bool *partners = ARENA_NEW(merge->arena, bool, study->variants.count);
    plan_mark_partners(study, row_variant(merge, row), partners);
    EACH (metric, study->speed.metrics) {
        if (!merge_cell(merge, row, metric->name.id) || merge_is_replaced(merge, row, metric))
            continue;
        EACH (variant, study->variants)
            if (partners[variant->name.index])
                g_hash_table_add(merge->held, figure_key(merge, row, variant, metric));
    }
}

const Results *merge_writer_of(const Merge *merge, const CsvLine *row, size_t *index) {
    EACH (results, merge->stages) {
        const Stage *stage = (*results)->stage;
        for (*index = 0; *index < stage->subjects.count; ++*index)
            if (is_row_of(merge, row, &stage->subjects.items[*index]) &&
                g_strcmp0(row_mark(merge, row, "stamp"), stage->stamp) == 0)
                return *results;
    }
    return NULL;
}

bool merge_has_figure(const Merge *merge, const CsvLine *row) {
    EACH (metric, merge->first->stage->table->metrics)
        if (merge_cell(merge, row, metric->name.id))
            return true;
    return false;
}

bool merge_part_figures(const Merge *merge, const CsvLine *row, const char **staying,
                        const char **going, bool *any_stays) {
    bool any_goes = false;
    EACH (metric, merge->first->stage->table->metrics) {
        if (!merge_cell(merge, row, metric->name.id))
            continue;
        const char *key = figure_key(merge, row, row_variant(merge, row), metric);
        bool goes =
            merge_is_replaced(merge, row, metric) && !g_hash_table_contains(merge->held, key);
        (goes ? going : staying)[merge_column(merge, metric->name.id)] = "";
        *(goes ? &any_goes : any_stays) = true;
    }
    return any_goes || (!*any_stays && merge_is_replaced(merge, row, NULL));
}

#include "base/limits.h"
#include "base/number.h"
#include "study/load/loader.h"

static int compare_series(const Row *a, const Row *b) {
    int order = cell_compare(a->cell, b->cell);
    return order ? order : COMPARE(a->variant->name.index, b->variant->name.index);
}

static int compare_jobs(const Row *a, const Row *b) {
    int order = compare_series(a, b);
    return order ? order : g_strcmp0(a->job, b->job);
}

static int compare_runs(const Row *a, const Row *b) {
    int order = compare_jobs(a, b);
    return order ? order : g_strcmp0(a->build, b->build);
}

static int compare_rows(const void *left, const void *right) {
    const Row *a = left, *b = right;
    int order = compare_runs(a, b);
    return order ? order : COMPARE(a->index, b->index);
}

static int compare_parts(const void *left, const void *right) {
    const Row *a = left, *b = right;
    int order = compare_jobs(a, b);
    return order ? order : COMPARE(a->index, b->index);
}

static void sort_rows(Rows rows, int (*compare)(const void *, const void *)) {
    if (rows.count > 1)
        qsort(rows.items, rows.count, sizeof(Row), compare);
    EACH (row, rows)
        EACH (measurement, row->measurements)
            measurement->row = row;
}

static void refuse_repeat(Loader *loader, const Measurement *first, const Measurement *second) {
    Span earlier = first->row->span;
    bool same_file = earlier.source == second->row->span.source;
    LOADER_ERROR(loader, "duplicate-row", second->row->span,
                 "\"%s\" of \"%s\" is given twice for one hardware, workload, job and build; the "
                 "first is at %s%s%u",
                 second->metric->name.id, second->row->variant->name.id,
                 same_file ? "line " : earlier.source->path, same_file ? "" : ":", earlier.line);
    findings_help(loader->findings,
                  "tell the rows apart with \"job\" or \"build\", or list the samples in one row");
}

/* Rows arrive in order, so only a metric's last group can be the right one. */
static void add_to_group(Loader *loader, const Measurement *measurement) {
    Metric *metric = &loader->study->metrics.items[measurement->metric->name.index];
    Cell cell = measurement->row->cell;
    Group *group = metric->groups.count ? &metric->groups.items[metric->groups.count - 1] : NULL;
    if (!group || cell_compare(group->cell, cell) != 0) {
        group = LIST_PUSH(loader->arena, metric->groups);
        *group = (Group){.metric = metric, .cell = cell};
    } else if (compare_runs(group->all.items[group->all.count - 1]->row, measurement->row) == 0) {
        refuse_repeat(loader, group->all.items[group->all.count - 1], measurement);
        return;
    }
    *LIST_PUSH(loader->arena, group->all) = measurement;
}

static void index_table(Loader *loader, Rows rows) {
    size_t in_job = 0;
    sort_rows(rows, compare_rows);
    EACH (row, rows) {
        in_job = row > rows.items && compare_jobs(row - 1, row) == 0 ? in_job + 1 : 1;
        if (in_job == LIMIT_ROWS_IN_JOB + 1) {
            LOADER_ERROR(loader, "limit", row->span,
                         "\"%s\" has more than the limit of 100 rows in one cell and job",
                         row->variant->name.id);
            findings_help(loader->findings, "list repeated runs in one row as samples");
        }
        EACH (measurement, row->measurements)
            if (in_job <= LIMIT_ROWS_IN_JOB)
                add_to_group(loader, measurement);
    }
}

void index_rows(Loader *loader) {
    index_table(loader, loader->study->speed.rows);
    index_table(loader, loader->study->quality.rows);
    sort_rows(loader->study->split, compare_parts);
}

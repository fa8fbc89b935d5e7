/* Puts the rows in order and in groups, and finds those that repeat a run or its evidence. */
#include "base/limits.h"
#include "base/number.h"
#include "study/load/load.h"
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
    findings_add(loader->findings, CODE_DUPLICATE_ROW, second->row->span,
                 "\"%s\" of \"%s\" is given twice for one hardware, workload, job and build; the "
                 "first is at %s%s%u",
                 second->metric->name.id, second->row->variant->name.id,
                 same_file ? "line " : earlier.source->path, same_file ? "" : ":", earlier.line);
    findings_help(loader->findings,
                  "tell the rows apart with \"job\" or \"build\", or list the samples in one row");
}

/* One run may give a raw figure, and a gain over each other variant. */
static const Measurement *find_repeat(Series series, const Measurement *measurement) {
    for (size_t i = series.count; i > 0; i--) {
        const Measurement *earlier = series.items[i - 1];
        if (compare_runs(earlier->row, measurement->row) != 0)
            break;
        if (earlier->value.over == measurement->value.over)
            return earlier;
    }
    return NULL;
}

/* Rows arrive in order, so only a metric's last group can be the right one. */
static void add_to_group(Loader *loader, const Measurement *measurement) {
    Metric *metric = &loader->study->metrics.items[measurement->metric->name.index];
    Cell cell = measurement->row->cell;
    Group *group = metric->groups.count ? &metric->groups.items[metric->groups.count - 1] : NULL;
    if (!group || cell_compare(group->cell, cell) != 0) {
        group = LIST_PUSH(loader->arena, metric->groups);
        *group = (Group){.metric = metric, .cell = cell, .index = loader->study->group_count++};
    }
    metric->has_baseline |= measurement->row->variant == loader->study->baseline;
    const Measurement *repeated = find_repeat(group->all, measurement);
    if (measurement->value.form == VALUE_SET_ASIDE)
        *LIST_PUSH(loader->arena, group->set_aside) = measurement;
    else if (repeated)
        refuse_repeat(loader, repeated, measurement);
    else
        *LIST_PUSH(loader->arena, group->all) = measurement;
}

static int compare_sources(const Measurement *a, const Measurement *b) {
    int order = COMPARE(a->metric, b->metric);
    return order ? order : strcmp(a->value.file->origin, b->value.file->origin);
}

static int compare_uses(const void *left, const void *right) {
    const Measurement *a = *(Measurement *const *)left, *b = *(Measurement *const *)right;
    int order = compare_sources(a, b);
    return order ? order : compare_rows(a->row, b->row);
}

static void set_aside_shared(Loader *loader, Measurement **uses, size_t count,
                             const Measurement *twin, const char *cause) {
    findings_add(loader->findings, CODE_SAME_EVIDENCE, twin->node->span,
                 "%s is set aside here and at line %u: %s", twin->metric->name.label,
                 uses[0]->node->span.line, cause);
    findings_help(loader->findings, "point each row at its own run's file, or pick its part of the "
                                    "file with \"name\" or \"where\"");
    for (size_t i = 0; i < count; i++)
        value_set_aside(&uses[i]->value, cause);
}

/* `uses` are of one file and selector in one cell. Nothing says which of them it really is. */
static void set_aside_twins(Loader *loader, Measurement **uses, size_t count) {
    const Row *first = uses[0]->row;
    size_t twin = 1;
    while (twin < count && uses[twin]->row->variant == first->variant &&
           g_strcmp0(uses[twin]->row->build, first->build) == 0)
        twin++;
    if (twin == count)
        return;
    const char *own = first->variant->name.label, *other = uses[twin]->row->variant->name.label;
    const char *cause =
        own == other
            ? arena_printf(loader->arena, "one file stands for two builds of %s", own)
            : arena_printf(loader->arena, "one file stands for both %s and %s", own, other);
    set_aside_shared(loader, uses, count, uses[twin], cause);
}

static bool has_digest(const FileValues *read, const FileDigest *wanted) {
    EACH (own, read->files)
        if (strcmp(own->sha256(own->file), wanted->sha256(wanted->file)) == 0)
            return true;
    return false;
}

/* Two models may well give the same answers, or the same digest of their output. */
static bool is_copy(const Value *own, const Value *other) {
    const FileValues *a = own->file, *b = other->file;
    if (a->places != b->places || a->files.count != b->files.count ||
        own->centre != other->centre || (own->form == VALUE_EXAMPLES && own->full_score > 0))
        return false;
    EACH (file, a->files)
        if (!has_digest(b, file))
            return false;
    return a->files.count > 0;
}

static int compare_contents(const Measurement *a, const Measurement *b) {
    int order = a->metric != b->metric ? COMPARE(a->metric, b->metric)
                                       : cell_compare(a->row->cell, b->row->cell);
    return order ? order : COMPARE(a->value.file->places, b->value.file->places);
}

/* The baseline's come first among their like. */
static int compare_copies(const void *left, const void *right) {
    const Measurement *a = *(Measurement *const *)left, *b = *(Measurement *const *)right;
    int order = compare_contents(a, b);
    order = order ? order
                  : COMPARE(b->row->variant->role == ROLE_BASELINE,
                            a->row->variant->role == ROLE_BASELINE);
    return order ? order : compare_rows(a->row, b->row);
}

/* A candidate's file that is byte for byte the baseline's was not written by its own run. If
 * `measure` did run both, the candidate is lossless, or the command ignored the variant. */
static void doubt_copy(Loader *loader, Measurement *own, Measurement *baseline) {
    const char *stamp = stamp_key(loader->arena, loader->study, "stamp");
    const char *cause =
        arena_printf(loader->arena, "the file of %s is a copy of that of %s",
                     own->row->variant->name.label, baseline->row->variant->name.label);
    if (!node_get(own->row->node, stamp) || !node_get(baseline->row->node, stamp))
        set_aside_shared(loader, (Measurement *[]){baseline, own}, 2, own, cause);
    else
        *LIST_PUSH(loader->arena, ((Row *)own->row)->doubts) = (ValueDoubt){
            CODE_SAME_BUILD, own->row->span,
            "its output is byte for byte the baseline's, so both may be of the same build",
            "see that the command uses STUDYGATE_VARIANT; if the candidate is lossless, waive "
            "this"};
}

static void find_copies(Loader *loader, Measurement **uses, size_t count) {
    qsort(uses, count, sizeof(Measurement *), compare_copies);
    for (size_t i = 0, first = 0; i < count; i++) {
        first = compare_contents(uses[first], uses[i]) == 0 ? first : i;
        bool is_candidate = uses[i]->row->variant->role == ROLE_CANDIDATE;
        for (size_t j = first; is_candidate && uses[j]->row->variant->role == ROLE_BASELINE; j++)
            if (is_copy(&uses[i]->value, &uses[j]->value))
                doubt_copy(loader, uses[i], uses[j]);
    }
}

static void find_shared_evidence(Loader *loader, Rows rows) {
    LIST_OF(Measurement *) uses = {0};
    EACH (row, rows)
        EACH (measurement, row->measurements)
            if (measurement->value.file && measurement->value.file->origin)
                *LIST_PUSH(loader->arena, uses) = measurement;
    if (!uses.items)
        return;
    qsort(uses.items, uses.count, sizeof(Measurement *), compare_uses);
    for (size_t first = 0, end = 0; first < uses.count; first = end) {
        Measurement *use = uses.items[first];
        while (end < uses.count && compare_sources(use, uses.items[end]) == 0 &&
               cell_compare(use->row->cell, uses.items[end]->row->cell) == 0)
            end++;
        if (end < uses.count && compare_sources(use, uses.items[end]) == 0)
            use->value.is_shared = uses.items[end]->value.is_shared = true;
        set_aside_twins(loader, uses.items + first, end - first);
    }
    find_copies(loader, uses.items, uses.count);
}

static void index_table(Loader *loader, Rows rows) {
    size_t in_job = 0;
    sort_rows(rows, compare_rows);
    find_shared_evidence(loader, rows);
    EACH (row, rows) {
        *LIST_PUSH(loader->arena, loader->study->variants.items[row->variant->name.index].rows) =
            row;
        in_job = row > rows.items && compare_jobs(row - 1, row) == 0 ? in_job + 1 : 1;
        if (in_job == LIMIT_ROWS_IN_JOB + 1) {
            findings_add(loader->findings, CODE_LIMIT, row->span,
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

/* Every measurement, in as few and as small tables as will hold them. */
#include "base/number.h"
#include "report/section/parts.h"
#include "report/section/pivot.h"

#include <math.h>

#define LEFT_OUT "\u2020"

enum { MOST_METRICS_WITH_GAINS = 2 };

/* The measurements of one table, and what its caption must say. */
typedef struct {
    const Section *section;
    Series all;
    bool is_split, notes_differences;
    const Metric *first;
    size_t metric_count;
    bool hardware_differs, workloads_differ, jobs_differ, variants_differ, counts_differ;
    const char *stack; /* of the first hardware */
    size_t sample_count;
    bool has_intervals, has_gains, has_partners, has_left_out, has_other_stack;
    Data data;
} Batch;

static int compare_pools(Selection a, Selection b) {
    int order = COMPARE(a.count, b.count);
    for (size_t i = 0; !order && i < a.count; i++)
        order = COMPARE(a.items[i]->index, b.items[i]->index);
    return order;
}

static int compare_jobs(const Row *a, const Row *b) {
    int order = compare_pools(a->pooled_hardware, b->pooled_hardware);
    order = order ? order : compare_pools(a->pooled_workloads, b->pooled_workloads);
    order = order ? order : cell_compare(a->cell, b->cell);
    return order ? order : name_compare(a->job, b->job);
}

static int compare_measurements(const void *left, const void *right) {
    const Measurement *a = *(Measurement *const *)left, *b = *(Measurement *const *)right;
    int order = compare_jobs(a->row, b->row);
    order = order ? order : COMPARE(a->row->variant->name.index, b->row->variant->name.index);
    order = order ? order : COMPARE(a->row->index, b->row->index);
    return order ? order : COMPARE(a->metric->name.index, b->metric->name.index);
}

static void survey(Batch *batch) {
    const Row *first = batch->all.items[0]->row;
    const Hardware *main = NULL;
    EACH (item, batch->all) {
        const Row *row = (*item)->row;
        const Value *value = &(*item)->value;
        main = main ? main : row->cell.hardware;
        batch->stack = main ? batch->section->stacks[main->name.index] : NULL;
        batch->has_other_stack |=
            row->cell.hardware && g_strcmp0(row->cell.hardware->stack, main->stack) != 0;
        batch->hardware_differs |= row->cell.hardware != first->cell.hardware ||
                                   compare_pools(row->pooled_hardware, first->pooled_hardware);
        batch->workloads_differ |= row->cell.workload != first->cell.workload ||
                                   compare_pools(row->pooled_workloads, first->pooled_workloads);
        batch->jobs_differ |= g_strcmp0(row->job, first->job) != 0;
        batch->variants_differ |= row->variant != first->variant;
        batch->has_gains |= value->over != NULL;
        batch->has_partners |=
            (*item)->metric->is_speed && row->variant->against->role != ROLE_BASELINE;
        batch->has_left_out |= !cell_is_gated(row->cell);
        batch->has_intervals |=
            !value->over && (figure_is_estimate(value) || value->form == VALUE_RANGE);
        if (value->form != VALUE_SAMPLES || value->of_checks)
            continue;
        batch->counts_differ |= batch->sample_count && batch->sample_count != value->sample_count;
        batch->sample_count = value->sample_count;
    }
}

/* "B200, 512 px, job 2": what tells the row from the others if `differing`, else what all share,
 * but for the workload. */
static const char *place_text(const Batch *batch, const Row *row, bool differing) {
    Arena *arena = batch->section->arena;
    const char *hardware = name_hardware_of(arena, batch->section->stacks, row, batch->stack);
    if (hardware && !differing && batch->stack)
        hardware = arena_concat(arena, hardware, " with ", batch->stack, NULL);
    const char *const parts[] = {
        batch->hardware_differs == differing ? hardware : NULL,
        batch->workloads_differ && differing ? name_workload_of(arena, row) : NULL,
        batch->jobs_differ == differing && row->job ? arena_concat(arena, "job ", row->job, NULL)
                                                    : NULL,
        batch->is_split && batch->variants_differ == differing ? row->variant->name.label : NULL};
    Words words = {.arena = arena};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            words_add(&words, parts[i]);
    return words_join(&words, ", ", ", ");
}

static const char *place_heading(const Batch *batch) {
    if (batch->hardware_differs)
        return batch->workloads_differ ? "Device, workload" : "Device";
    return batch->workloads_differ ? "Workload" : batch->jobs_differ ? "Job" : "Variant";
}

static const char *variant_text(const Batch *batch, const Measurement *own) {
    Arena *arena = batch->section->arena;
    const Row *row = own->row;
    const char *text =
        own->metric->is_speed ? name_with_partner(arena, row->variant) : row->variant->name.label;
    if (row->build)
        text = arena_concat(arena, text, ", build ", row->build, NULL);
    return row->builds > 1 ? arena_printf(arena, "%s, %d builds", text, row->builds) : text;
}

/* False if every figure is a gain, to which the unit does not apply. */
static bool has_raw(const Metric *metric) {
    bool has_gain = false;
    EACH (group, metric->groups)
        EACH (item, group->all) {
            if (!(*item)->value.over)
                return true;
            has_gain = true;
        }
    return !has_gain;
}

static const char *metric_text(Arena *arena, const Metric *metric) {
    if (!has_raw(metric))
        return metric->name.label;
    bool says_lower = metric->better == BETTER_LOWER && !metric->is_speed;
    return arena_concat(arena, figure_heading(arena, metric->name.label, metric),
                        metric->better == BETTER_HIGHER ? " \u2191"
                        : says_lower                    ? " \u2193"
                                                        : "",
                        NULL);
}

/* "30–35% less" for "30..35% less over fp8". */
static const char *change_text(Arena *arena, const char *typed) {
    const char *over = strstr(typed, " over ");
    GString *text = g_string_append_len(arena_string(arena), typed, over ? over - typed : -1);
    g_string_replace(text, "..", "\u2013", 1);
    return text->str;
}

static const char *value_text(const Batch *batch, const Measurement *measurement) {
    Arena *arena = batch->section->arena;
    const Measurement *own = figure_readable(arena, measurement);
    const Value *value = &own->value;
    const char *text = figure_value(arena, own);
    if (value->form == VALUE_SAMPLES && !value->of_checks) {
        text = figure_as_typed(arena, own, value->centre);
        Words details = {.arena = arena};
        if (value->low != value->high)
            words_add(&details, figure_span(arena, figure_as_typed(arena, own, value->low),
                                            figure_as_typed(arena, own, value->high)));
        if (batch->counts_differ)
            words_add(&details, arena_printf(arena, "n = %zu", value->sample_count));
        return details.count
                   ? arena_printf(arena, "%s (%s)", text, words_join(&details, ", ", ", "))
                   : text;
    }
    const char *to = strstr(text, " to ");
    if (value->is_change)
        text = change_text(arena, text);
    else if (value->form == VALUE_RANGE && value->over)
        text = arena_concat(arena,
                            figure_span(arena, figure_fixed(arena, value->low, value->decimals),
                                        figure_fixed(arena, value->high, value->decimals)),
                            "x", NULL);
    else if (value->form == VALUE_RANGE && to)
        text = figure_span(arena, arena_strndup(arena, text, (size_t)(to - text)),
                           to + strlen(" to "));
    if (value->over && value->over != own->row->variant->against)
        return arena_concat(arena, text, " over ", value->over->name.label, NULL);
    return text;
}

/* The gain that a rule asks of this row; NAN if none does. */
static double required_gain(const Section *section, const Measurement *own) {
    double bound = NAN;
    const CandidateResult *candidate = section->by_variant[own->row->variant->name.index];
    for (size_t i = 0; candidate && i < candidate->rules.count; i++) {
        const RuleResult *rule = &candidate->rules.items[i];
        if (rule->rule->metric == own->metric && rule->against == own->row->variant->against)
            bound = fmax(bound, rule->thresholds->min.amount);
    }
    return bound;
}

static bool shows_gains(const Batch *batch, const Metric *metric) {
    bool is_judged = false;
    EACH (column, batch->section->columns)
        is_judged |= column->rule && column->metric == metric;
    return metric->is_speed && !metric_is_size(metric) &&
           (is_judged ||
            batch->metric_count <= (batch->has_intervals ? 1 : MOST_METRICS_WITH_GAINS));
}

/* Its gain, unless there is none, or it is pooled and its partner is not. NAN then. */
static CellResult gain_of(const Batch *batch, const Measurement *own) {
    const Study *study = batch->section->study;
    const CellResult none = {.value = NAN};
    if (own->row->variant == study->baseline || own->value.over || own->value.set_aside ||
        !shows_gains(batch, own->metric))
        return none;
    CellResult gain = gate_row_gain(study, own);
    bool is_pooled = own->row->pooled_hardware.count || own->row->pooled_workloads.count;
    return is_pooled && (!gain.other || compare_jobs(own->row, gain.other->row) != 0) ? none : gain;
}

/* A gain goes beside its figure, unless there are intervals: then gains get a column. */
static void add_figure(Batch *batch, Datum datum, const Measurement *own) {
    Arena *arena = batch->section->arena;
    Datum apart = datum;
    apart.keys[KEY_METRIC] = (Label){
        datum.keys[KEY_METRIC].rank + 1,
        batch->metric_count == 1 ? "Gain"
                                 : arena_printf(arena, "Gain (%s)", own->metric->name.label)};
    if (own->value.over && batch->has_intervals && shows_gains(batch, own->metric))
        datum = apart;
    datum.text = value_text(batch, own);
    CellResult gain = gain_of(batch, own);
    if (!isnan(gain.value)) {
        double bound = required_gain(batch->section, own);
        const char *span = figure_gain_ends(arena, own->metric,
                                            figure_ends_of(&gain, gain.low, gain.high), bound),
                   *centre = figure_gain_ends(arena, NULL,
                                              figure_ends_of(&gain, gain.value, gain.value), bound);
        apart.text = figure_is_estimate(&own->value) && strcmp(span, centre) != 0
                         ? arena_printf(arena, "%s (%s)", centre, span)
                         : span;
        batch->has_gains = true;
        if (batch->has_intervals)
            *LIST_PUSH(arena, batch->data) = apart;
        else
            datum.text = arena_printf(arena, "%s (%s)", datum.text, span);
    }
    *LIST_PUSH(arena, batch->data) = datum;
}

/* What a rule found between this row's examples and its partner's. */
static void add_difference(Batch *batch, Datum datum, const Measurement *own) {
    Arena *arena = batch->section->arena;
    const CandidateResult *candidate = batch->section->by_variant[own->row->variant->name.index];
    for (size_t i = 0; candidate && own->value.total && i < candidate->rules.count; i++)
        EACH (cell, candidate->rules.items[i].cells) {
            CellFigures figures = cell->own == own && !cell->is_mean
                                      ? figure_cell(arena, &candidate->rules.items[i], cell)
                                      : (CellFigures){0};
            if (!figures.difference || (cell->gated && batch->notes_differences))
                continue;
            datum.keys[KEY_METRIC] =
                (Label){datum.keys[KEY_METRIC].rank + 1,
                        arena_concat(arena, "Change", batch->metric_count > 1 ? " in " : "",
                                     batch->metric_count > 1 ? own->metric->name.label : "",
                                     " (95% interval)", NULL)};
            datum.text = arena_concat(arena, figures.difference, figures.answers ? "; " : NULL,
                                      figures.answers, NULL);
            *LIST_PUSH(arena, batch->data) = datum;
            return;
        }
}

/* The parts of one variant in one job are neighbours in `all`. */
static double whole_of(const Batch *batch, const Measurement *const *part) {
    const Row *row = (*part)->row;
    const Measurement *const *first = part, *const *end = batch->all.items + batch->all.count;
    while (first > batch->all.items && first[-1]->row->variant == row->variant &&
           compare_jobs(first[-1]->row, row) == 0)
        first--;
    double sum = 0;
    for (; first < end && (*first)->row->variant == row->variant &&
           compare_jobs((*first)->row, row) == 0;
         first++)
        sum += (*first)->value.centre;
    return sum;
}

static void gather_data(Batch *batch) {
    Arena *arena = batch->section->arena;
    g_autoptr(GHashTable) parts = g_hash_table_new(g_str_hash, g_str_equal);
    const char **names = ARENA_NEW(arena, const char *, batch->section->study->metrics.count);
    Label place = {0};
    double whole = NAN;
    EACH (item, batch->all) {
        const Measurement *own = *item;
        const Row *row = own->row, *before = item == batch->all.items ? NULL : item[-1]->row;
        if (!before || compare_jobs(before, row) != 0 ||
            (batch->is_split && before->variant != row->variant)) {
            const char *text = place_text(batch, row, true);
            place = (Label){place.rank + 1,
                            arena_concat(arena, *text ? text : "not stated",
                                         cell_is_gated(row->cell) ? "" : " " LEFT_OUT, NULL)};
            whole = batch->is_split ? whole_of(batch, item) : NAN;
        }
        size_t index = own->metric->name.index;
        names[index] = names[index] ? names[index] : metric_text(arena, own->metric);
        Datum datum = {{{2 * index, names[index]},
                        place,
                        {row->variant->name.index, variant_text(batch, own)}},
                       NULL};
        if (!batch->is_split) {
            add_figure(batch, datum, own);
            add_difference(batch, datum, own);
            continue;
        }
        if (!g_hash_table_contains(parts, row->part))
            g_hash_table_insert(parts, (char *)row->part,
                                GSIZE_TO_POINTER(g_hash_table_size(parts)));
        datum.keys[KEY_VARIANT] =
            (Label){GPOINTER_TO_SIZE(g_hash_table_lookup(parts, row->part)), row->part};
        double percent = 100 * own->value.centre / whole;
        datum.text = arena_concat(arena, value_text(batch, own), percent >= 1 ? " (" : NULL,
                                  number_fixed(percent, 0).text, "%)", NULL);
        *LIST_PUSH(arena, batch->data) = datum;
    }
}

/* `metric` is set when the table has one, and no heading names it. */
static const char *caption(const Batch *batch, const Metric *metric) {
    Arena *arena = batch->section->arena;
    const Row *first = batch->all.items[0]->row;
    const char *shared = place_text(batch, first, false);
    Words sentences = {.arena = arena};
    if (metric && metric->better == BETTER_HIGHER)
        words_add(&sentences, "Higher is better");
    else if (metric && metric->better == BETTER_LOWER && !metric->is_speed)
        words_add(&sentences, "Lower is better");
    if (*shared)
        words_add(&sentences,
                  arena_concat(arena,
                               batch->hardware_differs || !first->cell.hardware ? "For " : "On ",
                               shared, NULL));
    if (batch->hardware_differs && batch->stack)
        words_add(&sentences, arena_concat(arena, "With ", batch->stack,
                                           batch->has_other_stack ? " unless stated" : "", NULL));
    const char *workload = batch->workloads_differ ? NULL : name_workload_of(arena, first);
    if (workload)
        words_add(&sentences,
                  arena_concat(arena,
                               first->pooled_workloads.count > 1 ? "Workloads: " : "Workload: ",
                               workload, NULL));
    if (batch->sample_count > 1 || batch->counts_differ)
        words_add(&sentences,
                  batch->counts_differ
                      ? "Medians, with their 95% intervals (the extremes for n under 6)"
                      : arena_printf(arena, "Medians of %zu samples, with their %s",
                                     batch->sample_count,
                                     batch->sample_count < 6 ? "extremes" : "95% intervals"));
    if (batch->has_gains)
        words_add(&sentences, arena_concat(arena, "Gains are over ",
                                           batch->section->study->baseline->name.label,
                                           batch->jobs_differ ? " in the same job" : "",
                                           batch->has_partners ? " unless stated" : "", NULL));
    if (batch->has_left_out)
        words_add(&sentences, batch->hardware_differs || batch->workloads_differ
                                  ? LEFT_OUT " Left out of the decision"
                                  : "Left out of the decision");
    return sentences.count ? arena_concat(arena, words_join(&sentences, ". ", ". "), ".", NULL)
                           : NULL;
}

static const char *topic(const Batch *batch, Labels metrics) {
    if (!batch->all.items[0]->metric->is_speed)
        return "Quality";
    bool has[GAIN_IN_OTHER + 1] = {false};
    EACH (label, metrics)
        has[figure_gain_kind(&batch->section->study->metrics.items[label->rank / 2])] = true;
    if (has[GAIN_IN_ENERGY] || has[GAIN_IN_OTHER])
        return batch->is_split ? "By part" : "Performance";
    if (batch->is_split)
        return has[GAIN_IN_SIZE] ? "Size by part" : "Where the time goes";
    return !has[GAIN_IN_SIZE] ? "Speed" : has[GAIN_IN_SPEED] ? "Speed and size" : "Size";
}

static void put_batch(Node *tables, Batch *batch) {
    Arena *arena = batch->section->arena;
    if (!batch->all.items)
        return;
    qsort(batch->all.items, batch->all.count, sizeof(Measurement *), compare_measurements);
    survey(batch);
    gather_data(batch);
    Pivot pivot = {arena,
                   batch->data,
                   {"Metric", place_heading(batch), batch->is_split ? "Part" : "Variant"},
                   .variants_stay_down = batch->is_split};
    Sheet sheet = pivot_lay_out(&pivot);
    Labels metrics = pivot.labels[KEY_METRIC];
    Node *entry = node_append_new(arena, tables, NODE_MAP);
    const Metric *only =
        pivot.across != KEY_METRIC && metrics.count == 1 ? batch->all.items[0]->metric : NULL;
    const char *title = topic(batch, metrics);
    if (only && g_ascii_strcasecmp(only->name.label, title) != 0)
        title = arena_concat(arena, title, ": ", only->name.label, NULL);
    node_put_text(arena, entry, "title",
                  only && has_raw(only) ? figure_heading(arena, title, only) : title);
    node_put_text(arena, entry, "caption", caption(batch, only));
    node_put_text(arena, entry, "table", sheet_markdown(&sheet, batch->section->most_rows));
}

static Series *by_metric(const Section *section, Rows rows) {
    Series *series = ARENA_NEW(section->arena, Series, section->study->metrics.count);
    EACH (row, rows)
        EACH (measurement, row->measurements)
            if (!row->is_repeat)
                *LIST_PUSH(section->arena, series[measurement->metric->name.index]) = measurement;
    return series;
}

/* Whether the decision's table, or the sentence under it, has given all of them. */
static bool are_shown(const Section *section, Series series) {
    const char *common = NULL;
    EACH (column, section->columns)
        if (column->is_left_out && series.count && column->metric == series.items[0]->metric &&
            !column->rule->type->across_builds)
            common = column->common;
    EACH (item, series)
        if (!g_hash_table_contains(section->shown, *item) &&
            (!common || g_strcmp0(common, figure_value(section->arena, *item)) != 0))
            return false;
    return true;
}

static bool share_a_place(const Metric *a, const Metric *b) {
    EACH (group, a->groups)
        if (metric_group(b, group->cell))
            return true;
    return false;
}

/* Metrics share a table if they were measured in the same places. */
static void put_tables(const Section *section, Node *tables, const Table *table) {
    const Series *series = by_metric(section, table->rows);
    LIST_OF(Batch) batches = {0};
    EACH (metric, table->metrics) {
        Series own = series[metric->name.index];
        if (are_shown(section, own))
            continue;
        Batch *home = NULL;
        EACH (batch, batches)
            home = !home && share_a_place(metric, batch->first) ? batch : home;
        if (!home) {
            home = LIST_PUSH(section->arena, batches);
            *home = (Batch){section, .first = metric,
                            .notes_differences = section_notes_differences(section)};
        }
        home->metric_count++;
        EACH (item, own)
            *LIST_PUSH(section->arena, home->all) = *item;
    }
    EACH (batch, batches)
        put_batch(tables, batch);
}

static void put_split(const Section *section, Node *tables, Rows rows) {
    const Series *series = by_metric(section, rows);
    EACH (metric, section->study->speed.metrics)
        put_batch(tables, &(Batch){section, series[metric->name.index], .is_split = true});
}

/* `table` is NULL for the time split. */
static void put_part(const Section *section, Node *parts, const Table *table, Rows rows) {
    Arena *arena = section->arena;
    Node *part = node_new(arena, NODE_MAP),
         *tables = node_put_new(arena, part, "tables", NODE_LIST);
    if (table)
        put_tables(section, tables, table);
    else
        put_split(section, tables, rows);
    Words notes = section_row_notes(section, rows);
    markup_put_list(arena, part, "notes", notes);
    if (tables->count || notes.count)
        node_append(arena, parts, part);
}

void section_put_measurements(const Section *section, Node *view) {
    Node *parts = markup_begin_list(section->arena, view, "measurements");
    const Study *study = section->study;
    put_part(section, parts, &study->speed, study->speed.rows);
    put_part(section, parts, &study->quality, study->quality.rows);
    put_part(section, parts, NULL, study->split);
    markup_end_list(section->arena, view, "measurements");
}

/* One value of one row: its form, and whether its metric can have it. */
#include "base/limits.h"
#include "base/number.h"
#include "stats/stats.h"
#include "study/load/loader.h"

/* Below this a ratio could overflow. */
#define SMALLEST_SPEED 1e-150

/* What a value read from a file is shown with, since a tool's 17 digits are not a precision. */
enum { FILE_DIGITS = 4 };

static bool refuse(Loader *loader, const Node *node, const char *message, const char *help) {
    figure_report(&(FigureFault){CODE_BAD_VALUE, message, help}, node->span, loader->findings);
    return false;
}

/* `least` and `most` are figures that were really seen. */
static bool check_extremes(Loader *loader, const Metric *metric, const Node *node, double least,
                           double most) {
    if (metric->is_speed && least < SMALLEST_SPEED)
        return refuse(loader, node,
                      arena_printf(loader->arena, "a value of \"%s\" must be above zero%s",
                                   metric->name.id, least < most ? " throughout" : ""),
                      "write - for not measured, and failed: REASON for a run that failed");
    double best = metric->better == BETTER_HIGHER ? most : least;
    double excess = metric->better == BETTER_HIGHER ? best - metric->ideal : metric->ideal - best;
    if (metric->better == BETTER_NONE || !(excess > ROUNDING_SLACK * fabs(metric->ideal)))
        return true;
    return refuse(loader, node,
                  arena_printf(loader->arena, "%s is beyond the ideal of \"%s\", which is %s",
                               number_exact(best).text, metric->name.id,
                               number_exact(metric->ideal).text),
                  "check the value's scale (a fraction or a percentage?), and the metric's "
                  "\"better\" and \"ideal\"");
}

/* 35% less time is a gain of 1 / 0.65. */
static void invert(Value *value) {
    double low = 1 / value->high, high = 1 / value->low;
    value->centre = (low + high) / 2;
    value->low = low;
    value->high = high;
    value->rounding *= high * high;
    value->is_below = value->form == VALUE_BOUND && !value->is_below;
}

static bool read_figure(Loader *loader, const Metric *metric, const Node *node, Figure *figure) {
    FigureFault fault;
    if (!figure_parse(loader->arena, figure, node->text, metric->unit, &fault)) {
        figure_report(&fault, node->span, loader->findings);
        return false;
    }
    const Value *value = &figure->value;
    if (value->form == VALUE_CHECK && (metric->is_speed || metric->better == BETTER_LOWER))
        return refuse(loader, node, "pass and fail need a quality metric with better: higher",
                      "pass is 1 and fail is 0");
    if (figure->is_gain && !metric->is_speed)
        return refuse(loader, node, "only a speed value can be a gain",
                      "write the measured figure; a quality rule compares it with the floor");
    if (value->form == VALUE_COUNT && metric->is_speed)
        return refuse(loader, node, "only a quality value can be a count",
                      "write the measured figure");
    if (value->is_change && metric->better == BETTER_LOWER)
        invert(&figure->value);
    if (metric->is_speed && value->low < SMALLEST_SPEED)
        return check_extremes(loader, metric, node, value->low, value->high);
    if (figure->is_gain || value->form == VALUE_NON_FINITE)
        return true;
    return value->form == VALUE_RANGE
               ? check_extremes(loader, metric, node, value->low, value->high)
               : check_extremes(loader, metric, node, value->centre, value->centre);
}

static bool resolve_gain(Loader *loader, const Row *row, const Node *node, Figure *figure) {
    const Variant *variant = row->variant, *baseline = loader->study->baseline;
    Value *value = &figure->value;
    Node *named = node_new_text(loader->arena, figure->over);
    named->span = node->span;
    value->over =
        figure->over ? (const Variant *)names_resolve(loader, &loader->variants, named) : baseline;
    if (row->part)
        return refuse(loader, node, "a part of a total cannot be a gain", "write its own figure");
    if (!value->over || !variant || !variant->against)
        return false;
    if (!figure->over && variant->against != baseline)
        return refuse(
            loader, node,
            arena_printf(loader->arena,
                         "\"%s\" is compared with \"%s\", so its gain must say what it is "
                         "over",
                         variant->name.id, variant->against->name.id),
            arena_printf(loader->arena, "write \"%s over %s\" or \"%s over %s\"",
                         text_excerpt(loader->arena, node->text), variant->against->name.id,
                         text_excerpt(loader->arena, node->text), baseline->name.id));
    if (value->over == variant && (value->low != 1 || value->high != 1))
        return refuse(
            loader, node,
            arena_printf(loader->arena, "this is a gain of \"%s\" over itself", variant->name.id),
            "put the gain in the row of the variant that has it");
    return true;
}

/* False, and the value is not finite, if one of them is not. */
static bool take_in(Value *value, const double *all, size_t count) {
    value->least = value->most = *all;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(all[i])) {
            value->form = VALUE_NON_FINITE;
            value->centre = value->low = value->high = NAN;
            return false;
        }
        value->least = MIN(value->least, all[i]);
        value->most = MAX(value->most, all[i]);
    }
    value->mean = stats_mean(all, count);
    return true;
}

static void summarise_samples(Loader *loader, const Row *row, Value *value, double *samples,
                              size_t count) {
    if (!take_in(value, samples, count))
        return;
    if (row->paired)
        value->by_round = arena_copy(loader->arena, samples, count * sizeof *samples);
    stats_sort(samples, count);
    Estimate estimate = stats_median_estimate(samples, count, USUAL_TAIL);
    value->form = VALUE_SAMPLES;
    value->centre = estimate.centre;
    value->low = estimate.low;
    value->high = estimate.high;
    value->samples = samples;
    value->sample_count = count;
}

static bool read_sample(Loader *loader, const Metric *metric, const Node *item, Figure *figure) {
    if (!node_text(item) || !read_figure(loader, metric, item, figure))
        return false;
    ValueForm form = figure->value.form;
    if (figure->is_gain || form == VALUE_BOUND || form == VALUE_RANGE || form == VALUE_MARGIN ||
        form == VALUE_COUNT)
        return refuse(loader, item, "a sample must be one number or a check",
                      "give a bound, a range, a margin, a count or a gain as the whole value, "
                      "without [ ]");
    return true;
}

static bool load_samples(Loader *loader, const Row *row, const Metric *metric, const Node *list,
                         Value *value) {
    double *samples = ARENA_NEW(loader->arena, double, list->count);
    size_t count = 0;
    value->of_checks = true;
    NODE_EACH_ITEM (item, list) {
        if (loader->bad_samples > LIMIT_BAD_SAMPLES)
            return false;
        Figure figure;
        if (!read_sample(loader, metric, item, &figure)) {
            if (++loader->bad_samples > LIMIT_BAD_SAMPLES)
                findings_add(loader->findings, CODE_LIMIT, item->span,
                             "over 100,000 samples are bad, so those after this one are not read");
            continue;
        }
        samples[count++] = figure.value.centre;
        value->of_checks &= figure.value.form == VALUE_CHECK;
        value->has_fail |= figure.value.has_fail;
        value->decimals = MAX(value->decimals, figure.value.decimals);
        value->rounding = fmax(value->rounding, figure.value.rounding);
    }
    if (count == 0 || count < list->count)
        return false;
    summarise_samples(loader, row, value, samples, count);
    return true;
}

static int compare_ids(const void *left, const void *right) {
    return strcmp(((const ScoredExample *)left)->id, ((const ScoredExample *)right)->id);
}

static void keep_examples(Loader *loader, Value *value, const FileValues *read) {
    if (!take_in(value, read->values, read->count))
        return;
    ScoredExample *examples = ARENA_NEW(loader->arena, ScoredExample, read->count);
    size_t wrong = 0;
    for (size_t i = 0; i < read->count; i++) {
        examples[i] = (ScoredExample){read->ids ? read->ids[i] : NULL,
                                      read->hashes ? read->hashes[i] : NULL, read->values[i]};
        value->right += read->values[i] == read->full_score;
        wrong += read->values[i] == 0;
    }
    if (read->ids)
        qsort(examples, read->count, sizeof *examples, compare_ids);
    value->form = VALUE_EXAMPLES;
    value->centre = value->low = value->high = value->mean;
    value->examples = examples;
    value->total = read->count;
    value->full_score = value->right + wrong == read->count ? read->full_score : 0;
}

void value_set_aside(Value *value, const char *cause) {
    *value = (Value){VALUE_SET_ASIDE, NAN, NAN, NAN, .file = value->file, .set_aside = cause};
}

/* The file's own figure stays the centre, though it may have been rounded. */
static void keep_count(Value *value, const FileValues *read) {
    value->form = VALUE_COUNT;
    value->total = read->total;
    value->full_score = read->full_score;
    value->right = (size_t)round(value->centre / read->full_score * (double)read->total);
}

static bool load_from_file(Loader *loader, const Row *row, const Metric *metric, const Node *node,
                           Value *value) {
    FileValues *read = ARENA_NEW(loader->arena, FileValues, 1);
    if (!schema_validate(schema_definition(loader->schema, "value"), node, NULL) ||
        !loader->files->read_values(loader->files->context, loader->study, node, metric, read))
        return false;
    *value = (Value){VALUE_TEXT, NAN, NAN, NAN, .text = read->text, .file = read};
    if (read->set_aside)
        value_set_aside(value, read->set_aside);
    if (read->set_aside || read->text)
        return true;

    if (read->are_examples)
        keep_examples(loader, value, read);
    else
        summarise_samples(loader, row, value, read->values, read->count);
    if (value->form == VALUE_NON_FINITE)
        return true;
    value->decimals = number_decimals_for(value->centre, FILE_DIGITS);
    if (read->is_single) {
        value->form = VALUE_NUMBER;
        value->samples = value->by_round = NULL;
        value->sample_count = 0;
        value->decimals = value->centre == floor(value->centre) ? 0 : value->decimals;
    }
    if (read->is_single && read->total > 0)
        keep_count(value, read);
    value->rounding = number_power_of_ten(-value->decimals) / 2;
    bool possible = check_extremes(loader, metric, node, value->least, value->most);
    if (read->every && !read->are_examples)
        take_in(value, read->every, read->every_count);
    return possible;
}

bool load_value(Loader *loader, const Row *row, const Metric *metric, const Node *node,
                Value *value) {
    *value = (Value){0};
    if (row->set_aside) {
        value_set_aside(value, row->set_aside);
        return true;
    }
    if (node->kind == NODE_MAP)
        return load_from_file(loader, row, metric, node, value);
    if (metric->better == BETTER_SAME) {
        *value = (Value){VALUE_TEXT, NAN, NAN, NAN, .text = node->text};
        return node->text || refuse(loader, node, "a metric with better: same holds one text a row",
                                    "give each build a row of its own");
    }
    if (node->kind == NODE_LIST)
        return load_samples(loader, row, metric, node, value);
    Figure figure;
    if (!read_figure(loader, metric, node, &figure) ||
        (figure.is_gain && !resolve_gain(loader, row, node, &figure)))
        return false;
    *value = figure.value;
    return true;
}

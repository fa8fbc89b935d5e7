/* Gains: rows are paired within a job, and the cell spans all the pairs. */
#include "gate/rules.h"

#include "stats/stats.h"

#include <math.h>

typedef struct {
    const Study *study;
    const Group *group;
    const Variant *against;
} Comparison;

/* The gains of some pairs, gathered into one. */
typedef struct {
    GArray *centres; /* made once there is a second */
    size_t count;
    Estimate span;
    const Measurement *own, *other; /* the pair that reaches lowest */
    bool has_interval;
} Gains;

static Estimate estimate_of(const Value *value) {
    return (Estimate){value->centre, value->low, value->high};
}

static Estimate divide(Estimate a, Estimate b) {
    return (Estimate){a.centre / b.centre, a.low / b.high, a.high / b.low};
}

static bool is_point(const Value *value) {
    return value->form == VALUE_NUMBER || value->form == VALUE_BOUND;
}

static void add_gain(Gains *gains, Estimate gain, const Measurement *own,
                     const Measurement *other) {
    if (gains->count == 0)
        gains->span = gain;
    if (gains->count == 1) {
        gains->centres = g_array_new(FALSE, FALSE, sizeof(double));
        g_array_append_val(gains->centres, gains->span.centre);
    }
    if (gains->centres)
        g_array_append_val(gains->centres, gain.centre);
    if (gains->count++ == 0 || gain.low < gains->span.low) {
        gains->own = own;
        gains->other = other;
    }
    gains->span.low = fmin(gains->span.low, gain.low);
    gains->span.high = fmax(gains->span.high, gain.high);
    gains->has_interval |= !is_point(&own->value) || (other && !is_point(&other->value));
}

/* The median of the gains, and the span of their intervals. NAN without any. */
static Estimate finish_gains(Gains *gains) {
    if (gains->centres) {
        double *centres = &g_array_index(gains->centres, double, 0);
        stats_sort(centres, gains->count);
        gains->span.centre = stats_median(centres, gains->count);
        g_array_unref(gains->centres);
    }
    return gains->count ? gains->span : (Estimate){NAN, NAN, NAN};
}

static bool is_raw(const Value *value) {
    return !value->over && value->form != VALUE_NON_FINITE;
}

static Estimate raw_gain(const Measurement *own, const Measurement *other) {
    bool lower = own->metric->better == BETTER_LOWER;
    const Value *top = lower ? &other->value : &own->value;
    const Value *bottom = lower ? &own->value : &other->value;
    if (top->form == VALUE_SAMPLES && bottom->form == VALUE_SAMPLES)
        return stats_ratio_estimate(top->samples, top->sample_count, bottom->samples,
                                    bottom->sample_count);
    return divide(estimate_of(top), estimate_of(bottom));
}

/* As written, or worked out from the baseline's rows of the same job. */
static Estimate gain_over_baseline(const Comparison *comparison, const Measurement *own) {
    const Variant *baseline = comparison->study->baseline;
    if (own->value.over == baseline)
        return estimate_of(&own->value);
    if (is_raw(&own->value) && own->row->variant == baseline)
        return (Estimate){1, 1, 1};
    Gains gains = {0};
    Series rows = series_in_job(group_series(comparison->group, baseline), own->row->job);
    EACH (other, rows)
        if (is_raw(&own->value) && is_raw(&(*other)->value))
            add_gain(&gains, raw_gain(own, *other), own, *other);
    return finish_gains(&gains);
}

static Estimate pair_gain(const Comparison *comparison, const Measurement *own,
                          const Measurement *other) {
    if (is_raw(&own->value) && is_raw(&other->value))
        return raw_gain(own, other);
    /* The baseline's "1x" says nothing about its time. */
    if (other->row->variant == comparison->study->baseline && is_raw(&own->value))
        return (Estimate){NAN, NAN, NAN};
    return divide(gain_over_baseline(comparison, own), gain_over_baseline(comparison, other));
}

/* Returns whether the row had anything to be compared with. */
static bool add_gains_of_row(const Comparison *comparison, Gains *gains, const Measurement *own) {
    size_t before = gains->count;
    if (own->value.over == comparison->against) {
        add_gain(gains, estimate_of(&own->value), own, NULL);
        return true;
    }
    Series partners =
        series_in_job(group_series(comparison->group, comparison->against), own->row->job);
    EACH (other, partners) {
        Estimate gain = pair_gain(comparison, own, *other);
        if (isfinite(gain.high))
            add_gain(gains, gain, own, *other);
    }
    return gains->count > before;
}

static CellResult gain_of_rows(const Comparison *comparison, Series rows) {
    CellResult cell = cell_unknown(comparison->group->cell);
    Gains gains = {0};
    const Measurement *non_finite = NULL, *unpaired = NULL;
    EACH (own, rows) {
        if ((*own)->value.form == VALUE_NON_FINITE)
            non_finite = *own;
        else if (!add_gains_of_row(comparison, &gains, *own))
            unpaired = *own;
    }
    Estimate gain = finish_gains(&gains);
    if (non_finite) {
        cell.reason = REASON_NON_FINITE;
        cell.own = non_finite;
        return cell;
    }
    if (unpaired)
        cell.reason = REASON_NOTHING_TO_COMPARE;
    cell.value = gain.centre;
    cell.low = gain.low;
    cell.high = gain.high;
    cell.own = gains.own ? gains.own : unpaired;
    cell.other = gains.other;
    cell.single_numbers = !gains.has_interval;
    return cell;
}

CellResult gate_row_gain(const Study *study, const Measurement *own) {
    const Variant *variant = own->row->variant;
    Comparison comparison = {study, metric_group(own->metric, own->row->cell), variant->against};
    return gain_of_rows(&comparison, (Series){&own, 1});
}

CellResult gate_gain(const Study *study, const Group *group, const Variant *variant,
                     const Variant *against) {
    return gain_of_rows(&(Comparison){study, group, against}, group_series(group, variant));
}

CellResults gate_gains(Arena *arena, const Study *study, const Metric *metric,
                       const Variant *variant, const Variant *against) {
    CellResults cells = {0};
    EACH (group, metric->groups)
        if (variant_runs_in(variant, group->cell) && group_series(group, variant).count)
            *LIST_PUSH(arena, cells) = gate_gain(study, group, variant, against);
    return cells;
}

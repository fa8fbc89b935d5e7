/* Gains: rows are paired within a job, and the cell spans all the pairs. */
#include "gate/private.h"

typedef struct {
    const Study *study;
    const Group *group;
    const Variant *against;
    double tail;
} Contest;

/* How good a figure is, or the ratio of two such. Its centre is NAN when nothing compares. */
typedef struct {
    Estimate figure;
    GainBasis basis;
    bool may_be_higher, has_interval;
    const Measurement *unlike[2];
} Gain;

static const Gain no_gain = {.figure = {NAN, NAN, NAN}};

/* The gains of some pairs, gathered into one. */
typedef struct {
    GArray *centres; /* made once there is a second */
    size_t count;
    Gain span;
    const Measurement *own, *other; /* the pair that reaches lowest */
} Gains;

static Gain gain_of(const Contest *contest, const Measurement *measurement) {
    const Value *value = &measurement->value;
    bool may_be_lower =
        value_may_be_worse(value, value->over ? BETTER_HIGHER : measurement->metric->better);
    Estimate figure = {value->centre, value->low, value->high};
    if (value->form == VALUE_SAMPLES && contest->tail != USUAL_TAIL)
        figure = stats_median_estimate(value->samples, value->sample_count, contest->tail);
    return (Gain){
        figure,
        {may_be_lower, value->may_equal, value_is_single(value), false, value->sample_count},
        .may_be_higher = value->form == VALUE_BOUND && !may_be_lower,
        .has_interval = !value_is_single(value) && !(value->file && value->file->is_one_process)};
}

/* Takes in all of `more` but its figure. */
static void rest_on(Gain *gain, const Gain *more) {
    GainBasis *basis = &gain->basis;
    size_t samples = more->basis.fewest_samples;
    basis->may_be_lower |= more->basis.may_be_lower;
    basis->may_equal |= more->basis.may_equal;
    basis->has_single_number |= more->basis.has_single_number;
    if (samples && (!basis->fewest_samples || samples < basis->fewest_samples))
        basis->fewest_samples = samples;
    gain->may_be_higher |= more->may_be_higher;
    gain->has_interval |= more->has_interval;
    if (more->unlike[0])
        memcpy(gain->unlike, more->unlike, sizeof gain->unlike);
}

static Estimate divide(Estimate a, Estimate b) {
    return (Estimate){a.centre / b.centre, a.low / b.high, a.high / b.low};
}

/* A partner that may be better makes a gain that may be lower. */
static Gain gain_over(Gain own, Gain other) {
    bool may_be_lower = other.may_be_higher;
    other.may_be_higher = other.basis.may_be_lower;
    other.basis.may_be_lower = may_be_lower;
    own.figure = divide(own.figure, other.figure);
    rest_on(&own, &other);
    return own;
}

/* Returns whether there was a gain to add. */
static bool add_gain(Gains *gains, Gain gain, const Measurement *own, const Measurement *other) {
    Estimate *span = &gains->span.figure;
    bool is_known = isfinite(gain.figure.high);
    if (is_known || gain.unlike[0])
        rest_on(&gains->span, &gain);
    if (!is_known)
        return false;
    if (gains->count == 0)
        *span = gain.figure;
    if (gains->count == 1) {
        gains->centres = g_array_new(FALSE, FALSE, sizeof(double));
        g_array_append_val(gains->centres, span->centre);
    }
    if (gains->centres)
        g_array_append_val(gains->centres, gain.figure.centre);
    if (gains->count++ == 0 || gain.figure.low < span->low) {
        gains->own = own;
        gains->other = other;
    }
    span->low = fmin(span->low, gain.figure.low);
    span->high = fmax(span->high, gain.figure.high);
    return true;
}

/* The median of the gains, and the span of their intervals. */
static Gain finish_gains(Gains *gains) {
    if (gains->centres) {
        double *centres = &g_array_index(gains->centres, double, 0);
        stats_sort(centres, gains->count);
        gains->span.figure.centre = stats_median(centres, gains->count);
        g_array_unref(gains->centres);
    }
    gains->span.figure = gains->count ? gains->span.figure : no_gain.figure;
    return gains->span;
}

static bool is_raw(const Value *value) {
    return !value->over && value->form != VALUE_NON_FINITE;
}

/* Drift touches both runs of a round alike, and so leaves their ratio alone. */
static Estimate ratio_by_round(const Value *top, const Value *bottom, double tail) {
    g_autofree double *ratios = g_new(double, top->sample_count);
    for (size_t i = 0; i < top->sample_count; i++)
        ratios[i] = top->by_round[i] / bottom->by_round[i];
    stats_sort(ratios, top->sample_count);
    return stats_median_estimate(ratios, top->sample_count, tail);
}

/* `so_far` is what the gain will be added to. */
static Gain raw_gain(const Contest *contest, const Measurement *own, const Measurement *other,
                     const Gains *so_far) {
    if (value_unlikeness(&own->value, &other->value).what)
        return (Gain){no_gain.figure, .unlike = {own, other}};
    Gain mine = gain_of(contest, own), theirs = gain_of(contest, other);
    Gain gain = gain_over(mine, theirs);
    bool lower = own->metric->better == BETTER_LOWER;
    const Value *top = lower ? &other->value : &own->value;
    const Value *bottom = lower ? &own->value : &other->value;
    if (top->by_round && bottom->by_round && top->sample_count == bottom->sample_count &&
        top->sample_count >= ENOUGH_SAMPLES)
        gain.figure = ratio_by_round(top, bottom, contest->tail);
    else if (top->form == VALUE_SAMPLES && bottom->form == VALUE_SAMPLES)
        gain.figure = stats_ratio_estimate(top->samples, top->sample_count, bottom->samples,
                                           bottom->sample_count, contest->tail,
                                           so_far->count ? &so_far->span.figure : NULL);
    else if (lower)
        gain.figure = divide(theirs.figure, mine.figure);
    return gain;
}

/* As written, or worked out from the baseline's rows of the same job. */
static Gain gain_over_baseline(const Contest *contest, const Measurement *own) {
    const Variant *baseline = contest->study->baseline;
    if (own->value.over == baseline)
        return gain_of(contest, own);
    if (is_raw(&own->value) && own->row->variant == baseline)
        return (Gain){.figure = {1, 1, 1}, .has_interval = gain_of(contest, own).has_interval};
    Gains gains = {0};
    Series rows = series_in_job(group_series(contest->group, baseline), own->row->job);
    EACH (other, rows)
        if (is_raw(&own->value) && is_raw(&(*other)->value))
            add_gain(&gains, raw_gain(contest, own, *other, &gains), own, *other);
    return finish_gains(&gains);
}

static Gain pair_gain(const Contest *contest, const Measurement *own, const Measurement *other,
                      const Gains *so_far) {
    if (is_raw(&own->value) && is_raw(&other->value))
        return raw_gain(contest, own, other, so_far);
    /* The baseline's "1x" says nothing about its time. */
    if (other->row->variant == contest->study->baseline && is_raw(&own->value))
        return no_gain;
    return gain_over(gain_over_baseline(contest, own), gain_over_baseline(contest, other));
}

/* Returns whether the row had anything to be compared with. */
static bool add_gains_of_row(const Contest *contest, Gains *gains, const Measurement *own) {
    if (own->value.over == contest->against)
        return add_gain(gains, gain_of(contest, own), own, NULL);
    bool paired = false;
    Series partners = series_in_job(group_series(contest->group, contest->against), own->row->job);
    EACH (other, partners)
        paired |= add_gain(gains, pair_gain(contest, own, *other, gains), own, *other);
    return paired;
}

static bool is_same_run(const Row *a, const Row *b) {
    return g_strcmp0(a->job, b->job) == 0 && g_strcmp0(a->build, b->build) == 0;
}

static CellResult gain_of_rows(const Contest *contest, Series rows, GainBasis *basis) {
    CellResult cell = cell_unknown(contest->group->cell);
    Gains gains = {0};
    const Measurement *non_finite = NULL, *unpaired = NULL;
    bool run_has_gain = false;
    EACH (own, rows) {
        if ((*own)->value.form == VALUE_NON_FINITE)
            non_finite = *own;
        else
            run_has_gain |= add_gains_of_row(contest, &gains, *own);
        /* One run may be written in several ways, and one that compares is enough. */
        if (own + 1 < rows.items + rows.count && is_same_run((*own)->row, own[1]->row))
            continue;
        unpaired = run_has_gain ? unpaired : *own;
        run_has_gain = false;
    }
    Gain gain = finish_gains(&gains);
    if (non_finite) {
        cell.reason = REASON_NON_FINITE;
        cell.own = non_finite;
        return cell;
    }
    if (unpaired)
        cell.reason = REASON_NOTHING_TO_COMPARE;
    cell.value = gain.figure.centre;
    cell.low = gain.figure.low;
    cell.high = gain.figure.high;
    cell.own = gains.own ? gains.own : unpaired;
    cell.doubted = gain.unlike[0];
    cell.other = cell.doubted ? gain.unlike[1] : gains.other;
    cell.single_numbers = !gain.has_interval;
    cell.may_be_lower = gain.basis.may_be_lower;
    cell.may_be_higher = gain.may_be_higher;
    *basis = gain.basis;
    basis->has_unpaired_row = unpaired != NULL;
    return cell;
}

CellResult gain_in_trial(const Trial *trial, GainBasis *basis) {
    Contest contest = {trial->gate->study, trial->group, trial->rule->against, trial->tail};
    return gain_of_rows(&contest, group_series(trial->group, trial->rule->candidate), basis);
}

CellResult gate_row_gain(const Study *study, const Measurement *own) {
    const Variant *variant = own->row->variant;
    Contest contest = {study, metric_group(own->metric, own->row->cell), variant->against,
                       USUAL_TAIL};
    return gain_of_rows(&contest, (Series){&own, 1}, &(GainBasis){0});
}

CellResult gate_gain(const Study *study, const Group *group, const Variant *variant,
                     const Variant *against) {
    return gain_of_rows(&(Contest){study, group, against, USUAL_TAIL}, group_series(group, variant),
                        &(GainBasis){0});
}

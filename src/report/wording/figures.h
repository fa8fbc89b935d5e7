/* How figures are printed, in every report alike. All results are plain text.
 *
 * A figure never looks as if it met a bound that it missed: it gets as many digits as tell the two
 * apart. A `bound` may be NAN. A range of what was measured is "a–b"; an interval is "(a to b)". */
#pragma once

#include "gate/judgement.h"

#define NOT_FINITE "not finite"

/* The least and the most of some figures, as they print. Starts as {0}. */
typedef struct {
    double low, high;
    const char *low_text, *high_text;
    const char *words; /* they stand in for all the figures: "not finite" */
} Extent;

Extent extent_of(double number, const char *text);
void extent_add(Extent *extent, Extent more);

/* "1.08–1.09x"; NULL when it is empty. */
const char *extent_text(Arena *arena, Extent extent);

const char *figure_fixed(Arena *arena, double number, int decimals);
const char *figure_signed(Arena *arena, double number, int decimals);

/* The fewest decimals, from `decimals` up, that tell two figures apart. What the rules take as on
 * the bound prints as the bound. */
int figure_decimals_apart(double a, double b, int decimals);

/* With that many significant digits, or more to tell it from the two others, and no padding. */
const char *figure_rounded(Arena *arena, double number, int digits, double first, double second);

/* "a to b" and "a–b", or one of them when they are the same. */
const char *figure_range(Arena *arena, const char *low, const char *high);
const char *figure_span(Arena *arena, const char *low, const char *high);

/* "1.08x", or "1.0996x" beside a bound of 1.1. */
const char *figure_gain(Arena *arena, double gain, double bound);

/* The same, but "18% less" for a metric whose gains are savings. */
const char *figure_gain_in(Arena *arena, const Metric *metric, double gain, double bound);
bool figure_is_saving(const Metric *metric);

/* Whether `low` and `high` are an interval around an estimate, and not just what was measured. */
bool figure_has_interval(const CellResult *cell);

/* What was measured of a gain: never the middle of a range. From a bound it is "<1.05x". */
Extent figure_gains(Arena *arena, const CellResult *gain);

/* "1.38x to 1.44x", or NULL. */
const char *figure_gain_interval(Arena *arena, const CellResult *gain);

/* "1.41x (1.38x to 1.44x)". Either may be NULL. */
const char *figure_with_interval(Arena *arena, const char *figure, const char *interval);

/* The gains over a rule's gated cells; NULL when none has one. */
const char *figure_rule_gains(Arena *arena, const RuleResult *rule);

/* What a gain in a metric of the speed table is a gain in. */
typedef enum { GAIN_IN_SPEED, GAIN_IN_SIZE, GAIN_IN_ENERGY, GAIN_IN_OTHER } GainKind;

GainKind figure_gain_kind(const Metric *metric);

/* "Latency improves 1.08x over fp16", or below 1 "Latency gives 0.92x the speed of fp16". `text` is
 * the gain as it prints, and `least` its low end. */
const char *figure_gain_clause(Arena *arena, const Metric *metric, double least, const char *text,
                               const Variant *against);

/* The required gain: "1.10x". */
const char *figure_min(Arena *arena, const Thresholds *thresholds);

/* Without its unit: "0.005" or "pass". */
const char *figure_limit(Arena *arena, const Threshold *limit);

/* "GPU time (ms)": the label, with the metric's unit if it has one. */
const char *figure_heading(Arena *arena, const char *label, const Metric *metric);

/* The same with an arrow for the better way, unless it is a cost, of which less is better. */
const char *figure_column_title(Arena *arena, const char *label, const Metric *metric);

/* Over a column of gains or changes: "Speedup", "Gain" or "Change". */
const char *figure_change_title(const Metric *metric);

/* "0.433" becomes "0.433 ms", and "98.2" becomes "98.2%". Takes NULL. */
const char *figure_with_unit(Arena *arena, const Metric *metric, const char *figure);

/* Whether it comes from a file, and is not typed in the record. */
bool figure_is_measured(const Measurement *measurement);

/* Whether it is a typed count, as are all beside it. Those print as "96 of 96". */
bool figure_is_counted(const Measurement *measurement);

/* The measurement as people should read it. A typed value keeps its digits; one from a file gets
 * about four, and no padding. Takes NULL. */
const Measurement *figure_readable(Arena *arena, const Measurement *measurement);

/* A number that a value holds (its centre, or an end), with the digits that it was written with. */
const char *figure_of(Arena *arena, const Value *value, double number);

/* The same as people should read it beside a bound. */
const char *figure_beside(Arena *arena, const Measurement *measurement, double number,
                          double bound);

/* What one or several rows measured, in the metric's unit. A written gain adds nothing. */
Extent figure_ends(Arena *arena, const Measurement *own, double bound);
Extent figure_series(Arena *arena, Series series, double bound);

/* A whole value for a table: "0.433", "525–531", "0.433 (0.431 to 0.440, n = 9)". It has a unit
 * only if it was written with one other than its metric's. */
const char *figure_value(Arena *arena, const Measurement *measurement);

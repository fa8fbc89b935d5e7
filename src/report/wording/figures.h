/* How figures are printed, in every report alike. All results are plain text.
 *
 * A figure never looks as if it met a bound that it missed: it gets as many digits as tell the two
 * apart. */
#pragma once

#include "gate/judgement.h"

/* "1.08x", or "1.0996x" beside a bound of 1.1. `bound` may be NAN. */
const char *figure_gain(Arena *arena, double gain, double bound);

/* "1.08x to 1.09x", or one gain when both ends print alike. */
const char *figure_gain_range(Arena *arena, double low, double high, double bound);

/* The ends of the gains in the gated cells, with their signs; NULL when none has one. */
const char *figure_rule_gains(Arena *arena, const RuleResult *rule);

/* The least and the most of some gains. Each has a sign, such as "<", if it rests on a bound. */
typedef struct {
    double low, high;
    const char *low_sign, *high_sign;
} GainEnds;

/* Widens `ends`, which start as NAN, by what was measured: never by the middle of a range. */
void figure_extend_gains(GainEnds *ends, CellResult gain);

/* As figure_gain_span, or without a metric as figure_gain_range, but with the signs: "<1.05x". NULL
 * if there are no gains. */
const char *figure_gain_ends(Arena *arena, const Metric *metric, GainEnds ends, double bound);

/* What gives a gain the sign of its bounds, if it has any. */
GainEnds figure_ends_of(const CellResult *gain, double low, double high);

/* What a gain in a metric of the speed table is a gain in. */
typedef enum { GAIN_IN_SPEED, GAIN_IN_SIZE, GAIN_IN_ENERGY, GAIN_IN_OTHER } GainKind;

GainKind figure_gain_kind(const Metric *metric);

/* The required gain: "1.10x". */
const char *figure_min(Arena *arena, const Thresholds *thresholds);

/* Without its unit: "0.005" or "pass". */
const char *figure_limit(Arena *arena, const Threshold *limit);

const char *figure_fixed(Arena *arena, double number, int decimals);

/* The fewest decimals, from `decimals` up, that tell two figures apart. What the rules take as on
 * the bound prints as the bound. */
int figure_decimals_apart(double a, double b, int decimals);

/* "GPU time (ms)": the label, with the metric's unit if it has one. */
const char *figure_heading(Arena *arena, const char *label, const Metric *metric);

/* For a table: "0.785–0.954", or one of them when they are the same. */
const char *figure_span(Arena *arena, const char *low, const char *high);

/* The same for gains: "1.08–1.09x", or for a size "18–19% less". `bound` may be NAN. */
const char *figure_gain_span(Arena *arena, const Metric *metric, double low, double high,
                             double bound);

/* A required gain in size: "33.3% less". */
const char *figure_saving(Arena *arena, double gain);

/* "a to b", or one of them when they are the same. */
const char *figure_range(Arena *arena, const char *low, const char *high);

/* "0.433" becomes "0.433 ms", and "98.2" becomes "98.2%". */
const char *figure_with_unit(Arena *arena, const Metric *metric, const char *figure);

/* Whether it comes from a file, and is not typed in the record. */
bool figure_is_measured(const Measurement *measurement);

/* With that many significant digits, or more to tell it from the two others, and no padding. */
const char *figure_rounded(Arena *arena, double number, int digits, double first, double second);

/* The measurement as people should read it. A typed value keeps its digits; one from a file gets
 * about four, and no padding. Takes NULL. */
const Measurement *figure_readable(Arena *arena, const Measurement *measurement);

/* Whether its centre is a figure in its own right, and not just the middle of a range. */
bool figure_is_estimate(const Value *value);

/* A number that a value holds (its centre, or an end), with the digits that it was written with. */
const char *figure_of(Arena *arena, const Value *value, double number);

/* The same, but that a typed sample is not padded to the length of the others. */
const char *figure_as_typed(Arena *arena, const Measurement *measurement, double number);

/* A whole value for a table: "0.433", "525 to 531", "0.433 (0.431 to 0.440, n = 9)". It has a unit
 * only if it was written with one other than its metric's. */
const char *figure_value(Arena *arena, const Measurement *measurement);

/* The value that would have given a cell its required gain, "522 ms"; NULL where only a gain is
 * known. */
const char *figure_needed(Arena *arena, const RuleResult *rule, const CellResult *cell);

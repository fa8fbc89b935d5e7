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

/* The range of a speedup rule's gains over its gated cells; NULL when none has one. */
const char *figure_rule_gains(Arena *arena, const RuleResult *rule);

/* A speedup rule's threshold: "1.10x". */
const char *figure_min(Arena *arena, const Rule *rule);

/* A quality rule's limit, without its unit: "0.005" or "pass". */
const char *figure_limit(Arena *arena, const Rule *rule);

/* A quality bound with its direction: "at least 0.988", but "pass". */
const char *figure_requirement(Arena *arena, const Rule *rule, const char *bound);

/* "a to b", or one of them when they are the same. */
const char *figure_range(Arena *arena, const char *low, const char *high);

/* "0.433" becomes "0.433 ms", and "98.2" becomes "98.2%". */
const char *figure_with_unit(Arena *arena, const Metric *metric, const char *figure);

/* A number that a value holds (its centre, or an end), with the digits that it was written with. */
const char *figure_of(Arena *arena, const Value *value, double number);

/* A whole value for a table: "0.433", "525 to 531", "0.433 (0.431 to 0.440, n = 9)". It has a unit
 * only if it was written with one other than its metric's. */
const char *figure_value(Arena *arena, const Measurement *measurement);

/* A cell's figures with their units, each NULL when not known. */
typedef struct {
    const char *value, *bound, *floor;
    const char *interval; /* NULL also when it is a point */
} CellFigures;

CellFigures figure_cell(Arena *arena, const RuleResult *rule, const CellResult *cell);

/* The value that would have passed a speedup cell, "522 ms"; NULL where only a gain is known. */
const char *figure_needed(Arena *arena, const RuleResult *rule, const CellResult *cell);

/* How figures and rules are put into words, in every report alike. All text is plain. */
#pragma once

#include "document/json/json.h"
#include "gate/judgement.h"

/* figures.c. A figure never looks as if it met a bound that it missed: it gets as many digits as
 * tell the two apart. A `bound` may be NAN. A measured range is "a–b"; an interval is "(a to b)".
 */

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

/* "a to b", or one of them when they are the same. */
const char *figure_range(Arena *arena, const char *low, const char *high);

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

/* The same in the terms of the rule's gains, which for a size is "9% less". */
const char *figure_needed_gain(Arena *arena, const RuleResult *rule);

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

/* The same as people should read it beside a bound. */
const char *figure_beside(Arena *arena, const Measurement *measurement, double number,
                          double bound);

/* What one or several rows measured, in the metric's unit. A written gain adds nothing. */
Extent figure_ends(Arena *arena, const Measurement *own, double bound);
Extent figure_series(Arena *arena, Series series, double bound);

/* A whole value for a table: "0.433", "525–531", "0.433 (0.431 to 0.440, n = 9)". It has a unit
 * only if it was written with one other than its metric's. */
const char *figure_value(Arena *arena, const Measurement *measurement);

/* reasons.c: phrases that the wordings share. */

/* How many items a list spells out. */
enum { REASON_MOST_LISTED = 3 };

/* "B200, B300 and 4 more". `last` joins the last item, and may be NULL. */
const char *reason_list(const Words *items, size_t total, const char *last);

/* The same when `names` holds them all: "a, b and c". */
const char *reason_all(const Words *names);

/* The same for at most `most` of them. */
const char *reason_some(const Words *names, size_t most);

/* The opening and the labels, or "" for an empty selection. */
const char *reason_labels(Arena *arena, const char *opening, Selection selection);

/* A label within a sentence: in quotes if it could be read as part of that sentence. */
const char *reason_quoted(Arena *arena, const char *label);

/* The cell, without its hardware if the workload alone tells it from the rule's others. */
Cell reason_place(const RuleResult *rule, const CellResult *cell);

/* " on B200", or "" if the rule has no other cell. */
const char *reason_where(Arena *arena, const RuleResult *rule, const CellResult *cell);

/* The rule's result in that cell, or NULL. */
const CellResult *reason_cell_at(const RuleResult *rule, Cell place);

/* Whether the cell bears on the rule's result: it is gated, and not excused while others count. */
bool reason_counts(const RuleResult *rule, const CellResult *cell);

/* After a threshold: " by default", " by policy", " by policy for nvfp4" or "". */
const char *reason_origin(Arena *arena, const Threshold *threshold);

/* Without its sign: "1%", "2x" or "0.5 points". */
const char *reason_tolerance_size(Arena *arena, const Metric *metric, const Threshold *tolerance);

/* Why a run of the variant failed in that cell, or NULL. What is tied to none is everywhere. */
const char *reason_crash(const Variant *variant, Cell place);

/* Each kind of rule has one file, which fills one Wording. */

/* A cell's figures, each empty or NULL when not known. */
typedef struct {
    Extent values; /* what the variant measured, in the metric's unit */
    Extent ends;   /* what is held to the bound: a gain, the worst value or a spread */
    const char *number, *bare_bound, *bare_floor; /* the text of `ends`, and its two yardsticks */
    const char *value, *bound, *floor;            /* those three with their units */
    const char *change;                           /* from the floor */
    const char *interval; /* of the change if there is one, else of the number: "a to b" */
    const char *answers;  /* "2 lost and 0 gained of 500" */
    const char *instead;  /* words in place of the number: "not measured", "1 build" */
} CellFigures;

/* What one rule found, for one candidate or for several that fared alike. */
typedef struct {
    const RuleResult *rule; /* the first of them */
    Extent ends, bound, floor;
    const CellFigures *only; /* if there is just one cell */
    const char *where;       /* " on B300", or "" for everywhere */
} Showing;

/* From the worst news to the best. */
typedef enum {
    GRAVITY_BROKEN,
    GRAVITY_WORSE,
    GRAVITY_TOO_LITTLE,
    GRAVITY_UNSTEADY,
    GRAVITY_OPEN,
    GRAVITY_PASS,
    GRAVITY_ACCEPTED,
    GRAVITY_UNCHECKED,
    GRAVITY_NOTE,
} Gravity;

/* A line under a headline: "Too small a gain", and a sentence without its full stop. */
typedef struct {
    Gravity gravity;
    const char *lead, *text;
} Point;

typedef struct {
    /* In the plot, over a column of its figures: "GPU time gain". */
    const char *(*heading)(Arena *arena, const Metric *metric);
    /* Fills in what it knows of a cell. Units, and the words for what is missing, are added. */
    void (*figures)(Arena *arena, CellFigures *shown, const RuleResult *rule,
                    const CellResult *cell);
    /* For a terminal, of a cell that has a figure: "1.08x on B200, needs 1.10x". */
    const char *(*account)(Arena *arena, const RuleResult *rule, const CellResult *cell,
                           const CellFigures *shown);
    /* For a section, of a rule that passes or fails. */
    Point (*point)(Arena *arena, const Showing *showing);
    /* After the metric's label, all that it asks: "must gain at least 1.10x over fp16". */
    const char *(*demand)(Arena *arena, const Study *study, const RuleResult *rule);

    /* Adds the kind's own keys to a cell's JSON. May be NULL. */
    void (*put_details)(JsonWriter *json, const CellResult *cell);
} Wording;

const Wording *wording_of(const Rule *rule);

CellFigures figure_cell(Arena *arena, const RuleResult *rule, const CellResult *cell);

/* Before a bound in a table or a plot: "≥" or "≤"; "" before "pass". */
const char *wording_bound_sign(const RuleResult *rule, const char *bound);

/* A rule's result in parts, for a terminal to align. */
typedef struct {
    const char *title;   /* "GPU time" */
    const char *values;  /* "575 → 531 ms", or "" */
    const char *figures; /* "1.08x on B200, needs 1.10x", or "" */
    const char *account; /* the figures, and why it is unknown if it is */
    const char *worst;   /* of a mean: "worst: lambada 69.8 → 44.8". Else NULL */
} RuleLine;

const char *wording_title(Arena *arena, const RuleResult *rule);
RuleLine wording_line(Arena *arena, const Study *study, const RuleResult *rule);

/* The same as one line. */
const char *reason_of_rule(Arena *arena, const Study *study, const RuleResult *rule);

/* Why a rule is unknown, and what would settle it. */
typedef struct {
    const char *cause; /* after the rule's title: "was not measured on B300" */
    const char *cure;  /* "measure it", or NULL */
} Unsettled;

Unsettled wording_unknown(Arena *arena, const Study *study, const RuleResult *rule);

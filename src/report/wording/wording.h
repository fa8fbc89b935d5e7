/* How each kind of rule is put into words. A kind has one file here, which fills one Wording. All
 * text is plain. */
#pragma once

#include "document/json/json.h"
#include "report/wording/figures.h"
#include "report/wording/reasons.h"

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

/* One value of one row, in whatever form it was given. */
#pragma once

#include "study/file_value.h"

typedef enum {
    VALUE_NUMBER,
    VALUE_BOUND,
    VALUE_RANGE,
    VALUE_MARGIN,
    VALUE_SAMPLES,
    VALUE_CHECK,
    VALUE_NON_FINITE,
    VALUE_TEXT,      /* of a `better: same` metric */
    VALUE_COUNT,     /* 379/400; the centre is the share */
    VALUE_EXAMPLES,  /* the centre is their mean */
    VALUE_SET_ASIDE, /* in doubt, and so not used; a warning has said why */
} ValueForm;

typedef struct {
    const char *id, *hash; /* or NULL */
    double score;
} ScoredExample;

typedef struct Variant Variant;

/* Figures are in the metric's unit, or are gains where `over` is set. */
typedef struct {
    ValueForm form;
    double centre, low, high;
    const Variant *over; /* set for a written gain */
    const char *text; /* as typed, with its unit if any; NULL for samples and values from a file */
    int decimals;     /* that show the figure as finely as it was written */
    double rounding;  /* how far the true figure can be from the written one: 0.0005 for 0.433 */
    bool of_checks;   /* it is pass or fail, or every sample is */
    bool has_fail;    /* it is a failed check, or one sample is */
    bool is_below;    /* a bound: the truth lies below it, and not above */
    bool may_equal;   /* a bound: written with <= or >= */
    bool is_change;   /* a gain that was written as 35% less, or 12% more */
    bool is_shared;   /* its file stands for this variant in another cell too */

    /* Samples */
    const double *samples;  /* sorted */
    const double *by_round; /* the same in their written order, if the row is paired */
    size_t sample_count;
    double mean, least, most; /* of every value, also where a file gives only one sample */

    /* Counts and examples */
    size_t total, right;
    double full_score;             /* of a right answer; 0 if answers are not just right or wrong */
    const ScoredExample *examples; /* in order of id, else as written */

    const FileValues *file; /* NULL for a typed value */
    const char *set_aside;  /* the cause, as a clause */
} Value;

/* Whether it is a bound that leaves the truth free to be worse. */
bool value_may_be_worse(const Value *value, Better better);

/* Whether it is one figure, which says nothing of noise. */
bool value_is_single(const Value *value);

/* Why two values are not of the same work: "the number of examples is 10 against 1200". */
typedef struct {
    const char *what;        /* NULL when they are alike */
    const char *own, *other; /* NULL for a side that lacks it */
} Unlikeness;

Unlikeness value_unlikeness(const Value *own, const Value *other);

/* The file's own setting of that name, if it states one and that differs; else NULL. */
const WorkFact *setting_that_differs(const FileValues *file, const WorkFact *setting);

/* What a study or a policy means, as facts that can be set beside another version's.
 *
 * A fact is named by ids and valued in a common unit. So labels, prose, order and the way that
 * a figure is written make no difference. */
#pragma once

#include "gate/judgement.h"

/* In the order that they are shown. */
typedef enum {
    FACT_DECISION,
    FACT_SOFTWARE,
    FACT_OBSTACLE, /* a failure or a gap */
    FACT_THRESHOLD,
    FACT_FIGURE,      /* what a rule judged in one cell, such as a gain */
    FACT_MEASUREMENT, /* one variant's values of a metric in one cell */
    FACT_EXCEPTION,
} FactKind;

typedef struct {
    FactKind kind;
    /* For people: "FP8, latency gain on B200", and "1.25x". */
    const char *subject, *text;
    /* Each is NULL, or NAN, where it does not apply. */
    const Variant *variant;
    const Metric *metric;
    Cell cell;
    double number;
    const char *result;
    const char *set_aside; /* why none of a measurement is used */
    bool is_decision;      /* it says what the author decided, and not what was measured or asked */
} Fact;

/* One of the two is NULL when the fact is new, or gone. */
typedef struct {
    const Fact *before, *after;
} Change;

typedef LIST_OF(Change) Changes;

/* The side that is there, and of two the newer. */
static inline const Fact *change_fact(const Change *change) {
    return change->after ? change->after : change->before;
}

/* In order of kind. */
Changes diff_judgements(Arena *arena, const Judgement *before, const Judgement *after);

/* The settings that bear on verdicts. Their subjects are keys, such as "thresholds.min". */
Changes diff_policies(Arena *arena, const Policy *before, const Policy *after);

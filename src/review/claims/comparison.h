/* Every ratio that two comparable values of a record yield. Private to review/. */
#pragma once

#include "gate/judgement.h"

typedef struct {
    double low, high;
} Range;

static inline bool ranges_overlap(Range a, Range b) {
    return a.low <= b.high * (1 + ROUNDING_SLACK) && b.low <= a.high * (1 + ROUNDING_SLACK);
}

/* Two values compare when they are of one metric and one cell; or of one metric and one variant,
 * with only the hardware or only the workload changed. */
typedef enum { WITHIN_CELL, ACROSS_HARDWARE, ACROSS_WORKLOADS } Across;

typedef struct {
    const Variant *variant;
    Cell cell;
    const char *part;
} Side;

typedef struct {
    const Metric *metric;
    Side better, worse;
    double ratio; /* of the greater to the lesser */
    Range range;  /* all that it could be, with intervals and rounding allowed for */
    Across across;
    bool from_ideal; /* a ratio of distances from the metric's ideal */
} Comparison;

typedef struct {
    /* Which of the rarer comparisons anyone needs. */
    bool across_hardware, across_workloads, from_ideal;
    void (*visit)(const Comparison *comparison, void *context);
    void *context;
} ComparisonVisitor;

/* Visits each pair of comparable values. More than 64 of them count as one comparison, which yields
 * every ratio up to that of the largest and the smallest. */
void comparisons_visit(Arena *arena, const Judgement *judgement, const ComparisonVisitor *visitor);

/* How many times better one variant is than another in a group; NAN when they do not compare. */
Range comparison_advantage(const Study *study, const Group *group, const Variant *variant,
                           const Variant *other);

/* "latency, fp8 against fp16 on B200" */
const char *comparison_describe(Arena *arena, const Comparison *comparison);

/* What `measure` is to run, and what it is to read from each run. */
#pragma once

#include "base/text.h"
#include "evidence/evidence.h"
#include "project/record.h"

typedef struct {
    const Metric *metric;
    const Selector *selector; /* NULL for the process's wall time */
    const Node *node;         /* the selector as written */
    bool needs_every_value;   /* a mean or a limit may judge it, so a run's median is not enough */
} Probe;

/* What one run is of. It becomes one row. */
typedef struct {
    const Variant *variant;
    const Workload *workload; /* only in rounds, and only if the record declares any */
    size_t build;             /* from 1; 0 in rounds, which use build 1 and do not name it */
    size_t first_peer, peers; /* the subjects with this workload, which take turns */
} Subject;

typedef enum { STAGE_BUILD, STAGE_ROUNDS, STAGE_EVALUATION } StageKind;

/* One command, run for each subject. Only STAGE_ROUNDS has a warm-up or more than one round. */
typedef struct {
    StageKind kind;
    const Node *command;
    size_t warmup, rounds;
    LIST_OF(Subject) subjects;
    /* STAGE_BUILD has none of these. */
    const Table *table;
    const char *output; /* from the current folder */
    Span output_span;
    LIST_OF(Probe) probes;
} Stage;

typedef struct {
    const char *hardware; /* may be NULL if the record declares only one */
    size_t rounds;        /* 0 for the record's */
    bool replace;
} PlanOptions;

typedef struct {
    const Study *study;
    const Folder *folder;
    const Hardware *hardware;
    double timeout; /* of one run, in seconds */
    bool replace;
    LIST_OF(Stage) stages; /* in the order in which they run */
} Plan;

/* For a valid record. NULL after an error among the findings; there may be warnings in any case. */
const Plan *plan_new(const Record *record, PlanOptions options, Findings *findings);

/* False if a metric has the id of this row key, and so takes its column. */
bool plan_may_write(const Plan *plan, const char *row_key);

/* A step is a warm-up or timed round, from 0. This gives its STUDYGATE_ROUND: 0 in warm-up. */
size_t stage_round(const Stage *stage, size_t step);

/* The index of the subject that runs at that position of the step. The variants of one workload
 * run back to back, and a different one goes first each time. */
size_t stage_subject_at(const Stage *stage, size_t step, size_t position);

/* "fp8", "fp8 on batch-8" or "fp8 (build 2)". */
const char *subject_name(Arena *arena, const Subject *subject);

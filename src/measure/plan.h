/* What `measure` is to run, and what it is to read from each run. */
#pragma once

#include "base/text.h"
#include "evidence/evidence.h"
#include "project/record.h"

typedef struct {
    const Metric *metric;
    const Selector *selector; /* NULL for the process's wall time */
    Span span;
} Probe;

/* One variant on one workload: a run in each round, and a row in the end. */
typedef struct {
    const Variant *variant;
    const Workload *workload; /* NULL when the record declares none */
    size_t first_peer, peers; /* the subjects with this workload, which take turns */
} Subject;

typedef struct {
    const Table *table;
    const char *command, *folder;
    const char *output; /* from the current folder */
    Span command_span, output_span;
    const Hardware *hardware;
    size_t warmup, rounds;
    double timeout; /* in seconds */
    LIST_OF(Probe) probes;
    LIST_OF(Subject) subjects;
} Plan;

/* For a valid record. `hardware` may be NULL if it declares only one. NULL after an error among the
 * findings; there may be warnings in any case. */
const Plan *plan_new(const Record *record, const char *hardware, Findings *findings);

/* A step is a warm-up or timed round, from 0. This gives its STUDYGATE_ROUND: 0 in warm-up. */
size_t plan_round(const Plan *plan, size_t step);

/* The index of the subject that runs at that position of the step. The variants of one workload
 * run back to back, and a different one goes first each time. */
size_t plan_subject_at(const Plan *plan, size_t step, size_t position);

/* "fp8" or "fp8 on batch-8". */
const char *subject_name(Arena *arena, const Subject *subject);

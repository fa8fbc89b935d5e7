/* What `measure` is to run, and what it is to read from each run. */
#pragma once

#include "base/text.h"
#include "evidence/evidence.h"
#include "project/record.h"
#include "study/load/stamps.h"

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
    const char *name; /* "build", "speed" or "quality" */
    const Node *command;
    const char *stamp;
    bool is_listed; /* it is one of a list of evaluations */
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
    const char *only;     /* the name of the stages to run, or NULL for all */
    char **variants;      /* ids, or NULL for all */
    bool replace, resume, smoke;
    bool keeps_builds; /* a first job that starts with --resume takes over those of --smoke */
} PlanOptions;

typedef struct {
    const Study *study;
    const Folder *folder;
    const Hardware *hardware;
    PlanOptions options; /* with those of the job that is resumed */
    const char *job, *journal, *build_stamp;
    double timeout;        /* of one run, in seconds */
    LIST_OF(Stage) stages; /* in the order in which they run; each has a subject */
} Plan;

/* For a valid record. NULL after an error among the findings; there may be warnings in any case. */
const Plan *plan_new(const Record *record, PlanOptions options, Findings *findings);

/* The last part of plan_new: gives the stages what the options ask for, and drops the idle ones. */
void plan_add_subjects(Plan *plan, Findings *findings);

/* False if a metric has the id of this row key, and so takes its column. */
bool plan_may_write(const Plan *plan, const char *row_key);

/* Sets `marks[index]` for the variant and for all that it is compared with, however indirectly. */
void plan_mark_partners(const Study *study, const Variant *variant, bool *marks);

/* A step is a warm-up or timed round, from 0. This gives its STUDYGATE_ROUND: 0 in warm-up. */
size_t stage_round(const Stage *stage, size_t step);

/* The index of the subject that runs at that position of the step. The variants of one workload
 * run back to back, and a different one goes first each time. */
size_t stage_subject_at(const Stage *stage, size_t step, size_t position);

/* "fp8", "fp8 on batch-8" or "fp8 (build 2)". */
const char *subject_name(Arena *arena, const Subject *subject);

/* Whether a row with this `build`, which may be NULL, stands for the subject's. */
bool row_is_of_build(const char *build, const Subject *subject);

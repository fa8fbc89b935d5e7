/* `measure`: a job is planned from the record, and gathers its results as it runs. */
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

/* One metric of one subject. */
typedef struct {
    LIST_OF(double) values; /* one for each timed run */
    const char *text;       /* of a `better: same` metric */
    LIST_OF(WorkFact) work; /* what its first run says of its work and settings */
    bool needs_output;
} Readings;

/* What one run is of, and what its runs have given. It becomes one row. */
typedef struct {
    const Variant *variant;
    const Workload *workload; /* only in rounds, and only if the record declares any */
    size_t build;             /* from 1; 0 in rounds, which use build 1 and do not name it */
    size_t first_peer, peers; /* the subjects with this workload, which take turns */
    Readings *readings;       /* by probe */
    const char *failed;
    size_t runs; /* that are saved: a run counts once its whole round is finished */
    size_t outputs_written;
    bool stopped_job;
} Subject;

typedef enum { STAGE_BUILD, STAGE_ROUNDS, STAGE_EVALUATION } StageKind;

/* One command, run for each subject. Only STAGE_ROUNDS has a warm-up or more than one round. */
typedef struct {
    StageKind kind;
    const Node *command;
    const char *stamp;
    bool is_listed; /* it is one of a list of evaluations */
    size_t warmup, rounds;
    LIST_OF(Subject) subjects;
    /* STAGE_BUILD has none of the rest. */
    const Table *table;
    const char *output; /* from the current folder */
    Span output_span;
    LIST_OF(Probe) probes;
    size_t rounds_done;
    size_t output_bytes; /* that cells name, or may yet name */
    /* What the last save did with the rows of this hardware's other jobs. Of the stages that share
     * a file, the first has these. */
    size_t rows_left, rows_retired;
} Stage;

/* One run. A step is a warm-up or timed round, from 0. */
typedef struct {
    Stage *stage;
    Subject *subject;
    size_t step;
} Turn;

typedef struct {
    const char *hardware; /* may be NULL if the record declares only one */
    size_t rounds;        /* 0 for the record's */
    const char *only;     /* "speed" or "quality"; NULL for all */
    char **variants;      /* ids, or NULL for all */
    bool replace, resume, smoke;
    bool keeps_builds; /* a first job that starts with --resume takes over those of --smoke */
} JobOptions;

/* How the caller takes part while a job runs. Events come from GLib's default main context. */
typedef struct {
    const int *interrupt; /* a signal's number once the job is to stop, and 0 until then */
    void (*on_start)(Turn turn);
    void (*on_stderr)(const char *bytes, size_t length);
    void (*on_failure)(const Subject *subject);
    void (*on_log)(const char *path); /* of a run that the user must look at */
} Watcher;

typedef struct {
    Arena *arena;
    Findings *findings;
    const Study *study;
    const Folder *folder;
    const Hardware *hardware;
    JobOptions options; /* with those of the job that is resumed */
    const char *name, *journal, *build_stamp;
    double timeout;        /* of one run, in seconds */
    LIST_OF(Stage) stages; /* in the order in which they run; each has a subject */
    /* Set by job_run. */
    const Watcher *watcher;
    Turn turn;        /* the latest */
    bool dirty;       /* something has been run since the last save */
    bool has_failure; /* of a run or a build */
    const char *stop; /* why a job that has begun has not finished; else NULL */
} Job;

/* For a valid record. NULL after an error among the findings; there may be warnings in any case.
 * The job lives in their arena, and adds to them as it runs. */
Job *job_plan(const Record *record, JobOptions options, Findings *findings);

typedef enum {
    JOB_FINISHED,
    JOB_INTERRUPTED,
    JOB_HALTED, /* the baseline's first evaluation failed */
    JOB_FAULTY, /* this and the next come with a finding */
    JOB_UNSAVED
} JobEnding;

JobEnding job_run(Job *job, const Watcher *watcher);

/* The run at that position of the step. The variants of one workload run back to back, and a
 * different one goes first each time. */
Turn stage_turn(Stage *stage, size_t step, size_t position);

/* A step's STUDYGATE_ROUND: 0 in warm-up. */
size_t stage_round(const Stage *stage, size_t step);

/* "fp8", "fp8 on batch-8" or "fp8 (build 2)". */
const char *subject_name(Arena *arena, const Subject *subject);

/* Appends one stage's rows alone, with a header. */
void rows_append_csv(GString *out, const Job *job, Stage *stage);

/* The folder of the outputs that cells name, as a path from the absolute folder `from`. */
const char *readings_folder(Arena *arena, const Job *job, const Stage *stage, const char *from);

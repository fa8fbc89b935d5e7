/* `measure`: a plan of what to run, the job that runs it, and the results. */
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

/* A step is a warm-up or timed round, from 0. This gives its STUDYGATE_ROUND: 0 in warm-up. */
size_t stage_round(const Stage *stage, size_t step);

/* The index of the subject that runs at that position of the step. The variants of one workload
 * run back to back, and a different one goes first each time. */
size_t stage_subject_at(const Stage *stage, size_t step, size_t position);

/* "fp8", "fp8 on batch-8" or "fp8 (build 2)". */
const char *subject_name(Arena *arena, const Subject *subject);

typedef struct {
    const Stage *stage;
    const Subject *subject;
    size_t step; /* see stage_round */
} Turn;

/* One metric of one subject. */
typedef struct {
    LIST_OF(double) values; /* one for each timed run */
    const char *text;       /* of a `better: same` metric */
    LIST_OF(WorkFact) work; /* what its first run says of its work and settings */
    bool needs_output;
} Readings;

typedef struct {
    const char *failed;
    size_t runs;        /* that are saved: a run counts once its whole round is finished */
    Readings *readings; /* by probe */
    size_t outputs_written;
    double last_seconds; /* 0 before the first run */
    bool stopped_job;
} SubjectResult;

typedef struct {
    const Plan *plan;
    const Stage *stage;
    size_t rounds;           /* finished ones */
    SubjectResult *subjects; /* as the stage's */
    size_t output_bytes;     /* that cells name, or may yet name */
    /* What the last save did with the rows of this hardware's other jobs. Of the stages that share
     * a file, the first has these. */
    size_t rows_left, rows_retired;
} Results;

typedef LIST_OF(Results) AllResults; /* as the plan's stages */

bool results_have_failure(AllResults all);

/* Appends one stage's rows alone, with a header. */
void results_append_csv(GString *out, const Results *results, const char *unfinished);

/* The folder of the outputs that cells name, as a path from the absolute folder `from`. */
const char *readings_folder(Arena *arena, const Results *results, const char *from);

/* How the caller takes part while a command runs. Events come from GLib's default main context. */
typedef struct {
    const int *interrupt; /* a signal's number once the run is to stop, and 0 until then */
    void (*on_stderr)(const char *bytes, size_t length, void *context);
    void *context;
} Watcher;

typedef struct {
    Turn turn;
    double seconds_left; /* of the stage, from the start of this run; NAN until one has finished */
} JobProgress;

typedef struct {
    Watcher process;
    void (*on_start)(const JobProgress *progress, void *context);
    void (*on_failure)(const Subject *subject, const char *cause, void *context);
    void (*on_log)(const char *path, void *context); /* of a run that the user must look at */
} JobWatcher;

typedef enum {
    JOB_FINISHED,
    JOB_INTERRUPTED,
    JOB_HALTED, /* the baseline's first evaluation failed */
    JOB_FAULTY, /* this and the next come with a finding */
    JOB_UNSAVED
} JobEnding;

typedef struct {
    JobEnding ending;
    AllResults results;
    const char *stop; /* where and why a job that has begun did not finish; else NULL */
} JobOutcome;

/* The outcome lives in the findings' arena. */
JobOutcome job_run(const Plan *plan, const JobWatcher *watcher, Findings *findings);

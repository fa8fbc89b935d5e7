/* One call of `measure`: every stage of a plan, saved as it goes. */
#pragma once

#include "measure/process.h"
#include "measure/results.h"

typedef struct {
    Turn turn;
    double seconds_left; /* of the stage, from the start of this run; NAN until one has finished */
} Progress;

typedef struct {
    Watcher process;
    void (*on_start)(const Progress *progress, void *context);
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

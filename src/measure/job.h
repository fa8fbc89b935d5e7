/* One call of `measure`: every round of a plan, saved as it finishes. */
#pragma once

#include "measure/process.h"
#include "measure/results.h"

typedef struct {
    size_t step; /* see plan_round */
    const Subject *subject;
    double seconds_left; /* from the start of this run; NAN until one has finished */
} Progress;

typedef struct {
    Watcher process;
    void (*on_start)(const Progress *progress, void *context);
    void (*on_failure)(const Subject *subject, const char *cause, void *context);
} JobWatcher;

typedef enum { JOB_FINISHED, JOB_INTERRUPTED, JOB_FAULTY, JOB_UNSAVED } JobEnding;

/* Fills `results`, which live in the findings' arena. The last two endings come with a finding. */
JobEnding job_run(Results *results, const Plan *plan, const JobWatcher *watcher,
                  Findings *findings);

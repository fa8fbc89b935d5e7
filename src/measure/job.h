/* One call of `measure`: every stage of a plan, saved as it goes. */
#pragma once

#include "measure/process.h"
#include "measure/results.h"

typedef struct {
    const Stage *stage;
    size_t step; /* see stage_round */
    const Subject *subject;
    double seconds_left; /* of the stage, from the start of this run; NAN until one has finished */
} Progress;

typedef struct {
    Watcher process;
    void (*on_start)(const Progress *progress, void *context);
    void (*on_failure)(const Subject *subject, const char *cause, void *context);
} JobWatcher;

typedef enum { JOB_FINISHED, JOB_INTERRUPTED, JOB_FAULTY, JOB_UNSAVED } JobEnding;

typedef struct {
    JobEnding ending;         /* the last two come with a finding */
    LIST_OF(Results) results; /* as the plan's stages */
    Progress next;            /* the run that an interrupt stopped, or kept from starting */
} JobOutcome;

/* The outcome lives in the findings' arena. */
JobOutcome job_run(const Plan *plan, const JobWatcher *watcher, Findings *findings);

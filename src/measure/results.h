/* A job's rows, and the CSV file that they are added to. */
#pragma once

#include "measure/plan.h"

typedef LIST_OF(double) Readings; /* one for each round */

typedef struct {
    const char *failed;
    Readings *readings; /* by probe */
} SubjectResult;

typedef struct {
    const Plan *plan;
    const char *job;
    size_t rounds;           /* finished ones; only their readings are saved */
    SubjectResult *subjects; /* as the plan's */
} Results;

/* Replaces this job's rows in the output, atomically. The rest of the file keeps its bytes, but for
 * columns that must be added. False after a finding. */
bool results_save(const Results *results, Findings *findings);

/* Appends this job alone, with a header. */
void results_append_csv(GString *out, const Results *results);

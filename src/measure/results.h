/* The CSV file that a stage's rows are added to. */
#pragma once

#include "measure/readings.h"

/* Replaces this job's rows in the output, atomically. With `retire`, it also marks the rows of this
 * hardware's other jobs as retired. The rest of the file keeps its bytes, but for columns that must
 * be added. False after a finding. */
bool results_save(Results *results, bool retire, Findings *findings);

/* Whether there is a row to save. */
bool results_have_rows(const Results *results);

/* Appends this job alone, with a header. */
void results_append_csv(GString *out, const Results *results);

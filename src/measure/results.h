/* The CSV files that a job's rows are added to. */
#pragma once

#include "measure/readings.h"

typedef LIST_OF(Results) AllResults; /* as the plan's stages */

/* Writes the job's rows to all of its files, or to none. `unfinished` says why the job has not
 * finished; once it is NULL, --replace retires what the job has replaced. The rest of a file keeps
 * its bytes, but for columns that must be added. False after a finding. */
bool results_save(AllResults all, const char *unfinished, Findings *findings);

bool results_have_failure(AllResults all);

/* Appends one stage's rows alone, with a header. */
void results_append_csv(GString *out, const Results *results, const char *unfinished);

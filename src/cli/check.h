/* What `check` does once its flags are read. `compare` does the same with the record that it made.
 */
#pragma once

#include "cli/format.h"
#include "cli/records.h"

typedef struct {
    Output *output; /* open */
    bool require_ship, strict;
    Verdict last_verdict; /* set to that of the last record */
} CheckRequest;

/* Prints the results, and closes the output. */
ExitCode check_records(CheckRequest *request, RecordOptions *options, Operands paths);

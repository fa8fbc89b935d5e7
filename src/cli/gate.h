/* What the files of `gate` share. */
#pragma once

#include "cli/changes.h"
#include "cli/format.h"

typedef struct {
    const char *tip;     /* the revision that it will be merged into */
    const char *commit;  /* where the change starts; NULL after a finding that is an error */
    bool shares_nothing; /* with HEAD, so that every study may differ */
} GateBase;

/* `head` is NULL unless a GitHub event was given. Then it is the commit that the pull request
 * proposes, or "". */
GateBase gate_find_base(const char *revision, const char *head, Findings *findings);

/* What the gate has found so far, in the words of its format. */
typedef struct {
    Output *output;
    GString *findings, *summary; /* the second is Markdown */
    size_t errors, warnings, records, touched;
    bool has_description;
    ExitCode code;
} GateLog;

/* Counts the findings, and empties the list. Those below `least` are shown only in JSON. */
void gate_log_add(GateLog *log, Findings *findings, Level least);

/* Prints everything, and returns the exit code. */
ExitCode gate_log_finish(const GateLog *log, const ChangeSet *changes);

/* What `measure` keeps under .studygate/ beside the record, so that nothing need be run twice: the
 * last job's options and finished runs, which command made each build, and the logs. */
#pragma once

#include "measure/plan.h"

/* The folder for one record and hardware, from the current one. NULL after a finding. */
const char *journal_folder(const Record *record, const Hardware *hardware, Findings *findings);

typedef struct {
    const char *name; /* NULL if there has been no job */
    const char *software;
    PlanOptions options;
} LastJob;

LastJob journal_last_job(Arena *arena, const Plan *plan);

/* Makes the plan's job the last one, and forgets the one before. False after a finding. */
bool journal_begin(const Plan *plan, Findings *findings);

/* Notes that --replace has been done, so that a later --resume retires nothing unasked. */
bool journal_end(const Plan *plan, Findings *findings);

typedef struct {
    const Stage *stage;
    const Subject *subject;
    size_t step; /* see stage_round */
} Turn;

typedef struct {
    const Source *output; /* NULL for a run that is not in the journal */
    double seconds;
} KeptRun;

/* A run is found only while the commands that made it are the same. */
KeptRun journal_read_run(Arena *arena, const Plan *plan, Turn turn);
bool journal_write_run(const Plan *plan, Turn turn, KeptRun run, Findings *findings);
void journal_forget_run(const Plan *plan, Turn turn);

typedef enum { BUILD_UNKNOWN, BUILD_UNFINISHED, BUILD_OUTDATED, BUILD_READY } BuildState;

/* Of the build that the subject needs. */
BuildState journal_build_state(const Plan *plan, const Subject *subject);
bool journal_note_build(const Plan *plan, const Subject *subject, bool ready, Findings *findings);

const char *journal_log_path(Arena *arena, const Plan *plan, Turn turn);

/* What the parts of measure/ share. A function that fails adds a finding to the job's. */
#pragma once

#include "measure/measure.h"
#include "study/load/load.h"

/* plan.c */

/* The hardware, variant or the like in a list that has this id: exactly, or else in any letter
 * case, as the loader finds it. NULL if there is none, and for NULL. */
const void *find_named(const void *items, size_t count, size_t size, const char *id);
#define FIND_NAMED(list, id) find_named((list).items, (list).count, sizeof *(list).items, id)

/* False if a metric has the id of this row key, and so takes its column. */
bool job_may_write(const Job *job, const char *row_key);

/* subjects.c */

/* The last part of job_plan: gives the stages what the options ask for, and drops the idle ones. */
void job_add_subjects(Job *job);

/* Sets `marks[index]` for the variant and for all that it is compared with, however indirectly. */
void mark_partners(const Study *study, const Variant *variant, bool *marks);

/* Whether a row with this `build`, which may be NULL, stands for the subject's. */
bool row_is_of_build(const char *build, const Subject *subject);

/* process.c: one run of a shell command, in a process group that does not outlive it. */

typedef struct {
    const char *command;
    char **environment;
    GString *output; /* takes its stdout; NULL discards that */
    GString *errors; /* takes a copy of its stderr, up to a limit */
} Launch;

typedef struct {
    JobEnding ending;   /* JOB_FINISHED unless the job must stop */
    const char *failed; /* the command's own fault: an exit status, a signal or the timeout */
    double seconds;
} ProcessResult;

/* For the job's latest turn. */
ProcessResult process_run(const Job *job, const Launch *launch);

/* journal.c */

/* The folder for one record and hardware, from the current one. NULL after a finding. */
const char *journal_folder(const Job *job, const Record *record);

typedef struct {
    const char *name; /* NULL if there has been no job */
    const char *software;
    JobOptions options;
} LastJob;

LastJob journal_last_job(const Job *job);

/* Makes this job the last one, and forgets the one before. */
bool journal_begin(const Job *job);

/* Notes that --replace has been done, so that a later --resume retires nothing unasked. */
void journal_end(const Job *job);

typedef struct {
    const Source *output; /* NULL for a run that is not in the journal */
    double seconds;
} KeptRun;

KeptRun kept_run(Arena *arena, Turn turn, const char *output, size_t length, double seconds);

/* A run is found only while the commands that made it are the same. */
KeptRun journal_read_run(Arena *arena, const Job *job, Turn turn);
bool journal_write_run(const Job *job, Turn turn, KeptRun run);
void journal_forget_run(const Job *job, Turn turn);

typedef enum { BUILD_UNKNOWN, BUILD_UNFINISHED, BUILD_OUTDATED, BUILD_READY } BuildState;

/* Of the build that the subject needs. */
BuildState journal_build_state(const Job *job, const Subject *subject);
bool journal_note_build(const Job *job, const Subject *subject, bool ready);

/* Of the latest turn. */
const char *journal_log_path(const Job *job);

/* readings.c */

/* Of the latest turn. A warm-up run is read, to find a mistake early, and not kept. */
bool readings_take(const Job *job, KeptRun run);

/* Whether every metric of the stage can be read from this output. */
bool readings_are_in(const Stage *stage, const char *text, size_t length);

/* Writes the outputs that cells name and that are not yet on the disk. */
bool readings_write_outputs(const Job *job, Stage *stage, Findings *faults);

/* `bracketed` writes even one number as a list, where a decimal point could be misread. */
const char *readings_cell(Arena *arena, const Job *job, Turn turn, size_t probe, bool bracketed);

/* rows.c */

/* How a file lays out its rows. */
typedef struct {
    Words columns; /* their keys; empty for one that is not ours to fill */
    char delimiter;
    const char *line_break;
    bool may_have_decimal_commas;
} Layout;

Words rows_columns(Arena *arena, const Job *job, const Stage *stage);

bool subject_is_measured(const Subject *subject);
bool subject_has_row(const Subject *subject);

/* Of the turn's row. NULL for a column that is not ours. */
const char *rows_cell(const Job *job, Turn turn, const char *key, const Layout *layout);

void rows_append(GString *out, const Job *job, Turn turn, const Layout *layout);

/* results.c */

/* Writes the job's rows to all of its files, or to none. Once the job has no `stop`, --replace
 * retires what it has replaced. The rest of a file keeps its bytes, but for new columns. */
bool results_save(const Job *job);

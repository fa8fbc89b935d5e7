/* What the parts of measure/ share. */
#pragma once

#include "document/csv/table.h"
#include "measure/measure.h"
#include "study/load/stamps.h"

/* plan.c and subjects.c */

/* The last part of plan_new: gives the stages what the options ask for, and drops the idle ones. */
void plan_add_subjects(Plan *plan, Findings *findings);

/* False if a metric has the id of this row key, and so takes its column. */
bool plan_may_write(const Plan *plan, const char *row_key);

/* Sets `marks[index]` for the variant and for all that it is compared with, however indirectly. */
void plan_mark_partners(const Study *study, const Variant *variant, bool *marks);

/* Whether a row with this `build`, which may be NULL, stands for the subject's. */
bool row_is_of_build(const char *build, const Subject *subject);

/* process.c: one run of a shell command, in a process group that does not outlive it. */

typedef struct {
    const char *command, *folder;
    char **environment;
    double timeout;  /* in seconds */
    GString *output; /* takes its stdout; NULL discards that */
    GString *errors; /* takes a copy of its stderr, up to a limit */
} Launch;

typedef enum {
    ENDED_WELL,
    ENDED_FAILED,      /* the command's own fault: an exit status, a signal or the timeout */
    ENDED_INTERRUPTED, /* by the caller */
    ENDED_UNSTARTED,
    ENDED_FLOODED, /* its output passed the limit */
} Ending;

typedef struct {
    Ending ending;
    const char *cause; /* of a failure, or of not starting */
    double seconds;
} ProcessResult;

ProcessResult process_run(Arena *arena, const Launch *launch, const Watcher *watcher);

/* journal.c */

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

/* readings.c */

Results results_new(Arena *arena, const Plan *plan, const Stage *stage);

/* A warm-up run is read, to find a mistake early, and not kept. False after an error. */
bool readings_take(Results *results, Turn turn, KeptRun run, Findings *findings);

/* Whether every metric of the stage can be read from this output. */
bool readings_are_in(const Stage *stage, const char *text, size_t length);

/* Writes the outputs that cells name and that are not yet on the disk. False after a finding. */
bool readings_write_outputs(Results *results, Findings *findings);

/* `bracketed` writes even one number as a list, where a decimal point could be misread. */
const char *readings_cell(Arena *arena, const Results *results, size_t subject, size_t probe,
                          bool bracketed);

/* rows.c */

/* How a file lays out its rows. */
typedef struct {
    Words columns; /* their keys; empty for one that is not ours to fill */
    char delimiter;
    const char *line_break;
    bool may_have_decimal_commas;
    const char *unfinished; /* what that column holds */
} Layout;

Words rows_columns(Arena *arena, const Results *results);

const char *rows_header(const Words *columns);

bool result_is_measured(const SubjectResult *result);

bool result_has_row(const SubjectResult *result);

/* NULL for a column that is not ours. */
const char *rows_cell(const Results *results, size_t index, const char *key, const Layout *layout);

/* `written` has the results whose rows are in the file already, and may be NULL. */
void rows_append(GString *out, const Results *results, const Layout *layout, GHashTable *written);

/* replace.c */

/* One file, while it is copied with this job's changes. */
typedef struct {
    Arena *arena;
    const Plan *plan;
    LIST_OF(Results *) stages; /* that write to it */
    Results *first;
    const Source *source;
    const CsvTable *table;
    Layout layout;
    bool retires;        /* the job has finished, with --replace */
    GHashTable *written; /* the results of subjects whose rows have been brought up to date */
    GHashTable *held;    /* by figure_key: times that a row which stays is compared with */
    GString *out;
    size_t copied; /* bytes of the source */
} Merge;

size_t merge_column(const Merge *merge, const char *key);

/* NULL for an empty cell. */
const char *merge_cell(const Merge *merge, const CsvLine *row, const char *key);

/* Whether the row is of a job on this hardware, and not retired. */
bool merge_counts_here(const Merge *merge, const CsvLine *row);

bool merge_is_own(const Merge *merge, const CsvLine *row);

bool merge_has_figure(const Merge *merge, const CsvLine *row);

/* The stage that would write this row of the job today, and the index of its subject. */
const Results *merge_writer_of(const Merge *merge, const CsvLine *row, size_t *index);

/* Whether this job has measured that metric of what the row is of; with NULL, any metric. */
bool merge_is_replaced(const Merge *merge, const CsvLine *row, const Metric *metric);

/* Times are compared only within a job, so one that stays needs its partners' times to stay too.
 * A row that cannot pass anyway holds on to nothing: its partners would stop the new job's. */
void merge_hold_partners(Merge *merge, const CsvLine *row);

/* Blanks each figure of the row in one of two sets of changes, as it stays or goes. Returns
 * whether anything of the row goes. */
bool merge_part_figures(const Merge *merge, const CsvLine *row, const char **staying,
                        const char **going, bool *any_stays);

/* results.c */

/* Writes the job's rows to all of its files, or to none. `unfinished` says why the job has not
 * finished; once it is NULL, --replace retires what the job has replaced. The rest of a file keeps
 * its bytes, but for columns that must be added. False after a finding. */
bool results_save(AllResults all, const char *unfinished, Findings *findings);

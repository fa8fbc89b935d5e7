/* What a stage's runs gave, and how each cell says it: as plain figures where those lose nothing,
 * and else by naming the runs' own output, which is kept in files beside the results. */
#pragma once

#include "measure/plan.h"
#include "study/file_value.h"

/* One metric of one subject. */
typedef struct {
    LIST_OF(double) values; /* one for each timed run */
    const char *text;       /* of a `better: same` metric */
    LIST_OF(WorkFact) work; /* what its first run says that it did */
    bool needs_output;
} Readings;

typedef struct {
    const char *failed;
    size_t runs;        /* that are saved: a run counts once its whole round is finished */
    Readings *readings; /* by probe */
    LIST_OF(const Source *) outputs; /* of its timed runs, while there is room */
    size_t outputs_written;
} SubjectResult;

typedef struct {
    const Plan *plan;
    const Stage *stage;
    const char *job;
    size_t rounds;           /* finished ones */
    SubjectResult *subjects; /* as the stage's */
    size_t bytes_held;       /* in all `outputs` */
    size_t other_jobs; /* of this hardware, that the last save found in the file and not retired */
} Results;

Results results_new(Arena *arena, const Plan *plan, const Stage *stage, const char *job);

typedef struct {
    size_t subject; /* its index */
    bool is_warmup; /* then it is read, to find a mistake early, and not kept */
    const Source *output;
    double seconds;
} FinishedRun;

/* False after an error among the findings. */
bool readings_take(Results *results, const FinishedRun *run, Findings *findings);

/* Writes the outputs that cells name and that are not yet on the disk. False after a finding. */
bool readings_write_outputs(Results *results, Findings *findings);

/* The folder of those files, as a path from the absolute folder `from`. */
const char *readings_folder(Arena *arena, const Results *results, const char *from);

/* `bracketed` writes even one number as a list, where a decimal point could be misread. */
const char *readings_cell(Arena *arena, const Results *results, size_t subject, size_t probe,
                          bool bracketed);

/* What a stage's runs gave, and how each cell says it: as plain figures where those lose nothing,
 * and else by naming the runs' own output, which is kept in files beside the results. */
#pragma once

#include "measure/journal.h"
#include "study/file_value.h"

/* One metric of one subject. */
typedef struct {
    LIST_OF(double) values; /* one for each timed run */
    const char *text;       /* of a `better: same` metric */
    LIST_OF(WorkFact) work; /* what its first run says of its work and settings */
    bool needs_output;
} Readings;

typedef struct {
    const char *failed;
    size_t runs;        /* that are saved: a run counts once its whole round is finished */
    Readings *readings; /* by probe */
    size_t outputs_written;
    double last_seconds; /* 0 before the first run */
    bool stopped_job;
} SubjectResult;

typedef struct {
    const Plan *plan;
    const Stage *stage;
    size_t rounds;           /* finished ones */
    SubjectResult *subjects; /* as the stage's */
    size_t output_bytes;     /* that cells name, or may yet name */
    /* What the last save did with the rows of this hardware's other jobs. Of the stages that share
     * a file, the first has these. */
    size_t rows_left, rows_retired;
} Results;

Results results_new(Arena *arena, const Plan *plan, const Stage *stage);

/* A warm-up run is read, to find a mistake early, and not kept. False after an error. */
bool readings_take(Results *results, Turn turn, KeptRun run, Findings *findings);

/* Whether every metric of the stage can be read from this output. */
bool readings_are_in(const Stage *stage, const char *text, size_t length);

/* Writes the outputs that cells name and that are not yet on the disk. False after a finding. */
bool readings_write_outputs(Results *results, Findings *findings);

/* The folder of those files, as a path from the absolute folder `from`. */
const char *readings_folder(Arena *arena, const Results *results, const char *from);

/* `bracketed` writes even one number as a list, where a decimal point could be misread. */
const char *readings_cell(Arena *arena, const Results *results, size_t subject, size_t probe,
                          bool bracketed);

/* What a `{file: ...}` value holds. */
#pragma once

#include "base/finding.h"

#include <math.h>
#include <string.h>

typedef enum { BETTER_NONE, BETTER_HIGHER, BETTER_LOWER, BETTER_SAME } Better;

/* What reading a value or a row has found. The gate raises it where a ship rests on that. */
typedef struct {
    Code code;
    Span span;
    const char *detail, *help; /* a clause with its figures, and the cure */
} ValueDoubt;

typedef LIST_OF(ValueDoubt) ValueDoubts;

/* Another task's headline figure in the same file. */
typedef struct {
    const char *name;
    Better better;
    double score;
    size_t total; /* of the answers, if `score` is the share that is right; else 0 */
} OtherResult;

/* Something that a file says of the work that was measured: {"number of examples", "1200"}. */
typedef struct {
    const char *name, *text;
    double amount; /* above 0 for a count that sound runs only nearly share, such as of tokens */
} WorkFact;

typedef LIST_OF(WorkFact) WorkFacts;

/* Tools write a flag as true in one version and as 1 in the next. */
static inline const char *fact_in_one_spelling(const char *text) {
    bool is_off = strcmp(text, "false") == 0 || strcmp(text, "none") == 0;
    return is_off ? "0" : strcmp(text, "true") == 0 ? "1" : text;
}

/* For two facts of one name. A model that stops by itself writes a few tokens more or less. */
static inline bool work_facts_differ(const WorkFact *a, const WorkFact *b) {
    if (a->amount > 0 && b->amount > 0)
        return fabs(a->amount - b->amount) > 0.01 * fmax(a->amount, b->amount);
    return strcmp(fact_in_one_spelling(a->text), fact_in_one_spelling(b->text)) != 0;
}

/* A file that was read. Its digest is computed when it is first asked for. */
typedef struct {
    const char *(*sha256)(void *file);
    void *file;
} FileDigest;

typedef struct {
    double *values; /* in the metric's unit and the file's order; may be non-finite */
    size_t count;   /* 1 or more, unless there is `text` or `set_aside` */
    bool is_single; /* one figure, and not a list of samples */

    /* A pattern of files gives one sample a file: these are all the files' values. Else NULL. */
    const double *every;
    size_t every_count;

    bool are_examples;         /* the values are the scores of examples */
    size_t total;              /* of the answers, if the one value is the share that is right */
    double full_score;         /* what a right answer scores: 1, or 100 in % */
    const char *const *ids;    /* NULL, or a distinct one for each example */
    const char *const *hashes; /* NULL, or a digest of each example's question */

    const char *text;      /* for a metric with `better: same`, in place of values */
    const char *set_aside; /* why it is not used, as a short clause, after a warning; or NULL */
    const char *origin;    /* equal for the same places in the same files, however selected */
    guint64 places;        /* equal for the same places, in whichever files */
    LIST_OF(FileDigest) files;
    const char *taken_as; /* "samples", "mean", ...; NULL for a plain figure, which goes with any */
    WorkFacts work;       /* values that differ in these cannot be compared */
    WorkFacts setup;      /* its other settings: a difference is a doubt */
    bool is_one_process;  /* its samples are the iterations of one run of a program */
    const char *task;     /* of a file with `others`: the one that this value is of */
    LIST_OF(OtherResult) others;
    ValueDoubts doubts;
} FileValues;

/* What names say: those of columns and keys, of well-known metrics and of number formats. */
#pragma once

#include "study/file_value.h"

typedef struct {
    const char *text;
    size_t length;
} NameWord;

typedef struct {
    NameWord words[16];
    size_t count;
} Name;

/* "gpuTime_p50 (ms)" has the words gpu, Time, p50 and ms. */
void name_split(Name *name, const char *text);

/* `list` is as for word_is_among. */
bool name_word_is(const Name *name, size_t index, const char *list);

/* Whether that word only picks a figure of something else, as "mean" and "p50" do. */
bool name_word_is_statistic(const Name *name, size_t index);

/* Whether a name is one such word. */
bool name_is_statistic(const char *text);

/* The name itself if it is an id. Else its letters and digits in lower case, with a "-" for what
 * stands between them: "Batch 8" is batch-8. */
const char *id_of_name(Arena *arena, const char *name);

/* Whether the two differ at most in letter case, once both are ids. */
bool id_fits_name(Arena *arena, const char *id, const char *name);

/* A distance, such as KL, is one on which any variant is many times worse than a rebuild. */
typedef enum { KIND_TIME, KIND_RATE, KIND_SIZE, KIND_SCORE, KIND_DISTANCE } MetricKind;

typedef struct {
    MetricKind kind;
    Better better;
    const char *names; /* with a space on each side of each */
} KnownMetric;

/* The metric of just that name, in any letter case; or NULL. */
const KnownMetric *known_metric(const char *name, size_t length);

/* That of the whole name, else of its last known word or two, as in "mean_kl" or "Logit MSE"; or
 * NULL. "accuracy_drop" is found too, so this says what a metric is about, and not which way is
 * better.
 */
const KnownMetric *known_metric_in(const char *name);

/* Letter case is free, a space or "_" is a "-", and float8_e4m3fn is fp8-e4m3. `format` may be
 * NULL, which nothing matches. */
bool format_matches(const char *pattern, const char *format);

/* Whether the name is that of a format, such as fp8, NVFP4 or Q4_K_M. */
bool format_is_known(const char *name);

/* The other words that columns are called by. Each kind is a bit. */
enum {
    WORD_GAIN = 1 << 0,       /* no variant is called so */
    WORD_DERIVED = 1 << 1,    /* of what is worked out from other columns */
    WORD_DIFFERENCE = 1 << 2, /* the same if alone; of a metric, it may turn the direction round */
    WORD_FAULTS = 1 << 3,     /* may turn it round too */
    WORD_BASELINE = 1 << 4,
    WORD_SUMMARY = 1 << 5,
    WORD_RUN = 1 << 6,
    WORD_NOTE = 1 << 7,
    WORD_FAILURE = 1 << 8, /* in a cell */
    WORD_HARDWARE = 1 << 9,
    WORD_WORKLOAD = 1 << 10,
    WORD_FILLER = 1 << 11, /* says nothing by itself */
};

bool known_word(const char *word, size_t length, unsigned kinds);

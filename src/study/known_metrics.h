/* The one table of well-known metrics. */
#pragma once

#include "study/value.h"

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

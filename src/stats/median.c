/* Medians and means. */
#include "base/number.h"
#include "stats/rank.h"
#include "stats/stats.h"

#include <math.h>
#include <stdlib.h>

static int compare_values(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

void stats_sort(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_values);
}

double stats_median(const double *sorted, size_t count) {
    double lower = sorted[(count - 1) / 2], upper = sorted[count / 2];
    return isfinite(lower + upper) ? (lower + upper) / 2 : lower / 2 + upper / 2;
}

double stats_mean(const double *values, size_t count) {
    long double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return (double)(sum / count);
}

Estimate stats_median_estimate(const double *sorted, size_t count, double tail) {
    size_t rank = rank_for_median(count, tail);
    return (Estimate){stats_median(sorted, count), sorted[rank - 1], sorted[count - rank]};
}

double stats_samples_needed(Estimate estimate, double bound, size_t count) {
    double reach = (bound < estimate.centre ? estimate.low : estimate.high) - estimate.centre;
    double shrink = SETTLING_Z / USUAL_Z * reach / (bound - estimate.centre);
    return isfinite(shrink) ? fmax(ENOUGH_SAMPLES, ceil((double)count * shrink * shrink)) : 0;
}

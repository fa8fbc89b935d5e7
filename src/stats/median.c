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

Estimate stats_median_estimate(const double *sorted, size_t count) {
    size_t rank = rank_for_median(count);
    return (Estimate){stats_median(sorted, count), sorted[rank - 1], sorted[count - rank]};
}

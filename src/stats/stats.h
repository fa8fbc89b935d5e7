/* Medians, ratios and their 95% intervals. Nothing here assumes a shape for the noise.
 * Every list holds at least one value, and only finite ones. */
#pragma once

#include <stddef.h>

typedef struct {
    double centre, low, high;
} Estimate;

void stats_sort(double *values, size_t count);

double stats_median(const double *sorted, size_t count);

/* The median between two order statistics; under 6 samples, between the least and the most. */
Estimate stats_median_estimate(const double *sorted, size_t count);

/* The ratio of the medians in the Mann-Whitney interval, which is widened to hold it. Both lists
 * are sorted and positive. Takes time in proportion to n + m, and no memory. */
Estimate stats_ratio_estimate(const double *numerators, size_t n, const double *denominators,
                              size_t m);

/* Medians, ratios and their intervals. Nothing here assumes a shape for the noise.
 * Every list holds at least one value, and only finite ones. */
#pragma once

#include <stddef.h>

/* The chance that the truth lies beyond one end of a 95% interval. */
#define USUAL_TAIL 0.025

/* Fewer samples than this have no 95% interval of their median. */
enum { ENOUGH_SAMPLES = 6 };

typedef struct {
    double centre, low, high;
} Estimate;

void stats_sort(double *values, size_t count);

double stats_median(const double *sorted, size_t count);
double stats_mean(const double *values, size_t count);

/* The median between two order statistics; with too few samples, between the extremes. */
Estimate stats_median_estimate(const double *sorted, size_t count, double tail);

/* The ratio of the medians in the Mann-Whitney interval, which is widened to hold it. Both lists
 * are sorted and positive. Takes time in proportion to n + m, and no memory.
 *
 * `known` is an interval that the caller is going to join this one to, or NULL. An end that lies
 * inside it is not worked out. */
Estimate stats_ratio_estimate(const double *numerators, size_t n, const double *denominators,
                              size_t m, double tail, const Estimate *known);

/* About how many samples would settle an interval that straddles a bound; 0 if none would. */
double stats_samples_needed(Estimate estimate, double bound, size_t count);

/* How many standard errors from a bound the truth must lie to be settled four times in five. */
#define SETTLING_Z 2.8

/* The normal quantile of USUAL_TAIL. */
#define USUAL_Z 1.959963985

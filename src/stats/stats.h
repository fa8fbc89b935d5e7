/* Medians, ratios and their intervals. Nothing here assumes a shape for the noise.
 * Every list holds at least one value, and only finite ones. */
#pragma once

#include <stdbool.h>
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

/* The same for the difference of the medians. The lists may hold any finite values. */
Estimate stats_shift_estimate(const double *own, size_t n, const double *other, size_t m);

/* Whether the mean of the logarithms of `top`, less that of `bottom`, surely reaches ln(`least`),
 * by a t interval that is safe for few samples. Each list has two or more. */
bool stats_ratio_is_sure(const double *top, size_t n, const double *bottom, size_t m, double least);

/* The values that a share `tail` of the distribution lies above. */
double stats_normal_quantile(double tail);
double stats_t_quantile(double tail, double freedom);

/* About how many samples would settle an interval that straddles a bound; 0 if none would. */
double stats_samples_needed(Estimate estimate, double bound, size_t count);

/* How many standard errors from a bound the truth must lie to be settled four times in five. */
#define SETTLING_Z 2.8

/* The normal quantile of USUAL_TAIL. */
#define USUAL_Z 1.959963985

/* Sums, so that several sets of examples can be pooled. Right scores 1, and wrong 0. */
typedef struct {
    bool binary; /* every answer is right or wrong */
    bool paired; /* both sides answered the same examples */
    double count, other_count, score, other_score;
    double down, up;       /* paired examples on which the score is below, or above, the other's */
    double squares, cubes; /* of the paired differences */
    double most_down, most_up; /* the largest of those, each way */
} Difference;

/* Which way a loss lies, and the chance that the truth may lie beyond that end of an interval. */
typedef struct {
    bool higher_is_better;
    double tail;
} Caution;

void difference_add_pair(Difference *difference, double score, double other_score);
Difference difference_pool(Difference a, Difference b);

/* Of the mean score less the other's: Tango's for paired answers, Newcombe's for counts, and else
 * paired t. The ends are NAN where none applies. */
Estimate difference_estimate(Difference difference, Caution caution);

/* Wilson's interval of a share of that many answers. */
Estimate share_estimate(double share, double count, Caution caution);

/* About how many such examples would put the whole interval on one side of `bound`; 0 if no
 * number would. */
double difference_examples_needed(Difference difference, Caution caution, double bound);

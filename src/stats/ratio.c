/* The n * m ratios of two sorted lists form a sorted table, so one walk along a staircase counts
 * those below any value. An order statistic is found by narrowing in on it with such walks. */
#include "stats/rank.h"
#include "stats/stats.h"

#include <math.h>
#include <string.h>

/* Secants settle in about a dozen walks. Past this many, halving bounds the rest at 64. */
enum { MOST_SECANTS = 24 };

typedef struct {
    const double *numerators, *denominators;
    size_t n, m;
    bool subtracts; /* differences stand in for the ratios */
} Ratios;

static double ratio_at(const Ratios *ratios, size_t i, size_t j) {
    return ratios->subtracts ? ratios->numerators[i] - ratios->denominators[j]
                             : ratios->numerators[i] / ratios->denominators[j];
}

typedef struct {
    double at;
    uint64_t count;      /* of the ratios that are `at` or less */
    double below, above; /* the largest of those, and the smallest of the others */
} RatioCut;

static RatioCut cut_at(const Ratios *ratios, double at) {
    RatioCut cut = {at, 0, -INFINITY, INFINITY};
    for (size_t i = 0, j = 0; i < ratios->n && j < ratios->m;) {
        double ratio = ratio_at(ratios, i, j);
        if (ratio <= at) {
            cut.count += ratios->m - j;
            cut.below = ratio > cut.below ? ratio : cut.below;
            i++;
        } else {
            cut.above = ratio < cut.above ? ratio : cut.above;
            j++;
        }
    }
    return cut;
}

/* Half of the doubles from `low` up to `high` lie on each side. Never `high` itself. */
static double halfway(double low, double high) {
    if (low < 0)
        return high > 0 ? 0 : fmin(-halfway(fabs(high), -low), nextafter(high, low));
    low = fabs(low); /* not -0 */
    uint64_t from, to;
    memcpy(&from, &low, sizeof from);
    memcpy(&to, &high, sizeof to);
    from += (to - from) / 2;
    memcpy(&low, &from, sizeof low);
    return low;
}

static double secant(RatioCut first, RatioCut second, uint64_t rank) {
    if (first.count == second.count)
        return NAN;
    double slope = (second.at - first.at) / ((double)second.count - (double)first.count);
    return second.at + slope * ((double)rank - 0.5 - (double)second.count);
}

static double ratio_of_rank(const Ratios *ratios, uint64_t rank, double guess) {
    double low = ratio_at(ratios, 0, ratios->m - 1);
    double high = ratio_at(ratios, ratios->n - 1, 0);
    RatioCut previous = {.at = low};
    for (int walks = 0; low < high; walks++) {
        if (walks >= MOST_SECANTS || !(guess >= low && guess < high))
            guess = halfway(low, high);
        RatioCut cut = cut_at(ratios, guess);
        if (cut.count >= rank)
            high = cut.below;
        else
            low = cut.above;
        guess = secant(previous, cut, rank);
        previous = cut;
    }
    return low;
}

Estimate stats_ratio_estimate(const double *numerators, size_t n, const double *denominators,
                              size_t m, double tail, const Estimate *known) {
    Ratios ratios = {numerators, denominators, n, m, false};
    double centre = stats_median(numerators, n) / stats_median(denominators, m);
    uint64_t first = rank_for_ratio(n, m, tail), last = (uint64_t)n * m + 1 - first;
    double low = known && cut_at(&ratios, nextafter(known->low, 0)).count < first
                     ? known->low
                     : ratio_of_rank(&ratios, first, centre);
    double high = known && cut_at(&ratios, known->high).count >= last
                      ? known->high
                      : ratio_of_rank(&ratios, last, centre);
    return (Estimate){centre, fmin(low, centre), fmax(high, centre)};
}

Estimate stats_shift_estimate(const double *own, size_t n, const double *other, size_t m) {
    Ratios shifts = {own, other, n, m, true};
    double centre = stats_median(own, n) - stats_median(other, m);
    uint64_t first = rank_for_ratio(n, m, USUAL_TAIL), last = (uint64_t)n * m + 1 - first;
    return (Estimate){centre, fmin(ratio_of_rank(&shifts, first, centre), centre),
                      fmax(ratio_of_rank(&shifts, last, centre), centre)};
}

/* Returns the mean of the logarithms, and adds that mean's variance. */
static double mean_of_logs(const double *values, size_t count, double *variance) {
    double mean = 0, n = (double)count;
    for (size_t i = 0; i < count; i++)
        mean += log(values[i]) / n;
    for (size_t i = 0; i < count; i++)
        *variance += pow(log(values[i]) - mean, 2) / (n - 1) / n;
    return mean;
}

bool stats_ratio_is_sure(const double *top, size_t n, const double *bottom, size_t m,
                         double least) {
    double variance = 0, gain = mean_of_logs(top, n, &variance);
    gain -= mean_of_logs(bottom, m, &variance);
    double t = stats_t_quantile(USUAL_TAIL, (double)(n < m ? n : m) - 1);
    return gain - t * sqrt(variance) >= log(least) - 1e-9;
}

/* How far in from each end an interval lies. */
#include "stats/rank.h"

#include "stats/stats.h"

#include <math.h>
#include <string.h>

enum { MOST_EXACT = 50 };

/* C(count, k - 1) as a share of C(count, k). */
static double step_outward(size_t count, size_t k) {
    return (double)k / (double)(count - k + 1);
}

/* Weights are shares of the middle one's, so none overflows and only about sqrt(count) matter. */
size_t rank_for_median(size_t count, double tail) {
    double lower_half = 0, weight = 1;
    for (size_t k = count / 2; weight > 1e-20; k--) {
        lower_half += weight;
        weight *= step_outward(count, k);
    }
    double total = 2 * lower_half - (count % 2 == 0);
    size_t rank = count / 2;
    weight = 1;
    for (double below = lower_half - 1; rank > 1 && below > tail * total; below -= weight)
        weight *= step_outward(count, rank--);
    return rank > 1 ? rank : 1;
}

/* The ways to get U = u are the coefficient of q^u in the product, for i from 1 to n, of
 * (1 - q^(m + i)) / (1 - q^i). */
static uint64_t exact_rank(size_t n, size_t m, double tail) {
    double ways[MOST_EXACT * MOST_EXACT / 2 + 1], total = 1;
    size_t last = n * m / 2;
    memset(ways, 0, (last + 1) * sizeof *ways);
    ways[0] = 1;
    for (size_t i = 1; i <= n; i++) {
        size_t degree = i * m < last ? i * m : last;
        for (size_t u = degree; u >= m + i; u--)
            ways[u] -= ways[u - m - i];
        for (size_t u = i; u <= degree; u++)
            ways[u] += ways[u - i];
        total = total * (double)(m + i) / (double)i;
    }
    size_t rank = 0;
    for (double below = ways[0]; rank < last && below <= tail * total; below += ways[rank])
        rank++;
    return rank > 1 ? rank : 1;
}

uint64_t rank_for_ratio(size_t n, size_t m, double tail) {
    size_t fewer = n < m ? n : m, more = n < m ? m : n;
    double pairs = (double)n * (double)m, z = stats_normal_quantile(tail);
    double equal_noise = more <= MOST_EXACT
                             ? (double)exact_rank(fewer, more, tail)
                             : floor(pairs / 2 + 0.5 - z * sqrt(pairs * (double)(n + m + 1) / 12));
    /* U varies most when the shorter list is all the noise there is. */
    double any_noise = floor(pairs / 2 + 0.5 - fmax(z, 1.96) * sqrt(pairs * (double)more / 4));
    return (uint64_t)fmax(1, fmin(equal_noise, any_noise));
}

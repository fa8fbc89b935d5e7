/* Medians and means. */
#include "base/number.h"
#include "stats/rank.h"
#include "stats/stats.h"

#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static int compare_values(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

/* Sixteen bits of a double, so that a greater double has greater bits. */
static size_t digit_of(double value, unsigned shift) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (uint16_t)((bits >> 63 ? ~bits : bits | 1ULL << 63) >> shift);
}

/* For millions of samples, a radix sort takes a fraction of qsort's time. */
void stats_sort(double *values, size_t count) {
    enum { DIGITS = 1 << 16 };
    if (count < DIGITS) {
        qsort(values, count, sizeof *values, compare_values);
        return;
    }
    g_autofree double *spare = g_new(double, count);
    for (unsigned shift = 0; shift < 64; shift += 16) {
        g_autofree size_t *starts = g_new0(size_t, DIGITS + 1);
        double *from = shift % 32 ? spare : values, *to = shift % 32 ? values : spare;
        for (size_t i = 0; i < count; i++)
            starts[digit_of(from[i], shift) + 1]++;
        for (size_t digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < count; i++)
            to[starts[digit_of(from[i], shift)]++] = from[i];
    }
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

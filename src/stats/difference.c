#include "stats/difference.h"

#include <math.h>

enum { HALVINGS = 60, MOST_EXACT_FREEDOM = 500 };

void difference_add_pair(Difference *difference, double score, double other_score) {
    double change = score - other_score;
    *difference = difference_pool(*difference, (Difference){true, true, 1, 1, score, other_score,
                                                            change<0, change> 0, change * change,
                                                            change * change * change});
}

Difference difference_pool(Difference a, Difference b) {
    return (Difference){a.binary && b.binary,  a.paired && b.paired,
                        a.count + b.count,     a.other_count + b.other_count,
                        a.score + b.score,     a.other_score + b.other_score,
                        a.down + b.down,       a.up + b.up,
                        a.squares + b.squares, a.cubes + b.cubes};
}

/* Tango's score interval with a continuity correction, for b lost and c gained of n. */
static double tango_low(double b, double c, double n, double z) {
    double low = -1, high = (c - b) / n;
    for (int i = 0; i < HALVINGS; i++) {
        double d = (low + high) / 2, slope = -b - c + (2 * n - c + b) * d;
        double q = (sqrt(fmax(0, slope * slope + 8 * n * b * d * (1 - d))) - slope) / (4 * n);
        double deviation = sqrt(fmax(0, n * (2 * q + d * (1 - d))));
        *(c - b - n * d - 0.5 > z * deviation ? &low : &high) = d;
    }
    return low;
}

/* How far below the share p of n Wilson's interval reaches, with a continuity correction. */
static double wilson_reach(double p, double n, double z) {
    if (p <= 0)
        return 0;
    double root = sqrt(z * z - 2 - 1 / n + 4 * p * (n * (1 - p) + 1));
    return p - (2 * n * p + z * z - 1 - z * root) / (2 * (n + z * z));
}

/* With each count taken `scale` times. */
static Estimate binary_estimate(Difference d, double scale, double z) {
    double n = d.count * scale, m = d.other_count * scale;
    double p = d.score / d.count, other = d.other_score / d.other_count;
    if (d.paired)
        return (Estimate){p - other, tango_low(d.down * scale, d.up * scale, n, z),
                          -tango_low(d.up * scale, d.down * scale, n, z)};
    return (Estimate){p - other,
                      p - other - hypot(wilson_reach(p, n, z), wilson_reach(1 - other, m, z)),
                      p - other + hypot(wilson_reach(1 - p, n, z), wilson_reach(other, m, z))};
}

/* P(|T| < sqrt(freedom) tan(angle)), by the finite series that whole degrees of freedom have. */
static double t_within(double angle, int freedom) {
    double term = freedom % 2 ? cos(angle) : 1, sum = 0;
    for (int k = freedom % 2; k < freedom - 1; k += 2) {
        sum += term;
        term *= cos(angle) * cos(angle) * (k + 1) / (k + 2);
    }
    return freedom % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

static double t_quantile(double freedom) {
    /* Fisher's expansion about the normal quantile. */
    if (freedom > MOST_EXACT_FREEDOM)
        return USUAL_Z + 2.372271230 / freedom + 2.822498616 / (freedom * freedom);
    double low = 0, high = M_PI_2;
    for (int i = 0; i < HALVINGS; i++) {
        double angle = (low + high) / 2;
        *(t_within(angle, (int)freedom) < 1 - 2 * USUAL_TAIL ? &low : &high) = angle;
    }
    return sqrt(freedom) * tan(low);
}

/* A sample seldom holds enough of a long tail, so the end that it points to is widened. */
static Estimate t_estimate(Difference d) {
    double n = d.count, mean = (d.score - d.other_score) / n;
    double variance = d.squares / n - mean * mean;
    if (!d.paired || n < 2)
        return (Estimate){mean, NAN, NAN};
    if (variance <= 1e-12 * mean * mean)
        return (Estimate){mean, mean, mean};
    double skew = (d.cubes / n - 3 * mean * variance - mean * mean * mean) / pow(variance, 1.5);
    double t = t_quantile(n - 1), error = sqrt(variance / (n - 1));
    double extra = fabs(skew) * (2 * t * t + 1) / (6 * sqrt(n));
    return (Estimate){mean, mean - (t + (skew < 0) * extra) * error,
                      mean + (t + (skew > 0) * extra) * error};
}

Estimate difference_estimate(Difference difference) {
    return difference.binary ? binary_estimate(difference, 1, USUAL_Z) : t_estimate(difference);
}

double difference_examples_needed(Difference difference, double bound) {
    if (!difference.binary)
        return stats_samples_needed(t_estimate(difference), bound, (size_t)difference.count);
    const double most = 1e6;
    double low = 1, high = most;
    while (high > low * 1.001) {
        double scale = sqrt(low * high);
        Estimate estimate = binary_estimate(difference, scale, SETTLING_Z);
        *(estimate.low < bound && bound < estimate.high ? &low : &high) = scale;
    }
    return high < most ? ceil(high * difference.count) : 0;
}

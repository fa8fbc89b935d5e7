/* How scores on examples differ. */
#include "stats/stats.h"

#include <math.h>

enum { HALVINGS = 60 };

void difference_add_pair(Difference *difference, double score, double other_score) {
    double change = score - other_score;
    *difference = difference_pool(*difference, (Difference){true, true, 1, 1, score, other_score,
                                                            change<0, change> 0, change * change,
                                                            change * change * change,
                                                            fmax(-change, 0), fmax(change, 0)});
}

Difference difference_pool(Difference a, Difference b) {
    return (Difference){a.binary && b.binary,
                        a.paired && b.paired,
                        a.count + b.count,
                        a.other_count + b.other_count,
                        a.score + b.score,
                        a.other_score + b.other_score,
                        a.down + b.down,
                        a.up + b.up,
                        a.squares + b.squares,
                        a.cubes + b.cubes,
                        fmax(a.most_down, b.most_down),
                        fmax(a.most_up, b.most_up)};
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

/* A sample seldom holds enough of a long tail, so the end that it points to is widened. */
static Estimate t_estimate(Difference d, double tail) {
    double n = d.count, mean = (d.score - d.other_score) / n;
    double variance = d.squares / n - mean * mean;
    if (!d.paired || n < 2)
        return (Estimate){mean, NAN, NAN};
    if (variance <= 1e-12 * mean * mean)
        return (Estimate){mean, mean, mean};
    double skew = (d.cubes / n - 3 * mean * variance - mean * mean * mean) / pow(variance, 1.5);
    double t = stats_t_quantile(tail, n - 1), error = sqrt(variance / (n - 1));
    double extra = fabs(skew) * (2 * t * t + 1) / (6 * sqrt(n));
    return (Estimate){mean, mean - (t + (skew < 0) * extra) * error,
                      mean + (t + (skew > 0) * extra) * error};
}

/* The end on the side of a loss is taken from `wary`. */
static Estimate join_ends(Estimate usual, Estimate wary, Caution caution) {
    return caution.higher_is_better
               ? (Estimate){usual.centre, fmin(wary.low, usual.low), usual.high}
               : (Estimate){usual.centre, usual.low, fmax(wary.high, usual.high)};
}

/* A few examples seldom hold the rare ruined one, so the side of a loss reckons with one more that
 * loses all of a usual score, or as much as any did. */
static Estimate graded_estimate(Difference d, Caution caution) {
    Estimate usual = t_estimate(d, USUAL_TAIL);
    if (!d.paired)
        return usual;
    double ruin = fmax(fabs(d.other_score / d.other_count),
                       caution.higher_is_better ? d.most_down : d.most_up);
    difference_add_pair(&d, caution.higher_is_better ? -ruin : ruin, 0);
    Estimate wary = t_estimate(d, caution.tail);
    return join_ends(isnan(usual.low) ? (Estimate){usual.centre, fmin(wary.low, usual.centre),
                                                   fmax(wary.high, usual.centre)}
                                      : usual,
                     wary, caution);
}

Estimate difference_estimate(Difference difference, Caution caution) {
    if (!difference.binary)
        return graded_estimate(difference, caution);
    Estimate usual = binary_estimate(difference, 1, USUAL_Z);
    if (caution.tail == USUAL_TAIL)
        return usual;
    return join_ends(usual, binary_estimate(difference, 1, stats_normal_quantile(caution.tail)),
                     caution);
}

static Estimate wilson(double share, double count, double z) {
    return (Estimate){share, share - wilson_reach(share, count, z),
                      share + wilson_reach(1 - share, count, z)};
}

Estimate share_estimate(double share, double count, Caution caution) {
    return join_ends(wilson(share, count, USUAL_Z),
                     wilson(share, count, stats_normal_quantile(caution.tail)), caution);
}

/* The interval of `scale` times as many such examples, widened to what is reached four times in
 * five. */
static Estimate estimate_at_scale(Difference d, double scale, Caution caution) {
    double z = stats_normal_quantile(caution.tail), wider = z + SETTLING_Z - USUAL_Z;
    if (d.binary)
        return binary_estimate(d, scale, wider);
    double *const sums[] = {&d.count,       &d.other_count, &d.score,
                            &d.other_score, &d.squares,     &d.cubes};
    for (size_t i = 0; i < sizeof sums / sizeof *sums; i++)
        *sums[i] *= scale;
    Estimate usual = graded_estimate(d, caution);
    return (Estimate){usual.centre, usual.centre - (usual.centre - usual.low) * wider / z,
                      usual.centre + (usual.high - usual.centre) * wider / z};
}

double difference_examples_needed(Difference difference, Caution caution, double bound) {
    const double most = 1e6;
    double low = 1, high = most;
    while (high > low * 1.001) {
        double scale = sqrt(low * high);
        Estimate estimate = estimate_at_scale(difference, scale, caution);
        *(estimate.low < bound && bound < estimate.high ? &low : &high) = scale;
    }
    return high < most ? ceil(high * difference.count) : 0;
}

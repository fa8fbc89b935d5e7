/* Quantiles of the normal distribution and of Student's t. */
#include "stats/stats.h"

#include <math.h>

enum { HALVINGS = 60, MOST_EXACT_FREEDOM = 500 };

double stats_normal_quantile(double tail) {
    if (tail == USUAL_TAIL)
        return USUAL_Z;
    double low = 0, high = 40;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(erfc(middle / M_SQRT2) / 2 > tail ? &low : &high) = middle;
    }
    return low;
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

double stats_t_quantile(double tail, double freedom) {
    /* Fisher's expansion about the normal quantile. */
    if (freedom > MOST_EXACT_FREEDOM) {
        double z = stats_normal_quantile(tail), square = z * z;
        return z + z * (square + 1) / (4 * freedom) +
               z * ((5 * square + 16) * square + 3) / (96 * freedom * freedom);
    }
    double low = 0, high = M_PI_2;
    for (int i = 0; i < HALVINGS; i++) {
        double angle = (low + high) / 2;
        *(t_within(angle, (int)freedom) < 1 - 2 * tail ? &low : &high) = angle;
    }
    return sqrt(freedom) * tan(low);
}

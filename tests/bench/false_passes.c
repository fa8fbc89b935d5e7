/* How often a speedup rule passes when the true gain is known (see docs/evidence.md). */
#include "stats/stats.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

enum { SEED = 1, TRIALS = 100000, MOST_SAMPLES = 100 };
static const double THRESHOLD = 1.10, SIGMA = 0.02;
static const double MOST_FALSE = 0.025, LEAST_TRUE = 0.99;

typedef double Noise(GRand *random);

static double uniform(GRand *random) {
    return 1 - g_rand_double(random);
}

static double normal(GRand *random) {
    double radius = sqrt(-2 * log(uniform(random)));
    return radius * cos(2 * G_PI * uniform(random));
}

static double log_normal(GRand *random) {
    return exp(SIGMA * normal(random));
}

static double log_normal_wide(GRand *random) {
    return exp(5 * SIGMA * normal(random));
}

/* One run in ten stalls, by a Pareto factor with no finite variance. */
static double heavy_tailed(GRand *random) {
    double stall = uniform(random) < 0.1 ? pow(uniform(random), -1 / 1.5) : 1;
    return log_normal(random) * stall;
}

static double pass_rate(double gain, size_t count, Noise *baseline_noise, Noise *candidate_noise) {
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    double baseline[MOST_SAMPLES], candidate[MOST_SAMPLES], passes = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        for (size_t i = 0; i < count; i++) {
            baseline[i] = gain * baseline_noise(random);
            candidate[i] = candidate_noise(random);
        }
        stats_sort(baseline, count);
        stats_sort(candidate, count);
        passes += stats_ratio_estimate(baseline, count, candidate, count, USUAL_TAIL, NULL).low >=
                  THRESHOLD;
    }
    return passes / TRIALS;
}

static double print_row(const char *name, double gain, Noise *baseline, Noise *candidate,
                        double *at_ten) {
    static const size_t counts[] = {3, 5, 10, 30, MOST_SAMPLES};
    double highest = 0;
    printf("| %s | %.2fx |", name, gain);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        double rate = pass_rate(gain, counts[i], baseline, candidate);
        printf(" %.2f%% |", 100 * rate);
        highest = counts[i] >= 5 ? fmax(highest, rate) : highest;
        if (at_ten && counts[i] == 10)
            *at_ten = rate;
    }
    putchar('\n');
    return highest;
}

int main(void) {
    double true_passes = 0;
    puts("| Noise | True gain | n = 3 | n = 5 | n = 10 | n = 30 | n = 100 |\n"
         "|---|--:|--:|--:|--:|--:|--:|");
    double false_passes = print_row("log-normal", THRESHOLD, log_normal, log_normal, NULL);
    false_passes =
        fmax(false_passes, print_row("heavy-tailed", THRESHOLD, heavy_tailed, heavy_tailed, NULL));
    print_row("unequal", THRESHOLD, log_normal, log_normal_wide, NULL);
    print_row("log-normal", 1.1 * THRESHOLD, log_normal, log_normal, &true_passes);
    print_row("heavy-tailed", 1.1 * THRESHOLD, heavy_tailed, heavy_tailed, NULL);
    double sampling_error = 1.96 * sqrt(MOST_FALSE * (1 - MOST_FALSE) / TRIALS);
    bool met = false_passes <= MOST_FALSE + sampling_error && true_passes >= LEAST_TRUE;
    printf("equal noise, n >= 5: at most %.2f%% false passes (target 2.5%% +- %.2f%%); "
           "n = 10: %.2f%% true passes (target 99%%): %s\n",
           100 * false_passes, 100 * sampling_error, 100 * true_passes, met ? "met" : "MISSED");
    return !met;
}

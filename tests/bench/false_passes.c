/* How often a rule passes when the truth is known. docs/statistics.md has the tables. */
#include "stats/difference.h"
#include "stats/rank.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>

enum { SEED = 1, TRIALS = 40000, MOST_SAMPLES = 100 };
static const double THRESHOLD = 1.10;

static GRand *random_numbers;
static double highest_false; /* among the figures that are promised to be 2.5% at most */

static double uniform(void) {
    return 1 - g_rand_double(random_numbers);
}

static double normal(void) {
    double radius = sqrt(-2 * log(uniform()));
    return radius * cos(2 * G_PI * uniform());
}

static void print_share(double share, bool promised) {
    printf(" %.1f%% |", 100 * share);
    highest_false = promised ? fmax(highest_false, share) : highest_false;
}

typedef struct {
    const char *name;
    double gain; /* in multiples of the threshold */
    double baseline_noise, candidate_noise;
    double stalls; /* the share of runs that a Pareto factor with no finite variance slows */
    int cells;     /* above 1 for `cells: any` */
    bool plain;    /* Mann and Whitney's own test, which takes the noise to be equal */
} Timing;

static void draw(double *times, size_t count, double centre, double noise, double stalls) {
    for (size_t i = 0; i < count; i++)
        times[i] =
            centre * exp(noise * normal()) * (uniform() < stalls ? pow(uniform(), -1 / 1.5) : 1);
    stats_sort(times, count);
}

/* The interval meets the threshold when fewer ratios than its rank lie below that. */
static double rank_of(const Timing *timing, size_t n, size_t m) {
    double pairs = (double)(n * m), tail = USUAL_TAIL / timing->cells;
    if (timing->plain)
        return floor(pairs / 2 + 0.5 - USUAL_Z * sqrt(pairs * (double)(n + m + 1) / 12));
    return pow(2, -(double)MIN(n, m)) <= tail ? (double)rank_for_ratio(n, m, tail) : 0;
}

static double share_of_cells(const Timing *timing, size_t n, size_t m) {
    double baseline[MOST_SAMPLES], candidate[MOST_SAMPLES], rank = rank_of(timing, n, m),
                                                            passes = 0;
    int trials = TRIALS * MIN(timing->cells, 5);
    for (int trial = 0; trial < trials; trial++) {
        draw(baseline, n, timing->gain, timing->baseline_noise, timing->stalls);
        draw(candidate, m, 1, timing->candidate_noise, timing->stalls);
        size_t below = 0;
        for (size_t i = 0, j = 0; j < m; j++, below += i)
            while (i < n && baseline[i] < candidate[j])
                i++;
        passes += (double)below < rank;
    }
    return passes / trials;
}

static void print_timings(void) {
    static const size_t counts[][2] = {{6, 6},   {8, 8},   {10, 10},  {30, 30}, {100, 100},
                                       {100, 6}, {100, 8}, {100, 11}, {100, 20}};
    static const Timing timings[] = {
        {"Equal noise", 1, 0.02, 0.02, 0, 1, false},
        {"Stalls", 1, 0.02, 0.02, 0.1, 1, false},
        {"Candidate 3 times as noisy", 1, 0.02, 0.06, 0, 1, false},
        {"Candidate 10 times as noisy", 1, 0.02, 0.2, 0, 1, false},
        {"Baseline 10 times as noisy", 1, 0.2, 0.02, 0, 1, false},
        {"`cells: any`, 20 cells, equal noise", 1, 0.02, 0.02, 0, 20, false},
        {"`cells: any`, 20 cells, candidate 10 times as noisy", 1, 0.02, 0.2, 0, 20, false},
        {"Plain Mann-Whitney, candidate 10 times as noisy", 1, 0.02, 0.2, 0, 1, true},
        {"Power: 3% above", 1.03, 0.02, 0.02, 0, 1, false},
        {"Power: 3% above, plain Mann-Whitney", 1.03, 0.02, 0.02, 0, 1, true},
        {"Power: 10% above", 1.1, 0.02, 0.02, 0, 1, false},
        {"Power: 10% above, with stalls", 1.1, 0.02, 0.02, 0.1, 1, false}};
    printf("| Baseline and candidate samples |");
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        printf(" %zu, %zu |", counts[i][0], counts[i][1]);
    for (const Timing *timing = timings; timing < timings + G_N_ELEMENTS(timings); timing++) {
        printf("\n| %s |", timing->name);
        for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
            print_share(
                1 - pow(1 - share_of_cells(timing, counts[i][0], counts[i][1]), timing->cells),
                timing->gain == 1 && !timing->plain);
    }
    puts("\n");
}

/* The whole machine is 5% faster or slower from round to round, and each run has 2% of its own. */
static void print_rounds(double gain, size_t rounds) {
    double paired = 0, unpaired = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double baseline[MOST_SAMPLES], candidate[MOST_SAMPLES], ratios[MOST_SAMPLES];
        for (size_t i = 0; i < rounds; i++) {
            double drift = exp(0.05 * normal());
            baseline[i] = gain * THRESHOLD * drift * exp(0.02 * normal());
            candidate[i] = drift * exp(0.02 * normal());
            ratios[i] = baseline[i] / candidate[i];
        }
        stats_sort(baseline, rounds);
        stats_sort(candidate, rounds);
        stats_sort(ratios, rounds);
        paired += stats_median_estimate(ratios, rounds, USUAL_TAIL).low >= THRESHOLD;
        unpaired +=
            stats_ratio_estimate(baseline, rounds, candidate, rounds, USUAL_TAIL, NULL).low >=
            THRESHOLD;
    }
    printf("| %zu rounds, %.0f%% above |", rounds, 100 * (gain - 1));
    print_share(paired / TRIALS, gain == 1);
    print_share(unpaired / TRIALS, gain == 1);
    putchar('\n');
}

static double binomial(double k, double n, double p) {
    if (p == 0)
        return k == 0;
    return exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + k * log(p) +
               (n - k) * log1p(-p));
}

typedef struct {
    const char *name;
    bool paired;
    double first, second; /* paired: the shares lost and gained. Else each side's share right */
    double bound;
} Answers;

/* Exact: summed over every outcome that has a chance. */
static double share_of_passes(const Answers *answers, int count) {
    double sum = 0, n = count;
    for (int i = 0; i <= count; i++) {
        double outer = binomial(i, n, answers->first);
        for (int j = 0; outer > 1e-9 && j <= (answers->paired ? count - i : count); j++) {
            double chance =
                outer * (answers->paired
                             ? binomial(j, n - i, answers->second / (1 - answers->first))
                             : binomial(j, n, answers->second));
            Difference difference = {true, answers->paired, n, n, j, i, i, j, 0, 0};
            if (chance > 1e-10 && difference_estimate(difference).low >= answers->bound)
                sum += chance;
        }
    }
    return sum;
}

static const int sizes[] = {20, 50, 200, 500, 2000, 10000};

static void print_answers(void) {
    static const Answers all[] = {
        {"Paired: 1% lost, none gained", true, 0.01, 0, -0.01},
        {"Paired: 2% lost, 1% gained", true, 0.02, 0.01, -0.01},
        {"Paired: 12% lost, 7% gained", true, 0.12, 0.07, -0.05},
        {"Paired: 20% lost, 10% gained", true, 0.2, 0.1, -0.1},
        {"Counts: 96% against 95%", false, 0.96, 0.95, -0.01},
        {"Counts: 99% against 94%", false, 0.99, 0.94, -0.05},
        {"Counts: 55% against 45%", false, 0.55, 0.45, -0.1},
        {"Power, paired: 1% lost and 1% gained, of 80% right", true, 0.01, 0.01, -0.02},
        {"Power, the same as counts", false, 0.8, 0.8, -0.02}};
    for (const Answers *answers = all; answers < all + G_N_ELEMENTS(all); answers++) {
        printf("| %s |", answers->name);
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
            print_share(share_of_passes(answers, sizes[i]), answers->first != answers->second);
        putchar('\n');
    }
}

/* Each has a mean of 0. */
static double skewed_loss(void) {
    return exp(0.5) - exp(normal());
}

static double rare_loss(void) {
    return 0.1 * normal() + (uniform() < 0.01 ? -9.9 : 0.1);
}

static void print_scores(const char *name, double (*change)(void)) {
    printf("| %s |", name);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        double passes = 0;
        int trials = MIN(TRIALS, 400 * TRIALS / sizes[i]);
        for (int trial = 0; trial < trials; trial++) {
            Difference difference = {.paired = true};
            for (int example = 0; example < sizes[i]; example++)
                difference_add_pair(&difference, change(), 0);
            passes += difference_estimate(difference).low >= 0;
        }
        print_share(passes / trials, false);
    }
    putchar('\n');
}

int main(void) {
    random_numbers = g_rand_new_with_seed(SEED);
    print_timings();
    puts("| | Paired | Unpaired |");
    print_rounds(1, 6);
    print_rounds(1, 10);
    print_rounds(1, 30);
    print_rounds(1.05, 10);
    puts("\n| Examples | 20 | 50 | 200 | 500 | 2,000 | 10,000 |");
    print_answers();
    print_scores("Scores: normal", normal);
    print_scores("Scores: log-normal losses", skewed_loss);
    print_scores("Scores: one example in 100 is ruined", rare_loss);
    g_rand_free(random_numbers);
    /* Three standard errors, since this is the highest of many figures. */
    double error = 3 * sqrt(USUAL_TAIL * (1 - USUAL_TAIL) / TRIALS);
    bool met = highest_false <= USUAL_TAIL + error;
    printf("\nat most %.2f%% false passes (target 2.5%% + %.2f%%): %s\n", 100 * highest_false,
           100 * error, met ? "met" : "MISSED");
    return !met;
}

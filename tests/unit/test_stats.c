#include "stats/rank.h"
#include "stats/stats.h"
#include "support.h"

#include <math.h>

static void assert_estimate(Estimate estimate, double centre, double low, double high) {
    assert_near(estimate.centre, centre, 0);
    assert_near(estimate.low, low, 0);
    assert_near(estimate.high, high, 0);
}

static void median_ranks_are_the_sign_test_s(void **state) {
    (void)state;
    const size_t ranks[][2] = {{1, 1},  {5, 1},   {6, 1},    {8, 1},      {9, 2},
                               {12, 3}, {30, 10}, {100, 40}, {1000, 469}, {1000000, 499020}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranks); i++)
        assert_int_equal(rank_for_median(ranks[i][0], USUAL_TAIL), ranks[i][1]);
}

static void few_samples_span_their_range(void **state) {
    (void)state;
    double values[] = {9, 1, 8, 2, 7, 3, 6, 4, 5};
    stats_sort(values, G_N_ELEMENTS(values));
    assert_estimate(stats_median_estimate(values, 1, USUAL_TAIL), 1, 1, 1);
    assert_estimate(stats_median_estimate(values, 4, USUAL_TAIL), 2.5, 1, 4);
    assert_estimate(stats_median_estimate(values, 9, USUAL_TAIL), 5, 2, 8);
    assert_near(stats_median((double[]){1.5e308, 1.5e308}, 2), 1.5e308, 0);
}

/* Mann and Whitney's own recurrence, which only adds, checks the product that also subtracts. */
static void exact_ratio_ranks_agree_with_the_recurrence(void **state) {
    (void)state;
    enum { MOST = 50, WIDTH = MOST * MOST + 1 };
    g_autofree double *table = g_new0(double, (size_t)(MOST + 1) * WIDTH);
    for (size_t m = 0; m <= MOST; m++)
        table[m * WIDTH] = 1;
    for (size_t n = 1; n <= MOST; n++)
        for (size_t m = 1; m <= MOST; m++) {
            double *ways = table + m * WIDTH, total = 0, below = 0;
            for (size_t u = n * m + 1; u-- > 0;) {
                ways[u] = (u >= m ? ways[u - m] : 0) + table[(m - 1) * WIDTH + u];
                total += ways[u];
            }
            size_t rank = 0;
            while ((below += ways[rank]) * 40 <= total)
                rank++;
            double pairs = (double)(n * m);
            double most_trimmed =
                floor(pairs / 2 - 1.96 * sqrt(pairs * (double)MAX(n, m) / 4) - 0.5);
            assert_int_equal(rank_for_ratio(n, m, USUAL_TAIL),
                             fmax(fmin((double)rank, most_trimmed + 1), 1));
        }
    assert_int_equal(rank_for_ratio(10, 10, USUAL_TAIL), 19);
    assert_int_equal(rank_for_ratio(100, 100, USUAL_TAIL), 4020);
    assert_int_equal(rank_for_ratio(1, 51, USUAL_TAIL), 1);
}

static void fill(double *values, size_t count, GRand *random, int shape) {
    for (size_t i = 0; i < count; i++) {
        double uniform = g_rand_double_range(random, 1e-9, 1);
        const double shapes[] = {1 + uniform / 50, ceil(uniform * 3), 1 / uniform,
                                 pow(10, 600 * uniform - 300), uniform + (uniform > 0.5) * 1000};
        values[i] = shapes[shape];
    }
    stats_sort(values, count);
}

static void the_interval_is_that_of_all_the_ratios_sorted(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int trial = 0; trial < 500; trial++) {
        double top[80], bottom[80], all[80 * 80];
        size_t n = (size_t)g_rand_int_range(random, 1, trial % 2 ? 81 : 8);
        size_t m = (size_t)g_rand_int_range(random, 1, trial % 3 ? 81 : 8);
        fill(top, n, random, trial % 5);
        fill(bottom, m, random, trial / 5 % 5);
        for (size_t i = 0; i < n * m; i++)
            all[i] = top[i / m] / bottom[i % m];
        stats_sort(all, n * m);
        uint64_t rank = rank_for_ratio(n, m, USUAL_TAIL);
        double centre = stats_median(top, n) / stats_median(bottom, m);
        Estimate estimate = stats_ratio_estimate(top, n, bottom, m, USUAL_TAIL, NULL);
        assert_true(estimate.centre == centre);
        assert_true(estimate.low == fmin(centre, all[rank - 1]));
        assert_true(estimate.high == fmax(centre, all[n * m - rank]));
    }
}

static void equal_samples_give_a_point(void **state) {
    (void)state;
    assert_estimate(
        stats_ratio_estimate((double[]){5, 5, 5}, 3, (double[]){4}, 1, USUAL_TAIL, NULL), 1.25,
        1.25, 1.25);
}

static void assert_interval(Difference difference, double low, double high, double within) {
    assert_near(difference_estimate(difference, (Caution){true, USUAL_TAIL}).low, low, within);
    assert_near(difference_estimate(difference, (Caution){true, USUAL_TAIL}).high, high, within);
}

static void differences_have_their_published_intervals(void **state) {
    (void)state;
    assert_interval((Difference){true, true, 400, 400, 379, 384, .down = 5}, -0.030639, -0.000522,
                    1e-6);
    assert_interval((Difference){true, false, 400, 400, 379, 384, .down = 0}, -0.0448, 0.0192,
                    5e-5);
    /* Newcombe (1998), method 11, example (a): 56/70 against 48/80. */
    assert_interval((Difference){true, false, 70, 80, 56, 48, .down = 0}, 0.0428, 0.3422, 5e-5);
    assert_interval((Difference){true, false, 10, 10, 0, 0, .down = 0}, -0.3445, 0.3445, 5e-5);
}

/* Changes of 1 and -1 in turn, and a 0 to make the count odd, have no skew. */
static void paired_scores_use_students_t(void **state) {
    (void)state;
    static const double quantiles[][2] = {
        {2, 12.706205}, {3, 4.302653}, {11, 2.228139}, {30, 2.045230}, {1001, 1.962339}};
    for (size_t i = 0; i < G_N_ELEMENTS(quantiles); i++) {
        int n = (int)quantiles[i][0], even = n - n % 2;
        Difference difference = {.paired = true};
        for (int k = 0; k < n; k++)
            difference_add_pair(&difference, k < even ? k % 2 * 2 - 1 : 0, 0);
        double reach = quantiles[i][1] * sqrt((double)even / (n - 1) / n);
        assert_near(difference_estimate(difference, (Caution){true, USUAL_TAIL}).high, reach, 1e-5);
        assert_near(difference_estimate(difference, (Caution){false, USUAL_TAIL}).low, -reach,
                    1e-5);
    }
    /* Mean -1, standard error 1, skew -2 / sqrt(3), and t = 3.182446. */
    Difference skewed = {.paired = true};
    for (int k = 0; k < 4; k++)
        difference_add_pair(&skewed, k ? 0 : -4, 0);
    assert_near(difference_estimate(skewed, (Caution){false, USUAL_TAIL}).low, -4.182446 - 2.045357,
                1e-4);
}

/* Three equal scores of 1 and the phantom: mean -0.25, standard error 0.25, skew -2 / sqrt(3). */
static void graded_scores_reckon_with_one_ruined_example(void **state) {
    (void)state;
    Difference same = {.paired = true};
    for (int k = 0; k < 3; k++)
        difference_add_pair(&same, 1, 1);
    assert_interval(same, (-4.182446 - 2.045357) / 4, 0, 1e-4);
    assert_near(difference_estimate(same, (Caution){false, USUAL_TAIL}).high,
                (4.182446 + 2.045357) / 4, 1e-4);
}

/* Newcombe (1998), "Two-sided confidence intervals for the single proportion", method 4. */
static void a_share_has_wilsons_interval(void **state) {
    (void)state;
    Estimate share = share_estimate(81 / 263.0, 263, (Caution){true, USUAL_TAIL});
    assert_near(share.low, 0.2535, 5e-5);
    assert_near(share.high, 0.3682, 5e-5);
    Estimate wary = share_estimate(81 / 263.0, 263, (Caution){true, USUAL_TAIL / 10});
    assert_true(wary.low < share.low - 0.01 && wary.high == share.high);
}

static void shifts_agree_with_sorting_all_differences(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int trial = 0; trial < 500; trial++) {
        double own[20], other[20], all[400];
        size_t n = (size_t)g_rand_int_range(random, 2, 21),
               m = (size_t)g_rand_int_range(random, 2, 21);
        for (size_t i = 0; i < 20; i++) {
            own[i] = g_rand_int_range(random, -9, 10) * (trial % 2 ? 1 : g_rand_double(random)) -
                     trial % 7;
            other[i] = g_rand_int_range(random, -9, 10);
        }
        stats_sort(own, n);
        stats_sort(other, m);
        for (size_t i = 0; i < n * m; i++)
            all[i] = own[i / m] - other[i % m];
        stats_sort(all, n * m);
        Estimate shift = stats_shift_estimate(own, n, other, m);
        uint64_t rank = rank_for_ratio(n, m, USUAL_TAIL);
        assert_near(shift.low, fmin(all[rank - 1], shift.centre), 0);
        assert_near(shift.high, fmax(all[n * m - rank], shift.centre), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(median_ranks_are_the_sign_test_s),
        cmocka_unit_test(few_samples_span_their_range),
        cmocka_unit_test(differences_have_their_published_intervals),
        cmocka_unit_test(paired_scores_use_students_t),
        cmocka_unit_test(graded_scores_reckon_with_one_ruined_example),
        cmocka_unit_test(a_share_has_wilsons_interval),
        cmocka_unit_test(shifts_agree_with_sorting_all_differences),
        cmocka_unit_test(exact_ratio_ranks_agree_with_the_recurrence),
        cmocka_unit_test(the_interval_is_that_of_all_the_ratios_sorted),
        cmocka_unit_test(equal_samples_give_a_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

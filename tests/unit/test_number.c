#include "support.h"

#include "base/number.h"

#include <math.h>

static void scans_the_forms_that_people_type(void **state) {
    (void)state;
    static const struct {
        const char *text;
        Number number;
    } cases[] = {{"1.000", {1, 5, 3}},  {"575 ms", {575, 3, 0}}, {"6e-8", {6e-8, 4, 8}},
                 {"5..7", {5, 1, 0}},   {"−0.5", {-0.5, 6, 1}},  {".5", {0.5, 2, 1}},
                 {"0x10", {0, 1, 0}},   {"1e", {1, 1, 0}},       {"1.5E+3", {1500, 6, -2}},
                 {"25..31", {25, 2, 0}}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Number number;
        assert_true(number_scan(&number, cases[i].text));
        assert_near(number.value, cases[i].number.value, 0);
        assert_int_equal(number.length, cases[i].number.length);
        assert_int_equal(number.decimals, cases[i].number.decimals);
    }
    const char *refused[] = {"", "-", ".", "nan", " 1", "1,2", "0x10", "1_000", "e5"};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        assert_false(number_parse(NULL, refused[i]));
}

static void exact_text_reads_back(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 5000; i++) {
        double value = ldexp(g_rand_double(random) - 0.5, g_rand_int_range(random, -900, 900));
        double read = 0;
        assert_true(number_parse(&read, number_exact(value).text));
        assert_near(read, value, 0);
    }
    assert_string_equal(number_exact(0.1).text, "0.1");
}

static void quick_paths_agree_with_the_c_library(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 50000; i++) {
        char text[64], printed[64];
        double value =
            g_rand_int_range(random, 1, 1000000) * pow(10, g_rand_int_range(random, -7, 3));
        int decimals = g_rand_int_range(random, 0, 8);
        g_snprintf(text, sizeof text, "%.*f", g_rand_int_range(random, 0, 12), value);
        assert_true(number_parse(&value, text));
        assert_near(value, g_ascii_strtod(text, NULL), 0);
        g_snprintf(printed, sizeof printed, "%.*f", decimals, value);
        assert_string_equal(number_fixed(value, decimals).text, printed);
    }
    assert_string_equal(number_fixed(-1.26, 1).text, "-1.3");
}

static void fixed_text_is_short_and_has_no_negative_zero(void **state) {
    (void)state;
    assert_string_equal(number_fixed(-0.04, 1).text, "0.0");
    assert_string_equal(number_fixed(0.98802, 3).text, "0.988");
    assert_string_equal(number_fixed(6.06e-8, 10).text, "6.06e-08");
    assert_string_equal(number_fixed(1e300, 2).text, "1e+300");
    assert_string_equal(number_fixed(1e-300, 2).text, "0.00");
}

static void near_numbers_get_digits_that_tell_them_apart(void **state) {
    (void)state;
    assert_int_equal(number_decimals_apart(1.0996, 1.1, 2), 4);
    assert_int_equal(number_decimals_apart(1.096, 1.1, 2), 3);
    assert_int_equal(number_decimals_apart(1.08, 1.1, 2), 2);
    assert_int_equal(number_decimals_apart(1.1, 1.1, 2), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scans_the_forms_that_people_type),
        cmocka_unit_test(exact_text_reads_back),
        cmocka_unit_test(quick_paths_agree_with_the_c_library),
        cmocka_unit_test(fixed_text_is_short_and_has_no_negative_zero),
        cmocka_unit_test(near_numbers_get_digits_that_tell_them_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Every path's rounding, against a search of the values that each type holds. */
#include "support.h"

#include "scan/scan.h"

#include <math.h>
#include <string.h>

/* In order, so an even index is an even last bit. */
static GArray *values_of(const FloatType *type) {
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (double value = 0; value <= type->largest;) {
        g_array_append_val(values, value);
        value += ldexp(1, ilogb(fmax(value, type->least_normal)) - type->fraction_bits);
    }
    return values;
}

static double nearest(const GArray *grid, double magnitude) {
    const double *values = (const double *)grid->data;
    size_t low = 0, high = grid->len - 1;
    while (high - low > 1)
        *(values[(low + high) / 2] <= magnitude ? &low : &high) = (low + high) / 2;
    double middle = (values[low] + values[high]) / 2;
    return values[magnitude < middle || (magnitude == middle && low % 2 == 0) ? low : high];
}

static void assert_rounds(const FloatType *type, const GArray *grid, const float *values,
                          size_t count) {
    Format unscaled = {"", type, SCALING_NONE, .block = 0};
    for (const Kernel *const *kernel = scan_kernels; *kernel; kernel++) {
        if (!(*kernel)->is_supported())
            continue;
        Tile tile = {.count = STRIDE, .ahead = (const uint8_t *)values};
        float rounded[STRIDE];
        tile.amax = (*kernel)->widen(tile.magnitudes, tile.ahead, count, STORED_F32);
        (*kernel)->round_trip(&tile, &unscaled, 0, rounded);
        for (size_t i = 0; i < count; i++)
            assert_near(rounded[i], nearest(grid, fabsf(values[i])), 0);
    }
}

static void rounds_ties_and_seeded_values(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (const Format *format = scan_formats; format->name; format++) {
        g_autoptr(GArray) grid = values_of(format->element);
        for (size_t i = 1; i < grid->len; i++) {
            double above = g_array_index(grid, double, i),
                   below = g_array_index(grid, double, i - 1);
            float tie = (float)((above + below) / 2), any;
            guint32 bits = (guint32)g_rand_int_range(random, 0, 0x7F800000);
            memcpy(&any, &bits, sizeof any);
            float values[] = {(float)above,
                              -tie,
                              nextafterf(tie, 0),
                              nextafterf(tie, INFINITY),
                              any,
                              (float)g_rand_double_range(random, below, above)};
            assert_rounds(format->element, grid, values, G_N_ELEMENTS(values));
        }
    }
}

static void types_hold_as_many_values_as_their_standards_say(void **state) {
    (void)state;
    static const size_t counts[] = {0x7C00, 0x7F80, 0x7F, 0x7C, 0x7F, 0x7C, 8, 128, 8};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autoptr(GArray) grid = values_of(scan_formats[i].element);
        assert_int_equal(grid->len, counts[i]);
        assert_near(g_array_index(grid, double, 1), scan_formats[i].element->least, 0);
        assert_near(g_array_index(grid, double, grid->len - 1), scan_formats[i].element->largest,
                    0);
    }
}

static void widens_every_16_bit_value(void **state) {
    (void)state;
    static const Stored kinds[] = {STORED_F16, STORED_BF16}; /* as the first two formats */
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        g_autoptr(GArray) grid = values_of(scan_formats[kind].element);
        for (const Kernel *const *kernel = scan_kernels; *kernel; kernel++)
            for (uint32_t bits = 0; bits <= 0xFFFF && (*kernel)->is_supported(); bits++) {
                float out[STRIDE];
                float value = (*kernel)->widen(out, (const uint8_t *)&bits, 1, kinds[kind]);
                if ((bits & 0x7FFF) < grid->len)
                    assert_near(value, g_array_index(grid, double, bits & 0x7FFF), 0);
                else
                    assert_true((bool)!isfinite(value));
            }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounds_ties_and_seeded_values),
        cmocka_unit_test(types_hold_as_many_values_as_their_standards_say),
        cmocka_unit_test(widens_every_16_bit_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

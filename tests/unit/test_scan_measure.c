/* Tensors' figures and the keep rules, on every path and with several threads. */
#include "support.h"

#include "scan/scan.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const DataType f64 = {"F64", 64, STORED_F64}, f32 = {"F32", 32, STORED_F32},
                      bf16 = {"BF16", 16, STORED_BF16};

static Format format_named(const char *name) {
    const Format *format = scan_formats;
    while (!g_str_has_prefix(name, format->name))
        format++;
    Format copy = *format;
    if (g_str_has_suffix(name, "per-channel"))
        copy.scaling = SCALING_CHANNEL;
    const char *group = strstr(name, "group ");
    if (group) {
        copy.scaling = SCALING_GROUP;
        copy.block = strtoul(group + strlen("group "), NULL, 10);
    }
    copy.scale_rounds_up = g_str_has_suffix(name, " up");
    return copy;
}

/* The data starts at an odd address and ends with its allocation. */
static Tensor measured(const char *to, const DataType *type, const void *values, uint64_t rows,
                       uint64_t row) {
    size_t bytes = rows * row * type->bits / 8;
    g_autofree uint8_t *memory = g_malloc(bytes + 1);
    uint64_t shape[] = {rows, row};
    Tensor blank = {"t", "", type, shape, memcpy(memory + 1, values, bytes), rows * row, .rank = 2};
    Tensor first = blank;
    ScanOptions options = {format_named(to), &kernel_portable, .jobs = 1};
    scan_measure((Tensors){&(Tensor *){&first}, 1}, &options);
    for (const Kernel *const *kernel = scan_kernels; *kernel; kernel++) {
        Tensor again = blank;
        options.kernel = (*kernel)->is_supported() ? *kernel : &kernel_portable;
        options.jobs += 2;
        scan_measure((Tensors){&(Tensor *){&again}, 1}, &options);
        assert_near(again.amax, first.amax, 0);
        assert_near(again.max_error, first.max_error, 0);
        assert_near(again.relative_error, first.relative_error, 0);
        assert_int_equal(again.out_of_range, first.out_of_range);
        assert_int_equal(again.underflow, first.underflow);
        assert_int_equal(again.non_finite, first.non_finite);
    }
    keep_decide((Tensors){&(Tensor *){&first}, 1}, &options.format, default_keep_bounds);
    first.shape = NULL;
    first.data = NULL;
    return first;
}

#define FLOATS(to, ...)                                                                            \
    measured(to, &f32, (float[]){__VA_ARGS__}, 1, G_N_ELEMENTS(((float[]){__VA_ARGS__})))

static float plain_round(float magnitude, const FloatType *type) {
    double step = ldexp(1, ilogbf(fmaxf(magnitude, type->least_normal)) - type->fraction_bits);
    return (float)fmin(nearbyint(magnitude / step) * step, type->largest);
}

static float largest_of(const float *values, size_t count) {
    float amax = 0;
    for (size_t i = 0; i < count; i++)
        amax = isfinite(values[i]) ? fmaxf(amax, fabsf(values[i])) : amax;
    return amax;
}

static float plain_scale(Format format, float amax, float tensor_amax) {
    float largest = format.element->largest, global = tensor_amax / (448 * 6);
    if (format.scaling == SCALING_NONE || amax == 0)
        return 1;
    if (format.scale_rounds_up)
        return ldexpf(1, MAX((int)ceil(log2((double)amax / largest)), -127));
    if (format.scaling == SCALING_POWER_OF_TWO)
        return ldexpf(1, MAX(ilogbf(amax) - ilogbf(largest), -127));
    if (format.scaling == SCALING_TWO_LEVEL)
        return plain_round(amax / 6 / global, &float_e4m3) * global;
    return (format.scaling == SCALING_TENSOR ? tensor_amax : amax) / largest;
}

/* The contract, one value at a time. */
static void assert_as_plain(const char *to, const Tensor *tensor, const float *values, size_t row) {
    Format format = format_named(to);
    float amax = largest_of(values, tensor->count), scale = 1;
    double squares = 0, error_squares = 0, max_error = 0;
    size_t group = format.block ? format.block : row, non_finite = 0;
    for (size_t i = 0; i < tensor->count; i++) {
        if (i % row % group == 0)
            scale = plain_scale(format, largest_of(values + i, MIN(group, row - i % row)), amax);
        non_finite += isfinite(values[i]) ? 0U : 1U;
        float value = isfinite(values[i]) ? fabsf(values[i]) : 0;
        float back = scale > 0 ? plain_round(value / scale, format.element) * scale : 0;
        double error = fabsf(value - back);
        squares += (double)value * value;
        error_squares += error * error;
        if (format.scaling != SCALING_NONE || value <= format.element->largest)
            max_error = fmax(max_error, error);
    }
    assert_near(tensor->amax, amax, 0);
    assert_near(tensor->max_error, max_error, 0);
    assert_near(tensor->relative_error, sqrt(error_squares / squares),
                1e-6 * tensor->relative_error);
    assert_int_equal(tensor->non_finite, non_finite);
}

static void assert_every_format(const float *values, size_t rows, size_t row) {
    static const char *const formats[] = {
        "fp16",          "bf16",  "fp8-e4m3", "fp8-e5m2 per-channel", "mxfp8-e4m3",
        "mxfp8-e5m2 up", "nvfp4", "int8",     "int4 group 128",       "int8 group 1024"};
    g_autofree uint16_t *halves = g_new(uint16_t, rows * row);
    g_autofree double *doubles = g_new(double, rows *row);
    for (size_t i = 0; i < rows * row; i++) {
        memcpy(&halves[i], (const char *)&values[i] + 2, 2);
        doubles[i] = values[i];
    }
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        Tensor tensor = measured(formats[i], &f32, values, rows, row);
        assert_as_plain(formats[i], &tensor, values, row);
        assert_near(measured(formats[i], &bf16, halves, rows, row).relative_error,
                    tensor.relative_error, 0);
        if (rows * row < 100000)
            assert_near(measured(formats[i], &f64, doubles, rows, row).relative_error,
                        tensor.relative_error, 1e-6 * tensor.relative_error);
    }
}

static void equals_the_plain_computation(void **state) {
    (void)state;
    /* The last three are cut into pieces: across rows, within rows, and with no short block. */
    static const struct {
        size_t rows, row;
        int exponent;
    } cases[] = {{1, 1, 0},   {700, 1, 0},    {900, 3, -100}, {130, 17, 100}, {70, 31, 0},
                 {9, 33, 12}, {3, 2049, -30}, {2700, 99, 0},  {2, 262200, 0}, {65, 4096, -4}};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        size_t count = cases[c].rows * cases[c].row;
        g_autofree float *values = g_new0(float, count);
        int exponent = 0;
        for (size_t i = 0; i < count; i++) {
            if (i % 50 == 0)
                exponent = cases[c].exponent + g_rand_int_range(random, -24, 1);
            /* Eight bits, so that BF16 holds the same values. */
            values[i] = ldexpf((float)g_rand_int_range(random, -255, 256), exponent);
        }
        values[count - 1] = ldexpf(-201, cases[c].exponent + 1);
        if (c % 2)
            values[count / 2] = c % 4 == 1 ? NAN : -INFINITY;
        assert_every_format(values, cases[c].rows, cases[c].row);
    }
}

static void keeps_the_rotary_table_and_a_fragile_scalar(void **state) {
    (void)state;
    float table[341];
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        table[i] = (float)(G_PI / 2 * pow(20000, (double)i / 340));
    Tensor rotary = measured("fp16", &f32, table, 1, G_N_ELEMENTS(table));
    assert_near(rotary.max_error, 7.93, 0.005);
    assert_int_equal(rotary.keep, KEEP_ROUND_TRIP);
    assert_int_equal(FLOATS("fp16", logf(16)).keep, KEEP_ROUND_TRIP);
    assert_int_equal(FLOATS("fp16", logf(16), logf(16)).keep, KEEP_NONE);
    assert_int_equal(FLOATS("fp16", 1.00009F).keep, KEEP_NONE);
    assert_int_equal(FLOATS("fp16", 1.00011F).keep, KEEP_ROUND_TRIP);
    assert_int_equal(FLOATS("fp16", 2049, 0).keep, KEEP_NONE); /* off by exactly 1 */
    assert_int_equal(FLOATS("fp16", 4097.01F, 0).keep, KEEP_ROUND_TRIP);
}

static void counts_what_is_beyond_the_largest(void **state) {
    (void)state;
    Tensor mask = FLOATS("fp16", -1e9F, 65505, 1e5F, 65504, NAN);
    assert_int_equal(mask.out_of_range, 3);
    assert_int_equal(mask.keep, KEEP_OUT_OF_RANGE);
    assert_near(mask.max_error, 0, 0);
    assert_near(mask.relative_error, 1, 1e-4);
    assert_int_equal(FLOATS("fp16", 1e5F, 1e5F, 1).keep, KEEP_NONE);
    assert_int_equal(FLOATS("bf16", FLT_MAX).keep, KEEP_OUT_OF_RANGE);
    assert_int_equal(FLOATS("mxfp8-e4m3", 448, 449, 511).out_of_range, 2);
    assert_near(FLOATS("mxfp8-e4m3", 511).max_error, 63, 0);
    for (int i = 1; i < 200; i++) {
        assert_int_equal(FLOATS("fp8-e4m3", (float)i / 7).out_of_range, 0);
        assert_int_equal(FLOATS("nvfp4", (float)i / 7).out_of_range, 0);
    }
}

static void counts_what_underflows(void **state) {
    (void)state;
    Tensor tiny = FLOATS("fp16", 1e-8F, -1e-9F, 0x1.FFp-25F, 0x1p-24F);
    assert_int_equal(tiny.underflow, 3);
    assert_int_equal(tiny.out_of_range, 0);
    assert_int_equal(tiny.keep, KEEP_OUT_OF_RANGE);
    assert_int_equal(FLOATS("fp16", 1e-8F, 1e-8F, 1e9F, 1).keep, KEEP_OUT_OF_RANGE);
    assert_int_equal(FLOATS("fp16", 1e-8F, 1e-8F, 0, 0).keep, KEEP_NONE);
    assert_int_equal(FLOATS("bf16", 1e-8F, 0x1p-133F, 0x1p-134F).underflow, 1);
    assert_int_equal(measured("fp16", &f64, &(double){1e-300}, 1, 1).underflow, 1);
    assert_int_equal(FLOATS("fp8-e4m3", 1e-30F, 1).underflow, 0);
}

static void rounds_integers_and_either_scale(void **state) {
    (void)state;
    assert_near(FLOATS("int8", -127, 126, 3).max_error, 0, 0);
    assert_near(FLOATS("int8", 254, 2.75F).max_error, 0.75, 0);
    assert_near(FLOATS("int4", -7, 3.25F).max_error, 0.25, 0);
    assert_near(FLOATS("mxfp8-e4m3 up", 511).max_error, 1, 0);
    assert_int_equal(FLOATS("mxfp8-e4m3 up", 448, 449, 511).out_of_range, 0);
    /* At exactly 448 the scale stays 1, and the least value survives. */
    assert_near(FLOATS("mxfp8-e4m3 up", 448, 0x1p-9F).max_error, 0, 0);
    assert_in_range(FLOATS("mxfp8-e4m3 up", FLT_MAX).relative_error * 100, 0, 1);
}

static void takes_the_ends_of_each_type(void **state) {
    (void)state;
    for (const Format *format = scan_formats; format->name; format++) {
        const Tensor blank[] = {FLOATS(format->name, 0, -0.0F), FLOATS(format->name, NAN),
                                measured(format->name, &f32, "", 0, 5)};
        for (size_t i = 0; i < G_N_ELEMENTS(blank); i++) {
            assert_near(blank[i].amax + blank[i].max_error + blank[i].relative_error, 0, 0);
            assert_int_equal(blank[i].keep, KEEP_NONE);
        }
        assert_in_range(FLOATS(format->name, FLT_MAX, 1).relative_error * 100, 0, 100);
        assert_near(FLOATS(format->name, FLT_TRUE_MIN).relative_error, 1, 0);
        assert_near(measured(format->name, &f64, &(double){1e300}, 1, 1).relative_error, 1, 1e-9);
        assert_near(measured(format->name, &f64, &(double){1e-300}, 1, 1).relative_error, 1, 1e-9);
    }
    /* Through the nearest float this would be a tie, and go down. */
    double over_tie = 1 + 0x1p-11 + 0x1p-40;
    assert_near(measured("fp16", &f64, &over_tie, 1, 1).max_error, 0x1p-11 - 0x1p-40, 0);
}

static void finds_outliers_among_their_kind(void **state) {
    (void)state;
    static const struct {
        const char *name;
        double amax;
        uint64_t count;
        Keep keep;
    } cases[] = {{"l.9.q", 1, 1, KEEP_NONE},  {"l.10.q", 61, 1, KEEP_OUTLIER},
                 {"l.0.k", 1, 1, KEEP_NONE},  {"l.1.q", 2, 1, KEEP_NONE},
                 {"l.2.q", 4, 1, KEEP_NONE},  {"l.1.k", 1, 1, KEEP_NONE},
                 {"l.2.k", 20, 1, KEEP_NONE}, {"l.3.k", 0, 0, KEEP_NONE},
                 {"l.4.k", 0, 0, KEEP_NONE},  {"l.0.qk", 1e6, 1, KEEP_NONE}};
    Tensor tensors[G_N_ELEMENTS(cases)], *items[G_N_ELEMENTS(cases)];
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        tensors[i] =
            (Tensor){cases[i].name, .type = &f32, .count = cases[i].count, .amax = cases[i].amax};
        items[i] = &tensors[i];
    }
    Format format = format_named("nvfp4");
    keep_decide((Tensors){items, G_N_ELEMENTS(items)}, &format, default_keep_bounds);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_int_equal(tensors[i].keep, cases[i].keep);
    assert_near(tensors[1].kind_amax, 3, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equals_the_plain_computation),
        cmocka_unit_test(keeps_the_rotary_table_and_a_fragile_scalar),
        cmocka_unit_test(counts_what_is_beyond_the_largest),
        cmocka_unit_test(counts_what_underflows),
        cmocka_unit_test(rounds_integers_and_either_scale),
        cmocka_unit_test(takes_the_ends_of_each_type),
        cmocka_unit_test(finds_outliers_among_their_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* y = W x with the weights stored as float32, bfloat16 or FP8 E4M3, and float32 arithmetic.
 * usage: matvec time|error fp32|bf16|fp8 SIZE */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Independent sums let the compiler use vectors without reordering any addition. */
enum { LANES = 64, PASSES = 15, LARGEST_SIZE = 16384 };
enum { WEIGHTS_IN_A_PASS = 1 << 24 };
static const float LARGEST_E4M3 = 448;

typedef enum { FP32, BF16, FP8, FORMATS } Format;
static const char *const format_names[FORMATS] = {"fp32", "bf16", "fp8"};
static const size_t format_bytes[FORMATS] = {4, 2, 1};

typedef struct {
    Format format;
    size_t size;
    void *weights;
    float *scales, *x, *y; /* one scale for each row */
    double *reference;     /* y from the unrounded weights, in float64 */
} Problem;

static float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A float's bits without the lowest `dropped`, to nearest with ties to even. */
static uint32_t rounded_bits(float value, int dropped) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

static uint8_t encode_e4m3(float value) {
    float magnitude = fabsf(value);
    uint32_t code = magnitude < 0x1p-6F ? (uint32_t)lrintf(magnitude * 0x1p9F)
                                        : rounded_bits(magnitude, 20) - (120 << 3);
    return (uint8_t)(code | (value < 0 ? 0x80 : 0));
}

static float decode_e4m3(uint32_t code) {
    float normal = float_of(((code & 0x7F) << 20) + (120 << 23));
    float subnormal = 2 * normal - 0x1p-6F; /* the smaller of the two only where it applies */
    return copysignf(subnormal < normal ? subnormal : normal, float_of(code << 24));
}

static inline float weight_at(const void *weights, Format format, size_t i) {
    if (format == FP32)
        return ((const float *)weights)[i];
    if (format == BF16)
        return float_of((uint32_t)((const uint16_t *)weights)[i] << 16);
    return decode_e4m3(((const uint8_t *)weights)[i]);
}

static inline __attribute__((always_inline)) void multiply_as(const Problem *problem,
                                                              Format format) {
    for (size_t row = 0; row < problem->size; row++) {
        float sums[LANES] = {0}, total = 0;
        for (size_t at = 0; at < problem->size; at += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                sums[lane] += weight_at(problem->weights, format, row * problem->size + at + lane) *
                              problem->x[at + lane];
        for (size_t lane = 0; lane < LANES; lane++)
            total += sums[lane];
        problem->y[row] = total * problem->scales[row];
    }
}

/* One copy of the loop for each format. */
static void multiply(const Problem *problem) {
    if (problem->format == FP32)
        multiply_as(problem, FP32);
    else if (problem->format == BF16)
        multiply_as(problem, BF16);
    else
        multiply_as(problem, FP8);
    __asm__ volatile("" : : "r"(problem->y) : "memory"); /* no call may be optimised away */
}

/* Bell-shaped: the sum of four uniform numbers, in integers so that every build gets the same. */
static float next_random(uint64_t *state) {
    int32_t sum = 0;
    for (int i = 0; i < 2; i++) {
        *state = *state * 6364136223846793005U + 1;
        sum += (int32_t)(*state >> 48) + (int32_t)(*state >> 32 & 0xFFFF) - 0xFFFF;
    }
    return (float)sum * 0x1p-16F;
}

static void fill_row(const Problem *problem, size_t row, uint64_t *state) {
    float values[LARGEST_SIZE], largest = 0;
    for (size_t i = 0; i < problem->size; i++) {
        values[i] = next_random(state);
        largest = fabsf(values[i]) > largest ? fabsf(values[i]) : largest;
        problem->reference[row] += (double)values[i] * problem->x[i];
    }
    float scale = problem->scales[row] = problem->format == FP8 ? largest / LARGEST_E4M3 : 1;
    for (size_t i = 0, at = row * problem->size; i < problem->size; i++, at++)
        if (problem->format == FP32)
            ((float *)problem->weights)[at] = values[i];
        else if (problem->format == BF16)
            ((uint16_t *)problem->weights)[at] = (uint16_t)rounded_bits(values[i], 16);
        else
            ((uint8_t *)problem->weights)[at] = encode_e4m3(values[i] / scale);
}

static void *allocate(size_t bytes) {
    void *memory = aligned_alloc(LANES, bytes);
    if (!memory) {
        perror("matvec");
        exit(1);
    }
    return memset(memory, 0, bytes);
}

static Problem problem_new(Format format, size_t size) {
    Problem problem = {format,
                       size,
                       allocate(size * size * format_bytes[format]),
                       allocate(size * sizeof(float)),
                       allocate(size * sizeof(float)),
                       allocate(size * sizeof(float)),
                       allocate(size * sizeof(double))};
    uint64_t state = 1;
    for (size_t i = 0; i < size; i++)
        problem.x[i] = next_random(&state);
    for (size_t row = 0; row < size; row++)
        fill_row(&problem, row, &state);
    return problem;
}

static void problem_free(const Problem *problem) {
    free(problem->weights);
    free(problem->scales);
    free(problem->x);
    free(problem->y);
    free(problem->reference);
}

static double microseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void print_times(const Problem *problem) {
    size_t weights = problem->size * problem->size;
    size_t products = (WEIGHTS_IN_A_PASS + weights - 1) / weights;
    for (int pass = 0; pass < PASSES; pass++) {
        double start = microseconds_now();
        for (size_t i = 0; i < products; i++)
            multiply(problem);
        printf("product: %.2f us\n", (microseconds_now() - start) / (double)products);
    }
}

static void print_error(const Problem *problem) {
    double difference = 0, length = 0;
    multiply(problem);
    for (size_t row = 0; row < problem->size; row++) {
        difference += pow(problem->y[row] - problem->reference[row], 2);
        length += pow(problem->reference[row], 2);
    }
    printf("error: %.3e\n", sqrt(difference / length));
}

int main(int argc, char **argv) {
    Format format = FP32;
    while (argc == 4 && format < FORMATS && strcmp(argv[2], format_names[format]) != 0)
        format++;
    size_t size = argc == 4 ? strtoul(argv[3], NULL, 10) : 0;
    if (format == FORMATS || size == 0 || size > LARGEST_SIZE || size % LANES != 0 ||
        (strcmp(argv[1], "time") != 0 && strcmp(argv[1], "error") != 0)) {
        fputs("usage: matvec time|error fp32|bf16|fp8 SIZE (a multiple of 64, to 16384)\n", stderr);
        return 2;
    }
    Problem problem = problem_new(format, size);
    (strcmp(argv[1], "time") == 0 ? print_times : print_error)(&problem);
    problem_free(&problem);
    return 0;
}

/* The inner loops, once for each set of vector instructions. All give the same bits. */
#pragma once

#include "scan/format.h"
#include "scan/tensor.h"

enum {
    /* Values are worked on in tiles, which stay in the first-level cache. */
    TILE_VALUES = 2048,
    /* Sums run in this many lanes whatever the vectors' width, so their order is fixed. */
    STRIDE = 16,
    CACHE_LINE = 64,
};

/* Rounding is symmetric, so only magnitudes are kept. Zeros, which change no figure, stand for
 * non-finite values and fill short blocks. */
typedef struct {
    _Alignas(CACHE_LINE) float magnitudes[TILE_VALUES + STRIDE]; /* the rest is slack */
    size_t count; /* a multiple of STRIDE and of the format's block */
    float amax;
    const uint8_t *ahead; /* the data that comes next, to fetch while this is worked on */
    size_t ahead_step;    /* bytes of it for each STRIDE values */
} Tile;

typedef struct {
    double squares, error_squares;
    float max_error;
    uint32_t out_of_range, underflow;
} TileErrors;

typedef struct {
    const char *name;
    bool (*is_supported)(void);
    /* Writes the magnitudes of F32, F16 or BF16 values, then zeros up to a multiple of STRIDE.
     * Returns the largest, which is not finite if any value is not. */
    float (*widen)(float *magnitudes, const uint8_t *data, size_t count, Stored stored);
    /* The bits of the largest magnitude, as it is stored. `bytes` is a multiple of CACHE_LINE. */
    uint32_t (*largest_bits)(const uint8_t *data, size_t bytes, Stored stored);
    /* Scales, rounds, clamps and scales back. `amax` is that of the tensor, or of the channel.
     * `restored` receives the results, and may be NULL. */
    TileErrors (*round_trip)(const Tile *tile, const Format *format, float amax, float *restored);
} Kernel;

extern const Kernel kernel_avx512, kernel_avx2, kernel_portable;

/* The fastest first. Ends with NULL. */
extern const Kernel *const scan_kernels[];

/* The fastest that this processor runs. */
const Kernel *kernel_fastest(void);

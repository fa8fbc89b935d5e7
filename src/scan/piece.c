/* Loads a piece of a tensor tile by tile, and adds up what the kernel measures. */
#include "scan/private.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
    Tile tile;
    double exact[TILE_VALUES]; /* the tile's magnitudes, where the tensor is F64 */
    const Tensor *tensor;
    const Kernel *kernel;
    bool unscaled;
    uint64_t non_finite;
} TileLoader;

void totals_add(Totals *totals, const Totals *more) {
    totals->squares += more->squares;
    totals->error_squares += more->error_squares;
    totals->amax = MAX(totals->amax, more->amax);
    totals->max_error = MAX(totals->max_error, more->max_error);
    totals->out_of_range += more->out_of_range;
    totals->underflow += more->underflow;
    totals->non_finite += more->non_finite;
}

uint64_t piece_row_length(const Tensor *tensor, const Format *format) {
    if (tensor->rank == 0)
        return 1;
    if (format->scaling == SCALING_CHANNEL)
        return tensor->count / tensor->shape[0];
    uint64_t last_axis = tensor->shape[tensor->rank - 1];
    return format->block && last_axis % format->block ? last_axis : tensor->count;
}

/* Rounding a double to the nearest float, and then to a narrower type, can give a wrong tie. Taking
 * the odd one of the two floats around it ("round to odd") cannot. */
static float odd_neighbour(float nearest, double exact) {
    uint32_t bits;
    memcpy(&bits, &nearest, sizeof bits);
    bits = (bits - (nearest > exact)) | (nearest != exact);
    memcpy(&nearest, &bits, sizeof bits);
    return nearest;
}

static float narrow(TileLoader *loader, const uint8_t *data, size_t count) {
    float *magnitudes = loader->tile.magnitudes + loader->tile.count, amax = 0;
    double *exact = loader->exact + loader->tile.count;
    memcpy(exact, data, count * sizeof *exact);
    for (size_t i = 0; i < count; i++) {
        bool finite = isfinite(exact[i]);
        loader->non_finite += !finite;
        exact[i] = finite ? fabs(exact[i]) : 0;
        float nearest = (float)MIN(exact[i], FLT_MAX);
        magnitudes[i] = loader->unscaled ? odd_neighbour(nearest, exact[i]) : nearest;
        amax = MAX(amax, magnitudes[i]);
    }
    return amax;
}

static float widen(TileLoader *loader, const uint8_t *data, size_t count) {
    float *magnitudes = loader->tile.magnitudes + loader->tile.count;
    float amax = loader->kernel->widen(magnitudes, data, count, loader->tensor->type->stored);
    if (isfinite(amax))
        return amax;
    amax = 0;
    for (size_t i = 0; i < count; i++) {
        bool finite = isfinite(magnitudes[i]);
        loader->non_finite += !finite;
        magnitudes[i] = finite ? magnitudes[i] : 0;
        amax = MAX(amax, magnitudes[i]);
    }
    return amax;
}

/* Adds values to the tile, then zeros up to a multiple of `block`, a power of two. */
static void append(TileLoader *loader, uint64_t first, size_t count, size_t block) {
    Tile *tile = &loader->tile;
    const uint8_t *data = tensor_value(loader->tensor, first);
    bool is_f64 = loader->tensor->type->stored == STORED_F64;
    float amax = is_f64 ? narrow(loader, data, count) : widen(loader, data, count);
    size_t end = tile->count + count, padding = -count & (block - 1);
    if (padding)
        memset(tile->magnitudes + end, 0, padding * sizeof *tile->magnitudes);
    if (is_f64)
        memset(loader->exact + end, 0, padding * sizeof *loader->exact);
    tile->count = end + padding;
    tile->amax = MAX(tile->amax, amax);
}

/* Rows as short as a convolution's would cost a call each, so many are widened at once and then
 * moved apart. Each row's copy and zeros overshoot, and the next row writes over that. */
static size_t append_short_rows(TileLoader *loader, uint64_t first, uint64_t end, size_t row,
                                size_t block) {
    Tile *tile = &loader->tile;
    size_t rows = MIN((end - first) / row, TILE_VALUES / block);
    float packed[TILE_VALUES + STRIDE];
    append(loader, first, rows * row, STRIDE);
    memcpy(packed, tile->magnitudes, tile->count * sizeof *packed);
    for (size_t i = 0; i < rows; i++) {
        float *to = tile->magnitudes + i * block;
        for (size_t at = 0; at < row; at += STRIDE)
            memcpy(to + at, packed + i * row + at, STRIDE * sizeof *to);
        for (size_t at = row; at < block; at += STRIDE)
            memset(to + at, 0, STRIDE * sizeof *to);
    }
    tile->count = rows * block;
    return rows * row;
}

/* Fills the tile from `first`, with each row in blocks of its own. Returns where it stopped. */
static uint64_t load(TileLoader *loader, uint64_t first, uint64_t end, uint64_t row, size_t block) {
    Tile *tile = &loader->tile;
    tile->count = 0;
    tile->amax = 0;
    if (row < block && end - first > row && loader->tensor->type->stored != STORED_F64)
        first += append_short_rows(loader, first, end, row, block);
    for (uint64_t left = row - first % row; first < end && tile->count < TILE_VALUES; left = row) {
        size_t count = MIN(MIN(left, end - first), TILE_VALUES - tile->count);
        append(loader, first, count, block);
        first += count;
    }
    bool has_next = loader->tensor->count - first >= TILE_VALUES;
    tile->ahead = tensor_value(loader->tensor, first);
    tile->ahead_step = has_next ? (size_t)STRIDE * loader->tensor->type->bits / 8 : 0;
    return first;
}

/* The buffers are large, and are written before they are read, so they are left as they are. */
static void loader_start(TileLoader *loader, const Tensor *tensor, const Kernel *kernel,
                         bool unscaled) {
    loader->tensor = tensor;
    loader->kernel = kernel;
    loader->unscaled = unscaled;
    loader->non_finite = 0;
}

/* Takes the largest magnitude of whole cache lines without widening them, and moves `first` past
 * them. Where one is not finite, or the type is F64, it leaves them all. */
static float skim_amax(const Tensor *tensor, uint64_t *first, uint64_t end, const Kernel *kernel) {
    Stored stored = tensor->type->stored;
    size_t size = tensor->type->bits / 8, bytes = (end - *first) * size / CACHE_LINE * CACHE_LINE;
    if (stored == STORED_F64 || bytes == 0)
        return 0;
    uint32_t bits[STRIDE] = {kernel->largest_bits(tensor_value(tensor, *first), bytes, stored)};
    float widened[STRIDE];
    float amax = kernel->widen(widened, (const uint8_t *)bits, STRIDE, stored);
    if (!isfinite(amax))
        return 0;
    *first += bytes / size;
    return amax;
}

static float find_amax(const Tensor *tensor, uint64_t first, uint64_t end, const Kernel *kernel) {
    float amax = skim_amax(tensor, &first, end, kernel);
    TileLoader loader;
    loader_start(&loader, tensor, kernel, false);
    while (first < end) {
        first = load(&loader, first, end, end, STRIDE);
        amax = MAX(amax, loader.tile.amax);
    }
    return amax;
}

float piece_find_amax(const TensorPiece *piece, const Kernel *kernel) {
    return find_amax(piece->tensor, piece->first, piece->first + piece->count, kernel);
}

static Totals measure_tile(const TileLoader *loader, const Format *format, float amax) {
    TileErrors errors = loader->kernel->round_trip(&loader->tile, format, amax, NULL);
    return (Totals){errors.squares,
                    errors.error_squares,
                    loader->tile.amax,
                    errors.max_error,
                    errors.out_of_range,
                    errors.underflow,
                    0};
}

/* The kernel rounds, and the results are held against the values as they are in the file. */
static Totals measure_f64_tile(const TileLoader *loader, const Format *format, float amax) {
    float restored[TILE_VALUES];
    TileErrors errors = loader->kernel->round_trip(&loader->tile, format, amax, restored);
    /* Values beyond float's range are brought to where their squares fit a double. */
    float top = loader->tile.amax;
    double unit = top == FLT_MAX ? 0x1p-600 : top < FLT_MIN ? 0x1p600 : 1;
    double limit = loader->unscaled ? format->element->largest : INFINITY;
    double squares = 0, error_squares = 0, largest = 0, max_error = 0;
    for (size_t i = 0; i < loader->tile.count; i++) {
        double value = loader->exact[i], error = fabs(value - restored[i]);
        squares += (value * unit) * (value * unit);
        error_squares += (error * unit) * (error * unit);
        largest = MAX(largest, value);
        if (error > max_error && value <= limit)
            max_error = error;
    }
    long double area = (long double)unit * unit;
    return (Totals){squares / area,      error_squares / area, largest, max_error,
                    errors.out_of_range, errors.underflow,     0};
}

/* Measures values that take their scales from one amax. */
static void measure_run(TensorPiece *piece, TileLoader *loader, const Format *format,
                        uint64_t first, uint64_t end) {
    bool needs_amax = format->scaling == SCALING_TENSOR || format->scaling == SCALING_CHANNEL ||
                      format->scaling == SCALING_TWO_LEVEL;
    float amax = piece->amax;
    if (needs_amax && !piece->has_amax)
        amax = find_amax(piece->tensor, first, end, loader->kernel);
    bool is_f64 = piece->tensor->type->stored == STORED_F64;
    /* A row that is shorter than a block is a block by itself, so it gets the least padding. */
    Format fitted = *format;
    while (fitted.block > STRIDE && piece->row <= fitted.block / 2)
        fitted.block /= 2;
    while (first < end) {
        first = load(loader, first, end, piece->row, MAX(fitted.block, STRIDE));
        Totals totals = (is_f64 ? measure_f64_tile : measure_tile)(loader, &fitted, amax);
        totals_add(&piece->totals, &totals);
    }
}

void piece_measure(TensorPiece *piece, const Format *format, const Kernel *kernel) {
    TileLoader loader;
    loader_start(&loader, piece->tensor, kernel, format->scaling == SCALING_NONE);
    uint64_t run =
        format->scaling == SCALING_CHANNEL ? MIN(piece->row, piece->count) : piece->count;
    for (uint64_t first = piece->first; first < piece->first + piece->count; first += run)
        measure_run(piece, &loader, format, first, first + run);
    piece->totals.non_finite = loader.non_finite;
}

/* The loops of a Kernel, written once. A file that includes this has defined:
 *
 *   TARGET           the attribute that selects its instructions
 *   Floats, Bits     vectors of float and of int32_t, of one size
 *   lesser, greater  the lanes' minimum and maximum, of numbers
 *   greater_bits     the same for Bits
 *   pair_maxima      the greater of each two neighbours in two vectors, in order
 *   load_f16, load_bf16  a vector from 16-bit values, with or without their signs
 */
#pragma once

#include "scan/scan.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline)) TARGET

enum {
    LANES = sizeof(Floats) / sizeof(float),
    VECTORS_IN_STRIDE = STRIDE / LANES,
    FRACTION_BITS = FLT_MANT_DIG - 1,
    EXPONENT_MASK = 0x7F800000,
    MAGNITUDE_MASK = 0x7FFFFFFF,
};

INLINE Floats load(const void *from) {
    Floats vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

INLINE void store(float *to, Floats vector) {
    memcpy(to, &vector, sizeof vector);
}

INLINE Floats every_lane(float value) {
    return value - (Floats){0};
}

INLINE Floats choose(Bits mask, Floats where_set, Floats elsewhere) {
    return (Floats)((mask & (Bits)where_set) | (~mask & (Bits)elsewhere));
}

INLINE Floats magnitude_of(Floats vector) {
    return (Floats)((Bits)vector & MAGNITUDE_MASK);
}

INLINE int32_t largest_lane(Bits vector) {
    int32_t largest = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        largest = MAX(largest, vector[lane]);
    return largest;
}

/* Magnitudes order as their bits do, with infinity and NaN on top. */
INLINE float largest_magnitude(Bits magnitudes) {
    return ((Floats)(Bits){largest_lane(magnitudes)})[0];
}

INLINE Bits widen_stride(float *to, const uint8_t *from, Stored stored) {
    Bits most = {0};
#pragma GCC unroll 4
    for (size_t at = 0; at < STRIDE; at += LANES) {
        Floats magnitudes = magnitude_of(stored == STORED_F32   ? load(from + at * 4)
                                         : stored == STORED_F16 ? load_f16(from + at * 2)
                                                                : load_bf16(from + at * 2));
        store(to + at, magnitudes);
        most = at ? greater_bits(most, (Bits)magnitudes) : (Bits)magnitudes;
    }
    return most;
}

INLINE float widen_from(float *to, const uint8_t *from, size_t count, Stored stored) {
    size_t size = stored == STORED_F32 ? 4 : 2, at = 0;
    Bits most = {0};
    for (; at + STRIDE <= count; at += STRIDE)
        most = greater_bits(most, widen_stride(to + at, from + at * size, stored));
    if (at < count) {
        uint8_t rest[STRIDE * sizeof(float)] = {0};
        memcpy(rest, from + at * size, (count - at) * size);
        most = greater_bits(most, widen_stride(to + at, rest, stored));
    }
    return largest_magnitude(most);
}

TARGET static float widen(float *magnitudes, const uint8_t *data, size_t count, Stored stored) {
    /* With a constant for the type, each call is a loop of its own. */
    if (stored == STORED_F32)
        return widen_from(magnitudes, data, count, STORED_F32);
    if (stored == STORED_F16)
        return widen_from(magnitudes, data, count, STORED_F16);
    return widen_from(magnitudes, data, count, STORED_BF16);
}

TARGET static uint32_t largest_bits(const uint8_t *data, size_t bytes, Stored stored) {
    /* Of two 16-bit values in a lane, `upper` ranks by one and `lower` by the other. */
    Bits upper = {0}, lower = {0};
    for (size_t at = 0; at < bytes; at += sizeof(Bits)) {
        Floats vector = load(data + at);
        upper = greater_bits(upper, (Bits)magnitude_of(vector));
        lower = greater_bits(lower, (Bits)vector & 0x7FFF);
    }
    return (uint32_t)largest_lane(stored == STORED_F32 ? upper : greater_bits(upper >> 16, lower));
}

typedef struct {
    Floats largest, least_normal;
    int dropped_bits;
} Rounding;

INLINE Rounding rounding_to(const FloatType *type) {
    return (Rounding){every_lane(type->largest), every_lane(type->least_normal),
                      FRACTION_BITS - type->fraction_bits};
}

/* The one rounding routine: magnitudes to the nearest value of a type, ties to even, clamped.
 * `full_range` says that the type has all of float's exponents. */
INLINE Floats round_magnitudes(Floats magnitudes, const Rounding *to, bool full_range) {
    Floats clamped = lesser(magnitudes, to->largest);
    if (full_range) {
        /* The sum below would overflow, but such a type is float with bits cut off. */
        int32_t step = 1 << to->dropped_bits;
        Bits odd = ((Bits)clamped >> to->dropped_bits) & 1;
        return (Floats)(((Bits)clamped + odd + (step / 2 - 1)) & -step);
    }
    /* Adding a power of two whose last place is the type's step makes the processor round. */
    Bits power = greater_bits((Bits)clamped & EXPONENT_MASK, (Bits)to->least_normal);
    Floats shift = (Floats)(power + (to->dropped_bits << FRACTION_BITS));
    return (clamped + shift) - shift;
}

/* Replaces a scale of zero with FLT_MAX, which also restores every value as zero but can divide. */
INLINE Floats usable_scales(Floats scales) {
    return choose(scales > 0, scales, every_lane(FLT_MAX));
}

/* The greatest of each lane among one block's vectors. */
INLINE Floats fold_block(const float *values, size_t block) {
    Floats most = load(values);
    for (size_t at = LANES; at < block; at += LANES)
        most = greater(most, load(values + at));
    return most;
}

/* Halves the values again and again until one is left for each block. Returns how many. */
INLINE size_t find_block_maxima(float *maxima, const Tile *tile, size_t block) {
    size_t blocks = tile->count / block;
    for (size_t at = 0; at < blocks; at += 2) {
        const float *values = tile->magnitudes + at * block;
        Floats next = at + 1 < blocks ? fold_block(values + block, block) : every_lane(0);
        store(maxima + at * LANES / 2, pair_maxima(fold_block(values, block), next));
    }
    for (size_t count = blocks * LANES / 2; count > blocks; count /= 2)
        for (size_t at = 0; at < count; at += (size_t)2 * LANES) {
            Floats next = at + LANES < count ? load(maxima + at + LANES) : every_lane(0);
            store(maxima + at / 2, pair_maxima(load(maxima + at), next));
        }
    return blocks;
}

INLINE void find_block_scales(float *scales, const Tile *tile, const Format *format, float amax) {
    size_t count = format->block == STRIDE ? find_block_maxima(scales, tile, STRIDE)
                                           : find_block_maxima(scales, tile, format->block);
    float largest = format->element->largest;
    if (format->scaling == SCALING_GROUP) {
        for (size_t at = 0; at < count; at += LANES)
            store(scales + at, usable_scales(load(scales + at) / largest));
        return;
    }
    if (format->scaling == SCALING_POWER_OF_TWO) {
        Floats top_power = (Floats)((Bits)every_lane(largest) & EXPONENT_MASK);
        for (size_t at = 0; at < count; at += LANES) {
            Floats maxima = load(scales + at);
            Floats powers = (Floats)((Bits)maxima & EXPONENT_MASK) / top_power;
            Floats e8m0 = greater(powers, every_lane(0x1p-127F));
            if (format->scale_rounds_up)
                e8m0 = choose(maxima > e8m0 * largest, e8m0 * 2, e8m0);
            store(scales + at, choose(maxima > 0, e8m0, every_lane(1)));
        }
        return;
    }
    Rounding e4m3 = rounding_to(&float_e4m3);
    Floats global = usable_scales(every_lane(amax / (float_e4m3.largest * largest)));
    for (size_t at = 0; at < count; at += LANES) {
        Floats local = round_magnitudes(load(scales + at) / largest / global, &e4m3, false);
        store(scales + at, usable_scales(local * global));
    }
}

/* A power of two that takes `amax` near 2^40, where squares neither overflow nor vanish. */
INLINE float squaring_unit(float amax) {
    int32_t bits;
    memcpy(&bits, &amax, sizeof bits);
    bits = MIN(254, 254 + 40 - (bits >> FRACTION_BITS)) << FRACTION_BITS;
    float unit;
    memcpy(&unit, &bits, sizeof unit);
    return unit;
}

INLINE double sum_lanes(const Floats *vectors) {
    float lanes[STRIDE];
    memcpy(lanes, vectors, sizeof lanes);
#pragma GCC unroll 4
    for (size_t half = STRIDE / 2; half > 0; half /= 2)
        for (size_t lane = 0; lane < half; lane++)
            lanes[lane] += lanes[lane + half];
    return lanes[0];
}

typedef struct {
    Floats squares[VECTORS_IN_STRIDE], error_squares[VECTORS_IN_STRIDE];
    Floats max_error;
    Bits out_of_range, underflow;
} LaneErrors;

INLINE TileErrors join_lanes(const LaneErrors *lanes, double unit) {
    TileErrors errors = {sum_lanes(lanes->squares) / (unit * unit),
                         sum_lanes(lanes->error_squares) / (unit * unit),
                         largest_magnitude((Bits)lanes->max_error), 0, 0};
    for (size_t lane = 0; lane < LANES; lane++) {
        errors.out_of_range += (uint32_t)lanes->out_of_range[lane];
        errors.underflow += (uint32_t)lanes->underflow[lane];
    }
    return errors;
}

/* What a tile needs beyond rounding. Always a constant, so each set is a loop of its own. */
enum {
    SCALED = 1 << 0,     /* value i has scales[i / block], or all have scales[0] */
    FULL_RANGE = 1 << 1, /* see round_magnitudes */
    MAY_BE_BEYOND = 1 << 2,
    CAREFUL = 1 << 3, /* values may be near the ends of float, and `restored` may be wanted */
};

INLINE TileErrors compare(const Tile *tile, const Format *format, const float *scales,
                          float *restored, unsigned needs) {
    Rounding rounding = rounding_to(format->element);
    /* A rounded scale can put amax itself a hair over the largest, which is no overflow. */
    bool exact_scale = !(needs & SCALED) || format->scaling == SCALING_POWER_OF_TWO;
    Floats limit = rounding.largest * (exact_scale ? 1 : 1 + 4 * FLT_EPSILON);
    Bits least = (Bits)every_lane(format->element->least);
    int scale_shift = __builtin_ctzl(format->block ? format->block : TILE_VALUES);
    float unit = needs & CAREFUL ? squaring_unit(tile->amax) : 1;
    const uint8_t *ahead = tile->ahead;
    LaneErrors lanes = {0};
    for (size_t at = 0, count = tile->count; at < count; at += STRIDE, ahead += tile->ahead_step) {
        __builtin_prefetch(ahead);
        Floats scale = every_lane(needs & SCALED ? scales[at >> scale_shift] : 1);
#pragma GCC unroll 4
        for (size_t part = 0; part < VECTORS_IN_STRIDE; part++) {
            Floats values = load(tile->magnitudes + at + part * LANES), fitted = values / scale;
            Bits beyond = needs & MAY_BE_BEYOND ? fitted > limit : (Bits){0};
            Floats back = round_magnitudes(fitted, &rounding, needs & FULL_RANGE) * scale;
            if (needs & CAREFUL)
                back = lesser(back, every_lane(FLT_MAX));
            if (needs & CAREFUL && restored)
                store(restored + at + part * LANES, back);
            Floats error = magnitude_of(values - back);
            Floats counted = needs & SCALED ? error : (Floats)((Bits)error & ~beyond);
            lanes.max_error = (Floats)greater_bits((Bits)lanes.max_error, (Bits)counted);
            lanes.out_of_range -= beyond;
            if (!(needs & SCALED))
                lanes.underflow -= ((Bits)values > 0) & ((Bits)values < least);
            lanes.squares[part] += (values * unit) * (values * unit);
            lanes.error_squares[part] += (error * unit) * (error * unit);
        }
    }
    return join_lanes(&lanes, unit);
}

TARGET static TileErrors round_trip(const Tile *tile, const Format *format, float amax,
                                    float *restored) {
    const FloatType *element = format->element;
    bool careful = restored || tile->amax < 0x1p-20F || tile->amax > 0x1p50F;
    if (format->scaling == SCALING_NONE) {
        careful |= tile->amax > element->largest;
        if (element->least_normal == FLT_MIN)
            return careful
                       ? compare(tile, format, NULL, restored, FULL_RANGE | MAY_BE_BEYOND | CAREFUL)
                       : compare(tile, format, NULL, NULL, FULL_RANGE);
        return careful ? compare(tile, format, NULL, restored, MAY_BE_BEYOND | CAREFUL)
                       : compare(tile, format, NULL, NULL, 0);
    }
    _Alignas(CACHE_LINE) float scales[TILE_VALUES / 2];
    if (format->block)
        find_block_scales(scales, tile, format, amax);
    else
        store(scales, usable_scales(every_lane(amax / element->largest)));
    if (careful)
        return compare(tile, format, scales, restored, SCALED | MAY_BE_BEYOND | CAREFUL);
    return format->block ? compare(tile, format, scales, NULL, SCALED | MAY_BE_BEYOND)
                         : compare(tile, format, scales, NULL, SCALED);
}

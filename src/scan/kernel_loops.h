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

#include "scan/kernel.h"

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
    CACHE_LINE = 64,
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

/* Magnitudes order as their bits do, with infinity and NaN on top. */
INLINE float largest_lane(Bits magnitudes) {
    int32_t bits = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        bits = MAX(bits, magnitudes[lane]);
    float largest;
    memcpy(&largest, &bits, sizeof largest);
    return largest;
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
    return largest_lane(most);
}

TARGET static float widen(float *magnitudes, const uint8_t *data, size_t count, Stored stored) {
    /* With a constant for the type, each call is a loop of its own. */
    if (stored == STORED_F32)
        return widen_from(magnitudes, data, count, STORED_F32);
    if (stored == STORED_F16)
        return widen_from(magnitudes, data, count, STORED_F16);
    return widen_from(magnitudes, data, count, STORED_BF16);
}

typedef struct {
    Floats largest, least_normal;
    Floats subnormal_shift; /* a power of two whose last place is the type's least step */
    int dropped_bits;
} Rounding;

INLINE Rounding rounding_to(const FloatType *type) {
    int dropped = FRACTION_BITS - type->fraction_bits;
    return (Rounding){every_lane(type->largest), every_lane(type->least_normal),
                      every_lane(type->least_normal * (float)(1 << dropped)), dropped};
}

/* The one rounding routine: magnitudes to the nearest value of a type, ties to even, clamped. */
INLINE Floats round_magnitudes(Floats magnitudes, const Rounding *to) {
    Floats clamped = lesser(magnitudes, to->largest);
    int32_t last_place = 1 << to->dropped_bits;
    Bits odd = ((Bits)clamped >> to->dropped_bits) & 1;
    Bits normal = ((Bits)clamped + odd + (last_place / 2 - 1)) & -last_place;
    Floats subnormal = (clamped + to->subnormal_shift) - to->subnormal_shift;
    return choose(clamped < to->least_normal, subnormal, (Floats)normal);
}

/* A scale of zero restores every value as zero. So does the largest, which can be divided by. */
INLINE Floats usable_scales(Floats scales) {
    return choose(scales > 0, scales, every_lane(FLT_MAX));
}

/* Halves the values again and again until one is left for each block. Returns how many. */
INLINE size_t find_block_maxima(float *maxima, const Tile *tile, size_t block) {
    const float *from = tile->magnitudes;
    size_t count = tile->count;
    for (; block > 1; block /= 2, count /= 2, from = maxima) {
        size_t at = 0;
        for (; at + LANES < count; at += (size_t)2 * LANES)
            store(maxima + at / 2, pair_maxima(load(from + at), load(from + at + LANES)));
        if (at < count)
            store(maxima + at / 2, pair_maxima(load(from + at), every_lane(0)));
    }
    return count;
}

INLINE void find_block_scales(float *scales, const Tile *tile, const Format *format, float amax) {
    size_t count = find_block_maxima(scales, tile, format->block);
    float largest = format->element->largest;
    if (format->scaling == SCALING_POWER_OF_TWO) {
        Floats top_power = (Floats)((Bits)every_lane(largest) & EXPONENT_MASK);
        for (size_t at = 0; at < count; at += LANES) {
            Floats maxima = load(scales + at);
            Floats powers = (Floats)((Bits)maxima & EXPONENT_MASK) / top_power;
            Floats e8m0 = greater(powers, every_lane(0x1p-127F));
            store(scales + at, choose(maxima > 0, e8m0, every_lane(1)));
        }
        return;
    }
    Rounding e4m3 = rounding_to(&float_e4m3);
    Floats global = usable_scales(every_lane(amax / (float_e4m3.largest * largest)));
    for (size_t at = 0; at < count; at += LANES) {
        Floats local = round_magnitudes(load(scales + at) / largest / global, &e4m3);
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
    Bits out_of_range;
} LaneErrors;

INLINE TileErrors join_lanes(const LaneErrors *lanes, double unit) {
    TileErrors errors = {sum_lanes(lanes->squares) / (unit * unit),
                         sum_lanes(lanes->error_squares) / (unit * unit),
                         largest_lane((Bits)lanes->max_error), 0};
    for (size_t lane = 0; lane < LANES; lane++)
        errors.out_of_range += (uint32_t)lanes->out_of_range[lane];
    return errors;
}

/* Value i has scales[i >> scale_shift], if `scaled`. */
INLINE TileErrors compare(const Tile *tile, const Format *format, bool scaled, const float *scales,
                          int scale_shift, float *restored) {
    Rounding rounding = rounding_to(format->element);
    /* A rounded scale can put amax itself a hair over the largest, which is no overflow. */
    bool exact_scale = !scaled || format->scaling == SCALING_POWER_OF_TWO;
    Floats limit = rounding.largest * (exact_scale ? 1 : 1 + 4 * FLT_EPSILON);
    float unit = squaring_unit(tile->amax);
    const uint8_t *ahead = tile->ahead;
    LaneErrors lanes = {0};
    for (size_t at = 0, count = tile->count; at < count; at += STRIDE, ahead += tile->ahead_step) {
        __builtin_prefetch(ahead);
        Floats scale = every_lane(scaled ? scales[at >> scale_shift] : 1);
#pragma GCC unroll 4
        for (size_t part = 0; part < VECTORS_IN_STRIDE; part++) {
            Floats values = load(tile->magnitudes + at + part * LANES);
            Floats fitted = scaled ? values / scale : values;
            Bits beyond = fitted > limit;
            Floats back = round_magnitudes(fitted, &rounding);
            if (scaled)
                back = lesser(back * scale, every_lane(FLT_MAX));
            if (restored)
                store(restored + at + part * LANES, back);
            Floats error = magnitude_of(values - back);
            lanes.max_error =
                greater(lanes.max_error, scaled ? error : (Floats)((Bits)error & ~beyond));
            lanes.out_of_range -= beyond;
            lanes.squares[part] += (values * unit) * (values * unit);
            lanes.error_squares[part] += (error * unit) * (error * unit);
        }
    }
    return join_lanes(&lanes, unit);
}

TARGET static TileErrors round_trip(const Tile *tile, const Format *format, float amax,
                                    float *restored) {
    if (format->scaling == SCALING_NONE)
        return compare(tile, format, false, NULL, 0, restored);
    _Alignas(CACHE_LINE) float scales[TILE_VALUES / 2];
    if (format->block)
        find_block_scales(scales, tile, format, amax);
    else
        store(scales, usable_scales(every_lane(amax / format->element->largest)));
    int scale_shift = __builtin_ctzl(format->block ? format->block : TILE_VALUES);
    return compare(tile, format, true, scales, scale_shift, restored);
}

/* The number formats that a tensor can be taken to. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* All that rounding needs to know of a type. An integer type is one whose values are all
 * subnormal, with a step of 1. */
typedef struct {
    int bits;
    int fraction_bits;
    float least_normal;
    float largest;
    float least; /* above zero */
} FloatType;

extern const FloatType float_e4m3;

typedef enum {
    SCALING_NONE,
    SCALING_TENSOR,
    SCALING_CHANNEL,
    SCALING_GROUP,        /* per block, in float32 */
    SCALING_POWER_OF_TWO, /* per block, as in OCP MX */
    SCALING_TWO_LEVEL,    /* per block in e4m3, times one scale for the tensor, as in NVFP4 */
} Scaling;

typedef struct {
    const char *name;
    const FloatType *element;
    Scaling scaling;
    size_t block;         /* values of the last axis that share a scale, or 0 */
    bool scale_rounds_up; /* SCALING_POWER_OF_TWO: as in ModelOpt, so that nothing is clamped */
} Format;

/* Ends with a NULL name. A copy may have SCALING_CHANNEL or SCALING_GROUP for SCALING_TENSOR. */
extern const Format scan_formats[];

static inline bool format_is_integer(const Format *format) {
    return format->element->largest < format->element->least_normal;
}

/* The record's word for it, or NULL for SCALING_NONE. */
const char *scaling_name(Scaling scaling);

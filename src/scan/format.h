/* The number formats that a tensor can be taken to. */
#pragma once

#include <stddef.h>

/* All that rounding needs to know of a floating-point type. */
typedef struct {
    int bits;
    int fraction_bits;
    float least_normal;
    float largest;
} FloatType;

extern const FloatType float_e4m3;

typedef enum {
    SCALING_NONE,
    SCALING_TENSOR,
    SCALING_CHANNEL,
    SCALING_POWER_OF_TWO, /* per block, as in OCP MX */
    SCALING_TWO_LEVEL,    /* per block in e4m3, times one scale for the tensor, as in NVFP4 */
} Scaling;

typedef struct {
    const char *name;
    const FloatType *element;
    Scaling scaling;
    size_t block; /* values of the last axis that share a scale, or 0 */
} Format;

/* Ends with a NULL name. SCALING_TENSOR may be changed to SCALING_CHANNEL in a copy. */
extern const Format scan_formats[];

/* The record's word for it, or NULL for SCALING_NONE. */
const char *scaling_name(Scaling scaling);

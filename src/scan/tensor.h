/* One tensor of a checkpoint, and what a scan found out about it. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef enum { STORED_OTHER, STORED_F64, STORED_F32, STORED_F16, STORED_BF16 } Stored;

typedef struct {
    const char *name; /* as safetensors spells it */
    unsigned bits;    /* 0 for a type that is newer than this program */
    Stored stored;
} DataType;

typedef enum { KEEP_NONE, KEEP_OUT_OF_RANGE, KEEP_ROUND_TRIP, KEEP_OUTLIER } Keep;

typedef struct {
    const char *name;
    const char *path; /* of its file */
    const DataType *type;
    const uint64_t *shape;
    const uint8_t *data; /* at any alignment */
    uint64_t count;      /* of values */
    uint32_t rank;

    Keep keep;
    double amax, max_error, relative_error;
    double kind_amax; /* the median among its kind; for scaled formats only */
    uint64_t out_of_range, non_finite;
    uint64_t underflow; /* not zero, and below the least value of an unscaled format */
} Tensor;

typedef struct {
    Tensor **items;
    size_t count;
} Tensors;

static inline bool tensor_is_scanned(const Tensor *tensor) {
    return tensor->type->stored != STORED_OTHER;
}

/* Where a value of a scanned tensor is. */
static inline const uint8_t *tensor_value(const Tensor *tensor, uint64_t index) {
    return tensor->data + index * (tensor->type->bits / 8);
}

/* Which tensors to leave in higher precision. */
#pragma once

#include "scan/format.h"
#include "scan/tensor.h"

typedef struct {
    double max_error; /* absolute, for fp16 and bf16 */
    double outlier;   /* times the median amax of a kind, for scaled formats */
} KeepBounds;

extern const KeepBounds default_keep_bounds;

/* Sets `keep` of measured tensors. */
void keep_decide(Tensors tensors, const Format *format, KeepBounds bounds);

/* NULL for KEEP_NONE. */
const char *keep_name(Keep keep);

/* A run of one tensor's values, which one thread takes through a kernel tile by tile. */
#pragma once

#include "scan/kernel.h"

typedef struct {
    long double squares, error_squares; /* an F64 value's square can overflow a double */
    double amax, max_error;
    uint64_t out_of_range, underflow, non_finite;
} Totals;

void totals_add(Totals *totals, const Totals *more);

/* Whole rows, or a part of one row that starts where a block does. */
typedef struct {
    Tensor *tensor;
    uint64_t first, count;
    uint64_t row; /* see piece_row_length */
    float amax;   /* what its scale comes from, where that reaches beyond the piece */
    bool has_amax;
    Totals totals;
} Piece;

/* The length of the runs that no channel or block crosses; all of the tensor where any cut at a
 * multiple of the block will do. The tensor is not empty. */
uint64_t piece_row_length(const Tensor *tensor, const Format *format);

/* The largest finite magnitude in the piece. */
float piece_find_amax(const Piece *piece, const Kernel *kernel);

/* Fills the piece's totals. */
void piece_measure(Piece *piece, const Format *format, const Kernel *kernel);

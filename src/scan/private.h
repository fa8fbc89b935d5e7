/* What the files of scan/ share. */
#pragma once

#include "document/node.h"
#include "scan/scan.h"

enum { LIMIT_MEMBER_BYTES = 64 * 1024, LIMIT_HEADER_BYTES = 100 * 1000 * 1000 };

/* Bytes of a mapped file. No NUL follows them. */
typedef struct {
    const char *start, *end;
} MappedBytes;

typedef struct {
    const char *key;
    MappedBytes value;
    Arena *scratch; /* holds the key, and is freed after the visit */
    const Source *file;
    Findings *findings;
} Member;

/* Visits each member until `visit` returns false. `what` names the object in a finding, such as
 * "the header". False after a finding. */
bool members_visit(MappedBytes object, const char *what, const Source *file, Findings *findings,
                   bool (*visit)(const Member *member, void *context), void *context);

/* The member's value, in its scratch arena. NULL after a finding that names the key. */
const Node *member_parse(const Member *member);

/* Parses a value that is of no use, to see that it is JSON. A long one is taken on trust. */
bool member_skip(const Member *member);

/* Appends the file's tensors in the header's order. They live in the findings' arena and point into
 * `bytes`, with all their data inside it. False after a finding. */
bool safetensors_read(MappedBytes bytes, const Source *file, GPtrArray *tensors,
                      Findings *findings);

typedef struct {
    long double squares, error_squares; /* an F64 value's square can overflow a double */
    double amax, max_error;
    uint64_t out_of_range, underflow, non_finite;
} Totals;

void totals_add(Totals *totals, const Totals *more);

/* The values that one thread takes through a kernel, tile by tile: whole rows of a tensor, or a
 * part of one row that starts where a block does. */
typedef struct {
    Tensor *tensor;
    uint64_t first, count;
    uint64_t row; /* see piece_row_length */
    float amax;   /* what its scale comes from, where that reaches beyond the piece */
    bool has_amax;
    Totals totals;
} TensorPiece;

/* The length of the runs that no channel or block crosses; all of the tensor where any cut at a
 * multiple of the block will do. The tensor is not empty. */
uint64_t piece_row_length(const Tensor *tensor, const Format *format);

/* The largest finite magnitude in the piece. */
float piece_find_amax(const TensorPiece *piece, const Kernel *kernel);

/* Fills the piece's totals. */
void piece_measure(TensorPiece *piece, const Format *format, const Kernel *kernel);

/* The safetensors format: 8 bytes of length, a JSON header, then the data. */
#pragma once

#include "scan/members.h"
#include "scan/tensor.h"

enum { LIMIT_HEADER_BYTES = 100 * 1000 * 1000 };

/* Appends the file's tensors in the header's order. They live in the findings' arena and point into
 * `bytes`, with all their data inside it. False after a finding. */
bool safetensors_read(Slice bytes, const Source *file, GPtrArray *tensors, Findings *findings);

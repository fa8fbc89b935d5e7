/* The tensors of some safetensors files, named one by one or by their index. */
#pragma once

#include "base/finding.h"
#include "scan/tensor.h"

/* A path that ends in .json is an index. A file that is named twice is read once. The tensors are
 * in the order of the files and of their headers; they, and the files' mappings, live in the
 * findings' arena. Reports the first fault of each file, and then returns false. */
bool checkpoint_open(Tensors *tensors, char *const *paths, size_t count, Findings *findings);

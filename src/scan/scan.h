/* Measures tensors, on several threads. */
#pragma once

#include "scan/kernel.h"

typedef struct {
    Format format;
    const Kernel *kernel;
    size_t jobs;    /* 1 or more; the figures do not depend on it */
    bool is_mapped; /* the data is a file's, so pages that are done with can be given back */
    /* Called often, on the caller's thread, with bytes of data. May be NULL. */
    void (*progress)(uint64_t done, uint64_t total, void *context);
    void *context;
} ScanOptions;

/* Fills the figures of each tensor that is of a floating-point type. */
void scan_measure(Tensors tensors, const ScanOptions *options);

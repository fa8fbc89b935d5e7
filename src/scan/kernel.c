#include "scan/kernel.h"

/* safetensors is little-endian, and values are read as they lie. */
G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

const Kernel *const scan_kernels[] = {
#ifdef __x86_64__
    &kernel_avx512, &kernel_avx2,
#endif
    &kernel_portable, NULL};

const Kernel *kernel_fastest(void) {
    for (const Kernel *const *kernel = scan_kernels; *kernel; kernel++)
        if ((*kernel)->is_supported())
            return *kernel;
    return &kernel_portable;
}

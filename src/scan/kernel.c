/* The kernel that runs on any processor, in the compiler's own vectors; and the choice of kernel.
 */
#include "scan/scan.h"

#include <string.h>

#define TARGET

typedef float Floats __attribute__((vector_size(16)));
typedef int32_t Bits __attribute__((vector_size(16)));
typedef uint16_t Halves __attribute__((vector_size(8)));

static inline Bits greater_bits(Bits a, Bits b) {
    Bits a_wins = a > b;
    return (a & a_wins) | (b & ~a_wins);
}

static inline Floats greater(Floats a, Floats b) {
    for (int lane = 0; lane < 4; lane++)
        a[lane] = MAX(a[lane], b[lane]);
    return a;
}

static inline Floats lesser(Floats a, Floats b) {
    for (int lane = 0; lane < 4; lane++)
        a[lane] = MIN(a[lane], b[lane]);
    return a;
}

static inline Floats pair_maxima(Floats a, Floats b) {
    return greater((Floats){a[0], a[2], b[0], b[2]}, (Floats){a[1], a[3], b[1], b[3]});
}

static inline Bits load_unsigned_halves(const uint8_t *from) {
    Halves halves;
    memcpy(&halves, from, sizeof halves);
    return __builtin_convertvector(halves, Bits) & 0x7FFF;
}

static inline Floats load_bf16(const uint8_t *from) {
    return (Floats)(load_unsigned_halves(from) << 16);
}

static inline Floats load_f16(const uint8_t *from) {
    Bits halves = load_unsigned_halves(from);
    /* The product moves the exponent from one bias to the other, for subnormals too. */
    Floats finite = (Floats)(halves << 13) * 0x1p112F;
    return (Floats)((Bits)finite | ((halves >= 0x7C00) & 0x7F800000));
}

#include "scan/kernel_loops.h"

static bool is_supported(void) {
    return true;
}

const Kernel kernel_portable = {"portable", is_supported, widen, largest_bits, round_trip};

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

/* The kernel for AVX-512. */
#include "scan/scan.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx512f,avx512dq")))

typedef float Floats __attribute__((vector_size(64)));
typedef int32_t Bits __attribute__((vector_size(64)));

#define lesser _mm512_min_ps
#define greater _mm512_max_ps

TARGET static inline Bits greater_bits(Bits a, Bits b) {
    return (Bits)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

TARGET static inline Floats pair_maxima(Floats a, Floats b) {
    Bits even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    return greater(_mm512_permutex2var_ps(a, (__m512i)even, b),
                   _mm512_permutex2var_ps(a, (__m512i)(even + 1), b));
}

TARGET static inline Floats load_f16(const void *from) {
    return _mm512_cvtph_ps(_mm256_loadu_si256(from));
}

TARGET static inline Floats load_bf16(const void *from) {
    return (Floats)_mm512_slli_epi32(_mm512_cvtepu16_epi32(_mm256_loadu_si256(from)), 16);
}

#include "scan/kernel_loops.h"

static bool is_supported(void) {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
}

const Kernel kernel_avx512 = {"avx512", is_supported, widen, largest_bits, round_trip};
#endif

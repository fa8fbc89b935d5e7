/* The kernel for AVX2. */
#include "scan/scan.h"

#ifdef __x86_64__
#include <immintrin.h>

/* Every processor with AVX2 has F16C. */
#define TARGET __attribute__((target("avx2,f16c")))

typedef float Floats __attribute__((vector_size(32)));
typedef int32_t Bits __attribute__((vector_size(32)));

#define lesser _mm256_min_ps
#define greater _mm256_max_ps

TARGET static inline Bits greater_bits(Bits a, Bits b) {
    return (Bits)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

TARGET static inline Floats pair_maxima(Floats a, Floats b) {
    Floats by_halves = greater(_mm256_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0)),
                               _mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 1, 3, 1)));
    return (Floats)_mm256_permute4x64_pd((__m256d)by_halves, _MM_SHUFFLE(3, 1, 2, 0));
}

TARGET static inline Floats load_f16(const void *from) {
    return _mm256_cvtph_ps(_mm_loadu_si128(from));
}

TARGET static inline Floats load_bf16(const void *from) {
    return (Floats)_mm256_slli_epi32(_mm256_cvtepu16_epi32(_mm_loadu_si128(from)), 16);
}

#include "scan/kernel_loops.h"

static bool is_supported(void) {
    return __builtin_cpu_supports("avx2");
}

const Kernel kernel_avx2 = {"avx2", is_supported, widen, largest_bits, round_trip};
#endif

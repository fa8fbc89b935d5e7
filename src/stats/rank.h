/* How far in from each end a 95% interval lies. Ranks start at 1. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Among `count` samples: the largest k with P(Binomial(count, 1/2) < k) <= 0.025, at least 1. */
size_t rank_for_median(size_t count);

/* Among n * m ratios: the largest k with P(U < k) <= 0.025 for Mann and Whitney's U, at least 1. */
uint64_t rank_for_ratio(size_t n, size_t m);

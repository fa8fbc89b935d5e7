/* How far in from each end an interval lies. Ranks start at 1. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Among `count` samples: the largest k with P(Binomial(count, 1/2) < k) <= tail, at least 1. */
size_t rank_for_median(size_t count, double tail);

/* Among n * m ratios: the largest k with P(U < k) <= tail for Mann and Whitney's U, at least 1;
 * and no more than is safe when one side is much noisier than the other. */
uint64_t rank_for_ratio(size_t n, size_t m, double tail);

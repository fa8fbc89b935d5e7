/* How two variants' scores on examples differ, with a 95% interval. */
#pragma once

#include "stats/stats.h"

#include <stdbool.h>

/* All are sums, so that several sets of examples can be pooled. Right scores 1, and wrong 0. */
typedef struct {
    bool binary; /* every answer is right or wrong */
    bool paired; /* both sides answered the same examples */
    double count, other_count, score, other_score;
    double down, up;       /* paired examples on which the score is below, or above, the other's */
    double squares, cubes; /* of the paired differences */
} Difference;

void difference_add_pair(Difference *difference, double score, double other_score);
Difference difference_pool(Difference a, Difference b);

/* Of the mean score less the other's: Tango's for paired answers, Newcombe's for counts, and else
 * paired t. The ends are NAN where none applies. */
Estimate difference_estimate(Difference difference);

/* About how many such examples would put the whole interval on one side of `bound`; 0 if no
 * number would. */
double difference_examples_needed(Difference difference, double bound);

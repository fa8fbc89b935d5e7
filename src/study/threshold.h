/* Reading one threshold, from a rule or from the policy. */
#pragma once

#include "study/figure.h"

const char *threshold_key_name(ThresholdKey key);

/* Sets all but the origin. With NULL for `metric` only the form is checked. The amount
 * of `from` is 1 for baseline, and that of `proof` 1 for interval. */
bool threshold_parse(Arena *arena, Threshold *threshold, ThresholdKey key, const char *text,
                     const Metric *metric, FigureFault *fault);

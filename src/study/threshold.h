/* Reading min, tolerance, limit and builds, from a rule or from the policy. */
#pragma once

#include "study/figure.h"

const char *threshold_key_name(ThresholdKey key);

/* Sets all but the origin. With NULL for `metric` only the form is checked. */
bool threshold_parse(Arena *arena, Threshold *threshold, ThresholdKey key, const char *text,
                     const Metric *metric, FigureFault *fault);

/* The plot: each value against its bound, as an SVG. */
#pragma once

#include "gate/judgement.h"

void report_plot(GString *out, const Judgement *judgement);

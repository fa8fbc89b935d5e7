/* A study as one SVG: every rule's values against their bounds, by candidate and cell. */
#pragma once

#include "report/plot/style.h"

void report_plot(GString *out, const Judgement *judgement, const PlotStyle *style);

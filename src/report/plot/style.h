/* The plot's words, apart from its drawing: release 1.0 had other words for the same picture. */
#pragma once

#include "report/wording/wording.h"

typedef struct {
    /* In the legend. */
    const char *bound_key, *origin_key, *left_out_key;
    /* For a value that lacks what it is compared with: beside its mark, and in place of it. */
    const char *no_bound, *no_partner;
    CellFigures (*figures)(Arena *arena, const RuleResult *rule, const CellResult *cell);
    /* Under a panel's heading. */
    const char *(*requirement)(Arena *arena, const Study *study, const Demand *demand);
    /* What an inconclusive candidate lacks, when no failure or gap says it. May be NULL. */
    const char *(*remedy)(Arena *arena, const Study *study, const CandidateResult *candidate);
    /* The labels, each shortened to `width` pixels. */
    Words (*fit)(Words labels, double size, double width);
} PlotStyle;

extern const PlotStyle plot_style;

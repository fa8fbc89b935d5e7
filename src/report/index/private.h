/* What one row of the index says, before it is printed. All text is plain. */
#pragma once

#include "report/view/view.h"

typedef struct {
    const View *view;
    const CandidateView *candidate;
    bool is_study;          /* the candidate stands for the whole study */
    size_t sharing_outcome; /* then: how many candidates have the study's outcome */
    /* Its first rule on gains that failed, else its first. Over that rule's gated cells: what was
     * measured, and the intervals. A figure that is not known is NAN. */
    const RuleResult *speed;
    double gain_low, gain_high, interval_low, interval_high;
    LIST_OF(const RuleResult *) deciding; /* failed for no-ship, unknown for inconclusive */
    const char *decided_by;
    RemarkViews exceptions;
    Words exception_codes, tolerances, devices, software; /* each once */
} IndexRow;

IndexRow index_row_of_candidate(const View *view, const CandidateView *candidate);

/* Of the candidates with the study's outcome, it shows the nearest to ship. */
IndexRow index_row_of_study(const View *view);

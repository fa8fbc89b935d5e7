/* A study in one line, for the index. All text is plain. */
#pragma once

#include "gate/judgement.h"

typedef struct {
    /* The candidate that stands for the study: of those with its outcome, the nearest to ship. */
    const CandidateResult *candidate;
    size_t sharing_outcome; /* how many candidates have the study's outcome */
    /* Its first speedup rule that failed, else its first; and the gains in the gated cells. */
    const RuleResult *speedup;
    double lowest_gain, highest_gain;
    LIST_OF(const RuleResult *) deciding; /* failed for no-ship, unknown for inconclusive */
    const char *gain;                     /* "1.08x to 1.09x", or NULL */
    const char *decided_by;
    Words tolerances, exceptions; /* each once: "1%", and "waived" */
} IndexSummary;

IndexSummary index_summarise(Arena *arena, const Judgement *judgement);

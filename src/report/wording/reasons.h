/* Phrases that the kinds of rule share. All are plain text. */
#pragma once

#include "gate/judgement.h"

/* What the unknown cells of a rule lack: "is not measured on B300". NULL when none lacks anything.
 */
const char *reason_missing(Arena *arena, const RuleResult *rule);

/* The same, or else that the figure is too close to its bound to call. */
const char *reason_unsettled(Arena *arena, const Study *study, const RuleResult *rule);

/* Before a bound: "at least " or "at most ". */
const char *reason_at_least(const Rule *rule);

/* Before a threshold: "the default ", "the policy's " or "". */
const char *reason_origin(Origin origin);

/* How the floor became the bound: "less the default 1%". */
const char *reason_tolerance(Arena *arena, const Metric *metric, const Threshold *tolerance);

/* "B200, B300 and 4 more". */
const char *reason_list(const Words *items, size_t total, const char *last);

/* How many items such a list spells out. */
enum { REASON_MOST_LISTED = 3 };

/* "shipped", "not shipped" or "inconclusive". */
const char *section_outcome_name(Verdict outcome);

/* Phrases that the kinds of rule share. All are plain text. */
#pragma once

#include "gate/judgement.h"

/* What is said of one candidate, and of several: "gains too little speed". */
typedef struct {
    const char *singular, *plural;
    const char *opening; /* before the names, as in "builds of X disagree"; or NULL */
} Clause;

/* For an unknown rule that compares a candidate with another variant: its clause, its cell where
 * there is no figure, and what would settle it. `more` asks for more data. */
Clause reason_doubt(Arena *arena, const RuleResult *rule, const char *topic);
const char *reason_lack(Arena *arena, const RuleResult *rule);
const char *reason_remedy(Arena *arena, const RuleResult *rule, const char *more);

/* What the unknown cells of a rule lack: "is not measured on B300". NULL when none lacks anything.
 */
const char *reason_missing(Arena *arena, const RuleResult *rule);

/* The same, or else that the figure is too close to its bound to call. */
const char *reason_unsettled(Arena *arena, const Study *study, const RuleResult *rule);

/* The label, or for NULL, "what it is compared with". */
const char *reason_partner(const Variant *against);

/* Before a bound: "at least " or "at most ". */
const char *reason_at_least(const Rule *rule);

/* Before a threshold: "the default ", "the policy's " or "". */
const char *reason_origin(Origin origin);

/* Without its sign: "1%", "2x" or "0.5 points". */
const char *reason_tolerance_size(Arena *arena, const Metric *metric, const Threshold *tolerance);

/* How the floor became the bound: "less the default 1%". */
const char *reason_tolerance(Arena *arena, const Metric *metric, const Threshold *tolerance);

/* "B200, B300 and 4 more". */
const char *reason_list(const Words *items, size_t total, const char *last);

/* The opening and the labels, or "" for an empty selection. */
const char *reason_labels(Arena *arena, const char *opening, Selection selection);

/* How many items such a list spells out. */
enum { REASON_MOST_LISTED = 3 };

/* "shipped", "not shipped" or "inconclusive". */
const char *section_outcome_name(Verdict outcome);

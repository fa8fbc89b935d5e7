/* Phrases that the kinds of rule share. All are plain text. */
#pragma once

#include "gate/judgement.h"

/* The rule's result in that cell, or NULL. */
const CellResult *reason_cell_at(const RuleResult *rule, Cell place);

/* Whether the cell bears on the rule's result: it is gated, and not excused while others count. */
bool reason_counts(const RuleResult *rule, const CellResult *cell);

/* " on B200 and B300", for the cells that count and have this reason. NULL when there is none. */
const char *reason_places(Arena *arena, const RuleResult *rule, Reason reason);

/* What the unknown cells of a rule lack: "is not measured on B300". NULL when none lacks anything.
 */
const char *reason_missing(Arena *arena, const RuleResult *rule);

/* A label within a sentence: in quotes if it could be read as part of that sentence. */
const char *reason_quoted(Arena *arena, const char *label);

/* The same, or for NULL, "what it is compared with". */
const char *reason_partner(Arena *arena, const Variant *against);

/* Before a bound: "at least " or "at most ". */
const char *reason_at_least(const Rule *rule);

/* Before a threshold: "the default ", "the policy's ", "the policy's nvfp4 " or "". */
const char *reason_origin(Arena *arena, const Threshold *threshold);

/* The threshold that says most about a rule's bound: its own before the policy's or a default. */
const Threshold *threshold_in_force(const RuleResult *rule);

/* "the authors'", "the project's" or "the default". */
const char *threshold_owner(const Threshold *threshold);

/* Without its sign: "1%", "2x" or "0.5 points". */
const char *reason_tolerance_size(Arena *arena, const Metric *metric, const Threshold *tolerance);

/* How the floor became the bound: "less the default 1%". */
const char *reason_tolerance(Arena *arena, const Metric *metric, const Thresholds *thresholds);

/* "B200, B300 and 4 more". */
const char *reason_list(const Words *items, size_t total, const char *last);

/* The same when `names` holds them all: "a, b and c". */
const char *reason_all(const Words *names);

/* The opening and the labels, or "" for an empty selection. */
const char *reason_labels(Arena *arena, const char *opening, Selection selection);

/* How many items such a list spells out. */
enum { REASON_MOST_LISTED = 3 };

/* "shipped", "not shipped" or "inconclusive". */
const char *section_outcome_name(Verdict outcome);

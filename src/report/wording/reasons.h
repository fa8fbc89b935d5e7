/* Phrases that the wordings share. All are plain text. */
#pragma once

#include "gate/judgement.h"

/* How many items a list spells out. */
enum { REASON_MOST_LISTED = 3 };

/* "B200, B300 and 4 more". `last` joins the last item, and may be NULL. */
const char *reason_list(const Words *items, size_t total, const char *last);

/* The same when `names` holds them all: "a, b and c". */
const char *reason_all(const Words *names);

/* The same for at most `most` of them. */
const char *reason_some(const Words *names, size_t most);

/* The opening and the labels, or "" for an empty selection. */
const char *reason_labels(Arena *arena, const char *opening, Selection selection);

/* A label within a sentence: in quotes if it could be read as part of that sentence. */
const char *reason_quoted(Arena *arena, const char *label);

/* The cell, without its hardware if the workload alone tells it from the rule's others. */
Cell reason_place(const RuleResult *rule, const CellResult *cell);

/* " on B200", or "" if the rule has no other cell. */
const char *reason_where(Arena *arena, const RuleResult *rule, const CellResult *cell);

/* The rule's result in that cell, or NULL. */
const CellResult *reason_cell_at(const RuleResult *rule, Cell place);

/* Whether the cell bears on the rule's result: it is gated, and not excused while others count. */
bool reason_counts(const RuleResult *rule, const CellResult *cell);

/* After a threshold: " by default", " by policy", " by policy for nvfp4" or "". */
const char *reason_origin(Arena *arena, const Threshold *threshold);

/* Without its sign: "1%", "2x" or "0.5 points". */
const char *reason_tolerance_size(Arena *arena, const Metric *metric, const Threshold *tolerance);

/* Why a run of the variant failed in that cell, or NULL. What is tied to none is everywhere. */
const char *reason_crash(const Variant *variant, Cell place);

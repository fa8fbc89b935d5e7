/* Why a rule came out as it did, in a line of plain text. */
#pragma once

#include "gate/judgement.h"

/* The value, the bound and where it comes from, the cell that decided, and what would change the
 * answer: "lDDT 0.785 on B300, needs 0.988 (floor 0.998, less the default 1%)". */
const char *reason_of_rule(Arena *arena, const Study *study, const RuleResult *rule);

/* What the unknown cells of a rule lack: "not measured on B300". NULL when none lacks anything. */
const char *reason_missing(Arena *arena, const RuleResult *rule);

/* What an unknown rule still needs: "lDDT is not measured on B300". */
const char *reason_open_question(Arena *arena, const Study *study, const RuleResult *rule);

/* Before a threshold: "the default ", "the policy's " or "". */
const char *reason_origin(Origin origin);

/* How the floor became the bound: "less the default 1%". */
const char *reason_tolerance(Arena *arena, const Rule *rule);

/* "B200, B300 and 4 more". */
const char *reason_list(const Words *items, size_t total, const char *last);

/* How many items such a list spells out. */
enum { REASON_MOST_LISTED = 3 };

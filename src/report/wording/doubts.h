/* Why a rule is unknown, and what would settle it. All results are plain text. */
#pragma once

#include "report/wording/reasons.h"

/* What is said of one candidate, and of several: "gains too little speed". */
typedef struct {
    const char *singular, *plural;
    const char *opening; /* before the names, as in "two builds of X disagree"; or NULL */
    const char *topic;   /* after either, for an unknown rule: "speed"; or NULL */
} Clause;

/* Whether the cell is unknown although its values are there, and not for being close. */
bool doubt_is_special(const CellResult *cell);

typedef struct {
    const char *cause; /* "only a bound is known on B200" */
    const char *cure;  /* "give the figure itself" */
} Doubt;

/* For such a cell. */
Doubt doubt_explained(Arena *arena, const Study *study, const RuleResult *rule,
                      const CellResult *cell);

/* For a cell that is too close to call: "take about 40 samples in a fresh run". */
const char *doubt_more_data(Arena *arena, const Study *study, const RuleResult *rule,
                            const CellResult *cell);

/* Something to do, said once for all the metrics that need it: "measure ", them, " on B300". */
typedef struct {
    const char *before, *after;
    Words metrics;
} Step;

typedef LIST_OF(Step) Steps;

/* `metric` may be NULL. */
void doubt_add_step(Arena *arena, Steps *steps, const char *before, const Metric *metric,
                    const char *after);

/* A sentence for each, the first without its capital and the last without its full stop. */
const char *doubt_steps_text(Arena *arena, Steps steps);

/* For an unknown rule: its clause, its cell in a table where it has no figure, and what would
 * settle it. */
Clause doubt_clause(Arena *arena, const RuleResult *rule, const char *subject);
const char *doubt_lack(Arena *arena, const RuleResult *rule);
void doubt_remedy(Arena *arena, Steps *steps, const Study *study, const RuleResult *rule);

/* What the parts of the gate share. Private to gate/. */
#pragma once

#include "gate/judgement.h"

/* A cell with nothing known about it. */
CellResult cell_unknown(Cell cell);

/* Whether `value` is at `bound` or on its good side. Rounding is allowed for: ROUNDING_SLACK of the
 * largest of value, bound and floor (NAN for none). */
bool meets_bound(double value, double bound, Better better, double floor);

/* Pass if all of low to high meets the bound, fail if none of it does. */
Result judge_interval(double low, double high, double bound, Better better, double floor);
Reason reason_for(Result result);

bool is_worse(double value, double than, Better better);

bool rule_covers(const Rule *rule, Cell cell);

/* One rule, for one candidate, in one cell. */
struct Trial {
    const Study *study;
    const CandidateResult *candidate;
    const RuleResult *rule;
    const Group *group; /* NULL for gated hardware that was left out */
};

/* Sets floor, best_floor and `other`. */
void quality_find_floor(CellResult *cell, const Study *study, const Group *group,
                        const Variant *against);

/* How much worse than `floor` the tolerance lets a value be. */
double quality_allowance(const Threshold *tolerance, const Metric *metric, double floor);

/* The stricter of the rule's limit and its tolerance from `floor`; NAN with neither. */
double quality_bound(const RuleResult *rule, double floor);

/* Fills in the cells, the result and the deciding cell of each of the candidate's rules. */
void judge_rules(Arena *arena, const Study *study, CandidateResult *candidate);

/* Each adds to the candidates' `failures` and `gaps`. `by_variant` is indexed as the variants. */
void find_failures(Arena *arena, const Study *study, CandidateResult **by_variant);
void find_gaps(Arena *arena, const Study *study, CandidateResult *candidate);

/* Lists the exceptions, and reports them and the departures that lack a reason. */
void find_exceptions(Judgement *judgement, Findings *findings);

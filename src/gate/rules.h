/* What the parts of the gate share. Private to gate/. */
#pragma once

#include "gate/judgement.h"
#include "stats/stats.h"

/* What the accepted builds reach in one cell. Each figure is NAN without one. */
typedef struct {
    const Measurement *row; /* that has the worst value */
    double worst, best;
    double worst_mean;
    double origin; /* what a factor measures from */
    const Measurement *set_aside;
} Floor;

/* One judging of one study. */
typedef struct {
    Arena *arena;
    const Study *study;
    Findings *findings;
    Judgement *judgement;
    CandidateResult **by_variant; /* indexed as the variants; NULL for the others */
    const Floor **floors; /* indexed as the groups: what `floor` variants reach, once known */
} Gate;

/* One rule, for one candidate, in one cell. */
struct Trial {
    const Gate *gate;
    const CandidateResult *candidate;
    const RuleResult *rule;
    const Group *group; /* NULL for gated hardware that was left out */
    double tail;        /* the chance of a false pass that this cell may have */
};

/* bound.c */

typedef struct {
    Result result;
    Reason reason;
} Outcome;

Outcome outcome_of(Result result);

/* A cell with nothing known about it. */
CellResult cell_unknown(Cell cell);
bool cell_lacks_value(const CellResult *cell);

/* Makes the cell unknown for that reason, unless it fails. */
void cell_doubt(CellResult *cell, Reason reason);

bool is_worse(double value, double than, Better better);

/* Whether `value` is at `bound` or on its good side. Rounding is allowed for: ROUNDING_SLACK of
 * the largest of value, bound and floor (NAN for none). */
bool meets_bound(double value, double bound, Better better, double floor);

/* Pass if all of low to high meets the bound, fail if none of it does. */
Result judge_interval(double low, double high, double bound, Better better, double floor);

/* For a truth that is only known to be worse than `value`, or with `may_equal` no better. */
Outcome judge_one_sided(double value, bool may_equal, double bound, Better better, double floor);

Outcome judge_limit(const Measurement *own, double limit);

/* Up to two significant digits; 0 for a count that nobody could reach. */
unsigned round_count(double count);

bool rule_covers(const Rule *rule, Cell cell);

/* floor.c */

/* A range counts as its worse end. Against a limit, samples count as the worst of them. */
Estimate value_against_floor(const Measurement *measurement);
Estimate value_against_limit(const Measurement *measurement);
double value_mean(const Measurement *measurement);

/* Of these rows alone. */
Floor floor_of_rows(Series rows);

/* Of the rule's `against` and the `floor` variants. `group` may be NULL. */
Floor floor_find(const Gate *gate, const RuleResult *rule, const Group *group);

/* How much worse than `floor` the tolerance lets a value be; NAN without one. */
double floor_allowance(const Threshold *tolerance, Better better, double floor, double origin);
double floor_bound(const Threshold *tolerance, Better better, double floor, double origin);

/* The stricter of the rule's limit and its tolerance; NAN with neither. */
double floor_strictest_bound(const RuleResult *rule, double floor, double origin);

/* gain.c */

/* What a cell's gain rests on. */
typedef struct {
    bool may_be_lower, may_equal; /* some figure is only a bound */
    bool has_single_number;
    bool has_unpaired_row;
    size_t fewest_samples; /* in any list; 0 without one */
} GainBasis;

/* As gate_gain, and `doubted` is set if two runs are unlike. */
CellResult gain_in_trial(const Trial *trial, GainBasis *basis);

/* The steps of gate_judge, in order. */

/* Fills in the cells, the result and the deciding cell of each of the candidate's rules. */
void judge_rules(const Gate *gate, CandidateResult *candidate);

/* Each adds to the candidate's `gaps` or `failures`. */
void find_gaps(const Gate *gate, CandidateResult *candidate);
void find_failures(const Gate *gate, CandidateResult *candidate);

/* Lists the exceptions, and reports them and the departures that lack a reason. */
void find_exceptions(const Gate *gate);

/* The exceptions of a candidate whose verdict is ship. */
void find_partial(const Gate *gate, const CandidateResult *candidate);
void find_unseen_losses(const Gate *gate, const CandidateResult *candidate);

/* Lists and reports one exception. */
void add_exception(const Gate *gate, Exception exception);

/* The same for one that is about the candidate, from its clause. */
void add_clause(const Gate *gate, const CandidateResult *candidate, Code code, const char *format,
                ...) G_GNUC_PRINTF(4, 5);

/* Whether the candidate's row is in a cell that counts for it. */
bool row_counts(const Row *row);

/* The candidate's first rule that judges this value for what it is, and not only against other
 * builds; with `by_limit`, the first that has a limit. Or NULL. */
const RuleResult *rule_reading(const CandidateResult *candidate, const Measurement *own,
                               bool by_limit);
bool has_rule_on(const CandidateResult *candidate, const Metric *metric);

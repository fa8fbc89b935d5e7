/* What the parts of the gate share. Private to gate/. */
#pragma once

#include "gate/judgement.h"
#include "stats/stats.h"

#include <math.h>

/* What the accepted builds reach in one cell. Each figure is NAN without one. */
typedef struct {
    const Measurement *row, *best_row; /* that have the worst value, and the best */
    double worst, best;
    double worst_mean;
    double origin; /* what a factor measures from */
    const Measurement *set_aside;
} Floor;

/* One judging of one study. */
typedef struct {
    Arena *arena;
    const Study *study;
    Judgement *judgement;
    const Floor **floors;     /* indexed as the groups: what `floor` variants reach, once known */
    bool *used_waivers;       /* indexed as the waivers */
    const Judgement *revived; /* of Study.revived, or NULL */
    Selection alternatives;   /* the floors and the references; empty means none */
    RowList doubted_rows;     /* that have a doubt, or a value with one */
} Gate;

/* A smaller gain, or margin over a bound, is no more than two runs can differ by. */
#define LEAST_SURE_GAIN (1.03 - ROUNDING_SLACK)

/* One rule, for one candidate, in one cell. */
struct Trial {
    const Gate *gate;
    const CandidateResult *candidate;
    const RuleResult *rule;
    const Group *group; /* NULL for gated hardware that was left out */
    double tail;        /* the chance of a false pass that this cell may have */
};

/* bound.c */

/* A result follows from its reason. */
Result result_of(Reason reason);

/* A cell with nothing known about it. */
CellResult cell_unknown(Cell cell);
bool cell_lacks_value(const CellResult *cell);
void cell_settle(CellResult *cell, Reason reason);

/* Whether it is one workload on one hardware that bears on the result, if only through a mean. */
bool cell_counts(const CellResult *cell);

/* Makes the cell unknown for that reason, unless it fails. */
void cell_doubt(CellResult *cell, Reason reason);

/* For picking the worst of several. An unknown counts under any coverage, unless a value is
 * missing. */
int cell_gravity(const CellResult *cell);

bool is_worse(double value, double than, Better better);

/* Whether `value` is at `bound` or on its good side. Rounding is allowed for: ROUNDING_SLACK of
 * the largest of value, bound and floor (NAN for none). */
bool meets_bound(double value, double bound, Better better, double floor);

/* Within if all of low to high meets the bound, and beyond if none of it does. */
Reason judge_interval(double low, double high, double bound, Better better, double floor);

/* For a truth that is only known to be worse than `value`, or with `may_equal` no better. */
Reason judge_one_sided(double value, bool may_equal, double bound, Better better, double floor);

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
void floor_add_row(Floor *floor, const Measurement *row);

/* Of the rule's `against` and the `floor` variants. `group` may be NULL. */
Floor floor_find(const Gate *gate, const RuleResult *rule, const Group *group);

/* How much worse than `floor` the tolerance lets a value be; NAN without one. */
double floor_allowance(const Threshold *tolerance, Better better, double floor, double origin);
double floor_bound(const Threshold *tolerance, Better better, double floor, double origin);

/* Whether the metric is a distance, and the tolerance a share or a multiple of nothing. */
bool floor_leaves_no_room(const RuleResult *rule, double floor, double origin);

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

/* rules/score.c */

/* What is held against a tolerance: one row, or the mean of several workloads. */
typedef struct {
    Estimate value; /* its interval holds the noise of the floor too */
    double mean;
    Difference difference;    /* from the floor's row; its count is 0 unless both are of examples */
    double full_score;        /* what the difference is counted in */
    size_t samples, examples; /* that the interval rests on; at most one is above 0 */
    bool is_single;
} Score;

/* A loss of this many times the tolerance must not pass for noise. */
enum { UNSAFE_LOSS = 3 };

Caution gate_caution(const Gate *gate, const Metric *metric);
Estimate count_estimate(const Value *value, Caution caution);

Score score_of(const Gate *gate, const Measurement *own, const Floor *floor);

/* Sets the interval from the difference, if that has one. */
void score_take_difference(Score *score, double floor, Caution caution);

/* Fills in the cell's floor, its figures, and its result by the tolerance alone. Without a score,
 * only the first. */
void judge_score(CellResult *cell, const Trial *trial, const Score *score, const Floor *floor);

/* How much worse the value is, as a share of the other. */
double relative_loss(double value, double other, Better better);

/* Over 10% worse; counts and examples must also be worse beyond their noise. */
bool is_grossly_worse(const Gate *gate, const Floor *own, const Floor *other);
#define GROSS_LOSS (0.1 + ROUNDING_SLACK)

/* rules/limit.c */

Reason judge_limit(const Measurement *own, double limit);

/* The interval of a count that is held to this limit. It is NAN where the limit is exact. */
Estimate count_against_limit(const Gate *gate, const Measurement *own, double limit,
                             bool needs_proof);

/* Whether that interval leaves room for three times the default tolerance beyond the limit. */
bool count_may_break_limit(Estimate count, double limit);

/* A limit and a check need no floor, and hold in each workload of a mean too. */
void judge_alone(CellResult *cell, const Trial *trial, const Measurement *own);

/* rules/quality.c and rules/mean.c */

/* Every row of the candidate against this floor. */
void judge_against_floor(CellResult *cell, const Trial *trial, const Floor *floor);

void judge_mean(CellResult *mean, const CellResult *members, size_t count, const Trial *trial);

/* rule.c */

/* Fills in the candidate's rules and partners. */
void judge_rules(const Gate *gate, CandidateResult *candidate);

/* Fills in the cells, the result and the deciding cell. */
void judge_rule(const Gate *gate, const CandidateResult *candidate, RuleResult *rule);

/* What the rule would say of this group, whether or not it looks there. */
CellResult judge_apart(const Gate *gate, const CandidateResult *candidate, const RuleResult *rule,
                       const Group *group);

/* Whether the row, of any variant, is in a cell that counts for the candidate. */
bool row_counts(const CandidateResult *candidate, const Row *row);

/* Whether a rule judges the value there for what it is, and not only against other builds. */
bool rule_reads(const CandidateResult *candidate, const Metric *metric, Cell cell);
bool has_rule_on(const CandidateResult *candidate, const Metric *metric);

/* remark.c. Each fills in what follows from the fields that are given, such as the span. */

/* With its code's effect, unless it has one. A doubt's code makes a note. */
void add_remark(const Gate *gate, Remarks *remarks, Remark remark);
void remark_on(const Gate *gate, CandidateResult *candidate, Remark remark);

/* It is open, unless it has a reason, is waived, or the policy accepts its kind. */
void add_doubt(const Gate *gate, CandidateResult *candidate, Remark remark);

/* Gives the remark that result of the rule, and keeps a copy of both. */
Remark with_result(const Gate *gate, Remark remark, const RuleResult *rule, const CellResult *cell);

/* The steps of gate_judge, in order. */

void find_gaps(const Gate *gate, CandidateResult *candidate);

/* Gives `found` what is wrong with each of the candidate's rows that count, or that do not. */
typedef void FaultTaker(const Gate *gate, CandidateResult *candidate, Remark fault);
void find_faults(const Gate *gate, CandidateResult *candidate, bool that_count, FaultTaker *found);

/* The limit of the policy that holds for this value where no rule replaces it, or NULL. */
const Threshold *policy_limit(const CandidateResult *candidate, const Measurement *own,
                              const Variant *partner);

/* Whether it is a quality rule that passes on a graded figure: no check, and no "none" or "all". */
bool rule_grades(const RuleResult *rule);

RowList find_doubted_rows(Arena *arena, const Study *study);

/* doubts/, each with its notes. A candidate is examined after those that it is compared with. */
void doubt_partners(const Gate *gate, CandidateResult *candidate, bool meets_circle);
void doubt_unjudged(const Gate *gate, CandidateResult *candidate);
void doubt_leniency(const Gate *gate, CandidateResult *candidate);
void doubt_floors(const Gate *gate, CandidateResult *candidate);
void doubt_gain(const Gate *gate, CandidateResult *candidate);
void doubt_noise(const Gate *gate, CandidateResult *candidate);
void doubt_slips(const Gate *gate, CandidateResult *candidate);
void doubt_evidence(const Gate *gate, CandidateResult *candidate);
void note_reach(const Gate *gate, CandidateResult *candidate);

/* Lists the authors' choices, and what is wrong with them. */
void list_choices(const Gate *gate);

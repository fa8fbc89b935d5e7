/* What the rules conclude. It is computed once; every report is a view of it. */
#pragma once

#include "base/text.h"
#include "gate/rule_types.h"

/* From best to worst. */
typedef enum { RESULT_PASS, RESULT_UNKNOWN, RESULT_FAIL } Result;

typedef enum {
    REASON_WITHIN_BOUND,
    REASON_BEYOND_BOUND,
    REASON_STRADDLES_BOUND,
    REASON_NON_FINITE,
    REASON_NOT_MEASURED,
    REASON_NOTHING_TO_COMPARE,
    REASON_FAILED_CHECK,    /* it fails, though the floor is no better */
    REASON_SET_ASIDE,       /* `doubted` is */
    REASON_UNLIKE_RUNS,     /* `doubted` and `other`: see value_unlikeness */
    REASON_ONLY_A_BOUND,    /* the truth may be any worse than the figure */
    REASON_MEDIAN_HIDES,    /* the median passes, and the mean does not */
    REASON_SINGLE_NUMBER,   /* under `proof: interval` */
    REASON_TOO_FEW_SAMPLES, /* for the wider interval of `cells: any` */
    REASON_NO_ORIGIN,       /* under `from: baseline`, the baseline has no value here */
} Reason;

const char *result_name(Result result);
const char *reason_name(Reason reason);

/* One rule, for one candidate, in one cell. A figure that is not known is NAN. */
struct CellResult {
    Cell cell;
    Result result;
    Reason reason;
    bool gated;
    bool excused;         /* a value is missing, and the policy's coverage does not mind */
    bool is_mean;         /* `cells: mean`; `own` and `other` are those of the worst workload */
    bool in_mean;         /* it would be gated, but counts through its hardware's mean */
    bool within_noise;    /* it passes by its value, and its interval straddles the bound */
    bool single_numbers;  /* a gain: no pair had an interval */
    bool may_be_lower;    /* a gain: a bound went into it, and the truth may be lower */
    bool may_be_higher;   /* or higher */
    bool by_limit;        /* the bound is the limit */
    bool by_quality_rule; /* a spread: its allowance is the room that another rule leaves */
    /* A gain, a quality value or a spread; its interval; and what it had to meet. */
    double value, low, high, bound;
    /* The candidate's value that came nearest to deciding, or NULL. */
    const Measurement *own;
    /* A gain's partner, or the value that set the floor. Or NULL. */
    const Measurement *other;
    const Measurement *doubted; /* see Reason */
    /* About how many samples or examples would settle it, in a fresh run; 0 when not known. */
    unsigned settled_by;
    /* Of paired right and wrong answers; else 0. */
    unsigned examples, lost, gained;

    /* Of a value that is held against a floor */
    double floor;
    double best_floor; /* the best of the values whose worst is the floor */
    double allowance;  /* between floor and bound, by the tolerance; a spread has it too */
    double judged;     /* what `own` counted as: its centre, its worse end or its worst sample */
    double origin;     /* what a factor measures from: the ideal, or the baseline's best */
    /* Of a spread between builds */
    int builds;
    double against_spread;
};

typedef LIST_OF(CellResult) CellResults;

typedef struct {
    const Rule *rule;
    const Variant *candidate, *against;
    const Thresholds *thresholds;
    Result result;
    bool excused;         /* it is unknown, and the policy's coverage makes it optional */
    CellResults cells;    /* in order of cell */
    CellResults left_out; /* cells with too few builds */
    /* The gated cell that is furthest from the bound on the side of the result; for a pass, the
     * nearest. NULL when there is no gated cell. */
    const CellResult *deciding;
} RuleResult;

typedef struct {
    const Variant *variant;
    Verdict verdict, outcome;
    bool in_circle;  /* a rule compares it with a candidate whose comparisons lead back to it */
    bool not_chosen; /* it passes, and only for that is its outcome no-ship */
    LIST_OF(RuleResult) rules; /* those that apply to it, in written order */
    Words gaps, failures;      /* plain text, without a full stop */
    /* The gaps again, by their cause: kinds that have neither a rule nor a waiver, candidates that
     * it is compared with and that do not ship, and the rest. */
    LIST_OF(const RuleType *) missing_kinds;
    LIST_OF(const Variant *) unshipped;
    Words other_gaps;
} CandidateResult;

/* A departure from the usual gate. Each is a finding, and is printed in every report. */
typedef struct {
    Code code;
    Span span;
    const char *what;   /* plain text, without a full stop */
    const char *reason; /* the author's Markdown, or NULL */
    /* `what` without the candidate's label, in a reader's words. NULL for the exceptions of release
     * 1.0: overridden, waived, relaxed, narrowed and ungated. */
    const char *clause;
    /* What it is about; each may be NULL. */
    const Variant *candidate;
    const Rule *rule;
    const Departure *departure;
} Exception;

typedef struct {
    const Study *study;
    Verdict verdict, outcome;
    LIST_OF(CandidateResult) candidates; /* in declared order */
    LIST_OF(Exception) exceptions;
} Judgement;

/* Adds the exceptions, decision-mismatch and policy-override to the findings, in whose arena the
 * result lives. */
const Judgement *gate_judge(const Study *study, Findings *findings);

/* Whether the cell had a value, and something to hold it against. */
bool cell_is_judged(const CellResult *cell);

/* Which way the figures of the rule's cells are better. */
Better rule_better(const Rule *rule);

/* The gain of any variant over any other in one group of a speed metric, worked out as a
 * rule does it. Sets value, low, high, own and other; `value` is NAN when nothing compares. */
CellResult gate_gain(const Study *study, const Group *group, const Variant *variant,
                     const Variant *against);

/* The same for one row alone, over its variant's `against`. */
CellResult gate_row_gain(const Study *study, const Measurement *own);

/* The same in each of the variant's cells where it has a value of the metric. */
CellResults gate_gains(Arena *arena, const Study *study, const Metric *metric,
                       const Variant *variant, const Variant *against);

/* What the rules conclude. It is computed once; every report is a view of it. */
#pragma once

#include "study/study.h"

/* The kinds of rule. Each row needs NAME_rule in gate/rules/ and NAME_wording in report/wording/:
 * without either the program does not link. */
#define RULE_TYPES(ROW)                                                                            \
    ROW(speedup)                                                                                   \
    ROW(quality)                                                                                   \
    ROW(determinism)

/* In the order of the rows. A rule's `kind` is its place here. */
extern const RuleTypes rule_types;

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
    REASON_NO_ROOM,         /* a distance is beyond a floor that leaves the tolerance nothing */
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
    bool single_numbers;  /* a gain: each side is one number, or one process */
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
    /* It passes, but so few examples leave room for three times the allowed loss: the truth may be
     * as bad as this. Else NAN. */
    double may_be;
    bool may_break_limit; /* that is measured from the limit */
    /* Of paired right and wrong answers; else 0. */
    unsigned examples, lost, gained;

    /* Of a value that is held against a floor */
    double floor;
    double allowance; /* between floor and bound, by the tolerance; a spread has it too */
    double judged;    /* what `own` counted as: its centre, its worse end or its worst sample */
    double origin;    /* what a factor measures from: the ideal, or the baseline's best */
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

/* What a remark says. report/wording/remarks.c has a sentence for each, which shows its fields. */
typedef enum {
    /* Failures. Each may also be a hidden-failure. */
    DETAIL_CRASH,
    DETAIL_NOT_FINITE,
    DETAIL_FAILED_CHECK,
    DETAIL_BEYOND_LIMIT,
    DETAIL_FAILED_CELL,
    /* What is missing */
    DETAIL_NO_RULE,
    DETAIL_ALL_WAIVED,
    DETAIL_NO_WORKLOAD,
    DETAIL_NO_DEVICE,
    DETAIL_NOT_ON_DEVICE,
    DETAIL_BOTH_CRASHED,
    DETAIL_CRASH_SET_ASIDE,
    DETAIL_SET_ASIDE,
    DETAIL_MAYBE_BEYOND_LIMIT,
    DETAIL_UNSUITED_LIMIT,
    /* What no rule compares with the baseline */
    DETAIL_WORSE,
    DETAIL_WORSE_TASK,
    DETAIL_UNJUDGED_CHECK,
    DETAIL_UNSTEADY,
    DETAIL_INCOMPARABLE,
    /* What it is compared with */
    DETAIL_PARTNER_UNSHIPPED,
    DETAIL_PARTNER_ELSEWHERE,
    DETAIL_CIRCLE,
    DETAIL_FAILS_BASELINE,
    DETAIL_OTHER_PARTNER,
    DETAIL_WIDE_FLOOR,
    DETAIL_BROKEN_BASELINE,
    DETAIL_NO_FLOOR,
    DETAIL_NO_ORIGIN,
    /* Lenient rules */
    DETAIL_OWN_THRESHOLD,
    DETAIL_OWN_LIMIT,
    DETAIL_HIDDEN_BY_MEAN,
    DETAIL_WORST_IN_MEAN,
    DETAIL_NO_FORMAT,
    /* Speed and noise */
    DETAIL_NO_GAIN,
    DETAIL_FASTER,
    DETAIL_FASTER_SOMEWHERE,
    DETAIL_UNSYNCHRONIZED,
    DETAIL_THIN_MARGIN,
    DETAIL_FEW_SAMPLES,
    DETAIL_STALLS,
    DETAIL_FEW_EXAMPLES,
    DETAIL_NO_SAMPLE_SIZE,
    /* Slips */
    DETAIL_ODD_DIRECTION,
    DETAIL_ONLY_FRACTIONS,
    DETAIL_TOO_GOOD,
    DETAIL_ODD_SCALE,
    DETAIL_LIMIT_ON_SHARE,
    /* Evidence */
    DETAIL_OF_VALUE,
    DETAIL_OF_ROW,
    DETAIL_UNLIKE_SETUP,
    DETAIL_RETIRED_FAILS,
    DETAIL_RETIRED,
    /* How far a ship reaches */
    DETAIL_KIND_UNCHECKED,
    DETAIL_METRIC_UNCHECKED,
    DETAIL_POOLED,
    DETAIL_LONE_FLOOR,
    DETAIL_NO_DEVICE_NAMED,
    DETAIL_OWN_SCOPE,
    /* The authors' choices, and their faults */
    DETAIL_DECIDED,
    DETAIL_CHOSEN,
    DETAIL_WAIVED,
    DETAIL_DEPARTURE,
    DETAIL_ANY_CELL,
    DETAIL_NARROWED,
    DETAIL_UNGATED,
    DETAIL_EARLIER_POLICY,
    DETAIL_NEEDLESS_WAIVER,
    DETAIL_COUNT,
} Detail;

enum { REMARK_MOST_PLACES = 3 };

/* All that the gate has to say beside the results of rules. Any pointer may be NULL. */
typedef struct Remark {
    Code code;
    Effect effect; /* never EFFECT_DOUBT */
    Detail detail;
    Span span;
    const Variant *candidate;
    const Rule *rule;
    const Metric *metric;
    Cell cell;
    const char *key;    /* of a doubt, as `waive` takes it: "unjudged/kl" */
    const char *reason; /* why it is accepted, in Markdown */

    /* What says the same of several cells is one remark, with the figures of the greatest `loss`.
     */
    double loss;
    size_t count;
    LIST_OF(Cell) places; /* the first few */

    const Variant *partner;
    const Measurement *own, *other;
    double value, other_value;
    const RuleResult *judged; /* with `result`, a judging that the verdict may not rest on */
    const CellResult *result;
    const struct Remark *cause;
    const RuleType *type;
    const Threshold *threshold;
    const Departure *departure;
    const char *text, *help; /* from the record, the policy or a reader */
} Remark;

typedef LIST_OF(Remark) Remarks;

typedef struct {
    const Variant *variant;
    Verdict verdict, outcome;
    Selection partners;     /* the variants that it is compared with; never empty */
    const Variant *against; /* the first among them */
    Remarks remarks;
    bool is_examined;          /* doubts were sought: it would otherwise ship, or is decided ship */
    bool not_chosen;           /* it passes, and only for that is its outcome no-ship */
    LIST_OF(RuleResult) rules; /* those that apply to it, in written order */
} CandidateResult;

typedef struct {
    const Study *study;
    Verdict verdict, outcome;
    LIST_OF(CandidateResult) candidates; /* in declared order */
    CandidateResult **by_variant;        /* indexed as the variants; NULL for the others */
    Remarks remarks;                     /* of no one candidate */
    Remarks
        faults; /* of the record, such as decision-mismatch: findings, and no part of a report */
} Judgement;

const Judgement *gate_judge(Arena *arena, const Study *study);

/* The first of its remarks with that effect, or NULL. */
const Remark *candidate_remark(const CandidateResult *candidate, Effect effect);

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

/* The typed record and its policy: ids resolved, units converted, values indexed by metric and
 * cell.
 *
 * What no rule reads (recipe, method, prose) stays as validated nodes of the document, which keep
 * their written order and their places. An absent text or node is NULL. */
#pragma once

#include "base/finding.h"
#include "base/text.h"
#include "document/node.h"
#include "study/file_value.h"

typedef enum { VERDICT_NONE, VERDICT_SHIP, VERDICT_NO_SHIP, VERDICT_INCONCLUSIVE } Verdict;
typedef enum { ROLE_NONE, ROLE_BASELINE, ROLE_CANDIDATE, ROLE_FLOOR, ROLE_REFERENCE } Role;

/* Figures that differ by less than this share of their size differ only by binary rounding. */
#define ROUNDING_SLACK 1e-9

/* The record's words for these; NULL for the NONE of each. */
const char *verdict_name(Verdict verdict);
const char *role_name(Role role);
const char *better_name(Better better);

/* Fixed words match in any letter case, and yes, no, on and off are booleans too. */
bool word_is(const Node *node, const char *word);
bool word_is_true(const Node *node);
bool word_is_false(const Node *node);

/* What hardware, workloads, variants and metrics have in common; always their first member. */
typedef struct {
    const char *id;
    const char *label; /* for people; never NULL, and but for metrics unique in its kind */
    const char *note;
    const Node *node; /* the declaration */
    Span span;        /* of the id */
    size_t index;     /* in declared order */
    bool used;        /* by a row */
} Named;

/* The name of one of them, or NULL for NULL. */
#define NAMED(pointer) ((pointer) ? &(pointer)->name : NULL)

/* Some hardware, workloads or variants, in declared order. Empty means all. */
typedef LIST_OF(const Named *) Selection;

/* A copy in declared order, without repeats. */
Selection selection_distinct(Arena *arena, Selection any);

/* `named` is NULL for "tied to none", which only an empty selection has. */
bool selection_has(Selection selection, const Named *named);

typedef struct {
    Named name; /* the label is the device, with the software that tells it from its twins */
    const char *device;
    const Node *software;
    const char *stack; /* "TensorRT 11.4, CUDA 13.0" */
    bool gated;
    const Span *unsynchronized; /* where the record says that the clock did not wait; or NULL */
} Hardware;

typedef struct {
    Named name;
    bool gated;
} Workload;

typedef struct Variant Variant;
typedef struct Row Row;
typedef LIST_OF(const Row *) RowList;

typedef struct {
    const char *key; /* a kind of rule, or a doubt: "unjudged/kl" */
    const char *reason;
    Span span;
    bool of_doubt;
    size_t index; /* among all of the study's */
} Waiver;

typedef LIST_OF(Waiver) Waivers;

/* What stands for the reason in a waiver that is printed to be pasted. */
#define WAIVER_PLACEHOLDER "REASON"

const Waiver *waiver_find(Waivers waivers, const char *key);

/* Whether a variant's number format matches one entry of the policy's `formats`. */
typedef struct {
    bool as_candidate, as_partner;
} BarFit;

struct Variant {
    Named name;
    Role role;
    const Variant *against; /* the baseline unless a candidate names another */
    const Node *recipe;     /* its own keys only: see variant_recipe */
    const char *format;     /* of its weights; only a candidate inherits the study's */
    Selection hardware, workloads;
    LIST_OF(BarFit) fits;
    Waivers waivers;
    Verdict decision;
    Span decision_span; /* of the id, where it has none */
    const char *override;
    const Span *chosen; /* its place in the record's `chosen`, or NULL */
    RowList rows;       /* of speed, then of quality */
};

/* Either may be NULL: tied to none. */
typedef struct {
    const Hardware *hardware;
    const Workload *workload;
} Cell;

bool cell_is_gated(Cell cell);

/* Whether the cell is of the variant's hardware and workloads, or tied to none. */
bool variant_runs_in(const Variant *variant, Cell cell);

/* Declared order of hardware, then of workloads; none comes last. */
int cell_compare(Cell a, Cell b);

/* "B200 / Batch 8", or NULL for the cell that is tied to neither. */
const char *cell_label(Arena *arena, Cell cell);

/* The same to end a sentence with: " on B200 / Batch 8", " for Batch 8" or "". */
const char *cell_phrase(Arena *arena, Cell cell);

typedef enum {
    VALUE_NUMBER,
    VALUE_BOUND,
    VALUE_RANGE,
    VALUE_MARGIN,
    VALUE_SAMPLES,
    VALUE_CHECK,
    VALUE_NON_FINITE,
    VALUE_TEXT,      /* of a `better: same` metric */
    VALUE_COUNT,     /* 379/400; the centre is the share */
    VALUE_EXAMPLES,  /* the centre is their mean */
    VALUE_SET_ASIDE, /* in doubt, and so not used; a warning has said why */
} ValueForm;

typedef struct {
    const char *id, *hash; /* or NULL */
    double score;
} ScoredExample;

/* Figures are in the metric's unit, or are gains where `over` is set. */
typedef struct {
    ValueForm form;
    double centre, low, high;
    const Variant *over; /* set for a written gain */
    const char *text; /* as typed, with its unit if any; NULL for samples and values from a file */
    int decimals;     /* that show the figure as finely as it was written */
    double rounding;  /* how far the true figure can be from the written one: 0.0005 for 0.433 */
    bool of_checks;   /* it is pass or fail, or every sample is */
    bool has_fail;    /* it is a failed check, or one sample is */
    bool is_below;    /* a bound: the truth lies below it, and not above */
    bool may_equal;   /* a bound: written with <= or >= */
    bool is_change;   /* a gain that was written as 35% less, or 12% more */
    bool is_shared;   /* its file stands for this variant in another cell too */

    /* Samples */
    const double *samples;  /* sorted */
    const double *by_round; /* the same in their written order, if the row is paired */
    size_t sample_count;
    double mean, least, most; /* of every value, also where a file gives only one sample */

    /* Counts and examples */
    size_t total, right;
    double full_score;             /* of a right answer; 0 if answers are not just right or wrong */
    const ScoredExample *examples; /* in order of id, else as written */

    const FileValues *file; /* NULL for a typed value */
    const char *set_aside;  /* the cause, as a clause */
} Value;

/* Whether it is a bound that leaves the truth free to be worse. */
bool value_may_be_worse(const Value *value, Better better);

/* Whether it is one figure, which says nothing of noise. */
bool value_is_single(const Value *value);

/* Why two values are not of the same work: "the number of examples is 10 against 1200". */
typedef struct {
    const char *what;        /* NULL when they are alike */
    const char *own, *other; /* NULL for a side that lacks it */
} Unlikeness;

Unlikeness value_unlikeness(const Value *own, const Value *other);

/* The file's own setting of that name, if it states one and that differs; else NULL. */
const WorkFact *setting_that_differs(const FileValues *file, const WorkFact *setting);

typedef struct Metric Metric;
typedef struct Thresholds Thresholds;

typedef struct {
    const Row *row;
    const Metric *metric;
    Value value;
    const Node *node; /* where it was written */
} Measurement;

Span measurement_span(const Measurement *measurement);

struct Row {
    const Variant *variant;
    Cell cell;
    const char *job, *build, *note, *failed, *part;
    int builds; /* 0 when not given */
    bool is_speed;
    bool paired;           /* its samples are in the order of interleaved rounds */
    const char *retired;   /* why it no longer counts; such a row is in Study.retired alone */
    const char *set_aside; /* why none of it is used, or NULL */
    /* A row that lists several hardware or workloads is here once for each cell, with one `index`.
     * All but the first have `is_repeat`. */
    Selection pooled_hardware, pooled_workloads;
    bool is_repeat;
    LIST_OF(Measurement) measurements;
    ValueDoubts doubts;
    const Node *node; /* as a map */
    Span span;
    size_t index; /* in written order */
};

/* In order of variant, job, build. */
typedef LIST_OF(const Measurement *) Series;

/* All that one metric has in one cell. */
typedef struct {
    const Metric *metric;
    Cell cell;
    Series all;
    Series set_aside; /* none of these is in `all`, which may be empty */
    size_t index;     /* among the groups of all metrics */
} Group;

/* `group` may be NULL. */
Series group_series(const Group *group, const Variant *variant);

/* The variant's first value that is set aside, or NULL. */
const Measurement *group_set_aside(const Group *group, const Variant *variant);

/* The part of one variant's series that is from that job (NULL: from none). */
Series series_in_job(Series series, const char *job);

struct Metric {
    Named name;
    bool is_speed;
    Better better;
    const char *unit;
    bool is_size;              /* its unit is one of bytes */
    bool is_distance;          /* see MetricKind */
    const Thresholds **by_bar; /* see usual_thresholds */
    bool has_baseline;         /* the baseline has a value of it somewhere */
    double ideal;              /* or NAN */
    LIST_OF(Group) groups;     /* in order of cell */
};

/* NULL when the metric has no value there. */
const Group *metric_group(const Metric *metric, Cell cell);

/* The way that the metric's unit, or else its id, says is better; or BETTER_NONE. */
Better metric_usual_better(const Metric *metric);

/* Whether it is in %, and yet every figure looks like a fraction. */
bool metric_holds_only_fractions(const Metric *metric);

/* Whether the metric is one of time or throughput, where "faster" has a meaning. */
bool metric_is_timed(const Metric *metric);

typedef LIST_OF(Row) Rows;

typedef struct {
    const Node *node; /* NULL when the record has no such table */
    const Node *method;
    LIST_OF(Metric) metrics; /* a part of the study's */
    Rows rows;               /* in order of cell, variant, job, build */
} Table;

typedef enum {
    THRESHOLD_MIN,
    THRESHOLD_TOLERANCE,
    THRESHOLD_LIMIT,
    THRESHOLD_BUILDS,
    THRESHOLD_FROM,
    THRESHOLD_PROOF,
    THRESHOLD_KEYS
} ThresholdKey;

const char *threshold_key_name(ThresholdKey key);

typedef enum { FROM_NOWHERE, FROM_RULE, FROM_POLICY, FROM_DEFAULT } Origin;
typedef enum { AMOUNT_PLAIN, AMOUNT_PERCENT, AMOUNT_FACTOR } AmountKind;

typedef struct {
    Origin origin; /* FROM_NOWHERE: the rule has no such threshold */
    AmountKind kind;
    double amount; /* 1 for 1% */
    int decimals;
    bool is_check;      /* pass or fail */
    const char *text;   /* as typed */
    const char *format; /* FROM_POLICY: the entry of its `formats` that this is from, or NULL */
} Threshold;

/* A threshold that a rule sets to something other than the policy's. */
typedef struct {
    const char *key;
    Span span;
    Threshold own, usual; /* usual.origin tells the policy file from the defaults */
} Departure;

/* In percent. */
enum { DEFAULT_TOLERANCE = 1 };

struct Thresholds {
    Threshold min, tolerance, limit, builds;
    LIST_OF(Departure) departures;
    bool from_baseline;      /* a factor measures from the baseline, and not from the ideal */
    bool needs_proof;        /* the whole interval must meet the bound */
    const Thresholds *usual; /* what would hold without the rule's own; NULL if that is the same */
};

/* Which of the policy's bars holds: 0 for the general one, else 1 + the entry of `formats`. */
size_t bar_of(const Variant *candidate, const Variant *against);

/* What the policy, or else the defaults, ask of the metric where no rule reads it. */
const Thresholds *usual_thresholds(const Metric *metric, const Variant *candidate,
                                   const Variant *against);

/* How much must be measured: on each gated hardware, in one cell, or not at all. */
typedef enum { COVERAGE_EVERY, COVERAGE_ONE, COVERAGE_OPTIONAL } Coverage;

typedef struct CellResult CellResult;
typedef struct Trial Trial;

/* A kind of rule. gate/judgement.h has the table of them. */
typedef struct {
    const char *name;
    const char *subject; /* what it checks, in a reader's words */
    bool takes[THRESHOLD_KEYS];
    /* It judges gains of a speed metric. Else it reads a quality metric. */
    bool of_gains;
    /* It compares a variant's builds. So it can read text, a cell with too few builds is left out,
     * and a tolerance that is not its own is only the last resort. */
    bool across_builds;
    /* Which way the judged figure is better; BETTER_NONE for the way of the metric. */
    Better better;
    Coverage coverage; /* unless the policy says otherwise */
    /* Fills in a cell that starts as unknown. The trial has no group where nothing was measured. */
    void (*judge)(CellResult *cell, const Trial *trial);
    /* For `cells: mean`: the same, from one hardware's judged cells. NULL if the kind has none. */
    void (*judge_mean)(CellResult *mean, const CellResult *members, size_t count,
                       const Trial *trial);
} RuleType;

typedef LIST_OF(const RuleType *const) RuleTypes;

typedef struct {
    const Node *node;
    Span span;
    size_t index;
    const RuleType *type;
    size_t kind; /* the type's place in the table */
    const Metric *metric;
    const Variant *against; /* NULL: each candidate's own */
    Selection variants, hardware, workloads;
    const char *reason;
    bool any_cell, mean_cell;
    bool judges_nobody; /* its `formats` match no candidate; else `variants` has those they do */
    const Thresholds **by_bar; /* NULL where no candidate needs one */
} Rule;

bool rule_judges(const Rule *rule, const Variant *candidate);
const Variant *rule_against(const Rule *rule, const Variant *candidate);
const Thresholds *rule_thresholds(const Rule *rule, const Variant *candidate);

/* A file that rows or values were read from. */
typedef struct {
    const char *name; /* from the record's folder */
    /* `sha256(file)` is in hexadecimal. It takes as long as the reading did, so it waits to be
     * asked. */
    const char *(*sha256)(void *file);
    void *file;
} EvidenceFile;

/* A piece of the author's Markdown. */
typedef struct {
    const Node *node;
    bool speculative; /* under `revisit` or `not_tried`: it claims nothing */
} Prose;

typedef struct Policy Policy;
typedef struct Study Study;

struct Study {
    const Node *root; /* for source, readme, recipe, not_tried, revisit, sections, pr, measure */
    const Policy *policy;
    const char *family, *id, *title, *subject, *date, *summary, *analysis;
    LIST_OF(Hardware) hardware;
    LIST_OF(Workload) workloads;
    LIST_OF(Variant) variants;
    LIST_OF(Metric) metrics; /* of speed, then of quality */
    const Variant *baseline;
    Selection floors; /* here empty means none */
    Table speed, quality;
    Rows split; /* in order of cell, variant and job, then as written */
    Rows retired;
    const Study *revived; /* itself, with the retired rows that are comparable counted; or NULL */
    size_t group_count;
    double most_results; /* candidates, rules and cells multiply to at most this many */
    bool has_chosen;     /* the record lists the candidates that it picks */
    LIST_OF(Rule) rules;
    Waivers waivers;     /* its own, without the candidates' */
    size_t waiver_count; /* with them */
    LIST_OF(Prose) prose;
    LIST_OF(EvidenceFile) evidence; /* each once; filled by whoever reads the files */
};

/* One key of the recipe: the variant's own, else the study's. `variant` may be NULL. */
const Node *variant_recipe(const Study *study, const Variant *variant, const char *key);

/* The reason that the candidate needs no rule of this kind, or NULL. */
const char *waiver_reason(const Study *study, const Variant *candidate, const RuleType *type);

/* Whether a limit, of a rule or of the policy, may read the metric. */
bool metric_has_limit(const Study *study, const Metric *metric);

/* studygate.yaml: the project's thresholds, and where its records and READMEs are. */

/* A threshold as the policy writes it. Its meaning waits for a metric's unit. */
typedef struct {
    const char *text; /* NULL when the policy has none */
    Span span;
} Setting;

typedef struct {
    const char *pattern;
    Setting settings[THRESHOLD_KEYS];
} MetricSettings;

/* The thresholds of the whole project, or of one entry of its `formats`. */
typedef struct {
    const char *format, *against; /* patterns, or NULL */
    Setting general[THRESHOLD_KEYS];
    LIST_OF(MetricSettings) metrics;
} Bar;

typedef struct {
    const char *kind;
    Coverage coverage;
} KindCoverage;

struct Policy {
    const Node *root;             /* NULL without a file; `pr` is read from here */
    const Node *records;          /* a list of patterns, from the project root */
    const Node *readme;           /* a path from the project root, which may hold {family} */
    const Node *template, *index; /* paths from the project root */
    const Node *ignore;           /* a list of patterns, for `stale` */
    bool plot;
    Bar bar;
    LIST_OF(Bar) formats;
    LIST_OF(KindCoverage) coverage;
    Words devices;
    bool has_severity;
    struct {
        bool is_set;
        Level level;
    } severity[CODE_COUNT];
    LIST_OF(const Policy *) earlier; /* each is whole, with its `before` */
    const char *before;              /* of an entry of `earlier`: its date */
    const Policy *latest;            /* see policy_latest */
};

/* The policy of a project that has no file. */
extern const Policy default_policy;

/* What holds for a record of that date, which may be NULL. */
const Policy *policy_at(const Policy *policy, const char *date);

/* The policy as it would be without `earlier`. */
const Policy *policy_latest(const Policy *policy);

/* The reason that reports give for a doubt whose `severity` is off. */
#define ACCEPTED_BY_POLICY "The policy accepts this kind of doubt."

/* Whether `severity` gives the code that level. */
bool policy_sets(const Policy *policy, Code code, Level level);

/* Gives each warning and note the level that `severity` asks for. */
void policy_apply_severity(const Policy *policy, Findings *findings);

Coverage policy_coverage(const Policy *policy, const RuleType *type);

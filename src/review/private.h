/* What the parts of the review share. Private to review/. */
#pragma once

#include "review/review.h"

#include <math.h>

void warn_of_remarks(const Judgement *judgement, Findings *findings);
void warn_of_form(const Judgement *judgement, Findings *findings);
void warn_split_total(const Judgement *judgement, Findings *findings);

/* claims/words.c: prose as words and marks, and the words that name what a record has. */

typedef enum {
    TOKEN_END,
    TOKEN_WORD,     /* letters and digits, and points between digits: "b200", "11.4.0", "1.08x" */
    TOKEN_MARK,     /* any other character that shows, but for Markdown's emphasis and ticks */
    TOKEN_SENTENCE, /* the end of a sentence, a paragraph, a list item or a table's row */
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *text;
    size_t length;
} ProseToken;

/* Takes the next token off `*text`, which is UTF-8 in lower case. Web addresses are passed over. */
ProseToken token_next(const char **text);

/* Whether the token is one of `words`, each of which stands between spaces: " on at for ". */
bool token_is(ProseToken token, const char *words);

/* A copy to take tokens from. */
const char *lower_case(Arena *arena, const char *text);

typedef enum { NAME_DEVICE, NAME_STACK, NAME_WORKLOAD, NAME_KINDS } NameKind;

typedef struct {
    /* What it may mean, by kind: hardware, hardware again, and workloads. */
    Selection meanings[NAME_KINDS];
    bool is_whole;    /* more than the start of a name, as "batch" is of "Batch 8" */
    bool is_software; /* without a version */
    bool is_distinct; /* letters with digits, which no sentence holds by chance */
} Mention;

typedef struct Vocabulary Vocabulary;

const Vocabulary *vocabulary_new(Arena *arena, const Study *study);

/* The longest name that starts with `token`, or NULL. `*rest` is the text after the token, and is
 * moved past the name. */
const Mention *vocabulary_match(const Vocabulary *vocabulary, ProseToken token, const char **rest);

/* claims/comparison.c: every ratio that two comparable values of a record yield. */

typedef struct {
    double low, high;
} Range;

static inline bool ranges_overlap(Range a, Range b) {
    return a.low <= b.high * (1 + ROUNDING_SLACK) && b.low <= a.high * (1 + ROUNDING_SLACK);
}

/* Two values compare when they are of one metric and one cell; or of one metric and one variant,
 * with only the hardware or only the workload changed. */
typedef enum { WITHIN_CELL, ACROSS_HARDWARE, ACROSS_WORKLOADS } Across;

typedef struct {
    const Variant *variant;
    Cell cell;
    const char *part;
} RatioSide;

typedef struct {
    const Metric *metric;
    RatioSide better, worse;
    double ratio; /* of the greater to the lesser */
    Range range;  /* all that it could be, with intervals and rounding allowed for */
    Across across;
    bool from_ideal; /* a ratio of distances from the metric's ideal */
} Comparison;

typedef struct {
    /* Which of the rarer comparisons anyone needs. */
    bool across_hardware, across_workloads, from_ideal;
    void (*visit)(const Comparison *comparison, void *context);
    void *context;
} ComparisonVisitor;

/* Visits each pair of comparable values. More than 64 of them count as one comparison, which yields
 * every ratio up to that of the largest and the smallest. */
void comparisons_visit(Arena *arena, const Judgement *judgement, const ComparisonVisitor *visitor);

/* How many times better one variant is than another in a group; NAN when they do not compare. */
Range comparison_advantage(const Study *study, const Group *group, const Variant *variant,
                           const Variant *other);

/* "latency, fp8 against fp16 on B200" */
const char *comparison_describe(Arena *arena, const Comparison *comparison);

/* The ratios and percentages that prose states, and the values that bear them out. */

typedef enum {
    COMPARATIVE_NONE, /* "1.08x" */
    COMPARATIVE_FASTER,
    COMPARATIVE_SLOWER,
    COMPARATIVE_SMALLER,
    COMPARATIVE_LARGER,
} Comparative;

/* What the word before a figure makes of it. */
typedef enum { HEDGE_NONE, HEDGE_ABOUT, HEDGE_AT_LEAST, HEDGE_AT_MOST } Hedge;

typedef struct {
    const char *text; /* of the number, in the sentence */
    size_t width;     /* in bytes, with the sign and the word that belong to it */
    double number;
    int decimals;
    bool is_percent;
    Comparative comparative;
} StatedFigure;

/* What the claims of one sentence share. */
typedef struct {
    LIST_OF(const Mention *) names;
    bool names_kind[NAME_KINDS];
    bool sets_side_by_side[NAME_KINDS]; /* it may compare two devices, stacks or workloads */
    bool looks_elsewhere;               /* "on the others": its names narrow nothing */
    /* In a note: the cell of its owner, less the hardware or workload that the sentence names. */
    Cell note_cell;
    bool speaks_of_error, speaks_of_demand;
} Sentence;

typedef struct Claim Claim;
struct Claim {
    const Node *prose;
    size_t offset; /* of the figure in the prose's text */
    StatedFigure figure;
    const Sentence *sentence;
    bool narrowed[NAME_KINDS]; /* to what the sentence names of that kind */
    /* The ratios that it may mean, turned to be 1 or more. "8% faster" has two. */
    Range readings[2];
    size_t reading_count;
    Claim *range_start, *range_end; /* the other end of "1.13x to 1.15x" */
    /* Set by claims_match. */
    bool holds;
    LIST_OF(Comparison) witnesses; /* that give it, if no stack is named and several exist */
    Span span;                     /* set by claims_place */
};

typedef LIST_OF(Claim *) Claims;

/* A quick test. False means that the text holds no claim. */
bool prose_may_claim(const char *prose);

/* Reads one figure, or the two of a range, at the start of lower-case text. Returns how many. */
size_t claim_read_figures(StatedFigure figures[2], const char *text);

/* Fills in the readings of the claim's figure. */
void claim_interpret(Claim *claim, Hedge hedge);

/* "1.08x" or "54% smaller"; and another ratio in the same words. */
const char *claim_quote(Arena *arena, const Claim *claim);
const char *claim_restate(Arena *arena, const Claim *claim, double ratio);

/* The claims of all prose that is not speculative, in order. */
Claims claims_find(Arena *arena, const Study *study);

/* Whether the claim may be about these two values, whatever their ratio. */
bool claim_is_about(const Claim *claim, const Comparison *comparison);

/* Asks for the comparisons that the claim may be about. */
void claim_add_needs(const Claim *claim, ComparisonVisitor *visitor);

void claims_match(Arena *arena, const Judgement *judgement, Claims claims);

/* Finds each claim's own line and column, and leaves the list in their order. It does
 * nothing if no claim can be reported. */
void claims_place(Claims claims);

void warn_claim_unsupported(const Judgement *judgement, Claims claims, Findings *findings);
void warn_claim_unscoped(const Judgement *judgement, Claims claims, Findings *findings);

/* The ratios and percentages that prose states, and the values that bear them out. Private to
 * review/. */
#pragma once

#include "review/claims/comparison.h"
#include "review/claims/words.h"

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
    LIST_OF(const Name *) names;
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

/* Finds each claim's own line and column, and leaves the list in their order. */
void claims_place(Claims claims);

void warn_claim_unsupported(const Judgement *judgement, Claims claims, Findings *findings);
void warn_claim_unscoped(const Judgement *judgement, Claims claims, Findings *findings);

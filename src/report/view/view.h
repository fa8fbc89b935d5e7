/* A judgement with its figures and words: the one tree that every report prints. All text is plain,
 * but for the authors' reasons, which are Markdown. */
#pragma once

#include "report/wording/wording.h"

typedef struct {
    const RuleResult *result;
    RuleLine line;             /* in a view with cells, only its title unless the rule is unknown */
    Unsettled unknown;         /* The cure is only there where it can change the verdict */
    const CellFigures **cells; /* see view_cell */
} RuleView;

typedef struct {
    Code code;
    Effect effect;
    Detail detail;
    const RuleType *type; /* that is waived or has no rule; else NULL */
    const char *text;
    const char *key;    /* of a doubt: what waives it. Else NULL */
    const char *waiver; /* that key to paste, if the doubt is open and may be accepted */
    const char *help;   /* for what is open; or NULL */
    const char *reason; /* for an exception; or NULL */
    bool is_repeat;     /* a threshold of the record that a doubt tells of, with its figures */
} RemarkView;

typedef LIST_OF(RemarkView) RemarkViews;

typedef struct {
    const CandidateResult *result;
    const Variant *variant;
    bool is_overridden;
    LIST_OF(RuleView) rules;
    RemarkViews remarks; /* the gravest first */
} CandidateView;

typedef struct {
    Arena *arena;
    const Judgement *judgement;
    const Study *study;
    LIST_OF(CandidateView) candidates;
    const CandidateView **by_variant; /* indexed as the variants; NULL for those of another role */
    RemarkViews remarks;              /* on the study as a whole */
} View;

/* A report prints either a line for each rule, or its cells. */
typedef enum { VIEW_WITHOUT_CELLS, VIEW_WITH_CELLS } ViewDepth;

const View *view_new(Arena *arena, const Judgement *judgement, ViewDepth depth);

/* A study may have a million cells, so each is worded when it is first asked for. */
const CellFigures *view_cell(const View *view, const RuleView *rule, const CellResult *cell);

/* What no rule judges: a variant's values in a group, and in a speed metric its gain. */
const CellFigures *view_unjudged(const View *view, const Group *group, const Variant *variant,
                                 const Variant *against);

/* One row's gain over what its variant is compared with, and its interval; or NULL. */
const char *view_row_gain(const View *view, const Measurement *own);

/* Each thing that a candidate must meet, as a sentence without its full stop. */
Words view_demands(const View *view, const CandidateView *candidate);

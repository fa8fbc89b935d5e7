/* What changed in meaning between a commit and the work tree, and how that is shown. */
#pragma once

#include "gate/judgement.h"
#include "upkeep/since.h"

/* In the order that they are shown. */
typedef enum {
    FACT_DECISION,
    FACT_SOFTWARE,
    FACT_RECIPE, /* a number format, or which variant is the baseline */
    FACT_SOURCE, /* `source`, `date` or a command of `measure` */
    FACT_THRESHOLD,
    FACT_FIGURE,      /* what a rule judged in one cell, such as a gain */
    FACT_MEASUREMENT, /* one variant's values of a metric in one cell */
    FACT_OBSTACLE,    /* a remark that fails or is open */
    FACT_EXCEPTION,
    FACT_KINDS
} FactKind;

/* One thing that a study or a policy means. */
typedef struct {
    FactKind kind;
    const char *subject, *text; /* for people: "FP8, latency gain on B200", and "1.25x" */
    /* Each is NULL, or NAN, where it does not apply. */
    const Variant *variant;
    const Metric *metric;
    Cell cell;
    double number;
    const char *result;
    const char *reason; /* of an exception, or why none of a measurement is used */
    bool is_override;
} DiffFact;

/* `before` or `after` is NULL when the fact is new, or gone. `fact` is the newer that is there. */
typedef struct {
    const DiffFact *before, *after, *fact;
} Change;

typedef LIST_OF(Change) Changes;

/* Something that a person should look at. It fails nothing. */
typedef struct {
    const char *path, *kind, *text;
    const char *reason; /* the author's Markdown, or NULL */
} ReviewItem;

typedef LIST_OF(ReviewItem) ReviewItems;

typedef enum { STUDY_SAME, STUDY_CHANGED, STUDY_ADDED, STUDY_REMOVED } StudyStatus;

/* What the study's own files changed, with the policy held still. From the least to the most. */
typedef enum { EDIT_NONE, EDIT_SOURCE, EDIT_DECISION, EDIT_RESULTS } Edit;

typedef struct {
    const Variant *variant;
    Verdict before, after; /* VERDICT_NONE where it is absent, or its record is invalid */
    Words why;             /* of a flip; else empty */
} CandidateDiff;

typedef struct {
    StudyStatus status;
    const char *path;
    const char *old_path;              /* NULL unless it was renamed */
    const char *fault;                 /* why it has no verdict now, or NULL */
    LIST_OF(CandidateDiff) candidates; /* without an edit, only those that flip */
    Changes changes;
    Findings notes; /* unreadable-base, not-remeasured and loosened */
    ReviewItems review;
    Edit edit;
    size_t flips;
    bool is_unknown;  /* its verdicts at the base */
    bool is_demanded; /* a description must show its results */
} StudyDiff;

/* `judgement` is NULL for an invalid record. `what_if` says that --policy judged it. The result
 * lives in the record's arena. Any number of threads may call this. */
StudyDiff diff_study(const Since *since, Record *record, const Judgement *judgement, bool what_if);

/* What would need a reviewer if the study were new. */
ReviewItems diff_review_added(Arena *arena, const char *path, const Judgement *judgement);

/* For one of the records that are gone. */
StudyDiff diff_removed_study(Arena *arena, const Since *since, const char *path);

typedef enum { DIFF_TEXT, DIFF_MARKDOWN, DIFF_JSON, DIFF_LIST } DiffFormat;

/* All studies' differences, gathered for printing. */
typedef struct {
    DiffFormat format;
    Arena *arena;
    ReviewItems review;
    GString *first, *rest; /* what is said of flips, and all else */
    Changes policy;
    size_t flips, unknown, by_status[STUDY_REMOVED + 1];
    size_t only_held; /* studies that are held to a new policy, with the same verdicts */
} DiffReport;

DiffReport diff_report_new(Arena *arena, DiffFormat format);

/* Call it first, if the policy was touched. `before` is NULL when it cannot be read. */
void diff_report_add_policy(DiffReport *report, const char *path, const Policy *before,
                            const Policy *after);

/* It keeps nothing of `diff`. */
void diff_report_add(DiffReport *report, const StudyDiff *diff);

/* `base` is the commit's id. */
GString *diff_report_finish(const DiffReport *report, const char *base);

/* The two parts of that, as text or Markdown. The first is empty without items. */
void diff_append_review(GString *out, ReviewItems items, DiffFormat format);
void diff_append_studies(GString *out, const DiffReport *report, const char *base);

/* Puts the gravest first, and else keeps the order. */
void diff_sort_review(ReviewItems items);

/* The items alone, as a list. */
void diff_append_review_markdown(GString *out, ReviewItems items);

const Node *diff_review_json(Arena *arena, ReviewItems items);

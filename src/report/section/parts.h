/* What the parts of the section share. Text is plain unless it is said to be Markdown. */
#pragma once

#include "report/markup.h"
#include "report/section/names.h"
#include "report/wording/wording.h"

typedef LIST_OF(const Workload *) Workloads;

/* One rule for each candidate that it judges. Rules that differ only in whom they judge share one.
 */
typedef struct {
    const Metric *metric;
    const Rule *rule;           /* the first of them; NULL for a size that no rule reads */
    const RuleResult **results; /* indexed as the candidates; NULL where it does not apply */
    const char *title;          /* from its wording */
    /* Those whose figures stand side by side, since a span of them is a figure that nobody
     * measured. One may be NULL, for rows that name none. */
    Workloads workloads;
    bool only_worst;    /* there are too many for that; with no workload, each row names its own */
    bool is_left_out;   /* a sentence says it all */
    const char *common; /* then: the value that all pass with; NULL if none has one */
    bool is_exact;      /* and that value is the bound itself */
    bool shows_leeway;  /* its Required cell says how the bound follows from other variants */
} Column;

typedef struct {
    Arena *arena;
    const Judgement *judgement;
    const Study *study;
    size_t most_rows;
    const CandidateResult **by_variant; /* indexed as the variants; NULL for the others */
    Stacks stacks;
    LIST_OF(Column) columns;
    Words doubts;      /* what the question marks in the table stand for */
    GHashTable *shown; /* the measurements that the decision's table gives in full */
} Section;

/* Each adds its variables to the view. The table comes first, since it fills in `columns` and
 * `shown`. */
void section_put_table(Section *section, Node *view);
void section_put_decision(const Section *section, Node *view);
void section_put_caption(const Section *section, Node *view);
void section_put_notes(const Section *section, Node *view);
void section_put_rules(const Section *section, Node *view);
void section_put_setup(const Section *section, Node *view);
void section_put_measurements(const Section *section, Node *view);

/* The text of a column's cells, or NULL where there is no figure. column_begin comes first. */
void column_begin(const Section *section, Column *column);
const char *column_title_in_full(const Section *section, const Column *column);
const char *column_heading(const Section *section, const Column *column);
const char *column_judged(const Section *section, const Column *column, const RuleResult *rule);
const char *column_unjudged(const Section *section, const Column *column, const Variant *variant);

typedef LIST_OF(const RuleResult *) RuleResults;

/* What some candidates, all with the same thresholds, had to meet. */
const char *column_required(const Section *section, Column *column, RuleResults rules);

/* Whether the notes give the differences on examples. Too many of them go with the measurements. */
bool section_notes_differences(const Section *section);

/* The reasons for decisions against the rules. The decision gives a single one, and the notes more.
 */
Remarks section_override_reasons(const Section *section);

/* Markdown items. */
void section_add_left_out(const Section *section, Words *notes);
Words section_row_notes(const Section *section, Rows rows);

/* How each kind of rule is put into words. A kind has one file here, which fills one Wording. The
 * views only place its text, all of which is plain. */
#pragma once

#include "report/wording/doubts.h"
#include "report/wording/figures.h"

/* A cell's figures, each NULL when not known. */
typedef struct {
    const char *value, *bound, *floor;            /* with their units */
    const char *interval;                         /* NULL also when it is a point */
    const char *number, *bare_bound, *bare_floor; /* those three without */
    const char *instead; /* words that say more than the value: "1 build" */
    /* Of counts and examples: "2 lost and 0 gained of 500", and the interval of the difference. */
    const char *answers, *difference;
    bool is_check; /* the bound is pass or fail */
} CellFigures;

/* What a rule asks in several cells at once. */
typedef struct {
    const Rule *rule;
    const Thresholds *thresholds;
    const Variant *against; /* NULL unless it is the same in all */
    CellFigures common;     /* its bound is NULL unless it reads the same in all */
} Demand;

typedef struct {

    /* Why a rule that did not pass stands in a candidate's way. It names no metric. */
    Clause (*clause)(Arena *arena, const RuleResult *rule);
    /* In the section's table: a column's title, its Required cell, and a cell without a figure. */
    const char *(*title)(Arena *arena, const Metric *metric);
    const char *(*required)(Arena *arena, const Study *study, const Demand *demand);
    const char *(*lack)(Arena *arena, const RuleResult *rule);
    /* After the metric's label, all that it asks: "must improve at least 1.10x over fp16". */
    const char *(*demand)(Arena *arena, const Study *study, const Demand *demand);
    /* In the plot, over a column of its values: "GPU time gain". */
    const char *(*heading)(Arena *arena, const Metric *metric);
    CellFigures (*figures)(Arena *arena, const RuleResult *rule, const CellResult *cell);
    /* "needs 1.10x over fp16". */
    const char *(*requirement)(Arena *arena, const Demand *demand);
    /* After the metric's label: why the rule came out as it did. */
    const char *(*reason)(Arena *arena, const Study *study, const RuleResult *rule);
    /* Adds what would settle an unknown rule: "measure lDDT on B300". */
    void (*remedy)(Arena *arena, Steps *steps, const Study *study, const RuleResult *rule);
    /* What a chart measures the value from, or NAN. A kind without this gets no chart. */
    double (*origin)(const RuleResult *rule, const CellResult *cell);
    const char *suffix; /* after a bare number, as on an axis: "x" */
    /* Adds the kind's own keys to a cell's JSON. May be NULL. */
    void (*put_details)(Arena *arena, Node *json, const CellResult *cell);
} Wording;

const Wording *wording_of(const Rule *rule);

CellFigures figure_cell(Arena *arena, const RuleResult *rule, const CellResult *cell);

/* The same with every digit that a results file holds, as layout 1 prints them. */
CellFigures figure_cell_in_full(Arena *arena, const RuleResult *rule, const CellResult *cell);

/* The value, the bound and where it comes from, the cell that decided, and what would change the
 * answer: "lDDT 0.785 on B300, needs 0.988 (floor 0.998, less the default 1%)". */
const char *reason_of_rule(Arena *arena, const Study *study, const RuleResult *rule);

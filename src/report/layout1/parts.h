/* The parts of the section's view. Each adds its variables to `view`. */
#pragma once

#include "report/layout1/grid.h"
#include "report/layout1/layout1.h"

typedef struct {
    Arena *arena;
    const Judgement *judgement;
    const Study *study;
    const CandidateResult **by_variant; /* indexed as the variants; NULL for the others */
    size_t most_rows;
} Section;

void section_put_lead(const Section *section, Node *view);
void section_put_comparisons(const Section *section, Node *view);
void section_put_recipe(const Section *section, Node *view);
void section_put_method(const Section *section, Node *view);
void section_put_results(const Section *section, Node *view);

/* Appends the time split's tables to a list. */
void section_add_split(const Section *section, Node *tables);

/* Whether the lead spells this rule out. */
bool section_leads_with(const CandidateResult *candidate, const RuleResult *rule);

/* Markdown: why it was decided so, and a list of what would change that. */
const char *section_decision(const Section *section, const CandidateResult *candidate);

/* The range of the gains in the gated cells, each by its middle; NULL when none has one. */
const char *section_gains(Arena *arena, CellResults cells, double bound);

/* Plain text, as sentences: where cells that are not gated disagree with the gated ones; or NULL.
 */
const char *section_other_story(Arena *arena, const RuleResult *rule);
const char *section_other_gains(Arena *arena, const Metric *metric, CellResults cells,
                                Result result, double bound);

/* The columns of a summary table. */
enum { METRIC, AGAINST, CANDIDATE, RATIO, REQUIRED, RESULT };

/* Plain text that differs by the kind of rule: its name to open a sentence, how it came out, what a
 * failed one needed, what an unknown one lacks, what it asks, and its cells in a summary table. */
const char *kind_title(Arena *arena, const Rule *rule);
const char *kind_sentence(const Section *section, const RuleResult *rule);
const char *kind_need(const Section *section, const RuleResult *rule);
const char *kind_question(const Section *section, const RuleResult *rule);
const char *kind_demand(Arena *arena, const Rule *rule);
void kind_fill_row(Arena *arena, const RuleResult *rule, const char **cells);

/* The cells that a claim covers. Starts as {.arena = arena}. */
typedef struct {
    Arena *arena;
    Selection hardware, workloads;
    bool untied; /* has a cell without hardware */
} Scope;

void scope_add(Scope *scope, Cell cell);

/* "on B200 and B300 (TensorRT 11.4)", or NULL for an empty scope. */
const char *scope_hardware(Scope *scope);

/* " for Batch 1 and Batch 8", or "". */
const char *scope_workloads(Scope *scope);

/* The device, with its software unless that is `stack`, which a caption gives. */
const char *scope_device(Arena *arena, const Hardware *hardware, const char *stack);

/* A grid whose rows are runs. Its caption gives the software. */
typedef struct {
    Grid grid;
    const char *stack; /* of the first hardware */
    bool has_hardware, has_other_stack, has_ungated;
} RowTable;

/* A table with the columns Hardware, Workload and Job. */
RowTable row_table_new(Arena *arena);

/* A new row with those three filled in. */
const char **row_table_add(RowTable *table, const Row *row);

/* Appends {title, caption, table} to a list. `legend` ends the caption, and may be NULL. */
void row_table_put(const Section *section, Node *tables, const RowTable *table, const char *title,
                   const char *legend);

/* "GPU time (ms)". */
const char *row_table_metric(Arena *arena, const Metric *metric);

/* Jobs and builds in the order that people count them: none, 2, 10. */
int row_table_compare_texts(const char *a, const char *b);

/* What the parts of the loader share. Private to study/.
 *
 * The loader also runs over a tree that the schema has refused, so that all faults are told at
 * once. It passes in silence over whatever has the wrong shape: the schema has reported that. */
#pragma once

#include "study/figure.h"
#include "study/load/load.h"

/* The ids of one kind. */
typedef struct {
    const char *kind; /* "variant" */
    LIST_OF(Named *) all;
    GHashTable *by_id;
    bool in_any_case; /* an id matches in another letter case too, if only one does */
    Words ids;        /* in declared order */
    bool incomplete;  /* its declarations are broken, so an unknown id proves nothing */
} Names;

typedef struct {
    Arena *arena;
    Findings *findings;
    const Schema *schema;
    RuleTypes rule_types;
    const StudyFiles *files;
    Study *study;
    bool misshapen; /* the tree has faults already */
    Names hardware, workloads, variants, metrics;
    size_t row_count, bad_samples;
    size_t pairings;      /* of a rule with a candidate, so far */
    const char *outdated; /* the software of the last row that was reported as such */
    bool can_revive;      /* a retired row is from today's software and commands */
    bool has_stamps;      /* without any, the files are from a release whose verdict stands */
    bool revives;         /* such rows count */
} Loader;

/* Fills in `named` from its declaration, and registers it. */
void names_add(Loader *loader, Names *names, Named *named, const Pair *declaration);

Named *names_find(const Names *names, const Node *id);

/* Reports an id that is not declared. NULL for that, and for a node without text. */
Named *names_resolve(Loader *loader, const Names *names, const Node *reference);
Selection names_select(Loader *loader, const Names *names, const Node *list);

/* Adds the id to labels that would otherwise be the same. */
void names_separate_labels(Loader *loader, const Names *names);

void load_hardware(Loader *loader);
void load_workloads(Loader *loader);
void load_variants(Loader *loader);
void load_metrics(Loader *loader);
void load_rows(Loader *loader);
void load_rules(Loader *loader);
void load_prose(Loader *loader);

/* Sorts the rows, refuses repeats, and builds each metric's groups. */
void index_rows(Loader *loader);

/* False when the value is not measured, or after a finding. */
bool load_value(Loader *loader, const Row *row, const Metric *metric, const Node *node,
                Value *value);

void value_set_aside(Value *value, const char *cause);

/* For each metric, then for each rule. */
void load_usual_thresholds(Loader *loader);
void load_thresholds(Loader *loader, Rule *rule);

void load_waivers(Loader *loader);

/* Refuses a day that does not exist. `date` may be NULL. */
void check_date(const Node *date, Findings *findings);

/* Whether a row gives this key a meaning of its own. */
bool is_row_key(const Node *key);

/* Sets all but the origin. With NULL for `metric` only the form is checked. The amount
 * of `from` is 1 for baseline, and that of `proof` 1 for interval. */
bool threshold_parse(Arena *arena, Threshold *threshold, ThresholdKey key, const char *text,
                     const Metric *metric, FigureFault *fault);

typedef struct {
    Loader *loader;
    const Table *table;
    Rows *rows;
    bool is_split;
    Words keys; /* that a row may have */
    const Node *columns;
    const Schema *schema; /* of one row */
    MeasureSteps steps;
    const char *stamp_key, *unfinished_key;
} RowSource;

/* Fills in `keys`, and what follows `schema`. */
void list_row_keys(RowSource *reader);

/* Whether it is null or a dash, which stand for "not measured". */
bool is_absent(const Node *node);

/* NULL for a row key, and after a finding for a key that is unknown. */
Metric *metric_of_key(const RowSource *reader, const Node *key);

/* Counts that many more rows. False once they are past the limit. */
bool count_rows(Loader *loader, const Node *place, size_t count);

void read_row(const RowSource *reader, const Node *map);

/* Whether the row is from today's software and commands, as far as it says. */
bool row_is_comparable(const RowSource *reader, const Row *row, const Node *software);

void add_row_doubts(const RowSource *reader, Row *row);

/* Where `measure` took all the times, states its interleaved rounds in the speed method. */
void state_rounds(Loader *loader);

/* What the parts of the section share. Text is plain unless it is said to be Markdown. */
#pragma once

#include "base/keyed.h"
#include "report/markup.h"
#include "report/section/section.h"
#include "report/view/view.h"

/* Each adds its variables for a template. `with_lists` adds those that only tell the decision's
 * lines again, which the built-in template does not use. */
void section_put_decision(const View *view, Node *variables, bool with_lists);
void section_put_table(const View *view, Node *variables);
void section_put_method(const View *view, Node *variables);
void section_put_measurements(const View *view, Node *variables);

typedef LIST_OF(const CandidateView *) Candidates;

/* names.c */

/* Its label, in quotes if that could be read as part of the sentence. */
const char *name_in_sentence(Arena *arena, const Variant *variant);

/* Names of which the same is said, so that it is said once. */
typedef struct {
    const char *text;
    Words names;
} Saying;

typedef KEYED_LIST_OF(Saying) Sayings;

/* Takes a text that is NULL or empty, and adds nothing for it. */
void sayings_add(Arena *arena, Sayings *sayings, const char *text, const char *name);

/* For texts that are Markdown, items of a list: "fp8 and nvfp4: text". */
Words sayings_as_items(Arena *arena, Sayings sayings);

/* bullets.c */

typedef struct {
    Point point;
    Words names;        /* whom it is about */
    const char *reason; /* the authors' Markdown, or NULL */
    const char *cure;   /* or NULL */
} Bullet;

typedef LIST_OF(Bullet) Bullets;

/* `candidate` is NULL for a remark on the study. */
Bullet bullet_of_remark(const View *view, const RemarkView *remark, const CandidateView *candidate);

/* Adds what the rules find, with one bullet for candidates that fare alike. */
void bullets_add_rules(const View *view, Bullets *bullets, Candidates candidates, bool with_passes);

/* Adds how much smaller they are, where no rule says so. */
void bullets_add_size(const View *view, Bullets *bullets, Candidates candidates);

/* Adds what the rules would find where it does not count, unless a doubt has. */
void bullets_add_left_out(const View *view, Bullets *bullets);

/* sheet.c: a table that GitHub can show without scrolling sideways. The first row is the header.
 * Cells are Markdown, or NULL; a column without any is left out. */
typedef struct {
    Arena *arena;
    size_t columns;
    size_t keys;     /* how many columns, from the left, say which row this is */
    size_t together; /* the others come in sets of this many, which stay on one page */
    LIST_OF(const char **) rows;
} Sheet;

/* The cells of a new row, all NULL. */
const char **sheet_add_row(Sheet *sheet);

bool sheet_is_filled(const Sheet *sheet, size_t column);

/* Without a final newline. What does not fit goes on in further tables, with the same keys. */
const char *sheet_markdown(const Sheet *sheet);

/* columns.c: the metrics of the decision's table. */

typedef LIST_OF(const RuleView *) RuleViews;

typedef struct {
    const Metric *metric;
    const Variant *against; /* of its gains; NULL for each variant's own */
    bool is_mean, is_judged, has_intervals;
    RuleViews *rules; /* indexed as the variants */
} Column;

typedef LIST_OF(Column) Columns;

/* The first size that is measured where it counts; NULL if there is none, or a rule reads one. */
const Metric *section_unjudged_size(const View *view);

/* One for each metric that a rule holds to a bound, and one for size. Where all pass with the very
 * bound, as with no NaN, a sentence is added in place of the column. */
Columns columns_gather(const View *view, Words *sentences);

/* Which figures share one figure's room. NULL stands for any hardware or workload. */
typedef struct {
    Cell cell;
    bool takes_no_hardware, takes_no_workload; /* and figures that are tied to none */
} Place;

bool place_holds(Place place, Cell cell);

/* What a variant has in a column, in one place. */
typedef struct {
    Extent values, gains, bounds;
    size_t count;
    Cell cell; /* of the worst figures */
    const CellFigures *worst;
    const CellResult *result; /* of those; NULL where no rule judges them */
    bool mixes_workloads, has_inexact;
} Slot;

Slot column_slot(const View *view, const Column *column, const Variant *variant, Place place);

/* workloads.c. Markdown: each workload of a mean with its change and recovery, or NULL. */
const char *section_workload_table(const View *view, const Column *column);

/* What the parts of the section share. Text is plain unless it is said to be Markdown. */
#pragma once

#include "markdown/markdown.h"
#include "report/markup.h"
#include "report/section/names.h"
#include "report/view/view.h"

/* Each adds its variables for a template. */
void section_put_decision(const View *view, Node *variables);
void section_put_table(const View *view, Node *variables);
void section_put_method(const View *view, Node *variables);
void section_put_measurements(const View *view, Node *variables);

typedef LIST_OF(const CandidateView *) Candidates;

/* A point, and whom it is about. */
typedef struct {
    Point point;
    Words names;
    const char *reason; /* the authors' Markdown, or NULL */
    const char *cure;   /* or NULL */
} Bullet;

typedef LIST_OF(Bullet) Bullets;

/* Adds what the rules find, with one bullet for candidates that fare alike. */
void bullets_add_rules(const View *view, Bullets *bullets, Candidates candidates, bool with_passes);

/* Adds how much smaller they are, where no rule says so. */
void bullets_add_size(const View *view, Bullets *bullets, Candidates candidates);

/* Adds what the rules would find on hardware and workloads that do not count, unless a doubt has.
 */
void bullets_add_left_out(const View *view, Bullets *bullets);

/* The first size that is measured where it counts; NULL if a rule reads a size, or there is none.
 */
const Metric *section_unjudged_size(const View *view);

/* A table that GitHub can show without scrolling sideways. The first row is the header. Cells are
 * Markdown, or NULL; a column without any is left out. */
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

/* Whether it fits the page, if need be with wrapped cells. */
bool sheet_fits(const Sheet *sheet);

/* Without a final newline. What does not fit goes on in further tables, with the same keys. */
const char *sheet_markdown(const Sheet *sheet);

/* One variant's figures in one cell. `result` is NULL where no rule judges them. */
typedef struct {
    Cell cell;
    const CellResult *result;
    const CellFigures *figures;
} Reading;

typedef LIST_OF(Reading) Readings;

/* A metric in the decision's table. */
typedef struct {
    const Metric *metric;
    const Variant *against; /* of its gains; NULL for each variant's own */
    bool is_mean, is_judged;
    /* Both are indexed as the variants. */
    LIST_OF(const RuleView *) * rules;
    Readings *readings;
    /* Of its readings. The lists stop at more than a table could show, and may hold NULL. */
    Selection hardware, workloads;
    bool has_values, has_intervals;
} Column;

typedef LIST_OF(Column) Columns;

enum { TABLE_MOST_ROWS = 30 };

/* Unlike selection_has, these take NULL as any other item. */
bool column_list_has(Selection list, const Named *named);
void column_list_add(Arena *arena, Selection *list, const Named *named);

/* One for each metric that a rule holds to a bound, and one for size. Where all pass with the very
 * bound, as with no NaN, a sentence is added in place of the column. */
Columns columns_gather(const View *view, Words *sentences);

/* Markdown: each workload of a mean with its change and recovery, or NULL. */
const char *section_workload_table(const View *view, const Column *column);

/* A column has two parts in the sheet. */
typedef enum { PART_VALUES, PART_CHANGE, PARTS } ColumnPart;

/* The decision's table while it is made. */
typedef struct {
    const View *view;
    Arena *arena;
    Columns columns;
    Selection hardware, workloads; /* that have figures; a workload may be NULL */
    bool by_hardware, by_workload; /* whether each gets a row */
    bool side_by_side, has_intervals;
    LIST_OF(Cell) places; /* of a variant's rows */
    Sheet sheet;
    bool has_fail, has_unknown, has_brackets, has_dash, has_folded;
} TableLayout;

/* One variant's figures in one row, with their marks; or NULL. */
const char *table_figure(TableLayout *layout, const Column *column, const Variant *variant,
                         Cell row, ColumnPart part);

/* Markdown: the bounds that those candidates had to meet there; or NULL. */
const char *table_needed(const TableLayout *layout, const Column *column, Candidates candidates,
                         Cell row);

/* Whether a run of the variant failed there. NULL in the place stands for anywhere. */
bool table_has_crashed(const Variant *variant, Cell place);

/* Adds a sentence for each mark that the table has. */
void table_tell_marks(const TableLayout *layout, Words *sentences);

#define TABLE_NOTHING "\u2013"

/* What goes where in the plot.
 *
 * Each rule is a panel. Panels that judge the same cells stand side by side in a band, where they
 * share the rows and their labels. */
#pragma once

#include "report/view/view.h"

enum {
    PLOT_WIDTH = 840,
    PLOT_MARGIN = 16,
    PLOT_GUTTER = 16,
    PLOT_OVERHANG = 8, /* how far a heading may reach into the gutter */
    PLOT_MOST_PANELS = 4,
};

/* One rule's result for one candidate in one cell. */
typedef struct {
    const CandidateView *candidate;
    const RuleResult *rule;
    const CellResult *cell;
    const CellFigures *figures;
} PlotEntry;

typedef struct {
    const Rule *rule;
    const char *heading;
    LIST_OF(PlotEntry) entries; /* in order of candidate and cell */
    bool has_chart;             /* else a column of figures says it all */
    double left, width;
} Panel;

typedef struct {
    const CandidateView *candidate;
    Cell cell;
    bool is_mean; /* of the cell's hardware, over its workloads */
    const char *label;
    const PlotEntry *entries[PLOT_MOST_PANELS]; /* by panel; NULL where the rule does not look */
    size_t omitted_after;                       /* of this candidate's cells */
} PlotRow;

typedef LIST_OF(PlotRow) PlotRows;

typedef struct {
    LIST_OF(Panel) panels;
    PlotRows rows; /* in order of candidate and cell */
} Band;

typedef struct {
    LIST_OF(Band) bands;
    double label_width;
} PlotLayout;

PlotLayout plot_lay_out(Arena *arena, const View *view);

/* Where the cell's mark stands: on the worse end of a range; NAN when it has none. */
double plot_entry_value(const PlotEntry *entry);

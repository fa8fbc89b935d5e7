/* What the files of the plot share. Lengths are pixels; a style is a list of CSS classes. */
#pragma once

#include "report/view/view.h"

/* svg.c: the canvas, shapes and text. */

enum { SVG_LINE = 15 }; /* from one line of a text to the next */

void svg_open(GString *out, double width, double height, const char *title);
void svg_line(GString *out, const char *style, double x1, double y1, double x2, double y2);
void svg_box(GString *out, const char *style, double x, double y, double width, double height);

/* A dot, a diamond or a cross, so that the result needs no colour. */
void svg_mark(GString *out, Result result, bool counts, double x, double y);

/* `y` is the middle of the line. */
void svg_text(GString *out, const char *style, double x, double y, const char *text);

/* The same, wrapped onto a few lines of that width. Returns the middle of the last. */
double svg_wrapped(GString *out, const char *style, double x, double y, double width,
                   const char *text);

/* Goes on with the text that was written last. */
void svg_span(GString *out, const char *style, const char *text);

/* A generous guess, since the reader's font is not known. */
double svg_text_width(const char *style, const char *text);

/* axis.c: from figures to pixels. */

typedef struct {
    double least, most; /* of the figures; NAN until there is one */
    double left, width;
    bool is_logarithmic;
    double from, to; /* the figures at the two ends, or their logarithms */
} Axis;

/* Makes room for a figure, if it is finite. */
void axis_include(Axis *axis, double figure);

/* Call it once all are included. Figures that span orders of magnitude get a logarithmic axis. */
void axis_settle(Axis *axis);

/* Always within the axis. */
double axis_x(const Axis *axis, double figure);

/* The line, and round figures that are far enough apart for their texts. */
void axis_paint(GString *out, const Axis *axis, double top, const char *suffix);

/* Each rule is a panel. Panels stand side by side in a band, where they share the rows. */

enum { PLOT_ROW = 20, PLOT_MOST_PANELS = 5, PLOT_TALLEST = 12000 /* renderers refuse more */ };

/* One rule's result for one candidate in one cell. */
typedef struct {
    const RuleResult *rule;
    const CellResult *cell;
    size_t panel;
} PlotEntry;

typedef struct {
    const CandidateView *candidate;
    const CellResult *place;             /* that of any of its entries */
    PlotEntry entries[PLOT_MOST_PANELS]; /* by panel; empty where the rule does not look */
    size_t omitted_after;                /* of this candidate's rows */
} PlotRow;

typedef LIST_OF(PlotRow) PlotRows;

typedef struct {
    const Rule *rule;
    bool has_chart; /* else a column of figures says it all */
    double left, width;
    Axis axis;
} Panel;

typedef LIST_OF(Panel) Band;

/* rows.c: in order of candidate and cell. Of a candidate's many cells, only the worst. */
PlotRows plot_rows(const View *view, Band band);

/* panel.c. `top` is the upper edge of what is drawn. */

bool panel_needs_chart(const RuleResult *rule);

/* Scales the panel to its entries. Returns the middle of the heading's last line. */
double panel_begin(GString *out, const View *view, Band band, Panel *panel, PlotRows rows,
                   double top);
void panel_paint_entry(GString *out, Arena *arena, const Panel *panel, PlotEntry entry, double top);
void panel_end(GString *out, const Panel *panel, double top);

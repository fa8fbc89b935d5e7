/* What the files of the plot share. */
#pragma once

#include "report/view/view.h"

/* svg.c: the plot's canvas, shapes and text. Lengths are pixels; a style is a list of CSS classes.
 */

enum { SVG_SMALL = 11, SVG_NORMAL = 12, SVG_BOLD = 14, SVG_TITLE = 17 }; /* sizes to measure by */

void svg_open(GString *out, double width, double height, const char *title);
void svg_close(GString *out);

void svg_line(GString *out, const char *style, double x1, double y1, double x2, double y2);
void svg_box(GString *out, const char *style, double x, double y, double width, double height);

/* A dot, a diamond or a cross, so that the result needs no colour. */
void svg_mark(GString *out, Result result, bool gated, double x, double y);

/* `y` is the middle of the line. Spans may follow, until svg_text_end. */
void svg_text_begin(GString *out, const char *style, double x, double y, const char *text);
void svg_text_span(GString *out, const char *style, const char *text);
void svg_text_end(GString *out);
void svg_text(GString *out, const char *style, double x, double y, const char *text);

/* A generous guess, since the reader's font is not known. */
double svg_text_width(const char *text, double size);

/* The text as one line, with its middle left out if it is wider than `width`. */
const char *svg_fit(Arena *arena, const char *text, double size, double width);

/* axis.c: from figures to pixels. */

typedef struct {
    double least, most; /* of the figures; NAN until there is one */
    double left, width;
    bool is_logarithmic;
    double from, to; /* the figures at the two ends, or their logarithms */
} Axis;

typedef struct {
    double x;
    const char *text;
} Tick;

typedef LIST_OF(Tick) Ticks;

Axis axis_new(double left, double width);

/* Makes room for a figure, if it is finite. */
void axis_include(Axis *axis, double figure);

/* Call it once all are included. Figures that span orders of magnitude get a logarithmic axis. */
void axis_settle(Axis *axis);

/* Always within the axis. */
double axis_x(const Axis *axis, double figure);

/* Round figures, far enough apart for their texts. */
Ticks axis_ticks(Arena *arena, const Axis *axis, const char *suffix);

/* labels.c: labels that are shortened to fit and still differ from each other. */

/* The labels, in their order, each at most `width` pixels wide. One that is too long keeps the
 * words in which it differs from its neighbours. Equal labels stay equal. */
Words labels_fit(Words labels, double size, double width);

/* layout.c: what goes where in the plot.
 *
 * Each rule is a panel. Panels that judge the same cells stand side by side in a band, where they
 * share the rows and their labels. */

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

/* panel.c: one rule's part of a band: its heading, its figures, and its chart if it has one. */

enum { PLOT_ROW = 20, PLOT_HEADING = 38 };

typedef struct {
    Arena *arena;
    GString *out;
    const Panel *panel;
    const char *requirement;
    double figure_width;
    Axis axis;
} PanelPainter;

PanelPainter panel_painter_new(Arena *arena, GString *out, const Study *study, const Band *band,
                               size_t index);

/* `top` is the upper edge of what is drawn. */
void panel_paint_heading(const PanelPainter *painter, const char *heading, double top);
void panel_paint_entry(const PanelPainter *painter, const PlotEntry *entry, double top);
void panel_paint_axis(const PanelPainter *painter, double top);

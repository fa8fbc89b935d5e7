/* Paints one rule's heading, figures, bounds and axis. */
#include "report/plot/private.h"

#include <math.h>

enum { WIDEST_FIGURE = 87, FIGURE_GAP = 8, MARK_WIDTH = 17 };

/* Spreads, checks, and counts that all sit on their limit gain nothing from an axis. */
bool panel_needs_chart(const RuleResult *rule) {
    EACH (cell, rule->cells)
        if (!rule->rule->type->across_builds && cell->own && isfinite(cell->value) &&
            !cell->own->value.of_checks && !(cell->by_limit && cell->judged == cell->bound))
            return true;
    return false;
}

/* What the candidate is measured from: no gain, or the floor. */
static double origin_of(PlotEntry entry) {
    if (entry.rule->rule->type->of_gains)
        return 1;
    return entry.rule->thresholds->tolerance.origin == FROM_NOWHERE ? NAN : entry.cell->floor;
}

/* Where the mark stands: on the worse end of a range; NAN when there is none. */
static double value_of(const Panel *panel, const CellFigures *figures) {
    if (!figures->ends.low_text)
        return NAN;
    return rule_better(panel->rule) == BETTER_HIGHER ? figures->ends.low : figures->ends.high;
}

static const char *suffix_of(const Panel *panel) {
    return panel->rule->type->of_gains ? "x" : "";
}

/* Without its unit, which the heading has. */
static const char *text_of(Arena *arena, const Panel *panel, const CellFigures *figures) {
    if (figures->instead)
        return figures->instead;
    if (svg_text_width("", figures->number) <= WIDEST_FIGURE ||
        figures->ends.low < figures->ends.high || !figures->ends.low_text)
        return figures->number;
    return arena_printf(arena, "\u2248%.4g%s", value_of(panel, figures), suffix_of(panel));
}

double panel_begin(GString *out, const View *view, Band band, Panel *panel, PlotRows rows,
                   double top) {
    Arena *arena = view->arena;
    const Rule *rule = panel->rule;
    const RuleResult *shown = NULL;
    Extent bounds = {0};
    double widest = 0;
    panel->axis = (Axis){NAN, NAN, .left = panel->left};
    EACH (row, rows) {
        PlotEntry entry = row->entries[panel - band.items];
        if (!entry.cell)
            continue;
        shown = entry.rule;
        CellFigures figures = figure_cell(arena, entry.rule, entry.cell);
        if (entry.cell->gated)
            extent_add(&bounds, extent_of(entry.cell->bound, figures.bare_bound));
        const double places[] = {value_of(panel, &figures), entry.cell->low, entry.cell->high,
                                 entry.cell->bound, origin_of(entry)};
        if (isnan(places[0]) || isnan(entry.cell->bound))
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
            axis_include(&panel->axis, places[i]);
        widest = fmax(widest, svg_text_width("", text_of(arena, panel, &figures)));
    }
    panel->has_chart &= !isnan(panel->axis.least);
    panel->axis.width = panel->width - ceil(fmin(widest, panel->width / 2)) - FIGURE_GAP;
    axis_settle(&panel->axis);
    const char *bound = extent_text(arena, bounds);
    double y = svg_wrapped(out, "bold", panel->left, top + PLOT_ROW / 2.0, panel->width,
                           wording_of(rule)->heading(arena, rule->metric));
    return !bound ? y
                  : svg_wrapped(out, "small quiet", panel->left, y + SVG_LINE, panel->width,
                                arena_concat(arena, "needs ", wording_bound_sign(shown, bound),
                                             bound, rule->any_cell ? " at best" : "",
                                             rule->mean_cell ? " on average" : "", NULL));
}

static void paint_chart(GString *out, const Panel *panel, PlotEntry entry,
                        const CellFigures *figures, double top) {
    const Axis *axis = &panel->axis;
    const CellResult *cell = entry.cell;
    double right = axis->left + axis->width, y = top + PLOT_ROW / 2.0 + 0.5;
    double bound = axis_x(axis, cell->bound), origin = axis_x(axis, origin_of(entry));
    double end = rule_better(panel->rule) == BETTER_HIGHER ? right : axis->left;
    svg_box(out, "room", fmin(bound, end), top, fabs(end - bound), PLOT_ROW);
    svg_line(out, "track", axis->left, y, right, y);
    if (!isnan(origin_of(entry)))
        svg_line(out, "floor", origin, top, origin, top + PLOT_ROW);
    svg_line(out, cell->gated ? "bound" : "bound faint", bound, top, bound, top + PLOT_ROW);
    if (cell->low < cell->high && (figures->interval || !figure_has_interval(cell)))
        svg_line(out, figures->interval ? "interval" : "range faint", axis_x(axis, cell->low), y,
                 axis_x(axis, cell->high), y);
    svg_mark(out, cell->result, cell->gated, axis_x(axis, value_of(panel, figures)), y);
}

void panel_paint_entry(GString *out, Arena *arena, const Panel *panel, PlotEntry entry,
                       double top) {
    const CellResult *cell = entry.cell;
    CellFigures figures = figure_cell(arena, entry.rule, cell);
    const char *text = text_of(arena, panel, &figures);
    double y = top + PLOT_ROW / 2.0;
    if (panel->has_chart && !isnan(value_of(panel, &figures)) && !isnan(cell->bound)) {
        paint_chart(out, panel, entry, &figures, top);
        svg_text(out, cell->gated ? "end" : "end quiet", panel->left + panel->width, y, text);
        return;
    }
    /* A cell with too few builds matters only while the rule has no other. */
    bool counts = cell->gated && !cell->excused && !entry.rule->excused &&
                  (!panel->rule->type->across_builds || cell->result != RESULT_UNKNOWN ||
                   !entry.rule->deciding);
    svg_mark(out, cell->result, counts, panel->left + 6, y);
    svg_text(out, counts ? "" : "quiet", panel->left + MARK_WIDTH, y, text);
    if (cell->reason == REASON_NOTHING_TO_COMPARE && figures.number)
        svg_span(out, "small quiet", "no reference");
}

void panel_end(GString *out, const Panel *panel, double top) {
    if (panel->has_chart)
        axis_paint(out, &panel->axis, top, suffix_of(panel));
}

/* Paints one rule's figures, bounds and axis. */
#include "report/plot/private.h"

#include <math.h>
#include <string.h>

enum { WIDEST_FIGURE = 87, FIGURE_GAP = 8, MARK_RADIUS = 5, MARK_WIDTH = 17 };

/* What the candidate is measured from: the floor, or no gain. */
static double floor_of(const PlotEntry *entry) {
    const Wording *wording = wording_of(entry->rule->rule);
    return wording->origin ? wording->origin(entry->rule, entry->cell) : NAN;
}

static const char *suffix_of(const Rule *rule) {
    return rule->type->of_gains ? "x" : "";
}

/* Without its unit, which the heading has. */
static const char *entry_text(const PanelPainter *painter, const PlotEntry *entry) {
    const CellFigures *figures = entry->figures;
    if (figures->instead)
        return figures->instead;
    if (svg_text_width(figures->number, SVG_NORMAL) <= WIDEST_FIGURE ||
        figures->ends.low < figures->ends.high)
        return figures->number;
    /* A figure that lost its middle would be another figure. */
    char rounded[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(rounded, sizeof rounded, "%.4g", plot_entry_value(entry));
    return arena_concat(painter->arena, "\u2248", rounded, suffix_of(entry->rule->rule), NULL);
}

static void take_in(PanelPainter *painter, const PlotEntry *entry) {
    const CellResult *cell = entry->cell;
    const double figures[] = {plot_entry_value(entry), cell->low, cell->high, cell->bound,
                              floor_of(entry)};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        axis_include(&painter->axis, figures[i]);
    if (!isnan(figures[0]))
        painter->figure_width =
            fmax(painter->figure_width, svg_text_width(entry_text(painter, entry), SVG_NORMAL));
}

/* The bounds, or where none is known, what they would follow from. */
static const char *requirement(Arena *arena, const Study *study, const Panel *panel) {
    const RuleResult *first = panel->entries.items->rule;
    const Rule *rule = panel->rule;
    Extent bounds = {0};
    bool names_partner = rule->type->of_gains;
    EACH (entry, panel->entries) {
        if (entry->cell->gated)
            extent_add(&bounds, extent_of(entry->cell->bound, entry->figures->bare_bound));
        names_partner &= entry->rule->against == first->against;
    }
    const char *bound = extent_text(arena, bounds);
    if (!bound)
        return wording_of(rule)->demand(arena, study, first);
    return arena_concat(arena, "needs ", wording_bound_sign(first, bound), bound,
                        rule->any_cell    ? " at best"
                        : rule->mean_cell ? " on average"
                                          : "",
                        names_partner ? " against " : NULL, first->against->name.label, NULL);
}

PanelPainter panel_painter_new(Arena *arena, GString *out, const Study *study, const Band *band,
                               size_t index) {
    const Panel *panel = &band->panels.items[index];
    PanelPainter painter = {arena, out, panel, requirement(arena, study, panel),
                            .axis = axis_new(panel->left, 0)};
    EACH (row, band->rows)
        if (row->entries[index])
            take_in(&painter, row->entries[index]);
    painter.figure_width = ceil(fmin(painter.figure_width, panel->width / 2));
    painter.axis.width = panel->width - painter.figure_width - FIGURE_GAP;
    axis_settle(&painter.axis);
    return painter;
}

void panel_paint_heading(const PanelPainter *painter, const char *heading, double top) {
    Arena *arena = painter->arena;
    const Panel *panel = painter->panel;
    double room = panel->width + PLOT_OVERHANG;
    svg_text(painter->out, "bold", panel->left, top + 10, heading);
    svg_text(painter->out, "small quiet", panel->left, top + 25,
             svg_fit(arena, painter->requirement, SVG_SMALL, room));
}

static void paint_bounds(const PanelPainter *painter, const PlotEntry *entry, double top) {
    const Axis *axis = &painter->axis;
    const Rule *rule = painter->panel->rule;
    double right = axis->left + axis->width, middle = top + PLOT_ROW / 2.0, bottom = top + PLOT_ROW;
    double bound = round(axis_x(axis, entry->cell->bound) * 10) / 10;
    if (rule_better(rule) == BETTER_HIGHER)
        svg_box(painter->out, "room", bound, top, right - bound, PLOT_ROW);
    else
        svg_box(painter->out, "room", axis->left, top, bound - axis->left, PLOT_ROW);
    svg_line(painter->out, "track", axis->left, middle + 0.5, right, middle + 0.5);
    if (!isnan(floor_of(entry))) {
        double x = axis_x(axis, floor_of(entry));
        svg_line(painter->out, "floor", x, top, x, bottom);
    }
    svg_line(painter->out, entry->cell->gated ? "bound" : "bound faint", bound, top, bound, bottom);
}

/* On the side of the mark that has more room. */
static void paint_no_floor(const PanelPainter *painter, const PlotEntry *entry, double y) {
    const Axis *axis = &painter->axis;
    double low = axis_x(axis, entry->cell->low), high = axis_x(axis, entry->cell->high);
    if (low - axis->left > axis->left + axis->width - high)
        svg_text(painter->out, "small quiet end", low - 2 * MARK_RADIUS, y, "no reference");
    else
        svg_text(painter->out, "small quiet", high + 2 * MARK_RADIUS, y, "no reference");
}

static void paint_value(const PanelPainter *painter, const PlotEntry *entry, double y) {
    const CellResult *cell = entry->cell;
    double low = axis_x(&painter->axis, cell->low), high = axis_x(&painter->axis, cell->high);
    double x = axis_x(&painter->axis, plot_entry_value(entry));
    const char *style = cell->gated ? "interval" : "interval faint";
    if (!entry->figures->interval) {
        if (high - low >= 1)
            svg_line(painter->out, "range faint", low, y, high, y);
    } else if (high - low >= 1) {
        svg_line(painter->out, style, low, y, high, y);
        if (x - low > MARK_RADIUS)
            svg_line(painter->out, style, low, y - 3, low, y + 3);
        if (high - x > MARK_RADIUS)
            svg_line(painter->out, style, high, y - 3, high, y + 3);
    }
    svg_mark(painter->out, cell->result, cell->gated, x, y);
}

void panel_paint_entry(const PanelPainter *painter, const PlotEntry *entry, double top) {
    Arena *arena = painter->arena;
    const Panel *panel = painter->panel;
    const CellResult *cell = entry->cell;
    const char *text = entry_text(painter, entry);
    const char *style = !cell->gated && !cell->in_mean                    ? "quiet ungated"
                        : cell->result == RESULT_UNKNOWN || cell->in_mean ? "quiet"
                                                                          : "";
    double middle = top + PLOT_ROW / 2.0;
    if (panel->has_chart && !isnan(plot_entry_value(entry))) {
        if (isnan(cell->bound))
            paint_no_floor(painter, entry, middle);
        else
            paint_bounds(painter, entry, top);
        paint_value(painter, entry, middle + 0.5);
        svg_text(painter->out, arena_concat(arena, "end", *style ? " " : "", style, NULL),
                 panel->left + panel->width, middle, text);
        return;
    }
    /* A cell with too few builds matters only while the rule has no other. */
    bool matters = cell->gated && !cell->excused && !entry->rule->excused &&
                   (!panel->rule->type->across_builds || cell->result != RESULT_UNKNOWN ||
                    !entry->rule->deciding);
    svg_mark(painter->out, cell->result, matters, panel->left + 6, middle);
    svg_text(painter->out, style, panel->left + MARK_WIDTH, middle, text);
}

void panel_paint_axis(const PanelPainter *painter, double top) {
    const Axis *axis = &painter->axis;
    if (!painter->panel->has_chart)
        return;
    svg_line(painter->out, "rule", axis->left, top + 0.5, axis->left + axis->width, top + 0.5);
    Ticks ticks = axis_ticks(painter->arena, axis, suffix_of(painter->panel->rule));
    EACH (tick, ticks) {
        svg_line(painter->out, "rule", tick->x, top, tick->x, top + 4);
        svg_text(painter->out, "small quiet middle", tick->x, top + 12, tick->text);
    }
}

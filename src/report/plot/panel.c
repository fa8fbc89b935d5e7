#include "report/plot/panel.h"

#include "report/plot/svg.h"

#include <math.h>
#include <string.h>

enum { WIDEST_FIGURE = 87, FIGURE_GAP = 8, MARK_RADIUS = 5, MARK_WIDTH = 17 };

/* What the candidate is measured from: the floor, or no gain. */
static double floor_of(const Entry *entry) {
    const Wording *wording = wording_of(entry->rule->rule);
    return wording->origin ? wording->origin(entry->rule, entry->cell) : NAN;
}

/* Without its unit, which the heading has. */
static const char *entry_text(const PanelPainter *painter, const Entry *entry) {
    Arena *arena = painter->arena;
    const CellResult *cell = entry->cell;
    if (cell->reason == REASON_NON_FINITE)
        return "not finite";
    if (cell->reason == REASON_SET_ASIDE)
        return "set aside";
    if (cell->is_mean && cell->reason == REASON_NOT_MEASURED)
        return "incomplete";
    if (cell->reason == REASON_UNLIKE_RUNS)
        return "unlike runs";
    CellFigures figures = painter->style->figures(arena, entry->rule, cell);
    if (figures.instead)
        return figures.instead;
    if (!figures.number)
        return cell->reason == REASON_NOTHING_TO_COMPARE ? painter->style->no_partner
                                                         : "not measured";
    if (svg_text_width(figures.number, SVG_NORMAL) <= WIDEST_FIGURE)
        return figures.number;
    /* A figure that lost its middle would be another figure. */
    char rounded[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(rounded, sizeof rounded, "%.4g", plot_entry_value(entry));
    return arena_concat(arena, "\u2248", rounded, wording_of(entry->rule->rule)->suffix, NULL);
}

static void take_in(PanelPainter *painter, const Entry *entry) {
    const CellResult *cell = entry->cell;
    const double figures[] = {plot_entry_value(entry), cell->low, cell->high, cell->bound,
                              floor_of(entry)};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        axis_include(&painter->axis, figures[i]);
    if (!isnan(figures[0]))
        painter->figure_width =
            fmax(painter->figure_width, svg_text_width(entry_text(painter, entry), SVG_NORMAL));
}

static bool same_thresholds(const Thresholds *a, const Thresholds *b) {
    return g_strcmp0(a->min.text, b->min.text) == 0 &&
           g_strcmp0(a->tolerance.text, b->tolerance.text) == 0 &&
           g_strcmp0(a->limit.text, b->limit.text) == 0 &&
           g_strcmp0(a->builds.text, b->builds.text) == 0;
}

PanelPainter panel_painter_new(Arena *arena, GString *out, const PlotStyle *style,
                               const Study *study, const Band *band, size_t index) {
    const Panel *panel = &band->panels.items[index];
    const RuleResult *first = panel->entries.items->rule;
    PanelPainter painter = {arena, out, style, panel, .axis = axis_new(panel->left, 0)};
    Demand demand = {panel->rule, first->thresholds, .against = first->against};
    bool bounds_differ = false, thresholds_differ = false;
    EACH (row, band->rows) {
        const Entry *entry = row->entries[index];
        if (!entry)
            continue;
        take_in(&painter, entry);
        thresholds_differ |= !same_thresholds(entry->rule->thresholds, first->thresholds);
        demand.against = entry->rule->against == demand.against ? demand.against : NULL;
        CellFigures figures = style->figures(arena, entry->rule, entry->cell);
        if (!figures.bound || entry->cell->in_mean)
            continue;
        bounds_differ |= demand.common.bound && strcmp(demand.common.bound, figures.bound) != 0;
        demand.common = figures;
    }
    demand.common = bounds_differ ? (CellFigures){0} : demand.common;
    painter.requirement = thresholds_differ ? "requirements differ by format"
                                            : style->requirement(arena, study, &demand);
    painter.figure_width = ceil(fmin(painter.figure_width, WIDEST_FIGURE));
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

static void paint_bounds(const PanelPainter *painter, const Entry *entry, double top) {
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
static void paint_no_floor(const PanelPainter *painter, const Entry *entry, double y) {
    const Axis *axis = &painter->axis;
    double low = axis_x(axis, entry->cell->low), high = axis_x(axis, entry->cell->high);
    if (low - axis->left > axis->left + axis->width - high)
        svg_text(painter->out, "small quiet end", low - 2 * MARK_RADIUS, y,
                 painter->style->no_bound);
    else
        svg_text(painter->out, "small quiet", high + 2 * MARK_RADIUS, y, painter->style->no_bound);
}

static void paint_value(const PanelPainter *painter, const Entry *entry, double y) {
    const CellResult *cell = entry->cell;
    double low = axis_x(&painter->axis, cell->low), high = axis_x(&painter->axis, cell->high);
    double x = axis_x(&painter->axis, plot_entry_value(entry));
    const char *style = cell->gated ? "interval" : "interval faint";
    if (high - low >= 1) {
        svg_line(painter->out, style, low, y, high, y);
        if (x - low > MARK_RADIUS)
            svg_line(painter->out, style, low, y - 3, low, y + 3);
        if (high - x > MARK_RADIUS)
            svg_line(painter->out, style, high, y - 3, high, y + 3);
    }
    svg_mark(painter->out, cell->result, cell->gated, x, y);
}

void panel_paint_entry(const PanelPainter *painter, const Entry *entry, double top) {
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
    Ticks ticks = axis_ticks(painter->arena, axis, wording_of(painter->panel->rule)->suffix);
    EACH (tick, ticks) {
        svg_line(painter->out, "rule", tick->x, top, tick->x, top + 4);
        svg_text(painter->out, "small quiet middle", tick->x, top + 12, tick->text);
    }
}

/* One rule's part of a band: its heading, its figures, and its chart if it has one. */
#pragma once

#include "report/plot/axis.h"
#include "report/plot/layout.h"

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

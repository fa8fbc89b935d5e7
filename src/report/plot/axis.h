/* From figures to pixels. */
#pragma once

#include "base/arena.h"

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

/* Scales an axis, and chooses its ticks. */
#include "report/plot/private.h"

#include "base/number.h"

#include <math.h>

/* Beyond these, differences overflow or vanish. */
#define LARGEST_FIGURE 1e300
#define SMALLEST_SPAN 1e-300

enum { LOGARITHMIC_FROM = 100, END_ROOM = 9, TICK_GAP = 10, MOST_TICKS = 8 };

Axis axis_new(double left, double width) {
    return (Axis){NAN, NAN, left, width, .is_logarithmic = false};
}

void axis_include(Axis *axis, double figure) {
    if (!isfinite(figure))
        return;
    figure = CLAMP(figure, -LARGEST_FIGURE, LARGEST_FIGURE);
    axis->least = fmin(axis->least, figure);
    axis->most = fmax(axis->most, figure);
}

void axis_settle(Axis *axis) {
    axis->is_logarithmic = axis->least > 0 && axis->most / LOGARITHMIC_FROM >= axis->least;
    double from = axis->is_logarithmic ? log10(axis->least) : axis->least;
    double to = axis->is_logarithmic ? log10(axis->most) : axis->most;
    if (isnan(from))
        from = to = 0;
    /* The ends leave room for a mark, and show that there is a far side to the bound. */
    double room = (to - from) * (2.0 * END_ROOM / (axis->width - 4 * END_ROOM));
    if (to - from <= fmax(1e-9 * fabs(to), SMALLEST_SPAN))
        room = fabs(to) > SMALLEST_SPAN ? fabs(to) / 10 : 1;
    axis->from = from - room;
    axis->to = to + room;
}

static double place(const Axis *axis, double scaled) {
    double share = (scaled - axis->from) / (axis->to - axis->from);
    return axis->left + axis->width * fmin(fmax(share, 0), 1);
}

double axis_x(const Axis *axis, double figure) {
    return place(axis, axis->is_logarithmic ? log10(figure) : figure);
}

static const char *tick_text(Arena *arena, const Axis *axis, double scaled, double step) {
    double figure = axis->is_logarithmic ? pow(10, scaled) : scaled;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (fabs(figure) >= 1e7 || (axis->is_logarithmic && figure < 1e-3))
        return arena_strdup(arena, g_ascii_formatd(text, sizeof text, "%.9g", figure));
    double finest = axis->is_logarithmic ? figure : step;
    return arena_strdup(arena, number_fixed(figure, number_decimals_for(finest * 1.01, 1)).text);
}

/* False when their texts would touch. */
static bool try_ticks(Arena *arena, const Axis *axis, double step, const char *suffix,
                      Ticks *ticks) {
    *ticks = (Ticks){0};
    double first = ceil(axis->from / step), taken = -INFINITY;
    for (int i = 0; (first + i) * step <= axis->to; i++) {
        double scaled = (first + i) * step;
        if (i == MOST_TICKS)
            return false;
        if (!axis->is_logarithmic && scaled < 0 && !(axis->least < 0))
            continue;
        Tick tick = {place(axis, scaled),
                     arena_concat(arena, tick_text(arena, axis, scaled, step), suffix, NULL)};
        double half = svg_text_width(tick.text, SVG_SMALL) / 2;
        if (tick.x - half < taken)
            return false;
        taken = tick.x + half + TICK_GAP;
        *LIST_PUSH(arena, *ticks) = tick;
    }
    return true;
}

Ticks axis_ticks(Arena *arena, const Axis *axis, const char *suffix) {
    static const double multiples[] = {1, 2, 5, 10, 20, 50, 100, 200};
    double unit = pow(10, floor(log10((axis->to - axis->from) / MOST_TICKS)));
    unit = axis->is_logarithmic ? fmax(unit, 1) : unit;
    Ticks ticks = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(multiples); i++)
        if (try_ticks(arena, axis, unit * multiples[i], suffix, &ticks))
            break;
    return ticks;
}

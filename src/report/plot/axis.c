/* Scales an axis, and chooses its ticks. */
#include "report/plot/private.h"

#include "base/number.h"

#include <math.h>

/* Beyond these, differences overflow or vanish. */
#define LARGEST_FIGURE 1e300
#define SMALLEST_SPAN 1e-300

enum { LOGARITHMIC_FROM = 100, END_ROOM = 9, TICK_GAP = 10, MOST_TICKS = 8 };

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

static NumberText tick_text(const Axis *axis, double scaled, double step) {
    double figure = axis->is_logarithmic ? pow(10, scaled) : scaled;
    NumberText text =
        number_fixed(figure, number_decimals_for(1.01 * (axis->is_logarithmic ? figure : step), 1));
    if (fabs(figure) >= 1e7 || (axis->is_logarithmic && figure < 1e-3))
        g_ascii_formatd(text.text, sizeof text.text, "%.9g", figure);
    return text;
}

/* False when their texts would touch. */
static bool paint_ticks(GString *out, const Axis *axis, double step, double top,
                        const char *suffix) {
    double first = ceil(axis->from / step), taken = -INFINITY;
    for (int i = 0; (first + i) * step <= axis->to; i++) {
        double scaled = (first + i) * step, x = place(axis, scaled);
        g_autofree char *text = g_strconcat(tick_text(axis, scaled, step).text, suffix, NULL);
        double half = svg_text_width("small", text) / 2;
        if (i == MOST_TICKS || x - half < taken)
            return false;
        if (!axis->is_logarithmic && scaled < 0 && axis->least >= 0)
            continue;
        taken = x + half + TICK_GAP;
        svg_line(out, "rule", x, top, x, top + 4);
        svg_text(out, "small quiet middle", x, top + 12, text);
    }
    return true;
}

void axis_paint(GString *out, const Axis *axis, double top, const char *suffix) {
    static const double multiples[] = {1, 2, 5, 10, 20, 50, 100, 200};
    double unit = pow(10, floor(log10((axis->to - axis->from) / MOST_TICKS)));
    unit = axis->is_logarithmic ? fmax(unit, 1) : unit;
    svg_line(out, "rule", axis->left, top + 0.5, axis->left + axis->width, top + 0.5);
    size_t bare = out->len;
    for (size_t i = 0; i < G_N_ELEMENTS(multiples); i++) {
        if (paint_ticks(out, axis, unit * multiples[i], top, suffix))
            return;
        g_string_truncate(out, bare);
    }
}

#include "report/layout1/plot.h"

#include "report/plot/plot.h"
#include "report/plot/svg.h"

static const char *requirement(Arena *arena, const Study *study, const Demand *demand) {
    (void)study;
    return wording_of(demand->rule)->requirement(arena, demand);
}

static Words cut_middles(Words labels, double size, double width) {
    Words fitted = {.arena = labels.arena};
    EACH (label, labels)
        words_add(&fitted, svg_fit(labels.arena, *label, size, width));
    return fitted;
}

const char *layout1_plot(Arena *arena, const Judgement *judgement) {
    static const PlotStyle style = {.bound_key = "bound, and its passing side",
                                    .origin_key = "floor, or no gain",
                                    .left_out_key = "italic: not gated",
                                    .no_bound = "no floor",
                                    .no_partner = "no partner",
                                    .figures = figure_cell_in_full,
                                    .requirement = requirement,
                                    .fit = cut_middles};
    GString *svg = arena_string(arena);
    report_plot(svg, judgement, &style);
    /* 1.0 wrote each text as it would for a CI log. */
    g_string_replace(svg, ">::", ">\\::", 0);
    return text_without_commands(arena, svg->str, svg->str);
}

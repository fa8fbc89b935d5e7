#include "report/plot/style.h"

#include "report/plot/labels.h"

#include <math.h>

/* A range or a bound is shown as it was typed: nobody measured its middle. */
static CellFigures figures(Arena *arena, const RuleResult *rule, const CellResult *cell) {
    CellFigures shown = figure_cell(arena, rule, cell);
    const RuleType *type = rule->rule->type;
    if (!shown.number || !cell->own || cell->is_mean || type->across_builds)
        return shown;
    const Value *own = &cell->own->value;
    bool has_range =
        own->form == VALUE_RANGE || (cell->other && cell->other->value.form == VALUE_RANGE);
    if (type->of_gains && has_range && isfinite(cell->high))
        shown.number = figure_span(arena, figure_gain(arena, cell->low, cell->bound),
                                   figure_gain(arena, cell->high, cell->bound));
    else if (!type->of_gains && own->form == VALUE_RANGE)
        shown.number =
            figure_span(arena, figure_of(arena, own, own->low), figure_of(arena, own, own->high));
    else if (!type->of_gains && own->form == VALUE_BOUND)
        shown.number = arena_concat(arena, own->is_below ? "<" : ">", shown.number, NULL);
    return shown;
}

static const char *requirement(Arena *arena, const Study *study, const Demand *demand) {
    const Rule *rule = demand->rule;
    if (!rule->type->of_gains)
        return arena_concat(arena, "needs ", wording_of(rule)->required(arena, study, demand),
                            rule->mean_cell ? " on average" : "", NULL);
    return arena_concat(arena, "needs ", figure_min(arena, demand->thresholds),
                        rule->any_cell ? " at best" : "", demand->against ? " over " : NULL,
                        demand->against ? demand->against->name.label : NULL, NULL);
}

static const char *remedy(Arena *arena, const Study *study, const CandidateResult *candidate) {
    Steps steps = {0};
    EACH (rule, candidate->rules)
        if (rule->result == RESULT_UNKNOWN && !rule->excused && !steps.count)
            wording_of(rule->rule)->remedy(arena, &steps, study, rule);
    return steps.count ? arena_concat(arena, "to settle it, ", doubt_steps_text(arena, steps), NULL)
                       : NULL;
}

const PlotStyle plot_style = {.bound_key = "required, and the side that passes",
                              .origin_key = "compared with",
                              .left_out_key = "italic: left out of the decision",
                              .no_bound = "no reference",
                              .no_partner = "no reference",
                              .figures = figures,
                              .requirement = requirement,
                              .remedy = remedy,
                              .fit = labels_fit};

/* The floor is the worst accepted value, so one bad build lowers the bar for every candidate. */
#include "review/warnings.h"

#include "base/number.h"

#include <math.h>

/* A range of the row that set the floor counts from its better end. */
static double width_of(const CellResult *cell, bool with_range) {
    const Value *value = cell->other ? &cell->other->value : NULL;
    double width = fabs(cell->best_floor - cell->floor);
    return with_range && value && value->form == VALUE_RANGE && !isnan(width)
               ? fmax(width, value->high - value->low)
               : width;
}

static bool is_wide(const CellResult *cell, double width) {
    double slack = ROUNDING_SLACK * fmax(fabs(cell->floor), fabs(cell->best_floor));
    return width > fabs(cell->allowance) + slack;
}

static void report(Findings *findings, const CellResult *cell, double spread) {
    const Measurement *worst = cell->other;
    double allowance = fabs(cell->allowance);
    int decimals = number_decimals_apart(spread, allowance, worst->value.decimals);
    decimals = number_decimals_apart(allowance, 0, decimals);
    findings_add(findings, CODE_WIDE_FLOOR, worst->node->span,
                 "the rows that set the floor of %s%s differ by %s, more than the allowance of %s",
                 worst->metric->name.label, cell_phrase(findings->arena, cell->cell),
                 number_fixed(spread, decimals).text, number_fixed(allowance, decimals).text);
    findings_help(findings,
                  "this value of %s loosens the gate: if it is a bad build, measure it again; if "
                  "its quality is not accepted, it should not set a floor",
                  worst->row->variant->name.label);
}

void warn_wide_floor(const Judgement *judgement, Findings *findings) {
    EACH (candidate, judgement->candidates)
        EACH (rule, candidate->rules)
            EACH (cell, rule->cells) {
                double width = width_of(cell, candidate->verdict == VERDICT_SHIP);
                if ((cell->gated || cell->in_mean) && !cell->is_mean && is_wide(cell, width))
                    report(findings, cell, width);
            }
}

/* The floor is the worst accepted value, so one bad build lowers the bar for every candidate. */
#include "review/warnings.h"

#include "base/number.h"

#include <math.h>

static bool is_wide(const CellResult *cell) {
    double slack = ROUNDING_SLACK * fmax(fabs(cell->floor), fabs(cell->best_floor));
    return fabs(cell->best_floor - cell->floor) > fabs(cell->allowance) + slack;
}

static void report(Findings *findings, const CellResult *cell) {
    const Measurement *worst = cell->other;
    double spread = fabs(cell->best_floor - cell->floor), allowance = fabs(cell->allowance);
    int decimals = number_decimals_apart(spread, allowance, worst->value.decimals);
    decimals = number_decimals_apart(allowance, 0, decimals);
    findings_add(findings, LEVEL_WARNING, "wide-floor", worst->node->span,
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
            EACH (cell, rule->cells)
                if (cell->gated && is_wide(cell))
                    report(findings, cell);
}

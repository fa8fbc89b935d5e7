/* What the cells that are not gated say, where it differs from what the gated ones do. */
#include "report/layout1/parts.h"
#include "report/layout1/scope.h"
#include "report/wording/figures.h"

#include <math.h>

/* A gain this far outside the gated range is news even without a threshold between them. */
#define NOTABLE_FACTOR 1.05

static bool contradicts(const RuleResult *rule, const CellResult *cell) {
    return cell->result != RESULT_UNKNOWN && rule->result != RESULT_UNKNOWN &&
           cell->result != rule->result;
}

static const char *other_gains(Arena *arena, const RuleResult *rule) {
    double gated_low = NAN, gated_high = NAN, low = NAN, high = NAN;
    EACH (cell, rule->cells)
        if (cell->gated) {
            gated_low = fmin(gated_low, cell->value);
            gated_high = fmax(gated_high, cell->value);
        }
    Scope scope = {.arena = arena};
    EACH (cell, rule->cells) {
        double factor = contradicts(rule, cell) ? 1 : NOTABLE_FACTOR;
        if (cell->gated || !(cell->value * factor < gated_low || cell->value > gated_high * factor))
            continue;
        low = fmin(low, cell->value);
        high = fmax(high, cell->value);
        scope_add(&scope, cell->cell);
    }
    if (isnan(low))
        return NULL;
    return arena_printf(arena, "the gain in %s is %s %s%s", rule->rule->metric->name.label,
                        figure_gain_range(arena, low, high, rule->rule->min.amount),
                        scope_hardware(&scope), scope_workloads(&scope));
}

static const char *other_failures(Arena *arena, const RuleResult *rule) {
    Scope scope = {.arena = arena};
    EACH (cell, rule->cells)
        if (!cell->gated && cell->result == RESULT_FAIL && rule->result != RESULT_FAIL)
            scope_add(&scope, cell->cell);
    const char *where = scope_hardware(&scope);
    return where ? arena_printf(arena, "the %s rule on %s would fail %s%s",
                                rule_kind_name(rule->rule->kind), rule->rule->metric->name.label,
                                where, scope_workloads(&scope))
                 : NULL;
}

const char *section_other_story(const Section *section, const RuleResult *rule) {
    Arena *arena = section->arena;
    const char *story = rule->rule->kind == RULE_SPEEDUP ? other_gains(arena, rule) : NULL;
    story = story ? story : other_failures(arena, rule);
    return story ? arena_concat(arena, "Outside the gate the story differs: ", story, ".", NULL)
                 : NULL;
}

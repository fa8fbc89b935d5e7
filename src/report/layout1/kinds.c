/* This layout's sentences that differ by the kind of rule. A kind that came later is put in its own
 * wording. */
#include "base/number.h"
#include "report/layout1/parts.h"
#include "report/wording/wording.h"

#include <math.h>
#include <string.h>

static bool is_judged(const CellResult *cell) {
    return cell && cell->reason <= REASON_STRADDLES_BOUND;
}

static const char *what_is_missing(Arena *arena, const RuleResult *rule) {
    return arena_concat(arena, rule->rule->metric->name.label, " ", reason_missing(arena, rule),
                        NULL);
}

static const char *with_direction(Arena *arena, const Rule *rule, const char *bound,
                                  bool is_check) {
    return is_check ? bound : arena_concat(arena, reason_at_least(rule), bound, NULL);
}

const char *section_gains(Arena *arena, CellResults cells, double bound) {
    double low = NAN, high = NAN;
    EACH (cell, cells)
        if (cell->gated) {
            low = fmin(low, cell->value);
            high = fmax(high, cell->value);
        }
    return isnan(low) ? NULL : figure_gain_range(arena, low, high, bound);
}

static const char *rule_gains(Arena *arena, const RuleResult *rule) {
    return section_gains(arena, rule->cells, rule->thresholds->min.amount);
}

static const char *speedup_sentence(Arena *arena, const RuleResult *rule) {
    const CellResult *deciding = rule->deciding;
    if (!deciding || !rule_gains(arena, rule))
        return what_is_missing(arena, rule);
    Scope scope = {.arena = arena};
    size_t count = 0, short_of_it = 0;
    EACH (cell, rule->cells)
        if (cell->gated && cell->own) {
            scope_add(&scope, cell->cell);
            count++;
            short_of_it += cell->result == RESULT_FAIL;
        }
    const char *interval = figure_cell_in_full(arena, rule, deciding).interval, *ending = "";
    if (deciding->reason == REASON_STRADDLES_BOUND)
        ending = arena_printf(arena, "; the interval%s, %s, straddles that",
                              cell_phrase(arena, deciding->cell), interval);
    else if (rule->result == RESULT_UNKNOWN)
        ending = arena_concat(arena, "; it ", reason_missing(arena, rule), NULL);
    else if (rule->result == RESULT_FAIL && short_of_it < count)
        ending = arena_printf(arena, "; %zu of %zu cells fall%s short", short_of_it, count,
                              short_of_it == 1 ? "s" : "");
    else if (interval)
        ending = arena_printf(arena, "; the interval%s is %s", cell_phrase(arena, deciding->cell),
                              interval);
    return arena_printf(arena, "the gain in %s over %s is %s %s, where %s is required%s%s",
                        rule->rule->metric->name.label, rule->against->name.label,
                        rule_gains(arena, rule), scope_hardware(&scope),
                        figure_min(arena, rule->thresholds),
                        rule->rule->any_cell ? " in one cell" : "", ending);
}

static const char *speedup_need(Arena *arena, const RuleResult *rule, CellFigures figures,
                                const char *where) {
    const char *needed = figure_needed(arena, rule, rule->deciding);
    return arena_printf(arena, "a gain in %s of %s%s over %s%s, not %s",
                        rule->rule->metric->name.label, figures.bound,
                        needed ? arena_concat(arena, " (", needed, ")", NULL) : "",
                        rule->against->name.label, where, figures.value);
}

static const char *speedup_demand(Arena *arena, const Rule *rule) {
    Origin origin = rule->thresholds.min.origin;
    return arena_printf(arena, "a gain in %s of at least %s%s", rule->metric->name.label,
                        figure_min(arena, &rule->thresholds),
                        origin == FROM_DEFAULT  ? " (the default)"
                        : origin == FROM_POLICY ? " (the policy's)"
                                                : "");
}

static void speedup_row(Arena *arena, const RuleResult *rule, const char **cells) {
    cells[RATIO] = rule_gains(arena, rule);
    cells[REQUIRED] = arena_concat(arena, rule->rule->any_cell ? "any \u2265 " : "\u2265 ",
                                   figure_min(arena, rule->thresholds), NULL);
}

static const char *quality_sentence(Arena *arena, const RuleResult *rule) {
    const CellResult *cell = rule->deciding;
    if (!is_judged(cell))
        return what_is_missing(arena, rule);
    CellFigures figures = figure_cell_in_full(arena, rule, cell);
    const char *floor = "", *ending = "";
    if (!cell->by_limit && figures.floor)
        floor = arena_printf(arena, "the floor is %s (%s) and ", figures.floor,
                             cell->other->row->variant->name.label);
    size_t count = 0;
    EACH (other, rule->cells)
        count += other->gated;
    if (cell->reason == REASON_STRADDLES_BOUND)
        ending = arena_printf(arena, "; its interval, %s, straddles that", figures.interval);
    else if (rule->result == RESULT_PASS && count > 1)
        ending = arena_printf(arena, "; none of the %zu cells is closer", count);
    return arena_printf(arena, "%s is %s%s, where %s%s is required%s",
                        rule->rule->metric->name.label, figures.value,
                        cell_phrase(arena, cell->cell), floor,
                        with_direction(arena, rule->rule, figures.bound, figures.is_check), ending);
}

static const char *quality_need(Arena *arena, const RuleResult *rule, CellFigures figures,
                                const char *where) {
    return arena_printf(arena, "%s to be %s%s, not %s", rule->rule->metric->name.label,
                        with_direction(arena, rule->rule, figures.bound, figures.is_check), where,
                        figures.value);
}

static const char *quality_demand(Arena *arena, const Rule *rule) {
    const Threshold *tolerance = &rule->thresholds.tolerance, *limit = &rule->thresholds.limit;
    Words bounds = {.arena = arena};
    if (tolerance->origin != FROM_NOWHERE)
        words_add(&bounds,
                  arena_concat(arena, "no worse than the floor, ",
                               reason_tolerance(arena, rule->metric, &rule->thresholds), NULL));
    if (limit->origin != FROM_NOWHERE)
        words_add(&bounds,
                  with_direction(arena, rule, figure_limit(arena, limit), limit->is_check));
    return arena_printf(arena, "%s must be %s", rule->metric->name.label,
                        words_join(&bounds, "", ", and "));
}

static const char *quality_requirement(Arena *arena, const RuleResult *rule) {
    const Threshold *tolerance = &rule->thresholds->tolerance, *limit = &rule->thresholds->limit;
    bool higher = rule->rule->metric->better == BETTER_HIGHER;
    const char *sign = higher ? "\u2265" : "\u2264";
    NumberText size = number_fixed(fabs(tolerance->amount), tolerance->decimals);
    Words parts = {.arena = arena};
    if (tolerance->origin != FROM_NOWHERE && tolerance->kind == AMOUNT_FACTOR)
        words_add(&parts, arena_printf(arena, "\u2264 %sx floor's error", size.text));
    else if (tolerance->origin != FROM_NOWHERE)
        words_add(&parts, arena_printf(arena, "%s floor %s %s%s", sign,
                                       higher == (tolerance->amount >= 0) ? "\u2212" : "+",
                                       size.text, tolerance->kind == AMOUNT_PERCENT ? "%" : ""));
    if (limit->origin != FROM_NOWHERE)
        words_add(&parts, limit->is_check
                              ? figure_limit(arena, limit)
                              : arena_concat(arena, sign, " ", figure_limit(arena, limit), NULL));
    return words_join(&parts, ", ", ", ");
}

/* The candidate's distance from the ideal, in multiples of the floor's. */
static const char *error_ratios(Arena *arena, const RuleResult *rule) {
    double ideal = rule->rule->metric->ideal, low = NAN, high = NAN;
    EACH (cell, rule->cells) {
        double ratio = fabs(cell->value - ideal) / fabs(cell->floor - ideal);
        if (cell->gated && isfinite(ratio)) {
            low = fmin(low, ratio);
            high = fmax(high, ratio);
        }
    }
    if (rule->thresholds->tolerance.kind != AMOUNT_FACTOR || isnan(low))
        return NULL;
    return arena_concat(arena,
                        figure_gain_range(arena, low, high, rule->thresholds->tolerance.amount),
                        " error", NULL);
}

static void quality_row(Arena *arena, const RuleResult *rule, const char **cells) {
    cells[RATIO] = error_ratios(arena, rule);
    cells[REQUIRED] = quality_requirement(arena, rule);
}

static const char *determinism_sentence(Arena *arena, const RuleResult *rule) {
    if (!is_judged(rule->deciding) || rule->rule->metric->better == BETTER_SAME)
        return NULL;
    CellFigures figures = figure_cell_in_full(arena, rule, rule->deciding);
    return arena_printf(arena, "%s differs by %s between %d builds%s, where %s is allowed",
                        rule->rule->metric->name.label, figures.value, rule->deciding->builds,
                        cell_phrase(arena, rule->deciding->cell), figures.bound);
}

static const char *determinism_need(Arena *arena, const RuleResult *rule, CellFigures figures,
                                    const char *where) {
    const Metric *metric = rule->rule->metric;
    if (metric->better == BETTER_SAME)
        return arena_printf(arena, "the same %s from every build%s", metric->name.label, where);
    return arena_printf(arena, "builds within %s in %s%s, not %s apart", figures.bound,
                        metric->name.label, where, figures.value);
}

static const char *determinism_demand(Arena *arena, const Rule *rule) {
    const Threshold *tolerance = &rule->thresholds.tolerance;
    return arena_printf(arena, "%d builds must agree on %s%s%s",
                        (int)rule->thresholds.builds.amount, rule->metric->name.label,
                        tolerance->origin == FROM_RULE ? " within " : "",
                        tolerance->origin == FROM_RULE ? tolerance->text : "");
}

static void determinism_row(Arena *arena, const RuleResult *rule, const char **cells) {
    const CellResult *cell = rule->deciding;
    bool same = rule->rule->metric->better == BETTER_SAME;
    cells[METRIC] = arena_concat(arena, rule->rule->metric->name.label,
                                 same ? " across builds" : " spread across builds", NULL);
    if (!cell) {
        int most = 0;
        EACH (short_cell, rule->left_out)
            most = short_cell->gated ? MAX(most, short_cell->builds) : most;
        cells[CANDIDATE] =
            most ? arena_printf(arena, "%d build%s", most, most > 1 ? "s" : "") : NULL;
        cells[REQUIRED] = arena_printf(arena, "%d builds", (int)rule->thresholds->builds.amount);
    } else if (same) {
        cells[CANDIDATE] = cell->result == RESULT_PASS ? "same" : "differs";
        cells[REQUIRED] = "same";
    } else {
        CellFigures figures = figure_cell_in_full(arena, rule, cell);
        cells[CANDIDATE] = figures.value ? figures.value : "not finite";
        cells[REQUIRED] =
            figures.bound ? arena_concat(arena, "\u2264 ", figures.bound, NULL) : NULL;
    }
}

typedef struct {
    const char *name;
    const char *(*sentence)(Arena *arena, const RuleResult *rule); /* NULL: the wording's */
    const char *(*need)(Arena *arena, const RuleResult *rule, CellFigures figures,
                        const char *where);
    const char *(*demand)(Arena *arena, const Rule *rule);
    void (*fill_row)(Arena *arena, const RuleResult *rule, const char **cells);
} Kind;

static const Kind *kind_of(const Rule *rule) {
    static const Kind kinds[] = {
        {"speedup", speedup_sentence, speedup_need, speedup_demand, speedup_row},
        {"quality", quality_sentence, quality_need, quality_demand, quality_row},
        {"determinism", determinism_sentence, determinism_need, determinism_demand,
         determinism_row}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (strcmp(kinds[i].name, rule->type->name) == 0)
            return &kinds[i];
    return NULL;
}

const char *kind_title(Arena *arena, const Rule *rule) {
    return arena_printf(arena, "%c%s", g_ascii_toupper(*rule->type->name), rule->type->name + 1);
}

const char *kind_sentence(const Section *section, const RuleResult *rule) {
    const Kind *kind = kind_of(rule->rule);
    const CellResult *cell = rule->deciding;
    bool is_usual =
        !cell || (cell->reason != REASON_NON_FINITE && cell->reason <= REASON_NOTHING_TO_COMPARE);
    const char *sentence = kind && is_usual ? kind->sentence(section->arena, rule) : NULL;
    return sentence ? sentence : reason_of_rule(section->arena, section->study, rule);
}

const char *kind_need(const Section *section, const RuleResult *rule) {
    Arena *arena = section->arena;
    const Kind *kind = kind_of(rule->rule);
    const char *where = cell_phrase(arena, rule->deciding->cell);
    if (rule->deciding->reason == REASON_NON_FINITE)
        return arena_printf(arena, "%s to be finite%s", rule->rule->metric->name.label, where);
    if (rule->deciding->reason == REASON_FAILED_CHECK)
        return arena_printf(arena, "%s to pass%s", rule->rule->metric->name.label, where);
    return kind ? kind->need(arena, rule, figure_cell_in_full(arena, rule, rule->deciding), where)
                : arena_concat(
                      arena, "another result: ", reason_of_rule(arena, section->study, rule), NULL);
}

const char *kind_demand(Arena *arena, const Rule *rule) {
    const Kind *kind = kind_of(rule);
    if (kind)
        return kind->demand(arena, rule);
    Demand demand = {rule, &rule->thresholds, .against = NULL};
    return arena_concat(arena, rule->metric->name.label, " ",
                        wording_of(rule)->requirement(arena, &demand), NULL);
}

void kind_fill_row(Arena *arena, const RuleResult *rule, const char **cells) {
    const Kind *kind = kind_of(rule->rule);
    Demand demand = {rule->rule, rule->thresholds, .against = rule->against};
    if (kind)
        kind->fill_row(arena, rule, cells);
    else
        cells[REQUIRED] = wording_of(rule->rule)->requirement(arena, &demand);
}

const char *kind_question(const Section *section, const RuleResult *rule) {
    Arena *arena = section->arena;
    if (rule->rule->type->across_builds || doubt_is_special(rule->deciding))
        return reason_of_rule(arena, section->study, rule);
    if (reason_missing(arena, rule))
        return what_is_missing(arena, rule);
    return arena_concat(arena, rule->rule->metric->name.label, " is too close to its bound to call",
                        reason_places(arena, rule, REASON_STRADDLES_BOUND), NULL);
}

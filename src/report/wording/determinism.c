#include "report/wording/wording.h"

#include <math.h>

static const char *heading(Arena *arena, const Metric *metric) {
    return figure_heading(arena, arena_concat(arena, metric->name.label, " spread", NULL), metric);
}

static CellFigures figures(Arena *arena, const RuleResult *rule, const CellResult *cell) {
    const Metric *metric = rule->rule->metric;
    CellFigures shown = {0};
    if (cell->reason == REASON_NOT_MEASURED && cell->builds > 0)
        shown.instead =
            arena_printf(arena, "%d build%s", cell->builds, cell->builds == 1 ? "" : "s");
    else if (cell->result != RESULT_UNKNOWN && metric->better == BETTER_SAME)
        shown.instead = cell->result == RESULT_PASS ? "the same" : "differs";
    if (isnan(cell->value) || cell->result == RESULT_UNKNOWN)
        return shown;
    int decimals = figure_decimals_apart(cell->value, cell->bound, cell->own->value.decimals);
    decimals = figure_decimals_apart(cell->bound, 0, decimals);
    shown.number = figure_fixed(arena, cell->value, decimals);
    shown.value = figure_with_unit(arena, metric, shown.number);
    shown.bare_bound = figure_fixed(arena, cell->bound, decimals);
    shown.bound = figure_with_unit(arena, metric, shown.bare_bound);
    return shown;
}

static const char *requirement(Arena *arena, const Demand *demand) {
    return demand->common.bound
               ? arena_concat(arena, "at most ", demand->common.bound, NULL)
               : arena_printf(arena, "needs %s builds", demand->thresholds->builds.text);
}

/* With no cell that has enough builds, any hardware will do; else it is those that the policy asks
 * for. */
static bool wants_builds(const RuleResult *rule, const Hardware *hardware) {
    const CellResult *cell = reason_cell_at(rule, (Cell){hardware, NULL});
    return !rule->deciding || (cell && cell->gated && cell->reason == REASON_NOT_MEASURED);
}

static int most_builds(const RuleResult *rule) {
    int most = 0;
    EACH (cell, rule->left_out)
        most =
            cell->gated && wants_builds(rule, cell->cell.hardware) ? MAX(most, cell->builds) : most;
    return most;
}

/* Where more builds would settle it soonest: " on B200 or B300", or "". */
static const char *where_to_build(Arena *arena, const Study *study, const RuleResult *rule) {
    int most = most_builds(rule);
    Words places = {.arena = arena};
    size_t total = 0;
    EACH (cell, rule->left_out)
        if (most > 0 && !rule->deciding && cell->gated && cell->builds == most &&
            cell_label(arena, cell->cell) && total++ < REASON_MOST_LISTED)
            words_add(&places, cell_label(arena, cell->cell));
    EACH (hardware, study->hardware)
        if ((most == 0 || rule->deciding) && wants_builds(rule, hardware) && hardware->gated &&
            selection_has(rule->rule->hardware, &hardware->name) && total++ < REASON_MOST_LISTED)
            words_add(&places, hardware->name.label);
    return total
               ? arena_concat(arena, " on ",
                              reason_list(&places, total, rule->deciding ? " and " : " or "), NULL)
               : "";
}

static const char *too_few_builds(Arena *arena, const Study *study, const RuleResult *rule) {
    int most = most_builds(rule), wanted = (int)rule->thresholds->builds.amount;
    const char *where = where_to_build(arena, study, rule);
    const char *needs =
        arena_printf(arena, "%s%d", reason_origin(arena, &rule->thresholds->builds), wanted);
    if (most == 0)
        return arena_printf(arena, "has no build; measure %s builds%s", needs, where);
    return arena_printf(
        arena, "has %d build%s of %s; measure %s%s", most, most == 1 ? "" : "s", needs,
        wanted == 2 ? "a second" : arena_printf(arena, "%d more", wanted - most), where);
}

static const char *reason(Arena *arena, const Study *study, const RuleResult *rule) {
    const CellResult *cell = rule->deciding;
    if (!cell || cell->reason == REASON_NOT_MEASURED)
        return too_few_builds(arena, study, rule);
    const char *where = cell_phrase(arena, cell->cell);
    if (rule->rule->metric->better == BETTER_SAME)
        return cell->result == RESULT_PASS
                   ? arena_printf(arena, "is the same in %d builds%s", cell->builds, where)
                   : arena_printf(arena, "differs between builds%s, needs to be the same", where);
    CellFigures shown = figure_cell(arena, rule, cell);
    const char *why = "";
    if (cell->against_spread > cell->allowance)
        why = arena_concat(arena, " (the spread of ", rule->against->name.label, ")", NULL);
    else if (cell->by_quality_rule)
        why = " (the quality allowance)";
    else if (rule->thresholds->tolerance.origin != FROM_RULE)
        why = arena_concat(arena, " (", reason_origin(arena, &rule->thresholds->tolerance),
                           rule->thresholds->tolerance.text, ")", NULL);
    return arena_printf(arena, "differs by %s between %d builds%s, allowed %s%s", shown.value,
                        cell->builds, where, shown.bound, why);
}

static void remedy(Arena *arena, Steps *steps, const Study *study, const RuleResult *rule) {
    if (doubt_is_special(rule->deciding)) {
        doubt_remedy(arena, steps, study, rule);
        return;
    }
    int most = most_builds(rule), more = (int)rule->thresholds->builds.amount - most;
    const char *builds =
        most == 1 && more == 1
            ? "a second build"
            : arena_printf(arena, "%d %sbuild%s", more, most ? "more " : "", more == 1 ? "" : "s");
    doubt_add_step(arena, steps, "measure ", rule->rule->metric,
                   arena_concat(arena, " for ", builds, where_to_build(arena, study, rule), NULL));
}

static Clause clause(Arena *arena, const RuleResult *rule) {
    if (doubt_is_special(rule->deciding))
        return doubt_clause(arena, rule, rule->rule->type->subject);
    if (rule->deciding && rule->deciding->reason == REASON_NON_FINITE)
        return (Clause){"loses too much quality", "lose too much quality", .opening = NULL};
    if (rule->deciding && rule->result == RESULT_FAIL)
        return (Clause){"disagree", "disagree",
                        .opening =
                            rule->deciding->builds == 2 ? "two builds of " : "the builds of "};
    return most_builds(rule) == 1 && !rule->deciding
               ? (Clause){"was built only once", "were built only once", .opening = NULL}
               : (Clause){"has too few builds to compare", "have too few builds to compare",
                          .opening = NULL};
}

static const char *title(Arena *arena, const Metric *metric) {
    return arena_concat(arena, metric->name.label, " between builds", NULL);
}

static const char *required(Arena *arena, const Study *study, const Demand *demand) {
    (void)study;
    if (demand->rule->metric->better == BETTER_SAME)
        return "the same";
    return demand->common.bare_bound
               ? arena_concat(arena, "\u2264 ", demand->common.bare_bound, NULL)
               : arena_printf(arena, "%s builds", demand->thresholds->builds.text);
}

static const char *lack(Arena *arena, const RuleResult *rule) {
    if (doubt_is_special(rule->deciding))
        return doubt_lack(arena, rule);
    int most = most_builds(rule);
    return most == 0   ? "not measured"
           : most == 1 ? "built once"
                       : arena_printf(arena, "only %d builds", most);
}

static const char *demand_text(Arena *arena, const Study *study, const Demand *demand) {
    (void)study;
    const Metric *metric = demand->rule->metric;
    const Threshold *tolerance = &demand->thresholds->tolerance;
    bool is_own = tolerance->origin == FROM_RULE && metric->better != BETTER_SAME;
    return arena_concat(
        arena, metric->better == BETTER_SAME ? "must be the same in " : "must agree between ",
        demand->thresholds->builds.text, " builds", is_own ? ", within " : NULL,
        reason_tolerance_size(arena, metric, tolerance), NULL);
}

static void put_details(Arena *arena, Node *json, const CellResult *cell) {
    node_put_number(arena, json, "builds", cell->builds);
}

const Wording determinism_wording = {.clause = clause,
                                     .title = title,
                                     .required = required,
                                     .lack = lack,
                                     .demand = demand_text,
                                     .heading = heading,
                                     .figures = figures,
                                     .requirement = requirement,
                                     .reason = reason,
                                     .remedy = remedy,
                                     .suffix = "",
                                     .put_details = put_details};

#include "report/wording/wording.h"

#include <math.h>

/* A gain below this prints as less than 1.00x. */
#define LEAST_LEVEL_GAIN 0.995

static const char *heading(Arena *arena, const Metric *metric) {
    return arena_concat(arena, metric->name.label, " gain", NULL);
}

static CellFigures figures(Arena *arena, const RuleResult *rule, const CellResult *cell) {
    CellFigures shown = {.bound = figure_min(arena, rule->thresholds)};
    if (!isnan(cell->value))
        shown.number = shown.value = figure_gain(arena, cell->value, cell->bound);
    if (cell->low < cell->high)
        shown.interval = figure_gain_range(arena, cell->low, cell->high, cell->bound);
    return shown;
}

static const char *requirement(Arena *arena, const Demand *demand) {
    return arena_printf(arena, "needs %s%s%s%s", figure_min(arena, demand->thresholds),
                        demand->against ? " over " : "",
                        demand->against ? demand->against->name.label : "",
                        demand->rule->any_cell ? " in one cell" : "");
}

/* What each cell that fails would have had to be, the deciding one first. */
static const char *needed_values(Arena *arena, const RuleResult *rule) {
    Words needs = {.arena = arena};
    size_t total = 0;
    bool has_target = false;
    for (int deciding = 1; deciding >= 0; deciding--)
        EACH (cell, rule->cells) {
            if (!cell->gated || cell->reason != REASON_BEYOND_BOUND ||
                (cell == rule->deciding) != deciding || total++ >= REASON_MOST_LISTED)
                continue;
            CellResult readable = *cell;
            readable.other = figure_readable(arena, cell->other);
            const char *target = figure_needed(arena, rule, &readable);
            const char *needed =
                target
                    ? arena_concat(arena, has_target ? "" : "the target is ", target, NULL)
                    : arena_concat(arena, "it has ", figure_cell(arena, rule, cell).number, NULL);
            has_target = target != NULL;
            words_add(&needs, arena_concat(arena, needed, cell_phrase(arena, cell->cell), NULL));
        }
    return reason_list(&needs, total, NULL);
}

static const char *needs_text(Arena *arena, const RuleResult *rule) {
    const Threshold *min = &rule->thresholds->min;
    Origin origin = min->origin;
    return arena_concat(arena, "needs ", figure_min(arena, rule->thresholds),
                        rule->rule->any_cell ? " in any cell" : "",
                        origin == FROM_DEFAULT  ? " by default"
                        : origin == FROM_POLICY ? " by policy"
                                                : "",
                        min->format ? " for " : NULL, min->format, NULL);
}

static const char *reason(Arena *arena, const Study *study, const RuleResult *rule) {
    const CellResult *cell = rule->deciding;
    const char *gains = figure_rule_gains(arena, rule);
    const char *needs = needs_text(arena, rule);
    const char *missing = reason_missing(arena, rule);
    if (reason_places(arena, rule, REASON_NOTHING_TO_COMPARE))
        missing = arena_concat(arena, missing, ": add that row, or write the gain", NULL);
    if (!cell || !gains)
        return arena_concat(arena, missing, "; ", needs, NULL);
    const char *head = arena_concat(
        arena, gains, rule->against == study->baseline ? "" : " over ",
        rule->against == study->baseline ? "" : rule->against->name.label, ", ", needs, NULL);
    if (cell->reason == REASON_BEYOND_BOUND)
        return arena_concat(arena, head, " (", needed_values(arena, rule), ")", NULL);
    const char *where = cell_phrase(arena, cell->cell);
    const char *interval = figure_cell(arena, rule, cell).interval;
    if (cell->reason == REASON_STRADDLES_BOUND)
        return arena_printf(arena, "%s; it could be anywhere from %s%s: %s", head, interval, where,
                            doubt_more_data(arena, study, rule, cell));
    if (cell->reason != REASON_WITHIN_BOUND)
        return arena_concat(arena, head, "; it ", missing, NULL);
    return arena_concat(arena, head, " (", rule->rule->any_cell ? "highest" : "lowest", where,
                        interval ? ", interval " : "", interval ? interval : "", ")", NULL);
}

/* By GainKind. What is worse is followed by the partner's name. */
static const struct {
    const char *subject, *too_little[2], *worse[2];
} kinds[] = {
    {"speed",
     {"gains too little speed", "gain too little speed"},
     {"is slower than ", "are slower than "}},
    {"size",
     {"saves too little space", "save too little space"},
     {"is larger than ", "are larger than "}},
    {"energy",
     {"saves too little energy", "save too little energy"},
     {"uses more energy than ", "use more energy than "}},
    {"efficiency", {"falls short of a required gain", "fall short of a required gain"}, {NULL}},
};

static Clause clause(Arena *arena, const RuleResult *rule) {
    GainKind kind = figure_gain_kind(rule->rule->metric);
    if (rule->result == RESULT_UNKNOWN)
        return doubt_clause(arena, rule, kinds[kind].subject);
    if (rule->deciding->reason == REASON_NON_FINITE)
        return (Clause){"has a result that is not finite", "have results that are not finite",
                        .opening = NULL};
    const CellResult *loss = NULL, *pass = NULL;
    bool always_loses = true;
    EACH (cell, rule->cells) {
        if (!cell->gated || !cell->own)
            continue;
        bool loses = cell->high < LEAST_LEVEL_GAIN && !cell->may_be_higher;
        always_loses &= loses;
        loss = loses ? cell : loss;
        pass = !loses && cell->result == RESULT_PASS ? cell : pass;
    }
    /* Where it passes nowhere, "too little" is true of every result. */
    if (!kinds[kind].worse[0] || !loss || !(always_loses || pass))
        return (Clause){kinds[kind].too_little[0], kinds[kind].too_little[1], .opening = NULL};
    const char *partner = reason_partner(arena, rule->against),
               *where = !pass                                        ? ""
                        : pass->cell.workload == loss->cell.workload ? " on some devices"
                                                                     : " on some workloads";
    return (Clause){arena_concat(arena, kinds[kind].worse[0], partner, where, NULL),
                    arena_concat(arena, kinds[kind].worse[1], partner, where, NULL),
                    .opening = NULL};
}

static const char *title(Arena *arena, const Metric *metric) {
    GainKind kind = figure_gain_kind(metric);
    return kind == GAIN_IN_SIZE
               ? metric->name.label
               : arena_printf(arena, "%s (%s)", kind == GAIN_IN_SPEED ? "Speedup" : "Gain",
                              metric->name.label);
}

static const char *required(Arena *arena, const Study *study, const Demand *demand) {
    (void)study;
    const Metric *metric = demand->rule->metric;
    double min = demand->thresholds->min.amount;
    bool is_share = metric_is_size(metric) && metric->better == BETTER_LOWER;
    return arena_concat(arena, is_share && min < 1 ? "\u2264 " : "\u2265 ",
                        is_share ? figure_saving(arena, min)
                                 : figure_min(arena, demand->thresholds),
                        demand->rule->any_cell ? " at best" : "", NULL);
}

static const char *demand_text(Arena *arena, const Study *study, const Demand *demand) {
    (void)study;
    return arena_printf(arena, "must gain at least %s over %s%s%s",
                        figure_min(arena, demand->thresholds),
                        reason_partner(arena, demand->against),
                        demand->rule->any_cell ? " on at least one device and workload" : "",
                        demand->thresholds->needs_proof ? ", shown by an interval" : "");
}

static double origin(const RuleResult *rule, const CellResult *cell) {
    (void)rule, (void)cell;
    return 1;
}

const Wording speedup_wording = {.clause = clause,
                                 .title = title,
                                 .required = required,
                                 .lack = doubt_lack,
                                 .demand = demand_text,
                                 .heading = heading,
                                 .figures = figures,
                                 .requirement = requirement,
                                 .reason = reason,
                                 .remedy = doubt_remedy,
                                 .origin = origin,
                                 .suffix = "x"};

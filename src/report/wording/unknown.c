/* Why a rule is unknown, and what would settle it. */
#include "report/wording/wording.h"

/* Nobody runs more rounds than this to settle a gain. */
enum { MOST_ROUNDS_ADVISED = 1000 };

typedef struct {
    Arena *arena;
    const Study *study;
    const RuleResult *rule;
    const CellResult *cell; /* the first that is unknown for the reason at hand */
    const char *where;      /* of all that are */
} Case;

static Unsettled too_close(Case open) {
    Arena *arena = open.arena;
    const CellResult *cell = open.cell;
    unsigned count = cell->settled_by;
    bool of_gains = open.rule->rule->type->of_gains;
    Unsettled unknown = {arena_concat(arena, "is too close to tell", open.where, NULL), NULL};
    if (!figure_has_interval(cell))
        unknown.cure = "give the samples of one job, in place of a range";
    else if (cell->own->value.total && !cell->own->value.examples && cell->own->value.file)
        unknown.cure = "compare results per example, as from lm-eval's --log_samples";
    else if (cell->own->value.total)
        unknown.cure = count ? arena_printf(arena, "score about %u examples in a fresh run", count)
                             : "score more examples in a fresh run";
    else if (!count)
        unknown.cure = "take more samples in a fresh run";
    /* A second job beside the first would not narrow the interval. */
    else if (count <= MOST_ROUNDS_ADVISED)
        unknown.cure =
            of_gains && node_get(open.study->root, "measure")
                ? arena_printf(arena, "run studygate measure --replace --rounds %u", count)
                : arena_printf(arena, "take about %u samples in a fresh run", count);
    return unknown;
}

static Unsettled nothing_to_compare(Case open) {
    Arena *arena = open.arena;
    const Variant *against = open.rule->against;
    const char *partner = reason_quoted(arena, against->name.label);
    bool of_gains = open.rule->rule->type->of_gains;
    const char *crash = reason_crash(against, open.cell->cell);
    if (crash)
        return (Unsettled){arena_printf(arena, "cannot be compared, since %s failed%s (%s)",
                                        partner, open.where, crash),
                           of_gains ? "remove the rule, and waive speedup with that reason"
                                    : "give the rule a limit"};
    return (Unsettled){arena_printf(arena, "has no value of %s%s to compare with%s", partner,
                                    of_gains ? " in the same job" : "", open.where),
                       of_gains ? "add that row, or write the gain"
                                : "add that row, or give the rule a limit"};
}

static Unsettled unlike_runs(Case open) {
    const CellResult *cell = open.cell;
    Unlikeness unlike = cell->doubted && cell->other
                            ? value_unlikeness(&cell->doubted->value, &cell->other->value)
                            : (Unlikeness){0};
    const char *how = unlike.what ? arena_printf(open.arena, " (%s: %s against %s)", unlike.what,
                                                 unlike.own ? unlike.own : "none",
                                                 unlike.other ? unlike.other : "none")
                                  : "";
    return (Unsettled){
        arena_concat(open.arena, "comes from runs that did different work", open.where, how, NULL),
        "repeat the runs with the same settings"};
}

static Unsettled set_aside(Case open) {
    const Measurement *doubted = open.cell->doubted;
    const Row *row = doubted->row;
    return (Unsettled){arena_printf(open.arena, "has a value of %s%s that is set aside (%s)",
                                    reason_quoted(open.arena, row->variant->name.label),
                                    cell_phrase(open.arena, row->cell), doubted->value.set_aside),
                       row->set_aside ? "measure it again, and retire the old run"
                                      : "mend, delete or retire the value"};
}

static Unsettled too_few_builds(Case open) {
    int most = 0;
    EACH (cell, open.rule->left_out)
        if (cell->gated && (!open.cell || cell->cell.hardware == open.cell->cell.hardware))
            most = MAX(most, cell->builds);
    const char *needed = open.rule->thresholds->builds.text;
    return (Unsettled){
        arena_printf(open.arena, "is not known, with %d of %s builds%s", most, needed, open.where),
        "measure another build, or waive determinism in place of the rule"};
}

static Unsettled plainly(Case open, const char *cause, const char *cure) {
    return (Unsettled){arena_concat(open.arena, cause, open.where, NULL), cure};
}

static Unsettled explain(Case open, Reason reason) {
    const Rule *rule = open.rule->rule;
    switch (reason) {
    case REASON_NOT_MEASURED:
        if (open.cell && reason_crash(open.rule->candidate, open.cell->cell))
            return (Unsettled){
                arena_concat(open.arena, "has no figure", open.where, "; a run failed", NULL),
                NULL};
        if (rule->type->across_builds)
            return too_few_builds(open);
        return plainly(open,
                       rule->mean_cell ? "was not measured for every workload" : "was not measured",
                       NULL);
    case REASON_NOTHING_TO_COMPARE:
        return nothing_to_compare(open);
    case REASON_STRADDLES_BOUND:
        return too_close(open);
    case REASON_TOO_FEW_SAMPLES:
        return plainly(open, "may be the best of many by luck, with so few samples",
                       too_close(open).cure);
    case REASON_SET_ASIDE:
        return set_aside(open);
    case REASON_UNLIKE_RUNS:
        return unlike_runs(open);
    case REASON_ONLY_A_BOUND:
        return plainly(open, "is only a bound, and may be worse", "give the figure itself");
    case REASON_MEDIAN_HIDES:
        return plainly(open, "passes by its median, but not by its mean",
                       "read scores of examples with \"as: examples\"");
    case REASON_SINGLE_NUMBER:
        return plainly(open, "needs an interval, and is a single number",
                       rule->metric->is_speed ? "give samples"
                                              : "give samples, a count or examples");
    case REASON_NO_ORIGIN:
        return plainly(open, "counts its loss from the baseline, which has no value",
                       "measure the baseline too");
    case REASON_NO_ROOM:
        return plainly(open, "is compared with a figure that leaves the tolerance no room",
                       "give the rule a limit");
    default:
        return plainly(open, "is not settled", NULL);
    }
}

/* Of the cells that count and have the first one's reason. */
static const char *places_like(Arena *arena, const RuleResult *rule, const CellResult *first) {
    Words places = {.arena = arena};
    size_t total = 0;
    EACH (cell, rule->cells)
        if (reason_counts(rule, cell) && cell->reason == first->reason &&
            total++ < REASON_MOST_LISTED) {
            const char *label = cell_label(arena, reason_place(rule, cell));
            words_add(&places, label ? label : "no stated hardware");
        }
    if (total == 1)
        return reason_where(arena, rule, first);
    return arena_concat(arena, reason_place(rule, first).hardware ? " on " : " for ",
                        reason_list(&places, total, " and "), NULL);
}

Unsettled wording_unknown(Arena *arena, const Study *study, const RuleResult *rule) {
    if (!rule->deciding)
        return explain((Case){arena, study, rule, NULL, ""}, REASON_NOT_MEASURED);
    Words causes = {.arena = arena}, cures = {.arena = arena};
    unsigned told = 0; /* a bit for each reason */
    EACH (cell, rule->cells) {
        if (cell->result != RESULT_UNKNOWN || !reason_counts(rule, cell) ||
            told >> cell->reason & 1)
            continue;
        told |= 1U << cell->reason;
        Unsettled one =
            explain((Case){arena, study, rule, cell, places_like(arena, rule, cell)}, cell->reason);
        words_add(&causes, one.cause);
        if (one.cure)
            words_add_once(&cures, one.cure);
    }
    return (Unsettled){words_join(&causes, ", ", ", and "),
                       cures.count ? words_join(&cures, "; ", "; ") : NULL};
}

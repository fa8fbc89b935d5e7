#include "report/wording/doubts.h"

bool doubt_is_special(const CellResult *cell) {
    return cell && cell->result == RESULT_UNKNOWN && cell->reason > REASON_NOTHING_TO_COMPARE;
}

/* The first cell with this reason that stands in the way, or NULL. */
static const CellResult *cell_with(const RuleResult *rule, Reason reason) {
    EACH (cell, rule->cells)
        if (reason_counts(rule, cell) && cell->reason == reason)
            return cell;
    return NULL;
}

const char *doubt_more_data(Arena *arena, const Study *study, const RuleResult *rule,
                            const CellResult *cell) {
    unsigned count = cell->settled_by;
    const Measurement *const sides[] = {cell->own, cell->other};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        if (sides[i] && sides[i]->value.form == VALUE_RANGE && rule->rule->metric->is_speed)
            return "give the samples, or a row for each run, in place of the range";
    if (cell->own && cell->own->value.total)
        return count ? arena_printf(arena, "score about %u examples in a fresh run", count)
                     : "score more examples in a fresh run";
    /* A second job beside the first would not narrow the interval. */
    if (node_get(study->root, "measure") && rule->rule->metric->is_speed)
        return count ? arena_printf(arena, "run studygate measure --replace --rounds %u", count)
                     : "run studygate measure --replace with more --rounds";
    return count ? arena_printf(arena, "take about %u samples in a fresh run", count)
                 : "take more samples";
}

static const char *unlike_work(Arena *arena, const CellResult *cell, const char *where) {
    Unlikeness unlike = cell->doubted && cell->other
                            ? value_unlikeness(&cell->doubted->value, &cell->other->value)
                            : (Unlikeness){0};
    const char *how = unlike.what ? arena_printf(arena, " (%s: %s against %s)", unlike.what,
                                                 unlike.own ? unlike.own : "none",
                                                 unlike.other ? unlike.other : "none")
                                  : "";
    return arena_printf(arena, "the runs%s did different work%s", where, how);
}

Doubt doubt_explained(Arena *arena, const Study *study, const RuleResult *rule,
                      const CellResult *cell) {
    const char *where = cell_phrase(arena, cell->cell);
    switch (cell->reason) {
    case REASON_SET_ASIDE:
        return (Doubt){arena_printf(arena, "the value of %s%s is set aside (%s)",
                                    cell->doubted->row->variant->name.label,
                                    cell_phrase(arena, cell->doubted->row->cell),
                                    cell->doubted->value.set_aside),
                       "mend, delete or retire the value"};
    case REASON_UNLIKE_RUNS:
        return (Doubt){unlike_work(arena, cell, where), "repeat the runs with the same settings"};
    case REASON_ONLY_A_BOUND:
        return (Doubt){
            arena_printf(arena, "only a bound is known%s, and the truth may be worse", where),
            "give the figure itself"};
    case REASON_MEDIAN_HIDES:
        return (Doubt){arena_printf(arena, "the median passes%s and the mean does not", where),
                       "read scores of examples with \"as: examples\""};
    case REASON_SINGLE_NUMBER:
        return (Doubt){
            arena_printf(arena, "the whole interval must pass, and a single number%s has none",
                         where),
            rule->rule->metric->is_speed ? "give samples" : "give samples, a count or examples"};
    case REASON_TOO_FEW_SAMPLES:
        return (Doubt){arena_printf(arena,
                                    "the best of many results may be luck with so few samples%s",
                                    where),
                       doubt_more_data(arena, study, rule, cell)};
    default:
        return (Doubt){arena_printf(arena, "the loss counts from %s, which has no value%s",
                                    study->baseline->name.label, where),
                       "measure the baseline too"};
    }
}

static Clause about(Arena *arena, const char *singular, const char *plural, const char *rest,
                    const char *subject) {
    return (Clause){arena_concat(arena, singular, rest, NULL),
                    arena_concat(arena, plural, rest, NULL), .topic = subject};
}

Clause doubt_clause(Arena *arena, const RuleResult *rule, const char *subject) {
    switch (doubt_is_special(rule->deciding) ? rule->deciding->reason : REASON_NOT_MEASURED) {
    case REASON_SET_ASIDE:
        return about(arena, "depends", "depend", " on a result that is set aside", NULL);
    case REASON_UNLIKE_RUNS:
        return about(arena, "was", "were", " compared on runs that did different work", NULL);
    case REASON_ONLY_A_BOUND:
        return about(arena, "has", "have", " only a bound for ", subject);
    case REASON_MEDIAN_HIDES:
        return about(arena, "passes", "pass", " only by the median on ", subject);
    case REASON_SINGLE_NUMBER:
        return about(arena, "has", "have", " no interval for ", subject);
    case REASON_TOO_FEW_SAMPLES:
        return about(arena, "has", "have", " too few samples for ", subject);
    case REASON_NO_ORIGIN:
        return about(arena, "was", "were", " not compared with the baseline on ", subject);
    default:
        break;
    }
    if (cell_with(rule, REASON_STRADDLES_BOUND))
        return about(arena, "is", "are", " too close to call on ", subject);
    if (cell_with(rule, REASON_NOTHING_TO_COMPARE))
        return about(
            arena, "was", "were",
            arena_printf(arena, " not compared with %s on ", reason_partner(arena, rule->against)),
            subject);
    bool is_partly = false;
    EACH (cell, rule->cells)
        is_partly |= cell->own && (cell->gated || cell->in_mean);
    return about(arena, "was", "were",
                 is_partly ? " only partly measured for " : " not measured for ", subject);
}

const char *doubt_lack(Arena *arena, const RuleResult *rule) {
    if (doubt_is_special(rule->deciding))
        return rule->deciding->reason == REASON_SET_ASIDE ? "set aside" : "not comparable";
    if (cell_with(rule, REASON_NOTHING_TO_COMPARE))
        return arena_printf(arena, "no %s figure", rule->against->name.label);
    return rule->deciding && rule->deciding->is_mean ? "incomplete" : "not measured";
}

void doubt_add_step(Arena *arena, Steps *steps, const char *before, const Metric *metric,
                    const char *after) {
    Step *home = NULL;
    EACH (step, *steps)
        home = strcmp(step->before, before) == 0 && strcmp(step->after, after) == 0 ? step : home;
    if (!home) {
        home = LIST_PUSH(arena, *steps);
        *home = (Step){before, after, {.arena = arena}};
    }
    if (metric)
        words_add_once(&home->metrics, reason_quoted(arena, metric->name.label));
}

const char *doubt_steps_text(Arena *arena, Steps steps) {
    Words sentences = {.arena = arena};
    EACH (step, steps) {
        char *text =
            arena_concat(arena, step->before, reason_all(&step->metrics), step->after, NULL);
        *text = (char)(sentences.count ? g_ascii_toupper(*text) : *text);
        words_add(&sentences, text);
    }
    return words_join(&sentences, ". ", ". ");
}

static void add_cure(Arena *arena, Steps *steps, const Study *study, const RuleResult *rule,
                     const CellResult *cell) {
    const Row *row = cell->reason == REASON_SET_ASIDE ? cell->doubted->row : NULL;
    Doubt doubt = doubt_explained(arena, study, rule, cell);
    if (row && row->set_aside)
        doubt_add_step(arena, steps,
                       arena_printf(arena, "measure %s again%s, and retire the old run (%s)",
                                    reason_partner(arena, row->variant),
                                    cell_phrase(arena, row->cell), row->set_aside),
                       NULL, "");
    else if (row)
        doubt_add_step(arena, steps, "mend, delete or retire ", rule->rule->metric,
                       arena_printf(arena, " of %s%s (%s)", reason_partner(arena, row->variant),
                                    cell_phrase(arena, row->cell), cell->doubted->value.set_aside));
    else
        doubt_add_step(arena, steps, arena_concat(arena, doubt.cure, " for ", NULL),
                       rule->rule->metric, arena_concat(arena, ", since ", doubt.cause, NULL));
}

void doubt_remedy(Arena *arena, Steps *steps, const Study *study, const RuleResult *rule) {
    const Metric *metric = rule->rule->metric;
    const char *unmeasured = reason_places(arena, rule, REASON_NOT_MEASURED),
               *alone = reason_places(arena, rule, REASON_NOTHING_TO_COMPARE);
    const CellResult *close = cell_with(rule, REASON_STRADDLES_BOUND);
    if (!rule->rule->type->across_builds && (unmeasured || !rule->deciding))
        doubt_add_step(arena, steps, "measure ", metric,
                       arena_concat(arena, rule->rule->mean_cell ? " for every workload" : "",
                                    unmeasured, NULL));
    if (alone)
        doubt_add_step(arena, steps,
                       arena_printf(arena, "add the %s value of ", rule->against->name.label),
                       metric,
                       arena_concat(arena, alone,
                                    metric->is_speed ? ", from the same job, or write the gain"
                                                     : ", or give the rule a limit",
                                    NULL));
    if (close)
        doubt_add_step(
            arena, steps,
            arena_concat(arena, doubt_more_data(arena, study, rule, close), " (", NULL), metric,
            arena_concat(arena, reason_places(arena, rule, REASON_STRADDLES_BOUND), ")", NULL));
    for (Reason reason = REASON_SET_ASIDE; reason <= REASON_NO_ORIGIN; reason++) {
        const CellResult *cell = cell_with(rule, reason);
        if (cell)
            add_cure(arena, steps, study, rule, cell);
    }
}

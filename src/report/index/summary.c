#include "report/index/summary.h"

#include "report/wording/figures.h"

#include <math.h>

enum { MOST_TOLERANCES = 8, MOST_METRICS = 3 };

static IndexSummary read_candidate(const CandidateResult *candidate) {
    IndexSummary summary = {candidate, .lowest_gain = NAN, .highest_gain = NAN};
    EACH (rule, candidate->rules)
        if (rule->rule->kind == RULE_SPEEDUP &&
            (!summary.speedup ||
             (rule->result == RESULT_FAIL && summary.speedup->result != RESULT_FAIL)))
            summary.speedup = rule;
    if (!summary.speedup)
        return summary;
    EACH (cell, summary.speedup->cells)
        if (cell->gated) {
            summary.lowest_gain = fmin(summary.lowest_gain, cell->value);
            summary.highest_gain = fmax(summary.highest_gain, cell->value);
        }
    return summary;
}

static size_t count_obstacles(const CandidateResult *candidate) {
    size_t count = candidate->failures.count;
    EACH (rule, candidate->rules)
        count += rule->result != RESULT_PASS;
    return count;
}

/* One that was timed says more than one that was not. */
static bool stands_before(const IndexSummary *a, const IndexSummary *b) {
    if (!isnan(a->lowest_gain) != !isnan(b->lowest_gain))
        return !isnan(a->lowest_gain);
    size_t own = count_obstacles(a->candidate), other = count_obstacles(b->candidate);
    return own != other ? own < other : a->lowest_gain > b->lowest_gain;
}

static IndexSummary choose_candidate(const Judgement *judgement) {
    IndexSummary best = read_candidate(judgement->candidates.items);
    size_t count = 0;
    EACH (candidate, judgement->candidates) {
        if (candidate->outcome != judgement->outcome)
            continue;
        IndexSummary summary = read_candidate(candidate);
        if (count++ == 0 || stands_before(&summary, &best))
            best = summary;
    }
    best.sharing_outcome = count;
    return best;
}

/* It says what the gain is in, and over what, unless that is time and the baseline. */
static const char *describe_gain(Arena *arena, const RuleResult *rule) {
    const char *gain = rule ? figure_rule_gains(arena, rule) : NULL;
    if (gain && metric_is_size(rule->rule->metric))
        gain = arena_concat(arena, gain, " in ", rule->rule->metric->name.label, NULL);
    if (gain && rule->against->role != ROLE_BASELINE)
        gain = arena_concat(arena, gain, " over ", rule->against->name.label, NULL);
    return gain;
}

/* "quality (lDDT, RMSD)", for the deciding rules of one kind. */
static void describe_kind(Words *kinds, const IndexSummary *summary, RuleKind kind) {
    Words metrics = {.arena = kinds->arena};
    EACH (rule, summary->deciding)
        if ((*rule)->rule->kind == kind && metrics.count <= MOST_METRICS)
            words_add_once(&metrics, (*rule)->rule->metric->name.label);
    if (metrics.count > MOST_METRICS)
        metrics.items[MOST_METRICS] = "...";
    if (metrics.count > 0)
        words_add(kinds, arena_printf(kinds->arena, "%s (%s)", rule_kind_name(kind),
                                      words_join(&metrics, ", ", ", ")));
}

static const char *describe_decision(Arena *arena, const IndexSummary *summary) {
    const CandidateResult *candidate = summary->candidate;
    if (candidate->verdict == VERDICT_SHIP)
        return "every rule passes";
    Words kinds = {.arena = arena};
    for (RuleKind kind = 0; kind < RULE_KINDS; kind++)
        describe_kind(&kinds, summary, kind);
    bool failed = candidate->verdict == VERDICT_NO_SHIP;
    if (kinds.count == 0)
        return *(failed ? candidate->failures : candidate->gaps).items;
    return arena_concat(arena, failed ? "fails " : "unknown: ", words_join(&kinds, ", ", ", "),
                        NULL);
}

static void read_rule(Arena *arena, IndexSummary *summary, const RuleResult *rule) {
    bool failed = summary->candidate->verdict == VERDICT_NO_SHIP;
    if (rule->result == (failed ? RESULT_FAIL : RESULT_UNKNOWN))
        *LIST_PUSH(arena, summary->deciding) = rule;
    const Threshold *tolerance = &rule->rule->tolerance;
    if (rule->rule->kind == RULE_QUALITY && summary->tolerances.count < MOST_TOLERANCES)
        words_add_once(&summary->tolerances,
                       tolerance->origin == FROM_NOWHERE ? "limit" : tolerance->text);
}

IndexSummary index_summarise(Arena *arena, const Judgement *judgement) {
    IndexSummary summary = choose_candidate(judgement);
    summary.tolerances = summary.exceptions = (Words){.arena = arena};
    EACH (rule, summary.candidate->rules)
        read_rule(arena, &summary, rule);
    EACH (exception, judgement->exceptions)
        words_add_once(&summary.exceptions, exception->code);
    summary.gain = describe_gain(arena, summary.speedup);
    summary.decided_by = describe_decision(arena, &summary);
    return summary;
}

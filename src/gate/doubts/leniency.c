/* What passes only because the record asks less than it might: `relaxed`, `loose-limit`,
 * `hidden-failure`, `averaged` and `no-format`. */
#include "gate/private.h"

/* What would hold without the rule's own thresholds; NULL if that is the same. A limit on a
 * distance needs no reason, so it stays. */
static const Thresholds *without_own(const Gate *gate, const RuleResult *rule) {
    const Thresholds *own = rule->thresholds;
    if (!own->usual || !rule->rule->metric->is_distance || own->limit.origin != FROM_RULE ||
        own->usual->limit.origin != FROM_NOWHERE)
        return own->usual;
    Thresholds usual = *own->usual;
    usual.limit = own->limit;
    usual.tolerance = (Threshold){0};
    return own->departures.count ? arena_copy(gate->arena, &usual, sizeof usual) : NULL;
}

/* Doubts the own thresholds of `lenient`, if `again` does not pass among the `stricter` rules. */
static void judge_again(const Gate *gate, CandidateResult *candidate, const RuleResult *lenient,
                        RuleResult again, const CandidateResult *stricter) {
    const Thresholds *own = lenient->thresholds;
    judge_rule(gate, stricter, &again);
    const CellResult *cell = again.deciding;
    if (again.result == RESULT_PASS || again.excused || !cell)
        return;
    /* A limit is also for values that have no floor, and that is no leniency. */
    if (own->limit.origin == FROM_RULE && !cell_is_judged(cell) &&
        cell->reason != REASON_MEDIAN_HIDES &&
        !is_worse(cell->value, cell->bound, rule_better(again.rule)))
        return;
    Remark remark = {CODE_LOOSE_LIMIT, .detail = DETAIL_OWN_LIMIT, lenient->rule->span,
                     .threshold = &own->limit};
    if (own->departures.count)
        remark = (Remark){CODE_RELAXED, .detail = DETAIL_OWN_THRESHOLD, own->departures.items->span,
                          .departure = own->departures.items};
    remark.reason = lenient->rule->reason;
    add_doubt(gate, candidate, with_result(gate, remark, &again, cell));
}

static void try_usual_thresholds(const Gate *gate, CandidateResult *candidate,
                                 const RuleResult *rule) {
    RuleResult strict = *rule;
    strict.thresholds = without_own(gate, rule);
    if (!strict.thresholds || rule->result != RESULT_PASS)
        return;
    judge_again(gate, candidate, rule, strict, candidate);
    /* Builds may differ by the room that a quality rule leaves, so it is lenient to them too. */
    EACH (builds, candidate->rules) {
        if (builds->rule->metric != rule->rule->metric || builds->result != RESULT_PASS ||
            !builds->deciding->by_quality_rule || !rule->deciding->other)
            continue;
        g_autofree RuleResult *rules =
            g_memdup2(candidate->rules.items, candidate->rules.count * sizeof *rules);
        rules[rule - candidate->rules.items] = strict;
        judge_again(gate, candidate, rule, *builds,
                    &(CandidateResult){.rules = {rules, candidate->rules.count}});
    }
}

/* Whether something leaves the cell out, and the first reason that is given for that. */
static bool is_left_out(const Variant *variant, const Rule *rule, Cell cell, const char **reason) {
    const struct {
        bool applies;
        const char *reason;
    } causes[] = {
        {cell.hardware && !cell.hardware->gated, cell.hardware ? cell.hardware->name.note : NULL},
        {cell.workload && !cell.workload->gated, cell.workload ? cell.workload->name.note : NULL},
        {!variant_runs_in(variant, cell), variant->name.note},
        {rule && !selection_has(rule->hardware, NAMED(cell.hardware)), rule ? rule->reason : NULL}};
    bool is_out = false;
    *reason = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
        is_out |= causes[i].applies;
        *reason = causes[i].applies && !*reason ? causes[i].reason : *reason;
    }
    return is_out;
}

static void take_hidden_fault(const Gate *gate, CandidateResult *candidate, Remark fault) {
    fault.code = CODE_HIDDEN_FAILURE;
    is_left_out(candidate->variant, NULL, fault.own ? fault.own->row->cell : fault.cell,
                &fault.reason);
    if (fault.effect == EFFECT_FAILS)
        add_doubt(gate, candidate, fault);
}

static bool has_rule_like(const CandidateResult *candidate, const Rule *rule, Cell cell) {
    EACH (other, candidate->rules)
        if (other->rule != rule && other->rule->type == rule->type &&
            other->rule->metric == rule->metric && rule_covers(other->rule, cell))
            return true;
    return false;
}

static bool is_gross_in(const Gate *gate, const RuleResult *rule, const Group *group) {
    Floor own = floor_of_rows(group_series(group, rule->candidate)),
          floor = floor_find(gate, rule, group);
    return is_grossly_worse(gate, &own, &floor);
}

static void check_left_out(const Gate *gate, CandidateResult *candidate, const RuleResult *rule) {
    const Rule *written = rule->rule;
    Remark hidden = {CODE_HIDDEN_FAILURE, .detail = DETAIL_FAILED_CELL, .reason = written->reason};
    EACH (cell, rule->cells)
        if (written->any_cell && rule->result == RESULT_PASS && cell->gated &&
            cell->result == RESULT_FAIL)
            add_doubt(gate, candidate, with_result(gate, hidden, rule, cell));
    EACH (group, written->metric->groups) {
        Cell place = group->cell;
        if (!is_left_out(rule->candidate, written, place, &hidden.reason) ||
            !selection_has(written->workloads, NAMED(place.workload)) ||
            !group_series(group, rule->candidate).count ||
            (!rule_covers(written, place) && has_rule_like(candidate, written, place)))
            continue;
        CellResult cell = judge_apart(gate, candidate, rule, group);
        /* One workload of a mean may lose more than the tolerance. A NaN is told as a fault. */
        bool is_spared = written->mean_cell && cell.reason == REASON_BEYOND_BOUND &&
                         !cell.by_limit && cell_is_gated((Cell){place.hardware, NULL}) &&
                         !cell_is_gated(place) && !is_gross_in(gate, rule, group);
        if ((cell.result == RESULT_FAIL && cell.reason != REASON_NON_FINITE && !is_spared) ||
            (cell.reason == REASON_UNLIKE_RUNS && !isnan(cell.floor) &&
             is_gross_in(gate, rule, group)))
            add_doubt(gate, candidate, with_result(gate, hidden, rule, &cell));
    }
}

static void check_mean(const Gate *gate, CandidateResult *candidate, const RuleResult *rule) {
    Remark worst = {0};
    bool has_gross = false;
    EACH (cell, rule->cells) {
        if (!cell->in_mean || !cell->own || !cell->other)
            continue;
        Remark member = {
            CODE_AVERAGED,
            .detail = DETAIL_HIDDEN_BY_MEAN,
            .rule = rule->rule,
            .loss = relative_loss(cell->value, cell->floor, rule->rule->metric->better),
            .own = cell->own,
            cell->other,
            cell->value,
            cell->floor};
        if (is_gross_in(gate, rule, metric_group(rule->rule->metric, cell->cell))) {
            add_doubt(gate, candidate, member);
            has_gross = true;
        }
        worst = !worst.own || member.loss > worst.loss ? member : worst;
    }
    worst.detail = DETAIL_WORST_IN_MEAN;
    if (worst.own && !has_gross)
        remark_on(gate, candidate, worst);
}

void doubt_leniency(const Gate *gate, CandidateResult *candidate) {
    if (gate->study->policy->formats.count && !candidate->variant->format)
        add_doubt(gate, candidate, (Remark){CODE_NO_FORMAT, .detail = DETAIL_NO_FORMAT});
    find_faults(gate, candidate, false, take_hidden_fault);
    EACH (rule, candidate->rules) {
        try_usual_thresholds(gate, candidate, rule);
        check_left_out(gate, candidate, rule);
        check_mean(gate, candidate, rule);
    }
}

/* What stops a candidate whatever its rules say: a failed run or check, a value that is not finite,
 * and one beyond a limit of the policy. */
#include "gate/rules.h"

#include "base/number.h"
#include "study/policy.h"

#include <math.h>

bool row_counts(const Row *row) {
    return cell_is_gated(row->cell) && variant_runs_in(row->variant, row->cell);
}

/* Rows are in order of cell, so a repeat comes soon after what it repeats. */
static void add_sentence(Words *sentences, const char *sentence) {
    for (size_t i = sentences->count - MIN(sentences->count, 8); i < sentences->count; i++)
        if (strcmp(sentences->items[i], sentence) == 0)
            return;
    words_add(sentences, sentence);
}

static int compare_failed_rows(const void *left, const void *right) {
    const Row *a = *(const Row *const *)left, *b = *(const Row *const *)right;
    int order = cell_compare(a->cell, b->cell);
    order = order ? order : COMPARE(a->variant->name.index, b->variant->name.index);
    return order ? order : COMPARE(a, b);
}

typedef LIST_OF(const Row *) FailedRows;

static FailedRows failed_rows(Arena *arena, const Variant *variant) {
    FailedRows failed = {0};
    EACH (row, variant->rows)
        if ((*row)->failed)
            *LIST_PUSH(arena, failed) = *row;
    if (failed.count > 1)
        qsort(failed.items, failed.count, sizeof(Row *), compare_failed_rows);
    return failed;
}

static void find_failed_runs(Arena *arena, CandidateResult *candidate) {
    const Variant *against = candidate->variant->against;
    FailedRows own = failed_rows(arena, candidate->variant);
    FailedRows others = own.count ? failed_rows(arena, against) : (FailedRows){0};
    size_t next = 0;
    EACH (item, own) {
        const Row *row = *item;
        if (!row_counts(row))
            continue;
        while (next < others.count && cell_compare(others.items[next]->cell, row->cell) < 0)
            next++;
        const char *where = cell_phrase(arena, row->cell);
        if (row->set_aside)
            add_sentence(
                &candidate->gaps,
                arena_printf(arena, "a run that failed%s is set aside: %s", where, row->set_aside));
        else if (next < others.count && cell_compare(others.items[next]->cell, row->cell) == 0)
            add_sentence(&candidate->gaps, arena_printf(arena, "both it and %s failed%s",
                                                        against->name.label, where));
        else
            add_sentence(&candidate->failures,
                         arena_printf(arena, "failed%s: %s", where, row->failed));
    }
}

static void report(Words *sentences, const Measurement *own, const char *what, const char *more) {
    add_sentence(sentences,
                 arena_concat(sentences->arena, own->metric->name.label, what,
                              cell_phrase(sentences->arena, own->row->cell), more, NULL));
}

/* Where no rule judges it. A check that `against` fails too says nothing of the candidate. */
static bool is_failed_check(const CandidateResult *candidate, const Measurement *own) {
    if (!own->value.has_fail || rule_reading(candidate, own, false))
        return false;
    Series others =
        group_series(metric_group(own->metric, own->row->cell), candidate->variant->against);
    return has_rule_on(candidate, own->metric) || floor_of_rows(others).worst_mean >= 1;
}

/* A gain is held to the limit through the figures that it is over, unless its run has one of its
 * own. */
static Result judge_gain_by_limit(const Measurement *own, double limit) {
    const Group *group = metric_group(own->metric, own->row->cell);
    Series rows = series_in_job(group_series(group, own->row->variant), own->row->job);
    EACH (row, rows)
        if (!(*row)->value.over)
            return RESULT_PASS;
    const Value *gain = &own->value;
    Better better = own->metric->better;
    double low = NAN, high = NAN;
    Series partners = series_in_job(group_series(group, gain->over), own->row->job);
    EACH (item, partners) {
        const Value *other = &(*item)->value;
        if (other->over)
            continue;
        low = fmin(low, better == BETTER_LOWER ? other->low / gain->high : other->low * gain->low);
        high =
            fmax(high, better == BETTER_LOWER ? other->high / gain->low : other->high * gain->high);
    }
    Result result = isnan(low) ? RESULT_UNKNOWN : judge_interval(low, high, limit, better, NAN);
    return MAX(result, value_may_be_worse(gain, BETTER_HIGHER) ? RESULT_UNKNOWN : RESULT_PASS);
}

static void apply_limit(const Gate *gate, CandidateResult *candidate, const Pair *format,
                        const Measurement *own) {
    const Policy *policy = gate->study->policy;
    Setting setting = policy_for_metric(policy, format, own->metric, THRESHOLD_LIMIT, false);
    if (!setting.node)
        setting = policy_for_metric(policy, format, own->metric, THRESHOLD_LIMIT, true);
    if (!setting.node || own->metric->better == BETTER_SAME || rule_reading(candidate, own, true))
        return;
    Threshold limit =
        policy_threshold(gate->arena, setting, THRESHOLD_LIMIT, own->metric, &(FigureFault){0});
    Result result = isnan(limit.amount) || own->value.set_aside ? RESULT_UNKNOWN
                    : own->value.over ? judge_gain_by_limit(own, limit.amount)
                                      : judge_limit(own, limit.amount).result;
    if (result == RESULT_PASS)
        return;
    const char *what = result == RESULT_FAIL ? " is beyond"
                       : isnan(limit.amount) ? " has a unit that does not suit"
                                             : " may be beyond";
    report(result == RESULT_FAIL ? &candidate->failures : &candidate->gaps, own,
           arena_concat(gate->arena, what, " the policy's limit of ", limit.text, NULL), NULL);
}

void find_failures(const Gate *gate, CandidateResult *candidate) {
    const Variant *variant = candidate->variant;
    const Policy *policy = gate->study->policy;
    const Pair *format = policy_format(policy, variant, variant->against);
    EACH (row, variant->rows)
        EACH (own, (*row)->measurements) {
            if (!row_counts(*row))
                break;
            if (own->value.form == VALUE_NON_FINITE)
                report(&candidate->failures, own, " is not finite", NULL);
            else if (is_failed_check(candidate, own))
                report(&candidate->failures, own, " fails", NULL);
            else if (own->value.set_aside && !has_rule_on(candidate, own->metric) &&
                     !own->metric->is_speed)
                report(&candidate->gaps, own, " is set aside",
                       arena_concat(gate->arena, ": ", own->value.set_aside, NULL));
            else if (policy->metrics || format)
                apply_limit(gate, candidate, format, own);
        }
    find_failed_runs(gate->arena, candidate);
}

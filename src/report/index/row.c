/* Sums a study or a candidate up in one row. */
#include "report/index/private.h"

#include <math.h>

enum { MOST_TOLERANCES = 8, MOST_METRICS = 3 };

static IndexRow read_gains(const View *view, const CandidateView *candidate) {
    IndexRow row = {view,
                    candidate,
                    .gain_low = NAN,
                    .gain_high = NAN,
                    .interval_low = NAN,
                    .interval_high = NAN};
    EACH (rule, candidate->result->rules)
        if (rule->rule->type->of_gains &&
            (!row.speed || (rule->result == RESULT_FAIL && row.speed->result != RESULT_FAIL)))
            row.speed = rule;
    if (!row.speed)
        return row;
    bool has_interval = false;
    EACH (cell, row.speed->cells) {
        if (!cell->gated)
            continue;
        has_interval |= cell->low < cell->high;
        /* The middle of a range was never measured. */
        bool is_estimate = figure_has_interval(cell);
        row.gain_low = fmin(row.gain_low, is_estimate ? cell->value : cell->low);
        row.gain_high = fmax(row.gain_high, is_estimate ? cell->value : cell->high);
        row.interval_low = fmin(row.interval_low, cell->low);
        row.interval_high = fmax(row.interval_high, cell->high);
    }
    if (!has_interval)
        row.interval_low = row.interval_high = NAN;
    return row;
}

/* The name of one kind, and the metrics of its deciding rules in brackets. */
static void describe_kind(Words *kinds, const IndexRow *row, const RuleType *type) {
    Words metrics = {.arena = kinds->arena};
    EACH (rule, row->deciding)
        if ((*rule)->rule->type == type && metrics.count <= MOST_METRICS)
            words_add_once(&metrics, (*rule)->rule->metric->name.label);
    if (metrics.count > MOST_METRICS)
        metrics.items[MOST_METRICS] = "...";
    if (metrics.count > 0)
        words_add(kinds, arena_printf(kinds->arena, "%s (%s)", type->name,
                                      words_join(&metrics, ", ", ", ")));
}

static const char *describe_decision(Arena *arena, const IndexRow *row) {
    const CandidateResult *result = row->candidate->result;
    if (result->verdict == VERDICT_SHIP)
        return result->not_chosen ? "passes, not chosen" : "every rule passes";
    Words kinds = {.arena = arena};
    EACH (type, rule_types)
        describe_kind(&kinds, row, *type);
    const char *lead = result->verdict == VERDICT_NO_SHIP ? "fails " : "unknown: ";
    if (kinds.count > 0)
        return arena_concat(arena, lead, words_join(&kinds, ", ", ", "), NULL);
    /* No rule decided, so its gravest remark did, or the study's. */
    RemarkViews own = row->candidate->remarks;
    RemarkViews remarks = own.count && own.items->effect >= EFFECT_OPEN ? own : row->view->remarks;
    if (remarks.count == 0 || !remarks.items->key)
        return remarks.count ? remarks.items->text : NULL;
    /* A doubt's sentence is too long for a row. */
    Words doubts = {.arena = arena};
    EACH (remark, remarks)
        if (remark->key && remark->effect == EFFECT_OPEN)
            words_add_once(&doubts, code_name(remark->code));
    return arena_concat(arena, "in doubt: ", words_join(&doubts, ", ", ", "), NULL);
}

static void read_rules(Arena *arena, IndexRow *row) {
    const CandidateResult *result = row->candidate->result;
    Result deciding = result->verdict == VERDICT_NO_SHIP ? RESULT_FAIL : RESULT_UNKNOWN;
    EACH (rule, result->rules) {
        if (rule->result == deciding && !rule->excused)
            *LIST_PUSH(arena, row->deciding) = rule;
        const Threshold *tolerance = &rule->thresholds->tolerance;
        if (rule->rule->type->takes[THRESHOLD_LIMIT] && row->tolerances.count < MOST_TOLERANCES)
            words_add_once(&row->tolerances,
                           tolerance->origin == FROM_NOWHERE ? "limit" : tolerance->text);
    }
    row->decided_by = describe_decision(arena, row);
}

/* A row that is tied to no hardware holds for all that the candidate runs on. */
static void read_hardware(Arena *arena, IndexRow *row) {
    const Study *study = row->view->study;
    const Variant *variant = row->candidate->variant;
    bool *has_rows = ARENA_NEW(arena, bool, study->hardware.count), has_any = false;
    EACH (own, variant->rows)
        if ((*own)->cell.hardware)
            has_any = has_rows[(*own)->cell.hardware->name.index] = true;
    EACH (hardware, study->hardware) {
        if (has_any ? !has_rows[hardware->name.index]
                    : !selection_has(variant->hardware, &hardware->name))
            continue;
        words_add_once(&row->devices, hardware->device);
        NODE_EACH_PAIR (pair, hardware->software) {
            const char *version = node_text(pair->value);
            words_add_once(&row->software,
                           arena_concat(arena, pair->key->text, version ? " " : "", version, NULL));
        }
    }
}

static void add_exceptions(IndexRow *row, RemarkViews remarks) {
    EACH (remark, remarks)
        if (remark->effect == EFFECT_EXCEPTION) {
            *LIST_PUSH(row->view->arena, row->exceptions) = *remark;
            words_add_once(&row->exception_codes, code_name(remark->code));
        }
}

static IndexRow complete(IndexRow row) {
    Arena *arena = row.view->arena;
    row.exception_codes = row.tolerances = row.devices = row.software = (Words){.arena = arena};
    read_rules(arena, &row);
    read_hardware(arena, &row);
    EACH (candidate, row.view->candidates)
        if (row.is_study || candidate == row.candidate)
            add_exceptions(&row, candidate->remarks);
    add_exceptions(&row, row.view->remarks);
    return row;
}

IndexRow index_row_of_candidate(const View *view, const CandidateView *candidate) {
    return complete(read_gains(view, candidate));
}

static size_t count_obstacles(const CandidateView *candidate) {
    size_t count = 0;
    EACH (remark, candidate->remarks)
        count += remark->effect == EFFECT_FAILS;
    EACH (rule, candidate->result->rules)
        count += rule->result != RESULT_PASS && !rule->excused;
    return count;
}

/* One that was timed says more than one that was not. */
static bool stands_before(const IndexRow *a, const IndexRow *b) {
    if (!isnan(a->gain_low) != !isnan(b->gain_low))
        return !isnan(a->gain_low);
    size_t own = count_obstacles(a->candidate), other = count_obstacles(b->candidate);
    return own != other ? own < other : a->gain_low > b->gain_low;
}

IndexRow index_row_of_study(const View *view) {
    IndexRow best = read_gains(view, view->candidates.items);
    size_t count = 0;
    EACH (candidate, view->candidates) {
        if (candidate->result->outcome != view->judgement->outcome)
            continue;
        IndexRow row = read_gains(view, candidate);
        if (count++ == 0 || stands_before(&row, &best))
            best = row;
    }
    best.is_study = true;
    best.sharing_outcome = count;
    return complete(best);
}

/* Builds the view. No other file of report/ asks the gate for anything. */
#include "report/view/view.h"

#include "report/wording/remarks.h"

#include <math.h>

/* Whether a distance fails by the default tolerance, which does not suit it. */
static bool lacks_a_limit(const RuleResult *rule) {
    return rule->result == RESULT_FAIL && rule->rule->metric->is_distance &&
           !rule->rule->type->across_builds && rule->deciding->reason == REASON_BEYOND_BOUND &&
           !rule->deciding->by_limit && rule->thresholds->tolerance.origin == FROM_DEFAULT;
}

static RuleView word_rule(const View *view, const CandidateResult *candidate,
                          const RuleResult *rule, ViewDepth depth) {
    /* Beside all the cells, only what is unknown needs a line to itself. */
    bool needs_line = depth == VIEW_WITHOUT_CELLS || rule->result == RESULT_UNKNOWN;
    RuleView worded = {rule, .line = needs_line
                                         ? wording_line(view->arena, view->study, rule)
                                         : (RuleLine){.title = wording_title(view->arena, rule)}};
    if (rule->result == RESULT_UNKNOWN)
        worded.unknown = wording_unknown(view->arena, view->study, rule);
    if (candidate->verdict == VERDICT_NO_SHIP || rule->excused)
        worded.unknown.cure = NULL;
    bool may_help = lacks_a_limit(rule) && !candidate_remark(candidate, EFFECT_FAILS);
    for (size_t i = 0; may_help && i < candidate->rules.count; i++)
        may_help = candidate->rules.items[i].result != RESULT_FAIL ||
                   lacks_a_limit(&candidate->rules.items[i]);
    if (may_help)
        worded.unknown.cure =
            "give the rule a limit: by this metric, any variant is many times worse than a rebuild";
    if (depth == VIEW_WITH_CELLS)
        worded.cells = ARENA_NEW(view->arena, const CellFigures *, rule->cells.count);
    return worded;
}

static bool names_only_a_metric(const Remark *remark) {
    return remark->detail == DETAIL_NO_SAMPLE_SIZE || remark->detail == DETAIL_NO_DEVICE_NAMED;
}

/* Such notes on several metrics are one: the first names them all, and the others get NULL. */
static const char *joint_text(const View *view, Remarks remarks, const Remark *first) {
    Words labels = {.arena = view->arena};
    EACH (other, remarks) {
        if (other->detail != first->detail)
            continue;
        if (other < first)
            return NULL;
        words_add(&labels, other->metric->name.label);
    }
    Remark joint = *first;
    joint.metric = &(Metric){.name.label = reason_all(&labels)};
    return remark_text(view->arena, view->judgement, &joint);
}

static bool is_told_by_doubt(const Judgement *judgement, const Remark *remark) {
    if (remark->detail != DETAIL_DEPARTURE)
        return false;
    EACH (candidate, judgement->candidates)
        EACH (doubt, candidate->remarks)
            if (doubt->key && doubt->departure == remark->departure)
                return true;
    return false;
}

static RemarkViews word_remarks(const View *view, Remarks remarks) {
    Arena *arena = view->arena;
    RemarkViews all = {0};
    for (Effect effect = EFFECT_FAILS; effect > EFFECT_NONE; effect--)
        EACH (remark, remarks) {
            const char *text = remark->effect != effect ? NULL
                               : names_only_a_metric(remark)
                                   ? joint_text(view, remarks, remark)
                                   : remark_text(arena, view->judgement, remark);
            if (text)
                *LIST_PUSH(arena, all) =
                    (RemarkView){remark->code,
                                 effect,
                                 remark->detail,
                                 remark->type,
                                 text,
                                 remark->key,
                                 remark_waiver_key(arena, view->judgement, remark),
                                 remark_help(arena, view->judgement, remark),
                                 remark->reason,
                                 is_told_by_doubt(view->judgement, remark)};
        }
    return all;
}

const View *view_new(Arena *arena, const Judgement *judgement, ViewDepth depth) {
    View *view = ARENA_NEW(arena, View, 1);
    *view = (View){arena, judgement, judgement->study,
                   .by_variant =
                       ARENA_NEW(arena, const CandidateView *, judgement->study->variants.count)};
    EACH (candidate, judgement->candidates) {
        CandidateView *worded = LIST_PUSH(arena, view->candidates);
        *worded =
            (CandidateView){candidate, candidate->variant,
                            candidate->outcome != candidate->verdict && !candidate->not_chosen,
                            .remarks = word_remarks(view, candidate->remarks)};
        EACH (rule, candidate->rules)
            *LIST_PUSH(arena, worded->rules) = word_rule(view, candidate, rule, depth);
    }
    EACH (candidate, view->candidates)
        view->by_variant[candidate->variant->name.index] = candidate;
    view->remarks = word_remarks(view, judgement->remarks);
    return view;
}

const CellFigures *view_cell(const View *view, const RuleView *rule, const CellResult *cell) {
    const CellFigures **kept = &rule->cells[cell - rule->result->cells.items];
    if (!*kept) {
        CellFigures figures = figure_cell(view->arena, rule->result, cell);
        *kept = arena_copy(view->arena, &figures, sizeof figures);
    }
    return *kept;
}

const CellFigures *view_unjudged(const View *view, const Group *group, const Variant *variant,
                                 const Variant *against) {
    CellFigures shown = {.values = figure_series(view->arena, group_series(group, variant), NAN)};
    if (group->metric->is_speed && variant != against) {
        CellResult gain = gate_gain(view->study, group, variant, against);
        shown.ends = figure_gains(view->arena, &gain);
        shown.interval = figure_gain_interval(view->arena, &gain);
    }
    return arena_copy(view->arena, &shown, sizeof shown);
}

const char *view_row_gain(const View *view, const Measurement *own) {
    const Variant *variant = own->row->variant;
    if (variant == view->study->baseline || own->value.set_aside)
        return NULL;
    CellResult gain = gate_row_gain(view->study, own);
    const CandidateView *candidate = view->by_variant[variant->name.index];
    for (size_t i = 0; candidate && i < candidate->rules.count; i++) {
        const RuleResult *rule = candidate->rules.items[i].result;
        if (rule->rule->metric == own->metric && rule->against == variant->against)
            gain.bound = fmax(gain.bound, rule->thresholds->min.amount);
    }
    return figure_with_interval(view->arena,
                                extent_text(view->arena, figure_gains(view->arena, &gain)),
                                figure_gain_interval(view->arena, &gain));
}

/* A policy's limit holds even where no rule reads the metric. */
static void add_policy_limits(const View *view, const CandidateView *candidate, Words *demands) {
    EACH (metric, view->study->metrics)
        EACH (partner, candidate->result->partners) {
            const Threshold *limit =
                &usual_thresholds(metric, candidate->variant, (const Variant *)*partner)->limit;
            bool is_said = limit->origin == FROM_NOWHERE || metric->better == BETTER_SAME;
            EACH (rule, candidate->result->rules)
                is_said |=
                    rule->rule->metric == metric && (rule->thresholds->limit.origin == FROM_RULE ||
                                                     rule->thresholds->limit.text == limit->text);
            if (!is_said)
                words_add(demands,
                          arena_printf(view->arena, "%s must stay within the project's limit of %s",
                                       metric->name.label, limit->text));
        }
}

Words view_demands(const View *view, const CandidateView *candidate) {
    static const char *const coverages[] = {"must be measured on every device",
                                            "needs to be measured on one device only",
                                            "need not be measured, but must not fail"};
    Arena *arena = view->arena;
    Words demands = {.arena = arena};
    EACH (result, candidate->result->rules) {
        const Rule *rule = result->rule;
        words_add(&demands, arena_concat(arena, rule->metric->name.label, " ",
                                         wording_of(rule)->demand(arena, view->study, result),
                                         reason_labels(arena, ", on ", rule->hardware),
                                         reason_labels(arena, ", for ", rule->workloads), NULL));
    }
    add_policy_limits(view, candidate, &demands);
    EACH (type, rule_types) {
        Coverage coverage = policy_coverage(view->study->policy, *type);
        if (coverage != (*type)->coverage)
            words_add(&demands, arena_printf(arena, "By the project's policy, %s %s",
                                             (*type)->subject, coverages[coverage]));
    }
    return demands;
}

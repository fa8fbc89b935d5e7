/* Which metrics the decision's table has, and each variant's figures in them. */
#include "report/section/private.h"

#include <math.h>

const Metric *section_unjudged_size(const View *view) {
    EACH (rule, view->study->rules)
        if (rule->type->of_gains && rule->metric->is_size)
            return NULL;
    EACH (metric, view->study->speed.metrics)
        EACH (group, metric->groups)
            if (group->all.count && cell_is_gated(group->cell) && metric->is_size)
                return metric;
    return NULL;
}

bool place_holds(Place place, Cell cell) {
    return (!place.cell.hardware || place.cell.hardware == cell.hardware ||
            (!cell.hardware && place.takes_no_hardware)) &&
           (!place.cell.workload || place.cell.workload == cell.workload ||
            (!cell.workload && place.takes_no_workload));
}

static bool is_worse(const Column *column, const CellResult *cell, const CellResult *than) {
    if (!cell || !than || cell->result != than->result)
        return cell && (!than || cell->result > than->result);
    double lower = (cell->bound - cell->value) / (cell->bound != 0 ? fabs(cell->bound) : 1) -
                   (than->bound - than->value) / (than->bound != 0 ? fabs(than->bound) : 1);
    return column->metric->is_speed || column->metric->better == BETTER_HIGHER ? lower > 0
                                                                               : lower < 0;
}

static bool is_exact_pass(const CellResult *cell) {
    const Value *value = cell && cell->result == RESULT_PASS ? &cell->own->value : NULL;
    return value && (value->of_checks || (cell->by_limit && cell->value == cell->bound &&
                                          value->form != VALUE_BOUND && value->low == value->high));
}

static void take_in(const Column *column, Slot *slot, Cell cell, const CellResult *result,
                    const CellFigures *figures) {
    extent_add(&slot->values, figures->values);
    extent_add(&slot->gains, figures->ends);
    if (result)
        extent_add(&slot->bounds, extent_of(result->bound, figures->bare_bound));
    slot->mixes_workloads |= slot->count && slot->cell.workload != cell.workload;
    slot->has_inexact |= !is_exact_pass(result);
    if (!slot->count++ || is_worse(column, result, slot->result)) {
        slot->cell = cell;
        slot->worst = figures;
        slot->result = result;
    }
}

/* A candidate has means of its own. That of what it is compared with is the floor of those. */
static void take_means(const View *view, const Column *column, Slot *slot, const Variant *variant,
                       Place place) {
    bool is_floor = variant->role != ROLE_CANDIDATE && !view->study->floors.count;
    EACH (candidate, view->candidates)
        EACH (rule, column->rules[candidate->variant->name.index]) {
            bool is_own = candidate->variant == variant;
            if (!is_own && (slot->count || !is_floor || (*rule)->result->against != variant))
                continue;
            EACH (cell, (*rule)->result->cells) {
                if (!cell->gated || !place_holds(place, cell->cell))
                    continue;
                const CellFigures *figures = view_cell(view, *rule, cell);
                CellFigures floor = {.values = extent_of(cell->floor, figures->bare_floor)};
                if (is_own)
                    take_in(column, slot, cell->cell, cell, figures);
                else if (cell->is_mean && figures->bare_floor && !cell->by_limit)
                    take_in(column, slot, cell->cell, NULL,
                            arena_copy(view->arena, &floor, sizeof floor));
            }
        }
}

Slot column_slot(const View *view, const Column *column, const Variant *variant, Place place) {
    Slot slot = {0};
    RuleViews rules = column->rules[variant->name.index];
    if (column->is_mean)
        take_means(view, column, &slot, variant, place);
    if (column->is_mean && (slot.count || rules.count))
        return slot;
    EACH (group, column->metric->groups) {
        /* With no mean of its own, a variant shows the range of its workloads. */
        Cell cell = {group->cell.hardware, column->is_mean ? NULL : group->cell.workload};
        if (!place_holds(place, cell) || !cell_is_gated(group->cell) ||
            (!group_series(group, variant).count && !group_set_aside(group, variant)))
            continue;
        /* Of two rules on one value, the stricter is shown. */
        const CellResult *result = NULL;
        const CellFigures *figures = NULL;
        EACH (rule, rules) {
            const CellResult *own = reason_cell_at((*rule)->result, cell);
            if (is_worse(column, own, result))
                figures = view_cell(view, *rule, result = own);
        }
        take_in(column, &slot, cell, result,
                figures ? figures
                        : view_unjudged(view, group, variant,
                                        column->against ? column->against : variant->against));
    }
    return slot;
}

/* "Non-finite outputs: 0; not checked on B300". NULL unless every figure is an exact pass. */
static const char *as_sentence(const View *view, const Column *column) {
    Arena *arena = view->arena;
    Extent figures = {0};
    Words absent = {.arena = arena}, places = {.arena = arena};
    EACH (candidate, view->candidates) {
        Slot slot = column_slot(view, column, candidate->variant, (Place){0});
        if (slot.has_inexact)
            return NULL;
        extent_add(&figures, slot.values);
        if (!slot.count)
            words_add(&absent, name_in_sentence(arena, candidate->variant));
        EACH (rule, column->rules[candidate->variant->name.index])
            EACH (cell, (*rule)->result->cells)
                if (slot.count && cell->gated && !cell->own && places.count <= REASON_MOST_LISTED)
                    words_add_once(&places, cell_phrase(arena, cell->cell));
    }
    if (absent.count == view->candidates.count)
        return NULL;
    if (absent.count)
        words_add(&places,
                  arena_concat(arena, " for ", reason_some(&absent, REASON_MOST_LISTED), NULL));
    return arena_concat(arena, column->metric->name.label, ": ",
                        figure_with_unit(arena, column->metric, extent_text(arena, figures)),
                        ", as required", places.count ? "; not checked" : NULL,
                        words_join(&places, ",", " or"), NULL);
}

static Column *find_column(const View *view, Columns *columns, Column wanted) {
    EACH (column, *columns)
        if (column->metric == wanted.metric && column->against == wanted.against &&
            column->is_mean == wanted.is_mean)
            return column;
    wanted.rules = ARENA_NEW(view->arena, RuleViews, view->study->variants.count);
    *LIST_PUSH(view->arena, *columns) = wanted;
    return &columns->items[columns->count - 1];
}

Columns columns_gather(const View *view, Words *sentences) {
    Columns all = {0}, kept = {0};
    EACH (type, rule_types)
        EACH (candidate, view->candidates)
            EACH (worded, candidate->rules) {
                const RuleResult *result = worded->result;
                const Rule *rule = result->rule;
                if (rule->type != *type || rule->type->across_builds)
                    continue;
                bool is_usual =
                    !rule->type->of_gains || result->against == candidate->variant->against;
                Column *column =
                    find_column(view, &all,
                                (Column){rule->metric, is_usual ? NULL : result->against,
                                         rule->mean_cell, .is_judged = true});
                *LIST_PUSH(view->arena, column->rules[candidate->variant->name.index]) = worded;
                EACH (cell, result->cells)
                    column->has_intervals |= cell->gated && figure_has_interval(cell) &&
                                             view_cell(view, worded, cell)->interval;
            }
    const Metric *size = section_unjudged_size(view);
    if (size)
        find_column(view, &all, (Column){.metric = size});
    EACH (column, all) {
        const char *sentence = column->metric->is_speed ? NULL : as_sentence(view, column);
        if (sentence)
            words_add(sentences, sentence);
        else
            *LIST_PUSH(view->arena, kept) = *column;
    }
    return kept;
}

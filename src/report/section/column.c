/* The figures in one column of the decision's table. */
#include "report/section/parts.h"

#include <math.h>

enum { MOST_SIDE_BY_SIDE = 2 };

#define NOTHING "\u2013"

/* Not of gains, nor of the gaps between builds. */
static bool is_of_values(const Column *column) {
    return !column->metric->is_speed && !column->rule->type->across_builds;
}

static bool counts(const Column *column, Cell cell) {
    const Rule *rule = column->rule;
    return cell_is_gated(cell) && (!rule || (selection_has(rule->hardware, NAMED(cell.hardware)) &&
                                             selection_has(rule->workloads, NAMED(cell.workload))));
}

/* It stops at one too many. */
static void add_workload(Arena *arena, Workloads *workloads, const Workload *workload) {
    EACH (known, *workloads)
        if (*known == workload)
            return;
    if (workloads->count <= MOST_SIDE_BY_SIDE)
        *LIST_PUSH(arena, *workloads) = workload;
}

/* The deciding cell, unless that has no figure or no bound: then the worst that has a figure. */
static const CellResult *worst_measured(const RuleResult *rule) {
    if (rule->deciding && rule->deciding->own &&
        (rule->result != RESULT_UNKNOWN || !isnan(rule->deciding->bound)))
        return rule->deciding;
    const CellResult *worst = NULL;
    double sign = rule_better(rule->rule) == BETTER_HIGHER ? -1 : 1, most = NAN;
    EACH (cell, rule->cells) {
        double shortfall = sign * (cell->value - (isnan(cell->bound) ? 0 : cell->bound));
        if (cell->gated && cell->own && (!worst || shortfall > most)) {
            worst = cell;
            most = shortfall;
        }
    }
    return worst;
}

void column_begin(const Section *section, Column *column) {
    Workloads all = {0}, worst = {0};
    for (size_t i = 0; is_of_values(column) && !column->rule->mean_cell &&
                       i < section->judgement->candidates.count;
         i++) {
        const RuleResult *rule = column->results[i];
        const CellResult *shown = rule ? worst_measured(rule) : NULL;
        if (!shown)
            continue;
        add_workload(section->arena, &worst, shown->cell.workload);
        EACH (cell, rule->cells)
            if (cell->gated && cell->own)
                add_workload(section->arena, &all, cell->cell.workload);
    }
    /* With no candidate measured, the partner's figure still shows. */
    if (!all.count && is_of_values(column) && !column->rule->mean_cell) {
        EACH (group, column->metric->groups)
            if (counts(column, group->cell) && group->all.count)
                add_workload(section->arena, &all, group->cell.workload);
        all = all.count > MOST_SIDE_BY_SIDE ? worst : all;
    }
    column->only_worst = all.count > MOST_SIDE_BY_SIDE;
    column->workloads = !column->only_worst ? all : worst.count == 1 ? worst : (Workloads){0};
}

static const char *workload_label(const Workload *workload) {
    return workload ? workload->name.label : "overall";
}

const char *column_title_in_full(const Section *section, const Column *column) {
    Arena *arena = section->arena;
    const Rule *rule = column->rule;
    bool has_twin = false;
    EACH (other, section->columns)
        has_twin |= other != column && strcmp(other->title, column->title) == 0;
    const char *text = column->title;
    if (rule->against && rule->against != section->study->baseline)
        text = arena_concat(arena, text, " vs ", rule->against->name.label, NULL);
    return has_twin ? arena_concat(arena, text, reason_labels(arena, " on ", rule->hardware), NULL)
                    : text;
}

const char *column_heading(const Section *section, const Column *column) {
    Arena *arena = section->arena;
    const Rule *rule = column->rule;
    if (!rule)
        return column->title;
    const char *text = column_title_in_full(section, column);
    text = column->metric->is_speed ? text : figure_heading(arena, text, column->metric);
    Words labels = {.arena = arena};
    EACH (workload, column->workloads)
        words_add(&labels, workload_label(*workload));
    if (rule->mean_cell)
        return arena_concat(arena, text, ", mean over the workloads", NULL);
    if (column->only_worst)
        return arena_concat(arena, text, ", worst case", labels.count ? ": " : NULL,
                            words_join(&labels, "", ""), NULL);
    if (labels.count > 1 ||
        (labels.count && column->workloads.items[0] && section->study->workloads.count > 1))
        return arena_concat(arena, text, ": ", words_join(&labels, " / ", " / "), NULL);
    return arena_concat(arena, text, reason_labels(arena, ": ", rule->workloads), NULL);
}

/* The least and the most of some figures, as they print. */
typedef struct {
    double low, high;
    const char *low_text, *high_text, *instead;
} Extent;

static void extend(Extent *extent, double number, const char *text) {
    if (!extent->low_text || number < extent->low) {
        extent->low = number;
        extent->low_text = text;
    }
    if (!extent->high_text || number > extent->high) {
        extent->high = number;
        extent->high_text = text;
    }
}

static const char *extent_text(Arena *arena, const Extent *extent) {
    if (extent->instead || !extent->low_text)
        return extent->instead;
    return figure_span(arena, extent->low_text, extent->high_text);
}

static void extend_by_value(Arena *arena, Extent *extent, const Measurement *measurement) {
    const Measurement *own = figure_readable(arena, measurement);
    const Value *value = &own->value;
    if (value->form == VALUE_NON_FINITE) {
        extent->instead = "not finite";
    } else if (value->of_checks) {
        extent->instead = value->has_fail ? "fail" : extent->instead ? extent->instead : "pass";
    } else if (value->form == VALUE_RANGE) {
        extend(extent, value->low, figure_of(arena, value, value->low));
        extend(extent, value->high, figure_of(arena, value, value->high));
    } else if (!value->over) {
        extend(extent, value->centre, figure_as_typed(arena, own, value->centre));
    }
}

/* A variant's values for one workload. `judged` is its own result, if it is a candidate. */
static const char *values_text(const Section *section, const Column *column, const Variant *variant,
                               const RuleResult *judged, const Workload *workload) {
    Arena *arena = section->arena;
    Extent extent = {0};
    const Measurement *last = NULL;
    size_t count = 0;
    EACH (group, column->metric->groups) {
        if (group->cell.workload != workload || !counts(column, group->cell) ||
            !variant_runs_in(variant, group->cell))
            continue;
        const CellResult *cell = judged ? reason_cell_at(judged, group->cell) : NULL;
        Series rows = group_series(group, variant);
        EACH (row, rows) {
            const Value *value = &(*row)->value;
            /* The figure that was judged has the digits that tell it from its bound. */
            if (cell && cell->own == *row && !isnan(cell->judged) && value->form != VALUE_RANGE &&
                !value->of_checks)
                extend(&extent, cell->judged, figure_cell(arena, judged, cell).number);
            else
                extend_by_value(arena, &extent, *row);
            last = *row;
            count++;
        }
    }
    const char *text = extent_text(arena, &extent);
    if (count == 1 && !last->row->build && last->row->builds < 2 &&
        g_strcmp0(text, figure_value(arena, figure_readable(arena, last))) == 0)
        g_hash_table_add(section->shown, (void *)last);
    return text;
}

static bool is_pooled(const Metric *metric, const Variant *variant) {
    EACH (group, metric->groups) {
        Series rows = group_series(group, variant);
        if (rows.count && rows.items[0]->row->pooled_workloads.count)
            return true;
    }
    return false;
}

static const char *side_by_side(const Section *section, const Column *column,
                                const Variant *variant, const RuleResult *judged) {
    Words parts = {.arena = section->arena};
    bool has_any = false;
    EACH (workload, column->workloads) {
        const char *text = values_text(section, column, variant, judged, *workload);
        words_add(&parts, text ? text : NOTHING);
        has_any |= text != NULL;
    }
    if (has_any && parts.count == 2 && strcmp(parts.items[0], parts.items[1]) == 0 &&
        is_pooled(column->metric, variant))
        return arena_concat(section->arena, parts.items[0], " for both", NULL);
    return has_any ? words_join(&parts, " / ", " / ") : NULL;
}

/* From the least to the most that any job measured; the median of two jobs is in neither. */
static const char *gains_text(const Section *section, const Column *column, const Variant *variant,
                              const Variant *against, CellResults cells, double bound) {
    GainEnds ends = {.low = NAN, .high = NAN};
    EACH (cell, cells) {
        if (!cell->own || !counts(column, cell->cell))
            continue;
        if (cell->reason == REASON_NON_FINITE)
            return "not finite";
        Series rows = group_series(metric_group(cell->own->metric, cell->cell), variant);
        if (rows.count == 1 || against != variant->against) {
            figure_extend_gains(&ends, *cell);
            continue;
        }
        EACH (row, rows)
            figure_extend_gains(&ends, gate_row_gain(section->study, *row));
    }
    return figure_gain_ends(section->arena, column->metric, ends, bound);
}

/* The size itself, if one workload has it. */
static const char *size_text(const Section *section, const Column *column, const Variant *variant) {
    Workloads workloads = {0};
    EACH (group, column->metric->groups)
        if (counts(column, group->cell) && group_series(group, variant).count)
            add_workload(section->arena, &workloads, group->cell.workload);
    const char *text = workloads.count == 1
                           ? values_text(section, column, variant, NULL, workloads.items[0])
                           : NULL;
    return text ? figure_with_unit(section->arena, column->metric, text) : NULL;
}

/* The means of a rule's candidate, or those that it is held to. */
static const char *means_text(Arena *arena, const RuleResult *rule, bool of_partner) {
    Extent extent = {0};
    EACH (cell, rule->cells) {
        CellFigures figures = cell->gated ? figure_cell(arena, rule, cell) : (CellFigures){0};
        if (cell->gated && cell->reason == REASON_NON_FINITE && !of_partner)
            return "not finite";
        if (of_partner && figures.bare_floor && cell->reason <= REASON_STRADDLES_BOUND &&
            !cell->by_limit)
            extend(&extent, cell->floor, figures.bare_floor);
        else if (!of_partner && figures.number)
            extend(&extent, cell->judged, figures.number);
    }
    return extent_text(arena, &extent);
}

static const char *partners_means(const Section *section, const Column *column,
                                  const Variant *variant) {
    for (size_t i = 0; i < section->judgement->candidates.count && !section->study->floors.count;
         i++) {
        const RuleResult *rule = column->results[i];
        const char *text =
            rule && rule->against == variant ? means_text(section->arena, rule, true) : NULL;
        if (text)
            return text;
    }
    return NULL;
}

const char *column_unjudged(const Section *section, const Column *column, const Variant *variant) {
    const Metric *metric = column->metric;
    if (!metric->is_speed)
        return column->rule->mean_cell ? partners_means(section, column, variant)
                                       : side_by_side(section, column, variant, NULL);
    const Variant *against =
        column->rule && column->rule->against ? column->rule->against : variant->against;
    const char *gains =
        variant == against
            ? NULL
            : gains_text(section, column, variant, against,
                         gate_gains(section->arena, section->study, metric, variant, against), NAN);
    if (metric_is_size(metric))
        return gains ? gains : size_text(section, column, variant);
    return variant == against ? "1.00x" : gains;
}

const char *column_judged(const Section *section, const Column *column, const RuleResult *rule) {
    Arena *arena = section->arena;
    if (rule->rule->type->of_gains)
        return gains_text(section, column, rule->candidate, rule->against, rule->cells,
                          rule->thresholds->min.amount);
    if (rule->rule->mean_cell)
        return means_text(arena, rule, false);
    if (column->workloads.count)
        return side_by_side(section, column, rule->candidate, rule);
    const CellResult *cell = worst_measured(rule);
    if (!cell)
        return NULL;
    CellFigures figures = figure_cell(arena, rule, cell);
    const char *text = cell->reason == REASON_NON_FINITE ? "not finite"
                       : figures.instead                 ? figures.instead
                                                         : figures.number;
    if (!column->only_worst || !text)
        return text;
    const char *other = figures.floor && !cell->by_limit
                            ? arena_concat(arena, " vs ", figures.bare_floor, NULL)
                            : "";
    return arena_printf(arena, "%s%s (%s)", text, other, workload_label(cell->cell.workload));
}

/* The bound is given in figures where one workload and one partner set it. */
const char *column_required(const Section *section, Column *column, RuleResults rules) {
    const RuleResult *first = rules.items[0];
    Demand demand = {first->rule, first->thresholds, .against = first->against};
    Extent bounds = {0};
    EACH (rule, rules) {
        demand.against = (*rule)->against == demand.against ? demand.against : NULL;
        EACH (cell, (*rule)->cells) {
            bool is_shown = first->rule->mean_cell ? cell->own != NULL
                            : is_of_values(column)
                                ? column->workloads.count == 1 && cell->own &&
                                      cell->cell.workload == column->workloads.items[0]
                                : cell == (*rule)->deciding;
            const char *bound = cell->gated && is_shown
                                    ? figure_cell(section->arena, *rule, cell).bare_bound
                                    : NULL;
            demand.common.is_check |=
                is_of_values(column) && cell->own && cell->own->value.of_checks;
            if (bound)
                extend(&bounds, cell->bound, bound);
        }
    }
    demand.common.bare_bound =
        demand.against || !is_of_values(column) ? extent_text(section->arena, &bounds) : NULL;
    const char *text = wording_of(first->rule)->required(section->arena, section->study, &demand);
    column->shows_leeway |= !demand.against || demand.common.is_check ||
                            (!demand.common.bare_bound && strstr(text, demand.against->name.label));
    return text;
}

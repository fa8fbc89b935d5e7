/* The summary tables: baseline, candidate and ratio side by side, over the gated cells. */
#include "report/layout1/parts.h"
#include "report/markup.h"
#include "report/wording/figures.h"

#include <math.h>

/* The least and the most of some values. */
typedef struct {
    const Value *least, *most, *text;
    double low, high;
    bool non_finite, texts_differ;
} Extent;

typedef struct {
    const Section *section;
    const CandidateResult *candidate;
    const Variant *against;
    Grid grid;
    Scope scope; /* of the gains */
    Words remarks;
} Summary;

static void extend(Extent *extent, Series rows) {
    EACH (item, rows) {
        const Value *value = &(*item)->value;
        double low = value->form == VALUE_RANGE ? value->low : value->centre;
        double high = value->form == VALUE_RANGE ? value->high : value->centre;
        extent->non_finite |= value->form == VALUE_NON_FINITE;
        if (value->form == VALUE_TEXT) {
            extent->texts_differ |= extent->text && g_strcmp0(extent->text->text, value->text) != 0;
            extent->text = value;
        }
        if (isnan(low) || value->over)
            continue;
        if (!extent->least || low < extent->low) {
            extent->least = value;
            extent->low = low;
        }
        if (!extent->most || high > extent->high) {
            extent->most = value;
            extent->high = high;
        }
    }
}

static const char *extent_text(Arena *arena, const Extent *extent) {
    if (extent->non_finite)
        return "not finite";
    if (extent->text)
        return extent->texts_differ ? "several" : text_excerpt(arena, extent->text->text);
    if (!extent->least || !extent->most)
        return NULL;
    return figure_range(
        arena, figure_of(arena, extent->least, extent->low),
        figure_of(arena, extent->low == extent->high ? extent->least : extent->most, extent->high));
}

/* A new row, with both variants' values in the gated ones of those cells. */
static const char **begin_row(Summary *summary, const Metric *metric, CellResults judged) {
    Arena *arena = summary->section->arena;
    const char **cells = grid_add_row(&summary->grid);
    cells[METRIC] = row_table_metric(arena, metric);
    Extent own = {0}, other = {0}, unpaired = {0};
    EACH (cell, judged) {
        const Group *group = cell->gated || cell->in_mean ? metric_group(metric, cell->cell) : NULL;
        Series rows = group_series(group, summary->candidate->variant),
               partners = group_series(group, summary->against);
        extend(&own, rows);
        if (!metric->is_speed || rows.count == 0) {
            extend(rows.count ? &other : &unpaired, partners);
            continue;
        }
        EACH (row, rows)
            if (row == rows.items || g_strcmp0(row[-1]->row->job, (*row)->row->job) != 0)
                extend(&other, series_in_job(partners, (*row)->row->job));
    }
    cells[CANDIDATE] = extent_text(arena, &own);
    cells[AGAINST] = extent_text(arena, cells[CANDIDATE] || other.least ? &other : &unpaired);
    return cells;
}

static void end_row(Summary *summary, const char **cells, CellResults gains, const char *story) {
    EACH (cell, gains)
        if (cell->gated && !isnan(cell->value))
            scope_add(&summary->scope, cell->cell);
    if (!cells[CANDIDATE] && !cells[RATIO])
        cells[CANDIDATE] = "not measured";
    if (story)
        words_add(&summary->remarks, story);
}

static void add_row(Summary *summary, const RuleResult *rule) {
    static const char *const results[] = {"pass", "unknown", "**fail**"};
    Arena *arena = summary->section->arena;
    const RuleType *type = rule->rule->type;
    const CellResults none = {0};
    const char **cells =
        begin_row(summary, rule->rule->metric, type->across_builds ? none : rule->cells);
    cells[RESULT] = results[rule->result];
    kind_fill_row(arena, rule, cells);
    end_row(summary, cells, type->of_gains ? rule->cells : none,
            section_leads_with(summary->candidate, rule) ? NULL : section_other_story(arena, rule));
}

static void add_unruled_metric(Summary *summary, const Metric *metric) {
    Arena *arena = summary->section->arena;
    CellResults gains = gate_gains(arena, summary->section->study, metric,
                                   summary->candidate->variant, summary->against);
    bool gated = false;
    EACH (cell, gains)
        gated |= cell->gated;
    if (!gated)
        return;
    const char **cells = begin_row(summary, metric, gains);
    cells[RATIO] = section_gains(arena, gains, NAN);
    end_row(summary, cells, metric_is_size(metric) ? (CellResults){0} : gains,
            section_other_gains(arena, metric, gains, RESULT_UNKNOWN, NAN));
}

static void add_rows(Summary *summary) {
    const Study *study = summary->section->study;
    g_autofree bool *ruled = g_new0(bool, study->metrics.count + 1);
    EACH (rule, summary->candidate->rules)
        if (rule->against == summary->against && rule->rule->type->of_gains) {
            ruled[rule->rule->metric->name.index] = true;
            add_row(summary, rule);
        }
    EACH (metric, study->speed.metrics)
        if (!ruled[metric->name.index] && summary->against == summary->candidate->variant->against)
            add_unruled_metric(summary, metric);
    EACH (rule, summary->candidate->rules)
        if (rule->against == summary->against && !rule->rule->type->of_gains)
            add_row(summary, rule);
}

static void add_table(const Section *section, Node *tables, const CandidateResult *candidate,
                      const Variant *against) {
    Arena *arena = section->arena;
    Summary summary = {section,          candidate,        against,
                       {.arena = arena}, {.arena = arena}, {.arena = arena}};
    grid_add_column(&summary.grid, "Metric", GRID_TEXT, NULL);
    grid_add_column(&summary.grid, against->name.label, GRID_FIXED, NULL);
    grid_add_column(&summary.grid, candidate->variant->name.label, GRID_FIXED, NULL);
    grid_add_column(&summary.grid, "Ratio", GRID_FIXED, NULL);
    grid_add_column(&summary.grid, "Required", GRID_FIXED, NULL);
    grid_add_column(&summary.grid, "Result", GRID_MARKDOWN, NULL);
    add_rows(&summary);
    if (summary.grid.rows.count == 0)
        return;
    const char *where = scope_hardware(&summary.scope);
    Node *table = node_append_new(arena, tables, NODE_MAP);
    node_put_text(arena, table, "against", against->name.label);
    node_put_text(arena, table, "scope", where);
    node_put_text(arena, table, "table", grid_markdown(&summary.grid, section->most_rows, NULL));
    node_put_text(arena, table, "remarks",
                  summary.remarks.count ? words_join(&summary.remarks, " ", " ") : NULL);
}

static Node *put_candidate(const Section *section, Node *entry, const CandidateResult *candidate) {
    Arena *arena = section->arena;
    const Variant *variant = candidate->variant;
    node_put_text(arena, entry, "variant", variant->name.id);
    node_put_text(arena, entry, "label", variant->name.label);
    node_put_text(arena, entry, "verdict", verdict_name(candidate->verdict));
    node_put_text(arena, entry, "outcome", verdict_name(candidate->outcome));
    Node *tables = node_put_new(arena, entry, "comparisons", NODE_LIST);
    Selection others = {0};
    EACH (rule, candidate->rules)
        if (rule->against != variant->against)
            *LIST_PUSH(arena, others) = &rule->against->name;
    others = selection_distinct(arena, others);
    add_table(section, tables, candidate, variant->against);
    EACH (other, others)
        add_table(section, tables, candidate, (const Variant *)*other);
    return tables;
}

void section_put_comparisons(const Section *section, Node *view) {
    static const char *const decisions[] = {NULL, "ship", "do not ship", "inconclusive on"};
    Arena *arena = section->arena;
    const Judgement *judgement = section->judgement;
    Node *list = node_put_new(arena, view, "candidates", NODE_LIST);
    Words labels = {.arena = arena};
    bool any_table = false;
    EACH (candidate, judgement->candidates) {
        Node *entry = node_append_new(arena, list, NODE_MAP);
        bool has_table = put_candidate(section, entry, candidate)->count > 0;
        const char *why = section_decision(section, candidate), *decision = NULL;
        any_table |= has_table;
        words_add(&labels, candidate->variant->name.label);
        /* With no figures to show, neighbours of which the same is said share one decision. */
        const CandidateResult *next =
            list->count < judgement->candidates.count ? candidate + 1 : NULL;
        if (has_table || !next || next->outcome != candidate->outcome ||
            g_strcmp0(section_decision(section, next), why) != 0) {
            decision = arena_printf(arena, "**Decision: %s %s.** %s", decisions[candidate->outcome],
                                    markup_text(arena, words_join(&labels, ", ", " and ")), why);
            labels.count = 0;
        }
        node_put_text(arena, entry, "decision", decision);
    }
    node_put_boolean(arena, view, "has_comparisons", any_table);
}

/* The summary tables: baseline, candidate and ratio side by side, over the gated cells. */
#include "base/number.h"
#include "report/layout1/row_table.h"
#include "report/layout1/scope.h"
#include "report/markup.h"
#include "report/wording/figures.h"

#include <math.h>

enum { METRIC, AGAINST, CANDIDATE, RATIO, REQUIRED, RESULT };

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

static void fill_values(Arena *arena, const RuleResult *rule, const char **cells) {
    Extent own = {0}, other = {0}, unpaired = {0};
    EACH (cell, rule->cells) {
        const Group *group = cell->gated ? metric_group(rule->rule->metric, cell->cell) : NULL;
        Series rows = group_series(group, rule->candidate),
               partners = group_series(group, rule->against);
        extend(&own, rows);
        if (rule->rule->kind != RULE_SPEEDUP || rows.count == 0) {
            extend(rows.count ? &other : &unpaired, partners);
            continue;
        }
        EACH (row, rows)
            if (row == rows.items || g_strcmp0(row[-1]->row->job, (*row)->row->job) != 0)
                extend(&other, series_in_job(partners, (*row)->row->job));
    }
    cells[CANDIDATE] = extent_text(arena, &own);
    cells[AGAINST] = extent_text(arena, cells[CANDIDATE] || other.least ? &other : &unpaired);
}

static const char *quality_requirement(Arena *arena, const Rule *rule) {
    const Threshold *tolerance = &rule->tolerance, *limit = &rule->limit;
    bool higher = rule->metric->better == BETTER_HIGHER;
    const char *sign = higher ? "\u2265" : "\u2264";
    NumberText size = number_fixed(fabs(tolerance->amount), tolerance->decimals);
    Words parts = {.arena = arena};
    if (tolerance->origin != FROM_NOWHERE && tolerance->kind == AMOUNT_FACTOR)
        words_add(&parts, arena_printf(arena, "\u2264 %sx floor's error", size.text));
    else if (tolerance->origin != FROM_NOWHERE)
        words_add(&parts, arena_printf(arena, "%s floor %s %s%s", sign,
                                       higher == (tolerance->amount >= 0) ? "\u2212" : "+",
                                       size.text, tolerance->kind == AMOUNT_PERCENT ? "%" : ""));
    if (limit->origin != FROM_NOWHERE)
        words_add(&parts, g_ascii_isalpha(*limit->text)
                              ? figure_limit(arena, rule)
                              : arena_concat(arena, sign, " ", figure_limit(arena, rule), NULL));
    return words_join(&parts, ", ", ", ");
}

/* The candidate's distance from the ideal, in multiples of the floor's. */
static const char *error_ratios(Arena *arena, const RuleResult *rule) {
    double ideal = rule->rule->metric->ideal, low = NAN, high = NAN;
    EACH (cell, rule->cells) {
        double ratio = fabs(cell->value - ideal) / fabs(cell->floor - ideal);
        if (cell->gated && isfinite(ratio)) {
            low = fmin(low, ratio);
            high = fmax(high, ratio);
        }
    }
    if (rule->rule->tolerance.kind != AMOUNT_FACTOR || isnan(low))
        return NULL;
    return arena_concat(arena, figure_gain_range(arena, low, high, rule->rule->tolerance.amount),
                        " error", NULL);
}

static void fill_determinism(Arena *arena, const RuleResult *rule, const char **cells) {
    const CellResult *cell = rule->deciding;
    bool same = rule->rule->metric->better == BETTER_SAME;
    cells[METRIC] = arena_concat(arena, rule->rule->metric->name.label,
                                 same ? " across builds" : " spread across builds", NULL);
    if (!cell) {
        int most = 0;
        EACH (short_cell, rule->left_out)
            most = short_cell->gated ? MAX(most, short_cell->builds) : most;
        cells[CANDIDATE] =
            most ? arena_printf(arena, "%d build%s", most, most > 1 ? "s" : "") : NULL;
        cells[REQUIRED] = arena_printf(arena, "%d builds", (int)rule->rule->builds.amount);
    } else if (same) {
        cells[CANDIDATE] = cell->result == RESULT_PASS ? "same" : "differs";
        cells[REQUIRED] = "same";
    } else {
        CellFigures figures = figure_cell(arena, rule, cell);
        cells[CANDIDATE] = figures.value ? figures.value : "not finite";
        cells[REQUIRED] =
            figures.bound ? arena_concat(arena, "\u2264 ", figures.bound, NULL) : NULL;
    }
}

static void add_row(Summary *summary, const RuleResult *rule) {
    static const char *const results[] = {"pass", "unknown", "**fail**"};
    Arena *arena = summary->section->arena;
    const Rule *written = rule->rule;
    const char **cells = grid_add_row(&summary->grid);
    cells[METRIC] = row_table_metric(arena, written->metric);
    cells[RESULT] = written->node ? results[rule->result] : NULL;
    if (written->kind == RULE_DETERMINISM)
        fill_determinism(arena, rule, cells);
    else
        fill_values(arena, rule, cells);
    if (written->kind == RULE_QUALITY) {
        cells[RATIO] = error_ratios(arena, rule);
        cells[REQUIRED] = quality_requirement(arena, written);
    } else if (written->kind == RULE_SPEEDUP) {
        cells[RATIO] = figure_rule_gains(arena, rule);
        if (written->node)
            cells[REQUIRED] = arena_concat(arena, written->any_cell ? "any \u2265 " : "\u2265 ",
                                           figure_min(arena, written), NULL);
        EACH (cell, rule->cells)
            if (cell->gated && !isnan(cell->value) &&
                (written->node || !metric_is_size(written->metric)))
                scope_add(&summary->scope, cell->cell);
    }
    if (!cells[CANDIDATE] && !cells[RATIO])
        cells[CANDIDATE] = "not measured";
    /* The lead has told that of the rules which decide. */
    const char *story = section_other_story(summary->section, rule);
    if (story && !section_leads_with(summary->candidate, rule))
        words_add(&summary->remarks, story);
}

/* A speed metric without a rule is shown as if it had one with no threshold. */
static void add_unruled_metric(Summary *summary, const Metric *metric) {
    Arena *arena = summary->section->arena;
    const Variant *variant = summary->candidate->variant;
    Rule made_up = {.kind = RULE_SPEEDUP, .metric = metric, .min.amount = NAN};
    RuleResult rule = {.rule = &made_up, .candidate = variant, .against = summary->against};
    bool gated = false;
    EACH (group, metric->groups)
        if (variant_runs_in(variant, group->cell) && group_series(group, variant).count) {
            *LIST_PUSH(arena, rule.cells) =
                gate_gain(summary->section->study, group, variant, summary->against);
            gated |= cell_is_gated(group->cell);
        }
    if (gated)
        add_row(summary, &rule);
}

static void add_rows(Summary *summary) {
    const Study *study = summary->section->study;
    g_autofree bool *ruled = g_new0(bool, study->metrics.count + 1);
    EACH (rule, summary->candidate->rules)
        if (rule->against == summary->against && rule->rule->kind == RULE_SPEEDUP) {
            ruled[rule->rule->metric->name.index] = true;
            add_row(summary, rule);
        }
    EACH (metric, study->speed.metrics)
        if (!ruled[metric->name.index] && summary->against == summary->candidate->variant->against)
            add_unruled_metric(summary, metric);
    EACH (rule, summary->candidate->rules)
        if (rule->against == summary->against && rule->rule->kind != RULE_SPEEDUP)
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

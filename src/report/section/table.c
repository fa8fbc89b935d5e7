/* The decision's table: a row for each variant, and a column for each rule. */
#include "base/number.h"
#include "report/section/parts.h"
#include "report/section/sheet.h"

#include <math.h>

enum { LEAST_FOR_LEADERBOARD = 5 };

/* A candidate's row. Those of one tier are held to the same thresholds, and share a Required row.
 */
typedef struct {
    const CandidateResult *candidate;
    size_t index, tier;
    double gain;
} Place;

typedef LIST_OF(Place) Places;

static bool same_selection(Selection a, Selection b) {
    return a.count == b.count &&
           (!a.count || memcmp(a.items, b.items, a.count * sizeof(Named *)) == 0);
}

static bool belongs_in(const Column *column, const Rule *rule) {
    const Rule *own = column->rule;
    return own->metric == rule->metric && own->type == rule->type &&
           own->against == rule->against && own->any_cell == rule->any_cell &&
           own->mean_cell == rule->mean_cell && same_selection(own->hardware, rule->hardware) &&
           same_selection(own->workloads, rule->workloads);
}

static int compare_columns(const void *left, const void *right) {
    const Rule *a = ((const Column *)left)->rule, *b = ((const Column *)right)->rule;
    return a->kind != b->kind ? COMPARE(a->kind, b->kind) : COMPARE(a->index, b->index);
}

static void gather_columns(Section *section) {
    Arena *arena = section->arena;
    size_t count = section->judgement->candidates.count;
    for (size_t i = 0; i < count; i++)
        EACH (rule, section->judgement->candidates.items[i].rules) {
            Column *home = NULL;
            EACH (column, section->columns)
                home =
                    !home && !column->results[i] && belongs_in(column, rule->rule) ? column : home;
            if (!home) {
                home = LIST_PUSH(arena, section->columns);
                *home = (Column){rule->rule->metric, rule->rule,
                                 ARENA_NEW(arena, const RuleResult *, count),
                                 .title = wording_of(rule->rule)->title(arena, rule->rule->metric)};
            }
            home->results[i] = rule;
        }
    if (section->columns.count > 1)
        qsort(section->columns.items, section->columns.count, sizeof(Column), compare_columns);
}

static bool has_values(const Metric *metric) {
    EACH (group, metric->groups)
        if (group->all.count && cell_is_gated(group->cell))
            return true;
    return false;
}

/* The first size that no rule reads. */
static void add_size_column(Section *section) {
    const Metric *size = NULL;
    EACH (metric, section->study->speed.metrics)
        size = !size && metric_is_size(metric) && has_values(metric) ? metric : size;
    EACH (column, section->columns)
        size = metric_is_size(column->metric) && column->metric->is_speed ? NULL : size;
    if (size)
        *LIST_PUSH(section->arena, section->columns) = (Column){
            size, NULL,
            ARENA_NEW(section->arena, const RuleResult *, section->judgement->candidates.count),
            .title = size->name.label};
}

static bool same_threshold(const Threshold *a, const Threshold *b) {
    return !a->origin == !b->origin &&
           (!a->origin || (a->kind == b->kind && a->amount == b->amount));
}

static bool same_thresholds(const Thresholds *a, const Thresholds *b) {
    return same_threshold(&a->min, &b->min) && same_threshold(&a->tolerance, &b->tolerance) &&
           same_threshold(&a->limit, &b->limit) && same_threshold(&a->builds, &b->builds) &&
           a->from_baseline == b->from_baseline;
}

/* A tier is its thresholds by column, as far as its candidates have any. */
static bool join_tier(const Section *section, const Thresholds **tier, size_t index) {
    for (size_t i = 0; i < section->columns.count; i++) {
        const RuleResult *rule = section->columns.items[i].results[index];
        if (rule && tier[i] && !same_thresholds(tier[i], rule->thresholds))
            return false;
    }
    for (size_t i = 0; i < section->columns.count; i++)
        if (section->columns.items[i].results[index])
            tier[i] = section->columns.items[i].results[index]->thresholds;
    return true;
}

static double least_gain(const CandidateResult *candidate) {
    double least = NAN;
    EACH (rule, candidate->rules) {
        EACH (cell, rule->cells)
            if (cell->gated && rule->rule->type->of_gains)
                least = fmin(least, cell->value);
        if (!isnan(least))
            return least;
    }
    return 0;
}

static int compare_places(const void *left, const void *right) {
    const Place *a = left, *b = right;
    int order = COMPARE(a->tier, b->tier);
    order = order ? order
                  : COMPARE(b->candidate->outcome == VERDICT_SHIP,
                            a->candidate->outcome == VERDICT_SHIP);
    order = order ? order : COMPARE(b->gain, a->gain);
    return order ? order : COMPARE(a->index, b->index);
}

/* Those that ship come first. Many are a leaderboard, by gain; a few stay in their written order.
 */
static Places rank_candidates(const Section *section) {
    Arena *arena = section->arena;
    size_t count = section->judgement->candidates.count;
    Places places = {ARENA_NEW(arena, Place, count), count};
    for (size_t i = 0; i < count; i++) {
        const CandidateResult *candidate = &section->judgement->candidates.items[i];
        places.items[i] =
            (Place){candidate, i, 0, count >= LEAST_FOR_LEADERBOARD ? least_gain(candidate) : 0};
    }
    qsort(places.items, count, sizeof(Place), compare_places);
    LIST_OF(const Thresholds **) tiers = {0};
    EACH (place, places) {
        while (place->tier < tiers.count &&
               !join_tier(section, tiers.items[place->tier], place->index))
            place->tier++;
        if (place->tier < tiers.count)
            continue;
        *LIST_PUSH(arena, tiers) = ARENA_NEW(arena, const Thresholds *, section->columns.count);
        join_tier(section, tiers.items[place->tier], place->index);
    }
    qsort(places.items, count, sizeof(Place), compare_places);
    return places;
}

/* The one figure with which a rule passes exactly, everywhere: a count of 0, or "pass". Or NULL. */
static const char *exact_pass(Arena *arena, const RuleResult *rule) {
    bool is_text = rule->rule->metric->better == BETTER_SAME;
    if (rule->result != RESULT_PASS || (!is_text && !rule->deciding->by_limit))
        return NULL;
    EACH (cell, rule->cells)
        if (cell->gated && cell->own && !is_text &&
            (cell->value != rule->deciding->bound || cell->low != cell->high))
            return NULL;
    CellFigures figures = figure_cell(arena, rule, rule->deciding);
    return figures.instead ? figures.instead : figures.number;
}

/* What all candidates have alike needs no column: a pass with one value, or too few builds. */
static void leave_out_if_alike(const Section *section, Column *column) {
    size_t count = 0, figures = 0;
    bool all_alike = true;
    column->is_exact = true;
    for (size_t i = 0; i < section->judgement->candidates.count && !column->metric->is_speed; i++) {
        const RuleResult *rule = column->results[i];
        if (!rule)
            continue;
        const char *exact = exact_pass(section->arena, rule),
                   *text = exact ? exact : column_judged(section, column, rule);
        column->common = count++ ? column->common : text;
        column->is_exact &= exact != NULL;
        figures += text != NULL;
        all_alike &= rule->result == RESULT_PASS && text && g_strcmp0(text, column->common) == 0;
    }
    bool has_one_place = !column->only_worst && column->workloads.count < 2;
    column->is_left_out =
        figures == 0 ? column->rule->type->across_builds
                     : all_alike && (column->is_exact || (count > 1 && has_one_place &&
                                                          !column->rule->type->across_builds));
}

/* A figure under a requirement that does not apply to it would mislead, unless it sets that. */
static bool is_partner(const Section *section, const Column *column, const Variant *variant) {
    for (size_t i = 0; i < section->judgement->candidates.count && !column->metric->is_speed; i++)
        if (column->results[i] && column->results[i]->against == variant &&
            column->results[i]->thresholds->tolerance.origin != FROM_NOWHERE)
            return true;
    return !column->rule;
}

static const char *candidate_cell(Section *section, const Column *column, const Place *place) {
    static const char *const marks[] = {"", "? ", "\u2717 "};
    const RuleResult *rule = column->results[place->index];
    if (!rule)
        return is_partner(section, column, place->candidate->variant)
                   ? column_unjudged(section, column, place->candidate->variant)
                   : NULL;
    const char *text = column_judged(section, column, rule);
    if (text && rule->result == RESULT_UNKNOWN)
        words_add_once(&section->doubts, doubt_is_special(rule->deciding) ? "in doubt"
                                         : rule->deciding->reason == REASON_STRADDLES_BOUND
                                             ? "too close to call"
                                             : "incomplete");
    return text ? arena_concat(section->arena, marks[rule->result], text, NULL)
                : wording_of(rule->rule)->lack(section->arena, rule);
}

static const char *italic(Arena *arena, const char *text) {
    return text ? arena_concat(arena, "*", markup_text(arena, text), "*", NULL) : NULL;
}

/* For the tier that starts at `first`. */
static void add_required(Section *section, Sheet *sheet, Places places, const Place *first) {
    Arena *arena = section->arena;
    const char **cells = sheet_add_row(sheet);
    const char *format = NULL;
    EACH (rule, first->candidate->rules)
        format = format ? format : threshold_in_force(rule)->format;
    cells[0] = italic(
        arena, first == places.items ? "Required"
               : format ? arena_concat(arena, "Required of ", name_format(arena, format), NULL)
                        : "Required below");
    for (size_t i = 0; i < section->columns.count; i++) {
        Column *column = &section->columns.items[i];
        RuleResults rules = {0};
        for (const Place *place = first;
             place < places.items + places.count && place->tier == first->tier; place++)
            if (column->results[place->index])
                *LIST_PUSH(arena, rules) = column->results[place->index];
        if (rules.count && !column->is_left_out)
            cells[1 + i] = italic(arena, column_required(section, column, rules));
    }
}

/* The baseline, the floors, and any other variant that is no candidate and that one is held to. */
static void add_partners(const Section *section, Sheet *sheet) {
    Arena *arena = section->arena;
    const Study *study = section->study;
    Selection partners = {0};
    EACH (floor, study->floors)
        *LIST_PUSH(arena, partners) = *floor;
    EACH (candidate, section->judgement->candidates)
        EACH (rule, candidate->rules)
            if (rule->against->role == ROLE_REFERENCE)
                *LIST_PUSH(arena, partners) = &rule->against->name;
    partners = selection_distinct(arena, partners);
    for (size_t row = 0; row <= partners.count; row++) {
        const Variant *variant = row ? (const Variant *)partners.items[row - 1] : study->baseline;
        const char **cells = ARENA_NEW(arena, const char *, sheet->columns);
        bool is_named_so = row || g_ascii_strcasecmp(variant->name.label, "baseline") == 0;
        cells[0] = markup_text(arena, arena_concat(arena, variant->name.label,
                                                   is_named_so ? "" : " (baseline)", NULL));
        for (size_t i = 0; i < section->columns.count; i++)
            if (!section->columns.items[i].is_left_out)
                cells[1 + i] = markup_text(
                    arena, column_unjudged(section, &section->columns.items[i], variant));
        bool has_figure = false;
        for (size_t i = 1; i < sheet->columns; i++)
            has_figure |= cells[i] != NULL;
        if (has_figure)
            *LIST_PUSH(arena, sheet->rows) = cells;
    }
}

static const char *outcome_cell(const CandidateResult *candidate) {
    static const char *const words[] = {NULL, "**ship**", "no", "undecided"};
    return candidate->not_chosen ? "passes, not chosen" : words[candidate->outcome];
}

static Sheet fill_sheet(Section *section) {
    Arena *arena = section->arena;
    Places places = rank_candidates(section);
    Sheet sheet = {arena, section->columns.count + 2, 1, .others = ALIGN_LEFT};
    const char **header = sheet_add_row(&sheet);
    header[0] = "Variant";
    header[sheet.columns - 1] = "Decision";
    for (size_t i = 0; i < section->columns.count; i++)
        header[1 + i] = markup_text(arena, column_heading(section, &section->columns.items[i]));
    bool outcomes_differ = false;
    EACH (place, places)
        outcomes_differ |= place->candidate->not_chosen ||
                           place->candidate->outcome != places.items->candidate->outcome;
    EACH (place, places) {
        if (place == places.items || place->tier != place[-1].tier)
            add_required(section, &sheet, places, place);
        if (place == places.items)
            add_partners(section, &sheet);
        const char **cells = sheet_add_row(&sheet);
        cells[0] = markup_text(arena, name_with_partner(arena, place->candidate->variant));
        for (size_t i = 0; i < section->columns.count; i++)
            if (!section->columns.items[i].is_left_out)
                cells[1 + i] =
                    markup_text(arena, candidate_cell(section, &section->columns.items[i], place));
        cells[sheet.columns - 1] = outcomes_differ ? outcome_cell(place->candidate) : NULL;
    }
    return sheet;
}

void section_put_table(Section *section, Node *view) {
    gather_columns(section);
    bool has_rule = false;
    EACH (column, section->columns) {
        column_begin(section, column);
        leave_out_if_alike(section, column);
        has_rule |= !column->is_left_out;
    }
    const char *table = NULL;
    if (has_rule) {
        add_size_column(section);
        Sheet sheet = fill_sheet(section), turned = sheet_turned(&sheet);
        table = sheet_markdown(!sheet_fits(&sheet) && sheet_fits(&turned) ? &turned : &sheet,
                               section->most_rows);
    }
    node_put_text(section->arena, view, "decision_table", table);
}

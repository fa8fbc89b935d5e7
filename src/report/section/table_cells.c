/* What stands in one cell of the decision's table. */
#include "report/section/parts.h"

#include <math.h>

/* A longer pair of figures may wrap. */
enum { LONGEST_UNBROKEN_PAIR = 20 };

#define FAIL_MARK "\u2717\u00A0"
#define UNKNOWN_MARK "?\u00A0"
#define PASS_MARK "\u2713\u00A0"

/* How many devices stand side by side in a column. With one, its heading names that. */
static size_t sides_of(const TableLayout *layout, const Column *column) {
    return layout->side_by_side && column->hardware.count > 1 ? 2 : 1;
}

/* What has no row of its own stands in the first. */
static bool stands_in(const TableLayout *layout, Cell cell, Cell row) {
    Cell home = layout->places.items[0];
    if (layout->by_hardware && cell.hardware)
        home.hardware = cell.hardware;
    if (layout->by_workload && column_list_has(layout->workloads, NAMED(cell.workload)))
        home.workload = cell.workload;
    return home.hardware == row.hardware && home.workload == row.workload;
}

/* The readings that share one figure's room. */
typedef struct {
    Extent values, gains, bounds;
    const Reading *worst;
    size_t count;
    bool mixes_workloads, has_hardware;
} Slot;

static double shortfall(const Column *column, const CellResult *cell) {
    double below = (cell->bound - cell->value) / (cell->bound != 0 ? fabs(cell->bound) : 1);
    return column->metric->is_speed || column->metric->better == BETTER_HIGHER ? below : -below;
}

static bool is_worse_reading(const Column *column, const CellResult *cell, const CellResult *than) {
    if (!cell || !than)
        return cell != NULL;
    return cell->result != than->result ? cell->result > than->result
                                        : shortfall(column, cell) > shortfall(column, than);
}

static void fill_slot(const TableLayout *layout, Slot *slot, const Column *column,
                      const Variant *variant, Cell row, size_t side) {
    const Named *device = sides_of(layout, column) > 1 ? layout->hardware.items[side] : NULL;
    EACH (reading, column->readings[variant->name.index]) {
        const CellFigures *figures = reading->figures;
        if (!stands_in(layout, reading->cell, row) ||
            (device && reading->cell.hardware && &reading->cell.hardware->name != device))
            continue;
        extent_add(&slot->values, figures->values);
        extent_add(&slot->gains, figures->ends);
        if (reading->result)
            extent_add(&slot->bounds, extent_of(reading->result->bound, figures->bare_bound));
        slot->mixes_workloads |=
            slot->worst && slot->worst->cell.workload != reading->cell.workload;
        slot->has_hardware |= reading->cell.hardware != NULL;
        if (!slot->worst || is_worse_reading(column, reading->result, slot->worst->result))
            slot->worst = reading;
        slot->count++;
    }
}

static const char *change_text(TableLayout *layout, const Column *column, const Slot *slot) {
    Arena *arena = layout->arena;
    const CellFigures *worst = slot->worst->figures;
    if (column->metric->is_speed)
        return !column->is_judged && slot->values.low_text
                   ? NULL
                   : figure_with_interval(arena, extent_text(arena, slot->gains),
                                          slot->count == 1 ? worst->interval : NULL);
    const char *change = figure_with_interval(arena, worst->change, worst->interval);
    if (slot->mixes_workloads && change)
        return arena_concat(arena, change, " at worst",
                            cell_phrase(arena, (Cell){NULL, slot->worst->cell.workload}), NULL);
    return worst->interval || column->is_mean ? change : NULL;
}

/* Sets `*mark` if the figure is judged. */
static const char *slot_text(TableLayout *layout, const Column *column, const Variant *variant,
                             const Slot *slot, ColumnPart part, const char **mark) {
    static const char *const marks[] = {PASS_MARK, UNKNOWN_MARK, FAIL_MARK};
    const CellResult *result = slot->worst->result;
    const char *text = part == PART_VALUES ? extent_text(layout->arena, slot->values)
                                           : change_text(layout, column, slot);
    layout->has_folded |= text && slot->count > 1;
    if (column->metric->is_speed != (part == PART_CHANGE) || !column->is_judged ||
        variant->role != ROLE_CANDIDATE)
        return text;
    if (!result) {
        layout->has_brackets |= text != NULL;
        return text ? arena_concat(layout->arena, "(", text, ")", NULL) : NULL;
    }
    layout->has_fail |= result->result == RESULT_FAIL;
    layout->has_unknown |= result->result == RESULT_UNKNOWN;
    *mark = marks[result->result];
    return text ? text : slot->worst->figures->instead;
}

bool table_has_crashed(const Variant *variant, Cell place) {
    EACH (item, variant->rows) {
        Cell cell = (*item)->cell;
        if ((*item)->failed && cell_is_gated(cell) &&
            (!place.hardware || !cell.hardware || cell.hardware == place.hardware) &&
            (!place.workload || !cell.workload || cell.workload == place.workload))
            return true;
    }
    return false;
}

static const char *pair(Arena *arena, const char *first, const char *second) {
    bool is_short = text_width(first) + text_width(second) <= LONGEST_UNBROKEN_PAIR;
    return arena_concat(arena, first, is_short ? "\u00A0/\u00A0" : " / ", second, NULL);
}

const char *table_figure(TableLayout *layout, const Column *column, const Variant *variant,
                         Cell row, ColumnPart part) {
    Arena *arena = layout->arena;
    const char *texts[2] = {NULL, NULL}, *marks[2] = {"", ""};
    bool is_pair = false;
    for (size_t i = 0; i < sides_of(layout, column); i++) {
        Slot slot = {0};
        fill_slot(layout, &slot, column, variant, row, i);
        texts[i] = slot.worst ? slot_text(layout, column, variant, &slot, part, &marks[i]) : NULL;
        is_pair |= slot.has_hardware && sides_of(layout, column) == 2;
    }
    if (!texts[0] && !texts[1])
        return NULL;
    /* One mark is for both of a pair. So a pass needs its own only after another. */
    marks[1] = strcmp(marks[0], marks[1]) == 0 || (!*marks[0] && strcmp(marks[1], PASS_MARK) == 0)
                   ? ""
                   : marks[1];
    marks[0] = strcmp(marks[0], PASS_MARK) == 0 ? "" : marks[0];
    for (size_t i = 0; i < (is_pair ? 2U : 1U); i++) {
        if (!texts[i] &&
            table_has_crashed(variant,
                              (Cell){(const Hardware *)layout->hardware.items[i], row.workload}))
            texts[i] = "failed";
        layout->has_dash |= !texts[i];
        texts[i] = arena_concat(arena, marks[i], texts[i] ? texts[i] : TABLE_NOTHING, NULL);
    }
    return is_pair ? pair(arena, texts[0], texts[1]) : texts[0];
}

const char *table_needed(const TableLayout *layout, const Column *column, Candidates candidates,
                         Cell row) {
    Arena *arena = layout->arena;
    const RuleResult *rule = NULL;
    EACH (candidate, candidates)
        EACH (own, column->rules[(*candidate)->variant->name.index])
            rule = rule ? rule : (*own)->result;
    Words texts = {.arena = arena};
    for (size_t i = 0; rule && i < sides_of(layout, column); i++) {
        Slot slot = {0};
        EACH (candidate, candidates)
            fill_slot(layout, &slot, column, (*candidate)->variant, row, i);
        if (slot.bounds.low_text)
            words_add_once(&texts, extent_text(arena, slot.bounds));
    }
    if (!texts.count)
        return NULL;
    const char *text =
        arena_concat(arena, wording_bound_sign(rule, texts.items[0]),
                     texts.count > 1 ? pair(arena, texts.items[0], texts.items[1]) : texts.items[0],
                     rule->rule->any_cell ? " in one case" : "", NULL);
    return arena_concat(arena, "*", markup_text(arena, text), "*", NULL);
}

void table_tell_marks(const TableLayout *layout, Words *sentences) {
    const struct {
        bool is_used;
        const char *meaning;
    } marks[] = {{layout->has_folded, "A range spans the devices or workloads that share a row"},
                 {layout->has_intervals, "After a figure, (a to b) is its interval"},
                 {layout->has_fail, FAIL_MARK "misses what is needed"},
                 {layout->has_unknown, UNKNOWN_MARK "is open"},
                 {layout->has_dash, TABLE_NOTHING "\u00A0was not measured"},
                 {layout->has_brackets, "Figures in brackets are not judged"}};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (marks[i].is_used)
            words_add(sentences, marks[i].meaning);
}

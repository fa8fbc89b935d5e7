/* The decision's table: variants down, metrics across, and under the candidates what they needed.
 * Each workload gets a row, and two devices stand side by side. What does not fit becomes a range.
 */
#include "report/section/private.h"

enum { MOST_ROWS = 30, MOST_PAIRED_COLUMNS = 4, LONGEST_CORNER = 22, LONGEST_UNBROKEN_PAIR = 20 };

/* In the sheet, each column has two parts after the keys. */
enum { KEYS = 2 };
enum { PART_VALUES, PART_CHANGE, PARTS };

#define FAIL_MARK "\u2717\u00A0"
#define UNKNOWN_MARK "?\u00A0"
#define NOTHING "\u2013"

/* They head the rows of figures that are tied to no hardware, or to no workload. */
static const Hardware no_hardware = {.name.label = "any device"};
static const Workload no_workload = {.name.label = "overall"};

/* Where a column has figures. */
typedef struct {
    Selection hardware, workloads;
} Reach;

typedef struct {
    const View *view;
    Arena *arena;
    Columns columns;
    Reach *reaches, all; /* the first is indexed as the columns */
    bool by_hardware, by_workload, side_by_side;
    LIST_OF(Place) places; /* of a variant's rows */
    Sheet sheet;
    bool has_intervals, has_brackets, has_dash, has_folded;
} TableLayout;

static void add_name(Arena *arena, Selection *names, const Named *name) {
    if (name)
        *LIST_PUSH(arena, *names) = name;
}

static void survey(TableLayout *layout) {
    Arena *arena = layout->arena;
    layout->reaches = ARENA_NEW(arena, Reach, layout->columns.count);
    EACH (column, layout->columns) {
        Reach *reach = &layout->reaches[column - layout->columns.items];
        const Cell *first = NULL;
        EACH (group, column->metric->groups)
            if (cell_is_gated(group->cell)) {
                first = first ? first : &group->cell;
                layout->by_workload |= !column->is_mean && group->cell.workload != first->workload;
                add_name(arena, &reach->hardware, NAMED(group->cell.hardware));
                add_name(arena, &reach->workloads,
                         column->is_mean ? NULL : NAMED(group->cell.workload));
            }
        *reach = (Reach){selection_distinct(arena, reach->hardware),
                         selection_distinct(arena, reach->workloads)};
        EACH (hardware, reach->hardware)
            add_name(arena, &layout->all.hardware, *hardware);
        EACH (workload, reach->workloads)
            add_name(arena, &layout->all.workloads, *workload);
        layout->has_intervals |= column->has_intervals;
    }
    layout->all = (Reach){selection_distinct(arena, layout->all.hardware),
                          selection_distinct(arena, layout->all.workloads)};
}

static void choose_rows(TableLayout *layout) {
    Reach all = layout->all;
    size_t rows = layout->view->study->variants.count, devices = all.hardware.count;
    layout->by_workload &= rows * all.workloads.count <= MOST_ROWS;
    size_t workloads = layout->by_workload ? all.workloads.count : 0;
    bool is_wide = layout->has_intervals || layout->columns.count > MOST_PAIRED_COLUMNS;
    layout->by_hardware =
        devices > (is_wide ? 1 : 2) && rows * MAX(workloads, 1) * devices <= MOST_ROWS;
    layout->side_by_side = devices == 2 && !layout->by_hardware;
    devices = layout->by_hardware ? devices : 0;
    for (size_t i = 0; i <= devices; i++)
        for (size_t j = 0; j <= workloads; j++)
            *LIST_PUSH(layout->arena, layout->places) =
                (Place){{i < devices ? (const Hardware *)all.hardware.items[i]
                         : devices   ? &no_hardware
                                     : NULL,
                         j < workloads ? (const Workload *)all.workloads.items[j]
                         : workloads   ? &no_workload
                                       : NULL},
                        i == devices,
                        j == workloads};
}

/* The one or two places that a column shows in a row. */
static size_t sides_of(const TableLayout *layout, size_t column, Place row, Place sides[2]) {
    sides[0] = sides[1] = row;
    if (!layout->side_by_side || layout->reaches[column].hardware.count < 2)
        return 1;
    for (size_t i = 0; i < 2; i++)
        sides[i].cell.hardware = (const Hardware *)layout->all.hardware.items[i];
    return 2;
}

static const char *pair(Arena *arena, const char *first, const char *second) {
    bool is_short = text_width(first) + text_width(second) <= LONGEST_UNBROKEN_PAIR;
    return arena_concat(arena, first, is_short ? "\u00A0/\u00A0" : " / ", second, NULL);
}

static bool has_crashed(const Variant *variant, Place place) {
    EACH (row, variant->rows)
        if ((*row)->failed && cell_is_gated((*row)->cell) && place_holds(place, (*row)->cell))
            return true;
    return false;
}

static const char *change_text(Arena *arena, const Column *column, const Slot *slot) {
    const CellFigures *worst = slot->worst;
    if (column->metric->is_speed)
        return !column->is_judged && slot->values.low_text
                   ? NULL
                   : figure_with_interval(arena, extent_text(arena, slot->gains),
                                          slot->count == 1 ? worst->interval : NULL);
    const char *change = figure_with_interval(arena, worst->change, worst->interval);
    if (slot->mixes_workloads && change)
        return arena_concat(arena, change, " at worst",
                            cell_phrase(arena, (Cell){NULL, slot->cell.workload}), NULL);
    return worst->interval || column->is_mean ? change : NULL;
}

/* What rules judge is marked: a gain, or a quality value. */
static const char *slot_text(TableLayout *layout, const Column *column, const Variant *variant,
                             const Slot *slot, size_t part) {
    static const char *const marks[] = {"", UNKNOWN_MARK, FAIL_MARK};
    Arena *arena = layout->arena;
    if (!slot->count)
        return NULL;
    const char *text =
        part == PART_VALUES ? extent_text(arena, slot->values) : change_text(arena, column, slot);
    layout->has_folded |= text && slot->count > 1;
    if (column->metric->is_speed != (part == PART_CHANGE) || !column->is_judged ||
        variant->role != ROLE_CANDIDATE)
        return text;
    if (slot->result)
        return arena_concat(arena, marks[slot->result->result], text ? text : slot->worst->instead,
                            NULL);
    layout->has_brackets |= text != NULL;
    return text ? arena_concat(arena, "(", text, ")", NULL) : NULL;
}

static const char *lack_text(TableLayout *layout, const Variant *variant, Cell place) {
    bool crashed = reason_crash(variant, place) != NULL;
    layout->has_dash |= !crashed;
    return crashed ? "failed" : NOTHING;
}

/* Fills one column of a row. Returns whether it has figures. */
static bool fill_figures(TableLayout *layout, const char **cells, size_t index,
                         const Variant *variant, Place row) {
    Arena *arena = layout->arena;
    const Column *column = &layout->columns.items[index];
    Place sides[2];
    Slot slots[2] = {0};
    size_t count = sides_of(layout, index, row, sides);
    for (size_t i = 0; i < count; i++)
        slots[i] = column_slot(layout->view, column, variant, sides[i]);
    if (!slots[0].count && !slots[1].count)
        return false;
    bool is_pair = count == 2 && (slots[0].cell.hardware || slots[1].cell.hardware);
    for (size_t part = 0; part < PARTS; part++) {
        const char *texts[] = {slot_text(layout, column, variant, &slots[0], part),
                               slot_text(layout, column, variant, &slots[1], part)};
        for (size_t i = 0; i < 2 && is_pair && (texts[0] || texts[1]); i++)
            texts[i] = texts[i] ? texts[i] : lack_text(layout, variant, sides[i].cell);
        cells[KEYS + PARTS * index + part] =
            markup_text(arena, is_pair && texts[0] ? pair(arena, texts[0], texts[1]) : texts[0]);
    }
    return true;
}

static const char *variant_label(const TableLayout *layout, const Variant *variant) {
    Arena *arena = layout->arena;
    const CandidateView *candidate = layout->view->by_variant[variant->name.index];
    const char *label = markup_text(arena, variant->name.label);
    if (candidate && candidate->result->outcome == VERDICT_SHIP)
        return arena_concat(arena, "**", label, " (ships)**", NULL);
    bool says_role = variant->role == ROLE_BASELINE && g_ascii_strcasecmp(label, "baseline") != 0;
    return arena_concat(arena, label, says_role ? " (baseline)" : "", NULL);
}

static void add_variant(TableLayout *layout, const Variant *variant) {
    Arena *arena = layout->arena;
    Sheet *sheet = &layout->sheet;
    size_t first = sheet->rows.count;
    const char *label = variant_label(layout, variant);
    bool *is_measured = ARENA_NEW(arena, bool, layout->columns.count);
    EACH (place, layout->places) {
        const char **cells = sheet_add_row(sheet);
        bool crashed = has_crashed(variant, *place), has_figure = false;
        for (size_t i = 0; i < layout->columns.count; i++)
            if (fill_figures(layout, cells, i, variant, *place))
                has_figure = is_measured[i] = true;
        if (!has_figure && !crashed) {
            sheet->rows.count--;
            continue;
        }
        cells[0] = label;
        cells[1] = markup_text(arena, cell_label(arena, place->cell));
        if (crashed && !cells[KEYS] && !cells[KEYS + 1])
            cells[KEYS + (!sheet_is_filled(sheet, KEYS) && sheet_is_filled(sheet, KEYS + 1))] =
                "failed";
    }
    if (first == sheet->rows.count && variant->role == ROLE_CANDIDATE)
        sheet_add_row(sheet)[0] = label;
    for (size_t i = 0; i < layout->columns.count; i++) {
        const Column *column = &layout->columns.items[i];
        if (is_measured[i] || !column->rules[variant->name.index].count ||
            has_crashed(variant, (Place){0}))
            continue;
        sheet->rows.items[first][KEYS + PARTS * i + column->metric->is_speed] = NOTHING;
        layout->has_dash = true;
    }
}

/* Markdown: the bounds that those candidates had to meet there; or NULL. */
static const char *needed_text(const TableLayout *layout, size_t index, Candidates candidates,
                               Place row) {
    Arena *arena = layout->arena;
    const Column *column = &layout->columns.items[index];
    RuleViews rules = column->rules[candidates.items[0]->variant->name.index];
    Words texts = {.arena = arena};
    Place sides[2];
    for (size_t i = 0; rules.count && i < sides_of(layout, index, row, sides); i++) {
        Extent bounds = {0};
        EACH (candidate, candidates)
            extent_add(&bounds,
                       column_slot(layout->view, column, (*candidate)->variant, sides[i]).bounds);
        if (bounds.low_text)
            words_add_once(&texts, extent_text(arena, bounds));
    }
    if (!texts.count)
        return NULL;
    const RuleResult *rule = rules.items[0]->result;
    const char *text =
        arena_concat(arena, wording_bound_sign(rule, texts.items[0]),
                     texts.count > 1 ? pair(arena, texts.items[0], texts.items[1]) : texts.items[0],
                     rule->rule->any_cell ? " in one case" : "", NULL);
    return arena_concat(arena, "*", markup_text(arena, text), "*", NULL);
}

/* What holds everywhere is said once, above what differs from row to row. */
static void add_needed(TableLayout *layout, Candidates candidates, const char *title) {
    Arena *arena = layout->arena;
    size_t count = layout->places.count, width = layout->sheet.columns;
    const char **cells = ARENA_NEW(arena, const char *, (count + 1) * width);
    bool *is_filled = ARENA_NEW(arena, bool, count + 1);
    for (size_t index = 0; index < layout->columns.count; index++) {
        const char **texts = ARENA_NEW(arena, const char *, count);
        Words distinct = {.arena = arena};
        for (size_t i = 0; i < count; i++)
            if ((texts[i] = needed_text(layout, index, candidates, layout->places.items[i])))
                words_add_once(&distinct, texts[i]);
        size_t at = KEYS + PARTS * index + layout->columns.items[index].metric->is_speed;
        for (size_t i = 0; i < count; i++) {
            size_t row = distinct.count > 1 ? i + 1 : 0;
            if (texts[i])
                cells[row * width + at] = texts[i];
            is_filled[row] |= texts[i] != NULL;
        }
    }
    title = arena_concat(arena, "*", markup_text(arena, title), "*", NULL);
    for (size_t row = 0; row <= count; row++) {
        if (!is_filled[row])
            continue;
        cells[row * width] = title;
        cells[row * width + 1] =
            row ? markup_text(arena, cell_label(arena, layout->places.items[row - 1].cell)) : NULL;
        *LIST_PUSH(arena, layout->sheet.rows) = cells + row * width;
    }
}

/* The same for candidates that are held to the same thresholds, and so share what is needed. */
static const char *tier_key(const TableLayout *layout, const Variant *variant) {
    GString *key = g_string_append(arena_string(layout->arena), variant->against->name.id);
    EACH (column, layout->columns)
        EACH (rule, column->rules[variant->name.index]) {
            const RuleResult *result = (*rule)->result;
            const Thresholds *own = result->thresholds;
            g_string_append_printf(key, "|%td %zu %d %d", column - layout->columns.items,
                                   result->against->name.index, result->rule->any_cell,
                                   own->from_baseline);
            const Threshold *thresholds[] = {&own->min, &own->limit, &own->tolerance};
            for (size_t i = 0; i < G_N_ELEMENTS(thresholds); i++)
                g_string_append(g_string_append_c(key, ' '),
                                thresholds[i]->origin ? thresholds[i]->text : "");
        }
    return key->str;
}

static void add_candidates(TableLayout *layout) {
    Arena *arena = layout->arena;
    KEYED_LIST_OF(Candidates) tiers = {0};
    bool partners_differ = false;
    EACH (candidate, layout->view->candidates) {
        Candidates *tier = KEYED_ITEM(arena, tiers, tier_key(layout, candidate->variant));
        *LIST_PUSH(arena, *tier) = candidate;
        partners_differ |= candidate->variant->against->role != ROLE_BASELINE;
    }
    EACH (tier, tiers) {
        EACH (member, *tier)
            add_variant(layout, (*member)->variant);
        add_needed(layout, *tier,
                   arena_concat(arena, "Needed", partners_differ ? ", against " : NULL,
                                tier->items[0]->variant->against->name.label, NULL));
    }
}

/* A column names its one device or workload, unless the rows do. */
static void head_column(const TableLayout *layout, size_t index) {
    Arena *arena = layout->arena;
    const Column *column = &layout->columns.items[index];
    const Metric *metric = column->metric;
    Reach reach = layout->reaches[index];
    const char *label =
        arena_concat(arena, column->is_mean ? "Mean " : "", metric->name.label, NULL);
    if (reach.hardware.count == 1 && layout->all.hardware.count > 1 && !layout->by_hardware)
        label = arena_concat(arena, label, ", ", reach.hardware.items[0]->label, NULL);
    if (reach.workloads.count == 1 && layout->all.workloads.count > 1 && !layout->by_workload)
        label = arena_concat(arena, label, ", ", reach.workloads.items[0]->label, NULL);
    const char **header = layout->sheet.rows.items[0] + KEYS + PARTS * index;
    bool has_values = sheet_is_filled(&layout->sheet, KEYS + PARTS * index);
    header[PART_VALUES] = markup_text(arena, figure_column_title(arena, label, metric));
    header[PART_CHANGE] = markup_text(
        arena, arena_concat(arena, figure_change_title(metric), has_values ? "" : " in ",
                            has_values ? "" : label, column->against ? " over " : NULL,
                            column->against ? column->against->name.label : NULL, NULL));
}

/* The devices go in the table's corner if they fit, and else under it. */
static void tell_devices(const TableLayout *layout, Words *sentences) {
    Arena *arena = layout->arena;
    Words labels = {.arena = arena};
    const char *software = NULL;
    EACH (named, layout->all.hardware) {
        const char *stack = ((const Hardware *)*named)->stack;
        software = !labels.count || g_strcmp0(software, stack) == 0 ? stack : NULL;
        words_add(&labels, (*named)->label);
    }
    const char *devices =
        layout->side_by_side ? words_join(&labels, "", " / ") : reason_some(&labels, MOST_ROWS / 2);
    bool in_corner =
        (labels.count == 1 || layout->side_by_side) && text_width(devices) <= LONGEST_CORNER;
    layout->sheet.rows.items[0][0] = in_corner ? markup_text(arena, devices) : "Variant";
    if (labels.count && !in_corner && !layout->by_hardware)
        words_add(sentences,
                  arena_concat(arena,
                               layout->side_by_side ? "A pair of figures is for " : "Measured on ",
                               devices, software ? ", with " : NULL, software, NULL));
    else if (software)
        words_add(sentences, arena_concat(arena, "Measured with ", software, NULL));
}

/* Adds the sentences that explain it. */
static const char *lay_out(TableLayout *layout, Words *sentences) {
    const Study *study = layout->view->study;
    survey(layout);
    choose_rows(layout);
    layout->sheet = (Sheet){layout->arena, KEYS + PARTS * layout->columns.count, KEYS, PARTS, {0}};
    sheet_add_row(&layout->sheet)[1] = !layout->by_hardware  ? "Workload"
                                       : layout->by_workload ? "Device / workload"
                                                             : "Device";
    add_variant(layout, study->baseline);
    EACH (variant, study->variants)
        if (variant->role != ROLE_CANDIDATE && variant->role != ROLE_BASELINE)
            add_variant(layout, variant);
    add_candidates(layout);
    for (size_t i = 0; i < layout->columns.count; i++)
        head_column(layout, i);
    tell_devices(layout, sentences);
    const char *table = sheet_markdown(&layout->sheet);
    const char *const meanings[] = {
        layout->has_folded ? "A range spans the devices or workloads that share a row" : NULL,
        layout->has_intervals ? "After a figure, (a to b) is its interval" : NULL,
        strstr(table, FAIL_MARK) ? FAIL_MARK "misses what is needed" : NULL,
        strstr(table, UNKNOWN_MARK) ? UNKNOWN_MARK "is open" : NULL,
        layout->has_dash ? "A dash means not measured" : NULL,
        layout->has_brackets ? "Figures in brackets are not judged" : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (meanings[i])
            words_add(sentences, meanings[i]);
    return table;
}

void section_put_table(const View *view, Node *variables) {
    Arena *arena = view->arena;
    Words sentences = {.arena = arena}, tables = {.arena = arena};
    TableLayout layout = {view, arena, .columns = columns_gather(view, &sentences)};
    if (layout.columns.count)
        words_add(&tables, lay_out(&layout, &sentences));
    EACH (column, layout.columns) {
        const char *table = column->is_mean ? section_workload_table(view, column) : NULL;
        if (table)
            words_add(&tables, table);
    }
    const char *caption = sentences.count ? words_join(&sentences, ". ", ". ") : NULL;
    node_put_text(arena, variables, "decision_table",
                  tables.count ? words_join(&tables, "\n\n", "\n\n") : NULL);
    node_put_text(arena, variables, "decision_caption",
                  markup_sentence(arena, markup_text(arena, caption)));
}

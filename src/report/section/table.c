/* The decision's table: variants down, metrics across, and under the candidates what they needed.
 * Each workload gets a row, and two devices stand side by side. What does not fit becomes a range.
 */
#include "report/section/parts.h"

enum { LONGEST_CORNER = 22, KEYS = 2 };

static void survey(TableLayout *layout) {
    Arena *arena = layout->arena;
    Selection workloads = {0};
    EACH (column, layout->columns) {
        layout->has_intervals |= column->has_intervals;
        EACH (workload, column->workloads)
            if (column->workloads.count > 1)
                column_list_add(arena, &workloads, *workload);
        EACH (hardware, column->hardware)
            if (*hardware)
                *LIST_PUSH(arena, layout->hardware) = *hardware;
    }
    layout->hardware = selection_distinct(arena, layout->hardware);
    if (column_list_has(workloads, NULL))
        *LIST_PUSH(arena, layout->workloads) = NULL;
    EACH (workload, layout->view->study->workloads)
        if (column_list_has(workloads, &workload->name))
            *LIST_PUSH(arena, layout->workloads) = &workload->name;
}

static void choose_rows(TableLayout *layout, bool prefers_rows) {
    size_t rows = layout->view->study->variants.count, devices = layout->hardware.count;
    layout->by_workload =
        layout->workloads.count && rows * layout->workloads.count <= TABLE_MOST_ROWS;
    size_t workloads = layout->by_workload ? layout->workloads.count : 1;
    layout->by_hardware = (devices > 2 || (devices == 2 && prefers_rows)) &&
                          rows * workloads * devices <= TABLE_MOST_ROWS;
    layout->side_by_side = devices == 2 && !layout->by_hardware;
    layout->places.items = NULL;
    layout->places.count = 0;
    for (size_t i = 0; i < (layout->by_hardware ? devices : 1); i++)
        for (size_t j = 0; j < workloads; j++)
            *LIST_PUSH(layout->arena, layout->places) =
                (Cell){layout->by_hardware ? (const Hardware *)layout->hardware.items[i] : NULL,
                       layout->by_workload ? (const Workload *)layout->workloads.items[j] : NULL};
}

static const char **cell_at(const TableLayout *layout, const char **cells, const Column *column,
                            ColumnPart part) {
    return &cells[KEYS + PARTS * (size_t)(column - layout->columns.items) + part];
}

static const char *place_label(const TableLayout *layout, Cell place) {
    const char *label = cell_label(layout->arena, place);
    return markup_text(layout->arena, label || layout->places.count == 1 ? label : "overall");
}

static const char *variant_label(const TableLayout *layout, const Variant *variant) {
    Arena *arena = layout->arena;
    const CandidateView *candidate = layout->view->by_variant[variant->name.index];
    const char *label = variant->name.label;
    if (candidate && candidate->result->outcome == VERDICT_SHIP)
        return arena_concat(arena, "**",
                            markup_text(arena, arena_concat(arena, label, " (ships)", NULL)), "**",
                            NULL);
    bool says_role = variant->role == ROLE_BASELINE && g_ascii_strcasecmp(label, "baseline") != 0;
    return markup_text(arena, arena_concat(arena, label, says_role ? " (baseline)" : "", NULL));
}

/* Two columns of gains in one metric share its values. */
static bool repeats_values(const TableLayout *layout, const Column *column) {
    for (const Column *other = layout->columns.items; other < column; other++)
        if (other->metric == column->metric && column->metric->is_speed)
            return true;
    return false;
}

/* Whether a figure in the row is of that very place. */
static bool has_own_figure(const TableLayout *layout, const Variant *variant, Cell row) {
    EACH (column, layout->columns)
        EACH (reading, column->readings[variant->name.index])
            if ((!layout->by_hardware || reading->cell.hardware == row.hardware) &&
                (!layout->by_workload || reading->cell.workload == row.workload))
                return true;
    return false;
}

static void add_variant(TableLayout *layout, const Variant *variant) {
    Arena *arena = layout->arena;
    Sheet *sheet = &layout->sheet;
    size_t first = sheet->rows.count, first_figure = KEYS + !layout->columns.items->has_values;
    const char *label = variant_label(layout, variant);
    bool has_figures = false;
    EACH (column, layout->columns)
        has_figures |= column->readings[variant->name.index].count > 0;
    EACH (place, layout->places) {
        const char **cells = ARENA_NEW(arena, const char *, sheet->columns);
        bool has_figure = false;
        EACH (column, layout->columns)
            for (ColumnPart part = repeats_values(layout, column); part < PARTS; part++) {
                const char *text = table_figure(layout, column, variant, *place, part);
                *cell_at(layout, cells, column, part) = markup_text(arena, text);
                has_figure |= text != NULL;
            }
        bool crashed = has_figures && table_has_crashed(variant, *place);
        if (crashed && !cells[KEYS] && !cells[KEYS + 1])
            cells[first_figure] = "failed";
        cells[0] = label;
        cells[1] =
            crashed || has_own_figure(layout, variant, *place) ? place_label(layout, *place) : NULL;
        if (has_figure || crashed)
            *LIST_PUSH(arena, sheet->rows) = cells;
    }
    bool crashed = table_has_crashed(variant, (Cell){NULL, NULL});
    if (first == sheet->rows.count && (crashed || variant->role == ROLE_CANDIDATE)) {
        const char **cells = sheet_add_row(sheet);
        cells[0] = label;
        cells[first_figure] = crashed ? "failed" : "not measured";
    }
    EACH (column, layout->columns)
        if (has_figures && !crashed && column->rules[variant->name.index].count &&
            !column->readings[variant->name.index].count) {
            *cell_at(layout, sheet->rows.items[first], column, column->metric->is_speed) =
                TABLE_NOTHING;
            layout->has_dash = true;
        }
}

/* Candidates that are held to the same thresholds, and so share what is needed. */
typedef struct {
    Candidates members;
    const RuleResult **rules; /* one for each column, or NULL */
} Tier;

static bool same_threshold(const Threshold *a, const Threshold *b) {
    return !a->origin == !b->origin &&
           (!a->origin || (a->kind == b->kind && a->amount == b->amount));
}

static bool ask_the_same(const RuleResult *a, const RuleResult *b) {
    const Thresholds *first = a->thresholds, *second = b->thresholds;
    return a->against == b->against && a->rule->any_cell == b->rule->any_cell &&
           same_threshold(&first->min, &second->min) &&
           same_threshold(&first->limit, &second->limit) &&
           same_threshold(&first->tolerance, &second->tolerance) &&
           first->from_baseline == second->from_baseline;
}

static bool join_tier(const TableLayout *layout, Tier *tier, const CandidateView *candidate) {
    size_t index = candidate->variant->name.index;
    if (tier->members.count &&
        tier->members.items[0]->variant->against != candidate->variant->against)
        return false;
    for (size_t i = 0; i < layout->columns.count; i++)
        if (tier->rules[i] && layout->columns.items[i].rules[index].count &&
            !ask_the_same(tier->rules[i], layout->columns.items[i].rules[index].items[0]->result))
            return false;
    for (size_t i = 0; i < layout->columns.count; i++)
        if (layout->columns.items[i].rules[index].count)
            tier->rules[i] = layout->columns.items[i].rules[index].items[0]->result;
    *LIST_PUSH(layout->arena, tier->members) = candidate;
    return true;
}

/* What holds everywhere is said once, above what differs from row to row. */
static void add_needed(TableLayout *layout, const Tier *tier, const char *title) {
    Arena *arena = layout->arena;
    size_t count = layout->places.count, width = layout->sheet.columns;
    const char **cells = ARENA_NEW(arena, const char *, (count + 1) * width);
    bool *is_filled = ARENA_NEW(arena, bool, count + 1);
    EACH (column, layout->columns) {
        const char **texts = ARENA_NEW(arena, const char *, count);
        Words distinct = {.arena = arena};
        for (size_t i = 0; i < count; i++)
            if ((texts[i] = table_needed(layout, column, tier->members, layout->places.items[i])))
                words_add_once(&distinct, texts[i]);
        for (size_t i = 0; i < count; i++) {
            size_t row = distinct.count > 1 ? i + 1 : 0;
            if (texts[i])
                *cell_at(layout, cells + row * width, column, column->metric->is_speed) = texts[i];
            is_filled[row] |= texts[i] != NULL;
        }
    }
    for (size_t row = 0; row <= count; row++) {
        cells[row * width] = arena_concat(arena, "*", markup_text(arena, title), "*", NULL);
        cells[row * width + 1] = row ? place_label(layout, layout->places.items[row - 1]) : NULL;
        if (is_filled[row])
            *LIST_PUSH(arena, layout->sheet.rows) = cells + row * width;
    }
}

static void add_candidates(TableLayout *layout) {
    Arena *arena = layout->arena;
    LIST_OF(Tier) tiers = {0};
    bool partners_differ = false;
    EACH (candidate, layout->view->candidates) {
        size_t at = 0;
        while (at < tiers.count && !join_tier(layout, &tiers.items[at], candidate))
            at++;
        if (at == tiers.count) {
            *LIST_PUSH(arena, tiers) =
                (Tier){.rules = ARENA_NEW(arena, const RuleResult *, layout->columns.count)};
            join_tier(layout, &tiers.items[at], candidate);
        }
        partners_differ |= candidate->variant->against->role != ROLE_BASELINE;
    }
    EACH (tier, tiers) {
        EACH (member, tier->members)
            add_variant(layout, (*member)->variant);
        add_needed(layout, tier,
                   arena_concat(arena, "Needed", partners_differ ? ", against " : NULL,
                                tier->members.items[0]->variant->against->name.label, NULL));
    }
}

static void head_column(const TableLayout *layout, const Column *column) {
    Arena *arena = layout->arena;
    const Metric *metric = column->metric;
    const Named *workload = column->workloads.count == 1 ? column->workloads.items[0] : NULL,
                *hardware = column->hardware.count == 1 ? column->hardware.items[0] : NULL;
    Words parts = {.arena = arena};
    words_add(&parts,
              arena_concat(arena, column->is_mean ? "Mean " : "", metric->name.label, NULL));
    if (hardware && layout->hardware.count > 1 && !layout->by_hardware)
        words_add(&parts, hardware->label);
    size_t gated = 0;
    EACH (other, layout->view->study->workloads)
        gated += other->gated;
    if (workload && gated > 1 &&
        !(layout->by_workload && column_list_has(layout->workloads, workload)))
        words_add(&parts, workload->label);
    const char *label = words_join(&parts, ", ", ", "), *change = figure_change_title(metric);
    if (!column->has_values || repeats_values(layout, column))
        change = arena_concat(arena, change, " in ", label, NULL);
    if (column->against)
        change = arena_concat(arena, change, " over ", column->against->name.label, NULL);
    const char **header = layout->sheet.rows.items[0];
    *cell_at(layout, header, column, PART_VALUES) =
        markup_text(arena, figure_column_title(arena, label, metric));
    *cell_at(layout, header, column, PART_CHANGE) = markup_text(arena, change);
}

static void fill_sheet(TableLayout *layout, bool prefers_rows) {
    choose_rows(layout, prefers_rows);
    layout->sheet = (Sheet){layout->arena, KEYS + PARTS * layout->columns.count, KEYS, PARTS, {0}};
    sheet_add_row(&layout->sheet)[1] = !layout->by_hardware  ? "Workload"
                                       : layout->by_workload ? "Device / workload"
                                                             : "Device";
    add_variant(layout, layout->view->study->baseline);
    EACH (variant, layout->view->study->variants)
        if (variant->role != ROLE_CANDIDATE && variant->role != ROLE_BASELINE)
            add_variant(layout, variant);
    add_candidates(layout);
    EACH (column, layout->columns)
        head_column(layout, column);
}

/* The devices and their software go in the table's corner as far as they fit, and else under it. */
static void tell_devices(const TableLayout *layout, Words *sentences) {
    Arena *arena = layout->arena;
    Words labels = {.arena = arena};
    EACH (hardware, layout->hardware)
        words_add(&labels, (*hardware)->label);
    const char *software = name_common_software(arena, layout->hardware);
    const char *devices = layout->side_by_side ? words_join(&labels, "", " / ")
                                               : reason_some(&labels, TABLE_MOST_ROWS / 2);
    const char *both = arena_concat(arena, devices, software ? ", " : NULL, software, NULL);
    bool in_corner =
        (labels.count == 1 || layout->side_by_side) && text_width(devices) <= LONGEST_CORNER;
    bool both_fit = in_corner && text_width(both) <= LONGEST_CORNER;
    layout->sheet.rows.items[0][0] =
        in_corner ? markup_text(arena, both_fit ? both : devices) : "Variant";
    if (labels.count && !in_corner && !layout->by_hardware)
        words_add(sentences,
                  arena_concat(arena,
                               layout->side_by_side ? "A pair of figures is for " : "Measured on ",
                               devices, software ? ", with " : NULL, software, NULL));
    else if (software && !both_fit)
        words_add(sentences, arena_concat(arena, "Measured with ", software, NULL));
}

void section_put_table(const View *view, Node *variables) {
    Arena *arena = view->arena;
    Words sentences = {.arena = arena}, tables = {.arena = arena};
    TableLayout layout = {view, arena, .columns = columns_gather(view, &sentences)};
    if (layout.columns.count) {
        survey(&layout);
        TableLayout blank = layout;
        fill_sheet(&layout, layout.has_intervals);
        if (layout.side_by_side && !sheet_fits(&layout.sheet)) {
            layout = blank;
            fill_sheet(&layout, true);
        }
        tell_devices(&layout, &sentences);
        table_tell_marks(&layout, &sentences);
        words_add(&tables, sheet_markdown(&layout.sheet));
    }
    EACH (column, layout.columns) {
        const char *table = column->is_mean ? section_workload_table(view, column) : NULL;
        if (table)
            words_add(&tables, table);
    }
    node_put_text(arena, variables, "decision_table",
                  tables.count ? words_join(&tables, "\n\n", "\n\n") : NULL);
    node_put_text(
        arena, variables, "decision_caption",
        sentences.count
            ? markup_sentence(arena, markup_text(arena, words_join(&sentences, ". ", ". ")))
            : NULL);
}

/* Gathers the rules into panels, and the panels into bands. */
#include "report/plot/private.h"

#include "base/number.h"

#include <math.h>

enum {
    NARROWEST_LABELS = 60,
    WIDEST_LABELS = 280,
    NARROWEST_CHART = 164,
    NARROWEST_COLUMN = 104,
    WIDEST_HEADING = 240,
    MOST_CELLS = 40, /* of one candidate in one band */
};

static const char *label_of(Arena *arena, const CellResult *cell) {
    const char *label = cell_label(arena, cell->cell);
    if (cell->is_mean)
        return label ? arena_concat(arena, label, " / mean", NULL) : "Mean";
    return label ? label : "Overall";
}

double plot_entry_value(const PlotEntry *entry) {
    Extent ends = entry->figures->ends;
    if (!ends.low_text)
        return NAN;
    return rule_better(entry->rule->rule) == BETTER_HIGHER ? ends.low : ends.high;
}

static PlotRow row_of(const PlotEntry *entry) {
    return (PlotRow){entry->candidate, entry->cell->cell, .is_mean = entry->cell->is_mean};
}

static int compare_rows(PlotRow a, PlotRow b) {
    int order = a.candidate == b.candidate ? cell_compare(a.cell, b.cell)
                                           : COMPARE(a.candidate, b.candidate);
    return order ? order : COMPARE(a.is_mean, b.is_mean);
}

static int compare_entries(const void *left, const void *right) {
    return compare_rows(row_of(left), row_of(right));
}

static void add_entries(Arena *arena, Panel *panel, const CandidateView *candidate,
                        const RuleView *worded) {
    static const CellFigures no_figures = {.instead = "not measured"};
    static const CellResult nothing = {.gated = true,
                                       .result = RESULT_UNKNOWN,
                                       .reason = REASON_NOT_MEASURED,
                                       .value = NAN,
                                       .low = NAN,
                                       .high = NAN,
                                       .bound = NAN,
                                       .judged = NAN,
                                       .floor = NAN};
    const RuleResult *rule = worded->result;
    const CellResults lists[] = {rule->cells, rule->left_out};
    const CellFigures *const figures[] = {worded->cells, worded->left_out};
    size_t before = panel->entries.count;
    bool is_measured = false;
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        EACH (cell, lists[i]) {
            is_measured |= cell->own || cell->doubted;
            if (cell->gated || cell->in_mean || cell->own || cell->doubted)
                *LIST_PUSH(arena, panel->entries) =
                    (PlotEntry){candidate, rule, cell, &figures[i][cell - lists[i].items]};
        }
    if (is_measured || panel->entries.count == before + 1)
        return;
    /* One line can say that nothing was measured anywhere. */
    panel->entries.count = before;
    *LIST_PUSH(arena, panel->entries) = (PlotEntry){candidate, rule, &nothing, &no_figures};
}

/* Spreads, checks, and counts that all sit on their limit gain nothing from an axis. */
static bool is_worth_a_chart(const PlotEntry *entry) {
    const CellResult *cell = entry->cell;
    return wording_of(entry->rule->rule)->origin && !isnan(plot_entry_value(entry)) &&
           !cell->own->value.of_checks && !(cell->by_limit && cell->judged == cell->bound);
}

/* By the rules' indexes. */
static Panel *gather_panels(Arena *arena, const View *view) {
    const Study *study = view->study;
    Panel *panels = ARENA_NEW(arena, Panel, study->rules.count);
    EACH (candidate, view->candidates)
        EACH (rule, candidate->rules)
            add_entries(arena, &panels[rule->result->rule->index], candidate, rule);
    EACH (rule, study->rules) {
        Panel *panel = &panels[rule->index];
        panel->rule = rule;
        panel->heading = wording_of(rule)->heading(arena, rule->metric);
        if (panel->entries.count > 1)
            qsort(panel->entries.items, panel->entries.count, sizeof(PlotEntry), compare_entries);
        EACH (entry, panel->entries)
            panel->has_chart |= is_worth_a_chart(entry);
    }
    return panels;
}

static double measure_labels(Arena *arena, const Panel *panels, size_t count) {
    double width = NARROWEST_LABELS;
    for (size_t i = 0; i < count; i++)
        EACH (entry, panels[i].entries)
            width = fmax(width, svg_text_width(label_of(arena, entry->cell), SVG_NORMAL));
    return ceil(fmin(width, WIDEST_LABELS));
}

/* The band's rows, were the panel to join it. */
static PlotRows merge_rows(Arena *arena, const Band *band, const Panel *panel) {
    PlotRows rows = {0};
    size_t next = 0;
    EACH (entry, panel->entries) {
        PlotRow row = row_of(entry);
        row.label = label_of(arena, entry->cell);
        for (; next < band->rows.count; next++) {
            const PlotRow *old = &band->rows.items[next];
            int order = compare_rows(*old, row);
            if (order > 0)
                break;
            *(order == 0 ? &row : LIST_PUSH(arena, rows)) = *old;
        }
        row.entries[band->panels.count] = entry;
        *LIST_PUSH(arena, rows) = row;
    }
    for (; next < band->rows.count; next++)
        *LIST_PUSH(arena, rows) = band->rows.items[next];
    return rows;
}

static double least_width(const Panel *panel) {
    double heading = ceil(svg_text_width(panel->heading, SVG_BOLD)) - PLOT_OVERHANG;
    return PLOT_GUTTER + fmax(fmin(heading, WIDEST_HEADING),
                              panel->has_chart ? NARROWEST_CHART : NARROWEST_COLUMN);
}

static double spare_width(const PlotLayout *layout, const Band *band) {
    double spare = PLOT_WIDTH - 2 * PLOT_MARGIN - layout->label_width;
    EACH (panel, band->panels)
        spare -= least_width(panel);
    return spare;
}

/* A panel joins a band that has room, if half the rows of the shorter are rows of both. */
static bool join_band(Arena *arena, const PlotLayout *layout, Band *band, const Panel *panel) {
    if (band->panels.count == PLOT_MOST_PANELS || spare_width(layout, band) < least_width(panel))
        return false;
    PlotRows rows = merge_rows(arena, band, panel);
    size_t shared = band->rows.count + panel->entries.count - rows.count;
    if (2 * shared < MIN(band->rows.count, panel->entries.count))
        return false;
    band->rows = rows;
    *LIST_PUSH(arena, band->panels) = *panel;
    return true;
}

static void place_panels(const PlotLayout *layout, Band *band) {
    double charts = 0, left = PLOT_MARGIN + layout->label_width;
    EACH (panel, band->panels)
        charts += panel->has_chart;
    double spare = spare_width(layout, band);
    EACH (panel, band->panels) {
        double extra =
            charts == 0 ? spare / (double)band->panels.count : spare / charts * panel->has_chart;
        panel->left = left + PLOT_GUTTER;
        panel->width = floor(least_width(panel) - PLOT_GUTTER + extra);
        left = panel->left + panel->width;
    }
}

typedef enum { RANK_DECIDES, RANK_FAILS, RANK_UNKNOWN, RANK_PASSES, RANK_UNGATED, RANKS } Rank;

static Rank rank_of(const PlotRow *row) {
    Rank rank = RANK_UNGATED;
    for (size_t i = 0; i < PLOT_MOST_PANELS; i++) {
        const PlotEntry *entry = row->entries[i];
        if (entry && entry->cell == entry->rule->deciding)
            return RANK_DECIDES;
        if (entry && entry->cell->gated)
            rank = MIN(rank, (Rank)(RANK_PASSES - entry->cell->result));
    }
    return rank;
}

/* Keeps, in order, those of one candidate's rows that matter most. Returns the new end. */
static PlotRow *keep_rows(PlotRow *kept, const PlotRow *first, const PlotRow *end) {
    size_t quota[RANKS] = {0}, left = MOST_CELLS, total = (size_t)(end - first);
    for (const PlotRow *row = first; row < end; row++)
        quota[rank_of(row)]++;
    for (Rank rank = 0; rank < RANKS; rank++)
        left -= quota[rank] = MIN(quota[rank], left);
    for (const PlotRow *row = first; row < end; row++)
        if (quota[rank_of(row)] > 0) {
            quota[rank_of(row)]--;
            *kept++ = *row;
        }
    kept[-1].omitted_after = total - (MOST_CELLS - left);
    return kept;
}

static void shorten(Band *band) {
    PlotRow *kept = band->rows.items, *last = kept + band->rows.count;
    for (PlotRow *first = kept, *end = kept; first < last; first = end) {
        while (end < last && end->candidate == first->candidate)
            end++;
        kept = keep_rows(kept, first, end);
    }
    band->rows.count = (size_t)(kept - band->rows.items);
}

/* Only the last few bands are tried, which keeps the rules near their order and the work linear. */
static void add_panel(Arena *arena, PlotLayout *layout, const Panel *panel) {
    for (size_t i = layout->bands.count - MIN(layout->bands.count, 3); i < layout->bands.count; i++)
        if (join_band(arena, layout, &layout->bands.items[i], panel))
            return;
    Band *band = LIST_PUSH(arena, layout->bands);
    join_band(arena, layout, band, panel);
}

PlotLayout plot_lay_out(Arena *arena, const View *view) {
    size_t count = view->study->rules.count;
    const Panel *panels = gather_panels(arena, view);
    PlotLayout layout = {.label_width = measure_labels(arena, panels, count)};
    EACH (type, rule_types)
        for (size_t i = 0; i < count; i++)
            if (panels[i].rule->type == *type && panels[i].entries.count > 0)
                add_panel(arena, &layout, &panels[i]);
    EACH (band, layout.bands) {
        place_panels(&layout, band);
        shorten(band);
    }
    return layout;
}

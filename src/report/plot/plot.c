/* Draws the plot from top to bottom: title, bands, legend. */
#include "report/plot/plot.h"

#include "report/plot/private.h"

enum {
    INNER_WIDTH = PLOT_WIDTH - 2 * PLOT_MARGIN,
    CANDIDATE_ROW = 24,
    AXIS_ROW = 24,
    /* No page shows more, and renderers refuse images not far beyond it. */
    TALLEST = 12000,
};

typedef struct {
    Arena *arena;
    GString *out;
    const View *view;
    double top; /* of what is drawn next */
    double label_width;
    Words candidate_labels;
    bool *introduced; /* by the index of a candidate's variant */
    bool has_chart, has_interval, has_range, has_ungated, has_mean, is_cut;
} Canvas;

static bool has_room(Canvas *canvas) {
    canvas->is_cut |= canvas->top > TALLEST;
    return !canvas->is_cut;
}

static void draw_rule(const Canvas *canvas) {
    svg_line(canvas->out, "rule", 1, canvas->top + 0.5, PLOT_WIDTH - 1, canvas->top + 0.5);
}

static void draw_note(Canvas *canvas, const char *text) {
    svg_text(canvas->out, "small quiet", PLOT_MARGIN, canvas->top + PLOT_ROW / 2.0, text);
    canvas->top += PLOT_ROW;
}

static const char *describe_outcome(Arena *arena, const Judgement *judgement) {
    if (judgement->outcome == judgement->verdict)
        return verdict_name(judgement->outcome);
    EACH (candidate, judgement->candidates)
        if (candidate->outcome != candidate->verdict && !candidate->not_chosen)
            return arena_concat(arena, verdict_name(judgement->outcome), ", by exception", NULL);
    return verdict_name(judgement->outcome);
}

static void draw_title(Canvas *canvas, const Judgement *judgement, const char *title) {
    Arena *arena = canvas->arena;
    const char *outcome = describe_outcome(arena, judgement);
    svg_text(canvas->out, "title", PLOT_MARGIN, 22,
             svg_fit(arena, title, SVG_TITLE,
                     INNER_WIDTH - PLOT_GUTTER - svg_text_width(outcome, SVG_TITLE)));
    svg_text(canvas->out, arena_concat(arena, "title end ", verdict_name(judgement->outcome), NULL),
             PLOT_WIDTH - PLOT_MARGIN, 22, outcome);
    canvas->top = 42;
}

/* The gravest thing that the marks cannot show of a candidate, or NULL. */
static const char *remark_on(Arena *arena, const CandidateView *candidate) {
    if (candidate->is_overridden)
        return arena_printf(arena, "by exception; the rules say %s",
                            verdict_name(candidate->result->verdict));
    const RemarkView *gravest = candidate->remarks.items;
    if (gravest && gravest->effect >= EFFECT_OPEN)
        return gravest->text;
    EACH (rule, candidate->rules)
        if (rule->unknown.cause && candidate->result->verdict == VERDICT_INCONCLUSIVE &&
            !rule->result->excused)
            return arena_concat(arena, rule->line.title, " ", rule->unknown.cause, NULL);
    return gravest && gravest->effect == EFFECT_EXCEPTION
               ? arena_concat(arena, "accepted: ", gravest->text, NULL)
               : NULL;
}

static Words label_candidates(const Canvas *canvas) {
    Words labels = {.arena = canvas->arena};
    EACH (candidate, canvas->view->candidates) {
        const Variant *variant = candidate->variant, *against = variant->against;
        words_add(&labels, arena_concat(canvas->arena, variant->name.label,
                                        against->role == ROLE_BASELINE ? NULL : ", against ",
                                        against->name.label, NULL));
    }
    return labels_fit(labels, SVG_BOLD, INNER_WIDTH / 2.0);
}

static void draw_candidate(Canvas *canvas, const CandidateView *candidate) {
    Arena *arena = canvas->arena;
    const Variant *variant = candidate->variant;
    const char *label = canvas->candidate_labels.items[candidate - canvas->view->candidates.items];
    const char *outcome = verdict_name(candidate->result->outcome),
               *remark = remark_on(arena, candidate);
    bool *introduced = &canvas->introduced[variant->name.index];
    svg_text_begin(canvas->out, "bold", PLOT_MARGIN, canvas->top + CANDIDATE_ROW / 2.0 + 1, label);
    if (!*introduced && candidate->result->not_chosen)
        svg_text_span(canvas->out, "quiet", "passes, not chosen");
    else if (!*introduced)
        svg_text_span(canvas->out, outcome, outcome);
    if (!*introduced && remark)
        svg_text_span(
            canvas->out, "small plain quiet",
            svg_fit(arena, remark, SVG_SMALL, INNER_WIDTH - 110 - svg_text_width(label, SVG_BOLD)));
    svg_text_end(canvas->out);
    *introduced = true;
    canvas->top += CANDIDATE_ROW;
}

static void draw_row(Canvas *canvas, const PlotRow *row, const char *label,
                     const PanelPainter *painters) {
    Arena *arena = canvas->arena;
    bool gated = cell_is_gated(row->cell);
    canvas->has_ungated |= !gated;
    canvas->has_mean |= row->is_mean;
    svg_text(canvas->out, gated ? "" : "quiet ungated", PLOT_MARGIN, canvas->top + PLOT_ROW / 2.0,
             label);
    for (size_t i = 0; i < PLOT_MOST_PANELS; i++) {
        const PlotEntry *entry = row->entries[i];
        if (!entry || !painters[i].panel)
            continue;
        panel_paint_entry(&painters[i], entry, canvas->top);
        if (painters[i].panel->has_chart && entry->cell->low < entry->cell->high)
            *(entry->figures->interval ? &canvas->has_interval : &canvas->has_range) = true;
    }
    canvas->top += PLOT_ROW;
    if (row->omitted_after > 0)
        draw_note(canvas, arena_printf(arena, "and %zu more, none with a worse result",
                                       row->omitted_after));
}

static const char *fit_heading(const Canvas *canvas, const Band *band, size_t index) {
    Words headings = {.arena = canvas->arena};
    EACH (panel, band->panels)
        words_add(&headings, panel->heading);
    return labels_fit(headings, SVG_BOLD, band->panels.items[index].width + PLOT_OVERHANG)
        .items[index];
}

static Words label_rows(const Canvas *canvas, const Band *band) {
    Words labels = {.arena = canvas->arena};
    for (size_t i = 0; i < MIN(band->rows.count, TALLEST / PLOT_ROW); i++)
        words_add(&labels, band->rows.items[i].label);
    return labels_fit(labels, SVG_NORMAL, canvas->label_width);
}

static void draw_band(Canvas *canvas, const Band *band) {
    PanelPainter painters[PLOT_MOST_PANELS] = {0};
    bool has_chart = false;
    draw_rule(canvas);
    for (size_t i = 0; i < band->panels.count; i++) {
        painters[i] = panel_painter_new(canvas->arena, canvas->out, canvas->view->study, band, i);
        panel_paint_heading(&painters[i], fit_heading(canvas, band, i), canvas->top + 6);
        has_chart |= band->panels.items[i].has_chart;
    }
    canvas->top += PLOT_HEADING;
    Words labels = label_rows(canvas, band);
    EACH (row, band->rows) {
        if (!has_room(canvas))
            break;
        if (row == band->rows.items || row->candidate != row[-1].candidate)
            draw_candidate(canvas, row->candidate);
        draw_row(canvas, row, labels.items[row - band->rows.items], painters);
    }
    for (size_t i = 0; i < band->panels.count; i++)
        panel_paint_axis(&painters[i], canvas->top + 4);
    canvas->top += has_chart ? AXIS_ROW + 6 : 8;
    canvas->has_chart |= has_chart;
}

static void draw_unjudged(Canvas *canvas) {
    double top = canvas->top;
    EACH (candidate, canvas->view->candidates) {
        if (candidate->rules.count > 0 || !has_room(canvas))
            continue;
        if (canvas->top == top) {
            draw_rule(canvas);
            canvas->top += 6;
        }
        draw_candidate(canvas, candidate);
    }
    if (canvas->top == top)
        return;
    draw_note(canvas, "No rule applies, so there is nothing to draw.");
    canvas->top += 8;
}

/* Returns where the next key's sample starts. */
static double draw_key(const Canvas *canvas, const char *style, double x, const char *text) {
    svg_text(canvas->out, style, x, canvas->top + 16, text);
    return x + svg_text_width(text, SVG_SMALL) + 16;
}

static void draw_legend(Canvas *canvas) {
    static const Result results[] = {RESULT_PASS, RESULT_FAIL, RESULT_UNKNOWN};
    GString *out = canvas->out;
    double x = PLOT_MARGIN, y = canvas->top + 16;
    draw_rule(canvas);
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
        svg_mark(out, results[i], true, x + 5, y);
        x = draw_key(canvas, "small quiet", x + 15, result_name(results[i]));
    }
    if (canvas->has_chart) {
        svg_box(out, "room", x, y - 7, 12, 14);
        svg_line(out, "bound", x, y - 7, x, y + 7);
        x = draw_key(canvas, "small quiet", x + 17, "the side that passes");
        svg_line(out, "floor", x + 2, y - 7, x + 2, y + 7);
        x = draw_key(canvas, "small quiet", x + 9, "compared with");
    }
    if (canvas->has_interval) {
        svg_line(out, "interval", x, y, x + 14, y);
        x = draw_key(canvas, "small quiet", x + 19, "interval");
    }
    if (canvas->has_range) {
        svg_line(out, "range faint", x, y, x + 14, y);
        x = draw_key(canvas, "small quiet", x + 19, "range");
    }
    if (canvas->has_ungated)
        draw_key(canvas, "small quiet ungated", x, "italic: not in the decision");
    canvas->top += canvas->has_mean ? 24 : 32;
    if (canvas->has_mean) {
        draw_note(canvas,
                  "Where there is a mean, it decides; the faint marks above it are its parts.");
        canvas->top += 6;
    }
}

void report_plot(GString *out, const Judgement *judgement) {
    g_autoptr(Arena) arena = arena_new();
    const Study *study = judgement->study;
    const View *view = view_new(arena, judgement, VIEW_WITH_CELLS);
    PlotLayout layout = plot_lay_out(arena, view);
    Canvas canvas = {arena, arena_string(arena), view, .label_width = layout.label_width,
                     .introduced = ARENA_NEW(arena, bool, study->variants.count)};
    canvas.candidate_labels = label_candidates(&canvas);
    const char *title = arena_printf(arena, "%s: %s", study->family, study->title);
    draw_title(&canvas, judgement, title);
    EACH (band, layout.bands)
        if (has_room(&canvas))
            draw_band(&canvas, band);
    draw_unjudged(&canvas);
    if (canvas.is_cut)
        draw_note(&canvas, "The rest is too long to draw; studygate check has it all.");
    if (layout.bands.count > 0)
        draw_legend(&canvas);
    svg_open(out, PLOT_WIDTH, canvas.top,
             arena_printf(arena, "%s (%s)", title, describe_outcome(arena, judgement)));
    g_string_append_len(out, canvas.out->str, (gssize)canvas.out->len);
    svg_close(out);
}

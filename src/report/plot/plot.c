/* Draws the plot from top to bottom: title, bands, legend. */
#include "report/plot/plot.h"

#include "report/plot/private.h"

#include <math.h>

enum { WIDTH = 840, MARGIN = 16, INNER_WIDTH = WIDTH - 2 * MARGIN, WIDEST_LABELS = 240 };

/* Room for an outcome after a label. */
enum { OUTCOME_WIDTH = 190 };

/* A band is divided into shares. */
enum { COLUMN_SHARES = 2, CHART_SHARES = 3, MOST_SHARES = COLUMN_SHARES * PLOT_MOST_PANELS };

typedef struct {
    Arena *arena;
    GString *out;
    const View *view;
    double top;       /* of what is drawn next */
    bool *introduced; /* by the index of a candidate's variant */
    bool is_cut;
} Canvas;

static bool has_room(Canvas *canvas) {
    canvas->is_cut |= canvas->top > PLOT_TALLEST;
    return !canvas->is_cut;
}

static void draw_rule(Canvas *canvas) {
    canvas->top += 6;
    svg_line(canvas->out, "rule", 1, canvas->top + 0.5, WIDTH - 1, canvas->top + 0.5);
    canvas->top += 6;
}

static void draw_text(Canvas *canvas, const char *style, double width, const char *text) {
    double half = PLOT_ROW / 2.0;
    canvas->top = half + svg_wrapped(canvas->out, style, MARGIN, canvas->top + half, width, text);
}

static void draw_note(Canvas *canvas, const char *text) {
    if (text)
        draw_text(canvas, "small quiet", INNER_WIDTH, text);
}

static const char *describe_outcome(const View *view) {
    const Judgement *judgement = view->judgement;
    bool is_overridden = false;
    EACH (candidate, view->candidates)
        is_overridden |= candidate->is_overridden && judgement->outcome != judgement->verdict;
    return arena_concat(view->arena, verdict_name(judgement->outcome),
                        is_overridden ? ", by exception" : "", NULL);
}

/* The gravest thing that the marks cannot show of a candidate, or NULL. */
static const char *remark_on(Arena *arena, const CandidateView *candidate) {
    if (candidate->is_overridden)
        return arena_printf(arena, "by exception; the rules say %s",
                            verdict_name(candidate->result->verdict));
    const RemarkView *gravest = candidate->remarks.items;
    if (!gravest || gravest->effect < EFFECT_EXCEPTION)
        return NULL;
    return arena_concat(arena, gravest->effect == EFFECT_EXCEPTION ? "accepted: " : "",
                        gravest->text, NULL);
}

static void draw_candidate(Canvas *canvas, const CandidateView *candidate) {
    const Variant *variant = candidate->variant, *against = variant->against;
    const char *outcome = verdict_name(candidate->result->outcome);
    canvas->top += 4;
    draw_text(canvas, "bold", INNER_WIDTH - OUTCOME_WIDTH,
              arena_concat(canvas->arena, variant->name.label,
                           against->role == ROLE_BASELINE ? NULL : ", against ",
                           against->name.label, NULL));
    if (canvas->introduced[variant->name.index])
        return;
    canvas->introduced[variant->name.index] = true;
    if (candidate->result->not_chosen)
        svg_span(canvas->out, "quiet", "passes, not chosen");
    else
        svg_span(canvas->out, outcome, outcome);
    draw_note(canvas, remark_on(canvas->arena, candidate));
}

static const char *label_of(Arena *arena, const PlotRow *row) {
    const char *label = cell_label(arena, row->place->cell);
    if (row->place->is_mean)
        return label ? arena_concat(arena, label, " / mean", NULL) : "Mean";
    return label ? label : "Overall";
}

static int shares_of(const Panel *panel) {
    return panel->has_chart ? CHART_SHARES : COLUMN_SHARES;
}

static void draw_band(Canvas *canvas, Band band, int shares) {
    Arena *arena = canvas->arena;
    PlotRows rows = plot_rows(canvas->view, band);
    double labels = 0, lowest = 0;
    EACH (row, rows)
        labels = fmin(fmax(labels, ceil(svg_text_width("", label_of(arena, row)))), WIDEST_LABELS);
    draw_rule(canvas);
    double left = MARGIN + labels;
    EACH (panel, band) {
        panel->left = left + MARGIN;
        panel->width = floor((INNER_WIDTH - labels) * shares_of(panel) / shares) - MARGIN;
        left = panel->left + panel->width;
        lowest =
            fmax(lowest, panel_begin(canvas->out, canvas->view, band, panel, rows, canvas->top));
    }
    canvas->top = lowest + 6;
    EACH (row, rows) {
        if (!has_room(canvas))
            break;
        if (row == rows.items || row->candidate != row[-1].candidate)
            draw_candidate(canvas, row->candidate);
        for (size_t i = 0; i < band.count; i++)
            if (row->entries[i].cell)
                panel_paint_entry(canvas->out, arena, &band.items[i], row->entries[i], canvas->top);
        draw_text(canvas, cell_is_gated(row->place->cell) ? "" : "quiet ungated", labels,
                  label_of(arena, row));
        if (row->omitted_after)
            draw_note(canvas, arena_printf(arena, "and %zu more, none with a worse result",
                                           row->omitted_after));
    }
    EACH (panel, band)
        panel_end(canvas->out, panel, canvas->top + 4);
    canvas->top += PLOT_ROW + 4;
}

/* The rules, kind by kind, fill one band after another. */
static void draw_bands(Canvas *canvas) {
    const Study *study = canvas->view->study;
    Panel *panels = ARENA_NEW(canvas->arena, Panel, study->rules.count);
    EACH (candidate, canvas->view->candidates)
        EACH (rule, candidate->result->rules) {
            panels[rule->rule->index].rule = rule->rule;
            panels[rule->rule->index].has_chart |= panel_needs_chart(rule);
        }
    Band band = {0};
    int shares = 0;
    EACH (type, rule_types)
        for (const Panel *panel = panels; panel < panels + study->rules.count; panel++) {
            if (!panel->rule || panel->rule->type != *type || !has_room(canvas))
                continue;
            if (shares + shares_of(panel) > MOST_SHARES) {
                draw_band(canvas, band, shares);
                band = (Band){0};
                shares = 0;
            }
            *LIST_PUSH(canvas->arena, band) = *panel;
            shares += shares_of(panel);
        }
    if (band.count && has_room(canvas))
        draw_band(canvas, band, shares);
}

static void draw_legend(Canvas *canvas) {
    static const struct {
        const char *style, *text;
        double across, down; /* the sample's line */
    } keys[] = {{"bound", "needed; the shaded side passes", 0, 14},
                {"floor", "compared with", 0, 14},
                {"interval", "interval", 14, 0},
                {"range faint", "range", 14, 0}};
    GString *out = canvas->out;
    draw_rule(canvas);
    double x = MARGIN, y = canvas->top + PLOT_ROW / 2.0;
    for (Result result = RESULT_PASS; result <= RESULT_FAIL; result++) {
        svg_mark(out, result, true, x + 5, y);
        svg_text(out, "small quiet", x + 15, y, result_name(result));
        x += 28 + svg_text_width("small", result_name(result));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        svg_line(out, keys[i].style, x, y - keys[i].down / 2, x + keys[i].across,
                 y + keys[i].down / 2);
        svg_text(out, "small quiet", x + keys[i].across + 6, y, keys[i].text);
        x += keys[i].across + 16 + svg_text_width("small", keys[i].text);
    }
    svg_text(out, "small quiet end", WIDTH - MARGIN, y, "faint: does not decide");
    canvas->top += PLOT_ROW + 6;
}

void report_plot(GString *out, const Judgement *judgement) {
    g_autoptr(Arena) arena = arena_new();
    const Study *study = judgement->study;
    const View *view = view_new(arena, judgement, VIEW_WITH_CELLS);
    Canvas canvas = {arena, arena_string(arena), view, .top = 12,
                     .introduced = ARENA_NEW(arena, bool, study->variants.count)};
    const char *title = arena_printf(arena, "%s: %s", study->family, study->title),
               *outcome = describe_outcome(view);
    svg_text(canvas.out, arena_concat(arena, "title end ", verdict_name(judgement->outcome), NULL),
             WIDTH - MARGIN, canvas.top + PLOT_ROW / 2.0, outcome);
    draw_text(&canvas, "title", INNER_WIDTH - OUTCOME_WIDTH, title);
    draw_bands(&canvas);
    EACH (candidate, view->candidates)
        if (!candidate->rules.count && has_room(&canvas)) {
            draw_candidate(&canvas, candidate);
            draw_note(&canvas, "No rule applies, so there is nothing to draw.");
        }
    if (canvas.is_cut)
        draw_note(&canvas, "The rest is too long to draw; studygate check has it all.");
    draw_legend(&canvas);
    svg_open(out, WIDTH, canvas.top, arena_printf(arena, "%s (%s)", title, outcome));
    g_string_append(g_string_append(out, canvas.out->str), "</svg>\n");
}

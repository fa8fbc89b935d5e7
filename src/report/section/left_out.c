/* The note on hardware and workloads that do not count, and on what they would have changed. */
#include "report/section/parts.h"

#include <math.h>

enum { MOST_STORIES = 3, MOST_LEFT_OUT_TOLD = 20 };

/* A gain this far outside the range of those that count is worth a sentence. */
#define NOTABLE_FACTOR 1.05

static bool is_left_out_by(Cell cell, const Named *named) {
    return NAMED(cell.hardware) == named ||
           (NAMED(cell.workload) == named && (!cell.hardware || cell.hardware->gated));
}

/* The gains on what is left out, if they differ from those that count. `bound` may be NAN. */
static const char *other_gains(const Section *section, const Metric *metric, CellResults cells,
                               const Named *named, double bound) {
    Arena *arena = section->arena;
    GainEnds there = {.low = NAN, .high = NAN}, counted = there;
    EACH (cell, cells)
        if (cell->gated || is_left_out_by(cell->cell, named))
            figure_extend_gains(cell->gated ? &counted : &there, *cell);
    double low = there.low, high = there.high, counted_low = counted.low,
           counted_high = counted.high;
    bool contradicts = counted_low < bound ? low >= bound && low > counted_high : high < bound;
    if (!contradicts &&
        !(high * NOTABLE_FACTOR < counted_low || low > counted_high * NOTABLE_FACTOR))
        return NULL;
    return arena_concat(arena, metric_is_size(metric) ? "would need " : "would have a gain of ",
                        figure_gain_ends(arena, metric, there, bound),
                        section->study->speed.metrics.count > 1 ? " (" : NULL, metric->name.label,
                        ")", NULL);
}

/* What a candidate shows on what is left out, and not on the rest; or NULL. */
static const char *other_story(const Section *section, const CandidateResult *candidate,
                               const Named *named) {
    Arena *arena = section->arena;
    bool is_timed_there = false;
    EACH (rule, candidate->rules) {
        const Metric *metric = rule->rule->metric;
        const char *gains =
            rule->rule->type->of_gains
                ? other_gains(section, metric, rule->cells, named, rule->thresholds->min.amount)
                : NULL;
        if (gains)
            return gains;
        EACH (cell, rule->cells) {
            bool is_there = !cell->gated && is_left_out_by(cell->cell, named);
            if (is_there && cell->result == RESULT_FAIL && rule->result != RESULT_FAIL)
                return arena_printf(arena, "would fail (%s)", metric->name.label);
            is_timed_there |= is_there && metric->is_speed && cell->own;
        }
    }
    const Variant *variant = candidate->variant;
    EACH (metric, section->study->speed.metrics) {
        const char *gains =
            is_timed_there || metric_is_size(metric)
                ? NULL
                : other_gains(section, metric,
                              gate_gains(arena, section->study, metric, variant, variant->against),
                              named, NAN);
        if (gains)
            return gains;
    }
    return NULL;
}

static void add_left_out(const Section *section, Remarks *remarks, const Named *named,
                         const char *name, bool tells) {
    Arena *arena = section->arena;
    Remarks told = {0};
    EACH (candidate, section->judgement->candidates) {
        const char *story = named->used && tells ? other_story(section, candidate, named) : NULL;
        if (story)
            remark(arena, &told, story, name_in_sentence(arena, candidate->variant));
    }
    Words stories = {.arena = arena};
    for (size_t i = 0; i < MIN(told.count, MOST_STORIES); i++)
        words_add(&stories, arena_concat(arena, reason_all(&told.items[i].names), " ",
                                         told.items[i].text, NULL));
    size_t total = told.count;
    const char *note =
        named->note ? arena_concat(arena, " (", markup_clause(arena, named->note), ")", NULL) : "";
    const char *story =
        total ? arena_concat(arena, "where ", reason_list(&stories, total, " and "), NULL) : NULL;
    remark(arena, remarks,
           arena_concat(arena, note, story ? ", " : NULL, markup_text(arena, story), NULL), name);
}

void section_add_left_out(const Section *section, Words *notes) {
    Remarks remarks = {0};
    size_t count = 0;
    EACH (hardware, section->study->hardware)
        if (!hardware->gated)
            add_left_out(section, &remarks, &hardware->name,
                         name_device(section->arena, section->stacks, hardware, NULL),
                         count++ < MOST_LEFT_OUT_TOLD);
    EACH (workload, section->study->workloads)
        if (!workload->gated)
            add_left_out(section, &remarks, &workload->name,
                         reason_quoted(section->arena, workload->name.label),
                         count++ < MOST_LEFT_OUT_TOLD);
    Words items = {.arena = section->arena};
    EACH (said, remarks)
        words_add(&items, arena_concat(section->arena,
                                       markup_text(section->arena, reason_all(&said->names)),
                                       said->text, NULL));
    if (items.count)
        words_add(notes, markup_sentence(section->arena,
                                         arena_concat(section->arena, "Left out of the decision: ",
                                                      words_join(&items, "; ", "; "), NULL)));
}

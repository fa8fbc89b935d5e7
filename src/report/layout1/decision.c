/* The decision on a candidate, and what would change it. */
#include "report/layout1/parts.h"
#include "report/markup.h"
#include "report/wording/figures.h"
#include "report/wording/reasons.h"

static const char *needed_for(Arena *arena, const RuleResult *rule) {
    const CellResult *cell = rule->deciding;
    const char *metric = rule->rule->metric->name.label, *where = cell_phrase(arena, cell->cell);
    CellFigures figures = figure_cell(arena, rule, cell);
    if (cell->reason == REASON_NON_FINITE)
        return arena_printf(arena, "%s to be finite%s", metric, where);
    if (rule->rule->metric->better == BETTER_SAME)
        return arena_printf(arena, "the same %s from every build%s", metric, where);
    if (rule->rule->kind == RULE_DETERMINISM)
        return arena_printf(arena, "builds within %s in %s%s, not %s apart", figures.bound, metric,
                            where, figures.value);
    if (rule->rule->kind == RULE_QUALITY)
        return arena_printf(arena, "%s to be %s%s, not %s", metric,
                            figure_requirement(arena, rule->rule, figures.bound), where,
                            figures.value);
    const char *needed = figure_needed(arena, rule, cell);
    return arena_printf(arena, "a gain in %s of %s%s over %s%s, not %s", metric, figures.bound,
                        needed ? arena_concat(arena, " (", needed, ")", NULL) : "",
                        rule->against->name.label, where, figures.value);
}

static void add_step(Words *lines, const char *opening, const char *text) {
    Arena *arena = lines->arena;
    words_add(lines, arena_concat(arena, lines->count == 1 ? "\n- " : "- ", opening,
                                  markup_sentence(arena, markup_text(arena, text)), NULL));
}

static const char *opening_sentence(Arena *arena, const CandidateResult *candidate) {
    if (candidate->outcome != candidate->verdict)
        return arena_printf(arena, "That is the author's decision; the rules say %s.",
                            verdict_name(candidate->verdict));
    size_t failed = 0;
    EACH (rule, candidate->rules)
        failed += rule->result == RESULT_FAIL;
    if (failed > 0)
        return arena_printf(arena, "It fails %zu of %zu rule%s.", failed, candidate->rules.count,
                            candidate->rules.count > 1 ? "s" : "");
    return candidate->verdict == VERDICT_SHIP ? "Every rule passes."
           : candidate->verdict == VERDICT_NO_SHIP
               ? "No rule fails, but a run did."
               : "No rule fails, but the evidence is incomplete.";
}

const char *section_decision(const Section *section, const CandidateResult *candidate) {
    static const char *const needs[] = {"Speedup needs ", "Quality needs ", "Determinism needs "};
    Arena *arena = section->arena;
    Words lines = {.arena = arena};
    words_add(&lines, opening_sentence(arena, candidate));
    EACH (rule, candidate->rules)
        if (rule->result == RESULT_FAIL)
            add_step(&lines, needs[rule->rule->kind], needed_for(arena, rule));
    EACH (failure, candidate->failures)
        add_step(&lines, "A run rules it out: ", *failure);
    EACH (rule, candidate->rules)
        if (rule->result == RESULT_UNKNOWN)
            add_step(&lines, "Open: ", reason_open_question(arena, section->study, rule));
    EACH (gap, candidate->gaps)
        add_step(&lines, "Open: ", *gap);
    return words_join(&lines, "\n", "\n");
}

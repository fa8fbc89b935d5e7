/* The decision on one candidate, and what would change it. */
#include "report/figures.h"
#include "report/markup.h"
#include "report/reasons.h"
#include "report/section_parts.h"

static const char *needed_for(const Section *section, const RuleResult *rule) {
    Arena *arena = section->arena;
    const CellResult *cell = rule->deciding;
    const char *metric = rule->rule->metric->name.label, *where = cell_phrase(arena, cell->cell);
    CellFigures figures = figure_cell(arena, rule, cell);
    if (cell->reason == REASON_NON_FINITE)
        return arena_printf(arena, "a finite %s%s", metric, where);
    if (rule->rule->metric->better == BETTER_SAME)
        return arena_printf(arena, "the same %s from every build%s", metric, where);
    if (rule->rule->kind == RULE_DETERMINISM)
        return arena_printf(arena, "builds within %s in %s%s (they are %s apart)", figures.bound,
                            metric, where, figures.value);
    if (rule->rule->kind == RULE_QUALITY)
        return arena_printf(arena, "%s of %s%s (it has %s)", metric,
                            figure_requirement(arena, rule->rule, figures.bound), where,
                            figures.value);
    const char *needed = figure_needed(arena, rule, cell);
    return arena_printf(arena, "a gain of %s in %s%s%s (it has %s%s%s)", figures.bound, metric,
                        rule->against == rule->candidate->against ? "" : " over ",
                        rule->against == rule->candidate->against ? "" : rule->against->name.label,
                        arena_concat(arena, figures.value, where, NULL),
                        needed ? ", where that means " : "", needed ? needed : "");
}

static void add_sentence(Words *sentences, const char *opening, const Words *items,
                         const char *last) {
    if (items->count)
        words_add(sentences,
                  markup_sentence(items->arena, arena_concat(items->arena, opening,
                                                             words_join(items, "; ", last), NULL)));
}

const char *section_decision(const Section *section, const CandidateResult *candidate) {
    static const char *const decisions[] = {NULL, "ship", "do not ship", "inconclusive"};
    Arena *arena = section->arena;
    Words needs = {.arena = arena}, open = {.arena = arena}, sentences = {.arena = arena};
    EACH (rule, candidate->rules) {
        if (rule->result == RESULT_FAIL)
            words_add(&needs, needed_for(section, rule));
        else if (rule->result == RESULT_UNKNOWN)
            words_add(&open, reason_open_question(arena, section->study, rule));
    }
    EACH (gap, candidate->gaps)
        words_add(&open, *gap);
    if (candidate->outcome != candidate->verdict)
        words_add(&sentences,
                  arena_printf(arena, "That is the author's decision; the rules say %s.",
                               verdict_name(candidate->verdict)));
    else if (candidate->verdict == VERDICT_SHIP)
        words_add(&sentences, "Every rule passes.");
    add_sentence(&sentences, "To pass it needs ", &needs, "; and ");
    add_sentence(&sentences, "Ruled out by its runs: ", &candidate->failures, "; ");
    add_sentence(&sentences, "Still open: ", &open, "; ");
    return arena_printf(
        arena, "**Decision on %s: %s.** %s", markup_text(arena, candidate->variant->name.label),
        decisions[candidate->outcome], markup_text(arena, words_join(&sentences, " ", " ")));
}

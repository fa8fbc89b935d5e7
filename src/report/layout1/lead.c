/* The first lines: each candidate's outcome, and the rules that led to it with their figures. */
#include "report/layout1/parts.h"
#include "report/layout1/scope.h"
#include "report/markup.h"
#include "report/wording/figures.h"
#include "report/wording/reasons.h"

#include <string.h>

static const char *speedup_sentence(const Section *section, const RuleResult *rule) {
    Arena *arena = section->arena;
    const CellResult *deciding = rule->deciding;
    Scope scope = {.arena = arena};
    size_t count = 0, short_of_it = 0;
    EACH (cell, rule->cells)
        if (cell->gated && cell->own) {
            scope_add(&scope, cell->cell);
            count++;
            short_of_it += cell->result == RESULT_FAIL;
        }
    const char *interval = figure_cell(arena, rule, deciding).interval, *ending = "";
    if (deciding->reason == REASON_STRADDLES_BOUND)
        ending = arena_printf(arena, "; the interval%s, %s, straddles that",
                              cell_phrase(arena, deciding->cell), interval);
    else if (rule->result == RESULT_UNKNOWN)
        ending = arena_concat(arena, "; it ", reason_missing(arena, rule), NULL);
    else if (rule->result == RESULT_FAIL && short_of_it < count)
        ending = arena_printf(arena, "; %zu of %zu cells fall%s short", short_of_it, count,
                              short_of_it == 1 ? "s" : "");
    else if (interval)
        ending = arena_printf(arena, "; the interval%s is %s", cell_phrase(arena, deciding->cell),
                              interval);
    return arena_printf(arena, "the gain in %s over %s is %s %s, where %s is required%s%s",
                        rule->rule->metric->name.label, rule->against->name.label,
                        figure_rule_gains(arena, rule), scope_hardware(&scope),
                        figure_min(arena, rule->rule), rule->rule->any_cell ? " in one cell" : "",
                        ending);
}

static const char *quality_sentence(Arena *arena, const RuleResult *rule) {
    const CellResult *cell = rule->deciding;
    CellFigures figures = figure_cell(arena, rule, cell);
    const char *floor = "", *ending = "";
    if (!cell->by_limit && figures.floor)
        floor = arena_printf(arena, "the floor is %s (%s) and ", figures.floor,
                             cell->other->row->variant->name.label);
    size_t count = 0;
    EACH (other, rule->cells)
        count += other->gated;
    if (cell->reason == REASON_STRADDLES_BOUND)
        ending = arena_printf(arena, "; its interval, %s, straddles that", figures.interval);
    else if (rule->result == RESULT_PASS && count > 1)
        ending = arena_printf(arena, "; none of the %zu cells is closer", count);
    return arena_printf(arena, "%s is %s%s, where %s%s is required%s",
                        rule->rule->metric->name.label, figures.value,
                        cell_phrase(arena, cell->cell), floor,
                        figure_requirement(arena, rule->rule, figures.bound), ending);
}

static const char *determinism_sentence(Arena *arena, const RuleResult *rule) {
    CellFigures figures = figure_cell(arena, rule, rule->deciding);
    return arena_printf(arena, "%s differs by %s between %d builds%s, where %s is allowed",
                        rule->rule->metric->name.label, figures.value, rule->deciding->builds,
                        cell_phrase(arena, rule->deciding->cell), figures.bound);
}

static const char *rule_sentence(const Section *section, const RuleResult *rule) {
    Arena *arena = section->arena;
    const CellResult *cell = rule->deciding;
    RuleKind kind = rule->rule->kind;
    bool finite = !cell || cell->reason != REASON_NON_FINITE;
    bool judged = cell && cell->reason <= REASON_STRADDLES_BOUND;
    if (kind == RULE_SPEEDUP && cell && finite && figure_rule_gains(arena, rule))
        return speedup_sentence(section, rule);
    if (kind == RULE_QUALITY && judged)
        return quality_sentence(arena, rule);
    if (kind == RULE_DETERMINISM && judged && rule->rule->metric->better != BETTER_SAME)
        return determinism_sentence(arena, rule);
    if (kind != RULE_DETERMINISM && finite)
        return arena_concat(arena, rule->rule->metric->name.label, " ", reason_missing(arena, rule),
                            NULL);
    return reason_of_rule(arena, section->study, rule);
}

bool section_leads_with(const CandidateResult *candidate, const RuleResult *rule) {
    return rule->rule->node &&
           (candidate->verdict != VERDICT_NO_SHIP || rule->result == RESULT_FAIL);
}

static const char *bullet(Arena *arena, const char *name, const char *text, const char *more) {
    return arena_concat(arena, name, ": ", markup_sentence(arena, markup_text(arena, text)),
                        more ? " " : NULL, markup_text(arena, more), NULL);
}

static Words gather_reasons(const Section *section, const CandidateResult *candidate) {
    static const char *const kinds[] = {"Speedup", "Quality", "Determinism"};
    static const char *const results[] = {" passes", " is unknown", " fails"};
    Arena *arena = section->arena;
    Words reasons = {.arena = arena};
    for (int result = RESULT_FAIL; result >= RESULT_PASS; result--) {
        EACH (rule, candidate->rules)
            if ((int)rule->result == result && section_leads_with(candidate, rule))
                words_add(
                    &reasons,
                    bullet(arena,
                           arena_concat(arena, kinds[rule->rule->kind], results[result], NULL),
                           rule_sentence(section, rule), section_other_story(section, rule)));
        EACH (failure, candidate->failures)
            if (result == RESULT_FAIL)
                words_add(&reasons, bullet(arena, "A run rules it out", *failure, NULL));
        if (result == RESULT_UNKNOWN && candidate->verdict == VERDICT_INCONCLUSIVE &&
            candidate->gaps.count)
            words_add(&reasons,
                      bullet(arena, "Not covered", words_join(&candidate->gaps, "; ", "; "), NULL));
    }
    Words waived = {.arena = arena};
    for (RuleKind kind = RULE_SPEEDUP; kind < RULE_KINDS; kind++) {
        bool written = false;
        EACH (rule, candidate->rules)
            written |= rule->rule->kind == kind;
        if (!written && variant_waiver(section->study, candidate->variant, kind))
            words_add(&waived, rule_kind_name(kind));
    }
    if (waived.count && candidate->verdict == VERDICT_SHIP)
        words_add(&reasons, bullet(arena, "Waived, and so not checked",
                                   words_join(&waived, ", ", " and "), NULL));
    return reasons;
}

static const char *override_sentence(Arena *arena, const CandidateResult *candidate) {
    const char *reason = candidate->variant->override;
    if (candidate->outcome == candidate->verdict)
        return "";
    return arena_printf(arena, " The rules say %s; the author %s%s",
                        verdict_name(candidate->verdict),
                        reason ? "overrides them: " : "gives no reason for deciding otherwise.",
                        reason ? markup_sentence(arena, markup_inline(arena, reason)) : "");
}

typedef struct {
    Words labels, reasons;
    Verdict outcome;
    const char *override, *joined_reasons;
} Statement;

static void put_statement(Arena *arena, Node *list, const Statement *statement) {
    if (statement->labels.count == 0)
        return;
    Node *entry = node_append_new(arena, list, NODE_MAP);
    node_put_text(arena, entry, "text",
                  arena_printf(arena, "**%s %s %s.**%s",
                               markup_text(arena, words_join(&statement->labels, ", ", " and ")),
                               statement->labels.count > 1 ? "are" : "is",
                               section_outcome_name(statement->outcome), statement->override));
    markup_put_list(arena, entry, "reasons", statement->reasons);
}

void section_put_lead(const Section *section, Node *view) {
    Arena *arena = section->arena;
    Node *list = node_put_new(arena, view, "lead", NODE_LIST);
    Statement current = {0};
    EACH (candidate, section->judgement->candidates) {
        Statement next = {{.arena = arena},
                          gather_reasons(section, candidate),
                          candidate->outcome,
                          override_sentence(arena, candidate),
                          NULL};
        next.joined_reasons = words_join(&next.reasons, "\n", "\n");
        /* Neighbours of which the same is said share one statement. */
        if (next.outcome != current.outcome || g_strcmp0(next.override, current.override) != 0 ||
            g_strcmp0(next.joined_reasons, current.joined_reasons) != 0) {
            put_statement(arena, list, &current);
            current = next;
        }
        words_add(&current.labels, candidate->variant->name.label);
    }
    put_statement(arena, list, &current);
}

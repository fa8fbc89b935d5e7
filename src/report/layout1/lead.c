/* What is said of each candidate: its outcome, the rules that led to it, and what would change it.
 */
#include "report/layout1/parts.h"
#include "report/markup.h"
#include "report/wording/wording.h"

#include <math.h>

/* A gain this far outside the gated range is news even without a threshold between them. */
#define NOTABLE_FACTOR 1.05

static const char *as_story(Arena *arena, const char *story) {
    return arena_concat(arena, "Outside the gate the story differs: ", story, ".", NULL);
}

const char *section_other_gains(Arena *arena, const Metric *metric, CellResults cells,
                                Result result, double bound) {
    double gated_low = NAN, gated_high = NAN, low = NAN, high = NAN;
    EACH (cell, cells)
        if (cell->gated) {
            gated_low = fmin(gated_low, cell->value);
            gated_high = fmax(gated_high, cell->value);
        }
    Scope scope = {.arena = arena};
    EACH (cell, cells) {
        bool contradicts =
            cell->result != RESULT_UNKNOWN && result != RESULT_UNKNOWN && cell->result != result;
        double factor = contradicts ? 1 : NOTABLE_FACTOR;
        if (cell->gated || cell->in_mean ||
            !(cell->value * factor < gated_low || cell->value > gated_high * factor))
            continue;
        low = fmin(low, cell->value);
        high = fmax(high, cell->value);
        scope_add(&scope, cell->cell);
    }
    if (isnan(low))
        return NULL;
    return as_story(arena, arena_printf(arena, "the gain in %s is %s %s%s", metric->name.label,
                                        figure_gain_range(arena, low, high, bound),
                                        scope_hardware(&scope), scope_workloads(&scope)));
}

const char *section_other_story(Arena *arena, const RuleResult *rule) {
    const Rule *written = rule->rule;
    const char *gains = written->type->of_gains
                            ? section_other_gains(arena, written->metric, rule->cells, rule->result,
                                                  rule->thresholds->min.amount)
                            : NULL;
    Scope scope = {.arena = arena};
    EACH (cell, rule->cells)
        if (!cell->gated && !cell->in_mean && cell->result == RESULT_FAIL &&
            rule->result != RESULT_FAIL)
            scope_add(&scope, cell->cell);
    const char *where = scope_hardware(&scope);
    if (gains || !where)
        return gains;
    return as_story(arena,
                    arena_printf(arena, "the %s rule on %s would fail %s%s", written->type->name,
                                 written->metric->name.label, where, scope_workloads(&scope)));
}

bool section_leads_with(const CandidateResult *candidate, const RuleResult *rule) {
    return candidate->verdict != VERDICT_NO_SHIP || rule->result == RESULT_FAIL;
}

static const char *bullet(Arena *arena, const char *name, const char *text, const char *more) {
    return arena_concat(arena, name, ": ", markup_sentence(arena, markup_text(arena, text)),
                        more ? " " : NULL, markup_text(arena, more), NULL);
}

static Words gather_reasons(const Section *section, const CandidateResult *candidate) {
    static const char *const results[] = {" passes", " is unknown", " fails"};
    Arena *arena = section->arena;
    Words reasons = {.arena = arena};
    for (int result = RESULT_FAIL; result >= RESULT_PASS; result--) {
        EACH (rule, candidate->rules)
            if ((int)rule->result == result && section_leads_with(candidate, rule))
                words_add(&reasons,
                          bullet(arena,
                                 arena_concat(arena, kind_title(arena, rule->rule), results[result],
                                              NULL),
                                 kind_sentence(section, rule), section_other_story(arena, rule)));
        EACH (failure, candidate->failures)
            if (result == RESULT_FAIL)
                words_add(&reasons, bullet(arena, "A run rules it out", *failure, NULL));
        if (result == RESULT_UNKNOWN && candidate->verdict == VERDICT_INCONCLUSIVE &&
            candidate->gaps.count)
            words_add(&reasons,
                      bullet(arena, "Not covered", words_join(&candidate->gaps, "; ", "; "), NULL));
    }
    Words waived = {.arena = arena};
    EACH (type, rule_types) {
        bool written = false;
        EACH (rule, candidate->rules)
            written |= rule->rule->type == *type;
        if (!written && waiver_reason(section->study, candidate->variant, *type))
            words_add(&waived, (*type)->name);
    }
    if (waived.count && candidate->verdict == VERDICT_SHIP)
        words_add(&reasons, bullet(arena, "Waived, and so not checked",
                                   words_join(&waived, ", ", " and "), NULL));
    return reasons;
}

static const char *override_sentence(Arena *arena, const CandidateResult *candidate) {
    const char *reason = candidate->variant->override;
    if (candidate->not_chosen)
        return " It passes, but is not chosen.";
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

static void add_step(Words *lines, const char *opening, const char *text) {
    Arena *arena = lines->arena;
    words_add(lines, arena_concat(arena, lines->count == 1 ? "\n- " : "- ", opening,
                                  markup_sentence(arena, markup_text(arena, text)), NULL));
}

static const char *opening_sentence(Arena *arena, const CandidateResult *candidate) {
    if (candidate->not_chosen)
        return "It passes, but is not chosen.";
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
    Arena *arena = section->arena;
    Words lines = {.arena = arena};
    words_add(&lines, opening_sentence(arena, candidate));
    EACH (rule, candidate->rules)
        if (rule->result == RESULT_FAIL)
            add_step(&lines, arena_concat(arena, kind_title(arena, rule->rule), " needs ", NULL),
                     kind_need(section, rule));
    EACH (failure, candidate->failures)
        add_step(&lines, "A run rules it out: ", *failure);
    EACH (rule, candidate->rules)
        if (rule->result == RESULT_UNKNOWN)
            add_step(&lines, "Open: ", kind_question(section, rule));
    EACH (gap, candidate->gaps)
        add_step(&lines, "Open: ", *gap);
    return words_join(&lines, "\n", "\n");
}

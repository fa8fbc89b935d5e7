/* The list under the decision's table: every exception, and what would settle an open question. */
#include "report/section/parts.h"

enum { MOST_CLAUSES_IN_LINE = 2, MOST_DIFFERENCES = 4 };

/* Markdown: a sentence, and the author's reason after it. */
static const char *with_reason(Arena *arena, const char *text, const char *reason) {
    return arena_concat(arena, markup_sentence(arena, markup_text(arena, text)),
                        reason ? " Reason: " : NULL,
                        markup_sentence(arena, markup_in_item(arena, reason, 1)), NULL);
}

static void add_all(Words *notes, Words items) {
    EACH (item, items)
        words_add(notes, *item);
}

static void add_failures(const Section *section, Words *notes) {
    Arena *arena = section->arena;
    Remarks remarks = {0};
    EACH (candidate, section->judgement->candidates)
        EACH (failure, candidate->failures)
            remark(arena, &remarks, with_reason(arena, *failure, NULL),
                   name_in_sentence(arena, candidate->variant));
    add_all(notes, remarks_as_items(arena, remarks));
}

static void add_overrides(const Section *section, Words *notes) {
    Arena *arena = section->arena;
    Remarks reasons = section_override_reasons(section);
    EACH (said, reasons)
        if (reasons.count > 1)
            words_add(
                notes,
                arena_concat(arena,
                             markup_text(arena, arena_concat(arena, "Reason for the decision on ",
                                                             reason_all(&said->names), NULL)),
                             ": ", markup_sentence(arena, markup_in_item(arena, said->text, 1)),
                             NULL));
}

/* `with_rule`: for the candidates that have a rule of this kind all the same. */
static void add_waiver(const Section *section, Words *notes, const RuleType *type, bool with_rule) {
    Arena *arena = section->arena;
    Remarks reasons = {0};
    EACH (candidate, section->judgement->candidates) {
        const char *reason = waiver_reason(section->study, candidate->variant, type);
        bool has_rule = false;
        EACH (rule, candidate->rules)
            has_rule |= rule->rule->type == type;
        if (reason && has_rule == with_rule)
            remark(arena, &reasons, reason, name_in_sentence(arena, candidate->variant));
    }
    EACH (said, reasons) {
        const char *text = arena_concat(arena, name_capital(arena, type->subject),
                                        with_rule ? " is waived" : " was not checked",
                                        name_for_whom(section->judgement, &said->names),
                                        with_rule ? ", though a rule still checks it" : "", NULL);
        words_add(notes,
                  arena_concat(arena, markup_text(arena, text),
                               g_ascii_isupper(*said->text) ? ". " : ": ",
                               markup_sentence(arena, markup_in_item(arena, said->text, 1)), NULL));
    }
}

/* How one rule departs from the usual ones; "" if it does not. */
static const char *departures(const Section *section, const RuleResult *rule) {
    Arena *arena = section->arena;
    Words parts = {.arena = arena}, left_out = {.arena = arena};
    EACH (departure, rule->thresholds->departures)
        words_add(&parts, arena_printf(arena, "the authors set %s to %s, in place of %s %s",
                                       strcmp(departure->key, "min") == 0
                                           ? "the required gain"
                                           : arena_concat(arena, "the ", departure->key, NULL),
                                       departure->own.text, threshold_owner(&departure->usual),
                                       departure->usual.text));
    if (rule->rule->any_cell)
        words_add(&parts, "a pass on any one device and workload is enough");
    EACH (hardware, section->study->hardware)
        if (hardware->gated && !selection_has(rule->rule->hardware, &hardware->name))
            words_add(&left_out, name_device(arena, section->stacks, hardware,
                                             hardware->name.label == hardware->device
                                                 ? section->stacks[hardware->name.index]
                                                 : NULL));
    if (left_out.count)
        words_add(&parts, arena_concat(arena, "not judged on ",
                                       reason_list(&left_out, left_out.count, " or "), NULL));
    return words_join(&parts, "; ", "; ");
}

static void add_rule_notes(const Section *section, Words *notes) {
    Arena *arena = section->arena;
    Remarks remarks = {0};
    EACH (column, section->columns) {
        Remarks own = {0};
        size_t judged = 0;
        for (size_t i = 0; i < section->judgement->candidates.count; i++) {
            const RuleResult *rule = column->results[i];
            const char *text = rule ? departures(section, rule) : "",
                       *reason = rule ? rule->rule->reason : NULL;
            judged += rule != NULL;
            if (*text || reason)
                remark(arena, &own,
                       *text ? with_reason(arena, text, reason)
                             : markup_sentence(arena, markup_in_item(arena, reason, 1)),
                       name_in_sentence(arena, rule->candidate));
        }
        EACH (said, own)
            remark(arena, &remarks, said->text,
                   arena_concat(arena, column_title_in_full(section, column),
                                said->names.count < judged
                                    ? name_for_whom(section->judgement, &said->names)
                                    : "",
                                NULL));
    }
    add_all(notes, remarks_as_items(arena, remarks));
}

static Words list_open(const Section *section) {
    Arena *arena = section->arena;
    Remarks remarks = {0};
    EACH (candidate, section->judgement->candidates) {
        if (candidate->verdict != VERDICT_INCONCLUSIVE || candidate->outcome == VERDICT_NO_SHIP)
            continue;
        Steps steps = {0};
        EACH (rule, candidate->rules)
            if (rule->result == RESULT_UNKNOWN && !rule->excused)
                wording_of(rule->rule)->remedy(arena, &steps, section->study, rule);
        size_t missing = candidate->missing_kinds.count;
        if (missing)
            doubt_add_step(arena, &steps,
                           arena_concat(arena, "add a rule for ",
                                        name_missing_kinds(arena, candidate, " and "), NULL),
                           NULL, missing == 1 ? ", or waive it" : ", or waive them");
        if (steps.count)
            remark(arena, &remarks, doubt_steps_text(arena, steps),
                   name_in_sentence(arena, candidate->variant));
    }
    Words lines = {.arena = arena};
    EACH (said, remarks)
        words_add(&lines, with_reason(arena,
                                      arena_concat(arena, "To settle it",
                                                   name_for_whom(section->judgement, &said->names),
                                                   ": ", said->text, NULL),
                                      NULL));
    return lines;
}

static bool has_difference(const CellResult *cell) {
    return cell->gated && cell->own && cell->own->value.total && cell->other &&
           cell->other->value.total && cell->low < cell->high &&
           !(cell->own->row->is_repeat && cell->other->row->is_repeat);
}

bool section_notes_differences(const Section *section) {
    size_t count = 0;
    EACH (candidate, section->judgement->candidates)
        EACH (rule, candidate->rules)
            EACH (cell, rule->cells)
                count += has_difference(cell);
    return count <= MOST_DIFFERENCES;
}

static void add_differences(const Section *section, Words *notes, const RuleResult *rule,
                            bool of_all) {
    Arena *arena = section->arena;
    EACH (cell, rule->cells) {
        if (!has_difference(cell) || (!of_all && !cell->is_mean))
            continue;
        CellFigures figures = figure_cell(arena, rule, cell);
        bool is_pooled = cell->own->row->pooled_hardware.count &&
                         cell->other->row->pooled_hardware.count &&
                         section->study->workloads.count < 2;
        const char *where =
            rule->cells.count > 1 && !is_pooled ? cell_phrase(arena, cell->cell) : "";
        words_add_once(
            notes,
            with_reason(arena,
                        arena_printf(arena, "%s against %s%s: %s%s%s changes by %s (95%% interval)",
                                     name_in_sentence(arena, rule->candidate),
                                     cell->other->row->variant->name.label, where,
                                     figures.answers ? figures.answers : "",
                                     figures.answers ? "; " : "", rule->rule->metric->name.label,
                                     figures.difference),
                        NULL));
    }
}

/* Those that the gate words itself. Candidates of which the same is said share a line. */
static void add_exceptions(const Section *section, Words *notes) {
    Arena *arena = section->arena;
    Remarks clauses = {0}, lines = {0}, reasons = {0};
    EACH (row, section->study->retired)
        remark(arena, &reasons, row->retired, "");
    Words why = {.arena = arena};
    EACH (said, reasons)
        words_add(&why, markup_clause(arena, said->text));
    EACH (exception, section->judgement->exceptions)
        if (exception->clause && exception->candidate)
            remark(arena, &clauses, exception->clause,
                   name_in_sentence(arena, exception->candidate));
        else if (exception->clause)
            words_add(notes,
                      arena_concat(arena, with_reason(arena, exception->clause, NULL),
                                   why.count ? " Reason: " : NULL,
                                   markup_sentence(arena, words_join(&why, "; ", "; ")), NULL));
    size_t passing = 0;
    EACH (candidate, section->judgement->candidates)
        passing += candidate->verdict == VERDICT_SHIP;
    EACH (said, clauses)
        remark(arena, &lines,
               said->names.count == passing && passing > NAME_MOST_CANDIDATES
                   ? "All that pass"
                   : reason_all(&said->names),
               said->text);
    EACH (said, lines) {
        bool is_list = said->names.count > MOST_CLAUSES_IN_LINE;
        EACH (clause, said->names)
            *clause = markup_text(arena, *clause);
        const char *between = is_list ? ";\n  - " : "; ";
        words_add(
            notes,
            markup_sentence(arena, arena_concat(arena, markup_text(arena, said->text),
                                                is_list ? ":\n  - " : ": ",
                                                words_join(&said->names, between, between), NULL)));
    }
}

void section_put_notes(const Section *section, Node *view) {
    Arena *arena = section->arena;
    Words notes = {.arena = arena}, open = list_open(section);
    add_overrides(section, &notes);
    add_failures(section, &notes);
    add_all(&notes, open);
    bool of_all = section_notes_differences(section);
    EACH (candidate, section->judgement->candidates)
        EACH (rule, candidate->rules)
            add_differences(section, &notes, rule, of_all);
    add_exceptions(section, &notes);
    add_rule_notes(section, &notes);
    EACH (type, rule_types) {
        add_waiver(section, &notes, *type, false);
        add_waiver(section, &notes, *type, true);
    }
    section_add_left_out(section, &notes);
    markup_put_list(arena, view, "decision_notes", notes);
    markup_put_list(arena, view, "open", open);
}

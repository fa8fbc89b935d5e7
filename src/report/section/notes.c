/* Under the decision's table: where it was measured, whose thresholds these are, every exception,
 * and what would settle an open question. */
#include "report/section/parts.h"

#include <math.h>

enum {
    MOST_STORIES = 3,
    MOST_CLAUSES_IN_LINE = 2,
    MOST_LEFT_OUT_TOLD = 20,
    MOST_NAMED = 4,
    MOST_DIFFERENCES = 4
};

/* A gain this far outside the range of those that count is worth a sentence. */
#define NOTABLE_FACTOR 1.05

static const char *all_of(const Words *names) {
    return reason_list(names, names->count, " and ");
}

/* " for fp8 and nvfp4", or "" if those are all the candidates. */
static const char *for_whom(const Section *section, const Words *labels) {
    if (labels->count == section->judgement->candidates.count)
        return "";
    Words first = *labels;
    first.count = labels->count > MOST_NAMED ? REASON_MOST_LISTED : labels->count;
    return arena_concat(section->arena, " for ", reason_list(&first, labels->count, " and "), NULL);
}

/* Markdown: a sentence, and the author's reason after it. */
static const char *with_reason(Arena *arena, const char *text, const char *reason) {
    return arena_concat(arena, markup_sentence(arena, markup_text(arena, text)),
                        reason ? " Reason: " : NULL,
                        markup_sentence(arena, markup_in_item(arena, reason, 1)), NULL);
}

static void add_devices(const Section *section, Words *sentences) {
    Arena *arena = section->arena;
    Selection speed = {0}, quality = {0};
    EACH (candidate, section->judgement->candidates)
        EACH (rule, candidate->rules)
            EACH (cell, rule->cells) {
                Selection *list = rule->rule->metric->is_speed ? &speed : &quality;
                if (cell->gated && cell->own && cell->cell.hardware)
                    *LIST_PUSH(arena, *list) = &cell->cell.hardware->name;
            }
    const char *timed = name_devices(arena, section->stacks, speed),
               *scored = name_devices(arena, section->stacks, quality);
    const char *only = !section->study->speed.rows.count ? scored
                       : !section->study->quality.rows.count || g_strcmp0(timed, scored) == 0
                           ? timed
                           : NULL;
    if (only) {
        words_add(sentences, strcmp(only, "a device that is not stated") == 0
                                 ? "The device is not stated"
                                 : arena_concat(arena, "Measured on ", only, NULL));
        return;
    }
    if (timed)
        words_add(sentences, arena_concat(arena, "Speed was measured on ", timed, NULL));
    if (scored)
        words_add(sentences, arena_concat(arena, "Quality was measured on ", scored, NULL));
}

/* Where the table gives a bound as a figure, how that figure came about. */
static void add_leeways(const Section *section, Words *sentences) {
    Arena *arena = section->arena;
    Remarks remarks = {0};
    EACH (column, section->columns)
        for (size_t i = 0; i < section->judgement->candidates.count && !column->shows_leeway &&
                           !column->is_left_out;
             i++) {
            const RuleResult *rule = column->results[i];
            if (!rule || rule->rule->type->across_builds ||
                rule->thresholds->tolerance.origin == FROM_NOWHERE)
                continue;
            Demand demand = {rule->rule, rule->thresholds, .against = rule->against};
            remark(arena, &remarks, wording_of(rule->rule)->demand(arena, section->study, &demand),
                   reason_quoted(arena, column->title));
        }
    EACH (said, remarks)
        words_add(sentences, arena_concat(arena, all_of(&said->names), " ", said->text, NULL));
}

static const char *as_plural(const char *owner) {
    return g_str_has_suffix(owner, "default") ? "the defaults" : owner;
}

static bool is_authors(const Remark *owner) {
    return g_str_has_suffix(owner->text, "authors'");
}

/* A threshold that departs from the usual one has a note of its own, with its reason. */
static void add_owners(const Section *section, Words *sentences) {
    Arena *arena = section->arena;
    Remarks owners = {0};
    bool has_departure = false;
    EACH (column, section->columns)
        for (size_t i = 0; i < section->judgement->candidates.count && !column->is_left_out; i++) {
            const RuleResult *rule = column->results[i];
            has_departure |= rule && rule->thresholds->departures.count;
            /* The bound between builds follows from the other rules. */
            if (rule && !rule->thresholds->departures.count &&
                (!rule->rule->type->across_builds || section->columns.count == 1))
                remark(arena, &owners, threshold_owner(threshold_in_force(rule)), column->title);
        }
    const Remark *most = owners.items;
    EACH (said, owners)
        most = said->names.count > most->names.count ? said : most;
    if (!most)
        return;
    const char *except = has_departure ? ", except as noted below" : "";
    EACH (said, owners) {
        if (said == most)
            continue;
        const char *plural = said->names.count > 1 ? "s" : "",
                   *whose = g_str_has_suffix(said->text, "default")
                                ? arena_concat(arena, "Default threshold", plural, NULL)
                                : arena_printf(arena, "Threshold%s set by %.*s", plural,
                                               (int)strcspn(said->text, "'"), said->text);
        words_add(sentences,
                  arena_concat(arena, whose, is_authors(said) ? "" : except, ": ",
                               reason_list(&said->names, said->names.count, NULL), NULL));
    }
    words_add(sentences,
              arena_concat(arena, owners.count > 1 ? "The rest are " : "The thresholds are ",
                           as_plural(most->text), is_authors(most) ? "" : except, NULL));
}

static void add_formats(const Section *section, Words *sentences) {
    Words formats = {.arena = section->arena};
    EACH (candidate, section->judgement->candidates)
        EACH (rule, candidate->rules)
            if (threshold_in_force(rule)->format)
                words_add_once(&formats,
                               name_format(section->arena, threshold_in_force(rule)->format));
    if (formats.count)
        words_add(sentences,
                  arena_concat(section->arena, "The project sets separate thresholds for ",
                               all_of(&formats), NULL));
}

static void add_left_out_columns(const Section *section, Words *sentences) {
    Arena *arena = section->arena;
    bool lacks_builds = false;
    EACH (column, section->columns) {
        Words labels = {.arena = arena};
        const RuleResult *any = NULL;
        for (size_t i = 0; i < section->judgement->candidates.count && column->is_left_out; i++)
            if (column->results[i]) {
                any = column->results[i];
                words_add(&labels, name_in_sentence(arena, any->candidate));
                lacks_builds |= !column->common &&
                                section->judgement->candidates.items[i].verdict == VERDICT_NO_SHIP;
            }
        if (!any || !column->common)
            continue;
        Demand demand = {any->rule, any->thresholds, .against = any->against};
        bool is_figure =
            !any->deciding->own->value.of_checks && column->metric->better != BETTER_SAME;
        words_add(sentences,
                  arena_printf(arena, "%s: %s%s, %s", column->title,
                               is_figure ? figure_with_unit(arena, column->metric, column->common)
                                         : column->common,
                               for_whom(section, &labels),
                               column->is_exact ? "as required"
                                                : arena_concat(arena, "where it ",
                                                               wording_of(any->rule)->demand(
                                                                   arena, section->study, &demand),
                                                               NULL)));
    }
    if (lacks_builds)
        words_add(sentences, "Rebuilds were not compared");
}

static const char *caption(const Section *section) {
    Words sentences = {.arena = section->arena};
    add_devices(section, &sentences);
    add_leeways(section, &sentences);
    add_owners(section, &sentences);
    add_formats(section, &sentences);
    add_left_out_columns(section, &sentences);
    if (section->doubts.count)
        words_add(&sentences, arena_concat(section->arena, "Results marked ? are ",
                                           words_join(&section->doubts, ", ", " or "), NULL));
    return sentences.count
               ? markup_text(
                     section->arena,
                     arena_concat(section->arena, words_join(&sentences, ". ", ". "), ".", NULL))
               : NULL;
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
                                                             all_of(&said->names), NULL)),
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
                                        for_whom(section, &said->names),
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
                                said->names.count < judged ? for_whom(section, &said->names) : "",
                                NULL));
    }
    add_all(notes, remarks_as_items(arena, remarks));
}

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
        words_add(&stories,
                  arena_concat(arena, all_of(&told.items[i].names), " ", told.items[i].text, NULL));
    size_t total = told.count;
    const char *note =
        named->note ? arena_concat(arena, " (", markup_clause(arena, named->note), ")", NULL) : "";
    const char *story =
        total ? arena_concat(arena, "where ", reason_list(&stories, total, " and "), NULL) : NULL;
    remark(arena, remarks,
           arena_concat(arena, note, story ? ", " : NULL, markup_text(arena, story), NULL), name);
}

static void add_all_left_out(const Section *section, Words *notes) {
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
        words_add(&items,
                  arena_concat(section->arena, markup_text(section->arena, all_of(&said->names)),
                               said->text, NULL));
    if (items.count)
        words_add(notes, markup_sentence(section->arena,
                                         arena_concat(section->arena, "Left out of the decision: ",
                                                      words_join(&items, "; ", "; "), NULL)));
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
        words_add(&lines,
                  with_reason(arena,
                              arena_concat(arena, "To settle it", for_whom(section, &said->names),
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
               said->names.count == passing && passing > MOST_NAMED ? "All that pass"
                                                                    : all_of(&said->names),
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
    node_put_text(arena, view, "decision_caption", caption(section));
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
    add_all_left_out(section, &notes);
    markup_put_list(arena, view, "decision_notes", notes);
    markup_put_list(arena, view, "open", open);
}

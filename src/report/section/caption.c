/* The caption of the decision's table: where it was measured, and whose thresholds these are. */
#include "report/section/parts.h"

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
        words_add(sentences, arena_concat(arena, reason_all(&said->names), " ", said->text, NULL));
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
                               reason_all(&formats), NULL));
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
                               name_for_whom(section->judgement, &labels),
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

void section_put_caption(const Section *section, Node *view) {
    node_put_text(section->arena, view, "decision_caption", caption(section));
}

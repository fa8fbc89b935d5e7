/* The method: what ran where, how it was timed and scored, and what the rules ask. */
#include "report/layout1/parts.h"
#include "report/layout1/scope.h"
#include "report/markup.h"
#include "report/wording/figures.h"
#include "report/wording/reasons.h"

#include <string.h>

enum { DIGEST_SHOWN = 12 };

static void add_text(Arena *arena, Node *list, const char *name, const char *markdown) {
    markup_add_entry(arena, list, name, markdown, (Words){0});
}

/* One item stays on the bullet's line. */
static void add_items(Arena *arena, Node *list, const char *name, Words items) {
    if (items.count == 1 && !strchr(items.items[0], '\n'))
        add_text(arena, list, name, items.items[0]);
    else
        markup_add_entry(arena, list, name, NULL, items);
}

static void add_fact(Words *items, const char *opening, const char *markdown) {
    if (markdown)
        words_add(items, arena_concat(items->arena, opening, markdown, NULL));
}

static const char *with_note(Arena *arena, const char *text, const char *note) {
    return arena_concat(arena, markup_text(arena, text), note ? ": " : NULL,
                        markup_in_item(arena, note, 2), NULL);
}

static const char *describe_source(Arena *arena, const Node *source) {
    Words parts = {.arena = arena}, paths = {.arena = arena};
    const char *commit = node_get_text(source, "commit");
    NODE_EACH_ITEM (path, node_get(source, "paths"))
        words_add(&paths, markup_code(arena, path->text));
    add_fact(&parts, "", paths.count ? words_join(&paths, ", ", " and ") : NULL);
    add_fact(&parts, parts.count ? "in " : "",
             markup_text(arena, node_get_text(source, "repository")));
    add_fact(&parts, parts.count ? "at " : "commit ", markup_code(arena, commit));
    return words_join(&parts, " ", " ");
}

static Words list_hardware(Arena *arena, const Study *study) {
    Words items = {.arena = arena};
    EACH (hardware, study->hardware) {
        const char *text = arena_concat(arena, scope_device(arena, hardware, NULL),
                                        hardware->gated ? "" : ", not gated", NULL);
        words_add(&items, with_note(arena, text, hardware->name.note));
    }
    return items;
}

static void add_workloads(Arena *arena, Node *list, const Study *study) {
    Words items = {.arena = arena};
    bool plain = true;
    EACH (workload, study->workloads) {
        const char *text =
            arena_concat(arena, workload->name.label, workload->gated ? "" : ", not gated", NULL);
        words_add(&items, with_note(arena, text, workload->name.note));
        plain &= !workload->name.note && !strchr(text, ',');
    }
    if (plain)
        add_text(arena, list, "Workloads", words_join(&items, ", ", ", "));
    else
        add_items(arena, list, "Workloads", items);
}

static const char *labels_of(Arena *arena, const char *opening, Selection selection) {
    Words labels = {.arena = arena};
    EACH (named, selection)
        words_add(&labels, (*named)->label);
    return labels.count
               ? arena_concat(arena, opening, reason_list(&labels, labels.count, " and "), NULL)
               : "";
}

/* Only what the tables and the lead do not show: roles other than candidate, and notes. */
static Words list_variants(Arena *arena, const Study *study) {
    static const char *const roles[] = {
        NULL, " is the baseline", "", " is a floor (its quality is accepted)", " is for reference"};
    Words items = {.arena = arena};
    Selection references = {0};
    EACH (variant, study->variants) {
        const char *text =
            arena_concat(arena, variant->name.label, roles[variant->role],
                         labels_of(arena, " is judged for ", variant->workloads), NULL);
        if (variant->role == ROLE_REFERENCE && !variant->name.note)
            *LIST_PUSH(arena, references) = &variant->name;
        else if (variant->role != ROLE_CANDIDATE || variant->name.note || variant->workloads.count)
            words_add(&items, with_note(arena, text, variant->name.note));
    }
    if (references.count)
        words_add(&items, markup_text(arena, arena_concat(arena, labels_of(arena, "", references),
                                                          references.count > 1 ? " are" : " is",
                                                          " for reference", NULL)));
    return items;
}

static void add_flag(Words *parts, const Node *method, const char *key) {
    if (node_get(method, key))
        add_fact(parts, word_is_true(node_get(method, key)) ? "" : "not ", key);
}

static void add_count(Words *parts, const Node *method, const char *key, const char *noun) {
    const Node *count = node_get(method, key);
    if (count)
        words_add(parts, arena_printf(parts->arena, "%.0f %s%s", node_number(count), noun,
                                      node_number(count) == 1 ? "" : "s"));
}

static Words list_timing(Arena *arena, const Node *method) {
    Words items = {.arena = arena}, runs = {.arena = arena};
    add_fact(&items, "Timer: ", markup_text(arena, node_get_text(method, "timer")));
    add_fact(&items, "Timed region: ", markup_in_item(arena, node_get_text(method, "includes"), 2));
    add_count(&runs, method, "warmup", "warm-up run");
    add_count(&runs, method, "rounds", "round");
    add_flag(&runs, method, "interleaved");
    add_flag(&runs, method, "synchronized");
    add_fact(&items, "Runs: ", runs.count ? words_join(&runs, ", ", ", ") : NULL);
    add_fact(&items, "Statistic: ", markup_text(arena, node_get_text(method, "statistic")));
    add_fact(&items, "Notes: ", markup_in_item(arena, node_get_text(method, "notes"), 2));
    return items;
}

static Words list_scoring(Arena *arena, const Node *method) {
    Words items = {.arena = arena};
    add_fact(&items, "Data: ", markup_in_item(arena, node_get_text(method, "data"), 2));
    add_fact(&items, "Reference: ", markup_in_item(arena, node_get_text(method, "reference"), 2));
    add_fact(&items, "Notes: ", markup_in_item(arena, node_get_text(method, "notes"), 2));
    return items;
}

static const char *rule_demand(Arena *arena, const Rule *rule) {
    const char *metric = rule->metric->name.label;
    if (rule->kind == RULE_SPEEDUP)
        return arena_printf(arena, "Speedup: a gain in %s of at least %s%s", metric,
                            figure_min(arena, rule),
                            rule->min.origin == FROM_DEFAULT  ? " (the default)"
                            : rule->min.origin == FROM_POLICY ? " (the policy's)"
                                                              : "");
    if (rule->kind == RULE_DETERMINISM)
        return arena_printf(arena, "Determinism: %d builds must agree on %s%s%s",
                            (int)rule->builds.amount, metric,
                            rule->tolerance.origin == FROM_RULE ? " within " : "",
                            rule->tolerance.origin == FROM_RULE ? rule->tolerance.text : "");
    Words bounds = {.arena = arena};
    if (rule->tolerance.origin != FROM_NOWHERE)
        add_fact(&bounds, "no worse than the floor, ", reason_tolerance(arena, rule));
    if (rule->limit.origin != FROM_NOWHERE)
        words_add(&bounds, figure_requirement(arena, rule, figure_limit(arena, rule)));
    return arena_printf(arena, "Quality: %s must be %s", metric, words_join(&bounds, "", ", and "));
}

static Words list_rules(Arena *arena, const Study *study) {
    Words items = {.arena = arena};
    EACH (rule, study->rules) {
        const char *text = arena_concat(
            arena, rule_demand(arena, rule), labels_of(arena, ", for ", rule->variants),
            rule->against ? ", against " : "", rule->against ? rule->against->name.label : "",
            labels_of(arena, ", on ", rule->hardware),
            labels_of(arena, ", only for ", rule->workloads), NULL);
        words_add(&items,
                  arena_concat(arena, markup_text(arena, text), rule->reason ? ". Reason: " : NULL,
                               markup_in_item(arena, rule->reason, 2), NULL));
    }
    return items;
}

static Words list_evidence(Arena *arena, const Study *study) {
    Words items = {.arena = arena};
    EACH (file, study->evidence)
        words_add(&items, arena_printf(arena, "%s, SHA-256 `%.*s`", markup_code(arena, file->name),
                                       DIGEST_SHOWN, file->sha256));
    return items;
}

void section_put_method(const Section *section, Node *view) {
    Arena *arena = section->arena;
    const Study *study = section->study;
    const Node *source = node_get(study->root, "source");
    Node *list = node_put_new(arena, view, "method_entries", NODE_LIST);
    add_text(arena, list, "Subject", markup_text(arena, study->subject));
    add_text(arena, list, "Date", study->date);
    add_text(arena, list, "Source", describe_source(arena, source));
    add_text(arena, list, "Code", markup_in_item(arena, node_get_text(source, "code"), 1));
    add_items(arena, list, "Hardware", list_hardware(arena, study));
    add_workloads(arena, list, study);
    add_items(arena, list, "Variants", list_variants(arena, study));
    markup_add_entry(arena, list, "Timing", NULL, list_timing(arena, study->speed.method));
    markup_add_entry(arena, list, "Quality", NULL, list_scoring(arena, study->quality.method));
    markup_add_entry(arena, list, "Rules", NULL, list_rules(arena, study));
    add_items(arena, list, "Evidence", list_evidence(arena, study));
}

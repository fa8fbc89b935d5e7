/* The recipe and the method: what ran where, how it was timed and scored, and what the rules ask.
 */
#include "report/layout1/parts.h"
#include "report/markup.h"
#include "report/wording/wording.h"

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

/* Only what the tables and the lead do not show: roles other than candidate, and notes. */
static Words list_variants(Arena *arena, const Study *study) {
    static const char *const roles[] = {
        NULL, " is the baseline", "", " is a floor (its quality is accepted)", " is for reference"};
    Words items = {.arena = arena};
    Selection references = {0};
    EACH (variant, study->variants) {
        const char *text =
            arena_concat(arena, variant->name.label, roles[variant->role],
                         reason_labels(arena, " is judged for ", variant->workloads), NULL);
        if (variant->role == ROLE_REFERENCE && !variant->name.note)
            *LIST_PUSH(arena, references) = &variant->name;
        else if (variant->role != ROLE_CANDIDATE || variant->name.note || variant->workloads.count)
            words_add(&items, with_note(arena, text, variant->name.note));
    }
    if (references.count)
        words_add(&items,
                  markup_text(arena, arena_concat(arena, reason_labels(arena, "", references),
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

static Words list_rules(Arena *arena, const Study *study) {
    Words items = {.arena = arena};
    EACH (rule, study->rules) {
        const char *text = arena_concat(
            arena, kind_title(arena, rule), ": ", kind_demand(arena, rule),
            reason_labels(arena, ", for ", rule->variants), rule->against ? ", against " : "",
            rule->against ? rule->against->name.label : "",
            reason_labels(arena, ", on ", rule->hardware),
            reason_labels(arena, ", only for ", rule->workloads), NULL);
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
                                       DIGEST_SHOWN, file->sha256(file->file)));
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

static const char *describe_format(Arena *arena, const Node *format, int depth) {
    if (!format)
        return NULL;
    const char *scaling = node_get_text(format, "scaling"), *block = node_get_text(format, "block");
    const char *calibration = node_get_text(format, "calibration");
    Words parts = {.arena = arena};
    words_add(&parts, node_get_text(format, "format"));
    if (scaling)
        words_add(&parts, g_ascii_strcasecmp(scaling, "none") == 0
                              ? "no scaling"
                              : arena_concat(arena, scaling, " scaling", NULL));
    if (block)
        words_add(&parts, arena_concat(arena, "blocks of ", block, NULL));
    if (node_get(format, "mode"))
        words_add(&parts, word_is(node_get(format, "mode"), "static") ? "static" : "dynamic");
    return arena_concat(arena, markup_text(arena, words_join(&parts, ", ", ", ")),
                        calibration ? "; calibration: " : NULL,
                        markup_in_item(arena, calibration, depth), NULL);
}

static const char *join_parts(Arena *arena, const Node *list) {
    Words parts = {.arena = arena};
    bool has_comma = false;
    NODE_EACH_ITEM (item, list) {
        words_add(&parts, markup_inline(arena, item->text));
        has_comma |= strchr(item->text, ',') != NULL;
    }
    const char *separator = has_comma ? "; " : ", ";
    if (!parts.count)
        return list ? "nothing" : NULL;
    return words_join(&parts, separator, separator);
}

/* Entries of {name, text}, for bullets of that depth. */
static void add_entries(Arena *arena, Node *entries, const Node *recipe, int depth) {
    const Words none = {0};
    markup_add_entry(arena, entries, "Weights",
                     describe_format(arena, node_get(recipe, "weights"), depth), none);
    markup_add_entry(arena, entries, "Activations",
                     describe_format(arena, node_get(recipe, "activations"), depth), none);
    markup_add_entry(arena, entries, "Quantized", join_parts(arena, node_get(recipe, "quantized")),
                     none);
    markup_add_entry(arena, entries, "Kept in higher precision",
                     join_parts(arena, node_get(recipe, "kept")), none);
    NODE_EACH_PAIR (choice, node_get(recipe, "choices"))
        markup_add_entry(arena, entries, choice->key->text,
                         markup_in_item(arena, node_text(choice->value), depth), none);
}

static void add_variant(Arena *arena, Node *list, const Variant *variant, bool has_common) {
    Node *own = node_new(arena, NODE_LIST);
    add_entries(arena, own, variant->recipe, 2);
    Words items = {.arena = arena};
    NODE_EACH_ITEM (entry, own)
        words_add(&items, arena_concat(arena, markup_text(arena, node_get_text(entry, "name")),
                                       ": ", node_get_text(entry, "text"), NULL));
    markup_add_entry(arena, list,
                     arena_concat(arena, variant->name.label, has_common ? " differs" : "", NULL),
                     markup_in_item(arena, node_get_text(variant->recipe, "summary"), 1), items);
}

void section_put_recipe(const Section *section, Node *view) {
    Arena *arena = section->arena;
    const Node *recipe = node_get(section->study->root, "recipe");
    const char *summary = markup_block(arena, node_get_text(recipe, "summary"));
    node_put_text(arena, view, "recipe_summary", summary);
    Node *list = markup_begin_list(arena, view, "recipe_entries");
    add_entries(arena, list, recipe, 1);
    bool has_common = list->count > 0;
    EACH (variant, section->study->variants)
        add_variant(arena, list, variant, has_common);
    markup_end_list(arena, view, "recipe_entries");
    node_put_boolean(arena, view, "has_recipe", summary || list->count);
}

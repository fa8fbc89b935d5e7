/* The recipe, and how each variant departs from it. */
#include "report/layout1/parts.h"
#include "report/markup.h"

#include <string.h>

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

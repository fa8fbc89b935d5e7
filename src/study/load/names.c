/* The ids of one kind, and references to them. */
#include "study/load/loader.h"

void names_add(Loader *loader, Names *names, Named *named, const Pair *declaration) {
    const char *id = declaration->key->text, *label = node_get_text(declaration->value, "label");
    *named = (Named){.id = id,
                     .label = label ? label : id,
                     .note = node_get_text(declaration->value, "note"),
                     .node = declaration->value,
                     .span = declaration->key->span,
                     .index = names->all.count};
    *LIST_PUSH(loader->arena, names->all) = named;
    names->by_id = names->by_id ? names->by_id : arena_table(loader->arena);
    g_hash_table_insert(names->by_id, (char *)id, named);
    names->ids.arena = loader->arena;
    words_add(&names->ids, id);
}

Named *names_find(const Names *names, const Node *id) {
    Named *found = names->by_id ? g_hash_table_lookup(names->by_id, id->text) : NULL;
    if (found || !names->in_any_case)
        return found;
    size_t count = 0;
    EACH (named, names->all)
        if (g_ascii_strcasecmp((*named)->id, id->text) == 0 && count++ == 0)
            found = *named;
    return count == 1 ? found : NULL;
}

Named *names_resolve(Loader *loader, const Names *names, const Node *reference) {
    const char *id = node_text(reference);
    Named *named = id ? names_find(names, reference) : NULL;
    if (named || !id || names->incomplete)
        return named;
    findings_add(loader->findings, CODE_UNKNOWN_ID, reference->span, "unknown %s \"%s\"",
                 names->kind, text_excerpt(loader->arena, id));
    findings_help(loader->findings, "%s",
                  g_str_has_prefix(id, "x-")
                      ? "keys that start with x- are ignored, so no id can: rename it"
                      : words_suggest(&names->ids, id));
    return NULL;
}

Selection names_select(Loader *loader, const Names *names, const Node *list) {
    Selection all = {0};
    NODE_EACH_ITEM (item, list) {
        const Named *named = names_resolve(loader, names, item);
        if (named)
            *LIST_PUSH(loader->arena, all) = named;
    }
    return selection_distinct(loader->arena, all);
}

void names_separate_labels(Loader *loader, const Names *names) {
    g_autoptr(GHashTable) is_shared = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (named, names->all)
        g_hash_table_insert(is_shared, (char *)(*named)->label,
                            GINT_TO_POINTER(g_hash_table_contains(is_shared, (*named)->label)));
    EACH (named, names->all)
        if (g_hash_table_lookup(is_shared, (*named)->label))
            (*named)->label = arena_printf(loader->arena, "%s (%s)", (*named)->label, (*named)->id);
}

#include "study/loader.h"

#include <string.h>

void names_add(Loader *loader, Names *names, Named *named, const Pair *declaration) {
    const char *id = declaration->key->text, *label = node_get_text(declaration->value, "label");
    *named = (Named){.id = id,
                     .label = label ? label : id,
                     .note = node_get_text(declaration->value, "note"),
                     .node = declaration->value,
                     .span = declaration->key->span,
                     .index = names->by_id.count};
    *LIST_PUSH(loader->arena, names->by_id) = named;
    names->ids.arena = loader->arena;
    words_add(&names->ids, id);
}

static int compare_ids(const void *left, const void *right) {
    int order = strcmp((*(Named *const *)left)->id, (*(Named *const *)right)->id);
    return order ? order : named_compare(left, right);
}

void names_finish(Names *names) {
    if (names->by_id.count > 1)
        qsort(names->by_id.items, names->by_id.count, sizeof(Named *), compare_ids);
}

static int compare_with_id(const void *id, const void *named) {
    return strcmp(id, (*(Named *const *)named)->id);
}

Named *names_find(const Names *names, const char *id) {
    if (names->by_id.count == 0)
        return NULL;
    Named **found =
        bsearch(id, names->by_id.items, names->by_id.count, sizeof(Named *), compare_with_id);
    return found ? *found : NULL;
}

Named *names_resolve(Loader *loader, const Names *names, const Node *reference) {
    const char *id = node_text(reference);
    Named *named = id ? names_find(names, id) : NULL;
    if (named || !id || names->incomplete)
        return named;
    LOADER_ERROR(loader, "unknown-id", reference->span, "unknown %s \"%s\"", names->kind,
                 text_excerpt(loader->arena, id));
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

static int compare_labels(const void *left, const void *right) {
    return strcmp((*(Named *const *)left)->label, (*(Named *const *)right)->label);
}

void names_separate_labels(Loader *loader, const Names *names) {
    size_t count = names->by_id.count;
    Named **sorted = arena_copy(loader->arena, names->by_id.items, count * sizeof(Named *));
    qsort(sorted, count, sizeof(Named *), compare_labels);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_labels(&sorted[first], &sorted[end]) == 0)
            end++;
        for (size_t i = first; end - first > 1 && i < end; i++)
            sorted[i]->label =
                arena_printf(loader->arena, "%s (%s)", sorted[i]->label, sorted[i]->id);
    }
}

#include "base/number.h"
#include "study/load/loader.h"

#include <string.h>

void names_add(Loader *loader, Names *names, Named *named, const Pair *declaration) {
    const char *id = declaration->key->text, *label = node_get_text(declaration->value, "label");
    *named = (Named){.id = id,
                     .id_length = declaration->key->count,
                     .label = label ? label : id,
                     .note = node_get_text(declaration->value, "note"),
                     .node = declaration->value,
                     .span = declaration->key->span,
                     .index = names->by_id.count};
    *LIST_PUSH(loader->arena, names->by_id) = named;
    names->ids.arena = loader->arena;
    words_add(&names->ids, id);
}

/* By length first, which mostly decides without a look at the text. */
static int compare_with_id(const char *id, size_t length, const Named *named) {
    return length != named->id_length ? COMPARE(length, named->id_length)
                                      : memcmp(id, named->id, length);
}

static int compare_ids(const void *left, const void *right) {
    const Named *a = *(Named *const *)left;
    int order = compare_with_id(a->id, a->id_length, *(Named *const *)right);
    return order ? order : named_compare(left, right);
}

void names_finish(Names *names) {
    if (names->by_id.count > 1)
        qsort(names->by_id.items, names->by_id.count, sizeof(Named *), compare_ids);
}

Named *names_find(const Names *names, const Node *id) {
    for (size_t low = 0, high = names->by_id.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = compare_with_id(id->text, id->count, names->by_id.items[middle]);
        if (order == 0)
            return names->by_id.items[middle];
        low = order > 0 ? middle + 1 : low;
        high = order > 0 ? high : middle;
    }
    return NULL;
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

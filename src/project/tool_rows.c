/* A tool's output as rows: each task or test is a workload, and each metric reads its field. */
#include "project/evidence_files.h"

#include "base/number.h"
#include "study/name.h"

typedef struct {
    Arena *arena;
    const Node *reference;
    const Words *keys;
    bool is_pooled; /* its entries are examples of one workload */
    Node *rows;
    GHashTable *by_entry; /* to its row */
} ToolExpansion;

/* JSON's numbers have no text. */
const char *where_text(Arena *arena, const Node *value) {
    bool is_number = node_is(value, NODE_NUMBER);
    return is_number ? arena_strdup(arena, number_exact(node_number(value)).text)
                     : node_text(value);
}

bool where_excludes(Arena *arena, const Node *wanted, const Node *where) {
    NODE_EACH_PAIR (pair, wanted) {
        const Pair *own = node_find(where, pair->key->text);
        if (own && g_strcmp0(where_text(arena, own->value), where_text(arena, pair->value)) != 0 &&
            (!node_text(own->value) || g_strcmp0(own->value->text, pair->value->text) != 0))
            return true;
    }
    return false;
}

static bool is_listed(const Node *names, const char *name) {
    NODE_EACH_ITEM (item, names)
        if (g_strcmp0(node_text(item), name) == 0)
            return true;
    return name && g_strcmp0(node_text(names), name) == 0;
}

/* Unless they are named, a group stands for its members. */
static bool is_wanted(Arena *arena, const Node *reference, const ListedEntry *entry) {
    const Node *names = node_get(reference, "name");
    return (names ? is_listed(names, entry->name) : !entry->group) &&
           !where_excludes(arena, node_get(reference, "where"), entry->where);
}

/* The entry's first figure that is among the metric's `fields`; without those, the first of its own
 * name. "acc" also names lm-eval's "acc,none". The headline is the first of all. */
static const char *field_for(Arena *arena, const Node *fields, const char *metric,
                             const ListedEntry *entry) {
    const Node *choices = node_get(fields, metric);
    EACH (figure, entry->figures) {
        g_autofree char *bare = g_strndup(figure->field, strcspn(figure->field, ","));
        if (choices
                ? is_listed(choices, figure->field) || is_listed(choices, bare)
                : id_fits_name(arena, metric, figure->field) || id_fits_name(arena, metric, bare))
            return figure->field;
    }
    return NULL;
}

/* Findings about it then stand at the row that it was made from. */
static void put_text(const ToolExpansion *expansion, Node *map, const char *key, const char *text) {
    if (text)
        node_put(expansion->arena, map, key,
                 node_new_text_at(expansion->arena, text, expansion->reference->span));
}

static void put_copy(const ToolExpansion *expansion, Node *map, const char *key) {
    const Node *value = node_get(expansion->reference, key);
    if (value)
        node_put(expansion->arena, map, key, value);
}

/* A command of hyperfine is no workload, unless the row says so. */
static Node *row_of(ToolExpansion *expansion, const ListedEntry *entry, bool has_workload) {
    Arena *arena = expansion->arena;
    const char *identity = entry->name && !expansion->is_pooled ? entry->name : "";
    NODE_EACH_PAIR (pair, entry->where)
        identity = arena_concat(arena, identity, "\n", where_text(arena, pair->value), NULL);
    Node *row = g_hash_table_lookup(expansion->by_entry, identity);
    if (row)
        return row;
    row = node_append_new(arena, expansion->rows, NODE_MAP);
    row->span = expansion->reference->span;
    g_hash_table_insert(expansion->by_entry, (char *)identity, row);
    for (RunKey key = 0; key < RUN_KEYS; key++)
        put_copy(expansion, row, run_key_names[key]);
    if (has_workload && !node_get(row, "workload"))
        put_text(expansion, row, "workload", entry->name);
    return row;
}

static Node *selector_of(const ToolExpansion *expansion, const ListedEntry *entry,
                         const char *field) {
    Arena *arena = expansion->arena;
    Node *selector = node_new(arena, NODE_MAP), *where = node_new(arena, NODE_MAP);
    selector->span = where->span = expansion->reference->span;
    node_put_new(arena, selector, "file", NODE_LIST);
    put_copy(expansion, selector, "tool");
    put_text(expansion, selector, "name", expansion->is_pooled ? NULL : entry->name);
    put_text(expansion, selector, "field", field);
    NODE_EACH_PAIR (pair, node_get(expansion->reference, "where"))
        node_put(arena, where, pair->key->text, pair->value);
    NODE_EACH_PAIR (pair, entry->where)
        if (!node_find(where, pair->key->text))
            node_put(arena, where, pair->key->text, pair->value);
    if (where->count)
        node_put(arena, selector, "where", where);
    return selector;
}

static void add_entry(ToolExpansion *expansion, const ListedFile *file, const ListedEntry *entry) {
    Arena *arena = expansion->arena;
    EACH (metric, *expansion->keys) {
        const char *field =
            field_for(arena, node_get(expansion->reference, "fields"), *metric, entry);
        if (!field)
            continue;
        Node *row = row_of(expansion, entry, !file->catalogue.names_variants);
        if (!node_get(row, *metric))
            node_put(arena, row, *metric, selector_of(expansion, entry, field));
        Node *files = (Node *)node_get(node_get(row, *metric), "file");
        if (files->count == 0 || files->items[files->count - 1] != file->name)
            node_append(arena, files, file->name);
    }
}

const Node *tool_rows(ListedFiles files, const Node *reference, const Words *keys,
                      Findings *findings) {
    g_autoptr(GHashTable) by_entry = g_hash_table_new(g_str_hash, g_str_equal);
    ToolExpansion expansion = {findings->arena, reference, keys,
                               .rows = node_new(findings->arena, NODE_LIST), by_entry};
    EACH (file, files) {
        size_t wanted = 0;
        expansion.is_pooled = file->catalogue.has_examples && node_get(reference, "workload");
        EACH (entry, file->catalogue.entries)
            if (is_wanted(findings->arena, reference, entry)) {
                add_entry(&expansion, file, entry);
                wanted++;
            }
        if (wanted == 0 || expansion.rows->count == 0) {
            findings_add(findings, CODE_NO_VALUE, reference->span,
                         "%s has nothing that this row reads", file->name->text);
            findings_help(findings, "check \"name\" and \"where\"; a metric reads the field of its "
                                    "own id, or those that \"fields\" gives it");
            return NULL;
        }
    }
    return expansion.rows;
}

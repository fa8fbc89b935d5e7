/* Rows, whether written as maps, as lists under `columns`, or in a file. */
#include "study/load/loader.h"

#include "document/csv/csv.h"
#include "study/name.h"

/* A row that the record's schema has not seen as a map. */
static void read_unchecked_row(const RowSource *reader, const Node *row) {
    Node *map = node_new(reader->loader->arena, NODE_MAP);
    map->span = row->span;
    map->pairs = ARENA_NEW(reader->loader->arena, Pair, row->count);
    NODE_EACH_PAIR (pair, row)
        if (pair->value->faulty || !is_absent(pair->value))
            map->pairs[map->count++] = *pair;
    schema_validate(reader->schema, map, reader->loader->findings);
    read_row(reader, map);
}

static void read_list_row(const RowSource *reader, const Node *list) {
    Loader *loader = reader->loader;
    if (!reader->columns && !loader->misshapen) {
        findings_add(loader->findings, CODE_BAD_ROW, list->span,
                     "a row written as a list needs \"columns\"");
        findings_help(loader->findings, "add columns: [variant, ...] beside \"rows\"");
    }
    if (!node_is(reader->columns, NODE_LIST))
        return;
    if (list->count != reader->columns->count) {
        findings_add(loader->findings, CODE_BAD_ROW, list->span,
                     "the row has %u values for %u columns", list->count, reader->columns->count);
        findings_help(loader->findings, "write null for a value that was not measured; a comma "
                                        "ends the value, so 1,200 is two");
        return;
    }
    Node map = {.span = list->span, .kind = NODE_MAP};
    map.pairs = ARENA_NEW(loader->arena, Pair, list->count);
    for (size_t i = 0; i < list->count; i++)
        if (!g_str_has_prefix(reader->columns->items[i]->text, "x-"))
            map.pairs[map.count++] = (Pair){reader->columns->items[i], list->items[i]};
    read_unchecked_row(reader, &map);
}

/* Metrics may be called "file" and "columns" too, but their values are never such a map. */
static bool is_whole_file(const Node *node) {
    const Node *columns = node_get(node, "columns");
    return (node_find(node, "file") || node_find(node, "text")) &&
           (node_is(node_get(node, "tool"), NODE_STRING) ||
            (node_is(columns, NODE_MAP) && !node_find(columns, "file")));
}

static bool names_a_file(const Node *node) {
    return (node_pair_count(node) == 1 && node_find(node, "file")) || is_whole_file(node);
}

/* A file writes FP16 for fp16, or "Batch 8" for batch-8. NULL unless just one fits. */
static const Named *find_loosely(Arena *arena, const Names *names, const char *name) {
    const char *id = id_of_name(arena, name);
    const Named *by_label = NULL, *by_id = NULL;
    size_t labels = 0, ids = 0;
    EACH (named, names->all) {
        if (strcmp((*named)->label, name) == 0 && ++labels)
            by_label = *named;
        if (g_ascii_strcasecmp((*named)->id, id) == 0 && ++ids)
            by_id = *named;
    }
    /* "[a, b]" is a list of ids. */
    return labels == 1 ? by_label : ids == 1 && *name != '[' ? by_id : NULL;
}

/* `known` remembers what each name was found to be. */
static void put_id(Loader *loader, const Names *names, const Node *row, GHashTable *known) {
    Pair *pair = (Pair *)node_find(row, names->kind);
    const char *name = pair ? node_text(pair->value) : NULL;
    if (!name || names_find(names, pair->value))
        return;
    const char *key = arena_concat(loader->arena, names->kind, " ", name, NULL);
    if (!g_hash_table_contains(known, key))
        g_hash_table_insert(known, (char *)key, (Named *)find_loosely(loader->arena, names, name));
    const Named *named = g_hash_table_lookup(known, key);
    if (!named)
        return;
    pair->value = node_new_text_at(loader->arena, named->id, pair->value->span);
}

/* The last figure of a row that ends too soon may have lost digits. */
static void set_cut_row_aside(const RowSource *reader, const Node *row, size_t first) {
    static const char cause[] = "its row is cut short";
    for (size_t i = first; i < reader->rows->count; i++)
        EACH (measurement, reader->rows->items[i].measurements)
            value_set_aside(&measurement->value, cause);
    findings_add(reader->loader->findings, CODE_SET_ASIDE, row->span,
                 "the file ends inside this row, so its values are set aside");
    findings_help(reader->loader->findings, "run it again; if the row is whole, end its line");
}

static void read_file(const RowSource *reader, const Node *reference) {
    Loader *loader = reader->loader;
    const char *shape = is_whole_file(reference) ? "wholeFile" : "rowFile";
    if (!schema_validate(schema_definition(loader->schema, shape), reference, NULL) ||
        reader->table->metrics.count == 0)
        return;
    Words metrics = {loader->arena, reader->keys.items, reader->table->metrics.count};
    const Node *rows =
        loader->files->read_rows(loader->files->context, loader->study, reference,
                                 is_whole_file(reference) ? &metrics : &reader->keys);
    if (!count_rows(loader, reference, node_item_count(rows)))
        return;
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    NODE_EACH_ITEM (row, rows) {
        size_t first = reader->rows->count;
        put_id(loader, &loader->variants, row, known);
        put_id(loader, &loader->workloads, row, known);
        put_id(loader, &loader->hardware, row, known);
        read_unchecked_row(reader, row);
        if (node_find(row, ROW_CUT_SHORT))
            set_cut_row_aside(reader, row, first);
        const Pair *empty = node_find(row, ROW_EMPTY_CELLS);
        for (size_t i = first; empty && i < reader->rows->count; i++)
            *LIST_PUSH(loader->arena, reader->rows->items[i].doubts) = (ValueDoubt){
                CODE_EMPTY_CELLS, row->span, empty->value->text,
                "if those runs failed, the rest look better than they are; fill them in"};
    }
}

/* Returns the columns; or, when rows cannot follow them, a node that is no list. */
static const Node *check_columns(const RowSource *reader, const Node *columns) {
    static const Node broken = {.kind = NODE_NULL};
    Loader *loader = reader->loader;
    if (node_item_count(columns) == 0)
        return node_is(columns, NODE_LIST) ? NULL : columns;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    size_t faults = loader->findings->count;
    bool all_text = true;
    NODE_EACH_ITEM (column, columns) {
        if (!node_text(column)) {
            all_text = false;
        } else if (!g_hash_table_add(seen, (char *)column->text)) {
            findings_add(loader->findings, CODE_DUPLICATE_KEY, column->span,
                         "the column \"%s\" is repeated",
                         text_excerpt(loader->arena, column->text));
            findings_help(loader->findings, "keep one of the two");
        } else if (!g_str_has_prefix(column->text, "x-")) {
            metric_of_key(reader, column);
        }
    }
    return all_text && loader->findings->count == faults ? columns : &broken;
}

static void read_rows(Loader *loader, const Table *table, const char *key, Rows *rows) {
    const Node *written = node_get(table->node, key);
    bool is_split = rows == &loader->study->split;
    RowSource reader = {loader,
                        table,
                        rows,
                        is_split,
                        .keys.arena = loader->arena,
                        .schema = schema_definition(loader->schema, is_split ? "splitRow" : "row")};
    if (!written)
        return;
    list_row_keys(&reader);
    reader.columns = check_columns(&reader, node_get(table->node, "columns"));
    if (names_a_file(written) && !is_split)
        read_file(&reader, written);
    size_t in_place = 0;
    NODE_EACH_ITEM (item, written)
        in_place += !names_a_file(item);
    if (!count_rows(loader, node_find(table->node, key)->key, in_place))
        return;
    NODE_EACH_ITEM (item, written) {
        if (names_a_file(item) && !is_split)
            read_file(&reader, item);
        else if (item->kind == NODE_LIST)
            read_list_row(&reader, item);
        else if (item->kind == NODE_MAP)
            read_row(&reader, item);
    }
}

void load_rows(Loader *loader) {
    Study *study = loader->study;
    read_rows(loader, &study->speed, "rows", &study->speed.rows);
    read_rows(loader, &study->speed, "split", &study->split);
    read_rows(loader, &study->quality, "rows", &study->quality.rows);
}

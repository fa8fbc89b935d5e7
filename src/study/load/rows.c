/* Rows, whether written as maps, as lists under `columns`, or in a file. */
#include "base/limits.h"
#include "study/figure.h"
#include "study/load/loader.h"

#include <string.h>

static const char *const row_keys[] = {"variant", "hardware", "workload", "job", "build",
                                       "builds",  "note",     "failed",   "part"};

/* Release 1.0 allowed these as ids of metrics, so a metric of that id keeps the key. */
static const char *const yielding_keys[] = {"software", "retired", "paired"};

typedef struct {
    Loader *loader;
    const Table *table;
    Rows *rows;
    bool is_split;
    Words keys; /* that a row may have */
    const Node *columns;
    const Schema *schema; /* of one row */
} RowSource;

bool is_row_key(const Node *key) {
    return node_is_among(key, row_keys, G_N_ELEMENTS(row_keys));
}

static bool is_absent(const Node *node) {
    return !node || node->kind == NODE_NULL ||
           (node->kind == NODE_STRING && !g_ascii_isalnum(*node->text) &&
            figure_is_dash(node->text));
}

NODE_INLINE const Node *given(const Node *row, const char *key) {
    const Node *node = node_get(row, key);
    return is_absent(node) ? NULL : node;
}

static Named *use(Loader *loader, const Names *names, const Node *reference, bool *resolved) {
    Named *named = names_resolve(loader, names, reference);
    if (named)
        named->used = true;
    *resolved &= named || !reference;
    return named;
}

/* NULL for a row key, and for a key that is unknown. */
static Metric *metric_of_key(const RowSource *reader, const Node *key) {
    Loader *loader = reader->loader;
    bool stray_part = !reader->is_split && node_has_text(key, "part", strlen("part"));
    if (is_row_key(key) && !stray_part)
        return NULL;
    Metric *metric = (Metric *)names_find(&loader->metrics, key);
    if (metric && metric->is_speed == (reader->table == &loader->study->speed))
        return metric;
    if (!reader->is_split && node_is_among(key, yielding_keys, G_N_ELEMENTS(yielding_keys)))
        return NULL;
    if (reader->table->metrics.count == 0 ||
        (metric && node_find(node_get(reader->table->node, "metrics"), key->text)))
        return NULL;
    LOADER_ERROR(loader, "unknown-key", key->span, "unknown key \"%s\"",
                 text_excerpt(loader->arena, key->text));
    findings_help(loader->findings, "%s",
                  metric       ? "that metric belongs to the other table"
                  : stray_part ? "rows with a part go under speed.split"
                               : words_suggest(&reader->keys, key->text));
    return NULL;
}

static void read_values(const RowSource *reader, Row *row, const Node *map) {
    Loader *loader = reader->loader;
    row->measurements.items =
        ARENA_NEW(loader->arena, Measurement, MIN(map->count, reader->table->metrics.count));
    NODE_EACH_PAIR (pair, map) {
        Metric *metric = metric_of_key(reader, pair->key);
        Value value;
        if (metric)
            metric->name.used = true;
        if (!metric || is_absent(pair->value) || row->retired)
            continue;
        if (row->failed) {
            LOADER_ERROR(loader, "bad-row", pair->key->span,
                         "a failed row has no values, and this one has \"%s\"", metric->name.id);
            findings_help(loader->findings, "remove the value, or move the remark to \"note\"");
        } else if (load_value(loader, row, metric, pair->value, &value)) {
            row->measurements.items[row->measurements.count++] =
                (Measurement){.metric = metric, .value = value, .node = pair->value};
        }
    }
}

static bool has_error_since(const Findings *findings, size_t first) {
    for (size_t i = first; i < findings->count; i++)
        if (findings->items[i].level == LEVEL_INVALID)
            return true;
    return false;
}

static const char *read_failure(Loader *loader, const Node *node) {
    if (!node ||
        (!word_is_true(node) && !word_is_false(node) && !word_is(node, "0") && !word_is(node, "1")))
        return node_text(node);
    LOADER_ERROR(loader, "bad-row", node->span, "\"failed\" holds the reason, not \"%s\"",
                 node->text);
    findings_help(loader->findings, "say why it failed, or remove the key from a row that ran");
    return NULL;
}

static const Node *given_yielding(const RowSource *reader, const Node *map, const char *key) {
    const Node *node = reader->is_split ? NULL : given(map, key);
    if (!node || node_find(node_get(reader->table->node, "metrics"), key))
        return NULL;
    bool is_flag = word_is_true(node) || word_is_false(node);
    if (node_text(node) && is_flag == (strcmp(key, "paired") == 0))
        return node;
    LOADER_ERROR(reader->loader, "bad-row", node->span, "\"%s\" cannot have this value", key);
    findings_help(reader->loader->findings,
                  "\"paired\" is true or false, \"retired\" holds a reason, "
                  "and \"software\" is text such as TensorRT 11.4");
    return NULL;
}

/* In any order. */
static bool is_same_software(const char *a, const char *b) {
    g_auto(GStrv) own = g_strsplit(a, ", ", -1), other = g_strsplit(b ? b : "", ", ", -1);
    bool same = g_strv_length(own) == g_strv_length(other);
    for (char **part = own; same && *part; part++)
        same = g_strv_contains((const char *const *)other, *part);
    return same;
}

static void check_software(Loader *loader, Row *row, const Node *software) {
    const Hardware *hardware = row->cell.hardware;
    if (!software || !hardware || row->retired || is_same_software(software->text, hardware->stack))
        return;
    row->set_aside = arena_printf(loader->arena, "it was measured with %s, not %s", software->text,
                                  hardware->stack ? hardware->stack : "unstated software");
    if (g_strcmp0(loader->outdated, row->set_aside) == 0)
        return;
    loader->outdated = row->set_aside;
    findings_add(loader->findings, LEVEL_WARNING, "outdated", software->span,
                 "this row and any like it are set aside: %s", row->set_aside);
    findings_help(loader->findings,
                  "run \"studygate measure --replace\" to measure again and retire "
                  "them, or restore the software of \"%s\"",
                  hardware->name.id);
}

/* The one that a key names; or the first of its list, which goes to `pooled`. */
static const Named *use_some(Loader *loader, const Names *names, const Node *reference,
                             Selection *pooled, bool *resolved) {
    if (!node_is(reference, NODE_LIST))
        return use(loader, names, reference, resolved);
    NODE_EACH_ITEM (item, reference)
        use(loader, names, item, resolved);
    Selection all = *resolved ? names_select(loader, names, reference) : (Selection){0};
    *pooled = all.count > 1 ? all : (Selection){0};
    return all.count ? all.items[0] : NULL;
}

static bool count_rows(Loader *loader, const Node *place, size_t count) {
    if (loader->row_count <= LIMIT_ROWS && loader->row_count + count > LIMIT_ROWS) {
        LOADER_ERROR(loader, "limit", place->span,
                     "the record has more than the limit of 100,000 rows");
        findings_help(loader->findings, "put repeated runs in one row as samples: [0.431, 0.433]");
    }
    loader->row_count += count;
    return loader->row_count <= LIMIT_ROWS;
}

/* Adds the row once for each of its cells. */
static void add_row(const RowSource *reader, Row row) {
    Loader *loader = reader->loader;
    size_t hardware = MAX(row.pooled_hardware.count, 1);
    size_t cells = hardware * MAX(row.pooled_workloads.count, 1);
    if (!count_rows(loader, row.node, cells - 1))
        return;
    Rows *rows = row.retired ? &loader->study->retired : reader->rows;
    *LIST_PUSH(loader->arena, *rows) = row;
    for (size_t i = 1; i < cells; i++) {
        if (row.pooled_hardware.count)
            row.cell.hardware = (const Hardware *)row.pooled_hardware.items[i % hardware];
        if (row.pooled_workloads.count)
            row.cell.workload = (const Workload *)row.pooled_workloads.items[i / hardware];
        row.is_repeat = true;
        row.measurements.items = arena_copy(loader->arena, row.measurements.items,
                                            row.measurements.count * sizeof(Measurement));
        *LIST_PUSH(loader->arena, *rows) = row;
    }
}

static void read_row(const RowSource *reader, const Node *map) {
    Loader *loader = reader->loader;
    Study *study = loader->study;
    bool resolved = true;
    double builds = node_number(node_get(map, "builds"));
    const Node *variant = reader->is_split ? given(map, "variant") : node_get(map, "variant");
    Row row = {.variant = (Variant *)use(loader, &loader->variants, variant, &resolved),
               .job = node_text(given(map, "job")),
               .build = node_text(given(map, "build")),
               .note = node_text(given(map, "note")),
               .failed = read_failure(loader, given(map, "failed")),
               .part = reader->is_split ? node_get_text(map, "part") : NULL,
               .builds = builds >= 1 && builds <= INT_MAX ? (int)builds : 0,
               .node = map,
               .span = map->span,
               .is_speed = reader->table == &study->speed,
               .paired = word_is_true(given_yielding(reader, map, "paired")),
               .retired = node_text(given_yielding(reader, map, "retired")),
               .index = reader->rows->count};
    row.cell.hardware = (const Hardware *)use_some(
        loader, &loader->hardware, given(map, "hardware"), &row.pooled_hardware, &resolved);
    row.cell.workload = (const Workload *)use_some(
        loader, &loader->workloads, given(map, "workload"), &row.pooled_workloads, &resolved);
    if (!variant && reader->is_split)
        row.variant = study->baseline;
    if (!row.cell.hardware && study->hardware.count == 1) {
        study->hardware.items->name.used = true;
        row.cell.hardware = study->hardware.items;
    }
    check_software(loader, &row, given_yielding(reader, map, "software"));
    size_t faults = loader->findings->count;
    read_values(reader, &row, map);
    /* The schema keeps quiet if a key looks like a misspelling of this one, but it was a metric. */
    const char *required = reader->is_split ? "part" : "variant";
    if (!(reader->is_split ? row.part != NULL : variant != NULL) &&
        findings_worst(loader->findings) != LEVEL_INVALID) {
        LOADER_ERROR(loader, "missing-key", map->span, "the row lacks the key \"%s\"", required);
        findings_help(loader->findings, "every row says what it is a run of");
    }
    /* A row with a misspelt key could pass for a repeat of its neighbour. */
    if (resolved && row.variant && !has_error_since(loader->findings, faults))
        add_row(reader, row);
}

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
        LOADER_ERROR(loader, "bad-row", list->span, "a row written as a list needs \"columns\"");
        findings_help(loader->findings, "add columns: [variant, ...] beside \"rows\"");
    }
    if (!node_is(reader->columns, NODE_LIST))
        return;
    if (list->count != reader->columns->count) {
        LOADER_ERROR(loader, "bad-row", list->span, "the row has %u values for %u columns",
                     list->count, reader->columns->count);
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

static bool names_a_file(const Node *node) {
    return node_pair_count(node) == 1 && node_find(node, "file");
}

static void read_file(const RowSource *reader, const Node *reference) {
    Loader *loader = reader->loader;
    if (!node_get_text(reference, "file") || reader->table->metrics.count == 0)
        return;
    const Node *rows =
        loader->files->read_rows(loader->files->context, loader->study, reference, &reader->keys);
    if (count_rows(loader, reference, node_item_count(rows)))
        NODE_EACH_ITEM (row, rows)
            read_unchecked_row(reader, row);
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
            LOADER_ERROR(loader, "duplicate-key", column->span, "the column \"%s\" is repeated",
                         text_excerpt(loader->arena, column->text));
            findings_help(loader->findings, "keep one of the two");
        } else if (!g_str_has_prefix(column->text, "x-")) {
            metric_of_key(reader, column);
        }
    }
    return all_text && loader->findings->count == faults ? columns : &broken;
}

/* A CSV header matches in any letter case. */
static bool has_metric_like(const Table *table, const char *key) {
    EACH (metric, table->metrics)
        if (g_ascii_strcasecmp(metric->name.id, key) == 0)
            return true;
    return false;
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
    EACH (metric, table->metrics)
        words_add(&reader.keys, metric->name.id);
    for (size_t i = 0; i < G_N_ELEMENTS(row_keys) - !is_split; i++)
        words_add(&reader.keys, row_keys[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(yielding_keys) && !is_split; i++)
        if (!has_metric_like(table, yielding_keys[i]))
            words_add(&reader.keys, yielding_keys[i]);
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

/* One row: its keys, its cells and its values. */
#include "study/load/loader.h"

#include "base/limits.h"

static const char *const row_keys[] = {"variant", "hardware", "workload", "job", "build",
                                       "builds",  "note",     "failed",   "part"};

/* Release 1.0 allowed these as ids of metrics, so a metric of that id keeps the key. */
static const char *const yielding_keys[] = {"software", "retired", "paired"};

/* A CSV header matches in any letter case. */
static bool has_metric_like(const Table *table, const char *key) {
    EACH (metric, table->metrics)
        if (g_ascii_strcasecmp(metric->name.id, key) == 0)
            return true;
    return false;
}

void list_row_keys(RowSource *reader) {
    const Table *table = reader->table;
    EACH (metric, table->metrics)
        words_add(&reader->keys, metric->name.id);
    for (size_t i = 0; i < G_N_ELEMENTS(row_keys) - !reader->is_split; i++)
        words_add(&reader->keys, row_keys[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(yielding_keys) && !reader->is_split; i++)
        if (!has_metric_like(table, yielding_keys[i]))
            words_add(&reader->keys, yielding_keys[i]);
    const Loader *loader = reader->loader;
    reader->stamp_key = stamp_key(loader->arena, loader->study, "stamp");
    reader->unfinished_key = stamp_key(loader->arena, loader->study, "unfinished");
    if (reader->is_split)
        return;
    words_add(&reader->keys, reader->stamp_key);
    words_add(&reader->keys, reader->unfinished_key);
    reader->steps = measure_steps(loader->arena, loader->study->root);
}

bool is_row_key(const Node *key) {
    return node_is_among(key, row_keys, G_N_ELEMENTS(row_keys));
}

bool is_absent(const Node *node) {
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

Metric *metric_of_key(const RowSource *reader, const Node *key) {
    Loader *loader = reader->loader;
    bool stray_part = !reader->is_split && node_has_text(key, "part", strlen("part"));
    if (is_row_key(key) && !stray_part)
        return NULL;
    Metric *metric = (Metric *)names_find(&loader->metrics, key);
    bool is_own = metric && metric->is_speed == (reader->table == &loader->study->speed);
    if (is_own && strcmp(key->text, metric->name.id) == 0)
        return metric;
    if (!reader->is_split && (node_is_among(key, yielding_keys, G_N_ELEMENTS(yielding_keys)) ||
                              strcmp(key->text, reader->stamp_key) == 0 ||
                              strcmp(key->text, reader->unfinished_key) == 0))
        return NULL;
    if (is_own)
        return metric;
    if (reader->table->metrics.count == 0 ||
        (metric && node_find(node_get(reader->table->node, "metrics"), key->text)))
        return NULL;
    findings_add(loader->findings, CODE_UNKNOWN_KEY, key->span, "unknown key \"%s\"",
                 text_excerpt(loader->arena, key->text));
    findings_help(loader->findings, "%s",
                  metric       ? "that metric belongs to the other table"
                  : stray_part ? "rows with a part go under speed.split"
                               : words_suggest(&reader->keys, key->text));
    return NULL;
}

static bool has_other_spelling(const Node *map, const Node *key) {
    NODE_EACH_PAIR (pair, map)
        if (pair->key != key && word_is(pair->key, key->text))
            return true;
    return false;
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
            findings_add(loader->findings, CODE_BAD_ROW, pair->key->span,
                         "a failed row has no values, and this one has \"%s\"", metric->name.id);
            findings_help(loader->findings, "remove the value, or move the remark to \"note\"");
        } else if (strcmp(pair->key->text, metric->name.id) != 0 &&
                   has_other_spelling(map, pair->key)) {
            findings_add(loader->findings, CODE_DUPLICATE_KEY, pair->key->span,
                         "the row gives \"%s\" twice, in different letter case", metric->name.id);
            findings_help(loader->findings, "keep one of the two");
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
    findings_add(loader->findings, CODE_BAD_ROW, node->span,
                 "\"failed\" holds the reason, not \"%s\"", node->text);
    findings_help(loader->findings, "say why it failed, or remove the key from a row that ran");
    return NULL;
}

static const Node *given_yielding(const RowSource *reader, const Node *map, const char *key) {
    const Node *node = reader->is_split ? NULL : given(map, key);
    if (!node || node_find(node_get(reader->table->node, "metrics"), key) ||
        (strcmp(key, "software") != 0 && node_text(node) && !cell_said(node->text)))
        return NULL;
    bool is_flag = word_is_true(node) || word_is_false(node);
    if (node_text(node) && is_flag == (strcmp(key, "paired") == 0))
        return node;
    findings_add(reader->loader->findings, CODE_BAD_ROW, node->span,
                 "\"%s\" cannot have this value", key);
    findings_help(reader->loader->findings,
                  "\"paired\" is true or false, \"retired\" holds a reason, "
                  "and \"software\" is text such as TensorRT 11.4");
    return NULL;
}

static void check_software(Loader *loader, Row *row, const Node *software) {
    const Hardware *hardware = row->cell.hardware;
    if (row->retired || software_is_current(node_text(software), hardware))
        return;
    row->set_aside = arena_printf(loader->arena, "it was measured with %s, not %s", software->text,
                                  hardware->stack ? hardware->stack : "unstated software");
    if (g_strcmp0(loader->outdated, row->set_aside) == 0)
        return;
    loader->outdated = row->set_aside;
    findings_add(loader->findings, CODE_OUTDATED, software->span,
                 "this row and any like it are set aside: %s", row->set_aside);
    findings_help(loader->findings,
                  "run \"studygate measure --replace\" to measure again and retire "
                  "them, or restore the software of \"%s\"",
                  hardware->name.id);
}

/* A CSV file has only text, and writes a list as "[b200, b300]". */
static const Node *as_list(Arena *arena, const Node *node) {
    if (!node_is(node, NODE_STRING) || *node->text != '[' || !g_str_has_suffix(node->text, "]"))
        return node;
    g_auto(GStrv) ids =
        g_strsplit_set(arena_strndup(arena, node->text + 1, node->count - 2), ",;", -1);
    Node *list = node_new(arena, NODE_LIST);
    for (char **id = ids; *id; id++) {
        Node *item = node_new_text(arena, arena_strdup(arena, g_strstrip(*id)));
        item->span = node->span;
        node_append(arena, list, item);
    }
    return list->count ? list : node;
}

/* The one that a key names; or the first of its list, which goes to `pooled`. */
static const Named *use_some(Loader *loader, const Names *names, const Node *reference,
                             Selection *pooled, bool *resolved) {
    reference = as_list(loader->arena, reference);
    if (!node_is(reference, NODE_LIST))
        return use(loader, names, reference, resolved);
    NODE_EACH_ITEM (item, reference)
        use(loader, names, item, resolved);
    Selection all = *resolved ? names_select(loader, names, reference) : (Selection){0};
    *pooled = all.count > 1 ? all : (Selection){0};
    return all.count ? all.items[0] : NULL;
}

bool count_rows(Loader *loader, const Node *place, size_t count) {
    if (loader->row_count <= LIMIT_ROWS && loader->row_count + count > LIMIT_ROWS) {
        findings_add(loader->findings, CODE_LIMIT, place->span,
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

void read_row(const RowSource *reader, const Node *map) {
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
    const Node *software = given_yielding(reader, map, "software");
    if (row.retired && row_is_comparable(reader, &row, software)) {
        loader->can_revive = true;
        row.retired = loader->revives ? NULL : row.retired;
    }
    loader->has_stamps |= node_get(map, reader->stamp_key) != NULL;
    check_software(loader, &row, software);
    add_row_doubts(reader, &row);
    size_t faults = loader->findings->count;
    read_values(reader, &row, map);
    /* The schema keeps quiet if a key looks like a misspelling of this one, but it was a metric. */
    const char *required = reader->is_split ? "part" : "variant";
    if (!(reader->is_split ? row.part != NULL : variant != NULL) &&
        findings_worst(loader->findings) != LEVEL_INVALID) {
        findings_add(loader->findings, CODE_MISSING_KEY, map->span, "the row lacks the key \"%s\"",
                     required);
        findings_help(loader->findings, "every row says what it is a run of");
    }
    /* A row with a misspelt key could pass for a repeat of its neighbour. */
    if (resolved && row.variant && !has_error_since(loader->findings, faults))
        add_row(reader, row);
}

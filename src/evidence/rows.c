/* The one path of a value, whichever selector has found it: its rows' checks, its unit, its id. */
#include "evidence/reading.h"

static guint64 digest_of_keys(const FileRow *row) {
    guint64 digest = 1 + (row->field ? g_str_hash(row->field) : 0);
    digest = digest * 31 + (row->inner ? g_str_hash(row->inner) : 0);
    NODE_EACH_PAIR (pair, row->entry.node)
        for (uint32_t i = 0; i <= pair->key->count; i++)
            digest = digest * 31 + (unsigned char)pair->key->text[i];
    return digest;
}

/* The key of the tool's figure that the way to the value goes through. */
static const char *figure_key(const FileRow *row) {
    const Tool *tool = row->keys.tool;
    bool is_inside = row->inner && g_strcmp0(row->field, tool->figures_key) == 0;
    return tool_key(tool, is_inside ? row->inner : row->field);
}

static void learn_keys(Reading *reading, FileRow *row, guint64 digest) {
    const Node *node = row->entry.node;
    const Tool *named = reading->selector->tool;
    row->keys = (RowKeys){.digest = digest};
    if (row->field && node->kind == NODE_MAP)
        row->keys.tool = named ? named : tool_of_entry(row->entry);
    if (row->keys.tool && !reading_wants_text(reading))
        row->keys.figure = tool_figure(row->keys.tool, figure_key(row));
    /* Google Benchmark's time_unit is not that of its counters. */
    bool has_unit =
        row->field && (!node_find(node, "real_time") || g_str_has_suffix(row->field, "_time"));
    for (uint32_t i = 0; has_unit && i < node_pair_count(node); i++)
        if (word_is_among(node->pairs[i].key->text, node->pairs[i].key->count,
                          " unit units time_unit timeunit "))
            row->keys.unit_at = i + 1;
    pool_learn_keys(reading, row);
}

static void examine(Reading *reading, FileRow *row) {
    const RowKeys *keys = &row->keys;
    const Node *node = row->entry.node;
    /* The lines of a table all have the keys of its header. */
    guint64 digest = reading->selector->column && row->count ? keys->digest : digest_of_keys(row);
    if (digest != keys->digest || (keys->tool && keys->tool->tables))
        learn_keys(reading, row, digest);
    row->is_examined = true;
    row->unit = NULL;
    if (keys->tool) {
        tool_examine(reading, keys->tool, row->entry, figure_key(row), keys->figure);
        row->unit =
            tool_unit(reading, keys->figure, tool_figures_of(keys->tool, node), figure_key(row));
    }
    if (!row->unit && keys->unit_at)
        row->unit = reading_unit_in_field(reading, node->pairs[keys->unit_at - 1].value);
    row->is_sure_of_unit =
        row->unit && reading->selector->tool && keys->figure && !keys->figure->is_hint;
    pool_add(reading, row);
}

void rows_examine(Reading *reading) {
    for (size_t i = 0; i < reading->row_count; i++)
        if (!reading->rows[i].is_examined)
            examine(reading, &reading->rows[i]);
}

static bool add_id(Reading *reading, const Node *value) {
    const char *key = reading->selector->id;
    const Node *id = rows_field(reading, key);
    const char *text = scalar_text(reading->arena, id);
    if (text)
        return reading_add_id(reading, text, id->span);
    return reading_fail(reading, CODE_NO_VALUE, value->span, "this example has no \"%s\"",
                        text_excerpt(reading->arena, key));
}

bool rows_take(Reading *reading, const Node *value, const char *unit) {
    bool is_sure = false;
    rows_examine(reading);
    for (size_t i = reading->row_count; !unit && i-- > 0;) {
        unit = reading->rows[i].unit;
        is_sure = reading->rows[i].is_sure_of_unit;
    }
    return reading_use_unit(reading, unit ? unit : reading->picked_unit, is_sure, value->span) &&
           reading_add_node(reading, value) && (!reading->selector->id || add_id(reading, value));
}

/* `pointer`: a JSON Pointer (RFC 6901), in which "*" takes every item of a list or a map. */
#include "evidence/reading.h"

/* Step 0 is the text before the first slash. Each step leads to the reading's row of that depth. */
typedef struct {
    Reading *reading;
    char **keys; /* the steps, without their escapes */
    size_t last_star;
    const char *named_unit; /* that the keys state */
    const Node *run;        /* the file's JSON value that is being walked */
    bool has_lines;         /* the root is the list of those */
} PointerWalk;

static bool is_star(const PointerWalk *walk, size_t depth) {
    return walk->keys[depth][0] == '*' && !walk->keys[depth][1];
}

static bool take(PointerWalk *walk, const Node *node, size_t depth) {
    Reading *reading = walk->reading;
    const char *key = is_star(walk, depth) ? reading->rows[depth].entry.key : NULL;
    const char *unit = key && !name_is_statistic(key) ? reading_unit_in_name(reading, key) : NULL;
    return rows_take(reading, node, unit ? unit : walk->named_unit);
}

static bool follow(PointerWalk *walk, const Node *node, size_t depth);

/* Takes one step, by `key` if it is out of a map. */
static bool enter(PointerWalk *walk, const Node *node, const char *key, size_t depth) {
    Reading *reading = walk->reading;
    walk->run = depth == walk->has_lines ? node : walk->run;
    rows_enter(reading, depth, (ToolEntry){node, walk->run, key}, is_star(walk, depth))->field =
        NULL;
    reading->rows[depth].inner = NULL;
    if (depth > 0)
        reading->rows[depth - 1].field = key;
    if (depth > 1)
        reading->rows[depth - 2].inner = key;
    return (is_star(walk, depth) && !where_keeps(reading, depth == walk->last_star)) ||
           follow(walk, node, depth);
}

static bool follow_all(PointerWalk *walk, const Node *node, size_t depth) {
    NODE_EACH_ITEM (item, node)
        if (!enter(walk, item, NULL, depth))
            return false;
    NODE_EACH_PAIR (pair, node)
        if (!enter(walk, pair->value, pair->key->text, depth))
            return false;
    return true;
}

static const Node *find_child(const Node *node, const char *key) {
    const Pair *pair = node_find(node, key);
    guint64 index = 0;
    if (node_item_count(node) > 0 && (*key != '0' || !key[1]) &&
        g_ascii_string_to_unsigned(key, 10, 0, node->count - 1, &index, NULL))
        return node->items[index];
    return pair ? pair->value : NULL;
}

/* `node` is where the steps up to `depth` have led. */
static bool follow(PointerWalk *walk, const Node *node, size_t depth) {
    Reading *reading = walk->reading;
    size_t next = depth + 1;
    if (!walk->keys[next])
        return take(walk, node, depth);
    if (is_star(walk, next) && node->kind >= NODE_LIST)
        return follow_all(walk, node, next);
    const Node *child = find_child(node, walk->keys[next]);
    if (child)
        return enter(walk, child, node->kind == NODE_MAP ? walk->keys[next] : NULL, next);
    /* A run that failed may well lack its figures. */
    reading->rows[depth].field = walk->keys[next];
    rows_examine(reading);
    reading_fail(reading, CODE_NO_VALUE, depth > 0 ? node->span : (Span){0},
                 "%s leads nowhere: there is no \"%s\" here",
                 text_excerpt(reading->arena, reading->selector->pointer),
                 text_excerpt(reading->arena, walk->keys[next]));
    if (node->kind == NODE_LIST)
        findings_help(&reading->faults, "that is in a list of %u: give a number from 0, or *",
                      node->count);
    return reading_suggest_key(reading, node, walk->keys[next]);
}

static bool follow_line(Reading *reading, const Node *line, void *context) {
    size_t before = reading->values->len;
    bool is_read = enter(context, line, NULL, 1);

    if (reading->values->len > before)
        pool_end_batch(reading);
    return is_read;
}

/* JSON Lines with one line look like any other JSON. Only the pointer tells what was expected. */
static bool is_only_line(const PointerWalk *walk, const Node *value) {
    const char *key = walk->keys[2];
    if (value->kind != NODE_MAP || !key)
        return false;
    if (!is_star(walk, 1))
        return g_str_equal(walk->keys[1], "0") && !node_find(value, "0");
    NODE_EACH_PAIR (pair, node_find(value, key) ? value : NULL)
        if (!find_child(pair->value, key))
            return true;
    return false;
}

static char **split_steps(const char *pointer) {
    char **keys = g_strsplit(pointer, "/", -1);
    for (char **key = keys; *key; key++) {
        char *to = *key;
        for (const char *from = *key; *from; from++, to++)
            if ((*to = *from) == '~' && *++from == '1')
                *to = '/';
        *to = '\0';
    }
    return keys;
}

/* In /latency_ms/p50 the unit is one key further out. */
static void read_steps(PointerWalk *walk) {
    bool is_named = false;
    for (size_t i = g_strv_length(walk->keys); --i > 0;) {
        const char *key = walk->keys[i];
        if (is_star(walk, i)) {
            walk->last_star = MAX(walk->last_star, i);
        } else if (!is_named && key[strspn(key, "0123456789")]) {
            walk->named_unit = reading_unit_in_name(walk->reading, key);
            is_named = !name_is_statistic(key);
        }
    }
}

/* Long lists that the pointer does not lead to are never built. */
static const Node *parse_what_is_read(const PointerWalk *walk) {
    const Node *values = reading_json(walk->reading, PARSE_WITHOUT_BULK);
    if (values && (json_leads_to_bulk(values, walk->keys + 1) ||
                   json_leads_to_bulk(values->items[0], walk->keys + 1)))
        return reading_json(walk->reading, PARSE_WHOLE);
    return values;
}

static bool follow_file(PointerWalk *walk) {
    static const Node lines = {.kind = NODE_LIST};
    Reading *reading = walk->reading;
    const Node *values = reading->evidence->source->text ? parse_what_is_read(walk) : NULL;
    if (reading->faults.count > 0)
        return false;
    walk->has_lines = !values || values->count > 1 || is_only_line(walk, values->items[0]);
    reading->file.is_single = !walk->last_star;
    if (values && !(walk->has_lines && is_star(walk, 1)))
        return enter(walk, walk->has_lines ? values : values->items[0], NULL, 0);
    rows_enter(reading, 0, (ToolEntry){&lines, NULL, NULL}, false);
    return reading_each_json(reading, walk->keys[2] ? walk->keys[2] : "*", NULL, follow_line, walk);
}

bool pointer_read(Reading *reading) {
    g_auto(GStrv) keys = split_steps(reading->selector->pointer);
    PointerWalk walk = {.reading = reading, .keys = keys};
    const Source *source = reading->evidence->source;
    read_steps(&walk);
    /* MLPerf's detailed log has its verdict in a line of its own. */
    if (source->text && g_str_has_prefix(source->text, ":::MLLOG"))
        tool_check_text(reading, (Span){0}, (Span){0});
    if (!follow_file(&walk))
        return false;
    if (reading->selector->where && reading->values->len == reading->file.first + 1)
        reading->file.is_single = true;
    return true;
}

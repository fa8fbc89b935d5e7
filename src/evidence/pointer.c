/* `pointer`: a JSON Pointer (RFC 6901), in which "*" takes every item of a list or a map. */
#include "base/limits.h"
#include "evidence/reading.h"

#include <string.h>

/* The root may be the list of a file's lines, and step 0 is the text before the first slash. */
enum { MOST_LEVELS = LIMIT_NESTING + 3 };

/* A node on the way to a value. */
typedef struct {
    const Node *node;
    const char *key;  /* that a * took it by from a map, else NULL */
    size_t index;     /* that a * took it by */
    Pool *pool;       /* for a level that a * takes */
    bool is_examined; /* it is, once a value inside it has been kept */
    const char *unit; /* that it states for the value */
} PathLevel;

typedef struct {
    Reading *reading;
    char **steps; /* as written */
    char **keys;  /* the same without their escapes */
    PathLevel levels[MOST_LEVELS];
    const Node *rows[MOST_LEVELS]; /* the nodes that each * has taken */
    size_t row_count, last_star;
    const char *field;      /* the last key */
    const char *named_unit; /* that the keys state */
    const Node *run;        /* the file's JSON value that is being walked */
    bool has_lines;         /* the root is the list of those */
    size_t line_count;
} Walk;

static bool is_star(const Walk *walk, size_t depth) {
    return g_str_equal(walk->steps[depth], "*");
}

/* The caller frees it. */
static char *path_to(const Walk *walk, size_t depth) {
    Arena *arena = walk->reading->arena;
    GString *path = g_string_new(NULL);
    for (size_t i = 1; i <= depth; i++) {
        const PathLevel *level = &walk->levels[i];
        if (level->key || !is_star(walk, i))
            g_string_append_printf(path, "/%s",
                                   text_excerpt(arena, level->key ? level->key : walk->steps[i]));
        else
            g_string_append_printf(path, "/%zu", level->index);
    }
    return g_string_free(path, FALSE);
}

static const char *key_of(const Walk *walk, size_t depth) {
    return walk->levels[depth].key ? walk->levels[depth].key : walk->keys[depth];
}

static void examine(Walk *walk, size_t depth, size_t leaf) {
    Reading *reading = walk->reading;
    PathLevel *level = &walk->levels[depth];
    level->is_examined = true;
    if (depth > 0 && is_star(walk, depth)) {
        level->pool = level->pool ? level->pool : pool_new(reading, walk->field);
        pool_add(level->pool, level->node, level->key);
    }
    level->unit = NULL;
    if (depth == leaf || !node_is(level->node, NODE_MAP))
        return;
    level->unit =
        tool_recognise(reading, (Entry){level->node, walk->run, key_of(walk, depth)},
                       key_of(walk, depth + 1), depth + 1 < leaf ? key_of(walk, depth + 2) : NULL);
    if (!level->unit)
        level->unit = unit_in_row(reading, level->node, walk->field);
}

static bool add_id(Walk *walk, const Node *leaf) {
    Reading *reading = walk->reading;
    const Node *id = NULL;
    for (size_t i = walk->row_count; !id && i-- > 0;)
        id = row_field(walk->rows[i], reading->selector->id);
    const char *text = scalar_text(reading->arena, id);
    if (id && text)
        return reading_add_id(reading, text, id->span);
    g_autofree char *path = path_to(walk, walk->last_star);
    return reading_fail_at(reading, CODE_NO_VALUE, leaf->span, "the example at %s has no \"%s\"",
                           path, text_excerpt(reading->arena, reading->selector->id));
}

static bool take(Walk *walk, const Node *node, size_t depth) {
    Reading *reading = walk->reading;
    for (size_t i = depth; i-- > 0 && reading->values->len == reading->file.first;)
        pool_add_for_pattern(reading, walk->levels[i].node, walk->field);
    const char *unit = NULL;
    for (size_t i = 0; i <= depth; i++) {
        if (!walk->levels[i].is_examined)
            examine(walk, i, depth);
        unit = walk->levels[i].unit ? walk->levels[i].unit : unit;
    }
    const char *key = walk->levels[depth].key;
    const char *named = key && !name_is_statistic(key) ? unit_in_name(key) : NULL;
    named = named ? named : walk->named_unit;
    reading_see_unit(reading, named ? named : unit, node->span);
    /* The path takes longer to write than a plain number to read, and only a fault needs it. */
    bool is_plain = node->kind == NODE_NUMBER ||
                    (node->kind == NODE_BOOLEAN && reading->selector->as == AS_EXAMPLES);
    g_autofree char *path = is_plain ? NULL : path_to(walk, depth);
    if (!reading_add_node(reading, node, false, path))
        return false;
    return !reading->selector->id || add_id(walk, node);
}

static bool follow(Walk *walk, const Node *node, size_t depth);

static bool follow_item(Walk *walk, const Node *item, const char *key, size_t index, size_t depth) {
    walk->levels[depth].key = key;
    walk->levels[depth].index = index;
    walk->rows[walk->row_count++] = item;
    bool is_read =
        !where_keeps(walk->reading, walk->rows, walk->row_count, depth == walk->last_star) ||
        follow(walk, item, depth);
    walk->row_count--;
    return is_read;
}

static bool follow_all(Walk *walk, const Node *node, size_t depth) {
    walk->reading->file.is_single = false;
    for (size_t i = 0; i < node->count; i++) {
        const Pair *pair = node->kind == NODE_MAP ? &node->pairs[i] : NULL;
        if (!follow_item(walk, pair ? pair->value : node->items[i], pair ? pair->key->text : NULL,
                         i, depth))
            return false;
    }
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
static bool follow(Walk *walk, const Node *node, size_t depth) {
    Reading *reading = walk->reading;
    walk->levels[depth].node = node;
    walk->levels[depth].is_examined = false;
    if (depth == walk->has_lines)
        walk->run = node;
    size_t next = depth + 1;
    if (!walk->steps[next])
        return take(walk, node, depth);
    if (is_star(walk, next) && (node_is(node, NODE_LIST) || node_is(node, NODE_MAP)))
        return follow_all(walk, node, next);
    const Node *child = find_child(node, walk->keys[next]);
    if (child)
        return follow(walk, child, next);
    g_autofree char *path = path_to(walk, depth);
    reading_fail_at(reading, CODE_NO_VALUE, depth > 0 ? node->span : (Span){0},
                    "there is nothing at %s/%s", path,
                    text_excerpt(reading->arena, walk->steps[next]));
    if (node->kind == NODE_LIST)
        findings_help(&reading->faults, "that is in a list of %u: give a number from 0, or *",
                      node->count);
    reading_suggest_key(reading, node, walk->keys[next]);
    return false;
}

static bool follow_line(Reading *reading, const Node *line, void *context) {
    Walk *walk = context;
    size_t before = reading->values->len;
    bool is_read = follow_item(walk, line, NULL, walk->line_count++, 1);
    if (reading->values->len > before)
        reading_end_batch(reading);
    return is_read;
}

/* JSON Lines with one line look like any other JSON. Only the pointer tells what was expected. */
static bool is_only_line(const Walk *walk, const Node *value) {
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

static char **unescape(char **steps) {
    char **keys = g_strdupv(steps);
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
static void read_steps(Walk *walk) {
    bool is_named = false;
    walk->field = "";
    for (size_t i = g_strv_length(walk->steps); --i > 0;) {
        const char *key = walk->keys[i];
        if (is_star(walk, i)) {
            walk->last_star = MAX(walk->last_star, i);
        } else if (!is_named && key[strspn(key, "0123456789")]) {
            walk->field = *walk->field ? walk->field : key;
            walk->named_unit = unit_in_name(key);
            is_named = !name_is_statistic(key);
        }
    }
}

static bool follow_file(Walk *walk) {
    Reading *reading = walk->reading;
    const Node *values = reading->evidence->next_part ? NULL : reading_json(reading, false);
    if (reading->faults.count > 0)
        return false;
    walk->has_lines = !values || values->count > 1 || is_only_line(walk, values->items[0]);
    reading->file.is_single = !walk->last_star;
    if (walk->has_lines && is_star(walk, 1))
        return reading_each_json(reading, walk->keys[2] ? walk->keys[2] : "*", NULL, follow_line,
                                 walk);
    return values && follow(walk, walk->has_lines ? values : values->items[0], 0);
}

bool pointer_read(Reading *reading) {
    g_auto(GStrv) steps = g_strsplit(reading->selector->pointer, "/", -1);
    g_auto(GStrv) keys = unescape(steps);
    Walk walk = {.reading = reading, .steps = steps, .keys = keys};
    read_steps(&walk);
    if (!follow_file(&walk))
        return false;
    const Source *source = reading->evidence->source;
    if (source->text && g_str_has_prefix(source->text, ":::MLLOG"))
        tool_recognise_failed_log(reading, source);
    for (size_t i = 0; i < MOST_LEVELS; i++)
        if (walk.levels[i].pool)
            pool_finish(walk.levels[i].pool);
    if (reading->selector->where && reading->values->len == reading->file.first + 1)
        reading->file.is_single = true;
    return true;
}

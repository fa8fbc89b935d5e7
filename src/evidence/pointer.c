/* `pointer`: a JSON Pointer (RFC 6901), in which "*" takes every item of a list or a map. */
#include "base/text.h"
#include "evidence/reading.h"

#include <string.h>

typedef struct {
    Reading *reading;
    char **steps;  /* as written */
    char **keys;   /* the same without their escapes */
    GString *path; /* the way that was taken, for messages */
} Walk;

static bool follow(Walk *walk, const Node *node, size_t depth);

static bool follow_child(Walk *walk, const Node *child, const char *name, size_t depth) {
    size_t length = walk->path->len;
    g_string_append(g_string_append_c(walk->path, '/'), text_excerpt(walk->reading->arena, name));
    bool found = follow(walk, child, depth + 1);
    g_string_truncate(walk->path, length);
    return found;
}

static bool follow_all(Walk *walk, const Node *node, size_t depth) {
    walk->reading->is_single = false;
    for (size_t i = 0; i < node->count; i++) {
        char index[24];
        g_snprintf(index, sizeof index, "%zu", i);
        const Pair *pair = node->kind == NODE_MAP ? &node->pairs[i] : NULL;
        if (!follow_child(walk, pair ? pair->value : node->items[i], pair ? pair->key->text : index,
                          depth))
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

static bool follow(Walk *walk, const Node *node, size_t depth) {
    Reading *reading = walk->reading;
    const char *step = walk->steps[depth];
    if (!step)
        return reading_add_node(reading, node, false, walk->path->str);
    if (strcmp(step, "*") == 0 && (node->kind == NODE_LIST || node->kind == NODE_MAP))
        return follow_all(walk, node, depth);
    const Node *child = find_child(node, walk->keys[depth]);
    if (child)
        return follow_child(walk, child, step, depth);
    reading_fail(reading, "no-value", "there is nothing at %s/%s", walk->path->str,
                 text_excerpt(reading->arena, step));
    if (node->kind == NODE_LIST)
        findings_help(&reading->faults, "that is in a list of %u: give a number from 0, or *",
                      node->count);
    reading_suggest_key(reading, node, walk->keys[depth]);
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

bool pointer_read(Reading *reading) {
    const Node *values = reading_json(reading, false);
    if (!values)
        return false;
    g_auto(GStrv) steps = g_strsplit(reading->selector->pointer, "/", -1);
    g_auto(GStrv) keys = unescape(steps);
    g_autoptr(GString) path = g_string_new(NULL);
    reading->is_single = true;
    /* Step 0 is the empty text before the first slash. */
    return follow(&(Walk){reading, steps, keys, path},
                  values->count == 1 ? values->items[0] : values, 1);
}

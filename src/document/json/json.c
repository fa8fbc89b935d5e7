#include "document/json/json.h"

#include "base/text.h"
#include "document/json/text.h"

#include <cJSON.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

/* Benchmark files repeat a few keys many thousand times, so all maps share one node for each. */
typedef struct {
    const Node *node;
    const Node *last_map; /* that has this key, */
    Pair *last_pair;      /* and where */
} Key;

typedef struct {
    const Source *source;
    unsigned options;
    Findings *findings;
    GHashTable *keys;
} JsonParse;

static const Node *convert(const JsonParse *reader, const cJSON *json);

static Key *find_key(const JsonParse *reader, const char *text) {
    Arena *arena = reader->findings->arena;
    Key *key = g_hash_table_lookup(reader->keys, text);
    if (key)
        return key;
    char *copy = arena_strdup(arena, text);
    Node *node = node_new_text(arena, copy);
    node->span.source = reader->source;
    key = ARENA_NEW(arena, Key, 1);
    key->node = node;
    g_hash_table_insert(reader->keys, copy, key);
    return key;
}

/* Notes in `values` which member gives each pair its value. */
static bool place_keys(const JsonParse *reader, const cJSON *json, Node *map,
                       const cJSON **values) {
    Arena *arena = reader->findings->arena;
    for (const cJSON *member = json->child; member; member = member->next) {
        if (strcmp(member->string, JSON_NAN_BYTE) == 0) {
            findings_add(reader->findings, LEVEL_INVALID, "syntax", map->span,
                         "the key NaN has no quotes");
            return false;
        }
        Key *key = find_key(reader, member->string);
        if (key->last_map != map) {
            *key = (Key){key->node, map, &map->pairs[map->count++]};
            key->last_pair->key = key->node;
        } else if (!(reader->options & JSON_LAST_KEY_WINS)) {
            findings_add(reader->findings, LEVEL_INVALID, "duplicate-key", map->span,
                         "the key \"%s\" is repeated", text_excerpt(arena, member->string));
            return false;
        }
        values[key->last_pair - map->pairs] = member;
    }
    return true;
}

/* All the keys come first, since a map inside this one would take their `last_map`. */
static bool convert_members(const JsonParse *reader, const cJSON *json, Node *map) {
    size_t count = (size_t)cJSON_GetArraySize(json);
    const cJSON **values = g_new0(const cJSON *, count + 1);
    map->pairs = ARENA_NEW(reader->findings->arena, Pair, count);
    bool converted = place_keys(reader, json, map, values);
    for (size_t i = 0; converted && values[i]; i++)
        converted = (map->pairs[i].value = convert(reader, values[i])) != NULL;
    g_free(values);
    return converted;
}

static Node *convert_scalar(Arena *arena, const cJSON *json) {
    if (cJSON_IsNumber(json))
        return node_new_number(arena, json->valuedouble);
    if (cJSON_IsBool(json))
        return node_new_boolean(arena, cJSON_IsTrue(json));
    if (!cJSON_IsString(json))
        return node_new_text(arena, NULL);
    if (strcmp(json->valuestring, JSON_NAN_BYTE) == 0)
        return node_new_number(arena, NAN);
    return node_new_text(arena, arena_strdup(arena, json->valuestring));
}

static const Node *convert(const JsonParse *reader, const cJSON *json) {
    Arena *arena = reader->findings->arena;
    Node *node = cJSON_IsObject(json)  ? node_new(arena, NODE_MAP)
                 : cJSON_IsArray(json) ? node_new(arena, NODE_LIST)
                                       : convert_scalar(arena, json);
    node->span.source = reader->source;
    if (node->kind == NODE_MAP)
        return convert_members(reader, json, node) ? node : NULL;
    if (node->kind == NODE_LIST) {
        node->items = ARENA_NEW(arena, const Node *, (size_t)cJSON_GetArraySize(json));
        for (const cJSON *item = json->child; item; item = item->next)
            if (!(node->items[node->count++] = convert(reader, item)))
                return NULL;
    }
    return node;
}

/* cJSON stops at the bracket after a needless comma, or just past it. */
static const char *syntax_fault(const char *text, const char *stop) {
    const char *at = stop > text && !strchr("]}", *stop ? *stop : ' ') ? stop - 1 : stop;
    bool closes = *at == ']' || *at == '}';
    while (at > text && g_ascii_isspace(at[-1]))
        at--;
    if (closes && at > text && at[-1] == ',')
        return "JSON allows no comma before a closing bracket";
    return *stop ? "this is not valid JSON" : "the JSON ends too early";
}

static cJSON *parse(const JsonParse *reader, size_t start, size_t end) {
    /* cJSON keeps its last error in a global. */
    static pthread_mutex_t parsing = PTHREAD_MUTEX_INITIALIZER;
    g_autofree char *text = json_text_prepare(reader->source, start, end,
                                              reader->options & JSON_PYTHON, reader->findings);
    if (!text)
        return NULL;
    const char *stop = text;
    pthread_mutex_lock(&parsing);
    cJSON *json = cJSON_ParseWithLengthOpts(text, end - start + 1, &stop, true);
    pthread_mutex_unlock(&parsing);
    if (!json)
        findings_add(reader->findings, LEVEL_INVALID, "syntax",
                     source_span_at(reader->source, start + (size_t)(stop - text)), "%s",
                     syntax_fault(text, stop));
    return json;
}

static const Node *read_between(const JsonParse *reader, size_t start, size_t end) {
    cJSON *json = parse(reader, start, end);
    const Node *root = json ? convert(reader, json) : NULL;
    cJSON_Delete(json);
    return root;
}

const Node *json_read(const Source *source, unsigned options, Findings *findings) {
    size_t offset = 0, items = 0;
    if (!findings_require_utf8(findings, source) ||
        !json_text_skip_value(source, &offset, &items, findings))
        return NULL;
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    return read_between(&(JsonParse){source, options, findings, keys}, 0, source->length);
}

/* Adds each value to `values`; with NULL for that, it only holds the text to the limits. */
static bool visit_values(const JsonParse *reader, Node *values) {
    const Source *source = reader->source;
    size_t at = source_bom_length(source), items = 0;
    for (at += strspn(source->text + at, " \t\r\n"); at < source->length;
         at = source_next_line(source, at)) {
        if (!json_text_opens_value(source->text + at))
            continue;
        size_t start = at;
        items += source->text[at] == '{' && start > 0;
        if (!json_text_skip_value(source, &at, &items, reader->findings))
            return false;
        if (!values)
            continue;
        const Node *value = read_between(reader, start, source_line_end(source, at));
        if (!value)
            return false;
        node_append(reader->findings->arena, values, value);
    }
    return true;
}

const Node *json_read_all(const Source *source, unsigned options, Findings *findings) {
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    JsonParse reader = {source, options, findings, keys};
    Node *values = node_new(findings->arena, NODE_LIST);
    if (!findings_require_utf8(findings, source) || !visit_values(&reader, NULL) ||
        !visit_values(&reader, values))
        return NULL;
    if (values->count > 0)
        return values;
    const Node *scalar = json_read(source, options, findings);
    if (!scalar)
        return NULL;
    node_append(findings->arena, values, scalar);
    return values;
}

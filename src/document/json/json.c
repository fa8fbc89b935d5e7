/* Finds the values in a text, and turns what cJSON makes of them into nodes. */
#include "document/json/json.h"

#include "base/text.h"
#include "document/json/private.h"

#include <cJSON.h>
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

/* Benchmark files repeat a few keys many thousand times, so all maps share one node for each. */
typedef struct {
    Node node;
    const Node *last_map; /* that has this key, */
    Pair *last_pair;      /* and where */
} SharedKey;

typedef struct {
    const Source *source;
    unsigned options;
    Findings *findings;
    GHashTable *keys;
    const JsonPlace *place; /* of the next key or value; NULL if nodes get none */
} JsonParse;

static SharedKey *find_key(const JsonParse *reader, const char *text) {
    Arena *arena = reader->findings->arena;
    SharedKey *key = g_hash_table_lookup(reader->keys, text);
    if (key)
        return key;
    char *copy = arena_strdup(arena, text);
    key = ARENA_NEW(arena, SharedKey, 1);
    key->node = *node_new_text(arena, copy);
    key->node.span.source = reader->source;
    g_hash_table_insert(reader->keys, copy, key);
    return key;
}

static Span next_span(JsonParse *reader) {
    const JsonPlace *place = reader->place;
    if (!place)
        return (Span){.source = reader->source};
    reader->place++;
    return (Span){reader->source, place->line, place->column, 1};
}

static bool is_stand_in(const char *text) {
    return (unsigned char)*text >= (unsigned char)*JSON_BULK;
}

/* Finds repeated keys. It comes last, since a map inside this one takes the `last_map` of the keys
 * that they share. A key's node is the first member of its Key. */
static bool settle_keys(const JsonParse *reader, Node *map) {
    Findings *findings = reader->findings;
    size_t count = map->count;
    map->count = 0;
    for (size_t i = 0; i < count; i++) {
        SharedKey *key = (SharedKey *)map->pairs[i].key;
        const Node *value = map->pairs[i].value;
        if (is_stand_in(key->node.text)) {
            findings_add(findings, CODE_SYNTAX, map->span, "a key has no quotes");
            return false;
        }
        if (key->last_map != map) {
            key->last_map = map;
            key->last_pair = &map->pairs[map->count++];
        } else if (!(reader->options & JSON_LAST_KEY_WINS)) {
            findings_add(findings, CODE_DUPLICATE_KEY, value->span, "the key \"%s\" is repeated",
                         text_excerpt(findings->arena, key->node.text));
            return false;
        }
        *key->last_pair = (Pair){&key->node, value};
    }
    return true;
}

static Node *convert_scalar(Arena *arena, const cJSON *json) {
    if (cJSON_IsNumber(json))
        return node_new_number(arena, json->valuedouble);
    if (cJSON_IsBool(json))
        return node_new_boolean(arena, cJSON_IsTrue(json));
    if (!cJSON_IsString(json))
        return node_new_text(arena, NULL);
    const char *text = json->valuestring;
    if (!is_stand_in(text))
        return node_new_text(arena, arena_strdup(arena, text));
    if (*text == *JSON_BULK)
        return node_new_faulty(arena, (Span){0});
    return node_new_number(arena, *text == *JSON_NAN        ? NAN
                                  : *text == *JSON_INFINITY ? INFINITY
                                                            : -INFINITY);
}

/* Frees each child once it is converted, so that the two trees never both take their full size. */
static const Node *convert(JsonParse *reader, cJSON *json) {
    Arena *arena = reader->findings->arena;
    bool is_map = cJSON_IsObject(json), is_list = cJSON_IsArray(json);
    Node *node = is_map || is_list ? node_new(arena, is_map ? NODE_MAP : NODE_LIST)
                                   : convert_scalar(arena, json);
    node->span = next_span(reader);
    if (is_map)
        node->pairs = ARENA_NEW(arena, Pair, (size_t)cJSON_GetArraySize(json));
    else if (is_list)
        node->items = ARENA_NEW(arena, const Node *, (size_t)cJSON_GetArraySize(json));
    while (json->child) {
        if (is_map)
            next_span(reader);
        const Node *child = convert(reader, json->child);
        if (!child)
            return NULL;
        if (is_map)
            node->pairs[node->count++] =
                (Pair){&find_key(reader, json->child->string)->node, child};
        else
            node->items[node->count++] = child;
        cJSON_Delete(cJSON_DetachItemViaPointer(json, json->child));
    }
    return !is_map || settle_keys(reader, node) ? node : NULL;
}

/* cJSON stops at the bracket after a needless comma or just past it, and at the start of a string
 * that is never closed. */
static const char *syntax_fault(const char *text, const char *stop) {
    const char *at = stop > text && !strchr("]}", *stop ? *stop : ' ') ? stop - 1 : stop;
    bool closes = *at == ']' || *at == '}';
    while (at > text && g_ascii_isspace(at[-1]))
        at--;
    if (closes && at > text && at[-1] == ',')
        return "JSON allows no comma before a closing bracket";
    bool is_cut = strchr("[{", *text) && stop > text && !strpbrk(stop - 1, "]}");
    return *stop && !is_cut ? "this is not valid JSON" : "the JSON ends too early";
}

typedef struct {
    size_t start, end;
} JsonRange;

static const Node *read_range(JsonParse *reader, char *copy, JsonRange range) {
    /* cJSON keeps its last error in a global. */
    static pthread_mutex_t parsing = PTHREAD_MUTEX_INITIALIZER;
    const char *text = copy + range.start, *stop = text;
    copy[range.end] = '\0';
    pthread_mutex_lock(&parsing);
    errno = 0;
    cJSON *json = cJSON_ParseWithLengthOpts(text, range.end - range.start + 1, &stop, true);
    bool lacks_memory = errno == ENOMEM;
    pthread_mutex_unlock(&parsing);
    if (!json)
        findings_add(reader->findings, lacks_memory ? CODE_LIMIT : CODE_SYNTAX,
                     source_span_at(reader->source, (size_t)(stop - copy)), "%s",
                     lacks_memory ? "memory ran out while this was read"
                                  : syntax_fault(text, stop));
    const Node *root = json ? convert(reader, json) : NULL;
    cJSON_Delete(json);
    return root;
}

const Node *json_read(const Source *source, unsigned options, Findings *findings) {
    if (!findings_require_utf8(findings, source))
        return NULL;
    g_autofree char *copy = g_strndup(source->text, source->length);
    JsonText text = {.source = source, .copy = copy, .is_python = options & JSON_PYTHON};
    if (!json_text_prepare_value(&text, findings))
        return NULL;
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    return read_range(&(JsonParse){source, options, findings, keys, NULL}, copy,
                      (JsonRange){0, source->length});
}

/* Moves to the first map of the line, as in `:::MLLOG {"key": 1}`. */
static bool skip_prefix(JsonText *text) {
    const char *at = text->copy + text->at;
    while (*(at += strcspn(at, "{\r\n")) == '{' && !json_text_opens_value(at))
        at++;
    text->at = (size_t)(at - text->copy);
    return *at == '{';
}

typedef enum { AT_LINE_START, AFTER_PREFIX, WHOLE_TEXT } JsonLayout;

static void note_passed_over(const JsonText *text, JsonLog *log, Arena *arena) {
    const char *line = text->source->text + text->line_start;
    size_t length = source_line_end(text->source, text->at) - text->line_start;
    if (!memmem(line, length, "\":", 2))
        return;
    Node *node = node_new_text(arena, arena_strndup(arena, line, length));
    node->span = (Span){text->source, text->line, 1, 1};
    *LIST_PUSH(arena, log->passed_over) = node;
}

/* Prepares every value before any is parsed, so that a limit is met at once. */
static bool find_values(JsonText *text, JsonLayout layout, GArray *ranges, JsonLog *log,
                        Findings *findings) {
    const Source *source = text->source;
    text->at = text->line_start = source_bom_length(source);
    text->line = 1;
    log->passed_over.count = 0;
    if (layout == WHOLE_TEXT) {
        g_array_append_vals(ranges, &(JsonRange){0, source->length}, 1);
        return json_text_prepare_value(text, findings);
    }
    for (bool is_first = true; text->at < source->length; json_text_next_line(text)) {
        if (is_first)
            text->at += strspn(text->copy + text->at, " \t");
        is_first = is_first && strchr("\r\n", text->copy[text->at]);
        if (layout == AFTER_PREFIX ? !skip_prefix(text)
                                   : !json_text_opens_value(text->copy + text->at)) {
            note_passed_over(text, log, findings->arena);
            continue;
        }
        JsonRange range = {text->at, 0};
        if (!json_text_prepare_value(text, findings))
            return false;
        range.end = layout == AFTER_PREFIX ? text->at : source_line_end(source, text->at);
        g_array_append_val(ranges, range);
    }
    return true;
}

/* Such as [true, {"a": 1}], whose start could be a log's prefix. */
static bool is_one_list(const Source *source) {
    const char *start = source->text + source_bom_length(source);
    const char *end = source->text + source->length;
    while (end > start && g_ascii_isspace(end[-1]))
        end--;
    return start[strspn(start, " \t\r\n")] == '[' && end[-1] == ']';
}

const Node *json_read_all(const Source *source, unsigned options, JsonLog *log,
                          Findings *findings) {
    if (!findings_require_utf8(findings, source))
        return NULL;
    g_autofree char *copy = g_strndup(source->text, source->length);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(JsonPlace));
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(JsonRange));
    JsonText text = {.source = source,
                     .copy = copy,
                     .is_python = options & JSON_PYTHON,
                     .places = places,
                     .log = log};
    JsonLayout last = log->is_part ? AT_LINE_START : WHOLE_TEXT;
    for (JsonLayout layout = AT_LINE_START; ranges->len == 0 && layout <= last; layout++)
        if (!(layout == AFTER_PREFIX && is_one_list(source)) &&
            !find_values(&text, layout, ranges, log, findings))
            return NULL;
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    JsonParse reader = {source, options, findings, keys, (const JsonPlace *)places->data};
    Node *values = node_new(findings->arena, NODE_LIST);
    for (guint i = 0; i < ranges->len; i++) {
        const Node *value = read_range(&reader, copy, g_array_index(ranges, JsonRange, i));
        if (!value)
            return NULL;
        node_append(findings->arena, values, value);
    }
    return values;
}

bool json_leads_to_bulk(const Node *node, char *const *keys) {
    if (node->faulty)
        return true;
    /* Past the last key, all that is inside the value may be read. */
    bool takes_any = !*keys || g_str_equal(*keys, "*");
    char *const *rest = keys + (*keys != NULL);
    NODE_EACH_PAIR (pair, node)
        if ((takes_any || g_str_equal(pair->key->text, *keys)) &&
            json_leads_to_bulk(pair->value, rest))
            return true;
    NODE_EACH_ITEM (item, takes_any || g_ascii_isdigit(**keys) ? node : NULL)
        if (json_leads_to_bulk(item, rest))
            return true;
    return false;
}

#include "document/json.h"

#include "base/limits.h"
#include "base/text.h"

#include <cJSON.h>
#include <math.h>
#include <string.h>

/* Stands for NaN while cJSON reads: as long as the word, and impossible in valid UTF-8. */
#define NAN_BYTE "\xFF"

typedef struct {
    const Source *source;
    unsigned options;
    Findings *findings;
} Reader;

static bool refuse(const Reader *reader, const char *code, size_t offset, const char *message) {
    findings_add(reader->findings, LEVEL_INVALID, code, source_span_at(reader->source, offset),
                 "%s", message);
    return false;
}

/* The code unit of a \uXXXX escape, or -1. */
static long escaped_unit(const char *at) {
    long unit = 0;
    if (at[0] != '\\' || at[1] != 'u')
        return -1;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value(at[i]);
    }
    return unit;
}

static void overwrite(char *at, const char *replacement) {
    while (*replacement)
        *at++ = *replacement++;
}

/* Moves `*offset` to the closing quote. cJSON would cut the string short at a bad escape. */
static bool prepare_string(const Reader *reader, char *text, size_t *offset) {
    size_t at = *offset + 1;
    while (text[at += strcspn(text + at, "\"\\")] == '\\' && text[at + 1]) {
        if (text[at + 1] != 'u') {
            at += 2;
            continue;
        }
        long unit = escaped_unit(text + at);
        if (unit < 0)
            return refuse(reader, "syntax", at, "\\u needs four hexadecimal digits");
        if ((unit & 0xFC00) == 0xD800 && (escaped_unit(text + at + 6) & 0xFC00) == 0xDC00) {
            at += 6;
        } else if (unit == 0 || (unit & 0xF800) == 0xD800) {
            if (!(reader->options & JSON_PYTHON))
                return refuse(reader, "syntax", at, "this escape is not a character of text");
            overwrite(text + at, "\\ufffd");
        }
        at += 6;
    }
    *offset = text[at] ? at : at - 1;
    return true;
}

/* Checks what cJSON does not, and rewrites in place so that offsets stay true. */
static bool prepare(const Reader *reader, char *text) {
    int depth = 0;
    bool python = reader->options & JSON_PYTHON;
    for (size_t at = 0; text[at += strcspn(text + at, "\"[]{}NI")]; at++) {
        if (text[at] == '"' && !prepare_string(reader, text, &at))
            return false;
        depth += (text[at] == '[' || text[at] == '{') - (text[at] == ']' || text[at] == '}');
        if (depth > LIMIT_NESTING)
            return refuse(reader, "limit", at, "nesting is deeper than the limit of 64");
        if (python && strncmp(text + at, "NaN", 3) == 0) {
            overwrite(text + at, "\"" NAN_BYTE "\"");
            at += 2;
        } else if (python && strncmp(text + at, "Infinity", 8) == 0) {
            overwrite(text + at, "1e999   ");
        }
    }
    return true;
}

static const Node *convert(const Reader *reader, const cJSON *json);

static bool convert_members(const Reader *reader, const cJSON *json, Node *map) {
    Arena *arena = reader->findings->arena;
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    map->pairs = ARENA_NEW(arena, Pair, (size_t)cJSON_GetArraySize(json));
    for (const cJSON *member = json->child; member; member = member->next) {
        const Node *value = convert(reader, member);
        if (!value)
            return false;
        Pair *pair = g_hash_table_lookup(places, member->string);
        if (pair && !(reader->options & JSON_LAST_KEY_WINS)) {
            findings_add(reader->findings, LEVEL_INVALID, "duplicate-key", map->span,
                         "the key \"%s\" is repeated", text_excerpt(arena, member->string));
            return false;
        }
        if (!pair) {
            pair = &map->pairs[map->count++];
            Node *key = node_new_text(arena, arena_strdup(arena, member->string));
            key->span = map->span;
            pair->key = key;
            g_hash_table_insert(places, member->string, pair);
        }
        pair->value = value;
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
    if (strcmp(json->valuestring, NAN_BYTE) == 0)
        return node_new_number(arena, NAN);
    return node_new_text(arena, arena_strdup(arena, json->valuestring));
}

static const Node *convert(const Reader *reader, const cJSON *json) {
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

const Node *json_read(const Source *source, unsigned options, Findings *findings) {
    /* cJSON keeps its last error in a global. */
    static GMutex parsing;
    Reader reader = {source, options, findings};
    if (!findings_require_utf8(findings, source))
        return NULL;
    g_autofree char *text = g_strndup(source->text, source->length);
    if (!prepare(&reader, text))
        return NULL;
    const char *end = text;
    g_mutex_lock(&parsing);
    cJSON *json = cJSON_ParseWithLengthOpts(text, source->length + 1, &end, true);
    g_mutex_unlock(&parsing);
    if (!json) {
        refuse(&reader, "syntax", (size_t)(end - text),
               *end ? "this is not valid JSON" : "the JSON ends too early");
        return NULL;
    }
    const Node *root = convert(&reader, json);
    cJSON_Delete(json);
    return root;
}

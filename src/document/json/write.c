#include "document/json/json.h"

#include "base/number.h"

#include <cJSON.h>
#include <math.h>

static cJSON *to_cjson(const Node *node) {
    cJSON *json = NULL;
    switch (node->kind) {
    case NODE_BOOLEAN:
        return cJSON_CreateBool(node_is_true(node));
    case NODE_NUMBER:
        /* cJSON's own printing changes the last digits of one double in six. */
        if (isfinite(node_number(node)))
            return cJSON_CreateRaw(number_exact(node_number(node)).text);
        break;
    case NODE_STRING:
        return cJSON_CreateStringReference(node->text);
    case NODE_LIST:
        json = cJSON_CreateArray();
        NODE_EACH_ITEM (item, node)
            cJSON_AddItemToArray(json, to_cjson(item));
        return json;
    case NODE_MAP:
        json = cJSON_CreateObject();
        NODE_EACH_PAIR (pair, node)
            cJSON_AddItemToObjectCS(json, pair->key->text, to_cjson(pair->value));
        return json;
    case NODE_NULL:
        break;
    }
    return cJSON_CreateNull();
}

void json_write(GString *out, const Node *node) {
    cJSON *json = to_cjson(node);
    char *printed = cJSON_PrintUnformatted(json);
    g_autofree char *text = g_utf8_make_valid(printed, -1); /* a path can be any bytes */
    cJSON_free(printed);
    cJSON_Delete(json);
    const char *copied = text;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        bool opens_command = *at == '[' && at - text >= 2 && at[-1] == '#' && at[-2] == '#';
        if (opens_command || ((unsigned char)*at > '~' && g_unichar_iscntrl(g_utf8_get_char(at)))) {
            g_string_append_len(out, copied, at - copied);
            g_string_append_printf(out, "\\u%04x", g_utf8_get_char(at));
            copied = g_utf8_next_char(at);
        }
    }
    g_string_append(out, copied);
}

/* JSON output. cJSON would hold all of it at once, and change the last digits of a number. */
#include "document/json/json.h"

#include "base/number.h"

#include <math.h>

enum { SENT_BYTES = 64 * 1024 };

static bool needs_escape(const char *text, const char *at) {
    if (*at == '[') /* "##[" opens a command in a CI log */
        return at - text >= 2 && at[-1] == '#' && at[-2] == '#';
    return *at == '"' || *at == '\\' ||
           (!g_ascii_isprint(*at) && g_unichar_iscntrl(g_utf8_get_char(at)));
}

static void append_string(GString *out, const char *bytes) {
    static const char named[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    g_autofree char *text = g_utf8_make_valid(bytes, -1); /* a path can be any bytes */
    const char *copied = text;
    g_string_append_c(out, '"');
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if (!needs_escape(text, at))
            continue;
        g_string_append_len(out, copied, at - copied);
        if (strchr(named, *at))
            g_string_append_printf(out, "\\%c", letters[strchr(named, *at) - named]);
        else
            g_string_append_printf(out, "\\u%04x", g_utf8_get_char(at));
        copied = g_utf8_next_char(at);
    }
    g_string_append_c(g_string_append(out, copied), '"');
}

static GString *start_value(JsonWriter *json, const char *key) {
    if (json->depth > 0 && json->follows_value)
        g_string_append_c(json->out, ',');
    if (json->breaks_line)
        g_string_append_c(json->out, '\n');
    json->breaks_line = false;
    json->follows_value = true;
    if (key) {
        append_string(json->out, key);
        g_string_append_c(json->out, ':');
    }
    return json->out;
}

void json_begin(JsonWriter *json, const char *key, char bracket) {
    g_string_append_c(start_value(json, key), bracket);
    json->follows_value = false;
    json->depth++;
}

void json_end(JsonWriter *json, char bracket) {
    g_string_append_c(json->out, bracket);
    json->follows_value = true;
    json->depth--;
    if (json->stream && (json->depth == 0 || json->out->len >= SENT_BYTES)) {
        fwrite(json->out->str, 1, json->out->len, json->stream);
        g_string_truncate(json->out, 0);
    }
}

void json_put_text(JsonWriter *json, const char *key, const char *text) {
    if (text)
        append_string(start_value(json, key), text);
    else
        g_string_append(start_value(json, key), "null");
}

void json_put_number(JsonWriter *json, const char *key, double number) {
    g_string_append(start_value(json, key), isfinite(number) ? number_exact(number).text : "null");
}

void json_put_boolean(JsonWriter *json, const char *key, bool value) {
    g_string_append(start_value(json, key), value ? "true" : "false");
}

void json_put_node(JsonWriter *json, const char *key, const Node *node) {
    if (node->kind == NODE_BOOLEAN) {
        json_put_boolean(json, key, node_is_true(node));
    } else if (node->kind == NODE_NUMBER) {
        json_put_number(json, key, node_number(node));
    } else if (node->kind == NODE_LIST || node->kind == NODE_MAP) {
        json_begin(json, key, node->kind == NODE_LIST ? '[' : '{');
        NODE_EACH_ITEM (item, node)
            json_put_node(json, NULL, item);
        NODE_EACH_PAIR (pair, node)
            json_put_node(json, pair->key->text, pair->value);
        json_end(json, node->kind == NODE_LIST ? ']' : '}');
    } else {
        json_put_text(json, key, node_text(node));
    }
}

void json_write(GString *out, const Node *node) {
    json_put_node(&(JsonWriter){.out = out}, NULL, node);
}

void json_write_item(GString *items, const Node *node) {
    json_write(g_string_append(items, items->len ? ",\n  " : "\n  "), node);
}

#include "evidence/reading.h"

#include "base/number.h"
#include "base/text.h"
#include "document/json/json.h"

#include <math.h>
#include <string.h>

bool reading_fail(Reading *reading, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(reading->arena, format, arguments);
    va_end(arguments);
    return reading_fail_at(reading, code, (Span){.source = reading->evidence->source}, message);
}

bool reading_fail_at(Reading *reading, const char *code, Span span, const char *message) {
    findings_add(&reading->faults, LEVEL_INVALID, code, span, "%s", message);
    return false;
}

static bool add_converted(Reading *reading, double value) {
    if (reading->values->len == reading->most_values)
        return reading_fail(reading, "limit",
                            "more than the limit of 10,000,000 samples for a record");
    g_array_append_val(reading->values, value);
    return true;
}

bool reading_add(Reading *reading, double value) {
    const Target *target = &reading->selector->target;
    if (reading->unit)
        target->convert(&value, reading->unit, target->unit);
    return add_converted(reading, value);
}

static bool parse_non_finite(double *value, const char *text) {
    const char *word = text + (*text == '-' || *text == '+');
    word += *word == '.';
    bool is_nan = g_ascii_strcasecmp(word, "nan") == 0;
    *value = is_nan ? NAN : *text == '-' ? -INFINITY : INFINITY;
    return is_nan || g_ascii_strcasecmp(word, "inf") == 0 ||
           g_ascii_strcasecmp(word, "infinity") == 0;
}

bool reading_add_text(Reading *reading, const char *text) {
    const Target *target = &reading->selector->target;
    Number number = {0};
    if (!number_scan(&number, text))
        return parse_non_finite(&number.value, text) && add_converted(reading, number.value);
    if (!text[number.length])
        return reading_add(reading, number.value);
    const char *unit = text + number.length + strspn(text + number.length, " ");
    return target->convert(&number.value, unit, target->unit) &&
           add_converted(reading, number.value);
}

static const char *kind_in_words(const Node *node) {
    static const char *const words[] = {
        [NODE_NULL] = "null",   [NODE_BOOLEAN] = "a boolean", [NODE_NUMBER] = "a number",
        [NODE_STRING] = "text", [NODE_LIST] = "a list",       [NODE_MAP] = "a map"};
    return words[node->kind];
}

bool reading_add_node(Reading *reading, const Node *node, bool nested, const char *where) {
    if (node->kind == NODE_NUMBER)
        return reading_add(reading, node_number(node));
    if (node->kind != NODE_LIST)
        return reading_fail(reading, "bad-value", "%s is %s, not a number", where,
                            kind_in_words(node));
    reading->is_single = false;
    for (size_t i = 0; i < node->count; i++) {
        const Node *item = node->items[i];
        if (item->kind != NODE_NUMBER && !(nested && item->kind == NODE_LIST))
            return reading_fail(reading, "bad-value", "item %zu of %s is %s, not a number", i + 1,
                                where, kind_in_words(item));
        if (!reading_add_node(reading, item, nested, where))
            return false;
    }
    return true;
}

const Node *reading_json(Reading *reading, bool repeated_keys) {
    ParsedJson *json = &reading->evidence->json[repeated_keys];
    if (!json->faults.arena) {
        json->faults.arena = reading->arena;
        unsigned options = JSON_PYTHON | (repeated_keys ? JSON_LAST_KEY_WINS : JSON_STRICT);
        json->values = json_read_all(reading->evidence->source, options, &json->faults);
    }
    EACH (fault, json->faults)
        *LIST_PUSH(reading->arena, reading->faults) = *fault;
    return json->values;
}

/* A log is whatever many programs wrote to it, so a stray byte does not spoil it. */
const Source *reading_log(Reading *reading) {
    Evidence *evidence = reading->evidence;
    const Source *source = evidence->source;
    if (!evidence->log && g_utf8_validate_len(source->text, source->length, NULL))
        evidence->log = source;
    if (!evidence->log) {
        char *text = g_utf8_make_valid(source->text, (gssize)source->length);
        arena_adopt(reading->arena, text, g_free);
        evidence->log = source_new(reading->arena, source->path, text, strlen(text));
    }
    return evidence->log;
}

void reading_suggest_key(Reading *reading, const Node *map, const char *wrong) {
    Words keys = {.arena = reading->arena};
    NODE_EACH_PAIR (pair, map)
        if (pair->value->kind != NODE_STRING && keys.count < MOST_SUGGESTED)
            words_add(&keys, pair->key->text);
    if (keys.count > 0)
        findings_help(&reading->faults, "%s", words_suggest(&keys, wrong));
}

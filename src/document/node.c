/* Building nodes, and reading their numbers. */
#include "document/node.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

double node_number(const Node *node) {
    double value = NAN;
    if (node_is(node, NODE_NUMBER) && !node->text)
        return node->number;
    if (node_is(node, NODE_NUMBER))
        number_parse(&value, node->text);
    return value;
}

bool node_is_true(const Node *node) {
    return node_is(node, NODE_BOOLEAN) && g_ascii_tolower(*node->text) == 't';
}

Node *node_new(Arena *arena, NodeKind kind) {
    Node *node = ARENA_NEW(arena, Node, 1);
    node->kind = kind;
    return node;
}

Node *node_new_text(Arena *arena, const char *text) {
    Node *node = node_new(arena, text ? NODE_STRING : NODE_NULL);
    node->text = text ? text : "";
    node->count = (uint32_t)strlen(node->text);
    return node;
}

Node *node_new_number(Arena *arena, double number) {
    Node *node = node_new(arena, NODE_NUMBER);
    node->number = number;
    return node;
}

Node *node_new_boolean(Arena *arena, bool value) {
    Node *node = node_new_text(arena, value ? "true" : "false");
    node->kind = NODE_BOOLEAN;
    return node;
}

Node *node_new_text_at(Arena *arena, const char *text, Span span) {
    Node *node = node_new_text(arena, text);
    node->span = span;
    return node;
}

Node *node_new_faulty(Arena *arena, Span span) {
    Node *node = node_new_text_at(arena, NULL, span);
    node->faulty = true;
    return node;
}

void node_append(Arena *arena, Node *list, const Node *item) {
    *ARENA_PUSH(arena, list->items, list->count) = item;
}

void node_put(Arena *arena, Node *map, const char *key, const Node *value) {
    *ARENA_PUSH(arena, map->pairs, map->count) = (Pair){node_new_text(arena, key), value};
}

void node_put_text(Arena *arena, Node *map, const char *key, const char *text) {
    node_put(arena, map, key, node_new_text(arena, text));
}

void node_put_number(Arena *arena, Node *map, const char *key, double number) {
    node_put(arena, map, key, node_new_number(arena, number));
}

void node_put_boolean(Arena *arena, Node *map, const char *key, bool value) {
    node_put(arena, map, key, node_new_boolean(arena, value));
}

Node *node_put_new(Arena *arena, Node *map, const char *key, NodeKind kind) {
    Node *child = node_new(arena, kind);
    node_put(arena, map, key, child);
    return child;
}

Node *node_append_new(Arena *arena, Node *list, NodeKind kind) {
    Node *child = node_new(arena, kind);
    node_append(arena, list, child);
    return child;
}

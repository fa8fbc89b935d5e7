/* The one tree that YAML, JSON and CSV are read into, and that views are built as. */
#pragma once

#include "base/source.h"

#include <string.h>

typedef enum { NODE_NULL, NODE_BOOLEAN, NODE_NUMBER, NODE_STRING, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node Node;

typedef struct {
    const Node *key; /* a scalar with text */
    const Node *value;
} Pair;

struct Node {
    Span span; /* JSON has no positions: there the line is 0 */
    NodeKind kind;
    bool faulty;      /* a null that stands for something already reported; say no more of it */
    uint32_t count;   /* items of a list, pairs of a map, bytes of text */
    const char *text; /* a scalar as typed; NULL for a list, a map and a number that has no text */
    union {
        double number; /* read it with node_number */
        const Node **items;
        Pair *pairs; /* in written order */
    };
};

/* Loops over the items of a list or the pairs of a map, and over nothing if `node` is NULL or of
 * another kind. */
#define NODE_EACH_ITEM(item, node)                                                                 \
    for (const Node *const *item##_at = node_items(node),                                          \
                           *const *item##_end = item##_at + node_item_count(node), *(item) = NULL; \
         item##_at != item##_end && ((item) = *item##_at, true); item##_at++)
#define NODE_EACH_PAIR(pair, node)                                                                 \
    for (const Pair *(pair) = node_pairs(node), *pair##_end = (pair) + node_pair_count(node);      \
         (pair) != pair##_end; (pair)++)

#define NODE_INLINE static inline __attribute__((always_inline))

/* The readers below all take NULL for an absent node. */

static inline bool node_is(const Node *node, NodeKind kind) {
    return node && node->kind == kind;
}

static inline size_t node_item_count(const Node *node) {
    return node && node->kind == NODE_LIST ? node->count : 0;
}

static inline size_t node_pair_count(const Node *node) {
    return node && node->kind == NODE_MAP ? node->count : 0;
}

/* Never NULL. */
static inline const Node *const *node_items(const Node *node) {
    static const Node *const none[1];
    return node && node_item_count(node) ? node->items : none;
}

static inline const Pair *node_pairs(const Node *node) {
    static const Pair none[1];
    return node && node_pair_count(node) ? node->pairs : none;
}

/* Whether a scalar that has text has this one. Inline, like the look-ups below, so that a literal
 * is compared as a few words and without a call. */
static inline bool node_has_text(const Node *scalar, const char *text, size_t length) {
    return scalar->count == length && memcmp(scalar->text, text, length) == 0;
}

/* The same for any of a constant list of words. */
NODE_INLINE bool node_is_among(const Node *scalar, const char *const *words, size_t count) {
    bool found = false;
#pragma GCC unroll 32
    for (size_t i = 0; i < count; i++)
        found = found || node_has_text(scalar, words[i], strlen(words[i]));
    return found;
}

/* The pair with that key, whatever its value. Takes time in proportion to the map's size. */
NODE_INLINE const Pair *node_find(const Node *map, const char *key) {
    size_t length = strlen(key);
    NODE_EACH_PAIR (pair, map)
        if (node_has_text(pair->key, key, length))
            return pair;
    return NULL;
}

/* The value under `key`, or NULL when it is absent or null. */
NODE_INLINE const Node *node_get(const Node *map, const char *key) {
    const Pair *pair = node_find(map, key);
    return pair && pair->value->kind != NODE_NULL ? pair->value : NULL;
}

/* The text of a scalar that is not null, else NULL. */
static inline const char *node_text(const Node *node) {
    return node && node->kind != NODE_NULL ? node->text : NULL;
}

NODE_INLINE const char *node_get_text(const Node *map, const char *key) {
    return node_text(node_get(map, key));
}

/* The value of a number; NAN for any other node. */
double node_number(const Node *node);

/* Whether the node is the boolean true. */
bool node_is_true(const Node *node);

/* Builders. They borrow texts, which must live as long as the tree. */

Node *node_new(Arena *arena, NodeKind kind);
Node *node_new_text(Arena *arena, const char *text); /* null for NULL */
Node *node_new_number(Arena *arena, double number);
Node *node_new_boolean(Arena *arena, bool value);
Node *node_new_text_at(Arena *arena, const char *text, Span span);
Node *node_new_faulty(Arena *arena, Span span);

/* For lists and maps that came from node_new. A key is not checked for repeats. */
void node_append(Arena *arena, Node *list, const Node *item);
void node_put(Arena *arena, Node *map, const char *key, const Node *value);
void node_put_text(Arena *arena, Node *map, const char *key, const char *text);
void node_put_number(Arena *arena, Node *map, const char *key, double number);
void node_put_boolean(Arena *arena, Node *map, const char *key, bool value);

/* Adds an empty list or map and returns it. */
Node *node_put_new(Arena *arena, Node *map, const char *key, NodeKind kind);
Node *node_append_new(Arena *arena, Node *list, NodeKind kind);

/* A list with one item for each key. */
#pragma once

#include "base/text.h"

typedef struct {
    Words few;        /* the first keys, which are quicker to look through than to hash */
    GHashTable *rest; /* from each later key to its place */
} KeyPlaces;

/* Its items are in the order in which the keys came. Starts as {0}. */
#define KEYED_LIST_OF(Type)                                                                        \
    struct {                                                                                       \
        __typeof__(Type) *items;                                                                   \
        size_t count, at;                                                                          \
        KeyPlaces places;                                                                          \
    }

/* Points to the item of that key, which is zeroed if it is new. */
#define KEYED_ITEM(arena, list, key)                                                               \
    (((list).at = keyed_place(arena, &(list).places, key)) < (list).count                          \
         ? &(list).items[(list).at]                                                                \
         : LIST_PUSH(arena, list))
size_t keyed_place(Arena *arena, KeyPlaces *places, const char *key);

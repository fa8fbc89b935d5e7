#include "base/keyed.h"

#include <string.h>

size_t keyed_place(Arena *arena, KeyPlaces *places, const char *key) {
    enum { FEW = 16 };
    for (size_t i = 0; i < places->few.count; i++)
        if (strcmp(places->few.items[i], key) == 0)
            return i;
    if (places->few.count < FEW) {
        *LIST_PUSH(arena, places->few) = key;
        return places->few.count - 1;
    }
    places->rest = places->rest ? places->rest : arena_table(arena);
    if (!g_hash_table_contains(places->rest, key))
        g_hash_table_insert(places->rest, (char *)key,
                            GSIZE_TO_POINTER(FEW + g_hash_table_size(places->rest)));
    return GPOINTER_TO_SIZE(g_hash_table_lookup(places->rest, key));
}

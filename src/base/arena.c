/* Small objects are cut from blocks, and large ones have their own. */
#include "base/arena.h"

#include <string.h>

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

/* AddressSanitizer sees overruns only between separate allocations. */
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
enum { LARGEST_POOLED = 0 };
#else
enum { LARGEST_POOLED = 2 * 1024 };
#endif

enum { BLOCK_SIZE = 8 * 1024, ALIGNMENT = 8, FIRST_CAPACITY = 4 };

typedef struct {
    void *object;
    GDestroyNotify destroy;
} Owned;

struct Arena {
    char *next;
    size_t room;
    GArray *owned;
};

Arena *arena_new(void) {
    Arena *arena = g_new0(Arena, 1);
    arena->owned = g_array_new(FALSE, FALSE, sizeof(Owned));
    return arena;
}

void arena_free(Arena *arena) {
    for (guint i = arena->owned->len; i-- > 0;) {
        Owned *owned = &g_array_index(arena->owned, Owned, i);
        owned->destroy(owned->object);
    }
    g_array_unref(arena->owned);
    g_free(arena);
}

void *arena_adopt(Arena *arena, void *object, GDestroyNotify destroy) {
    Owned owned = {object, destroy};
    if (object)
        g_array_append_val(arena->owned, owned);
    return object;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t bytes = 0;
    if (!g_size_checked_mul(&bytes, count, size))
        g_error("allocation of %zu items overflows", count);
    bytes = MAX(bytes, 1);
    if (bytes > LARGEST_POOLED)
        return arena_adopt(arena, g_malloc0(bytes), g_free);
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes > arena->room) {
        arena->next = arena_adopt(arena, g_malloc0(BLOCK_SIZE), g_free);
        arena->room = BLOCK_SIZE;
    }
    arena->next += bytes;
    arena->room -= bytes;
    return arena->next - bytes;
}

void *arena_grow(Arena *arena, const void *array, size_t count, size_t size) {
    if (count == 0)
        return arena_alloc(arena, FIRST_CAPACITY, size);
    bool full = count >= FIRST_CAPACITY && (count & (count - 1)) == 0;
    return full ? memcpy(arena_alloc(arena, count * 2, size), array, count * size) : (void *)array;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc(arena, size, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
    return memcpy(arena_alloc(arena, length + 1, 1), text, length);
}

char *arena_strdup(Arena *arena, const char *text) {
    return arena_strndup(arena, text, strlen(text));
}

char *arena_concat(Arena *arena, ...) {
    va_list pieces;
    size_t size = 1;
    va_start(pieces, arena);
    for (const char *piece = NULL; (piece = va_arg(pieces, const char *));)
        size += *piece ? strlen(piece) : 0;
    va_end(pieces);
    char *text = arena_alloc(arena, size, 1), *end = text;
    va_start(pieces, arena);
    for (const char *piece = NULL; (piece = va_arg(pieces, const char *));)
        end = *piece ? stpcpy(end, piece) : end;
    va_end(pieces);
    return text;
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments) {
    char small[256];
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)g_vsnprintf(small, sizeof small, format, arguments) + 1;
    char *text = arena_alloc(arena, size, 1);
    if (size <= sizeof small)
        memcpy(text, small, size);
    else
        g_vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

GHashTable *arena_table_by(Arena *arena, GHashFunc hash, GEqualFunc equal) {
    return arena_adopt(arena, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}

GHashTable *arena_table(Arena *arena) {
    return arena_table_by(arena, g_str_hash, g_str_equal);
}

static void free_string(void *string) {
    g_string_free(string, TRUE);
}

GString *arena_string(Arena *arena) {
    return arena_adopt(arena, g_string_new(NULL), free_string);
}

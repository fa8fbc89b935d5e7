/* Memory that is freed all at once. An arena belongs to one thread at a time. */
#pragma once

#include <glib.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* Zeroed and never NULL. */
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))

/* Appends a zeroed item to `array` and points to it. The array must have been built by this
 * macro alone, since its capacity follows from `count`; it may move. */
#define ARENA_PUSH(arena, array, count)                                                            \
    ((array) = arena_grow(arena, array, count, sizeof *(array)), &(array)[(count)++])
void *arena_grow(Arena *arena, const void *array, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* A list is any struct with `items` and `count`. */
#define LIST_OF(Type)                                                                              \
    struct {                                                                                       \
        __typeof__(Type) *items;                                                                   \
        size_t count;                                                                              \
    }
#define LIST_PUSH(arena, list) ARENA_PUSH(arena, (list).items, (list).count)

/* Loops with `item` pointing at each item of a list. */
#define EACH(item, list)                                                                           \
    for (__typeof__(*(list).items) *(item) = (list).items;                                         \
         (item) && (item) < (list).items + (list).count; (item)++)

void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_strdup(Arena *arena, const char *text);
char *arena_concat(Arena *arena, ...) G_GNUC_NULL_TERMINATED;
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
char *arena_vprintf(Arena *arena, const char *format, va_list arguments) G_GNUC_PRINTF(2, 0);

/* Frees `object` with the arena, and returns it. */
void *arena_adopt(Arena *arena, void *object, GDestroyNotify destroy);

/* An empty table that is freed with the arena. Its keys are texts, which it borrows. */
GHashTable *arena_table(Arena *arena);

/* The same with other keys. Two NULLs compare pointers. */
GHashTable *arena_table_by(Arena *arena, GHashFunc hash, GEqualFunc equal);

/* An empty string that is freed with the arena. */
GString *arena_string(Arena *arena);

/* Ids for the names that files and tables use. */
#include "study/id.h"

#include <string.h>

static bool is_id(const char *name) {
    const char *at = name;
    while (g_ascii_isalnum(*at) || (at > name && *at && strchr("_.+-", *at)))
        at++;
    return at > name && !*at;
}

const char *id_of_name(Arena *arena, const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autoptr(GString) id = g_string_new(NULL);
    bool has_gap = false;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (!g_unichar_isalnum(character) && !(id->len && strchr("_.+", *at))) {
            has_gap = id->len > 0;
            continue;
        }
        g_string_append(id, has_gap ? "-" : "");
        g_string_append_printf(id, character < 0x80 ? "%c" : "u%x", g_unichar_tolower(character));
        has_gap = false;
    }
    const char *made = is_id(name) ? name : id->len ? id->str : "unnamed";
    /* A record ignores keys that start with "x-". */
    return arena_concat(arena, g_ascii_strncasecmp(made, "x-", 2) ? "" : "a-", made, NULL);
}

bool id_fits_name(Arena *arena, const char *id, const char *name) {
    return g_ascii_strcasecmp(id, id_of_name(arena, name)) == 0;
}

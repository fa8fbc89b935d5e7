/* The name of a column or a key, as words and as an id. */
#include "study/name.h"

#include "base/text.h"

void name_split(Name *name, const char *text) {
    name->count = 0;
    for (const char *at = text; *at && name->count < G_N_ELEMENTS(name->words);) {
        const char *start = at;
        while ((g_ascii_isalnum(*at) || *at == '%' || (*at & 0x80)) &&
               !(at > start && g_ascii_islower(at[-1]) && g_ascii_isupper(at[0]) &&
                 g_ascii_islower(at[1])))
            at++;
        if (at > start)
            name->words[name->count++] = (NameWord){start, (size_t)(at - start)};
        else
            at++;
    }
}

bool name_word_is(const Name *name, size_t index, const char *list) {
    return index < name->count &&
           word_is_among(name->words[index].text, name->words[index].length, list);
}

bool name_word_is_statistic(const Name *name, size_t index) {
    const char *word = name->words[index].text;
    return name_word_is(name, index,
                        " mean avg average median med min max value values samples data ") ||
           (g_ascii_tolower(word[0]) == 'p' && g_ascii_isdigit(word[1]));
}

bool name_is_statistic(const char *text) {
    Name name;
    name_split(&name, text);
    return name.count == 1 && name_word_is_statistic(&name, 0);
}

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

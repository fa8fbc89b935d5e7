/* Splits the name of a column or a key into its words. */
#include "study/name.h"

#include "base/text.h"

#include <glib.h>
#include <string.h>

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

/* Text made safe to print, lists of words, and the nearest of them to a slip. */
#include "base/text.h"

#include <string.h>

enum { EXCERPT_BYTES = 60, LONGEST_COMPARED = 48, MOST_LISTED = 24, MOST_SEARCHED = 500 };

static bool steers_display(gunichar character) {
    return g_unichar_iscntrl(character) || (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

static bool line_is_blank_so_far(const GString *out) {
    for (size_t at = out->len; at > 0 && !strchr("\r\n", out->str[at - 1]);) {
        const char *previous = g_utf8_prev_char(out->str + at);
        if (!g_unichar_isspace(g_utf8_get_char(previous)))
            return false;
        at = (size_t)(previous - out->str);
    }
    return true;
}

/* Whether GitHub's runner would find a command here, were `at` appended to `out`. */
static bool completes_command(const GString *out, const char *at) {
    return (*at == '[' && out->len >= 2 && strcmp(out->str + out->len - 2, "##") == 0) ||
           (*at == ':' && at[1] == ':' && line_is_blank_so_far(out));
}

/* Printable ASCII, but for what may complete a command. */
static bool is_plain(char byte) {
    return g_ascii_isprint(byte) && byte != ':' && byte != '[';
}

static void append_line(GString *out, const char *text, bool for_log) {
    while (*text) {
        const char *start = text;
        while (is_plain(*text))
            text++;
        g_string_append_len(out, start, text - start);
        if (!*text)
            return;
        gunichar character = g_utf8_get_char_validated(text, -1);
        if (!g_unichar_validate(character)) {
            g_string_append_printf(out, "\\x%02X", (unsigned char)*text++);
            continue;
        }
        if (for_log && completes_command(out, text))
            g_string_append_c(out, '\\');
        if (character == '\n' || character == '\r' || character == '\t')
            g_string_append_c(out, ' ');
        else if (steers_display(character))
            g_string_append_printf(out, character < 0x80 ? "\\x%02X" : "\\u%04X", character);
        else
            g_string_append_unichar(out, character);
        text = g_utf8_next_char(text);
    }
}

void text_append_printable(GString *out, const char *text) {
    append_line(out, text, false);
}

void text_append_safe(GString *out, const char *text) {
    append_line(out, text, true);
}

const char *text_without_commands(Arena *arena, const char *text, const char *mask) {
    if (!strstr(mask, "::") && !strstr(mask, "##["))
        return text;
    GString *out = arena_string(arena);
    for (size_t i = 0; text[i]; i++) {
        if (completes_command(out, mask + i))
            g_string_append_c(out, '\\');
        g_string_append_c(out, text[i]);
    }
    return out->str;
}

size_t text_width(const char *text) {
    size_t width = 0;
    while (g_ascii_isprint(text[width]))
        width++;
    for (text += width; *text; text = g_utf8_next_char(text)) {
        if ((unsigned char)*text < 0x80)
            width++;
        else if (!g_unichar_iszerowidth(g_utf8_get_char(text)))
            width += g_unichar_iswide(g_utf8_get_char(text)) ? 2 : 1;
    }
    return width;
}

const char *text_excerpt(Arena *arena, const char *text) {
    int length = (int)strnlen(text, EXCERPT_BYTES);
    if (!text[length])
        return text;
    while (length > 0 && (text[length] & 0xC0) == 0x80)
        length--;
    return arena_printf(arena, "%.*s...", length, text);
}

bool text_matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

const char *shell_word(Arena *arena, const char *text) {
    const char *at = text;
    while (g_ascii_isalnum(*at) || (*at && strchr("_./=:,+%@-", *at)))
        at++;
    return at > text && !*at ? text : arena_adopt(arena, g_shell_quote(text), g_free);
}

void words_add(Words *words, const char *word) {
    *ARENA_PUSH(words->arena, words->items, words->count) = word;
}

void words_add_once(Words *words, const char *word) {
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return;
    words_add(words, word);
}

const char *words_join(const Words *words, const char *separator, const char *last) {
    size_t size = strlen(last) + 1;
    for (size_t i = 0; i < words->count; i++)
        size += strlen(words->items[i]) + strlen(separator);
    char *text = arena_alloc(words->arena, size, 1), *end = text;
    for (size_t i = 0; i < words->count; i++) {
        if (i > 0)
            end = g_stpcpy(end, i + 1 == words->count ? last : separator);
        end = g_stpcpy(end, words->items[i]);
    }
    return text;
}

/* Edits, where swapping two neighbours is one and letter case is free. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t change = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            cost[i][j] = MIN(cost[i - 1][j - 1] + change, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[a_length][b_length];
}

const char *words_nearest(const Words *known, const char *wrong) {
    size_t length = strnlen(wrong, LONGEST_COMPARED + 1), least = 1 + (length + 1) / 3;
    const char *nearest = NULL;
    for (size_t i = 0; i < MIN(known->count, MOST_SEARCHED) && length <= LONGEST_COMPARED; i++) {
        size_t other = strnlen(known->items[i], LONGEST_COMPARED + 1);
        if (other > LONGEST_COMPARED)
            continue;
        size_t distance = edit_distance(wrong, length, known->items[i], other);
        if (distance < least) {
            least = distance;
            nearest = known->items[i];
        }
    }
    return nearest;
}

const char *words_suggest(const Words *known, const char *wrong) {
    if (known->count == 0)
        return "none is declared";
    Words listed = {.arena = known->arena};
    for (size_t i = 0; i < MIN(known->count, MOST_LISTED); i++)
        words_add(&listed, text_excerpt(known->arena, known->items[i]));
    if (listed.count < known->count)
        words_add(&listed, "...");
    const char *allowed = words_join(&listed, ", ", ", "), *nearest = words_nearest(known, wrong);
    return nearest
               ? arena_printf(known->arena, "did you mean \"%s\"? allowed: %s", nearest, allowed)
               : arena_printf(known->arena, "allowed: %s", allowed);
}

bool word_is_among(const char *word, size_t length, const char *list) {
    if (length == 0)
        return false;
    const char initials[] = {g_ascii_tolower(*word), g_ascii_toupper(*word), '\0'};
    for (const char *at = list; *at && (at = strpbrk(at + 1, initials));)
        if (at[-1] == ' ' && g_ascii_strncasecmp(at, word, length) == 0 && at[length] == ' ')
            return true;
    return false;
}

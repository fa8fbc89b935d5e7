/* A file's text as a log, places in it, and our own expressions for it. */
#include "evidence/reading.h"

#include <pthread.h>

static const GRegex *compiled(const char *literal, bool is_for_keys) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static GHashTable *tables[2];
    pthread_mutex_lock(&lock);
    if (!tables[is_for_keys])
        tables[is_for_keys] = g_hash_table_new(NULL, NULL);
    GRegex *regex = g_hash_table_lookup(tables[is_for_keys], literal);
    if (!regex) {
        g_autofree char *text = g_strdup_printf(is_for_keys ? "\\A(?:%s)\\z" : "%s", literal);
        GRegexCompileFlags flags = G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_ANYCRLF;
        regex = g_regex_new(text, flags | (is_for_keys ? 0 : G_REGEX_OPTIMIZE), 0, NULL);
        g_hash_table_insert(tables[is_for_keys], (char *)literal, regex);
    }
    pthread_mutex_unlock(&lock);
    return regex;
}

const GRegex *expression(const char *literal) {
    return compiled(literal, false);
}

/* The same few keys come again in every entry, so the last answers are kept. */
bool key_fits(const char *literal, const char *key) {
    static _Thread_local struct {
        const char *literal;
        char key[55];
        bool fits;
    } answers[2048];
    if (!literal)
        return false;
    __typeof__(*answers) *answer =
        &answers[(g_str_hash(key) + (uintptr_t)literal) % G_N_ELEMENTS(answers)];
    if (answer->literal != literal || !g_str_equal(answer->key, key)) {
        answer->fits = g_regex_match(compiled(literal, true), key, 0, NULL);
        bool is_kept = g_strlcpy(answer->key, key, sizeof answer->key) < sizeof answer->key;
        answer->literal = is_kept ? literal : NULL;
    }
    return answer->fits;
}

Span cursor_move(TextCursor *cursor, size_t offset) {
    const Source *source = cursor->span.source;
    if (cursor->span.line == 0 || offset < cursor->offset)
        *cursor = (TextCursor){{source, 1, 1, 1}, source_bom_length(source)};
    Span span = cursor->span;
    for (const char *at = source->text + cursor->offset; at < source->text + offset; at++) {
        bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        span.line += ends_line;
        span.column = ends_line ? 1 : span.column + ((*at & 0xC0) != 0x80);
    }
    *cursor = (TextCursor){span, offset};
    return span;
}

const Source *without_colours(Arena *arena, const Source *source) {
    if (!memchr(source->text, '\x1B', source->length))
        return source;
    char *plain = ARENA_NEW(arena, char, source->length + 1), *to = plain;
    for (const char *at = source->text; at < source->text + source->length;) {
        size_t length = at[0] == '\x1B' && at[1] == '[' ? 2 + strspn(at + 2, "0123456789;:?") : 0;
        if (length && g_ascii_isalpha(at[length]))
            at += length + 1;
        else
            *to++ = *at++;
    }
    return source_new(arena, source->path, plain, (size_t)(to - plain));
}

/* A log is whatever many programs wrote to it, so a stray byte does not spoil it. */
static const Source *as_utf8(Arena *arena, const Source *source) {
    if (g_utf8_validate_len(source->text, source->length, NULL))
        return source;
    char *text =
        arena_adopt(arena, g_utf8_make_valid(source->text, (gssize)source->length), g_free);
    return source_new(arena, source->path, text, strlen(text));
}

const Source *evidence_log(Evidence *evidence, bool keeps_colours) {
    if (!evidence->log) {
        evidence->coloured_log = as_utf8(evidence->arena, evidence->source);
        evidence->log = without_colours(evidence->arena, evidence->coloured_log);
    }
    return keeps_colours ? evidence->coloured_log : evidence->log;
}

const char *evidence_encoding_remark(Evidence *evidence) {
    return evidence_log(evidence, true) == evidence->source ? "" : ", and the text is not UTF-8";
}

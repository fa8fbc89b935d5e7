/* A file's text as JSON values or as a log, places in it, and our own expressions for it. */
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

/* Takes out a terminal's codes, such as ESC[1m. */
static const Source *without_colours(Arena *arena, const Source *source) {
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

void reading_check_conflict(Reading *reading, const Source *text) {
    for (const char *at = text->text; at && (at = strstr(at, "<<<<<<< ")); at++)
        if (at == text->text + source_bom_length(text) || strchr("\r\n", at[-1])) {
            reading_set_aside(reading, source_span_at(text, (size_t)(at - text->text)),
                              "keep one side of the conflict", "it holds git's conflict markers");
            return;
        }
}

static void parse_json(ParsedJson *json, const Source *source, JsonParse kind) {
    unsigned options = JSON_PYTHON | (kind == PARSE_REPEATED_KEYS ? JSON_LAST_KEY_WINS : 0);
    json->values = json_read_all(source, options, &json->log, &json->faults);
    const Source *plain = json->values ? source : without_colours(json->faults.arena, source);
    if (plain == source)
        return;
    json->faults.count = 0;
    json->values = json_read_all(plain, options, &json->log, &json->faults);
}

static void copy_faults(Reading *reading, const Findings *faults) {
    EACH (fault, *faults) {
        reading_fail(reading, fault->code, fault->span, "%s", fault->message);
        reading_help(reading, fault->help);
    }
}

const Node *reading_json(Reading *reading, JsonParse kind) {
    static const char *const marks_of_failure[] = {"exit_codes", "errors", "measurements", NULL};
    ParsedJson *json = &reading->evidence->json[kind];
    if (!json->faults.arena) {
        json->faults.arena = reading->arena;
        json->log.never_bulk = kind == PARSE_WITHOUT_BULK ? marks_of_failure : NULL;
        parse_json(json, reading->evidence->source, kind);
    }
    copy_faults(reading, &json->faults);
    return json->values;
}

static bool visit_all(Reading *reading, const ParsedJson *json, const char *key, VisitValue *visit,
                      void *context) {
    g_autofree char *quoted = g_strconcat("\"", key, "\":", NULL);
    EACH (line, json->log.passed_over)
        if (g_str_equal(key, "*") || strstr((*line)->text, quoted))
            reading_set_aside(reading, (*line)->span,
                              "remove that text, or the whole line if it holds no result",
                              "a line has other text before its JSON, and the rest have none");
    NODE_EACH_ITEM (value, json->values)
        if (!visit(reading, value, context))
            return false;
    return json->values;
}

static JsonPart parse_part(const Evidence *evidence, size_t offset, Keys unwanted, Arena *arena) {
    JsonPart part = {
        .json = {.log = {.unwanted = unwanted, .is_part = true}, .faults.arena = arena},
        .end = offset};
    part.text = evidence->access->next_part(evidence->file, &part.end, &part.json.faults);
    if (part.text)
        parse_json(&part.json, part.text, PARSE_WHOLE);
    return part;
}

bool reading_each_json(Reading *reading, const char *key, Keys unwanted, VisitValue *visit,
                       void *context) {
    enum { OFTEN = 3, MOST_KEPT = 16 * MEBIBYTE };
    Evidence *evidence = reading->evidence;
    if (evidence->source->text)
        return reading_json(reading, PARSE_WHOLE) &&
               visit_all(reading, &evidence->json[PARSE_WHOLE], key, visit, context);
    /* Each of a record's many rows may pick its own lines from one file. */
    bool is_kept = !unwanted && ++evidence->times_read >= OFTEN;
    JsonPart part = {0};
    for (size_t i = 0;; i++) {
        g_autoptr(Arena) scratch = arena_new();
        if (is_kept && i == evidence->parts.count && part.end < MOST_KEPT)
            *LIST_PUSH(evidence->arena, evidence->parts) =
                parse_part(evidence, part.end, NULL, evidence->arena);
        part = i < evidence->parts.count ? evidence->parts.items[i]
                                         : parse_part(evidence, part.end, unwanted, scratch);
        copy_faults(reading, &part.json.faults);
        if (part.text)
            reading_check_conflict(reading, part.text);
        if (!part.text || !visit_all(reading, &part.json, key, visit, context))
            return reading->faults.count == 0;
        for (const char *at = part.text->text; (at = strchr(at, '\n')); at++)
            reading->file.lines_before++;
    }
}

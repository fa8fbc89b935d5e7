/* One pass over JSON text: escapes, bare words, places, limits, and what need not be built. */
#include "document/json/private.h"

#include "base/limits.h"

#include <string.h>

#define BLANKS " \t\r\n"

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { BULK_TOKENS = 20 }; /* a fuzzer's inputs are small */
#else
enum { BULK_TOKENS = 1000000 };
#endif

static bool refuse(const JsonText *text, Code code, size_t offset, const char *message,
                   Findings *findings) {
    findings_add(findings, code, source_span_at(text->source, offset), "%s", message);
    return false;
}

bool json_text_opens_value(const char *text) {
    if (*text != '{' && *text != '[')
        return false;
    const char *first = text + 1 + strspn(text + 1, BLANKS);
    if (*text == '{')
        return strchr("\"}", *first);
    const char *end = first + strspn(first, "0123456789+-.,eE NaInfity");
    if (*end == ']')
        end += 1 + strspn(end + 1, " \t");
    return strchr("\"{[", *first) || strchr("\r\n", *end);
}

void json_text_next_line(JsonText *text) {
    text->at = text->line_start = source_next_line(text->source, text->at);
    text->line++;
}

/* The code unit of a \uXXXX escape, or -1. */
static long escaped_unit(const char *at) {
    long unit = 0;
    if (at[0] != '\\' || at[1] != 'u')
        return -1;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value(at[i]);
    }
    return unit;
}

static void overwrite(char *at, const char *replacement) {
    while (*replacement)
        *at++ = *replacement++;
}

/* Passes an escape, or says what is wrong with one at which cJSON would cut the string short. */
static const char *prepare_escape(JsonText *text) {
    char *at = text->copy + text->at;
    if (at[1] != 'u') {
        text->at += at[1] ? 2 : 1;
        return NULL;
    }
    long unit = escaped_unit(at);
    if (unit < 0)
        return "\\u needs four hexadecimal digits";
    if ((unit & 0xFC00) == 0xD800 && (escaped_unit(at + 6) & 0xFC00) == 0xDC00) {
        text->at += 6;
    } else if (unit == 0 || (unit & 0xF800) == 0xD800) {
        if (!text->is_python)
            return "this escape is not a character of text";
        overwrite(at, "\\ufffd");
    }
    text->at += 6;
    return NULL;
}

static bool prepare_string(JsonText *text, Findings *findings) {
    const char *copy = text->copy;
    for (text->at++; copy[text->at += strcspn(copy + text->at, "\"\\")] == '\\';) {
        const char *fault = prepare_escape(text);
        if (fault)
            return refuse(text, CODE_SYNTAX, text->at, fault, findings);
    }
    text->at += copy[text->at] == '"';
    return true;
}

/* A number or a bare word. Python writes NaN and -Infinity, and C's printf nan and -inf. */
static void prepare_word(JsonText *text) {
    char *word = text->copy + text->at, *letters = word + (*word == '-');
    size_t length = MAX(1, strcspn(word, BLANKS ",:[]{}\""));
    text->at += length;
    if (!text->is_python || !g_ascii_isalpha(*letters))
        return;
    g_autofree char *lower = g_ascii_strdown(letters, word + length - letters);
    const char *stand_in = NULL;
    if (g_str_equal(lower, "nan") || g_str_equal(lower, "nan(ind)"))
        stand_in = "\"" JSON_NAN "\"";
    else if (g_str_equal(lower, "inf") || g_str_equal(lower, "infinity"))
        stand_in = *word == '-' ? "\"" JSON_MINUS_INFINITY "\"" : "\"" JSON_INFINITY "\"";
    if (stand_in)
        overwrite(memset(word, ' ', length), stand_in);
}

/* A list or a map that is open. */
typedef struct {
    bool is_list;
    size_t key, start; /* offsets. The key's is 0 where there is none */
    guint places;      /* how many there are, with its own */
    size_t items;      /* JsonText's, at its start */
} OpenValue;

typedef struct {
    OpenValue open[LIMIT_NESTING + 1];
    int depth;
    int bulk; /* the depth of the bulk that is being passed, or 0 */
} Nesting;

static bool has_key_among(const JsonText *text, const OpenValue *value, const char *const *names) {
    const char *key = text->copy + value->key + 1;
    for (; value->key && names && *names; names++)
        if (strncmp(key, *names, strlen(*names)) == 0 && key[strlen(*names)] == '"')
            return true;
    return false;
}

/* The depth of the innermost member that has grown into bulk, or 0. One that holds less than half
 * is left to grow, or to be bulk with what surrounds it. */
static int find_bulk(const JsonText *text, const Nesting *nesting) {
    for (int depth = nesting->depth; depth > 1; depth--) {
        const OpenValue *value = &nesting->open[depth];
        if (has_key_among(text, value, text->log->never_bulk))
            return 0;
        if (value->key && text->places->len - value->places > BULK_TOKENS / 2)
            return text->places->len - value->places > BULK_TOKENS ? depth : 0;
    }
    return 0;
}

static bool note_token(JsonText *text, Nesting *nesting) {
    if (nesting->bulk)
        return true;
    text->items += nesting->open[nesting->depth].is_list;
    if (text->places) {
        JsonPlace place = {text->line, (uint32_t)(text->at - text->line_start + 1)};
        g_array_append_val(text->places, place);
        if (text->log->never_bulk && text->places->len > BULK_TOKENS)
            nesting->bulk = find_bulk(text, nesting);
    }
    return text->items <= LIMIT_EVIDENCE_SAMPLES;
}

/* Blanks out the value that has just ended, if it is not to be built. An unwanted one with a line
 * break stays for cJSON to judge, since it may be a cut line and the start of the next. */
static void close_value(JsonText *text, Nesting *nesting) {
    const OpenValue *value = &nesting->open[nesting->depth];
    char *start = text->copy + value->start;
    size_t length = text->at - value->start;
    bool is_bulk = nesting->bulk == nesting->depth;
    if (is_bulk ||
        (nesting->depth == 2 && text->log && has_key_among(text, value, text->log->unwanted) &&
         !memchr(start, '\n', length))) {
        overwrite(memset(start, ' ', length), is_bulk ? "\"" JSON_BULK "\"" : "0");
        g_array_set_size(text->places, value->places);
        text->items = value->items;
        nesting->bulk = 0;
    }
    nesting->depth--;
}

bool json_text_prepare_value(JsonText *text, Findings *findings) {
    Nesting nesting = {0};
    size_t start = text->at, last_string = 0;
    for (char next = 0; (next = text->copy[text->at]);) {
        if (next == '\n' || next == '\r') {
            json_text_next_line(text);
        } else if ((unsigned char)next <= ' ' || next == ',' || next == ':') {
            text->at++; /* to cJSON every control character is a space */
        } else if (next == ']' || next == '}') {
            text->at++;
            if (nesting.depth <= 1)
                break;
            close_value(text, &nesting);
        } else if (!note_token(text, &nesting)) {
            return refuse(text, CODE_LIMIT, start,
                          "its lists hold more than the limit of 10,000,000 samples", findings);
        } else if (next == '"') {
            last_string = text->at;
            if (!prepare_string(text, findings))
                return false;
        } else if (next != '[' && next != '{') {
            prepare_word(text);
        } else if (nesting.depth < LIMIT_NESTING) {
            size_t key = nesting.open[nesting.depth].is_list ? 0 : last_string;
            nesting.open[++nesting.depth] = (OpenValue){
                next == '[', key, text->at++, text->places ? text->places->len : 0, text->items};
        } else {
            return refuse(text, CODE_LIMIT, text->at, "nesting is deeper than the limit of 64",
                          findings);
        }
    }
    /* Bulk that never ends has no places, so cJSON must not see it. */
    return !nesting.bulk ||
           refuse(text, CODE_SYNTAX, text->at, "the JSON ends too early", findings);
}

#include "document/json/text.h"

#include "base/limits.h"

#include <string.h>

#define BLANKS " \t\r\n"

/* What cJSON and malloc take for a value with its place, and for a short key or string. */
enum { VALUE_BYTES = 88, TEXT_BYTES = 32 };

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

static bool note_token(JsonText *text, bool is_item, size_t start, Findings *findings) {
    text->items += is_item;
    text->tree_bytes += VALUE_BYTES;
    if (text->items > LIMIT_EVIDENCE_SAMPLES)
        return refuse(text, CODE_LIMIT, start,
                      "its lists hold more than the limit of 10,000,000 samples", findings);
    if (text->tree_bytes > LIMIT_JSON_TREE_BYTES) {
        refuse(text, CODE_LIMIT, start,
               "parsed whole, it would take more than the limit of 850 MiB", findings);
        findings_help(findings,
                      "write one object a line (JSON Lines), which /*/KEY reads in parts");
        return false;
    }
    JsonPlace place = {text->line, (uint32_t)(text->at - text->line_start + 1)};
    if (text->places)
        g_array_append_val(text->places, place);
    return true;
}

/* A list or a map directly inside the value. */
typedef struct {
    size_t key, start; /* offsets */
    guint places;      /* how many there are, with its own */
} Member;

/* Blanks out the member that has just ended. One with a line break stays for cJSON to judge, since
 * it may be a cut line and the start of the next. */
static void drop_if_unwanted(JsonText *text, Member member) {
    const char *key = text->copy + member.key + 1;
    size_t length = text->at - member.start;
    for (const char *const *name = text->unwanted; name && *name; name++) {
        if (strncmp(key, *name, strlen(*name)) != 0 || key[strlen(*name)] != '"' ||
            memchr(text->copy + member.start, '\n', length))
            continue;
        overwrite(memset(text->copy + member.start, ' ', length), "0");
        g_array_set_size(text->places, member.places);
    }
}

bool json_text_prepare_value(JsonText *text, Findings *findings) {
    bool in_list[LIMIT_NESTING + 1] = {false};
    size_t start = text->at, last_string = start;
    Member member = {0};
    int depth = 0;
    for (char next = 0; (next = text->copy[text->at]);) {
        if (next == ' ' || next == ',' || next == ':' || next == '\t') {
            text->at++;
        } else if (next == '\n' || next == '\r') {
            json_text_next_line(text);
        } else if (next == ']' || next == '}') {
            text->at++;
            if (--depth <= 0)
                break;
            if (depth == 1 && !in_list[1])
                drop_if_unwanted(text, member);
        } else if (!note_token(text, in_list[depth], start, findings)) {
            return false;
        } else if (next == '"') {
            last_string = text->at;
            if (!prepare_string(text, findings))
                return false;
            text->tree_bytes += TEXT_BYTES;
            text->tree_bytes -= text->copy[text->at] == ':' ? VALUE_BYTES - sizeof(JsonPlace) : 0;
        } else if (next != '[' && next != '{') {
            prepare_word(text);
        } else if (depth < LIMIT_NESTING) {
            if (depth == 1 && text->unwanted)
                member = (Member){last_string, text->at, text->places->len};
            in_list[++depth] = next == '[';
            text->at++;
        } else {
            return refuse(text, CODE_LIMIT, text->at, "nesting is deeper than the limit of 64",
                          findings);
        }
    }
    return true;
}

#include "document/json/text.h"

#include "base/limits.h"

#include <string.h>

#define BLANKS " \t\r\n"

static bool refuse(const Source *source, const char *code, size_t offset, const char *message,
                   Findings *findings) {
    findings_add(findings, LEVEL_INVALID, code, source_span_at(source, offset), "%s", message);
    return false;
}

bool json_text_opens_value(const char *line) {
    if (*line != '{' && *line != '[')
        return false;
    const char *first = line + 1 + strspn(line + 1, BLANKS);
    if (*line == '{')
        return strchr("\"}", *first);
    const char *end = first + strspn(first, "0123456789+-.,eE NaInfity");
    if (*end == ']')
        end += 1 + strspn(end + 1, " \t");
    return strchr("\"{[", *first) || strchr("\r\n", *end);
}

/* The offset of the quote that closes the string, or of the last byte if none does. */
static size_t string_end(const char *text, size_t at) {
    for (at++; text[at] && text[at] != '"'; at++)
        at += text[at] == '\\' && text[at + 1];
    return text[at] ? at : at - 1;
}

bool json_text_skip_value(const Source *source, size_t *offset, size_t *items, Findings *findings) {
    const char *text = source->text;
    bool in_list[LIMIT_NESTING + 1] = {false};
    size_t at = *offset, count = *items;
    for (int depth = 0; text[at]; at++) {
        if (text[at] == '"') {
            at = string_end(text, at);
        } else if (text[at] == ',') {
            count += in_list[depth];
        } else if (text[at] == '[' || text[at] == '{') {
            if (depth == LIMIT_NESTING)
                return refuse(source, "limit", at, "nesting is deeper than the limit of 64",
                              findings);
            in_list[++depth] = text[at] == '[';
            count += in_list[depth];
        } else if ((text[at] == ']' || text[at] == '}') && --depth <= 0) {
            at++;
            break;
        }
        if (count > LIMIT_EVIDENCE_SAMPLES)
            return refuse(source, "limit", *offset,
                          "its lists hold more than the limit of 10,000,000 samples", findings);
    }
    *offset = at;
    *items = count;
    return true;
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

/* Moves `*offset` to the closing quote; or to a bad escape, where cJSON would cut the string short,
 * and says what is wrong with it. */
static const char *prepare_string(char *text, size_t *offset, bool python) {
    size_t at = *offset + 1;
    while (text[at += strcspn(text + at, "\"\\")] == '\\' && text[at + 1]) {
        *offset = at;
        if (text[at + 1] != 'u') {
            at += 2;
            continue;
        }
        long unit = escaped_unit(text + at);
        if (unit < 0)
            return "\\u needs four hexadecimal digits";
        if ((unit & 0xFC00) == 0xD800 && (escaped_unit(text + at + 6) & 0xFC00) == 0xDC00) {
            at += 6;
        } else if (unit == 0 || (unit & 0xF800) == 0xD800) {
            if (!python)
                return "this escape is not a character of text";
            overwrite(text + at, "\\ufffd");
        }
        at += 6;
    }
    *offset = text[at] ? at : at - 1;
    return NULL;
}

char *json_text_prepare(const Source *source, size_t start, size_t end, bool python,
                        Findings *findings) {
    g_autofree char *text = g_strndup(source->text + start, end - start);
    for (size_t at = 0; text[at += strcspn(text + at, "\"NI")]; at++) {
        const char *fault = text[at] == '"' ? prepare_string(text, &at, python) : NULL;
        if (fault) {
            refuse(source, "syntax", start + at, fault, findings);
            return NULL;
        }
        if (python && strncmp(text + at, "NaN", 3) == 0) {
            overwrite(text + at, "\"" JSON_NAN_BYTE "\"");
            at += 2;
        } else if (python && strncmp(text + at, "Infinity", 8) == 0) {
            overwrite(text + at, "1e999   ");
        }
    }
    return g_steal_pointer(&text);
}

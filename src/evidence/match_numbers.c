#include "evidence/match_numbers.h"

#include "base/number.h"

#include <pthread.h>
#include <string.h>

/* Numbers that show what a log's marks mean. Three digits after one mark show nothing. */
#define DECIMAL_POINT "(?<![\\w.,])(?:[0-9,]+\\.(?:\\d\\d?|\\d{4,})|\\d+(?:,\\d{3}){2,})(?![0-9.])"
#define DECIMAL_COMMA "(?<![\\w.,])(?:0,\\d+|\\d+,(?:\\d\\d?|\\d{4,}))(?![0-9,.])"

static GRegex *thousands, *decimal_point, *decimal_comma;

static void compile_expressions(void) {
    thousands = g_regex_new("^-?" THOUSANDS "(?![0-9.,])", G_REGEX_RAW, 0, NULL);
    decimal_point = g_regex_new(DECIMAL_POINT, G_REGEX_RAW, 0, NULL);
    decimal_comma = g_regex_new(DECIMAL_COMMA, G_REGEX_RAW, 0, NULL);
}

static bool has_match(GRegex *const *regex, const char *text) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compile_expressions);
    return g_regex_match(*regex, text, 0, NULL);
}

typedef struct {
    Reading *reading;
    const Source *log;
    GString *buffer;
    int offset;
    Span place;     /* of `offset` */
    int has_points; /* whether the log has decimal points and no decimal commas; -1 until asked */
} HitReader;

static Span place_of(HitReader *reader, int offset) {
    const char *text = reader->log->text;
    if (offset < reader->offset) /* a group in a look-behind */
        return source_span_at(reader->log, (size_t)offset);
    for (; reader->offset < offset; reader->offset++) {
        const char *at = text + reader->offset;
        bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        reader->place.line += ends_line;
        reader->place.column = ends_line ? 1 : reader->place.column + ((*at & 0xC0) != 0x80);
    }
    return reader->place;
}

/* The unit after the number, or else in a label such as "time_ms=" or "Latency (ms): ". */
static const char *unit_of(const char *text, Hit hit) {
    enum { LONGEST_LABEL = 40 };
    const char *unit = unit_after_number(text + hit.end);
    int end = hit.start, start = 0;
    while (end > 0 && strchr(" \t\"", text[end - 1]))
        end--;
    if (unit || end == 0 || !strchr(":=", text[--end]))
        return unit;
    while (end > 0 && strchr(" \t\"", text[end - 1]))
        end--;
    for (start = end;
         start > 0 && end - start < LONGEST_LABEL && !strchr(" \t\r\n,\"", text[start - 1]);)
        start--;
    char label[LONGEST_LABEL + 1] = "";
    memcpy(label, text + start, (size_t)(end - start));
    return strpbrk(label, "_([") ? unit_in_name(label) : NULL;
}

/* Either half of 1m3.5s, which is how a shell prints a time. */
static bool is_beside_minutes(const char *text, Hit hit) {
    int before = hit.start - 1;
    if (text[hit.end] == 'm' && g_ascii_isdigit(text[hit.end + 1]))
        return true;
    if (text[hit.end] != 's' || before < 1 || text[before] != 'm')
        return false;
    while (before > 0 && text[before - 1] == '0')
        before--;
    return before > 0 && g_ascii_isdigit(text[before - 1]);
}

/* The dash of "2-5" and "fp-8" is no sign, and neither is one that the expression names. */
static bool drops_minus(const char *text, Hit hit, const char *pattern) {
    int sign = hit.start >= 3 && g_str_has_prefix(text + hit.start - 3, "\u2212") ? hit.start - 3
                                                                                  : hit.start - 1;
    if (sign < 0 || (sign == hit.start - 1 && text[sign] != '-') ||
        !g_ascii_isdigit(text[hit.start]))
        return false;
    return (sign == 0 || strchr(" \t\r\n:=([", text[sign - 1])) && !strstr(pattern, "-(");
}

/* 1,234 is 1234 where it cannot have a fraction, or where the log shows that commas group. */
static bool has_clear_thousands(HitReader *reader, const char *number, const char *unit) {

    if (strpbrk(strchr(number, ',') + 1, ",.") || g_strcmp0(unit, "ns") == 0 ||
        g_strcmp0(unit, "B") == 0)
        return true;
    if (reader->has_points < 0)
        reader->has_points = has_match(&decimal_point, reader->log->text) &&
                             !has_match(&decimal_comma, reader->log->text);
    return reader->has_points;
}

static bool read_hit(HitReader *reader, Hit hit) {

    Reading *reading = reader->reading;
    GString *buffer = g_string_truncate(reader->buffer, 0);
    const char *text = g_strstrip(
        g_string_append_len(buffer, reader->log->text + hit.start, hit.end - hit.start)->str);
    Span place = place_of(reader, hit.start);
    if (reading_wants_text(reading))
        return reading_add_text(reading, text, place);
    /* A sentence may end with the number. */
    g_string_truncate(buffer, strlen(text));
    bool ends_sentence = buffer->len > 1 && text[buffer->len - 1] == '.';
    g_string_truncate(buffer, buffer->len - ends_sentence);
    const char *unit = ends_sentence ? NULL : unit_of(reader->log->text, hit);
    bool has_thousands = strchr(text, ',') && has_match(&thousands, text);
    bool is_clear = has_thousands && has_clear_thousands(reader, text, unit);
    if (hit.is_part && !is_clear) {
        reading_fail_at(reading, CODE_BAD_VALUE, place,
                        "the group takes only a part of the number here");
        findings_help(&reading->faults, "widen the group, or match what stands beside it too");
        return false;
    }
    if (has_thousands && !is_clear)
        reading_set_aside(reading, place, "a comma may be a decimal mark or a thousands separator",
                          "print the numbers without separators, or with a decimal point too");
    if (is_beside_minutes(reader->log->text, hit) && reading->selector->metric->is_speed)
        reading_set_aside(reading, place,
                          "a time is in minutes and seconds, and the group takes only one of them",
                          "print the time as one number, as time -p does");
    if (drops_minus(reader->log->text, hit, reading->selector->pattern))
        reading_set_aside(reading, place, "the group leaves out a minus sign",
                          "let the group take it, as (-?[0-9.]+) does");
    if (has_thousands)
        g_string_replace(buffer, ",", "", 0);
    bool has_own_unit = !number_parse(NULL, buffer->str);
    reading_see_unit(reading, has_own_unit ? NULL : unit, place);
    return reading_add_text(reading, buffer->str, place) ||
           (reading->faults.count == 0 &&
            reading_fail_at(reading, CODE_BAD_VALUE, place,
                            "what the group takes here is not a number"));
}

/* Where `line` goes on after a label that differs from this one only in its digits; or NULL. */
static const char *after_label(const char *line, const char *label, const char *label_end) {
    for (;; line++, label++) {
        label += MIN(strspn(label, "0123456789 "), (size_t)(label_end - label));
        if (label == label_end)
            return line + strspn(line, " ");
        line += strspn(line, "0123456789 ");
        if (*line != *label)
            return NULL;
    }
}

/* Whether it has a digit outside its classes and counts. */
static bool names_a_number(const char *pattern) {
    bool is_inside = false;
    for (const char *at = pattern; *at; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (strchr("[{]}", *at))
            is_inside = *at == '[' || *at == '{';
        else if (!is_inside && g_ascii_isdigit(*at))
            return true;
    }
    return false;
}

/* "time: ([0-9.]+) ms" passes over "time: 1.35 s", which is the slowest run. */
static void check_other_units(Reading *reading, const Source *log, const Hit *hits, size_t count) {
    const char *text = log->text, *unit = unit_after_number(text + hits[0].end);
    const char *label_end = text + hits[0].start, *label = label_end;
    bool has_words = false;
    for (; label > text && !strchr("\r\n", label[-1]); label--)
        has_words |= g_ascii_isalpha(label[-1]);
    /* An expression that names a number, as in "batch 8", picks among such lines itself. */
    const char *pattern = reading->selector->pattern;
    if (!unit || !has_words || names_a_number(pattern))
        return;
    const Hit *next = hits;
    for (size_t at = 0; at < log->length; at = source_next_line(log, at)) {
        const char *start = after_label(text + at, label, label_end);
        Number number = {0};
        if (!start || !number_scan(&number, start))
            continue;
        while (next < hits + count && text + next->end <= start)
            next++;
        const char *other = unit_after_number(start + number.length);
        if ((next == hits + count || text + next->start > start) && other &&
            !g_str_equal(other, unit) && units_convert(&number.value, other, unit)) {
            reading_set_aside(reading, source_span_at(log, (size_t)(start - text)),
                              "the expression passes over a line that has another unit",
                              "leave the unit out of the expression: it is read from each line");
            return;
        }
    }
}

bool match_read_hits(Reading *reading, const Source *log, const Hit *hits, size_t count) {
    g_autoptr(GString) buffer = g_string_new(NULL);
    HitReader reader = {reading, log, buffer, (int)source_bom_length(log), {log, 1, 1, 1}, -1};
    for (size_t i = 0; i < count; i++)
        if (!read_hit(&reader, hits[i]))
            return false;
    if (!reading_wants_text(reading))
        check_other_units(reading, log, hits, count);
    return true;
}

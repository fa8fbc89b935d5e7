/* The numbers that an expression took of a log, with what stands around them. */
#include "evidence/reading.h"

#include "document/csv/number.h"

#define NUMBER_SIGNS "+-0123456789.,"

typedef struct {
    Reading *reading;
    const Source *log;
    GString *buffer;
    TextCursor cursor;
    NumberHabits habits;    /* of all the log's numbers, */
    bool knows_habits;      /* once one has needed them */
    bool has_decimal_comma; /* a hit has had one */
    Hit last;               /* the hit before, */
    const char *last_unit;  /* and the unit after it */
    char around[48];        /* the last label that was searched for a unit, */
    const char *unit;       /* and what it gave */
} HitReader;

/* Most lines end as the one before did. */
static const char *unit_after_hit(HitReader *reader, Hit hit) {
    const char *own = reader->log->text + hit.end, *before = reader->log->text + reader->last.end;
    while (*own == *before && *own && *own != '\n' && own < reader->log->text + hit.end + 32)
        own++, before++;
    if (!reader->last.end || *own != '\n' || *before != '\n')
        reader->last_unit = unit_after_number(reader->log->text + hit.end);
    reader->last = hit;
    return reader->last_unit;
}

/* The unit in a label such as "time_ms=", "Time in ms:" or "Latency (ms) |" that ends before `end`.
 */
static const char *unit_in_label(HitReader *reader, int end) {
    const char *text = reader->log->text;
    bool has_colon = false;
    while (end > 0 && strchr(" \t\":=|,;", text[end - 1]))
        has_colon |= strchr(":=", text[--end]) != NULL;
    if (end == 0 || !(has_colon || strchr(")]", text[end - 1])))
        return NULL;
    int start = end;
    while (start > 0 && end - start < (int)sizeof reader->around - 1 &&
           !strchr(" \t\r\n,\"", text[start - 1]))
        start--;
    size_t length = (size_t)(end - start);
    if (memcmp(reader->around, text + start, length) != 0 || reader->around[length]) {
        *(char *)mempcpy(reader->around, text + start, length) = '\0';
        reader->unit =
            strpbrk(reader->around, "_([") || (start > 3 && !strncmp(text + start - 4, " in ", 4))
                ? reading_unit_in_name(reader->reading, reader->around)
                : NULL;
    }
    return reader->unit;
}

/* The rest of 1m3.5s, 2min 1s, 2:01 and 2 010 ms; and their start, which ends at the group. */
#define LARGE_TIME "(?i:d|days?|h|hrs?|hours?|m|mins?|minutes?)"
#define TIME_GOES_ON                                                                               \
    "\\A(?: ?" LARGE_TIME "(?:\\d|,?(?: and)? \\d[\\d.]* ?(?i:s|secs?|seconds?|" LARGE_TIME        \
    ")\\b)|"                                                                                       \
    " ?s \\d+ ?ms\\b|[:'][0-5]\\d(?!\\d))"
#define TIME_BEGAN                                                                                 \
    "(?<![\\w.])0*[1-9]\\d*(?: ?" LARGE_TIME ",?(?: and)? ?(?:0+ ?" LARGE_TIME " ?)?|:(?:00:)?)"   \
    "\\z"
#define SEPARATOR "(?:\u00A0|\u2009|\u202F|\u2019|['_])"
#define DIGITS_GO_ON                                                                               \
    "\\A(?:" SEPARATOR "\\d{3}(?!\\d)| 0\\d\\d(?!\\d)|(?: \\d{3})+(?:[.,]\\d+)?"                   \
    "(?: ?(?:[mun\u00B5]*s|\\w+/s|[kKMG]?i?B|qps|FPS)\\b|\\h*\\R))"
#define DIGITS_BEGAN "(?<![\\w.])\\d{1,3}" SEPARATOR "\\z|[:=] *\\d{1,3}(?: \\d{3})* \\z"

static bool fits_near(const char *literal, const Source *log, int from, int to) {
    from = MAX(from, 0);
    return g_regex_match_full(expression(literal), log->text + from,
                              MIN(to, (int)log->length) - from, 0, 0, NULL, NULL);
}

/* Whether only a separator, or a word such as "min", lies between `at` and the next digit. This
 * spares most numbers the expressions above. */
static bool nears_digit(const char *text, int at, int step) {
    int letters = 0;
    char first = 0;
    for (int marks = 0; at >= 0 && text[at] && marks < 5; at += step) {
        if (g_ascii_isdigit(text[at]))
            return letters == 0 || strchr("dhms", g_ascii_tolower(first));
        if (!g_ascii_isalpha(text[at]) && !(text[at] & 0x80) && !strchr(" ,:'_", text[at]))
            return false;
        marks += !g_ascii_isalpha(text[at]);
        first = g_ascii_isalpha(text[at]) && (letters++ == 0 || step < 0) ? text[at] : first;
    }
    return false;
}

/* Why the group has only one piece of a figure that is written in several, or NULL. */
static const char *piece_left_out(const HitReader *reader, Hit hit) {
    enum { SEARCHED = 32 };
    const Source *log = reader->log;
    const char *start = log->text + hit.start, *end = log->text + hit.end;
    int digits = 0;
    while (g_ascii_isdigit(start[digits]))
        digits++;
    int past = hit.start + digits;
    bool goes_on = nears_digit(log->text, past, 1),
         began = nears_digit(log->text, hit.start - 1, -1);
    const Metric *metric = reader->reading->selector->metric;
    if (hit.closes && *end && strchr("kKMG", *end) && !g_ascii_isalnum(end[1]) &&
        g_ascii_isdigit(end[-1]))
        return "a letter such as k or M multiplies the number, and the group leaves it out";
    if (!goes_on && !began)
        return NULL;
    if ((metric->is_speed || unit_is_time(metric->unit)) &&
        ((goes_on && fits_near(TIME_GOES_ON, log, past, past + SEARCHED)) ||
         (began && (start[-1] != ':' || digits == 2) &&
          (start[-1] == ':' || unit_is_time(unit_after_number(end)) || *end == 's') &&
          fits_near(TIME_BEGAN, log, hit.start - SEARCHED, hit.start))))
        return "a time is in minutes and seconds, or the like, and the group takes only one piece";
    if ((goes_on && hit.closes && digits <= 3 && past == hit.end &&
         fits_near(DIGITS_GO_ON, log, past, past + SEARCHED)) ||
        (began && hit.opens && digits == 3 &&
         fits_near(DIGITS_BEGAN, log, hit.start - SEARCHED, hit.start)))
        return "the thousands of a number are set apart, and the group takes only one piece";
    return NULL;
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

static const NumberHabits *habits_of_log(HitReader *reader) {
    if (reader->knows_habits)
        return &reader->habits;
    reader->knows_habits = true;
    g_autoptr(GString) plain = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(expression("(?<![\\w.,])\\d+(?:[.,]\\d+)+"), reader->log->text, 0, &match);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_fetch(match, 0);
        NumberHabits habits = reader->habits;
        csv_number_normalise(g_string_truncate(plain, 0), text, reader->cursor.span, &habits);
        if (number_parse(NULL, plain->str)) /* and no address, version or list */
            reader->habits = habits;
    }
    return &reader->habits;
}

/* Reads the commas of the number in the buffer as a table's are read. That of 1,234 groups if the
 * log has only decimal points, or if the unit has no fractions. It is a decimal mark only after a
 * hit that has one, since a 0,1 elsewhere may be a list. False if it may be either. */
static bool settle_comma(HitReader *reader, Hit hit, const char *unit) {
    g_autofree char *text = g_strdup(reader->buffer->str);
    g_autofree char *number = g_strndup(text, strspn(text, NUMBER_SIGNS));
    NumberHabits own = {0};
    csv_number_normalise(g_string_truncate(reader->buffer, 0), number, reader->cursor.span, &own);
    g_string_append(reader->buffer, text + strlen(number));
    if (!own.unsure[MARK_COMMA].source && !own.sure[MARK_COMMA])
        return true;
    const NumberHabits *log = habits_of_log(reader);
    reader->has_decimal_comma |= own.sure[MARK_COMMA];
    if (reader->has_decimal_comma)
        return !hit.is_part && habits_show(log, MARK_COMMA);
    g_string_replace(reader->buffer, ".", "", 1);
    return habits_show(log, MARK_POINT) || g_strcmp0(unit, "ns") == 0 || g_strcmp0(unit, "B") == 0;
}

static bool read_hit(HitReader *reader, Hit hit) {
    Reading *reading = reader->reading;
    GString *buffer = g_string_truncate(reader->buffer, 0);
    const char *text = g_strstrip(
        g_string_append_len(buffer, reader->log->text + hit.start, hit.end - hit.start)->str);
    Span place = cursor_move(&reader->cursor, (size_t)hit.start);
    Node value = {place, NODE_STRING, .text = text};
    if (reading_wants_text(reading))
        return rows_take(reading, &value, NULL);
    /* A sentence may end with the number. */
    g_string_truncate(buffer, strlen(text));
    bool ends_sentence = buffer->len > 1 && text[buffer->len - 1] == '.';
    g_string_truncate(buffer, buffer->len - ends_sentence);
    const char *unit = ends_sentence ? NULL : unit_after_hit(reader, hit);
    unit = unit || ends_sentence ? unit : unit_in_label(reader, hit.start);
    bool has_comma = strchr(text, ',') && memchr(text, ',', strspn(text, NUMBER_SIGNS));
    bool is_clear = has_comma && settle_comma(reader, hit, unit);
    if (hit.is_part && !is_clear) {
        reading_fail(reading, CODE_BAD_VALUE, place,
                     "the group takes only a part of the number here");
        return reading_help(reading, "widen the group, or match what stands beside it too");
    }
    if (has_comma && !is_clear)
        reading_set_aside(reading, place,
                          "print the numbers without separators, or with a decimal point too",
                          "a comma may be a decimal mark or a thousands separator");
    const char *cause = piece_left_out(reader, hit);
    if (cause)
        reading_set_aside(reading, place, "print it as one plain number", "%s", cause);
    if (drops_minus(reader->log->text, hit, reading->selector->pattern))
        reading_set_aside(reading, place, "let the group take it, as (-?[0-9.]+) does",
                          "the group leaves out a minus sign");

    value.text = buffer->str;
    bool has_own_unit = !number_parse(NULL, value.text);
    value.kind = has_own_unit ? NODE_STRING : NODE_NUMBER;
    return rows_take(reading, &value, has_own_unit ? NULL : unit);
}

/* Where `line` goes on after a label that differs from this one only in its digits; or NULL. */
static const char *after_label(const char *line, const char *label, const char *label_end) {
    for (;; line++, label++) {
        while (label < label_end && (*label == ' ' || g_ascii_isdigit(*label)))
            label++;
        while (*line == ' ' || (label < label_end && g_ascii_isdigit(*line)))
            line++;
        if (label == label_end || *line != *label)
            return label == label_end ? line : NULL;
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
    for (size_t at = 0, following = 0; at < log->length; at = following) {
        following = source_next_line(log, at);
        while (next < hits + count && (size_t)next->end <= at)
            next++;
        /* Few lines have no hit. */
        if (next < hits + count && (size_t)next->start < following)
            continue;
        const char *start = after_label(text + at, label, label_end);
        Number number = {0};
        const char *other =
            start && number_scan(&number, start) ? unit_after_number(start + number.length) : NULL;
        if (other && !g_str_equal(other, unit) && unit_convert(&number.value, other, unit)) {
            reading_set_aside(reading, source_span_at(log, (size_t)(start - text)),
                              "leave the unit out of the expression: it is read from each line",
                              "the expression passes over a line that has another unit");
            return;
        }
    }
}

/* The "Epoch 3" in the line of a hit, or NULL. The caller frees it. */
static char *counter_of(const Source *log, Hit hit) {
    int start = hit.start;
    while (start > 0 && !strchr("\r\n", log->text[start - 1]))
        start--;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(expression("(?i)\\b(?:epoch|(?:global_)?step|checkpoint)\\W{0,3}\\d+"),
                       log->text + start, hit.start - start, 0, 0, &match, NULL);
    return g_match_info_matches(match) ? g_match_info_fetch(match, 0) : NULL;
}

bool match_take_hits(Reading *reading, const Source *log, const Hit *hits, size_t count) {
    g_autoptr(GString) buffer = g_string_new(NULL);
    HitReader reader = {reading, log, buffer, .cursor.span.source = log};
    if (tool_of_file(reading->evidence))
        tool_check_text(reading, source_span_at(log, (size_t)hits[0].start),
                        source_span_at(log, (size_t)hits[count - 1].start));
    for (size_t i = 0; i < count; i++)
        if (!read_hit(&reader, hits[i]))
            return false;
    if (reading_wants_text(reading))
        return true;
    check_other_units(reading, log, hits, count);
    g_autofree char *first = counter_of(log, hits[0]), *last = counter_of(log, hits[count - 1]);
    if (first && last && !g_str_equal(first, last) && reading->selector->as == AS_SAMPLES &&
        !reading->selector->metric->is_speed)
        pool_doubt_series(reading, "epoch or step");
    return true;
}

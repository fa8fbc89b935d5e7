/* `match`: the first group of each match of a regular expression.
 *
 * PCRE2 bounds the work at each starting position, but not the sum over a file, and GRegex cannot
 * be interrupted. So the expression is wrapped in one that gives control back every few dozen
 * positions, by matching with no group, and the time is checked in between. */
#include "evidence/reading.h"

#include <string.h>
#include <time.h>

/* The end of the first line closes a \Q, or a comment, that the user's expression leaves open. */
#define IN_STEPS                                                                                   \
    "(?s:.{0,63}?)\\K(?:%s\\E(?x)\n)"                                                              \
    "|(?s:.{1,64})"

enum { FREE_MICROSECONDS = 500000, BYTES_BETWEEN_CHECKS = 64 };

const GRegex *match_compile(const Node *pattern, Findings *findings) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GRegex) plain = g_regex_new(pattern->text, G_REGEX_MULTILINE, 0, &error);
    g_autofree char *wrapped = g_strdup_printf(IN_STEPS, pattern->text);
    GRegexCompileFlags flags = G_REGEX_MULTILINE | G_REGEX_ANCHORED | G_REGEX_OPTIMIZE;
    GRegex *regex = plain ? g_regex_new(wrapped, flags, 0, &error) : NULL;
    arena_adopt(findings->arena, regex, (GDestroyNotify)g_regex_unref);
    if (regex && g_regex_get_capture_count(regex) > 0)
        return regex;
    /* The rest of GLib's message repeats the expression. */
    const char *cause = error ? g_strrstr(error->message, ": ") : NULL;
    if (error)
        findings_add(findings, LEVEL_INVALID, "bad-selector", pattern->span,
                     "this is not a regular expression%s", cause ? cause : "");
    else
        findings_add(findings, LEVEL_INVALID, "bad-selector", pattern->span,
                     "this expression has no group: put (...) around the number");
    return NULL;
}

static gint64 processor_time(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (gint64)now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

typedef struct {
    gint64 wall, processor;
    int checked; /* the offset at the last check */
} Stopwatch;

/* Allows a microsecond a byte, which is a hundred times what a sound expression takes. The wall
 * clock is the cheaper one to read, but a busy machine must not be taken for a slow expression. */
static bool runs_away(Stopwatch *started, int offset) {
    gint64 allowed = FREE_MICROSECONDS + offset;
    if (offset - started->checked < BYTES_BETWEEN_CHECKS)
        return false;
    started->checked = offset;
    return g_get_monotonic_time() - started->wall > allowed &&
           processor_time() - started->processor > allowed;
}

/* [0-9.]+ finds 1 in "1,200" and 1.5 in "1.5e-3". */
static bool is_cut_short(const char *after) {
    bool exponent = g_ascii_tolower(*after) == 'e';
    if (!exponent && *after != ',' && *after != '.')
        return false;
    return g_ascii_isdigit(after[1 + (exponent && (after[1] == '-' || after[1] == '+'))]);
}

/* It also finds 200 in "1,200 ms" and 3 in "1.5e-3 ms". */
static bool starts_late(const char *text, int start) {
    int at = start - 1;
    if (at >= 2 && (text[at] == '-' || text[at] == '+') && g_ascii_tolower(text[at - 1]) == 'e')
        at--;
    return at >= 1 && strchr(",.eE", text[at]) && g_ascii_isdigit(text[at - 1]);
}

static bool read_group(Reading *reading, const GMatchInfo *match, GString *buffer) {
    const Source *log = reading->evidence->log;
    int start = -1, end = -1, match_start = 0, match_end = 0;
    if (!g_match_info_fetch_pos(match, 1, &start, &end) || start < 0)
        return true;
    g_match_info_fetch_pos(match, 0, &match_start, &match_end);
    bool is_cell = start > match_start && log->text[start - 1] == ',' && log->text[end] == ',';
    if ((end == match_end && !is_cell && is_cut_short(log->text + end)) ||
        (start == match_start && starts_late(log->text, start))) {
        reading_fail_at(reading, "bad-value", source_span_at(log, (size_t)start),
                        "the group takes only a part of the number here");
        findings_help(&reading->faults, "widen the group, or match what stands beside it too");
        return false;
    }
    g_string_append_len(g_string_truncate(buffer, 0), log->text + start, end - start);
    /* A sentence may end with the number. */
    if (buffer->len > 1 && buffer->str[buffer->len - 1] == '.')
        g_string_truncate(buffer, buffer->len - 1);
    if (reading_add_text(reading, g_strstrip(buffer->str)))
        return true;
    return reading->faults.count == 0 &&
           reading_fail_at(reading, "bad-value", source_span_at(log, (size_t)start),
                           "what the group takes here is not a number");
}

bool match_read(Reading *reading) {
    const Source *log = reading_log(reading);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) buffer = g_string_new(NULL);
    Stopwatch started = {g_get_monotonic_time(), processor_time(), 0};
    int offset = 0;
    bool more = g_regex_match_full(reading->selector->match, log->text, (gssize)log->length, 0, 0,
                                   &match, &error);
    for (; more && !runs_away(&started, offset); more = g_match_info_next(match, &error)) {
        if (!read_group(reading, match, buffer))
            return false;
        g_match_info_fetch_pos(match, 0, NULL, &offset);
    }
    if (more || error) {
        reading_fail_at(reading, "limit", source_span_at(log, (size_t)offset),
                        "the expression passes the limit on backtracking near here");
        findings_help(&reading->faults, "start it with fixed text, and do not nest + or *");
        return false;
    }
    reading->is_single = reading->values->len == 1;
    return reading->values->len > 0 ||
           reading_fail(reading, "no-value", "the expression matches nothing%s",
                        log == reading->evidence->source ? "" : ", and the text is not UTF-8");
}

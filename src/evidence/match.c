/* `match`: the first group of each match of a regular expression.
 *
 * PCRE2 bounds the work at each starting position, but not the sum over a file, and GRegex cannot
 * be interrupted. So the expression is wrapped in one that gives control back every few dozen
 * positions, by matching with no group, and the time is checked in between. */
#include "evidence/reading.h"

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
    findings_add(findings, CODE_BAD_SELECTOR, pattern->span, "%s%s",
                 error ? "this is not a regular expression"
                       : "this expression has no group: put (...) around the number",
                 cause ? cause : "");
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

static Hit hit_of(const char *text, const GMatchInfo *match) {
    Hit hit = {0};
    int start = 0, end = 0;
    if (!g_match_info_fetch_pos(match, 1, &hit.start, &hit.end) || hit.start < 0)
        return (Hit){.start = -1};
    g_match_info_fetch_pos(match, 0, &start, &end);
    bool is_cell = hit.start > start && text[hit.start - 1] == ',' && text[hit.end] == ',';
    hit.opens = hit.start == start;
    hit.closes = hit.end == end;
    hit.is_part = (hit.closes && !is_cell && is_cut_short(text + hit.end)) ||
                  (hit.opens && starts_late(text, hit.start));
    return hit;
}

static bool find_hits(Reading *reading, const Source *log, GArray *hits) {
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GError) error = NULL;
    Stopwatch started = {g_get_monotonic_time(), processor_time(), 0};
    int offset = 0;
    bool more = g_regex_match_full(reading->selector->match, log->text, (gssize)log->length, 0, 0,
                                   &match, &error);
    for (; more && !runs_away(&started, offset); more = g_match_info_next(match, &error)) {
        Hit hit = hit_of(log->text, match);
        if (hit.start >= 0 && hits->len == reading->most_values)
            return reading_fail(reading, CODE_LIMIT, (Span){0},
                                "more than the limit of 10,000,000 samples for a record");
        if (hit.start >= 0)
            g_array_append_val(hits, hit);
        g_match_info_fetch_pos(match, 0, NULL, &offset);
    }
    if (!more && !error)
        return true;
    reading_fail(reading, CODE_LIMIT, source_span_at(log, (size_t)offset),
                 "the expression passes the limit on backtracking near here");
    return reading_help(reading, "start it with fixed text, and do not nest + or *");
}

/* Numbers that [0-9.]+ passes over: nan, inf, -0.5, 1,146.31 and 1e-05. */
#define NON_FINITE "(?<!\\w)[-+]?(?i:nan(?:\\(ind\\))?|inf(?:inity)?)(?=(?:[mun]s)?(?!\\w))"
#define NEGATIVE "(?<![\\w.,-])-\\d+(?:\\.\\d+)?(?:[eE][-+]\\d+)?(?![-.,]?\\d)"
#define THOUSANDS "[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\\.[0-9]+)?"
#define NOT_PLAIN "(?<![\\w.,])(?:" THOUSANDS "|\\d+(?:\\.\\d+)?[eE][-+]\\d+)(?![.,]?\\d)"

/* Whether only blanks part it from the line's start, or from another number. */
static bool is_among_numbers(const char *text, Hit number) {
    int at = number.start;
    while (at > 0 && (text[at - 1] == ' ' || text[at - 1] == '\t'))
        at--;
    const char *after = text + number.end + strspn(text + number.end, " \t");
    return (at == 0 || strchr("\r\n0123456789", text[at - 1])) && !g_ascii_isalpha(*after);
}

/* Fills `odd` with the odd numbers of the log, and gives a copy that has `plain` for each. An
 * expression that `is_bare` goes by the look of a number alone, and expects none in "lr 1e-05". */
static const Source *respell(Arena *arena, const Source *log, const char *plain, bool is_bare,
                             GArray *odd) {
    const GRegex *odd_number = expression(NON_FINITE "|" NOT_PLAIN "|" NEGATIVE);
    GString *copy = arena_string(arena);
    g_autoptr(GMatchInfo) match = NULL;
    int copied = 0;
    for (g_regex_match(odd_number, log->text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        Hit number = {0};
        g_match_info_fetch_pos(match, 0, &number.start, &number.end);
        if (is_bare && !is_among_numbers(log->text, number))
            continue;
        g_string_append(g_string_append_len(copy, log->text + copied, number.start - copied),
                        plain);
        g_array_append_val(odd, number);
        copied = number.end;
    }
    g_string_append(copy, odd->len ? log->text + copied : "");
    return source_new(arena, log->path, copy->str, copy->len);
}

static Hit *hit_at(const GArray *hits, guint index) {
    return index < hits->len ? &g_array_index(hits, Hit, index) : NULL;
}

/* Keeps those of `odd` whose stand-in, of `length`, is what a group took of the respelt log. */
static void keep_expected(GArray *odd, const GArray *taken, int length) {
    guint kept = 0, next = 0;
    int shift = 0;
    for (guint i = 0; i < odd->len; i++) {
        Hit number = *hit_at(odd, i);
        int start = number.start + shift;
        const Hit *hit = NULL;
        while ((hit = hit_at(taken, next)) && hit->end <= start)
            next++;
        if (hit && hit->start <= start && hit->end >= start + length)
            *hit_at(odd, kept++) = number;
        shift += length - (number.end - number.start);
    }
    g_array_set_size(odd, kept);
}

/* Adds each number that no hit has, and widens a hit that is a part of 1,146.31. */
static void merge(const char *text, GArray *hits, const GArray *numbers) {
    g_autoptr(GArray) old = g_array_copy(hits);
    guint next = 0;
    g_array_set_size(hits, 0);
    for (guint i = 0; i < numbers->len; i++) {
        Hit number = *hit_at(numbers, i);
        const Hit *hit = NULL;
        for (; (hit = hit_at(old, next)) && hit->end <= number.start; next++)
            g_array_append_val(hits, *hit);
        number.is_part = hit && hit->start < number.end;
        if (number.is_part && !(hit->is_part && memchr(text + number.start, ',',
                                                       (size_t)(number.end - number.start))))
            continue;
        while ((hit = hit_at(old, next)) && hit->start < number.end)
            next++;
        g_array_append_val(hits, number);
    }
    if (next < old->len)
        g_array_append_vals(hits, hit_at(old, next), old->len - next);
}

static const char *first_plain_number(Arena *arena, const char *text, const GArray *hits) {
    enum { LONGEST = 24 };
    for (const Hit *hit = hit_at(hits, 0); hit && hit <= hit_at(hits, hits->len - 1); hit++) {
        size_t length =
            MIN(strspn(text + hit->start, "0123456789."), (size_t)(hit->end - hit->start));
        if (length > 0 && length <= LONGEST && !hit->is_part)
            return arena_strndup(arena, text + hit->start, length);
    }
    return NULL;
}

/* A run that printed nan, or 1,146.31, must not drop out because the expression did not foresee
 * it. So the log is searched again, with a number that the expression does take in their place. */
static bool add_odd_numbers(Reading *reading, const Source *log, GArray *hits) {
    /* Most logs have none, and their rare characters are far quicker to look for. */
    if (!g_regex_match(
            expression("(?i)nan|nf(?<=inf)(?!o)|,\\d{3}|[-+](?<=e.)\\d|-(?<![\\w.,-]-)\\d"),
            log->text, 0, NULL))
        return true;
    g_autoptr(Arena) scratch = arena_new();
    const char *model = first_plain_number(scratch, log->text, hits);
    const char *pattern = reading->selector->pattern;
    bool is_bare = !pattern[strspn(pattern, "()[]{}\\d0123456789.,+-*?:")];
    const char *const stand_ins[] = {model ? model : "1.0", model ? NULL : "1", NULL};
    for (const char *const *plain = stand_ins; *plain; plain++) {
        g_autoptr(GArray) odd = g_array_new(FALSE, FALSE, sizeof(Hit));
        g_autoptr(GArray) again = g_array_new(FALSE, FALSE, sizeof(Hit));
        const Source *respelt = respell(scratch, log, *plain, is_bare, odd);
        if (odd->len == 0)
            return true;
        if (!find_hits(reading, respelt, again))
            return false;
        keep_expected(odd, again, (int)strlen(*plain));
        guint before = hits->len;
        merge(log->text, hits, odd);
        reading->is_mended |= hits->len > before;
    }
    return true;
}

bool match_read(Reading *reading) {
    const Source *log = evidence_log(reading->evidence, false),
                 *coloured = evidence_log(reading->evidence, true);
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(Hit));
    if (!find_hits(reading, log, hits))
        return false;
    /* The expression may name the colour codes. */
    if (hits->len == 0 && coloured != log) {
        if (!find_hits(reading, coloured, hits))
            return false;
        log = hits->len > 0 ? coloured : log;
    }
    if (!reading_wants_text(reading) && !add_odd_numbers(reading, log, hits))
        return false;
    if (hits->len == 0) {
        tool_check_text(reading, (Span){0}, (Span){0});
        return reading_fail(reading, CODE_NO_VALUE, (Span){0}, "the expression matches nothing%s",
                            evidence_encoding_remark(reading->evidence));
    }
    reading->file.is_single = hits->len == 1;
    reading->is_mended |= log != coloured;
    if (match_take_hits(reading, log, hit_at(hits, 0), hits->len))
        return true;
    /* Colour codes may have hidden that line from whoever wrote the expression. */
    const Finding *fault = reading->faults.items;
    if (log == coloured || fault->code != CODE_BAD_VALUE)
        return false;
    reading_set_aside(reading, fault->span, "narrow the expression, or remove that line", "%s",
                      fault->message);
    reading->faults.count = 0;
    return true;
}

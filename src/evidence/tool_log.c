/* One figure out of a tool's console log. */
#include "evidence/reading.h"

#include <string.h>

#define NUMBER_AND_UNIT "([0-9.]+(?:e[-+]?[0-9]+)?|inf|-?nan) (ms|us|\u00B5s|\u03BCs|qps|FPS)\\b"

static const LogField *find_field(Reading *reading, const LogLayout *layout) {
    const char *wanted = reading->selector->field;
    Words known = {.arena = reading->arena};
    for (const LogField *field = layout->fields; field->name; field++) {
        if (!wanted || g_ascii_strcasecmp(field->name, wanted) == 0)
            return field;
        words_add(&known, field->name);
    }
    reading_fail(reading, CODE_NO_VALUE, "a log of %s has no field \"%s\"",
                 reading->selector->tool->name, text_excerpt(reading->arena, wanted));
    findings_help(&reading->faults, "%s", words_suggest(&known, wanted));
    return NULL;
}

static bool read_figure(Reading *reading, const LogField *field, GMatchInfo *match) {
    const Source *log = reading->evidence->log;
    int start = 0;
    g_match_info_fetch_pos(match, 1, &start, NULL);
    Span place = source_span_at(log, (size_t)start);
    const char *number = arena_adopt(reading->arena, g_match_info_fetch(match, 1), g_free);
    const char *unit = arena_adopt(reading->arena, g_match_info_fetch(match, 2), g_free);
    bool repeated =
        g_match_info_next(match, NULL) && g_match_info_fetch_pos(match, 0, &start, NULL);
    if (repeated) {
        reading_fail_at(reading, CODE_AMBIGUOUS_NAME, source_span_at(log, (size_t)start),
                        "a second run's summary is here");
        findings_help(&reading->faults, "keep one run in a file, and name them all with a *");
        return false;
    }
    reading->file.is_single = true;
    if (reading_set_unit(reading, unit, place) && !reading_add_text(reading, number, place) &&
        reading->faults.count == 0)
        reading_fail(reading, CODE_BAD_VALUE, "its \"%s\" is not a number", field->name);
    return reading->faults.count == 0;
}

bool tool_read_log(Reading *reading, const LogLayout *layout) {
    const char *tool = reading->selector->tool->name;
    const Source *log = reading_log(reading, false);
    const LogField *field = find_field(reading, layout);
    if (!field)
        return false;
    if (reading->selector->where)
        return reading_fail(reading, CODE_BAD_SELECTOR, "\"where\" has no meaning for a log of %s",
                            tool);
    const char *failure = strstr(log->text, layout->failure);
    if (failure)
        return reading_fail_at(reading, CODE_FAILED_RUN,
                               source_span_at(log, (size_t)(failure - log->text)),
                               "%s marks this run as failed", tool);
    g_autofree char *pattern = g_strconcat(field->pattern, NUMBER_AND_UNIT, NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match_full(regex, log->text, (gssize)log->length, 0, 0, &match, NULL))
        return read_figure(reading, field, match);
    reading_fail(reading, CODE_NO_VALUE, "there is no summary of %s with \"%s\" in it%s", tool,
                 field->name, reading_encoding_remark(reading));
    const LogCause *cause = layout->causes;
    while (!strstr(log->text, cause->sign))
        cause++;
    findings_help(&reading->faults, "%s", cause->help);
    return false;
}

void tool_recognise_failed_log(Reading *reading, const Source *log) {
    static const char *const signs[] = {"&&&& FAILED TensorRT.trtexec", "Result is : INVALID",
                                        "\"result_validity\", \"value\": \"INVALID\""};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        const char *sign = strstr(log->text, signs[i]);
        if (sign)
            reading_set_aside(reading, source_span_at(log, (size_t)(sign - log->text)),
                              "the log marks its run as failed", FAILED_RUN_CURE);
    }
}

void tool_recognise_joined_logs(Reading *reading, const Source *log, size_t first, size_t last) {
    static const char *const signs[] = {"&&&& RUNNING TensorRT.trtexec", "MLPerf Results Summary"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        const char *sign = g_strstr_len(log->text + first, (gssize)(last - first), signs[i]);
        if (sign)
            reading_set_joined_aside(reading, source_span_at(log, (size_t)(sign - log->text)));
    }
}

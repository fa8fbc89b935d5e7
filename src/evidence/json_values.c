/* A file's JSON values, whole or in parts. */
#include "evidence/reading.h"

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

/* What a reading gathers (values, ids, facts, faults and doubts), and its file's text. */
#include "evidence/reading.h"

#include "base/number.h"
#include "document/json/json.h"

#include <math.h>
#include <string.h>

/* From a place in the text at hand to one in the file, which outlives that text. */
static Span place_in_file(const Reading *reading, Span span) {
    span.source = reading->evidence->source;
    span.line += span.line ? reading->file.lines_before : 0;
    return span;
}

static bool add_fault(Reading *reading, Code code, Span span, const char *format,
                      va_list arguments) {
    findings_add(&reading->faults, code, place_in_file(reading, span), "%s",
                 arena_vprintf(reading->arena, format, arguments));
    return false;
}

bool reading_fail(Reading *reading, Code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_fault(reading, code, (Span){0}, format, arguments);
    va_end(arguments);
    return false;
}

bool reading_fail_at(Reading *reading, Code code, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_fault(reading, code, span, format, arguments);
    va_end(arguments);
    return false;
}

void reading_warn(Reading *reading, Code code, Span span, const char *cause, const char *cure) {
    EACH (doubt, reading->doubts)
        if (g_str_equal(doubt->code, code))
            return;
    findings_add(&reading->doubts, code, place_in_file(reading, span), "%s", cause);
    findings_help(&reading->doubts, "%s", cure);
}

void reading_set_aside(Reading *reading, Span span, const char *cause, const char *cure) {
    if (reading->set_aside)
        return;
    reading->set_aside = cause;
    reading_warn(reading, CODE_SET_ASIDE, span,
                 arena_printf(reading->arena, "%s, so the value is set aside", cause), cure);
}

void reading_check_direction(Reading *reading, Better stated) {
    const Metric *metric = reading->selector->metric;
    if (stated == BETTER_NONE ||
        metric->better != (stated == BETTER_LOWER ? BETTER_HIGHER : BETTER_LOWER))
        return;
    reading_warn(reading, CODE_WRONG_DIRECTION, (Span){0},
                 stated == BETTER_LOWER
                     ? "lower is better for this figure, and the metric says that higher is"
                     : "higher is better for this figure, and the metric says that lower is",
                 stated == BETTER_LOWER ? "give the metric better: lower"
                                        : "give the metric better: higher");
}

static WorkSeen *count_work(Reading *reading, const char *name) {
    WorkSeen *found = NULL;
    EACH (seen, reading->work)
        found = g_str_equal(seen->name, name) ? seen : found;
    if (!found) {
        found = LIST_PUSH(reading->arena, reading->work);
        *found = (WorkSeen){.name = name, .texts.arena = reading->arena};
    }
    found->count++;
    return found;
}

void reading_work(Reading *reading, const char *name, const char *text) {
    if (text)
        words_note(&count_work(reading, name)->texts, text);
}

void reading_work_amount(Reading *reading, const char *name, double amount) {
    if (amount > 0 && isfinite(amount))
        count_work(reading, name)->sum += amount;
}

void words_note(Words *words, const char *text) {
    if (words->count > MOST_SHOWN)
        return;
    for (size_t i = 0; i < words->count; i++)
        if (g_str_equal(words->items[i], text))
            return;
    words_add(words, words->count < MOST_SHOWN ? arena_strdup(words->arena, text) : "others");
}

bool reading_wants_text(const Reading *reading) {
    return reading->selector->metric->better == BETTER_SAME;
}

/* SplitMix64's last steps. A sum of these does not depend on the order of the values. */
static guint64 scramble(guint64 bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

static bool add_converted(Reading *reading, double value, Span span) {
    if (reading->values->len == reading->most_values)
        return reading_fail(reading, CODE_LIMIT,
                            "more than the limit of 10,000,000 samples for a record");
    span = place_in_file(reading, span);
    if (reading->values->len == reading->file.first)
        for (const char *at = span.source->path; *at; at++)
            reading->file.identity = scramble(reading->file.identity + (unsigned char)*at);
    reading->origin += scramble(reading->file.identity ^ ((guint64)span.line << 32 | span.column));
    if (value <= 0 && reading->selector->metric->is_speed && !reading->first_zero.source)
        reading->first_zero = span;
    g_array_append_val(reading->values, value);
    return true;
}

static bool add_number(Reading *reading, double value, Span span) {
    if (reading->unit)
        units_convert(&value, reading->unit, reading->selector->metric->unit);
    return add_converted(reading, value, span);
}

static bool keep_text(Reading *reading, const char *text, Span span) {
    if (!*text)
        return reading_fail_at(reading, CODE_NO_VALUE, span, "the text here is empty");
    if (reading->text && !g_str_equal(reading->text, text)) {
        reading_fail_at(reading, CODE_AMBIGUOUS_NAME, span, "a second, different text is here");
        findings_help(&reading->faults, "select one text, and give each build a row of its own");
        return false;
    }
    reading->text = reading->text ? reading->text : arena_strdup(reading->arena, text);
    return add_converted(reading, 1, span);
}

static bool parse_non_finite(double *value, const char *text) {
    const char *word = text + (*text == '-' || *text == '+');
    word += *word == '.';
    bool is_nan = g_ascii_strcasecmp(word, "nan") == 0 || g_ascii_strcasecmp(word, "nan(ind)") == 0;
    *value = is_nan ? NAN : *text == '-' ? -INFINITY : INFINITY;
    return is_nan || g_ascii_strcasecmp(word, "inf") == 0 ||
           g_ascii_strcasecmp(word, "infinity") == 0;
}

bool reading_add_text(Reading *reading, const char *text, Span span) {
    if (reading_wants_text(reading))
        return keep_text(reading, text, span);
    Number number = {0};
    if (number_scan(&number, text)) {
        const char *unit = text + number.length + strspn(text + number.length, " ");
        if (!*unit)
            return add_number(reading, number.value, span);
        return units_convert(&number.value, unit, reading->selector->metric->unit) &&
               add_converted(reading, number.value, span);
    }
    bool is_true = g_ascii_strcasecmp(text, "true") == 0;
    if (reading->selector->as == AS_EXAMPLES && (is_true || g_ascii_strcasecmp(text, "false") == 0))
        return add_number(reading, is_true, span);
    return parse_non_finite(&number.value, text) && add_converted(reading, number.value, span);
}

static const char *kind_in_words(const Node *node) {
    static const char *const words[] = {
        [NODE_NULL] = "null",   [NODE_BOOLEAN] = "a boolean", [NODE_NUMBER] = "a number",
        [NODE_STRING] = "text", [NODE_LIST] = "a list",       [NODE_MAP] = "a map"};
    return words[node->kind];
}

/* `item` counts from 1 in the list that `what` names, and is 0 for `what` itself. */
static bool add_scalar(Reading *reading, const Node *node, size_t item, const char *what) {
    if (node->kind == NODE_NUMBER && !reading_wants_text(reading))
        return add_number(reading, node_number(node), node->span);
    if (node->kind == NODE_NUMBER && !node->text && !(fabs(node->number) < 0x1p53))
        return reading_fail_at(reading, CODE_BAD_VALUE, node->span,
                               "a number so long loses its last digits: write it in quotes");
    const char *text = scalar_text(reading->arena, node);
    if (text && reading_add_text(reading, text, node->span))
        return true;
    if (reading->faults.count > 0)
        return false;
    reading_fail_at(reading, CODE_BAD_VALUE, node->span, "%s%s is %s, not %s",
                    item ? arena_printf(reading->arena, "item %zu of ", item) : "", what,
                    kind_in_words(node), reading_wants_text(reading) ? "text" : "a number");
    if (node->kind == NODE_BOOLEAN)
        findings_help(&reading->faults, "for right and wrong answers, add as: examples");
    return false;
}

bool reading_add_node(Reading *reading, const Node *node, bool nested, const char *what) {
    if (node->kind != NODE_LIST)
        return add_scalar(reading, node, 0, what);
    reading->file.is_single = false;
    for (size_t i = 0; i < node->count; i++) {
        const Node *item = node->items[i];
        if (nested && item->kind == NODE_LIST ? !reading_add_node(reading, item, true, what)
                                              : !add_scalar(reading, item, i + 1, what))
            return false;
    }
    return true;
}

bool reading_add_id(Reading *reading, const char *id, Span span) {
    if (reading->ids.count + 1 != reading->values->len)
        return reading_fail_at(reading, CODE_BAD_VALUE, span, "this example has no single score");
    const Span *first = g_hash_table_lookup(reading->id_places, id);
    if (first) {
        reading_fail_at(reading, CODE_REPEATED_ID, span, "the id \"%s\" is also at %s:%u",
                        text_excerpt(reading->arena, id), first->source->path, first->line);
        findings_help(&reading->faults, "keep one run, with \"where\" or a narrower pattern");
        return false;
    }
    char *kept = arena_strdup(reading->arena, id);
    span = place_in_file(reading, span);
    words_add(&reading->ids, kept);
    g_hash_table_insert(reading->id_places, kept, arena_copy(reading->arena, &span, sizeof span));
    return true;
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

static const Node *parse_json(const Source *source, bool repeated_keys, JsonLog *log,
                              Findings *faults) {
    unsigned options = JSON_PYTHON | (repeated_keys ? JSON_LAST_KEY_WINS : JSON_STRICT);
    const Node *values = json_read_all(source, options, log, faults);
    const Source *plain = values ? source : without_colours(faults->arena, source);
    if (plain == source)
        return values;
    faults->count = 0;
    return json_read_all(plain, options, log, faults);
}

static void copy_faults(Reading *reading, const Findings *faults) {
    EACH (fault, *faults) {
        reading_fail_at(reading, fault->code, fault->span, "%s", fault->message);
        if (fault->help)
            findings_help(&reading->faults, "%s", fault->help);
    }
}

const Node *reading_json(Reading *reading, bool repeated_keys) {
    ParsedJson *json = &reading->evidence->json[repeated_keys];
    if (!json->faults.arena) {
        json->faults.arena = reading->arena;
        json->values =
            parse_json(reading->evidence->source, repeated_keys, &json->log, &json->faults);
    }
    copy_faults(reading, &json->faults);
    return json->values;
}

static bool visit_all(Reading *reading, const Node *values, VisitValue *visit, void *context) {
    NODE_EACH_ITEM (value, values)
        if (!visit(reading, value, context))
            return false;
    return values;
}

static void check_passed_over(Reading *reading, const JsonLog *log, const char *key) {
    g_autofree char *quoted = g_strconcat("\"", key, "\":", NULL);
    EACH (line, log->passed_over)
        if (g_str_equal(key, "*") || strstr((*line)->text, quoted))
            reading_set_aside(reading, (*line)->span,
                              "a line has other text before its JSON, and the rest have none",
                              "remove that text, or the whole line if it holds no result");
}

bool reading_each_json(Reading *reading, const char *key, const char *const *unwanted,
                       VisitValue *visit, void *context) {
    const Evidence *evidence = reading->evidence;
    if (!evidence->next_part) {
        const Node *values = reading_json(reading, false);
        check_passed_over(reading, &evidence->json[false].log, key);
        return visit_all(reading, values, visit, context);
    }
    for (size_t offset = 0;;) {
        g_autoptr(Arena) scratch = arena_new();
        Findings faults = {.arena = scratch};
        const Source *part = evidence->next_part(evidence->file, &offset, &faults);
        JsonLog log = {.unwanted = unwanted, .is_part = true};
        const Node *values = part ? parse_json(part, false, &log, &faults) : NULL;
        check_passed_over(reading, &log, key);
        copy_faults(reading, &faults);
        if (!values || !visit_all(reading, values, visit, context))
            return reading->faults.count == 0;
        for (const char *at = part->text; (at = strchr(at, '\n')); at++)
            reading->file.lines_before++;
    }
}

/* A log is whatever many programs wrote to it, so a stray byte does not spoil it. */
static const Source *as_utf8(Arena *arena, const Source *source) {
    if (g_utf8_validate_len(source->text, source->length, NULL))
        return source;
    char *text =
        arena_adopt(arena, g_utf8_make_valid(source->text, (gssize)source->length), g_free);
    return source_new(arena, source->path, text, strlen(text));
}

const Source *reading_log(Reading *reading, bool keeps_colours) {
    Evidence *evidence = reading->evidence;
    if (!evidence->log) {
        evidence->coloured_log = as_utf8(reading->arena, evidence->source);
        evidence->log = without_colours(reading->arena, evidence->coloured_log);
    }
    return keeps_colours ? evidence->coloured_log : evidence->log;
}

const char *reading_encoding_remark(Reading *reading) {
    return reading_log(reading, true) == reading->evidence->source ? ""
                                                                   : ", and the text is not UTF-8";
}

void reading_suggest_key(Reading *reading, const Node *map, const char *wrong) {
    Words keys = {.arena = reading->arena};
    NODE_EACH_PAIR (pair, map)
        if ((pair->value->kind != NODE_STRING || reading_wants_text(reading)) &&
            keys.count < MOST_SUGGESTED)
            words_add(&keys, pair->key->text);
    if (keys.count > 0)
        findings_help(&reading->faults, "%s", words_suggest(&keys, wrong));
}

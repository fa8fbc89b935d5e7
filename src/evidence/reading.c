/* What a reading gathers: values, ids, facts, faults and doubts. */
#include "evidence/reading.h"

#include "study/figure.h"

/* From a place in the text at hand to one in the file, which outlives that text. */
static Span place_in_file(const Reading *reading, Span span) {
    span.source = reading->evidence->source;
    span.line += span.line ? reading->file.lines_before : 0;
    return span;
}

bool reading_fail(Reading *reading, Code code, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    findings_add(&reading->faults, code, place_in_file(reading, span), "%s",
                 arena_vprintf(reading->arena, format, arguments));
    va_end(arguments);
    return false;
}

bool reading_help(Reading *reading, const char *help) {
    if (help)
        findings_help(&reading->faults, "%s", help);
    return false;
}

void reading_doubt(Reading *reading, Code code, Span span, const char *cause, const char *cure) {
    EACH (doubt, reading->doubts)
        if (doubt->code == code)
            return;
    findings_add(&reading->doubts, code, place_in_file(reading, span), "%s", cause);
    findings_help(&reading->doubts, "%s", cure);
}

void reading_set_aside(Reading *reading, Span span, const char *cure, const char *format, ...) {
    if (reading->result->set_aside)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *cause = reading->result->set_aside =
        arena_vprintf(reading->arena, format, arguments);
    va_end(arguments);
    reading->doubts = (Findings){.arena = reading->arena};
    reading_doubt(reading, CODE_SET_ASIDE, span,
                  arena_printf(reading->arena, "%s, so the value is set aside", cause), cure);
}

void reading_check_conflict(Reading *reading, const Source *text) {
    for (const char *at = text->text; at && (at = strstr(at, "<<<<<<< ")); at++)
        if (at == text->text + source_bom_length(text) || strchr("\r\n", at[-1])) {
            reading_set_aside(reading, source_span_at(text, (size_t)(at - text->text)),
                              "keep one side of the conflict", "it holds git's conflict markers");
            return;
        }
}

void reading_check_direction(Reading *reading, Better stated) {
    bool is_lower = stated == BETTER_LOWER;
    reading->better = stated ? stated : reading->better;
    if (stated && reading->selector->metric->better == (is_lower ? BETTER_HIGHER : BETTER_LOWER))
        reading_doubt(
            reading, CODE_WRONG_DIRECTION, (Span){0},
            is_lower ? "lower is better for this figure, and the metric says that higher is"
                     : "higher is better for this figure, and the metric says that lower is",
            is_lower ? "give the metric better: lower" : "give the metric better: higher");
}

static FactSeen *count_fact(Reading *reading, const char *name, bool is_setting) {
    FactSeen *found = NULL;
    EACH (seen, reading->facts)
        found = g_str_equal(seen->name, name) ? seen : found;
    if (!found) {
        found = LIST_PUSH(reading->arena, reading->facts);
        *found = (FactSeen){arena_strdup(reading->arena, name), is_setting,
                            .texts.arena = reading->arena};
    }
    found->count++;
    return found;
}

void reading_work(Reading *reading, const char *name, const char *text) {
    if (text)
        words_note(&count_fact(reading, name, false)->texts, text);
}

void reading_work_amount(Reading *reading, const char *name, double amount) {
    if (amount > 0 && isfinite(amount))
        count_fact(reading, name, false)->sum += amount;
}

void reading_setting(Reading *reading, const char *name, const char *text) {
    if (text && reading->facts.count < MOST_SUGGESTED)
        words_note(&count_fact(reading, name, true)->texts, text);
}

void reading_take_facts(Reading *reading) {
    Arena *arena = reading->arena;
    EACH (seen, reading->facts) {
        double amount = seen->sum / (double)seen->count;
        const char *text = amount > 0
                               ? number_fixed(amount, amount < 100 && fmod(amount, 1) > 0).text
                               : words_join(&seen->texts, ", ", " and ");
        WorkFact fact = {seen->name, arena_strdup(arena, text), amount};
        *LIST_PUSH(arena, *(seen->is_setting ? &reading->result->setup : &reading->result->work)) =
            fact;
        if (seen->texts.count > 1 && reading->selector->as == AS_SAMPLES)
            reading_doubt(
                reading, CODE_MIXED_ROWS, (Span){0},
                arena_printf(arena, "the samples differ in their %s: %s", fact.name, fact.text),
                "select runs of one kind, with \"where\" or a narrower pattern");
    }
}

void words_note(Words *words, const char *text) {
    if (words->count > MOST_SHOWN)
        return;
    for (size_t i = 0; i < words->count; i++)
        if (g_str_equal(words->items[i], text))
            return;
    words_add(words, words->count < MOST_SHOWN ? arena_strdup(words->arena, text) : "others");
}

const char *words_in_short(const Words *words) {
    Words excerpts = {.arena = words->arena};
    EACH (word, *words)
        words_add(&excerpts, text_excerpt(words->arena, *word));
    return words_join(&excerpts, ", ", " and ");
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

/* Where -1 is beyond the ideal, that is the fault to report. */
static bool is_known_score(const Metric *metric) {
    return !metric->is_speed && metric->name.id &&
           (metric->better == BETTER_HIGHER || isnan(metric->ideal)) &&
           known_metric(metric->name.id, strlen(metric->name.id));
}

static bool add_number(Reading *reading, double value, UnitScale scale, Span span) {
    if (reading->values->len == reading->most_values)
        return reading_fail(reading, CODE_LIMIT, (Span){0},
                            "more than the limit of 10,000,000 samples for a record");
    if (value == -1 && (reading->file.marks_not_run || is_known_score(reading->selector->metric)))
        reading_set_aside(reading, span, "select a figure that the run has computed",
                          "-1 stands for a figure that was not computed");
    span = place_in_file(reading, span);
    if (reading->values->len == reading->file.first)
        for (const char *at = span.source->path; *at; at++)
            reading->file.identity = scramble(reading->file.identity + (unsigned char)*at);
    guint64 place = scramble((guint64)span.line << 32 | span.column);
    reading->origin += scramble(reading->file.identity ^ place);
    reading->places += place;
    if (value <= 0 && reading->selector->metric->is_speed && !reading->first_zero.source)
        reading->first_zero = span;
    value = value * scale.times / scale.over;
    g_array_append_val(reading->values, value);
    return true;
}

static bool keep_text(Reading *reading, const char *text, Span span) {
    const char **kept = &reading->result->text;
    if (!*text)
        return reading_fail(reading, CODE_NO_VALUE, span, "the text here is empty");
    if (*kept && !g_str_equal(*kept, text)) {
        reading_fail(reading, CODE_AMBIGUOUS_NAME, span, "a second, different text is here");
        return reading_help(reading, "select one text, and give each build a row of its own");
    }
    *kept = *kept ? *kept : arena_strdup(reading->arena, text);
    return add_number(reading, 1, (UnitScale){1, 1}, span);
}

/* Adds "0.433", "433 us", "180 ± 0.4" or "nan". False with no fault if the text is none of those.
 * What follows a ± is not read, since nothing says what it is. */
static bool add_text(Reading *reading, const char *text, Span span) {
    if (reading_wants_text(reading))
        return keep_text(reading, text, span);
    Number number = {0};
    if (number_scan(&number, text)) {
        const char *rest = text + number.length;
        const char *unit = *rest ? unit_past_margin(rest + strspn(rest, " ")) : rest;
        bool is_stated = !*unit || (reading->selector->tool &&
                                    unit_after_number(unit) == reading->file.stated_unit &&
                                    reading->file.stated_unit);
        UnitScale scale =
            is_stated ? reading->scale : unit_scale(unit, reading->selector->metric->unit);
        return scale.times > 0 && add_number(reading, number.value, scale, span);
    }
    bool is_true = g_ascii_strcasecmp(text, "true") == 0;
    if (reading->selector->as == AS_EXAMPLES && (is_true || g_ascii_strcasecmp(text, "false") == 0))
        return add_number(reading, is_true, reading->scale, span);
    return figure_read_non_finite(&number.value, text) &&
           add_number(reading, number.value, reading->scale, span);
}

static bool add_scalar(Reading *reading, const Node *node) {
    static const char *const kinds[] = {
        [NODE_NULL] = "null",   [NODE_BOOLEAN] = "a boolean", [NODE_NUMBER] = "a number",
        [NODE_STRING] = "text", [NODE_LIST] = "a list",       [NODE_MAP] = "a map"};
    if (node->kind == NODE_NUMBER && !reading_wants_text(reading))
        return add_number(reading, node_number(node), reading->scale, node->span);
    if (node->kind == NODE_NUMBER && !node->text && !(fabs(node->number) < 0x1p53))
        return reading_fail(reading, CODE_BAD_VALUE, node->span,
                            "a number so long loses its last digits: write it in quotes");
    const char *text = scalar_text(reading->arena, node);
    if (text && add_text(reading, text, node->span))
        return true;
    if (reading->faults.count > 0)
        return false;
    bool has_unit = text && number_scan(&(Number){0}, text);
    reading_fail(reading, CODE_BAD_VALUE, node->span, "this is %s, not %s", kinds[node->kind],
                 reading_wants_text(reading) ? "text"
                 : has_unit                  ? "a number in a unit that converts to the metric's"
                                             : "a number");
    return node->kind == NODE_BOOLEAN &&
           reading_help(reading, "for right and wrong answers, add as: examples");
}

bool reading_add_node(Reading *reading, const Node *node) {
    reading->file.is_single &= node->kind != NODE_LIST;
    NODE_EACH_ITEM (item, node)
        if (!(reading->selector->tool ? reading_add_node : add_scalar)(reading, item))
            return false;
    return node->kind == NODE_LIST || add_scalar(reading, node);
}

bool reading_add_id(Reading *reading, const char *id, Span span) {
    if (reading->ids.count + 1 != reading->values->len)
        return reading_fail(reading, CODE_BAD_VALUE, span, "this example has no single score");
    const Span *first = g_hash_table_lookup(reading->id_places, id);
    if (first) {
        reading_fail(reading, CODE_REPEATED_ID, span, "the id \"%s\" is also at %s:%u",
                     text_excerpt(reading->arena, id), first->source->path, first->line);
        return reading_help(reading, "keep one run, with \"where\" or a narrower pattern");
    }
    char *kept = arena_strdup(reading->arena, id);
    span = place_in_file(reading, span);
    words_add(&reading->ids, kept);
    g_hash_table_insert(reading->id_places, kept, arena_copy(reading->arena, &span, sizeof span));
    return true;
}

bool reading_suggest_key(Reading *reading, const Node *map, const char *wrong) {
    Words keys = {.arena = reading->arena};
    NODE_EACH_PAIR (pair, map)
        if ((pair->value->kind != NODE_STRING || reading_wants_text(reading) ||
             g_ascii_isdigit(*pair->value->text)) &&
            keys.count < MOST_SUGGESTED)
            words_add(&keys, pair->key->text);
    return reading_help(reading, keys.count > 0 ? words_suggest(&keys, wrong) : NULL);
}

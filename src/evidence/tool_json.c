/* One field of one measurement out of a tool's JSON. */
#include "base/text.h"
#include "evidence/tool_entries.h"

#include <math.h>
#include <string.h>

typedef struct {
    Reading *reading;
    const JsonLayout *layout;
    const char *subject; /* for messages: the entry's name in quotes, or "the run" */
    const char *key;     /* of the field, as the file spells it */
    const char *where;
    const char *unit;
} Field;

static const Node *figures_of(const JsonLayout *layout, const Node *entry) {
    return layout->figures_key ? node_get(entry, layout->figures_key) : entry;
}

static const char *find_key(const Field *field, const Node *figures) {
    const JsonLayout *layout = field->layout;
    Arena *arena = field->reading->arena;
    const char *wanted = field->reading->selector->field, *suffix = layout->optional_suffix;
    const char *other = wanted ? NULL : layout->fallback_field;
    if (wanted && suffix)
        other = g_str_has_suffix(wanted, suffix)
                    ? arena_strndup(arena, wanted, strlen(wanted) - strlen(suffix))
                    : arena_printf(arena, "%s%s", wanted, suffix);
    wanted = wanted ? wanted : layout->default_field;
    return other && !node_find(figures, wanted) && node_find(figures, other) ? other : wanted;
}

static bool find_unit(Field *field) {
    Words known = {.arena = field->reading->arena};
    for (const FieldUnit *listed = field->layout->fields; listed->name; listed++) {
        if (g_pattern_match_simple(listed->name, field->key)) {
            field->unit = listed->unit;
            return true;
        }
        words_add(&known, listed->name);
    }
    reading_fail(field->reading, "no-value", "%s is not a figure that can be read", field->where);
    findings_help(&field->reading->faults, "%s", words_suggest(&known, field->key));
    return false;
}

static bool set_unit(const Field *field, const Node *entry) {
    static const char *const times[] = {"ns", "us", "ms", "s", NULL};
    if (g_strcmp0(field->unit, UNIT_IN_ENTRY) != 0)
        return reading_set_unit(field->reading, field->unit);
    const char *unit = node_get_text(entry, field->layout->unit_key);
    if (unit && g_strv_contains(times, unit))
        return reading_set_unit(field->reading, unit);
    return reading_fail(field->reading, "bad-unit", "%s has no known %s", field->subject,
                        field->layout->unit_key);
}

/* An accuracy of 0.55 taken for 0.55 % would make a tolerance a hundred times too wide. */
static bool is_fraction_as_percent(const Field *field, const Node *value) {
    const Selector *selector = field->reading->selector;
    return !field->unit && !selector->unit && g_strcmp0(selector->target.unit, "%") == 0 &&
           fabs(node_number(value)) <= 1;
}

static bool read_entry(const Field *field, const Node *entry) {
    Reading *reading = field->reading;
    const char *count_key = field->layout->count_key;
    const Node *figures = figures_of(field->layout, entry);
    const Pair *pair = node_find(figures, field->key);
    if (!pair) {
        reading_fail(reading, "no-value", "%s has no field \"%s\"", field->subject,
                     text_excerpt(reading->arena, field->key));
        reading_suggest_key(reading, figures, field->key);
        return false;
    }
    if (is_fraction_as_percent(field, pair->value)) {
        reading_fail(reading, "bad-unit", "%s looks like a fraction, and the metric is in %%",
                     field->where);
        findings_help(&reading->faults,
                      "drop the metric's unit, or confirm with unit: \"%%\" here");
        return false;
    }
    if (!set_unit(field, entry) || !reading_add_node(reading, pair->value, true, field->where))
        return false;
    if (count_key && pair->value->kind == NODE_LIST && node_get(figures, count_key) &&
        node_number(node_get(figures, count_key)) != pair->value->count)
        return reading_fail(reading, "bad-value", "%s does not have one sample for each of its %s",
                            field->where, count_key);
    return true;
}

static bool is_warm_up(const Field *field, const Node *entry) {
    const char *key = field->layout->start_key;
    return key && node_number(node_get(entry, key)) < field->reading->selector->warmup;
}

static bool read_entries(Field *field, const Node *const *entries, size_t count) {
    Reading *reading = field->reading;
    const JsonLayout *layout = field->layout;
    for (size_t i = 0; layout->has_failed && i < count; i++)
        if (layout->has_failed(entries[i]))
            return reading_fail(reading, "failed-run", "%s marks %s as failed, in whole or in part",
                                reading->selector->tool->name, field->subject);
    field->key = find_key(field, figures_of(layout, entries[0]));
    field->where = arena_printf(reading->arena, "\"%s\" of %s",
                                text_excerpt(reading->arena, field->key), field->subject);
    if (node_find(figures_of(layout, entries[0]), field->key) && !find_unit(field))
        return false;
    reading->is_single = count == 1;
    for (size_t i = 0; i < count; i++)
        if (!is_warm_up(field, entries[i]) && !read_entry(field, entries[i]))
            return false;
    if (layout->start_key && reading->values->len == 0)
        return reading_fail(reading, "no-value", "every query starts before the warm-up ends");
    return true;
}

bool tool_read_json(Reading *reading, const JsonLayout *layout) {
    const NamedEntries *named = tool_find_entries(reading, layout);
    if (!named)
        return false;
    Field field = {.reading = reading, .layout = layout, .subject = "the run"};
    if (*named->name)
        field.subject =
            arena_printf(reading->arena, "\"%s\"", text_excerpt(reading->arena, named->name));
    if (named->runs.count > 0)
        return read_entries(&field, named->runs.items, named->runs.count);
    return read_entries(&field, named->summaries.items, named->summaries.count);
}

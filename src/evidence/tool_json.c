/* One field of one measurement out of a tool's JSON. */
#include "base/text.h"
#include "evidence/reading.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *name; /* empty where the tool has no names */
    LIST_OF(const Node *) runs, summaries;
} NamedEntries;

struct EntryIndex {
    GHashTable *by_name;
    Words names; /* in the file's order */
};

static void add_under(Arena *arena, EntryIndex *index, const char *name, const Node *entry,
                      EntryRole role) {
    NamedEntries *named = g_hash_table_lookup(index->by_name, name);
    if (!named) {
        named = ARENA_NEW(arena, NamedEntries, 1);
        named->name = name;
        g_hash_table_insert(index->by_name, (char *)name, named);
    }
    if (role == ENTRY_RUN)
        *LIST_PUSH(arena, named->runs) = entry;
    else
        *LIST_PUSH(arena, named->summaries) = entry;
}

static void add_entry(Arena *arena, EntryIndex *index, const JsonLayout *layout, const Node *entry,
                      const char *key) {
    EntryRole role = layout->role_of ? layout->role_of(entry) : ENTRY_RUN;
    const char *name = layout->name_of ? layout->name_of(arena, entry, key) : "";
    const char *other =
        layout->other_name_key ? node_get_text(entry, layout->other_name_key) : NULL;
    name = name ? name : other;
    if (entry->kind != NODE_MAP || role == ENTRY_IGNORED || !name)
        return;
    if (!g_hash_table_contains(index->by_name, name))
        words_add(&index->names, name);
    add_under(arena, index, name, entry, role);
    if (other && !g_str_equal(other, name))
        add_under(arena, index, other, entry, role);
}

static const EntryIndex *index_entries(Arena *arena, const JsonLayout *layout, const Node *values) {
    EntryIndex *index = ARENA_NEW(arena, EntryIndex, 1);
    index->names.arena = arena;
    index->by_name = arena_adopt(arena, g_hash_table_new(g_str_hash, g_str_equal),
                                 (GDestroyNotify)g_hash_table_unref);
    NODE_EACH_ITEM (value, values) {
        const Node *entries = layout->entries_key ? node_get(value, layout->entries_key) : value;
        NODE_EACH_ITEM (entry, entries)
            add_entry(arena, index, layout, entry, NULL);
        NODE_EACH_PAIR (pair, layout->entries_key ? entries : NULL)
            add_entry(arena, index, layout, pair->value, pair->key->text);
        if (!layout->entries_key)
            add_entry(arena, index, layout, value, NULL);
    }
    return index;
}

static const NamedEntries *find_by_name(Reading *reading, const EntryIndex *index) {
    const char *name = reading->selector->name;
    const NamedEntries *named = NULL;
    if (name || index->names.count == 1)
        named = g_hash_table_lookup(index->by_name, name ? name : index->names.items[0]);
    if (named)
        return named;
    if (name)
        reading_fail(reading, "no-value", "no entry is named \"%s\"",
                     text_excerpt(reading->arena, name));
    else
        reading_fail(reading, "ambiguous-name", "it has %zu entries: choose one with \"name\"",
                     index->names.count);
    findings_help(&reading->faults, "%s", words_suggest(&index->names, name ? name : ""));
    return NULL;
}

static bool is_one_measurement(const NamedEntries *named, const JsonLayout *layout) {
    if (!layout->repeats || named->summaries.count > 1)
        return named->runs.count + named->summaries.count == 1;
    for (size_t i = 1; layout->identity_key && i < named->runs.count; i++) {
        double own = node_number(node_get(named->runs.items[i], layout->identity_key));
        double first = node_number(node_get(named->runs.items[0], layout->identity_key));
        if (own < first || own > first)
            return false;
    }
    return true;
}

static void report_several(Reading *reading, const EntryIndex *index, const NamedEntries *named) {
    if (*named->name)
        reading_fail(reading, "ambiguous-name", "several entries are named \"%s\"",
                     text_excerpt(reading->arena, named->name));
    else
        reading_fail(reading, "ambiguous-name", "it holds %zu runs", named->runs.count);
    const char *advice = "give each a name or a file of its own, or select one with \"pointer\"";
    if (index->names.count > 1)
        findings_help(&reading->faults, "%s; %s", advice, words_suggest(&index->names, ""));
    else
        findings_help(&reading->faults, "%s", advice);
}

/* Those of one measurement. NULL after a fault. */
static const NamedEntries *find_entries(Reading *reading, const JsonLayout *layout) {
    Evidence *evidence = reading->evidence;
    const Node *values = reading_json(reading, layout->repeated_keys);
    if (!values)
        return NULL;
    if (evidence->indexed != layout)
        evidence->entries = index_entries(reading->arena, layout, values);
    evidence->indexed = layout;
    if (evidence->entries->names.count == 0) {
        reading_fail(reading, "no-value", "it holds no results of %s",
                     reading->selector->tool->name);
        return NULL;
    }
    const NamedEntries *named = find_by_name(reading, evidence->entries);
    if (!named || is_one_measurement(named, layout))
        return named;
    report_several(reading, evidence->entries, named);
    return NULL;
}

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
    const NamedEntries *named = find_entries(reading, layout);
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

#include "evidence/tool_entries.h"

#include "base/text.h"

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

const NamedEntries *tool_find_entries(Reading *reading, const JsonLayout *layout) {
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

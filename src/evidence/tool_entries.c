/* One field of one measurement out of a tool's entries. */
#include "evidence/reading.h"

static void add_under(Arena *arena, EntryIndex *index, const char *name, ToolEntry entry,
                      EntryRole role) {
    NamedEntries *named = g_hash_table_lookup(index->by_name, name);
    if (!named) {
        named = ARENA_NEW(arena, NamedEntries, 1);

        g_hash_table_insert(index->by_name, (char *)name, named);
    }
    /* A summary follows its runs, and counts only if they are left out. */
    if (role == ENTRY_RUN || named->count == named->summaries)
        *LIST_PUSH(arena, *named) = entry;
    named->summaries += role == ENTRY_SUMMARY;
}

static void add_entry(Reading *reading, EntryIndex *index, ToolEntry entry) {
    Arena *arena = reading->arena;
    const Tool *tool = index->tool;
    rows_enter(reading, 0, (ToolEntry){.node = entry.run}, true);
    rows_enter(reading, 1, entry, true);
    if (!node_is(entry.node, NODE_MAP) || (reading->selector->tool && !where_keeps(reading, true)))
        return;
    entry.node = tool->reshape ? tool->reshape(arena, entry.node) : entry.node;
    EntryRole role = tool->role_of ? tool->role_of(entry.node) : ENTRY_RUN;
    Keys keys = tool->name_keys;
    const char *other = keys && keys[1] ? node_get_text(entry.node, keys[1]) : NULL;
    const char *name = tool->tables    ? entry.key
                       : tool->name_of ? tool->name_of(arena, entry)
                       : keys          ? node_get_text(entry.node, keys[0])
                                       : "";
    name = name ? name : other;
    if (role == ENTRY_IGNORED || !name)
        return;
    if (!g_hash_table_contains(index->by_name, name))
        words_add(&index->names, name);
    *LIST_PUSH(arena, index->all) = entry;
    add_under(arena, index, name, entry, role);
    if (other && !g_str_equal(other, name))
        add_under(arena, index, other, entry, role);
}

static const Node *parse_runs(Reading *reading, const Tool *tool) {
    const Source *source = reading->evidence->source;
    bool is_printed = tool->lines || tool->parse;
    if (is_printed && tool->marks && !tool->read_examples)
        is_printed = !tool_wrote_json(tool, source) &&
                     (!strstr(source->text, "\":") || tool_has_sign(tool, reading->evidence));
    if (is_printed)
        return tool->parse ? tool->parse(reading, tool) : parse_log(reading, tool);
    return reading_json(reading, tool->repeated_keys ? PARSE_REPEATED_KEYS : PARSE_WHOLE);
}

const EntryIndex *tool_index(Reading *reading, const Tool *tool) {
    Evidence *evidence = reading->evidence;
    bool is_whole = !reading->selector->where || reading->selector->pointer;
    if (is_whole && evidence->entries && evidence->entries->tool == tool)
        return evidence->entries;
    const Node *runs = parse_runs(reading, tool);
    if (!runs)
        return NULL;
    EntryIndex *index = ARENA_NEW(reading->arena, EntryIndex, 1);
    *index = (EntryIndex){tool, arena_table(reading->arena), .names.arena = reading->arena};
    NODE_EACH_ITEM (run, runs) {
        const Node *entries = tool->entries_key ? node_get(run, tool->entries_key) : run;
        NODE_EACH_ITEM (entry, entries)
            add_entry(reading, index, (ToolEntry){entry, run, NULL});
        NODE_EACH_PAIR (pair, tool->entries_key ? entries : NULL)
            add_entry(reading, index, (ToolEntry){pair->value, run, pair->key->text});
        if (!tool->entries_key)
            add_entry(reading, index, (ToolEntry){run, NULL, NULL});
    }
    reading->row_count = 0;
    evidence->entries = is_whole ? index : evidence->entries;
    return index;
}

static const NamedEntries *find_by_name(Reading *reading, const EntryIndex *index) {
    const char *name = reading->selector->name;
    const NamedEntries *named = NULL;
    if (name || index->names.count == 1)
        named = g_hash_table_lookup(index->by_name, name ? name : index->names.items[0]);
    /* llama-bench's table has "tg128 @ d4096". */
    g_autoptr(GString) joined = g_string_new(name);
    g_string_replace(joined, " ", "", 0);
    if (named || (name && (named = g_hash_table_lookup(index->by_name, joined->str))))
        return named;
    if (name)
        reading_fail(reading, CODE_NO_VALUE, (Span){0}, "no entry%s is named \"%s\"",
                     reading->selector->where ? " that \"where\" keeps" : "",
                     text_excerpt(reading->arena, name));
    else
        reading_fail(reading, CODE_AMBIGUOUS_NAME, (Span){0},
                     "it has %zu entries: choose one with \"name\"", index->names.count);
    reading_help(reading, words_suggest(&index->names, name ? name : ""));
    return NULL;
}

bool tool_is_one_measurement(const Tool *tool, const NamedEntries *named) {
    if (!tool->repeats || named->summaries > 1)
        return named->count == 1;
    for (size_t i = 1; tool->identity_key && i < named->count; i++) {
        double own = number_at(named->items[i].node, tool->identity_key);
        double first = number_at(named->items[0].node, tool->identity_key);
        if (own < first || own > first)
            return false;
    }
    return true;
}

static bool refuse_several(Reading *reading, const NamedEntries *named) {
    Arena *arena = reading->arena;
    reading_fail(reading, CODE_AMBIGUOUS_NAME, (Span){0}, "it holds %zu runs%s", named->count,
                 tool_has_names(reading->selector->tool) ? " of that name" : "");
    const Node *where = where_apart(arena, reading->selector->tool, named->items,
                                    MIN(named->count, MOST_SUGGESTED), 0);
    return reading_help(reading, where->count ? where_advice(arena, where)
                                              : "give each a name or a file of its own");
}

/* "Mean KLD" is also "mean_kld", and "Min latency (ns)" also "min latency". */
static char *loose_label(const char *label, bool keeps_unit) {
    const char *unit = keeps_unit || !unit_in_name(label) ? NULL : strrchr(label, '(');
    GString *loose = g_string_new(NULL);
    for (const char *at = label; *at && at != unit; at++)
        if (!strchr(" _-()", *at))
            g_string_append_c(loose, g_ascii_tolower(*at));
    return g_string_free(loose, FALSE);
}

/* The file's key for what `field` says. "acc" is also "acc,none", and "KLD" is "Mean KLD". */
static const char *find_key(const Tool *tool, const Node *figures, const char *field) {
    const char *wanted = tool_key(tool, field), *of_mean = wanted;
    if (node_find(figures, wanted))
        return wanted;
    g_autofree char *loose = loose_label(wanted, true);
    if (g_str_has_suffix(loose, ",none"))
        loose[strlen(loose) - strlen(",none")] = '\0';
    for (int keeps_unit = 1; keeps_unit >= 0; keeps_unit--)
        NODE_EACH_PAIR (pair, figures) {
            g_autofree char *label = loose_label(pair->key->text, keeps_unit);
            const char *rest = g_str_has_prefix(label, loose) ? label + strlen(loose) : "?";
            if (!*rest || g_str_equal(rest, ",none"))
                return pair->key->text;
            if (g_str_has_suffix(label, loose) &&
                word_is_among(label, strlen(label) - strlen(loose), " mean avg "))
                of_mean = pair->key->text;
        }
    return of_mean;
}

static bool refuse_field(Reading *reading, const Node *figures, const char *key) {
    const char *shown = text_excerpt(reading->arena, key);
    if (node_find(figures, key))
        return reading_fail(reading, CODE_NO_VALUE, (Span){0},
                            "\"%s\" is not a figure that can be read", shown);
    reading_fail(reading, CODE_NO_VALUE, (Span){0}, "the run has no field \"%s\"", shown);
    return reading_suggest_key(reading, figures, key);
}

/* A score of 0.55 taken for 0.55 % would make a tolerance a hundred times too wide. */
static bool may_be_fraction(const Reading *reading, const FileRow *row, const Node *value) {
    const Selector *selector = reading->selector;
    return !row->unit && !selector->unit && g_strcmp0(selector->metric->unit, "%") == 0 &&
           fabs(scalar_number(value)) <= 1;
}

static bool read_entry(Reading *reading, ToolEntry entry, const char *key) {
    const Tool *tool = reading->selector->tool;
    const Node *figures = tool_figures_of(tool, entry.node);
    FileRow *row = rows_enter(reading, 0, entry, true);
    row->field = key;
    rows_examine(reading);
    const Pair *pair = node_find(figures, key);
    if (!pair || !(row->keys.figure || reading_wants_text(reading)))
        return refuse_field(reading, figures, key);
    const Node *value = pair->value, *rounds = node_get(figures, "rounds");
    if (may_be_fraction(reading, row, value))
        return reading_refuse_fractions(reading, value->span);
    if (row->keys.figure && !row->keys.figure->is_hint && !row->unit)
        return reading_fail(reading, CODE_BAD_UNIT, value->span,
                            "this has no time_unit that converts to the metric's");
    if (!rows_take(reading, value, NULL))
        return false;
    if (value->kind == NODE_LIST && rounds && scalar_number(rounds) != value->count)
        return reading_fail(reading, CODE_BAD_VALUE, value->span,
                            "this list does not have one sample for each of its rounds");
    return true;
}

static bool read_entries(Reading *reading, const ToolEntry *entries, size_t count) {
    const Selector *selector = reading->selector;
    const Tool *tool = selector->tool;
    const char *key = selector->field
                          ? find_key(tool, tool_figures_of(tool, entries->node), selector->field)
                          : tool_headline(tool, entries->node);

    reading->file.is_single = count == 1;
    for (const ToolEntry *entry = entries; entry < entries + count; entry++) {
        if (entry->run != entries->run || (tool->is_one_run && !entry->run && entry > entries &&
                                           !node_find(entry->node, tool->start_key)))
            pool_set_joined_aside(reading, entry->run ? entry->run->span : entry->node->span);
        bool is_warm_up =
            tool->start_key && number_at(entry->node, tool->start_key) < selector->warmup;
        if (!is_warm_up && !read_entry(reading, *entry, key ? key : *tool->headlines))
            return false;
    }
    return !tool->start_key || reading->values->len > reading->file.first ||
           reading_fail(reading, CODE_NO_VALUE, (Span){0},
                        "every query starts before the warm-up ends");
}

bool tool_read(Reading *reading) {
    const Tool *tool = reading->selector->tool;
    const EntryIndex *index = tool_index(reading, tool);
    if (!index || !where_has_kept(reading))
        return false;
    if (index->names.count == 0)
        return reading_fail(reading, CODE_NO_VALUE, (Span){0}, "it holds no results of %s%s",
                            tool->name, evidence_encoding_remark(reading->evidence));
    const NamedEntries *named = find_by_name(reading, index);
    return named &&
           (tool_is_one_measurement(tool, named) ? read_entries(reading, named->items, named->count)
                                                 : refuse_several(reading, named));
}

static bool is_after(Span a, Span b) {
    return a.line > b.line || (a.line == b.line && a.column > b.column);
}

void tool_check_text(Reading *reading, Span first, Span last) {
    const Tool *tool = tool_of_file(reading->evidence);
    const EntryIndex *index = tool && !tool->read_examples ? tool_index(reading, tool) : NULL;
    reading->faults = (Findings){.arena = reading->arena}; /* the expression may still read it */
    for (size_t i = 0; index && i < index->all.count; i++) {
        const ToolEntry *entry = &index->all.items[i];
        bool is_read = first.line && (i == 0 || !is_after(entry->node->span, last)) &&
                       (i + 1 == index->all.count || is_after(entry[1].node->span, first));
        const char *key = "";
        NODE_EACH_PAIR (pair, entry->node)
            if (!is_after(pair->value->span, first) && !is_after(first, pair->value->span) &&
                key_fits("failed|completed", pair->key->text))
                key = pair->key->text;
        if (is_read && reading->file.entry_count > 0 && tool->is_one_run && !entry->run &&
            reading->selector->as == AS_SAMPLES)
            pool_set_joined_aside(reading, entry->node->span);
        if (is_read)
            tool_examine(reading, tool, *entry, key, NULL);
        else if (!tool_has_names(tool)) /* one of several nameless runs is a sample that is lost */
            tool_check_failure(reading, tool, entry->node, key);
    }
}

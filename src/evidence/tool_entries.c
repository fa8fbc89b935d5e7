/* One field of one measurement out of a tool's entries. */
#include "base/number.h"
#include "evidence/reading.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *name; /* empty where the tool has no names */
    LIST_OF(Entry) runs, summaries;
} NamedEntries;

struct EntryIndex {
    GHashTable *by_name;
    Words names; /* in the file's order */
};

static void add_under(Arena *arena, EntryIndex *index, const char *name, Entry entry,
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

static void add_entry(Reading *reading, EntryIndex *index, const EntryLayout *layout, Entry entry) {
    Arena *arena = index->names.arena;
    if (!node_is(entry.node, NODE_MAP) ||
        !where_keeps(reading, (const Node *[]){entry.run, entry.node}, 2, true))
        return;
    entry.node = layout->reshape ? layout->reshape(arena, entry.node) : entry.node;
    EntryRole role = layout->role_of ? layout->role_of(entry.node) : ENTRY_RUN;
    const char *name = layout->name_of ? layout->name_of(arena, entry) : "";
    const char *other =
        layout->other_name_key ? node_get_text(entry.node, layout->other_name_key) : NULL;
    name = name ? name : other;
    if (role == ENTRY_IGNORED || !name)
        return;
    if (!g_hash_table_contains(index->by_name, name))
        words_add(&index->names, name);
    add_under(arena, index, name, entry, role);
    if (other && !g_str_equal(other, name))
        add_under(arena, index, other, entry, role);
}

/* Of the entries that `where` keeps. */
static const EntryIndex *index_entries(Reading *reading, const EntryLayout *layout) {
    Arena *arena = reading->arena;
    const Node *values =
        layout->parse ? layout->parse(reading) : reading_json(reading, layout->repeated_keys);
    if (!values)
        return NULL;
    EntryIndex *index = ARENA_NEW(arena, EntryIndex, 1);
    index->names.arena = arena;
    index->by_name = arena_adopt(arena, g_hash_table_new(g_str_hash, g_str_equal),
                                 (GDestroyNotify)g_hash_table_unref);
    NODE_EACH_ITEM (run, values) {
        const Node *entries = layout->entries_key ? node_get(run, layout->entries_key) : run;
        NODE_EACH_ITEM (entry, entries)
            add_entry(reading, index, layout, (Entry){entry, run, NULL});
        NODE_EACH_PAIR (pair, layout->entries_key ? entries : NULL)
            add_entry(reading, index, layout, (Entry){pair->value, run, pair->key->text});
        if (!layout->entries_key)
            add_entry(reading, index, layout, (Entry){run, NULL, NULL});
    }
    return index;
}

static const EntryIndex *find_index(Reading *reading, const EntryLayout *layout) {
    Evidence *evidence = reading->evidence;
    if (reading->selector->where)
        return index_entries(reading, layout);
    if (evidence->indexed != layout || !evidence->entries)
        evidence->entries = index_entries(reading, layout);
    evidence->indexed = layout;
    return evidence->entries;
}

static const NamedEntries *find_by_name(Reading *reading, const EntryIndex *index) {
    const char *name = reading->selector->name;
    const NamedEntries *named = NULL;
    if (name || index->names.count == 1)
        named = g_hash_table_lookup(index->by_name, name ? name : index->names.items[0]);
    if (named)
        return named;
    if (name)
        reading_fail(reading, CODE_NO_VALUE, "no entry%s is named \"%s\"",
                     reading->selector->where ? " that \"where\" keeps" : "",
                     text_excerpt(reading->arena, name));
    else
        reading_fail(reading, CODE_AMBIGUOUS_NAME, "it has %zu entries: choose one with \"name\"",
                     index->names.count);
    findings_help(&reading->faults, "%s", words_suggest(&index->names, name ? name : ""));
    return NULL;
}

static bool is_one_measurement(const NamedEntries *named, const EntryLayout *layout) {
    if (!layout->repeats || named->summaries.count > 1)
        return named->runs.count + named->summaries.count == 1;
    for (size_t i = 1; layout->identity_key && i < named->runs.count; i++) {
        double own = scalar_number(node_get(named->runs.items[i].node, layout->identity_key));
        double first = scalar_number(node_get(named->runs.items[0].node, layout->identity_key));
        if (own < first || own > first)
            return false;
    }
    return true;
}

static void report_several(Reading *reading, const EntryIndex *index, const NamedEntries *named) {
    if (*named->name)
        reading_fail(reading, CODE_AMBIGUOUS_NAME, "several entries are named \"%s\"",
                     text_excerpt(reading->arena, named->name));
    else
        reading_fail(reading, CODE_AMBIGUOUS_NAME, "it holds %zu runs", named->runs.count);
    const Entry *runs = named->runs.items;
    const char *where =
        named->runs.count > 1 ? where_between(reading->arena, runs[0].node, runs[1].node) : NULL;
    const char *advice = where
                             ? arena_printf(reading->arena, "pick one, as in %s", where)
                             : "give each a name or a file of its own, or pick one with \"where\"";
    if (index->names.count > 1 && !where)
        findings_help(&reading->faults, "%s; %s", advice, words_suggest(&index->names, ""));
    else
        findings_help(&reading->faults, "%s", advice);
}

/* Those of one measurement. */
static const NamedEntries *find_entries(Reading *reading, const EntryLayout *layout) {
    const EntryIndex *index = find_index(reading, layout);
    if (!index || !where_has_kept(reading))
        return NULL;
    if (index->names.count == 0) {
        reading_fail(reading, CODE_NO_VALUE, "it holds no results of %s",
                     reading->selector->tool->name);
        return NULL;
    }
    const NamedEntries *named = find_by_name(reading, index);
    if (!named || is_one_measurement(named, layout))
        return named;
    report_several(reading, index, named);
    return NULL;
}

static const ToolField *find_listed(const EntryLayout *layout, const char *key) {
    const ToolField *listed = layout->fields;
    while (listed->name && !g_pattern_match_simple(listed->name, key))
        listed++;
    return listed->name ? listed : NULL;
}

/* "p99" for p99_ttft_ms and for "99.00 percentile latency"; NULL if the key names no statistic. */
static const char *statistic_of(const char *key, char text[static 32]) {
    static const char *const words[][2] = {{" mean avg ", "mean"},
                                           {" median ", "p50"},
                                           {" min minimum ", "min"},
                                           {" max maximum ", "max"},
                                           {" std stddev ", "stddev"}};
    size_t length = strcspn(key, " _");
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (word_is_among(key, length, words[i][0]))
            return words[i][1];
    Number number = {0};
    if (!number_scan(&number, key + (*key == 'p')))
        return NULL;
    g_snprintf(text, 32, "p%s", number_exact(number.value).text);
    return text;
}

/* What holds for an entry, however it was selected. */
static void examine(Reading *reading, const EntryLayout *layout, Entry entry, const char *key,
                    const ToolField *listed) {
    FileState *file = &reading->file;
    if (layout->describe)
        layout->describe(reading, entry, key);
    char text[32];
    reading_work(reading, "statistic", statistic_of(key, text));
    if (listed)
        reading_check_direction(reading, listed->better);
    double order = layout->order_of ? layout->order_of(entry.node) : NAN;
    if (isnan(order))
        return;
    const char *name = node_get_text(entry.node, "name");
    guint hash = g_str_hash(name ? name : "");
    if (hash == file->order_name && order < file->order)
        reading_set_joined_aside(reading, entry.node->span);
    file->order = order;
    file->order_name = hash;
}

const char *tool_recognise(Reading *reading, Entry entry, const char *field, const char *inner) {
    const Tool *tool = benchmark_tools;
    while (tool->name &&
           !(tool->entries && tool->entries->recognises && tool->entries->recognises(entry)))
        tool++;
    /* Whoever selects the count of failures wants to judge it. */
    if (!tool->name ||
        word_is_among(field, strlen(field),
                      " failed completed num_prompts errors exit_codes error_occurred "))
        return NULL;
    const EntryLayout *layout = tool->entries;
    if (layout->has_failed && layout->has_failed(entry.node) && !reading->set_aside)
        reading_set_aside(reading, entry.node->span,
                          arena_printf(reading->arena,
                                       "%s marks the run as failed, in whole or in part",
                                       tool->name),
                          FAILED_RUN_CURE);
    const char *key = inner && g_strcmp0(field, layout->figures_key) == 0 ? inner : field;
    const ToolField *listed = find_listed(layout, key);
    examine(reading, layout, entry, key, listed);
    bool is_figure =
        listed && !word_is_among(key, strlen(key), " measurements summary parameters ");
    const char *unit = is_figure ? listed->unit : NULL;
    if (g_strcmp0(unit, "fraction") == 0)
        return reading->selector->metric->unit &&
                       fabs(scalar_number(node_get(entry.node, key))) <= 1
                   ? unit
                   : NULL;
    return g_strcmp0(unit, UNIT_IN_ENTRY) != 0 ? unit : NULL;
}

typedef struct {
    Reading *reading;
    const EntryLayout *layout;
    const char *subject; /* for messages: the entry's name in quotes, or "the run" */
    const char *key;     /* of the field, as the file spells it */
    const char *what;
    const ToolField *listed; /* NULL for a text */
} Field;

static const Node *figures_of(const EntryLayout *layout, const Node *entry) {
    return layout->figures_key ? node_get(entry, layout->figures_key) : entry;
}

/* "Mean    KLD" is also "mean_kld", and "Min latency (ns)" also "min latency". */
static char *loose_label(const char *label) {
    GString *loose = g_string_new(NULL);
    for (const char *at = label; *at && !g_str_equal(at, "(ns)"); at++)
        if (!strchr(" _-", *at))
            g_string_append_c(loose, g_ascii_tolower(*at));
    return g_string_free(loose, FALSE);
}

static const char *find_label(const Node *figures, const char *wanted) {
    g_autofree char *loose = loose_label(wanted);
    const char *of_mean = wanted;
    NODE_EACH_PAIR (pair, figures) {
        g_autofree char *label = loose_label(pair->key->text);
        if (g_str_equal(label, loose))
            return pair->key->text;
        if (g_str_has_prefix(label, "mean") && g_str_equal(label + strlen("mean"), loose))
            of_mean = pair->key->text;
    }
    return of_mean;
}

static const char *find_key(const Field *field, const Node *figures) {
    const EntryLayout *layout = field->layout;
    Arena *arena = field->reading->arena;
    const char *wanted = field->reading->selector->field, *suffix = layout->optional_suffix;
    const char *other = wanted ? NULL : layout->fallback_field;
    if (layout->has_labels)
        return wanted                   ? find_label(figures, wanted)
               : *layout->default_field ? layout->default_field
                                        : node_pairs(figures)->key->text;
    if (wanted && suffix)
        other = g_str_has_suffix(wanted, suffix)
                    ? arena_strndup(arena, wanted, strlen(wanted) - strlen(suffix))
                    : arena_printf(arena, "%s%s", wanted, suffix);
    wanted = wanted ? wanted : layout->default_field;
    return other && !node_find(figures, wanted) && node_find(figures, other) ? other : wanted;
}

static bool refuse_unlisted(const Field *field) {
    Words known = {.arena = field->reading->arena};
    for (const ToolField *listed = field->layout->fields; listed->name; listed++)
        words_add(&known, listed->name);
    reading_fail(field->reading, CODE_NO_VALUE, "%s is not a figure that can be read", field->what);
    findings_help(&field->reading->faults, "%s", words_suggest(&known, field->key));
    return false;
}

/* An accuracy of 0.55 taken for 0.55 % would make a tolerance a hundred times too wide. */
static bool refuse_fraction(const Field *field, const Node *value) {
    Reading *reading = field->reading;
    reading_fail_at(reading, CODE_BAD_UNIT, value->span,
                    "%s looks like a fraction, and the metric is in %%", field->what);
    findings_help(&reading->faults, "add unit: fraction; or unit: \"%%\" if it is a percentage");
    return false;
}

static bool set_unit(const Field *field, const Node *entry, const Node *value) {
    static const char *const times[] = {"ns", "us", "ms", "s", NULL};
    Reading *reading = field->reading;
    const Selector *selector = reading->selector;
    const char *unit = field->listed->unit;
    if (g_strcmp0(unit, UNIT_IN_ENTRY) == 0) {
        unit = node_get_text(entry, "time_unit");
        if (!unit || !g_strv_contains(times, unit))
            return reading_fail(reading, CODE_BAD_UNIT, "%s has no known time_unit",
                                field->subject);
    }
    bool is_fraction = g_strcmp0(unit, "fraction") == 0, is_small = fabs(scalar_number(value)) <= 1;
    if ((!unit || is_fraction) && is_small && !selector->unit &&
        g_strcmp0(selector->metric->unit, "%") == 0)
        return refuse_fraction(field, value);
    if (unit && !field->listed->is_hint)
        return reading_set_unit(reading, unit, value->span);
    if (!reading_set_unit(reading, NULL, value->span))
        return false;
    /* A task of one's own may report a percentage under a name that is usually a fraction's. */
    if (!is_fraction || (is_small && selector->unit))
        reading_see_unit(reading, unit ? unit : unit_in_name(field->key), value->span);
    return true;
}

static bool read_entry(const Field *field, Entry entry) {
    Reading *reading = field->reading;
    const char *count_key = field->layout->count_key;
    const Node *figures = figures_of(field->layout, entry.node);
    const Pair *pair = node_find(figures, field->key);
    if (!pair) {
        reading_fail(reading, CODE_NO_VALUE, "%s has no field \"%s\"", field->subject,
                     text_excerpt(reading->arena, field->key));
        reading_suggest_key(reading, figures, field->key);
        return false;
    }
    if (!field->listed && !reading_wants_text(reading))
        return refuse_unlisted(field);
    examine(reading, field->layout, entry, field->key, field->listed);
    if ((field->listed && !set_unit(field, entry.node, pair->value)) ||
        !reading_add_node(reading, pair->value, true, field->what))
        return false;
    if (count_key && pair->value->kind == NODE_LIST && node_get(figures, count_key) &&
        scalar_number(node_get(figures, count_key)) != pair->value->count)
        return reading_fail(reading, CODE_BAD_VALUE,
                            "%s does not have one sample for each of its %s", field->what,
                            count_key);
    return true;
}

static bool is_warm_up(const Field *field, const Node *entry) {
    const char *key = field->layout->start_key;
    return key && scalar_number(node_get(entry, key)) < field->reading->selector->warmup;
}

static bool read_entries(Field *field, const Entry *entries, size_t count) {
    Reading *reading = field->reading;
    const EntryLayout *layout = field->layout;
    for (size_t i = 0; layout->has_failed && i < count; i++)
        if (layout->has_failed(entries[i].node))
            return reading_fail(reading, CODE_FAILED_RUN,
                                "%s marks %s as failed, in whole or in part",
                                reading->selector->tool->name, field->subject);
    field->key = find_key(field, figures_of(layout, entries[0].node));
    field->what = arena_printf(reading->arena, "\"%s\" of %s",
                               text_excerpt(reading->arena, field->key), field->subject);
    field->listed = reading_wants_text(reading) ? NULL : find_listed(layout, field->key);
    reading->file.is_single = count == 1;
    pool_add_for_pattern(reading, entries[0].node, field->key);
    for (size_t i = 0; i < count; i++) {
        if (entries[i].run != entries[0].run)
            reading_set_joined_aside(reading, entries[i].run ? entries[i].run->span : (Span){0});
        if (!is_warm_up(field, entries[i].node) && !read_entry(field, entries[i]))
            return false;
    }
    if (layout->start_key && reading->values->len == reading->file.first)
        return reading_fail(reading, CODE_NO_VALUE, "every query starts before the warm-up ends");
    return true;
}

bool tool_read_entries(Reading *reading, const EntryLayout *layout) {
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

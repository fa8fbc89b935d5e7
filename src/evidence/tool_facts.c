/* What a description says of a file or an entry: whose it is, whether it failed, how it was run. */
#include "evidence/reading.h"

/* What a study varies, what cannot matter and what must not be printed, whatever the tool. */
#define ALWAYS_IGNORED                                                                             \
    "(?i).*(?:dtype|quant(?!i[lt])|precision|(?<!con)version|commit|revision|time_?stamp|path|"    \
    "file_?name|api_?key|secret|passw|header|url|addr).*|"                                         \
    ".*(?:model|tokenizer)(?:[ _](?:name|type|size|source))?|"                                     \
    "(?:.*[ _])?(?:id|dir|directory|folder|file|port|(?<!no_)host|host_?name|date)|"               \
    "variant|weights|checkpoint|node|machine|test_time|label|tag|name|note|description|git_.*|"    \
    "build|run|round|trial|(?:(?:hf|api|access|(?:use_)?auth)_)?token"

enum { SEARCHED = 4 * MEBIBYTE }; /* for the keys of a tool's JSON */

typedef bool HasKey(const void *holder, const char *key);

static bool has_marks(const Tool *tool, HasKey *has, const void *holder) {
    for (Keys marks = tool->marks; marks && *marks; marks++) {
        char keys[80];
        g_strlcpy(keys, *marks, sizeof keys);
        bool has_all = true;
        for (char *rest = keys; has_all && rest;)
            has_all = has(holder, strsep(&rest, " "));
        if (has_all)
            return true;
    }
    return false;
}

static bool map_has(const void *map, const char *key) {
    return node_find(map, key);
}

static bool text_has(const void *holder, const char *key) {
    const Source *source = holder;
    g_autofree char *quoted = g_strconcat("\"", key, "\"", NULL);
    const char *at = source->text, *end = at + MIN(source->length, SEARCHED);
    while (at < end && (at = memmem(at, (size_t)(end - at), quoted, strlen(quoted)))) {
        at += strlen(quoted);
        if (at[strspn(at, " ")] == ':')
            return true;
    }
    return false;
}

/* By the text alone, so that a file that is cut short is still known. */
bool tool_wrote_json(const Tool *tool, const Source *source) {
    return tool->marks && memchr(source->text, '{', MIN(source->length, SEARCHED)) &&
           (!tool->entries_key || text_has(source, tool->entries_key)) &&
           has_marks(tool, text_has, source);
}

bool tool_has_sign(const Tool *tool, Evidence *evidence) {
    const Source *log = evidence_log(evidence, false);
    size_t start = source_bom_length(log);
    for (Keys sign = tool->signs; sign && *sign; sign++)
        if (g_regex_match_full(expression(*sign), log->text + start, (gssize)(log->length - start),
                               0, 0, NULL, NULL))
            return true;
    return false;
}

bool tool_has_names(const Tool *tool) {
    return tool->name_keys || tool->name_of || tool->tables;
}

const Tool *tool_of_file(Evidence *evidence) {
    const Source *source = evidence->source;
    if (!source->text) /* only its samples are read in parts unless the selector says how */
        return benchmark_tools[0];
    if (evidence->is_recognised)
        return evidence->tool;
    evidence->is_recognised = true;
    for (const Tool *const *tool = benchmark_tools; *tool; tool++)
        if (tool_wrote_json(*tool, source))
            return evidence->tool = *tool;
    for (const Tool *const *tool = benchmark_tools; *tool; tool++)
        if (tool_has_sign(*tool, evidence))
            return evidence->tool = *tool;
    return NULL;
}

const Tool *tool_of_entry(ToolEntry entry) {
    for (const Tool *const *listed = benchmark_tools; *listed; listed++) {
        const Tool *tool = *listed;
        if (tool->read_examples ||
            (tool->tables && !(entry.key && node_get(node_get(entry.run, tool->entries_key),
                                                     entry.key) == entry.node)))
            continue;
        if (has_marks(tool, map_has, tool->tables ? entry.run : entry.node))
            return tool;
    }
    return NULL;
}

const char *tool_key(const Tool *tool, const char *label) {
    for (const TextPair *known = tool->labels; known && known->first; known++)
        if (g_ascii_strcasecmp(known->first, label) == 0)
            return known->second;
    return label;
}

const ToolFigure *tool_figure(const Tool *tool, const char *key) {
    const ToolFigure *figure = tool->figures;
    while (figure->pattern && !key_fits(figure->pattern, key))
        figure++;
    return figure->pattern ? figure : NULL;
}

const char *tool_unit(Reading *reading, const ToolFigure *figure, const Node *figures,
                      const char *key) {
    const Node *value = node_get(figures, key);
    const char *unit = figure ? figure->unit : NULL;
    Number number = {0};
    /* A task of one's own may report a percentage under a name that is usually a fraction's. */
    if (g_strcmp0(unit, "fraction") == 0)
        return fabs(scalar_number(value)) > 1 ? NULL : unit;
    if (node_is(value, NODE_STRING) && number_scan(&number, value->text) &&
        unit_after_number(value->text + number.length))
        return unit_after_number(value->text + number.length);
    return unit || !figure || !figure->is_hint ? unit : reading_unit_in_name(reading, key);
}

/* "dtype=auto,add_bos_token=True" */
static const Node *map_of_text(Arena *arena, const char *pairs) {
    Node *map = node_new(arena, NODE_MAP);
    for (char *rest = arena_strdup(arena, pairs); rest;) {
        char *text = strsep(&rest, ","), *key = g_strstrip(strsep(&text, "="));
        if (text)
            node_put_text(arena, map, key, text);
    }
    return map;
}

static void flatten_into(Arena *arena, Node *flat, const Tool *tool, const char *path,
                         const Node *value) {
    if ((value->kind != NODE_MAP && value->kind != NODE_STRING) || !key_fits(tool->opened, path)) {
        node_put(arena, flat, path, value);
        return;
    }
    const Node *map = value->text ? map_of_text(arena, value->text) : value;
    NODE_EACH_PAIR (pair, map)
        flatten_into(arena, flat, tool, arena_concat(arena, path, ".", pair->key->text, NULL),
                     pair->value);
}

const Node *tool_flatten(Arena *arena, const Tool *tool, ToolEntry entry) {
    Node *flat = node_new(arena, NODE_MAP);
    NODE_EACH_PAIR (pair, tool->tables ? NULL : entry.node)
        flatten_into(arena, flat, tool, tool_key(tool, pair->key->text), pair->value);
    bool has_run = tool->entries_key && node_get(entry.run, tool->entries_key);
    NODE_EACH_PAIR (pair, has_run ? entry.run : NULL) {
        const char *key = pair->key->text;
        const Node *value = key_fits(tool->tables, key)
                                ? task_item(entry.run, pair->value, entry.key)
                                : pair->value;
        if (value && !g_str_equal(key, tool->entries_key))
            flatten_into(arena, flat, tool, key, value);
    }
    const Node *defaults = tool->defaults && node_find(flat, tool->defaults_key)
                               ? map_of_text(arena, tool->defaults)
                               : NULL;
    NODE_EACH_PAIR (usual, defaults)
        if (!node_find(flat, usual->key->text))
            node_put(arena, flat, usual->key->text, usual->value);
    return flat;
}

static bool is_among(Keys keys, const char *key) {
    return keys && g_strv_contains(keys, key);
}

bool tool_is_setting(const Tool *tool, const char *path, const Node *value) {
    enum { LONGEST_LIST = 16 };
    /* Nobody types 0.38037498: that is a result, whatever a later version calls it. */
    double millionths = value->kind == NODE_NUMBER ? node_number(value) * 1e6 : 0;
    bool is_result = fabs(millionths - round(millionths)) > 1e-3 && !field_says_what_was_run(path);
    if (is_result || node_item_count(value) > LONGEST_LIST || !key_fits(tool->settings, path) ||
        is_among(tool->failures, path))
        return false;
    for (const TextPair *work = tool->work; work && work->first; work++)
        if (g_str_equal(work->first, path))
            return false;
    const char *dot = strrchr(path, '.');
    const ToolFigure *figure = tool->entries_key ? NULL : tool_figure(tool, path);
    return !(figure && figure->unit) && !key_fits(tool->ignored, path) &&
           !key_fits(ALWAYS_IGNORED, dot ? dot + 1 : path);
}

static const Node *without_ignored(Arena *arena, const Node *value) {
    if (value->kind < NODE_LIST)
        return value;
    Node *kept = node_new(arena, value->kind);
    NODE_EACH_ITEM (item, value)
        node_append(arena, kept, without_ignored(arena, item));
    NODE_EACH_PAIR (pair, value)
        if (!key_fits(ALWAYS_IGNORED, pair->key->text))
            node_put(arena, kept, pair->key->text, without_ignored(arena, pair->value));
    return kept;
}

/* In one spelling, and short enough for a message. NULL for what differs from run to run. */
static const char *fact_text(Arena *arena, const Node *value) {
    enum { LONGEST = 60 };
    const char *text = scalar_text(arena, value);
    double number = NAN;
    if (value->kind == NODE_NULL || (value->kind >= NODE_STRING && value->count == 0) ||
        g_strcmp0(text, "None") == 0 || g_strcmp0(text, "not set") == 0)
        return "none";
    if (text && number_parse(&number, text) && fabs(number) < 0x1p53)
        return arena_strdup(arena, number_exact(number).text);
    if (text && word_is_among(text, strlen(text), " true false "))
        return g_ascii_tolower(*text) == 't' ? "true" : "false";
    if (!text) {
        GString *json = arena_string(arena);
        json_write(json, without_ignored(arena, value));
        text = json->str;
    }
    /* These cannot matter under any name. But /v1/completions is no file. */
    if (key_fits("\\d{4}-\\d\\d-\\d\\d(?:[T _].*)?|(?:[.~]{0,2}/(?!v\\d)|[A-Z]:\\\\).+", text))
        return g_ascii_isdigit(*text) ? "a date" : "a path";
    if (strstr(text, " at 0x")) /* how Python prints a function */
        return NULL;
    return strlen(text) <= LONGEST
               ? text
               : arena_printf(arena, "%s #%08x", text_excerpt(arena, text), g_str_hash(text));
}

static void state_facts(Reading *reading, const Tool *tool, ToolEntry entry, const char *key) {
    g_autoptr(Arena) scratch = arena_new();
    const Node *flat = tool_flatten(scratch, tool, entry);
    const char *stated = "";
    for (const TextPair *work = tool->work; work && work->first; work++) {
        const char *name = work->second;
        const Pair *pair = g_str_equal(name, stated) ? NULL : node_find(flat, work->first);
        if (pair && strstr(name, "tokens"))
            reading_work_amount(reading, name, scalar_number(pair->value));
        else if (pair)
            reading_work(reading, name, fact_text(scratch, pair->value));
        stated = pair ? name : stated;
    }
    /* A table of the user's own may have more figures beside a tool's. */
    NODE_EACH_PAIR (pair, flat)
        if (!g_str_equal(pair->key->text, key) &&
            tool_is_setting(tool, pair->key->text, pair->value) &&
            !(reading->selector->column && unit_in_name(pair->key->text)))
            reading_setting(reading, pair->key->text, fact_text(scratch, pair->value));
}

static bool is_set(const Node *mark) {
    NODE_EACH_ITEM (item, mark)
        if (is_set(item))
            return true;
    return mark && mark->kind != NODE_NULL && mark->kind < NODE_LIST && scalar_number(mark) != 0 &&
           g_strcmp0(mark->text, "") != 0;
}

void tool_check_failure(Reading *reading, const Tool *tool, const Node *entry, const char *key) {
    const Node *mark = tool->has_failed && tool->has_failed(entry) ? entry : NULL;
    for (Keys failure = tool->failures; failure && *failure; failure++)
        mark = is_set(node_get(entry, *failure)) ? node_get(entry, *failure) : mark;
    /* Whoever selects the count of failures wants to judge it. */
    if (!mark || is_among(tool->failures, key) || key_fits("completed|num_prompts", key))
        return;
    reading->file.has_failed = true;
    reading_set_aside(reading, mark->span, FAILED_RUN_CURE,
                      "%s marks the run as failed, in whole or in part", tool->name);
}

/* "p99" for p99_ttft_ms and for "99.00 percentile latency"; NULL if the key names no statistic. */
static const char *statistic_of(Arena *arena, const char *key) {
    static const TextPair words[] = {{" mean avg average ", "mean"},
                                     {" median ", "p50"},
                                     {" min minimum ", "min"},
                                     {" max maximum ", "max"},
                                     {" std stddev ", "stddev"}};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (word_is_among(key, strcspn(key, " _"), words[i].first))
            return words[i].second;
    Number number = {0};
    return number_scan(&number, key + (g_ascii_tolower(*key) == 'p'))
               ? arena_printf(arena, "p%s", number_exact(number.value).text)
               : NULL;
}

static void check_order(Reading *reading, const Tool *tool, const Node *entry) {
    FileState *file = &reading->file;
    double order = NAN;
    for (Keys key = tool->order_keys; key && *key && isnan(order); key++)
        order = number_at(entry, *key);
    if (isnan(order))
        return;
    const char *name = node_get_text(entry, "name");
    guint hash = g_str_hash(name ? name : "");
    if (hash == file->order_name && order < file->order)
        pool_set_joined_aside(reading, entry->span);
    file->order = order;
    file->order_name = hash;
}

void tool_examine(Reading *reading, const Tool *tool, ToolEntry entry, const char *key,
                  const ToolFigure *figure) {
    FileState *file = &reading->file;
    tool_check_failure(reading, tool, entry.node, key);
    check_order(reading, tool, entry.node);
    file->tool = tool;
    if (file->entry_count++ > 0 && tool->repeats)
        return;
    file->marks_not_run = key_fits(tool->not_run, key);
    if (figure && !tool->tables)
        reading_check_direction(reading, figure->better);
    /* A model's size is the same however it is run. */
    if (g_str_has_prefix(key, "model_") || g_str_has_prefix(key, "build_"))
        return;
    if (tool->check)
        tool->check(reading, entry, key);
    state_facts(reading, tool, entry, key);
    if (!tool->tables)
        reading_work(reading, "statistic", statistic_of(reading->arena, key));
}

/* What a description says of an entry's keys: which are figures, and which settings. */
#include "evidence/reading.h"

/* What a study varies, what cannot matter and what must not be printed, whatever the tool. */
#define ALWAYS_IGNORED                                                                             \
    "(?i).*(?:dtype|quant(?!i[lt])|precision|(?<!con)version|commit|revision|time_?stamp|path|"    \
    "file_?name|api_?key|secret|passw|header|url|addr).*|"                                         \
    ".*(?:model|tokenizer)(?:[ _](?:name|type|size|source))?|"                                     \
    "(?:.*[ _])?(?:id|dir|directory|folder|file|port|(?<!no_)host|host_?name|date)|"               \
    "variant|weights|checkpoint|node|machine|test_time|label|tag|name|note|description|git_.*|"    \
    "build|run|round|trial|(?:(?:hf|api|access|(?:use_)?auth)_)?token"

bool tool_has_names(const Tool *tool) {
    return tool->name_keys || tool->name_of || tool->tables;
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

const Node *tool_figures_of(const Tool *tool, const Node *entry) {
    return tool->figures_key ? node_get(entry, tool->figures_key) : entry;
}

/* A task also has an alias, and the lengths that RULER did not run. */
static bool is_score(const Node *value) {
    double number = scalar_number(value);
    return number != -1 && (value->kind == NODE_NUMBER || !isnan(number));
}

const char *tool_headline(const Tool *tool, const Node *entry) {
    for (Keys pattern = tool->headlines; *pattern; pattern++)
        NODE_EACH_PAIR (pair, tool_figures_of(tool, entry))
            if (key_fits(*pattern, pair->key->text) && (!tool->tables || is_score(pair->value)))
                return pair->key->text;
    return NULL;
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

/* A group states nothing of its own, and one of its tasks stands for it. Their order is not fixed.
 * Some of lighteval's tables leave the "|5" of the shots out of their keys. */
const Node *task_item(const Node *run, const Node *table, const char *task) {
    enum { DEEPEST_GROUP = 4 };
    const Node *item = NULL;
    for (int depth = 0; task && !item && depth < DEEPEST_GROUP; depth++) {
        const char *shots = strrchr(task, '|'), *first = NULL;
        g_autofree char *bare = shots ? g_strndup(task, (size_t)(shots - task)) : NULL;
        item = bare && !node_get(table, task) ? node_get(table, bare) : node_get(table, task);
        NODE_EACH_ITEM (member, node_get(node_get(run, "group_subtasks"), task))
            first = !first || g_strcmp0(node_text(member), first) < 0 ? node_text(member) : first;
        task = first;
    }
    return item;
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

bool tool_is_setting(const Tool *tool, const char *path, const Node *value) {
    enum { LONGEST_LIST = 16 };
    /* Nobody types 0.38037498: that is a result, whatever a later version calls it. */
    double millionths = value->kind == NODE_NUMBER ? node_number(value) * 1e6 : 0;
    bool is_result =
        fabs(millionths - round(millionths)) > 1e-3 && kind_of_field(path) < FIELD_SETTING;
    if (is_result || node_item_count(value) > LONGEST_LIST || !key_fits(tool->settings, path) ||
        (tool->failures && g_strv_contains(tool->failures, path)))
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

const char *fact_text(Arena *arena, const Node *value) {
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

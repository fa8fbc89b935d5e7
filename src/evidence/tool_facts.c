/* What a description says of a file or an entry: whose it is, whether it failed, how it was run. */
#include "evidence/reading.h"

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
    if (!mark || (tool->failures && g_strv_contains(tool->failures, key)) ||
        key_fits("completed|num_prompts", key))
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

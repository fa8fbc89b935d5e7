/* What lm-eval writes with --log_samples: a file for each task, with a line for each example and
 * filter. */
#include "evidence/reading.h"

typedef struct {
    const char *task;   /* or NULL */
    const char *metric; /* NULL until the first line names it */
    const char *filter; /* that `field` names after a comma, or NULL */
    Words filters;      /* that the lines have */
    GString *id;
    guint64 prompts;    /* a digest of their hashes, in any order */
    size_t passed_over; /* examples of another length */
} SampleFile;

/* Most of a line is the question and the prompts. `where` may look into the first. */
static const char *const bulk[] = {"doc", "arguments", "resps", "filtered_resps", NULL};

/* The name is samples_TASK_2026-07-13T18-52-24.163524.jsonl. In a file that has been renamed, the
 * name may be a variant's, and so it only serves to tell several files apart. */
static const char *task_of(const Reading *reading) {
    g_autofree char *name = g_path_get_basename(reading->evidence->source->path);
    const char *task = strstr(name, "samples_"), *date = strrchr(name, '_');
    task = task ? task + strlen("samples_") : name;
    if (task > name && date > task && g_pattern_match_simple("_2??\?-?\?-??T*", date))
        return arena_strndup(reading->arena, task, (size_t)(date - task));
    const char *extension = strrchr(task, '.');
    size_t length = extension ? (size_t)(extension - task) : strlen(task);
    return reading->file_count > 1 ? arena_strndup(reading->arena, task, length)
                                   : reading->selector->name;
}

static const char *only_metric(Reading *reading, const Node *line) {
    Words listed = {.arena = reading->arena};
    NODE_EACH_ITEM (name, node_get(line, "metrics"))
        if (node_text(name))
            words_add(&listed, arena_strdup(reading->arena, name->text));
    if (listed.count == 1)
        return listed.items[0];
    reading_fail(reading, CODE_AMBIGUOUS_NAME, line->span, "choose a metric with \"field\"");
    if (listed.count > 0)
        reading_help(reading, words_suggest(&listed, ""));
    else
        reading_suggest_key(reading, line, "");
    return NULL;
}

static bool add_score(Reading *reading, const SampleFile *file, const Node *line) {
    const char *metric = file->metric;
    const Pair *pair = node_find(line, file->metric);
    if (!pair) {
        reading_fail(reading, CODE_NO_VALUE, line->span, "this example has no \"%s\"", metric);
        return reading_suggest_key(reading, line, metric);
    }
    /* For these a line holds the parts of a figure, such as a log-likelihood. */
    if (pair->value->kind == NODE_LIST || strstr(file->metric, "perplexity")) {
        reading_fail(reading, CODE_BAD_VALUE, pair->value->span,
                     "\"%s\" is not the mean of a score for each example", metric);
        return reading_help(reading, "read it from the results file, with tool: lm-eval");
    }
    return reading_add_node(reading, pair->value);
}

static bool add_names(Reading *reading, SampleFile *file, const Node *line) {
    const Node *id = node_get(line, "doc_id");
    const char *number = scalar_text(reading->arena, id), *hash = node_get_text(line, "doc_hash");
    if (!number)
        return reading_fail(reading, CODE_NO_VALUE, line->span, "this example has no \"doc_id\"");
    g_string_assign(file->id, file->task ? file->task : "");
    g_string_append(g_string_append(file->id, file->task ? "/" : ""), number);
    if (hash)
        words_add(&reading->hashes, arena_strdup(reading->arena, hash));
    const char *prompt = node_get_text(line, "prompt_hash");
    file->prompts += prompt ? g_str_hash(prompt) : 0;
    if (reading_add_id(reading, file->id->str, id->span))
        return true;
    return !node_get(line, "filter") && reading->file_count == 1 &&
           reading_help(reading, "the lines may be those of several filters, which early "
                                 "versions do not name: keep the lines of one filter");
}

static bool read_line(Reading *reading, const Node *line, void *context) {
    SampleFile *file = context;
    const char *filter = node_get_text(line, "filter");
    rows_enter(reading, 0, (ToolEntry){line, line, NULL}, true);
    if (!where_keeps(reading, true))
        return true;
    if (filter)
        words_note(&file->filters, filter);
    if (filter && file->filter && !g_str_equal(filter, file->filter))
        return true;
    if (!file->filter && file->filters.count > 1) {
        reading_fail(reading, CODE_AMBIGUOUS_NAME, line->span, "its lines have the filters %s",
                     words_in_short(&file->filters));
        return reading_help(reading,
                            arena_printf(reading->arena, "pick one, as in where: {filter: %s}",
                                         text_excerpt(reading->arena, *file->filters.items)));
    }
    if (!file->metric && !(file->metric = only_metric(reading, line)))
        return false;
    /* RULER names a metric by a length, and gives -1 or nothing to the examples of another. */
    if (g_ascii_isdigit(*file->metric) &&
        (!node_find(line, file->metric) || number_at(line, file->metric) == -1)) {
        file->passed_over++;
        return true;
    }
    return add_score(reading, file, line) && add_names(reading, file, line);
}

/* Early versions wrote one list in place of lines. */
static bool read_value(Reading *reading, const Node *value, void *context) {
    NODE_EACH_ITEM (line, value)
        if (!read_line(reading, line, context))
            return false;
    return node_is(value, NODE_LIST) || read_line(reading, value, context);
}

bool read_lm_eval_samples(Reading *reading) {
    const Selector *selector = reading->selector;
    const char *field = selector->field, *comma = field ? strchr(field, ',') : NULL;
    g_autoptr(GString) id = g_string_new(NULL);
    SampleFile file = {
        .task = task_of(reading),
        .metric = comma ? arena_strndup(reading->arena, field, (size_t)(comma - field)) : field,
        .filter = comma ? comma + 1 : NULL,
        .filters.arena = reading->arena,
        .id = id};
    if (selector->name && !g_str_equal(selector->name, file.task))
        return true;

    if (!reading_each_json(reading, "doc_id", selector->where ? bulk + 1 : bulk, read_value,
                           &file) ||
        !where_has_kept(reading))
        return false;
    if (reading->values->len == reading->file.first && file.passed_over > 0) {
        reading_set_aside(reading, (Span){0}, "select a length that was run",
                          "no example has a score for \"%s\"", file.metric);
        return true;
    }
    if (reading->values->len == reading->file.first && file.filters.count > 0) {
        reading_fail(reading, CODE_NO_VALUE, (Span){0}, "no line has the filter \"%s\"",
                     text_excerpt(reading->arena, file.filter));
        return reading_help(reading, words_suggest(&file.filters, file.filter));
    }
    if (reading->values->len == reading->file.first)
        return reading_fail(reading, CODE_NO_VALUE, (Span){0}, "it holds no examples");
    if (file.filters.count > 0)
        reading_work(reading, "filter", file.filter ? file.filter : file.filters.items[0]);
    reading_work(reading, "metric", file.metric);
    reading->result->task = reading->file_count == 1 || selector->name ? file.task : NULL;
    reading->prompts += file.prompts;
    if (g_str_has_prefix(file.metric, "acc") || g_str_equal(file.metric, "exact_match"))
        reading_check_direction(reading, BETTER_HIGHER);
    return true;
}

/* Makes an entry of the line's scores, and stops. */
static bool list_scores(Reading *reading, const Node *value, void *entries) {
    Arena *arena = reading->arena;
    const Node *line = node_is(value, NODE_LIST) ? node_items(value)[0] : value;
    Node *entry = node_append_new(arena, entries, NODE_MAP);
    const char *filter = node_get_text(line, "filter"), *task = task_of(reading);
    node_put_text(arena, entry, "task", task ? task : "");
    NODE_EACH_PAIR (pair, line)
        if (!isnan(scalar_number(pair->value)) && pair->value->kind != NODE_STRING &&
            !key_fits("doc_id|target|.*perplexity.*", pair->key->text))
            node_put_number(arena, entry,
                            arena_concat(arena, pair->key->text, filter ? "," : NULL, filter, NULL),
                            scalar_number(pair->value));
    return false;
}

const Node *parse_first_lm_eval_sample(Reading *reading, const Tool *tool) {
    Node *entries = node_new(reading->arena, NODE_LIST);
    (void)tool;
    reading_each_json(reading, "doc_id", bulk, list_scores, entries);
    return reading->faults.count == 0 ? entries : NULL;
}

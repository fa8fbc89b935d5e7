/* A selector as it is written, checked for options that cannot go together. */
#include "evidence/reading.h"

static const double TRTEXEC_DEFAULT_WARMUP = 200;

const char *const taking_names[] = {"samples", "one",  "sum",      "mean", "min",
                                    "max",     "last", "examples", NULL};

/* The index of the node's text, in any letter case. After a finding, 0. */
static size_t choose(const Node *node, const Words *known, const char *fault, Findings *findings) {
    for (size_t i = 0; i < known->count; i++)
        if (g_ascii_strcasecmp(node->text, known->items[i]) == 0)
            return i;
    findings_add(findings, CODE_BAD_SELECTOR, node->span, "%s \"%s\"", fault,
                 text_excerpt(findings->arena, node->text));
    findings_help(findings, "%s", words_suggest(known, node->text));
    return 0;
}

static const Tool *read_tool(const Node *name, Findings *findings) {
    Words known = {.arena = findings->arena};
    for (const Tool *const *tool = benchmark_tools; name && *tool; tool++)
        words_add(&known, (*tool)->name);
    return name ? benchmark_tools[choose(name, &known, "unknown tool", findings)] : NULL;
}

static void refuse_key(const Node *map, const char *key, const char *reason, Findings *findings) {
    if (node_get(map, key))
        findings_add(findings, CODE_BAD_SELECTOR, node_find(map, key)->key->span,
                     "\"%s\" has no meaning %s", key, reason);
}

static bool has_star(const char *pointer) {
    return pointer && (strstr(pointer, "/*/") || g_str_has_suffix(pointer, "/*"));
}

/* An option that did nothing would let the author believe in a selection that is not made. */
static void check_options(const Node *map, const Selector *selector, Findings *findings) {
    const Tool *tool = selector->tool;
    bool has_rows = selector->column || has_star(selector->pointer);
    const char *for_tool =
        tool ? arena_printf(findings->arena, "for %s", tool->name) : "without a tool";
    const char *for_rows = tool                ? for_tool
                           : selector->pointer ? "for a pointer without a *"
                                               : "for match";
    if (!tool || !tool_has_names(tool))
        refuse_key(map, "name", for_tool, findings);
    if (!tool)
        refuse_key(map, "field", for_tool, findings);
    if (!tool || !tool->start_key)
        refuse_key(map, "warmup", for_tool, findings);
    if (!has_rows && !tool)
        refuse_key(map, "where", for_rows, findings);
    if (!has_rows || selector->as != AS_EXAMPLES)
        refuse_key(map, "id", has_rows ? "without as: examples" : for_rows, findings);
    if (selector->metric->better == BETTER_SAME)
        refuse_key(map, "unit", "for a text", findings);
    if (tool && tool->needs_field && !selector->field)
        findings_add(findings, CODE_BAD_SELECTOR, map->span,
                     "%s needs a \"field\": it reports many figures", tool->name);
}

static Taking read_taking(const Node *node, const Tool *tool, Findings *findings) {
    Words known = {findings->arena, (const char **)taking_names, AS_EXAMPLES + 1};
    if (node_text(node))
        return (Taking)choose(node, &known, "values cannot be taken as", findings);
    return tool && tool->read_examples ? AS_EXAMPLES : AS_SAMPLES;
}

static void check_taking(const Selector *selector, Findings *findings) {
    const Tool *tool = selector->tool;
    const char *fault = NULL;
    if (selector->metric->better == BETTER_SAME && selector->as > AS_ONE)
        fault = "a metric with better: same takes one text, and no figure is made of it";
    else if (selector->metric->is_speed && selector->as == AS_EXAMPLES)
        fault = "only a quality metric has examples";
    else if (tool && tool->read_examples && selector->as != AS_EXAMPLES)
        fault = "this tool always gives examples, whose value is their mean: leave out \"as\"";
    else if (tool && selector->as == AS_EXAMPLES && !tool->read_examples)
        fault = "this tool writes no results per example; lm-eval-samples reads those of lm-eval";
    if (fault)
        findings_add(findings, CODE_BAD_SELECTOR, selector->map->span, "%s", fault);
}

static void check_where(const Node *where, Findings *findings) {
    bool is_sound = node_pair_count(where) > 0;
    NODE_EACH_PAIR (pair, where)
        is_sound &= pair->value->kind != NODE_LIST && pair->value->kind != NODE_MAP;
    if (!is_sound)
        findings_add(findings, CODE_BAD_SELECTOR, where->span,
                     "\"where\" gives one value for each field, as in {model: small, batch: 8}");
}

static void check_pointer(const Node *pointer, Findings *findings) {
    if (key_fits("/(?:[^~]|~[01])*+", pointer->text))
        return;
    findings_add(findings, CODE_BAD_SELECTOR, pointer->span, "this is not a JSON Pointer");
    findings_help(findings, "write /runs/*/time; inside a key, ~1 stands for / and ~0 for ~");
}

static double read_warmup(const Node *node, Findings *findings) {
    Number number = {.value = node_number(node)};
    const char *unit =
        node->text && number_scan(&number, node->text) ? node->text + number.length : "";
    unit += strspn(unit, " ");
    if (!(number.value >= 0) || (*unit && !unit_convert(&number.value, unit, "ms")))
        findings_add(findings, CODE_BAD_SELECTOR, node->span,
                     "\"warmup\" is a time, such as 200 (milliseconds) or 5 s");
    return number.value;
}

const Selector *selector_with_tool(const Selector *written, const Tool *tool, Findings *findings) {
    size_t before = findings->count;
    Selector *selector = arena_copy(findings->arena, written, sizeof *written);
    selector->tool = tool;
    selector->as = read_taking(node_get(selector->map, "as"), tool, findings);
    if (findings->count == before) {
        check_options(selector->map, selector, findings);
        check_taking(selector, findings);
    }
    return findings->count == before ? selector : NULL;
}

const Selector *selector_new(const Node *map, const Metric *metric, Findings *findings) {
    size_t before = findings->count;
    const Node *warmup = node_get(map, "warmup");
    const Tool *tool = read_tool(node_get(map, "tool"), findings);
    Selector *selector = ARENA_NEW(findings->arena, Selector, 1);
    *selector =
        (Selector){.map = map,
                   .metric = metric,
                   .name = node_get_text(map, "name"),
                   .field = node_get_text(map, "field"),
                   .pointer = node_get_text(map, "pointer"),
                   .column = node_get_text(map, "column"),
                   .pattern = node_get_text(map, "match"),
                   .unit = node_get_text(map, "unit"),
                   .id = node_get_text(map, "id"),
                   .where = node_get(map, "where"),
                   .warmup = warmup ? read_warmup(warmup, findings) : TRTEXEC_DEFAULT_WARMUP};
    Words given = {.arena = findings->arena};
    NODE_EACH_PAIR (pair, map)
        if (pair->value->kind != NODE_NULL &&
            key_fits("tool|pointer|column|match", pair->key->text))
            words_add(&given, pair->key->text);
    if (given.count > 1) {
        findings_add(findings, CODE_BAD_SELECTOR, map->span, "%s cannot go together",
                     words_join(&given, ", ", " and "));
        findings_help(findings, "give one of tool, pointer, column and match");
    }
    if (selector->where)
        check_where(selector->where, findings);
    if (selector->pointer)
        check_pointer(node_get(map, "pointer"), findings);
    if (node_get(map, "match"))
        selector->match = match_compile(node_get(map, "match"), findings);
    if (findings->count > before)
        return NULL;
    return given.count > 0 ? selector_with_tool(selector, tool, findings) : selector;
}

bool selector_takes_lines(const Node *map, const Source *start) {
    const char *pointer = node_get_text(map, "pointer"), *name = node_get_text(map, "tool");
    if (pointer || node_get(map, "column") || node_get(map, "match"))
        return pointer && g_str_has_prefix(pointer, "/*/");
    const Tool *samples = benchmark_tools[0];
    return name ? g_ascii_strcasecmp(name, samples->name) == 0
                : !start || tool_wrote_json(samples, start);
}

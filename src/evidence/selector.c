#include "base/number.h"
#include "evidence/reading.h"

#include <string.h>

static const double TRTEXEC_DEFAULT_WARMUP = 200;

const char *const taking_names[] = {"samples", "one", "sum",      "mean",
                                    "min",     "max", "examples", NULL};

static void check_one_mechanism(const Node *map, Findings *findings) {
    static const char *const mechanisms[] = {"tool", "pointer", "column", "match"};
    Words given = {.arena = findings->arena};
    for (size_t i = 0; i < G_N_ELEMENTS(mechanisms); i++)
        if (node_get(map, mechanisms[i]))
            words_add(&given, mechanisms[i]);
    if (given.count == 0)
        findings_add(findings, CODE_BAD_SELECTOR, map->span,
                     "this does not say where the numbers are");
    else if (given.count > 1)
        findings_add(findings, CODE_BAD_SELECTOR, map->span, "%s cannot go together",
                     words_join(&given, ", ", " and "));
    if (given.count != 1)
        findings_help(findings, "give one of tool, pointer, column and match");
}

static const Tool *find_tool(const Node *name, Findings *findings) {
    Words known = {.arena = findings->arena};
    for (const Tool *tool = benchmark_tools; tool->name; tool++) {
        if (g_ascii_strcasecmp(tool->name, name->text) == 0)
            return tool;
        words_add(&known, tool->name);
    }
    findings_add(findings, CODE_BAD_SELECTOR, name->span, "unknown tool \"%s\"",
                 text_excerpt(findings->arena, name->text));
    findings_help(findings, "%s", words_suggest(&known, name->text));
    return NULL;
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
    const EntryLayout *entries = tool ? tool->entries : NULL;
    bool has_lines = tool && tool->read_examples;
    bool has_rows = selector->column || has_star(selector->pointer);
    const char *for_tool =
        tool ? arena_printf(findings->arena, "for %s", tool->name) : "without a tool";
    const char *for_rows = tool                ? for_tool
                           : selector->pointer ? "for a pointer without a *"
                                               : "for match";
    if (!has_lines && !(entries && entries->name_of))
        refuse_key(map, "name", for_tool, findings);
    if (!tool)
        refuse_key(map, "field", for_tool, findings);
    if (!(entries && entries->start_key))
        refuse_key(map, "warmup", for_tool, findings);
    if (!has_rows && !entries && !has_lines)
        refuse_key(map, "where", for_rows, findings);
    if (!has_rows || selector->as != AS_EXAMPLES)
        refuse_key(map, "id", has_rows ? "without as: examples" : for_rows, findings);
    if (selector->metric->better == BETTER_SAME)
        refuse_key(map, "unit", "for a text", findings);
    if (entries && !entries->default_field && !selector->field)
        findings_add(findings, CODE_BAD_SELECTOR, map->span,
                     "%s needs a \"field\": it reports many figures", tool->name);
}

static Taking read_taking(const Node *node, const Tool *tool, Findings *findings) {
    Words known = {.arena = findings->arena};
    if (!node_text(node))
        return tool && tool->read_examples ? AS_EXAMPLES : AS_SAMPLES;
    for (Taking as = AS_SAMPLES; taking_names[as]; as++) {
        if (g_ascii_strcasecmp(node->text, taking_names[as]) == 0)
            return as;
        words_add(&known, taking_names[as]);
    }
    findings_add(findings, CODE_BAD_SELECTOR, node->span, "values cannot be taken as \"%s\"",
                 text_excerpt(findings->arena, node->text));
    findings_help(findings, "%s", words_suggest(&known, node->text));
    return AS_SAMPLES;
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
        findings_add(findings, CODE_BAD_SELECTOR, selector->span, "%s", fault);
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
    const char *text = pointer->text, *tilde = strchr(text, '~');
    while (tilde && (tilde[1] == '0' || tilde[1] == '1'))
        tilde = strchr(tilde + 1, '~');
    if (*text == '/' && !tilde)
        return;
    findings_add(findings, CODE_BAD_SELECTOR, pointer->span, "this is not a JSON Pointer");
    findings_help(findings, "write /runs/*/time; inside a key, ~1 stands for / and ~0 for ~");
}

static double read_warmup(const Node *node, Findings *findings) {
    Number number = {.value = node_number(node)};
    const char *unit =
        node->text && number_scan(&number, node->text) ? node->text + number.length : "";
    unit += strspn(unit, " ");
    if (!(number.value >= 0) || (*unit && !units_convert(&number.value, unit, "ms")))
        findings_add(findings, CODE_BAD_SELECTOR, node->span,
                     "\"warmup\" is a time, such as 200 (milliseconds) or 5 s");
    return number.value;
}

const Selector *selector_new(const Node *map, const Metric *metric, Findings *findings) {
    size_t before = findings->count;
    const Node *tool = node_get(map, "tool"), *warmup = node_get(map, "warmup");
    Selector *selector = ARENA_NEW(findings->arena, Selector, 1);
    *selector =
        (Selector){.span = map->span,
                   .metric = metric,
                   .tool = tool ? find_tool(tool, findings) : NULL,
                   .name = node_get_text(map, "name"),
                   .field = node_get_text(map, "field"),
                   .pointer = node_get_text(map, "pointer"),
                   .column = node_get_text(map, "column"),
                   .pattern = node_get_text(map, "match"),
                   .unit = node_get_text(map, "unit"),
                   .id = node_get_text(map, "id"),
                   .where = node_get(map, "where"),
                   .warmup = warmup ? read_warmup(warmup, findings) : TRTEXEC_DEFAULT_WARMUP};
    selector->as = read_taking(node_get(map, "as"), selector->tool, findings);
    check_one_mechanism(map, findings);
    if (findings->count == before) {
        check_options(map, selector, findings);
        check_taking(selector, findings);
    }
    if (selector->where)
        check_where(selector->where, findings);
    if (selector->pointer)
        check_pointer(node_get(map, "pointer"), findings);
    if (node_get(map, "match"))
        selector->match = match_compile(node_get(map, "match"), findings);
    return findings->count == before ? selector : NULL;
}

bool selector_takes_lines(const Node *map) {
    const char *pointer = node_get_text(map, "pointer"), *name = node_get_text(map, "tool");
    for (const Tool *tool = benchmark_tools; name && tool->name; tool++)
        if (g_ascii_strcasecmp(tool->name, name) == 0)
            return tool->read_examples;
    return pointer && g_str_has_prefix(pointer, "/*/");
}

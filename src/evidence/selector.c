#include "base/number.h"
#include "base/text.h"
#include "evidence/reading.h"

#include <string.h>

static const double TRTEXEC_DEFAULT_WARMUP = 200;

static void check_one_mechanism(const Node *map, Findings *findings) {
    static const char *const mechanisms[] = {"tool", "pointer", "column", "match"};
    Words given = {.arena = findings->arena};
    for (size_t i = 0; i < G_N_ELEMENTS(mechanisms); i++)
        if (node_get(map, mechanisms[i]))
            words_add(&given, mechanisms[i]);
    if (given.count == 0)
        findings_add(findings, LEVEL_INVALID, "bad-selector", map->span,
                     "this does not say where the numbers are");
    else if (given.count > 1)
        findings_add(findings, LEVEL_INVALID, "bad-selector", map->span, "%s cannot go together",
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
    findings_add(findings, LEVEL_INVALID, "bad-selector", name->span, "unknown tool \"%s\"",
                 text_excerpt(findings->arena, name->text));
    findings_help(findings, "%s", words_suggest(&known, name->text));
    return NULL;
}

/* An option that did nothing would let the author believe in a selection that is not made. */
static void check_options(const Node *map, const Tool *tool, Findings *findings) {
    const JsonLayout *json = tool ? tool->json : NULL;
    const struct {
        const char *key;
        bool applies;
    } options[] = {
        {"name", json && json->name_of}, {"field", tool}, {"warmup", json && json->start_key}};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (node_get(map, options[i].key) && !options[i].applies)
            findings_add(findings, LEVEL_INVALID, "bad-selector",
                         node_find(map, options[i].key)->key->span, "\"%s\" has no meaning %s %s",
                         options[i].key, tool ? "for" : "without", tool ? tool->name : "a tool");
    if (json && !json->default_field && !node_get(map, "field"))
        findings_add(findings, LEVEL_INVALID, "bad-selector", map->span,
                     "%s needs a \"field\": it reports many figures", tool->name);
}

static void check_pointer(const Node *pointer, Findings *findings) {
    const char *text = pointer->text, *tilde = strchr(text, '~');
    while (tilde && (tilde[1] == '0' || tilde[1] == '1'))
        tilde = strchr(tilde + 1, '~');
    if (*text == '/' && !tilde)
        return;
    findings_add(findings, LEVEL_INVALID, "bad-selector", pointer->span,
                 "this is not a JSON Pointer");
    findings_help(findings, "write /runs/*/time; inside a key, ~1 stands for / and ~0 for ~");
}

static double read_warmup(const Node *node, Target target, Findings *findings) {
    Number number = {.value = node_number(node)};
    const char *unit =
        node->text && number_scan(&number, node->text) ? node->text + number.length : "";
    unit += strspn(unit, " ");
    if (!(number.value >= 0) || (*unit && !target.convert(&number.value, unit, "ms")))
        findings_add(findings, LEVEL_INVALID, "bad-selector", node->span,
                     "\"warmup\" is a time, such as 200 (milliseconds) or 5 s");
    return number.value;
}

const Selector *selector_new(const Node *map, Target target, Findings *findings) {
    size_t before = findings->count;
    const Node *tool = node_get(map, "tool"), *warmup = node_get(map, "warmup");
    Selector *selector = ARENA_NEW(findings->arena, Selector, 1);
    *selector = (Selector){.span = map->span,
                           .target = target,
                           .tool = tool ? find_tool(tool, findings) : NULL,
                           .name = node_get_text(map, "name"),
                           .field = node_get_text(map, "field"),
                           .pointer = node_get_text(map, "pointer"),
                           .column = node_get_text(map, "column"),
                           .unit = node_get_text(map, "unit"),
                           .warmup = warmup ? read_warmup(warmup, target, findings)
                                            : TRTEXEC_DEFAULT_WARMUP};
    check_one_mechanism(map, findings);
    if (findings->count == before)
        check_options(map, selector->tool, findings);
    if (selector->pointer)
        check_pointer(node_get(map, "pointer"), findings);
    if (node_get(map, "match"))
        selector->match = match_compile(node_get(map, "match"), findings);
    return findings->count == before ? selector : NULL;
}

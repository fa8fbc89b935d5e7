#include "document/schema/private.h"

#include "base/number.h"
#include "base/text.h"

static bool is_value(Place place) {
    return place.under && place.node == place.under->value;
}

static const char *subject(Arena *arena, Place place) {
    if (!place.under)
        return "this";
    if (place.node == place.under->key)
        return "this key";
    return arena_printf(arena, "%s\"%s\"", is_value(place) ? "" : "an item of ",
                        text_excerpt(arena, place.under->key->text));
}

/* An empty value has no place of its own, and a block's is the line below its key. */
static Span span_of(Place place) {
    bool on_key = is_value(place) && (place.node->kind == NODE_NULL ||
                                      place.node->span.line != place.under->key->span.line);
    return on_key ? place.under->key->span : place.node->span;
}

static const char *found(Arena *arena, const Node *node) {
    if (node->kind == NODE_MAP || node->kind == NODE_LIST)
        return node->kind == NODE_MAP ? "a map" : "a list";
    if (node->kind == NODE_NULL)
        return "empty";
    const char *text = node->text ? node->text : number_exact(node->number).text;
    return arena_printf(arena, "\"%s\"", text_excerpt(arena, arena_strdup(arena, text)));
}

static void gather_choices(const Schema *schema, Words *choices) {
    NODE_EACH_ITEM (choice, schema->choices)
        if (node_text(choice))
            words_add(choices, choice->text);
    EACH (branch, schema->any_of)
        gather_choices(branch->schema, choices);
}

static const char *expected(Arena *arena, const Schema *schema) {
    static const char *const names[TYPE_COUNT] = {
        NULL, "true or false", "a number", "text", "a list", "a map", "a whole number"};
    if (schema->title)
        return schema->title;
    Words forms = {.arena = arena};
    gather_choices(schema, &forms);
    for (unsigned i = 1; !schema->choices && !schema->any_of.count && i < TYPE_COUNT; i++)
        if (schema->types & (1U << i))
            words_add(&forms, names[i]);
    return forms.count ? words_join(&forms, ", ", " or ") : "something else";
}

static const char *hint(Arena *arena, const Schema *schema, const Node *node) {
    Words choices = {.arena = arena};
    gather_choices(schema, &choices);
    bool wrong_type = !(schema->types & (1U << node->kind));
    if (choices.count && node_text(node))
        return words_suggest(&choices, node->text);
    if (wrong_type && node->kind >= NODE_LIST && schema->types & (1U << NODE_STRING))
        return "quote text that holds \": \" or starts with a bracket";
    if (wrong_type && node_text(node) && schema->types & (1U << NODE_LIST))
        return arena_printf(arena, "a list of one is written [%s]",
                            text_excerpt(arena, node->text));

    if (node->kind == NODE_NULL && !schema->description)
        return "give it a value, and quote one that starts with #";
    return schema->description;
}

static void add_help(Findings *findings, const char *help) {
    findings_help(findings, "%s", help ? help : "`studygate schema` describes every key");
}

void schema_report(const Schema *schema, Place place, Findings *findings, const char *fault) {
    findings_add(findings, LEVEL_INVALID, "bad-value", span_of(place), "%s %s",
                 subject(findings->arena, place), fault);
    add_help(findings, schema->description);
}

void schema_report_mismatch(const Schema *schema, Place place, Findings *findings) {
    Arena *arena = findings->arena;
    bool map_is_no_fault = place.node->kind == NODE_MAP && schema->types & (1U << NODE_MAP);
    schema_report(schema, place, findings,
                  arena_printf(arena, "must be %s%s%s", expected(arena, schema),
                               map_is_no_fault ? "" : ", not ",
                               map_is_no_fault ? "" : found(arena, place.node)));
    add_help(findings, hint(arena, schema, place.node));
}

const char *schema_report_unknown_key(const Schema *schema, const Node *map, const Pair *pair,
                                      Findings *findings) {
    Words known = {.arena = findings->arena};
    EACH (property, schema->properties)
        words_add(&known, property->key->text);
    const char *nearest = words_nearest(&known, pair->key->text);
    findings_add(findings, LEVEL_INVALID, "unknown-key", pair->key->span, "unknown key \"%s\"",
                 text_excerpt(findings->arena, pair->key->text));
    bool follows_comma = pair > map->pairs && pair[-1].value->span.line == pair->key->span.line;
    if (!nearest && follows_comma && pair->value->kind == NODE_NULL)
        add_help(findings, "inside { } a comma ends the value: quote text that holds one");
    else
        add_help(findings, words_suggest(&known, pair->key->text));
    return nearest;
}

void schema_report_missing_key(const Schema *schema, Place place, const Node *name,
                               Findings *findings) {
    const Schema *property = properties_find(schema->properties, name);
    Span span = is_value(place) ? place.under->key->span : place.node->span;
    findings_add(findings, LEVEL_INVALID, "missing-key", span, "%s lacks the key \"%s\"",
                 place.under || !schema->title ? subject(findings->arena, place) : schema->title,
                 name->text);
    add_help(findings,
             property && property->description ? property->description : schema->description);
}

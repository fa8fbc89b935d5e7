/* Holds a tree to a compiled schema, and words each fault. */
#include "document/schema/private.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* The value being checked, and the pair that it stands under (NULL at the root): it is the pair's
 * key, its value, or an item of that. */
typedef struct {
    const Node *node;
    const Pair *under;
} Position;

static bool is_value(Position place) {
    return place.under && place.node == place.under->value;
}

static const char *subject(Arena *arena, Position place) {
    if (!place.under)
        return "this";
    if (place.node == place.under->key)
        return "this key";
    return arena_printf(arena, "%s\"%s\"", is_value(place) ? "" : "an item of ",
                        text_excerpt(arena, place.under->key->text));
}

/* Points at the key when the value is empty, or starts on a later line. */
static Span span_of(Position place) {
    const Node *node = place.node;
    const Pair *pair = place.under;
    bool on_key = pair && node == pair->value &&
                  (node->kind == NODE_NULL || node->span.line != pair->key->span.line);
    return on_key ? pair->key->span : node->span;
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

/* `fault` follows the value's name: "must be 2 or more". */
static void report(const Schema *schema, Position place, Findings *findings, const char *fault) {
    findings_add(findings, CODE_BAD_VALUE, span_of(place), "%s %s", subject(findings->arena, place),
                 fault);
    add_help(findings, schema->description);
}

static void report_mismatch(const Schema *schema, Position place, Findings *findings) {
    Arena *arena = findings->arena;
    bool map_is_no_fault = place.node->kind == NODE_MAP && schema->types & (1U << NODE_MAP);
    report(schema, place, findings,
           arena_printf(arena, "must be %s%s%s", expected(arena, schema),
                        map_is_no_fault ? "" : ", not ",
                        map_is_no_fault ? "" : found(arena, place.node)));
    add_help(findings, hint(arena, schema, place.node));
}

/* Returns the known key that was probably meant, or NULL. */
static const char *report_unknown_key(const Schema *schema, const Node *map, const Pair *pair,
                                      Findings *findings) {
    Words known = {.arena = findings->arena};
    EACH (property, schema->properties)
        words_add(&known, property->key->text);
    const char *nearest = words_nearest(&known, pair->key->text);
    findings_add(findings, CODE_UNKNOWN_KEY, pair->key->span, "unknown key \"%s\"",
                 text_excerpt(findings->arena, pair->key->text));
    bool follows_comma = pair > map->pairs && pair[-1].value->span.line == pair->key->span.line;
    if (!nearest && follows_comma && pair->value->kind == NODE_NULL)
        add_help(findings, "inside { } a comma ends the value: quote text that holds one");
    else
        add_help(findings, words_suggest(&known, pair->key->text));
    return nearest;
}

static void report_missing_key(const Schema *schema, Position place, const Node *name,
                               Findings *findings) {
    const Schema *property = properties_find(schema->properties, name);
    Span span = is_value(place) ? place.under->key->span : place.node->span;
    findings_add(findings, CODE_MISSING_KEY, span, "%s lacks the key \"%s\"",
                 place.under || !schema->title ? subject(findings->arena, place) : schema->title,
                 name->text);
    add_help(findings,
             property && property->description ? property->description : schema->description);
}

static bool validate_fully(const Schema *schema, Position place, Findings *findings);

static inline bool validate(const Schema *schema, Position place, Findings *findings) {
    const Node *node = place.node;
    if ((schema->sure_kinds & (1U << node->kind) && node->count > 0) || node->faulty)
        return true;
    bool may_fit = schema->types & (1U << node->kind | 1U << TYPE_INTEGER);
    return (may_fit || findings) && validate_fully(schema, place, findings);
}

static bool nodes_equal(const Node *a, const Node *b) {
    if (!b || a->kind != b->kind)
        return false;
    switch (a->kind) {
    case NODE_NULL:
        return true;
    case NODE_BOOLEAN:
        return node_is_true(a) == node_is_true(b);
    case NODE_NUMBER:
        return node_number(a) == node_number(b);
    case NODE_STRING:
        return node_has_text(a, b->text, b->count);
    default:
        break;
    }
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < node_item_count(a); i++)
        equal = nodes_equal(a->items[i], b->items[i]);
    NODE_EACH_PAIR (pair, a) {
        const Pair *twin = equal ? node_find(b, pair->key->text) : NULL;
        equal = twin && nodes_equal(pair->value, twin->value);
    }
    return equal;
}

static bool pattern_matches(const Pattern *pattern, const char *text) {
    if (pattern->is_id)
        return g_ascii_isalnum(*text) &&
               !text[strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_.+-")];
    if (pattern->regex)
        return g_regex_match(pattern->regex, text, 0, NULL);
    return *text == pattern->text[1] &&
           strncmp(text, pattern->text + 1, pattern->prefix_length) == 0;
}

static bool has_type(const Schema *schema, const Node *node) {
    if (schema->types & (1U << node->kind))
        return true;
    double number = schema->types & (1U << TYPE_INTEGER) ? node_number(node) : NAN;
    return isfinite(number) && number == floor(number);
}

static bool is_a_choice(const Schema *schema, const Node *node) {
    NODE_EACH_ITEM (choice, schema->choices)
        if (nodes_equal(choice, node))
            return true;
    return !schema->choices;
}

/* Text is kept as typed, so a pattern also reads a YAML number such as the id 512. */
static bool has_form(const Schema *schema, const Node *node) {
    bool is_text = node->kind == NODE_STRING || (node->kind == NODE_NUMBER && node->text);
    return has_type(schema, node) && is_a_choice(schema, node) &&
           (!schema->constant || nodes_equal(schema->constant, node)) &&
           (!schema->pattern || !is_text || pattern_matches(schema->pattern, node->text));
}

static bool check_count(const Schema *schema, Position place, Findings *findings, double count,
                        double least, double most, const char *what) {
    if (count >= least && count <= most)
        return true;
    if (findings)
        report(schema, place, findings,
               arena_printf(findings->arena, "must %s at %s %s%s", *what ? "have" : "be",
                            count < least ? "least" : "most",
                            number_exact(count < least ? least : most).text, what));
    return false;
}

static const Node *first_repeat(const Node *list) {
    for (size_t i = 1; i < list->count; i++)
        for (size_t j = 0; j < i; j++)
            if (nodes_equal(list->items[i], list->items[j]))
                return list->items[i];
    return NULL;
}

static bool validate_list(const Schema *schema, Position place, Findings *findings) {
    const Node *list = place.node;
    bool valid =
        check_count(schema, place, findings, list->count, schema->min_items, INFINITY, " item");
    for (size_t i = 0; schema->items && i < list->count && (valid || findings); i++)
        valid &= validate(schema->items, (Position){list->items[i], place.under}, findings);
    const Node *repeat = schema->unique_items ? first_repeat(list) : NULL;
    if (repeat && findings)
        report(schema, (Position){repeat, place.under}, findings, "is repeated");
    return valid && !repeat;
}

/* `meant` gathers the keys that unknown ones are misspellings of. */
static bool validate_pair(const Schema *schema, const Node *map, const Pair *pair, Words *meant,
                          Findings *findings) {
    Position place = {pair->value, pair};
    const Schema *named = properties_find(schema->properties, pair->key);
    bool known = named != NULL, valid = !named || validate(named, place, findings);
    EACH (property, schema->pattern_properties)
        if (pattern_matches(property->pattern, pair->key->text)) {
            known = true;
            valid &= validate(property->schema, place, findings);
        }
    if (schema->property_names)
        valid &= validate(schema->property_names, (Position){pair->key, pair}, findings);
    if (known || !schema->additional_properties)
        return valid;
    if (schema->additional_properties->types)
        return validate(schema->additional_properties, place, findings) && valid;
    const char *nearest = findings ? report_unknown_key(schema, map, pair, findings) : NULL;
    if (nearest)
        words_add_once(meant, nearest);
    return false;
}

static bool is_misspelt(const Schema *schema, const Node *map, const char *name, Words meant) {
    EACH (word, meant)
        if (strcmp(*word, name) == 0)
            return true;
    /* Where any key is allowed, as in a row, the misspelling is reported by whoever reads it. */
    Words wanted = {meant.arena, &name, 1};
    if (schema->additional_properties && schema->additional_properties->types)
        NODE_EACH_PAIR (pair, map)
            if (!properties_find(schema->properties, pair->key) &&
                words_nearest(&wanted, pair->key->text))
                return true;
    return false;
}

static bool validate_map(const Schema *schema, Position place, Findings *findings) {
    const Node *map = place.node;
    Words meant = {.arena = findings ? findings->arena : NULL};
    bool valid = check_count(schema, place, findings, map->count, schema->min_properties,
                             schema->max_properties, " entry");
    for (size_t i = 0; i < map->count && (valid || findings); i++)
        valid &= validate_pair(schema, map, &map->pairs[i], &meant, findings);
    NODE_EACH_ITEM (name, valid || findings ? schema->required : NULL) {
        if (node_find(map, name->text))
            continue;
        if (findings && !is_misspelt(schema, map, name->text, meant))
            report_missing_key(schema, place, name, findings);
        valid = false;
    }
    return valid;
}

static bool validate_by_kind(const Schema *schema, Position place, Findings *findings) {
    switch (place.node->kind) {
    case NODE_MAP:
        return validate_map(schema, place, findings);
    case NODE_LIST:
        return validate_list(schema, place, findings);
    case NODE_NUMBER:
        return (isinf(schema->minimum) && isinf(schema->maximum)) ||
               check_count(schema, place, findings, node_number(place.node), schema->minimum,
                           schema->maximum, "");
    case NODE_STRING:
        return schema->min_length == 0 ||
               check_count(schema, place, findings, (double)g_utf8_strlen(place.node->text, -1),
                           schema->min_length, INFINITY, " character");
    default:
        return true;
    }
}

static bool matches_any(const Schema *schema, Position place) {
    EACH (branch, schema->any_of)
        if (validate(branch->schema, place, NULL))
            return true;
    return schema->any_of.count == 0;
}

static bool validate_fully(const Schema *schema, Position place, Findings *findings) {
    const Node *node = place.node;
    if (!has_form(schema, node)) {
        if (findings)
            report_mismatch(schema, place, findings);
        return false;
    }
    if (schema->reference && !validate(schema->reference, place, findings))
        return false;
    bool valid = validate_by_kind(schema, place, findings);
    EACH (branch, schema->all_of)
        valid &= validate(branch->schema, place, findings);
    if (schema->condition) {
        const Schema *branch =
            validate(schema->condition, place, NULL) ? schema->then : schema->otherwise;
        valid &= !branch || validate(branch, place, findings);
    }
    /* After any other fault, "none of the forms fits" would only repeat it. */
    if (valid && !matches_any(schema, place)) {
        if (findings)
            report_mismatch(schema, place, findings);
        return false;
    }
    return valid;
}

bool schema_validate(const Schema *schema, const Node *node, Findings *findings) {
    return validate(schema, (Position){node, NULL}, findings);
}

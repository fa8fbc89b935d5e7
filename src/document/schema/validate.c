#include "document/schema/private.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static bool validate_fully(const Schema *schema, Place place, Findings *findings);

static inline bool validate(const Schema *schema, Place place, Findings *findings) {
    const Node *node = place.node;
    return (schema->sure_kinds & (1U << node->kind) && node->count > 0) || node->faulty ||
           validate_fully(schema, place, findings);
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

static bool fits_classes(const Pattern *pattern, const char *text) {
    const unsigned char *at = (const unsigned char *)text;
    for (const bool *holds = pattern->first; *at < sizeof pattern->first && holds[*at];
         holds = pattern->rest)
        at++;
    return *text && !*at;
}

static bool pattern_matches(const Pattern *pattern, const char *text) {
    if (pattern->regex)
        return fits_classes(pattern, text) || g_regex_match(pattern->regex, text, 0, NULL);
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

static bool check_count(const Schema *schema, Place place, Findings *findings, double count,
                        double least, double most, const char *what) {
    if (count >= least && count <= most)
        return true;
    if (findings)
        schema_report(schema, place, findings,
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

static bool validate_list(const Schema *schema, Place place, Findings *findings) {
    const Node *list = place.node;
    bool valid =
        check_count(schema, place, findings, list->count, schema->min_items, INFINITY, " item");
    for (size_t i = 0; schema->items && i < list->count && (valid || findings); i++)
        valid &= validate(schema->items, (Place){list->items[i], place.under}, findings);
    const Node *repeat = schema->unique_items ? first_repeat(list) : NULL;
    if (repeat && findings)
        schema_report(schema, (Place){repeat, place.under}, findings, "is repeated");
    return valid && !repeat;
}

/* `meant` gathers the keys that unknown ones are misspellings of. */
static bool validate_pair(const Schema *schema, const Node *map, const Pair *pair, Words *meant,
                          Findings *findings) {
    Place place = {pair->value, pair};
    const Schema *named = properties_find(schema->properties, pair->key);
    bool known = named != NULL, valid = !named || validate(named, place, findings);
    EACH (property, schema->pattern_properties)
        if (pattern_matches(property->pattern, pair->key->text)) {
            known = true;
            valid &= validate(property->schema, place, findings);
        }
    if (schema->property_names)
        valid &= validate(schema->property_names, (Place){pair->key, pair}, findings);
    if (known || !schema->additional_properties)
        return valid;
    if (schema->additional_properties->types)
        return validate(schema->additional_properties, place, findings) && valid;
    const char *nearest = findings ? schema_report_unknown_key(schema, map, pair, findings) : NULL;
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

static bool validate_map(const Schema *schema, Place place, Findings *findings) {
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
            schema_report_missing_key(schema, place, name, findings);
        valid = false;
    }
    return valid;
}

static bool validate_by_kind(const Schema *schema, Place place, Findings *findings) {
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

static bool matches_any(const Schema *schema, Place place) {
    EACH (branch, schema->any_of)
        if (validate(branch->schema, place, NULL))
            return true;
    return schema->any_of.count == 0;
}

static bool validate_fully(const Schema *schema, Place place, Findings *findings) {
    const Node *node = place.node;
    if (!has_form(schema, node)) {
        if (findings)
            schema_report_mismatch(schema, place, findings);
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
            schema_report_mismatch(schema, place, findings);
        return false;
    }
    return valid;
}

bool schema_validate(const Schema *schema, const Node *node, Findings *findings) {
    return validate(schema, (Place){node, NULL}, findings);
}

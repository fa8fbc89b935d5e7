/* A compiled schema, shared by the compiler, the validator and its messages. */
#pragma once

#include "document/schema/schema.h"

/* A bit for each NodeKind, and one more. */
enum { TYPE_INTEGER = NODE_MAP + 1, TYPE_COUNT, ANY_TYPE = (1 << TYPE_COUNT) - 1 };

typedef struct {
    const char *text;
    size_t prefix_length; /* when the pattern is only "^" and letters */
    GRegex *regex;        /* else */
    /* For "^[first][rest]*$": whether each class holds an ASCII character. Every id is matched, and
     * a call of GRegex costs as much as validating a whole row. */
    bool first[128], rest[128];
} Pattern;

typedef struct {
    const Node *key;
    const Pattern *pattern; /* in patternProperties */
    const Schema *schema;
} Property;

typedef LIST_OF(Property) Properties;

struct Schema {
    unsigned types; /* none for the schema `false` */
    /* The kinds of scalar that are valid whatever they hold, if it is not empty. Most of a record
     * is such scalars, and they then cost one test. */
    unsigned sure_kinds;
    const char *title, *description;
    const Schema *reference;
    const Node *choices; /* enum */
    const Node *constant;
    Properties all_of, any_of; /* without names */
    const Schema *condition, *then, *otherwise;

    double minimum, maximum;
    const Pattern *pattern;
    double min_length;

    const Schema *items;
    double min_items;
    bool unique_items;

    Properties properties, pattern_properties, definitions;
    const Schema *additional_properties, *property_names;
    const Node *required;
    double min_properties, max_properties;
};

static inline const Schema *properties_find(Properties properties, const Node *key) {
    EACH (property, properties)
        if (*property->key->text == *key->text &&
            node_has_text(key, property->key->text, property->key->count))
            return property->schema;
    return NULL;
}

/* The value being checked, and the pair that it stands under (NULL at the root): it is the pair's
 * key, its value, or an item of that. Two words, so that it is passed in registers. */
typedef struct {
    const Node *node;
    const Pair *under;
} Place;

/* The node is not of the type, among the choices, or of the form that `schema` asks for. */
void schema_report_mismatch(const Schema *schema, Place place, Findings *findings);

/* `fault` follows the value's name: "must be 2 or more". */
void schema_report(const Schema *schema, Place place, Findings *findings, const char *fault);

/* Returns the known key that was probably meant, or NULL. */
const char *schema_report_unknown_key(const Schema *schema, const Node *map, const Pair *pair,
                                      Findings *findings);
void schema_report_missing_key(const Schema *schema, Place place, const Node *name,
                               Findings *findings);

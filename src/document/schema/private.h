/* A compiled schema, shared by the compiler and the validator. */
#pragma once

#include "document/schema/schema.h"

/* A bit for each NodeKind, and one more. */
enum { TYPE_INTEGER = NODE_MAP + 1, TYPE_COUNT, ANY_TYPE = (1 << TYPE_COUNT) - 1 };

typedef struct {
    const char *text;
    /* GRegex would make `check` a quarter slower, so two patterns that are tried all the time have
     * none: "^" followed by letters, as in "^x-", and that of an id. */
    size_t prefix_length;
    bool is_id;
    GRegex *regex;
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

/* Turns a schema's JSON into structs, and refuses keywords that are not supported. */
#include "document/schema/private.h"

#include "base/asset.h"

#include "document/json/json.h"

#include <math.h>
#include <string.h>

#define DEFINITIONS "#/$defs/"

typedef struct {
    Schema *root;
    Findings *findings;
    GHashTable *patterns; /* by their text, since compiling one is slow */
    LIST_OF(Schema *) schemas;
    bool failed;
} Compiler;

static void refuse(Compiler *compiler, const Pair *keyword) {
    findings_add(compiler->findings, CODE_SYNTAX, keyword->key->span,
                 "the schema keyword \"%s\" is not supported, or not with this value",
                 keyword->key->text);
    compiler->failed = true;
}

const Schema *schema_definition(const Schema *root, const char *name) {
    return properties_find(root->definitions,
                           &(Node){.text = name, .count = (uint32_t)strlen(name)});
}

static const Pattern *compile_pattern(Compiler *compiler, const Pair *keyword, const char *text) {
    Arena *arena = compiler->findings->arena;
    Pattern *pattern = g_hash_table_lookup(compiler->patterns, text);
    if (pattern)
        return pattern;
    pattern = ARENA_NEW(arena, Pattern, 1);
    pattern->text = text;
    g_hash_table_insert(compiler->patterns, (char *)text, pattern);
    if (text[0] == '^' && text[1] && !text[1 + strspn(text + 1, G_CSET_a_2_z "-")]) {
        pattern->prefix_length = strlen(text + 1);
        return pattern;
    }
    pattern->is_id = strcmp(text, "^[A-Za-z0-9][A-Za-z0-9_.+-]*$") == 0;
    if (pattern->is_id)
        return pattern;
    pattern->regex = arena_adopt(arena, g_regex_new(text, G_REGEX_DOLLAR_ENDONLY, 0, NULL),
                                 (GDestroyNotify)g_regex_unref);
    if (!pattern->regex)
        refuse(compiler, keyword);
    return pattern;
}

static unsigned type_bit(const Node *name) {
    static const char *const names[TYPE_COUNT] = {"null",  "boolean", "number", "string",
                                                  "array", "object",  "integer"};
    for (unsigned i = 0; i < TYPE_COUNT; i++)
        if (g_strcmp0(node_text(name), names[i]) == 0)
            return 1U << i;
    return 0;
}

static void compile_into(Compiler *compiler, Schema *schema, const Node *json);

static const Schema *compile(Compiler *compiler, const Node *json) {
    Schema *schema = ARENA_NEW(compiler->findings->arena, Schema, 1);
    compile_into(compiler, schema, json);
    return schema;
}

/* The members of a map, or the items of a list. */
static Properties compile_each(Compiler *compiler, const Node *json) {
    Properties all = {0};
    NODE_EACH_PAIR (pair, json)
        *LIST_PUSH(compiler->findings->arena, all) =
            (Property){pair->key, NULL, compile(compiler, pair->value)};
    NODE_EACH_ITEM (item, json)
        *LIST_PUSH(compiler->findings->arena, all) =
            (Property){NULL, NULL, compile(compiler, item)};
    return all;
}

static const Schema *resolve(const Compiler *compiler, const char *reference) {
    if (strcmp(reference, "#") == 0)
        return compiler->root;
    if (!g_str_has_prefix(reference, DEFINITIONS) ||
        strpbrk(reference + strlen(DEFINITIONS), "/~%"))
        return NULL;
    return schema_definition(compiler->root, reference + strlen(DEFINITIONS));
}

/* Keywords whose value is kept as it is, or as a number or a subschema. */
static bool compile_simple_keyword(Compiler *compiler, Schema *schema, const Pair *keyword) {
    const struct {
        const char *name;
        double *number;
        const Node **node;
        const Schema **subschema;
        Properties *subschemas;
    } keywords[] = {
        {"minimum", .number = &schema->minimum},
        {"maximum", .number = &schema->maximum},
        {"minLength", .number = &schema->min_length},
        {"minItems", .number = &schema->min_items},
        {"minProperties", .number = &schema->min_properties},
        {"maxProperties", .number = &schema->max_properties},
        {"enum", .node = &schema->choices},
        {"const", .node = &schema->constant},
        {"required", .node = &schema->required},
        {"items", .subschema = &schema->items},
        {"additionalProperties", .subschema = &schema->additional_properties},
        {"propertyNames", .subschema = &schema->property_names},
        {"if", .subschema = &schema->condition},
        {"then", .subschema = &schema->then},
        {"else", .subschema = &schema->otherwise},
        {"properties", .subschemas = &schema->properties},
        {"patternProperties", .subschemas = &schema->pattern_properties},
        {"allOf", .subschemas = &schema->all_of},
        {"anyOf", .subschemas = &schema->any_of},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++) {
        if (strcmp(keywords[i].name, keyword->key->text) != 0)
            continue;
        if (keywords[i].number)
            *keywords[i].number = node_number(keyword->value);
        else if (keywords[i].node)
            *keywords[i].node = keyword->value;
        else if (keywords[i].subschema)
            *keywords[i].subschema = compile(compiler, keyword->value);
        else
            *keywords[i].subschemas = compile_each(compiler, keyword->value);
        return true;
    }
    return false;
}

static bool compile_keyword(Compiler *compiler, Schema *schema, const Pair *keyword) {
    static const char *const annotations[] = {"title",    "description", "default",
                                              "examples", "$comment",    NULL};
    const char *name = keyword->key->text, *text = node_text(keyword->value);
    if (g_strv_contains(annotations, name))
        return true;
    if (strcmp(name, "$schema") == 0)
        return g_strcmp0(text, "https://json-schema.org/draft/2020-12/schema") == 0;
    if (strcmp(name, "$defs") == 0)
        return schema == compiler->root;
    if (strcmp(name, "$ref") == 0)
        return text && (schema->reference = resolve(compiler, text));
    if (strcmp(name, "pattern") == 0)
        return text && (schema->pattern = compile_pattern(compiler, keyword, text));
    if (strcmp(name, "uniqueItems") == 0) {
        schema->unique_items = node_is_true(keyword->value);
        return true;
    }
    if (strcmp(name, "type") == 0) {
        schema->types = type_bit(keyword->value);
        NODE_EACH_ITEM (item, keyword->value)
            schema->types |= type_bit(item);
        return schema->types != 0;
    }
    return compile_simple_keyword(compiler, schema, keyword);
}

static void compile_into(Compiler *compiler, Schema *schema, const Node *json) {
    schema->types = json->kind == NODE_MAP || node_is_true(json) ? ANY_TYPE : 0;
    schema->minimum = -INFINITY;
    schema->maximum = schema->max_properties = INFINITY;
    schema->title = node_get_text(json, "title");
    schema->description = node_get_text(json, "description");
    NODE_EACH_PAIR (keyword, json) {
        if (!compile_keyword(compiler, schema, keyword))
            refuse(compiler, keyword);
        EACH (property, schema->pattern_properties)
            property->pattern = compile_pattern(compiler, keyword, property->key->text);
    }
    *LIST_PUSH(compiler->findings->arena, compiler->schemas) = schema;
}

/* Depends on the subschemas' own sure kinds, so it is repeated until none changes. */
static unsigned find_sure_kinds(const Schema *schema) {
    unsigned kinds = schema->types & ((1U << NODE_LIST) - 1);
    if (schema->choices || schema->constant || schema->all_of.count || schema->min_length > 1)
        return 0;
    if (schema->pattern)
        kinds &= ~(1U << NODE_STRING | 1U << NODE_NUMBER);
    if (isfinite(schema->minimum) || isfinite(schema->maximum))
        kinds &= ~(1U << NODE_NUMBER);
    if (schema->reference)
        kinds &= schema->reference->sure_kinds;
    if (schema->any_of.count)
        kinds &= schema->any_of.items[0].schema->sure_kinds;
    if (schema->condition) {
        unsigned integers = schema->condition->types & (1U << TYPE_INTEGER) ? 1U << NODE_NUMBER : 0;
        kinds &= ~(schema->condition->types | integers);
        kinds &= schema->otherwise ? schema->otherwise->sure_kinds : kinds;
    }
    return kinds;
}

const Schema *schema_compile(const Node *json, Findings *findings) {
    g_autoptr(GHashTable) patterns = g_hash_table_new(g_str_hash, g_str_equal);
    Compiler compiler = {ARENA_NEW(findings->arena, Schema, 1), findings, patterns, {0}, false};
    /* Every definition has its address before any is compiled, so references can look ahead. */
    const Node *definitions = node_get(json, "$defs");
    NODE_EACH_PAIR (pair, definitions)
        *LIST_PUSH(findings->arena, compiler.root->definitions) =
            (Property){pair->key, NULL, ARENA_NEW(findings->arena, Schema, 1)};
    NODE_EACH_PAIR (pair, definitions)
        compile_into(&compiler, (Schema *)schema_definition(compiler.root, pair->key->text),
                     pair->value);
    compile_into(&compiler, compiler.root, json);
    for (bool grew = true; grew;) {
        grew = false;
        EACH (schema, compiler.schemas) {
            unsigned kinds = find_sure_kinds(*schema);
            grew |= kinds != (*schema)->sure_kinds;
            (*schema)->sure_kinds = kinds;
        }
    }
    return compiler.failed ? NULL : compiler.root;
}

const Schema *schema_built_in(Arena *arena, const char *path) {
    Findings findings = {.arena = arena};
    const char *text = asset_text(path);
    const Node *json = json_read(source_new(arena, path, text, strlen(text)), 0, &findings);
    const Schema *schema = json ? schema_compile(json, &findings) : NULL;
    if (!schema)
        g_error("%s: %s", path, findings.items[0].message);
    return schema;
}

/* The children of a map or a list: repeated keys, `<<`, and numbers that a comma has split. */
#include "document/yaml/private.h"

#include "base/text.h"

#include <string.h>

/* Above this many keys a hash table beats looking through them. */
enum { FEW_KEYS = 24 };

/* Whether the two were typed as one number, such as 1,200. */
static bool comma_splits_number(const Node *before, const Node *after) {
    return before->text && after->text && g_ascii_isdigit(*after->text) && before->count > 0 &&
           g_ascii_isdigit(before->text[before->count - 1]) &&
           after->span.line == before->span.line &&
           after->span.column == before->span.column + before->span.width + 1 &&
           before->span.width == (uint32_t)g_utf8_strlen(before->text, -1);
}

static Node *report_comma(const Node *before, const Node *after, Findings *findings) {
    Span span = before->span;
    span.width += 1 + after->span.width;
    findings_add(
        findings, CODE_BAD_VALUE, span,
        "the comma ends the value: \"%s,%s\" is read as \"%s\" and \"%s\"",
        text_excerpt(findings->arena, before->text), text_excerpt(findings->arena, after->text),
        text_excerpt(findings->arena, before->text), text_excerpt(findings->arena, after->text));
    findings_help(findings, "write a number with a decimal point and no thousands separator, quote "
                            "text, and put a space after a comma that separates");
    return node_new_faulty(findings->arena, span);
}

/* Where some commas have a space after them, as in [1,200, 1,210], the others are inside numbers.
 * [10,12,14] is three numbers. */
static bool spaces_its_commas(Node **children, size_t count) {
    for (size_t i = 1; i < count; i++) {
        Span before = children[i - 1]->span, after = children[i]->span;
        if (before.line == after.line && after.column > before.column + before.width + 1)
            return true;
    }
    return false;
}

void yaml_finish_list(Node *list, Node **children, size_t count, bool flow, Findings *findings) {
    bool spaced = flow && spaces_its_commas(children, count);
    list->items = ARENA_NEW(findings->arena, const Node *, count);
    for (size_t i = 0; i < count; i++) {
        const Node *item = children[i];
        if (spaced && i + 1 < count && comma_splits_number(item, children[i + 1]) &&
            !strchr(item->text, '.'))
            item = report_comma(item, children[++i], findings);
        list->items[list->count++] = item;
    }
}

typedef struct {
    Node *map;
    GHashTable *places; /* key to Pair, in a large map */
    bool *merged;       /* for each pair: it came through `<<` */
    Findings *findings;
} MapBuilder;

static Pair *find_pair(const MapBuilder *builder, const Node *key) {
    if (builder->places)
        return g_hash_table_lookup(builder->places, key->text);
    for (Pair *pair = builder->map->pairs; pair < builder->map->pairs + builder->map->count; pair++)
        if (*pair->key->text == *key->text && node_has_text(key, pair->key->text, pair->key->count))
            return pair;
    return NULL;
}

static void add_pair(MapBuilder *builder, Pair pair, bool merged) {
    Node *map = builder->map;
    Pair *first = find_pair(builder, pair.key);
    if (!first) {
        first = &map->pairs[map->count++];
        if (builder->places)
            g_hash_table_insert(builder->places, (char *)pair.key->text, first);
    } else if (merged) {
        return;
    } else if (!builder->merged || !builder->merged[first - map->pairs]) {
        findings_add(builder->findings, CODE_DUPLICATE_KEY, pair.key->span,
                     "the key \"%s\" is repeated; it was first given at line %u, column %u",
                     text_excerpt(builder->findings->arena, pair.key->text), first->key->span.line,
                     first->key->span.column);
        findings_help(builder->findings, "keep one of the two");
        return;
    }
    *first = pair;
    if (builder->merged)
        builder->merged[first - map->pairs] = merged;
}

static void merge(MapBuilder *builder, const Node *key, const Node *source) {
    if (source->kind != NODE_MAP && !source->faulty) {
        findings_add(builder->findings, CODE_SYNTAX, key->span,
                     "<< merges a map or a list of maps, and this is neither");
        findings_help(builder->findings, "write <<: *name, where &name marks a map");
    }
    NODE_EACH_PAIR (pair, source)
        add_pair(builder, *pair, true);
}

static bool is_merge_key(const Node *key) {
    return key->text && node_has_text(key, "<<", 2);
}

static size_t count_merged_pairs(Node **children, size_t count) {
    size_t pairs = 0;
    for (size_t i = 0; i < count; i += 2)
        if (is_merge_key(children[i])) {
            const Node *value = children[i + 1];
            pairs += value->kind == NODE_MAP ? value->count : 0;
            NODE_EACH_ITEM (item, value->kind == NODE_LIST ? value : NULL)
                pairs += node_pair_count(item);
        }
    return pairs;
}

/* YAML reads {time: 1,200,300} as time: 1, and then the keys 200 and 300 without values. Returns
 * how many such keys follow the pair at `children[0]`. */
static size_t count_split_digits(Node **children, size_t count) {
    const Node *digits = children[1];
    size_t keys = 0;
    for (size_t i = 2; i < count && !children[1]->faulty; i += 2, keys++) {
        bool has_no_value = children[i + 1]->kind == NODE_NULL && children[i + 1]->count == 0;
        if (!has_no_value || !comma_splits_number(digits, children[i]))
            break;
        digits = children[i];
    }
    return keys;
}

/* False for a key that is the user's own ("x-"), or that has a fault. */
static bool is_usable_key(Pair pair, Findings *findings) {
    const char *key = pair.key->text;
    if (pair.key->faulty)
        return false;
    if (!key) {
        findings_add(findings, CODE_SYNTAX, pair.key->span,
                     "a key must be text, not a list or a map");
        findings_help(findings, "quote a value that starts with a bracket");
        return false;
    }
    if (key[0] == 'x' && key[1] == '-')
        return false;
    /* A no-break space either starts the key, or follows the colon and makes the value part of it.
     */
    bool may_hold_no_break_space = key[0] == '\xC2' || pair.value->count == 0;
    return !may_hold_no_break_space || !yaml_report_no_break_space(key, pair.key->span, findings);
}

static void add_or_merge(MapBuilder *builder, Pair pair) {
    if (!is_merge_key(pair.key)) {
        add_pair(builder, pair, false);
    } else if (pair.value->kind == NODE_LIST) {
        NODE_EACH_ITEM (item, pair.value)
            merge(builder, pair.key, item);
    } else {
        merge(builder, pair.key, pair.value);
    }
}

void yaml_finish_map(Node *map, Node **children, size_t count, bool flow, Findings *findings) {
    size_t merged_pairs = count_merged_pairs(children, count), most = count / 2 + merged_pairs;
    g_autoptr(GHashTable) places =
        most > FEW_KEYS ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    g_autofree bool *merged = merged_pairs ? g_new0(bool, most) : NULL;
    MapBuilder builder = {map, places, merged, findings};
    map->pairs = ARENA_NEW(findings->arena, Pair, most);
    for (size_t i = 0; i < count; i += 2) {
        Pair pair = {children[i], children[i + 1]};
        size_t split = flow ? count_split_digits(children + i, count - i) : 0;
        if (split > 0)
            pair.value = report_comma(pair.value, children[i + 2], findings);
        i += 2 * split;
        if (is_usable_key(pair, findings))
            add_or_merge(&builder, pair);
    }
}

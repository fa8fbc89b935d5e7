/* Builds the tree from libyaml's events: scalars, anchors and the limits. */
#include "document/yaml/yaml.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"
#include "document/yaml/private.h"

#include <string.h>

/* A node with its size and depth, which count against the limits each time an alias repeats it. */
typedef struct {
    Node *node; /* NULL while an anchored collection is still open */
    size_t bytes;
    int height;
} Subtree;

typedef struct {
    Subtree subtree;
    Subtree *anchor;
    size_t first_child;
    bool flow;
} OpenCollection;

typedef struct {
    const Source *source;
    Findings *findings;
    Arena *arena;
    OpenCollection open[LIMIT_NESTING + 1]; /* the first holds the document's root */
    int depth;
    LIST_OF(Node *) children; /* of all open collections */
    size_t capacity;
    GHashTable *anchors;
    size_t expanded_bytes;
    bool may_cut_values;
    LIST_OF(Span) word_ends;
} YamlParse;

static bool refuse(YamlParse *reader, Code code, Span span, const char *message, const char *help) {
    findings_add(reader->findings, code, span, "%s", message);
    findings_help(reader->findings, "%s", help);
    return false;
}

static bool refuse_nesting(YamlParse *reader, Span span) {
    return refuse(reader, CODE_LIMIT, span, "nesting is deeper than the limit of 64",
                  "look for brackets that are never closed");
}

static inline void add_child(YamlParse *reader, Subtree child) {
    Subtree *parent = &reader->open[reader->depth].subtree;
    parent->bytes += child.bytes;
    parent->height = MAX(parent->height, child.height + 1);
    if (reader->children.count == reader->capacity) {
        reader->capacity = MAX(256, reader->capacity * 2);
        reader->children.items = g_renew(Node *, reader->children.items, reader->capacity);
    }
    reader->children.items[reader->children.count++] = child.node;
}

static Subtree *define_anchor(YamlParse *reader, const yaml_char_t *name) {
    if (!reader->anchors)
        reader->anchors = arena_table(reader->arena);
    Subtree *anchor = ARENA_NEW(reader->arena, Subtree, 1);
    g_hash_table_insert(reader->anchors, arena_strdup(reader->arena, (const char *)name), anchor);
    return anchor;
}

static bool check_tag(YamlParse *reader, const yaml_char_t *tag, Span span) {
    static const char *const core[] = {YAML_STR_TAG,  YAML_INT_TAG, YAML_FLOAT_TAG, YAML_BOOL_TAG,
                                       YAML_NULL_TAG, YAML_MAP_TAG, YAML_SEQ_TAG,   NULL};
    return !tag || g_strv_contains(core, (const char *)tag) ||
           refuse(reader, CODE_SYNTAX, span, "only YAML's core tags can be used",
                  "remove the tag, or quote a value that starts with !");
}

static bool is_one_of(const char *text, const char *lower, const char *title, const char *upper) {
    return (text[1] == lower[1] || text[1] == upper[1]) &&
           (strcmp(text, lower) == 0 || strcmp(text, title) == 0 || strcmp(text, upper) == 0);
}

NodeKind yaml_plain_kind(const char *text) {
    switch (*text) {
    case 'N':
    case 'n':
        return is_one_of(text, "null", "Null", "NULL") ? NODE_NULL : NODE_STRING;
    case 'T':
    case 't':
        return is_one_of(text, "true", "True", "TRUE") ? NODE_BOOLEAN : NODE_STRING;
    case 'F':
    case 'f':
        return is_one_of(text, "false", "False", "FALSE") ? NODE_BOOLEAN : NODE_STRING;
    case '~':
        return text[1] ? NODE_STRING : NODE_NULL;
    default:
        return !g_ascii_isalpha(*text) && number_parse(NULL, text) ? NODE_NUMBER : NODE_STRING;
    }
}

static bool expects_key(const YamlParse *reader) {
    const OpenCollection *parent = &reader->open[reader->depth];
    return node_is(parent->subtree.node, NODE_MAP) &&
           (reader->children.count - parent->first_child) % 2 == 0;
}

static Span span_of(const YamlParse *reader, const yaml_event_t *event) {
    return yaml_span(reader->source, event->start_mark, event->end_mark);
}

/* False after a finding. */
static bool check_scalar(YamlParse *reader, const yaml_event_t *event) {
    Span span = span_of(reader, event);
    return check_tag(reader, event->data.scalar.tag, span) &&
           (strlen((const char *)event->data.scalar.value) == event->data.scalar.length ||
            refuse(reader, CODE_ENCODING, span, "text cannot hold a NUL character",
                   "remove the escape"));
}

static Node *scalar_node(YamlParse *reader, const yaml_event_t *event) {
    const char *text = (const char *)event->data.scalar.value;
    const char *tag = (const char *)event->data.scalar.tag;
    size_t length = event->data.scalar.length;
    bool plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if ((tag || !plain) && !check_scalar(reader, event))
        return node_new_faulty(reader->arena, span_of(reader, event));
    while (length > 0 && text[length - 1] == '\n')
        length--;
    Node *node = arena_alloc(reader->arena, 1, sizeof(Node) + length + 1);
    node->span = span_of(reader, event);
    node->kind = NODE_STRING;
    node->text = memcpy(node + 1, text, length);
    node->count = (uint32_t)length;
    if (expects_key(reader))
        return node;
    if (length == 0 || (!plain && !text[strspn(text, " \t\r\n")]))
        node->kind = NODE_NULL;
    else if (tag ? strcmp(tag, YAML_STR_TAG) != 0 : plain)
        node->kind = yaml_plain_kind(node->text);
    else if (number_parse(NULL, node->text))
        node->kind = NODE_NUMBER; /* "1.5" in quotes is a number too */
    if (reader->may_cut_values && plain && !reader->open[reader->depth].flow &&
        (node->kind == NODE_STRING || length == 0))
        *LIST_PUSH(reader->arena, reader->word_ends) =
            yaml_span(reader->source, event->end_mark, event->end_mark);
    return node;
}

static void read_scalar(YamlParse *reader, const yaml_event_t *event) {
    Subtree scalar = {scalar_node(reader, event), event->data.scalar.length + 2, 0};
    if (event->data.scalar.anchor)
        *define_anchor(reader, event->data.scalar.anchor) = scalar;
    add_child(reader, scalar);
}

static bool read_alias(YamlParse *reader, const char *name, Span span) {
    const Subtree *anchor = reader->anchors ? g_hash_table_lookup(reader->anchors, name) : NULL;
    if (!anchor || !anchor->node) {
        const char *format = anchor ? "the alias *%s is inside what it names"
                                    : "the alias *%s has no anchor before it";
        refuse(reader, CODE_SYNTAX, span,
               arena_printf(reader->arena, format, text_excerpt(reader->arena, name)),
               "mark an earlier value with &name, or quote a value that starts with *");
        add_child(reader, (Subtree){node_new_faulty(reader->arena, span), 0, 0});
        return true;
    }
    if (reader->depth + anchor->height > LIMIT_NESTING)
        return refuse_nesting(reader, span);
    reader->expanded_bytes += anchor->bytes;
    if (reader->expanded_bytes > LIMIT_RECORD_BYTES)
        return refuse(reader, CODE_LIMIT, span,
                      "with its aliases expanded the file is larger than the limit of 16 MiB",
                      "use fewer aliases of aliases");
    add_child(reader, *anchor);
    return true;
}

static bool open_collection(YamlParse *reader, NodeKind kind, Span span, const yaml_char_t *anchor,
                            const yaml_char_t *tag, bool flow) {
    if (reader->depth == LIMIT_NESTING)
        return refuse_nesting(reader, span);
    check_tag(reader, tag, span);
    Node *node = node_new(reader->arena, kind);
    node->span = span;
    node->span.width = UINT16_MAX;
    reader->open[++reader->depth] = (OpenCollection){
        {node, 2, 1}, anchor ? define_anchor(reader, anchor) : NULL, reader->children.count, flow};
    return true;
}

static void close_collection(YamlParse *reader, Span end) {
    OpenCollection *closed = &reader->open[reader->depth--];
    Node *node = closed->subtree.node;
    g_assert(node); /* libyaml ends only what it has started */
    if (closed->flow && end.line == node->span.line)
        node->span.width = end.column + end.width - node->span.column;
    size_t count = reader->children.count - closed->first_child;
    Node **children = count ? reader->children.items + closed->first_child : NULL;
    (node->kind == NODE_MAP ? yaml_finish_map : yaml_finish_list)(node, children, count,
                                                                  closed->flow, reader->findings);
    reader->children.count = closed->first_child;
    if (closed->anchor)
        *closed->anchor = closed->subtree;
    add_child(reader, closed->subtree);
}

static bool read_event(YamlParse *reader, const yaml_event_t *event) {
    if (event->type == YAML_SCALAR_EVENT) {
        read_scalar(reader, event);
        return true;
    }
    Span span = span_of(reader, event);
    switch (event->type) {
    case YAML_ALIAS_EVENT:
        return read_alias(reader, (const char *)event->data.alias.anchor, span);
    case YAML_MAPPING_START_EVENT:
        return open_collection(reader, NODE_MAP, span, event->data.mapping_start.anchor,
                               event->data.mapping_start.tag,
                               event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE);
    case YAML_SEQUENCE_START_EVENT:
        return open_collection(reader, NODE_LIST, span, event->data.sequence_start.anchor,
                               event->data.sequence_start.tag,
                               event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE);
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        close_collection(reader, span);
        return true;
    case YAML_DOCUMENT_START_EVENT:
        return reader->children.count == 0 ||
               refuse(reader, CODE_SYNTAX, span, "a second YAML document starts here",
                      "a file holds one document: remove this ---, or split the file");
    default:
        return true;
    }
}

static bool read_stream(YamlParse *reader, yaml_parser_t *parser) {
    for (bool ended = false; !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event)) {
            yaml_report_error(parser, reader->source, reader->findings);
            return false;
        }
        ended = event.type == YAML_STREAM_END_EVENT;
        bool going_on = read_event(reader, &event);
        yaml_event_delete(&event);
        if (!going_on)
            return false;
    }
    return (reader->children.count > 0 && reader->children.items[0]->kind != NODE_NULL) ||
           refuse(reader, CODE_SYNTAX, (Span){reader->source, 1, 1, 1}, "the file is empty",
                  "it needs at least \"format: 1\"; `studygate init FAMILY` prints a whole record");
}

static bool has_hash_before_digit(const char *text) {
    while ((text = strchr(text, '#')) && !g_ascii_isdigit(text[1]))
        text++;
    return text != NULL;
}

const Node *yaml_read(const Source *source, Findings *findings) {
    if (!(source = yaml_prepare_text(source, findings)))
        return NULL;
    YamlParse reader = {.source = source,
                        .findings = findings,
                        .arena = findings->arena,
                        .expanded_bytes = source->length,
                        .may_cut_values = has_hash_before_digit(source->text)};
    yaml_parser_t parser;
    yaml_keep_spare_blocks(true);
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)source->text, source->length);
    const Node *root = read_stream(&reader, &parser) ? reader.children.items[0] : NULL;
    if (root && parser.encoding == YAML_UTF8_ENCODING)
        yaml_warn_of_cut_values(source, reader.word_ends.items, reader.word_ends.count, findings);
    /* A stray character may have changed the structure, and every later fault with it. */
    EACH (finding, *findings)
        if (finding->span.source == source && finding->code == CODE_ENCODING)
            root = NULL;
    yaml_parser_delete(&parser);
    yaml_keep_spare_blocks(false);
    g_free(reader.children.items);
    return root;
}

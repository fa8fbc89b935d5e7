/* Splices a value in at libyaml's marks, since its emitter would drop comments and layout. */
#include "document/yaml/edit.h"

#include "document/json/json.h"
#include "document/yaml/yaml.h"

#include <yaml.h>

/* A node as it is written. A block collection ends where its last scalar does. */
typedef struct {
    yaml_event_type_t type; /* of its first event */
    yaml_mark_t start, end;
    const char *text; /* of a scalar */
    bool is_flow, is_quoted, has_anchor;
} WrittenNode;

typedef struct {
    Arena *arena;
    yaml_parser_t parser;
} NodeReader;

/* At an error its type is YAML_NO_EVENT. */
static WrittenNode next_event(NodeReader *reader) {
    yaml_event_t event;
    if (!yaml_parser_parse(&reader->parser, &event))
        return (WrittenNode){0};
    WrittenNode node = {event.type, event.start_mark, .end = event.end_mark};
    if (event.type == YAML_SCALAR_EVENT) {
        node.text = arena_strdup(reader->arena, (const char *)event.data.scalar.value);
        node.is_quoted = event.data.scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE;
        node.has_anchor = event.data.scalar.anchor != NULL;
    } else if (event.type == YAML_MAPPING_START_EVENT) {
        node.is_flow = event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    } else if (event.type == YAML_SEQUENCE_START_EVENT) {
        node.is_flow = event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    }
    yaml_event_delete(&event);
    return node;
}

static bool is_node(WrittenNode node) {
    return node.type != YAML_NO_EVENT && node.type != YAML_MAPPING_END_EVENT &&
           node.type != YAML_SEQUENCE_END_EVENT;
}

/* With all that it holds. yaml_read has limited the depth. */
static WrittenNode next_node(NodeReader *reader) {
    WrittenNode node = next_event(reader), child;
    if (node.type != YAML_MAPPING_START_EVENT && node.type != YAML_SEQUENCE_START_EVENT)
        return node;
    while (is_node(child = next_node(reader)))
        node.end = child.end;
    if (node.is_flow)
        node.end = child.end;
    return node;
}

/* Reads a map's pairs up to that key. Else `*key` and `*value` are left as its last pair. */
static bool find_key(NodeReader *reader, const char *name, WrittenNode *key, WrittenNode *value) {
    for (WrittenNode next; is_node(next = next_node(reader)); *value = next_node(reader)) {
        *key = next;
        if (g_strcmp0(key->text, name) == 0)
            return true;
    }
    return false;
}

/* Marks count characters, after a byte-order mark. */
static size_t offset_of(const Source *source, yaml_mark_t mark) {
    const char *start = source->text + source_bom_length(source);
    return (size_t)(g_utf8_offset_to_pointer(start, (glong)mark.index) - source->text);
}

static void replace_value(GString *out, const Source *source, WrittenNode value,
                          const char *quoted) {
    size_t start = offset_of(source, value.start), end = offset_of(source, value.end);
    /* A block scalar ends after its line breaks, and an empty value touches its colon. */
    while (end > start && g_ascii_isspace(source->text[end - 1]))
        end--;
    g_string_erase(out, (gssize)start, (gssize)(end - start));
    g_string_insert(out, (gssize)start, quoted);
    if (start == end && source->text[start - 1] == ':')
        g_string_insert_c(out, (gssize)start, ' ');
}

/* After the map's last pair; in a block, on a line of its own, past that pair's comment. */
static void add_pair(GString *out, const Source *source, bool is_flow, WrittenNode last_key,
                     WrittenNode last_value, const char *pair) {
    size_t at = offset_of(source, last_value.end), first_end = source_line_end(source, 0);
    int indent = (int)last_key.start.column;
    g_autofree char *line_break =
        g_strndup(source->text + first_end, source_next_line(source, 0) - first_end);
    g_autofree char *added = is_flow ? g_strconcat(", ", pair, NULL)
                             : last_value.end.column == 0
                                 ? g_strdup_printf("%*s%s%s", indent, "", pair, line_break)
                                 : g_strdup_printf("%s%*s%s", line_break, indent, "", pair);
    if (!is_flow && last_value.end.column > 0)
        at = source_line_end(source, at);
    g_string_insert(out, (gssize)at, added);
}

/* Returns why it cannot be done, or NULL. */
static const char *splice(GString *out, NodeReader *reader, const Source *source, const char *map,
                          const char *name, const char *quoted) {
    WrittenNode key = {0}, value = {0};
    /* The stream, the document and the top-level map start. */
    for (int i = 0; i < 3; i++)
        next_event(reader);
    WrittenNode start = find_key(reader, map, &key, &value) ? next_event(reader) : (WrittenNode){0};
    if (start.type != YAML_MAPPING_START_EVENT)
        return reader->parser.problem ? reader->parser.problem
                                      : "its map comes from an alias or a merge";
    if (find_key(reader, name, &key, &value)) {
        value = next_node(reader);
        if (value.has_anchor)
            return "its value has an anchor, so it may stand elsewhere too";
        replace_value(out, source, value, quoted);
    } else {
        /* A file that is JSON stays JSON. */
        const char *quote = key.is_quoted ? "\"" : "";
        add_pair(out, source, start.is_flow, key, value,
                 arena_concat(reader->arena, quote, name, quote, ": ", quoted, NULL));
    }
    return NULL;
}

static bool reads_as(const Source *source, const char *map, const char *key, const char *text) {
    g_autoptr(Arena) arena = arena_new();
    Findings faults = {.arena = arena};
    const char *found = node_get_text(node_get(yaml_read(source, &faults), map), key);
    return findings_worst(&faults) < LEVEL_INVALID && g_strcmp0(found, text) == 0;
}

const Source *yaml_set_text(const Source *source, const char *map, const char *key,
                            const char *text, Findings *findings) {
    Arena *arena = findings->arena;
    if (reads_as(source, map, key, text))
        return source;
    GString *quoted = arena_string(arena);
    GString *out = g_string_append_len(arena_string(arena), source->text, (gssize)source->length);
    json_write(quoted, node_new_text(arena, text));
    NodeReader reader = {.arena = arena};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)source->text,
                                 source->length);
    const char *cause = g_utf8_validate_len(source->text, source->length, NULL)
                            ? splice(out, &reader, source, map, key, quoted->str)
                            : "the file is not in UTF-8";
    yaml_parser_delete(&reader.parser);
    const Source *edited = source_new(arena, source->path, out->str, out->len);
    if (!cause && reads_as(edited, map, key, text))
        return edited;
    findings_add(findings, CODE_UNWRITABLE, (Span){.source = source},
                 "%s.%s cannot be set safely: %s", map, key,
                 cause ? cause : "the file would not read back with it");
    findings_help(findings, "write it there yourself: %s: %s", key, quoted->str);
    return NULL;
}

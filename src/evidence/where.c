/* The rows at hand, and which of them are meant: `where`. */

#include "evidence/reading.h"

static bool has_value(const Node *field, const Node *wanted) {
    if (!field || field->kind == NODE_NULL || wanted->kind == NODE_NULL)
        return (!field || field->kind == NODE_NULL) && wanted->kind == NODE_NULL;
    if (field->text && wanted->text && g_str_equal(field->text, wanted->text))
        return true;
    /* A double cannot tell long ids apart, and "1.10" in quotes is not "1.1". */
    if (field->text && wanted->kind == NODE_STRING && field->kind == NODE_STRING)
        return false;
    double value = scalar_number(field);
    return value == scalar_number(wanted) && (fabs(value) < 0x1p53 || !field->text);
}

FileRow *rows_enter(Reading *reading, size_t depth, ToolEntry entry, bool is_listed) {
    FileRow *row = &reading->rows[depth];
    row->entry = entry;
    row->is_listed = is_listed;
    row->is_examined = false;
    reading->row_count = depth + 1;
    return row;
}

const Node *rows_field(const Reading *reading, const char *name) {
    const Tool *tool = reading->selector->tool;
    const Node *field = NULL;
    for (size_t i = reading->row_count; !field && i-- > 0;)
        if (reading->rows[i].is_listed)
            field = row_field(reading->rows[i].entry.node, tool ? tool_key(tool, name) : name);
    return field;
}

/* For a message: what the rows that came furthest have in the field that refused them. */
static void note_refused(Reading *reading, const Pair *wanted, const Node *field) {
    FileState *file = &reading->file;
    if (!file->refuser || wanted > file->refuser) {
        file->refuser = wanted;
        file->offered = file->fields = (Words){.arena = reading->arena};
        NODE_EACH_PAIR (pair, reading->rows[reading->row_count - 1].entry.node)
            words_add(&file->fields, arena_strdup(reading->arena, pair->key->text));
    }
    if (wanted == file->refuser && (node_text(field) || node_is(field, NODE_NUMBER)))
        words_note(&file->offered, field->text ? field->text : number_exact(field->number).text);
}

bool where_keeps(Reading *reading, bool is_last) {
    NODE_EACH_PAIR (pair, reading->selector->where) {
        const Node *field = rows_field(reading, pair->key->text);
        if ((!field && !is_last) || has_value(field, pair->value))
            continue;
        if (!reading->file.has_kept)
            note_refused(reading, pair, field);
        return false;
    }
    reading->file.has_kept |= is_last;
    return true;
}

bool where_has_kept(Reading *reading) {
    const FileState *file = &reading->file;
    if (!file->refuser || file->has_kept)
        return true;
    const char *name = text_excerpt(reading->arena, file->refuser->key->text);
    if (file->offered.count > 0)
        return reading_fail(reading, CODE_NO_VALUE, (Span){0},
                            "\"where\" keeps nothing: for \"%s\" it has %s", name,
                            words_in_short(&file->offered));
    reading_fail(reading, CODE_NO_VALUE, (Span){0},
                 "\"where\" keeps nothing: no row has a field \"%s\"", name);
    return reading_help(reading, file->fields.count ? words_suggest(&file->fields, name) : NULL);
}

static const char *in_yaml(Arena *arena, const char *text) {
    if (text && key_fits("(?!null$)[\\w./-]+", text))
        return text;
    GString *quoted = arena_string(arena);
    json_write(quoted, node_new_text(arena, text));
    return quoted->str;
}

const char *where_advice(Arena *arena, const Node *where) {
    Words choices = {.arena = arena};
    NODE_EACH_PAIR (pair, where)
        words_add(&choices, arena_printf(arena, "%s: %s", in_yaml(arena, pair->key->text),
                                         in_yaml(arena, scalar_text(arena, pair->value))));
    return arena_printf(arena, "pick one, as in where: {%s}", words_join(&choices, ", ", ", "));
}

/* A field of `own` that `other` lacks: best one that says what was run, and at worst a figure. */
static const Pair *field_between(const Tool *tool, const Node *own, const Node *other) {
    const Pair *best = NULL;
    int best_rank = 0;
    NODE_EACH_PAIR (pair, own) {
        const Node *value = pair->value;
        if (value->kind >= NODE_LIST || has_value(row_field(other, pair->key->text), value))
            continue;
        int rank = kind_of_field(pair->key->text) >= FIELD_SETTING ? 4
                   : tool_is_setting(tool, pair->key->text, value) ? 3
                   : value->kind == NODE_STRING                    ? 2
                                                                   : 1;
        best = rank > best_rank ? pair : best;
        best_rank = MAX(rank, best_rank);
    }
    const Node *parameters = node_get(own, "parameters");
    return best_rank < 2 && parameters ? field_between(tool, parameters, other) : best;
}

const Node *where_apart(Arena *arena, const Tool *tool, const ToolEntry *entries, size_t count,
                        size_t index) {
    Node *where = node_new(arena, NODE_MAP);
    for (size_t i = 0; i < count; i++) {
        bool is_kept = i != index;
        NODE_EACH_PAIR (pair, where)
            is_kept &= has_value(row_field(entries[i].node, pair->key->text), pair->value);
        const Pair *pair =
            is_kept ? field_between(tool, entries[index].node, entries[i].node) : NULL;
        if (pair)
            node_put(arena, where, pair->key->text, pair->value);
    }
    return where;
}

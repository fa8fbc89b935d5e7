/* JSON that is read without its bulk is the whole but for that, and what is written reads back. */
#include "document/json/json.h"

static bool is_part_of(const Node *lean, const Node *whole) {
    if (lean->span.line != whole->span.line || lean->span.column != whole->span.column)
        return false;
    if (lean->faulty)
        return whole->kind == NODE_LIST || whole->kind == NODE_MAP;
    bool is_part = lean->kind == whole->kind && lean->count == whole->count &&
                   g_strcmp0(lean->text, whole->text) == 0;
    for (size_t i = 0; is_part && i < node_item_count(lean); i++)
        is_part = is_part_of(lean->items[i], whole->items[i]);
    for (size_t i = 0; is_part && i < node_pair_count(lean); i++)
        is_part = is_part_of(lean->pairs[i].value, whole->pairs[i].value);
    return is_part;
}

static void write_twice(const Node *value, Findings *findings) {
    GString *once = arena_string(findings->arena), *twice = arena_string(findings->arena);
    json_write(once, value);
    const Node *again =
        json_read(source_new(findings->arena, "", once->str, once->len), JSON_STRICT, findings);
    if (again)
        json_write(twice, again);
    if (!g_string_equal(once, twice))
        g_error("this does not read back: %s", once->str);
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    const Source *source = source_new(arena, "input", arena_strndup(arena, bytes, length), length);
    JsonLog without_bulk = {.never_bulk = (const char *[]){"results", NULL}};
    const Node *whole = json_read_all(source, JSON_PYTHON, &(JsonLog){0}, &findings);
    const Node *lean = json_read_all(source, JSON_PYTHON, &without_bulk, &findings);
    if (whole && !(lean && is_part_of(lean, whole)))
        g_error("leaving out the bulk changed the rest");
    NODE_EACH_ITEM (value, whole)
        write_twice(value, &findings);
    return 0;
}

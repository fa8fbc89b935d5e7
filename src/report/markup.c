/* Markdown in an arena. */
#include "report/markup.h"

#include "markdown/markdown.h"

#include <string.h>

static const char *keep(Arena *arena, GString *text) {
    const char *kept = arena_strndup(arena, text->str, text->len);
    g_string_free(text, TRUE);
    return kept;
}

static const char *convert(Arena *arena, const char *text,
                           void (*append)(GString *, const char *)) {
    if (!text)
        return NULL;
    GString *out = g_string_new(NULL);
    append(out, text);
    return keep(arena, out);
}

const char *markup_text(Arena *arena, const char *text) {
    return text && (!*text || markdown_is_plain(text)) ? arena_strdup(arena, text)
                                                       : convert(arena, text, markdown_append_text);
}

const char *markup_code(Arena *arena, const char *text) {
    return convert(arena, text, markdown_append_code_span);
}

const char *markup_inline(Arena *arena, const char *prose) {
    return convert(arena, prose, markdown_append_line_prose);
}

const char *markup_block(Arena *arena, const char *prose) {
    return convert(arena, prose, markdown_append_block_prose);
}

const char *markup_list_item(Arena *arena, const char *prose) {
    return convert(arena, prose, markdown_append_list_item);
}

const char *markup_in_item(Arena *arena, const char *prose, int depth) {
    if (!prose || !strchr(prose, '\n'))
        return markup_inline(arena, prose);
    GString *out = g_string_new("\n\n");
    markdown_append_block_prose(out, prose);
    g_string_replace(out, "\n", arena_printf(arena, "\n%*s", 2 * depth, ""), 0);
    return keep(arena, g_string_append_c(out, '\n'));
}

const char *markup_sentence(Arena *arena, const char *markdown) {
    if (!markdown || !*markdown || strchr(".!?\n", markdown[strlen(markdown) - 1]))
        return markdown;
    return arena_concat(arena, markdown, ".", NULL);
}

Node *markup_begin_list(Arena *arena, Node *map, const char *key) {
    return node_put_new(arena, map, key, NODE_LIST);
}

void markup_end_list(Arena *arena, Node *map, const char *key) {
    node_put_boolean(arena, map, arena_concat(arena, "has_", key, NULL),
                     node_item_count(node_get(map, key)) > 0);
}

void markup_put_list(Arena *arena, Node *map, const char *key, Words items) {
    Node *list = markup_begin_list(arena, map, key);
    EACH (item, items)
        node_append(arena, list, node_new_text(arena, *item));
    markup_end_list(arena, map, key);
}

void markup_add_entry(Arena *arena, Node *list, const char *name, const char *text, Words items) {
    if ((!text || !*text) && items.count == 0)
        return;
    Node *entry = node_append_new(arena, list, NODE_MAP);
    node_put_text(arena, entry, "name", name);
    node_put_text(arena, entry, "text", text);
    markup_put_list(arena, entry, "items", items);
}

#include "pr/template.h"

#include "base/asset.h"
#include "document/yaml.h"
#include "markdown/plain.h"

#include <string.h>

static const char *const fill_names[FILL_KINDS] = {
    "background", "criteria", "recipe", "results", "environment", "gaps", "notes", "rationale"};

typedef struct {
    Findings *findings;
    PrTemplate *template;
    bool filled[FILL_KINDS];
} Loader;

const char *fill_name(Fill fill) {
    return fill_names[fill];
}

const char *pr_title_key(Arena *arena, const char *plain) {
    g_autofree char *folded = g_utf8_casefold(plain, -1);
    return arena_strdup(arena, folded);
}

const char *part_option(const Part *part, const char *name) {
    EACH (option, part->options)
        if (g_ascii_strcasecmp(*option, name) == 0)
            return *option;
    return NULL;
}

/* A heading or a label is one trimmed line; anything else could never be matched. */
static const char *read_line(Loader *loader, const Node *node) {
    char *text = g_strstrip(arena_strdup(loader->findings->arena, node_text(node)));
    if (!*markdown_plain_inline(loader->findings->arena, text) || strpbrk(text, "\r\n"))
        findings_add(loader->findings, LEVEL_INVALID, "bad-value", node->span,
                     "a title or an option must be one line of text");
    return text;
}

static Select read_select(const Node *node) {
    const char *word = node_get_text(node, "select");
    if (!node_get(node, "options"))
        return SELECT_NOTHING;
    if (!word || g_ascii_strcasecmp(word, "at-least-one") == 0)
        return SELECT_AT_LEAST_ONE;
    return g_ascii_strcasecmp(word, "exactly-one") == 0 ? SELECT_EXACTLY_ONE : SELECT_CONFIRMATION;
}

static const char *read_default(Loader *loader, const Part *part, const Node *node) {
    const char *option = node ? part_option(part, node_text(node)) : NULL;
    if (node && !option) {
        findings_add(loader->findings, LEVEL_INVALID, "bad-value", node->span,
                     "\"%s\" is not one of the options",
                     text_excerpt(loader->findings->arena, node_text(node)));
        findings_help(loader->findings, "%s", words_suggest(&part->options, node_text(node)));
    }
    return option;
}

static void read_options(Loader *loader, Part *part, const Node *node) {
    part->options.arena = loader->findings->arena;
    NODE_EACH_ITEM (option, node_get(node, "options"))
        words_add(&part->options, read_line(loader, option));
    part->select = read_select(node);
    if (part->select == SELECT_NOTHING && node_get(node, "select"))
        findings_add(loader->findings, LEVEL_INVALID, "bad-value", node_get(node, "select")->span,
                     "there are no options to select from");
    part->usual = read_default(loader, part, node_get(node, "default"));
    const char *shipped = read_default(loader, part, node_get(node, "default_shipped"));
    part->usual_shipped = shipped ? shipped : part->usual;
}

static void read_fills(Loader *loader, Part *part, const Node *names) {
    NODE_EACH_ITEM (name, names)
        for (Fill fill = 0; fill < FILL_KINDS; fill++) {
            if (g_ascii_strcasecmp(node_text(name), fill_names[fill]) != 0)
                continue;
            if (loader->filled[fill])
                findings_add(loader->findings, LEVEL_INVALID, "bad-value", name->span,
                             "\"%s\" already fills another part", fill_names[fill]);
            loader->filled[fill] = true;
            *LIST_PUSH(loader->findings->arena, part->fills) = fill;
        }
}

static void read_parts(Loader *loader, const Node *list, const Part *section) {
    Arena *arena = loader->findings->arena;
    g_autoptr(GHashTable) titles = g_hash_table_new(g_str_hash, g_str_equal);
    NODE_EACH_ITEM (node, list) {
        Part *part = ARENA_NEW(arena, Part, 1);
        const Node *title = node_get(node, "title"), *content = node_get(node, "content");
        part->title = read_line(loader, title);
        part->key = pr_title_key(arena, markdown_plain_inline(arena, part->title));
        if (!g_hash_table_add(titles, (char *)part->key))
            findings_add(loader->findings, LEVEL_INVALID, "bad-value", title->span,
                         "the title \"%s\" is repeated", text_excerpt(arena, part->title));
        part->section = section;
        part->unless_draft =
            node_is_true(node_get(node, "unless_draft")) || (section && section->unless_draft);
        read_options(loader, part, node);
        part->needs_content = content ? node_is_true(content) : part->select == SELECT_NOTHING;
        read_fills(loader, part, node_get(node, "fill"));
        *LIST_PUSH(arena, loader->template->parts) = part;
        read_parts(loader, node_get(node, "subsections"), part);
    }
}

static const Node *read_built_in(Findings *findings) {
    static const char path[] = "templates/pr-template.yaml";
    const char *text = asset_text(path);
    return yaml_read(source_new(findings->arena, path, text, strlen(text)), findings);
}

const PrTemplate *pr_template_load(const Policy *policy, Findings *findings) {
    size_t earlier = findings->count;
    const Node *own = node_get(policy->root, "pr");
    Loader loader = {.findings = findings, .template = ARENA_NEW(findings->arena, PrTemplate, 1)};
    read_parts(&loader, node_get(own ? own : read_built_in(findings), "sections"), NULL);
    return findings->count == earlier ? loader.template : NULL;
}

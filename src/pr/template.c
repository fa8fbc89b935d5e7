#include "pr/template.h"

#include "base/asset.h"
#include "document/yaml/yaml.h"
#include "markdown/plain.h"

#include <string.h>

static const struct {
    const char *name, *usual_title;
} fills[FILL_KINDS] = {
    {"background", "Background"}, {"criteria", "Exit Criteria"},  {"recipe", "Implementation"},
    {"results", "Results"},       {"environment", "Environment"}, {"gaps", "Not Run"},
    {"notes", "Notes"},           {"rationale", "Risk"},
};

typedef struct {
    Findings *findings;
    PrTemplate *template;
    bool filled[FILL_KINDS];
} Loader;

const char *fill_name(Fill fill) {
    return fills[fill].name;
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
static const char *read_line(Loader *loader, const Node *node, GHashTable *siblings) {
    Arena *arena = loader->findings->arena;
    char *text = g_strstrip(arena_strdup(arena, node_text(node)));
    const char *key = pr_title_key(arena, markdown_plain_inline(arena, text));
    if (!*key || strpbrk(text, "\r\n"))
        findings_add(loader->findings, CODE_BAD_VALUE, node->span,
                     "a title or an option must be one line of text");
    else if (!g_hash_table_add(siblings, (char *)key))
        findings_add(loader->findings, CODE_BAD_VALUE, node->span, "\"%s\" is repeated",
                     text_excerpt(arena, text));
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
        findings_add(loader->findings, CODE_BAD_VALUE, node->span,
                     "\"%s\" is not one of the options",
                     text_excerpt(loader->findings->arena, node_text(node)));
        findings_help(loader->findings, "%s", words_suggest(&part->options, node_text(node)));
    }
    return option;
}

static void read_options(Loader *loader, Part *part, const Node *node) {
    part->options.arena = loader->findings->arena;
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    NODE_EACH_ITEM (option, node_get(node, "options"))
        words_add(&part->options, read_line(loader, option, labels));
    part->select = read_select(node);
    if (part->select == SELECT_NOTHING && node_get(node, "select"))
        findings_add(loader->findings, CODE_BAD_VALUE, node_get(node, "select")->span,
                     "there are no options to select from");
    part->usual = read_default(loader, part, node_get(node, "default"));
    const char *shipped = read_default(loader, part, node_get(node, "default_shipped"));
    part->usual_shipped = shipped ? shipped : part->usual;
}

static void read_fills(Loader *loader, Part *part, const Node *names) {
    NODE_EACH_ITEM (name, names)
        for (Fill fill = 0; fill < FILL_KINDS; fill++) {
            if (g_ascii_strcasecmp(node_text(name), fills[fill].name) != 0)
                continue;
            if (loader->filled[fill])
                findings_add(loader->findings, CODE_BAD_VALUE, name->span,
                             "\"%s\" already fills another part", fills[fill].name);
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
        part->title = read_line(loader, title, titles);
        part->key = pr_title_key(arena, markdown_plain_inline(arena, part->title));
        part->section = section;
        part->unless_draft =
            word_is_true(node_get(node, "unless_draft")) || (section && section->unless_draft);
        read_options(loader, part, node);
        part->needs_content = content ? word_is_true(content) : part->select == SELECT_NOTHING;
        read_fills(loader, part, node_get(node, "fill"));
        *LIST_PUSH(arena, loader->template->parts) = part;
        read_parts(loader, node_get(node, "subsections"), part);
    }
}

static Part *part_titled(const Loader *loader, const char *key) {
    EACH (part, loader->template->parts)
        if (strcmp((*part)->key, key) == 0)
            return *part;
    return NULL;
}

/* A template usually opens by asking what the change is about. */
static Part *opening_part(const Loader *loader) {
    Part *first = loader->template->parts.items[0];
    return first->needs_content && first->fills.count == 0 ? first : NULL;
}

static void place_remaining_fills(Loader *loader) {
    Arena *arena = loader->findings->arena;
    for (Fill fill = 0; fill < FILL_KINDS; fill++) {
        if (loader->filled[fill])
            continue;
        const char *title = fills[fill].usual_title, *key = pr_title_key(arena, title);
        Part *part = part_titled(loader, key);
        if (!part && fill == FILL_BACKGROUND)
            part = opening_part(loader);
        if (!part) {
            part = *LIST_PUSH(arena, loader->template->parts) = ARENA_NEW(arena, Part, 1);
            *part = (Part){.title = title, .key = key, .is_extra = true};
        }
        *LIST_PUSH(arena, part->fills) = fill;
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
    if (findings->count > earlier)
        return NULL;
    place_remaining_fills(&loader);
    return loader.template;
}

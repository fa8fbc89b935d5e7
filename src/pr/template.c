/* Reads a repository's pull-request template from its policy. */
#include "base/asset.h"
#include "document/yaml/yaml.h"
#include "pr/private.h"

/* Where a fill goes that the template does not place. */
static const char *const USUAL_TITLES[] = {"Background", "Exit Criteria", "Implementation",
                                           "Results",    "Environment",   "Not Run",
                                           "Notes",      "Risk"};

typedef struct {
    Findings *findings;
    PrTemplate *template;
} TemplateReader;

const char *pr_title_key(Arena *arena, const char *markdown) {
    return arena_adopt(arena, g_utf8_casefold(markdown_plain_inline(arena, markdown), -1), g_free);
}

const char *part_option(const Part *part, const char *name) {
    EACH (option, part->options)
        if (g_ascii_strcasecmp(*option, name) == 0)
            return *option;
    return NULL;
}

/* A heading or a label is one trimmed line; anything else could never be matched. */
static const char *read_line(TemplateReader *reader, const Node *node, GHashTable *siblings) {
    Arena *arena = reader->findings->arena;
    char *text = g_strstrip(arena_strdup(arena, node_text(node)));
    const char *key = pr_title_key(arena, text);
    if (!*key || strpbrk(text, "\r\n"))
        findings_add(reader->findings, CODE_BAD_VALUE, node->span,
                     "a title or an option must be one line of text");
    else if (!g_hash_table_add(siblings, (char *)key))
        findings_add(reader->findings, CODE_BAD_VALUE, node->span, "\"%s\" is repeated",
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

static const char *read_default(TemplateReader *reader, const Part *part, const Node *node) {
    const char *option = node ? part_option(part, node_text(node)) : NULL;
    if (node && !option) {
        findings_add(reader->findings, CODE_BAD_VALUE, node->span,
                     "\"%s\" is not one of the options",
                     text_excerpt(reader->findings->arena, node_text(node)));
        findings_help(reader->findings, "%s", words_suggest(&part->options, node_text(node)));
    }
    return option;
}

static void read_options(TemplateReader *reader, Part *part, const Node *node) {
    part->options.arena = reader->findings->arena;
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    NODE_EACH_ITEM (option, node_get(node, "options"))
        words_add(&part->options, read_line(reader, option, labels));
    part->select = read_select(node);
    if (part->select == SELECT_NOTHING && node_get(node, "select"))
        findings_add(reader->findings, CODE_BAD_VALUE, node_get(node, "select")->span,
                     "there are no options to select from");
    const char *usual = read_default(reader, part, node_get(node, "default"));
    part->usual = usual || part->options.count == 0 ? usual : part->options.items[0];
    const char *shipped = read_default(reader, part, node_get(node, "default_shipped"));
    part->usual_shipped = shipped ? shipped : part->usual;
}

static void read_fills(TemplateReader *reader, Part *part, const Node *names) {
    NODE_EACH_ITEM (name, names)
        for (Piece fill = PIECE_BACKGROUND; fill <= PIECE_RATIONALE; fill++) {
            if (g_ascii_strcasecmp(node_text(name), piece_name(fill)) != 0)
                continue;
            if (reader->template->part_of[fill])
                findings_add(reader->findings, CODE_BAD_VALUE, name->span,
                             "\"%s\" already fills another part", piece_name(fill));
            reader->template->part_of[fill] = part;
            *LIST_PUSH(reader->findings->arena, part->fills) = fill;
        }
}

static void read_parts(TemplateReader *reader, const Node *list, const Part *section) {
    Arena *arena = reader->findings->arena;
    g_autoptr(GHashTable) titles = g_hash_table_new(g_str_hash, g_str_equal);
    NODE_EACH_ITEM (node, list) {
        Part *part = ARENA_NEW(arena, Part, 1);
        const Node *title = node_get(node, "title"), *content = node_get(node, "content");
        part->title = read_line(reader, title, titles);
        part->key = pr_title_key(arena, part->title);
        part->section = section;
        part->unless_draft =
            word_is_true(node_get(node, "unless_draft")) || (section && section->unless_draft);
        read_options(reader, part, node);
        part->needs_content = content ? word_is_true(content) : part->select == SELECT_NOTHING;
        read_fills(reader, part, node_get(node, "fill"));
        *LIST_PUSH(arena, reader->template->parts) = part;
        read_parts(reader, node_get(node, "subsections"), part);
    }
}

static Part *part_titled(const TemplateReader *reader, const char *key) {
    EACH (part, reader->template->parts)
        if (strcmp((*part)->key, key) == 0)
            return *part;
    return NULL;
}

/* A template usually opens by asking what the change is about. */
static Part *opening_part(const TemplateReader *reader) {
    Part *first = reader->template->parts.items[0];
    return first->needs_content && first->fills.count == 0 ? first : NULL;
}

static void place_remaining_fills(TemplateReader *reader) {
    Arena *arena = reader->findings->arena;
    for (Piece fill = PIECE_BACKGROUND; fill <= PIECE_RATIONALE; fill++) {
        if (reader->template->part_of[fill])
            continue;
        const char *title = USUAL_TITLES[fill - PIECE_BACKGROUND],
                   *key = pr_title_key(arena, title);
        Part *part = part_titled(reader, key);
        if (!part && fill == PIECE_BACKGROUND)
            part = opening_part(reader);
        if (!part) {
            part = *LIST_PUSH(arena, reader->template->parts) = ARENA_NEW(arena, Part, 1);
            *part = (Part){.title = title, .key = key, .is_extra = true};
        }
        reader->template->part_of[fill] = part;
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
    TemplateReader reader = {.findings = findings,
                             .template = ARENA_NEW(findings->arena, PrTemplate, 1)};
    read_parts(&reader, node_get(own ? own : read_built_in(findings), "sections"), NULL);
    if (findings->count > earlier)
        return NULL;
    place_remaining_fills(&reader);
    return reader.template;
}

#include "pr/generate.h"
#include "pr/references.h"

#include <string.h>

/* More names, or a longer one, would not make a subject line. */
enum { MOST_NAMES = 3, LONGEST_NAME = 80 };

/* GitHub refuses a longer title. */
enum { MOST_CHARACTERS = 256 };

/* "FP8" for fp8-e4m3; the label where the recipe names no format. */
static const char *name_of(Arena *arena, const Study *study, const Variant *variant) {
    const char *format = node_get_text(variant_recipe(study, variant, "weights"), "format");
    format =
        format ? format : node_get_text(variant_recipe(study, variant, "activations"), "format");
    if (!format || strcspn(format, "- ") == 0)
        return variant->name.label;
    return arena_adopt(arena, g_ascii_strup(format, (gssize)strcspn(format, "- ")), g_free);
}

static const char *generated_title(const Judgement *judgement, Findings *findings) {
    Arena *arena = findings->arena;
    Words names = {.arena = arena};
    EACH (candidate, judgement->candidates)
        if (candidate->outcome == judgement->outcome && names.count <= MOST_NAMES)
            words_add_once(&names, name_of(arena, judgement->study, candidate->variant));
    const char *name = words_join(&names, ", ", " and ");
    bool fits = names.count <= MOST_NAMES && strlen(name) <= LONGEST_NAME && !references_any(name);
    Node *view = node_new(arena, NODE_MAP);
    node_put_text(arena, view, "family", judgement->study->family);
    node_put_text(arena, view, "name", fits ? name : "reduced precision");
    node_put_text(arena, view, "verb", fits && names.count > 1 ? "are" : "is");
    node_put_boolean(arena, view, "shipped", judgement->outcome == VERDICT_SHIP);
    node_put_boolean(arena, view, "not_shipped", judgement->outcome == VERDICT_NO_SHIP);
    node_put_boolean(arena, view, "inconclusive", judgement->outcome == VERDICT_INCONCLUSIVE);
    return pr_render("title", view, findings);
}

const char *pr_title(const Judgement *judgement, Findings *findings) {
    const char *own = node_get_text(node_get(judgement->study->root, "pr"), "title");
    g_autofree char *title = g_strdup(own ? own : generated_title(judgement, findings));
    GString *line = arena_string(findings->arena);
    text_append_safe(line, g_strstrip(title));
    if (g_utf8_strlen(line->str, -1) > MOST_CHARACTERS) {
        const char *end = g_utf8_offset_to_pointer(line->str, MOST_CHARACTERS - 1);
        /* At the end of a word if there is one, so that no figure is cut into another. */
        const char *space = memrchr(line->str, ' ', (size_t)(end - line->str) + 1);
        end = space && space - line->str > (end - line->str) / 2 ? space : end;
        g_string_append(g_string_truncate(line, (size_t)(end - line->str)), "\u2026");
    }
    return g_string_append_c(line, '\n')->str;
}

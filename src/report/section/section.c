#include "report/section/section.h"

#include "base/asset.h"
#include "markdown/escape.h"
#include "report/mustache/mustache.h"
#include "report/section/parts.h"

#include <string.h>

/* A longer mix of outcomes is counted, not named. */
enum { LONGEST_NAMED_MIX = 72 };

const Source *section_template(Arena *arena, const char *name) {
    const char *path = arena_concat(arena, "templates/", name, ".md", NULL),
               *text = asset_text(path);
    return text ? source_new(arena, path, text, strlen(text)) : NULL;
}

static const Source *built_in_partial(Arena *arena, const char *name, const void *unused) {
    (void)unused;
    return section_template(arena, name);
}

/* Every line ends in LF, without white space before it, and the last is not blank. */
static void append_tidy_lines(GString *out, const GString *text) {
    const Source lines = {"", text->str, text->len};
    size_t kept = out->len;
    for (size_t at = 0; at < text->len; at = source_next_line(&lines, at)) {
        size_t end = source_line_end(&lines, at);
        while (end > at && (text->str[end - 1] == ' ' || text->str[end - 1] == '\t'))
            end--;
        g_string_append_c(g_string_append_len(out, text->str + at, (gssize)(end - at)), '\n');
        kept = end > at ? out->len : kept;
    }
    g_string_truncate(out, kept);
}

bool section_render(GString *out, const Source *template, const Node *view, Findings *findings) {
    static const MustacheOptions options = {markdown_append_text, built_in_partial, NULL, true};
    g_autoptr(GString) text = g_string_new(NULL);
    if (!mustache_render(text, template, view, &options, findings))
        return false;
    append_tidy_lines(out, text);
    return true;
}

static const char *describe_outcomes(Arena *arena, const Judgement *judgement) {
    Words named = {.arena = arena}, counted = {.arena = arena};
    for (Verdict outcome = VERDICT_SHIP; outcome <= VERDICT_INCONCLUSIVE; outcome++) {
        Words labels = {.arena = arena};
        EACH (candidate, judgement->candidates)
            if (candidate->outcome == outcome)
                words_add(&labels, candidate->variant->name.label);
        const char *name = section_outcome_name(outcome);
        if (labels.count == judgement->candidates.count)
            return name;
        if (labels.count == 0)
            continue;
        words_add(&named, arena_concat(arena, words_join(&labels, ", ", " and "), " ", name, NULL));
        words_add(&counted, arena_printf(arena, "%zu %s", labels.count, name));
    }
    const char *mix = words_join(&named, "; ", "; ");
    return text_width(mix) <= LONGEST_NAMED_MIX ? mix : words_join(&counted, ", ", ", ");
}

static void put_authors_words(Arena *arena, Node *view, const Node *root) {
    Node *sections = node_put_new(arena, view, "sections", NODE_LIST);
    NODE_EACH_ITEM (written, node_get(root, "sections")) {
        Node *entry = node_append_new(arena, sections, NODE_MAP);
        node_put_text(arena, entry, "title", node_get_text(written, "title"));
        node_put_text(arena, entry, "body", markup_block(arena, node_get_text(written, "body")));
    }
    Node *not_tried = markup_begin_list(arena, view, "not_tried");
    NODE_EACH_ITEM (written, node_get(root, "not_tried")) {
        Node *entry = node_append_new(arena, not_tried, NODE_MAP);
        const char *expectation = node_get_text(written, "expectation");
        node_put_text(arena, entry, "item", node_get_text(written, "item"));
        node_put_text(arena, entry, "reason",
                      markup_in_item(arena, node_get_text(written, "reason"), 1));
        node_put_text(arena, entry, "expectation",
                      expectation && strchr(expectation, '\n')
                          ? arena_concat(arena, "\n\n", markup_block(arena, expectation), NULL)
                          : markup_sentence(arena, markup_inline(arena, expectation)));
    }
    markup_end_list(arena, view, "not_tried");
    Words revisit = {.arena = arena};
    NODE_EACH_ITEM (written, node_get(root, "revisit"))
        words_add(&revisit, markup_list_item(arena, written->text));
    markup_put_list(arena, view, "revisit", revisit);
}

/* Items with neither a reason nor an expectation share the last line. */
static Words list_untried(Arena *arena, const Node *root) {
    Words lines = {.arena = arena}, bare = {.arena = arena};
    NODE_EACH_ITEM (written, node_get(root, "not_tried")) {
        const char *item = markup_text(arena, node_get_text(written, "item"));
        const char *reason = node_get_text(written, "reason"),
                   *expectation = node_get_text(written, "expectation");
        if (!reason && !expectation) {
            words_add(&bare, item);
            continue;
        }
        const char *line =
            markup_sentence(arena, arena_concat(arena, item, reason ? ": " : NULL,
                                                markup_in_item(arena, reason, 1), NULL));
        words_add(&lines, arena_concat(
                              arena, line,
                              !expectation                   ? NULL
                              : g_str_has_suffix(line, "\n") ? "\n  "
                                                             : " ",
                              "Expected, not measured: ",
                              markup_sentence(arena, markup_in_item(arena, expectation, 1)), NULL));
    }
    if (bare.count)
        words_add(&lines, markup_sentence(arena, words_join(&bare, "; ", "; ")));
    return lines;
}

static void put_parts(Arena *arena, const Judgement *judgement, size_t most_rows, Node *view) {
    const Study *study = judgement->study;
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    Section section = {arena,
                       judgement,
                       study,
                       most_rows,
                       ARENA_NEW(arena, const CandidateResult *, study->variants.count),
                       name_stacks(arena, study),
                       .doubts.arena = arena,
                       .shown = shown};
    EACH (candidate, judgement->candidates)
        section.by_variant[candidate->variant->name.index] = candidate;
    section_put_table(&section, view);
    section_put_decision(&section, view);
    section_put_caption(&section, view);
    section_put_notes(&section, view);
    section_put_rules(&section, view);
    section_put_setup(&section, view);
    section_put_measurements(&section, view);
    markup_put_list(arena, view, "untried", list_untried(arena, study->root));
}

Node *section_view(Arena *arena, const Judgement *judgement, size_t most_rows) {
    const Study *study = judgement->study;
    Node *view = node_new(arena, NODE_MAP);
    node_put_text(arena, view, "family", study->family);
    node_put_text(arena, view, "id", study->id);
    node_put_text(arena, view, "title", study->title);
    node_put_text(arena, view, "subject", study->subject);
    node_put_text(arena, view, "date", study->date);
    node_put_text(arena, view, "verdict", verdict_name(judgement->verdict));
    node_put_text(arena, view, "outcome", verdict_name(judgement->outcome));
    node_put_text(arena, view, "status", describe_outcomes(arena, judgement));
    node_put_text(arena, view, "summary", markup_block(arena, study->summary));
    node_put_text(arena, view, "analysis", markup_block(arena, study->analysis));
    put_authors_words(arena, view, study->root);
    put_parts(arena, judgement, most_rows, view);
    return view;
}

bool report_section(GString *out, const Judgement *judgement, const Source *template,
                    const char *plot, Findings *findings) {
    Arena *arena = findings->arena;
    Node *view = section_view(arena, judgement, 0);
    node_put_text(arena, view, "plot", plot);
    return section_render(out, template ? template : section_template(arena, "section"), view,
                          findings);
}

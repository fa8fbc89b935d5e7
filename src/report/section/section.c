/* The variables of a section, and its template. */
#include "report/section/section.h"

#include "base/asset.h"
#include "markdown/markdown.h"
#include "report/mustache/mustache.h"
#include "report/section/private.h"

#include <pthread.h>
#include <string.h>

/* In a heading, candidates with longer names than this are counted. */
enum { LONGEST_NAMES = 32 };

enum { USUAL_BYTES = 8000 }; /* of a section */

const Source *section_template(Arena *arena, const char *name) {
    const char *path = arena_concat(arena, "templates/", name, ".md", NULL),
               *text = asset_text(path);
    return text ? source_new(arena, path, text, strlen(text)) : NULL;
}

/* The successor of a part or a variable that is gone, or NULL. */
static const char *successor(const char *name, bool is_part) {
    static const struct {
        bool is_part;
        const char *names, *successor;
    } gone[] = {
        {true, " section ", "the built-in template: leave out --template"},
        {true, " lead ", "{{> decision}}"},
        {true, " summary exceptions ", "{{> opening}}"},
        {true, " recipe method ", "{{> setup}}"},
        {true, " results ", "{{> measurements}}"},
        {true, " not-tried ", "{{> untried}}"},
        {false, " lead has_lead speed_failed ", "decision_text"},
        {false, " candidates has_comparisons ", "decision_table"},
        {false, " exceptions has_exceptions ", "decision_notes"},
        {false, " recipe_summary has_recipe recipe_entries has_recipe_entries ", "recipe_facts"},
        {false, " method_entries has_method_entries ", "procedure and environment"},
        {false, " results has_results ", "measurements"}};
    for (size_t i = 0; i < G_N_ELEMENTS(gone); i++)
        if (gone[i].is_part == is_part && word_is_among(name, strlen(name), gone[i].names))
            return gone[i].successor;
    return NULL;
}

/* Each is parsed once, for all records and threads. NULL if there is none of that name. */
static const Template *built_in(const char *name) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Arena *kept;
    static GHashTable *by_name;
    pthread_mutex_lock(&lock);
    kept = kept ? kept : arena_new();
    by_name = by_name ? by_name : arena_table(kept);
    const Template *template = g_hash_table_lookup(by_name, name);
    const Source *source = template ? NULL : section_template(kept, name);
    if (source) {
        template = mustache_parse(source, &(Findings){.arena = kept});
        g_hash_table_insert(by_name, arena_strdup(kept, name), (Template *)template);
    }
    pthread_mutex_unlock(&lock);
    return template;
}

static const Template *built_in_partial(Arena *arena, const char *name, const void *unused) {
    (void)arena, (void)unused;
    return strcmp(name, "section") == 0 ? NULL : built_in(name);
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

static bool render(GString *out, const Template *template, const Node *view, Findings *findings) {
    static const MustacheOptions options = {markdown_append_text, built_in_partial, NULL, true,
                                            successor};
    g_autoptr(GString) text = g_string_sized_new(USUAL_BYTES);
    if (!mustache_render(text, template, view, &options, findings))
        return false;
    append_tidy_lines(out, text);
    return true;
}

bool section_render(GString *out, const Source *template, const Node *view, Findings *findings) {
    return render(out, mustache_parse(template, findings), view, findings);
}

/* "not shipped", or "FP8 shipped, NVFP4 not". */
static const char *describe_outcomes(Arena *arena, const Judgement *judgement) {
    static const char *const words[] = {NULL, "shipped", "not shipped", "inconclusive"};
    Words parts = {.arena = arena};
    for (Verdict outcome = VERDICT_SHIP; outcome <= VERDICT_INCONCLUSIVE; outcome++) {
        size_t count = 0;
        EACH (candidate, judgement->candidates)
            count += candidate->outcome == outcome;
        if (count == judgement->candidates.count)
            return words[outcome];
        if (count == 0)
            continue;
        Words names = name_outcome(arena, judgement, outcome);
        const char *whom = words_join(&names, ", ", " and ");
        if (count > 1 && text_width(whom) > LONGEST_NAMES)
            whom = arena_printf(arena, "%zu %s", count, parts.count ? "others" : "variants");
        bool follows_ship = outcome == VERDICT_NO_SHIP && parts.count;
        words_add(&parts,
                  arena_concat(arena, whom, " ", follows_ship ? "not" : words[outcome], NULL));
    }
    return reason_list(&parts, parts.count, NULL);
}

static void put_authors_words(Arena *arena, Node *view, const Node *root) {
    Node *sections = node_put_new(arena, view, "sections", NODE_LIST);
    NODE_EACH_ITEM (written, node_get(root, "sections")) {
        Node *entry = node_append_new(arena, sections, NODE_MAP);
        node_put_text(arena, entry, "title", node_get_text(written, "title"));
        node_put_text(arena, entry, "body", markup_block(arena, node_get_text(written, "body")));
    }
    Node *not_tried = markup_begin_list(arena, view, "not_tried");
    Words lines = {.arena = arena}, bare = {.arena = arena};
    NODE_EACH_ITEM (written, node_get(root, "not_tried")) {
        const char *item = node_get_text(written, "item"),
                   *reason = markup_in_item(arena, node_get_text(written, "reason"), 1),
                   *expectation = markup_sentence(
                       arena, markup_in_item(arena, node_get_text(written, "expectation"), 1));
        Node *entry = node_append_new(arena, not_tried, NODE_MAP);
        node_put_text(arena, entry, "item", item);
        node_put_text(arena, entry, "reason", reason);
        node_put_text(arena, entry, "expectation", expectation);
        const char *line =
            arena_concat(arena, markup_text(arena, item), reason ? ": " : NULL, reason, NULL);
        if (reason || expectation)
            words_add(&lines, arena_concat(arena, markup_sentence(arena, line),
                                           !expectation                   ? NULL
                                           : g_str_has_suffix(line, "\n") ? "\n  "
                                                                          : " ",
                                           "Expected, not measured: ", expectation, NULL));
        else
            words_add(&bare, line);
    }
    /* Items with neither a reason nor an expectation share the last line. */
    if (bare.count)
        words_add(&lines, markup_sentence(arena, words_join(&bare, "; ", "; ")));
    markup_end_list(arena, view, "not_tried");
    markup_put_list(arena, view, "untried", lines);
    Words revisit = {.arena = arena};
    NODE_EACH_ITEM (written, node_get(root, "revisit"))
        words_add(&revisit, markup_list_item(arena, written->text));
    markup_put_list(arena, view, "revisit", revisit);
}

static Node *variables_of(Arena *arena, const Judgement *judgement, bool with_lists) {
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
    const View *worded = view_new(arena, judgement, VIEW_WITH_CELLS);
    section_put_decision(worded, view, with_lists);
    section_put_table(worded, view);
    section_put_method(worded, view);
    section_put_measurements(worded, view);
    node_put_text(arena, view, "plot", NULL);
    return view;
}

Node *section_view(Arena *arena, const Judgement *judgement) {
    return variables_of(arena, judgement, true);
}

static void replace(Node *view, const char *key, const Node *value) {
    view->pairs[node_find(view, key) - view->pairs].value = value;
}

bool report_section(GString *out, const Judgement *judgement, const Source *template,
                    const char *plot, Findings *findings) {
    Arena *arena = findings->arena;
    Node *view = variables_of(arena, judgement, template != NULL);
    replace(view, "plot", node_new_text(arena, plot));
    size_t start = out->len;
    if (!template)
        return render(out, built_in("section"), view, findings);
    if (!section_render(out, template, view, findings))
        return false;
    /* Without the decision, the table's notes must give the exceptions that it would have. */
    const char *decision = node_get_text(view, "decision_text");
    if (strstr(out->str + start, arena_strndup(arena, decision, strcspn(decision, "\n"))))
        return true;
    replace(view, "table_notes", node_get(view, "decision_notes"));
    replace(view, "has_table_notes", node_get(view, "has_decision_notes"));
    return section_render(g_string_truncate(out, start), template, view, findings);
}

void report_opening(GString *out, const Judgement *judgement) {
    g_autoptr(Arena) arena = arena_new();
    Node *view = node_new(arena, NODE_MAP);
    const View *worded = view_new(arena, judgement, VIEW_WITH_CELLS);
    section_put_decision(worded, view, false);
    section_put_table(worded, view);
    node_put_text(arena, view, "plot", NULL);
    render(out, built_in("opening"), view, &(Findings){.arena = arena});
}

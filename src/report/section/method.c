/* Recipe and method: what was done to the model, and where and how it was measured. */
#include "report/section/private.h"

enum { DIGEST_SHOWN = 12 };

/* Markdown that is built sentence by sentence, for an item of a list at that depth. */
typedef struct {
    Arena *arena;
    int depth;
    const char *text; /* NULL until there is a sentence */
} ItemText;

/* Prose of several lines ends in a line break, after which the item goes on indented. */
static void add_sentence(ItemText *item, const char *opening, const char *markdown) {
    if (!markdown || !*markdown)
        return;
    const char *before = item->text ? item->text : "";
    const char *gap = g_str_has_suffix(before, "\n")
                          ? arena_printf(item->arena, "\n%*s", 2 * item->depth, "")
                          : " ";
    item->text = markup_sentence(item->arena, arena_concat(item->arena, before, *before ? gap : "",
                                                           opening, markdown, NULL));
}

static void add_prose(ItemText *item, const char *opening, const char *prose) {
    add_sentence(item, opening, markup_in_item(item->arena, prose, item->depth));
}

static void put_text(Arena *arena, Node *list, const char *name, const char *markdown) {
    markup_add_entry(arena, list, name, markup_sentence(arena, markdown), (Words){0});
}

/* One item stays on the entry's line. */
static void put_items(Arena *arena, Node *list, const char *name, Words items) {
    if (items.count == 1 && !strchr(items.items[0], '\n'))
        put_text(arena, list, name, items.items[0]);
    else
        markup_add_entry(arena, list, name, NULL, items);
}

/* "FP8 E4M3, static per-tensor scales, blocks of 16", and its calibration. */
static const char *describe_format(ItemText item, const Node *format) {
    if (!format)
        return NULL;
    Arena *arena = item.arena;
    const char *scaling = node_get_text(format, "scaling"), *block = node_get_text(format, "block");
    const Node *mode = node_get(format, "mode");
    const char *when = !mode ? "" : word_is(mode, "static") ? "static " : "dynamic ";
    Words parts = {.arena = arena};
    words_add(&parts, name_format(arena, node_get_text(format, "format")));
    if (scaling && g_ascii_strcasecmp(scaling, "none") == 0)
        words_add(&parts, "no scaling");
    else if (scaling || mode)
        words_add(&parts, arena_concat(arena, when, scaling ? scaling : "", scaling ? " " : "",
                                       "scales", NULL));
    if (block)
        words_add(&parts, arena_concat(arena, "blocks of ", block, NULL));
    add_sentence(&item, "", markup_text(arena, words_join(&parts, ", ", ", ")));
    add_prose(&item, "Calibration: ", node_get_text(format, "calibration"));
    return item.text;
}

static const char *describe_parts(Arena *arena, const Node *list) {
    Words parts = {.arena = arena};
    NODE_EACH_ITEM (item, list)
        words_add(&parts, markup_inline(arena, item->text));
    return parts.count ? reason_list(&parts, parts.count, NULL) : list ? "nothing" : NULL;
}

static Sayings read_recipe(Arena *arena, const Node *recipe, int depth) {
    static const char *const formats[][2] = {
        {"weights", "Weights"}, {"activations", "Activations"}, {"kv_cache", "KV cache"}};
    Sayings facts = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        sayings_add(
            arena, &facts,
            describe_format((ItemText){arena, depth, NULL}, node_get(recipe, formats[i][0])),
            formats[i][1]);
    sayings_add(arena, &facts, describe_parts(arena, node_get(recipe, "quantized")), "Quantized");
    sayings_add(arena, &facts, describe_parts(arena, node_get(recipe, "kept")), "Not quantized");
    NODE_EACH_PAIR (choice, node_get(recipe, "choices"))
        sayings_add(arena, &facts, markup_in_item(arena, node_text(choice->value), depth),
                    choice->key->text);
    return facts;
}

/* Markdown: the variant's own recipe, and what else is said of it. */
static const char *describe_variant(Arena *arena, const Variant *variant) {
    ItemText item = {arena, 2, NULL};
    Words facts = sayings_as_items(arena, read_recipe(arena, variant->recipe, item.depth));
    EACH (fact, facts)
        add_sentence(&item, "", *fact);
    add_sentence(
        &item, "Judged only ",
        markup_text(arena, arena_concat(arena, reason_labels(arena, " on ", variant->hardware),
                                        reason_labels(arena, " for ", variant->workloads), NULL)));
    add_prose(&item, "", node_get_text(variant->recipe, "summary"));
    add_prose(&item, item.text ? "Note: " : "", variant->name.note);
    return item.text;
}

static void put_recipe(Arena *arena, Node *list, const Study *study) {
    const Node *recipe = node_get(study->root, "recipe");
    put_text(arena, list, "Recipe", markup_in_item(arena, node_get_text(recipe, "summary"), 1));
    Sayings facts = read_recipe(arena, recipe, 1), variants = {0};
    EACH (fact, facts)
        put_text(arena, list, reason_all(&fact->names), fact->text);
    EACH (variant, study->variants)
        sayings_add(arena, &variants, describe_variant(arena, variant),
                    name_in_sentence(arena, variant));
    markup_add_entry(arena, list, "Variants", NULL, sayings_as_items(arena, variants));
}

/* Markdown, or NULL. */
static const char *describe_rerun(Arena *arena, const Study *study) {
    const Node *measure = node_get(study->root, "measure");
    const char *const commands[] = {node_get_text(measure, "build"),
                                    node_get_text(measure, "command"),
                                    node_get_text(node_get(measure, "quality"), "command")};
    Words all = {.arena = arena};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (commands[i])
            words_add(&all, markup_code(arena, commands[i]));
    return all.count
               ? arena_printf(
                     arena, "`studygate measure` on the record gets the figures again. It runs %s.",
                     words_join(&all, ", ", " and "))
               : NULL;
}

/* Of speed or of quality. */
static const char *describe_method(Arena *arena, const Node *method) {
    static const char *const keys[][2] = {{"includes", ""},
                                          {"data", ""},
                                          {"reference", "Reference: "},
                                          {"statistic", "Statistic: "},
                                          {"rounds", "Rounds: "},
                                          {"warmup", "Warm-up runs: "},
                                          {"timer", "Timer: "}};
    static const char *const flags[][3] = {{"interleaved", "Not interleaved", "Interleaved"},
                                           {"synchronized", "Not synchronized", "Synchronized"}};
    ItemText item = {arena, 1, NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        add_prose(&item, keys[i][1], node_get_text(method, keys[i][0]));
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (node_get(method, flags[i][0]))
            add_sentence(&item, "", flags[i][1 + word_is_true(node_get(method, flags[i][0]))]);
    add_prose(&item, "", node_get_text(method, "notes"));
    return item.text;
}

static void put_procedure(Arena *arena, Node *list, const Study *study) {
    put_text(arena, list, "Timing", describe_method(arena, study->speed.method));
    put_text(arena, list, "Quality", describe_method(arena, study->quality.method));
    put_text(arena, list, "To reproduce", describe_rerun(arena, study));
    Sayings notes = {0};
    EACH (workload, study->workloads)
        if (workload->gated && workload->name.note)
            sayings_add(arena, &notes,
                        markup_sentence(arena, markup_in_item(arena, workload->name.note, 2)),
                        reason_quoted(arena, workload->name.label));
    markup_add_entry(arena, list, "Workloads", NULL, sayings_as_items(arena, notes));
}

static const char *describe_source(Arena *arena, const Node *source) {
    ItemText item = {arena, 1, NULL};
    Words paths = {.arena = arena};
    NODE_EACH_ITEM (path, node_get(source, "paths"))
        words_add(&paths, markup_code(arena, path->text));
    add_sentence(&item, "", markup_text(arena, node_get_text(source, "repository")));
    add_sentence(&item, "Commit ", markup_code(arena, node_get_text(source, "commit")));
    add_sentence(&item, "In ", words_join(&paths, ", ", " and "));
    add_prose(&item, "", node_get_text(source, "code"));
    return item.text;
}

/* Markdown: with its whole versions. A remark has the note of one that is left out. */
static const char *describe_hardware(Arena *arena, const Hardware *hardware) {
    const char *label = hardware->name.label;
    bool hides_device = !strstr(label, hardware->device),
         hides_software = hardware->stack && !strstr(label, hardware->stack);
    ItemText item = {arena, 2, NULL};
    add_sentence(
        &item, "",
        markup_text(arena, arena_concat(arena, label, hides_device ? ": " : "",
                                        hides_device ? hardware->device : "",
                                        hides_software ? ", with " : NULL, hardware->stack, NULL)));
    add_prose(&item, "Note: ", hardware->gated ? hardware->name.note : NULL);
    return item.text;
}

static void put_environment(Arena *arena, Node *list, const Study *study) {
    const Node *source = node_get(study->root, "source");
    const char *url = node_get_text(source, "url");
    /* A web address is a link; anything else stays text. */
    bool is_link = url && g_regex_match_simple("^https?://[!#-;=?-Z_a-z~]+\\z", url, 0, 0);
    Words devices = {.arena = arena}, files = {.arena = arena};
    EACH (hardware, study->hardware)
        words_add(&devices, describe_hardware(arena, hardware));
    EACH (file, study->evidence)
        words_add(&files, arena_printf(arena, "%s, SHA-256 `%.*s`", markup_code(arena, file->name),
                                       DIGEST_SHOWN, file->sha256(file->file)));
    put_items(arena, list, "Hardware", devices);
    put_text(arena, list, "Date", study->date);
    put_text(arena, list, "Code", describe_source(arena, source));
    put_text(arena, list, "Source",
             is_link ? arena_concat(arena, "<", url, ">", NULL) : markup_text(arena, url));
    put_items(arena, list, "Results files", files);
}

/* Markdown: what every candidate must meet, and what only some must. */
static Words list_rules(const View *view) {
    Arena *arena = view->arena;
    Sayings sayings = {0};
    EACH (candidate, view->candidates) {
        Words demands = view_demands(view, candidate);
        EACH (demand, demands)
            sayings_add(arena, &sayings, *demand, name_in_sentence(arena, candidate->variant));
    }
    Words lines = {.arena = arena};
    EACH (said, sayings)
        words_add(&lines,
                  said->names.count == view->candidates.count
                      ? said->text
                      : arena_printf(arena, "For %s: %s", reason_all(&said->names), said->text));
    EACH (remark, view->remarks)
        if (remark->is_repeat)
            words_add(&lines, arena_concat(arena, "By the authors' choice, ", remark->text, NULL));
    EACH (line, lines)
        *line = markup_sentence(arena, markup_text(arena, *line));
    return lines;
}

void section_put_method(const View *view, Node *variables) {
    static const struct {
        const char *key;
        void (*put)(Arena *arena, Node *list, const Study *study);
    } topics[] = {{"recipe_facts", put_recipe},
                  {"procedure", put_procedure},
                  {"environment", put_environment}};
    Arena *arena = view->arena;
    Node *all = markup_begin_list(arena, variables, "setup");
    put_text(arena, all, "Subject", markup_text(arena, view->study->subject));
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++) {
        Node *list = markup_begin_list(arena, variables, topics[i].key);
        topics[i].put(arena, list, view->study);
        markup_end_list(arena, variables, topics[i].key);
        NODE_EACH_ITEM (entry, list)
            node_append(arena, all, entry);
    }
    Words rules = list_rules(view);
    put_items(arena, all, "Rules", rules);
    markup_end_list(arena, variables, "setup");
    markup_put_list(arena, variables, "rules", rules);
    node_put_text(arena, variables, "reproduce", describe_rerun(arena, view->study));
}
